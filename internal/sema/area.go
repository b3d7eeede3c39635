package sema

import (
	"slices"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
)

// commonBlock is a common block as one scope declares it.
type commonBlock struct {
	name    string // empty for blank common
	members []*symbol
	area    *ir.Area
	at      source.Span
}

func (s *scope) common(name string) *commonBlock {
	for _, block := range s.spec.commons {
		if block.name == name {
			return block
		}
	}
	return nil
}

func (c *checker) gatherCommon(s *ast.Common) {
	if c.scope != c.unit.scope {
		c.log.Error(s.Span(), "a BLOCK cannot have a COMMON statement")
		return
	}
	for _, group := range s.Groups {
		name, linkName := "", "__BLNK__"
		if group.Name != nil {
			name, linkName = group.Name.Text, externalName(group.Name.Text)
		}
		block := c.scope.common(name)
		if block == nil {
			block = &commonBlock{name: name, at: group.Span(), area: &ir.Area{LinkName: linkName}}
			c.scope.spec.commons = append(c.scope.spec.commons, block)
		}
		for _, e := range group.Entities {
			if sym := c.gatherEntity(e); sym.decl.common != nil {
				c.log.Error(e.Span(), "'%s' is already in a common block", sym.name)
			} else {
				sym.decl.common, block.members = block, append(block.members, sym)
			}
		}
	}
}

// gatherEquivalence declares the variables, since naming one here hides its host's (F2018 19.5.1.4).
func (c *checker) gatherEquivalence(s *ast.Equivalence) {
	for _, e := range slices.Concat(s.Sets...) {
		for part, ok := e.(*ast.Apply); ok; part, ok = e.(*ast.Apply) {
			e = part.X
		}
		if name, ok := e.(*ast.Name); ok {
			c.declare(name)
		}
	}
	c.scope.spec.equivalences = append(c.scope.spec.equivalences, s.Sets...)
}

// commonBlock returns the members of /name/, or reports that there is no such block and returns nil.
func (c *checker) commonBlock(name *ast.Name) *ir.Area {
	for s := c.scope; s != nil; s = s.parent {
		if block := s.common(name.Text); block != nil {
			return block.area
		}
	}
	c.log.Error(name.Span(), "the common block /%s/ is not declared", name.Text)
	return nil
}

// layOutAreas places the variables of the innermost scope's common blocks and equivalences.
func (c *checker) layOutAreas() {
	spec := &c.scope.spec
	for _, s := range spec.later {
		if s, ok := s.(*ast.AttrStmt); ok && s.Attr.Kind == ast.AttrBind {
			c.bindCommons(s)
		}
	}
	for _, block := range spec.commons {
		c.commons[block.area.LinkName] = firstSet(c.commons[block.area.LinkName], block.at)
		for _, sym := range block.members {
			if v := sym.Var; v != nil && !sym.broken {
				place(v, block.area, layout.RoundUp(block.area.Size, layout.AlignOf(v)))
			}
		}
	}
	for _, set := range spec.equivalences {
		c.equivalence(set)
	}
	for _, sym := range c.scope.order {
		if len(spec.equivalences) > 0 && c.unit.isModule() && sym.decl != nil && sym.Var != nil {
			if area := sym.Var.Area; area != nil && area.LinkName == "" {
				area.LinkName = c.unit.qualify(sym.name + ".equivalence")
			}
		}
	}
}

// checkCommonNames reports a procedure that the linker could not tell from a common block.
func (c *checker) checkCommonNames() {
	if len(c.commons) == 0 {
		return
	}
	procs := slices.Clone(c.result.Unit.Procs)
	for _, call := range c.calls {
		procs = append(procs, call.Iface())
	}
	for _, p := range procs {
		if at, clash := c.commons[p.LinkName]; clash {
			c.log.Error(at, "this common block has the same name as the procedure '%s'", p.Name)
		}
	}
}

func (c *checker) bindCommons(s *ast.AttrStmt) {
	for _, name := range s.Commons {
		if block := c.scope.common(name.Text); block != nil {
			block.area.LinkName = c.bindingLabel(s.Attr, name.Text, block.area.LinkName)
		}
	}
}

func place(v *ir.Var, area *ir.Area, offset int64) {
	v.Storage, v.LinkName, v.Area, v.Offset = ir.InArea, "", area, offset
	area.Members = append(area.Members, v)
	area.Size = max(area.Size, offset+layout.SizeOf(v))
}

func (c *checker) equivalence(set []ast.Expr) {
	var anchor *ir.Var
	var anchorOffset int64
	for _, e := range set {
		v, offset := c.equivalenced(e)
		switch {
		case v == nil:
		case anchor == nil:
			anchor, anchorOffset = v, offset
		default:
			c.overlay(e.Span(), anchor.Area, v.Area, anchor.Offset+anchorOffset-v.Offset-offset)
		}
	}
}

