package sema_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/modfile"
	"ferry/internal/sema"
	"ferry/internal/source"
	"ferry/internal/syntax"
)

// check checks one file, with its module files in dir, and returns its messages. IR without errors must verify.
func check(t *testing.T, dir, text string, opts sema.Options) (*ir.Unit, string) {
	t.Helper()
	path := filepath.Join(dir, "test.f90")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	set := source.NewSet()
	log := diag.NewLog(set, diag.Options{})
	opts.ModuleDirs = []string{dir}
	result := sema.Check(syntax.ParseFile(set, path, syntax.Options{}, log), opts, log)
	var messages strings.Builder
	if log.Print(&messages); log.HasErrors() {
		return nil, messages.String()
	}
	for _, p := range result.Unit.Procs {
		if err := ir.Verify(p, ir.ArrayLevel); err != nil {
			t.Error(err)
		}
	}
	for _, m := range result.Modules {
		if err := modfile.Write(dir, m, nil); err != nil {
			t.Fatal(err)
		}
	}
	return result.Unit, messages.String()
}

// accept checks files in order, and returns the IR of the last.
func accept(t *testing.T, opts sema.Options, files ...string) (unit *ir.Unit) {
	t.Helper()
	dir := t.TempDir()
	for _, text := range files {
		var messages string
		if unit, messages = check(t, dir, text, opts); messages != "" {
			t.Fatal(messages)
		}
	}
	return unit
}

// variables returns the variables that the code of a unit mentions or declares, by name.
func variables(unit *ir.Unit) map[string]*ir.Var {
	vars := map[string]*ir.Var{}
	for _, p := range unit.Procs {
		for s := range ir.All[*ir.Declare](p.Body) {
			vars[s.Var.Name] = s.Var
		}
		ir.EachExpr(p.Body, func(e *ir.Expr) {
			ir.InspectExpr(*e, func(x ir.Expr) bool {
				if ref, ok := x.(*ir.VarRef); ok {
					vars[ref.Var.Name] = ref.Var
				}
				return true
			})
		})
	}
	return vars
}

func first[S ir.Stmt](t *testing.T, unit *ir.Unit) (none S) {
	t.Helper()
	for _, p := range unit.Procs {
		for s := range ir.All[S](p.Body) {
			return s
		}
	}
	t.Fatalf("there is no %T", none)
	return none
}

func TestStorage(t *testing.T) {
	vars := variables(accept(t, sema.Options{}, `
module m
  real :: global
end module
subroutine s(arg)
  use m
  real :: counted = 0, dated, plain, hosted
  common /c/ together
  data dated /1/
  print *, arg, counted, dated, plain, global, together, late
contains
  subroutine inner
    hosted = 1
  end subroutine
end subroutine
program p
  real :: small(10), large(10000), seen
  print *, small, large
contains
  subroutine inner
    seen = 1
  end subroutine
end program`))
	for name, want := range map[string]ir.Storage{
		"global": ir.Global, "arg": ir.Dummy, "counted": ir.Saved, "dated": ir.Saved, "plain": ir.Local, "hosted": ir.Local,
		"together": ir.InArea, "late": ir.Local, "small": ir.Local, "large": ir.Saved, "seen": ir.Saved,
	} {
		if v := vars[name]; v.Storage != want || v.Is(ir.Shared) != (name == "hosted") {
			t.Errorf("%s has storage %d and attributes %b, want storage %d", name, v.Storage, v.Attrs, want)
		}
	}
}

