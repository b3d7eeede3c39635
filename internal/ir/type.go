package ir

import (
	"cmp"
	"fmt"
	"slices"

	"ferry/internal/source"
)

// Category is the family of a type.
type Category uint8

// The categories.
const (
	NoType Category = iota // a subroutine's result, or an expression that had an error
	Integer
	Real
	Complex
	Logical
	Character
	Record
	Unlimited // class(*), or type(*) without Class
	Procedure
	Address // a bare machine address, as inside c_ptr
)

// Unknown stands for an extent or a length that is not a constant.
const Unknown int64 = -1

// Type is the type of a scalar or of an array's elements.
type Type struct {
	Category Category
	Kind     uint8
	Class    bool        // polymorphic
	Len      int64       // of a Character: its length, or Unknown
	Record   *RecordType // of a Record
	Iface    *Proc       // of a Procedure; never nil
}

// Types that passes often need.
var (
	Int8    = Type{Category: Integer, Kind: 1}
	Int32   = Type{Category: Integer, Kind: 4}
	Int64   = Type{Category: Integer, Kind: 8}
	Real32  = Type{Category: Real, Kind: 4}
	Real64  = Type{Category: Real, Kind: 8}
	Bool    = Type{Category: Logical, Kind: 4}
	Pointer = Type{Category: Address, Kind: 8}
)

// Text returns a character type.
func Text(kind uint8, length int64) Type { return Type{Category: Character, Kind: kind, Len: length} }

// RecordOf returns type(r).
func RecordOf(r *RecordType) Type { return Type{Category: Record, Record: r} }

// Same reports whether the declared types and kinds agree, whatever the length or polymorphism.
func (t Type) Same(u Type) bool {
	return t.Category == u.Category && t.Kind == u.Kind && (t.Category != Record || t.Record.Same(u.Record))
}

// IsNumeric reports whether t is integer, real or complex.
func (t Type) IsNumeric() bool {
	return t.Category == Integer || t.Category == Real || t.Category == Complex
}

// IsValue reports whether a scalar of type t fits in registers, and so can be computed at the loop level.
func (t Type) IsValue() bool {
	return t.IsNumeric() || t.Category == Logical || t.Category == Address || t.Category == Procedure
}

// Part returns the type of a complex type's real part.
func (t Type) Part() Type { return Type{Category: Real, Kind: t.Kind} }

// String spells the type as a user would.
func (t Type) String() string {
	word := "type"
	if t.Class {
		word = "class"
	}
	switch t.Category {
	case Integer:
		return fmt.Sprintf("integer(%d)", t.Kind)
	case Real:
		return fmt.Sprintf("real(%d)", t.Kind)
	case Complex:
		return fmt.Sprintf("complex(%d)", t.Kind)
	case Logical:
		return fmt.Sprintf("logical(%d)", t.Kind)
	case Character:
		return t.characterString()
	case Record:
		return word + "(" + t.Record.Name + ")"
	case Unlimited:
		return word + "(*)"
	case Procedure:
		return "procedure"
	case Address:
		return "address"
	case NoType:
	}
	return "no type"
}

func (t Type) characterString() string {
	length := "*"
	if t.Len != Unknown {
		length = fmt.Sprint(t.Len)
	}
	if t.Kind != 1 {
		return fmt.Sprintf("character(%s, kind=%d)", length, t.Kind)
	}
	return "character(" + length + ")"
}

// RecordType is a derived type.
type RecordType struct {
	Name string
	// ID is unique in a program and the same in every file that sees the type,
	// such as "grid.cell" for type cell of module grid. It names the type's table.
	ID     string
	At     source.Span
	Parent *RecordType
	// Fields are the type's own components. If it has a parent, the first is the
	// parent component, and inherited components are reached through that.
	Fields []*Var
	// Bindings are the specific bindings, inherited ones first and in the parent's order.
	Bindings []*Binding
	Finals   []*Proc // its own final subroutines
	// Assigner is the binding for assignment(=) between scalars of this type, or nil.
	// Intrinsic assignment of a record calls it for components of this type.
	Assigner *Binding

	Sequence, BindC, Abstract bool

	Module   string            // whose code may name its private parts
	Generics []*GenericBinding // its own and those it inherits
	Kinds    []*Var            // its kind parameters, as named constants, inherited ones first

	memo Memo
}

