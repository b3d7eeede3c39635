package gpulink

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"ferry/internal/diag"
	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// A Program is the objects of one link, the user's first.
type Program struct {
	objects []*Object
	nodes   map[string]*Node
	library map[*Node]bool
	types   map[string]Type
	// typeOrder lists the keys of types.
	typeOrder   []string
	definitions map[string]string // by the symbol's name in LLVM
	// missing has a call of each procedure that may be reached and has no GPU code.
	missing map[string]Call
}

func newGraph(objects []*Object) *Program {
	p := &Program{objects: objects, nodes: map[string]*Node{}, library: map[*Node]bool{}, types: map[string]Type{}, missing: map[string]Call{}}
	for _, o := range objects {
		for _, n := range o.Nodes {
			if p.nodes[n.Symbol] == nil {
				p.nodes[n.Symbol], p.library[n] = n, o.Library
			}
		}
		for _, t := range o.Types {
			if _, known := p.types[t.Symbol]; !known {
				p.types[t.Symbol], p.typeOrder = t, append(p.typeOrder, t.Symbol)
			}
		}
	}
	return p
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
	// possible says that the way leads through a polymorphic call, and so may never be taken.
	possible bool
}

// A finding is a fault that device code reaches.
type finding struct {
	Fault
	in      *visit
	missing string // the symbol of a callee that has no GPU code
}

// reach walks the graph breadth first, so that each node is reached by a shortest chain. What only
// a polymorphic call leads to comes after all else. With whole false, the program has other files too.
func (p *Program) reach(whole bool) (findings []finding) {
	var queue, later []*visit
	for _, o := range p.objects {
		for _, n := range o.Nodes {
			if n.Root && !o.Library {
				queue = append(queue, &visit{node: n})
			}
		}
	}
	seen := map[*Node]bool{}
	for len(queue) > 0 || whole && len(later) > 0 {
		if len(queue) == 0 {
			queue, later = later, nil
		}
		v := queue[0]
		if queue = queue[1:]; seen[v.node] {
			continue
		}
		seen[v.node] = true
		for _, f := range v.node.Faults {
			findings = append(findings, finding{Fault: f, in: v})
		}
		for _, call := range v.node.Calls {
			dispatches := strings.HasPrefix(call.Symbol, gpuname.SlotPrefix)
			from := v
			if dispatches {
				from = &visit{v.node, v.caller, v.call, true}
			}
			for _, target := range p.targets(call) {
				next := &visit{p.nodes[target.Symbol], v, target, from.possible}
				switch {
				case next.node == nil && whole && !p.isProvided(target.Symbol):
					findings = append(findings, finding{Fault{At: call.At, Text: fmt.Sprintf("'%s' has no GPU code", target.Name)}, from, target.Symbol})
					p.missing[target.Symbol] = target
				case next.node == nil:
				case next.node.HostOnly && (whole || !dispatches):
					findings = append(findings, finding{Fault: Fault{At: call.At, Text: HostOnlyText(target.Name)}, in: from})
				case dispatches:
					later = append(later, next)
				default:
					queue = append(queue, next)
				}
			}
		}
	}
	return findings
}

// targets returns the calls that a call may turn out to be.
func (p *Program) targets(call Call) []Call {
	if !strings.HasPrefix(call.Symbol, gpuname.SlotPrefix) {
		return []Call{call}
	}
	var calls []Call
	p.eachOverride(call.Symbol, func(_ Type, slot Slot) {
		if slot.Symbol != "" {
			calls = append(calls, Call{slot.Symbol, slot.Name, call.At})
		}
	})
	return calls
}

// parseDispatcher returns the declared type, and the index in its Slots.
func parseDispatcher(symbol string) (declared string, index int) {
	declared, number, _ := strings.Cut(strings.TrimPrefix(symbol, gpuname.SlotPrefix), ".")
	slot, _ := strconv.Atoi(number)
	return declared, slot + int(ir.NumHelpers)
}

