package ast

// AttrKind names an attribute or a procedure prefix.
type AttrKind uint8

// The attributes.
const (
	AttrAbstract AttrKind = iota
	AttrAllocatable
	AttrAsynchronous
	AttrAutomatic
	AttrBind
	AttrCodimension
	AttrContiguous
	AttrDeferred
	AttrDimension
	AttrElemental
	AttrExtends
	AttrExternal
	AttrImpure
	AttrIntent
	AttrIntrinsic
	AttrKindParam
	AttrLenParam
	AttrModule
	AttrNonIntrinsic
	AttrNonOverridable
	AttrNonRecursive
	AttrNoPass
	AttrOptional
	AttrParameter
	AttrPass
	AttrPointer
	AttrPrivate
	AttrProtected
	AttrPublic
	AttrPure
	AttrRecursive
	AttrSave
	AttrSimple
	AttrStatic
	AttrTarget
	AttrValue
	AttrVolatile
)

var attrNames = [...]string{
	AttrAbstract:       "abstract",
	AttrAllocatable:    "allocatable",
	AttrAsynchronous:   "asynchronous",
	AttrAutomatic:      "automatic",
	AttrBind:           "bind",
	AttrCodimension:    "codimension",
	AttrContiguous:     "contiguous",
	AttrDeferred:       "deferred",
	AttrDimension:      "dimension",
	AttrElemental:      "elemental",
	AttrExtends:        "extends",
	AttrExternal:       "external",
	AttrImpure:         "impure",
	AttrIntent:         "intent",
	AttrIntrinsic:      "intrinsic",
	AttrKindParam:      "kind",
	AttrLenParam:       "len",
	AttrModule:         "module",
	AttrNonIntrinsic:   "non_intrinsic",
	AttrNonOverridable: "non_overridable",
	AttrNonRecursive:   "non_recursive",
	AttrNoPass:         "nopass",
	AttrOptional:       "optional",
	AttrParameter:      "parameter",
	AttrPass:           "pass",
	AttrPointer:        "pointer",
	AttrPrivate:        "private",
	AttrProtected:      "protected",
	AttrPublic:         "public",
	AttrPure:           "pure",
	AttrRecursive:      "recursive",
	AttrSave:           "save",
	AttrSimple:         "simple",
	AttrStatic:         "static",
	AttrTarget:         "target",
	AttrValue:          "value",
	AttrVolatile:       "volatile",
}

// String returns the attribute's keyword.
func (k AttrKind) String() string { return attrNames[k] }

// Intent is the argument of INTENT.
type Intent uint8

// The intents.
const (
	IntentNone Intent = iota
	IntentIn
	IntentOut
	IntentInOut
)

func (i Intent) String() string { return [...]string{"", "in", "out", "inout"}[i] }

// Attr is an attribute as written. The parser allows only those that the statement's grammar has.
type Attr struct {
	Loc
	Kind     AttrKind
	Intent   Intent     // for AttrIntent
	Shape    *ArraySpec // for AttrDimension and AttrCodimension, except in an AttrStmt
	Name     *Name      // EXTENDS(Name), PASS(Name)
	BindName Expr       // BIND(C, NAME=BindName)
}

// FindAttr returns the attribute of the given kind, or nil.
func FindAttr(attrs []*Attr, kind AttrKind) *Attr {
	for _, a := range attrs {
		if a.Kind == kind {
			return a
		}
	}
	return nil
}
