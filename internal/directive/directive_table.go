package directive

// The leaves of OpenACC 3.3 and OpenMP 5.2.
const (
	LeafACCParallel Leaf = iota
	LeafACCSerial
	LeafACCKernels
	LeafACCData
	LeafACCEnterData
	LeafACCExitData
	LeafACCHostData
	LeafACCLoop
	LeafACCCache
	LeafACCAtomic
	LeafACCDeclare
	LeafACCInit
	LeafACCShutdown
	LeafACCSet
	LeafACCUpdate
	LeafACCWait
	LeafACCRoutine
	LeafOMPAllocate
	LeafOMPAllocators
	LeafOMPAssume
	LeafOMPAssumes
	LeafOMPAtomic
	LeafOMPBarrier
	LeafOMPCancel
	LeafOMPCancellationPoint
	LeafOMPCritical
	LeafOMPDeclareMapper
	LeafOMPDeclareReduction
	LeafOMPDeclareSimd
	LeafOMPDeclareTarget
	LeafOMPDeclareVariant
	LeafOMPDepobj
	LeafOMPDispatch
	LeafOMPDistribute
	LeafOMPDo
	LeafOMPError
	LeafOMPFlush
	LeafOMPInterop
	LeafOMPLoop
	LeafOMPMasked
	LeafOMPMaster
	LeafOMPMetadirective
	LeafOMPNothing
	LeafOMPOrdered
	LeafOMPParallel
	LeafOMPRequires
	LeafOMPScan
	LeafOMPScope
	LeafOMPSection
	LeafOMPSections
	LeafOMPSimd
	LeafOMPSingle
	LeafOMPTarget
	LeafOMPTargetData
	LeafOMPTargetEnterData
	LeafOMPTargetExitData
	LeafOMPTargetUpdate
	LeafOMPTask
	LeafOMPTaskgroup
	LeafOMPTaskloop
	LeafOMPTaskwait
	LeafOMPTaskyield
	LeafOMPTeams
	LeafOMPThreadprivate
	LeafOMPTile
	LeafOMPUnroll
	LeafOMPWorkshare
)

