package fio

import (
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/format"
)

// object is a namelist object, an item whose type has defined I/O, or a component of the first element of either.
type object struct {
	datum
	name             string
	members          []object
	procedure, table unsafe.Pointer // for defined I/O
	bindC            bool           // of the procedure
}

func (in *decoder) object() object {
	var o object
	in.datum(&o.datum)
	o.name = o.text()
	in.datum(&o.datum)
	if o.base != abi.Struct {
		return o
	}
	for op := abi.Op(in.byte()); op != abi.OpEnd; op = abi.Op(in.byte()) {
		if op == abi.OpDefined || op == abi.OpDefinedBindC {
			o.procedure, o.table, o.bindC = in.address(), in.address(), op == abi.OpDefinedBindC
		} else if o.members == nil {
			const usual = 4
			o.members = append(make([]object, 0, usual), in.object())
		} else {
			o.members = append(o.members, in.object())
		}
	}
	return o
}

// shifted returns the same object within a later element of its parents.
func (o object) shifted(offset int) object {
	o.address = unsafe.Add(o.address, offset)
	return o
}

// takeObject keeps a namelist object for the end of the statement, and transfers an item now.
func (t *transfer) takeObject(o object) error {
	switch {
	case t.style == namelist:
		t.objects = append(t.objects, o)
		return nil
	case o.missing():
		return t.missingItem()
	}
	return t.moveObject(&o, 0)
}

func (t *transfer) moveObject(o *object, offset int) error {
	if o.base != abi.Struct {
		t.item = o.shifted(offset).datum
		return t.move(&t.item)
	}
	for i := range o.count {
		if err := t.moveRecord(o, offset+o.offset(i)); err != nil {
			return err
		}
	}
	return nil
}

// moveRecord transfers the element at an offset. With an explicit format, only DT calls its procedure (F2018 12.6.3).
func (t *transfer) moveRecord(o *object, offset int) error {
	if o.procedure == nil {
		return t.moveMembers(o, offset)
	}
	t.number++
	switch {
	case t.style == unformatted:
		return t.callDefined(o, offset, "", nil)
	case t.style == listDirected && t.reading:
		return t.readDefined(o, offset, "LISTDIRECTED")
	case t.style == listDirected:
		t.list.afterBareString = false
		if err := put(t, " "); err != nil {
			return err
		}
		return t.callDefined(o, offset, "LISTDIRECTED", nil)
	}
	e, err := t.nextData(t.formatter.Next())
	switch {
	case err != nil:
		return err
	case e.Code == format.DT:
		return t.callDefined(o, offset, "DT"+e.Text, e.Values)
	case o.members == nil:
		return t.formatFailure("Expected DT for item %d, whose components cannot be transferred one by one,", t.number)
	}
	t.formatter.Back()
	t.number--
	return t.moveMembers(o, offset)
}

func (t *transfer) moveMembers(o *object, offset int) error {
	for m := range o.members {
		if err := t.moveObject(&o.members[m], offset); err != nil {
			return err
		}
	}
	return nil
}

// readDefined hands the next value of list-directed or namelist input to a procedure, unless it is null.
func (t *transfer) readDefined(o *object, offset int, kind string) error {
	l := &t.list
	if l.repeats > 0 && l.form == nullValue {
		l.repeats--
		return nil
	}
	if l.ended {
		return nil
	}
	c, err := t.skipSeparator()
	if l.afterValue, l.ended = true, c == '/'; err != nil || l.ended || c == t.editor.Separator() {
		return err
	}
	return t.callDefined(o, offset, kind, nil)
}
