package outline

import (
	"slices"

	"ferry/internal/ir"
)

// mostCrossing is how many loops made of jumps may hold one statement. LLVM sees those that cross as a nest that deep.
const mostCrossing = 600

// untangle sends the jumps back to the labels of a list through one Switch, if too many cross. It reports whether it has.
func untangle(list *[]ir.Stmt) bool {
	starts, ends := map[*ir.Label]int{}, map[*ir.Label]int{}
	var jumps []*ir.Stmt
	for i, s := range *list {
		if label, ok := s.(*ir.Label); ok {
			starts[label] = i
		}
		_, leaving := exitsOf((*list)[i : i+1])
		for _, slot := range leaving {
			if _, passed := starts[labelOf(*slot)]; passed {
				jumps, ends[labelOf(*slot)] = append(jumps, slot), i
			}
		}
	}
	changes := make([]int, len(*list)+1)
	for label, end := range ends {
		changes[starts[label]]++
		changes[end+1]--
	}
	open := 0
	if !slices.ContainsFunc(changes, func(change int) bool { open += change; return open > mostCrossing }) {
		return false
	}
	first := slices.IndexFunc(*list, is[*ir.Label])
	at := ir.At((*list)[first].Span())
	top := &ir.Label{Where: at, Name: "top", Tangled: true}
	start, onward := reroute(jumps, targetsOf(jumps), top)
	*list = slices.Insert(*list, first, append(start, top, onward)...)
	return true
}

// reroute has jumps go to a label, after which onward takes each to its target. start must run first.
func reroute(jumps []*ir.Stmt, targets []*ir.Label, by *ir.Label) (start []ir.Stmt, onward *ir.Switch) {
	taken := ir.Ref(by.At, ir.Temp("exit", ir.Int32))
	onward = &ir.Switch{Where: by.Where, Value: taken}
	numbers := map[*ir.Label]ir.Expr{}
	for i, target := range targets {
		n := ir.Int(ir.Int32, int64(i+1))
		numbers[target] = n
		onward.Cases = append(onward.Cases, ir.Case{Ranges: []ir.CaseRange{{Low: n, High: n}}, Body: []ir.Stmt{&ir.Goto{Where: by.Where, To: target}}})
	}
	for _, slot := range jumps {
		jump := (*slot).(*ir.Goto)
		*slot = &ir.Block{Where: jump.Where, Body: []ir.Stmt{ir.Set(jump.At, taken, numbers[jump.To]), &ir.Goto{Where: jump.Where, To: by}}}
	}
	return []ir.Stmt{&ir.Declare{Where: by.Where, Var: taken.Var}, ir.Set(by.At, taken, ir.Int(ir.Int32, 0))}, onward
}

func targetsOf(jumps []*ir.Stmt) (targets []*ir.Label) {
	seen := map[*ir.Label]bool{}
	for _, slot := range jumps {
		if label := labelOf(*slot); !seen[label] {
			seen[label], targets = true, append(targets, label)
		}
	}
	return targets
}
