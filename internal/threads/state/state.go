// Package state names the variables through which generated code and the runtime know where code is running.
package state

import (
	"ferry/internal/ir"
	"ferry/internal/source"
)

const separateMemory = "ferry_separate_memory"

// SeparateMemory tests whether devices have memories of their own.
func SeparateMemory(at source.Span) ir.Expr {
	return ir.Binary(ir.NotEqual, global(at, separateMemory, 0), ir.Int(ir.Int32, 0))
}

// IsSeparateMemory reports whether e, which may be nil, is that test.
func IsSeparateMemory(e ir.Expr) bool {
	op, ok := e.(*ir.Operation)
	if !ok || op.Op != ir.NotEqual || !ir.IsInt(op.Args[1], 0) {
		return false
	}
	flag := ir.Named(op.Args[0])
	return flag != nil && Owns(flag) && flag.Name == separateMemory
}

// OnGPU tests whether this thread's space is a GPU's.
func OnGPU(at source.Span) ir.Expr {
	bit := ir.Binary(ir.And, ir.Binary(ir.ShiftRight, global(at, "ferry_gpu_spaces", 0), Space(at)), ir.Int(ir.Int32, 1))
	return ir.Binary(ir.NotEqual, bit, ir.Int(ir.Int32, 0))
}

// Space is the address space of the code that this thread runs; 0 is the host's.
func Space(at source.Span) ir.Expr { return global(at, "ferry_space", ir.ThreadLocal) }

const callersSpace = "callers_space"

// CallersSpace is Space as a procedure starts, which a form of it for the host alone knows to be 0.
func CallersSpace(at source.Span) ir.Expr {
	space := Space(at)
	ir.Root(space).Name = callersSpace
	return space
}

// IsCallersSpace reports whether v is the variable of CallersSpace.
func IsCallersSpace(v *ir.Var) bool { return Owns(v) && v.Name == callersSpace }

// Team is the number of this thread's team or gang.
func Team(at source.Span) ir.Expr { return global(at, "ferry_team", ir.ThreadLocal) }

// Teams is how many teams or gangs there are, or 0 outside them.
func Teams(at source.Span) ir.Expr { return global(at, "ferry_teams", ir.ThreadLocal) }

// OuterLevels counts the parallel regions that the program is not to see, which are those around its team.
// The runtime's ferry_count_levels gives a value for it.
func OuterLevels(at source.Span) ir.Expr { return global(at, "ferry_outer_levels", ir.ThreadLocal) }

// Crew is the address of the words that the threads of a parallel region share in the procedures that it calls.
func Crew(at source.Span) ir.Expr { return ofThread(at, "ferry_crew", ir.Pointer) }

// CrewLevel is AsCrewLevel of libomp's level in that region. It is another in one that C has started.
func CrewLevel(at source.Span) ir.Expr { return global(at, "ferry_crew_level", ir.ThreadLocal) }

// AsCrewLevel also stands for the layout of Crew, so code that expects another takes the region for C's.
func AsCrewLevel(level ir.Expr) ir.Expr {
	const crewLayout = 1 << 24
	return ir.Plus(level, ir.Int(ir.Int32, crewLayout))
}

// Claimed is how far the loops of those procedures have taken the crew's counter, as this thread knows.
func Claimed(at source.Span) ir.Expr { return ofThread(at, "ferry_claimed", ir.Int64) }

// AtFarEnd is 1 if this thread's last long loop ended with the last piece of its block, and 0 if with the first.
func AtFarEnd(at source.Span) ir.Expr { return global(at, "ferry_at_far_end", ir.ThreadLocal) }

// HasTasks is not 0 once a file that makes tasks has been loaded.
func HasTasks(at source.Span) ir.Expr { return global(at, "ferry_has_tasks", 0) }

func ofThread(at source.Span, name string, t ir.Type) ir.Expr {
	v := ir.Root(global(at, name, ir.ThreadLocal))
	v.Type = t
	return ir.Ref(at, v)
}

// Owns reports whether v is one of this package's variables.
func Owns(v *ir.Var) bool { return v.Storage == ir.Global && v.Is(ir.Synthetic) }

func global(at source.Span, name string, attrs ir.Attr) ir.Expr {
	return ir.Ref(at, &ir.Var{Name: name, LinkName: name, Type: ir.Int32, Storage: ir.Global, Attrs: attrs | ir.Synthetic})
}
