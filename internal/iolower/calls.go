package iolower

import (
	"slices"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

const (
	// batchStart is where a loop's first group goes, after the runtime's word and the count.
	batchStart = 2
	// batchLimit is how many words a loop gathers before it calls the runtime.
	batchLimit = 256
)

// lowering builds the calls for one statement.
//
// Outside loops, the plan in hand is that of the next call. Inside, it is that
// of one group of a batch, and its words lie after the cursor.
type lowering struct {
	checked bool // see Run
	io      *ir.IO
	at      source.Span
	log     *diag.Log
	aliases *alias.Scope
	reading bool
	handles bool // the program goes on after a failure

	body   []ir.Stmt
	out    *[]ir.Stmt // where statements go: the innermost loop or Associate
	locals []*ir.Var
	words  *ir.Var
	status *ir.Var
	cursor *ir.Var   // the words that the batch has used, if there is a loop
	done   *ir.Label // where a failure leads, if there are several calls

	plan    abi.Plan
	used    int64 // words of the plan in hand
	most    int64 // words of the largest plan
	depth   int   // of loops
	sealed  bool  // the plan holds a batch, whose words leave no place for others
	fragile bool  // the batch refers to storage that the next iteration reuses

	unread []ir.Expr // input items that the runtime has not been given yet
	after  []ir.Stmt // what must wait until they are read
}

func newLowering(io *ir.IO, log *diag.Log, aliases *alias.Scope, stmt abi.Statement, flags abi.Flags) *lowering {
	l := &lowering{io: io, at: io.At, log: log, aliases: aliases, reading: stmt == abi.StmtRead, handles: flags&handlesAll != 0}
	l.out, l.plan, l.used = &l.body, abi.NewPlan(stmt, flags), 1
	l.words, l.status = l.local("io.words", ir.Int64), l.local("io.status", ir.Int32)
	// The extent is known only at the end.
	l.words.Dims = []ir.Dim{{}}
	return l
}

func (l *lowering) local(name string, t ir.Type) *ir.Var {
	v := ir.Temp(name, t)
	l.locals = append(l.locals, v)
	return v
}

func (l *lowering) ref(v *ir.Var) ir.Expr { return ir.Ref(l.at, v) }

func (l *lowering) emit(list ...ir.Stmt) { *l.out = append(*l.out, list...) }

func (l *lowering) set(to, from ir.Expr) { l.emit(ir.Set(l.at, to, from)) }

// finish ends the statement and returns all of its code.
func (l *lowering) finish() []ir.Stmt {
	if l.mayLinger() {
		l.plan = l.plan.With(abi.MayLinger)
	}
	if l.plan.Statement() <= abi.StmtWrite && isVerbatim(l.io) {
		l.plan = l.plan.With(abi.Verbatim)
	} else if isFormatted(l.io) {
		l.plan = l.plan.With(abi.Edited)
	}
	l.call(l.plan.Op(abi.OpEnd))
	l.emit(l.after...)
	size := max(l.most, 1)
	if l.cursor != nil {
		size += batchLimit
	}
	l.words.Dims[0].Upper = ir.I64(size)
	var list []ir.Stmt
	for _, v := range l.locals {
		list = append(list, &ir.Declare{Where: ir.At(l.at), Var: v})
	}
	if list = append(list, l.body...); l.done != nil {
		list = append(list, l.done)
	}
	return list
}

// mayLinger reports whether the whole statement is in hand, is asynchronous and unformatted, and holds no value of its own.
func (l *lowering) mayLinger() bool {
	return isWord(l.io.Spec("asynchronous"), "yes") && l.plan.Statement() <= abi.StmtWrite &&
		l.out == &l.body && len(l.after) == 0 && !isFormatted(l.io)
}

func (l *lowering) wordAt(index ir.Expr) ir.Expr { return ir.Element(l.ref(l.words), index) }

// word puts a value of at most eight bytes in the next word.
func (l *lowering) word(value ir.Expr) {
	l.used++
	l.most = max(l.most, l.used)
	var index ir.Expr = ir.I64(l.used)
	if l.depth > 0 {
		index = ir.Plus(l.ref(l.cursor), index)
	}
	l.store(index, value)
}

func (l *lowering) store(index, value ir.Expr) {
	if value.Type().Category == ir.Integer {
		l.set(l.wordAt(index), ir.As(ir.Int64, value))
	} else {
		l.set(ir.Load(value.Type(), ir.Ask(ir.AddressOf, l.wordAt(index))), value)
	}
}

func planAddress(plan abi.Plan) ir.Expr { return ir.Ask(ir.AddressOf, ir.String(string(plan))) }

func (l *lowering) call(plan abi.Plan) {
	words := ir.Ask(ir.AddressOf, l.wordAt(ir.I64(1)))
	callsBack, name := len(l.io.Defined) > 0, "ferry_io"
	if callsBack {
		name = "ferry_defined_io"
	}
	call := ir.Runtime(l.at, name, ir.Int32, ir.SiteOf(l.at), planAddress(plan), words)
	if callsBack {
		call.Iface().Attrs &^= ir.Library
	}
	l.set(l.ref(l.status), call)
}

func (l *lowering) jumpIf(op ir.Op, status int64, to *ir.Label) ir.Stmt {
	cond := ir.Binary(op, l.ref(l.status), ir.Int(ir.Int32, status))
	return &ir.If{Where: ir.At(l.at), Cond: cond, Then: []ir.Stmt{&ir.Goto{Where: ir.At(l.at), To: to}}}
}

// pause makes a call after which the statement goes on, unless it failed.
func (l *lowering) pause(plan abi.Plan) {
	l.call(plan.Op(abi.OpPause))
	if !l.handles {
		return
	}
	if l.done == nil {
		l.done = &ir.Label{Where: ir.At(l.at), Name: "io.done"}
	}
	l.emit(l.jumpIf(ir.NotEqual, 0, l.done))
}

func resumption() abi.Plan { return abi.NewPlan(abi.StmtResume, 0) }

// op begins a step of the plan.
func (l *lowering) op(op abi.Op) {
	if l.sealed {
		l.flush()
	}
	l.plan = l.plan.Op(op)
}

// flush hands the runtime everything gathered so far.
func (l *lowering) flush() {
	if l.depth > 0 {
		l.closeGroup()
		l.drain()
	} else if !slices.Equal(l.plan, resumption()) {
		l.pause(l.plan)
		l.plan, l.used = resumption(), 1
	}
	l.emit(l.after...)
	l.unread, l.after, l.sealed, l.fragile = nil, nil, false, false
}

// closeGroup adds the plan in hand to the batch, and reports whether there was one.
func (l *lowering) closeGroup() bool {
	if len(l.plan) == 0 {
		return false
	}
	cursor := l.ref(l.cursor)
	l.store(ir.Plus(cursor, ir.I64(1)), planAddress(l.plan.Op(abi.OpEnd)))
	l.set(cursor, ir.Plus(cursor, ir.I64(l.used)))
	l.plan, l.used = nil, 1
	return true
}

// sealBatch counts the words of the batch and returns the plan that runs it.
func (l *lowering) sealBatch() abi.Plan {
	l.store(ir.I64(batchStart), ir.Minus(l.ref(l.cursor), ir.I64(batchStart)))
	return resumption().Op(abi.OpBatch)
}

func (l *lowering) drain() {
	l.pause(l.sealBatch())
	l.set(l.ref(l.cursor), ir.I64(batchStart))
}

// endGroup closes a group so that the batch has room for another.
func (l *lowering) endGroup() {
	switch {
	case l.fragile || len(l.after) > 0:
		l.flush()
	case l.closeGroup():
		full := &ir.If{Where: ir.At(l.at), Cond: ir.Binary(ir.Greater, l.ref(l.cursor), ir.I64(batchLimit))}
		l.emit(full)
		l.within(&full.Then, l.drain)
	}
}

func (l *lowering) within(list *[]ir.Stmt, build func()) {
	outer := l.out
	l.out = list
	build()
	l.out = outer
}

// loop gathers what items adds for each value of a loop's variable. On input, it defines those in defined.
func (l *lowering) loop(do *ir.Do, defined []ir.Expr, items func()) {
	if l.depth > 0 {
		l.endGroup()
	} else {
		l.flush()
		if l.cursor == nil {
			l.cursor = l.local("io.used", ir.Int64)
		}
		l.set(l.ref(l.cursor), ir.I64(batchStart))
		l.plan = nil
	}
	do.Where = ir.At(l.at)
	l.emit(do)
	l.unread = append(l.unread, defined...)
	unread := slices.Clip(l.unread)
	l.depth++
	l.within(&do.Body, func() {
		items()
		if l.out != &do.Body {
			l.fragile = true // The values that the body holds end with it.
		}
		l.endGroup()
	})
	l.unread = unread
	if l.depth--; l.depth == 0 {
		l.plan, l.sealed = l.sealBatch(), true
	}
}

// hold evaluates e once and returns a name for it, which lasts to the end of the innermost loop body.
func (l *lowering) hold(e ir.Expr) ir.Expr {
	if ir.HasVectorSubscript(e) {
		e = ir.Apply(e.Span(), ir.Paren, e.Type(), e)
	}
	v := &ir.Var{Name: "io.item", Type: e.Type(), Storage: ir.Associated, Attrs: ir.Synthetic}
	if e.Rank() > 0 {
		v.Form, v.Dims = ir.Deferred, make([]ir.Dim, e.Rank())
	}
	l.aliases.Bind(v, e)
	held := &ir.Associate{Where: ir.At(l.at), Var: v, Selector: e}
	l.emit(held)
	l.out = &held.Body
	return l.ref(v)
}
