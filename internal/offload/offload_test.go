package offload

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/sema"
	"ferry/internal/source"
	"ferry/internal/syntax"
)

const declarations = `subroutine s(a, b, m, idx, n, out, p, q, r)
  type :: pair
    real :: x(9), y(9)
  end type
  type(pair) :: r
  real :: a(n), b(n), m(n, n), out, t, u
  real, pointer :: p(:), q(:)
  integer :: idx(n)
`

// lowered runs the pass on statements, separated by semicolons, and returns their IR and the messages.
func lowered(t *testing.T, statements string) (*ir.Proc, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.f90")
	if err := os.WriteFile(path, []byte(declarations+strings.ReplaceAll(statements, "; ", "\n")+"\nend\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	set := source.NewSet()
	log := diag.NewLog(set, diag.Options{Remarks: true})
	unit := sema.Check(syntax.ParseFile(set, path, syntax.Options{OpenACC: true, OpenMP: true}, log), sema.Options{}, log).Unit
	if !log.HasErrors() {
		Run(unit, Options{}, log)
	}
	var messages strings.Builder
	log.Print(&messages)
	if log.HasErrors() {
		t.Fatal(messages.String())
	}
	if err := ir.Verify(unit.Procs[0], ir.ArrayLevel); err != nil {
		t.Fatal(err)
	}
	return unit.Procs[0], messages.String()
}

func TestKernelsShareOnlyIndependentLoops(t *testing.T) {
	for _, test := range []struct{ body, after, obstacle, clause string }{
		{body: "a(i) = b(i) + b(i - 1)"},
		{body: "a(2*i + n) = a(2*i + n) + size(a)"},
		{body: "m(:, i) = m(n:1:-1, i)"},
		{body: "r%x(i) = r%y(i + 1)"},
		{body: "p(i) = p(i) + a(i - 1)"},
		{body: "associate(col => m(:, i)); col(1) = 0; end associate"},
		{body: "a(2*i) = a(2*i + 1)"},
		{body: "a(4*i) = a(2*i + 1)"},
		{body: "a(i + n) = a(i)"},
		{body: "a(i) = a(i)/a(0)"},
		{body: "m(i, k) = m(i - 1, k - 1)"},
		{body: "do j = 1, k; a((i - 1)*k + j) = a(k*i - k + j) + 1; end do"},
		{body: "a(3*i:3*i + 2) = b(i)"},
		{body: "k = 2*i; a(k) = a(k - 1)"},
		{body: "t = b(i); a(i) = t", clause: "'t' gets an implicit private"},
		{body: "t = b(i); a(i) = t", after: "out = t", clause: "'t' gets an implicit lastprivate"},
		{body: "do j = 1, n; t = m(j, i); m(j, i) = t*t; end do", clause: "'t' gets an implicit private"},
		{body: "if (a(i) > 0) out = out - a(i)", clause: "'out' gets an implicit reduction"},
		{body: "out = max(a(i), out, b(i))", clause: "'out' gets an implicit reduction"},

		{body: "a(i) = a(i - 1)", obstacle: "a part of 'a'"},
		{body: "a(2*i) = a(2*i + 2)", obstacle: "a part of 'a'"},
		{body: "a(i + n - 1) = a(i)", obstacle: "a part of 'a'"},
		{body: "a(i) = a(i)/a(1)", obstacle: "a part of 'a'"},
		{body: "a(i*k) = b(i)", obstacle: "a part of 'a'"},
		{body: "do j = 0, k; a(i*k + j) = 1; end do", obstacle: "a part of 'a'"},
		{body: "do j = 1, k; end do; a(i - j) = 1", obstacle: "a part of 'a'"},
		{body: "a(3*i:3*i + 3) = b(i)", obstacle: "a part of 'a'"},
		{body: "k = i; if (b(i) > 0) k = 1; a(k) = 1", obstacle: "a part of 'a'"},
		{body: "a(idx(i)) = 1", obstacle: "a part of 'a'"},
		{body: "a(i/2) = b(i)", obstacle: "a part of 'a'"},
		{body: "m(i, 1) = m(1, i)", obstacle: "a part of 'm'"},
		{body: "k = idx(i); a(i + k) = 1", obstacle: "a part of 'a'"},
		{body: "p(i) = q(i)", obstacle: "may overlap 'q'"},
		{body: "out = a(i) - out", obstacle: "'out' carries"},
		{body: "out = out*2 + a(i)", obstacle: "'out' carries"},
		{body: "out = out + a(i); b(i) = out", obstacle: "'out' carries"},
		{body: "if (a(i) > 0) t = a(i); b(i) = t", obstacle: "'t' carries"},
		{body: "if (a(i) > 0) goto 1; t = a(i); 1 b(i) = t", obstacle: "'t' carries"},
		{body: "if (a(i) > 0) t = a(i)", after: "out = t", obstacle: "'t' carries"},
		{body: "if (a(i) > 0) exit", obstacle: "a branch leaves it"},
		{body: "call f(a(i))", obstacle: "not pure"},
		{body: "print *, i", obstacle: "input or output"},
	} {
		t.Run(test.body+test.after, func(t *testing.T) {
			proc, remarks := lowered(t, "!$acc kernels; do i = 1, n; "+test.body+"; end do; !$acc end kernels; "+test.after)
			shared := !strings.Contains(remarks, "s.f90:10:1: note: the loop stays") && len(slices.Collect(ir.All[*ir.Teams](proc.Body))) > 0
			if shared != (test.obstacle == "") || !strings.Contains(remarks, test.obstacle+test.clause) {
				t.Errorf("shared: %v, with remarks:\n%s", shared, remarks)
			}
		})
	}
}

// outline lists the parallel operations of a procedure in order.
func outline(proc *ir.Proc) string {
	levels := func(l ir.Level) (text string) {
		for i, letter := range "Ttl" {
			if l&(1<<i) != 0 {
				text += string(letter)
			}
		}
		return text
	}
	var words []string
	ir.Inspect(proc.Body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Teams:
			words = append(words, fmt.Sprintf("teams(spread=%v,count=%v)", s.Spread, s.Count != nil))
		case *ir.Parallel:
			words = append(words, fmt.Sprintf("parallel(elastic=%v)", s.Elastic))
		case *ir.Reduce:
			words = append(words, fmt.Sprintf("reduce%d:%s", len(s.Items), levels(s.Across)))
		case *ir.Loop:
			words = append(words, fmt.Sprintf("loop%d:%s", len(s.Ranges), levels(s.Levels)))
			if s.Independent {
				words = append(words, "independent")
			}
		case *ir.Barrier:
			words = append(words, "barrier")
		case *ir.Workshare:
			words = append(words, "workshare")
		}
		return true
	})
	return strings.Join(words, " ")
}

