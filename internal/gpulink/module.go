package gpulink

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/llvm"
)

// prelude defines what Fortran cannot say.
//
//go:embed prelude.ll
var prelude string

// A Program is the objects of one link, the user's first. Its maps are by a symbol's name in LLVM text.
type Program struct {
	*Graph
	definitions map[string]string
	// missing has a call of each procedure that may be reached and has no GPU code.
	missing   map[string]Call
	reached   []*visit
	borrowers []*borrower
	unmet     []finding
}

// NewProgram gathers the objects of a link.
func NewProgram(objects []*Object) *Program {
	p := &Program{Graph: NewGraph(objects), definitions: map[string]string{}, missing: map[string]Call{}}
	p.index(prelude)
	for _, o := range objects {
		p.index(o.Text)
	}
	p.reached = p.walk(p.roots())
	p.settleConstructs()
	return p
}

// index notes the definitions of some text, and its declarations of what LLVM, libdevice and the driver provide.
func (p *Program) index(text string) {
	for text != "" {
		end := "\n"
		if strings.HasPrefix(text, "define ") {
			end = "\n}\n"
		}
		var piece string
		piece, text, _ = strings.Cut(text, end)
		name, rest := nextSymbol(piece)
		declares := strings.HasPrefix(piece, "declare ") || strings.HasPrefix(rest, " = external ")
		if name != "" && piece[0] != ';' && p.definitions[name] == "" && (!declares || isForeign(name)) {
			p.definitions[name] = piece + end
		}
	}
}

func isForeign(name string) bool {
	return strings.HasPrefix(name, "llvm.") || strings.HasPrefix(name, gpuname.MathPrefix) || name == "malloc" || name == "free"
}

func (p *Program) isProvided(symbol string) bool {
	return p.definitions[spelled(symbol)] != "" || isForeign(symbol)
}

// spelled returns a name as LLVM text has it, without the @ and any quotes.
func spelled(name string) string { return strings.Trim(llvm.Global(name).Name[1:], `"`) }

// nextSymbol returns the first global name in text, as spelled gives it, and what follows it.
func nextSymbol(text string) (name, rest string) {
	for {
		at := strings.IndexAny(text, `@"`)
		if at < 0 {
			return "", ""
		}
		isName, rest := text[at] == '@', text[at+1:]
		if quoted, ok := strings.CutPrefix(rest, `"`); ok && isName {
			name, rest, _ = strings.Cut(quoted, `"`)
			return name, rest
		}
		if isName {
			end := strings.IndexFunc(rest+" ", func(c rune) bool {
				return c != '_' && c != '.' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
			})
			return rest[:end], rest[end:]
		}
		_, text, _ = strings.Cut(rest, `"`)
	}
}

// A Module is the LLVM text of a program's kernels.
type Module struct {
	Text     []byte
	UsesMath bool // it must be linked with libdevice
}

// HasConstructs reports whether the program has any compute construct, even one that needs no kernel.
func (p *Program) HasConstructs() bool { return len(p.borrowers) > 0 }

// Module returns the kernels and all that they use. Check must have found no error. With
// declare, a procedure that has no GPU code is taken to be in another file, and is only declared.
func (p *Program) Module(declare bool) (*Module, error) {
	m := &Module{Text: []byte("target triple = \"nvptx64-nvidia-cuda\"\n")}
	var queue []string
	for _, b := range p.borrowers {
		m.Text = fmt.Appendf(m.Text, "%s = type { %s }\n", gpuname.Params(b.Symbol), llvm.Bytes(b.paramBytes))
		queue = append(queue, b.Construct.Kernels...)
	}
	seen, aligns := map[string]bool{}, reaches(p.reached, "ferry_omp_align")
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		text := p.definitions[name]
		if text == "" {
			text = p.generated(name)
		}
		if text == "" && declare {
			text = p.declaration(name)
		}
		if text == "" {
			return nil, fmt.Errorf("device code needs %s, which is not supported yet on a GPU", name)
		}
		if aligns && strings.HasPrefix(text, "define ") && name != "ferry_gpu_malloc" && name != "ferry_gpu_free" {
			text = alignedHeap.Replace(text)
		}
		m.Text, m.UsesMath = append(m.Text, text...), m.UsesMath || strings.HasPrefix(name, gpuname.MathPrefix)
		for used, rest := nextSymbol(text); used != ""; used, rest = nextSymbol(rest) {
			if _, own := strings.CutPrefix(used, name+".part"); !own && !seen[used] {
				queue = append(queue, used)
			}
		}
	}
	return m, nil
}

// alignedHeap is for a program whose ALLOCATE may align. DEALLOCATE may be anywhere, so all storage must come from omp_alloc.
var alignedHeap = strings.NewReplacer("@malloc(", "@ferry.aligned_malloc(", "@free(", "@ferry.aligned_free(")

// declaration returns the line with which some object declares a procedure.
func (p *Program) declaration(name string) string {
	for _, o := range p.objects {
		for line := range strings.Lines(o.Text) {
			if declared, _ := nextSymbol(line); declared == name && strings.HasPrefix(line, "declare ") {
				return line
			}
		}
	}
	return ""
}

func global(name string) string { return `@"` + name + `"` }

