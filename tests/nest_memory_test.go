package tests

import (
	"fmt"
	"strings"
	"testing"
)

// neighbours are loops over what is often one range, and one of which may need what another trip of an earlier one sets.
func (w nestWriter) neighbours() string {
	var text strings.Builder
	nested := w.IntN(3) == 0
	for range 2 + w.IntN(2) {
		element := func() string {
			return fmt.Sprintf("%s(i%s, j%s)", w.pick("c", "c", "d", "r"), w.pick("", "", "", "", "", " - 1", " + 1"), w.pick("", "", "", "", " - 1", " + 1"))
		}
		body := w.pick(element()+" = "+element()+"/2 + 1", element()+" = "+element()+" + "+w.pick(element(), "s", "t", "k", "v(3)"),
			"t = "+element()+"\n"+element()+" = t + 2", "s = s + "+element(), "v(i) = "+element(), "k = i\n"+element()+" = k")
		loop := fmt.Sprintf("do i = %s\n%s\nend do\n", w.pick("1, n", "1, n", "1, n", "1, n", "1, n", "2, n", "1, k", "n, min(j, n)"), body)
		if nested {
			loop = fmt.Sprintf("do j = %s\n%send do\n", w.pick("1, n", "1, n", "1, n", "1, min(i, n)"), loop)
		}
		text.WriteString(loop)
	}
	return "k = 1\n" + text.String()
}

// columnsFrame has arrays whose columns are three long, and some that only seem so. y may be a view of x.
const columnsFrame = `block
real(8), target :: x(3, 0:42), z(-1:1, 0:42), tall(0:5, 0:42)
real(8), allocatable :: a(:, :)
real(8), pointer :: y(:, :)
x = g(1:3, [(mod(i, 30), i = 0, 42)]); z = x(3:1:-1, :) + 1; tall = transpose(h(:, 0:5))
allocate(a(%s, 0:42), source=2d0)
y(1:, 0:) => %s
%sg(:, 1:3) = transpose(x); g(:, 4:6) = transpose(z); h(:, 0:5) = transpose(tall); h(:, 6:8) = transpose(a(1:3, :))
end block
`

// columns is a loop around short ones that go down columns.
func (w nestWriter) columns() string {
	var body strings.Builder
	for range 1 + w.IntN(2) {
		row := w.pick("k", "k", "1:3")
		element := func() string {
			array, first := w.pick("x", "x", "x", "a", "a", "z", "y", "tall"), row
			if array == "z" {
				first = map[string]string{"k": "k - 2", "1:3": ":"}[row]
			}
			return fmt.Sprintf("%s(%s, %s)", array, first, w.pick("i", "i", "i", "i", "i", "i", "i", "i", "i + 1", "i - 1", "j"))
		}
		set := fmt.Sprintf("%s = %s/2 + %s\n", element(), element(), w.pick(element(), element(), "s", "q(j)", "q(j)", "x(2, j)", "i", "k", "x(1, i)"))
		if row == "k" {
			set = fmt.Sprintf("do k = %s\n%send do\n", w.pick("1, 3", "1, 3", "1, 3", "1, 3", "1, 2", "3, 1, -1"), set)
		}
		body.WriteString(set)
	}
	return fmt.Sprintf(columnsFrame, w.pick("3", "3", "4"), w.pick("x", "z", "tall(0:2, :)", "tall(::2, :)", "x(3:1:-1, :)"),
		fmt.Sprintf("do i = %s\n%send do\n", w.pick("1, 2*n", "1, 41", "5, n"), &body))
}

// bands is a loop along the second subscript, whose trips set elements that the next ones read.
func (w nestWriter) bands() string {
	element := func(row string) string {
		return fmt.Sprintf("%s(%s, %s)", w.pick("c", "c", "c", "c", "c", "c", "d", "r"), row, w.pick("i", "i", "i + 1", "i - 1", "i - 2", "i - 3", "k", "i", "i - 1", "j"))
	}
	body := "k = i + 1\n"
	for range 1 + w.IntN(4) {
		row := w.pick("1", "1", "2", "j", "j + 1", "n")
		body += w.pick(element(row)+" = "+element(row)+"/2 + "+element(w.pick(row, "2")), element(row)+" = "+element(row)+" - t", "t = "+element(row),
			"k = "+w.pick("i - 1", "3", "n"), "do m = 1, 3\n"+element("m")+" = "+element("m")+"/2 + 1\nend do", element("1:2")+" = "+element("1:2")+" + 3") + "\n"
	}
	return fmt.Sprintf("block\ninteger :: m\nm = 0\ndo j = 2, 3\ndo i = %s\n%send do\nend do\ns = m\nend block\n", w.pick("3, n", "3, n", "n, 3, -1", "4, n", "3, n, 2"), body)
}

