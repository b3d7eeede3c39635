package gpulink

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
)

// A Graph is the calls and types of some objects. Of two definitions of a symbol, the first holds.
type Graph struct {
	objects []*Object
	nodes   map[string]*Node
	library map[*Node]bool
	types   map[string]Type
	// typeOrder lists the keys of types.
	typeOrder []string
	pointees  []Pointee
}

// NewGraph indexes the objects.
func NewGraph(objects []*Object) *Graph {
	g := &Graph{objects: objects, nodes: map[string]*Node{}, library: map[*Node]bool{}, types: map[string]Type{}}
	pointed := map[string]bool{}
	for _, o := range objects {
		for _, p := range o.Pointees {
			if !pointed[p.Entry] {
				pointed[p.Entry], g.pointees = true, append(g.pointees, p)
			}
		}
		for _, n := range o.Nodes {
			if g.nodes[n.Symbol] == nil {
				g.nodes[n.Symbol], g.library[n] = n, o.Library
			}
		}
		for _, t := range o.Types {
			if _, known := g.types[t.Symbol]; !known {
				g.types[t.Symbol], g.typeOrder = t, append(g.typeOrder, t.Symbol)
			}
		}
	}
	return g
}

// HostOnlyText is the message for a call of a procedure that has DEVICE_TYPE(HOST).
func HostOnlyText(name string) string {
	return fmt.Sprintf("'%s' has device_type(host), so device code cannot call it", name)
}

// A visit is how a node was first reached.
type visit struct {
	node   *Node
	caller *visit // nil for a root
	call   Call
	// possible says that the way leads through a polymorphic call or a procedure pointer, and so may never be taken.
	possible bool
}

// A finding is a fault that device code reaches.
type finding struct {
	Fault
	in       *visit
	possible bool
	missing  *Call // of a procedure that has no GPU code
}

// walk returns each call's first visit, breadth first, so that its chain is a shortest one. What is only
// possible comes after all else. A visit has no node if no object defines its callee.
func (g *Graph) walk(roots []*Node) (visits []*visit) {
	var queue, later []*visit
	for _, n := range roots {
		queue = append(queue, &visit{node: n})
	}
	seen := map[*Node]bool{}
	for len(queue)+len(later) > 0 {
		if len(queue) == 0 {
			queue, later = later, nil
		}
		v := queue[0]
		if queue = queue[1:]; seen[v.node] {
			continue
		}
		// Each call of a procedure that cannot be called is a fault of its own.
		if visits = append(visits, v); v.node == nil || v.node.HostOnly {
			continue
		}
		seen[v.node] = true
		for _, call := range v.node.Calls {
			for _, target := range g.Targets(call) {
				next := &visit{g.nodes[target.Symbol], v, target, v.possible || target.Symbol != call.Symbol}
				if next.possible {
					later = append(later, next)
				} else {
					queue = append(queue, next)
				}
			}
		}
	}
	return visits
}

// findings returns the faults that device code reaches. provided says whether a callee that has no node exists all the same.
func (g *Graph) findings(provided func(symbol string) bool) (list []finding) {
	for _, v := range g.walk(g.roots()) {
		switch {
		case v.node == nil && !provided(v.call.Symbol):
			list = append(list, finding{Fault{At: v.call.At, Text: missingText(v.call)}, v.caller, v.possible, &v.call})
		case v.node == nil:
		case v.node.HostOnly:
			list = append(list, finding{Fault{At: v.call.At, Text: HostOnlyText(v.call.Name)}, v.caller, v.possible, nil})
		default:
			for _, f := range v.node.Faults {
				list = append(list, finding{f, v, v.possible, nil})
			}
		}
	}
	return list
}

func (g *Graph) roots() (roots []*Node) {
	for _, o := range g.objects {
		for _, n := range o.Nodes {
			if n.Root && !o.Library {
				roots = append(roots, n)
			}
		}
	}
	return roots
}

func missingText(call Call) string {
	if name, ok := modelRoutine(call); ok {
		return fmt.Sprintf("'%s' is not available on a GPU", name)
	}
	return fmt.Sprintf("'%s' has no GPU code", call.Name)
}

// modelRoutine returns the user's name for a routine of OpenMP or OpenACC.
func modelRoutine(call Call) (name string, ok bool) {
	name = strings.TrimPrefix(call.Name, "ferry_")
	return name, strings.HasPrefix(name, "omp_") || strings.HasPrefix(name, "acc_")
}

// Targets returns the calls that a call may turn out to be.
func (g *Graph) Targets(call Call) []Call {
	var calls []Call
	if signature, indirect := strings.CutPrefix(call.Symbol, gpuname.CalleePrefix); indirect {
		for _, p := range g.pointeesLike(signature) {
			calls = append(calls, Call{p.Symbol, p.Name, call.At})
		}
		return calls
	}
	if !strings.HasPrefix(call.Symbol, gpuname.SlotPrefix) {
		return []Call{call}
	}
	g.eachOverride(call.Symbol, func(_ Type, slot Slot) {
		if slot.Symbol != "" {
			calls = append(calls, Call{slot.Symbol, slot.Name, call.At})
		}
	})
	return calls
}

// pointeesLike returns the pointees that have GPU code and a signature, or any if that is empty.
func (g *Graph) pointeesLike(signature string) []Pointee {
	return slices.DeleteFunc(slices.Clone(g.pointees), func(p Pointee) bool {
		n := g.nodes[p.Symbol]
		return n == nil || signature != "" && n.Signature != signature
	})
}

// parseDispatcher returns the declared type, and the index in its Slots.
func parseDispatcher(symbol string) (declared string, index int) {
	declared, number, _ := strings.Cut(strings.TrimPrefix(symbol, gpuname.SlotPrefix), ".")
	slot, _ := strconv.Atoi(number)
	return declared, slot + int(ir.NumHelpers)
}

// eachOverride shows visit each type that a dispatcher may be given, with what it has in that slot.
func (g *Graph) eachOverride(dispatcher string, visit func(Type, Slot)) {
	declared, index := parseDispatcher(dispatcher)
	anything := declared == gpuname.Type(ir.Type{Category: ir.Unlimited})
	for _, name := range g.typeOrder {
		ancestor := name
		for ancestor != "" && ancestor != declared {
			ancestor = g.types[ancestor].Parent
		}
		if t := g.types[name]; (ancestor != "" || anything) && index < len(t.Slots) {
			visit(t, t.Slots[index])
		}
	}
}
