package instrument

import "ferry/internal/ir"

// CheckLoops makes each DO loop of the source fail if its step is zero, or if its body changes its index,
// as a called procedure can. It runs once directives have taken the loops that they make parallel.
func CheckLoops(p *ir.Proc) { checkLoops(&p.Body) }

func checkLoops(list *[]ir.Stmt) {
	for i, s := range *list {
		ir.Parts(s, ir.Visitor{List: checkLoops})
		loop, ok := s.(*ir.Do)
		if !ok || !loop.At.IsValid() || ir.Root(loop.Var).Is(ir.Synthetic) {
			continue
		}
		checkIndex(loop)
		if _, constant := ir.IntValue(loop.Step); loop.Step != nil && !constant {
			(*list)[i] = withCheckedStep(loop)
		}
	}
}

func checkIndex(loop *ir.Do) {
	before := ir.Ref(nowhere, ir.Temp("before", loop.Var.Type()))
	changed := ir.Fail(loop.At, "the body of this loop changed its index "+ir.Root(loop.Var).Name+" from %d to %d", before, loop.Var)
	loop.Body = []ir.Stmt{
		&ir.Declare{Var: before.Var}, ir.Set(loop.At, before, loop.Var), &ir.Block{Body: loop.Body},
		&ir.If{Where: loop.Where, Cond: ir.Binary(ir.NotEqual, loop.Var, before), Then: []ir.Stmt{changed}},
	}
}

func withCheckedStep(loop *ir.Do) ir.Stmt {
	t := loop.Step.Type()
	step := ir.Ref(nowhere, ir.Temp("step", t))
	isZero := ir.Binary(ir.Equal, step, ir.Int(t, 0))
	checked := &ir.Block{Where: loop.Where, Body: []ir.Stmt{
		&ir.Declare{Var: step.Var}, ir.Set(loop.At, step, loop.Step),
		&ir.If{Where: loop.Where, Cond: isZero, Then: []ir.Stmt{ir.Fail(loop.At, "the step of this loop is zero")}}, loop,
	}}
	loop.Step = step
	return checked
}