// equivalenced returns the variable of an object in EQUIVALENCE, now in an area, and where the object starts within it.
func (c *checker) equivalenced(e ast.Expr) (*ir.Var, int64) {
	object := c.designator(e)
	if object == nil {
		return nil, 0
	}
	v := ir.Root(object)
	offset, known := byteOffset(object)
	if v == nil || !known || v.Storage == ir.Dummy || v.Storage == ir.Constant || v.Type.HasAllocatables() ||
		v.IsIndirect() || layout.SizeOf(v) == ir.Unknown {
		c.log.Error(e.Span(), "EQUIVALENCE needs a variable of constant size that is not a dummy argument, with constant subscripts")
		return nil, 0
	}
	if sym := c.scope.names[v.Name]; sym == nil || sym.decl == nil || sym.decl.result {
		c.log.Error(e.Span(), "'%s' is not a local variable, so it cannot be in an EQUIVALENCE", v.Name)
		return nil, 0
	}
	if v.Area == nil {
		place(v, &ir.Area{}, 0)
	}
	return v, offset
}

// byteOffset returns where an element or a substring starts within its variable.
func byteOffset(e ir.Expr) (int64, bool) {
	switch e := e.(type) {
	case *ir.VarRef:
		return 0, true
	case *ir.Index:
		n, known := elementNumber(e)
		_, whole := e.Base.(*ir.VarRef)
		return n * layout.Size(e.Of), known && whole
	case *ir.Substring:
		offset, known := byteOffset(e.Base)
		from, fromKnown := ir.IntValue(firstSet[ir.Expr](e.From, ir.I64(1)))
		return offset + (from-1)*int64(e.Of.Kind), known && fromKnown
	default:
		return 0, false
	}
}

// elementNumber returns the place of an element in its array, counted from 0.
func elementNumber(e *ir.Index) (int64, bool) {
	v := ir.Named(e.Base)
	number, stride := int64(0), int64(1)
	for d, extent := range v.Shape() {
		index, known := ir.IntValue(e.Subs[d].Index)
		if !known || extent == ir.Unknown {
			return 0, false
		}
		lower, _ := v.Dims[d].ConstantLower()
		number, stride = number+(index-lower)*stride, stride*extent
	}
	return number, true
}

// overlay merges two areas so that the start of other lies shift bytes into area.
func (c *checker) overlay(at source.Span, area, other *ir.Area, shift int64) {
	if area == other {
		if shift != 0 {
			c.log.Error(at, "this EQUIVALENCE contradicts where the variable already lies")
		}
		return
	}
	if other.LinkName != "" || area.LinkName == "" && shift < 0 {
		area, other, shift = other, area, -shift
	}
	switch {
	case other.LinkName != "":
		c.log.Error(at, "an EQUIVALENCE cannot join two common blocks")
	case shift < 0:
		c.log.Error(at, "this EQUIVALENCE would extend a common block before its start")
	default:
		for _, v := range slices.Clone(other.Members) {
			place(v, area, v.Offset+shift)
		}
	}
}

func (c *checker) resolvePointee(sym *symbol) {
	name := sym.decl.crayPointer
	pointer := c.lookup(name)
	switch {
	case pointer.broken || pointer.Var == nil:
		sym.broken = true
	case !pointer.Var.Type.Same(ir.Int64) || pointer.Var.Rank() > 0:
		c.log.Error(name.Span(), "the Cray pointer '%s' must be a scalar integer(8)", name.Text)
		sym.broken = true
	case sym.decl.dummy || sym.decl.result || sym.Var.IsStatic() || sym.Var.IsIndirect():
		c.refuse(sym, "'%s' is a Cray pointee, so it cannot have storage of its own")
	default:
		sym.Pointer = pointer.Var
	}
}

// unboundedExtent stands in for the last extent of an assumed-size Cray pointee.
const unboundedExtent = 1<<31 - 1

// pointee returns a reference to a Cray pointee. An array is reached through a Fortran
// pointer, which is aimed just before each statement that uses it.
func (c *checker) pointee(at source.Span, sym *symbol) ir.Expr {
	v, u := sym.Var, c.unit
	target := &ir.Deref{Info: ir.Info{At: at, Of: v.Type}, Address: ir.As(ir.Pointer, ir.Ref(at, sym.Pointer)), Len: v.Len}
	if v.Rank() == 0 {
		return target
	}
	if u.pointees[v] == nil {
		if u.pointees == nil {
			u.pointees = map[*ir.Var]*ir.Var{}
		}
		u.pointees[v] = &ir.Var{
			Name: v.Name, At: v.At, Type: v.Type, Len: v.Len, Form: ir.Deferred,
			Dims: make([]ir.Dim, v.Rank()), Attrs: ir.IsPointer | ir.Contiguous,
		}
		u.locals = append(u.locals, u.pointees[v])
	}
	bounds := make([]ir.Dim, v.Rank())
	for d, dim := range v.Dims {
		bounds[d] = ir.Dim{Lower: firstSet[ir.Expr](dim.Lower, ir.I64(1)), Upper: firstSet[ir.Expr](dim.Upper, ir.I64(unboundedExtent))}
	}
	ref := ir.Ref(at, u.pointees[v])
	c.prelude = append(c.prelude, &ir.PointAt{Where: ir.At(at), Pointer: ref, Target: target, Bounds: bounds})
	return ref
}
