package offload

import (
	"reflect"
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// atomicForms gives the sequences of steps that each kind of atomic construct may hold (OpenMP 5.2 4.3.1.3).
// The steps are: r for v = x; w for x = expr; u for x = x op expr; t for ok = x == e; c for if (test) x = d;
// and e for the same with else v = x.
var atomicForms = map[string]struct {
	steps   []string
	example string
}{
	"read":            {[]string{"r"}, "v = x"},
	"write":           {[]string{"w"}, "x = expr, where expr does not use x"},
	"update":          {[]string{"u"}, "x = x op expr, x = expr op x or x = intrinsic(x, expr)"},
	"capture":         {[]string{"ru", "ur", "rw"}, "v = x before or after an update of x"},
	"compare":         {[]string{"c", "u", "tc"}, "if (x == e) x = d, or if (x < e) x = e"},
	"compare capture": {[]string{"rc", "cr", "e", "tc", "te", "ru", "ur"}, "v = x before, after or in the else part of if (x == e) x = d"},
}

func atomicKind(d *ir.Directive) string {
	capture := d.Has(directive.ACCCapture, directive.OMPCapture)
	switch {
	case d.Has(directive.OMPCompare) && capture:
		return "compare capture"
	case d.Has(directive.OMPCompare):
		return "compare"
	case capture:
		return "capture"
	case d.Has(directive.ACCRead, directive.OMPRead):
		return "read"
	case d.Has(directive.ACCWrite, directive.OMPWrite):
		return "write"
	}
	return "update"
}

// atomicOp follows the statements of an atomic construct, in terms of the value that x had before.
type atomicOp struct {
	x, old        ir.Expr
	value         ir.Expr // what x holds so far
	steps         string
	flag, test    ir.Expr // of a t step
	before, after []ir.Stmt
}

func (p *pass) atomic(d *ir.Directive) []ir.Stmt {
	kind := atomicKind(d)
	body := plainStatements(d.Body)
	a := &atomicOp{x: atomicLocation(kind, body)}
	if a.x != nil {
		if t := a.x.Type(); a.x.Rank() > 0 || !t.IsNumeric() && t.Category != ir.Logical {
			p.log.Error(a.x.Span(), "%s needs a scalar number or logical", d.Def)
			return nil
		}
		a.old = ir.Ref(d.At, ir.Temp("old", a.x.Type()))
		a.value = a.old
		for _, s := range body {
			a.steps += a.step(s)
		}
	}
	if form := atomicForms[kind]; !slices.Contains(form.steps, a.steps) {
		at := d.At
		if len(body) > 0 {
			at = body[0].Span()
		}
		p.log.Error(at, "this is not a valid form of %s %s", d.Def, kind).Help("write %s", form.example)
		return nil
	}
	op := &ir.Atomic{Where: d.Where, Target: a.x}
	op.Sequential = d.Has(directive.OMPSeqCst, directive.OMPAcqRel, directive.OMPAcquire, directive.OMPRelease)
	op.OnlyReleases = op.Sequential && kind == "write" && !d.Has(directive.OMPSeqCst)
	if kind != "write" {
		op.Old, a.before = a.old, append(a.before, declare(d.At, wholeVar(a.old)))
	}
	if kind != "read" {
		op.Value = a.value
	}
	return slices.Concat(evaluate(d.Arg(directive.ACCIf)), a.before, stmts(op), a.after)
}

// plainStatements returns the statements of list without the scopes and labels around them.
func plainStatements(list []ir.Stmt) (plain []ir.Stmt) {
	for _, s := range list {
		switch s := s.(type) {
		case *ir.Block:
			plain = append(plain, plainStatements(s.Body)...)
		case *ir.Label:
		default:
			plain = append(plain, s)
		}
	}
	return plain
}

// atomicLocation finds the x of the statements, or returns nil.
func atomicLocation(kind string, body []ir.Stmt) ir.Expr {
	for s := range ir.All[*ir.If](body) {
		body = plainStatements(s.Then)
	}
	assigns := slices.Collect(ir.All[*ir.Assign](body))
	if len(assigns) == 0 {
		return nil
	}
	x := assigns[0].To
	if source := unconverted(assigns[0].From); kind == "read" || len(assigns) == 2 && sameValue(source, assigns[1].To) {
		x = source
	}
	if ir.Root(x) == nil {
		return nil
	}
	return x
}

func unconverted(e ir.Expr) ir.Expr {
	for {
		op, ok := e.(*ir.Operation)
		if !ok || op.Op != ir.Convert && op.Op != ir.Paren {
			return e
		}
		e = op.Args[0]
	}
}

// step follows one statement and returns its letter, or "?".
func (a *atomicOp) step(s ir.Stmt) string {
	if choice, ok := s.(*ir.If); ok {
		return a.conditional(choice)
	}
	assign, ok := s.(*ir.Assign)
	if !ok {
		return "?"
	}
	source := unconverted(assign.From)
	switch {
	case sameValue(assign.To, a.x):
		return a.store(assign.From)
	case sameValue(source, a.x):
		a.after = append(a.after, ir.Set(assign.At, assign.To, a.inTermsOfOld(assign.From)))
		return "r"
	case a.isTest(source):
		a.flag, a.test = assign.To, a.inTermsOfOld(assign.From)
		a.after = append(a.after, ir.Set(assign.At, assign.To, a.test))
		return "t"
	}
	return "?"
}

func (a *atomicOp) store(from ir.Expr) string {
	uses, updates := a.uses(from), a.isUpdate(from)
	a.value = a.inTermsOfOld(from)
	switch {
	case uses == 0:
		return "w"
	case uses == 1 && updates:
		return "u"
	}
	return "?"
}

func (a *atomicOp) conditional(s *ir.If) string {
	then, otherwise := onlyAssign(s.Then), onlyAssign(s.Else)
	if then == nil || !sameValue(then.To, a.x) || a.uses(then.From) > 0 {
		return "?"
	}
	test := a.test
	if !sameValue(s.Cond, a.flag) {
		if !a.isTest(unconverted(s.Cond)) {
			return "?"
		}
		test = a.inTermsOfOld(s.Cond)
	}
	letter := "c"
	if len(plainStatements(s.Else)) > 0 {
		if otherwise == nil || !sameValue(unconverted(otherwise.From), a.x) {
			return "?"
		}
		a.after = append(a.after, when(s.At, ir.Negate(test), ir.Set(otherwise.At, otherwise.To, a.inTermsOfOld(otherwise.From)))...)
		letter = "e"
	}
	a.value = ir.Pick(test, a.inTermsOfOld(then.From), a.value)
	return letter
}

func onlyAssign(list []ir.Stmt) *ir.Assign {
	if list = plainStatements(list); len(list) == 1 {
		assign, _ := list[0].(*ir.Assign)
		return assign
	}
	return nil
}

func (a *atomicOp) isTest(e ir.Expr) bool {
	op, ok := e.(*ir.Operation)
	return ok && (op.Op.IsComparison() || op.Op == ir.Eqv) && a.uses(op) == 1
}

// isUpdate reports whether x is reached from e through the operators that an update may use.
func (a *atomicOp) isUpdate(e ir.Expr) bool {
	op := ir.AsOperation(unconverted(e))
	if op == nil || ir.Accumulating(op) == nil && op.Op != ir.Div {
		return false
	}
	return slices.ContainsFunc(op.Args, func(arg ir.Expr) bool { return sameValue(unconverted(arg), a.x) || a.isUpdate(arg) })
}

func (a *atomicOp) uses(e ir.Expr) (n int) {
	ir.InspectExpr(e, func(x ir.Expr) bool {
		if sameValue(x, a.x) {
			n++
			return false
		}
		return true
	})
	return n
}

// inTermsOfOld puts the value so far in the place of x, and evaluates every other operand beforehand.
func (a *atomicOp) inTermsOfOld(e ir.Expr) ir.Expr {
	switch {
	case sameValue(e, a.x):
		return a.value
	case a.uses(e) == 0:
		return save(&a.before, "operand", e)
	}
	if op := ir.AsOperation(e); op != nil {
		e = op
	}
	return ir.MapOperands(e, a.inTermsOfOld)
}

// sameValue is ir.SameExpr that also takes two calls that are spelled alike to be the same, as x may hold one.
func sameValue(a, b ir.Expr) bool {
	if a == nil || b == nil || reflect.TypeOf(a) != reflect.TypeOf(b) {
		return false
	}
	if ir.SameExpr(a, b) {
		return true
	}
	return sameNode(a, b) && slices.EqualFunc(operandsOf(a), operandsOf(b), sameValue)
}

// sameNode compares two nodes of one kind, apart from their operands.
func sameNode(a, b ir.Expr) bool {
	switch a := a.(type) {
	case *ir.Index, *ir.Call:
		return true
	case *ir.Component:
		return a.Field == b.(*ir.Component).Field
	case *ir.Operation:
		return a.Op == b.(*ir.Operation).Op && a.Name == b.(*ir.Operation).Name
	case *ir.Intrinsic:
		return a.Name == b.(*ir.Intrinsic).Name
	case *ir.ProcRef:
		return a.Proc.LinkName == b.(*ir.ProcRef).Proc.LinkName
	case *ir.RealConst:
		return a.Value == b.(*ir.RealConst).Value
	case *ir.ArrayConst:
		return slices.EqualFunc(a.Elems, b.(*ir.ArrayConst).Elems, sameValue)
	default:
		return false
	}
}

func operandsOf(e ir.Expr) (operands []ir.Expr) {
	ir.MapOperands(e, func(operand ir.Expr) ir.Expr {
		operands = append(operands, operand)
		return operand
	})
	return operands
}
