package sema

import (
	"slices"
	"strings"

	"ferry/internal/directive"
	"ferry/internal/ir"
)

var (
	// deviceSpecific clauses may differ from one device type to another.
	deviceSpecific = clauseKinds{
		directive.ACCAsync, directive.ACCWait, directive.ACCNumGangs, directive.ACCNumWorkers, directive.ACCVectorLength,
		directive.ACCCollapse, directive.ACCGang, directive.ACCWorker, directive.ACCVector, directive.ACCSeq,
		directive.ACCIndependent, directive.ACCAuto, directive.ACCTile, directive.ACCBind,
	}
	readingClauses = clauseKinds{
		directive.ACCCopy, directive.ACCCopyin, directive.ACCCreate, directive.ACCPresent, directive.ACCDelete, directive.ACCDevice,
		directive.ACCFirstprivate, directive.OMPMap, directive.OMPTo, directive.OMPShared, directive.OMPFirstprivate,
	}
	definingClauses = clauseKinds{
		directive.ACCReduction, directive.OMPReduction, directive.OMPLastprivate, directive.OMPLinear, directive.OMPCopyprivate,
		directive.OMPInReduction, directive.OMPTaskReduction,
	}
	// attributeClauses decide whether a variable is shared or private, so it can be in only one.
	attributeClauses = clauseKinds{
		directive.ACCPrivate, directive.ACCFirstprivate, directive.ACCReduction, directive.OMPPrivate, directive.OMPFirstprivate,
		directive.OMPLastprivate, directive.OMPLinear, directive.OMPReduction, directive.OMPShared,
	}
	wholeVariableClauses = clauseKinds{
		directive.OMPPrivate, directive.OMPFirstprivate, directive.OMPLastprivate, directive.OMPLinear, directive.OMPShared,
		directive.OMPCopyin, directive.OMPCopyprivate, directive.OMPIsDevicePtr, directive.OMPDetach,
	}
	memoryOrders = clauseKinds{directive.OMPSeqCst, directive.OMPAcqRel, directive.OMPAcquire, directive.OMPRelease, directive.OMPRelaxed}
	cancelKinds  = clauseKinds{directive.OMPParallel, directive.OMPDo, directive.OMPSections, directive.OMPTaskgroup}
	// addressClauses need no size.
	addressClauses = clauseKinds{
		directive.ACCPresent, directive.ACCNoCreate, directive.ACCDeviceptr, directive.ACCUseDevice, directive.OMPShared,
		directive.OMPIsDevicePtr, directive.OMPHasDeviceAddr, directive.OMPUseDevicePtr, directive.OMPUseDeviceAddr,
		directive.OMPAligned, directive.OMPNontemporal, directive.OMPDepend, directive.OMPAffinity, directive.OMPUniform,
	}
)

// itemProblem returns why a designator cannot be in a clause, or "".
func itemProblem(d *directive.Directive, kind directive.ClauseKind, item ir.Expr) string {
	v := ir.Root(item)
	_, whole := item.(*ir.VarRef)
	copied := kind != directive.OMPShared && slices.Contains(attributeClauses, kind) || kind == directive.OMPCopyprivate
	switch {
	case v.Storage == ir.Constant:
		return "it is not a variable"
	case ir.HasVectorSubscript(item):
		return "it has a vector subscript"
	case !whole && slices.Contains(wholeVariableClauses, kind):
		return "only a whole variable can"
	case whole && v.Form == ir.AssumedSize && !slices.Contains(addressClauses, kind):
		return "it is an assumed-size array, so its bounds must be given"
	case copied && v.Form == ir.AssumedRank:
		return "it is an assumed-rank array"
	case (kind == directive.ACCAttach || kind == directive.ACCDetach) && !ir.IsCell(item):
		return "it is not a pointer or an allocatable"
	case kind == directive.OMPCopyin && !v.Is(ir.ThreadLocal):
		return "it is not threadprivate"
	case v.Is(ir.ThreadLocal) && (slices.Contains(attributeClauses, kind) && d.Model == directive.OpenMP || kind == directive.OMPMap):
		return "it is threadprivate"
	case kind == directive.OMPLinear && (item.Type().Category != ir.Integer || item.Rank() > 0):
		return "it is not a scalar integer"
	}
	return ""
}

// exclusiveClauses lists the sets of which a directive can have only one member.
var exclusiveClauses = []clauseKinds{
	{directive.ACCSeq, directive.ACCIndependent, directive.ACCAuto},
	{directive.ACCSeq, directive.ACCGang},
	{directive.ACCSeq, directive.ACCWorker},
	{directive.ACCSeq, directive.ACCVector},
	{directive.ACCRead, directive.ACCWrite, directive.ACCUpdate},
	{directive.ACCRead, directive.ACCWrite, directive.ACCCapture},
	{directive.OMPRead, directive.OMPWrite, directive.OMPUpdate},
	{directive.OMPRead, directive.OMPWrite, directive.OMPCapture},
	{directive.OMPRead, directive.OMPWrite, directive.OMPCompare},
	memoryOrders,
	cancelKinds,
	{directive.OMPFull, directive.OMPPartial},
	{directive.OMPDetach, directive.OMPMergeable},
	{directive.OMPReduction, directive.OMPNogroup},
	{directive.OMPDoacross, directive.OMPThreads},
	{directive.OMPDoacross, directive.OMPSimd},
	{directive.OMPCopyprivate, directive.OMPNowait},
	{directive.OMPGrainsize, directive.OMPNumTasks},
	{directive.OMPOrder, directive.OMPOrdered},
}

