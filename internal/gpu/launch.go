package gpu

import (
	"slices"

	"ferry/internal/diag"
	"ferry/internal/gpu/gpuname"
	"ferry/internal/ir"
	"ferry/internal/layout"
	"ferry/internal/threads/state"
	"ferry/runtime/abi"
)

// A launcher writes the host's code for launching one region.
type launcher struct {
	*region
	data *ir.Data
	// theirs has the host's form of each outer variable.
	theirs  map[*ir.Var]*ir.Var
	ambient map[string]*ir.Var // the host's form of each, by its name in GPUCode
	before  []ir.Stmt          // the construct
	code    scope
}

// addLaunches gives each compute construct of the host's unit its Launch.
func (u *unit) addLaunches(host *ir.Unit, log *diag.Log) {
	regions := map[string][]*region{}
	for _, r := range u.regions {
		regions[r.owner.LinkName] = append(regions[r.owner.LinkName], r)
	}
	ambient := u.hostsAmbient(host)
	for _, p := range host.Procs {
		rest := regions[p.LinkName]
		eachConstruct(p.Body, nil, func(slot *ir.Stmt, data *ir.Data, _ []ir.Associate) {
			l := &launcher{region: rest[0], data: data, theirs: map[*ir.Var]*ir.Var{}, ambient: ambient}
			if rest = rest[1:]; !l.matchVariables() {
				log.Unsupported(data.At, "a compute construct that uses other variables on a GPU than on the host")
				return
			}
			if l.write(); len(l.before) > 0 {
				*slot = &ir.Block{Where: data.Where, Body: append(l.before, data)}
			}
		})
	}
}

func (l *launcher) matchVariables() bool {
	byKey := map[varKey]*ir.Var{}
	for v, key := range outerVariables(l.data) {
		byKey[key] = v
	}
	return !slices.ContainsFunc(l.params, func(p param) bool {
		if p.Ambient || p.runtimes {
			return false
		}
		l.theirs[p.Var] = byKey[l.outer[p.Var]]
		bound := slices.ContainsFunc(l.data.Items, func(item ir.MapItem) bool { return item.Binds == l.theirs[p.Var] })
		return l.theirs[p.Var] == nil || bound != l.bound[p.Var]
	})
}

// translated returns the host's form of an expression that values.onHost gave.
func (l *launcher) translated(e ir.Expr) ir.Expr {
	if e == nil {
		return ir.I64(0)
	}
	return ir.Substitute(e, func(x *ir.VarRef) ir.Expr { return ref(l.theirs[x.Var]) })
}

func wordOf(e ir.Expr) ir.Expr {
	if e.Type().Category == ir.Logical {
		return ir.Pick(e, ir.I64(1), ir.I64(0))
	}
	return i64(e)
}

// words declares an array that holds the values, and returns its address.
func (l *launcher) words(name string, values ...ir.Expr) ir.Expr {
	array := ir.Temp(name, ir.Int64, ir.I64(int64(max(len(values), 1))))
	l.code.add(declare(array))
	for i, value := range values {
		l.code.add(set(ir.Element(ref(array), ir.I64(int64(i+1))), wordOf(value)))
	}
	return addressOf(ref(array))
}

