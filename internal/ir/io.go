package ir

// IO is an input/output statement. It is replaced by calls of the runtime before arrays are lowered.
type IO struct {
	Where
	// Verb is "read", "write" (also for PRINT), "open", "close", "inquire", "rewind", "backspace",
	// "endfile", "flush" or "wait".
	Verb string
	// Specs holds each specifier that has an expression or a variable, under its lower-case keyword. "unit" is an
	// integer or an internal file, and is left out for `*`. "fmt" is a string or an array of strings; a
	// FORMAT statement has become its text.
	Specs         []IOSpec
	ListDirected  bool
	Namelist      *Namelist
	Items         []Expr // expressions and ImpliedDo lists
	Err, End, Eor *Label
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

func (s *IO) parts(v Visitor) {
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
