package codegen

import (
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

// debugBlock is the part of a function in which some names have one meaning.
type debugBlock struct {
	node  string
	names map[string]bool
}

// isDescribed leaves out temporaries. A private copy is made by the compiler too, but has a place in the source.
func isDescribed(v *ir.Var) bool {
	named := !v.Is(ir.Synthetic) || v.At.IsValid() && !strings.ContainsAny(v.Name, "(%")
	return named && v.Form != ir.AssumedRank && v.Type.Category != ir.Procedure && v.Type.Category != ir.Unlimited
}

// describeGlobal returns what the definition of a module's variable ends with.
func (u *unit) describeGlobal(v *ir.Var) string {
	if u.debug == nil || v.Storage != ir.Global || !isDescribed(v) {
		return ""
	}
	where := u.position(v.At)
	variable := u.Node("distinct !DIGlobalVariable(name: #, scope: #, file: #, line: #, type: #, isDefinition: true)",
		llvm.Quote(v.Name), u.debug.unit, u.debugFile(where.File), where.Line, u.debugTypeOf(v))
	node := u.Node("!DIGlobalVariableExpression(var: #, expr: !DIExpression())", variable)
	u.debug.globals = append(u.debug.globals, node)
	return ", !dbg " + node
}

// innermostBlock returns the metadata of the scope that the current statement is in.
func (g *gen) innermostBlock() string {
	for _, s := range slices.Backward(g.scopes) {
		if block, ok := g.debugScope.blocks[s]; ok {
			return block.node
		}
	}
	return g.debugScope.subprogram
}

// describeLocal tells a debugger of v for the rest of the current scope, where it hides any other of its name.
func (g *gen) describeLocal(v *ir.Var, b *binding) {
	if g.debug == nil || !isDescribed(v) {
		return
	}
	if depth := len(g.scopes); depth > 1 {
		s := g.scopes[depth-1]
		if block, ok := g.debugScope.blocks[s]; !ok || block.names[v.Name] {
			outer := g.innermostBlock()
			node := g.Distinct(func(string) string {
				return g.Format("distinct !DILexicalBlock(scope: #, file: #)", outer, g.debugScope.file)
			})
			g.debugScope.blocks[s] = debugBlock{node, map[string]bool{}}
		}
		g.debugScope.blocks[s].names[v.Name] = true
	}
	g.describeIn(g.innermostBlock(), v, b, g.debugRoom(v, b))
}

// describeOuter tells a debugger of a static variable, or one of the host's, under the name that this function uses.
func (g *gen) describeOuter(v *ir.Var, b *binding) {
	if g.debug != nil && isDescribed(v) && !g.Optimize {
		room := g.debugRoom(v, b)
		g.AtEntry(func() { g.describeIn(g.debugScope.subprogram, v, b, room) })
	}
}

func (g *gen) describeIn(scope string, v *ir.Var, b *binding, room llvm.Value) {
	location := g.Location
	g.Location = ""
	if address, typ, steps := g.debugHome(v, b, room); address.IsSet() {
		line, argument := g.position(v.At).Line, 0
		if g.incoming != nil && scope == g.debugScope.subprogram {
			argument = slices.Index(g.owner.Params, v) + 1
		}
		variable := g.Node("!DILocalVariable(name: #, arg: #, scope: #, file: #, line: #, type: #)",
			llvm.Quote(v.Name), argument, scope, g.debugScope.file, line, typ)
		g.Do("#(#, #, !DIExpression(#), #)", "#dbg_declare", address, variable, steps, g.Node("!DILocation(line: #, scope: #)", line, scope))
	}
	g.Location = location
}

// debugRoom reserves the stack for what would otherwise be only in registers. Optimized code has none.
func (g *gen) debugRoom(v *ir.Var, b *binding) llvm.Value {
	switch {
	case g.Optimize:
		return llvm.Value{}
	case b.cell.IsSet() || hasConstantLayout(v):
		return g.Alloca(layout.Word, layout.Word)
	}
	return g.Alloca(layout.DescriptorSize(v.Rank(), false), layout.Word)
}

// debugHome returns where a debugger finds v, if anywhere, with its type and the steps from that address.
func (g *gen) debugHome(v *ir.Var, b *binding, room llvm.Value) (address llvm.Value, typ, steps string) {
	switch address = b.cell; {
	case address.IsSet():
	case hasConstantLayout(v):
		address = b.base.value
	case room.IsSet():
		g.writeDescriptor(room, b.place, 0, false)
		return room, g.debugDescriptor(v), ""
	default:
		return llvm.Value{}, "", ""
	}
	if !room.IsSet() {
		return address, g.debugTypeOf(v), ""
	}
	g.Store(address, room, 0)
	return room, g.debugTypeOf(v), "DW_OP_deref"
}

func hasConstantLayout(v *ir.Var) bool {
	if v.Rank() == 0 {
		return v.Type.Category != ir.Character || v.Type.Len != ir.Unknown
	}
	return v.Form == ir.Explicit && hasFixedSize(v.Type) && !slices.Contains(v.Shape(), ir.Unknown)
}
