package directive

// The clauses of OpenACC 3.3 and OpenMP 5.2. On update, self is ACCHost.
const (
	ACCAsync ClauseKind = iota
	ACCAttach
	ACCAuto
	ACCBind
	ACCCapture
	ACCCollapse
	ACCCopy
	ACCCopyin
	ACCCopyout
	ACCCreate
	ACCDefault
	ACCDefaultAsync
	ACCDelete
	ACCDetach
	ACCDevice
	ACCDeviceNum
	ACCDeviceResident
	ACCDeviceType
	ACCDeviceptr
	ACCFinalize
	ACCFirstprivate
	ACCGang
	ACCHost
	ACCIf
	ACCIfPresent
	ACCIndependent
	ACCLink
	ACCNoCreate
	ACCNohost
	ACCNumGangs
	ACCNumWorkers
	ACCPresent
	ACCPrivate
	ACCRead
	ACCReduction
	ACCSelf
	ACCSeq
	ACCTile
	ACCUpdate
	ACCUseDevice
	ACCVector
	ACCVectorLength
	ACCWait
	ACCWorker
	ACCWrite
	OMPAbsent
	OMPAcqRel
	OMPAcquire
	OMPAdjustArgs
	OMPAffinity
	OMPAlign
	OMPAligned
	OMPAllocate
	OMPAllocator
	OMPAppendArgs
	OMPAt
	OMPAtomicDefaultMemOrder
	OMPBind
	OMPCapture
	OMPCollapse
	OMPCompare
	OMPContains
	OMPCopyin
	OMPCopyprivate
	OMPDefault
	OMPDefaultmap
	OMPDepend
	OMPDestroy
	OMPDetach
	OMPDevice
	OMPDeviceType
	OMPDistSchedule
	OMPDo
	OMPDoacross
	OMPDynamicAllocators
	OMPEnter
	OMPExclusive
	OMPFail
	OMPFilter
	OMPFinal
	OMPFirstprivate
	OMPFrom
	OMPFull
	OMPGrainsize
	OMPHasDeviceAddr
	OMPHint
	OMPHolds
	OMPIf
	OMPInReduction
	OMPInbranch
	OMPInclusive
	OMPIndirect
	OMPInit
	OMPInitializer
	OMPIsDevicePtr
	OMPLastprivate
	OMPLinear
	OMPLink
	OMPMap
	OMPMatch
	OMPMergeable
	OMPMessage
	OMPNoOpenmp
	OMPNoOpenmpRoutines
	OMPNoParallelism
	OMPNocontext
	OMPNogroup
	OMPNontemporal
	OMPNotinbranch
	OMPNovariants
	OMPNowait
	OMPNumTasks
	OMPNumTeams
	OMPNumThreads
	OMPOrder
	OMPOrdered
	OMPOtherwise
	OMPParallel
	OMPPartial
	OMPPriority
	OMPPrivate
	OMPProcBind
	OMPRead
	OMPReduction
	OMPRelaxed
	OMPRelease
	OMPReverseOffload
	OMPSafelen
	OMPSchedule
	OMPSections
	OMPSeqCst
	OMPSeverity
	OMPShared
	OMPSimd
	OMPSimdlen
	OMPSizes
	OMPTaskReduction
	OMPTaskgroup
	OMPThreadLimit
	OMPThreads
	OMPTo
	OMPUnifiedAddress
	OMPUnifiedSharedMemory
	OMPUniform
	OMPUntied
	OMPUpdate
	OMPUse
	OMPUseDeviceAddr
	OMPUseDevicePtr
	OMPUsesAllocators
	OMPWeak
	OMPWhen
	OMPWrite
)

