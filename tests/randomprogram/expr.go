package randomprogram

import (
	"fmt"
	"slices"
	"strings"
)

// mostExtent is the longest dimension that an expression has.
const mostExtent = 4

func (w *writer) extent() int { return w.IntN(mostExtent + 1) }

func (w *writer) shape(rank int) []int {
	shape := make([]int, rank)
	for d := range shape {
		shape[d] = w.extent()
	}
	return shape
}

// expr returns an integer expression of a shape, nested at most depth deep.
func (w *writer) expr(shape []int, depth int) array {
	if depth == 0 {
		return w.section(shape).value()
	}
	makers := []func([]int, int) array{w.leaf, w.arithmetic, w.arithmetic, w.merge, w.function, w.reduction}
	switch len(shape) {
	case 1:
		makers = append(makers, w.shift, w.constructor, w.reshape)
	case 2:
		makers = append(makers, w.shift, w.transpose, w.spread, w.reshape, w.matmul)
	}
	return makers[w.IntN(len(makers))](shape, depth-1)
}

func (w *writer) leaf(shape []int, _ int) array { return w.expr(shape, 0) }

// conformable returns an expression of a shape, or sometimes a scalar.
func (w *writer) conformable(shape []int, depth int) array {
	if w.IntN(4) == 0 {
		shape = nil
	}
	return w.expr(shape, depth)
}

func (w *writer) arithmetic(shape []int, depth int) array {
	a, b := w.expr(shape, depth), w.conformable(shape, depth)
	ops := []struct {
		format string
		apply  func(x, y int) int
	}{
		{"(%s + %s)", func(x, y int) int { return x + y }},
		{"(%s - %s)", func(x, y int) int { return x - y }},
		{"max(%s, %s)", func(x, y int) int { return max(x, y) }},
		{"blend(%s, %s)", func(x, y int) int { return (2*x + y) % 31 }},
	}
	op := ops[w.IntN(len(ops))]
	return tabulate(fmt.Sprintf(op.format, a.text, b.text), shape, func(i, j int) int { return op.apply(a.at(i, j), b.at(i, j)) })
}

// mask returns a logical expression, whose elements are 1 for true.
func (w *writer) mask(shape []int, depth int) array {
	a, b := w.expr(shape, depth), w.conformable(shape, 0)
	return tabulate(a.text+" > "+b.text, shape, func(i, j int) int { return min(max(a.at(i, j)-b.at(i, j), 0), 1) })
}

func (w *writer) merge(shape []int, depth int) array {
	choices, mask := [2]array{w.conformable(shape, depth), w.conformable(shape, depth)}, w.mask(shape, depth)
	text := fmt.Sprintf("merge(%s, %s, %s)", choices[1].text, choices[0].text, mask.text)
	return tabulate(text, shape, func(i, j int) int { return choices[mask.at(i, j)].at(i, j) })
}

// function calls one of the program's own, which take a vector in different ways and reverse it.
func (w *writer) function(shape []int, depth int) array {
	if len(shape) != 1 {
		return w.leaf(shape, depth)
	}
	a := w.expr(shape, depth)
	text := fmt.Sprintf([]string{"reversed(%s)", "reversed_packed(%s, " + w.number(shape[0]) + ")"}[w.IntN(2)], a.text)
	return tabulate(text, shape, func(i, _ int) int { return a.at(shape[0]-1-i, 0) })
}

func (w *writer) reduction(shape []int, depth int) array {
	if len(shape) == 2 {
		return w.leaf(shape, depth)
	}
	d, whole := w.IntN(len(shape)+1), slices.Clone(shape)
	whole = slices.Insert(whole, d, w.extent())
	a, mask := w.expr(whole, depth), w.mask(whole, 0)
	locates := w.IntN(3) == 0
	name := map[bool]string{true: "maxloc", false: "sum"}[locates]
	dim := w.number(d + 1)
	if w.plain && strings.Contains(a.text+mask.text, "[") { // gfortran crashes on [p, 1] + sum(q([1, 2] + n, :), 2)
		dim = fmt.Sprintf("k(%d)", d+1)
	}
	return tabulate(fmt.Sprintf("%s(%s, %s, %s)", name, a.text, dim, mask.text), shape, func(line, _ int) int {
		sum, best, where := 0, 0, 0
		for k := range whole[d] {
			i, j := k, line
			if d == 1 {
				i, j = line, k
			}
			if sum += a.at(i, j) * mask.at(i, j); mask.at(i, j) == 1 && (where == 0 || a.at(i, j) > best) {
				best, where = a.at(i, j), k+1
			}
		}
		return map[bool]int{true: where, false: sum}[locates]
	})
}

func (w *writer) shift(shape []int, depth int) array {
	a, d, amount, circular := w.expr(shape, depth), w.IntN(len(shape)), w.IntN(11)-5, w.IntN(2) == 0
	name := map[bool]string{true: "cshift", false: "eoshift"}[circular]
	return tabulate(fmt.Sprintf("%s(%s, %s, dim=%s)", name, a.text, w.number(amount), w.number(d+1)), shape, func(i, j int) int {
		at := [2]int{i, j}
		if at[d] += amount; !circular && (at[d] < 0 || at[d] >= shape[d]) {
			return 0
		}
		at[d] = (at[d]%shape[d] + shape[d]) % shape[d]
		return a.at(at[0], at[1])
	})
}

func (w *writer) constructor(shape []int, depth int) array {
	n := w.IntN(shape[0] + 1)
	head, step := w.expr([]int{n}, depth), w.expr(nil, 0)
	text := fmt.Sprintf("[%s, (i*%s, i=1, %s)]", head.text, step.text, w.number(shape[0]-n))
	if n == 0 {
		text = fmt.Sprintf("[(i*%s, i=1, %s)]", step.text, w.number(shape[0]))
	}
	return tabulate(text, shape, func(i, _ int) int {
		if i < n {
			return head.at(i, 0)
		}
		return (i - n + 1) * step.at(0, 0)
	})
}

func (w *writer) reshape(shape []int, depth int) array {
	source, pad := w.expr(w.shape(1+w.IntN(2)), depth), w.expr([]int{2}, 0)
	elems := slices.Concat(source.elems, slices.Repeat(pad.elems, size(shape)))
	return array{fmt.Sprintf("reshape(%s, %s, %s)", source.text, list(shape), pad.text), shape, elems[:size(shape)]}
}

func (w *writer) transpose(shape []int, depth int) array {
	a := w.expr([]int{shape[1], shape[0]}, depth)
	return tabulate("transpose("+a.text+")", shape, func(i, j int) int { return a.at(j, i) })
}

func (w *writer) spread(shape []int, depth int) array {
	d := w.IntN(2)
	a := w.expr([]int{shape[1-d]}, depth)
	text := fmt.Sprintf("spread(%s, %s, %s)", a.text, w.number(d+1), w.number(shape[d]))
	return tabulate(text, shape, func(i, j int) int { return a.at([2]int{j, i}[d], 0) })
}

func (w *writer) matmul(shape []int, depth int) array {
	n := w.extent()
	a, b := w.expr([]int{shape[0], n}, depth), w.expr([]int{n, shape[1]}, 0)
	if w.plain { // gfortran's library overruns a buffer in matmul(a(:, 4:1:-1), b)
		a.text = "(" + a.text + ")"
	}
	return tabulate(fmt.Sprintf("matmul(%s, %s)", a.text, b.text), shape, func(i, j int) (sum int) {
		for k := range n {
			sum += a.at(i, k) * b.at(k, j)
		}
		return sum
	})
}
