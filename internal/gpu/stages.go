package gpu

import (
	"cmp"
	"maps"
	"slices"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
)

// A splitter cuts a region into kernels, since the threads of a grid can wait for each other only by ending.
// Each Teams is one kernel, and what lies between two is another, of one block. The host repeats those that are in a loop.
type splitter struct {
	*region
	// preamble declares the region's variables, and computes those that every kernel can compute for itself.
	preamble  []ir.Stmt
	invariant map[*ir.Var]bool
	serial    []ir.Stmt // since the last Teams
	// guard says whether the branch that is being split is taken. It is nil outside any.
	guard ir.Expr
	// task has the buffers that carry taskStates from one serial kernel to the next, if they need that.
	task []ir.Expr
}

// schedule makes the region's steps.
func (r *region) schedule() {
	expandAtomics(r.body.Body, r.isMapped)
	r.spreadThreads()
	unrollShortReductions(r.body.Body)
	removeJumps(&r.body.Body, jumpsIn(r.body.Body))
	r.keepChangedCells()
	r.values = valuesOf(r)
	sinkDeclarations(r.body.Body)
	s := &splitter{region: r, invariant: map[*ir.Var]bool{}}
	s.carryTask()
	s.split(r.body)
	s.endSerial()
	for _, step := range r.steps {
		step.finish()
	}
}

func (s *splitter) split(b *ir.Block) {
	if leadsToTeams(b.Body) {
		s.allocateUnsized(b)
	}
	if !s.canSplit(b.Body) {
		s.addSerial(b)
		return
	}
	var cleanups []ir.Stmt
	for _, stmt := range b.Body {
		switch stmt := stmt.(type) {
		case *ir.Block:
			s.split(stmt)
		case *ir.If:
			s.splitBranches(stmt)
		case *ir.Do:
			s.splitCounted(stmt)
		case *ir.While:
			s.splitWhile(stmt)
		case *ir.Teams:
			s.endSerial()
			s.addStep(stmt, s.guard)
		case *ir.Defer:
			cleanups = append(stmts(block(stmt.Body...)), cleanups...)
		case *ir.Declare:
			s.declare(stmt, b.Body)
		default:
			if a, ok := stmt.(*ir.Assign); ok && s.isRepeatable(a) {
				s.preamble, s.invariant[ir.Root(a.To)] = append(s.preamble, a), true
			} else {
				s.addSerial(stmt)
			}
		}
	}
	s.addSerial(cleanups...)
}

// allocateUnsized has a kernel allocate each temporary whose size the host cannot tell.
func (s *splitter) allocateUnsized(b *ir.Block) {
	var list []ir.Stmt
	for _, stmt := range b.Body {
		list = append(list, stmt)
		d, ok := stmt.(*ir.Declare)
		if !ok || !d.Var.Is(ir.Synthetic) || d.Var.IsStatic() || !d.Var.Type.IsValue() || s.bytesOf(d.Var) != nil {
			continue
		}
		v, bounds := d.Var, slices.Clone(d.Var.Dims)
		for i := range bounds {
			bounds[i].Lower = cmp.Or(bounds[i].Lower, ir.Expr(ir.I64(1)))
		}
		v.Attrs, v.Form, v.Dims = v.Attrs|ir.Allocatable, ir.Deferred, make([]ir.Dim, len(bounds))
		list = append(list,
			&ir.Allocate{Where: s.body.Where, Object: ref(v), Bounds: bounds, Of: v.Type},
			&ir.Defer{Body: stmts(&ir.Deallocate{Where: s.body.Where, Object: ref(v)})})
	}
	b.Body = list
}

func (s *splitter) addSerial(list ...ir.Stmt) {
	if s.guard != nil && !isEmpty(list) {
		list = stmts(when(s.guard, list...))
	}
	s.serial = append(s.serial, list...)
}

// splitBranches launches the kernels of both branches, and those of the one not taken end at once.
func (s *splitter) splitBranches(choice *ir.If) {
	if !leadsToTeams(stmts(choice)) {
		s.addSerial(choice)
		return
	}
	outer, cond := s.guard, s.keep("taken", ir.As(ir.Bool, choice.Cond))
	for _, branch := range [][]ir.Stmt{choice.Then, choice.Else} {
		if s.guard = cond; outer != nil {
			s.guard = ir.Pick(outer, cond, ir.Truth(false))
		}
		s.split(block(branch...))
		cond = ir.Negate(cond)
	}
	s.guard = outer
}

