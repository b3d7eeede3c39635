package fio

import (
	"strings"
	"testing"

	"ferry/runtime/abi"
)

const (
	read  = abi.StmtRead
	write = abi.StmtWrite
)

func TestOutput(t *testing.T) {
	for want, parts := range map[string][]any{
		"  1  2\n  3\n":   {form("(2i3)"), []int32{1, 2, 3}},
		"1, 2\n":          {form("(*(i0,:,', '))"), 1, 2},
		"a 1\n 2\n":       {form("(a,(i2))"), "a", 1, 2},
		"aXc  Y\n":        {form("(a,t2,a,tr3,a,5x)"), "abc", "X", "Y"},
		"ab   ab T 007\n": {form("(a2,a5,l2,i4.3)"), "abc", "ab", true, 7},
		"101 17 FF **\n":  {form("(b0,o3,z3,1x,i2)"), 5, 15, 255, 100},
		"\n\nx\n":         {form("(2/'x')")},
		" 1.0 2.0\n":      {form("(2f4.1)"), complex64(1 + 2i)},
		"\n":              {list{}},

		" ab           1 c T   1.50000000    \n":   {list{}, "a", "b", 1, "c", true, float32(1.5)},
		"             (1,00000000;2,00000000)\n":   {list{}, with{abi.SpecDecimal, "comma"}, complex64(1 + 2i)},
		` "a" "b"""` + "\n":                        {list{}, with{abi.SpecDelim, "quote"}, "a", `b"`},
		"&G\n V= 2*1          ,2          ,\n /\n": {with{abi.SpecNml, "g"}, named{"v", []int32{1, 1, 2}}},
	} {
		f := openFile(t, "")
		do(t, write, f.unit, parts...)
		f.holds(t, want)
	}
}

func TestListOutputWraps(t *testing.T) {
	f := openFile(t, "", with{abi.SpecRecl, 14})
	do(t, write, f.unit, list{}, 1, 2, "abcdefghijklmnopq")
	f.holds(t, "           1\n           2\n abcdefghijklm\n nopq\n")
}

func TestFormattedInput(t *testing.T) {
	f := openFile(t, "12 345abcdef T\r\n7,8\nshort")
	n, x, s, truth := make([]int32, 2), new(float64), blank(3), new(bool)
	do(t, read, f.unit, form("(i3,f3.1,a6,l2,t2,i1)"), &n[0], x, s, truth, &n[1])
	equal(t, []any{n, *x, s.String(), *truth}, []any{[]int32{12, 2}, 34.5, "def", true})
	do(t, read, f.unit, form("(2i10)"), n)
	equal(t, n, []int32{7, 8})
	expect(t, abi.StatusEOR, read, f.unit, form("(a9)"), with{abi.SpecPad, "no"}, s)
	expect(t, abi.StatusEnd, read, f.unit, form("(a)"), s)
	expect(t, statusConflict, read, f.unit, form("(a)"), s)
}

func TestListInput(t *testing.T) {
	for input, want := range map[string][]int32{
		"1 2,3 , 4":       {1, 2, 3, 4},
		"1\r\n\r\n2\t3 4": {1, 2, 3, 4},
		",1,,2":           {9, 1, 9, 2},
		"1\n,2,\n,3":      {1, 2, 9, 3},
		"2*5 2*":          {5, 5, 9, 9},
		"1 / 2":           {1, 9, 9, 9},
		"\ufeff4*-1":      {-1, -1, -1, -1},
	} {
		got := []int32{9, 9, 9, 9}
		do(t, read, openFile(t, input).unit, list{}, got)
		equal(t, got, want)
	}
	a, b, z, truth := blank(8), blank(8), new(complex64), new(bool)
	do(t, read, openFile(t, "'it''s,\n/' bare ( 1.5 ,\n-2) .true.\n").unit, list{}, a, b, z, truth)
	equal(t, []any{a.String(), b.String(), *z, *truth}, []any{"it's,/", "bare", complex64(1.5 - 2i), true})
}

func TestConditions(t *testing.T) {
	n, x := new(int32), new(float64)
	expect(t, statusBadValue, read, "1.5", list{}, n)
	expect(t, statusBadValue, read, "e", list{}, x)
	expect(t, statusBadValue, read, "0*1", list{}, n)
	expect(t, statusOverflow, read, "99999999999", form("(i11)"), n)
	expect(t, abi.StatusEnd, read, "  ", list{}, n)
	expect(t, abi.StatusEOR, write, blank(2), form("(i3)"), 1)
	expect(t, abi.StatusEnd, write, blank(2), form("(i1/i1)"), 1, 2)
	expect(t, statusFormat, write, blank(9), form("(i3)"), 1.0)
	expect(t, statusFormat, write, blank(9), form("(1x)"), 1)
	expect(t, statusFormat, write, blank(9), form("(i3"), 1)
	expect(t, statusBadUnit, write, -1, list{}, 1)
}

func TestNonadvancing(t *testing.T) {
	f := openFile(t, "")
	do(t, write, f.unit, form("(a,2x)"), noAdvance, "ab")
	do(t, write, f.unit, form("(tl5,a,$)"), "c")
	do(t, abi.StmtRewind, f.unit)
	part, size := blank(3), new(int32)
	do(t, read, f.unit, form("(a)"), noAdvance, part)
	expect(t, abi.StatusEOR, read, f.unit, form("(a)"), noAdvance, with{abi.SpecSize, size}, part)
	equal(t, []any{part.String(), *size}, []any{" c", int32(2)})
	f.holds(t, "ab  c\n")
}

func TestLongLine(t *testing.T) {
	long := strings.Repeat("x", 3*bufferSize)
	f, line := openFile(t, "a\n"+long+"\nb\n"), blank(len(long))
	for _, want := range []string{"a", long, "b"} {
		do(t, read, f.unit, form("(a)"), line)
		equal(t, line.String() == want, true)
	}
	do(t, abi.StmtBackspace, f.unit)
	do(t, abi.StmtBackspace, f.unit)
	do(t, write, f.unit, form("(a)"), "end")
	f.holds(t, "a\nend\n")
}

func TestNamelistInput(t *testing.T) {
	v, s, truth := make([]int32, 6), blank(5), new(bool)
	group := []any{with{abi.SpecNml, "g"}, named{"v", v}, named{"s", s}, named{"t", truth}}
	do(t, read, openFile(t, "&gg v=9 /\n! &g\n &G v=1,,3 ! c\n V(5)=2*7, t=t s(2:3)='a!' v(4:2:-2)=4 2\n&end\n").unit, group...)
	equal(t, []any{v, s.String(), *truth}, []any{[]int32{1, 2, 3, 4, 7, 7}, " a!", true})
	for _, bad := range []string{"&g w=1/", "&g v(7)=1/", "&g v=7*1/", "&g v=1.5/", "&g v(1,1)=1/", "&g t=t,t/", "&g v%x=1/"} {
		expect(t, statusBadValue, read, bad, group...)
	}
	expect(t, abi.StatusEnd, read, "&g v=1", group...)
	do(t, read, "&g ! v=0 /\n v=8\n/", group...)
	equal(t, v[0], int32(8))
}
