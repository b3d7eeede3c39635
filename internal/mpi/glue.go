package mpi

import (
	"bytes"
	"fmt"
	"strings"
)

// code is Fortran text being written.
type code struct{ bytes.Buffer }

func (c *code) line(format string, args ...any) { _, _ = fmt.Fprintf(c, format+"\n", args...) }

// Glue returns the source of the wrappers of MPI 3.1, or of those that MPI 4 adds. The two are
// separate objects, so that a program refers to no routine that its library lacks.
func Glue(mpi4 bool) []byte {
	var c code
	for _, r := range routines() {
		if r.mpi4 == mpi4 && r.mode != special && r.mode != callback {
			c.wrapper(r)
		}
	}
	for _, op := range comparisons {
		for _, handle := range handleTypes {
			if !mpi4 {
				c.line("logical function %s(a, b)\ninteger :: a, b\n%[1]s = a %s b\nend", comparison(op.name, handle), op.operator)
			}
		}
	}
	return c.Bytes()
}

var comparisons = []struct{ operator, name string }{{"==", "eq"}, {"/=", "ne"}}

// comparison names the function that compares two handles.
func comparison(name, handle string) string { return wrapperPrefix + "mpi_" + name + "_" + handle }

// wrapper makes ierror optional, and turns each buffer's descriptor into an address that the library can use.
// Any other argument passes through as an address, whatever its type.
func (c *code) wrapper(r routine) {
	passed := r.argumentNames()
	passed[len(r.args)] = "code"
	c.line("subroutine %s(%s)\nuse ferry_mpi_buffers\nimplicit integer (a-z)\noptional :: ierror", r.wrapper(), strings.Join(r.argumentNames(), ", "))
	var before, after code
	for i, a := range r.args {
		switch {
		case a.of == text:
			c.line("character(*) :: %s", a.name)
		case a.of == buffer && (r.mode == locating || r.mode == naming):
			c.line("type(descriptor) :: %s", a.name)
			passed[i] = "%val(" + a.name + "%base)"
		case a.of == buffer:
			c.line("type(descriptor) :: %s\ntype(prepared) :: %[1]s_", a.name)
			prepareBuffer(r, i, passed, &before, &after)
		case a.of == "Request" && r.mode == completing:
			count := "1"
			if a.dims != "" {
				count = r.args[0].name
			}
			c.line("integer :: %s(*)", a.name)
			before.line("call watch_requests(%s, %s)", a.name, count)
			after.line("call settle_requests(%s)", a.name)
		}
	}
	c.line("%scall %s(%s)\n%sif (present(ierror)) ierror = code\nend", &before, r.entryPoint(), strings.Join(passed, ", "), &after)
}

// prepareBuffer writes what must surround the call for argument i, and changes what is passed.
func prepareBuffer(r routine, i int, passed []string, before, after *code) {
	a := r.args[i]
	passed[i] = "%val(" + a.name + "_%address)"
	description := ""
	if a.described {
		description = ", " + passed[i+1] + ", " + passed[i+2]
		passed[i+1], passed[i+2] = a.name+"_%count", a.name+"_%datatype"
	}
	before.line("call prepare(%s_, %[1]s, 'MPI_%s', .%t., .%t.%s)", a.name, r.name, a.intent != "in", r.mode != lasting, description)
	if r.mode == nonblocking {
		after.line("call release_later(%s_, request, code)", a.name)
	} else {
		after.line("call release(%s_)", a.name)
	}
}