func excludeEachOther(a, b directive.ClauseKind) bool {
	return a != b && slices.ContainsFunc(exclusiveClauses, func(set clauseKinds) bool { return slices.Contains(set, a) && slices.Contains(set, b) })
}

// requiredClauses lists, for each directive that would otherwise do nothing, the clauses of which it needs one.
var requiredClauses = map[directive.Leaf]clauseKinds{
	directive.LeafACCEnterData:         {directive.ACCCopyin, directive.ACCCreate, directive.ACCAttach},
	directive.LeafACCExitData:          {directive.ACCCopyout, directive.ACCDelete, directive.ACCDetach},
	directive.LeafACCUpdate:            {directive.ACCHost, directive.ACCDevice},
	directive.LeafACCHostData:          {directive.ACCUseDevice},
	directive.LeafACCSet:               {directive.ACCDefaultAsync, directive.ACCDeviceNum, directive.ACCDeviceType},
	directive.LeafOMPTargetData:        {directive.OMPMap, directive.OMPUseDeviceAddr, directive.OMPUseDevicePtr},
	directive.LeafOMPTargetEnterData:   {directive.OMPMap},
	directive.LeafOMPTargetExitData:    {directive.OMPMap},
	directive.LeafOMPTargetUpdate:      {directive.OMPTo, directive.OMPFrom},
	directive.LeafOMPCancel:            cancelKinds,
	directive.LeafOMPCancellationPoint: cancelKinds,
	directive.LeafOMPTile:              {directive.OMPSizes},
}

// forbiddenMapTypes lists the map types that each directive does not take.
var forbiddenMapTypes = map[directive.Leaf][]string{
	directive.LeafOMPTarget:          {"release", "delete"},
	directive.LeafOMPTargetData:      {"release", "delete"},
	directive.LeafOMPDeclareMapper:   {"release", "delete"},
	directive.LeafOMPTargetEnterData: {"from", "release", "delete"},
	directive.LeafOMPTargetExitData:  {"to", "alloc"},
}

// checkClauseSet applies the rules that relate the clauses of one directive.
func (c *checker) checkClauseSet(d *ir.Directive) {
	leaf := d.Def.Leaves[0]
	if required := requiredClauses[leaf]; required != nil && !d.Has(required...) {
		names := make([]string, len(required))
		for i, kind := range required {
			names[i] = kind.String()
		}
		c.log.Error(d.At, "%s needs one of these clauses: %s", d.Def, strings.Join(names, ", "))
	}
	for i, clause := range d.Clauses {
		if j := slices.IndexFunc(d.Clauses[:i], func(o *ir.Clause) bool { return excludeEachOther(o.Kind, clause.Kind) }); j >= 0 {
			c.log.Error(clause.At, "the %s and %s clauses cannot be used together", d.Clauses[j].Kind, clause.Kind)
		}
		if j := slices.IndexFunc(forbiddenMapTypes[leaf], clause.Modified); j >= 0 && clause.Kind == directive.OMPMap {
			c.log.Error(clause.At, "%s does not take the map type %s", d.Def, forbiddenMapTypes[leaf][j])
		}
		if clause.Kind == directive.OMPSchedule && len(clause.Args) > 0 && (clause.Keyword == "auto" || clause.Keyword == "runtime") {
			c.log.Error(clause.At, "schedule(%s) takes no chunk size", clause.Keyword)
		}
	}
	c.checkOneAttribute(d)
	c.checkAllocateClauses(d)
}

// dropNeedlessPrivates takes out of OpenACC's private clauses what a reduction makes private anyway, as other compilers allow.
func dropNeedlessPrivates(d *ir.Directive) {
	for _, reduced := range d.Items(directive.ACCReduction) {
		for _, clause := range d.Clauses {
			if clause.Kind == directive.ACCPrivate {
				clause.Args = slices.DeleteFunc(clause.Args, func(item ir.Expr) bool { return ir.SameExpr(item, reduced) })
			}
		}
	}
}

func (c *checker) checkOneAttribute(d *ir.Directive) {
	seen := map[*ir.Var]directive.ClauseKind{}
	firstOrLast := clauseKinds{directive.OMPFirstprivate, directive.OMPLastprivate}
	for clause, item := range d.Items(attributeClauses...) {
		ref, whole := item.(*ir.VarRef)
		if !whole {
			continue
		}
		other, again := seen[ref.Var]
		harmless := other == clause.Kind && !slices.Contains(definingClauses, other) ||
			slices.Contains(firstOrLast, other) && slices.Contains(firstOrLast, clause.Kind)
		if again && !harmless {
			c.log.Error(item.Span(), "'%s' is in more than one data-sharing clause", ref.Var.Name)
		}
		seen[ref.Var] = clause.Kind
	}
}
