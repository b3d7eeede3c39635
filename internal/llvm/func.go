package llvm

import (
	"slices"
	"strconv"
)

// Block is the label of a basic block.
type Block string

// Func builds one function.
type Func struct {
	Module *Module
	// Location is the debug location of the instructions that follow, or empty.
	Location string
	// KeepsBlocksShort has LimitBlock act even before the function is long.
	KeepsBlocksShort bool

	params      []Value
	entry, body []byte
	current     Block // empty after a terminator
	blockStart  int   // the length when it began
	inlined     int   // see MayInline
	names       int
	pairs       map[string][2]Value // by name
	operands    int                 // see CountOperands
	limited     bool                // see IsEnormous
}

// NewFunc starts a function.
func (m *Module) NewFunc() *Func {
	f := &Func{Module: m, pairs: map[string][2]Value{}}
	f.body, m.spare = m.spare, nil
	f.Start("start")
	return f
}

// Fresh returns the name for a value that an instruction will define later.
func (f *Func) Fresh(t Type) Value {
	return Value{Type: t, Name: f.newName()}
}

// newName returns the next local name. All functions use the same strings.
func (f *Func) newName() string {
	m := f.Module
	if f.names++; f.names > len(m.localNames) {
		m.localNames = append(m.localNames, "%v"+strconv.Itoa(f.names))
	}
	return m.localNames[f.names-1]
}

// Param adds a parameter.
func (f *Func) Param(t Type, attrs string) Value {
	v := f.Fresh(t)
	if attrs == "" {
		f.params = append(f.params, v)
	} else {
		f.params = append(f.params, v.With(attrs))
	}
	return v
}

// Params returns the parameters so far, with their attributes.
func (f *Func) Params() []Value { return f.params }

// Define adds the finished function to its module.
func (f *Func) Define(linkage string, result Type, symbol Value, attrs string) {
	if f.Reachable() {
		f.Unreachable()
	}
	m := f.Module
	m.Claim(symbol)
	m.Line("\ndefine # # $(#) # {", linkage, result, symbol, Join(f.params), attrs)
	m.pieces = append(m.pieces, m.text, slices.Concat(f.entry, []byte("  br label %start\n"), f.body, []byte("}\n")))
	m.text, m.spare, f.body = nil, f.body[:0], nil
}

// Do adds an instruction. Each # in format is replaced by the next argument, a Value with its
// type; each $ by a Value's name alone. Other arguments are a Type, Block, string, int, int64 or bool.
func (f *Func) Do(format string, args ...any) {
	f.Here()
	f.body = append(f.body, "  "...)
	f.finishLine(format, args)
}

func (f *Func) finishLine(format string, args []any) {
	f.body = expand(f.body, format, args)
	if f.Location != "" {
		f.body = append(append(f.body, ", !dbg "...), f.Location...)
	}
	f.body = append(f.body, '\n')
}

// Emit adds an instruction that has a result.
func (f *Func) Emit(t Type, format string, args ...any) Value {
	v := f.Fresh(t)
	f.Here()
	f.body = append(append(append(f.body, "  "...), v.Name...), " = "...)
	f.finishLine(format, args)
	return v
}

// AtEntry puts the instructions that emit adds, which must not branch, before all others.
func (f *Func) AtEntry(emit func()) {
	current := f.current
	f.body, f.entry, f.current = f.entry, f.body, "entry"
	emit()
	f.body, f.entry, f.current = f.entry, f.body, current
}

// Alloca reserves stack space for the whole call.
func (f *Func) Alloca(bytes, align int64) Value {
	v := f.Fresh(Ptr)
	f.AllocaAs(v, bytes, align)
	return v
}

// AllocaAs is Alloca for a name that came from Fresh, once the size is known.
func (f *Func) AllocaAs(v Value, bytes, align int64) {
	start := &f.entry
	if f.current == "entry" { // AtEntry has swapped the two
		start = &f.body
	}
	*start = expand(*start, "  $ = alloca #, align #\n", []any{v, Bytes(bytes), align})
}

// NewBlock returns a label.
func (f *Func) NewBlock() Block {
	return Block(f.newName()[1:])
}

// Reachable reports whether the current block is still open.
func (f *Func) Reachable() bool { return f.current != "" }

// Here returns the current block.
func (f *Func) Here() Block {
	if !f.Reachable() {
		f.Start(f.NewBlock())
	}
	return f.current
}

// Start begins block b, which the current block falls into.
func (f *Func) Start(b Block) {
	f.Jump(b)
	f.body = append(append(f.body, b...), ':', '\n')
	f.current, f.blockStart = b, f.length()
}

// End adds a terminator.
func (f *Func) End(format string, args ...any) {
	f.Do(format, args...)
	f.current = ""
}

// Jump goes to b, unless control cannot get here.
func (f *Func) Jump(b Block) {
	if f.Reachable() {
		f.End("br label #", b)
	}
}

// Branch goes one of two ways.
func (f *Func) Branch(cond Value, yes, no Block) { f.End("br #, label #, label #", cond, yes, no) }

// Unreachable ends a block that control never leaves.
func (f *Func) Unreachable() { f.End("unreachable") }

// If emits a conditional. otherwise may be nil.
func (f *Func) If(cond Value, then, otherwise func()) {
	yes, done := f.NewBlock(), f.NewBlock()
	no := done
	if otherwise != nil {
		no = f.NewBlock()
	}
	f.Branch(cond, yes, no)
	f.Start(yes)
	then()
	if otherwise != nil {
		f.Jump(done)
		f.Start(no)
		otherwise()
	}
	f.Start(done)
}

// Choose computes the values of only one of two branches.
func (f *Func) Choose(cond Value, then, otherwise func() []Value) []Value {
	var a, b []Value
	var fromA, fromB Block
	f.If(cond, func() { a = then(); fromA = f.Here() }, func() { b = otherwise(); fromB = f.Here() })
	merged := make([]Value, len(a))
	for i := range a {
		merged[i] = f.Emit(a[i].Type, "phi # [$, #], [$, #]", a[i].Type, a[i], fromA, b[i], fromB)
	}
	return merged
}

// ChooseOne is Choose for one value.
func (f *Func) ChooseOne(cond Value, then, otherwise func() Value) Value {
	return f.Choose(cond, func() []Value { return []Value{then()} }, func() []Value { return []Value{otherwise()} })[0]
}

// Carried is a value that a loop carries from one iteration to the next.
type Carried struct{ First, Now, Next Value }

// Repeat runs body until it returns true. Body must define each Next, and may use each Now.
// Suffix is added to the branch back, for metadata.
func (f *Func) Repeat(suffix string, body func() Value, carried ...*Carried) {
	before, top, latch, done := f.Here(), f.NewBlock(), f.NewBlock(), f.NewBlock()
	f.Start(top)
	for _, c := range carried {
		c.Next = f.Fresh(c.First.Type)
		c.Now = f.Emit(c.First.Type, "phi # [$, #], [$, #]", c.First.Type, c.First, before, c.Next, latch)
	}
	last := body()
	f.Start(latch)
	f.End("br #, label #, label ##", last, done, top, suffix)
	f.Start(done)
}
