package tests

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
)

var nestSeeds = flag.Uint64("nest-seeds", 2, "how many seeds the tests of loops try")

// nestsFrame has products only with p and q, which hold powers of two, so that fusing them changes no bit.
const nestsFrame = `module data
  implicit none
  real(8) :: p(0:16, 0:16), q(0:16)
  real(8), target :: c(0:16, 0:16), d(0:16, 0:16), v(0:16)
  real(8), pointer :: r(:, :)
  real(8) :: g(0:42, 0:33), h(0:42, 0:33)
  integer :: n
  integer, parameter :: steps(-2:3) = [1, 0, -1, 2, -2, 0]
contains
  pure integer function climbs(from, most)
    real(8), intent(in) :: from
    integer, intent(in) :: most
    real(8) :: height
    height = abs(from)
    do climbs = 1, most
      height = height + height/2 + 1
      if (height > 99) return
    end do
    climbs = 0
  end function
end module
%s
use data
implicit none
integer :: i, j
do n = 3, 15, 6
%s
end do
contains
subroutine reset()
  p = reshape([((-0.5d0)**(2 + mod(i*i, 7)/3), i = 1, 289)], shape(p)); q = p(:, 3)
  c = reshape([(mod(i*i, 31) - 9, i = 1, 289)], shape(c)); d = transpose(c) + 1; v = c(:, 5)
  g = reshape([(mod(i*i, 37)/3d0 - 4, i = 1, size(g))], shape(g)); h = cshift(g, 5) + 1
  r(0:, 0:) => c
end subroutine
end
`

const nestFrame = `subroutine nest%d()
use data
implicit none
integer :: i, j, k
real(8) :: s, t
i = 1; j = 2; k = 3; s = 5; t = 7
%sprint *, %[1]d, i, j, k, s, t, iparity(ishftc(transfer([c, d, v, g, h], [0_8]), mod([(i, i = 1, 3519)], 61)))
end
`

// nestWriter makes nests that look like matrix products, and often have a dependence that forbids reordering them.
type nestWriter struct{ *rand.Rand }

func (w nestWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w nestWriter) subscript(indices []string) string {
	return w.pick(indices...) + w.pick("", "", "", "", "", "", "", "", "", "", " + 1", " - 1")
}

func (w nestWriter) element(matrix, vector string, indices []string) string {
	if w.IntN(4) == 0 {
		return fmt.Sprintf("%s(%s)", vector, w.subscript(indices))
	}
	return fmt.Sprintf("%s(%s, %s)", matrix, w.subscript(indices), w.subscript(indices))
}

func (w nestWriter) variable(indices []string) string {
	return w.pick("s", "t", w.element(w.pick("c", "c", "c", "d", "d", "r"), "v", indices), w.element("c", "v", indices))
}

func (w nestWriter) update(indices []string) string {
	to, factor := w.variable(indices), w.element("p", "q", indices)
	if w.IntN(5) == 0 {
		j := w.subscript(indices)
		return fmt.Sprintf("%s = %[1]s + p(:, %s)*%s\n", w.pick("v", "c(:, "+j+")"), w.subscript(indices), w.pick("t", factor))
	}
	return fmt.Sprintf("%s = %[1]s + %s*%s\n", to, factor, w.pick(w.element("p", "q", indices), w.element("d", "q", indices), "t", w.variable(indices)))
}

// aside is what stands before or after an inner loop.
func (w nestWriter) aside(indices []string) string {
	element := w.element("d", "v", indices)
	return w.pick("", "", "", "s = 0\n", "s = 0\nt = "+element+"\n", "t = "+w.element("p", "q", indices)+"\n", element+" = s\n",
		"if ("+w.pick("n > 7", element+" > 3", indices[0]+" < 7")+") "+w.pick("s", "t")+" = "+element+"\n")
}

func (w nestWriter) nest(indices []string, depth int) string {
	index := []string{"j", "k", "i"}[len(indices)]
	limits := w.pick("1, n", "1, n", "1, n", "1, n", "2, n - 1", "n, 1, -1", "1, n, 2", "1, "+w.pick(append(indices, "n - 3")...))
	indices = append(indices[:len(indices):len(indices)], index)
	body := w.update(indices)
	if depth > 1 {
		body = w.aside(indices) + w.nest(indices, depth-1) + w.aside(indices)
	} else if w.IntN(4) == 0 {
		body += w.update(indices)
	}
	return fmt.Sprintf("do %s = %s\n%send do\n", index, limits, body)
}

