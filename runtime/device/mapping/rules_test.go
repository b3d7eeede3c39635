package mapping

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"ferry/runtime/abi"
)

func TestClauseOrderDoesNotMatter(t *testing.T) {
	for _, reverse := range []bool{false, true} {
		h := newHost(t)
		r, x := h.records(1), h.array(8)
		aim(r+offsetP, x+2*word, 2, word, 1)
		items := []abi.Item{target("r%p", r+offsetP, abi.MapPresent), section("x", x, 2, 3, to), section("x", x, 1, 8, tofrom), objects("r", r, 1, recordType, to)}
		if reverse {
			slices.Reverse(items)
		}
		h.region(func(uintptr) {
			h.expect("blocks", uintptr(h.Stats().Blocks), 2)
			*at(*at(h.device(r + offsetP))) = 30
		}, items...)
		h.expect("x(3)", *at(x + 2*word), 30)
		h.expectEmpty()
	}
}

func TestSectionAttachKeepsBounds(t *testing.T) {
	h := newHost(t)
	r, x := h.records(1), h.array(100)
	aim(r+offsetP, x, 100, word, 1)
	h.region(func(device uintptr) {
		h.expect("size", uintptr(descriptorAt(device+offsetP).Count()), 100)
		h.expect("r%p(50)", *at(*at(device + offsetP) + 49*word), 50)
		h.expect("x(1)", h.device(x), 0)
	}, objects("r", r, 1, recordType, to), through(r+offsetP, section("r%p", x, 50, 60, to)))
}

func TestRowsShareABlockAndMoveOnlyTheirOwnBytes(t *testing.T) {
	h := newHost(t)
	x := h.array(12)                                      // 3 by 4
	row := func(i uintptr, flags abi.MapFlags) abi.Item { // with the columns in reverse
		data := describe(x+(i+8)*word, word, abi.Dim{Lower: 1, Extent: 4, Stride: -3 * word})
		return abi.Item{Data: data, Origin: x, Name: text("row"), Flags: flags}
	}
	h.region(func(device uintptr) {
		h.expect("x(1,2)", *at(device + 3*word), 4)
		h.expect("x(2,2)", *at(device + 4*word), undefinedWord)
		for i := range uintptr(12) {
			*at(device + i*word) = 0
		}
	}, row(1, to), row(3, from))
	want := []uintptr{1, 2, 0, 4, 5, 0, 7, 8, 0, 10, 11, 0}
	if diff := cmp.Diff(want, unsafe.Slice(at(x), 12)); diff != "" {
		t.Error(diff)
	}
}

func TestMembersFormOneBlockThatImplicitMapsUse(t *testing.T) {
	h := newHost(t)
	l := h.array(20)
	h.put(section("l%sums", l, 8, 9, omp|to|abi.MapMember), section("l%rate", l, 5, 5, omp|to|abi.MapMember))
	h.expect("l%first", h.device(l), 0)
	h.region(func(device uintptr) {
		*at(device + 7*word) = *at(device + 4*word)
	}, section("l", l, 1, 20, omp|tofrom|abi.MapImplicit))
	h.take(section("l%sums", l, 8, 9, omp|from|abi.MapMember))
	h.expect("l%sums(1)", *at(l + 7*word), 5)
	h.expectEmpty()
}

func TestEmptyItemsAreTranslatedIfTheyPointIntoABlock(t *testing.T) {
	h := newHost(t)
	x := h.array(4)
	h.region(func(device uintptr) { h.expect("absent", device, x) }, section("x", x, 2, 1, abi.MapPresent))
	h.put(section("x", x, 1, 4, to))
	items := []abi.Item{section("x", x, 2, 1, 0), section("x", x, 1, 9, 0), {Name: text("absent")}}
	h.must(h.Lookup(h.site, items))
	for i, want := range []uintptr{h.device(x), h.device(x), 0} {
		h.expect(fmt.Sprint("item ", i), items[i].Device, want)
	}
}

