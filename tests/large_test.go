package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// bulk is enough statements to have a list cut into pieces. It adds 2,000 to k.
var bulk = strings.Repeat("k = k + merge(1, 2, n > 0 .and. n /= 7)\n", 2000)

// largeProcedures are the bodies of a subroutine that has k = 0 and n = 1. Each stops if a result is wrong.
var largeProcedures = map[string]string{
	"jumps": "do i = 1, 5\nblock\ntype(counted) c\nc%live = 1\n" + bulk + "if (i == 2) cycle\nif (i == 4) exit\n" + bulk + "end block\nend do\n" +
		"if (k /= 12000 .or. i /= 4 .or. finals /= 4) stop 1\n" +
		"10 k = k - 1\nif (k > 11990) goto 10\nif (n == 1) goto 20\n" + bulk + "20 if (k /= 11990) stop 2\nif (n == 1) return\n" + bulk + "stop 3\n",
	"arrays": "real, allocatable :: a(:)\nreal, target :: t(3)\nreal, pointer :: p(:)\np => t\nt = 0\na = [1.]\n" +
		numbered(400, "a = [a, %[2]d.]\np(2) = t(2) + 1\ncall inner\n") + bulk +
		"if (size(a) /= 401 .or. sum(a) /= 80201 .or. t(2) /= 400 .or. k /= 2400) stop 1\ncontains\nsubroutine inner\nk = k + 1\nend\n",
	"chains": "integer a(9)\nreal x\na = n\nx = n\nk = 0" + strings.Repeat(" + a(n) - 2*a(9)", 3000) + "\nif (k /= -3000) stop 1\n" +
		"k = max(0" + numbered(6000, ", mod(%[1]d*n, 5000)") + ")\nif (k /= 4999) stop 2\n" +
		"if (n == 1" + numbered(4000, " .or. a(n + %[2]d00000) > 0") + ") k = 0\nif (k /= 0) stop 3\n" +
		"x = x" + numbered(2500, " + %[1]d.5") + "\nif (x /= 3125001 .or. sign(1d0, -0d0*n) /= -1 .or. n*0.1d0 /= 1d0/10) stop 4\n",
	"cases": "do i = 0, 9000\nselect case (i)\n" + numbered(1000, "case (%[2]d0:%[2]d3, %[2]d5)\nk = %[2]d\n") + "case default\ncycle\nend select\n" +
		"if (k /= i/10 .or. mod(i, 10) == 4 .or. mod(i, 10) > 5) stop 1\nfinals = finals + 1\nend do\nif (finals /= 4496) stop 2\n",
	"names": "character(8) s\ndo i = 0, 300\nwrite (s, '(i0)') i\nselect case (s)\n" + numbered(300, "case ('%[1]d')\nk = %[1]d\n") +
		"case default\nk = -1\nend select\nif (k /= merge(i, -1, i < 300)) stop 1\nend do\n",
	"branches": "do i = 0, 2000\nif (i < 0) then\n" + numbered(2000, "else if (i*n == %[1]d*n) then\nk = %[1]d\n") +
		"else\nexit\nend if\nif (k /= i) stop 1\nend do\n" + bulk + "if (i /= 2000 .or. k /= 3999) stop 2\n",
	"strings": "character(:), allocatable :: s\ncharacter(4) t\ncharacter(1000) u\ncharacter(kind=4, len=2) w\ns = 'ab'\nt = 'c'\nu = 'xyz'\nw = 4_'de'\n" +
		"s = s" + strings.Repeat("//trim(t)//s//digit(n)", 200) + "\nif (s /= 'ab'//repeat('cab1', 200) .or. len(s) /= 802) stop 1\n" +
		"u = t" + strings.Repeat("//u(1:3)", 400) + "\nif (u /= t//repeat('xyz', 332)) stop 2\n" +
		"if (w" + strings.Repeat("//w(:n)", 300) + " /= w//repeat(4_'d', 300)) stop 3\n" +
		"contains\nfunction digit(d)\ninteger d\ncharacter(:), allocatable :: digit\ndigit = achar(48 + d)\nend\n",
	"output": "integer a(4), b(6000)\ncharacter(30000) s\na = [1, 2, 3, 4]\nwrite (s, '(*(i5))') 0" + numbered(1999, ", a(n::2), n + %[1]d") +
		"\nread (s, '(*(i5))') b\nif (any(b(2:5998:3) /= 1 .or. b(3:5998:3) /= 3 .or. b(4:5998:3) /= [(i, i=1, 1999)])) stop 1\n",
	"masks": "integer a(0:30), b(0:30)\na = [(i, i=0, 30)]\nwhere (a < 0)\n" + numbered(30, "elsewhere (a <= %[1]d)\nb = %[1]d\na = -n\n") +
		"elsewhere\nb = 30\nend where\nif (any(b /= [(i, i=0, 30)])) stop 1\n",
	"saved masks": "integer a(0:30), b(0:30)\na = [(i, i=0, 30)]\nwhere (a < 0)\n" + numbered(30, "elsewhere (a <= %[1]d)\nb = %[1]d\na = -abs(cshift(a, n))\n") +
		"elsewhere\nb = 30\nend where\nif (any(b /= [(i, i=0, 30)])) stop 1\n",
	"automatic arrays": numbered(200, "integer a%[1]d(n + %[1]d)\n") + numbered(200, "a%[1]d(n) = %[1]d\n") + numbered(200, "k = k + a%[1]d(1)\n") + "if (k /= 19900) stop 1\n",
	"components": "type t\n" + numbered(100, "integer(1) :: b%[1]d = 1\nreal(8) :: r%[1]d = %[1]d\n") + "end type\ntype, extends(t) :: u\ninteger(1) :: last = 7\nend type\n" +
		"type(u) x(2)\nx(n)%r99 = 5\nif (storage_size(x) /= 8*1608 .or. x(1)%r99 /= 5 .or. x(2)%r98 /= 98 .or. x(2)%last /= 7) stop 1\n",
	"threads": numbered(100, "integer v%[1]d\n") + numbered(100, "v%[1]d = n\n") + "!$omp parallel do reduction(+: k) num_threads(2)\ndo i = 1, 4\n" +
		numbered(100, "k = k + v%[1]d\n") + bulk + "!$omp task\n!$omp atomic\nfinals = finals + n\n!$omp end task\nend do\nif (k /= 8400 .or. finals /= 4) stop 1\n",
	"shared scalars": numbered(900, "integer v%[1]d\n") + numbered(900, "v%[1]d = n*%[1]d\n") + "do i = 1, 2\n!$omp parallel reduction(+: k) num_threads(2) if(i > n)\n" +
		numbered(900, "k = k + v%[1]d\n") + "!$omp task\n!$omp atomic\nfinals = finals + (0" + numbered(900, " + v%[1]d") + ")\n!$omp end task\n" +
		"!$omp end parallel\nend do\nif (k /= 3*404550 .or. finals /= k) stop 1\n",
	"tangle": "goto 2\n" + numbered(1000, "%[2]d1 k = k + n*%[2]d\nif (k > 0) goto %[2]d2\n") + "stop 2\n2 continue\n" +
		numbered(1000, "if (k >= 0) goto %[2]d1\n%[2]d2 continue\n") + "if (k /= 500500) stop 1\n",
	"formula": "integer a(9)\na = n\ndo i = 1, 9\nj = 0\n" + strings.Repeat("j = j + merge(1, 2, a(i) > 0 .and. n /= 7)\n", 2000) +
		"a(i) = j\nend do\nif (any(a /= 2000)) stop 1\n",
	"deep nest": numbered(70, "integer i%[1]d\n") + numbered(70, "do i%[1]d = 1, merge(2, n, mod(%[1]d, 10) == 0)\n") +
		"k = k + i0*i69\nif (k == 100) goto 1\n" + strings.Repeat("end do\n", 70) + "1 if (k /= 100 .or. i0 /= 2 .or. i10 /= 1 .or. i20 /= 2 .or. i60 /= 2) stop 1\n",
	"copies": "type t\ninteger v\ncharacter(3) s\nend type\ntype(t), target :: r(4)\nclass(t), pointer :: q(:)\ninteger, target :: a(4, 6)\n" +
		"integer, pointer :: p(:, :), none(:, :)\ncharacter(:), allocatable :: s(:)\na = 0\nr = t(0, 'abc')\ns = ['ab', 'cd', 'ef']\nnone => null()\nq => r(::2)\n" +
		numbered(40, "p => a(::1 + mod(%[1]d, 2), :)\ncall add(p, size(p), s(::2*n), q, none)\ncall add(a(2:2, ::n), 6, s(n:n + 1), r(4:1:-3*n), p)\n") +
		"if (any(a /= spread([40, 60, 40, 20], 2, 6)) .or. any(r%v /= [80, 0, 40, 40]) .or. any(s /= ['ab', 'ab', 'ab']) .or. k /= 40) stop 1\n" +
		"contains\nsubroutine add(x, m, w, y, z)\ninteger x(m)\ncharacter(*) w(2)\ntype(t) y(2)\ninteger, optional, intent(in) :: z(*)\n" +
		"x = x + 1\nw(2) = w(1)\ny%v = y%v + 1\nif (present(z)) k = k + 1\nend\n",
	"scalars": "integer, allocatable :: a(:)\n" + numbered(1100, "integer t%[1]d\n") + "a = [(i, i=1, 9*n)]\nlast = 0\ndo i = 1, size(a)\n" +
		"if (i > 1) k = k + before\nbefore = a(i)\nif (i == 3) goto 1\nkept = a(i)\n1 k = k + kept\nlast = a(i)\nt0 = a(i)\n" +
		numbered(1099, "t%[2]d = t%[1]d + n\n") + "a(i) = t1099\nend do\nif (k /= 80 .or. last /= 9 .or. any(a /= [(i + 1099, i=1, 9)])) stop 1\n",
	"arguments": "call total(k" + numbered(1000, ", n + %[1]d") + ")\nif (k /= 500500) stop 1\ncontains\nsubroutine total(s" + numbered(1000, ", i%[1]d") +
		")\ninteger s\n" + numbered(1000, "s = s + i%[1]d\n") + "end\n",
	"nest": numbered(40, "integer i%[1]d\n") + numbered(38, "do i%[1]d = 1, n\n") + "do i38 = 1, 20*n\ndo i39 = 1, 30*n\nk = k + mod(i39, 20*n)\n" +
		strings.Repeat("end do\n", 40) + "if (k /= 4900) stop 1\n",
}