// shifted is an integer near the index i.
func (w nestWriter) shifted() string {
	return w.pick("i", "i + 1", "i - 1", "i - 2", "i + n", "n + i - 2", "i + j", "i - j", "i + steps(j)", "k + 1", "k - 1", "k")
}

// wrapped is a subscript that stays within the arrays whatever the index is.
func (w nestWriter) wrapped() string {
	x := w.shifted()
	return fmt.Sprintf(w.pick("modulo(%s, n) + 1", "abs(mod(%s, n))", "mod(%s, n) + 16", "modulo(%s, 16)", "modulo(%s, 17)", "iand(%s, 15)",
		"min(max(%s, 1), n)", "max(0, min(size(q) - 1, %s))", "merge(1, min(16, max(0, %s)), %[1]s == n)", "merge(max(%s, 0), n, %[1]s < n)",
		"merge(n, %s, %[1]s < 1 .or. %[1]s > n)", "merge(%s, 3, %[1]s >= 0 .and. .not. %[1]s > 16)"), x)
}

// edgeLoop has subscripts that wrap around or stick at a limit, and keeps an extreme.
func (w nestWriter) edgeLoop() string {
	var body strings.Builder
	for range 1 + w.IntN(4) {
		element := fmt.Sprintf("%s(min(%s, 16), 3)", w.pick("c", "d", "p", "r"), w.wrapped())
		statement := w.pick("k = "+w.shifted(), "k = "+w.wrapped(), "k = i + 1; if (k > n) k = 1", "if (i == 1) then; k = n; else; k = i - 1; end if",
			"if (i /= n) then; k = i + 1; else; k = 2; end if", "if ("+element+" > 9) k = 4", "if ("+element+" > 12) cycle",
			"s = max(s, "+element+")", "t = min("+element+", t)", "if (abs("+element+") > s) s = abs("+element+")", "t = t/2 + s",
			"v(modulo(i, 17)) = "+element, "c(modulo(k, n), 3) = "+element+" + 1", "d(iand(i, 15), 5) = "+element+" + k")
		if w.IntN(4) == 0 {
			statement = fmt.Sprintf("do j = %s\n%s\nend do", w.pick("-1, 1", "0, 2", "0, n/7", "2, 0, -1"), statement)
		}
		body.WriteString(statement + "\n")
	}
	return fmt.Sprintf("do i = %s\n%send do\n", w.pick("1, n", "1, n", "0, n + 1", "-n, 3*n", "n, 2*n", "n, 4", "-20, 20"), &body)
}

// near is an element beside the one that a sweep over i and j has come to.
func (w nestWriter) near(array string) string {
	return fmt.Sprintf("%s(i%s, j%s)", array, w.pick("", "", " - 1", " - 1", " + 1", " + 2"), w.pick("", "", "", " - 1", " + 1"))
}

// sweep is a nest whose inner loop waits for its last trip, and may need the rows before it too.
func (w nestWriter) sweep() string {
	body := fmt.Sprintf("g(i, j) = (g(i %s 1, j) + %s)/2\n", w.pick("-", "+"), w.near(w.pick("g", "g", "h")))
	for range w.IntN(3) {
		x := w.near(w.pick("g", "h"))
		statement := w.pick("t = "+x+"\nh(i, j) = t/2", "s = s + "+x, "if ("+x+" > 2) s = s - "+x+" + 1", "t = max(t, "+x+")", "t = t/2 + "+x,
			w.near("h")+" = "+x+"/4", "if ("+x+" > 3) t = "+x, "v(3) = v(3) + sqrt(abs("+x+"))/3", "v(1:3) = v(1:3) + q(1:3)/(1 + abs("+x+"))", "k = i + j",
			"g(i, 2) = "+x, "k = mod(i*j, 5)\nif ("+x+" > 1) d(k, 1) = d(k, 1) + i - anint(exp(h(0, 0))/1d9 + "+x+")", "if ("+x+" > 4) cycle")
		body = w.pick(body+statement+"\n", statement+"\n"+body)
	}
	limits := func() string { return w.pick("1, 2*n", "1, 2*n", "2*n, 1, -1", "3, 31") }
	return fmt.Sprintf("do j = %s\n%sdo i = %s\n%send do\nend do\n", limits(), w.pick("", "", "", "t = j\n"), limits(), body)
}

