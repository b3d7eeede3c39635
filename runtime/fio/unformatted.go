package fio

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"ferry/runtime/abi"
)

// A sequential record is one or more subrecords, each with its length before
// and after it. The first marker is negative if another subrecord follows, and
// the second if another came before.
const markerSize = 4

// maxSubrecord is a variable so that tests need no records of 2 GB.
var maxSubrecord int64 = math.MaxInt32 - 2*markerSize

var errCorrupt = failure(statusCorruptFile, "Unformatted file structure has been corrupted")

// binaryRecord is the state of an unformatted transfer.
type binaryRecord struct {
	left    int64 // bytes that the subrecord still holds, or has room for
	header  int64 // the offset of the first marker of the record being read, or the subrecord being written
	chained bool  // reading: another subrecord follows; writing: one came before
	allowed int64 // bytes that RECL= still allows after this subrecord
	scratch []byte
}

func (t *transfer) beginUnformatted() (err error) {
	f, b := t.file, t.binary
	b.chained, b.allowed = false, f.recl
	switch {
	case f.access == streamAccess:
		b.left = math.MaxInt64
	case f.access == direct:
		b.left = f.recl
		f.nextRecord++
	case t.reading:
		b.header = f.tell()
		b.left, b.chained, err = f.readMarker()
	default:
		err = t.openSubrecord()
	}
	t.begun = err == nil
	return err
}

func (f *file) readMarker() (length int64, negative bool, err error) {
	marker, err := f.view(markerSize)
	switch {
	case err != nil:
		return 0, false, err
	case len(marker) == 0:
		return 0, false, errEnd
	case len(marker) < markerSize:
		return 0, false, errCorrupt
	}
	length = int64(int32(f.ordered(binary.LittleEndian.Uint32(marker))))
	return max(length, -length), length < 0, nil
}

func (f *file) ordered(word uint32) uint32 {
	if f.swap {
		return bits.ReverseBytes32(word)
	}
	return word
}

func (f *file) writeMarker(length int64, negative bool) error {
	var marker [markerSize]byte
	binary.LittleEndian.PutUint32(marker[:], f.ordered(uint32(pick(negative, -length, length))))
	return f.write(marker[:])
}

func (t *transfer) openSubrecord() error {
	b := t.binary
	b.header, b.left = t.file.tell(), min(maxSubrecord, b.allowed)
	b.allowed -= b.left
	return t.file.writeMarker(0, false)
}

func (t *transfer) closeSubrecord(more bool) error {
	f, b := t.file, t.binary
	end := f.tell()
	length := end - b.header - markerSize
	if err := f.seek(b.header); err != nil {
		return err
	}
	if err := first(f.writeMarker(length, more), f.seek(end)); err != nil {
		return err
	}
	return f.writeMarker(length, b.chained)
}

// leaveSubrecord skips the rest of the subrecord being read, and enters the next if there is one.
func (t *transfer) leaveSubrecord() (err error) {
	f, b := t.file, t.binary
	if b.left > 0 {
		if err := f.skip(b.left); err != nil {
			return err
		}
	}
	if _, _, err = f.readMarker(); err == nil && b.chained {
		b.left, b.chained, err = f.readMarker()
	}
	if err != nil && errors.Is(err, errEnd) {
		return errCorrupt
	}
	return err
}

// nextSubrecord goes on when the current subrecord is used up.
func (t *transfer) nextSubrecord() error {
	b := t.binary
	switch {
	case t.reading && b.chained:
		return t.leaveSubrecord()
	case t.reading:
		return failure(statusShortRecord, "I/O past end of record on unformatted file")
	case t.file.access == direct:
		return failure(statusDirectEOR, "Write exceeds length of DIRECT access record")
	case b.allowed == 0:
		return failure(statusShortRecord, "Write exceeds the RECL of the file")
	}
	err := t.closeSubrecord(true)
	b.chained = true
	return first(err, t.openSubrecord())
}

