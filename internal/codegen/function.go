package codegen

import (
	"strconv"
	"strings"

	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/llvm"
	"ferry/internal/source"
)

// gen emits one LLVM function: a procedure, or an outlined part of one.
type gen struct {
	*unit
	*llvm.Func
	owner      *ir.Proc
	debugScope debugScope

	vars     map[*ir.Var]*binding
	incoming map[*ir.Var]incoming
	// descriptors has the one that each assumed-shape dummy came with.
	descriptors map[*binding]llvm.Value
	scopes      []*scope
	labels      map[*ir.Label]llvm.Block
	tangled     bool // see ir.Label
	// advice is for the loops that have none.
	advice ir.Advice
	// gapped says that this is the version of a function for arrays with gaps.
	gapped bool
	// vector is set while an expression is computed for all its lanes.
	vector *vector
	// branched says that the innermost loop, or else the function, has had a condition so far.
	branched bool
	// rebases is set while the address of a lane is found.
	rebases  bool
	handover handover
	// groups has the access group of each independent loop around the current statement.
	groups  []string
	loops   int      // around the current statement
	surplus *surplus // of an Outline
	// frame is the address of what internal procedures share with their host, if there is any.
	frame llvm.Value
	// params is the address of a kernel's block of parameters.
	params        llvm.Value
	room          room
	padTests      int    // so far
	realConstants int    // so far
	effort        string // the procedure's attributes, which its pieces share
}

// incoming is how a dummy or a result arrives.
type incoming struct{ address, length llvm.Value }

func (u *unit) newGen(owner *ir.Proc, name string, at source.Span) *gen {
	g := &gen{unit: u, Func: u.NewFunc(), owner: owner, vars: map[*ir.Var]*binding{}, labels: map[*ir.Label]llvm.Block{}}
	g.descriptors = map[*binding]llvm.Value{}
	g.describeFunction(name, at, owner != nil && owner.Is(ir.Main) && name == owner.Name)
	return g
}

// newHelper starts a function of Ferry's own, which has no lines and whose integers wrap.
func (u *unit) newHelper() *gen {
	plain := *u
	plain.debug, plain.WrapIntegers = nil, true
	return &gen{unit: &plain, Func: u.NewFunc()}
}

func (g *gen) define(linkage string, result llvm.Type, symbol llvm.Value, attrs string) {
	if g.gpu {
		if g.IsEnormousOnGPU() {
			attrs += " " + llvm.Enormous
		}
		g.Define(linkage, result, symbol, attrs+" nounwind convergent")
		return
	}
	if g.tangled {
		attrs = "optnone noinline"
	}
	attrs += " nounwind uwtable"
	if g.IsEnormous() {
		attrs += " " + llvm.Enormous
		g.log.Remark(g.owner.At, "this procedure has very long code or lists of arguments, so LLVM leaves out its slowest steps")
	}
	if g.TargetAttributes != "" {
		attrs += " " + g.TargetAttributes
	}
	if g.Optimize && g.VectorBits > 256 {
		attrs += ` "prefer-vector-width"="` + strconv.Itoa(g.VectorBits) + `"`
	}
	if g.callsVectorMath[g.owner] && g.VectorBits >= 256 {
		// Vectors wait on the stack during each call, and LLVM aligns them only if it has set this register aside.
		attrs += ` "frame-pointer"="all"`
	}
	if g.debug != nil {
		attrs += " !dbg " + g.debugScope.subprogram
	}
	g.Define(linkage, result, symbol, attrs)
}

func (u *unit) proc(p *ir.Proc) {
	symbol := llvm.Global(u.formName(p))
	if !u.Claim(symbol) {
		u.log.Error(p.At, "the global name of %s is already used in this file", p.Name)
		return
	}
	g := u.newGen(p, p.Name, p.At)
	g.incoming, g.effort = map[*ir.Var]incoming{}, u.procAttrs(p)
	returned := u.resultPassing(p)
	g.receiveResult(p, returned)
	g.receiveDummies(p, returned)
	g.CountOperands(len(g.Params()))
	g.inScope(p.Body, func() {
		if u.hasHostForm(p) && !u.inHostForm {
			g.handOverToHostForm(p, returned.llvmResult())
		}
		g.enterFrame(p)
		for _, s := range p.Body {
			g.stmt(s)
		}
	})
	g.finishFrame(p)
	if returned.registers == "" {
		g.End("ret void")
	} else {
		g.End("ret #", g.loadRegisters(returned, g.incoming[p.Result].address))
	}
	g.define(u.linkage(p), returned.llvmResult(), symbol, g.effort+u.markOfUnwieldy(p))
	if p.Is(ir.Main) {
		u.entryPoint(symbol)
	}
}

// procAttrs leaves a procedure that changes the rounding mode as it is written, since LLVM moves arithmetic across calls.
func (u *unit) procAttrs(p *ir.Proc) string {
	if u.Optimize {
		for s := range ir.All[*ir.CallStmt](p.Body) {
			if s.Call.Iface().LinkName == "__ieee_arithmetic_MOD_ieee_set_rounding_mode" {
				return "optnone noinline"
			}
		}
	}
	if u.hasHostForm(p) && !u.inHostForm {
		return "optsize" // which is quicker to compile, and only sim runs it
	}
	return ""
}