func TestNamedComponentKeepsItsOwnMapType(t *testing.T) {
	h := newHost(t)
	r := h.records(1)
	h.region(func(device uintptr) {
		*at(device), *at(*at(device + offsetA)) = 7, 7
	}, objects("r", r, 1, recordType, omp|tofrom), target("r%a", r+offsetA, omp|to))
	h.expect("r%head", *at(r), 7)
	h.expect("r%a(1)", *at(*at(r + offsetA)), 1)
}

func TestAliasesOfAComponentShareItsCopy(t *testing.T) {
	h := newHost(t)
	r := h.records(2)
	data := *at(r + offsetA)
	for _, alias := range []abi.Item{section("p", data, 2, 3, omp|tofrom), objects("first", r, 1, recordType, omp|tofrom)} {
		h.region(func(device uintptr) {
			h.expect("blocks", uintptr(h.Stats().Blocks), 3)
			h.expect("r(1)%a", *at(device + offsetA), h.device(data))
		}, objects("r", r, 2, recordType, omp|tofrom), alias)
	}
	h.expectEmpty()
}

func TestImplicitMapFollowsOnlyThePresentElements(t *testing.T) {
	h := newHost(t)
	r := h.records(3)
	h.put(objects("r", r+recordBytes, 1, recordType, omp|to))
	h.region(func(uintptr) {
		h.expect("blocks", uintptr(h.Stats().Blocks), 2)
	}, objects("r", r, 3, recordType, omp|tofrom|abi.MapImplicit))
}

// pair is global because the test hides its address in a descriptor.
var pair = newType(word+2*recordBytes, abi.Component{Offset: word, Count: 2, Type: recordType, Name: text("two")})

func TestDeepMapGoesByDynamicTypeAndThroughEmbeddedArrays(t *testing.T) {
	h := newHost(t)
	boxBytes := int64(abi.DescriptorSize(0, true))
	box := newType(boxBytes, abi.Component{Count: 1, Kind: abi.ComponentAllocatable, DescriptorBytes: boxBytes, Polymorphic: 1, Type: newType(word), Name: text("f")})
	object := h.alloc(0) // The records follow its one word.
	h.records(2)
	b := h.alloc(uintptr(boxBytes))
	*at(b), descriptorAt(b).ElemLen, *at(b + uintptr(boxBytes) - word) = object, pair.Size, uintptr(unsafe.Pointer(pair))
	const second = word + recordBytes + offsetA
	h.region(func(device uintptr) {
		*at(*at(*at(device) + second)) += 40
	}, objects("b", b, 1, box, omp|tofrom))
	h.expect("b%f%two(2)%a(1)", *at(*at(object + second)), 41)
	h.expectEmpty()
}

// list returns a list whose nodes are a word and a bare allocatable address.
func (h *host) list(n int) (head uintptr, node *abi.Type) {
	node = newType(2*word, abi.Component{Offset: word, Count: 1, Kind: abi.ComponentAllocatable, DescriptorBytes: word, ElemBytes: 2 * word, Name: text("next")})
	node.Components.Type = node
	for range n {
		next := head
		head = h.alloc(2 * word)
		*at(head + word) = next
	}
	return head, node
}

func TestLongList(t *testing.T) {
	const n = 200_000
	h := newHost(t)
	head, node := h.list(n)
	h.region(func(device uintptr) {
		for ; device != 0; device = *at(device + word) {
			*at(device) = 1
		}
	}, objects("head", head, 1, node, omp|tofrom))
	var sum uintptr
	for ; head != 0; head = *at(head + word) {
		sum += *at(head)
	}
	h.expect("sum", sum, n)
	h.expectEmpty()
}