// search is a loop around one that ends when a value has come far enough.
func (w nestWriter) search() string {
	step := w.pick("t = t + t/2 + 1", "t = t/2 + h(i, 2) + 9", "z = z + (z + (1, 2))/2\nt = t + aimag(z)/4 + 1",
		"t = t + 3\nif (t < 9) cycle\nt = t + t/4 - 1", "t = t + t/2 + 1\nh(i, 3) = t", "t = t + t/2 + 1\ng(i + 1, 1) = t")
	inner := w.pick("do k = 1, 20\n%s\nif (t > 40) exit\nend do", "k = 0\ndo while (t < 40 .and. k < n)\nk = k + 1\n%s\nend do",
		"do k = i/4, n\nif (t > 30) goto 1\n%s\nif (t > 25) exit\nend do\nt = -t\n1 continue", "%s\nk = climbs(t, n)")
	return fmt.Sprintf("block\ncomplex(8) :: z\ndo i = 1, %s\nt = abs(g(i, 1))\nz = t\n%s\n%s\nend do\nend block\n", w.pick("2*n", "40"),
		fmt.Sprintf(inner, step), w.pick("h(i, 1) = t + k", "s = s + t", "g(i, 2) = k", "g(i + 1, 1) = k", "if (k > 4) s = t + real(z)"))
}

// TestLoopNests checks that rearranging serial loops changes no result.
func TestLoopNests(t *testing.T) {
	compareLevels(t, "run together|vectorized across", func(w nestWriter, i int) string { return w.nest(nil, 1+(i%5+1)/2) })
}

// TestLoopNestsOfComponents checks the same where the arrays and the limit are in a record.
func TestLoopNestsOfComponents(t *testing.T) {
	const frame = `block
type record
  real(8) :: c(0:16, 0:16)
  real(8), allocatable :: d(:, :), v(:)
  real(8), pointer :: r(:, :)
  integer :: n
end type
type(record), target :: w
w%%c = c; w%%d = d; w%%v = v; w%%n = n; w%%r(0:, 0:) => w%%%s
%sc = w%%c; d = w%%d; v = w%%v
end block
`
	fields := regexp.MustCompile(`\b[cdvrn]\b`)
	compareLevels(t, "run together|vectorized across", func(w nestWriter, i int) string {
		return fmt.Sprintf(frame, w.pick("c", "d"), fields.ReplaceAllString(w.nest(nil, 2+i%2), "w%$0"))
	})
}

// TestLoopEdges checks the same of splitting off the ends of a loop.
func TestLoopEdges(t *testing.T) {
	compareLevels(t, "wrap around", func(w nestWriter, _ int) string { return w.edgeLoop() })
}

// TestLoopRecurrences checks the same of overlapping the trips that wait for each other.
func TestLoopRecurrences(t *testing.T) {
	compareLevels(t, "a little behind", func(w nestWriter, _ int) string { return w.sweep() })
}

// TestLoopExits checks the same of inner loops that end at any time, where the machine has masks for them.
func TestLoopExits(t *testing.T) {
	remark := ""
	if cpu.X86.HasAVX2 {
		remark = "wait for the last"
	}
	compareLevels(t, remark, func(w nestWriter, _ int) string { return w.search() })
}

// compareLevels runs loops at -O0 and -O3, where some must draw a remark.
func compareLevels(t *testing.T, remark string, write func(nestWriter, int) string) {
	t.Helper()
	compareLevelsWith(t, "", remark, write)
}

// compareLevelsWith is compareLevels for loops that use more modules.
func compareLevelsWith(t *testing.T, modules, remark string, write func(nestWriter, int) string) {
	t.Helper()
	for seed := range *nestSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w, dir := nestWriter{rand.New(rand.NewPCG(seed, 0))}, t.TempDir()
			var nests, calls strings.Builder
			for i := range 60 {
				fmt.Fprintf(&nests, nestFrame, i, write(w, i))
				fmt.Fprintf(&calls, "call reset(); call nest%d()\n", i)
			}
			text := modules + fmt.Sprintf(nestsFrame, &nests, &calls)
			if err := os.WriteFile(filepath.Join(dir, "nests.f90"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			results := func(level string) (lines []string, remarks string) {
				built := execute(t, dir, []string{"FERRY_VERIFY=1"}, compiler(t), level, "-march=native", "-fopt-info", "nests.f90")
				ran := execute(t, dir, nil, "./a.out")
				if built.status != 0 || ran.status != 0 {
					t.Fatalf("%s: %s%s\n%s", level, built.stderr, ran.stderr, text)
				}
				return strings.Split(ran.stdout, "\n"), built.stderr
			}
			want, _ := results("-O0")
			got, remarks := results("-O3")
			if !regexp.MustCompile(remark).MatchString(remarks) {
				t.Error("no loop was rearranged")
			}
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("got %s\nwant %s\n%s", got[i], want[i], text)
				}
			}
		})
	}
}