func (t *transfer) moveBytes(p []byte) error {
	b := t.binary
	if s := &t.file.stream; int64(len(p)) <= b.left && s.exchange(p, t.reading) {
		b.left -= int64(len(p))
		return nil
	}
	for int64(len(p)) > b.left {
		n := b.left
		if err := t.moveBytes(p[:n]); err != nil {
			return err
		}
		if err := t.nextSubrecord(); err != nil {
			return err
		}
		p = p[n:]
	}
	b.left -= int64(len(p))
	if !t.reading {
		return t.file.write(p)
	}
	err := t.file.read(p)
	if err != nil && t.file.access != streamAccess && errors.Is(err, errEnd) {
		return pick(t.file.access == direct, errNoRecord, errCorrupt)
	}
	return err
}

func (t *transfer) moveRuns(d *datum) error {
	run := d.runLength()
	for i := 0; i < d.count; i += run {
		if run == 1 && len(d.dims) > 0 {
			if i += t.moveScattered(d, i); i == d.count {
				break
			}
		}
		var err error
		if p := d.elements(i, run); t.file.swap && d.kind > 1 {
			err = t.moveSwapped(p, abi.StorageSize(abi.Real, d.kind))
		} else {
			err = t.moveBytes(p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// moveScattered transfers the elements from first on that fit in the buffer, a row at a time, and returns how many they are.
func (t *transfer) moveScattered(d *datum, first int) int {
	if d.size == 0 {
		return 0
	}
	room := t.file.inPlace(t.reading, t.binary.left)
	count := min(d.count-first, len(room)/d.size)
	room = room[:count*d.size]
	size, extent, stride := d.size, int(d.dims[0].Extent), int(d.dims[0].Stride)
	swap := t.file.swap && d.kind > 1
	for done, rest := 0, room; done < count; {
		offset, n := d.offset(first+done), min(count-done, extent-(first+done)%extent)
		for range n {
			to, from := rest[:size], d.bytes(offset, size)
			if rest, offset = rest[size:], offset+stride; t.reading {
				to, from = from, to
			}
			if copySmall(to, from); swap {
				reverseEach(to, abi.StorageSize(abi.Real, d.kind))
			}
		}
		done += n
	}
	t.file.consume(len(room))
	t.binary.left -= int64(len(room))
	return count
}

// moveSwapped transfers values of a size with their bytes reversed.
func (t *transfer) moveSwapped(p []byte, size int) error {
	const step = 8 << 10 // stays in the nearest cache
	for len(p) > 0 {
		part := p[:min(len(p), step)]
		if p = p[len(part):]; !t.reading {
			t.binary.scratch = append(t.binary.scratch[:0], part...)
			part = t.binary.scratch
			reverseEach(part, size)
		}
		if err := t.moveBytes(part); err != nil {
			return err
		}
		if t.reading {
			reverseEach(part, size)
		}
	}
	return nil
}

func reverseEach(p []byte, size int) {
	const block = 32
	if size == 4 || size == 8 {
		// Reversing a word reverses its halves, and a rotation puts those back in order.
		turn := 8 * size
		reverse := func(word []byte) {
			binary.LittleEndian.PutUint64(word, bits.RotateLeft64(binary.BigEndian.Uint64(word), turn))
		}
		for ; len(p) >= block; p = p[block:] {
			reverse(p[:8])
			reverse(p[8:16])
			reverse(p[16:24])
			reverse(p[24:32])
		}
	}
	for ; len(p) > 0; p = p[size:] {
		switch size {
		case 4:
			binary.LittleEndian.PutUint32(p, binary.BigEndian.Uint32(p))
		case 8:
			binary.LittleEndian.PutUint64(p, binary.BigEndian.Uint64(p))
		default:
			slices.Reverse(p[:size])
		}
	}
}

// zeros pads a direct record. It is never changed.
var zeros [pageSize]byte

func (t *transfer) finishUnformatted(err error) error {
	f, b := t.file, t.binary
	switch {
	case f.access == sequential && t.reading:
		for last := false; !last; {
			last = !b.chained
			if failed := t.leaveSubrecord(); failed != nil {
				return first(err, failed)
			}
		}
	case f.access == sequential:
		err = first(first(err, t.closeSubrecord(false)), f.endHere())
	case f.access == direct && !t.reading:
		for b.left > 0 && err == nil {
			err = t.moveBytes(zeros[:min(b.left, int64(len(zeros)))])
		}
	}
	return err
}
