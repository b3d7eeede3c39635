package ir

import "slices"

// IO is an input/output statement. It is replaced by calls of the runtime before arrays are lowered.
type IO struct {
	Where
	// Verb is "read", "write" (also for PRINT), "open", "close", "inquire", "rewind", "backspace",
	// "endfile", "flush" or "wait".
	Verb string
	// Specs holds each specifier that has an expression or a variable, under its lower-case keyword. "unit" is an
	// integer or an internal file, and is left out for `*`. "fmt" is a string, an array of them or Hollerith data; a
	// FORMAT statement has become its text.
	Specs         []IOSpec
	ListDirected  bool
	Namelist      *Namelist
	Items         []Expr // expressions and ImpliedDo lists
	Err, End, Eor *Label
	Defined       []DefinedIO // for the types of the items or objects, and of their components
}

// DefinedIO names the procedure that reads or writes a derived type in one statement.
type DefinedIO struct {
	For  *RecordType
	Proc Expr // a ProcRef; only the interface counts if Slot is used
	Slot int  // of the binding that a polymorphic object dispatches on, or -1
}

// IOSpec is one specifier.
type IOSpec struct {
	Name  string
	Value Expr
}

// Namelist is a namelist group, with each object under the name that the group knows it by.
type Namelist struct {
	Name    string
	Objects []IOSpec
}

// Spec returns the named specifier's value, or nil.
func (s *IO) Spec(name string) Expr {
	for _, spec := range s.Specs {
		if spec.Name == name {
			return spec.Value
		}
	}
	return nil
}

// DefinedFor returns how the statement transfers a type, or nil if that is by its components.
func (s *IO) DefinedFor(t Type) *DefinedIO {
	for i := range s.Defined {
		if t.Category == Record && s.Defined[i].For.Same(t.Record) {
			return &s.Defined[i]
		}
	}
	return nil
}

// Expands reports whether the statement can transfer an object of a derived type by its components.
func (s *IO) Expands(t Type) bool {
	return !t.Class && !slices.ContainsFunc(t.Record.Fields, func(f *Var) bool {
		return f.IsIndirect() || f.Type.Category == Record && s.DefinedFor(f.Type) == nil && !s.Expands(f.Type)
	})
}

func (s *IO) parts(v Visitor) {
	for i := range s.Defined {
		v.exprs(&s.Defined[i].Proc)
	}
	for i := range s.Specs {
		v.exprs(&s.Specs[i].Value)
	}
	if s.Namelist != nil {
		for i := range s.Namelist.Objects {
			v.exprs(&s.Namelist.Objects[i].Value)
		}
	}
	for i := range s.Items {
		v.exprs(&s.Items[i])
	}
}
