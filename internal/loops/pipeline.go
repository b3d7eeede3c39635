package loops

import (
	"cmp"
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/threads"
)

const (
	mostLinks = 24
	// mostDistance is the farthest row that a kernel may need of another.
	mostDistance = 8
	// leastAlongVector is a piece that is long enough for whole vectors.
	leastAlongVector = 256
)

// FormPipelines groups neighbouring kernels that use the same arrays, and need only nearby rows of each other. It comes before threads share them out.
func FormPipelines(p *ir.Proc, zen bool, log *diag.Log) {
	shared := 0
	for loop := range ir.All[*ir.Loop](p.Body) {
		if loop.Levels&sharedLevels != 0 {
			shared++
		}
	}
	if shared > 1 {
		pipeliner{aliasesIn(p), zen, log}.list(&p.Body)
	}
}

type pipeliner struct {
	aliases *alias.Scope
	zen     bool
	log     *diag.Log
}

func (p pipeliner) list(list *[]ir.Stmt) {
	var done []ir.Stmt
	for rest := *list; len(rest) > 0; {
		if found := p.longest(rest); found != nil {
			p.log.Remark(found.At, "on the host, %d kernels go through large arrays together", len(found.Links))
			done, rest = append(done, found), rest[len(found.Body):]
			continue
		}
		switch rest[0].(type) {
		case *ir.Teams, *ir.Parallel, *ir.Exclusive, *ir.Loop:
		default:
			ir.Parts(rest[0], ir.Visitor{List: p.list})
		}
		done, rest = append(done, rest[0]), rest[1:]
	}
	*list = done
}

// A draft is a pipeline under construction.
type draft struct {
	series
	pipeliner
	links []ir.Link
	// reset are the variables that have been given a constant, and that nothing but a reduction may then use.
	reset    footprints
	farthest int64
	// saved counts the passes through an array in memory that steps would save, and lost those that they would add.
	saved, lost int
}

// longest returns the pipeline that starts a list, or nil. One that a single statement holds is left to the lists inside, if it can be.
func (p pipeliner) longest(list []ir.Stmt) (best *ir.Pipeline) {
	d, body := draft{pipeliner: p}, []ir.Stmt{}
	for _, s := range list[:min(len(list), 2*mostLinks)] {
		before, saved := len(d.kernels), d.saved
		if before > 0 && d.addReset(s) {
			body = append(body, &ir.Exclusive{Where: ir.At(s.Span()), Kind: ir.AtStart, Body: []ir.Stmt{s}})
			continue
		}
		if body = append(body, s); !d.add(s) || len(d.kernels) == 0 {
			break
		}
		if before > 0 && len(d.kernels) > before && d.saved == saved {
			break
		}
		if d.saved > saved && d.saved > d.lost && (len(body) > 1 || isRegion(s)) {
			best = cmp.Or(d.build(body), best)
		}
	}
	return best
}

func isRegion(s ir.Stmt) bool {
	_, isTeams := s.(*ir.Teams)
	_, isParallel := s.(*ir.Parallel)
	return isTeams || isParallel
}

func (d *draft) addReset(s ir.Stmt) bool {
	set, ok := s.(*ir.Assign)
	var target footprints
	if !ok || !isName(set.To) || !set.To.Type().IsValue() || !isConstantValue(set.From) || !target.note(set.To, true, nil) || d.meets(target, d.totals, d.reset, d.around) {
		return false
	}
	if slices.ContainsFunc(d.kernels, func(k kernel) bool { return d.meets(target, k.prints) }) {
		return false
	}
	d.reset = append(d.reset, target...)
	return true
}

func isConstantValue(e ir.Expr) bool {
	op, ok := e.(*ir.Operation)
	return ir.IsConstant(e) || ok && op.Op == ir.Convert && ir.IsConstant(op.Args[0])
}

func (d *draft) meets(all footprints, others ...footprints) bool {
	return all.meets(slices.Concat(others...), d.aliases)
}

// add takes another statement, if it can run in steps with those before. The draft is spoilt otherwise.
func (d *draft) add(s ir.Stmt) bool {
	switch s.(type) {
	case *ir.Block, *ir.If, *ir.Teams, *ir.Parallel:
	default:
		return false
	}
	next, ok := seriesOf(s, d.aliases)
	if !ok || len(d.kernels)+len(next.kernels) > mostLinks || d.meets(next.totals, d.totals) {
		return false
	}
	d.around, d.totals = append(d.around, next.around...), append(d.totals, next.totals...)
	for _, k := range next.kernels {
		if !d.link(k) {
			return false
		}
	}
	return !d.meets(d.around, d.totals, d.reset) && !slices.ContainsFunc(d.kernels, func(k kernel) bool { return d.meets(k.prints, d.around, d.totals, d.reset) })
}

