package gpu

import (
	"maps"
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// A splitter cuts a region into kernels, since the threads of a grid can wait for each other only by ending.
// Each Teams that the region always reaches is one kernel, and what lies between two is another, of one block.
type splitter struct {
	*region
	// preamble declares the region's variables, and computes those that every kernel can compute for itself.
	preamble  []ir.Stmt
	invariant map[*ir.Var]bool
	serial    []ir.Stmt // since the last Teams
}

// schedule makes the region's steps.
func (r *region) schedule(n *node) {
	r.values = valuesOf(r)
	for _, slot := range throughBlocks(r.body.Body) {
		if p, ok := (*slot).(*ir.Parallel); ok && r.canSpread(p) {
			relevel(p.Body, ir.AcrossThreads, ir.AcrossTeams)
			*slot = &ir.Teams{Where: p.Where, Spread: true, Body: p.Body}
		}
	}
	sinkDeclarations(r.body.Body)
	s := &splitter{region: r, invariant: map[*ir.Var]bool{}}
	s.split(r.body)
	s.endSerial()
	r.checkParamBytes(n)
	for _, step := range r.steps {
		step.finish()
	}
}

// sinkDeclarations moves each scalar that only one serial loop uses into it, where threads can have their own copies.
func sinkDeclarations(body []ir.Stmt) {
	slots, users := throughBlocks(body), map[*ir.Var][]*ir.Stmt{}
	for _, slot := range slots {
		for v := range effectsIn(stmts(*slot)) {
			users[v] = append(users[v], slot)
		}
	}
	sunk := map[*ir.Stmt][]ir.Stmt{}
	for _, slot := range slots {
		if d, ok := (*slot).(*ir.Declare); ok && isValueScalar(d.Var) && len(users[d.Var]) == 1 && isLoop(*users[d.Var][0]) {
			user := users[d.Var][0]
			sunk[user], *slot = append(sunk[user], d), block()
		}
	}
	for user, declarations := range sunk {
		*user = block(append(declarations, *user)...)
	}
}

// canSpread reports whether the threads of p could as well be teams, and so fill the GPU.
func (r *region) canSpread(p *ir.Parallel) bool {
	shares := false
	synchronizes := holds(p.Body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Loop:
			shares = shares || s.Levels&ir.AcrossThreads != 0
			return s.Ordered
		case *ir.Exclusive:
			return s.Kind != ir.InTurn && s.Kind != ir.Critical || s.Across == ir.AcrossThreads && !isReached(s, p.Body)
		}
		return is[*ir.Barrier](s) || is[*ir.Parallel](s)
	})
	return shares && !synchronizes && p.Threads == nil && p.If == nil && r.limit == nil && !r.asksIn(p.Body) && turnsIn(p.Body, ir.AcrossThreads) <= 1
}

// isReached reports whether list runs s once, with nothing but Blocks around it.
func isReached(s ir.Stmt, list []ir.Stmt) bool {
	slots := throughBlocks(list)
	return slices.ContainsFunc(slots, func(slot *ir.Stmt) bool { return *slot == s }) &&
		!slices.ContainsFunc(slots, func(slot *ir.Stmt) bool { return is[*ir.Label](*slot) })
}

func turnsIn(list []ir.Stmt, across ir.Level) (count int) {
	for s := range ir.All[*ir.Exclusive](list) {
		if s.Kind == ir.InTurn && s.Across == across {
			count++
		}
	}
	return count
}

// relevel hands the loops and reductions of one level to another.
func relevel(list []ir.Stmt, from, to ir.Level) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Loop:
			if s.Levels&from != 0 {
				s.Levels = s.Levels&^from | to
			}
		case *ir.Exclusive:
			if s.Across == from {
				s.Across = to
			}
		}
		return true
	})
}

func (s *splitter) split(b *ir.Block) {
	if !s.canSplit(b.Body) {
		s.serial = append(s.serial, b)
		return
	}
	var cleanups []ir.Stmt
	for _, stmt := range b.Body {
		switch stmt := stmt.(type) {
		case *ir.Block:
			s.split(stmt)
		case *ir.Teams:
			s.endSerial()
			s.addStep(stmt)
		case *ir.Defer:
			cleanups = append(stmts(block(stmt.Body...)), cleanups...)
		case *ir.Declare:
			s.declare(stmt, b.Body)
		default:
			if a, ok := stmt.(*ir.Assign); ok && s.isRepeatable(a) {
				s.preamble, s.invariant[ir.Root(a.To)] = append(s.preamble, a), true
			} else {
				s.serial = append(s.serial, stmt)
			}
		}
	}
	s.serial = append(s.serial, cleanups...)
}

