package main

import (
	"strings"
	"testing"
)

func TestOperationGetsTheArgumentsThatItNames(t *testing.T) {
	list := parseOpList("! a comment\r\n[arguments]\r\nreal :: a(:)\nreal :: ab(:)\ninteger(8) :: k\n\n[operations]\n!$omp atomic|k = k + size(ab)")
	want := "subroutine op0(ab, k)\nreal :: ab(:)\ninteger(8) :: k\ninteger :: i, j\n!$omp atomic\nk = k + size(ab)\nend subroutine\n"
	if got := list.procedures(); !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwhich lacks\n%s", got, want)
	}
	if got := list.timer(); !strings.Contains(got, "call op0(ab, k)") {
		t.Errorf("the timer does not call the operation:\n%s", got)
	}
}