// markOfUnwieldy is for a procedure with so many bounds and tests of presence alive at once that many of LLVM's passes take their square.
func (u *unit) markOfUnwieldy(p *ir.Proc) string {
	const most = 2000
	count := 0
	for _, dummy := range p.Params {
		if dummy.Is(ir.Optional) || takesDescriptor(p, dummy) {
			count++
		}
	}
	if count <= most || !u.Optimize || u.gpu {
		return ""
	}
	u.log.Remark(p.At, "over %d dummies are optional or have descriptors, so this procedure and those near it are not optimized", most)
	return " " + llvm.Unwieldy
}

func (u *unit) linkage(p *ir.Proc) string {
	switch {
	case p.Host != nil || p.Is(ir.Startup) || u.gpu || u.inHostForm:
		return "internal"
	case p.Is(ir.Generated):
		return "linkonce_odr hidden"
	}
	return u.exported()
}

func (u *unit) entryPoint(program llvm.Value) {
	f := u.NewFunc()
	f.CallC("ferry_start", llvm.Void, f.Param(llvm.I32, ""), f.Param(llvm.Ptr, ""))
	f.Call(llvm.Void, program, nil, "noinline")
	f.CallC("ferry_finish", llvm.Void)
	f.End("ret i32 0")
	f.Define(u.exported(), llvm.I32, llvm.Global("main"), "nounwind uwtable")
}

func (g *gen) receiveResult(p *ir.Proc, how passing) {
	switch {
	case p.Result == nil:
	case how.registers != "":
		g.incoming[p.Result] = incoming{address: g.Alloca(how.scratchBytes(), how.align)}
	default:
		in := incoming{address: g.Param(llvm.Ptr, strings.TrimSpace("noalias "+how.attrs))}
		if hasResultLength(p) {
			in.length = g.Param(llvm.I64, "")
		}
		g.incoming[p.Result] = in
	}
}

func (g *gen) receiveDummies(p *ir.Proc, returned passing) {
	free := g.registersAfter(p, returned)
	exposed := g.Threads && g.Optimize && letsOthersRun(p.Body)
	for _, dummy := range p.Params {
		if p.InRegisters(dummy) {
			g.incoming[dummy] = incoming{address: g.receiveValue(free.take(dummy.Type))}
			continue
		}
		free.integer--
		attrs := g.dummyAttrs(dummy)
		if exposed && g.gpu {
			attrs = strings.TrimPrefix(attrs, "noalias")
		}
		address := g.Param(llvm.Ptr, attrs)
		g.incoming[dummy] = incoming{address: address}
		if exposed && !g.gpu {
			// Once the address has escaped, LLVM supposes that calls may touch the data, noalias or not.
			g.Do(`call void asm sideeffect "", "r"(#)`, address)
		}
	}
	for _, dummy := range p.Params {
		if hasHiddenLength(p, dummy) {
			g.incoming[dummy] = incoming{g.incoming[dummy].address, g.Param(llvm.I64, "")}
		}
	}
}

// letsOthersRun reports whether the code may synchronize with other threads.
func letsOthersRun(body []ir.Stmt) (found bool) {
	ir.Inspect(body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Atomic, *ir.Fence:
			found = true
		case *ir.CallStmt:
			callee := s.Call.Iface()
			found = found || !callee.Is(ir.Pure|ir.Generated) && !strings.HasPrefix(callee.LinkName, "ferry_") || callee.LinkName == gpuname.Barrier
		}
		return !found
	})
	return found
}

func (g *gen) receiveValue(how passing) llvm.Value {
	if how.registers == "" {
		return g.Param(llvm.Ptr, how.attrs)
	}
	address := g.Alloca(how.scratchBytes(), how.align)
	g.storeRegisters(g.Param(how.registers, ""), address)
	return address
}

func (g *gen) dummyAttrs(dummy *ir.Var) string {
	if !g.Optimize || dummy.Type.Category == ir.Procedure {
		return ""
	}
	attrs := ""
	if !dummy.Is(ir.Target | ir.IsPointer | ir.Volatile | ir.Asynchronous) {
		attrs = "noalias"
	}
	size := layout.SizeOf(dummy)
	switch {
	case dummy.Is(ir.Optional) || dummy.Form == ir.AssumedRank:
		return attrs
	case takesDescriptor(g.owner, dummy):
		size = layout.DescriptorSize(descriptorRank(dummy), dummy.Type.Class)
	case !dummy.IsIndirect() && (dummy.Rank() > 0 || dummy.Type.Category == ir.Character || dummy.Intent() == 0):
		// Old programs pass a null address for a dummy with no intent, which they do not read.
		return attrs
	}
	if size <= 0 {
		return attrs
	}
	return attrs + " dereferenceable(" + strconv.FormatInt(size, 10) + ")"
}
