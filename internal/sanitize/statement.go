package sanitize

import (
	"reflect"
	"slices"

	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// A scope is a list of statements whose variables may be freed while they are mapped.
type scope struct {
	exit   ir.Expr            // the site of the statement that control leaves it by
	inside map[*ir.Label]bool // the labels that a jump to does not end it
	ending bool               // its variables' clean-ups are being written
}

// list returns the checked form of a list whose END statement, if it has one, is at end.
func (w *writer) list(list []ir.Stmt, end source.Span) []ir.Stmt {
	at, current, rebound, scopes := w.at, w.current, len(w.rebound), len(w.scopes)
	defer func() { w.at, w.current, w.rebound, w.scopes = at, current, w.rebound[:rebound], w.scopes[:scopes] }()
	if w.study != nil {
		defer w.study.enterList()()
	}
	return w.nested(func() {
		own := w.openScope(list, end)
		var declared source.Span
		for _, s := range list {
			if w.current = s; s.Span().IsValid() {
				w.at = s.Span()
			}
			switch s := s.(type) {
			case *ir.Declare:
				if !s.Var.Is(ir.Synthetic) {
					declared = s.At
				}
				if s.Var.Storage == ir.Dummy && s.Var.Intent() == ir.IntentOut {
					w.undefining = s.At
				}
				w.declare(s, own, list[0] == w.proc.Body[0])
			case *ir.Defer:
				w.cleanUp(own, s.At == declared, func() { w.emit(w.conditional(s.Body)...) })
			case *ir.Rebind:
				w.rebound = append(w.rebound, s.Var)
				w.emit(clone(s))
			case *ir.Label:
				w.emit(w.label(s))
			default:
				w.scoped(func() { w.stmt(s) })
			}
		}
	})
}

func (w *writer) openScope(list []ir.Stmt, end source.Span) *scope {
	if !end.IsValid() || !slices.ContainsFunc(list, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Declare)
		return ok && !d.Var.Is(ir.Synthetic) && d.Var.Storage == ir.Local && !d.Var.Is(ir.IsPointer) && w.isWatchedVar(d.Var)
	}) {
		return nil
	}
	own := &scope{exit: w.saved("exit", siteOf(end)), inside: map[*ir.Label]bool{}}
	for l := range ir.All[*ir.Label](list) {
		own.inside[l] = l.Name != "return"
	}
	w.scopes = append(w.scopes, own)
	return own
}

// cleanUp defers what write emits. That of a variable is put down to the statement that ends its scope.
func (w *writer) cleanUp(own *scope, ofVariable bool, write func()) {
	if own != nil && ofVariable {
		own.ending = true
		defer func() { own.ending = false }()
	}
	w.later(write)
}

func (w *writer) declare(s *ir.Declare, own *scope, outermost bool) {
	w.emit(clone(s))
	v := s.Var
	owned := v.Storage == ir.Local && v != w.proc.Result || v.Is(ir.ByValue)
	if !owned || v.IsIndirect() || !w.isWatchedVar(v) || outermost && w.proc.Is(ir.Main) {
		return
	}
	w.cleanUp(own, !v.Is(ir.Synthetic), func() { w.free(ir.Ref(w.at, v), w.site()) })
}

func (w *writer) free(e, site ir.Expr) {
	name := ir.Spelling(e)
	if root := ir.Root(e); w.proc.Is(ir.Generated) {
		name = "the component " + ir.Named(e).Name
	} else if root != nil && root.Is(ir.Synthetic) {
		name = "a temporary copy"
	}
	w.call("ferry_check_free", site, text(name), addressOf(e), bytesOf(e))
}

func (w *writer) label(l *ir.Label) *ir.Label {
	if other := w.labels[l]; other != nil {
		return other
	}
	return l
}

// scoped keeps the variables that write declares out of the list around.
func (w *writer) scoped(write func()) {
	if list := w.nested(write); len(list) > 1 {
		w.emit(&ir.Block{Where: w.here(), Body: list})
	} else {
		w.emit(list...)
	}
}

// clone copies a statement, so that its own parts can be replaced.
func clone[S ir.Stmt](s S) S {
	copied := reflect.New(reflect.TypeOf(s).Elem())
	copied.Elem().Set(reflect.ValueOf(s).Elem())
	switch c := copied.Interface().(type) {
	case *ir.Loop:
		c.Ranges = slices.Clone(c.Ranges)
	case *ir.Switch:
		c.Cases = slices.Clone(c.Cases)
	case *ir.PointAt:
		c.Bounds = slices.Clone(c.Bounds)
	case *ir.Allocate:
		c.Bounds = slices.Clone(c.Bounds)
	}
	return copied.Interface().(S)
}

func (w *writer) conditional(list []ir.Stmt) (checked []ir.Stmt) {
	w.perhaps(func() { checked = w.list(list, source.Span{}) })
	return checked
}

func (w *writer) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Assign:
		w.assign(s)
	case *ir.CallStmt:
		w.callStmt(s.Call, s.Result)
	case *ir.Block:
		w.emit(&ir.Block{Where: s.Where, Body: w.list(s.Body, s.End)})
	case *ir.Associate:
		selector := w.locate(s.Selector, !s.Var.IsIndirect())
		w.emit(&ir.Associate{Where: s.Where, Var: s.Var, Selector: selector, Body: w.list(s.Body, source.Span{})})
	case *ir.Do, *ir.Loop:
		w.loop(s)
	case *ir.While:
		w.while(s)
	case *ir.Goto:
		w.jump(s)
	case *ir.Outline:
		w.outline(s)
	case *ir.Atomic:
		w.atomic(s)
	case *ir.PointAt, *ir.Allocate, *ir.Deallocate:
		w.changeCell(clone(s))
	default:
		s = clone(s)
		ir.Parts(s, ir.Visitor{Expr: func(e *ir.Expr) { *e = w.value(*e) }})
		ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { *l = w.conditional(*l) }})
		w.emit(s)
	}
}