func TestOptions(t *testing.T) {
	const text = "subroutine s\ndouble precision d\nprint *, i, x, d\nend"
	for _, test := range []struct {
		opts  sema.Options
		kinds [3]uint8
	}{
		{sema.Options{}, [3]uint8{4, 4, 8}},
		{sema.Options{DefaultInteger8: true, NoAutomatic: true}, [3]uint8{8, 4, 8}},
		{sema.Options{DefaultReal8: true}, [3]uint8{4, 8, 16}},
		{sema.Options{DefaultReal8: true, DefaultDouble8: true}, [3]uint8{4, 8, 8}},
	} {
		vars := variables(accept(t, test.opts, text))
		kinds := [3]uint8{vars["i"].Type.Kind, vars["x"].Type.Kind, vars["d"].Type.Kind}
		if kinds != test.kinds || vars["x"].IsStatic() != test.opts.NoAutomatic {
			t.Errorf("%+v gives kinds %v and storage %d", test.opts, kinds, vars["x"].Storage)
		}
	}
	if _, messages := check(t, t.TempDir(), text, sema.Options{ImplicitNone: true}); !strings.Contains(messages, "'i' is not declared") {
		t.Errorf("without implicit typing, got %q", messages)
	}
}

func TestLinkNames(t *testing.T) {
	unit := accept(t, sema.Options{}, `
module m
  interface
    module subroutine separate
    end subroutine
  end interface
end module`, `
submodule (m) part
contains
  module procedure separate
  end procedure
  subroutine own
  end subroutine
  subroutine labelled() bind(c, name=' Label ')
  end subroutine
end submodule
subroutine outer
contains
  subroutine inner
  end subroutine
end subroutine
end`)
	var names []string
	for _, p := range unit.Procs {
		names = append(names, p.LinkName)
	}
	want := []string{"__m_MOD_separate", "__m.part_MOD_own", "Label", "outer_.inner", "outer_", "MAIN__"}
	if diff := cmp.Diff(want, names); diff != "" {
		t.Error(diff)
	}
}

func TestAreas(t *testing.T) {
	vars := variables(accept(t, sema.Options{}, `
real(8) :: d
real :: a(4), b(2, 2), e(3)
character(8) :: s, u
common /c/ i, d, a
equivalence (a(3), b(2, 1)), (s(3:), u), (u(3:3), e(2))
print *, i, d, a, b, s, u, e
end`))
	for name, want := range map[string]int64{"i": 0, "d": 8, "a": 16, "b": 20, "s": 0, "u": 2, "e": 0} {
		if vars[name].Offset != want {
			t.Errorf("%s is at %d, want %d", name, vars[name].Offset, want)
		}
	}
	if area := vars["b"].Area; area.Size != 36 || area.LinkName != "c_" || vars["e"].Area != vars["s"].Area {
		t.Errorf("the common block is %+v", area)
	}
}

func TestData(t *testing.T) {
	vars := variables(accept(t, sema.Options{}, `
integer :: m(2, 0:2)
character(5) :: s
data (m(1, j), j = 2, 0, -2) /2*7/, m(2, 1:) /8, 9.5/, s(2:3) /'abc'/
print *, m, s
end`))
	var got []int64
	for _, e := range vars["m"].Init.(*ir.ArrayConst).Elems {
		n, _ := ir.IntValue(e)
		got = append(got, n)
	}
	if diff := cmp.Diff([]int64{7, 0, 0, 8, 7, 9}, got); diff != "" {
		t.Error(diff)
	}
	if text := vars["s"].Init.(*ir.CharConst).Value; text != " ab  " {
		t.Errorf("s starts as %q", text)
	}
}

func TestDoConcurrent(t *testing.T) {
	for _, test := range []struct {
		header, body, order string
		independent         bool
	}{
		{"(i = 1:n, j = 1:n)", "a(i, j) = 0", "ji", true},
		{"(j = 1:n, i = 1:n)", "a(i, j) = 0", "ji", true},
		{"(i = 1:n, j = 1:n)", "a(j, i) = 0", "ij", true},
		{"(i = 1:n)", "k = i + 1; a(k, 1) = 0", "i", true},
		{"(i = 1:n)", "w = i; a(i, 1) = sum(w)", "i", false},
		{"(i = 1:n)", "do k = 1, 3; w(k) = i; end do; a(i, 1) = sum(w)", "i", false},
		{"(i = 1:n) local(w)", "w = i; a(i, 1) = sum(w)", "i", true},
	} {
		text := fmt.Sprintf("subroutine s(a, n)\nreal a(n, n), w(3)\ndo concurrent %s\n%s\nend do\nend", test.header, test.body)
		loop, order := first[*ir.Loop](t, accept(t, sema.Options{}, text)), ""
		for _, r := range loop.Ranges {
			order += r.Var.Name
		}
		if order != test.order || loop.Independent != test.independent {
			t.Errorf("%s %s: the order is %s, and Independent is %t", test.header, test.body, order, loop.Independent)
		}
	}
}

