package offload

import (
	"cmp"
	"slices"

	"ferry/internal/directive"
	"ferry/internal/flow"
	"ferry/internal/ir"
)

// checkBranches refuses jumps out of constructs, other than those that only map data, and records the labels that are jumped to.
func (p *pass) checkBranches() {
	type jump struct {
		from   ir.Stmt
		to     *ir.Label
		within *ir.Directive
	}
	var jumps []jump
	owners, around := map[*ir.Label]*ir.Directive{}, map[*ir.Directive]*ir.Directive{}
	var walk func(list []ir.Stmt, within *ir.Directive)
	walk = func(list []ir.Stmt, within *ir.Directive) {
		ir.Inspect(list, func(s ir.Stmt) bool {
			for _, to := range flow.Targets(s) {
				jumps = append(jumps, jump{s, to, within})
			}
			if label, ok := s.(*ir.Label); ok {
				owners[label] = within
			}
			d, ok := s.(*ir.Directive)
			if !ok || d.Def.Association == directive.Loop && leafOf(d) == directive.LeafACCLoop && d.Has(directive.ACCSeq) {
				return true
			}
			around[d] = within
			walk(d.Body, d)
			if d.Def.Association == directive.Loop && !d.Has(directive.ACCSeq) {
				for _, label := range exitLabels(d.Body) {
					owners[label] = within
				}
			}
			return false
		})
	}
	walk(p.proc.Body, nil)
	p.targeted = map[*ir.Label]bool{}
	for _, j := range jumps {
		p.targeted[j.to] = true
		left := j.within
		for left != nil && left != owners[j.to] && hasLeaf(left, dataConstructs...) {
			left = around[left]
		}
		switch {
		case j.within == nil || j.within == owners[j.to]:
		case left == owners[j.to]:
			p.log.Warning(modelWarnings[j.within.Def.Model], j.from.Span(), "this branches out of %s", j.within.Def).
				Help("Ferry ends the region here, but other compilers may refuse the branch or leave the data mapped")
		default:
			left = cmp.Or(left, j.within)
			p.log.Error(j.from.Span(), "cannot branch out of %s", left.Def).Note(left.At, "the construct starts here")
		}
	}
}

// branchOut returns a statement that may jump out of list, or nil.
func branchOut(list []ir.Stmt) ir.Stmt {
	labels := map[*ir.Label]bool{}
	for label := range ir.All[*ir.Label](list) {
		labels[label] = true
	}
	for s := range ir.All[ir.Stmt](list) {
		if slices.ContainsFunc(flow.Targets(s), func(l *ir.Label) bool { return !labels[l] }) {
			return s
		}
	}
	return nil
}

// exitLabels returns the labels that stand beside the loop of a loop directive.
func exitLabels(list []ir.Stmt) (labels []*ir.Label) {
	for _, s := range list {
		switch s := s.(type) {
		case *ir.Label:
			labels = append(labels, s)
		case *ir.Block:
			labels = append(labels, exitLabels(s.Body)...)
		}
	}
	return labels
}

type leaves = []directive.Leaf

var (
	accCompute     = leaves{directive.LeafACCParallel, directive.LeafACCSerial, directive.LeafACCKernels}
	dataConstructs = leaves{directive.LeafACCData, directive.LeafACCHostData, directive.LeafOMPTargetData}
	accOnDevice    = leaves{directive.LeafACCLoop, directive.LeafACCAtomic, directive.LeafACCCache}
	worksharing    = leaves{directive.LeafOMPDo, directive.LeafOMPSections, directive.LeafOMPSingle, directive.LeafOMPWorkshare, directive.LeafOMPScope}
	tasking        = leaves{directive.LeafOMPTask, directive.LeafOMPTaskloop}
	masking        = leaves{directive.LeafOMPMaster, directive.LeafOMPMasked}
	exclusion      = leaves{directive.LeafOMPCritical, directive.LeafOMPOrdered}
	startThreads   = leaves{directive.LeafOMPParallel, directive.LeafOMPTarget, directive.LeafOMPTeams}
	targetLeaves   = leaves{
		directive.LeafOMPTarget, directive.LeafOMPTargetData, directive.LeafOMPTargetEnterData,
		directive.LeafOMPTargetExitData, directive.LeafOMPTargetUpdate,
	}
)

