package mapping

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ferry/runtime/abi"
)

// A Fault is an error in the way that a program maps its data.
type Fault struct {
	Text  string
	Notes []Note
}

// A Note points at another directive that has to do with a Fault.
type Note struct {
	Site *abi.Site // nil if a routine made the mapping
	Text string
}

func (f *Fault) Error() string { return f.Text }

// A label records the item that made a block.
type label struct {
	site *abi.Site
	name *byte
	dims []abi.Dim
}

func (l *label) String() string {
	if l.site == nil {
		return abi.CString(l.name) // A routine does not see the bounds that the program uses.
	}
	return abi.CString(l.name) + sectionText(l.dims)
}

// labelFor returns the label of the item that e is, or was found below.
func (p *plan) labelFor(e *entry) *label {
	n := &p.named[p.entries[e.root].named]
	if n.label == nil {
		n.label = &label{p.site, n.name, slices.Clone(n.dims)}
	}
	return n.label
}

func (b *block) describe() string {
	if b.component {
		return "a component of " + b.label.String()
	}
	return b.label.String()
}

func (p *plan) notPresent(e *entry) error {
	return &Fault{Text: p.describe(e) + " is not present on the device [not-present]"}
}

func (p *plan) partlyPresent(e *entry, blocks ...*block) error {
	name := p.describe(e)
	if e.has(abi.MapMember) && blocks[0].clip(e.span).empty() {
		name = "the record that holds " + name
	}
	f := &Fault{Text: name + " is only partly present on the device [partly-present]"}
	for _, b := range blocks {
		f.Notes = append(f.Notes, Note{b.label.site, fmt.Sprintf("it overlaps %s, which was mapped %s", b.describe(), b.label.where())})
	}
	return f
}

func (l *label) where() string {
	if l.site == nil {
		return "by a routine"
	}
	return "here"
}

// outOfMemory says what was asked for and which items hold the most.
func (t *Table) outOfMemory(name string, bytes uintptr) error {
	const shown = 5
	type item struct {
		site *abi.Site
		name string
	}
	held := map[item]uintptr{}
	for b := range t.blocks.From(0) {
		if b.lifetime != associated {
			held[item{b.label.site, abi.CString(b.label.name)}] += b.size()
		}
	}
	for allocation := range t.raw.From(0) {
		size := allocation.size()
		held[item{name: "memory from acc_malloc and omp_target_alloc"}] += size
	}
	largest := slices.SortedFunc(maps.Keys(held), func(a, b item) int {
		return cmp.Or(cmp.Compare(held[b], held[a]), cmp.Compare(a.name, b.name))
	})
	f := &Fault{Text: fmt.Sprintf("out of device memory: %s needs %d bytes, and %d of %d are in use",
		name, bytes, t.pool.InUse, t.backend.Capacity())}
	for _, it := range largest[:min(shown, len(largest))] {
		f.Notes = append(f.Notes, Note{it.site, fmt.Sprintf("%s holds %d bytes", it.name, held[it])})
	}
	return f
}

// describe returns the Fortran name of an entry with its bounds: "grid(2)%u(1:64)".
func (p *plan) describe(e *entry) string {
	if !e.isComponent() {
		return p.labelFor(e).String()
	}
	const maxDepth = 8
	text := sectionText(p.dimsOf(e))
	for depth := 0; e.isComponent(); depth++ {
		if depth == maxDepth {
			return abi.CString(p.labelFor(e).name) + "%..." + text
		}
		record := &p.entries[e.parent]
		subscripts, start := p.elementHolding(record, e.pointer)
		text = subscripts + componentPath(record.elements, int64(e.pointer-start)) + text
		e = record
	}
	return abi.CString(p.named[e.named].name) + text
}

func (p *plan) dimsOf(e *entry) []abi.Dim {
	switch {
	case !e.isComponent():
		return p.named[e.named].dims
	case e.pointerBytes == abi.BareAddressBytes:
		return nil
	}
	return descriptorAt(e.pointer).Dims()
}

// elementHolding returns the subscripts and the start of the element of e that an address lies in.
func (p *plan) elementHolding(e *entry, address uintptr) (subscripts string, start uintptr) {
	size := uintptr(e.elements.Size)
	var before, index uintptr
	p.eachRun(e, func(run span) {
		if run.holds(address) {
			k := (address - run.lo) / size
			index, start = before+k, run.lo+k*size
		}
		before += run.size() / size
	})
	rest := int64(index)
	return listText(p.dimsOf(e), func(dim abi.Dim) string {
		subscript := dim.Lower + rest%dim.Extent
		rest /= dim.Extent
		return fmt.Sprint(subscript)
	}), start
}

// componentPath names the descriptor at an offset in a record: "%inner%u".
// Type tables hold no bounds, so embedded arrays get no subscripts.
func componentPath(record *abi.Type, offset int64) string {
	components := record.List()
	for i := range slices.Backward(components) {
		c := &components[i]
		if c.Offset > offset {
			continue
		}
		path := "%" + abi.CString(c.Name)
		if c.Kind == abi.ComponentEmbedded {
			path += componentPath(c.Type, (offset-c.Offset)%c.Type.Size)
		}
		return path
	}
	return ""
}

func sectionText(dims []abi.Dim) string {
	return listText(dims, func(dim abi.Dim) string {
		return fmt.Sprintf("%d:%d", dim.Lower, dim.Lower+dim.Extent-1)
	})
}

func listText(dims []abi.Dim, text func(abi.Dim) string) string {
	if len(dims) == 0 {
		return ""
	}
	parts := make([]string, len(dims))
	for i, dim := range dims {
		parts[i] = text(dim)
	}
	return "(" + strings.Join(parts, ",") + ")"
}
