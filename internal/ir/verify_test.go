package ir

import (
	"strings"
	"testing"
)

func TestVerify(t *testing.T) {
	n, x, a, label := Temp("n", Int32), Temp("x", Real32), Temp("a", Real32, I64(3)), &Label{Name: "out"}
	other := Temp("other", Int32)
	set := func(to *Var, from Expr) Stmt { return Set(nowhere, refTo(to), from) }
	one := Int(Int32, 1)
	for _, test := range []struct {
		name    string
		stage   Stage
		body    []Stmt
		problem string
	}{
		{"array assignment", ArrayLevel, []Stmt{set(a, refTo(x))}, ""},
		{"array assignment left over", LoopLevel, []Stmt{set(a, refTo(x))}, "an array is assigned"},
		{"mixed sides", ArrayLevel, []Stmt{set(x, one)}, "differ in type"},
		{"mixed operands", ArrayLevel, []Stmt{set(x, Plus(refTo(x), one))}, "x + 1 has operands of the wrong types"},
		{"subscripts", ArrayLevel, []Stmt{set(x, Element(refTo(a), one, one))}, "wrong number of subscripts"},
		{"condition", ArrayLevel, []Stmt{&If{Cond: one}}, "wrong type"},
		{"limit", ArrayLevel, []Stmt{&Do{Var: refTo(n), From: one, To: I64(2)}}, "type of the index"},
		{"ended scope", ArrayLevel, []Stmt{&Block{Body: []Stmt{&Declare{Var: other}}}, set(other, one)}, "outside its scope"},
		{"index in its own limit", ArrayLevel, []Stmt{&Loop{Ranges: []Range{{Var: other, From: one, To: refTo(other)}}}}, "outside its scope"},
		{"declared twice", ArrayLevel, []Stmt{&Declare{Var: n}}, "declared twice"},
		{"declaration after a label", ArrayLevel, []Stmt{label, &Declare{Var: other}}, "a label comes before"},
		{"jump", CodegenLevel, []Stmt{&Block{Body: []Stmt{&Goto{To: label}}}, label}, ""},
		{"jump to nowhere", ArrayLevel, []Stmt{&Goto{To: label}}, "not in this procedure"},
		{"jump out of an outline", ArrayLevel, []Stmt{&Outline{Body: []Stmt{&Goto{To: label}}}, label}, "crosses"},
		{"teams", LoopLevel, []Stmt{&Teams{}}, ""},
		{"teams left over", CodegenLevel, []Stmt{&Teams{}}, "should have been lowered"},
		{"capture", CodegenLevel, []Stmt{&Outline{Captures: []Capture{{Var: n}}, Body: []Stmt{set(n, one)}}}, ""},
		{"missing capture", CodegenLevel, []Stmt{&Outline{Body: []Stmt{set(n, one)}}}, "n is not captured"},
	} {
		body := append([]Stmt{&Declare{Var: n}, &Declare{Var: x}, &Declare{Var: a}}, test.body...)
		err := Verify(&Proc{Name: "p", Body: body}, test.stage)
		if (err == nil) != (test.problem == "") || err != nil && !strings.Contains(err.Error(), test.problem) {
			t.Errorf("%s: got %v, want %q", test.name, err, test.problem)
		}
	}
}