const largeProgram = `module m
integer :: finals = 0
type counted
integer :: live = 0
contains
final :: count
end type
contains
subroutine count(c)
type(counted) c
finals = finals + c%%live
end
subroutine large(k, n)
%send subroutine
end
use m
k = 0
call large(k, command_argument_count() + 1)
print '(a)', 'ok'
end
`

// TestLargeProcedures runs code that is past the sizes from which Ferry divides its work.
func TestLargeProcedures(t *testing.T) {
	uncut := map[string]bool{
		"names": true, "strings": true, "masks": true, "automatic arrays": true, "components": true, "formula": true, "nest": true,
		"saved masks": true, "tangle": true, "copies": true, "scalars": true, "arguments": true,
	}
	for name, body := range largeProcedures {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(name+level, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				if err := os.WriteFile(filepath.Join(dir, "large.f90"), fmt.Appendf(nil, largeProgram, body), 0o600); err != nil {
					t.Fatal(err)
				}
				built := execute(t, dir, nil, compiler(t), level, "-fopenmp", "-fopt-info", "large.f90", "-o", "large")
				if built.status != 0 {
					t.Fatalf("status %d: %.1000s", built.status, built.stderr)
				}
				if cut := strings.Contains(built.stderr, "is very large"); cut != (level == "-O2" && !uncut[name]) {
					t.Errorf("cut into pieces: %v", cut)
				}
				if tangled := strings.Contains(built.stderr, "cross each other"); tangled != (level == "-O2" && name == "tangle") {
					t.Errorf("left unoptimized: %v", tangled)
				}
				if got := execute(t, dir, nil, "./large"); got.status != 0 || got.stdout != "ok\n" {
					t.Errorf("status %d: %s%.1000s", got.status, got.stdout, got.stderr)
				}
			})
		}
	}
}

