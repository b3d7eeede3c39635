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
