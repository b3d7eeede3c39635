package mpi

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/modfile"
)

// HeaderModule is the name of the module that HeaderSource defines.
const HeaderModule = "ferry_mpi_header"

// HeaderSource is compiled to learn what a library's mpif.h declares.
const HeaderSource = "module " + HeaderModule + "\ninclude 'mpif.h'\nend module\n"

// Header is what one library's mpif.h declares.
type Header struct {
	constants []constant
	sentinels []sentinel // in their order within each block
	callbacks []string   // such as MPI_COMM_DUP_FN
}

type constant struct {
	name   string
	kind   uint8
	value  int64
	handle string // its type in mpi_f08, if that is not integer
}

type sentinel struct {
	name, block, dims string
	of                ir.Type
	offset            int64
}

// handleConstants has patterns for the names, after "mpi_", of the predefined handles of each type.
var handleConstants = []struct{ of, patterns string }{
	{"Comm", "comm_world comm_self comm_null"},
	{"Errhandler", "errors_* errhandler_null"},
	{"File", "file_null"},
	{"Group", "group_empty group_null"},
	{"Info", "info_env info_null"},
	{"Message", "message_null message_no_proc"},
	{"Op", "max min sum prod [lb]and [lb]or [lb]xor minloc maxloc replace no_op op_null"},
	{"Request", "request_null"},
	{"Session", "session_null"},
	{"Win", "win_null"},
	{"Datatype", `datatype_null byte packed lb ub aint offset count character 2* double* complex* real* logical* integer integer[0-9]*
		char wchar signed_char unsigned* short* int int[0-9]* uint[0-9]* long* float* c_* cxx_*`},
}

func handleTypeOf(name string) string {
	for _, row := range handleConstants {
		for pattern := range strings.FieldsSeq(row.patterns) {
			if matched, _ := path.Match("mpi_"+pattern, name); matched {
				return row.of
			}
		}
	}
	return ""
}

// ReadHeader reads the module that HeaderSource made in dir.
func ReadHeader(dir string) (*Header, error) {
	library := modfile.NewLibrary([]string{dir}, "")
	module, err := library.Load(modfile.ID{Name: HeaderModule})
	if err != nil {
		return nil, err
	}
	h := &Header{}
	for _, name := range library.Names(module) {
		entities, err := library.Find(module, name)
		if err != nil {
			return nil, err
		}
		h.add(name, entities[0].Var)
	}
	slices.SortStableFunc(h.sentinels, func(a, b sentinel) int { return cmp.Compare(a.offset, b.offset) })
	if h.value("mpi_version")*10+h.value("mpi_subversion") < 31 || h.value("mpi_status_size") < 3 {
		return nil, errors.New("it is not that of a library with MPI 3.1 or later")
	}
	if h.value("mpi_integer_kind") > 4 {
		return nil, errors.New("a library with 8-byte integers is not supported yet")
	}
	return h, nil
}

func (h *Header) add(name string, v *ir.Var) {
	switch {
	case strings.Contains(name, "_fn"):
		h.callbacks = append(h.callbacks, name)
	case v == nil:
	case v.Storage == ir.InArea:
		s := sentinel{name: name, block: strings.TrimSuffix(v.Area.LinkName, "_"), of: v.Type, offset: v.Offset}
		if v.Rank() > 0 {
			s.dims = strings.NewReplacer("[", "(", " ", ",", "]", ")").Replace(fmt.Sprint([]int64(v.Shape())))
		}
		h.sentinels = append(h.sentinels, s)
	case v.Storage == ir.Constant:
		if value, isInteger := ir.IntValue(v.Init); isInteger {
			h.constants = append(h.constants, constant{name, v.Type.Kind, value, handleTypeOf(name)})
		}
	}
}

// value returns a constant, or 0 if there is none of that name.
func (h *Header) value(name string) int64 {
	if i := slices.IndexFunc(h.constants, func(c constant) bool { return c.name == name }); i >= 0 {
		return h.constants[i].value
	}
	return 0
}

// statusFields names the components that lay type(MPI_Status) out as the library's array of integers.
func (h *Header) statusFields() []string {
	fields := make([]string, h.value("mpi_status_size"))
	for i := range fields {
		fields[i] = fmt.Sprint("internal", i+1)
		for _, name := range []string{"mpi_source", "mpi_tag", "mpi_error"} {
			if h.value(name) == int64(i+1) {
				fields[i] = name
			}
		}
	}
	return fields
}