// largeGeneric has a specific procedure for each of many types and their extensions, and for some other arguments.
func largeGeneric(more string) string {
	const count = 40
	specific := func(name, dummies, body string) string {
		return "integer function " + name + "(j, x)\n" + dummies + "\n" + name + " = " + body + "\nend\n"
	}
	return "module m\n" + numbered(count, "type t%[1]d\nend type\ntype, extends(t%[1]d) :: u%[1]d\nend type\n") +
		"type o\ncontains\n" + numbered(count, "procedure, pass(y) :: b%[1]d\ngeneric :: g => b%[1]d\n") + "end type\n" +
		"interface g\n" + numbered(count, "module procedure p%[1]d, v%[1]d\n") + "module procedure ranked, each, any, last\nend interface\ncontains\n" +
		numbered(count, specific("p%[1]d", "class(t%[1]d) x", "%[1]d")+specific("v%[1]d", "type(u%[1]d) x(:)", "100 + %[1]d")) +
		numbered(count, "integer function b%[1]d(j, y, x)\nclass(o) y\nclass(t%[1]d) x\nb%[1]d = %[1]d\nend\n") +
		specific("ranked", "real x(..)", "-1") + "elemental " + specific("each", "integer, intent(in) :: j, x", "-2") +
		specific("any", "logical j\nclass(*) x", "-3") + specific("last", more, "-4") + "end\n" +
		"use m\ntype(o) y\n" + numbered(count, "type(t%[1]d) a%[1]d\ntype(u%[1]d) c%[1]d(2)\n") +
		numbered(count, "if (g(1, a%[1]d) /= %[1]d .or. g(x=c%[1]d(1), j=1) /= %[1]d .or. g(1, c%[1]d) /= 100 + %[1]d .or. y%%g(1, c%[1]d(2)) /= %[1]d) stop 1\n") +
		"if (g(1, 1.) /= -1 .or. g(1, [1.]) /= -1 .or. sum(g(1, [1, 2])) /= -4 .or. g(.true., a3) /= -3 .or. g(1, 1d0) /= -4) stop 2\nend\n"
}

