package mpi

import (
	"slices"
	"strings"
)

// Modules returns the source of mpi, mpi_f08 and the modules that they use.
func Modules(h *Header) []byte {
	offered := slices.DeleteFunc(slices.Clone(routines()), func(r routine) bool { return r.mpi4 && h.value("mpi_version") < 4 })
	var c code
	c.typesModule(h)
	c.integerModule(h, offered)
	c.f08Module(h, offered)
	return c.Bytes()
}

// typesModule holds what mpi and mpi_f08 share.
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

// integerModule writes mpi. It renames the wrappers, since a generic would refuse
// an element, or an array of another rank, for an array argument.
func (c *code) integerModule(h *Header, offered []routine) {
	var wrappers, renames, direct code
	for _, r := range offered {
		switch {
		case r.mode == callback:
		case r.isDirect():
			direct.interfaceBody(r, "MPI_"+r.name, false)
		default:
			wrappers.interfaceBody(r, r.wrapper(), false)
			renames.line("use ferry_mpi_wrappers, only: MPI_%s => %s", r.name, r.wrapper())
		}
	}
	c.line("module ferry_mpi_wrappers\nuse mpi_f08_types\nimplicit none\ninterface\n%send interface\nend module", &wrappers)
	c.line("module mpi\nuse mpi_f08_types\n%simplicit none", &renames)
	c.predefined(h, false)
	c.line("interface\n%send interface\nend module", &direct)
}

func (c *code) f08Module(h *Header, offered []routine) {
	c.line("module mpi_f08\nuse mpi_f08_types\nuse, intrinsic :: iso_c_binding, only: c_ptr\nimplicit none\nprivate :: c_ptr")
	c.predefined(h, true)
	for _, r := range offered {
		if r.mode == callback {
			c.line("abstract interface")
			c.interfaceBody(r, "MPI_"+r.name, true)
		} else {
			c.line("private :: %s\ninterface MPI_%s", r.wrapper(), r.name)
			c.interfaceBody(r, r.wrapper(), true)
		}
		c.line("end interface")
	}
	c.line("end module")
}

// predefined declares the handles, sentinels, callbacks and functions.
func (c *code) predefined(h *Header, f08 bool) {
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

func (c *code) interfaceBody(r routine, name string, f08 bool) {
	c.line("subroutine %s(%s)\nimport", name, strings.Join(r.argumentNames(), ", "))
	for _, a := range r.args {
		c.dummy(r, a, f08)
	}
	if r.hasErrorCode() && f08 {
		c.line("integer, optional, intent(out) :: ierror")
	} else if r.hasErrorCode() {
		c.line("integer :: ierror")
	}
	c.line("end")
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
