package ir

import "ferry/runtime/abi"

// The data operations that OpenACC and OpenMP share.

// MapItem is one item of a data clause.
type MapItem struct {
	Where
	// Object designates the data: a component path with bounds. With abi.MapDescriptor it is the cell itself.
	Object Expr
	// Attach is the recipe for attaching: the last pointer or allocatable on the path to the data, or nil.
	Attach Expr
	// Binds, if not nil, is the variable that the body reaches through this item's device copy. One item binds each.
	Binds *Var
	Flags abi.MapFlags
	// Iterators, whose variables are declared outside, repeat the item. It then binds nothing.
	Iterators []Range
	// Mapper, if not nil, maps the item in place of its type's default one.
	Mapper *Proc
}

// DataAction is what a Data operation does.
type DataAction uint8

// The actions. The first three have a Body.
const (
	MapAround DataAction = iota // maps the items while Body runs on the host
	Offload                     // maps the items, and runs Body on one thread of the device
	UseDevice                   // gives Body, which runs on the host, the items' device addresses
	Enter
	Exit
	Update
	// DeclareStatic gives each device a copy of a whole OnDevice variable when the program starts.
	// It stands only in a procedure marked Startup.
	DeclareStatic
	// ListItems is the body of a mapper, which is a procedure as abi.MapMapper describes.
	ListItems
)

// Data acts on a device's memory. An Offload's Body sees the host's copy of any variable that no
// item binds, which is how it initializes a firstprivate one.
type Data struct {
	Where
	Action DataAction
	Items  []MapItem
	// Mappers are the default mappers of the types that the items may lead to.
	Mappers []*Proc
	// Device is an Int32: an OpenMP device number, or a default of package abi.
	Device Expr
	// If may be nil. When it is false nothing is mapped, and Body runs on the host.
	If   Expr
	Body []Stmt
	// Launch, if not nil, runs an Offload on a GPU.
	Launch *Launch
}

func (s *Data) parts(v Visitor) {
	v.exprs(&s.Device, &s.If)
	for i := range s.Items {
		item := &s.Items[i]
		v.exprs(&item.Object, &item.Attach)
		v.mentions(&item.Binds)
		v.iterators(item.Iterators)
	}
	v.lists(&s.Body)
}

// CopiesOf returns the table of an OnDevice variable's address in each memory space, which code generation defines.
func CopiesOf(v *Var) Expr { return Ask(DeviceCopiesOf, Ref(v.At, v)) }
