package randomprogram

import (
	"fmt"
	"slices"
	"strings"
)

// bag is the value of a record that owns an array, a string and another of its kind.
type bag struct {
	items []int   // nil if not allocated
	tag   *string // likewise
	next  *bag
}

const bagCount, mostNested = 3, 4

func (b *bag) clone() *bag {
	if b == nil {
		return nil
	}
	return &bag{slices.Clone(b.items), b.tag, b.next.clone()}
}

func (b *bag) depth() int {
	if b == nil {
		return 0
	}
	return 1 + b.next.depth()
}

// String is what the program's function shown returns.
func (b *bag) String() string {
	var text strings.Builder
	for ; b != nil; b = b.next {
		if b.items != nil {
			text.WriteString("#")
		}
		for _, item := range b.items {
			text.WriteByte(byte('0' + item))
		}
		if b.tag != nil {
			text.WriteString("=" + *b.tag)
		}
		text.WriteString(";")
	}
	return text.String()
}

// somewhere picks a record that exists, at any depth.
func (w *writer) somewhere() (string, *bag) {
	i := w.IntN(bagCount)
	text, b := "bags("+w.number(i+1)+")", &w.bags[i]
	for b.next != nil && w.IntN(2) == 0 {
		text, b = text+"%next", b.next
	}
	return text, b
}

func (w *writer) bagValue() (string, *bag) {
	text, b := w.somewhere()
	digit, tag := w.IntN(10), w.phrase(1)
	switch choice := w.IntN(4); {
	case choice == 0 && !w.plain:
		return "wrapped(" + text + ")", &bag{next: b.clone()}
	case choice == 1:
		if w.plain { // gfortran crashes on bag([1], bracketed(line(i:j)))
			tag = w.phrase(0)
		}
		return fmt.Sprintf("bag([%s], %s)", w.number(digit), tag.text), &bag{items: []int{digit}, tag: &tag.value}
	case choice == 2:
		return "(" + text + ")", b.clone()
	}
	return text, b.clone()
}

func (w *writer) recordStatement() {
	name, to := w.somewhere()
	text, value := w.bagValue()
	other, from := w.somewhere()
	switch choice := w.IntN(6); {
	case to.depth() > mostNested:
		w.line("call empty(%s)", name)
		*to = bag{}
	case choice == 0:
		w.line("%s = %s", name, text)
		*to = *value
	case choice == 1 && !w.plain: // gfortran reads freed memory in b%next = b, and in b = (b) if b has a next
		w.line("%s%%next = %s", name, text)
		to.next = value
	case choice == 2 && from.items != nil:
		w.line("%s%%items = [%s%%items(size(%[2]s%%items):1:-1), 7]", name, other)
		items := append([]int{7}, from.items...)
		slices.Reverse(items)
		to.items = items
	case choice == 3 && from != to:
		w.line("call move_alloc(%s%%tag, %s%%tag)", other, name)
		to.tag, from.tag = from.tag, nil
	default:
		w.assignBags()
	}
	w.check("bags", "bags, '%v|%v|%v'", &w.bags[0], &w.bags[1], &w.bags[2])
}

func (w *writer) assignBags() {
	count := 1 + w.IntN(bagCount)
	to, first := w.subscript(1, bagCount, count)
	from, second := w.subscript(1, bagCount, count)
	before := w.bags
	w.line("bags(%s) = bags(%s)", to, from)
	for i, place := range first {
		w.bags[place] = *before[second[i]].clone()
	}
}
