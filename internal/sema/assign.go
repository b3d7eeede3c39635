package sema

import (
	"fmt"
	"slices"

	"ferry/internal/ast"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
)

func (c *checker) assignment(s *ast.Assign) {
	to := c.designator(s.Target)
	if to == nil {
		c.operand(s.Value)
		return
	}
	from := c.valueFor(to.Type(), s.Value)
	if from == nil {
		return
	}
	t := to.Type()
	if !isConvertible(t, from.Type()) || !t.IsValue() && t.Category != ir.Character || from.Rank() > 0 && from.Rank() != to.Rank() {
		if call, settled := c.definedOperation(s.Span(), assignmentName, false, to, c.isolated(to, from)); settled {
			if call != nil {
				c.emit(&ir.CallStmt{Where: ir.At(s.Span()), Call: call})
			}
			return
		}
	}
	from = c.fittedTransfer(to, from)
	if !c.definable(s.Target.Span(), to) || !c.isAssignable(s, to, from) {
		return
	}
	if !hasAttr(to, ir.DeferredLen) {
		c.warnOfConversion(s.Value.Span(), t, from)
	}
	if !t.Class {
		from = c.convert(t, from)
	}
	c.emit(ir.Set(s.Span(), to, from))
}

// fittedTransfer gives the size of the left side to a TRANSFER that has no SIZE and cannot conform.
// gfortran does not notice that, and programs fill buffers for C this way.
func (c *checker) fittedTransfer(to, from ir.Expr) ir.Expr {
	transfer, ok := from.(*ir.Intrinsic)
	if !ok || transfer.Name != "transfer" || transfer.Args[2] != nil || to.Rank() != 1 || from.Rank() != 1 {
		return from
	}
	wanted, given := to.Shape()[0], from.Shape()[0]
	if wanted == given || wanted == ir.Unknown || given == ir.Unknown {
		return from
	}
	c.log.Extension(from.Span(), "assigning a TRANSFER of another size")
	c.warnOfExtension(from.Span(), fmt.Sprintf("this TRANSFER gives %d elements, and is taken to have SIZE=%d", given, wanted))
	fitted := *transfer
	fitted.Args, fitted.Extents = []ir.Expr{transfer.Args[0], transfer.Args[1], ir.I64(wanted)}, to.Shape()
	return &fitted
}

// isolated returns the right side of a defined assignment as a value, if storing to the left could change it (F2018 10.2.1.5).
func (c *checker) isolated(to, from ir.Expr) ir.Expr {
	a, b := ir.Root(to), ir.Root(from)
	indirect := func(e ir.Expr, root *ir.Var) bool {
		return root == nil || root.Storage == ir.Associated || root.Storage == ir.InArea || ir.Contains(e, isPointer)
	}
	if !ir.IsDesignator(from) || b != nil && b.Storage == ir.Constant || a != b && !indirect(to, a) && !indirect(from, b) {
		return from
	}
	return c.parenthesized(from.Span(), from)
}

func (c *checker) isAssignable(s *ast.Assign, to, from ir.Expr) bool {
	t, u, at := to.Type(), from.Type(), s.Value.Span()
	isSwap := func(a, b ir.Type) bool { return a.Category == ir.Logical && b.Category == ir.Integer }
	switch {
	case t.Category == ir.Procedure:
		c.log.Error(s.Target.Span(), "'%s' is a procedure; a procedure pointer is set with =>", ir.Spelling(to))
	case isAssumedSize(to) || ir.IsAssumedRank(to):
		c.log.Error(s.Target.Span(), "the shape of '%s' is unknown, so it cannot be assigned as a whole", ir.Spelling(to))
	case t.Class && !hasAttr(to, ir.Allocatable):
		c.log.Error(s.Target.Span(), "'%s' is polymorphic, so it must be allocatable to be assigned; or use SELECT TYPE", ir.Spelling(to))
	case !isConvertible(t, u) && !isSwap(t, u) && !isSwap(u, t) || t.Category == ir.Unlimited && !t.Class:
		d := c.log.Error(at, "cannot assign %s to '%s', which is %s", u, firstSet(ir.Spelling(to), "this"), t)
		if t.Category == ir.Character && u.IsNumeric() || t.IsNumeric() && u.Category == ir.Character {
			d.Help("convert between numbers and text with an internal READ or WRITE")
		}
	case to.Rank() == 0 && from.Rank() > 0:
		c.log.Error(at, "cannot assign an array to '%s', which is a scalar", firstSet(ir.Spelling(to), "this"))
	default:
		if !isConvertible(t, u) {
			c.log.Extension(at, "assigning %s to %s", u, t)
			c.warnOfExtension(at, "this converts between integer and logical")
		}
		return c.conform(at, "the two sides of the assignment", to, from)
	}
	return false
}

