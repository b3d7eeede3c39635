package fio

import (
	"runtime"
	"strings"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/edit"
)

// Invoke calls a procedure of the program with arguments of a word each. The library sets it.
var Invoke func(procedure unsafe.Pointer, args *[8]uintptr)

// child is a call of a procedure for defined I/O (F2018 12.6.4.8). Its statements on the unit go on in the parent's record.
type child struct {
	transfer
	parent *transfer
	outer  *child
	paused bool // in one of its statements
	args   definedArgs
}

// definedArgs holds what the procedure's dummies refer to.
type definedArgs struct {
	object struct {
		abi.Descriptor
		table unsafe.Pointer
	}
	values struct {
		abi.Descriptor
		dim abi.Dim
	}
	strings      [2]abi.Descriptor // for a BIND(C) procedure
	unit, status int32
	message      [256]byte
	words        [8]uintptr
}

// callDefined transfers the element at an offset by its procedure. The kind is IOTYPE, or empty if there is none.
func (t *transfer) callDefined(o *object, offset int, kind string, values []int32) error {
	u := t.file.unit
	c := u.spareChild
	if u.spareChild = nil; c == nil {
		c = new(child)
	}
	c.parent, c.outer, c.list.afterValue = t, u.child, false
	message := c.args.message[:]
	if t.specs.has(abi.SpecIOMsg) {
		message = t.specs.data[abi.SpecIOMsg].element(0)
	} else {
		edit.Fill(message, ' ')
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	c.args.prepare(&pins, o.shifted(offset), u.number, kind, values, message)

	tabLimit := t.record.tabLimit
	u.child = c
	u.pause(t.thread)
	Invoke(o.procedure, &c.args.words)
	u.acquire()
	u.child, u.spareChild = c.outer, c
	t.record.tabLimit = min(tabLimit, t.record.tabLimit)
	return c.args.outcome(message)
}

// prepare lays the arguments out as F2018 12.6.4.8.3 orders them, with the lengths of the strings last.
func (a *definedArgs) prepare(pins *runtime.Pinner, o object, unit int64, kind string, values []int32, message []byte) {
	// Pinning is slow. The object and a message other than a's own are in the program's memory, and need none.
	pins.Pin(a)
	describe := func(base unsafe.Pointer, size, rank int, code abi.TypeCode) abi.Descriptor {
		return abi.Descriptor{
			Base: base, ElemLen: int64(size), Version: abi.DescriptorVersion, Rank: int8(rank), Attribute: abi.AttributeOther, Type: code,
		}
	}
	text := func(slot int, start *byte, length int) uintptr {
		address := uintptr(unsafe.Pointer(start))
		if !o.bindC {
			return address
		}
		a.strings[slot] = describe(unsafe.Pointer(start), length, 0, abi.Code(abi.Character, 1))
		return uintptr(unsafe.Pointer(&a.strings[slot]))
	}
	a.unit, a.status = int32(unit), 0
	object := o.address
	if o.table != nil {
		a.object.Descriptor, a.object.table = describe(o.address, o.size, 0, abi.Code(abi.Struct, 0)), o.table
		object = unsafe.Pointer(&a.object)
	}
	words := append(a.words[:0], uintptr(object), uintptr(unsafe.Pointer(&a.unit)))
	status, iomsg := uintptr(unsafe.Pointer(&a.status)), text(0, unsafe.SliceData(message), len(message))
	if kind == "" {
		_ = append(words, status, iomsg, uintptr(len(message)))
		return
	}
	first := &a.unit // An empty array has an address too.
	if len(values) > 0 {
		first = &values[0]
		pins.Pin(first)
	}
	pins.Pin(unsafe.StringData(kind))
	a.values.Descriptor = describe(unsafe.Pointer(first), 4, 1, abi.Code(abi.Integer, 4))
	a.values.dim = abi.Dim{Extent: int64(len(values)), Stride: 4}
	_ = append(words, text(1, unsafe.StringData(kind), len(kind)), uintptr(unsafe.Pointer(&a.values)),
		status, iomsg, uintptr(len(kind)), uintptr(len(message)))
}

func (a *definedArgs) outcome(message []byte) error {
	if a.status == 0 {
		return nil
	}
	text := strings.TrimRight(string(message), " ")
	switch {
	case text != "":
		return failure(a.status, "%s", text)
	case a.status == abi.StatusEnd:
		return errEnd
	case a.status == abi.StatusEOR:
		return errEOR
	}
	return failure(a.status, "A procedure for defined I/O set IOSTAT to %d", a.status)
}

// begin starts a child statement, which neither positions the file nor advances (F2018 12.6.4.8.3).
func (c *child) begin(reading bool) error {
	p := c.parent
	switch {
	case reading != p.reading:
		return failure(statusConflict, "A procedure for defined %s cannot %s its unit", pick(reading, "output", "input"), pick(reading, "read", "write"))
	case c.specs.has(abi.SpecRec) || c.specs.has(abi.SpecPos):
		return failure(statusConflict, "A procedure for defined I/O cannot use REC= or POS= on its unit")
	}
	if err := c.checkForm(); err != nil || c.style == unformatted {
		return err
	}
	afterValue := c.list.afterValue
	c.modes, c.modes.Modes = p.modes, p.editor.Modes
	err := c.prepareEditing(&c.modes)
	c.advance, c.list.afterValue, c.record.tabLimit = false, afterValue, c.record.column
	return err
}

func (c *child) finish(err error) error {
	if err == nil && c.style != unformatted {
		err = c.finishItems()
	}
	c.parent.size += c.size
	c.specs.setInteger(abi.SpecSize, int64(c.size))
	return err
}