// longRows is a stencil over rows that are long enough for their vectors to be aligned.
func (w nestWriter) longRows() string {
	kind, from, to := w.pick("real(8)", "real(4)", "integer(2)", "complex(8)"), w.pick("1", "2", "j", "n"), w.pick("300", "261", "250 + n")
	loop := w.pick(fmt.Sprintf("do j = 1, 3\ndo i = %s, %s\nk = i + j\na(i, j) = a(i, j) + b(i - 1, j) + b(i, j + 1) + k\nend do\nend do", from, to),
		fmt.Sprintf("a(%s:%s, 1:3) = a(%[1]s:%[2]s, 1:3) + b(%[1]s:%[2]s, 2:)", from, to))
	return fmt.Sprintf("block\n%s, allocatable :: a(:, :), b(:, :)\nallocate(a(%s, 4), b(0:319, 4))\na = 1\nb = reshape([(mod(i*i, 19), i = 1, 1280)], shape(b))\n"+
		"%s\ns = sum(real(a, 8)*spread([(j, j = 1, size(a, 1))], 2, 4))\nend block\n", kind, w.pick("320", "-3:316", "0:301"), loop)
}

// smallSystem computes a small local vector from the column before.
func (w nestWriter) smallSystem() string {
	term := func() string { return fmt.Sprintf("p(k, %d)*g(%s, i - 1)", w.IntN(9), w.pick("1", "2", "k", "k + 1")) }
	return fmt.Sprintf("block\nreal(8) :: b(0:9)\nb = 1\ndo i = 1, n\ndo k = 1, %s\nb(k) = %s + %s + %s + %s + %s + %s + %s\nend do\ng(0:9, i) = b\nend do\nend block\n",
		w.pick("4", "5", "7", "9"), w.pick("b(k)", "b(k)", "t", "b(k - 1)", "b(2)"), term(), term(), term(), term(), term(), term())
}

// TestFusedLoops checks that fusing loops changes no result.
func TestFusedLoops(t *testing.T) {
	compareLevels(t, "fused with", func(w nestWriter, _ int) string { return w.neighbours() })
}

// TestFlattenedColumns checks the same of running short columns as one loop.
func TestFlattenedColumns(t *testing.T) {
	compareLevels(t, "end to end", func(w nestWriter, _ int) string { return w.columns() })
}

// TestCarriedElements checks the same of keeping elements in registers, and of splitting a loop's first trips off as a vector.
func TestCarriedElements(t *testing.T) {
	compareLevels(t, "stay in registers", func(w nestWriter, i int) string {
		switch i % 6 {
		case 0:
			return w.longRows()
		case 1:
			return w.smallSystem()
		}
		return w.bands()
	})
}

// invariantsFrame has things to read that exist, and some that only a switch keeps the loop from reading.
const invariantsFrame = `block
type settings
  real(8) :: x, table(3)
  real(8), allocatable :: some(:), none(:)
  integer :: at
  logical :: on, off
end type
type(settings), target :: o, many(2)
type(settings), allocatable :: absent
real(8), pointer :: y
o = settings(3, [4, 5, 6], q(1:5), null(), 2, .true., .false.); many = o
y => %s
associate(z => %s)
do j = 1, 3
do i = %s
%send do
end do
end associate
s = o%%x + sum(o%%table) + sum(o%%some)
end block
`

// invariants is a loop with branches that read what is often the same in every trip.
func (w nestWriter) invariants() string {
	value := func() string {
		return w.pick("v(j)", "v(j + 1)", "v(k)", "d(j, k)", "c(2, j)", "r(3, j)", "o%x", "o%table(j)", "o%table(o%at)", "o%some(j)", "many(2)%some(min(j, k))", "y", "z", "t", "d(i, j)")
	}
	set := func() string {
		return w.pick("c(i, j)", "c(i, j)", "c(i, j)", "c(i, j)", "c(i, j)", "r(i, j)", "v(i)", "t", "g(i, o%at)") + " = " + value() + " + " + w.pick(value(), "i") + "\n"
	}
	var body string
	for range 1 + w.IntN(3) {
		test := w.pick("d(i, j) > 0", "d(i, j) > "+value(), "o%on", "o%on .and. d(i, j) < 3", "j > 1")
		body += w.pick(set(), "if ("+test+") "+set(), "if ("+test+") then\n"+set()+"else\n"+set()+"end if\n", "if ("+test+") cycle\n",
			"c(i, j) = merge("+value()+", "+value()+", "+test+")\n",
			"if ("+w.pick("o%off", "d(i, j) > 99", "o%off .and. d(i, j) > 0")+") c(i, j) = "+w.pick("o%none(j)", "absent%x", "absent%some(k)", "v(j + 10**8)", "many(k + 10**7)%some(1)")+"\n")
	}
	return fmt.Sprintf(invariantsFrame, w.pick("o%x", "c(3, 2)", "v(2)"), w.pick("o%x", "c(3, 2)", "v(2)", "o%table(1)"), w.pick("1, n", "1, n", "n, 1, -1", "7, n"), body)
}