// canSplit reports whether list always reaches a Teams, and the host can provide storage for its variables.
func (s *splitter) canSplit(list []ir.Stmt) bool {
	if !slices.ContainsFunc(throughBlocks(list), func(slot *ir.Stmt) bool { return is[*ir.Teams](*slot) }) {
		return false
	}
	return !slices.ContainsFunc(list, func(stmt ir.Stmt) bool {
		d, isDeclare := stmt.(*ir.Declare)
		return is[*ir.Label](stmt) || isDeclare && !d.Var.IsStatic() && s.bytesOf(d.Var) == nil
	})
}

// bytesOf returns the size of v as the host can work it out, or nil.
func (s *splitter) bytesOf(v *ir.Var) ir.Expr {
	if v.Len != nil {
		return nil
	}
	if v.IsIndirect() {
		return ir.I64(layout.CellSize(v))
	}
	var bytes ir.Expr = ir.I64(layout.Size(v.Type))
	for _, d := range v.Dims {
		var lower ir.Expr = ir.I64(1)
		if d.Lower != nil {
			lower = d.Lower
		}
		bytes = ir.Times(bytes, ir.TripCount(lower, d.Upper, nil))
	}
	return s.values.onHost(bytes)
}

func (s *splitter) declare(d *ir.Declare, list []ir.Stmt) {
	v := d.Var
	if v.IsStatic() {
		return
	}
	// Its bounds must not wait for what the serial code computes.
	for i, dim := range v.Dims {
		v.Dims[i] = ir.Dim{Lower: s.values.onHost(dim.Lower), Upper: s.values.onHost(dim.Upper)}
	}
	s.preamble = append(s.preamble, d)
	if isValueScalar(v) && s.values.writeCounts[v] == 0 || s.willRepeat(v, list) {
		return
	}
	s.addBuffer(v, s.bytesOf(v))
	if v.IsIndirect() {
		s.serial = append(s.serial, nullify(v))
	}
}

func nullify(v *ir.Var) ir.Stmt {
	return &ir.PointAt{Pointer: ref(v), Target: &ir.Null{Info: ir.Info{Of: v.Type, Extents: v.Shape()}}}
}

// willRepeat reports whether list gives v its only value by an assignment that every kernel can repeat.
func (s *splitter) willRepeat(v *ir.Var, list []ir.Stmt) bool {
	value := s.values.definitions[v]
	return value != nil && s.values.isInvariant(value, s.invariant) && slices.ContainsFunc(list, func(stmt ir.Stmt) bool {
		a, ok := stmt.(*ir.Assign)
		return ok && ir.Named(a.To) == v
	})
}

func (s *splitter) isRepeatable(a *ir.Assign) bool {
	v := ir.Named(a.To)
	return s.values.definitions[v] != nil && !slices.ContainsFunc(s.buffers, func(b buffer) bool { return b.v == v }) && declaredIn(s.preamble)[v]
}

func (s *splitter) endSerial() {
	if !isEmpty(s.serial) {
		s.addStep(&ir.Teams{Body: s.serial})
	}
	s.serial = nil
}

func (s *splitter) addStep(teams *ir.Teams) {
	proc := &ir.Proc{Name: s.owner.Name, LinkName: gpuname.Kernel(s.owner, s.number, len(s.steps)), At: s.body.At}
	next := &step{region: s.region, Kernel: &ir.Kernel{Proc: proc, Shared: maps.Clone(s.shared)}, preamble: slices.Clone(s.preamble)}
	next.code = next.league(teams)
	s.steps = append(s.steps, next)
}

// finish completes the kernel, once all the parameters are known.
func (s *step) finish() {
	s.ParamBytes, s.Placed = s.paramBytes, map[*ir.Var]int64{}
	for _, b := range s.buffers {
		s.Placed[b.v] = b.offset
	}
	var rebinds []ir.Stmt
	for _, p := range s.params {
		s.Params = append(s.Params, p.KernelParam)
		// An Outline takes a static variable from around it only if it has been given another address.
		if p.Var.IsStatic() && !p.Ambient {
			rebinds = append(rebinds, &ir.Rebind{Var: p.Var, Address: addressOf(ref(p.Var))})
		}
	}
	whole := block(slices.Concat(rebinds, s.preamble, stmts(&ir.Outline{Where: s.body.Where, Body: stmts(s.code)}))...)
	s.Body = s.associated(whole)
	promiseNoAliases(s.Proc)
	s.Body = whole.Body
	s.findReadOnly()
}

// findReadOnly goes by the promises of the outermost Outline, which is the whole kernel.
func (s *step) findReadOnly() {
	s.ReadOnly = map[*ir.Var]bool{}
	for o := range ir.All[*ir.Outline](s.Body) {
		effects := effectsIn(stmts(s.code))
		for _, c := range o.Captures {
			p := s.paramFor(c.Var)
			s.ReadOnly[c.Var] = p != nil && !p.Inline && c.NoAlias && c.Copy == c.Var.IsIndirect() && effects[c.Var]&(writes|locates) == 0
		}
		break
	}
}
