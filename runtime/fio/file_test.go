package fio

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"unsafe"

	"pgregory.net/rapid"

	"ferry/runtime/abi"
)

var binaryForm = with{abi.SpecForm, "unformatted"}

func TestSequentialRecords(t *testing.T) {
	for convert, order := range map[string]binary.AppendByteOrder{"native": binary.LittleEndian, "big_endian": binary.BigEndian} {
		f, got := openFile(t, "", binaryForm, with{abi.SpecConvert, convert}), make([]int32, 2)
		do(t, write, f.unit, 1, []int32{2, 3})
		do(t, write, f.unit)
		do(t, abi.StmtRewind, f.unit)
		do(t, read, f.unit, got)
		equal(t, got, []int32{1, 2})
		expect(t, statusShortRecord, read, f.unit, got)
		expect(t, abi.StatusEnd, read, f.unit, got)
		f.holds(t, words(order, 12, 1, 2, 3, 12, 0, 0))
	}
}

func TestSubrecords(t *testing.T) {
	defer func(old int64) { maxSubrecord = old }(maxSubrecord)
	maxSubrecord = 8
	f, got := openFile(t, "", binaryForm), make([]int32, 3)
	do(t, write, f.unit, []int32{1, 2, 3, 4, 5})
	do(t, abi.StmtBackspace, f.unit)
	do(t, read, f.unit, got)
	equal(t, got, []int32{1, 2, 3})
	expect(t, abi.StatusEnd, read, f.unit)
	f.holds(t, words(binary.LittleEndian, -8, 1, 2, 8, -8, 3, 4, -8, 4, 5, -4))
}

func TestTruncatedRecord(t *testing.T) {
	f := openFile(t, words(binary.LittleEndian, 8, 1), binaryForm)
	expect(t, statusCorruptFile, read, f.unit, make([]int32, 2))
}

func TestDirectAccess(t *testing.T) {
	access := with{abi.SpecAccess, "direct"}
	f, n := openFile(t, "", access, with{abi.SpecRecl, 8}), new(int32)
	do(t, write, f.unit, with{abi.SpecRec, 2}, 7)
	do(t, abi.StmtInquire, f.unit, with{abi.SpecNextRec, n})
	equal(t, *n, int32(3))
	expect(t, statusBadOption, read, f.unit, with{abi.SpecRec, 3}, n)
	expect(t, statusDirectEOR, write, f.unit, with{abi.SpecRec, 1}, 1, 2, 3)
	f.holds(t, words(binary.LittleEndian, 1, 2, 7, 0))

	f = openFile(t, "", access, with{abi.SpecRecl, 3}, with{abi.SpecForm, "formatted"})
	do(t, write, f.unit, with{abi.SpecRec, 1}, form("(i1)"), 4, 5)
	do(t, read, f.unit, with{abi.SpecRec, 2}, form("(i3)"), n)
	equal(t, *n, int32(5))
	f.holds(t, "4  5  ")
}

func TestStreamAccessActsLikeAnArray(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		f := openFile(t, "", with{abi.SpecAccess, "stream"})
		var model []byte
		sizes := rapid.OneOf(rapid.IntRange(1, 9), rapid.IntRange(1, 2*bufferSize))
		for step := range rapid.IntRange(1, 12).Draw(r, "steps") {
			at, n := rapid.IntRange(0, len(model)).Draw(r, "at"), sizes.Draw(r, "size")
			data := text(strings.Repeat(string(rune('a'+step)), n))
			if rapid.Bool().Draw(r, "write") {
				do(t, write, f.unit, with{abi.SpecPos, at + 1}, data)
				model = append(model, make([]byte, max(at+n-len(model), 0))...)
				copy(model[at:], data)
			} else if status := try(read, f.unit, with{abi.SpecPos, at + 1}, data); at+n > len(model) {
				equal(t, status, int32(abi.StatusEnd))
			} else if status != 0 || string(data) != string(model[at:at+n]) {
				r.Fatalf("reading %d at %d gives status %d or wrong data", n, at, status)
			}
		}
		f.holds(t, string(model))
	})
}