// TestHoistedInvariants checks the same of reading before a loop what its branches read.
func TestHoistedInvariants(t *testing.T) {
	compareLevels(t, "read before the loop", func(w nestWriter, _ int) string { return w.invariants() })
}

// switchesFrame has arrays that exist only when their switches are on.
const switchesFrame = `block
real(8), allocatable :: some(:, :), none(:, :)
logical :: on, off, each(3)
on = n > 3; off = n > 20; each = [on, off, .true.]
if (on) some = h
do j = 1, 3
%s
%send do
end do
end block
`

// switches is a loop with conditions that are mostly the same in every trip, and scalars that pass across them.
func (w nestWriter) switches() string {
	concurrent := w.IntN(4) == 0
	scalar := func() string {
		if concurrent {
			return "g(i, j + 6)"
		}
		return w.pick("t", "t", "s")
	}
	set := func(array string) string {
		return fmt.Sprintf("%s = %s(i, j)/2 + %s\n", w.pick("g(i, j)", "g(i, j + 3)", "g(i, j)", scalar()), array, w.pick("g(i, j)", "i", scalar(), "h(i + 1, j)"))
	}
	body := w.pick("", scalar()+" = h(i, j)\n", scalar()+" = i\n")
	for range 1 + w.IntN(7) {
		with := w.pick("on", "allocated(some)", "each(1)", "n > 5", "on .and. h(i, j) > 0", "n > 8 .and. j /= 2")
		without := w.pick("off", "allocated(none)", "each(2)", "j > n + 3", "h(i, j) > 0 .and. off")
		body += w.pick(set("h"), "if ("+with+") "+set("some"), "if ("+without+") "+set("none"), "if ("+with+") then\n"+set("some")+"else\n"+set("h")+"end if\n",
			"if (h(i, j) < 1) then\nif ("+without+") "+set("none")+"end if\n")
	}
	if concurrent {
		return fmt.Sprintf(switchesFrame, "do concurrent (i = 1:2*n)", body)
	}
	return fmt.Sprintf(switchesFrame, "do i = "+w.pick("1, 2*n", "0, 41", "9, n", "2*n, 1, -1"), body)
}

// TestMovedSwitches checks the same of testing such conditions outside the loop.
func TestMovedSwitches(t *testing.T) {
	compareLevels(t, "tested outside the loop", func(w nestWriter, _ int) string { return w.switches() })
}

// costlyBranches is a loop with branches that divide a lot, and that few, many or no trips take. Its quotients are exact.
func (w nestWriter) costlyBranches() string {
	value := func() string { return w.pick("h(i, j)", "g(i, j)", "t", "t", "i", "h(i + 1, j)", "g(i, j + 3)") }
	set := func(divisions int) string {
		return w.pick("g(i, j)", "g(i, j)", "g(i, j + 3)", "t", "s") + " = " + value() + " + " + value() + strings.Repeat("/q(j)", divisions) + "\n"
	}
	body := w.pick("", "t = h(i, j)\n", "t = h(i, j)\n", "t = i\n")
	for range 1 + w.IntN(3) {
		test := w.pick("h(i, j) > 0", "h(i, j) > 99", "i == 7", "g(i, j) < t", "j == 2")
		body += w.pick("", set(0)) + "if (" + test + ") then\n" + set(3) + set(3) + w.pick("", "else\n"+set(0), "else\n"+set(6)) + "end if\n"
	}
	return fmt.Sprintf("do j = 1, 3\ndo i = %s\n%send do\nend do\n", w.pick("1, 2*n", "0, 41", "9, n"), body)
}

// TestSkippedBranches checks the same of leaving out a branch for a block of trips.
func TestSkippedBranches(t *testing.T) {
	compareLevels(t, "costly branch", func(w nestWriter, _ int) string { return w.costlyBranches() })
}