// warnOfExtension warns of an extension that is more often a mistake than meant.
func (c *checker) warnOfExtension(at source.Span, text string) {
	if c.log.Std() == diag.GNU {
		c.log.Warning(diag.WGeneral, at, "%s", text)
	}
}

// isTarget reports whether a pointer may point at e.
func isTarget(e ir.Expr) bool {
	for ; ir.Parent(e) != nil; e = ir.Parent(e) {
		if isPointer(e) {
			return true
		}
	}
	_, pointee := e.(*ir.Deref)
	return pointee || hasAttr(e, ir.Target|ir.IsPointer) || isPointerCall(e)
}

// nullFor returns null() with the type and rank of a pointer or an allocatable.
func nullFor(at source.Span, cell ir.Expr) ir.Expr {
	return &ir.Null{Info: ir.Info{At: at, Of: cell.Type(), Extents: cell.Shape()}}
}

// pointerObject checks a pointer whose association the statement changes.
func (c *checker) pointerObject(e ast.Expr) ir.Expr {
	pointer := c.designator(e)
	switch {
	case pointer == nil:
	case !isPointer(pointer):
		c.log.Error(e.Span(), "'%s' is not a pointer", firstSet(ir.Spelling(pointer), "this"))
	case c.mayChange(e.Span(), pointer, true):
		return pointer
	}
	return nil
}

func (c *checker) pointerAssignment(s *ast.PointerAssign) {
	out, object := &ir.PointAt{Where: ir.At(s.Span())}, s.Target
	withBounds, hasBounds := object.(*ast.Apply)
	if hasBounds {
		object = withBounds.X
	}
	if out.Pointer = c.pointerObject(object); out.Pointer == nil {
		return
	}
	if hasBounds {
		if out.Bounds = c.pointerBounds(withBounds, out.Pointer); out.Bounds == nil {
			return
		}
	}
	if out.Target = c.pointerTarget(out.Pointer, s.Value, hasBounds && out.Bounds[0].Upper != nil); out.Target != nil {
		c.emit(out)
	}
}

func (c *checker) pointerBounds(e *ast.Apply, pointer ir.Expr) []ir.Dim {
	bounds := make([]ir.Dim, len(e.Args))
	for d, arg := range e.Args {
		r, ok := arg.Value.(*ast.Range)
		if !ok || r.Lo == nil || r.Step != nil || d > 0 && (r.Hi == nil) != (bounds[0].Upper == nil) {
			c.log.Error(arg.Span(), "the bounds of a pointer are all written low: or all written low:high")
			return nil
		}
		if !c.integers("a bound", []ast.Expr{r.Lo, r.Hi}, &bounds[d].Lower, &bounds[d].Upper) {
			return nil
		}
	}
	if len(bounds) != pointer.Rank() || len(bounds) == 0 {
		c.log.Error(e.Span(), "'%s' has rank %d, but is given %s", ir.Spelling(pointer), pointer.Rank(), plural(len(bounds), "bound"))
		return nil
	}
	return bounds
}

