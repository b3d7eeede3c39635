package mpi

import (
	"slices"
	"strings"
	"sync"
)

// Usage is what a routine does with its arguments, in any of the three bindings.
type Usage struct {
	Name string // without MPI_
	routine
}

// A Buffer is an argument that holds data, with the names of those that give its size if any do.
type Buffer struct {
	Name, Count, Datatype string
	Reads, Writes         bool
}

var usages = sync.OnceValue(func() map[string]*Usage {
	all := map[string]*Usage{}
	for _, r := range routines() {
		all[r.entryPoint()] = &Usage{r.name, r}
	}
	return all
})

// UsageOf returns nil for a link name that is not one of MPI's.
func UsageOf(linkName string) *Usage {
	name, external := strings.CutSuffix(strings.TrimPrefix(strings.TrimPrefix(linkName, wrapperPrefix), "p"), "_")
	if !external || !strings.HasPrefix(name, "mpi_") {
		return nil
	}
	return usages()[name]
}

// NumArgs counts the arguments before ierror.
func (u *Usage) NumArgs() int { return len(u.args) }

// Position returns the place of the argument with the standard's name, or -1.
func (u *Usage) Position(name string) int {
	return slices.IndexFunc(u.args, func(a argument) bool { return a.name == name })
}

// IsResult reports whether the routine sets an argument that is no buffer.
func (u *Usage) IsResult(i int) bool {
	return i < len(u.args) && u.args[i].of != buffer && u.args[i].intent != "in"
}

// Buffers lists the arguments whose data the routine moves.
func (u *Usage) Buffers() (list []Buffer) {
	if u.mode != blocking && !u.Outlasts() {
		return nil
	}
	for i, a := range u.args {
		if a.of != buffer {
			continue
		}
		b := Buffer{Name: a.name, Reads: a.intent != "out", Writes: a.intent != "in"}
		if a.described {
			b.Count, b.Datatype = u.args[i+1].name, u.args[i+2].name
		} else if u.Position("partitions") < 0 {
			b.Count, b.Datatype = "count", "datatype"
		}
		list = append(list, b)
	}
	return list
}

// Outlasts reports whether the library goes on using buffers until a request, a window or a file says otherwise.
func (u *Usage) Outlasts() bool {
	return (u.mode == nonblocking || u.mode == lasting) && slices.ContainsFunc(u.args, func(a argument) bool { return a.of == buffer }) && u.name != "Buffer_attach"
}

// IsPersistent reports whether the routine makes a request that is started later, perhaps many times.
func (u *Usage) IsPersistent() bool { return strings.HasSuffix(u.name, "_init") }

// Exposes reports whether the routine lets other ranks write a buffer.
func (u *Usage) Exposes() bool { return u.name == "Win_create" || u.name == "Win_attach" }

// Completes reports whether the routine may complete or free requests.
func (u *Usage) Completes() bool { return u.mode == completing || u.name == "Request_free" }

// Synchronizes reports whether the routine ends or orders the transfers of its window or its file.
func (u *Usage) Synchronizes() bool {
	verb, onWindow := strings.CutPrefix(u.name, "Win_")
	verb, _, _ = strings.Cut(verb, "_")
	return onWindow && slices.Contains(strings.Fields("fence complete wait test lock unlock flush sync free"), verb) ||
		u.mode == naming && u.Position("fh") >= 0
}