// TestLargeGeneric calls a generic that has enough specific procedures to be indexed, and gives it one that is ambiguous.
func TestLargeGeneric(t *testing.T) {
	for dummy, rival := range map[string]string{
		"real(8) x": "", "type(u7) x": "p7", "class(t8) x(:)": "v8", "real x(:, :)": "ranked", "class(*) x": "p0", "logical j\ntype(t1) x": "any",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "large.f90"), []byte(largeGeneric(dummy)), 0o600); err != nil {
			t.Fatal(err)
		}
		built := execute(t, dir, nil, compiler(t), "large.f90", "-o", "large")
		if rival != "" {
			if !strings.Contains(built.stderr, "could not tell 'last' from '"+rival+"'") {
				t.Errorf("%q: %.1000s", dummy, built.stderr)
			}
		} else if built.status != 0 {
			t.Errorf("status %d: %.1000s", built.status, built.stderr)
		} else if got := execute(t, dir, nil, "./large"); got.status != 0 {
			t.Errorf("status %d: %s", got.status, got.stderr)
		}
	}
}

// longLoop adds to t, by way of enough statements and branches to have a loop run in stages.
var longLoop = strings.Repeat("t = t + merge(1, 2, n > 0 .and. n /= 7)\n", 1600) + strings.Repeat("if (n > 0) t = t + 1\n", 200)

