package tests

import (
	"fmt"
	"strings"
	"testing"
)

// statementsFrame has allocatables that may get a new shape, and a pointer that may lead anywhere in c.
const statementsFrame = `block
real(8), allocatable :: a(:, :), b(:, :)
real(8), pointer :: y(:, :)
integer :: at(17, 17)
allocate(a(%s), source=3d0)
b = d(1:n, 1:n) + 1
at = 2
y => %s
%ss = lbound(a, 1); t = ubound(b, 2); k = sum(at)
h(26:25 + size(a, 1), :size(a, 2) - 1) = a; h(26:25 + size(b, 1), 17:16 + size(b, 2)) = b
end block
`

// arrayStatements are assignments of two shapes, some of which read what another sets, in step or not.
func (w nestWriter) arrayStatements() string {
	var text strings.Builder
	whole, sizeOfA := w.IntN(2) == 0, w.pick("n, n", "0:16, 17", "2, 2")
	shapes := map[string]string{"a": map[string]string{"n, n": "part", "0:16, 17": "whole"}[sizeOfA], "b": "part"}
	for range 2 + w.IntN(5) {
		whole = whole != (w.IntN(6) == 0)
		shape, arrays := "whole", []string{"c", "c", "d", "d", "r", "at", "c(16:0:-1, :)", "g(0:16, 0:16)"}
		if !whole {
			shape, arrays = "part", []string{"c(1:n, 1:n)", "c(1:n, 1:n)", "d(1:n, 1:n)", "d(2:n + 1, 1:n)", "y", "g(1:n, 1:n)", "h(at(1, 1):at(1, 1) + n - 1, 1:n)"}
		}
		to := w.pick(append(arrays, "a", "b")...)
		for _, name := range []string{"a", "b"} {
			if shapes[name] == shape {
				arrays = append(arrays, name, name)
			}
		}
		if shapes[to] = shape; to == "at" {
			fmt.Fprintf(&text, "at = 1 + min(9d0, abs(%s + 0d0))\n", w.pick(arrays...))
		} else {
			fmt.Fprintf(&text, "%s = %s%s\n", to, w.pick(arrays...), w.pick("", " + 1", "/2 + "+w.pick(arrays...), " - "+w.pick(arrays...), " + c(2, 2)", " + s"))
		}
	}
	return fmt.Sprintf(statementsFrame, sizeOfA, w.pick("c(1:n, 1:n)", "c(0:n - 1, 1:n)", "d(1:n, n:1:-1)"), &text)
}

// TestFusedStatements checks that running array assignments as one loop changes no result.
func TestFusedStatements(t *testing.T) {
	compareLevels(t, "fused with the statement", func(w nestWriter, _ int) string { return w.arrayStatements() })
}

// stridedFrame has columns that LLVM cannot tell apart, of elements whose parts it loads and stores together.
const stridedFrame = `block
type pair
real(8) :: x, y
end type
%s
k = n/99 + 1
do i = 1, 3; do j = 1, 5*n
%s
end do; end do
%s
do i = 1, 3; do j = 1, 5*n
s = s + mod(i*j, 11)*(%s)
end do; end do
end block
`

// stridedStatements come back to elements that they have set, in one loop or as array assignments.
func (w nestWriter) stridedStatements() string {
	form := []struct {
		declaration, opening, closing string
		parts                         []string
	}{
		{"complex(8) :: z(5*n, 3)", "", "", []string{"z(@)%re", "z(@)%im", "z(@)", "z(@)"}},
		{"real(8) :: e(2, 5*n, 3)", "", "", []string{"e(1, @)", "e(2, @)"}},
		{"type(pair) :: u(5*n, 3)", "", "", []string{"u(@)%x", "u(@)%y"}},
		{"real(8) :: e(2, 5*n, 3)", "associate (x => e(1, :, :), y => e(2, :, :))\n", "end associate", []string{"e(1, @)", "e(2, @)", "x(@)", "y(@)", "x(@)", "y(@)"}},
	}[w.IntN(4)]
	loop, row, end := w.pick("", "do j = 1, 5*n\n", "do concurrent (j = 1:5*n)\n"), "j", "end do\n"
	if loop == "" {
		row, end = ":", ""
	}
	element := func() string {
		return strings.ReplaceAll(w.pick(form.parts...), "@", row+", k"+w.pick("", " + 1", " + 2"))
	}
	for range 3 + w.IntN(3) {
		loop += element() + " = " + element() + w.pick(" + 1", " + "+element(), " - "+element()) + "\n"
	}
	first, second := strings.ReplaceAll(form.parts[0], "@", "j, i"), strings.ReplaceAll(form.parts[1], "@", "j, i")
	return fmt.Sprintf(stridedFrame, form.declaration, first+" = mod(j*j, 23); "+second+" = i + j", form.opening+loop+end+form.closing, first+" + 3*"+second)
}

// TestStridedStatements checks that the statements of a vector loop keep their order.
func TestStridedStatements(t *testing.T) {
	compareLevels(t, "fused with the statement", func(w nestWriter, _ int) string { return w.stridedStatements() })
}
