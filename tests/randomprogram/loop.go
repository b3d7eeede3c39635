package randomprogram

import (
	"fmt"
	"strings"
)

// A grid has columns that a parallel loop takes one at a time. Their number is no multiple of a vector's length.
const columns, levels, modulus = 37, 6, 101

// column is what one iteration of a parallel loop sees. Its indices count from 1.
type column struct {
	i, j, s, t int
	work       [levels + 1]int
	grid       *[levels + 1]int
}

// term is an integer expression in a loop, and step is a statement there. A step returns false to leave its inner loop.
type (
	term struct {
		text  string
		value func(*column) int
	}
	step func(*column) bool
)

const (
	ownData = "private(s, t, j, work) reduction(+:total)"
	mapped  = "map(tofrom: grid, total) "
)

var loopDirectives = []string{
	"!$acc parallel loop " + ownData,
	"!$acc parallel loop gang vector copy(grid) private(work) reduction(+:total)",
	"!$acc kernels loop independent " + ownData,
	"!$omp target teams distribute parallel do " + mapped + ownData,
	"!$omp target teams loop " + mapped + ownData,
	"!$omp parallel do schedule(dynamic, 5) " + ownData,
	"!$omp parallel do simd " + ownData,
}

func (w *writer) term(depth int, inner bool) term {
	if depth > 0 {
		a, b := w.term(depth-1, inner), w.term(depth-1, inner)
		combine := func(format string, op func(x, y int) int) term {
			return term{fmt.Sprintf(format, a.text, b.text), func(c *column) int { return op(a.value(c), b.value(c)) }}
		}
		return pick(w,
			combine("(%s - %s)", func(x, y int) int { return x - y }),
			combine("mod(%s*%s, 101)", func(x, y int) int { return x * y % modulus }),
			combine("max(%s, %s)", func(x, y int) int { return max(x, y) }),
			combine("damped(%s, %s)", func(x, y int) int { return (3*x + y) % modulus }),
		)
	}
	n := 1 + w.IntN(levels)
	terms := []term{
		{"i", func(c *column) int { return c.i }},
		{"s", func(c *column) int { return c.s }},
		{"t", func(c *column) int { return c.t }},
		{w.number(n), func(*column) int { return n }},
		{fmt.Sprintf("work(%d)", n), func(c *column) int { return c.work[n] }},
	}
	if inner {
		terms = append(terms,
			term{"j", func(c *column) int { return c.j }},
			term{"work(j - 1)", func(c *column) int { return c.work[c.j-1] }},
			term{"grid(i, j - 1)", func(c *column) int { return c.grid[c.j-1] }},
		)
	}
	return pick(w, terms...)
}

func sequence(steps ...step) step {
	return func(c *column) bool {
		for _, s := range steps {
			if !s(c) {
				return false
			}
		}
		return true
	}
}

func (w *writer) steps(depth int, inner bool) step {
	steps := make([]step, 1+w.IntN(3))
	for i := range steps {
		switch choice := w.IntN(8); {
		case choice < 4 && !inner:
			steps[i] = w.innerLoop(depth)
		case choice == 4 && depth > 0:
			steps[i] = w.branch(depth-1, inner)
		case choice == 5 && inner && w.IntN(4) == 0:
			w.line("if (s > t) exit")
			steps[i] = func(c *column) bool { return c.s <= c.t }
		default:
			steps[i] = w.update(inner)
		}
	}
	return sequence(steps...)
}

func (w *writer) update(inner bool) step {
	type target struct {
		text  string
		place func(*column) *int
	}
	targets := []target{{"s", func(c *column) *int { return &c.s }}, {"t", func(c *column) *int { return &c.t }}}
	if inner {
		targets = append(targets,
			target{"work(j)", func(c *column) *int { return &c.work[c.j] }},
			target{"grid(i, j)", func(c *column) *int { return &c.grid[c.j] }},
		)
	}
	to, from := pick(w, targets...), w.term(w.IntN(3), inner)
	w.line("%s = mod(%[1]s + %s, 101)", to.text, from.text)
	return func(c *column) bool {
		*to.place(c) = (*to.place(c) + from.value(c)) % modulus
		return true
	}
}

func (w *writer) branch(depth int, inner bool) step {
	a, b := w.term(1, inner), w.term(0, inner)
	w.line("if (%s > %s) then", a.text, b.text)
	yes := w.steps(depth, inner)
	w.line("else")
	no := w.steps(depth, inner)
	w.line("end if")
	return func(c *column) bool {
		if a.value(c) > b.value(c) {
			return yes(c)
		}
		return no(c)
	}
}

func (w *writer) innerLoop(depth int) step {
	whole := term{w.number(levels), func(*column) int { return levels }}
	top := pick(w, whole, whole, term{"mod(i, 7)", func(c *column) int { return c.i % 7 }})
	downward := w.IntN(3) == 0
	if downward {
		w.line("do j = %s, 2, -1", top.text)
	} else {
		w.line("do j = 2, %s", top.text)
	}
	body := w.steps(depth, true)
	w.line("end do")
	return func(c *column) bool {
		for n, last := 2, top.value(c); n <= last; n++ {
			if c.j = n; downward {
				c.j = last + 2 - n
			}
			if !body(c) {
				break
			}
		}
		return true
	}
}

// parallelLoop writes a loop over the columns, sometimes without its reduction, which changes how it is compiled.
func (w *writer) parallelLoop() {
	directive, reduces := pick(w, loopDirectives...), w.IntN(2) == 0
	if !reduces {
		directive = strings.TrimSuffix(directive, "reduction(+:total)")
	}
	w.line("total = 0\n  %s\n  do i = 1, %s + 17", directive, w.number(columns-17))
	w.line("s = i\n  t = grid(i, 1)\n  do j = 1, size(work)\n  work(j) = j - t\n  end do")
	body := w.steps(2, false)
	w.line("grid(i, 1) = mod(s + 2*t + work(6), 101)")
	if reduces {
		w.line("total = total + s")
	}
	w.line("end do")
	total, checksum := 0, 0
	for i := range w.grid {
		c := &column{i: i + 1, s: i + 1, t: w.grid[i][1], grid: &w.grid[i]}
		for j := range c.work {
			c.work[j] = j - c.t
		}
		body(c)
		c.grid[1] = (c.s + 2*c.t + c.work[levels]) % modulus
		if reduces {
			total += c.s
		}
		for j := 1; j <= levels; j++ {
			checksum += c.grid[j] * (c.i + columns*(j-1))
		}
	}
	w.check("grid", "grid, total, [%d, %d]", total, checksum)
}