// link puts a kernel behind those that it must follow.
func (d *draft) link(k kernel) bool {
	link := ir.Link{Loop: k.loop}
	var before footprints
	for i, earlier := range d.kernels {
		if slices.Contains(k.alternatives, earlier.loop) {
			continue
		}
		distance, bounded := earlier.prints.distance(k.prints, d.aliases)
		if !bounded || distance > mostDistance {
			return false
		}
		if distance >= 0 {
			link.Margin, link.Lag = max(link.Margin, d.links[i].Margin+distance), max(link.Lag, d.links[i].Lag+min(distance, 1))
		}
		d.farthest, before = max(d.farthest, distance), append(before, earlier.prints...)
	}
	d.countPasses(k, before)
	d.kernels, d.links = append(d.kernels, k), append(d.links, link)
	return true
}

// countPasses notes which of a kernel's large arrays are in the cache already, or are to be written back anyway.
func (d *draft) countPasses(k kernel, before footprints) {
	rank, results := 0, footprints{}
	for _, f := range k.prints {
		if f.rowDimension(f) >= 0 {
			rank = max(rank, min(f.name.Rank(), 2))
		}
		if f.set != nil {
			results = append(results, f)
		}
	}
	for _, f := range k.prints {
		isSame := func(other *footprint) bool { return ir.SameExpr(f.name, other.name) && f.rowDimension(other) >= 0 }
		if f.name.Rank() < rank || !slices.ContainsFunc(before, isSame) {
			continue
		}
		if d.saved++; f.set != nil && slices.ContainsFunc(before, func(other *footprint) bool { return isSame(other) && other.set != nil }) {
			d.saved++
		}
	}
	// A piece is too short for streamResults.
	if d.zen && len(results) == 1 && !results[0].read && results[0].rowDimension(results[0]) == 0 {
		d.lost++
	}
}

// build returns nil if the rows cannot be counted beforehand, or are known to fit a cache.
func (d *draft) build(body []ir.Stmt) *ir.Pipeline {
	limits := threads.ForeseeRows(body)
	p := &ir.Pipeline{Where: d.links[0].Loop.Where, Body: slices.Clone(body), Links: slices.Clone(d.links), Reversible: len(d.totals) == 0}
	for i, link := range p.Links {
		r := limits[link.Loop]
		if r.From == nil || r.To == nil {
			return nil
		}
		p.Links[i].First, p.Links[i].Last = orZeroWithoutStorage(r.From), orZeroWithoutStorage(r.To)
	}
	var arrays footprints
	last, bytes := 0, int64(0)
	for _, k := range d.kernels {
		// One for a halo moves through many columns, and uses little of each.
		usesColumns := len(k.loop.Ranges) > 1 || len(loopsIn(k.loop.Body)) > 0
		for _, f := range k.prints {
			dimension := f.rowDimension(f)
			if dimension >= 0 && arrays.find(f.name) == nil && isSafeToAsk(f.name) && (dimension == 0 || usesColumns || f.name.Shape()[0] != ir.Unknown && f.name.Shape()[0] <= ir.MostUnrolled) {
				arrays, p.RowBytes = append(arrays, f), append(p.RowBytes, orZeroWithoutStorage(ir.AskDim(ir.StrideOf, f.name, dimension)))
				last, bytes = max(last, dimension), bytes+mostBytesOf(f.name)
			}
		}
	}
	if bytes < threads.LeastPipelined {
		return nil
	}
	p.Grain = max(d.farthest, [...]int64{leastAlongVector, wholeGroups, 1}[min(last, 2)])
	return p
}

// orZeroWithoutStorage guards an integer that is computed for a kernel which may not run.
func orZeroWithoutStorage(e ir.Expr) ir.Expr {
	guarded := e
	ir.InspectExpr(e, func(e ir.Expr) bool {
		if ref, ok := e.(*ir.VarRef); ok && mayHaveNoStorage(ref.Var) && !ir.IsCell(ref) {
			guarded = orZero(ir.Ask(ir.HasData, ref), guarded)
		}
		return true
	})
	return guarded
}

func mostBytesOf(array ir.Expr) int64 {
	if count := array.Shape().Size(); count >= 0 && count < threads.LeastPipelined && array.Type().IsValue() && hasLastBound(array) {
		return count * layout.Size(array.Type())
	}
	return threads.LeastPipelined
}
