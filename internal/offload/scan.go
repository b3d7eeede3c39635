package offload

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/directive"
	"ferry/internal/ir"
)

// scanLeaves are the leaves that a directive with an inscan reduction may be made of (OpenMP 5.2 5.5.8).
var scanLeaves = leaves{directive.LeafOMPTarget, directive.LeafOMPParallel, directive.LeafOMPDo, directive.LeafOMPSimd}

func isInscan(c *ir.Clause) bool { return c.Kind == directive.OMPReduction && c.Modified("inscan") }

func hasInscan(d *ir.Directive) bool { return slices.ContainsFunc(d.Clauses, isInscan) }

func isScanDirective(s ir.Stmt) bool {
	d, ok := s.(*ir.Directive)
	return ok && leafOf(d) == directive.LeafOMPScan
}

// checkScans refuses inscan loops and scan directives that do not fit each other. The directives are not yet split.
// around holds the constructs that enclose list.
func (p *pass) checkScans(list []ir.Stmt, around []*ir.Directive) {
	ir.Inspect(list, func(s ir.Stmt) bool {
		d, ok := s.(*ir.Directive)
		switch {
		case !ok:
			return true
		case isScanDirective(d) && !slices.ContainsFunc(around, hasInscan):
			p.log.Error(d.At, "%s must be in a loop that has an inscan reduction", d.Def)
		case hasInscan(d) && p.checkInscanClauses(d):
			p.checkCut(d, around)
		}
		p.checkScans(d.Body, append(around, d))
		return false
	})
}

func (p *pass) checkInscanClauses(d *ir.Directive) bool {
	if d.Def.Association != directive.Loop || slices.ContainsFunc(d.Def.Leaves, func(l directive.Leaf) bool { return !slices.Contains(scanLeaves, l) }) {
		p.log.Error(d.At, "%s cannot have an inscan reduction", d.Def).Help("use do or simd, alone or with parallel or target")
		return false
	}
	indices := p.indices(d)
	for _, c := range d.Clauses {
		switch {
		case c.Kind == directive.OMPSchedule, c.Kind == directive.OMPOrdered:
			p.log.Error(d.At, "a loop with an inscan reduction cannot have the %s clause", c.Kind)
		case c.Kind == directive.OMPReduction && !isInscan(c):
			p.log.Error(d.At, "either every reduction of a loop is inscan, or none is")
		case c.Kind == directive.OMPLinear && slices.ContainsFunc(c.Args, func(e ir.Expr) bool { return !slices.Contains(indices, wholeVar(e)) }):
			p.log.Error(d.At, "in a loop with an inscan reduction, only the loop variable can be linear")
		default:
			continue
		}
		return false
	}
	return true
}

// innermostBody returns the body of the last loop that d governs, or false if d lacks a loop.
func (p *pass) innermostBody(d *ir.Directive) ([]ir.Stmt, bool) {
	body := d.Body
	for range depthOf(d) {
		loop, _ := p.governed(body)
		if loop == nil {
			return nil, false
		}
		body = bodyOf(loop)
	}
	return body, true
}

// checkCut checks the scan directives that belong to the inscan loop d.
func (p *pass) checkCut(d *ir.Directive, around []*ir.Directive) {
	body, ok := p.innermostBody(d)
	if !ok {
		return
	}
	cut, found := slices.IndexFunc(body, isScanDirective), false
	ir.Inspect(d.Body, func(s ir.Stmt) bool {
		switch {
		case !isScanDirective(s):
			inner, isDirective := s.(*ir.Directive)
			return !isDirective || !hasInscan(inner)
		case !slices.Contains(body, s):
			p.log.Error(s.Span(), "!$omp scan must stand directly in the body of the innermost loop of its construct")
		case s != body[cut]:
			p.log.Error(s.Span(), "a loop can have only one scan directive").Note(body[cut].Span(), "the first is here")
		}
		found = true
		return false
	})
	if !found {
		p.log.Error(d.At, "a loop with an inscan reduction needs a scan directive")
	}
	if cut >= 0 && p.checkScanItems(d, body[cut].(*ir.Directive)) {
		p.checkPhases(append(around, d), body[:cut], body[cut+1:])
	}
}

// missingItem returns an item of a's clauses that b's lack, or nil.
func missingItem(a, b *ir.Directive) ir.Expr {
	kinds := clauseKinds{directive.OMPReduction, directive.OMPInclusive, directive.OMPExclusive}
	listed := named(b, kinds...)
	for _, item := range a.Items(kinds...) {
		if !listed[ir.Root(item)] {
			return item
		}
	}
	return nil
}

func (p *pass) checkScanItems(loop, scan *ir.Directive) bool {
	switch stray, forgotten := missingItem(scan, loop), missingItem(loop, scan); {
	case len(scan.Clauses) != 1:
		p.log.Error(scan.At, "%s needs either an inclusive or an exclusive clause", scan.Def)
	case stray != nil:
		p.log.Error(stray.Span(), "'%s' is in %s, but not in an inscan reduction", ir.Spelling(stray), scan.Def)
	case forgotten != nil:
		p.log.Error(loop.At, "'%s' is in an inscan reduction, but not in the scan directive", ir.Spelling(forgotten)).Note(scan.At, "it is missing here")
	default:
		return true
	}
	return false
}

// checkPhases reports what tries to cross the cut: a branch, or the value of a private variable.
func (p *pass) checkPhases(around []*ir.Directive, first, second []ir.Stmt) {
	for _, phase := range [...][]ir.Stmt{first, second} {
		if s := branchOut(phase); s != nil {
			p.log.Error(s.Span(), "cannot branch across a scan directive")
		}
	}
	private := map[*ir.Var]bool{}
	for _, d := range around {
		for _, item := range d.Items(copyingClauses...) {
			private[ir.Root(item)] = true
		}
	}
	scanned, later := named(around[len(around)-1], directive.OMPReduction), p.usageOf(second)
	for _, u := range p.usageOf(first).vars {
		if private[u.v] && !scanned[u.v] && u.does(writes) && later.of[u.v] != nil && fates(second, u.v)[u.v].Exposed {
			p.log.Warning(diag.WOpenMP, later.of[u.v].first, "the private variable '%s' does not keep its value across the scan directive", u.v.Name).
				Help("compute it again in this phase")
		}
	}
}

// asScan returns the Scan that replaces the nest, whose body has not been lowered yet.
func (p *pass) asScan(d *ir.Directive, n *nest, items []ir.Reduction, ctx context) ir.Stmt {
	cut := slices.IndexFunc(n.Body, isScanDirective)
	if cut < 0 {
		p.log.Unsupported(d.At, "a scan over a nest that is not rectangular and perfect")
		return n.Loop
	}
	s := &ir.Scan{Where: n.Where, Ranges: n.Ranges, Items: items, Levels: n.Levels, Last: n.Last}
	s.Exclusive = n.Body[cut].(*ir.Directive).Has(directive.OMPExclusive)
	s.Input, s.Output = p.list(n.Body[:cut:cut], ctx), p.list(n.Body[cut+1:], ctx)
	if s.Exclusive {
		s.Input, s.Output = s.Output, s.Input
	}
	return s
}