// nestings lists the constructs that may not stand inside others (OpenMP 5.2 17.1). A search
// outwards ends at the first construct that is one of until.
var nestings = []struct{ inner, outer, until leaves }{
	{
		inner: append(leaves{directive.LeafOMPBarrier}, worksharing...),
		outer: slices.Concat(worksharing[:len(worksharing)-1], tasking, masking, exclusion),
		until: startThreads,
	},
	{inner: masking, outer: slices.Concat(worksharing[:len(worksharing)-1], tasking), until: startThreads},
	{inner: leaves{directive.LeafOMPOrdered}, outer: slices.Concat(tasking, exclusion), until: startThreads},
	{inner: targetLeaves, outer: leaves{directive.LeafOMPTarget}},
	{inner: leaves{directive.LeafOMPTeams}, outer: slices.Concat(startThreads, worksharing), until: leaves{directive.LeafOMPTarget}},
	{inner: leaves{directive.LeafOMPDistribute}, outer: leaves{directive.LeafOMPDistribute, directive.LeafOMPTarget}, until: leaves{directive.LeafOMPTeams}},
	{
		inner: slices.Concat(worksharing, tasking, masking, leaves{directive.LeafOMPBarrier, directive.LeafOMPCritical}),
		outer: leaves{directive.LeafOMPSimd, directive.LeafOMPLoop},
		until: startThreads,
	},
}

// checkNesting refuses misplaced directives. around holds the enclosing ones, outermost first.
func (p *pass) checkNesting(list []ir.Stmt, around []*ir.Directive) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		if !ok {
			return true
		}
		if outer := forbidder(d, around); outer != nil {
			p.log.Error(d.At, "%s cannot be nested in %s", d.Def, outer.Def).Note(outer.At, "the outer construct starts here")
			return false
		}
		if hasLeaf(d, directive.LeafOMPOrdered) && !d.Has(directive.OMPSimd) {
			p.checkOrdered(d, around)
		}
		if hasLeaf(d, directive.LeafOMPCancel, directive.LeafOMPCancellationPoint) {
			p.checkCancel(d, around)
		}
		if leafOf(d) == directive.LeafACCLoop {
			p.checkLevels(d, around)
		}
		p.checkNesting(d.Body, append(around, d))
		return false
	})
}

// forbidder returns the enclosing construct that d may not stand in, or nil.
func forbidder(d *ir.Directive, around []*ir.Directive) *ir.Directive {
	for _, outer := range slices.Backward(around) {
		if clashes(d, outer) {
			return outer
		}
	}
	if d.Clause(directive.OMPDevice).Modified("ancestor") {
		return nil
	}
	for _, rule := range nestings {
		if !hasLeaf(d, rule.inner...) {
			continue
		}
		for _, outer := range slices.Backward(around) {
			if hasLeaf(outer, rule.until...) {
				break
			}
			if hasLeaf(outer, rule.outer...) {
				return outer
			}
		}
	}
	return nil
}

// clashes covers the rules that hold at any distance.
func clashes(d, outer *ir.Directive) bool {
	switch {
	case hasLeaf(outer, accCompute...), hasLeaf(outer, directive.LeafACCLoop):
		return !hasLeaf(d, accOnDevice...) && !isAtomic(d)
	case hasLeaf(outer, directive.LeafOMPTarget):
		return d.Def.Model == directive.OpenACC && !isAtomic(d)
	case hasLeaf(outer, directive.LeafOMPCritical):
		return hasLeaf(d, directive.LeafOMPCritical) && d.Name == outer.Name
	}
	return isAtomic(outer)
}

func (p *pass) checkOrdered(d *ir.Directive, around []*ir.Directive) {
	isDoacross := d.Has(directive.OMPDoacross)
	misplaced := isDoacross // the other form may be orphaned
	for _, outer := range slices.Backward(around) {
		if outer.Has(directive.OMPOrdered) {
			if isDoacross != (doacrossDepth(outer) > 0) {
				p.log.Error(d.At, "%s has a source or a sink if, and only if, its loop's ordered clause has a number", d.Def)
			}
			return
		}
		if hasLeaf(outer, startThreads...) || hasLeaf(outer, worksharing...) {
			misplaced = true
			break
		}
	}
	if misplaced {
		p.log.Error(d.At, "%s must be in a loop that has an ordered clause", d.Def)
	}
}

// accLevels are the levels of OpenACC's parallelism, outermost first.
var accLevels = clauseKinds{directive.ACCGang, directive.ACCWorker, directive.ACCVector}

// checkLevels refuses a loop whose level is not below those of the loops around it (OpenACC 3.3 2.9.2 to 2.9.4).
// The loops of a kernels construct, and gang loops with a dimension, may repeat a level.
func (p *pass) checkLevels(d *ir.Directive, around []*ir.Directive) {
	level := slices.IndexFunc(accLevels, func(kind directive.ClauseKind) bool { return d.Has(kind) })
	if level < 0 || slices.ContainsFunc(around, func(o *ir.Directive) bool { return hasLeaf(o, directive.LeafACCKernels) }) {
		return
	}
	for _, outer := range around {
		dimensioned := level == 0 && outer.Clause(directive.ACCGang).Modified("dim")
		for _, kind := range accLevels[level:] {
			if outer.Has(kind) && (kind != directive.ACCGang || !dimensioned) {
				p.log.Error(d.At, "a %s loop cannot be nested in a %s loop", accLevels[level], kind).Note(outer.At, "the outer loop is here")
				return
			}
		}
	}
}