// write fills in the records of package abi, all of whose fields are words.
func (l *launcher) write() {
	params := ir.Temp("params", ir.Int64, ir.I64(l.paramBytes/layout.Word))
	l.code.add(declare(params))
	for _, p := range l.params {
		if p.value != nil {
			l.code.add(set(loadAt(ir.Int64, addressOf(ref(params)), ir.I64(p.Offset)), l.translated(p.value)))
		} else if !p.runtimes {
			l.send(p, addressOf(ref(params)))
		}
	}
	var steps, buffers, loops []ir.Expr
	for _, s := range l.steps {
		steps = append(steps, addressOf(ref(kernelRecord(s))), l.translated(s.blocks), l.threadsOf(s))
	}
	for _, b := range l.buffers {
		buffers = append(buffers, l.translated(b.bytes), ir.I64(b.offset))
	}
	for _, loop := range l.loops {
		loops = append(loops, ir.I64(int64(loop.first)), ir.I64(int64(loop.end)), l.translated(loop.trips), ir.I64(loop.tripsAt), ir.I64(loop.turnAt))
	}
	image := &ir.Var{Name: gpuname.Image, LinkName: gpuname.Image, Type: ir.Int64, Storage: ir.Global, Attrs: ir.Synthetic}
	record := l.words("launch", ref(image),
		ir.I64(int64(len(l.steps))), l.words("steps", steps...),
		addressOf(ref(params)), ir.I64(l.paramBytes),
		ir.I64(int64(len(l.buffers))), l.words("buffers", buffers...),
		ir.I64(int64(len(l.loops))), l.words("loops", loops...), addressOf(l.linked(gpuname.LoansPrefix)))
	l.data.Launch = &ir.Launch{Setup: l.code, Record: record}
}

// linked returns a word about the construct that is 0. As a common block, it gives way to one that the link defines.
func (l *launcher) linked(prefix string) ir.Expr {
	area := &ir.Area{LinkName: prefix + l.proc.LinkName, Size: layout.Word}
	return ref(&ir.Var{Name: "linked", Type: ir.Int64, Storage: ir.InArea, Area: area, Attrs: ir.Synthetic | ir.Target})
}

func (l *launcher) threadsOf(s *step) ir.Expr {
	threads := l.translated(s.threads)
	if !s.yields {
		return threads
	}
	return ir.Pick(equal(l.linked(gpuname.AlonePrefix), ir.I64(0)), i64(threads), ir.I64(1))
}

// kernelRecord returns a static abi.Kernel.
func kernelRecord(s *step) *ir.Var {
	text := ir.String(s.LinkName + "\x00")
	name := &ir.Var{Name: "kernel_name", Type: text.Of, Storage: ir.Constant, Attrs: ir.Synthetic | ir.Target, Init: text}
	t := ir.RecordOf(&ir.RecordType{Name: "gpu_kernel", ID: "ferry.abi.kernel", BindC: true, Fields: []*ir.Var{
		{Name: "name", Type: text.Of, Storage: ir.Field, Attrs: ir.IsPointer},
		{Name: "flags", Type: ir.Int64, Storage: ir.Field},
		{Name: "scratch_per_block", Type: ir.Int64, Storage: ir.Field},
	}})
	value := &ir.RecordValue{Info: ir.Info{Of: t}, Fields: []ir.Expr{ref(name), ir.I64(int64(s.flags)), ir.I64(s.scratchPerBlock)}}
	return &ir.Var{Name: "kernel", Type: t, Storage: ir.Saved, Attrs: ir.Synthetic, Init: value}
}

// send writes what the kernels need of one variable.
func (l *launcher) send(p param, params ir.Expr) {
	v, offset := l.theirs[p.Var], p.Offset+int64(len(p.Facts()))*layout.Word
	if p.Ambient {
		v = l.ambient[l.region.code.Ambient[p.Var]]
	}
	object := ref(v)
	switch {
	case p.copied:
		object = l.mappedCopy(v)
	case l.bound[p.Var] || !p.Ambient || v.Type.Category == ir.Procedure:
	case v.Form == ir.AssumedSize:
		l.data.Items = append(l.data.Items, ir.MapItem{Where: l.data.Where, Object: ir.Ref(l.data.At, v), Binds: v, Flags: abi.MapNoCreate | abi.MapImplicit})
	case v.Form == ir.AssumedRank:
		l.data.Items = append(l.data.Items, ir.MapItem{Where: l.data.Where, Object: ir.Ref(l.data.At, v), Binds: v, Flags: l.mapFlags(ambientFlags(p.changed))})
	default:
		object = l.mappedPointer(v, p.changed)
	}
	l.code.add(sendFacts(p.KernelParam, v, object, params)...)
	if v.Form == ir.AssumedRank {
		l.code.add(set(loadAt(anyDescriptor, params, ir.I64(offset)), ir.Load(anyDescriptor, ir.Ask(ir.DescriptorOf, object))))
	}
	if !p.Inline {
		return
	}
	// A value is not sent by its address, which would keep it out of registers on the host.
	if !isValueScalar(v) || layout.Align(v.Type) > layout.Word {
		object = ir.Load(ir.Text(1, layout.SizeOf(v)), addressOf(object))
	}
	l.code.add(when(exists(v), set(loadAt(object.Type(), params, ir.I64(offset)), object)))
}

