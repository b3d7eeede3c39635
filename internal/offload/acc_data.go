package offload

import (
	"maps"

	"ferry/internal/directive"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// accMaps gives the action of each OpenACC data clause.
var accMaps = map[directive.ClauseKind]abi.MapFlags{
	directive.ACCCopy: mapBoth, directive.ACCCopyin: abi.MapTo, directive.ACCCopyout: abi.MapFrom,
	directive.ACCCreate: 0, directive.ACCDeviceResident: 0, directive.ACCDelete: 0,
	directive.ACCPresent: abi.MapPresent, directive.ACCNoCreate: abi.MapNoCreate,
	directive.ACCAttach: abi.MapAttachOnly, directive.ACCDetach: abi.MapAttachOnly,
	directive.ACCDevice: abi.MapTo, directive.ACCHost: abi.MapFrom,
}

// naming is the clause in which a variable, or a member of it, is visible.
type naming struct {
	kind directive.ClauseKind
	item ir.Expr
}

func (p *pass) accDepth() abi.MapFlags {
	if p.opts.DeepCopy {
		return abi.MapDeep
	}
	return 0
}

// accOperation returns the operation for the data clauses of d, without a body.
func (p *pass) accOperation(d *ir.Directive, action ir.DataAction) *ir.Data {
	data := &ir.Data{Where: d.Where, Action: action, Device: accDevice(), If: accCondition(d)}
	var common abi.MapFlags
	if d.Has(directive.ACCFinalize) {
		common |= abi.MapDelete
	}
	if d.Has(directive.ACCIfPresent) {
		common |= abi.MapIfPresent
	}
	for _, c := range d.Clauses {
		flags, isData := accMaps[c.Kind]
		if !isData {
			continue
		}
		if flags != abi.MapAttachOnly {
			flags |= p.accDepth()
		}
		if c.Modified("zero") {
			flags |= abi.MapZero
		}
		for _, object := range c.Args {
			data.Items = append(data.Items, mapItem(object, flags|common))
		}
	}
	return data
}

func accDevice() ir.Expr { return ir.Int(ir.Int32, int64(abi.DefaultACCDevice)) }

// accCondition returns whether d concerns the device, or nil if it always does.
func accCondition(d *ir.Directive) ir.Expr {
	cond := argAs(ir.Bool, d, directive.ACCIf)
	if !d.Has(directive.ACCSelf) {
		return cond
	}
	if self := argAs(ir.Bool, d, directive.ACCSelf); self != nil {
		return both(cond, ir.Negate(self))
	}
	return both(cond, ir.Truth(false))
}

// seeing returns the context inside d, in which its data clauses are visible (OpenACC 3.3 2.6.2).
func (ctx context) seeing(d *ir.Directive) context {
	visible := make(map[*ir.Var]naming, len(ctx.visible))
	maps.Copy(visible, ctx.visible)
	for _, c := range d.Clauses {
		if _, isData := accMaps[c.Kind]; !isData && c.Kind != directive.ACCDeviceptr && c.Kind != directive.ACCUseDevice {
			continue
		}
		for _, item := range c.Args {
			if _, known := visible[ir.Root(item)]; !known || isDirect(item) {
				visible[ir.Root(item)] = naming{c.Kind, item}
			}
		}
	}
	ctx.visible = visible
	if keyword := d.Keyword(directive.ACCDefault); keyword != "" {
		ctx.accDefault = keyword
	}
	return ctx
}

func (p *pass) accData(d *ir.Directive, ctx context) []ir.Stmt {
	data := p.accOperation(d, ir.MapAround)
	data.Body = p.list(d.Body, ctx.seeing(d))
	return stmts(data)
}

func (p *pass) accHostData(d *ir.Directive, ctx context) []ir.Stmt {
	data := p.accOperation(d, ir.UseDevice)
	var flags abi.MapFlags
	if d.Has(directive.ACCIfPresent) {
		flags = abi.MapIfPresent
	}
	var objects []ir.Expr
	for _, object := range d.Items(directive.ACCUseDevice) {
		objects = append(objects, object)
	}
	data.Body = d.Body
	result := useDevice(data, objects, flags)
	for _, item := range data.Items {
		addClause(d, directive.ACCDeviceptr, item.Object)
	}
	data.Body = p.list(data.Body, ctx.seeing(d))
	return stmts(result)
}

// accDeviceControl lowers init, shutdown and set. The checker has made each device type a constant.
func accDeviceControl(d *ir.Directive) []ir.Stmt {
	var list []ir.Stmt
	if queue := argAs(ir.Int32, d, directive.ACCDefaultAsync); queue != nil {
		list = append(list, ir.RuntimeStmt(d.At, "ferry_acc_set_default_async", queue))
	}
	number := save(&list, "device", argAs(ir.Int32, d, directive.ACCDeviceNum))
	var types []ir.Expr
	for _, t := range d.Items(directive.ACCDeviceType) {
		types = append(types, t)
	}
	if types == nil && (number != nil || leafOf(d) != directive.LeafACCSet) {
		types = append(types, ir.Int(ir.Int32, int64(abi.ACCCurrent)))
	}
	routines := deviceRoutines[leafOf(d)]
	for _, t := range types {
		if number == nil {
			list = append(list, ir.RuntimeStmt(d.At, routines.all, ir.SiteOf(d.At), t))
		} else {
			list = append(list, ir.RuntimeStmt(d.At, routines.one, ir.SiteOf(d.At), number, t))
		}
	}
	return when(d.At, accCondition(d), list...)
}

// deviceRoutines names what acts on all devices of a type, and on one of them.
var deviceRoutines = map[directive.Leaf]struct{ all, one string }{
	directive.LeafACCInit:     {"ferry_acc_init", "ferry_acc_set_device_num"},
	directive.LeafACCSet:      {"ferry_acc_set_device_type", "ferry_acc_set_device_num"},
	directive.LeafACCShutdown: {"ferry_acc_shutdown", "ferry_acc_shutdown_device"},
}
