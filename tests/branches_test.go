package tests

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
)

// walks has arrays in which few elements stand out, so that a search goes far.
const walks = `module walks
  implicit none
  type list
    integer, allocatable :: keys(:)
  end type
  real(8), target :: a(-9:250), b(-9:250)
  real(8), allocatable :: w(:, :)
  real(8), pointer :: z(:), among
  real :: f(-9:250)
  integer :: ia(-9:250), ib(-9:250)
  integer(1) :: bytes(-9:250)
  integer(8) :: big(-9:250)
  logical :: la(-9:250)
  type(list) :: held
contains
  subroutine fill(m)
    integer :: m, i
    ia = [(2 + mod(i*i, 5), i = -9, 250)]; ib = ia + 1
    ia(1 + mod(37*m, 240)) = 0; ib(1 + mod(59*m, 240)) = -1; ia(1 + mod(101*m, 240)) = 9
    a = ia; b = ib; f = -ia; bytes = int(ib, 1); big = ia; la = ia == 0; held%keys = ib(1:); among => a(120); z(-9:) => a
    if (mod(m, 5) == 0) a(1 + mod(83*m, 240)) = transfer(merge(-1_8, huge(1_8), mod(m, 2) == 0), 1d0)
    if (.not. allocated(w)) allocate (w(-9:250, 2))
    w(:, 1) = a; w(:, 2) = b
  end subroutine
  integer function folded()
    integer :: i
    where (a /= a) a = 77
    where (b /= b) b = 77
    where (w /= w) w = 77
    folded = iparity(ishftc(transfer([a, b, w, 1d0*f, 1d0*ia, 1d0*ib, 1d0*bytes, 1d0*big], [0]), mod([(i, i = 1, 18*260)], 31)))
  end function
end module
`

const walkFrame = `block
use walks
integer :: m, lo, hi, hash
integer(%s) :: p
hash = 0
do m = 12*n, 12*n + 11
call fill(m)
lo = 3 + mod(m*m, 31); hi = 245 - mod(m, 4)*mod(7*m, 80); s = mod(m, 3); j = mod(m, 3)
%s
hash = ieor(ishftc(hash, 5), ieor(folded(), int(p)))
end do
k = hash
end block
`

func (w nestWriter) walkElement(arrays ...string) string {
	return fmt.Sprintf(w.pick(arrays...), w.pick("p", "p", "p", "p", "p + 1", "p - 1", "p + 2", "p + j"))
}

// walkExit is a condition that seldom holds.
func (w nestWriter) walkExit(reals, integers []string) string {
	x, i := w.walkElement(reals...), w.walkElement(integers...)
	return w.pick(x+" <= s", x+" < s", "s >= "+x, ".not. "+x+" > s", x+" == -0d0", "abs("+x+") > 8", "-"+x+" > -1", x+" > among + 3", x+" > b(7)",
		x+" > "+w.walkElement("b(%s)"), "f(p) >= 0", i+" == 0", i+" < j", "iand("+i+", 8) /= 0", i+" > p", i+" == ib(p)", "la(p)", "la(p) .neqv. la(p + 1)")
}