const generics = `
module m
  interface f
    module procedure scalar, vector, each, wide
  end interface
  type t
  contains
    procedure :: bound
    procedure, non_overridable :: fixed => bound
  end type
contains
  subroutine scalar(x, y); real x; integer, optional :: y; end subroutine
  subroutine vector(x); real x(:); end subroutine
  elemental subroutine each(x); integer, intent(in) :: x; end subroutine
  subroutine wide(x); integer x(:, :); end subroutine
  subroutine bound(self); class(t) self; end subroutine
end module`

func TestCallees(t *testing.T) {
	for call, want := range map[string]string{
		"f(1.0)": "scalar", "f(y=1, x=1.0)": "scalar", "f([1.0])": "vector", "f([1])": "each", "f(k)": "wide",
		"exact%bound": "bound", "any%fixed": "bound", "any%bound": "dispatch",
	} {
		text := "subroutine s(exact, any)\nuse m\ntype(t) exact\nclass(t) any\ninteger k(2, 2)\ncall " + call + "\nend"
		got := "dispatch"
		if ref, direct := first[*ir.CallStmt](t, accept(t, sema.Options{}, generics, text)).Call.Callee.(*ir.ProcRef); direct {
			got = ref.Proc.Name
		}
		if got != want {
			t.Errorf("%s calls %s, want %s", call, got, want)
		}
	}
}

// The modules of a diamond must agree on what a type is, and constants must keep their values through files.
func TestModulesAcrossFiles(t *testing.T) {
	unit := accept(t, sema.Options{}, `
module base
  type point
    integer :: x = 3
  end type
  type box(k)
    integer, kind :: k = 4
    real(k) :: side
  end type
  integer, parameter :: primes(0:2) = [2, 3, 5]
  type(point), parameter :: origin = point(40)
end module`,
		"module left\nuse base\ntype(point) :: a\nend module",
		"module right\nuse base, only: spot => point\ntype(spot) :: b\nend module", `
use left
use right
type(box(8)) :: c
i = primes(2) + origin%x + lbound(primes, 1) + kind(c%side)
a = b
end`)
	if from := first[*ir.Assign](t, unit).From; !ir.IsInt(from, 53) {
		t.Errorf("the constant is %#v, want 53", from)
	}
	if vars := variables(unit); vars["a"].Type.Record != vars["b"].Type.Record {
		t.Error("one type has two identities")
	}
}

func TestModuleFileIgnoresBodies(t *testing.T) {
	var files []string
	for _, body := range []string{"", "x = 1\ncontains\nsubroutine inner\nx = n\nend subroutine"} {
		dir := t.TempDir()
		check(t, dir, "module a\ninteger n\nend module\nmodule m\nuse a\ncontains\nsubroutine s(x)\n"+body+"\nend subroutine\nend module", sema.Options{})
		data, err := os.ReadFile(filepath.Join(dir, "m.mod"))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, string(data))
	}
	if files[0] != files[1] {
		t.Error("editing a procedure's body changed its module's file")
	}
}

func TestEntry(t *testing.T) {
	unit := accept(t, sema.Options{}, `
function total(a, n)
  real a(n)
  total = sum(a)
  return
entry count()
  count = 0
end`)
	var params []string
	for _, v := range unit.Procs[0].Params {
		params = append(params, fmt.Sprint(v.Name, ":", v.Is(ir.Optional)))
	}
	if want := []string{"entry:false", "a:true", "n:true", "total:false"}; len(unit.Procs) != 3 || !slices.Equal(params, want) {
		t.Errorf("there are %d procedures, and the master takes %v", len(unit.Procs), params)
	}
}
