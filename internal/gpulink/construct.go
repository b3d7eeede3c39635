package gpulink

import (
	"fmt"
	"slices"
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/layout"
	"ferry/internal/llvm"
	"ferry/runtime/abi"
)

// A borrower is a compute construct, with the variables that are lent to it for the procedures that it leads to.
type borrower struct {
	*Node
	loans      []loan
	paramBytes int64
	alone      bool // see gpuname.AlonePrefix
}

// A loan has its facts from offset on in the kernels' parameters.
type loan struct {
	Need
	offset int64
}

// settleConstructs works out what each compute construct must provide for the procedures that it leads to.
func (p *Program) settleConstructs() {
	needy := slices.ContainsFunc(p.reached, func(v *visit) bool { return v.node != nil && (len(v.node.Needs) > 0 || v.node.Joint != nil) })
	needy = needy || reaches(p.reached, gpuname.NeedsOneThread)
	for _, root := range p.roots() {
		if root.Construct == nil {
			continue
		}
		b := &borrower{Node: root, paramBytes: root.Construct.ParamBytes}
		if p.borrowers = append(p.borrowers, b); needy {
			visits := slices.DeleteFunc(p.walk([]*Node{root}), func(v *visit) bool { return v.node == nil })
			b.alone = reaches(visits, gpuname.NeedsOneThread)
			p.lendTo(b, visits)
			p.fitBlockMemory(root.Construct, visits)
		}
		p.checkParamBytes(b)
		p.definitions[spelled(gpuname.BorrowPrefix+b.Symbol)] = b.borrowing()
	}
}

func reaches(visits []*visit, symbol string) bool {
	return slices.ContainsFunc(visits, func(v *visit) bool { return v.call.Symbol == symbol })
}

// fitBlockMemory does without the joint forms for which a construct's blocks have no room.
func (p *Program) fitBlockMemory(c *Construct, visits []*visit) {
	used := c.BlockBytes
	for _, v := range visits {
		switch joint := v.node.Joint; {
		case joint == nil:
		case used+joint.BlockBytes > gpuname.BlockMemory:
			v.node.Joint = nil
			delete(p.definitions, spelled(gpuname.JointPrefix+v.node.Symbol))
		default:
			used += joint.BlockBytes
		}
	}
}

// lendTo makes errors of the needs that it cannot meet, even if they are only possible, since they have no trap.
func (p *Program) lendTo(b *borrower, visits []*visit) {
	places := map[string]int{}
	for _, v := range visits {
		for _, need := range v.node.Needs {
			switch i, lent := places[need.Name]; {
			case lent:
				b.loans[i].Changes = b.loans[i].Changes || need.Changes
			case need.Lender != "" && !p.library[v.node]:
				places[need.Name], b.loans = len(b.loans), append(b.loans, loan{need, b.paramBytes})
				b.paramBytes += need.FactBytes
			case !slices.Contains(b.Construct.Provides, need.Name):
				p.unmet = append(p.unmet, finding{Fault: need.Fault, in: v})
			}
		}
	}
}

func (p *Program) checkParamBytes(b *borrower) {
	if b.paramBytes > abi.MaxParamBytes {
		text := fmt.Sprintf("the variables of this construct and its procedures take over %d bytes to describe, which is all that a kernel can be passed", abi.MaxParamBytes)
		p.unmet = append(p.unmet, finding{Fault: Fault{b.Construct.At, text, "split it, or gather its variables in a derived type"}, in: &visit{node: b.Node}})
	}
}

// DeclareAdvice is the help for a variable that a compute construct cannot supply.
const DeclareAdvice = "name it in !$acc declare or !$omp declare target, or pass it as an argument"

// borrowing defines the function that copies the facts to where procedures look for
// them. Every thread stores the same words, so none has to wait for another.
func (b *borrower) borrowing() string {
	var text strings.Builder
	fmt.Fprintf(&text, "define internal void %s(ptr %%params) alwaysinline {\n", global(gpuname.BorrowPrefix+b.Symbol))
	for _, l := range b.loans {
		for at := int64(0); at < l.FactBytes; at += layout.Word {
			fmt.Fprintf(&text, "  %%from%d = getelementptr i8, ptr %%params, i64 %[1]d\n  %%fact%[1]d = load i64, ptr %%from%[1]d\n", l.offset+at)
			fmt.Fprintf(&text, "  store i64 %%fact%d, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) %s, i64 %d)\n", l.offset+at, llvm.Global(l.Name).Name, at)
		}
	}
	return text.String() + "  ret void\n}\n"
}

// defineLoans adds b's abi.Loans to the host's module, in place of the empty one that its own file has.
func (b *borrower) defineLoans(m *llvm.Module) {
	if len(b.loans) == 0 {
		return
	}
	rows := make([]llvm.Value, len(b.loans))
	for i, l := range b.loans {
		var flags abi.MapFlags
		if l.Changes {
			flags |= abi.MapFrom
		}
		if b.Construct.OpenMP {
			flags |= abi.MapOpenMP
		}
		lender := m.Declare(l.Lender, llvm.Void, nil, "nounwind")
		rows[i] = llvm.Value{Type: "{ptr, i64, i64}", Name: m.Format("{#, i64 #, i64 #}", lender, l.offset, int64(flags))}
	}
	list := m.Unique("loans")
	m.Line("$ = private constant [# x {ptr, i64, i64}] [#]", list, len(rows), llvm.Join(rows))
	m.Line("$ = hidden constant {i64, i64, ptr} {i64 #, i64 #, #}", llvm.Global(gpuname.LoansPrefix+b.Symbol), len(rows), b.paramBytes, list)
}