func TestOpenErrors(t *testing.T) {
	taken, dir := openFile(t, ""), t.TempDir()
	fresh := with{abi.SpecFile, filepath.Join(dir, "fresh")}
	for _, c := range []struct {
		want  int32
		specs []any
	}{
		{int32(syscall.ENOENT), []any{fresh, with{abi.SpecStatus, "old"}}},
		{int32(syscall.EISDIR), []any{with{abi.SpecFile, dir}, with{abi.SpecAction, "read"}}},
		{int32(syscall.EEXIST), []any{with{abi.SpecFile, taken.path}, with{abi.SpecStatus, "new"}}},
		{statusBadOption, []any{fresh, with{abi.SpecStatus, "keep"}}},
		{statusBadOption, []any{fresh, with{abi.SpecAction, "append"}}},
		{statusMissingOption, []any{fresh, with{abi.SpecAccess, "direct"}}},
		{statusConflict, []any{fresh, binaryForm, with{abi.SpecPad, "no"}}},
	} {
		expect(t, c.want, abi.StmtOpen, 20, c.specs...)
	}
}

func TestAppendAndDelete(t *testing.T) {
	f := openFile(t, "a\n", with{abi.SpecPosition, "Append  "})
	do(t, write, f.unit, form("(a)"), "b")
	f.holds(t, "a\nb\n")
	do(t, abi.StmtOpen, 21, with{abi.SpecFile, f.path + "  "})
	do(t, abi.StmtClose, 21, with{abi.SpecStatus, "delete"})
	_, err := os.Stat(f.path)
	equal(t, os.IsNotExist(err), true)
}

func TestInquire(t *testing.T) {
	f := openFile(t, "abc", with{abi.SpecAction, "read"}, with{abi.SpecDelim, "quote"})
	for key, want := range map[abi.Specifier][2]string{
		abi.SpecAccess: {"SEQUENTIAL", "UNDEFINED"}, abi.SpecDelim: {"QUOTE", "UNDEFINED"},
		abi.SpecWrite: {"NO", "UNKNOWN"}, abi.SpecPosition: {"ASIS", "UNDEFINED"}, abi.SpecName: {f.path, ""},
	} {
		for i, unit := range []int{f.unit, 77} {
			got := blank(200)
			do(t, abi.StmtInquire, unit, with{key, got})
			equal(t, got.String(), want[i])
		}
	}
	number, size := new(int32), new(int64)
	build(abi.StmtInquire, with{abi.SpecFile, f.path}, with{abi.SpecNumber, number}, with{abi.SpecSize, size}).run(abi.OpEnd, 1)
	equal(t, []any{int(*number), *size}, []any{f.unit, int64(3)})
}

func TestFailedWriteIsReported(t *testing.T) {
	do(t, abi.StmtOpen, 22, with{abi.SpecFile, "/dev/full"}, with{abi.SpecAction, "write"})
	do(t, write, 22, list{}, 1)
	expect(t, int32(syscall.ENOSPC), abi.StmtClose, 22)
}

func TestPausedStatementsKeepTheirUnit(t *testing.T) {
	f := openFile(t, "")
	const threads, rounds = 4, 50
	var group sync.WaitGroup
	for thread := range uintptr(threads) {
		group.Go(func() {
			for range rounds {
				start := build(write, with{abi.SpecUnit, f.unit}, form("(2a)"), "<")
				equal(t, start.run(abi.OpPause, thread+1), int32(0))
				equal(t, build(write, with{abi.SpecUnit, f.unit}, list{}).run(abi.OpEnd, thread+1), int32(statusRecursive))
				rest := build(abi.StmtResume, ">")
				rest.words[0] = start.words[0]
				equal(t, rest.run(abi.OpEnd, thread+1), int32(0))
			}
		})
	}
	group.Wait()
	f.holds(t, strings.Repeat("<>\n", threads*rounds))
}

func TestStreamLayoutMatchesTheSignalHandler(t *testing.T) {
	var s stream
	got := []uintptr{unsafe.Offsetof(file{}.stream), unsafe.Offsetof(s.next), unsafe.Offsetof(s.buf), unsafe.Offsetof(s.fd),
		unsafe.Offsetof(s.writing), unsafe.Offsetof(s.overhang), unsafe.Offsetof(s.pos), unsafe.Offsetof(s.start), unsafe.Offsetof(s.physical),
		unsafe.Offsetof(s.known)}
	equal(t, got, []uintptr{0, 0, 8, 32, 36, 37, 40, 48, 56, 64})
}