var clauses = [...]Clause{
	ACCAsync:    {Model: OpenACC, Name: "async", Form: FormExpr, Optional: true},
	ACCAttach:   {Model: OpenACC, Name: "attach", Form: FormVars, Repeatable: true},
	ACCAuto:     {Model: OpenACC, Name: "auto", Form: FormNone},
	ACCBind:     {Model: OpenACC, Name: "bind", Form: FormExpr},
	ACCCapture:  {Model: OpenACC, Name: "capture", Form: FormNone},
	ACCCollapse: {Model: OpenACC, Name: "collapse", Form: FormExpr, Modifiers: []string{"force"}},
	ACCCopy:     {Model: OpenACC, Name: "copy", Form: FormVars, Repeatable: true, Aliases: []string{"pcopy", "present_or_copy"}},
	ACCCopyin: {
		Model: OpenACC, Name: "copyin", Form: FormVars, Repeatable: true,
		Modifiers: []string{"readonly"},
		Aliases:   []string{"pcopyin", "present_or_copyin"},
	},
	ACCCopyout: {
		Model: OpenACC, Name: "copyout", Form: FormVars, Repeatable: true,
		Modifiers: []string{"zero"},
		Aliases:   []string{"pcopyout", "present_or_copyout"},
	},
	ACCCreate: {
		Model: OpenACC, Name: "create", Form: FormVars, Repeatable: true,
		Modifiers: []string{"zero"},
		Aliases:   []string{"pcreate", "present_or_create"},
	},
	ACCDefault:        {Model: OpenACC, Name: "default", Form: FormKeyword, Keywords: []string{"none", "present"}},
	ACCDefaultAsync:   {Model: OpenACC, Name: "default_async", Form: FormExpr},
	ACCDelete:         {Model: OpenACC, Name: "delete", Form: FormVars, Repeatable: true},
	ACCDetach:         {Model: OpenACC, Name: "detach", Form: FormVars, Repeatable: true},
	ACCDevice:         {Model: OpenACC, Name: "device", Form: FormVars, Repeatable: true},
	ACCDeviceNum:      {Model: OpenACC, Name: "device_num", Form: FormExpr},
	ACCDeviceResident: {Model: OpenACC, Name: "device_resident", Form: FormVars, Repeatable: true},
	ACCDeviceType:     {Model: OpenACC, Name: "device_type", Form: FormExprs, Repeatable: true, Aliases: []string{"dtype"}},
	ACCDeviceptr:      {Model: OpenACC, Name: "deviceptr", Form: FormVars, Repeatable: true},
	ACCFinalize:       {Model: OpenACC, Name: "finalize", Form: FormNone},
	ACCFirstprivate:   {Model: OpenACC, Name: "firstprivate", Form: FormVars, Repeatable: true},
	ACCGang:           {Model: OpenACC, Name: "gang", Form: FormTagged, Optional: true, Modifiers: []string{"num", "dim", "static"}},
	ACCHost:           {Model: OpenACC, Name: "host", Form: FormVars, Repeatable: true},
	ACCIf:             {Model: OpenACC, Name: "if", Form: FormExpr},
	ACCIfPresent:      {Model: OpenACC, Name: "if_present", Form: FormNone},
	ACCIndependent:    {Model: OpenACC, Name: "independent", Form: FormNone},
	ACCLink:           {Model: OpenACC, Name: "link", Form: FormVars, Repeatable: true},
	ACCNoCreate:       {Model: OpenACC, Name: "no_create", Form: FormVars, Repeatable: true},
	ACCNohost:         {Model: OpenACC, Name: "nohost", Form: FormNone},
	ACCNumGangs:       {Model: OpenACC, Name: "num_gangs", Form: FormExprs},
	ACCNumWorkers:     {Model: OpenACC, Name: "num_workers", Form: FormExpr},
	ACCPresent:        {Model: OpenACC, Name: "present", Form: FormVars, Repeatable: true},
	ACCPrivate:        {Model: OpenACC, Name: "private", Form: FormVars, Repeatable: true},
	ACCRead:           {Model: OpenACC, Name: "read", Form: FormNone},
	ACCReduction:      {Model: OpenACC, Name: "reduction", Form: FormReduction, Repeatable: true},
	ACCSelf:           {Model: OpenACC, Name: "self", Form: FormExpr, Optional: true},
	ACCSeq:            {Model: OpenACC, Name: "seq", Form: FormNone},
	ACCTile:           {Model: OpenACC, Name: "tile", Form: FormExprs},
	ACCUpdate:         {Model: OpenACC, Name: "update", Form: FormNone},
	ACCUseDevice:      {Model: OpenACC, Name: "use_device", Form: FormVars, Repeatable: true},
	ACCVector:         {Model: OpenACC, Name: "vector", Form: FormTagged, Optional: true, Modifiers: []string{"length"}},
	ACCVectorLength:   {Model: OpenACC, Name: "vector_length", Form: FormExpr},
	ACCWait:           {Model: OpenACC, Name: "wait", Form: FormWait, Optional: true, Repeatable: true},
	ACCWorker:         {Model: OpenACC, Name: "worker", Form: FormTagged, Optional: true, Modifiers: []string{"num"}},
	ACCWrite:          {Model: OpenACC, Name: "write", Form: FormNone},
	OMPAbsent:         {Model: OpenMP, Name: "absent", Form: FormDirectives, Repeatable: true},
	OMPAcqRel:         {Model: OpenMP, Name: "acq_rel", Form: FormNone},
	OMPAcquire:        {Model: OpenMP, Name: "acquire", Form: FormNone},
	OMPAdjustArgs: {
		Model: OpenMP, Name: "adjust_args", Form: FormVars, Repeatable: true,
		Modifiers: []string{"nothing", "need_device_ptr"},
	},
	OMPAffinity:   {Model: OpenMP, Name: "affinity", Form: FormVars, Repeatable: true, Modifiers: []string{"iterator"}},
	OMPAlign:      {Model: OpenMP, Name: "align", Form: FormExpr},
	OMPAligned:    {Model: OpenMP, Name: "aligned", Form: FormAligned, Repeatable: true},
	OMPAllocate:   {Model: OpenMP, Name: "allocate", Form: FormAllocate, Repeatable: true, Modifiers: []string{"allocator", "align"}},
	OMPAllocator:  {Model: OpenMP, Name: "allocator", Form: FormExpr},
	OMPAppendArgs: {Model: OpenMP, Name: "append_args", Form: FormExprs},
	OMPAt:         {Model: OpenMP, Name: "at", Form: FormKeyword, Keywords: []string{"compilation", "execution"}},
	OMPAtomicDefaultMemOrder: {
		Model: OpenMP, Name: "atomic_default_mem_order", Form: FormKeyword,
		Keywords: []string{"seq_cst", "acq_rel", "relaxed"},
	},
	OMPBind:        {Model: OpenMP, Name: "bind", Form: FormKeyword, Keywords: []string{"teams", "parallel", "thread"}},
	OMPCapture:     {Model: OpenMP, Name: "capture", Form: FormNone},
	OMPCollapse:    {Model: OpenMP, Name: "collapse", Form: FormExpr},
	OMPCompare:     {Model: OpenMP, Name: "compare", Form: FormNone},
	OMPContains:    {Model: OpenMP, Name: "contains", Form: FormDirectives, Repeatable: true},
	OMPCopyin:      {Model: OpenMP, Name: "copyin", Form: FormVars, Repeatable: true},
	OMPCopyprivate: {Model: OpenMP, Name: "copyprivate", Form: FormVars, Repeatable: true},
	OMPDefault:     {Model: OpenMP, Name: "default", Form: FormKeyword, Keywords: []string{"shared", "private", "firstprivate", "none"}},
	OMPDefaultmap: {
		Model: OpenMP, Name: "defaultmap", Form: FormDefaultmap, Repeatable: true,
		Keywords:  []string{"alloc", "to", "from", "tofrom", "firstprivate", "none", "default", "present"},
		Modifiers: []string{"scalar", "aggregate", "allocatable", "pointer", "all"},
	},
	OMPDepend: {
		Model: OpenMP, Name: "depend", Form: FormDepend, Repeatable: true,
		Modifiers: []string{"iterator", "in", "out", "inout", "mutexinoutset", "inoutset", "depobj", "source", "sink"},
	},
	OMPDestroy:           {Model: OpenMP, Name: "destroy", Form: FormVars, Optional: true, Repeatable: true},
	OMPDetach:            {Model: OpenMP, Name: "detach", Form: FormVars},
	OMPDevice:            {Model: OpenMP, Name: "device", Form: FormExpr, Modifiers: []string{"ancestor", "device_num"}},
	OMPDeviceType:        {Model: OpenMP, Name: "device_type", Form: FormKeyword, Keywords: []string{"host", "nohost", "any"}},
	OMPDistSchedule:      {Model: OpenMP, Name: "dist_schedule", Form: FormSchedule, Keywords: []string{"static"}},
	OMPDo:                {Model: OpenMP, Name: "do", Form: FormNone},
	OMPDoacross:          {Model: OpenMP, Name: "doacross", Form: FormDepend, Repeatable: true, Modifiers: []string{"source", "sink"}},
	OMPDynamicAllocators: {Model: OpenMP, Name: "dynamic_allocators", Form: FormNone},
	OMPEnter:             {Model: OpenMP, Name: "enter", Form: FormVars, Repeatable: true},
	OMPExclusive:         {Model: OpenMP, Name: "exclusive", Form: FormVars},
	OMPFail:              {Model: OpenMP, Name: "fail", Form: FormKeyword, Keywords: []string{"seq_cst", "acquire", "relaxed"}},
	OMPFilter:            {Model: OpenMP, Name: "filter", Form: FormExpr},
	OMPFinal:             {Model: OpenMP, Name: "final", Form: FormExpr},
	OMPFirstprivate:      {Model: OpenMP, Name: "firstprivate", Form: FormVars, Repeatable: true},
	OMPFrom:              {Model: OpenMP, Name: "from", Form: FormVars, Repeatable: true, Modifiers: []string{"present", "mapper", "iterator"}},
	OMPFull:              {Model: OpenMP, Name: "full", Form: FormNone},
	OMPGrainsize:         {Model: OpenMP, Name: "grainsize", Form: FormExpr, Modifiers: []string{"strict"}},
	OMPHasDeviceAddr:     {Model: OpenMP, Name: "has_device_addr", Form: FormVars, Repeatable: true},
	OMPHint:              {Model: OpenMP, Name: "hint", Form: FormExpr},
	OMPHolds:             {Model: OpenMP, Name: "holds", Form: FormExpr, Repeatable: true},
	OMPIf: {
		Model: OpenMP, Name: "if", Form: FormIf, Repeatable: true,
		Modifiers: []string{"cancel", "parallel", "simd", "target", "target data", "target enter data", "target exit data", "target update", "task", "taskloop", "teams"},
	},
	OMPInReduction: {Model: OpenMP, Name: "in_reduction", Form: FormReduction, Repeatable: true},
	OMPInbranch:    {Model: OpenMP, Name: "inbranch", Form: FormNone},
	OMPInclusive:   {Model: OpenMP, Name: "inclusive", Form: FormVars},
	OMPIndirect:    {Model: OpenMP, Name: "indirect", Form: FormExpr, Optional: true},
	OMPInit: {
		Model: OpenMP, Name: "init", Form: FormVars, Repeatable: true,
		Modifiers: []string{"prefer_type", "target", "targetsync"},
	},
	OMPInitializer: {Model: OpenMP, Name: "initializer", Form: FormStmt},
	OMPIsDevicePtr: {Model: OpenMP, Name: "is_device_ptr", Form: FormVars, Repeatable: true},
	OMPLastprivate: {Model: OpenMP, Name: "lastprivate", Form: FormVars, Repeatable: true, Modifiers: []string{"conditional"}},
	OMPLinear:      {Model: OpenMP, Name: "linear", Form: FormLinear, Repeatable: true, Modifiers: []string{"val", "ref", "uval", "step"}},
	OMPLink:        {Model: OpenMP, Name: "link", Form: FormVars, Repeatable: true},
	OMPMap: {
		Model: OpenMP, Name: "map", Form: FormVars, Repeatable: true,
		Modifiers: []string{"always", "close", "present", "mapper", "iterator", "to", "from", "tofrom", "alloc", "release", "delete"},
	},
	OMPMatch:            {Model: OpenMP, Name: "match", Form: FormMatch},
	OMPMergeable:        {Model: OpenMP, Name: "mergeable", Form: FormNone},
	OMPMessage:          {Model: OpenMP, Name: "message", Form: FormExpr},
	OMPNoOpenmp:         {Model: OpenMP, Name: "no_openmp", Form: FormNone},
	OMPNoOpenmpRoutines: {Model: OpenMP, Name: "no_openmp_routines", Form: FormNone},
	OMPNoParallelism:    {Model: OpenMP, Name: "no_parallelism", Form: FormNone},
	OMPNocontext:        {Model: OpenMP, Name: "nocontext", Form: FormExpr},
	OMPNogroup:          {Model: OpenMP, Name: "nogroup", Form: FormNone},
	OMPNontemporal:      {Model: OpenMP, Name: "nontemporal", Form: FormVars, Repeatable: true},
	OMPNotinbranch:      {Model: OpenMP, Name: "notinbranch", Form: FormNone},
	OMPNovariants:       {Model: OpenMP, Name: "novariants", Form: FormExpr},
	OMPNowait:           {Model: OpenMP, Name: "nowait", Form: FormNone},
	OMPNumTasks:         {Model: OpenMP, Name: "num_tasks", Form: FormExpr, Modifiers: []string{"strict"}},
	OMPNumTeams:         {Model: OpenMP, Name: "num_teams", Form: FormBounds},
	OMPNumThreads:       {Model: OpenMP, Name: "num_threads", Form: FormExpr},
	OMPOrder: {
		Model: OpenMP, Name: "order", Form: FormKeyword,
		Keywords:  []string{"concurrent"},
		Modifiers: []string{"reproducible", "unconstrained"},
	},
	OMPOrdered:   {Model: OpenMP, Name: "ordered", Form: FormExpr, Optional: true},
	OMPOtherwise: {Model: OpenMP, Name: "otherwise", Form: FormVariant},
	OMPParallel:  {Model: OpenMP, Name: "parallel", Form: FormNone},
	OMPPartial:   {Model: OpenMP, Name: "partial", Form: FormExpr, Optional: true},
	OMPPriority:  {Model: OpenMP, Name: "priority", Form: FormExpr},
	OMPPrivate:   {Model: OpenMP, Name: "private", Form: FormVars, Repeatable: true},
	OMPProcBind:  {Model: OpenMP, Name: "proc_bind", Form: FormKeyword, Keywords: []string{"primary", "master", "close", "spread"}},
	OMPRead:      {Model: OpenMP, Name: "read", Form: FormNone},
	OMPReduction: {
		Model: OpenMP, Name: "reduction", Form: FormReduction, Repeatable: true,
		Modifiers: []string{"inscan", "task", "default"},
	},
	OMPRelaxed:        {Model: OpenMP, Name: "relaxed", Form: FormNone},
	OMPRelease:        {Model: OpenMP, Name: "release", Form: FormNone},
	OMPReverseOffload: {Model: OpenMP, Name: "reverse_offload", Form: FormNone},
	OMPSafelen:        {Model: OpenMP, Name: "safelen", Form: FormExpr},
	OMPSchedule: {
		Model: OpenMP, Name: "schedule", Form: FormSchedule,
		Keywords:  []string{"static", "dynamic", "guided", "auto", "runtime"},
		Modifiers: []string{"monotonic", "nonmonotonic", "simd"},
	},
	OMPSections:            {Model: OpenMP, Name: "sections", Form: FormNone},
	OMPSeqCst:              {Model: OpenMP, Name: "seq_cst", Form: FormNone},
	OMPSeverity:            {Model: OpenMP, Name: "severity", Form: FormKeyword, Keywords: []string{"fatal", "warning"}},
	OMPShared:              {Model: OpenMP, Name: "shared", Form: FormVars, Repeatable: true},
	OMPSimd:                {Model: OpenMP, Name: "simd", Form: FormNone},
	OMPSimdlen:             {Model: OpenMP, Name: "simdlen", Form: FormExpr},
	OMPSizes:               {Model: OpenMP, Name: "sizes", Form: FormExprs},
	OMPTaskReduction:       {Model: OpenMP, Name: "task_reduction", Form: FormReduction, Repeatable: true},
	OMPTaskgroup:           {Model: OpenMP, Name: "taskgroup", Form: FormNone},
	OMPThreadLimit:         {Model: OpenMP, Name: "thread_limit", Form: FormExpr},
	OMPThreads:             {Model: OpenMP, Name: "threads", Form: FormNone},
	OMPTo:                  {Model: OpenMP, Name: "to", Form: FormVars, Repeatable: true, Modifiers: []string{"present", "mapper", "iterator"}},
	OMPUnifiedAddress:      {Model: OpenMP, Name: "unified_address", Form: FormNone},
	OMPUnifiedSharedMemory: {Model: OpenMP, Name: "unified_shared_memory", Form: FormNone},
	OMPUniform:             {Model: OpenMP, Name: "uniform", Form: FormVars, Repeatable: true},
	OMPUntied:              {Model: OpenMP, Name: "untied", Form: FormNone},
	OMPUpdate: {
		Model: OpenMP, Name: "update", Form: FormKeyword, Optional: true,
		Keywords: []string{"in", "out", "inout", "mutexinoutset", "inoutset"},
	},
	OMPUse:            {Model: OpenMP, Name: "use", Form: FormVars, Repeatable: true},
	OMPUseDeviceAddr:  {Model: OpenMP, Name: "use_device_addr", Form: FormVars, Repeatable: true},
	OMPUseDevicePtr:   {Model: OpenMP, Name: "use_device_ptr", Form: FormVars, Repeatable: true},
	OMPUsesAllocators: {Model: OpenMP, Name: "uses_allocators", Form: FormExprs, Repeatable: true, Modifiers: []string{"memspace", "traits"}},
	OMPWeak:           {Model: OpenMP, Name: "weak", Form: FormNone},
	OMPWhen:           {Model: OpenMP, Name: "when", Form: FormWhen, Repeatable: true},
	OMPWrite:          {Model: OpenMP, Name: "write", Form: FormNone},
}