// walk is a loop that moves elements until one of its tests holds, or its index reaches a limit.
func (w nestWriter) walk() string {
	reals := [][]string{{"a(%s)"}, {"a(%s)", "b(%s)", "z(%s)"}, {"w(%s, 1)", "w(%s, 2)"}}[w.IntN(3)]
	integers := [][]string{{"ia(%s)"}, {"ia(%s)", "ib(%s)"}, {"bytes(%s)"}, {"big(%s)"}, {"held%%keys(%s)"}}[w.IntN(5)]
	exit := func() string {
		one, other := w.walkExit(reals, integers), w.walkExit(reals, integers)
		return w.pick(one, one, one, fmt.Sprintf("(%s) .or. (%s)", one, other), fmt.Sprintf("(%s) .and. (%s)", one, w.pick(other, "p > 99")))
	}
	var parts []string
	for range w.IntN(2) + 1 {
		parts = append(parts, fmt.Sprintf(w.pick("if (%s) exit\n", "if (%s) then\nhash = hash + 1\nexit\nend if\n"), exit()))
	}
	for range w.IntN(3) {
		family := [][]string{reals, integers}[w.IntN(2)]
		parts = append(parts, fmt.Sprintf("%s = %s\n", w.walkElement(family...), w.pick(w.walkElement(family...), w.walkElement(family...), "j", "mod(p, 9_1)")))
	}
	if w.IntN(3) == 0 {
		w.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	}
	body := strings.Join(parts, "")
	first, last, step, within, beyond := "lo", "hi", "+ 1", w.pick("p <= hi", "p < hi", "hi > p"), w.pick("p > hi", "hi <= p")
	if w.IntN(2) == 0 {
		first, last, step, within, beyond = "hi", "lo", "- 1", w.pick("p >= lo", "p > lo", "lo <= p"), w.pick("p < lo", ".not. p > lo")
	}
	while := func(head string) string {
		return fmt.Sprintf("p = %s\n%s\n%sp = p %s\nend do", first, head, body, step)
	}
	counted := fmt.Sprintf("do p = %s, %s, %s\n%send do", first, last, step, body)
	return fmt.Sprintf(walkFrame, w.pick("4", "4", "8"), w.pick(counted, counted, while("do while ("+within+")"), while("do while (.not. ("+beyond+"))"),
		while(fmt.Sprintf("do while (%s .and. .not. (%s))", within, exit())), while(fmt.Sprintf("do while (.not. (%s) .and. %s)", exit(), within))))
}

// TestWalks checks that testing a loop's exits ahead of its work changes no result, where the machine has wide vectors.
func TestWalks(t *testing.T) {
	remark := ""
	if cpu.X86.HasAVX2 {
		remark = "none of them leaves"
	}
	compareLevelsWith(t, walks, remark, func(w nestWriter, _ int) string { return w.walk() })
}

// upwind is a loop whose branches read elements near each other.
func (w nestWriter) upwind() string {
	arrays := [][]string{{"b(%s)"}, {"b(%s)", "z(%s)", "w(%s, 2)"}, {"w(%s, 1)", "w(%s, 2)"}, {"ib(%s)", "f(%s)"}, {"held%%keys(%s)"}}[w.IntN(5)]
	element := func() string { return w.walkElement(arrays...) }
	target, test := w.pick("a(p)", "a(p)", "w(p, 1)", "ia(p)"), w.pick("ia(p) > 3", "mod(p, 3_1) == 0", element()+" > 4")
	body := w.pick(
		fmt.Sprintf("if (%s) then\n%s = %s - %s\nelse\n%[2]s = %[5]s\nend if", test, target, element(), element(), element()),
		fmt.Sprintf("%s = %s\nif (%s) %[1]s = %[4]s/2 + %[5]s", target, element(), test, element(), element()),
		fmt.Sprintf("if (%s) cycle\n%s = merge(1d0*%s, 1d0*%s, la(p + 1))", test, target, element(), element()),
		fmt.Sprintf("if (%s) then\n%s = %s\nbig(p) = %s\nelse\n%[2]s = 1\nbig(p) = %[5]s\nend if", test, target, element(), w.pick(target, element()), w.pick(target, "2")),
		fmt.Sprintf("%s = merge(1d0*%s, 1d0*%s, %s) + %s", target, element(), element(), test, element()))
	return fmt.Sprintf(walkFrame, w.pick("4", "8"), fmt.Sprintf("where (a /= a) a = 1\nw(:, 1) = a\ndo p = %s\n%s\nend do", w.pick("lo, hi", "hi, lo, -1"), body))
}

// TestUpwindLoops checks the same of reading the neighbours of an element before the branches that use them.
func TestUpwindLoops(t *testing.T) {
	remark := ""
	if cpu.X86.HasAVX2 {
		remark = "without a mask"
	}
	compareLevelsWith(t, walks, remark, func(w nestWriter, _ int) string { return w.upwind() })
}