// In the outlines, T stands for teams, t for threads and l for lanes.
func TestOperationsChosen(t *testing.T) {
	const (
		sum  = "; do i = 1, n; out = out + a(i); end do"
		fill = "; do i = 1, n; a(i) = 0; end do"
	)
	for statements, want := range map[string]string{
		"!$acc parallel loop num_gangs(64) reduction(+:out)" + sum:                                                           "teams(spread=true,count=false) reduce1:T loop1:T independent",
		"!$acc parallel; !$acc loop reduction(+:out)" + sum + "; !$acc loop reduction(+:out)" + sum + "; !$acc end parallel": "teams(spread=true,count=false) reduce1:T loop1:T independent loop1:T independent",
		"!$acc parallel; !$acc loop vector" + fill + "; !$acc end parallel":                                                  "teams(spread=false,count=false) loop1:l independent",
		"!$acc parallel loop; do j = 1, n; !$acc loop" + fill + "; end do":                                                   "teams(spread=true,count=false) loop1:T independent loop1:l independent",
		"!$acc parallel loop collapse(2); do j = 1, n; do i = 1, j; m(i, j) = 0; end do; end do":                             "teams(spread=true,count=false) loop1:T independent",
		"!$acc parallel loop; do i = 1, n; !$acc atomic; a(1) = a(1) + 1; end do":                                            "teams(spread=true,count=false) loop1:T",
		"!$acc parallel loop gang device_type(multicore) seq device_type(*) vector" + fill:                                   "teams(spread=false,count=false)",
		"!$acc kernels; a = b; out = a(1); !$acc end kernels":                                                                "workshare",
		"!$omp target teams distribute parallel do simd reduction(+:out)" + sum:                                              "teams(spread=false,count=false) parallel(elastic=true) reduce1:t loop1:Ttl independent",
		"!$omp target teams distribute parallel do num_teams(2) reduction(+:out)" + sum:                                      "teams(spread=false,count=true) reduce1:T parallel(elastic=true) reduce1:t loop1:Tt",
		"!$omp target teams distribute parallel do" + fill:                                                                   "teams(spread=false,count=false) parallel(elastic=true) loop1:Tt independent",
		"!$omp target teams distribute parallel do; do i = 1, n; call f(a); end do":                                          "teams(spread=false,count=false) parallel(elastic=true) loop1:Tt",
		"!$omp target teams loop reduction(+:out)" + sum:                                                                     "teams(spread=true,count=false) reduce1:T loop1:Tl independent",
		"!$omp target teams distribute; do j = 1, n; !$omp parallel do" + fill + "; end do":                                  "teams(spread=true,count=false) loop1:T loop1:",
		"!$omp parallel; !$omp do" + fill + "; !$omp do simd safelen(4)" + fill + "; !$omp end parallel":                     "parallel(elastic=false) loop1:t barrier loop1:tl",
		"!$omp do" + fill: "loop1:t barrier",
	} {
		if proc, _ := lowered(t, statements); outline(proc) != want {
			t.Errorf("%s\n got %s\nwant %s", statements, outline(proc), want)
		}
	}
}

