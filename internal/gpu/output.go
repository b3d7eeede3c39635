package gpu

import (
	"strings"

	"ferry/internal/ir"
)

// refuseIO replaces each I/O statement that is not simple output.
func (n *node) refuseIO(body []ir.Stmt) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		if io, ok := s.(*ir.IO); ok {
			if what := refusedIO(io, n.writesUnits); what != "" {
				f := unavailable(io.At, "%s", what)
				f.help = "device code can only print, to *, with * or a constant format"
				if refusedIO(io, true) == "" {
					f.help += "; -foffload-write lets it use a unit too"
				}
				return n.refuse(f)
			}
		}
		return s
	})
}

// refusedIO names what a GPU cannot do in an I/O statement, or returns "".
func refusedIO(io *ir.IO, writesUnits bool) string {
	unit := io.Spec("unit")
	switch {
	case unit != nil && unit.Type().Category == ir.Character:
		return "an internal " + strings.ToUpper(io.Verb)
	case io.Verb != "write":
		return "the " + strings.ToUpper(io.Verb) + " statement"
	case unit != nil && (!writesUnits || !io.ListDirected && io.Spec("fmt") == nil):
		return "WRITE to a unit"
	case io.Namelist != nil:
		return "WRITE of a namelist"
	case len(io.Defined) > 0:
		return "defined output"
	case io.Err != nil:
		return "WRITE with ERR="
	}
	for _, spec := range io.Specs {
		if spec.Name != "unit" && !ir.IsConstant(spec.Value) && (ir.Root(spec.Value) == nil || ir.Root(spec.Value).Storage != ir.Constant) {
			return "WRITE with a variable for " + strings.ToUpper(spec.Name) + "="
		}
	}
	return wideItem(io.Items)
}

func wideItem(items []ir.Expr) (what string) {
	for _, item := range items {
		t := item.Type()
		if do, ok := item.(*ir.ImpliedDo); ok {
			what = wideItem(do.Items)
		} else if t.IsWide() || t.Category == ir.Record && t.Record.Contains(func(f *ir.Var) bool { t = f.Type; return t.IsWide() }) {
			what = "printing " + t.String()
		}
		if what != "" {
			break
		}
	}
	return what
}