// newBuffer declares a scalar that all the kernels from here on share.
func (s *splitter) newBuffer(name string, t ir.Type) (v ir.Expr, offset int64) {
	shared, offset := ir.Temp(name, t), s.paramBytes
	s.preamble = append(s.preamble, declare(shared))
	s.addBuffer(shared, ir.I64(layout.SizeOf(shared)))
	return ref(shared), offset
}

// keep returns what gives later kernels the value that e has here. e may be nil.
func (s *splitter) keep(name string, e ir.Expr) ir.Expr {
	if s.values.isInvariant(e, s.invariant) {
		return e
	}
	kept, _ := s.newBuffer(name, e.Type())
	s.addSerial(set(kept, e))
	return kept
}

// leadsToTeams reports whether list has a Teams that is worth a kernel of its own.
func leadsToTeams(list []ir.Stmt) (found bool) {
	eachOpenStmt(list, false, func(slot *ir.Stmt, inLoop bool) {
		teams, ok := (*slot).(*ir.Teams)
		found = found || ok && (!inLoop || !fitsOneBlock(teams.Body))
	})
	return found
}

// eachOpenStmt shows visit the statements that have nothing around them but Blocks, branches and serial loops.
func eachOpenStmt(list []ir.Stmt, inLoop bool, visit func(slot *ir.Stmt, inLoop bool)) {
	for i, s := range list {
		repeats := is[*ir.Do](s) || is[*ir.While](s)
		if repeats || is[*ir.Block](s) || is[*ir.If](s) {
			ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { eachOpenStmt(*inner, inLoop || repeats, visit) }})
		} else {
			visit(&list[i], inLoop)
		}
	}
}

// fitsOneBlock reports whether list is known to have so few iterations that a block runs them sooner than a kernel starts.
func fitsOneBlock(list []ir.Stmt) bool {
	const few = 512
	return !holds(list, func(s ir.Stmt) bool {
		l, ok := s.(*ir.Loop)
		if !ok || l.Levels&^ir.AcrossLanes == 0 {
			return false
		}
		trips, constant := ir.IntValue(iterations(l.Ranges))
		return !constant || trips > few || trips > tinyLoop && holds(l.Body, isLoop)
	})
}

// canSplit reports whether list leads to a Teams, has no labels, and the host can provide storage for its variables.
func (s *splitter) canSplit(list []ir.Stmt) bool {
	return leadsToTeams(list) && !slices.ContainsFunc(list, func(stmt ir.Stmt) bool {
		d, isDeclare := stmt.(*ir.Declare)
		return is[*ir.Label](stmt) || isDeclare && !d.Var.IsStatic() && s.bytesOf(d.Var) == nil
	})
}

// bytesOf returns the size of v as the host can work it out, or nil.
func (r *region) bytesOf(v *ir.Var) ir.Expr {
	if v.Len != nil {
		return nil
	}
	if v.IsIndirect() {
		return ir.I64(layout.CellSize(v))
	}
	return r.values.onHost(declaredBytes(v))
}

func declaredBytes(v *ir.Var) ir.Expr {
	var bytes ir.Expr = ir.I64(layout.Size(v.Type))
	for _, d := range v.Dims {
		var lower ir.Expr = ir.I64(1)
		if d.Lower != nil {
			lower = d.Lower
		}
		bytes = ir.Times(bytes, ir.TripCount(lower, d.Upper, nil))
	}
	return bytes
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
		s.addSerial(nullify(v))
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
		s.addStep(&ir.Teams{Body: s.withTask(s.serial)}, nil)
	}
	s.serial = nil
}

func (s *splitter) addStep(teams *ir.Teams, guard ir.Expr) {
	proc := &ir.Proc{Name: s.owner.Name, LinkName: gpuname.Kernel(s.owner, s.number, len(s.steps)), At: s.body.At}
	next := &step{region: s.region, Kernel: &ir.Kernel{Proc: proc, Construct: s.proc.LinkName}, inBlock: maps.Clone(s.shared), preamble: slices.Clone(s.preamble)}
	if next.code = next.numbered(teams); guard != nil {
		next.code = when(guard, next.code)
	}
	s.steps = append(s.steps, next)
}

// finish completes the kernel, once all the parameters are known.
func (s *step) finish() {
	s.Placed = map[*ir.Var]int64{}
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
