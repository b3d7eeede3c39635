package lower

import "ferry/internal/ir"

// helpers makes the generated procedures of derived types, and lists the types whose tables are needed.
type helpers struct {
	unit   *ir.Unit
	procs  map[helperKey]*ir.Proc
	bodies map[*ir.Proc]func(*lowerer)
	named  map[string]*ir.Proc // the rest, by link name
	trees  map[string]bool     // see isTree
	noted  map[string]bool
}

type helperKey struct {
	id     string
	helper ir.Helper
}

var helperNames = [ir.NumHelpers]string{ir.Initialize: "initialize", ir.Unshare: "unshare", ir.Destroy: "destroy", ir.DestroyArray: "destroy_array"}

func newHelpers(u *ir.Unit) *helpers {
	return &helpers{
		unit: u, procs: map[helperKey]*ir.Proc{}, bodies: map[*ir.Proc]func(*lowerer){}, noted: map[string]bool{},
		named: map[string]*ir.Proc{}, trees: map[string]bool{},
	}
}

func helperInterface(h ir.Helper, t ir.Type) *ir.Proc {
	object := &ir.Var{Name: "object", Type: t, Storage: ir.Dummy, Attrs: ir.Target | ir.Synthetic}
	if h == ir.DestroyArray {
		object.Form = ir.AssumedRank
	}
	mode := &ir.Var{Name: "mode", Type: ir.Int32, Storage: ir.Dummy, Attrs: ir.ByValue | ir.Synthetic}
	return &ir.Proc{Attrs: ir.Generated, Params: []*ir.Var{object, mode}}
}

func (h *helpers) get(r *ir.RecordType, helper ir.Helper) *ir.Proc {
	key := helperKey{r.ID, helper}
	if p := h.procs[key]; p != nil {
		return p
	}
	p := helperInterface(helper, ir.RecordOf(r))
	p.Name, p.At = helperNames[helper]+"."+r.Name, r.At
	p.LinkName = "ferry." + helperNames[helper] + "." + r.ID
	h.procs[key] = p
	h.add(p, func(l *lowerer) {
		object, mode := l.local(p.Params[0]), l.local(p.Params[1])
		if helper >= ir.Destroy {
			l.dismantle(object, mode)
			return
		}
		for _, f := range r.Fields {
			l.scoped(func() {
				if part := ir.Select(l.at, object, f); helper == ir.Initialize {
					l.initializeField(part, f.Init)
				} else {
					l.unshareField(part)
				}
			})
		}
	})
	return p
}

// add has a procedure's body built when its turn comes to be lowered.
func (h *helpers) add(p *ir.Proc, build func(*lowerer)) {
	h.unit.Procs, h.bodies[p] = append(h.unit.Procs, p), build
}

func (l *lowerer) unshareField(part *ir.Component) {
	if !part.Field.IsIndirect() {
		l.unshare(part)
	} else if part.Field.Is(ir.Allocatable) {
		l.when(hasData(part), func() {
			shared := l.cell(part.Type(), part.Rank(), ir.IsPointer|ir.Contiguous)
			l.point(shared, part)
			l.nullify(part)
			l.allocateStmt(&ir.Allocate{Object: part, Source: shared})
		}, nil)
	}
}

// note records that the code may need the table of t, and so those of the types that it leads to.
func (h *helpers) note(t ir.Type) {
	if !isRecord(t) || h.noted[t.Record.ID] {
		return
	}
	h.noted[t.Record.ID] = true
	t.Class = false
	table := &ir.Table{For: t}
	for helper, needed := range [...]bool{needsInitializing(t), t.HasAllocatables(), needsDestroying(t), needsDestroying(t)} {
		if needed {
			table.Helpers[helper] = h.get(t.Record, ir.Helper(helper))
		}
	}
	h.unit.Tables = append(h.unit.Tables, table)
	for _, f := range t.Record.Fields {
		h.note(f.Type)
		h.noteInitialTarget(f)
	}
}

// noteConversion records that an object of type from is given to something of type to.
func (h *helpers) noteConversion(to, from ir.Type) {
	if to.Class && !from.Class {
		h.note(from)
	}
}

func (h *helpers) noteInitialTarget(v *ir.Var) {
	if v.Init != nil {
		h.noteConversion(v.Type, v.Init.Type())
	}
}