func TestOnlyReductionStepsAreRegrouped(t *testing.T) {
	proc, _ := lowered(t, "!$acc parallel loop reduction(+:out); do i = 1, n; b(i) = b(i) + 1; if (i > 1) out = out + a(i)*b(i) - 1; end do")
	var regrouped []ir.Op
	ir.EachExpr(proc.Body, func(e *ir.Expr) {
		ir.InspectExpr(*e, func(x ir.Expr) bool {
			if op, ok := x.(*ir.Operation); ok && op.Regroup {
				regrouped = append(regrouped, op.Op)
			}
			return true
		})
	})
	if want := []ir.Op{ir.Sub, ir.Add}; !slices.Equal(regrouped, want) {
		t.Errorf("got %v, want %v", regrouped, want)
	}
}

func TestImplicitAttributesAreExplained(t *testing.T) {
	_, remarks := lowered(t, "!$acc parallel loop; do i = 1, n; a(i) = t*b(i); end do")
	for _, want := range []string{"'t' is firstprivate", "'a' is mapped implicitly: copied in and out", "'b' is mapped implicitly: copied in unless", "shared among gangs"} {
		if !strings.Contains(remarks, want) {
			t.Errorf("no %q in:\n%s", want, remarks)
		}
	}
}

func TestOpenMPRegionsAreExplained(t *testing.T) {
	_, remarks := lowered(t, "!$omp parallel private(u); !$omp do schedule(dynamic); do i = 1, n; u = a(i); !$omp task; b(i) = u; !$omp end task; end do; "+
		"!$omp simd; do i = 1, n; a(i) = 0; end do; !$omp end parallel")
	for _, want := range []string{"'u' is private", "shared among threads, on demand", "'u' is firstprivate", "vector lanes of one thread"} {
		if !strings.Contains(remarks, want) {
			t.Errorf("no %q in:\n%s", want, remarks)
		}
	}
}

// The loop writes a(p*i + q + j) and reads a(r*i + s + j). Trying every pair of iterations says whether they may be shared.
func TestSharedLoopsHaveNoDependence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	small := func() int { return random.IntN(9) - 4 }
	shared := 0
	for range 400 {
		p, q, r, s, from, step, width := small(), small(), small(), 3*small(), small(), small()|1, random.IntN(3)
		if random.IntN(2) == 0 {
			r = p
		}
		text := fmt.Sprintf("!$acc kernels; do i = %d, %d, %d; do j = 0, %d; a((%d)*i + (%d) + j) = a((%d)*i + (%d) + j); end do; end do; !$acc end kernels",
			from, from+3*step, step, width, p, q, r, s)
		if _, remarks := lowered(t, text); strings.Contains(remarks, "stays sequential") {
			continue
		}
		shared++
		for pair := range 16 {
			x, y := from+pair/4*step, from+pair%4*step
			if near := func(d int) bool { return max(d, -d) <= width }; x != y && (near(p*x+q-r*y-s) || near(p*(x-y))) {
				t.Fatalf("iterations %d and %d meet in %s", x, y, text)
			}
		}
	}
	if shared < 40 {
		t.Errorf("only %d loops were shared", shared)
	}
}
