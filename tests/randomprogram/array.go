// Package randomprogram writes random Fortran programs that check themselves.
//
// It works out each statement's effect as it writes it, by the plain reading of the standard, and has
// the program compare its variables with that. The statements assign arrays, strings and records whose
// two sides often overlap, or are parallel loops over columns.
package randomprogram

import (
	"fmt"
	"slices"
	"strings"
)

// array is a Fortran expression of rank 0, 1 or 2 with its value, in array element order.
type array struct {
	text  string
	shape []int
	elems []int
}

// variable is an array that names storage.
type variable struct {
	text   string
	shape  []int
	lower  []int
	places []*int
}

func (v variable) value() array {
	elems := make([]int, len(v.places))
	for i, p := range v.places {
		elems[i] = *p
	}
	return array{v.text, v.shape, elems}
}

func size(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

// tabulate returns the array whose element in row i and column j, counted from 0, is at(i, j).
func tabulate(text string, shape []int, at func(i, j int) int) array {
	a := array{text: text, shape: shape}
	rows := 1
	if len(shape) > 0 {
		rows = shape[0]
	}
	for k := range size(shape) {
		a.elems = append(a.elems, at(k%rows, k/rows))
	}
	return a
}

// at returns an element. A scalar is all its elements.
func (a array) at(i, j int) int {
	if len(a.shape) == 0 {
		return a.elems[0]
	}
	return a.elems[i+j*a.shape[0]]
}

func list(values []int) string {
	return "[integer :: " + strings.Trim(strings.ReplaceAll(fmt.Sprint(values), " ", ", "), "[]") + "]"
}

// number spells n, often in a way that the compiler cannot see through.
func (w *writer) number(n int) string {
	if w.IntN(2) == 0 {
		return fmt.Sprintf("k(%d)", n)
	}
	return fmt.Sprintf("(%d)", n)
}

// subscript picks count positions along an extent, or one with a scalar subscript if count is negative.
func (w *writer) subscript(lower, extent, count int) (text string, positions []int) {
	switch {
	case count < 0:
		at := w.IntN(extent)
		return w.number(lower + at), []int{at}
	case count > 0 && w.IntN(6) == 0:
		positions = w.Perm(extent)[:count]
		return fmt.Sprint(list(positions), " + ", w.number(lower)), positions
	}
	step := 1 + w.IntN(min(3, max(1, (extent-1)/max(count-1, 1))))
	first := w.IntN(extent - max(count-1, 0)*step)
	if w.IntN(3) == 0 {
		first, step = extent-1-first, -step
	}
	for i := range count {
		positions = append(positions, first+i*step)
	}
	text = w.number(lower+first) + ":" + w.number(lower+first+(count-1)*step)
	if step != 1 {
		text += ":" + w.number(step)
	} else if count == extent && w.IntN(2) == 0 {
		text = ":"
	}
	return text, positions
}

// section picks a part of some variable that has a given shape.
func (w *writer) section(shape []int) variable {
	for {
		v := w.variables[w.IntN(len(w.variables))]
		if slices.Equal(v.shape, shape) && w.IntN(2) == 0 {
			return v
		}
		counts := slices.Clone(shape)
		for len(counts) < len(v.shape) {
			counts = slices.Insert(counts, w.IntN(len(counts)+1), -1)
		}
		if slices.EqualFunc(counts, v.shape, func(count, extent int) bool { return count <= extent && extent > 0 }) {
			return w.part(v, shape, counts)
		}
	}
}

func (w *writer) part(v variable, shape, counts []int) variable {
	subscripts, rows := w.subscript(v.lower[0], v.shape[0], counts[0])
	columns := []int{0}
	if len(counts) == 2 {
		var second string
		second, columns = w.subscript(v.lower[1], v.shape[1], counts[1])
		subscripts += ", " + second
	}
	name, field, _ := strings.Cut(v.text, "%")
	part := variable{text: strings.TrimSuffix(name+"("+subscripts+")%"+field, "%"), shape: shape}
	for _, j := range columns {
		for _, i := range rows {
			part.places = append(part.places, v.places[i+j*v.shape[0]])
		}
	}
	return part
}