var leaves = [...]struct {
	name    string
	clauses []ClauseKind
}{
	LeafACCParallel: {"parallel", []ClauseKind{
		ACCAsync, ACCWait, ACCDeviceType, ACCIf, ACCSelf, ACCDefault, ACCCopy, ACCCopyin,
		ACCCopyout, ACCCreate, ACCNoCreate, ACCPresent, ACCDeviceptr, ACCAttach, ACCNumGangs, ACCNumWorkers,
		ACCVectorLength, ACCReduction, ACCPrivate, ACCFirstprivate,
	}},
	LeafACCSerial: {"serial", []ClauseKind{
		ACCAsync, ACCWait, ACCDeviceType, ACCIf, ACCSelf, ACCDefault, ACCCopy, ACCCopyin,
		ACCCopyout, ACCCreate, ACCNoCreate, ACCPresent, ACCDeviceptr, ACCAttach, ACCReduction, ACCPrivate,
		ACCFirstprivate,
	}},
	LeafACCKernels: {"kernels", []ClauseKind{
		ACCAsync, ACCWait, ACCDeviceType, ACCIf, ACCSelf, ACCDefault, ACCCopy, ACCCopyin,
		ACCCopyout, ACCCreate, ACCNoCreate, ACCPresent, ACCDeviceptr, ACCAttach, ACCNumGangs, ACCNumWorkers,
		ACCVectorLength,
	}},
	LeafACCData: {"data", []ClauseKind{
		ACCIf, ACCAsync, ACCWait, ACCDeviceType, ACCDefault, ACCCopy, ACCCopyin, ACCCopyout,
		ACCCreate, ACCNoCreate, ACCPresent, ACCDeviceptr, ACCAttach,
	}},
	LeafACCEnterData: {"enter data", []ClauseKind{ACCIf, ACCAsync, ACCWait, ACCCopyin, ACCCreate, ACCAttach}},
	LeafACCExitData: {"exit data", []ClauseKind{
		ACCIf, ACCAsync, ACCWait, ACCCopyout, ACCDelete, ACCDetach, ACCFinalize,
	}},
	LeafACCHostData: {"host_data", []ClauseKind{ACCUseDevice, ACCIf, ACCIfPresent}},
	LeafACCLoop: {"loop", []ClauseKind{
		ACCCollapse, ACCGang, ACCWorker, ACCVector, ACCSeq, ACCIndependent, ACCAuto, ACCTile,
		ACCDeviceType, ACCPrivate, ACCReduction,
	}},
	LeafACCCache:  {"cache", nil},
	LeafACCAtomic: {"atomic", []ClauseKind{ACCRead, ACCWrite, ACCUpdate, ACCCapture, ACCIf}},
	LeafACCDeclare: {"declare", []ClauseKind{
		ACCCopy, ACCCopyin, ACCCopyout, ACCCreate, ACCPresent, ACCDeviceptr, ACCDeviceResident, ACCLink,
	}},
	LeafACCInit:     {"init", []ClauseKind{ACCDeviceType, ACCDeviceNum, ACCIf}},
	LeafACCShutdown: {"shutdown", []ClauseKind{ACCDeviceType, ACCDeviceNum, ACCIf}},
	LeafACCSet:      {"set", []ClauseKind{ACCDefaultAsync, ACCDeviceNum, ACCDeviceType, ACCIf}},
	LeafACCUpdate: {"update", []ClauseKind{
		ACCAsync, ACCWait, ACCDeviceType, ACCIf, ACCIfPresent, ACCHost, ACCDevice,
	}},
	LeafACCWait: {"wait", []ClauseKind{ACCAsync, ACCIf}},
	LeafACCRoutine: {"routine", []ClauseKind{
		ACCGang, ACCWorker, ACCVector, ACCSeq, ACCBind, ACCDeviceType, ACCNohost,
	}},
	LeafOMPAllocate:   {"allocate", []ClauseKind{OMPAlign, OMPAllocator}},
	LeafOMPAllocators: {"allocators", []ClauseKind{OMPAllocate}},
	LeafOMPAssume:     {"assume", []ClauseKind{OMPAbsent, OMPContains, OMPHolds, OMPNoOpenmp, OMPNoOpenmpRoutines, OMPNoParallelism}},
	LeafOMPAssumes:    {"assumes", []ClauseKind{OMPAbsent, OMPContains, OMPHolds, OMPNoOpenmp, OMPNoOpenmpRoutines, OMPNoParallelism}},
	LeafOMPAtomic: {"atomic", []ClauseKind{
		OMPRead, OMPWrite, OMPUpdate, OMPCapture, OMPCompare, OMPFail, OMPWeak, OMPHint,
		OMPSeqCst, OMPAcqRel, OMPRelease, OMPAcquire, OMPRelaxed,
	}},
	LeafOMPBarrier:           {"barrier", nil},
	LeafOMPCancel:            {"cancel", []ClauseKind{OMPParallel, OMPSections, OMPDo, OMPTaskgroup, OMPIf}},
	LeafOMPCancellationPoint: {"cancellation point", []ClauseKind{OMPParallel, OMPSections, OMPDo, OMPTaskgroup}},
	LeafOMPCritical:          {"critical", []ClauseKind{OMPHint}},
	LeafOMPDeclareMapper:     {"declare mapper", []ClauseKind{OMPMap}},
	LeafOMPDeclareReduction:  {"declare reduction", []ClauseKind{OMPInitializer}},
	LeafOMPDeclareSimd:       {"declare simd", []ClauseKind{OMPAligned, OMPInbranch, OMPLinear, OMPNotinbranch, OMPSimdlen, OMPUniform}},
	LeafOMPDeclareTarget:     {"declare target", []ClauseKind{OMPDeviceType, OMPEnter, OMPIndirect, OMPLink, OMPTo}},
	LeafOMPDeclareVariant:    {"declare variant", []ClauseKind{OMPAdjustArgs, OMPAppendArgs, OMPMatch}},
	LeafOMPDepobj:            {"depobj", []ClauseKind{OMPDepend, OMPDestroy, OMPUpdate}},
	LeafOMPDispatch:          {"dispatch", []ClauseKind{OMPDepend, OMPDevice, OMPIsDevicePtr, OMPNocontext, OMPNovariants, OMPNowait}},
	LeafOMPDistribute: {"distribute", []ClauseKind{
		OMPAllocate, OMPCollapse, OMPDistSchedule, OMPFirstprivate, OMPLastprivate, OMPOrder, OMPPrivate,
	}},
	LeafOMPDo: {"do", []ClauseKind{
		OMPAllocate, OMPCollapse, OMPFirstprivate, OMPLastprivate, OMPLinear, OMPNowait, OMPOrder, OMPOrdered,
		OMPPrivate, OMPReduction, OMPSchedule,
	}},
	LeafOMPError:         {"error", []ClauseKind{OMPAt, OMPMessage, OMPSeverity}},
	LeafOMPFlush:         {"flush", []ClauseKind{OMPSeqCst, OMPAcqRel, OMPRelease, OMPAcquire}},
	LeafOMPInterop:       {"interop", []ClauseKind{OMPDepend, OMPDestroy, OMPDevice, OMPInit, OMPNowait, OMPUse}},
	LeafOMPLoop:          {"loop", []ClauseKind{OMPBind, OMPCollapse, OMPLastprivate, OMPOrder, OMPPrivate, OMPReduction}},
	LeafOMPMasked:        {"masked", []ClauseKind{OMPFilter}},
	LeafOMPMaster:        {"master", nil},
	LeafOMPMetadirective: {"metadirective", []ClauseKind{OMPWhen, OMPOtherwise}},
	LeafOMPNothing:       {"nothing", nil},
	LeafOMPOrdered:       {"ordered", []ClauseKind{OMPThreads, OMPSimd, OMPDepend, OMPDoacross}},
	LeafOMPParallel: {"parallel", []ClauseKind{
		OMPAllocate, OMPCopyin, OMPDefault, OMPFirstprivate, OMPIf, OMPNumThreads, OMPPrivate, OMPProcBind,
		OMPReduction, OMPShared,
	}},
	LeafOMPRequires: {"requires", []ClauseKind{OMPAtomicDefaultMemOrder, OMPDynamicAllocators, OMPReverseOffload, OMPUnifiedAddress, OMPUnifiedSharedMemory}},
	LeafOMPScan:     {"scan", []ClauseKind{OMPInclusive, OMPExclusive}},
	LeafOMPScope:    {"scope", []ClauseKind{OMPAllocate, OMPFirstprivate, OMPNowait, OMPPrivate, OMPReduction}},
	LeafOMPSection:  {"section", nil},
	LeafOMPSections: {"sections", []ClauseKind{OMPAllocate, OMPFirstprivate, OMPLastprivate, OMPNowait, OMPPrivate, OMPReduction}},
	LeafOMPSimd: {"simd", []ClauseKind{
		OMPAligned, OMPCollapse, OMPIf, OMPLastprivate, OMPLinear, OMPNontemporal, OMPOrder, OMPPrivate,
		OMPReduction, OMPSafelen, OMPSimdlen,
	}},
	LeafOMPSingle: {"single", []ClauseKind{OMPAllocate, OMPCopyprivate, OMPFirstprivate, OMPNowait, OMPPrivate}},
	LeafOMPTarget: {"target", []ClauseKind{
		OMPAllocate, OMPDefaultmap, OMPDepend, OMPDevice, OMPFirstprivate, OMPHasDeviceAddr, OMPIf, OMPInReduction,
		OMPIsDevicePtr, OMPMap, OMPNowait, OMPPrivate, OMPThreadLimit, OMPUsesAllocators,
	}},
	LeafOMPTargetData:      {"target data", []ClauseKind{OMPDevice, OMPIf, OMPMap, OMPUseDeviceAddr, OMPUseDevicePtr}},
	LeafOMPTargetEnterData: {"target enter data", []ClauseKind{OMPDepend, OMPDevice, OMPIf, OMPMap, OMPNowait}},
	LeafOMPTargetExitData:  {"target exit data", []ClauseKind{OMPDepend, OMPDevice, OMPIf, OMPMap, OMPNowait}},
	LeafOMPTargetUpdate:    {"target update", []ClauseKind{OMPDepend, OMPDevice, OMPFrom, OMPIf, OMPNowait, OMPTo}},
	LeafOMPTask: {"task", []ClauseKind{
		OMPAffinity, OMPAllocate, OMPDefault, OMPDepend, OMPDetach, OMPFinal, OMPFirstprivate, OMPIf,
		OMPInReduction, OMPMergeable, OMPPriority, OMPPrivate, OMPShared, OMPUntied,
	}},
	LeafOMPTaskgroup: {"taskgroup", []ClauseKind{OMPAllocate, OMPTaskReduction}},
	LeafOMPTaskloop: {"taskloop", []ClauseKind{
		OMPAllocate, OMPCollapse, OMPDefault, OMPFinal, OMPFirstprivate, OMPGrainsize, OMPIf, OMPInReduction,
		OMPLastprivate, OMPMergeable, OMPNogroup, OMPNumTasks, OMPPriority, OMPPrivate, OMPReduction, OMPShared,
		OMPUntied,
	}},
	LeafOMPTaskwait:  {"taskwait", []ClauseKind{OMPDepend, OMPNowait}},
	LeafOMPTaskyield: {"taskyield", nil},
	LeafOMPTeams: {"teams", []ClauseKind{
		OMPAllocate, OMPDefault, OMPFirstprivate, OMPIf, OMPNumTeams, OMPPrivate, OMPReduction, OMPShared,
		OMPThreadLimit,
	}},
	LeafOMPThreadprivate: {"threadprivate", nil},
	LeafOMPTile:          {"tile", []ClauseKind{OMPSizes}},
	LeafOMPUnroll:        {"unroll", []ClauseKind{OMPFull, OMPPartial}},
	LeafOMPWorkshare:     {"workshare", []ClauseKind{OMPNowait}},
}