func TestManyRecordsTakeFewTransfersAndAllocations(t *testing.T) {
	h := newHost(t)
	h.region(func(uintptr) {}, objects("c", h.cells(20000), 20000, cellType, omp|tofrom))
	if stats := h.Stats(); stats.Transfers > 32 || stats.Allocations > 32 {
		t.Errorf("%+v", stats)
	}
	before := h.Stats().Transfers
	pointersOnly := newType(recordBytes, vector("p", offsetP, abi.ComponentPointer, nil))
	h.region(func(uintptr) {}, objects("flat", h.alloc(100000*recordBytes), 100000, pointersOnly, omp|tofrom))
	h.expect("transfers of flat records", uintptr(h.Stats().Transfers-before), 2)
	h.expectEmpty()
}

func TestMappers(t *testing.T) {
	h := newHost(t)
	mapper := func(flags abi.MapFlags) func(uintptr) []abi.Item {
		return func(s uintptr) []abi.Item { // map(s, s%p(1:s%head))
			return []abi.Item{objects("s", s, 1, recordType, flags), through(s+offsetP, section("s%p", *at(s + offsetP), 1, int64(*at(s)), flags))}
		}
	}
	h.mappers = append(h.mappers, mapper(tofrom), mapper(to))
	byDefault, readOnly := abi.Item{Origin: 1, Type: recordType, Flags: abi.MapMapper}, abi.Item{Origin: 2, Type: recordType, Flags: abi.MapNamedMapper}
	rack, shelf, x := h.alloc(descriptorBytes), h.records(2), h.array(8)
	aim(rack, shelf, 2, recordBytes, 1)
	for i := range uintptr(2) {
		*at(shelf + i*recordBytes) = 2
		aim(shelf+i*recordBytes+offsetP, x+4*i*word, 4, word, 1)
	}
	rackType := newType(descriptorBytes, vector("shelf", 0, abi.ComponentAllocatable, recordType))
	h.region(func(device uintptr) {
		h.expect("x(3)", h.device(x+2*word), 0)
		*at(*at(*at(device) + recordBytes + offsetP)) += 50
	}, objects("rack", rack, 1, rackType, omp|tofrom), byDefault)
	h.expect("x(5)", *at(x + 4*word), 55)
	h.region(func(uintptr) { *at(h.device(x)) = 9 }, byDefault, readOnly, objects("one", shelf, 1, recordType, omp|tofrom))
	h.expect("x(1)", *at(x), 1)
	h.expectEmpty()
}

func TestMapperOnACycle(t *testing.T) {
	h := newHost(t)
	r := h.records(1)
	aim(r+offsetP, r, 1, recordBytes, 1)
	h.mappers = append(h.mappers, func(s uintptr) []abi.Item {
		return []abi.Item{objects("s", s, 1, recordType, to), through(s+offsetP, objects("s%p", *at(s + offsetP), 1, recordType, to))}
	})
	h.region(func(device uintptr) {
		h.expect("r%p", *at(device + offsetP), device)
	}, objects("r", r, 1, recordType, omp|to), abi.Item{Origin: 1, Type: recordType, Flags: abi.MapMapper})
	h.expectEmpty()
}

func TestDeclaredAllocatableFollowsAllocation(t *testing.T) {
	h := newHost(t)
	table := h.alloc(descriptorBytes)
	v := &Variable{Name: text("table"), Flags: abi.MapDescriptor, Address: table, Bytes: descriptorBytes}
	device, err := h.Declare(v)
	h.must(err)
	again, _ := h.Declare(v)
	h.expect("second declaration", again, device)
	h.expect("before allocate", *at(device), 0)
	aim(table, h.array(3), 3, word, 2)
	h.put(target("table", table, abi.MapAllocation))
	h.take(target("table", table, abi.MapDelete))
	h.put(target("table", table, 0))
	h.expect("after allocate", *at(device), h.device(*at(table)))
	former := through(table, section("table", *at(table), 1, 3, abi.MapAllocation))
	*at(table) = 0
	h.take(former)
	h.expect("after deallocate", *at(device), 0)
	h.expect("blocks", uintptr(h.Stats().Blocks), 1)
}

