package codegen

import (
	"slices"

	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
)

const (
	// fewArguments fit in the room that libomp has in a team.
	fewArguments = 24
	// manyArguments is the count past which LLVM is kept from trying to merge their stores, at a cost that grows with its cube.
	manyArguments = 64
	// argumentSlot is the bytes of an argument that is passed through memory.
	argumentSlot = 2 * layout.Word
)

// fork has libomp's threads run the function.
func (o *outlined) fork(run func(f *llvm.Func, args []llvm.Value, record llvm.Value, team ...llvm.Value)) {
	g := o.parent
	entry := g.newGen(g.owner, g.owner.Name+".thread", o.At)
	entry.Param(llvm.Ptr, "")
	thread := entry.Load(llvm.I32, entry.Param(llvm.Ptr, ""), 0)
	pass := o.passInWords
	if o.Fork.Task || o.Fork.Board != nil || len(o.args) > fewArguments || slices.ContainsFunc(o.args, func(arg llvm.Value) bool { return wordBits[arg.Type] == "" }) {
		pass = o.passInMemory
	}
	sent, received := pass(entry)
	threads := llvm.Int(llvm.I32, 1)
	if !o.Fork.Task {
		threads = entry.CallC("omp_get_num_threads", llvm.I32)
	}
	params := entry.Params() // if there is a surplus, the last is the record of all the arguments
	run(entry.Func, received, params[len(params)-1], o.team(thread, threads, 1)...)
	entry.End("ret void")
	symbol := g.Unique(g.owner.LinkName + ".thread")
	entry.define("internal", llvm.Void, symbol, "")

	if o.Fork.Task {
		g.CallC("ferry_task_body", llvm.Void, symbol, sent[0], llvm.Word(argumentSlot*int64(len(o.args))))
		return
	}
	if o.Fork.Board != nil {
		g.CallC("ferry_workshare_post", llvm.Void, g.scalar(o.Fork.Board), g.CallC("omp_get_num_threads", llvm.I32), symbol, sent[0])
		return
	}
	fork := llvm.Global("__kmpc_fork_call")
	g.Extern(fork, func() string { return "declare void @__kmpc_fork_call(ptr, i32, ptr, ...) nounwind" })
	g.Do("call void (ptr, i32, ptr, ...) $(#)", fork, llvm.Join(append([]llvm.Value{g.forkSite(), llvm.Int(llvm.I32, int64(len(sent))), symbol}, sent...)))
}

// wordBits has, for each type that fits a word, the integer of its size.
var wordBits = map[llvm.Type]llvm.Type{
	llvm.Ptr: llvm.I64, llvm.I64: llvm.I64, "double": llvm.I64, llvm.I32: llvm.I32, "float": llvm.I32, "i16": "i16", "i8": "i8", "i1": "i1",
}

// passInWords gives libomp each argument. It rewrites only those that have changed since the last region,
// so the others are still in the threads' caches, which those on the caller's stack never are.
func (o *outlined) passInWords(entry *gen) (sent, received []llvm.Value) {
	cast := func(g *gen, op string, v llvm.Value, to llvm.Type) llvm.Value {
		if v.Type == to {
			return v
		}
		return g.Emit(to, "# # to #", op, v, to)
	}
	for _, arg := range o.args {
		if arg.Type == llvm.Ptr {
			sent, received = append(sent, arg), append(received, entry.Param(llvm.Ptr, ""))
			continue
		}
		bits := wordBits[arg.Type]
		sent = append(sent, cast(o.parent, "zext", cast(o.parent, "bitcast", arg, bits), llvm.I64))
		received = append(received, cast(entry, "bitcast", cast(entry, "trunc", entry.Param(llvm.I64, ""), bits), arg.Type))
	}
	return sent, received
}

// passInMemory sends the one address of all the arguments.
func (o *outlined) passInMemory(entry *gen) (sent, received []llvm.Value) {
	g := o.parent
	g.KeepsBlocksShort = g.KeepsBlocksShort || o.surplus != nil
	block, theirs := g.lasting(argumentSlot*int64(len(o.args)), argumentSlot), entry.Param(llvm.Ptr, "")
	store := "store #, #"
	if len(o.args) > manyArguments {
		store = "store volatile #, #"
	}
	for i, arg := range o.args {
		g.limitBlock()
		g.Do(store, arg, g.Offset(block, llvm.Word(argumentSlot*int64(i))))
		received = append(received, entry.Load(arg.Type, theirs, argumentSlot*int64(i)))
	}
	return []llvm.Value{block}, received
}

// forkSite is libomp's ident_t, with the flag that marks a call from compiled code.
func (u *unit) forkSite() llvm.Value {
	ident := &image{size: 24}
	ident.put(4, []byte{2})
	ident.point(16, u.constant(ir.String(";unknown;unknown;0;0;;")))
	return u.constantData(ident, layout.Word)
}
