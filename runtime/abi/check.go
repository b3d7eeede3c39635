package abi

// The checker's side of libferry, as code built with -fsanitize=offload uses it. Addresses are passed as
// int64, so that passing one says nothing of what may alias. docs/checker.md describes the method.
//
//	extern int64 ferry_shadow;                // see ShadowTable
//	extern int64 ferry_check_arena;           // the start of the ArenaBytes that hold all device memory
//	extern __thread int64 ferry_check_device; // OnDevice in each byte if this thread may use device memory unnoticed
//	extern __thread Frame *ferry_check_frame;
//	extern __thread Site *ferry_check_call;   // the statement that made the latest call
//	extern __thread void *ferry_check_callee; // a procedure being called; a checked one clears it
//
//	void  ferry_check_start(void);
//	void  ferry_check_access(Site*, char *name, Access, address, bytes, int64 subscripts... MaxSubscripts);
//	int32 ferry_check_range(Site*, Access, address, bytes, {count, stride}... RangeDims);
//	void  ferry_check_carry(Site*, char *name, to, from, bytes);
//	void  ferry_check_free(Site*, char *name, address, bytes);  // with no site, for storage that is new
//	void  ferry_check_unknown(Site*, address, bytes);           // unchecked code may have written there
//	void  ferry_check_expose(address, bytes);                   // it may do so in any later call
//	void  ferry_check_called_back(void);                        // it has called a checked procedure
//	int32 ferry_is_closure(address);                            // of an internal procedure
//	void  ferry_check_buffer(Site*, char *name, Access, Descriptor*, bytes, int64 subscripts... MaxSubscripts);
//	void  ferry_check_transfer(Site*, TransferStep, Owner, int64 key, int64 detail);
//	void  ferry_check_kernel(Site*, int64 saved[ContextWords]);
//	void  ferry_check_fork(int64 starter[ContextWords]);
//	void  ferry_check_join(starter, int64 saved[ContextWords]);
//	void  ferry_check_leave(saved);  // ends a kernel or a join
//	void  ferry_check_progress(Milestone, int64 value);
//
// A name has a '#' for each subscript that is passed, and an '@' for each that a Descriptor gives.
// That of a RecordAccess may go on after its NUL with a '1' for
// each byte that holds a value, and a '0' for each of padding or of a descriptor.

// Sizes that generated code depends on.
const (
	ArenaBytes    = 1 << 42
	MaxSubscripts = 6
	RangeDims     = 3
	ContextWords  = 14
)

// The shadow has the states of each granule of the address space. Those of the granule numbered g are
// at ferry_shadow plus the offset in word g of the table. Below the table is a granule for each State,
// which stands for all whose bytes are alike. An inline test may read a little past a granule's end.
const (
	GranuleBits   = 18
	GranuleBytes  = 1 << GranuleBits
	GranuleStride = GranuleBytes + 4096
	Granules      = 1 << (48 - GranuleBits)
	ShadowTable   = 256 * GranuleStride // from ferry_shadow
	ShadowBytes   = 1 << 42
)

// UncheckedSymbol is defined if the program has Fortran that may reach anything without the checker's knowing.
const UncheckedSymbol = "ferry_unchecked_"

// A Milestone is a point in parallel code. They let the checker report the fault that one thread would meet first.
type Milestone int32

// The milestones. The value of a construct's is 1 at its start and -1 at its end. A chunk's is its first iteration.
const (
	AtLeague Milestone = iota
	AtTeamLoop
	AtTeamChunk
	AtTeam // with its number
	AtParallel
	AtThreadLoop
	AtThreadChunk
	AtThread // with its number
	AfterBarrier
)

// A State is what the checker knows of one byte. A byte in none of these states is current, and no other copy is.
type State uint8

// The states.
const (
	Shared       State = 1 << iota // another copy is current too, and must hear of a write
	Stale                          // another copy was written later, though maybe with the same value
	Undefined                      // it is, or was copied from, device memory that nothing wrote
	OnDevice                       // it is device memory in use
	Mapped                         // it is host memory that has a device copy
	BeingRead                      // by work that is pending
	BeingWritten                   // by work that is pending
	Exposed                        // it starts or ends storage that unchecked code may write

	// StopsReads and StopsWrites are what generated code tests, after it has inverted OnDevice in device memory.
	StopsReads  = Stale | Undefined | OnDevice | BeingWritten
	StopsWrites = StopsReads | Shared | BeingRead
)

// An Access says what a statement does with some bytes. With none of the first three flags, it reads them.
type Access int32

// The flags of an Access.
const (
	Writes   Access = 1 << iota
	Follows         // uses the descriptor there to reach data
	MayWrite        // writes some of them, or none
	// RecordAccess is a copy of a whole record, in which only some bytes need hold values.
	RecordAccess
	// NeedsMapping is an access to a variable that device code reaches through a data clause.
	NeedsMapping
	// Perhaps marks a range of which a loop may read only a part, or a buffer that is not used yet.
	Perhaps
	// Held marks a buffer that the next transfer step takes over.
	Held
	// Atomically marks an access that does not race with others so marked.
	Atomically
	// Directly marks a buffer that the calling thread itself uses, so that on the host it may not be a device's.
	Directly
)

// Values of a number of bytes.
const (
	UnknownBytes  = -1 // as far as the storage goes, or all that a descriptor describes
	AllMemory     = -2
	ExposedMemory = -3
)

// A Frame is a call of a checked procedure.
type Frame struct {
	Parent *Frame
	From   *Site // nil if no checked code made the call
	Name   *byte
}

// An Owner is a kind of thing that buffers are lent to. A key tells those of one kind apart.
type Owner int32

// The owners.
const (
	ByRequest Owner = iota // an MPI request
	ByWindow               // an MPI window
	ByFile                 // an MPI file, in a split collective call
	ByUnit                 // a Fortran unit; the detail is the transfer's ID, or AnyKey
	ByTask                 // target tasks
)

// AnyKey stands for every key or ID.
const AnyKey = -1 << 63

// A TransferStep is a moment in the life of work that outlasts its statement.
type TransferStep int32

// The steps. Those from WatchRequests to StartRequests take the address of some handles as key, and their number as detail.
const (
	Lend           TransferStep = iota // the Held buffers are the owner's from now on
	Complete                           // the owner gives them back
	Persist                            // they are a request's each time that it is started
	Expose                             // other ranks may write them between synchronizing calls
	WatchRequests                      // before a call that may complete requests
	SettleRequests                     // after that call
	StartRequests
	DependOn  // a dependence of the next step: key is an address or AnyKey, and detail is 1 unless it is IN
	BeginTask // a target task with NOWAIT
	EndTask
	AwaitTasks // those that the dependences name
	EndsAt     // a data region, whose end directive has the Site at key
)
