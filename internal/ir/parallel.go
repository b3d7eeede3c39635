package ir

// The parallel operations that OpenACC, OpenMP and DO CONCURRENT share. Privatization has no
// node: a private variable is a Declare in the body, which the body uses in place of the original.

// Level is a set of levels of parallelism.
type Level uint8

// The levels.
const (
	AcrossTeams   Level = 1 << iota // OpenMP teams and OpenACC gangs
	AcrossThreads                   // the threads of the innermost Parallel
	AcrossLanes                     // workers, vector lanes and SIMD lanes, which on a CPU are one thread's
)

// Schedule says how threads share a loop's iterations.
type Schedule uint8

// The schedules.
const (
	Static Schedule = iota
	Dynamic
	Guided
	FromEnvironment
)

// Advice overrides LLVM's estimate of whether vectorizing a loop pays.
type Advice uint8

// The advice.
const (
	StayScalar Advice = iota + 1
	Vectorize
	// VectorizeCall takes two vectors a trip. No vector register outlives a call, so more would only wait on the stack.
	VectorizeCall
	// SingleVectors takes one vector a trip, since taking several would only leave more for the end.
	SingleVectors
	// TwoVectors takes two a trip, since only then does LLVM use narrower ones for the end.
	TwoVectors
	// FourTrips interleaves that many scalar trips. LLVM then joins their operations in the order of memory, which suits complex numbers.
	FourTrips
	// InLanes has Ferry write the vectors itself, as package lanes plans them. The loop is Independent only if that rests on it.
	InLanes
	// FewTrips leaves a loop as it is written, since it is short or seldom runs.
	FewTrips
	// OneVector is for a loop of ShortLanes trips, which LLVM would otherwise unroll.
	OneVector
	// PartOfVector is for a loop with fewer trips than a vector has lanes. The rest are masked.
	PartOfVector
	// WholeVectors is for a loop of a few full vectors, which LLVM would otherwise unroll.
	WholeVectors
	// SingleTrips takes one scalar trip at a time, unless their count is a small constant.
	SingleTrips
)

// StreamedBytes is the size of the block that a Stream copies: whole lines, but too few to get an aligned frame, which slows every call.
const StreamedBytes = 192

// ShortLanes is the length of the vector that OneVector asks for.
const ShortLanes = 4

type (
	// Loop is a rectangular nest of counted loops, outermost first. With Levels, those who reach it share
	// its iterations, and nobody waits at its end. Code generation sees no level but AcrossLanes.
	Loop struct {
		Where
		Ranges []Range
		Body   []Stmt
		// Independent promises that no iteration touches what another writes, apart from
		// scalars, and arrays that are declared in Body or are Synthetic.
		Independent bool
		Advice      Advice
		// Concurrent marks DO CONCURRENT. Its locality has become declarations in Body, and its mask an If.
		Concurrent bool
		Levels     Level
		Schedule   Schedule
		Chunk      Expr // may be nil
		TeamChunk  Expr // how teams share a loop that threads share too; may be nil
		Ordered    bool // Body may hold an Exclusive of kind InOrder
		// Nonmonotonic says that a thread may run the chunks that it is dealt on demand in any order.
		Nonmonotonic bool
		// Awaited says that the threads run every iteration, and then meet at a barrier.
		Awaited bool
		// Last, if not nil, is a logical variable that is set to true for whoever runs the last iteration.
		Last  Expr
		Sweep Sweep
	}
	// Sweep says how a shared Loop moves through memory. Only loops sets it.
	Sweep struct {
		// Stride is the bytes of its main array from one iteration to the next; it may be nil.
		Stride Expr
		// Reversible lets the iterations run in any order, in groups whose size is a multiple of Grain.
		Reversible bool
		Grain      int64
		// Declared says that only a directive vouches for that. A lone thread then keeps the order, since an IF clause may be why it is alone.
		Declared bool
	}
	// Teams runs Body once for each team. Teams cannot wait for each other.
	Teams struct {
		Where
		// Count is the number of teams. If it is nil there is one for each core if Spread is set
		// and the work is worth it, and otherwise one.
		Count  Expr
		Spread bool
		Body   []Stmt
	}
	// Parallel runs Body on each thread of a new team of threads, and waits for them all.
	Parallel struct {
		Where
		Threads, If Expr // may be nil
		// Elastic lets a small amount of work stay on the calling thread.
		Elastic bool
		Body    []Stmt
	}
	// Reduce declares each item's Private and sets it to the operator's identity, runs Body, and then
	// combines it into Shared. Across is AcrossTeams (the Reduce is then met once by each team of the Teams around it),
	// AcrossThreads, or AcrossLanes if only one thread is involved. Lowering leaves an Exclusive of kind InTurn.
	Reduce struct {
		Where
		Across Level
		Items  []Reduction
		Body   []Stmt
	}
	// Workshare asks that the array assignments and array reductions directly in Body be spread over
	// teams of their own. Body itself is run by one thread. Array level only.
	Workshare struct {
		Where
		Body []Stmt
	}
	// Exclusive runs Body on one thread at a time, or on one thread only. Nobody waits at its end.
	Exclusive struct {
		Where
		Kind   Exclusion
		Across Level  // for InTurn
		Name   string // of a Critical
		Filter Expr   // of a Chosen; nil is thread 0
		Body   []Stmt
	}
	// Barrier waits for the threads of the innermost Parallel.
	Barrier struct{ Where }
	// Fence orders this thread's memory accesses for all others.
	Fence struct {
		Where
		Streams bool // it orders only the Streams before it, which nothing else does
	}
	// Stream copies the array From, of StreamedBytes, to the element To and those beside it, without keeping them in the caches.
	// It sets the Int64 Done to the number of elements after which the next Stream should start. Only loops makes it.
	Stream struct {
		Where
		To, From, Done Expr
	}
	// Move copies Count adjacent elements, from the element From on, to the element To and those after it, and sets the logical Done.
	// It does nothing if a forward loop would differ or be quicker. Only loops makes it.
	Move struct {
		Where
		To, From, Count, Done Expr
	}
	// Prefetch asks for the memory some bytes past an element, which need not exist. Only loops makes it.
	Prefetch struct {
		Where
		Element Expr
		Bytes   int64
	}
	// Atomic, in one step, loads Target into the variable Old and stores Value, which may use Old and has no side
	// effects. Either may be nil. All three have one type.
	Atomic struct {
		Where
		Target, Old, Value Expr
		Sequential         bool // sequentially consistent, not relaxed
		OnlyReleases       bool // a Sequential store that later loads may overtake
	}
)

