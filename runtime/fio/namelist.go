package fio

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"ferry/runtime/abi"
	"ferry/runtime/edit"
)

func (t *transfer) checkObjects() error {
	for i := range t.objects {
		if o := &t.objects[i]; o.address == nil && (o.dims != nil || o.size > 0) {
			return failure(statusBadValue, "Namelist object %s is not allocated or not associated", o.name)
		}
	}
	return nil
}

func (t *transfer) writeNamelist() error {
	if err := t.checkObjects(); err != nil {
		return err
	}
	if err := put(t, pick(t.internal != nil, " &", "&")+strings.ToUpper(t.specs.text(abi.SpecNml))); err != nil {
		return err
	}
	for _, o := range t.objects {
		if err := t.writeObject(o, "", 0); err != nil {
			return err
		}
	}
	return t.startLine(" /")
}

// startLine begins a record, or goes on with the only one that an internal file has.
func (t *transfer) startLine(text string) error {
	if t.internal != nil && t.internal.records.count == 1 {
		return put(t, " "+text)
	}
	return first(t.nextRecord(), put(t, text))
}

func (t *transfer) writeObject(o object, prefix string, offset int) error {
	name := prefix + strings.ToUpper(o.name)
	if o.base != abi.Struct {
		o = o.shifted(offset)
		if err := t.startLine(" " + name + "="); err != nil {
			return err
		}
		return t.writeValues(&o.datum)
	}
	for i := range o.count {
		if o.procedure != nil {
			if err := t.startLine(" " + name + o.subscripts(i) + "="); err != nil {
				return err
			}
			if err := t.callDefined(&o, offset+o.offset(i), "NAMELIST", nil); err != nil {
				return err
			}
			continue
		}
		for _, member := range o.members {
			if err := t.writeObject(member, name+o.subscripts(i)+"%", offset+o.offset(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// subscripts spells those of an element.
func (o *object) subscripts(i int) string {
	if len(o.dims) == 0 {
		return ""
	}
	var parts []string
	for _, dim := range o.dims {
		parts = append(parts, strconv.Itoa(int(dim.Lower)+i%int(dim.Extent)))
		i /= int(dim.Extent)
	}
	return "(" + strings.Join(parts, ",") + ")"
}

// writeValues writes an array five values to a line, with repeat counts for runs of equal elements.
func (t *transfer) writeValues(d *datum) error {
	const perLine = 5
	l := &t.list
	delimiter := pick(t.modes.delimiter == defaultDelimiter, quote, t.modes.delimiter)
	bare := d.base == abi.Character && !delimiter.delimits()
	for i, written := 0, 0; i < d.count; written++ {
		value, run := d.element(i), 1
		for !bare && i+run < d.count && bytes.Equal(value, d.element(i+run)) {
			run++
		}
		i += run
		if l.text = l.text[:0]; run > 1 {
			l.text = fmt.Appendf(l.text, " %d*", run)
		}
		start := len(l.text)
		l.text = t.appendListValue(l.text, d, value, delimiter)
		if d.base == abi.Integer || d.base == abi.Real && run > 1 {
			field := l.text[start:]
			edit.Fill(field[copy(field, bytes.TrimLeft(field, " ")):], ' ')
		}
		if !bare {
			l.text = append(l.text, t.editor.Separator())
		}
		if written > 0 && written%perLine == 0 {
			if err := t.startLine(" "); err != nil {
				return err
			}
		}
		if err := t.putWrapped(l.text, d.base == abi.Character, false); err != nil {
			return err
		}
	}
	return nil
}
