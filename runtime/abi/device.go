package abi

import (
	"math"
	"unsafe"
)

// The device side of libferry, as generated code calls it:
//
//	extern int32 ferry_separate_memory;             // 0 on host: skip every call below
//	extern __thread int32 ferry_space;              // Region.Space while device code runs, else 0
//	extern __thread int32 ferry_team, ferry_teams;  // 0 and 0 outside teams and gangs
//	extern __thread int32 ferry_outer_levels;       // ferry_count_levels() as the team started
//	extern __thread int64 *ferry_crew, ferry_claimed;  // only generated code uses these five
//	extern __thread int32 ferry_crew_level, ferry_at_far_end;
//	extern int32 ferry_has_tasks;
//
//	void ferry_find_libomp(const void *in_library);  // as a shared library is loaded
//	void ferry_region_enter(const Site*, int32 device, Item*, int64 n, Region *out);
//	void ferry_region_exit(const Site*, Region*);
//	void ferry_compute_enter(const Site*, int32 device, Item*, int64 n, Region *out);  // the same, for a compute construct
//	void ferry_compute_exit(const Site*, Region*);
//	void ferry_data_enter (const Site*, int32 device, Item*, int64 n);
//	void ferry_data_exit  (const Site*, int32 device, Item*, int64 n);
//	void ferry_data_update(const Site*, int32 device, Item*, int64 n);
//	void ferry_data_lookup(const Site*, int32 device, Item*, int64 n);
//	void ferry_data_end(const Site*, void *storage, int64 bytes);  // of a variable that may still be mapped
//	void ferry_declare(const Site*, Item*, void *copies[MaxSpaces]);
//	void *ferry_copy_descriptor(void *to, const Descriptor *from);  // a null one has no base address
//
// Sites, names and type tables must be static. Items and their Data
// descriptors are read during the call only; ferry_region_exit acts on what
// ferry_region_enter recorded. docs/mapping.md has the rules.
//
// ferry_declare is called from a global constructor. With MapTo the device
// copies start with the value that the variable has then.
//
// For OpenACC's directives, on any device:
//
//	void ferry_acc_set_device_num(const Site*, int32 number, ACCDeviceType);
//	void ferry_acc_set_device_type(const Site*, ACCDeviceType);
//	void ferry_acc_init(const Site*, ACCDeviceType);
//	void ferry_acc_shutdown(const Site*, ACCDeviceType);
//	void ferry_acc_shutdown_device(const Site*, int32 number, ACCDeviceType);
//	void ferry_acc_set_default_async(int32 queue);
//
// The openacc module binds acc_attach, acc_detach, acc_detach_finalize and their
// _async forms to the same names after "ferry_". In place of the first argument
// they take the address and the int64 size of that argument's own descriptor.

// MaxSpaces is the number of address spaces: the host's, which is 0, and one
// for each device.
const MaxSpaces = 17

// Values of a device argument other than an OpenMP device number.
const (
	// DefaultACCDevice is the calling thread's current OpenACC device.
	DefaultACCDevice int32 = math.MinInt32
	// DefaultOMPDevice is the device that omp_get_default_device names.
	DefaultOMPDevice int32 = math.MinInt32 + 1
	// RunningDevice is the device that runs the calling code. Only a lookup takes it.
	RunningDevice int32 = math.MinInt32 + 2
	// InitialDevice is the host, as omp_initial_device or a false if clause ask.
	InitialDevice int32 = -1
)

// An ACCDeviceType is a value of acc_device_kind.
type ACCDeviceType int32

// The device types. A directive without a device_type clause passes ACCCurrent.
const (
	ACCCurrent ACCDeviceType = -1
	ACCNone    ACCDeviceType = 0
	ACCDefault ACCDeviceType = 1
	ACCHost    ACCDeviceType = 2
	ACCNotHost ACCDeviceType = 4
	ACCNvidia  ACCDeviceType = 5
	ACCRadeon  ACCDeviceType = 8
	ACCSim     ACCDeviceType = 16
)

// MapFlags say what a directive does with an Item. The call picks OpenACC's
// counter: regions use the structured one, enter and exit the dynamic one.
type MapFlags int64

