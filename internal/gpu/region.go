package gpu

import (
	"slices"

	"ferry/internal/directive"
	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/source"
	"ferry/runtime/abi"
)

// A region is the body of a compute construct, taken out of its procedure.
type region struct {
	*unit
	owner  *ir.Proc
	number int // among the constructs of its owner
	// proc holds body, inside the ASSOCIATE constructs that were around it, which alias analysis must see.
	proc   *ir.Proc
	body   *ir.Block
	around []ir.Associate
	openMP bool

	outer map[*ir.Var]varKey
	bound map[*ir.Var]bool // the outer variables that a data clause gives device addresses
	limit ir.Expr          // of thread_limit, or nil

	params     []param
	paramBytes int64
	scratch    *ir.Var // the address of a kernel's scratch memory
	buffers    []buffer
	shared     map[*ir.Var]bool
	scans      map[*ir.Teams]*gridScan
	values     values
	steps      []*step
	loops      []*hostLoop
}

// A varKey finds a variable of one copy of a unit in the other.
type varKey struct {
	name string
	at   source.Span
	nth  int
}

// A param is an outer variable that the kernels use.
type param struct {
	ir.KernelParam
	// copied says that the data is the host's own, as that of a firstprivate array is, and too much to be Inline.
	copied bool
	// changed says of an Ambient one that a procedure may change it.
	changed bool
	// runtimes says that the runtime sets it.
	runtimes bool
	// value, if not nil, is what the host works out for it, to spare every thread that.
	value ir.Expr
}

// A buffer is device memory for a variable that several kernels share, or for the private arrays of one.
type buffer struct {
	v      *ir.Var // nil for the second kind
	bytes  ir.Expr
	offset int64
}

var addressClauses = []directive.ClauseKind{
	directive.ACCDeviceptr, directive.ACCUseDevice, directive.OMPHasDeviceAddr, directive.OMPIsDevicePtr, directive.OMPUseDeviceAddr,
}

// deviceAddressed gives, by the place of each directive, the variables that it or one around it says are in a device's memory already.
func deviceAddressed(u *ir.Unit) map[source.Span][]*ir.Var {
	found := map[source.Span][]*ir.Var{}
	var walk func(list []ir.Stmt, around []*ir.Var)
	walk = func(list []ir.Stmt, around []*ir.Var) {
		for _, s := range list {
			inside := around
			if d, ok := s.(*ir.Directive); ok {
				inside = slices.Concat(around, addressedBy(d))
				if found[d.At] = inside; d.Def.Association == directive.Declarative {
					around = inside
				}
			}
			ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { walk(*inner, inside) }})
		}
	}
	for _, p := range u.Procs {
		walk(p.Body, nil)
	}
	return found
}

func addressedBy(d *ir.Directive) (vars []*ir.Var) {
	for c, item := range d.Items(addressClauses...) {
		// A c_ptr holds the device's address, and is the host's variable.
		if c.Kind != directive.OMPIsDevicePtr || item.Rank() > 0 || item.Type().Category != ir.Record {
			vars = append(vars, ir.Root(item))
		}
	}
	return vars
}

// eachConstruct shows visit the place of each compute construct of list, with the ASSOCIATE constructs around it.
func eachConstruct(list []ir.Stmt, around []ir.Associate, visit func(*ir.Stmt, *ir.Data, []ir.Associate)) {
	for i, s := range list {
		inside := around
		if data, ok := s.(*ir.Data); ok && data.Action == ir.Offload {
			visit(&list[i], data, around)
			continue
		}
		if a, ok := s.(*ir.Associate); ok {
			inside = append(slices.Clip(around), *a)
		}
		ir.Parts(s, ir.Visitor{List: func(inner *[]ir.Stmt) { eachConstruct(*inner, inside, visit) }})
	}
}

