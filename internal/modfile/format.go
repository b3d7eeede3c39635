package modfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"math/big"
	"reflect"
	"sync"

	"ferry/internal/ast"
	"ferry/internal/ir"
	"ferry/internal/source"
)

// A file is the magic, the version, a checksum of the rest, the sightings, and a body: the header and a record for each object.
const (
	magic      = "FERRYMOD"
	prefixSize = len(magic) + 8 + 4
	// revision counts changes of meaning. Changes to the encoded types alter the version by themselves.
	revision = 1
)

// header is the part of a file that is read at once.
type header struct {
	Parent    string
	Needs     []need
	Names     []name // sorted
	Reexports []Reexport
	Offsets   []int // where each object's record starts
}

// need is a module whose objects the file refers to, as it was then.
type need struct {
	Module ID
	Sum    uint32
}

// sighting says in which folder a module that the file refers to was found.
type sighting struct{ Module, Dir string }

type name struct {
	Text   string
	Entity ref
}

// ref finds an object. Need counts from 1, and is 0 for the file's own.
type ref struct{ Need, Index int }

// hasIdentity reports whether a pointer of type t is an object: written once, and referred to elsewhere.
func hasIdentity(t reflect.Type) bool {
	switch reflect.Zero(t).Interface().(type) {
	case *Entity, *Template, *ir.Var, *ir.Proc, *ir.RecordType, *ir.Binding, *ir.Area:
		return true
	}
	return false
}

// isOmitted reports whether values of type t are left out: places and bodies are no part of an interface, nor are memos.
func isOmitted(t reflect.Type) bool {
	return t == reflect.TypeFor[source.Span]() || t == reflect.TypeFor[ast.Loc]() || t == reflect.TypeFor[[]ir.Stmt]() || t == reflect.TypeFor[ir.Memo]()
}

// isBigNumber reports whether t encodes itself.
func isBigNumber(t reflect.Type) bool {
	return t == reflect.TypeFor[*big.Int]() || t == reflect.TypeFor[*big.Float]()
}

// nodes are the types that an interface value may hold. A file gives their index, counted from 1.
var nodes = []any{
	(*ir.IntConst)(nil), (*ir.RealConst)(nil), (*ir.ComplexConst)(nil), (*ir.LogicalConst)(nil), (*ir.CharConst)(nil),
	(*ir.ArrayConst)(nil), (*ir.Null)(nil), (*ir.VarRef)(nil), (*ir.Component)(nil), (*ir.Index)(nil),
	(*ir.Substring)(nil), (*ir.Part)(nil), (*ir.Deref)(nil), (*ir.Operation)(nil), (*ir.Intrinsic)(nil),
	(*ir.Call)(nil), (*ir.Maybe)(nil), (*ir.ProcRef)(nil), (*ir.Dispatch)(nil), (*ir.ArrayValue)(nil),
	(*ir.ImpliedDo)(nil), (*ir.RecordValue)(nil), (*ir.Query)(nil), (*ir.TypeTable)(nil), (*ir.Site)(nil),

	(*ast.Name)(nil), (*ast.IntLit)(nil), (*ast.RealLit)(nil), (*ast.ComplexLit)(nil), (*ast.StringLit)(nil),
	(*ast.LogicalLit)(nil), (*ast.BOZLit)(nil), (*ast.Apply)(nil), (*ast.Member)(nil), (*ast.Paren)(nil),
	(*ast.Unary)(nil), (*ast.Binary)(nil), (*ast.ArrayLit)(nil), (*ast.ImpliedDo)(nil), (*ast.Range)(nil),
	(*ast.Star)(nil), (*ast.TypeDecl)(nil), (*ast.ProcDecl)(nil),
}

// version is a hash of the layout of every encoded type.
var version = sync.OnceValue(func() uint64 {
	hash := fnv.New64a()
	seen := map[reflect.Type]bool{}
	var describe func(reflect.Type)
	describe = func(t reflect.Type) {
		_, _ = io.WriteString(hash, t.String())
		if seen[t] || isOmitted(t) || isBigNumber(t) {
			return
		}
		seen[t] = true
		if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
			describe(t.Elem())
		} else if t.Kind() == reflect.Struct {
			for field := range t.Fields() {
				if field.IsExported() {
					_, _ = io.WriteString(hash, field.Name)
					describe(field.Type)
				}
			}
		}
	}
	// The last attributes change value when others are put before them.
	_, _ = fmt.Fprint(hash, revision, uint64(ir.Unchecked), uint64(ir.Startup), int(ir.ExtendsType), int(ir.TypeTableOf))
	for _, node := range append([]any{[]sighting{}, header{}, Entity{}}, nodes...) {
		describe(reflect.TypeOf(node))
	}
	return hash.Sum64()
})

// seal returns the file that holds contents.
func seal(contents []byte) []byte {
	data := binary.LittleEndian.AppendUint64([]byte(magic), version())
	data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(contents))
	return append(data, contents...)
}

// setBody also takes the sum by which other files know this interface. Folders play no part in it.
func (m *Module) setBody(body []byte) { m.body, m.sum = body, crc32.ChecksumIEEE(body) }

var (
	errForeign = errors.New("was not written by Ferry")
	errVersion = errors.New("was written by another version of Ferry")
	errDamaged = errors.New("is damaged")
)

// open checks a file and reads its header.
func open(data []byte) (*Module, error) {
	m := &Module{}
	switch {
	case !bytes.HasPrefix(data, []byte(magic[:min(len(data), len(magic))])):
		return nil, errForeign
	case len(data) < prefixSize || binary.LittleEndian.Uint32(data[prefixSize-4:]) != crc32.ChecksumIEEE(data[prefixSize:]):
		return nil, errDamaged
	case binary.LittleEndian.Uint64(data[len(magic):]) != version():
		return nil, errVersion
	}
	d := &decoder{data: data[prefixSize:]}
	d.value(reflect.ValueOf(&m.sightings).Elem())
	m.setBody(d.data)
	d.value(reflect.ValueOf(&m.header).Elem())
	m.records, m.objects = d.data, make([]any, len(m.header.Offsets))
	return m, d.err
}

// bigNumber is a *big.Int or a *big.Float.
type bigNumber interface {
	GobEncode() ([]byte, error)
	GobDecode([]byte) error
}
