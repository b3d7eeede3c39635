package fio

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"ferry/runtime/abi"
)

// statement builds a plan and its words as generated code would.
type statement struct {
	plan  abi.Plan
	words []uint64
	live  []any
}

// with is a specifier.
type with struct {
	key   abi.Specifier
	value any
}

// named is a namelist object.
type named struct {
	name  string
	value any
}

// text is a character variable.
type text []byte

func blank(n int) text { return text(strings.Repeat(" ", n)) }

func (t text) String() string { return strings.TrimRight(string(t), " ") }

// list stands for FMT=*.
type list struct{}

func form(format string) with { return with{abi.SpecFmt, format} }

var noAdvance = with{abi.SpecAdvance, "no"}

var goTypes = map[reflect.Kind]abi.TypeCode{
	reflect.Int32: abi.Code(abi.Integer, 4), reflect.Int64: abi.Code(abi.Integer, 8), reflect.Bool: abi.Code(abi.Logical, 1),
	reflect.Float32: abi.Code(abi.Real, 4), reflect.Float64: abi.Code(abi.Real, 8), reflect.Complex64: abi.Code(abi.Complex, 4),
}

func (s *statement) address(p unsafe.Pointer) {
	s.live, s.words = append(s.live, p), append(s.words, uint64(uintptr(p)))
}

// datum takes a constant, a text, a pointer to a scalar, or a slice.
func (s *statement) datum(value any) {
	switch v := value.(type) {
	case int:
		s.plan = s.plan.Integer(4, int64(v))
		return
	case string:
		s.plan = s.plan.Text(v)
		return
	case text:
		s.plan = s.plan.Datum(abi.Character, 1, abi.AtAddress)
		s.address(unsafe.Pointer(unsafe.SliceData(v)))
		s.words = append(s.words, uint64(len(v)))
		return
	}
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Pointer && v.Kind() != reflect.Slice {
		v = reflect.New(v.Type())
		v.Elem().Set(reflect.ValueOf(value))
	}
	code, size := goTypes[v.Type().Elem().Kind()], int64(v.Type().Elem().Size())
	array := &struct {
		abi.Descriptor
		dim abi.Dim
	}{Descriptor: abi.Descriptor{Base: v.UnsafePointer(), ElemLen: size, Type: code}}
	if v.Kind() == reflect.Slice {
		array.Rank, array.dim = 1, abi.Dim{Lower: 1, Extent: int64(v.Len()), Stride: size}
	}
	s.plan = s.plan.Datum(code.Base(), code.Kind(), abi.ByDescriptor)
	s.address(unsafe.Pointer(array))
}

// build takes specifiers and then items. The statement handles every condition.
func build(stmt abi.Statement, parts ...any) *statement {
	s := &statement{plan: abi.NewPlan(stmt, abi.HandlesError|abi.HandlesEnd|abi.HandlesEOR), words: []uint64{0}}
	for _, part := range parts {
		switch part := part.(type) {
		case list:
			s.plan[1] |= byte(abi.ListDirected)
		case with:
			s.plan = s.plan.Specifier(part.key)
			s.datum(part.value)
		case named:
			s.plan = s.plan.Op(abi.OpObject).Text(part.name)
			s.datum(part.value)
		default:
			s.plan = s.plan.Op(abi.OpItem)
			s.datum(part)
		}
	}
	return s
}

func (s *statement) run(last abi.Op, thread uintptr) int32 {
	plan := s.plan.Op(last)
	status, _ := Execute(unsafe.Pointer(&plan[0]), unsafe.Pointer(&s.words[0]), thread)
	runtime.KeepAlive(s)
	return status
}

func try(stmt abi.Statement, unit any, parts ...any) int32 {
	return build(stmt, append([]any{with{abi.SpecUnit, unit}}, parts...)...).run(abi.OpEnd, 1)
}

func expect(t *testing.T, want int32, stmt abi.Statement, unit any, parts ...any) {
	t.Helper()
	message := blank(200)
	if got := try(stmt, unit, append([]any{with{abi.SpecIOMsg, message}}, parts...)...); got != want {
		t.Fatalf("IOSTAT is %d (%s), want %d", got, message, want)
	}
}

func do(t *testing.T, stmt abi.Statement, unit any, parts ...any) {
	t.Helper()
	expect(t, 0, stmt, unit, parts...)
}

// testFile is a unit connected to a temporary file.
type testFile struct {
	unit int
	path string
}

func openFile(t *testing.T, contents string, specs ...any) testFile {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
		t.Fatal(err)
	}
	unit := new(int32)
	if status := build(abi.StmtOpen, append(specs, with{abi.SpecNewUnit, unit}, with{abi.SpecFile, path})...).run(abi.OpEnd, 1); status != 0 {
		t.Fatalf("OPEN gives %d", status)
	}
	t.Cleanup(func() { do(t, abi.StmtClose, int(*unit)) })
	return testFile{int(*unit), path}
}

func (f testFile) holds(t *testing.T, want string) {
	t.Helper()
	do(t, abi.StmtClose, f.unit)
	if got, err := os.ReadFile(f.path); err != nil || string(got) != want {
		t.Errorf("the file holds %q (%v), want %q", got, err, want)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func words(order binary.AppendByteOrder, values ...int32) string {
	var out []byte
	for _, v := range values {
		out = order.AppendUint32(out, uint32(v))
	}
	return string(out)
}
