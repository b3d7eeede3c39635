package sanitize

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

var (
	targetTasks = []directive.Leaf{
		directive.LeafOMPTarget, directive.LeafOMPTargetEnterData, directive.LeafOMPTargetExitData, directive.LeafOMPTargetUpdate,
	}
	// joins are the constructs after which tasks are complete, unless they have a nowait or a depend clause.
	joins = []directive.Leaf{
		directive.LeafOMPTaskwait, directive.LeafOMPTaskgroup, directive.LeafOMPTaskloop, directive.LeafOMPBarrier, directive.LeafOMPParallel,
		directive.LeafOMPSingle, directive.LeafOMPDo, directive.LeafOMPSections, directive.LeafOMPWorkshare, directive.LeafOMPScope,
	}
)

// MarkTasks tells the runtime of target tasks and of what waits for them, in IR that still has its directives.
// Each then runs at once, so that no report depends on timing.
// It also tells where each data region ends.
func MarkTasks(p *ir.Proc) {
	if !p.Is(ir.DeviceRoutine | ir.Pure) {
		markTasks(p.Body)
	}
}

// runsOnHost reports whether the body of a directive, if it has one, is host code.
func runsOnHost(d *ir.Directive) bool {
	if d.Def.Model == directive.OpenMP {
		return !slices.ContainsFunc(targetTasks, d.Def.Has)
	}
	return d.Def.Has(directive.LeafACCData) || d.Def.Has(directive.LeafACCHostData)
}

func markTasks(list []ir.Stmt) {
	for i, s := range list {
		d, ok := s.(*ir.Directive)
		isTarget := ok && slices.ContainsFunc(targetTasks, d.Def.Has)
		if !ok || runsOnHost(d) {
			ir.Parts(s, ir.Visitor{List: func(l *[]ir.Stmt) { markTasks(*l) }})
		}
		if !ok {
			continue
		}
		var before, after []ir.Stmt
		deferred := isTarget && d.Has(directive.OMPNowait)
		if deferred {
			d.Clauses = slices.DeleteFunc(d.Clauses, func(c *ir.Clause) bool { return c.Kind == directive.OMPNowait })
		}
		switch {
		case deferred && !d.Has(directive.OMPInReduction): // Its part of a reduction is combined on the host, within the task.
			before = append(dependences(d), taskStep(d, abi.BeginTask))
			after = append(after, taskStep(d, abi.EndTask))
		case d.Has(directive.OMPDepend) && (isTarget || d.Def.Has(directive.LeafOMPTask) || d.Def.Has(directive.LeafOMPTaskwait)):
			// A task of the host's runs later, if at all, so this can only hide a fault.
			before = append(dependences(d), taskStep(d, abi.AwaitTasks))
		case d.End.IsValid() && (d.Def.Has(directive.LeafACCData) || d.Def.Has(directive.LeafOMPTargetData)):
			before = append(before, step(d.At, abi.EndsAt, abi.ByTask, siteOf(d.End), zero))
		case !isTarget && slices.ContainsFunc(joins, d.Def.Has) && !d.Has(directive.OMPNowait):
			after = append(after, taskStep(d, abi.Complete))
		default:
			continue
		}
		list[i] = &ir.Block{Where: d.Where, Body: slices.Concat(before, []ir.Stmt{d}, after)}
	}
}

func taskStep(d *ir.Directive, what abi.TransferStep) ir.Stmt {
	return step(d.At, what, abi.ByTask, anyKey, anyKey)
}

func dependences(d *ir.Directive) (list []ir.Stmt) {
	for _, c := range d.Clauses {
		if c.Kind != directive.OMPDepend {
			continue
		}
		writes := one
		if c.Modified("in") {
			writes = zero
		}
		plain := !c.Modified("iterator") && !c.Modified("depobj") && len(c.Args) > 0 &&
			!slices.ContainsFunc(c.Args, func(e ir.Expr) bool { return ir.Root(e) == nil || !isRepeatable(e) })
		if !plain {
			list = append(list, step(d.At, abi.DependOn, abi.ByTask, anyKey, writes))
			continue
		}
		for _, item := range c.Args {
			list = append(list, step(d.At, abi.DependOn, abi.ByTask, addressOf(item), writes))
		}
	}
	return list
}