// eachOverride shows visit each type that a dispatcher may be given, with what it has in that slot.
func (p *Program) eachOverride(dispatcher string, visit func(Type, Slot)) {
	declared, index := parseDispatcher(dispatcher)
	anything := declared == gpuname.Type(ir.Type{Category: ir.Unlimited})
	for _, name := range p.typeOrder {
		ancestor := name
		for ancestor != "" && ancestor != declared {
			ancestor = p.types[ancestor].Parent
		}
		if t := p.types[name]; (ancestor != "" || anything) && index < len(t.Slots) {
			visit(t, t.Slots[index])
		}
	}
}

// Check reports the faults that device code reaches within the file that is being compiled.
func Check(o *Object, log *diag.Log) {
	p := newGraph([]*Object{o})
	p.report(p.reach(false), log, func(at Place) source.Span { return at.Span }, nil)
}

// Check reports the faults that device code reaches anywhere. definer names the input that defines a symbol for the host, or gives "".
func (p *Program) Check(log *diag.Log, definer func(symbol string) string) {
	files := map[string]*source.File{}
	p.report(p.reach(true), log, func(at Place) source.Span { return reopen(log.Set(), files, at.Position) }, definer)
}

func (p *Program) report(findings []finding, log *diag.Log, span func(Place) source.Span, definer func(string) string) {
	reported := map[source.Position]bool{}
	for _, f := range findings {
		possible := f.in.possible
		// What is wrong in Ferry's own code is told at the user's call.
		for ; f.in.caller != nil && (p.library[f.in.node] || f.in.node.Generated); f.in = f.in.caller {
			if f.At = f.in.call.At; p.library[f.in.node] {
				f.Text, f.Help, f.missing = fmt.Sprintf("'%s' is not available on a GPU", f.in.call.Name), "", ""
			}
		}
		if reported[f.At.Position] {
			continue
		}
		reported[f.At.Position] = true
		var d *diag.Diagnostic
		if possible {
			d = log.Warning(diag.WGeneral, span(f.At), "%s; the program stops if a polymorphic call leads here", f.Text)
		} else {
			d = log.Error(span(f.At), "%s", f.Text)
		}
		addNotes(d, f.in, span)
		if f.missing != "" {
			f.Help = adviceFor(definer(f.missing))
		}
		if f.Help != "" {
			d.Help("%s", f.Help)
		}
	}
}

func addNotes(d *diag.Diagnostic, v *visit, span func(Place) source.Span) {
	for ; v.caller != nil; v = v.caller {
		name := v.call.Name
		for v.caller.node.Generated && v.caller.caller != nil {
			v = v.caller
		}
		d.Note(span(v.call.At), "'%s' is called from device code here", name)
	}
}

func adviceFor(file string) string {
	if file == "" || strings.Contains(file, ".so") {
		return "device code can call only Fortran that is linked into the same file, and C's math functions"
	}
	return "it is defined in " + file + "; if that is Fortran, compile it with --offload-arch"
}

// reopen returns a span at a position. If its file cannot be read any more, the message has an empty line.
func reopen(set *source.Set, files map[string]*source.File, at source.Position) source.Span {
	if files[at.File] == nil {
		var text []byte
		if info, err := os.Stat(at.File); err == nil && info.Mode().IsRegular() {
			text, _ = os.ReadFile(at.File)
		}
		files[at.File], _ = set.AddFile(at.File, string(text), source.Span{})
	}
	file, offset := files[at.File], 0
	if at.Line < 1 || file == nil {
		return source.Span{}
	}
	lines := slices.Collect(strings.Lines(file.Text))
	if at.Line > len(lines) || at.Col > len(lines[at.Line-1]) {
		lines = append(slices.Repeat([]string{"\n"}, at.Line-1), strings.Repeat(" ", at.Col))
		if file, _ = set.AddFile(at.File, strings.Join(lines, ""), source.Span{}); file == nil {
			return source.Span{}
		}
	}
	for _, line := range lines[:at.Line-1] {
		offset += len(line)
	}
	start := file.Base + source.Pos(offset+max(at.Col-1, 0))
	return source.Span{Start: start, End: start + 1}
}