// Memo holds what would take long to work out again for a type of very many components.
type Memo struct {
	named map[string]*Var
	// Offsets, Size and Align are package layout's.
	Offsets     map[*Var]int64
	Size, Align int64
}

// Memo returns nil if r has few components, inherited ones included.
func (r *RecordType) Memo() *Memo {
	const few = 64
	for t, count := r, 0; t != nil; t = t.Parent {
		if count += len(t.Fields); count > few {
			return &r.memo
		}
	}
	return nil
}

// Field returns the component of r's own that has a name, or nil.
func (r *RecordType) Field(name string) *Var {
	m := r.Memo()
	if m == nil {
		if i := slices.IndexFunc(r.Fields, func(f *Var) bool { return f.Name == name }); i >= 0 {
			return r.Fields[i]
		}
		return nil
	}
	if m.named == nil {
		m.named = map[string]*Var{}
	}
	for _, f := range r.Fields[len(m.named):] {
		m.named[f.Name] = cmp.Or(m.named[f.Name], f)
	}
	return m.named[name]
}

// GenericBinding is a generic type-bound procedure, such as "add", "operator(+)" or "write(formatted)".
type GenericBinding struct {
	Name    string
	Slots   []int // its specifics, as indices of Bindings
	Private bool
}

// Binding is a specific type-bound procedure.
type Binding struct {
	Name     string
	Proc     *Proc // if Deferred, only its interface
	Deferred bool

	Pass                    int // which dummy gets the object, counted from 1, or 0
	Private, NonOverridable bool
}

// Same reports whether r and s are one type. SEQUENCE and BIND(C) types may be declared twice (F2018 7.5.2.4).
func (r *RecordType) Same(s *RecordType) bool {
	if r == s || r.ID == s.ID {
		return true
	}
	if repeatable := r.Sequence && s.Sequence || r.BindC && s.BindC; !repeatable || r.Name != s.Name || len(r.Fields) != len(s.Fields) {
		return false
	}
	for i, f := range r.Fields {
		g := s.Fields[i]
		if f.Name != g.Name || f.Type.Category != g.Type.Category || f.Type.Kind != g.Type.Kind || f.Rank() != g.Rank() {
			return false
		}
	}
	return true
}

// Extends reports whether r is ancestor or one of its extensions.
func (r *RecordType) Extends(ancestor *RecordType) bool {
	for ; r != nil; r = r.Parent {
		if r.Same(ancestor) {
			return true
		}
	}
	return false
}

// Contains reports whether test holds for a component of r, or of a record embedded in r at any depth.
func (r *RecordType) Contains(test func(*Var) bool) bool {
	for _, f := range r.Fields {
		if test(f) || f.Type.Category == Record && !f.IsIndirect() && f.Type.Record.Contains(test) {
			return true
		}
	}
	return false
}

// MayFinalize reports whether the end of an object of type t, or of what it owns, may call a final subroutine.
func (t Type) MayFinalize() bool { return t.mayFinalize(map[*RecordType]bool{}) }

func (t Type) mayFinalize(seen map[*RecordType]bool) bool {
	if t.Class || t.Category != Record || seen[t.Record] {
		return t.Class
	}
	seen[t.Record] = true
	return len(t.Record.Finals) > 0 || slices.ContainsFunc(t.Record.Fields, func(f *Var) bool { return !f.Is(IsPointer) && f.Type.mayFinalize(seen) })
}

// HasAllocatables reports whether an object of type t owns other storage, or may through its dynamic type.
func (t Type) HasAllocatables() bool {
	return t.Class || t.Category == Record && t.Record.Contains(func(f *Var) bool { return f.Is(Allocatable) })
}
