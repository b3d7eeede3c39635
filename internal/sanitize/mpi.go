package sanitize

import (
	"slices"
	"strings"

	"ferry/internal/ir"
	"ferry/internal/mpi"
	"ferry/runtime/abi"
)

// An mpiCall writes what goes around one call of MPI.
type mpiCall struct {
	writer
	*mpi.Usage
	args []ir.Expr
}

func markMPI(s *ir.CallStmt, usage *mpi.Usage) ir.Stmt {
	m := &mpiCall{writer: writer{at: s.At}, Usage: usage, args: s.Call.Args}
	for _, b := range usage.Buffers() {
		m.buffer(b)
	}
	after := m.nested(m.handOver)
	if usage.Completes() {
		after = m.requests(abi.SettleRequests)
		m.emit(m.requests(abi.WatchRequests)...)
	}
	switch {
	case usage.Name == "Start" || usage.Name == "Startall":
		m.emit(m.requests(abi.StartRequests)...)
	case usage.Name == "Request_get_status":
		m.emit(step(m.at, abi.Complete, abi.ByRequest, m.handle("request"), anyKey))
	case usage.Name == "Finalize":
		m.emit(step(m.at, abi.Complete, abi.ByRequest, anyKey, anyKey))
	case usage.Synchronizes() && m.arg("win") != nil:
		m.emit(step(m.at, abi.Complete, abi.ByWindow, m.handle("win"), anyKey))
	case usage.Synchronizes():
		m.emit(step(m.at, abi.Complete, abi.ByFile, m.handle("fh"), anyKey))
	}
	if len(m.out)+len(after) == 0 {
		return s
	}
	return &ir.Block{Where: s.Where, Body: slices.Concat(m.out, []ir.Stmt{s}, after)}
}

// arg returns the argument with the standard's name, or nil if there is none or it cannot be evaluated again.
func (m *mpiCall) arg(name string) ir.Expr {
	if i := m.Position(name); i >= 0 && m.args[i] != nil && isRepeatable(m.args[i]) {
		return m.args[i]
	}
	return nil
}

// integer returns an integer or a handle of any binding as an Int32, or nil.
func (m *mpiCall) integer(name string) ir.Expr {
	e := m.arg(name)
	if e != nil && e.Type().Category == ir.Record && len(e.Type().Record.Fields) == 1 {
		if value, ok := e.(*ir.RecordValue); ok {
			e = value.Fields[0]
		} else if ir.IsDesignator(e) {
			e = ir.Select(m.at, e, e.Type().Record.Fields[0])
		}
	}
	switch {
	case e == nil || e.Type().Category != ir.Integer:
		return nil
	case e.Rank() > 0 && ir.IsDesignator(e):
		return loadAt(ir.Int32, addressOf(e))
	case e.Rank() > 0:
		return nil
	}
	return ir.As(ir.Int32, e)
}

func (m *mpiCall) handle(name string) ir.Expr { return keyOf(m.integer(name)) }

func (m *mpiCall) requests(what abi.TransferStep) []ir.Stmt {
	handles, count := m.arg("request"), ir.Expr(one)
	if m.Position("request") < 0 {
		if handles, count = m.arg("array_of_requests"), m.integer("count"); count == nil {
			count = m.integer("incount")
		}
	}
	if handles != nil && count != nil && ir.IsDesignator(handles) && !ir.HasVectorSubscript(handles) {
		located := step(m.at, what, abi.ByRequest, addressOf(handles), count)
		if ir.IsSimplyContiguous(handles) {
			return []ir.Stmt{located}
		}
		return []ir.Stmt{&ir.If{Where: m.here(), Cond: ir.Ask(ir.IsContiguous, handles), Then: []ir.Stmt{located}, Else: m.giveUp(what)}}
	}
	return m.giveUp(what)
}

// giveUp takes every request to be complete, when it cannot be seen which are.
func (m *mpiCall) giveUp(what abi.TransferStep) []ir.Stmt {
	if what != abi.SettleRequests {
		return nil
	}
	return []ir.Stmt{step(m.at, abi.Complete, abi.ByRequest, anyKey, anyKey)}
}