// generated returns the definition of a symbol that only the link can make, or "".
func (p *Program) generated(name string) string {
	switch {
	case strings.HasPrefix(name, gpuname.TypePrefix), strings.HasPrefix(name, gpuname.EntryPrefix):
		// What the host has no address for needs one all the same.
		return fmt.Sprintf("%s = addrspace(1) externally_initialized global ptr %s, align 8\n%[2]s = internal global i8 0\n", global(name), global(name+".part"))
	case strings.HasPrefix(name, gpuname.CopyPrefix):
		return global(name) + " = addrspace(1) externally_initialized global ptr null, align 8\n"
	case strings.HasPrefix(name, gpuname.LockPrefix):
		return global(name) + " = internal global i32 0, align 4\n"
	case strings.HasPrefix(name, gpuname.HasJointPrefix):
		has := 0
		if p.definitions[gpuname.JointPrefix+strings.TrimPrefix(name, gpuname.HasJointPrefix)] != "" {
			has = 1
		}
		return fmt.Sprintf("define internal i32 %s() alwaysinline {\n  ret i32 %d\n}\n", global(name), has)
	case strings.HasPrefix(name, gpuname.JointPrefix):
		return "define internal void " + global(name) + "() {\n  unreachable\n}\n"
	case name == gpuname.AtomicLocks:
		return fmt.Sprintf("%s = internal global [%d x i32] zeroinitializer, align 4\n", global(name), gpuname.NumAtomicLocks)
	case strings.HasPrefix(name, gpuname.SlotPrefix):
		return p.dispatcher(name)
	case strings.HasPrefix(name, gpuname.CalleePrefix):
		return p.calleeFinder(name)
	case name == gpuname.ParentOf:
		var choices []choice
		for _, symbol := range p.typeOrder {
			if parent := p.types[symbol].Parent; parent != "" {
				choices = append(choices, choice{loadOf(symbol), loadOf(parent)})
			}
		}
		return chooser(name, choices, "null")
	}
	if call, ok := p.missing[name]; ok {
		return trap(name, call.At, missingText(call))
	}
	return ""
}

func (p *Program) dispatcher(name string) string {
	const nothing = "@ferry.nothing"
	var choices []choice
	p.eachOverride(name, func(t Type, slot Slot) {
		target := nothing
		if slot.Symbol != "" {
			target = llvm.Global(slot.Symbol).Name
		}
		choices = append(choices, choice{loadOf(t.Symbol), "freeze ptr " + target})
	})
	if declared, _ := parseDispatcher(name); declared == gpuname.Type(ir.Type{Category: ir.Unlimited}) {
		return chooser(name, choices, nothing) // as the intrinsic types have
	}
	unknown := name + ".part"
	return chooser(name, choices, global(unknown)) +
		trap(unknown, p.someCall(name).At, "the dynamic type of this object comes from a file that has no GPU code")
}

func (p *Program) someCall(symbol string) Call {
	for _, o := range p.objects {
		for _, n := range o.Nodes {
			for _, call := range n.Calls {
				if call.Symbol == symbol {
					return call
				}
			}
		}
	}
	return Call{}
}

// calleeFinder knows the procedures that device code can come by. A constant of the GPU's holds their own addresses.
func (p *Program) calleeFinder(name string) string {
	reached := map[*Node]bool{}
	for _, v := range p.reached {
		reached[v.node] = true
	}
	signature := strings.TrimPrefix(name, gpuname.CalleePrefix)
	var choices []choice
	for _, callee := range p.pointees {
		n := p.nodes[callee.Symbol]
		if n != nil && reached[n] && n.Signature == signature || callee.Signature == signature && isForeign(callee.Symbol) && p.definitions[callee.Symbol] != "" {
			own := "freeze ptr " + llvm.Global(callee.Symbol).Name
			choices = append(choices, choice{loadOf(callee.Entry), own}, choice{own, own})
		}
	}
	return chooser(name, choices, "null")
}

// A choice is two instructions, which give a key and the value for it.
type choice struct{ key, value string }

func loadOf(symbol string) string { return "load ptr, ptr addrspace(1) " + global(symbol) }

// chooser defines a function from the keys to their values.
func chooser(name string, choices []choice, otherwise string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "define internal ptr %s(ptr %%key) alwaysinline {\n", global(name))
	for i, c := range choices {
		fmt.Fprintf(&text, "  %%key%d = %s\n  %%is%[1]d = icmp eq ptr %%key, %%key%[1]d\n", i, c.key)
		fmt.Fprintf(&text, "  %%own%d = %s\n  %%best%[1]d = select i1 %%is%[1]d, ptr %%own%[1]d, ptr %[3]s\n", i, c.value, otherwise)
		otherwise = "%best" + strconv.Itoa(i)
	}
	return text.String() + "  ret ptr " + otherwise + "\n}\n"
}

// trap defines a procedure that ends the program with a message.
func trap(name string, at Place, message string) string {
	part := func(suffix string) string { return global(name + ".part" + suffix) }
	text := func(symbol, value string) string {
		return fmt.Sprintf("%s = private constant [%d x i8] c%s\n", symbol, len(value)+1, llvm.Quote(value+"\x00"))
	}
	return text(part("file"), at.Position.File) + text(part("text"), strings.ReplaceAll(message, "%", "%%")) +
		fmt.Sprintf("%s = private constant {ptr, i32, i32} {ptr %s, i32 %d, i32 %d}\n", part("site"), part("file"), at.Position.Line, at.Position.Col) +
		fmt.Sprintf("define internal void %s() convergent {\n  call void @ferry_fail(ptr %s, ptr %s, i64 0, i64 0, i64 0)\n  unreachable\n}\n",
			global(name), part("site"), part("text"))
}
