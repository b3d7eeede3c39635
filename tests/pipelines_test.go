package tests

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// pipelinesFrame has arrays whose rows are far apart, so that they count as large though little of them is used.
const pipelinesFrame = `module data
  implicit none
  integer, dimension(0:16383, -9:420), target :: a, b, c, d
  integer, pointer :: r(:, :)
  integer :: v(-9:420), n, s, t
  logical :: on
end module
%s
use data
implicit none
integer :: i, j, k
r(0:, -9:) => c
do n = 397, 400, 3
on = n == 400
%s
end do
contains
subroutine reset()
  do j = -9, 420
    a(:11, j) = [(i + j*j, i = 0, 11)]; b(:11, j) = 3*a(:11, j); c(:11, j) = j; d(:11, j) = 1 - j; v(j) = mod(j*j, 7)
  end do
  s = 1; t = 2
end subroutine
subroutine show()
  k = 0
  do j = -9, 420
    k = ishftc(k, 1) + iparity(iand([a(:11, j), 3*b(:11, j), 5*c(:11, j), 7*d(:11, j), v(j)], 65535))
    k = iand(k, 2**28 - 1) + mod(k, 1009)
  end do
  print *, k, s, t
end subroutine
end
`

func (w nestWriter) row() string {
	if w.IntN(16) == 0 {
		return w.pick("j + 9", "n + 1 - j", "modulo(j, n) + 1", "7", "j + v(j)", "min(j, 99)", "max(j, n/2)", "j/2 + 1")
	}
	return w.pick("j", "j", "j", "j", "j + 1", "j - 1", "j + 2", "j - 3", "min(j + 1, n)", "max(1, j - 2)", "merge(j + 1, j - 1, i > 2)", "k")
}

// kernel returns the loops of a stencil whose iterations are independent, and the clauses that they need.
func (w nestWriter) kernel() (loops, clauses string) {
	names := w.Perm(4)
	to, from := string("abcd"[names[0]]), func() string { return string("abcd"[names[1+w.IntN(3)]]) }
	other := from()
	if to != "c" && w.IntN(20) == 0 {
		other = "r"
	}
	result := fmt.Sprintf("%s(i, %s)", to, w.pick("j", "j", "j", "j + 1", "j - 1"))
	body := w.pick("k = j", "k = j + 1; if (v(1) > i) k = j - 2", "k = j - 1; k = k + 2", "do k = j - 1, j + 1; end do", "k = j + 1")
	body += fmt.Sprintf("\n%s = iand(3*%[1]s + %s(i + 1, %s) + 5*%s(i - 1, %s)%s, 65535)\n", result, from(), w.row(), other, w.row(), w.pick("", "", "", "", " + t", " + v(j)"))
	if clauses = "private(k)"; w.IntN(4) == 0 {
		total := w.pick("s", "s", "t")
		body, clauses = strings.ReplaceAll(body, " + t,", ",")+total+" = "+total+" + iand("+result+", 7)\n", clauses+" reduction(+:"+total+")"
	}
	return fmt.Sprintf("do j = %s\ndo i = 1, 10\n%send do\nend do\n", w.pick("1, n", "1, n", "1, n", "1, n", "2, n - 1", "0, n + 2", "3, n", "1, n", "1, n/2", "n, 1, -1"), body), clauses
}

// construct holds one kernel or several, or is what may stand between two.
func (w nestWriter) construct() string {
	several := func(directive string) (text string) {
		for range 1 + w.IntN(3) {
			loops, clauses := w.kernel()
			text += fmt.Sprintf(w.pick("%s", "%s", "%s", "if (on) then\n%send if\n"), directive+" "+clauses+"\n"+loops)
		}
		return text
	}
	switch w.IntN(12) {
	case 0:
		return "!$omp parallel\n" + several("!$omp do") + "!$omp end parallel\n"
	case 1:
		return "!$acc kernels\n" + several("!$acc loop independent") + "!$acc end kernels\n"
	case 2:
		return "!$acc kernels\n" + w.pick("a(1:5, 1:n) = b(2:6, 2:n + 1)", "b(1:5, 2:n) = a(1:5, 1:n - 1)/2", "d(0:3, 1:n) = c(1:4, 1:n) + 1") + "\n!$acc end kernels\n"
	case 3:
		return w.pick("s = 0\n", "s = 0\n", "t = 3\n", "t = s\n", "a(2, 50) = 9\n", "!$acc wait\n")
	case 4:
		return fmt.Sprintf("if (%s) then\n%selse\n%send if\n", w.pick("on", "on", "mod(a(2, 300), 2) == 0", "mod(s, 2) == 0"), w.construct(), w.construct())
	}
	loops, clauses := w.kernel()
	return w.pick("!$acc parallel loop", "!$acc parallel loop async", "!$omp parallel do", "!$omp target teams distribute parallel do") +
		w.pick(" ", " collapse(2) ") + clauses + "\n" + loops
}

// TestPipelines checks that kernels which go through their arrays together give what they do without directives.
func TestPipelines(t *testing.T) {
	for seed := range *nestSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w, dir := nestWriter{rand.New(rand.NewPCG(seed, 1))}, t.TempDir()
			var steps, calls strings.Builder
			for i := range 20 {
				fmt.Fprintf(&steps, "subroutine step%d()\nuse data\nimplicit none\ninteger :: i, j, k\n%s!$acc wait\nend\n", i, w.construct()+w.construct()+w.construct()+w.construct())
				fmt.Fprintf(&calls, "call reset(); call step%d(); call step%[1]d(); call show()\n", i)
			}
			text := fmt.Sprintf(pipelinesFrame, &steps, &calls)
			if err := os.WriteFile(filepath.Join(dir, "steps.f90"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			plain := execute(t, dir, nil, compiler(t), "steps.f90", "-o", "plain")
			built := execute(t, dir, []string{"FERRY_VERIFY=1"}, compiler(t), "-O3", "-march=native", "-fopenacc", "-fopenmp", "-fopt-info", "steps.f90")
			if plain.status != 0 || built.status != 0 || !strings.Contains(built.stderr, "large arrays together") {
				t.Fatalf("%s%s\n%s", plain.stderr, built.stderr, text)
			}
			want := execute(t, dir, nil, "./plain").stdout
			for _, threads := range []string{"1", "2", "5"} {
				if got := execute(t, dir, []string{"OMP_NUM_THREADS=" + threads, "FERRY_DEVICE=host"}, "./a.out"); got.stdout != want || want == "" {
					t.Fatalf("%s threads: got\n%s%swant\n%s%s", threads, got.stdout, got.stderr, want, text)
				}
			}
		})
	}
}
