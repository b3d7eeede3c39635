package mpi

import (
	"slices"
	"strings"
)

// Modules returns the source of mpi, mpi_f08 and mpi_f08_types, which holds what the two share.
func Modules(h *Header) []byte {
	var c code
	c.typesModule(h)
	c.bindingModule(h, false)
	c.bindingModule(h, true)
	return c.Bytes()
}

func (c *code) typesModule(h *Header) {
	c.line("module mpi_f08_types\nimplicit none")
	for _, v := range h.constants {
		if v.handle == "" {
			c.line("integer(%d), parameter :: %s = %d_%[1]d", v.kind, v.name, v.value)
		}
	}
	c.line("logical, parameter :: MPI_SUBARRAYS_SUPPORTED = .true., MPI_ASYNC_PROTECTS_NONBLOCKING = .true.")
	c.line("type, bind(c) :: MPI_Status")
	for _, name := range h.statusFields() {
		c.line("integer :: %s", name)
	}
	c.line("end type")
	for _, handle := range handleTypes {
		c.line("type, bind(c) :: MPI_%s\ninteger :: MPI_VAL\nend type", handle)
	}
	for _, op := range comparisons {
		c.line("interface operator(%s)", op.operator)
		for _, handle := range handleTypes {
			c.line("elemental logical function %s(a, b)\nimport\ntype(MPI_%s), intent(in) :: a, b\nend", comparison(op.name, handle), handle)
		}
		c.line("end interface")
	}
	c.line("end module")
}

func (c *code) bindingModule(h *Header, f08 bool) {
	name := "mpi"
	if f08 {
		name = "mpi_f08"
	}
	c.line("module %s\nuse mpi_f08_types\nuse, intrinsic :: iso_c_binding, only: c_ptr\nimplicit none\nprivate :: c_ptr", name)
	for _, v := range h.constants {
		if v.handle != "" && f08 {
			c.line("type(MPI_%s), parameter :: %s = MPI_%[1]s(%[3]d)", v.handle, v.name, v.value)
		} else if v.handle != "" {
			c.line("integer, parameter :: %s = %d", v.name, v.value)
		}
	}
	c.sentinels(h, f08)
	for _, name := range h.callbacks {
		c.line("external :: %s", name)
	}
	c.line("double precision, external :: MPI_Wtime, MPI_Wtick, PMPI_Wtime, PMPI_Wtick")
	c.line("interface")
	for _, f := range []string{"MPI_Aint_add(base, disp)", "MPI_Aint_diff(addr1, addr2)"} {
		_, args, _ := strings.Cut(strings.TrimSuffix(f, ")"), "(")
		c.line("integer(MPI_ADDRESS_KIND) function %s\nimport\ninteger(MPI_ADDRESS_KIND), intent(in) :: %s\nend", f, args)
	}
	c.line("end interface")
	for _, r := range routines() {
		if (!r.mpi4 || h.value("mpi_version") >= 4) && (f08 || r.mode != callback) {
			c.declare(r, f08)
		}
	}
	c.line("end module")
}

// sentinels declares MPI_IN_PLACE and its like, which the library knows by their addresses in common blocks.
func (c *code) sentinels(h *Header, f08 bool) {
	for _, s := range h.sentinels {
		switch {
		case f08 && s.name == "mpi_status_ignore":
			c.line("type(MPI_Status) :: %s", s.name)
		case f08 && s.name == "mpi_statuses_ignore":
			c.line("type(MPI_Status) :: %s(1)", s.name)
		default:
			c.line("%s :: %s%s", s.of, s.name, s.dims)
		}
		c.line("common /%s/ %s", s.block, s.name)
	}
}

func (c *code) declare(r routine, f08 bool) {
	name := r.wrapper()
	switch {
	case r.mode == callback:
		name = "MPI_" + r.name
		c.line("abstract interface")
	case f08 || r.hasBuffers() || r.mode == completing || r.name == "Request_get_status":
		c.line("private :: %s\ninterface MPI_%s", name, r.name)
	default:
		name = "MPI_" + r.name
		c.line("interface")
	}
	c.line("subroutine %s(%s)\nimport", name, strings.Join(r.argumentNames(), ", "))
	for _, a := range r.args {
		c.dummy(r, a, f08)
	}
	if r.hasErrorCode() && f08 {
		c.line("integer, optional, intent(out) :: ierror")
	} else if r.hasErrorCode() {
		c.line("integer :: ierror")
	}
	c.line("end\nend interface")
}

// plainTypes declare the arguments that are alike in both modules.
var plainTypes = map[string]string{
	"integer": "integer", "logical": "logical", text: "character(*)", "pointer": "type(c_ptr), value",
	"address": "integer(MPI_ADDRESS_KIND)", "offset": "integer(MPI_OFFSET_KIND)", "count": "integer(MPI_COUNT_KIND)",
}

func (c *code) dummy(r routine, a argument, f08 bool) {
	of, dims := plainTypes[a.of], a.dims
	// The mpi module has no INTENT(OUT), since older programs rely on a value that a call leaves alone.
	hasIntent := r.mode != callback && (a.intent == "in" || f08 && a.of != status)
	switch {
	case a.of == procedure:
		of, hasIntent = "external", false
	case a.of == buffer:
		c.line("!GCC$ ATTRIBUTES NO_ARG_CHECK :: %s", a.name)
		of, dims, hasIntent = "type(*)", "..", a.intent == "in"
		if r.keeps(a) || r.mode == naming || r.name == "F_sync_reg" {
			of += ", asynchronous"
		}
	case a.of == anything || a.of == baseptr && !f08:
		c.line("!GCC$ ATTRIBUTES NO_ARG_CHECK :: %s", a.name)
		of, dims, hasIntent = "type(*)", "*", false
	case a.of == baseptr:
		of = "type(c_ptr)"
	case f08 && (a.of == status || slices.Contains(handleTypes, a.of)):
		of = "type(MPI_" + a.of + ")"
	case a.of == status:
		of, dims = "integer", strings.TrimSuffix("MPI_STATUS_SIZE,"+dims, ",")
	case of == "":
		of = "integer"
	}
	if hasIntent {
		of += ", intent(" + a.intent + ")"
	}
	if dims != "" {
		of += ", dimension(" + dims + ")"
	}
	c.line("%s :: %s", of, a.name)
}
