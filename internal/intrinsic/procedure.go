package intrinsic

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"ferry/internal/diag"
	"ferry/internal/fold"
	"ferry/internal/ir"
)

// class says how a procedure is checked and what it becomes.
type class uint8

const (
	// A direct function is elemental, and its expand uses each argument once, so it applies to whole arrays at once.
	direct class = iota + 1
	// An elemental function stays an ir.Intrinsic until its arguments are scalars.
	elemental
	inquiry
	transformational
	impureFunction
	pureSubroutine
	subroutine
)

// Procedure is one row of the table. Further rows of the same name are its other forms.
type Procedure struct {
	Name  string
	class class
	since diag.Std // the first standard that has it, or extension; zero for Fortran 95
	args  []arg
	// passed is the type of the arguments when the name is itself an actual argument, or zero if it may not be.
	passed trait
	// generic names the row that does the work of a specific name, whose own result, if any, is a conversion.
	generic string

	check  func(*call)             // rules that args cannot state; it may also convert the arguments
	result func(*call) ir.Type     // the type of the first argument if nil
	shape  func(*call) ir.Shape    // of a function that is not elemental; a scalar if nil
	build  func(*call) ir.Expr     // gives the value, in place of an ir.Intrinsic
	expand func(*operands) ir.Expr // of an elemental function
	// fold returns a constant or nil. An elemental function's gets scalar constants, and defaults to folding expand.
	fold func(*fold.Folder, *ir.Intrinsic) ir.Expr
	run  func(*block) // of a subroutine

	next *Procedure
}

// extension stands in Procedure.since for what no standard has.
const extension = diag.Legacy

var table = sync.OnceValue(func() map[string]*Procedure {
	byName := make(map[string]*Procedure, 512)
	for _, rows := range [][]Procedure{
		numericRows(), mathRows(), modelRows(), bitRows(), characterRows(), tokenRows(), inquiryRows(), reductionRows(),
		arrayRows(), subroutineRows(), coarrayRows(), systemRows(), specificRows(), interopRows(), ieeeRows(),
	} {
		for i := len(rows) - 1; i >= 0; i-- {
			p := &rows[i]
			p.next, byName[p.Name] = byName[p.Name], p
		}
	}
	return byName
})

// Lookup returns the intrinsic procedure with a name in lower case, or nil.
func Lookup(name string) *Procedure { return table()[name] }

// Names returns the names that a program can use, for suggestions.
func Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(table())), func(name string) bool { return strings.Contains(name, ".") })
}

// title is the name that users write.
func (p *Procedure) title() string { return p.Name[strings.IndexByte(p.Name, '.')+1:] }

// find returns the first form that passes a test, or nil.
func (p *Procedure) find(test func(*Procedure) bool) *Procedure {
	for p != nil && !test(p) {
		p = p.next
	}
	return p
}

func (p *Procedure) elementalForm() *Procedure {
	return p.find(func(form *Procedure) bool { return form.expand != nil || form.fold != nil })
}

// IsFunction reports whether p may be referenced as a function. Some extensions are subroutines too.
func (p *Procedure) IsFunction() bool {
	return p.find(func(form *Procedure) bool { return form.run == nil }) != nil
}

// IsSubroutine reports whether p may be called.
func (p *Procedure) IsSubroutine() bool {
	return p.find(func(form *Procedure) bool { return form.run != nil }) != nil
}

// IsPure reports whether a pure procedure may use p.
func (p *Procedure) IsPure() bool { return p.class != impureFunction && p.class != subroutine }

// IsInquiry reports whether p asks about its first argument without reading its value.
func (p *Procedure) IsInquiry() bool { return p.class == inquiry }

// InStd reports whether p is intrinsic under -std=std. If not, its name is free
// for an external procedure, and an INTRINSIC statement that names it is a mistake.
func (p *Procedure) InStd(std diag.Std) bool {
	return !std.Strict() || p.since != extension && p.since <= std
}

// wrapperName returns the link name of the function in stdlib that has the interface of proc, or "" if there is none.
func wrapperName(p *Procedure, proc *ir.Proc) string {
	t, result := proc.Params[0].Type, proc.Result.Type
	if t.Kind > 8 || t.Category != result.Category && result.Category == ir.Integer && result.Kind != 4 {
		return ""
	}
	name := p.Name
	if p.generic != "" {
		name = p.generic
	}
	if name == "dprod" && (t.Kind != 4 || result.Kind != 8) {
		return ""
	}
	letter := map[ir.Category]string{ir.Integer: "i", ir.Real: "r", ir.Complex: "c", ir.Character: "s"}[t.Category]
	return fmt.Sprintf("ferry_%s_%s%d_", name, letter, t.Kind)
}

func (c *Checker) integer() ir.Type { return ir.Type{Category: ir.Integer, Kind: c.Kinds.Integer} }
func (c *Checker) real() ir.Type    { return ir.Type{Category: ir.Real, Kind: c.Kinds.Real} }
func (c *Checker) double() ir.Type  { return ir.Type{Category: ir.Real, Kind: c.Kinds.Double} }
func (c *Checker) logical() ir.Type { return ir.Type{Category: ir.Logical, Kind: c.Kinds.Logical} }

// specificType returns the one type that the argument of a specific name has.
func (c *Checker) specificType(is trait) ir.Type {
	t := c.real()
	if is.has(doubleKind) {
		t = c.double()
	}
	switch {
	case is.has(integers):
		return c.integer()
	case is.has(characters):
		return ir.Text(1, ir.Unknown)
	case is.has(complexes):
		t.Category = ir.Complex
	}
	return t
}