// Reduction is one item of a Reduce. Private has the shape of Shared.
type Reduction struct {
	Op      Op // Add, Mul, Min, Max, And, Or, Xor or Eqv
	Shared  Expr
	Private *Var
	// A declared reduction has no Op, but elemental subroutines: Combiner(out, in) and,
	// unless default initialization or zero is its identity, Initializer(private, original).
	Combiner, Initializer *Proc
}

// Exclusion is a kind of Exclusive.
type Exclusion uint8

// The kinds of Exclusive.
const (
	InTurn   Exclusion = iota // every team or thread, in the order of their numbers
	InOrder                   // in the order of the iterations of an Ordered loop
	Critical                  // in any order
	Single                    // the first to arrive
	Chosen                    // the thread that Filter numbers
	Leading                   // the first thread, which the others join in each Teams of Body; a Barrier must follow
	AtStart                   // in a Pipeline: once, before any thread's turn
	AsTask                    // any thread, at any time: Body is the code of the next task that the runtime is asked to make
)

// Outline runs Body as a function of its own, which receives the outer variables that Body uses.
// No Goto leaves it. Loop level only.
type Outline struct {
	Where
	Body []Stmt
	// Fork, if not nil, has a team of libomp's threads run the function.
	Fork *Fork
	// Captures are filled in by package outline.
	Captures []Capture
	// Inline asks that the function be merged back into its caller before it is optimized.
	Inline bool
	// Piece marks a part of a very large procedure, which is never merged back. An address that Body takes lasts as if it were.
	Piece bool
	// Rare marks what is never merged back either, so that its registers and stack cost the usual path nothing.
	Rare bool
	// Strided, unless it is 0, is for loops with no advice in the version that does not assume unit stride.
	Strided Advice
}

// Fork is how an Outline is given to threads.
type Fork struct {
	// If may be nil. When it is false, the calling thread runs the function without telling libomp.
	If Expr
	// Thread and Threads are Int32 variables that the Outline owns: the thread's number, and how many there are.
	Thread, Threads *Var
	// Started, if not nil, is a third, which is 1 if If holds and else 0. Each case then gets its own copy of the function.
	Started *Var
	// Board, if not nil, is the address at which the other threads of the present team wait to run the function. None are started.
	Board Expr
	// Task hands the function and its arguments to ferry_task_body, and starts no threads.
	Task bool
}

// Own lists the variables that the Outline owns.
func (f *Fork) Own() []*Var {
	if f.Started == nil {
		return []*Var{f.Thread, f.Threads}
	}
	return []*Var{f.Thread, f.Threads, f.Started}
}

// Capture says how an Outline receives a variable.
type Capture struct {
	Var *Var
	// Copy passes a scalar's value, or the contents of a pointer's or allocatable's cell, since nothing changes it.
	Copy bool
	// NoAlias promises that while Body runs, the data is read-only or is reached by no other way.
	NoAlias bool
	// TryUnitStride asks for a second version of the function, used when the first dimension of all such arrays is contiguous.
	TryUnitStride bool
	// TryExtent, unless it is 0, asks for a further one, which also assumes adjacent columns of so many elements.
	TryExtent int64
}

func (s *Loop) parts(v Visitor) {
	v.ranges(s.Ranges)
	v.exprs(&s.Chunk, &s.TeamChunk, &s.Last, &s.Sweep.Stride)
	v.lists(&s.Body)
}

func (s *Reduce) parts(v Visitor) {
	v.reductions(s.Items)
	v.lists(&s.Body)
}

func (v Visitor) reductions(items []Reduction) {
	for i := range items {
		v.exprs(&items[i].Shared)
		v.declares(items[i].Private)
	}
}

func (s *Outline) parts(v Visitor) {
	if s.Fork != nil {
		v.exprs(&s.Fork.If, &s.Fork.Board)
		for _, own := range s.Fork.Own() {
			v.declares(own)
		}
	}
	v.lists(&s.Body)
}

func (s *Teams) parts(v Visitor)     { v.exprs(&s.Count); v.lists(&s.Body) }
func (s *Parallel) parts(v Visitor)  { v.exprs(&s.Threads, &s.If); v.lists(&s.Body) }
func (s *Workshare) parts(v Visitor) { v.lists(&s.Body) }
func (s *Exclusive) parts(v Visitor) { v.exprs(&s.Filter); v.lists(&s.Body) }
func (s *Atomic) parts(v Visitor)    { v.exprs(&s.Target, &s.Old, &s.Value) }
func (s *Move) parts(v Visitor)      { v.exprs(&s.To, &s.From, &s.Count, &s.Done) }
func (s *Stream) parts(v Visitor)    { v.exprs(&s.To, &s.From, &s.Done) }
func (s *Prefetch) parts(v Visitor)  { v.exprs(&s.Element) }
func (*Barrier) parts(Visitor)       {}
func (*Fence) parts(Visitor)         {}