// isCopyForCall reports whether an assignment fills or empties the contiguous copy of an argument.
func isCopyForCall(s *ir.Assign) bool {
	isOwnElement := func(e ir.Expr) bool {
		element, ok := e.(*ir.Index)
		if !ok {
			return false
		}
		ref, ok := element.Base.(*ir.VarRef)
		return ok && ref.Var.Is(ir.ForArgument)
	}
	return isOwnElement(s.To) && isOwnElement(s.From)
}

func (w *writer) assign(s *ir.Assign) {
	if isCopyForCall(s) {
		name, _ := w.nameOf(s.To.(*ir.Index).Base)
		w.call("ferry_check_carry", w.site(), text(name), addressOf(s.To), addressOf(s.From), bytesOf(s.To))
		w.emit(clone(s))
		return
	}
	from := w.value(s.From)
	w.emit(&ir.Assign{Where: s.Where, To: w.touch(s.To, abi.Writes), From: from})
	if w.study != nil {
		w.study.define(s)
	}
}

// atomic leaves the value alone: what it uses besides the old one has been evaluated before.
func (w *writer) atomic(s *ir.Atomic) {
	s = clone(s)
	if s.Old != nil {
		s.Target, s.Old = w.touch(s.Target, abi.Atomically), w.touch(s.Old, abi.Writes)
	}
	if s.Value != nil {
		w.perhaps(func() {
			ir.InspectExpr(s.Value, func(e ir.Expr) bool {
				if ir.IsDesignator(e) && e.Rank() == 0 && isRepeatable(e) && !ir.SameExpr(e, s.Old) {
					w.value(e)
				}
				_, isOperation := e.(*ir.Operation)
				return isOperation
			})
		})
		s.Target = w.touch(s.Target, abi.Writes|abi.Atomically)
	}
	w.emit(s)
}

func (w *writer) while(s *ir.While) {
	if s.Cond == nil {
		w.emit(&ir.While{Where: s.Where, Body: w.conditional(s.Body)})
		return
	}
	var cond ir.Expr
	var test []ir.Stmt
	w.perhaps(func() { test = w.nested(func() { cond = w.value(s.Cond) }) })
	body := w.conditional(s.Body)
	if len(test) == 0 {
		w.emit(&ir.While{Where: s.Where, Cond: cond, Body: body})
		return
	}
	more := w.saved("more", ir.Truth(true))
	w.emit(&ir.While{Where: s.Where, Cond: more, Body: append(test,
		ir.Set(s.At, more, ir.As(ir.Bool, cond)), &ir.If{Where: s.Where, Cond: more, Then: body})})
}

func (w *writer) jump(s *ir.Goto) {
	for _, around := range w.scopes {
		if !around.inside[s.To] && !around.ending {
			w.set(around.exit, siteOf(w.at))
		}
	}
	w.emit(&ir.Goto{Where: s.Where, To: w.label(s.To)})
}

// changeCell checks a statement that gives a pointer or allocatable other data.
func (w *writer) changeCell(s ir.Stmt) {
	bounds := func(dims []ir.Dim) {
		for i, d := range dims {
			dims[i] = ir.Dim{Lower: w.value(d.Lower), Upper: w.value(d.Upper)}
		}
	}
	switch s := s.(type) {
	case *ir.PointAt:
		bounds(s.Bounds)
		s.Target = w.argument(s.Target, true)
		s.Pointer = w.writeCell(s.Pointer)
		w.emit(s)
	case *ir.Allocate:
		bounds(s.Bounds)
		s.Len, s.Object = w.value(s.Len), w.writeCell(s.Object)
		if s.Stat != nil {
			s.Stat = w.touch(s.Stat, abi.Writes)
		}
		w.emit(s)
		// Unchecked code may have freed this memory while it had a state.
		w.free(s.Object, zero)
	case *ir.Deallocate:
		s.Object = w.locate(s.Object, false)
		w.free(s.Object, w.site())
		w.writeCell(s.Object)
		w.emit(s)
	}
}

// outline tells the runtime of a kernel, or has a team's threads take on what their starter knows.
func (w *writer) outline(original *ir.Outline) {
	s := clone(original)
	inKernel, scopes, rebound := w.inKernel, w.scopes, w.rebound
	defer func() { w.inKernel, w.scopes, w.rebound = inKernel, scopes, rebound }()
	w.scopes = nil
	var enter func(saved ir.Expr)
	switch {
	case s.Fork != nil && s.Fork.Task:
	case s.Fork != nil:
		starter := w.local("starter", ir.Int64, ir.I64(abi.ContextWords))
		w.call("ferry_check_fork", addressOf(starter))
		enter = func(saved ir.Expr) { w.call("ferry_check_join", addressOf(starter), saved) }
	case !w.inKernel && !w.partOfFork[original]:
		w.inKernel = true
		enter = func(saved ir.Expr) { w.call("ferry_check_kernel", siteOf(w.at), saved) }
	}
	s.Body = w.nested(func() {
		if enter != nil {
			saved := addressOf(w.local("context", ir.Int64, ir.I64(abi.ContextWords)))
			enter(saved)
			w.later(func() { w.call("ferry_check_leave", saved) })
		}
		w.emit(w.list(s.Body, source.Span{})...)
	})
	w.emit(s)
}