func TestRoutinesUseTheTypeThatMadeTheBlock(t *testing.T) {
	h := newHost(t)
	r := h.records(1)
	h.put(objects("r", r, 1, recordType, to))
	*at(r + offsetA) = 0
	h.refresh(abi.Item{Data: describe(r, recordBytes), Flags: from})
	h.expect("r%a", *at(r + offsetA), 0)
}

func TestAssociate(t *testing.T) {
	h := newHost(t)
	x, device := h.array(4), h.Allocate(4*word)
	h.must(h.Associate(text("x"), x, device, 4*word))
	h.take(section("x", x, 1, 4, abi.MapDelete))
	h.refresh(section("x", x, 1, 4, to))
	h.expect("x(4)", *at(device + 3*word), 4)
	h.expect("host address", h.HostAddress(device+word), x+word)
	if h.Associate(text("x"), x+word, device, word) == nil || h.Disassociate(x+word) == nil || h.Free(device+word) == nil {
		t.Error("a wrong call succeeded")
	}
	h.must(h.Disassociate(x))
	h.must(h.Free(device))
	h.expectEmpty()
}

func TestThreadsSeeDataAndLoseNoCounts(t *testing.T) {
	h := newHost(t)
	r := h.records(1)
	var threads sync.WaitGroup
	for range 4 {
		threads.Go(func() {
			for range 500 {
				h.region(func(device uintptr) {
					h.region(func(uintptr) {
						h.expect("r%a(3)", *at(*at(device + offsetA) + 2*word), 3)
					}, target("r%a", r+offsetA, to))
				}, objects("r", r, 1, recordType, to))
			}
		})
	}
	threads.Wait()
	h.expectEmpty()
}

func TestFaults(t *testing.T) {
	tests := map[string]struct {
		run  func(h *host) error
		want []string
	}{
		"update": {
			func(h *host) error { return h.Update(h.site, []abi.Item{section("grid%u", h.array(64), 1, 64, to)}) },
			[]string{"grid%u(1:64) is not present on the device [not-present]"},
		},
		"overlap": {
			func(h *host) error {
				x := h.array(30)
				return h.Enter(h.site, []abi.Item{section("x", x, 11, 30, to), section("x", x, 1, 20, to)})
			},
			[]string{"x(11:30) is only partly present on the device [partly-present]", "t.f90:1:1: it overlaps x(1:20), which was mapped here"},
		},
		"component": {
			func(h *host) error {
				r := h.records(3)
				h.put(objects("r", r, 3, recordType, omp))
				aim(r+recordBytes+offsetA, h.array(5), 5, word, 0)
				return h.Enter(h.site, []abi.Item{objects("r", r, 3, recordType, omp|abi.MapPresent)})
			},
			[]string{"r(2)%a(0:4) is not present on the device [not-present]"},
		},
		"member beside an earlier one": {
			func(h *host) error {
				l := h.array(9)
				h.put(section("l%a", l, 1, 2, omp|abi.MapMember))
				return h.Enter(h.site, []abi.Item{section("l%b", l, 5, 6, omp|abi.MapMember), section("l", l, 1, 9, omp|abi.MapImplicit)})
			},
			[]string{
				"the record that holds l%b(5:6) is only partly present on the device [partly-present]",
				"t.f90:1:1: it overlaps l%a(1:2), which was mapped here",
			},
		},
		"full": {
			func(h *host) error {
				h.put(section("big", h.alloc(6<<20), 1, 6<<17, 0))
				return h.Enter(h.site, []abi.Item{section("more", h.alloc(4<<20), 1, 4<<17, 0)})
			},
			[]string{"out of device memory: more(1:524288) needs 4194304 bytes, and 6291456 of 8388608 are in use", "t.f90:1:1: big holds 6291456 bytes"},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			fault, ok := errors.AsType[*Fault](test.run(newHostWith(t, 8<<20)))
			if !ok {
				t.Fatal("no fault")
			}
			got := []string{fault.Text}
			for _, note := range fault.Notes {
				got = append(got, fmt.Sprintf("%s: %s", note.Site, note.Text))
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