// extractRegions makes a procedure of each compute construct of p.
func (u *unit) extractRegions(p *ir.Proc) {
	switch {
	case p.Is(ir.HostOnly):
		u.hostBound[p] = unavailable(p.At, "the host procedure '%s'", p.Name)
	case p.Is(ir.Main | ir.Startup):
		u.hostBound[p] = unavailable(p.At, "the main program")
	}
	count := 0
	eachConstruct(p.Body, nil, func(slot *ir.Stmt, data *ir.Data, around []ir.Associate) {
		r := &region{
			unit: u, owner: p, number: count, body: &ir.Block{Where: data.Where, Body: data.Body}, around: around,
			openMP: !ir.IsInt(data.Device, int64(abi.DefaultACCDevice)),
			outer:  outerVariables(data), bound: map[*ir.Var]bool{}, scratch: ir.Temp("scratch", ir.Pointer),
			shared: map[*ir.Var]bool{}, scans: map[*ir.Teams]*gridScan{},
		}
		count++
		for _, item := range data.Items {
			r.bound[item.Binds] = true
		}
		r.proc = &ir.Proc{Name: p.Name, LinkName: gpuname.Kernel(p, r.number, -1), At: data.At, Body: r.associated(r.body)}
		u.nodeOf(r.proc).region = r
		u.regions, u.Procs = append(u.regions, r), append(u.Procs, r.proc)
		*slot = block()
		if offloads, known := truthOf(data.If); known && !offloads && len(data.Body) == 0 {
			return
		}
		for q := p; q != nil && !u.isHostBound(q); q = q.Host {
			u.hostBound[q] = fault{data.At, "a compute construct is not allowed in a procedure that device code calls",
				"move its body into a procedure of its own, and call that from both places"}
		}
	})
}

// associated puts s inside the ASSOCIATE constructs that were around the region.
func (r *region) associated(s ir.Stmt) []ir.Stmt {
	for _, a := range slices.Backward(r.around) {
		a.Body = stmts(s)
		s = &a
	}
	return stmts(s)
}

// outerVariables returns the variables that a compute construct uses and does not declare.
func outerVariables(data *ir.Data) map[*ir.Var]varKey {
	declared := declaredIn(data.Body)
	outer, seen := map[*ir.Var]varKey{}, map[varKey]int{}
	note := func(v *ir.Var) {
		if _, known := outer[v]; known || declared[v] || v.Storage == ir.Constant || v.Is(ir.OnDevice) {
			return
		}
		key := varKey{name: v.Name, at: v.At}
		outer[v] = varKey{v.Name, v.At, seen[key]}
		seen[key]++
	}
	eachExpr(data.Body, func(e ir.Expr) bool {
		switch e := e.(type) {
		case *ir.VarRef:
			note(e.Var)
		case *ir.ArrayValue:
			ownLoops(e.Items, declared)
		case *ir.ImpliedDo:
			note(e.Var)
		default:
		}
		return true
	})
	return outer
}

func ownLoops(items []ir.Expr, declared map[*ir.Var]bool) {
	for _, item := range items {
		if do, ok := item.(*ir.ImpliedDo); ok {
			declared[do.Var] = true
			ownLoops(do.Items, declared)
		}
	}
}

// dropDataOperations leaves only the bodies of data constructs, since device code has all its data on the device.
func dropDataOperations(body []ir.Stmt) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		if data, ok := s.(*ir.Data); ok {
			return &ir.Block{Where: data.Where, Body: data.Body}
		}
		return s
	})
}

// dropThreadLimits takes out what tells libomp of a thread_limit clause, which on a GPU bounds the size of a block.
func (r *region) dropThreadLimits() {
	ir.Replace(r.body.Body, func(s ir.Stmt) ir.Stmt {
		dropped := false
		eachCall(s, func(call *ir.Call) {
			switch callee := call.Iface(); {
			case callee.LinkName == "__kmpc_set_thread_limit":
				if least, ok := call.Args[len(call.Args)-1].(*ir.Operation); ok && least.Op == ir.Min {
					r.limit = least.Args[0]
				}
				dropped = true
			case callee.LinkName == "omp_get_thread_limit" && callee.Is(ir.Library):
				dropped = true
			}
		})
		if later, ok := s.(*ir.Defer); dropped || ok && isEmpty(later.Body) {
			return block()
		}
		return s
	})
}

func isEmpty(list []ir.Stmt) bool { return len(throughBlocks(list)) == 0 }

// inlineLimit is the most bytes of a host's variable that travel among the parameters.
const inlineLimit = 256

