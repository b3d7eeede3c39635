package sema

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// aimsIn returns the statements of list that aim the pointers through which Cray pointees are reached.
func (c *checker) aimsIn(list []ir.Stmt) (aims []*ir.PointAt) {
	if len(c.unit.pointees) == 0 {
		return nil
	}
	for aim := range ir.All[*ir.PointAt](list) {
		for _, pointer := range c.unit.pointees {
			if pointer == ir.Root(aim.Pointer) {
				aims = append(aims, aim)
			}
		}
	}
	return aims
}

// aimPointeesBefore makes an ordinary array of each Cray pointee whose pointer a compute construct does not name,
// so that the construct maps it. One of assumed size must be in a clause. Any other follows its pointer on the device.
func (c *checker) aimPointeesBefore(d *ir.Directive) {
	aims := c.aimsIn(d.Body)
	if len(aims) == 0 || !slices.ContainsFunc(computeLeaves, d.Def.Has) {
		return
	}
	mentions := map[*ir.Var]int{}
	count := func(by int, s ir.Stmt) {
		ir.EachExpr([]ir.Stmt{s}, func(e *ir.Expr) { eachVariable(*e, func(v *ir.Var) { mentions[v] += by }) })
	}
	count(1, d)
	for _, aim := range aims {
		count(-1, aim)
	}
	moved := map[*ir.Var]bool{}
	ir.Replace(d.Body, func(s ir.Stmt) ir.Stmt {
		aim, ok := s.(*ir.PointAt)
		if !ok || !slices.Contains(aims, aim) {
			return s
		}
		pointer, named := ir.Root(aim.Pointer), false
		eachVariable(aim.Target, func(v *ir.Var) { named = named || mentions[v] > 0 })
		if named || ir.IsInt(aim.Bounds[len(aim.Bounds)-1].Upper, unboundedExtent) && !inClause(d, pointer) {
			return s
		}
		if !moved[pointer] {
			moved[pointer] = true
			c.emit(aim)
		}
		return &ir.Block{Where: aim.Where}
	})
	for inner := range ir.All[*ir.Directive](d.Body) {
		for _, clause := range inner.Clauses {
			if clause.At == inner.At {
				clause.Args = slices.DeleteFunc(clause.Args, func(item ir.Expr) bool { return moved[ir.Root(item)] })
			}
		}
	}
}

func inClause(d *ir.Directive, v *ir.Var) bool {
	return slices.ContainsFunc(d.Clauses, func(c *ir.Clause) bool {
		return slices.ContainsFunc(c.Args, func(item ir.Expr) bool { return ir.Root(item) == v })
	})
}

var computeLeaves = []directive.Leaf{directive.LeafOMPTarget, directive.LeafACCParallel, directive.LeafACCSerial, directive.LeafACCKernels}

// privatizePointees gives each thread its own copy of the pointers through which d's body reaches Cray pointees.
func (c *checker) privatizePointees(d *ir.Directive) {
	private := &ir.Clause{Where: d.Where, Kind: directive.OMPPrivate}
	if d.Def.Model == directive.OpenACC {
		private.Kind = directive.ACCPrivate
	}
	for _, aim := range c.aimsIn(d.Body) {
		private.Args = append(private.Args, aim.Pointer)
	}
	if len(private.Args) > 0 && d.Def.Allows(private.Kind) {
		d.Clauses = append(d.Clauses, private)
	}
}
