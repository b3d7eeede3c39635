package gpulink

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"ferry/internal/source"
)

// distances relaxes every call until nothing changes. A node that no root leads to has none.
func distances(nodes []*Node) map[string]int {
	found := map[string]int{}
	for range nodes {
		for _, n := range nodes {
			if n.Root {
				found[n.Symbol] = 0
			}
			for _, call := range n.Calls {
				from, reached := found[n.Symbol]
				if to, known := found[call.Symbol]; reached && (!known || from+1 < to) {
					found[call.Symbol] = from + 1
				}
			}
		}
	}
	return found
}

func TestEachReachableFaultIsFoundOnceByAShortestChain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := make([]*Node, rapid.IntRange(1, 12).Draw(t, "nodes"))
		objects := []*Object{{}, {}, {}}
		for i := range nodes {
			name := strconv.Itoa(i)
			nodes[i] = &Node{Symbol: name, Root: rapid.IntRange(0, 5).Draw(t, "root") == 0, Faults: []Fault{{Text: name}}}
			for _, callee := range rapid.SliceOfN(rapid.IntRange(0, len(nodes)-1), 0, 3).Draw(t, "calls") {
				nodes[i].Calls = append(nodes[i].Calls, Call{Symbol: strconv.Itoa(callee)})
			}
			objects[i%len(objects)].Nodes = append(objects[i%len(objects)].Nodes, nodes[i])
		}
		findings, chains := NewGraph(objects).findings(nil), map[string]int{}
		for _, f := range findings {
			chains[f.Text] = 0
			for v := f.in; v.caller != nil; v = v.caller {
				chains[f.Text]++
			}
		}
		if diff := cmp.Diff(distances(nodes), chains); diff != "" || len(findings) != len(chains) {
			t.Fatalf("%d findings, with chains (-want +got):\n%s", len(findings), diff)
		}
	})
}

func TestObjectsSurviveJoining(t *testing.T) {
	at := Place{Position: source.Position{File: `odd "name"@\.f90`, Line: 3, Col: 4}}
	objects := []*Object{
		{File: "a.f90", Archs: []Arch{80, 90}, Text: "@a = global i8 0\n", Nodes: []*Node{{Symbol: "a_", Faults: []Fault{{At: at, Text: "no"}}}}},
		{File: "b.f90", Types: []Type{{Symbol: "t", Slots: []Slot{{}, {"f_", "f"}}}}},
	}
	text := slices.Concat(objects[0].Encode(), objects[1].Encode())
	got, err := Decode(text)
	if diff := cmp.Diff(objects, got); err != nil || diff != "" {
		t.Fatalf("error %v (-want +got):\n%s", err, diff)
	}
	for _, damaged := range [][]byte{text[:len(text)/4], text[1:], []byte(header + "\n")} {
		if _, err := Decode(damaged); err == nil {
			t.Errorf("%q was accepted", damaged)
		}
	}
}

func TestModuleHasOnlyWhatKernelsUse(t *testing.T) {
	text := `@"used$text" = private constant [9 x i8] c"@unused \22"
@unused = private constant i8 0
define internal void @idle() {
  call void @nowhere(ptr @unused)
}
define ptx_kernel void @kernel() {
  call void @ferry_gpu_barrier(ptr @"used$text")
}
declare void @nowhere()
`
	module, err := NewProgram([]*Object{{Text: text, Nodes: []*Node{{Root: true, Construct: &Construct{Kernels: []string{"kernel"}}}}}}).Module(false)
	if err != nil {
		t.Fatal(err)
	}
	for part, wanted := range map[string]bool{`@"used$text" =`: true, "declare void @llvm.nvvm.barrier": true, "@unused =": false, "@idle": false} {
		if strings.Contains(string(module.Text), part) != wanted {
			t.Errorf("having %s should be %t:\n%s", part, wanted, module.Text)
		}
	}
	if _, err := NewProgram([]*Object{{Text: text, Nodes: []*Node{{Root: true, Construct: &Construct{Kernels: []string{"idle"}}}}}}).Module(false); err == nil {
		t.Error("an undefined symbol was left for LLVM")
	}
}
