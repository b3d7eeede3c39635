package fio

import (
	"unsafe"

	"ferry/runtime/abi"
)

func (t *transfer) batch(in *decoder) error {
	count := in.integer()
	group := *in
	in.nextWord += count
	var known groupLayout
	for group.nextWord < in.nextWord {
		plan := group.address()
		if t.style == unformatted {
			if plan != known.plan {
				known.learn(plan, t.file.swap)
			}
			if moved := t.moveGroups(&known, &group, in.nextWord); moved {
				continue
			}
		}
		group.plan, group.nextByte = plan, 0
		if _, err := t.items(&group); err != nil {
			return err
		}
	}
	return nil
}

// groupLayout is the plan of a batch's group, decoded once for all the groups that have it.
type groupLayout struct {
	plan  unsafe.Pointer
	count int // of fields, or 0 if the plan has anything but numbers, strings and contiguous arrays
	field [16]field
}

type field struct {
	constant unsafe.Pointer // if the form is InPlan
	size     int
	reversed int // the size of the values whose bytes are to be reversed, or 0
	form     abi.Form
	isText   bool
}

func (g *groupLayout) learn(plan unsafe.Pointer, swap bool) {
	g.plan, g.count = plan, 0
	in := decoder{plan: plan}
	for n := range g.field {
		if op := abi.Op(in.byte()); op != abi.OpItem {
			g.count = pick(op == abi.OpEnd, n, 0)
			return
		}
		base, kind, form := abi.BaseType(in.byte()), int(in.byte()), abi.Form(in.byte())
		f := field{size: abi.StorageSize(base, kind), form: form, isText: base == abi.Character}
		if swap && kind > 1 {
			f.reversed = abi.StorageSize(abi.Real, kind)
		}
		switch form {
		case abi.ByDescriptor:
			return
		case abi.InPlan:
			f.constant, f.size = in.constant()
		case abi.InWord, abi.AtAddress, abi.Adjacent:
		}
		g.field[n] = f
	}
}

// moveGroups transfers the next group, whose plan's address has been read, and those like it that follow before the word at end.
// It stops at one that needs more than copying to or from the buffer, and reports whether it has done any.
func (t *transfer) moveGroups(g *groupLayout, in *decoder, end int) (moved bool) {
	s, words := &t.file.stream, *in
	room := s.inPlace(t.reading, t.binary.left)
	used := 0
	for g.count > 0 {
		next := used
		for i := range g.field[:g.count] {
			f := &g.field[i]
			address, size := f.constant, f.size
			if f.form == abi.InWord {
				address = words.word()
			} else if f.form != abi.InPlan {
				if address = words.address(); f.isText {
					size *= words.integer()
				}
				if f.form == abi.Adjacent {
					size *= words.integer()
				}
			}
			if address == nil || size > len(room)-next {
				next = -1
				break
			}
			to, from := room[next:next+size], unsafe.Slice((*byte)(address), size)
			if next += size; t.reading {
				to, from = from, to
			}
			if copySmall(to, from); f.reversed != 0 {
				reverseEach(to, f.reversed)
			}
		}
		if next < 0 {
			break
		}
		used, moved, in.nextWord = next, true, words.nextWord
		if t.number += g.count; words.nextWord >= end || words.address() != g.plan {
			break
		}
	}
	s.consume(used)
	t.binary.left -= int64(used)
	return moved
}