// sendFacts writes the facts of the host's variable v, which the kernels are to find at object.
func sendFacts(p ir.KernelParam, v *ir.Var, object, params ir.Expr) (list []ir.Stmt) {
	for i, fact := range p.Facts() {
		answer := ir.Ask(fact.What, object)
		switch fact.What {
		case ir.LowerOf, ir.ExtentOf, ir.StrideOf:
			answer = ir.AskDim(fact.What, object, fact.Dim)
		case ir.IsPresent:
			answer = ir.Ask(fact.What, ref(v))
		default:
		}
		list = append(list, set(loadAt(ir.Int64, params, ir.I64(p.Offset+int64(i)*layout.Word)), wordOf(answer)))
	}
	return list
}

// exists tests whether v is present and has data.
func exists(v *ir.Var) ir.Expr {
	var cond ir.Expr = ir.Truth(true)
	if v.IsIndirect() {
		cond = ir.Ask(ir.HasData, ref(v))
	}
	if v.Is(ir.Optional) {
		cond = ir.Pick(ir.Ask(ir.IsPresent, ref(v)), cond, ir.Truth(false))
	}
	return cond
}

// mappedCopy returns a copy of v that the construct maps, with all that it owns. v itself may be present with other values.
func (l *launcher) mappedCopy(v *ir.Var) ir.Expr {
	copied := l.mappedCell(v, ir.Allocatable, abi.MapTo)
	l.beforeConstruct(v, &ir.Allocate{Where: l.data.Where, Object: copied, Source: ref(v)})
	return copied
}

func ambientFlags(changed bool) abi.MapFlags {
	if changed {
		return abi.MapTo | abi.MapFrom | abi.MapImplicit
	}
	return abi.MapTo | abi.MapImplicit
}

func (l *launcher) mapFlags(flags abi.MapFlags) abi.MapFlags {
	if l.openMP {
		flags |= abi.MapOpenMP
	}
	return flags | abi.MapDeep
}

// mappedPointer returns a pointer to the device's copy of v, which the construct makes if there is none.
func (l *launcher) mappedPointer(v *ir.Var, changed bool) ir.Expr {
	pointer := l.mappedCell(v, ir.IsPointer, ambientFlags(changed))
	l.beforeConstruct(v, &ir.PointAt{Where: l.data.Where, Pointer: pointer, Target: ref(v)})
	return pointer
}

func (l *launcher) beforeConstruct(v *ir.Var, s ir.Stmt) {
	l.before = append(l.before, when(state.SeparateMemory(l.data.At), when(exists(v), s)))
}

// mappedCell declares a pointer or allocatable like v, whose data the construct maps.
func (l *launcher) mappedCell(v *ir.Var, attr ir.Attr, flags abi.MapFlags) ir.Expr {
	cell := &ir.Var{Name: v.Name, At: v.At, Type: v.Type, Attrs: attr | ir.Synthetic, Dims: make([]ir.Dim, v.Rank())}
	if v.Rank() > 0 {
		cell.Form = ir.Deferred
	}
	if v.Type.Category == ir.Character && v.Type.Len == ir.Unknown {
		cell.Attrs |= ir.DeferredLen
	}
	whole := ir.Ref(l.data.At, cell)
	l.before = append(l.before, declare(cell))
	l.data.Items = append(l.data.Items, ir.MapItem{Where: l.data.Where, Object: whole, Binds: cell, Flags: l.mapFlags(flags)})
	return whole
}