// handOver gives the buffers to whatever goes on using them.
func (m *mpiCall) handOver() {
	what, owner, name := abi.Lend, abi.ByRequest, "request"
	switch {
	case !m.Outlasts():
		return
	case m.IsPersistent():
		what = abi.Persist
	case m.Exposes():
		what, owner, name = abi.Expose, abi.ByWindow, "win"
	case m.Position("request") >= 0:
	case m.Position("win") >= 0:
		owner, name = abi.ByWindow, "win"
	default:
		owner, name = abi.ByFile, "fh"
	}
	if m.integer(name) == nil {
		// Nothing could be seen to complete it, so the buffers are given up at once.
		m.emit(step(m.at, abi.Lend, owner, anyKey, anyKey), step(m.at, abi.Complete, owner, anyKey, anyKey))
		return
	}
	m.emit(step(m.at, what, owner, m.handle(name), anyKey))
}

// ask calls the library with one handle, and returns its answers.
func (m *mpiCall) ask(routine string, handle ir.Expr, answers ...ir.Type) (results []ir.Expr) {
	args := []ir.Expr{ir.Ask(ir.AddressOf, m.saved("handle", handle))}
	for _, t := range append(answers, ir.Int32) {
		results = append(results, m.saved("answer", ir.Int(t, 0)))
		args = append(args, ir.Ask(ir.AddressOf, results[len(results)-1]))
	}
	m.call(routine, args...)
	return results
}

func (m *mpiCall) buffer(b mpi.Buffer) {
	e := m.arg(b.Name)
	// MPI_IN_PLACE and MPI_BOTTOM are no buffers, and the arguments that go with the first mean nothing.
	if root := ir.Root(e); root == nil || root.Storage == ir.Constant || strings.HasPrefix(root.Name, "mpi_") && root.Area != nil || ir.HasVectorSubscript(e) {
		return
	}
	tell := func(access, bytes ir.Expr) { m.emit(buffer(m.at, e, access, bytes)) }
	if m.Exposes() && m.arg("size") != nil {
		tell(code(abi.MayWrite|abi.Held), word(m.arg("size")))
		return
	}
	allow := m.nested(func() {
		if b.Writes {
			tell(code(abi.MayWrite), ir.I64(abi.UnknownBytes))
		}
	})
	count, datatype := m.integer(b.Count), m.integer(b.Datatype)
	if count == nil || datatype == nil {
		m.emit(allow...)
		return
	}
	m.when(both(ir.Binary(ir.Greater, count, code(int32(0))), m.takesPart(b)), func() {
		size, span := m.ask("mpi_type_size_", datatype, ir.Int32), m.ask("mpi_type_get_true_extent_", datatype, ir.Int64, ir.Int64)
		extent := m.ask("mpi_type_get_extent_", datatype, ir.Int64, ir.Int64)[1]
		dense := both(ir.Binary(ir.Equal, span[0], zero), both(ir.Binary(ir.Equal, span[1], extent), ir.Binary(ir.Equal, word(size[0]), extent)))
		known := m.nested(func() { tell(m.accessOf(b), ir.Times(word(count), extent)) })
		m.emit(&ir.If{Where: m.here(), Cond: dense, Then: known, Else: allow})
	})
}

// takesPart tests whether this rank uses a buffer. A negative peer is MPI_PROC_NULL, or for a receive perhaps MPI_ANY_SOURCE.
func (m *mpiCall) takesPart(b mpi.Buffer) ir.Expr {
	for _, name := range []string{"dest", "target_rank", "root"} {
		if peer := m.integer(name); peer != nil && (!b.Writes || name != "dest") {
			return ir.Binary(ir.GreaterEqual, peer, code(int32(0)))
		}
	}
	return ir.Truth(true)
}

func (m *mpiCall) accessOf(b mpi.Buffer) ir.Expr {
	var flags abi.Access
	if m.Outlasts() {
		flags = abi.Held
	}
	if m.IsPersistent() {
		flags |= abi.Perhaps
	}
	source, root, comm := m.integer("source"), m.integer("root"), m.integer("comm")
	writes := code(flags | abi.Writes)
	switch {
	case !b.Writes:
		return code(flags)
	case source != nil && !ir.IsConstant(source):
		return ir.Pick(ir.Binary(ir.Less, source, code(int32(0))), code(abi.MayWrite), writes)
	case m.Position("root") < 0 || strings.Contains(strings.ToLower(m.Name), "scatter"):
		return writes
	case root == nil || comm == nil:
		return code(abi.MayWrite)
	}
	isRoot := ir.Binary(ir.Equal, m.ask("mpi_comm_rank_", comm, ir.Int32)[0], root)
	if b.Reads {
		return ir.Pick(isRoot, code(flags), writes)
	}
	return ir.Pick(isRoot, writes, code(abi.Perhaps))
}