var directives = [...]Directive{
	{OpenACC, "parallel", Block, ArgNone, []Leaf{LeafACCParallel}},
	{OpenACC, "serial", Block, ArgNone, []Leaf{LeafACCSerial}},
	{OpenACC, "kernels", Block, ArgNone, []Leaf{LeafACCKernels}},
	{OpenACC, "data", Block, ArgNone, []Leaf{LeafACCData}},
	{OpenACC, "enter data", Standalone, ArgNone, []Leaf{LeafACCEnterData}},
	{OpenACC, "exit data", Standalone, ArgNone, []Leaf{LeafACCExitData}},
	{OpenACC, "host_data", Block, ArgNone, []Leaf{LeafACCHostData}},
	{OpenACC, "loop", Loop, ArgNone, []Leaf{LeafACCLoop}},
	{OpenACC, "cache", Standalone, ArgVars, []Leaf{LeafACCCache}},
	{OpenACC, "atomic", Atomic, ArgNone, []Leaf{LeafACCAtomic}},
	{OpenACC, "declare", Declarative, ArgNone, []Leaf{LeafACCDeclare}},
	{OpenACC, "init", Standalone, ArgNone, []Leaf{LeafACCInit}},
	{OpenACC, "shutdown", Standalone, ArgNone, []Leaf{LeafACCShutdown}},
	{OpenACC, "set", Standalone, ArgNone, []Leaf{LeafACCSet}},
	{OpenACC, "update", Standalone, ArgNone, []Leaf{LeafACCUpdate}},
	{OpenACC, "wait", Standalone, ArgQueues, []Leaf{LeafACCWait}},
	{OpenACC, "routine", Declarative, ArgOptionalName, []Leaf{LeafACCRoutine}},
	{OpenACC, "parallel loop", Loop, ArgNone, []Leaf{LeafACCParallel, LeafACCLoop}},
	{OpenACC, "serial loop", Loop, ArgNone, []Leaf{LeafACCSerial, LeafACCLoop}},
	{OpenACC, "kernels loop", Loop, ArgNone, []Leaf{LeafACCKernels, LeafACCLoop}},
	{OpenMP, "allocate", Declarative, ArgOptionalVars, []Leaf{LeafOMPAllocate}},
	{OpenMP, "allocators", Statement, ArgNone, []Leaf{LeafOMPAllocators}},
	{OpenMP, "assume", Block, ArgNone, []Leaf{LeafOMPAssume}},
	{OpenMP, "assumes", Declarative, ArgNone, []Leaf{LeafOMPAssumes}},
	{OpenMP, "atomic", Atomic, ArgNone, []Leaf{LeafOMPAtomic}},
	{OpenMP, "barrier", Standalone, ArgNone, []Leaf{LeafOMPBarrier}},
	{OpenMP, "cancel", Standalone, ArgNone, []Leaf{LeafOMPCancel}},
	{OpenMP, "cancellation point", Standalone, ArgNone, []Leaf{LeafOMPCancellationPoint}},
	{OpenMP, "critical", Block, ArgOptionalName, []Leaf{LeafOMPCritical}},
	{OpenMP, "declare mapper", Declarative, ArgMapper, []Leaf{LeafOMPDeclareMapper}},
	{OpenMP, "declare reduction", Declarative, ArgReduction, []Leaf{LeafOMPDeclareReduction}},
	{OpenMP, "declare simd", Declarative, ArgOptionalName, []Leaf{LeafOMPDeclareSimd}},
	{OpenMP, "declare target", Declarative, ArgOptionalVars, []Leaf{LeafOMPDeclareTarget}},
	{OpenMP, "declare variant", Declarative, ArgVariant, []Leaf{LeafOMPDeclareVariant}},
	{OpenMP, "depobj", Standalone, ArgVars, []Leaf{LeafOMPDepobj}},
	{OpenMP, "dispatch", Statement, ArgNone, []Leaf{LeafOMPDispatch}},
	{OpenMP, "distribute", Loop, ArgNone, []Leaf{LeafOMPDistribute}},
	{OpenMP, "do", Loop, ArgNone, []Leaf{LeafOMPDo}},
	{OpenMP, "error", Utility, ArgNone, []Leaf{LeafOMPError}},
	{OpenMP, "flush", Standalone, ArgOptionalVars, []Leaf{LeafOMPFlush}},
	{OpenMP, "interop", Standalone, ArgNone, []Leaf{LeafOMPInterop}},
	{OpenMP, "loop", Loop, ArgNone, []Leaf{LeafOMPLoop}},
	{OpenMP, "masked", Block, ArgNone, []Leaf{LeafOMPMasked}},
	{OpenMP, "master", Block, ArgNone, []Leaf{LeafOMPMaster}},
	{OpenMP, "metadirective", Meta, ArgNone, []Leaf{LeafOMPMetadirective}},
	{OpenMP, "nothing", Utility, ArgNone, []Leaf{LeafOMPNothing}},
	{OpenMP, "ordered", Block, ArgNone, []Leaf{LeafOMPOrdered}},
	{OpenMP, "parallel", Block, ArgNone, []Leaf{LeafOMPParallel}},
	{OpenMP, "requires", Declarative, ArgNone, []Leaf{LeafOMPRequires}},
	{OpenMP, "scan", Separator, ArgNone, []Leaf{LeafOMPScan}},
	{OpenMP, "scope", Block, ArgNone, []Leaf{LeafOMPScope}},
	{OpenMP, "section", Separator, ArgNone, []Leaf{LeafOMPSection}},
	{OpenMP, "sections", Block, ArgNone, []Leaf{LeafOMPSections}},
	{OpenMP, "simd", Loop, ArgNone, []Leaf{LeafOMPSimd}},
	{OpenMP, "single", Block, ArgNone, []Leaf{LeafOMPSingle}},
	{OpenMP, "target", Block, ArgNone, []Leaf{LeafOMPTarget}},
	{OpenMP, "target data", Block, ArgNone, []Leaf{LeafOMPTargetData}},
	{OpenMP, "target enter data", Standalone, ArgNone, []Leaf{LeafOMPTargetEnterData}},
	{OpenMP, "target exit data", Standalone, ArgNone, []Leaf{LeafOMPTargetExitData}},
	{OpenMP, "target update", Standalone, ArgNone, []Leaf{LeafOMPTargetUpdate}},
	{OpenMP, "task", Block, ArgNone, []Leaf{LeafOMPTask}},
	{OpenMP, "taskgroup", Block, ArgNone, []Leaf{LeafOMPTaskgroup}},
	{OpenMP, "taskloop", Loop, ArgNone, []Leaf{LeafOMPTaskloop}},
	{OpenMP, "taskwait", Standalone, ArgNone, []Leaf{LeafOMPTaskwait}},
	{OpenMP, "taskyield", Standalone, ArgNone, []Leaf{LeafOMPTaskyield}},
	{OpenMP, "teams", Block, ArgNone, []Leaf{LeafOMPTeams}},
	{OpenMP, "threadprivate", Declarative, ArgVars, []Leaf{LeafOMPThreadprivate}},
	{OpenMP, "tile", Loop, ArgNone, []Leaf{LeafOMPTile}},
	{OpenMP, "unroll", Loop, ArgNone, []Leaf{LeafOMPUnroll}},
	{OpenMP, "workshare", Block, ArgNone, []Leaf{LeafOMPWorkshare}},
	{OpenMP, "distribute parallel do", Loop, ArgNone, []Leaf{LeafOMPDistribute, LeafOMPParallel, LeafOMPDo}},
	{OpenMP, "distribute parallel do simd", Loop, ArgNone, []Leaf{
		LeafOMPDistribute, LeafOMPParallel, LeafOMPDo, LeafOMPSimd,
	}},
	{OpenMP, "distribute simd", Loop, ArgNone, []Leaf{LeafOMPDistribute, LeafOMPSimd}},
	{OpenMP, "do simd", Loop, ArgNone, []Leaf{LeafOMPDo, LeafOMPSimd}},
	{OpenMP, "masked taskloop", Loop, ArgNone, []Leaf{LeafOMPMasked, LeafOMPTaskloop}},
	{OpenMP, "masked taskloop simd", Loop, ArgNone, []Leaf{LeafOMPMasked, LeafOMPTaskloop, LeafOMPSimd}},
	{OpenMP, "master taskloop", Loop, ArgNone, []Leaf{LeafOMPMaster, LeafOMPTaskloop}},
	{OpenMP, "master taskloop simd", Loop, ArgNone, []Leaf{LeafOMPMaster, LeafOMPTaskloop, LeafOMPSimd}},
	{OpenMP, "parallel do", Loop, ArgNone, []Leaf{LeafOMPParallel, LeafOMPDo}},
	{OpenMP, "parallel do simd", Loop, ArgNone, []Leaf{LeafOMPParallel, LeafOMPDo, LeafOMPSimd}},
	{OpenMP, "parallel loop", Loop, ArgNone, []Leaf{LeafOMPParallel, LeafOMPLoop}},
	{OpenMP, "parallel masked", Block, ArgNone, []Leaf{LeafOMPParallel, LeafOMPMasked}},
	{OpenMP, "parallel masked taskloop", Loop, ArgNone, []Leaf{LeafOMPParallel, LeafOMPMasked, LeafOMPTaskloop}},
	{OpenMP, "parallel masked taskloop simd", Loop, ArgNone, []Leaf{
		LeafOMPParallel, LeafOMPMasked, LeafOMPTaskloop, LeafOMPSimd,
	}},
	{OpenMP, "parallel master", Block, ArgNone, []Leaf{LeafOMPParallel, LeafOMPMaster}},
	{OpenMP, "parallel master taskloop", Loop, ArgNone, []Leaf{LeafOMPParallel, LeafOMPMaster, LeafOMPTaskloop}},
	{OpenMP, "parallel master taskloop simd", Loop, ArgNone, []Leaf{
		LeafOMPParallel, LeafOMPMaster, LeafOMPTaskloop, LeafOMPSimd,
	}},
	{OpenMP, "parallel sections", Block, ArgNone, []Leaf{LeafOMPParallel, LeafOMPSections}},
	{OpenMP, "parallel workshare", Block, ArgNone, []Leaf{LeafOMPParallel, LeafOMPWorkshare}},
	{OpenMP, "target parallel", Block, ArgNone, []Leaf{LeafOMPTarget, LeafOMPParallel}},
	{OpenMP, "target parallel do", Loop, ArgNone, []Leaf{LeafOMPTarget, LeafOMPParallel, LeafOMPDo}},
	{OpenMP, "target parallel do simd", Loop, ArgNone, []Leaf{
		LeafOMPTarget, LeafOMPParallel, LeafOMPDo, LeafOMPSimd,
	}},
	{OpenMP, "target parallel loop", Loop, ArgNone, []Leaf{LeafOMPTarget, LeafOMPParallel, LeafOMPLoop}},
	{OpenMP, "target simd", Loop, ArgNone, []Leaf{LeafOMPTarget, LeafOMPSimd}},
	{OpenMP, "target teams", Block, ArgNone, []Leaf{LeafOMPTarget, LeafOMPTeams}},
	{OpenMP, "target teams distribute", Loop, ArgNone, []Leaf{LeafOMPTarget, LeafOMPTeams, LeafOMPDistribute}},
	{OpenMP, "target teams distribute parallel do", Loop, ArgNone, []Leaf{
		LeafOMPTarget, LeafOMPTeams, LeafOMPDistribute, LeafOMPParallel, LeafOMPDo,
	}},
	{OpenMP, "target teams distribute parallel do simd", Loop, ArgNone, []Leaf{
		LeafOMPTarget, LeafOMPTeams, LeafOMPDistribute, LeafOMPParallel, LeafOMPDo, LeafOMPSimd,
	}},
	{OpenMP, "target teams distribute simd", Loop, ArgNone, []Leaf{
		LeafOMPTarget, LeafOMPTeams, LeafOMPDistribute, LeafOMPSimd,
	}},
	{OpenMP, "target teams loop", Loop, ArgNone, []Leaf{LeafOMPTarget, LeafOMPTeams, LeafOMPLoop}},
	{OpenMP, "taskloop simd", Loop, ArgNone, []Leaf{LeafOMPTaskloop, LeafOMPSimd}},
	{OpenMP, "teams distribute", Loop, ArgNone, []Leaf{LeafOMPTeams, LeafOMPDistribute}},
	{OpenMP, "teams distribute parallel do", Loop, ArgNone, []Leaf{
		LeafOMPTeams, LeafOMPDistribute, LeafOMPParallel, LeafOMPDo,
	}},
	{OpenMP, "teams distribute parallel do simd", Loop, ArgNone, []Leaf{
		LeafOMPTeams, LeafOMPDistribute, LeafOMPParallel, LeafOMPDo, LeafOMPSimd,
	}},
	{OpenMP, "teams distribute simd", Loop, ArgNone, []Leaf{LeafOMPTeams, LeafOMPDistribute, LeafOMPSimd}},
	{OpenMP, "teams loop", Loop, ArgNone, []Leaf{LeafOMPTeams, LeafOMPLoop}},
	{OpenMP, "begin metadirective", Block, ArgNone, []Leaf{LeafOMPMetadirective}},
}
