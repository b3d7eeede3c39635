package randomprogram

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// writer writes one program.
type writer struct {
	*rand.Rand
	out   *strings.Builder
	plain bool
	// variables starts with the allocatable, and those that own storage come before the pointers.
	variables []variable
	texts     texts
	bags      [bagCount]bag
	grid      [columns][levels + 1]int
	statement int // the number of the one being written
}

const owners = 4

// Plain says whether a seed's program avoids the valid statements that gfortran 16 gets wrong. The comments at
// the uses of writer.plain give an example of each.
func Plain(seed uint64) bool { return seed%4 != 0 }

// Write returns a file with a subroutine for each seed, which shares the cost of starting the compiler and of
// linking. Its main program prints "ok" if all their statements do what they should.
func Write(seeds []uint64, statements int) string {
	var out, calls strings.Builder
	out.WriteString(procedures)
	for _, seed := range seeds {
		fmt.Fprintf(&calls, "call seed_%d\n", seed)
		fmt.Fprintf(&out, "subroutine seed_%d\n%s  running = 'seed_%[1]d'\n", seed, declarations)
		w := &writer{Rand: rand.New(rand.NewPCG(seed, 0)), out: &out, plain: Plain(seed)}
		w.program(statements)
		out.WriteString("end subroutine\n")
	}
	return out.String() + calls.String() + "print '(a)', 'ok'\nend\n"
}

func (w *writer) program(statements int) {
	w.texts.line = padded("", lineLength)
	for i := range w.texts.words {
		w.texts.words[i] = padded("", wordLength)
	}
	a, m := storage("a", []int{8}, 0), storage("m", []int{5, 4}, -1, 1)
	p := variable{"p", []int{4}, []int{3}, []*int{a.places[7], a.places[5], a.places[3], a.places[1]}}
	q := variable{text: "q", shape: []int{4, 4}, lower: []int{1, 1}}
	for column := range slices.Chunk(m.places, 5) {
		q.places = append(q.places, column[1:]...)
	}
	w.variables = []variable{storage("z", []int{0}, 1), a, m, storage("r%x", []int{6}, 1), p, q}
	w.keepSmall(true)
	for w.statement = range statements {
		pick(w, w.arrayStatement, w.arrayStatement, w.arrayStatement, w.textStatement, w.textStatement, w.recordStatement, w.recordStatement, w.parallelLoop)()
	}
}

func pick[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

// check calls one of the subroutines in Checks.
func (w *writer) check(what, format string, args ...any) {
	w.line("call check_%s(%d, %s)", what, w.statement, fmt.Sprintf(format, args...))
}

func (w *writer) arrayStatement() {
	w.keepSmall(false)
	pick(w, w.assign, w.assign, w.assign, w.where, w.forall, w.call, w.reallocate)()
	var expected []int
	for _, v := range w.variables[:owners] {
		expected = append(expected, v.value().elems...)
	}
	w.check("arrays", "z, a, m, r, %d, %s", len(expected), list(expected))
}

func storage(name string, shape []int, lower ...int) variable {
	v := variable{text: name, shape: shape, lower: lower}
	for range size(shape) {
		v.places = append(v.places, new(int))
	}
	return v
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w.out, "  "+format+"\n", args...) }

// keepSmall gives new values to any variable that could overflow, or to all.
func (w *writer) keepSmall(all bool) {
	const limit = 99
	for _, v := range w.variables[:owners] {
		if all || slices.ContainsFunc(v.places, func(p *int) bool { return max(*p, -*p) > limit }) {
			for _, p := range v.places {
				*p = w.IntN(40) - 20
			}
			w.line("%s = reshape(%s, %s)", v.text, list(v.value().elems), list(v.shape))
		}
	}
}

// store assigns to the elements that mask selects, or to all if it has none.
func store(to variable, value array, mask ...int) {
	for i, p := range to.places {
		if len(mask) == 0 || mask[i] == 1 {
			*p = value.elems[i%len(value.elems)]
		}
	}
}

func (w *writer) target() variable {
	for {
		if to := w.section(w.shape(1 + w.IntN(2))); to.text != "z" {
			return to
		}
	}
}

func (w *writer) assign() {
	to := w.target()
	value := w.conformable(to.shape, w.IntN(4))
	w.line("%s = %s", to.text, value.text)
	store(to, value)
}

func (w *writer) where() {
	to := w.target()
	mask := w.mask(to.shape, w.IntN(2))
	w.line("where (%s)", mask.text)
	for branch := range 1 + w.IntN(2) {
		if branch > 0 {
			w.line("elsewhere")
			for i := range mask.elems {
				mask.elems[i] ^= 1
			}
		}
		value := w.conformable(to.shape, w.IntN(3))
		if w.plain && len(value.shape) == 0 { // in where (mask) a = a(2) + 1, gfortran reads a(2) again after storing it
			value = w.expr(to.shape, w.IntN(3))
		}
		w.line("  %s = %s", to.text, value.text)
		store(to, value, mask.elems...)
	}
	w.line("end where")
}

func (w *writer) forall() {
	a, p := w.variables[1], w.variables[owners]
	offset, threshold := w.IntN(5), w.expr(nil, 0)
	w.line("forall (i=0:3, a(i + 1) > %s) a(i + %s) = p(6 - i) + i", threshold.text, w.number(offset))
	before, source := a.value(), p.value()
	for i := range 4 {
		if before.elems[i+1] > threshold.elems[0] {
			*a.places[i+offset] = source.elems[3-i] + i
		}
	}
}

func (w *writer) call() {
	to := w.target()
	if strings.Contains(to.text, "[") {
		return
	}
	w.line("call add_positions(%s, %d)", to.text, len(to.places))
	for i, p := range to.places {
		*p += i + 1
	}
}

func (w *writer) reallocate() {
	value := w.expr(w.shape(1), w.IntN(3))
	if w.IntN(2) == 0 {
		mask, kept := w.mask(value.shape, 0), []int{}
		for i, x := range value.elems {
			kept = append(kept, slices.Repeat([]int{x}, mask.elems[i])...)
		}
		value = array{fmt.Sprintf("pack(%s, %s)", value.text, mask.text), []int{len(kept)}, kept}
	}
	// The parentheses make the lower bound 1.
	w.line("z = (%s)", value.text)
	w.variables[0] = storage("z", value.shape, 1)
	store(w.variables[0], value)
}
