package abi

// The GPU side of libferry, as generated code calls it:
//
//	extern int32 ferry_gpu_spaces;  // bit s is set if memory space s is a GPU's
//
//	void ferry_gpu_register(const Image*);
//	void ferry_gpu_launch(const Site*, Region*, const Launch*);
//
// A compute construct calls ferry_compute_enter as on any device. If the region's space is a GPU's, it
// then calls ferry_gpu_launch in place of its body, and ferry_compute_exit as usual. The kernels run
// in order on the region's queue. A construct that was compiled without GPU code passes a nil Launch,
// which is an error. All that a Launch leads to is read during the call only, except Kernels and the Image.
//
// ferry_gpu_register is called from a global constructor of each executable or shared library that
// has an Image, before those that call ferry_declare, and perhaps before Go has started.
//
// Device code takes malloc and free from the driver, and may recurse.

// An Image is the GPU code of one executable or shared library.
type Image struct {
	Version  int64 // ImageVersion
	NumCodes int64
	Codes    *PTX
	// The symbols lie from Symbols up to SymbolsEnd. A name may repeat.
	Symbols, SymbolsEnd *Symbol
}

// ImageVersion changes with the layout of any record here, except that a Launch always starts with its Image.
const ImageVersion = 0x6665727279_000003

// PTX is an Image's code for one architecture. A GPU runs the latest that is no later than itself.
type PTX struct {
	Capability int64 // 90 for sm_90
	Text       *byte // NUL-terminated
}

// A Symbol is a variable of 8 bytes in the PTX, which the runtime sets before a kernel runs.
// If no kernel needs it, the PTX does not have it.
type Symbol struct {
	Name *byte // NUL-terminated
	Kind SymbolKind
	Host uintptr
}

// A SymbolKind says what a Symbol is set to.
type SymbolKind int64

// The kinds of symbol.
const (
	// SymbolAddress is set to Host. A GPU too knows a type or a procedure by the host's address for it.
	SymbolAddress SymbolKind = iota
	// SymbolCopy is set to the address of a declared variable's copy on the GPU.
	// Host is the table of copies that ferry_declare was given.
	SymbolCopy
)

// A Launch is the body of one compute construct.
type Launch struct {
	Image    *Image // nil if something other than ferry did the link
	NumSteps int64
	Steps    *Step
	// Every kernel has one parameter, a block of bytes aligned to 8. The runtime
	// sets its first word to the address of the step's scratch memory, if it asks for any.
	Params     *byte
	ParamBytes int64
	NumBuffers int64
	Buffers    *Buffer
	NumLoops   int64
	Loops      *Loop // each before those in it and after it
	Loans      *Loans
}

// A Loop repeats the Steps from First up to End.
type Loop struct {
	First, End int64
	// Trips is the number of turns, unless TripsAt is the Offset of a Buffer in which a kernel has left that as an int64.
	Trips, TripsAt int64
	// TurnAt is the offset of a word in Params that counts the turns from 0. If
	// it is 0, the loop goes on as long as the Buffer is not 0 before a turn.
	TurnAt int64
}

// Loans are the static variables that the procedures which a construct calls use, as the link has found them.
// If Count is 0 there is no other field.
type Loans struct {
	Count      int64
	ParamBytes int64 // of the Launch, with the facts of the variables after its own
	List       *Loan
}

// A Loan is a variable that the runtime maps while a construct's kernels run.
type Loan struct {
	// Lender is called as a mapper is, with the address of Offset in the parameters for its object. It writes
	// the variable's facts there, and lists at most one item, whose device address replaces the first fact.
	Lender uintptr
	Offset int64
	Flags  MapFlags // are added to the item's
}

// MaxParamBytes is the most that a kernel's parameters may take.
const MaxParamBytes = 4096

// A Buffer is device memory that lasts for the steps of one Launch, for a variable that they share.
// It is aligned to 16, and no data clause sees it.
type Buffer struct {
	Bytes  int64 // may be 0
	Offset int64 // of the word in Params that the runtime sets to its address
}

// A Step is one kernel, on a one-dimensional grid.
type Step struct {
	Kernel *Kernel
	// Blocks is the number of blocks that has work, or 0 if the host cannot tell. Unless the kernel is
	// KernelExact, any number from 1 up is correct, and for 0 the runtime picks one that fills the GPU.
	Blocks int64
	// Threads is the size of a block, from 1 to 1024.
	Threads int64
}

// A Kernel is static, and its address identifies it.
type Kernel struct {
	Name  *byte // of the entry in the PTX, NUL-terminated
	Flags KernelFlags
	// If ScratchPerBlock is not 0, the kernel gets ScratchHeader bytes, and then that many for each block.
	// The header is zero when the kernel starts, and the kernel leaves it so.
	ScratchPerBlock int64
}

// ScratchHeader is the size of the counters at the start of scratch memory, which is aligned to it.
const ScratchHeader = 256

// KernelFlags say how a kernel must be launched.
type KernelFlags int64

const (
	// KernelExact needs exactly Step.Blocks blocks.
	KernelExact KernelFlags = 1 << iota
	// KernelFew pays for each block, as a reduction does, and wants no more than fill the GPU.
	// The same Step on the same GPU must get the same number, so that real results repeat.
	KernelFew
	// KernelZeroed needs all of its scratch memory zeroed.
	KernelZeroed
)

// DeviceSymbol names a variable of 8 bytes that the runtime sets to the GPU's number, if the PTX has it.
const DeviceSymbol = "ferry_gpu_device"

// DevicesSymbol names another, which it sets to the number of GPUs.
const DevicesSymbol = "ferry_gpu_devices"

// ReportsSymbol names a variable of 8 bytes, in the PTX of an Image that prints or stops.
// The runtime sets it to the device's address of a zeroed Reports in page-locked host memory.
const ReportsSymbol = "ferry_gpu_reports"

// Reports is how kernels print, stop and fail. The runtime reads it whenever it has waited for kernels,
// whether or not they failed. It replays the output, and then acts on the ending if there is one.
// While no kernel runs, it may zero Used and the bytes that were used.
type Reports struct {
	// Capacity, which the runtime sets, is the number of bytes that follow this record. They hold
	// the output, as a Report after another. If Used is greater, the rest of the output was lost.
	Capacity, Used int64
	// Ended is set by the first thread that stops or fails, which fills in Ending and then traps.
	Ended  int64
	Ending Report
	_      [EndingBytes]byte
}

// EndingBytes is the room for the file name and text of Reports.Ending.
const EndingBytes = 4096

// A Report is followed by the name of a source file, by a text, and by padding to a multiple of 8 bytes.
type Report struct {
	Kind                 ReportKind // written last
	Line, Col            int32
	FileBytes, TextBytes int32
	_                    int32
	Words                [3]int64
}

// A ReportKind says what a Report means.
type ReportKind int32

// The kinds of report.
const (
	// ReportNone is unfinished or did not fit, and ends the output.
	ReportNone ReportKind = iota
	// ReportOutput is a piece of an output statement, which Words[0] identifies. Words[1] is 1 in its last
	// piece. Joined in order, the texts are a plan for ferry_io in which every datum is InPlan.
	ReportOutput
	// ReportStop and ReportErrorStop have a text, or else the code Words[1] if Words[0] is 1.
	// Words[2] is 1 for QUIET.
	ReportStop
	ReportErrorStop
	// ReportFailure is ferry_fail: the text is the format, and Words are its values.
	ReportFailure
	// ReportError and ReportWarning have the message of an error directive. The second is part of the output.
	ReportError
	ReportWarning
)
