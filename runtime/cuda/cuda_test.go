package cuda

import (
	"testing"

	"pgregory.net/rapid"

	"ferry/runtime/abi"
	"ferry/runtime/device/memory"
)

func TestLayOut(t *testing.T) {
	piece := rapid.Custom(func(t *rapid.T) memory.Piece {
		return memory.Piece{Device: rapid.UintptrRange(1, 400).Draw(t, "device"), Bytes: rapid.UintptrRange(1, 40).Draw(t, "bytes")}
	})
	rapid.Check(t, func(t *rapid.T) {
		pieces, start := rapid.SliceOfN(piece, 1, 30).Draw(t, "pieces"), wordBytes*rapid.UintptrMax(9).Draw(t, "start")
		runs, offsets, end := layOut(pieces, start)
		staged := map[uintptr]uintptr{} // by device address
		next := start
		for _, r := range runs {
			if r.offset < next || (r.offset-r.address)%wordBytes != 0 {
				t.Fatalf("%+v overlaps the run before it, or is not aligned as on the device", r)
			}
			for i := range r.bytes {
				staged[r.address+i] = r.offset + i
			}
			next = r.offset + r.bytes
		}
		named := map[uintptr]bool{}
		for i, p := range pieces {
			for j := range p.Bytes {
				if named[p.Device+j] = true; staged[p.Device+j] != offsets[i]+j {
					t.Fatalf("%+v is not in a run at %d", p, offsets[i])
				}
			}
		}
		_, room := smallPrefix(pieces)
		if used := alignUp(end, wordBytes) - start + uintptr(len(runs)+len(pieces)+1)*orderBytes; len(named) != len(staged) || end != next || used > room {
			t.Fatalf("the runs have %d bytes for %d, and take %d of %d", len(staged), len(named), used, room)
		}
	})
}

func TestDeliveriesKeepTheLatestToEachByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var ds deliveries
		var latest [64]*fence
		for range rapid.IntRange(1, 20).Draw(t, "deliveries") {
			lo, bytes, done := rapid.UintptrRange(1, 40).Draw(t, "lo"), rapid.UintptrRange(1, 20).Draw(t, "bytes"), new(fence)
			p := memory.Piece{Host: memory.Pointer(lo), Bytes: bytes}
			if ds.add(p, done); rapid.Bool().Draw(t, "done") {
				ds.remove(p, done)
				done = nil
			}
			for i := range bytes {
				latest[lo+i] = done
			}
		}
		var got [64]*fence
		ds.each(memory.Piece{Bytes: 64}, func(d delivery) {
			for a := d.lo; a < d.hi; a++ {
				got[a] = d.done
			}
		})
		if got != latest {
			t.Fatalf("got %v, want %v", got, latest)
		}
	})
}

func TestGridSize(t *testing.T) {
	const resident = 100
	for _, c := range []struct {
		flags        abi.KernelFlags
		blocks, want int64
	}{
		{0, 0, resident}, {0, 7, 7}, {0, 5000, 5000}, {0, 1 << 40, maxBlocks},
		{abi.KernelFew, 7, 7}, {abi.KernelFew, 5000, resident},
		{abi.KernelExact, 0, 0}, {abi.KernelExact | abi.KernelFew, 5000, 5000},
	} {
		if got := gridSize(&abi.Step{Kernel: &abi.Kernel{Flags: c.flags}, Blocks: c.blocks}, resident); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestNeeds(t *testing.T) {
	const kernel = ".visible .entry k(\n)\n{\n\tcall.uni f, ();\n}\n"
	for text, want := range map[string][2]bool{
		".func f()\n{\n\tret;\n}\n" + kernel:                         {false, false},
		".func f()\n{\n\tcall.uni f, ();\n}\n" + kernel:              {false, true},
		".extern .func  (.param .b64 r) malloc\n(\n)\n;\n" + kernel:  {true, false},
		".entry k()\n{\n\talloca.u64 %rd1, %rd2, 8;\n}\n":            {false, true},
		".entry k()\n{\n\tprototype_0 : .callprototype ()_ ();\n}\n": {false, true},
	} {
		if heap, stack := needs(text); [2]bool{heap, stack} != want {
			t.Errorf("got heap %v and stack %v for\n%s", heap, stack, text)
		}
	}
}