// chooseParams lays out the outer variables that the lowered body still uses.
func (r *region) chooseParams(n *node) {
	r.params, r.paramBytes = []param{{KernelParam: ir.KernelParam{Var: r.scratch, Inline: true}, runtimes: true}}, layout.Word
	effects := effectsIn(r.body.Body)
	add := func(v *ir.Var, _ effect) {
		if _, outer := r.outer[v]; !outer || r.paramFor(v) != nil {
			return
		}
		p := param{KernelParam: ir.KernelParam{Var: v}}
		if !r.bound[v] && !slices.Contains(r.inPlace[r.body.At], v) && v.Type.Category != ir.Procedure {
			p.Inline = isSmall(v)
			p.copied = !p.Inline && (effects[v]&(reads|writes) != 0 || effects[v]&locates != 0 && !v.Is(ir.IsPointer))
		}
		r.addParam(p)
	}
	accessor(add).all(r.body.Body)
	accessor(add).expr(r.limit, reads)
	for _, p := range r.params {
		if v := p.Var; p.copied && (v.Form == ir.AssumedSize || v.Form == ir.AssumedRank || v.Type.Category == ir.Unlimited && !v.Type.Class) {
			n.refuse(unsupported(r.body.At, "using the host's copy of '%s' in a compute construct", v.Name))
		}
	}
}

func (r *region) addParam(p param) {
	p.Offset = r.paramBytes
	r.params = append(r.params, p)
	r.paramBytes += int64(len(p.Facts())) * layout.Word
	if p.Inline {
		r.paramBytes += layout.RoundUp(layout.SizeOf(p.Var), layout.Word)
	} else if p.Var.Form == ir.AssumedRank {
		r.paramBytes += anyDescriptor.Len
	}
}

// anyDescriptor has the size of a descriptor of the greatest rank.
var anyDescriptor = ir.Text(1, layout.DescriptorSize(layout.MaxRank, true))

// isMapped reports whether v is an outer variable whose data is in the GPU's main memory.
func (r *region) isMapped(v *ir.Var) bool {
	p := r.paramFor(v)
	return v.Is(ir.OnDevice) || p != nil && !p.Inline
}

func (r *region) paramFor(v *ir.Var) *param {
	if i := slices.IndexFunc(r.params, func(p param) bool { return p.Var == v && !p.Ambient }); i >= 0 {
		return &r.params[i]
	}
	return nil
}

func isSmall(v *ir.Var) bool {
	fixed := !v.IsIndirect() && v.IsPacked() && v.Form == ir.Explicit && v.Shape().Size() != ir.Unknown &&
		v.Type.Category != ir.Unlimited && (v.Type.Category != ir.Character || v.Type.Len != ir.Unknown)
	return fixed && !v.Type.HasAllocatables() && layout.SizeOf(v) <= inlineLimit
}

// addBuffer gives v storage that lasts for all the kernels.
func (r *region) addBuffer(v *ir.Var, bytes ir.Expr) {
	r.buffers = append(r.buffers, buffer{v, bytes, r.paramBytes})
	r.paramBytes += layout.Word
}

// hasSpareParams reports whether there is room for a parameter that only makes a kernel faster.
func (r *region) hasSpareParams() bool { return r.paramBytes < abi.MaxParamBytes/4 }

// addRoom returns the address of a buffer that is no variable's.
func (r *region) addRoom(bytes ir.Expr) ir.Expr {
	start := ir.Temp("room", ir.Pointer)
	r.buffers = append(r.buffers, buffer{bytes: bytes, offset: r.paramBytes})
	r.addParam(param{KernelParam: ir.KernelParam{Var: start, Inline: true}, runtimes: true})
	return ref(start)
}

// told returns a parameter with the value of an Int64 if the host can work that out, and otherwise e itself.
func (r *region) told(name string, e ir.Expr) ir.Expr {
	value := r.values.onHost(e)
	if value == nil || ir.IsConstant(value) || !r.hasSpareParams() {
		return e
	}
	v := ir.Temp(name, ir.Int64)
	r.addParam(param{KernelParam: ir.KernelParam{Var: v, Inline: true}, runtimes: true, value: value})
	return ref(v)
}
