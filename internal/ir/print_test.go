package ir

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ferry/internal/source"
	"ferry/runtime/abi"
)

var nowhere source.Span

func refTo(v *Var) Expr { return Ref(nowhere, v) }

func TestFormat(t *testing.T) {
	a, i := refTo(Temp("a", Real64, I64(4), I64(4))), refTo(Temp("i", Int64))
	for want, e := range map[string]Expr{
		"(i + 1_8) * i":                  Times(Plus(i, I64(1)), i),
		"i + i#2":                        Plus(i, refTo(Temp("i", Int64))),
		"a(i, :i:2_8)":                   Subscripted(nowhere, a, []Subscript{{Index: i}, {To: i, Step: I64(2)}}),
		"extent(a, 2_8)":                 AskDim(ExtentOf, a, 1),
		"convert<real(4)>(i)":            As(Real32, i),
		"sin(2.0_8)":                     MathCall(nowhere, "sin", Real64, Float(Real64, 2)),
		`puts(address("say \"hi\"\n"))`:  Runtime(nowhere, "puts", Int32, Ask(AddressOf, String("say \"hi\"\n"))),
		"choose(i < 0_8, 0.5, -1.5e+10)": Pick(Binary(Less, i, I64(0)), Float(Real32, 0.5), Float(Real32, -1.5e10)),
	} {
		if got := Format(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPrint(t *testing.T) {
	a := &Var{Name: "a", Type: Int32, Storage: Dummy, Form: AssumedShape, Dims: []Dim{{}}, Attrs: IntentIn | IntentOut}
	i, inner, done := Temp("i", Int32), Temp("i", Int32), &Label{Name: "return"}
	loop := &Loop{
		Ranges: []Range{{Var: inner, From: Int(Int32, 1), To: refTo(i)}}, Independent: true, Levels: AcrossTeams | AcrossLanes,
		Body: []Stmt{Set(nowhere, Element(refTo(a), refTo(inner)), refTo(i))},
	}
	p := &Proc{Name: "fill", LinkName: "fill_", Attrs: Recursive, Params: []*Var{a}, Body: []Stmt{
		&Declare{Var: a}, &Declare{Var: i},
		&If{Cond: Truth(true), Then: []Stmt{&Goto{To: done}}, Else: []Stmt{&If{Cond: Truth(false), Then: []Stmt{&Fence{}}}}},
		&Data{
			Action: Offload, Device: Int(Int32, 1), Items: []MapItem{{Object: refTo(a), Binds: a, Flags: abi.MapTo | abi.MapFrom}},
			Body: []Stmt{&Teams{Spread: true, Body: []Stmt{loop}}},
		},
		done,
	}}
	const want = `recursive subroutine fill(a) name("fill_")
  integer(4), intent(inout) :: a(:)
  integer(4) :: i
  if (.true.)
    goto .return
  else if (.false.)
    fence
  end if
  offload device(1)
    map(to, from) a binds(a)
    teams spread
      loop (i#2 = 1, i) independent across(teams, lanes)
        a(i#2) = i
      end loop
    end teams
  end offload
  .return:
end subroutine
`
	var got strings.Builder
	if err := Print(&got, &Unit{Procs: []*Proc{p}}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}