// TestLongLoops compares each very long loop, optimized, with what it gives unoptimized.
func TestLongLoops(t *testing.T) {
	for name, test := range map[string]struct {
		loop   string
		staged bool
	}{
		"lanes": {"do i = 2, m\nj = i - 1\nl = mod(a(j, 1), 2) == 0\nz = cmplx(i, j)\nt = b(j) + b(i)\n" + numbered(30, "u%[1]d = t*%[1]d\n") + longLoop +
			"if (l) t = 2*t\n" + numbered(30, "v%[1]d = t + u%[1]d\n") + longLoop + "a(j, 2) = t + aimag(z)" + numbered(30, " + v%[1]d") + "\ns = s + t\nend do\n", true},
		"no trips":         {"do i = m, 3\nt = b(i)\n" + longLoop + "b(i) = t\nend do\n", true},
		"threads":          {"!$omp parallel do collapse(2) private(t) reduction(+: s) num_threads(2)\ndo j = 1, 2\ndo i = 1, m\nt = a(i, j)\n" + longLoop + "a(i, j) = t\ns = s + t\nend do\nend do\ni = 0\n", true},
		"carried element":  {"do i = 2, m\nt = b(i - 1)\n" + longLoop + "b(i) = t\nend do\n", false},
		"carried scalar":   {"do i = 1, m\nt = s\n" + longLoop + "s = t\nend do\n", false},
		"scratch element":  {"do i = 1, m\nb(1) = i\nt = 0\n" + longLoop + "a(i, 1) = t + b(1)\nend do\n", false},
		"through pointers": {"p => b(2:)\ndo i = 1, m - 1\nt = b(i)\n" + longLoop + "p(i) = t\nend do\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			text := "implicit integer(s-v)\ninteger, target :: a(70, 2), b(70)\ninteger, pointer :: p(:)\nlogical l\ncomplex z\n" +
				"n = command_argument_count() + 1\nm = 69*n\ns = 0\na = reshape([(k*k, k=1, 140)], shape(a))\nb = [(3*k, k=1, 70)]\n" +
				test.loop + "print *, a, b, s, i\nend\n"
			if err := os.WriteFile(filepath.Join(dir, "long.f90"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			var outputs []string
			for _, level := range []string{"-O0", "-O2"} {
				built := execute(t, dir, nil, compiler(t), level, "-fopenmp", "-fopt-info", "long.f90", "-o", "long")
				if built.status != 0 || strings.Contains(built.stderr, " stages") != (test.staged && level == "-O2") {
					t.Fatalf("%s: status %d: %.1000s", level, built.status, built.stderr)
				}
				outputs = append(outputs, execute(t, dir, nil, "./long").stdout)
			}
			if outputs[0] == "" || outputs[0] != outputs[1] {
				t.Errorf("unoptimized:\n%s\noptimized:\n%s", outputs[0], outputs[1])
			}
		})
	}
}

// TestManyDummies has too many optional dummies for LLVM to optimize.
func TestManyDummies(t *testing.T) {
	const count = 2100
	dir := t.TempDir()
	text := "module m\ncontains\nsubroutine s(k &\n" + numbered(count, ", a%[1]d &\n") + ")\n" + numbered(count, "integer, optional :: a%[1]d(:)\n") +
		numbered(count, "if (present(a%[1]d)) k = k + sum(a%[1]d)\n") + "end\nend\nuse m\nk = 0\ncall s(k, a7=[1, 2], a2099=[30])\nprint '(i0)', k\nend\n"
	if err := os.WriteFile(filepath.Join(dir, "many.f90"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	built := execute(t, dir, nil, compiler(t), "-O2", "-fopt-info", "many.f90")
	if built.status != 0 || !strings.Contains(built.stderr, "are not optimized") {
		t.Fatalf("status %d: %.1000s", built.status, built.stderr)
	}
	if got := execute(t, dir, nil, "./a.out").stdout; got != "33\n" {
		t.Errorf("got %q", got)
	}
}

// TestLargeKernels has a kernel that LLVM is to treat sparingly, and one with too many loops.
func TestLargeKernels(t *testing.T) {
	build := func(body string) outcome {
		dir := t.TempDir()
		text := "subroutine s(a, m)\nreal a(m, m, 0:*)\n!$acc parallel loop gang present(a(:, :, :2100))\ndo j = 1, m\n" + body + "end do\nend\n"
		if err := os.WriteFile(filepath.Join(dir, "kernel.f90"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return execute(t, dir, nil, compiler(t), "-v", "-fopenacc", "--offload-arch="+gpuArch, "-shared", "-fPIC", "kernel.f90")
	}
	long := build(numbered(2000, "a(1, j, %[2]d) = a(2, j, %[1]d)*a(3, j, %[1]d)\n"))
	if long.status != 0 || !strings.Contains(long.stderr, "-disable-nvptx-load-store-vectorizer") {
		t.Errorf("status %d: %.2000s", long.status, long.stderr)
	}
	loops := build(numbered(2000, "do i = 1, m\na(i, j, %[1]d) = 0\nend do\n"))
	if loops.status != 1 || !strings.Contains(loops.stderr, "kernel.f90:3:1: error: this has 2001 loops") {
		t.Errorf("status %d: %.2000s", loops.status, loops.stderr)
	}
}
