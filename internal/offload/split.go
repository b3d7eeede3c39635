package offload

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

// loopLeaves govern a loop. Those of one compound directive stay together, as they share it.
var loopLeaves = []directive.Leaf{
	directive.LeafACCLoop, directive.LeafOMPDistribute, directive.LeafOMPDo, directive.LeafOMPSimd,
	directive.LeafOMPLoop, directive.LeafOMPTaskloop,
}

// split turns a compound directive into nested ones, each with its share of the clauses (OpenMP 5.2 17.2).
// They keep the compound's name, for messages. The directives inside s are already split.
func (p *pass) split(s ir.Stmt) ir.Stmt {
	d, ok := s.(*ir.Directive)
	if !ok {
		return s
	}
	if d.Def.Association == directive.Loop {
		liftReductions(d, d.Body)
	}
	parts := []*ir.Directive{d}
	if len(d.Def.Leaves) > 1 {
		parts = partsOf(d)
		for _, c := range d.Clauses {
			distribute(c, parts, d.Has(directive.OMPLastprivate))
		}
	}
	for _, part := range slices.Backward(parts) {
		if part.Def.Model == directive.OpenMP {
			p.predetermine(part, parts)
		}
	}
	return parts[0]
}

// partsOf returns nested directives without clauses, outermost first.
func partsOf(d *ir.Directive) []*ir.Directive {
	var parts []*ir.Directive
	add := func(association directive.Association, leaves ...directive.Leaf) {
		def := &directive.Directive{Model: d.Def.Model, Name: d.Def.Name, Association: association, Leaves: leaves}
		part := &ir.Directive{Where: d.Where, Def: def, Mappers: d.Mappers, Body: d.Body}
		if len(parts) > 0 {
			parts[len(parts)-1].Body = stmts(part)
		}
		parts = append(parts, part)
	}
	var onLoop []directive.Leaf
	for _, leaf := range d.Def.Leaves {
		if slices.Contains(loopLeaves, leaf) {
			onLoop = append(onLoop, leaf)
		} else {
			add(directive.Block, leaf)
		}
	}
	if onLoop != nil {
		add(directive.Loop, onLoop...)
	}
	return parts
}

// isPartOf reports whether inner and outer were written as one directive.
func isPartOf(inner, outer *ir.Directive) bool {
	return inner.At == outer.At && inner.Def.Name == outer.Def.Name
}

func distribute(c *ir.Clause, parts []*ir.Directive, copiesBack bool) {
	takers := slices.DeleteFunc(slices.Clone(parts), func(part *ir.Directive) bool { return !takes(part, c) })
	if len(takers) == 0 {
		return
	}
	innermost := takers[len(takers)-1]
	switch c.Kind {
	case directive.ACCPrivate, directive.ACCReduction, directive.OMPPrivate:
		takers = takers[len(takers)-1:]
	case directive.OMPFirstprivate:
		// A copy for each thread is the same as one for its share of the loop, and can more often be left out.
		if len(takers) > 1 && innermost.Def.Association == directive.Loop && !copiesBack {
			innermost = takers[len(takers)-2]
		}
		takers = []*ir.Directive{innermost}
	case directive.OMPNowait:
		takers = takers[:1]
	case directive.OMPReduction:
		takers = slices.DeleteFunc(takers, func(part *ir.Directive) bool {
			return part != innermost && !part.Def.Has(directive.LeafOMPTeams)
		})
	default:
	}
	for _, part := range takers {
		share := *c
		share.Args, share.Iterators = slices.Clone(c.Args), slices.Clone(c.Iterators)
		part.Clauses = append(part.Clauses, &share)
	}
}

func takes(part *ir.Directive, c *ir.Clause) bool {
	return slices.ContainsFunc(part.Def.Leaves, func(leaf directive.Leaf) bool {
		return leaf.Allows(c.Kind) && (c.Kind != directive.OMPIf || len(c.Modifiers) == 0 || c.Modified(leaf.String()))
	})
}

// predetermine writes out the attributes that OpenMP gives without a clause: those that an inner
// part of a compound directive implies for the outer ones, and those of DO variables (OpenMP 5.2 5.1.1).
func (p *pass) predetermine(d *ir.Directive, parts []*ir.Directive) {
	inner := parts[slices.Index(parts, d)+1:]
	switch leafOf(d) {
	case directive.LeafOMPTarget:
		inherit(d, inner, directive.OMPMap, directive.OMPReduction, directive.OMPLastprivate, directive.OMPLinear)
		inherit(d, inner, directive.OMPFirstprivate, directive.OMPFirstprivate)
	case directive.LeafOMPTeams, directive.LeafOMPParallel, directive.LeafOMPTask, directive.LeafOMPTaskloop:
		inherit(d, inner, directive.OMPShared,
			directive.OMPReduction, directive.OMPLastprivate, directive.OMPLinear, directive.OMPFirstprivate)
		p.privatizeCounters(d, directive.OMPPrivate, named(d, ompAttributes...))
		p.applyDefault(d)
	default:
	}
}

// inherit gives d a clause of one kind for each item that the inner parts have in clauses of the others.
func inherit(d *ir.Directive, inner []*ir.Directive, kind directive.ClauseKind, from ...directive.ClauseKind) {
	listed := named(d, ompAttributes...)
	for _, part := range inner {
		for _, item := range part.Items(from...) {
			if root := ir.Root(item); !listed[root] {
				listed[root] = true
				addClause(d, kind, item)
			}
		}
	}
}

// privatizeCounters adds a private clause for the variables of the sequential loops in d, except those listed.
func (p *pass) privatizeCounters(d *ir.Directive, kind directive.ClauseKind, listed map[*ir.Var]bool) {
	for _, u := range p.usageInside(d).vars {
		if u.counter && !listed[u.v] && !u.v.Is(ir.ThreadLocal) {
			addClause(d, kind, ir.Ref(d.At, u.v))
		}
	}
}
