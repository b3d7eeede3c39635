package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

func residentVars(vars []*ir.Var) []*ir.Var {
	return slices.DeleteFunc(slices.Clone(vars), func(v *ir.Var) bool { return !v.Is(ir.OnDevice) })
}

// startupProc gives each device its copies of the variables that this file defines.
func startupProc(vars []*ir.Var) *ir.Proc {
	at := vars[0].At
	data := &ir.Data{Where: ir.At(at), Action: ir.DeclareStatic, Device: accDevice()}
	for _, v := range vars {
		data.Items = append(data.Items, ir.MapItem{Where: ir.At(v.At), Object: ir.Ref(v.At, v), Flags: abi.MapTo})
	}
	const name = "ferry.declare"
	return &ir.Proc{Name: name, LinkName: name, At: at, Attrs: ir.Startup, Body: stmts(data)}
}

// declaration lowers a directive of a procedure's specification part, whose Body is the rest of its scope.
func (p *pass) declaration(d *ir.Directive, ctx context) ir.Stmt {
	switch leafOf(d) {
	case directive.LeafOMPAllocate:
		return block(d.At, p.ompAllocate(d, ctx)...)
	case directive.LeafOMPDeclareMapper:
		return ompOperation(d, ir.ListItems)
	default:
		return p.deviceDeclaration(d, ctx)
	}
}

// deviceDeclaration lowers DECLARE and DECLARE TARGET.
func (p *pass) deviceDeclaration(d *ir.Directive, ctx context) ir.Stmt {
	ctx = ctx.seeing(d)
	var exits []ir.Stmt
	for _, c := range d.Clauses {
		c.Args = slices.DeleteFunc(c.Args, func(item ir.Expr) bool {
			switch v := ir.Root(item); {
			case v.Is(ir.OnDevice):
				if v.Storage == ir.Saved && !slices.Contains(p.resident, v) {
					p.resident = append(p.resident, v)
				}
			case c.Kind == directive.ACCLink:
			case v.Is(ir.MirrorsAllocation):
				if v.Storage == ir.Local && v.Is(ir.Allocatable) {
					exits = append(exits, releaseAtExit(item))
				}
			default:
				return false
			}
			return true
		})
	}
	body := append(exits, p.list(d.Body, ctx)...)
	if data := p.accOperation(d, ir.MapAround); len(data.Items) > 0 {
		data.Body = body
		return data
	}
	return block(d.At, body...)
}
