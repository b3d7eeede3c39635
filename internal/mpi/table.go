// Package mpi makes the Fortran bindings of MPI from one table of routines.
//
// Glue writes the wrappers that are compiled with Ferry. They call a library's mpif.h entry points, and so
// suit any library. Modules writes the modules mpi and mpi_f08, which also need one library's constants.
package mpi

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// Each line of the table is a routine's name and its arguments, except ierror, under a heading "[mode]" or
// "[mode version]". An argument is NAME[:TYPE][(DIMENSIONS)], after ">" if it is set or "=" if it is changed.
// A buffer ends in "@" if the count and the datatype that follow it describe all of it, and any datatype will do.
//
//go:embed routines.txt
var tableText string

// mode says what a routine does with its buffers.
type mode string

const (
	blocking    mode = "blocking"
	nonblocking mode = "nonblocking" // uses them until its request completes, once
	lasting     mode = "lasting"     // uses them until a moment that the wrappers cannot see
	locating    mode = "locating"    // takes an address that later calls may use
	naming      mode = "naming"      // only identifies a buffer that the library already has
	completing  mode = "completing"  // may complete requests
	special     mode = "special"     // has a wrapper in stdlib/mpi
	callback    mode = "callback"    // is an abstract interface
	collective  mode = "collective"  // stands for a blocking, a nonblocking and a persistent routine
)

// The types of arguments, other than handles.
const (
	buffer    = "buffer"
	anything  = "any" // the address of anything
	procedure = "procedure"
	text      = "text"
	status    = "Status"
	baseptr   = "baseptr" // a c_ptr or an integer
)

// handleTypes name the types of mpi_f08 that hold one integer.
var handleTypes = []string{"Comm", "Datatype", "Errhandler", "File", "Group", "Info", "Message", "Op", "Request", "Session", "Win"}

// impliedTypes gives, by the end of its name, the type of an argument that has none. The rest are integers.
var impliedTypes = []struct{ endings, of string }{
	{"buf _addr base", buffer}, {"_fn", procedure}, {"baseptr", baseptr}, {"status statuses", status},
	{"flag reorder periods", "logical"}, {"datarep port_name", text},
	{"extra_state attribute_val target_disp", "address"}, {"offset", "offset"},
	{"comm", "Comm"}, {"type types", "Datatype"}, {"errhandler", "Errhandler"}, {"fh", "File"}, {"group", "Group"}, {"info", "Info"},
	{"message", "Message"}, {"op", "Op"}, {"request requests", "Request"}, {"session", "Session"}, {"win", "Win"},
}

type routine struct {
	name string // without MPI_
	mode mode
	mpi4 bool // MPI 3.1 lacks it
	args []argument
}

type argument struct {
	name, of, dims string
	intent         string
	described      bool
}

var routines = sync.OnceValue(func() (all []routine) {
	var heading routine
	for line := range strings.Lines(tableText) {
		words := strings.Fields(strings.Trim(line, "[]\r\n"))
		switch {
		case len(words) == 0 || words[0] == "#":
		case line[0] == '[':
			heading = routine{mode: mode(words[0]), mpi4: len(words) > 1}
		case heading.mode == collective:
			name, args := words[0], words[1:]
			all = append(all, routine{name, blocking, false, parseArguments(args)},
				routine{"I" + strings.ToLower(name), nonblocking, false, parseArguments(args, ">request")},
				routine{name + "_init", lasting, true, parseArguments(args, "info", ">request")})
		default:
			all = append(all, routine{words[0], heading.mode, heading.mpi4, parseArguments(words[1:])})
		}
	}
	return all
})

func parseArguments(words []string, more ...string) (args []argument) {
	for _, word := range slices.Concat(words, more) {
		a := argument{intent: "in"}
		switch word[0] {
		case '>':
			a.intent, word = "out", word[1:]
		case '=':
			a.intent, word = "inout", word[1:]
		}
		word, a.described = strings.CutSuffix(word, "@")
		word, a.dims, _ = strings.Cut(strings.TrimSuffix(word, ")"), "(")
		if a.name, a.of, _ = strings.Cut(word, ":"); a.of == "" {
			a.of = impliedType(a.name)
		}
		args = append(args, a)
	}
	return args
}

func impliedType(name string) string {
	name = strings.TrimRight(name, "12")
	for _, row := range impliedTypes {
		for ending := range strings.FieldsSeq(row.endings) {
			if strings.HasSuffix(name, ending) {
				return row.of
			}
		}
	}
	return "integer"
}

// wrapperPrefix keeps the wrappers' names apart from all of a library's own.
const wrapperPrefix = "ferry_"

func (r routine) entryPoint() string { return "mpi_" + strings.ToLower(r.name) }
func (r routine) wrapper() string    { return wrapperPrefix + r.entryPoint() }

// hasErrorCode reports whether ierror follows the arguments in the table.
func (r routine) hasErrorCode() bool {
	return r.mode != callback && r.name != "F_sync_reg" && r.name != "Pcontrol"
}

// isDirect reports whether the mpi module calls the library's entry point, with no wrapper.
// Only mpi_f08 gets an address back from MPI_Buffer_detach.
func (r routine) isDirect() bool {
	hasBuffer := slices.ContainsFunc(r.args, func(a argument) bool { return a.of == buffer })
	return !hasBuffer && r.mode != completing && r.mode != special || r.name == "Buffer_detach"
}

func (r routine) argumentNames() []string {
	var names []string
	for _, a := range r.args {
		names = append(names, a.name)
	}
	if r.hasErrorCode() {
		names = append(names, "ierror")
	}
	return names
}

// keeps reports whether the library may still use an argument after the call.
func (r routine) keeps(a argument) bool {
	outlasts := r.mode == nonblocking || r.mode == lasting || r.mode == locating
	return outlasts && (a.of == buffer || a.dims != "" || a.name == "newcomm")
}