const (
	// MapTo copies to the device: copy, copyin, to, tofrom, update device.
	MapTo MapFlags = 1 << iota
	// MapFrom copies to the host: copy, copyout, from, tofrom, update self.
	MapFrom
	// MapAlways copies whatever the count is.
	MapAlways
	// MapPresent makes absent data an error. An OpenACC update or lookup
	// implies it.
	MapPresent
	// MapNoCreate uses the data if it is present and otherwise leaves it alone.
	MapNoCreate
	// MapIfPresent lets an OpenACC update or lookup ignore absent data.
	MapIfPresent
	// MapImplicit marks a variable that no clause names. It may be partly present.
	MapImplicit
	// MapDelete zeroes the dynamic and attachment counters: finalize, delete.
	MapDelete
	// MapAttachOnly is the attach or detach clause. Data describes the whole
	// target, and nothing is counted or copied.
	MapAttachOnly
	// MapDeep also maps every allocatable below the data, as Type lists them.
	// Set it on OpenMP items, and on OpenACC items under -facc-deep-copy.
	MapDeep
	// MapOpenMP counts and attaches by OpenMP's rules, not OpenACC's.
	MapOpenMP
	// MapMember marks a part of a record's own bytes in an OpenMP clause, or
	// one of several sections of an array on a compute construct. The members
	// of one directive that have the same Origin form one block.
	MapMember
	// MapDescriptor says that the bytes named are themselves the descriptor of
	// a pointer or allocatable: a declared variable, or a member whose target
	// another item names. A created copy starts with the host's value.
	MapDescriptor
	// MapPrompt has a queue's copy to the host done before the directive returns. It marks a scalar that
	// a kernels construct copies implicitly, which programs treat as private and let go out of scope.
	MapPrompt
	// MapMapper marks an item that maps nothing but makes a mapper visible to
	// the other items. Type is the mapped type and Origin is a function
	//
	//	int64 mapper(void *object, Item *out, int64 room)
	//
	// that returns how many items it lists for one object and, if they fit in
	// room, fills them in. Each out[i].Data comes pointing at space for a
	// descriptor of any rank. An item that names the object itself is mapped
	// without the mapper.
	MapMapper
	// MapNamedMapper is MapMapper for the objects of the next item alone.
	MapNamedMapper
	// MapAllocation marks the enter and exit that ALLOCATE and DEALLOCATE of a
	// declare create allocatable become. Only such an exit removes the data,
	// and it does so whatever the counts are. Nullify the variable before the
	// exit, and pass a copy of its former descriptor as Data.
	MapAllocation
	// MapZero fills a block that is created, and not copied in, with zeros.
	MapZero
	// MapAdjoins marks a member of a common block that shares a block with the one before it, which
	// is an item too. A procedure that divides the common block in another way then finds it whole.
	MapAdjoins
)

// An Item is one list item of a data clause.
type Item struct {
	// Data describes the bytes named, with the lower bounds that the user
	// wrote. A null base address maps nothing. Neither does a zero or assumed
	// size, but Origin is still translated if the base address is present.
	Data *Descriptor
	// Origin is the host address to translate, or 0: the start of the variable
	// that the region uses. It may lie outside the bytes named.
	Origin uintptr
	// Pointer is the host address of the descriptor through which the data
	// was reached, or 0. Its first word is the address of the data.
	Pointer uintptr
	// PointerBytes is that descriptor's size. A scalar that is neither
	// polymorphic nor of deferred length has a bare address, of 8 bytes.
	PointerBytes int64
	// Type is the dynamic type of an element if that is derived, else nil.
	Type *Type
	// Name is the NUL-terminated designator without its last subscripts: "grid%u".
	Name  *byte
	Flags MapFlags
	// Device receives Origin translated, or Origin if nothing is on the device.
	Device uintptr
}

// A Region is a data or compute construct in progress.
type Region struct {
	Space  int32 // 0 if the construct runs on the host
	Device int32 // the OpenMP device number
	Handle uint64
}

// A Type is the start of the table of a derived type. Fields that only
// generated code reads follow it. Tables of intrinsic types have no components.
type Type struct {
	Size   int64
	Name   *byte
	Parent *Type
	// The components that are or hold descriptors, inherited ones included,
	// by rising offset.
	NumComponents int64
	Components    *Component
}

// List returns the components of t, which may be nil.
func (t *Type) List() []Component {
	if t == nil {
		return nil
	}
	return unsafe.Slice(t.Components, t.NumComponents)
}

// A ComponentKind says how a Component holds descriptors.
type ComponentKind int32

// The kinds of component.
const (
	ComponentEmbedded    ComponentKind = iota // a record, or an array of them, with descriptors inside
	ComponentAllocatable                      // the descriptor of an allocatable
	ComponentPointer                          // the descriptor of a data pointer
)

// BareAddressBytes is the size of a descriptor that is only an address.
const BareAddressBytes = 8

// A Component is a part of a derived type that is or holds a descriptor.
type Component struct {
	Offset          int64
	Count           int64 // elements of an embedded array of records, else 1
	Kind            ComponentKind
	Rank            int32
	DescriptorBytes int64 // BareAddressBytes, or a CFI_cdesc_t with its trailer
	ElemBytes       int64 // the size of the target of a bare address
	Polymorphic     int64 // if not 0, the dynamic *Type is the word after the dimensions
	Type            *Type // the declared type if derived, else nil
	Name            *byte
}

// Requirements are the clauses of OpenMP's requires that not every device meets. A constructor gives each to ferry_omp_require.
type Requirements int32

// The requirements.
const (
	UnifiedSharedMemory Requirements = 1 << iota
	ReverseOffload
	// UnifiedMemory is -foffload-memory=unified, which both models obey, and which no device may fail to meet.
	UnifiedMemory
)