func (c *checker) pointerTarget(pointer ir.Expr, e ast.Expr, remapping bool) ir.Expr {
	if name, ok := e.(*ast.Name); ok && pointer.Type().Category == ir.Procedure && c.lookup(name) == nil {
		if p := c.interfaceNamed(name); p != nil {
			return c.checkTarget(e.Span(), pointer, ir.RefProc(e.Span(), p), false)
		}
		return nil
	}
	if target := c.operand(e); target != nil {
		return c.checkTarget(e.Span(), pointer, target, remapping)
	}
	return nil
}

// checkTarget returns target as what pointer may be associated with, or nil after an error.
func (c *checker) checkTarget(at source.Span, pointer, target ir.Expr, remapping bool) ir.Expr {
	t, u, name := pointer.Type(), target.Type(), ir.Spelling(pointer)
	_, null := target.(*ir.Null)
	fixedLayout := t.Category == ir.Record && (t.Record.Sequence || t.Record.BindC)
	switch {
	case isUntypedNull(target):
	case !accepts(t, u) && (u.Category != ir.Unlimited || !fixedLayout):
		c.log.Error(at, "'%s' is %s, so it cannot point at %s", name, t, u)
		return nil
	case null:
	case t.Category == ir.Procedure:
		if why := c.procedureTargetProblem(t.Iface, u.Iface); why != "" {
			c.log.Error(at, "'%s' cannot point at '%s': %s", name, procedureName(target), why)
			return nil
		}
	default:
		if why := targetProblem(pointer, target, remapping); why != "" {
			c.log.Error(at, "'%s' cannot point at this: %s", name, why)
			return nil
		}
	}
	if null {
		return nullFor(at, pointer)
	}
	return target
}

func (c *checker) procedureTargetProblem(pointer, target *ir.Proc) string {
	if why := c.interfaceMismatch(pointer, target, 0); why != "" || !pointer.Is(ir.Implicit) || c.flawed[target] {
		return why
	}
	if why := needsExplicitInterface(target); why != "" {
		return "the pointer needs an explicit interface, since " + why
	}
	return ""
}

func targetProblem(pointer, target ir.Expr, remapping bool) string {
	t, u := pointer.Type(), target.Type()
	switch {
	case !isVariable(target):
		return "it is not a variable or a pointer"
	case !isTarget(target):
		return "'" + ir.Root(target).Name + "' lacks the TARGET attribute"
	case ir.HasVectorSubscript(target):
		return "it has a vector subscript"
	case ir.IsAssumedRank(pointer) || ir.IsAssumedRank(target) && !remapping || isAssumedSize(target) && !remapping:
		return "its shape is unknown"
	case hasAttr(pointer, ir.Contiguous) && hasGaps(target):
		return "the pointer is CONTIGUOUS, but this has a stride"
	case remapping && target.Rank() == 0 && !ir.IsAssumedRank(target):
		return "it must be an array"
	case !remapping && target.Rank() != pointer.Rank():
		return "it is " + describeRank(target.Rank()) + ", but the pointer is " + describeRank(pointer.Rank())
	case t.Category == ir.Character && t.Len != u.Len && t.Len != ir.Unknown && u.Len != ir.Unknown:
		return "their lengths differ"
	}
	return ""
}

// hasGaps reports whether e is a section whose stride is known to skip elements.
func hasGaps(e ir.Expr) bool {
	section, ok := e.(*ir.Index)
	return ok && !slices.Contains(section.Extents, 1) && slices.ContainsFunc(section.Subs, func(s ir.Subscript) bool {
		step, known := ir.IntValue(s.Step)
		return known && step != 1
	})
}

func (c *checker) nullify(s *ast.Nullify) {
	for _, e := range s.Objects {
		if pointer := c.pointerObject(e); pointer != nil {
			c.emit(&ir.PointAt{Where: ir.At(s.Span()), Pointer: pointer, Target: nullFor(e.Span(), pointer)})
		}
	}
}
