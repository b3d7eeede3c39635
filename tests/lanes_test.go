package tests

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
)

// layouts has arrays of many layouts, and folds them all into one number.
const layouts = `module layouts
  implicit none
  type pair
    real(8) :: x, y
  end type
  type body
    real(8) :: at(3), v(0:2), mass
    integer :: id
  end type
  type tuple
    real :: f(3)
    integer :: id
  end type
  real(8), target :: a(-9:250), b(-9:250), e(3, -9:250)
  real(8), allocatable :: w(:, :)
  real(8), pointer :: z(:), among
  real :: f(-9:250)
  integer :: ia(-9:250), ib(-9:250), far(2)
  integer(8) :: big(-9:250)
  complex(8) :: y(-9:250), rows(9, -9:250), u
  complex :: ys(-9:250)
  type(pair) :: pairs(-9:250)
  type(body) :: bodies(-9:250)
  type(tuple) :: tuples(-9:250)
contains
  subroutine fill(n)
    integer :: n, i
    ia = [(1 + mod(i*i, 41), i = -9, 250)]; ib = ia(250:-9:-1); big = ia + 5; far = [n - 8, n + 1]
    a = ia/4d0; b = ib - 20; f = ia - ib; y = cmplx(a, b, 8); e = spread(a, 1, 3) + spread([1, 2, 3], 2, 260)
    ys = conjg(y); u = 1; among => a(12); rows = spread(y, 1, 9)
    if (allocated(w)) deallocate (w)
    allocate (w(n, -9:250)); w = spread(b, 1, n)
    do i = -9, 250
      pairs(i) = pair(b(i), i); bodies(i) = body(e(:, i), [1d0*i, a(i), b(i)], 2, ia(i)); tuples(i) = tuple([1.0*i, f(i), 3.0], ib(i))
    end do
  end subroutine
  integer function folded()
    integer, allocatable :: bits(:)
    integer :: i
    bits = transfer([a, b, e, w, 1d0*f, 1d0*ib, 1d0*big, y%re, y%im, 1d0*ys%re, 1d0*ys%im, rows%re, rows%im, u%re, u%im, &
      pairs%x, pairs%y, bodies%mass, 1d0*bodies%id, 1d0*tuples%id, &
      (bodies(i)%at, bodies(i)%v, 1d0*tuples(i)%f, i = -9, 250)], [0])
    folded = iparity(ishftc(bits, mod([(i, i = 1, size(bits))], 31)))
  end function
end module
`

const lanesFrame = `block
use layouts
integer :: m
call fill(n)
%s
do m = 5*n - 14, 5*n - 10
%send do
k = folded()
end block
`

// place is a subscript between -9 and 250, for an index between 1 and 65.
func (w nestWriter) place(usual string) string {
	if w.IntN(3) > 0 {
		return usual + w.pick("", "", "", "", " + 1", " - 1")
	}
	return w.pick("i", "i", "2*i", "2*i + 1", "3*i - 2", "70 - i", "140 - 2*i", "i + 9", "i + far(1)", "i + far(2)", "i + n", "i*(n/5)", "ia(i)", "j", "7")
}

func (w nestWriter) lanesElement(arrays []string, usual string) string {
	return fmt.Sprintf(w.pick(arrays...), w.place(usual))
}

func (w nestWriter) complexStatements(usual string) string {
	number := func() string { return w.lanesElement([]string{"y(%s)", "ys(%s)", "rows(2, %s)"}, usual) }
	value := func() string {
		return fmt.Sprintf(w.pick("%s*(0.5, -0.25) + %s/4", "conjg(%s)/(2, 1) - %s/2", "cmplx(aimag(%s), real(%s/2), 8)", "(%s - b(ia(i)) + %s)/2"), number(), number())
	}
	if w.IntN(3) == 0 {
		return fmt.Sprintf("u = %s\n%s = -u\na(i) = u%%re - aimag(u)\n", value(), number())
	}
	return fmt.Sprintf("%s = %s\n", number(), value())
}

// lanesLoop is a few assignments among some of the arrays. All its products are exact.
func (w nestWriter) lanesLoop() string {
	families := [][]string{
		{"a(%s)"}, {"a(%s)", "b(%s)", "z(%s)"}, {"f(%s)"}, {"ib(%s)", "big(%s)"}, {"y(%s)%%re", "y(%s)%%im"}, {"pairs(%s)%%x", "pairs(%s)%%y"},
		{"e(1, %s)", "e(2, %s)", "e(3, %s)"}, {"w(1, %s)", "w(3, %s)"}, {"tuples(%s)%%f(1)", "tuples(%s)%%f(3)", "tuples(%s)%%id"},
		{"bodies(%s)%%at(1)", "bodies(%s)%%at(3)", "bodies(%s)%%v(0)", "bodies(%s)%%v(2)", "bodies(%s)%%mass", "bodies(%s)%%id"},
	}
	targets, others := families[w.IntN(len(families))], families[w.IntN(len(families))]
	usual := w.pick("i", "i", "i", "2*i", "70 - i")
	term := func() string {
		return w.pick(w.lanesElement(targets, usual), w.lanesElement(others, usual), w.lanesElement(others, "i"), w.pick("s", "i", "0.5", "among", w.lanesElement(others, "i")))
	}
	value := func() string {
		return fmt.Sprintf(w.pick("%[1]s + 0*n", "(%s + %s)/4", "%s/2 - %s/4", "%s/(1.5d0 + abs(%s))", "max(1d0*%s, 1d0*%s)", "sqrt(abs(%s - %s + 0d0))", "int(%s/2.0) - 1", "mod(int(%s), 7) + int(%s)/3")+"%.0[3]s", term(), term(), "")
	}
	var body strings.Builder
	body.WriteString(w.pick("", "", "j = ia(i)\n", "j = i + 2\n", "j = 2*i + n\n") + w.pick("", "s = "+value()+"\n"))
	for range 1 + w.IntN(3) {
		fmt.Fprintf(&body, "%s = %s\n", w.lanesElement(targets, usual), value())
	}
	if w.IntN(4) == 0 {
		body.Reset()
		body.WriteString(w.complexStatements(usual))
	} else if w.IntN(8) == 0 {
		fmt.Fprintf(&body, "t = t/2 + %s\nj = ia(i + 1)\n", term())
	}
	loop := fmt.Sprintf("j = 3\ndo i = %s\n%send do\nc(m/5, mod(m, 5)) = i + j + s\n", w.pick("1, m", "1, m", "m, 1, -1", "m, 2, -1", "1, m, 2", "m, 1, -3"), &body)
	if w.IntN(6) == 0 {
		loop += fmt.Sprintf("t = t + %s\n", w.pick("sum(bodies(1:m)%id*aint(w(2, 1:m)/1d9))", "maxval(bodies(1:m)%mass)", "sum(aint(w(1, 1:m))/4)", "minval(w(3, 2:m) - e(1, 2:m))"))
	}
	return fmt.Sprintf(lanesFrame, "z(-9:) => "+w.pick("a", "b", "e(2, :)", "a(250:-9:-1)"), loop)
}

// TestLoopsInLanes checks that the vectors which Ferry writes itself change no result, where the machine has wide ones.
func TestLoopsInLanes(t *testing.T) {
	remark := ""
	if cpu.X86.HasAVX2 {
		remark = "moved in pieces"
	}
	compareLevelsWith(t, layouts, remark, func(w nestWriter, _ int) string { return w.lanesLoop() })
}
