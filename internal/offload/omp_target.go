package offload

import (
	"slices"
	"strings"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

const ompMap = abi.MapOpenMP | abi.MapDeep

// mapTypes gives the action of each map type, which is also a behavior of defaultmap.
var mapTypes = map[string]abi.MapFlags{
	"to": abi.MapTo, "from": abi.MapFrom, "tofrom": mapBoth, "alloc": 0, "release": 0, "delete": abi.MapDelete,
}

// usualDirection gives the map type of a clause that has none.
var usualDirection = map[ir.DataAction]abi.MapFlags{
	ir.MapAround: mapBoth, ir.Offload: mapBoth, ir.Enter: abi.MapTo, ir.Exit: abi.MapFrom, ir.ListItems: mapBoth,
}

func ompFlags(c *ir.Clause, action ir.DataAction) abi.MapFlags {
	flags := usualDirection[action]
	if c.Kind != directive.OMPMap {
		flags = mapTypes[c.Kind.String()] // the to and from clauses of target update
	}
	for _, word := range c.Modifiers {
		if mapType, ok := mapTypes[word]; ok {
			flags = mapType
		}
	}
	if c.Modified("always") {
		flags |= abi.MapAlways
	}
	if c.Modified("present") {
		flags |= abi.MapPresent
	}
	return flags | ompMap
}

// ompItem is mapItem that also marks a part of a record's own bytes (M29).
func ompItem(object ir.Expr, flags abi.MapFlags) ir.MapItem {
	if path := components(object); len(path) > 0 && (flags&abi.MapDescriptor != 0 || !path[len(path)-1].Field.IsIndirect()) {
		flags |= abi.MapMember
	}
	return mapItem(object, flags)
}

// ompOperation returns the operation for the map and motion clauses of d, without a body.
func ompOperation(d *ir.Directive, action ir.DataAction) *ir.Data {
	data := &ir.Data{Where: d.Where, Action: action, Mappers: d.Mappers, Device: argAs(ir.Int32, d, directive.OMPDevice), If: argAs(ir.Bool, d, directive.OMPIf)}
	if data.Device == nil {
		data.Device = ir.Int(ir.Int32, int64(abi.DefaultOMPDevice))
	}
	for c, object := range d.Items(directive.OMPMap, directive.OMPTo, directive.OMPFrom) {
		item := ompItem(object, ompFlags(c, action))
		item.Iterators, item.Mapper = c.Iterators, c.Mapper
		data.Items = append(data.Items, item)
	}
	if d.Clause(directive.OMPDevice).Modified("ancestor") {
		data.If = both(data.If, ir.Truth(false)) // only the host is offered to a program that requires reverse offload
	}
	return data
}

func (p *pass) ompTargetData(d *ir.Directive, ctx context) []ir.Stmt {
	data := ompOperation(d, ir.MapAround)
	if !d.Has(directive.OMPUseDeviceAddr, directive.OMPUseDevicePtr) {
		data.Body = p.list(d.Body, ctx)
		return stmts(data)
	}
	var before, inside []ir.Stmt
	data.Device, data.If = save(&before, "device", data.Device), save(&before, "condition", data.If)
	var objects []ir.Expr
	var r renaming
	for c, object := range d.Items(directive.OMPUseDeviceAddr, directive.OMPUseDevicePtr) {
		if c.Kind == directive.OMPUseDevicePtr && isCPointer(object) {
			object = translatePointer(object, &r, &data.Body, &inside)
		}
		objects = append(objects, object)
	}
	r.apply(d.Body)
	lookup := &ir.Data{Where: d.Where, Action: ir.UseDevice, Device: data.Device, If: data.If, Body: d.Body}
	data.Body = append(data.Body, useDevice(lookup, objects, abi.MapOpenMP))
	lookup.Body = append(inside, p.list(d.Body, ctx)...)
	return append(before, data)
}

func isCPointer(e ir.Expr) bool {
	r := e.Type().Record
	return e.Rank() == 0 && r != nil && len(r.Fields) == 1 && r.Fields[0].Type.Category == ir.Address
}

// translatePointer replaces a c_ptr by a copy that holds a device address. It returns the pointer to look up.
func translatePointer(original ir.Expr, r *renaming, before, inside *[]ir.Stmt) ir.Expr {
	at, address := original.Span(), original.Type().Record.Fields[0]
	target := ir.Load(ir.Int8, ir.Select(at, original, address))
	pointer := ir.Ref(at, cellLike(ir.Spelling(original), target, ir.IsPointer))
	*before = append(append(*before, declare(at, pointer.Var)), when(at, existence(original), transfer(at, pointer, target))...)
	private := ir.Temp(ir.Spelling(original), original.Type())
	*inside = append(*inside, declare(at, private), ir.Set(at, ir.Select(at, ir.Ref(at, private), address), ir.Ask(ir.AddressOf, pointer)))
	if exists := existence(original); exists != nil { // A pointer that leads nowhere passes for an absent argument.
		private.Attrs |= ir.Target
		perhaps := ir.Ref(at, cellLike(ir.Spelling(original), original, ir.IsPointer))
		*inside = append(append(*inside, declare(at, perhaps.Var)), when(at, exists, transfer(at, perhaps, ir.Ref(at, private)))...)
		private = perhaps.Var
	}
	r.add(original, private)
	return pointer
}

func (p *pass) ompTarget(d *ir.Directive, ctx context) []ir.Stmt {
	var before []ir.Stmt
	ctx = context{onDevice: true, threads: oneThread, threadLimit: save(&before, "limit", argAs(ir.Int32, d, directive.OMPThreadLimit))}
	ctx.unsized = ctx.threadLimit == nil
	if mayAskTooMuch(d.Body) {
		ctx.threadLimit = lesser(ctx.threadLimit, i32(deviceThreadLimit))
	}
	data := ompOperation(d, ir.Offload)
	if p.opts.GPU && d.Clause(directive.OMPDevice).Modified("ancestor") {
		data.If = ir.Truth(false)
		return stmts(data) // Its body is no device code.
	}
	startAllocators(d)
	used := p.usageOf(d.Body)
	settled := directlyMapped(data.Items)
	for c, item := range d.Items(directive.OMPPrivate, directive.OMPFirstprivate, directive.OMPHasDeviceAddr, directive.OMPIsDevicePtr) {
		settled[ir.Root(item)] = true
		if c.Kind == directive.OMPIsDevicePtr && isCPointer(item) {
			addClause(d, directive.OMPFirstprivate, item)
		}
	}
	hasMembers := named(d, directive.OMPMap)
	for _, u := range used.vars {
		switch {
		case settled[u.v] || !u.needsData() || u.v.Is(ir.OnDevice) && (!u.v.IsIndirect() || hasMembers[u.v]):
		case iteratedItem(data.Items, u.v) != nil:
			flags := ompMap | abi.MapImplicit
			if !isDirect(iteratedItem(data.Items, u.v)) {
				flags |= mapBoth
			}
			data.Items = append(data.Items, mapItem(ir.Ref(d.At, u.v), flags))
		case hasMembers[u.v]:
			data.Items = completeRecord(data.Items, u)
		default:
			p.ompImplicitAttribute(d, data, u, used)
		}
	}
	bindItems(data.Items, used)
	copies := p.privatize(d)
	if containsDirective(d.Body, tasking...) {
		ctx.shared = p.usageOf(d.Body)
	}
	if !containsDirective(d.Body, directive.LeafOMPTeams) {
		data.Body = limitThreads(d, ctx.threadLimit)
	}
	data.Body = slices.Concat(data.Body, copies.setup, p.list(d.Body, ctx))
	return append(before, data)
}

// deviceThreadLimit bounds a team on a device, as a GPU does. Numbers that are meant for one would exhaust a CPU.
const deviceThreadLimit = 1024

func mayAskTooMuch(list []ir.Stmt) bool {
	for d := range ir.All[*ir.Directive](list) {
		if n, known := ir.IntValue(d.Arg(directive.OMPNumThreads)); d.Has(directive.OMPNumThreads) && (!known || n > deviceThreadLimit) {
			return true
		}
	}
	return false
}

// iteratedItem returns a part of v that an iterator maps, or nil. A region needs all of such a variable in one block.
func iteratedItem(items []ir.MapItem, v *ir.Var) ir.Expr {
	for _, item := range items {
		if item.Iterators != nil && ir.Root(item.Object) == v {
			return item.Object
		}
	}
	return nil
}

// defaultmapFor returns the behavior that d asks for the category of v, or "default".
func defaultmapFor(d *ir.Directive, v *ir.Var) string {
	category := "aggregate"
	switch {
	case v.Is(ir.Allocatable):
		category = "allocatable"
	case v.Is(ir.IsPointer):
		category = "pointer"
	case isScalar(v):
		category = "scalar"
	}
	for _, c := range d.Clauses {
		if c.Kind == directive.OMPDefaultmap && (len(c.Modifiers) == 0 || c.Modified("all") || c.Modified(category)) {
			return c.Keyword
		}
	}
	return "default"
}

// ompImplicitAttribute maps or privatizes a variable that no clause of a target construct names (OpenMP 5.2 5.8.1).
func (p *pass) ompImplicitAttribute(d *ir.Directive, data *ir.Data, u *use, used *usage) {
	v, behavior := u.v, defaultmapFor(d, u.v)
	if v.Is(ir.Linked | ir.OnDevice) {
		behavior = "tofrom"
	}
	flags, maps := mapTypes[behavior]
	switch {
	case maps && v.Type.Category != ir.Procedure:
	case behavior == "present":
		flags = abi.MapPresent
	case behavior == "none" && !u.counter:
		p.log.Error(u.first, "'%s' needs a map or data-sharing clause, because of defaultmap(none)", v.Name).Note(d.At, "the construct starts here")
		return
	case isScalar(v) && (behavior == "firstprivate" || u.counter || !v.Is(ir.Target)), v.Type.Category == ir.Procedure:
		privatizeScratch(d, u)
		p.keepPrivate(d, u, used)
		return
	case behavior == "firstprivate" && v.Form != ir.AssumedSize:
		addClause(d, directive.OMPFirstprivate, ir.Ref(d.At, v))
		return
	default:
		flags = mapBoth
	}
	data.Items = append(data.Items, p.implicitItem(d, u, used, flags|ompMap))
}

// privatizeScratch gives each thread its own copy of a scalar that a target's only loop sets, unless its iterations
// may hand the value on. By the letter the threads share it and race, but programs get away with that on a GPU.
func privatizeScratch(target *ir.Directive, u *use) {
	d := target
	for len(d.Body) == 1 && d.Def.Association != directive.Loop {
		inner, nested := d.Body[0].(*ir.Directive)
		if !nested || !hasLeaf(inner, directive.LeafOMPTeams, directive.LeafOMPParallel) && inner.Def.Association != directive.Loop {
			return
		}
		for _, c := range inner.Clauses {
			if slices.ContainsFunc(c.Args, func(arg ir.Expr) bool { return ir.Uses(arg, u.v) }) {
				return
			}
		}
		d = inner
	}
	if d.Def.Association != directive.Loop || !u.does(defines) || !u.v.Type.IsValue() {
		return
	}
	if !maySynchronize(d.Body) || !fates(d.Body, u.v)[u.v].Exposed {
		addClause(d, directive.OMPPrivate, ir.Ref(d.At, u.v))
	}
}

// maySynchronize reports whether one thread that runs list can count on seeing what another has set.
func maySynchronize(list []ir.Stmt) bool {
	return containsDirective(list, directive.LeafOMPAtomic, directive.LeafOMPCritical, directive.LeafOMPOrdered, directive.LeafOMPFlush, directive.LeafOMPScan) ||
		slices.ContainsFunc(callsIn(list), func(call *ir.Call) bool {
			return isImpureCall(call) && (mayBeUsers(call.Iface()) || strings.Contains(call.Iface().Name, "lock"))
		})
}

// completeRecord adds what a region needs of a record of which the clauses name only members: the descriptors
// that lead to those, and the other members that it uses (M29).
func completeRecord(items []ir.MapItem, u *use) []ir.MapItem {
	var listed []ir.Expr
	for _, item := range items {
		if ir.Root(item.Object) == u.v {
			listed = append(listed, item.Object)
		}
	}
	add := func(object ir.Expr, flags abi.MapFlags) {
		item := ompItem(object, flags|abi.MapImplicit)
		if !slices.ContainsFunc(items, func(o ir.MapItem) bool { return o.Flags == item.Flags && ir.SameExpr(o.Object, object) }) {
			items = append(items, item)
		}
	}
	addDescriptors := func(object ir.Expr) {
		for _, c := range components(object) {
			if c.Field.IsIndirect() {
				add(c, abi.MapOpenMP|abi.MapDescriptor)
			}
		}
	}
	for _, object := range listed {
		addDescriptors(object)
	}
	flags := ompMap | abi.MapTo
	if u.does(writes) {
		flags |= abi.MapFrom
	}
	for _, a := range u.accesses {
		if object := unlistedPart(a.designator, listed); object != nil {
			addDescriptors(object)
			if wholeVar(object) != nil || !ir.Named(object).Is(ir.IsPointer) {
				add(object, flags)
			}
		}
	}
	return items
}

// unlistedPart returns the variable or the member to map for the sake of a designator, or nil if a listed one covers it.
func unlistedPart(e ir.Expr, listed []ir.Expr) ir.Expr {
	path, depth := components(e), 0
	for _, object := range listed {
		other, common := components(object), 0
		for common < min(len(path), len(other)) && path[common].Field == other[common].Field {
			common++
		}
		if common == len(other) {
			return nil
		}
		depth = max(depth, common)
	}
	if len(path) == 0 {
		return ir.Ref(e.Span(), ir.Root(e))
	}
	part := path[min(depth, len(path)-1)]
	if index := firstIndex(part); index != nil {
		return index.Base
	}
	return part
}
