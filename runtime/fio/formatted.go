package fio

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ferry/runtime/abi"
	"ferry/runtime/edit"
	"ferry/runtime/format"
)

// maxCachedFormats bounds the memory of a program that keeps making formats.
const maxCachedFormats = 4096

var formats struct {
	sync.Mutex
	byText map[string]*format.Format
}

// formatter is a unit's place in its latest format.
type formatter struct {
	format.Cursor
	current *format.Format
	recent  [4]*format.Format // spares a loop with several formats the shared table
	oldest  int
	joined  bool // $ has been met, so reversion stays in the record
}

func (f *formatter) start(source *datum) error {
	if source.dims != nil || source.address == nil || f.current == nil || f.current.Text != source.adjacentText() {
		if err := f.change(source); err != nil {
			return err
		}
	}
	f.Start(f.current)
	f.joined = false
	return nil
}

func (f *formatter) change(source *datum) (err error) {
	if source.missing() {
		return failure(statusFormat, "The format is not allocated")
	}
	f.current, err = f.find(source.text())
	return err
}

func (f *formatter) find(text string) (*format.Format, error) {
	for _, known := range &f.recent {
		if known != nil && known.Text == text {
			return known, nil
		}
	}
	parsed, err := parseFormat(text)
	f.recent[f.oldest], f.oldest = parsed, (f.oldest+1)%len(f.recent)
	return parsed, err
}

func parseFormat(text string) (*format.Format, error) {
	formats.Lock()
	defer formats.Unlock()
	if parsed := formats.byText[text]; parsed != nil {
		return parsed, nil
	}
	parsed, bad := format.Parse(strings.Clone(text))
	if bad != nil {
		return nil, failure(statusFormat, "Bad format '%s': %s at column %d", strings.TrimRight(text, " "), bad.Reason, bad.Offset+1)
	}
	if formats.byText == nil || len(formats.byText) == maxCachedFormats {
		formats.byText = map[string]*format.Format{}
	}
	formats.byText[parsed.Text] = parsed
	return parsed, nil
}

func (t *transfer) formatFailure(text string, args ...any) error {
	e := failure(statusFormat, text, args...)
	e.Text += " in format '" + strings.TrimRight(t.formatter.current.Text, " ") + "'"
	return e
}

// nextData obeys descriptors, from e on, up to one that takes an item.
func (t *transfer) nextData(e *format.Edit) (*format.Edit, error) {
	for ; ; e = t.formatter.Next() {
		var err error
		switch {
		case e.Code.IsData():
			return e, nil
		case e.Code != format.End:
			err = t.control(e)
		case !t.formatter.Revert():
			err = t.formatFailure("Insufficient data descriptors for item %d", t.number)
		case !t.formatter.joined:
			err = t.nextRecord()
		}
		if err != nil {
			return nil, err
		}
	}
}

// finishFormat obeys the descriptors that follow the last item.
func (t *transfer) finishFormat() error {
	for {
		e := t.formatter.Next()
		if e.Code.IsData() || e.Code == format.Colon || e.Code == format.End {
			return nil
		}
		if e.Code == format.Slash && t.reading && t.internal != nil && t.internal.exhausted() {
			return nil // As in gfortran, only an item can meet the end of an internal file.
		}
		if err := t.control(e); err != nil {
			return err
		}
	}
}

func (t *transfer) control(e *format.Edit) error {
	r, m := t.record, &t.editor.Modes
	switch e.Code {
	case format.Literal:
		if t.reading {
			return t.formatFailure("Constant string in input")
		}
		return put(t, e.Text)
	case format.Slash:
		return t.nextRecord()
	case format.T:
		r.column = r.tabLimit + e.Width - 1
	case format.TL:
		r.column = max(r.column-e.Width, r.tabLimit)
	case format.TR:
		if t.reading && t.file.utf8 {
			r.column += prefixSize(r.rest(), e.Width)
		} else {
			r.column += e.Width
		}
	case format.NoAdvance:
		t.advance, t.formatter.joined = t.advance && t.reading, !t.reading
	case format.P:
		m.Scale = e.Width
	case format.SignPlus, format.SignDefault:
		m.Plus = e.Code == format.SignPlus
	case format.BlankZero, format.BlankNull:
		m.BlankZero = e.Code == format.BlankZero
	case format.DecimalComma, format.DecimalPoint:
		m.Comma = e.Code == format.DecimalComma
	case format.Round:
		m.Round = e.Rounding
	default:
	}
	return nil
}

var typeNames = [...]string{
	abi.Integer: "INTEGER", abi.Logical: "LOGICAL", abi.Real: "REAL", abi.Complex: "COMPLEX",
	abi.Character: "CHARACTER",
}

// anyType marks a descriptor that takes the bytes of any item.
const anyType = abi.OtherType

// editedType is the type that each data edit descriptor takes. G stands for another.
var editedType = [...]abi.BaseType{
	format.I: abi.Integer, format.B: anyType, format.O: anyType, format.Z: anyType,
	format.F: abi.Real, format.E: abi.Real, format.EN: abi.Real, format.ES: abi.Real, format.EX: abi.Real,
	format.D: abi.Real, format.G: abi.Real, format.L: abi.Logical, format.A: anyType, format.DT: abi.Struct,
}

// generalCode is what G means for each type (F2018 13.7.5).
var generalCode = [...]format.Code{abi.Integer: format.I, abi.Logical: format.L, abi.Real: format.G, abi.Character: format.A}

func (t *transfer) moveFormatted(d *datum, value []byte) error {
	if d.base != abi.Complex {
		return t.moveField(d.base, d.kind, value)
	}
	if err := t.moveField(abi.Real, d.kind, value[:d.size/2]); err != nil {
		return err
	}
	return t.moveField(abi.Real, d.kind, value[d.size/2:])
}

func (t *transfer) moveField(base abi.BaseType, kind int, value []byte) error {
	e := t.formatter.Next()
	if !e.Code.IsData() {
		var err error
		if e, err = t.nextData(e); err != nil {
			return err
		}
	}
	code := e.Code
	if code == format.G {
		code = generalCode[base]
	}
	switch wanted := editedType[code]; {
	case code == format.DT:
		return t.formatFailure("Missing DTIO procedure or intrinsic type passed for item %d", t.number)
	case wanted != base && wanted != anyType:
		return t.formatFailure("Expected %s for item %d, got %s,", typeNames[wanted], t.number, typeNames[base])
	case code == format.A && base != abi.Character:
		kind = 1 // Hollerith data
	case wanted == anyType && base == abi.Real && kind == 10:
		value = value[:10]
	}
	if t.reading {
		return t.readField(e, code, kind, value)
	}
	return t.writeField(e, code, kind, value)
}

// fieldWidth returns the width of a field that is not a real's.
func fieldWidth(e *format.Edit, code format.Code, kind, size int) int {
	switch {
	case code == format.A && e.Width <= 0:
		return size / kind
	case e.Width != format.Absent:
		return e.Width
	case code == format.L:
		return 2
	}
	// These are DEC's widths.
	return cmp.Or(map[int]int{8: 23, 16: 44}[size], max(edit.IntegerWidth(size)+1, 7))
}

func (t *transfer) writeField(e *format.Edit, code format.Code, kind int, value []byte) (err error) {
	r := t.record
	start := len(r.out)
	switch code {
	case format.I:
		r.out = t.editor.Integer(r.out, value, fieldWidth(e, code, kind, len(value)), pick(e.Code == code, e.Digits, format.Absent))
	case format.B, format.O, format.Z:
		r.out = t.editor.Bits(r.out, value, code, fieldWidth(e, code, kind, len(value)), e.Digits)
	case format.L:
		r.out = edit.Logical(r.out, value, fieldWidth(e, code, kind, len(value)))
	case format.A:
		if len(value) > bufferSize && t.flags&abi.Verbatim != 0 && t.file.recl == noLimit && start == 0 && t.begun {
			r.sent += len(value)
			return t.file.write(value) // Nothing can tab back into it, so it needs no copy.
		}
		width := fieldWidth(e, code, kind, len(value))
		r.out = t.file.appendText(edit.Repeat(r.out, ' ', width-len(value)/kind), value[:min(width*kind, len(value))], kind)
	default:
		if r.out, err = t.editor.Real(r.out, value, kind, e); err != nil {
			return t.formatFailure("Scale factor %d is out of range for item %d", t.editor.Scale, t.number)
		}
	}
	return t.place(start)
}

func (t *transfer) readField(e *format.Edit, code format.Code, kind int, value []byte) error {
	var width, places int
	if editedType[code] == abi.Real {
		width, places, _ = edit.Complete(e, kind)
	} else {
		width = fieldWidth(e, code, kind, len(value))
	}
	if width == 0 && code != format.A {
		return t.formatFailure("Positive width required for input of item %d", t.number)
	}
	field, short := t.takeField(width, code, kind)
	if short && !t.modes.pad {
		return errEOR
	}
	if short && t.editor.BlankZero && t.internal != nil && code != format.A {
		// The padding counts as zeros. As in gfortran, that of a line in a file does not.
		field = edit.Repeat(slices.Clone(field), ' ', width-len(field))
	}
	var err error
	switch code {
	case format.I:
		err = t.editor.ParseInteger(value, field)
	case format.B, format.O, format.Z:
		err = t.editor.ParseBits(value, field, code)
	case format.L:
		err = edit.ParseLogical(value, field)
	case format.A:
		t.file.storeText(value, field[min(t.textSize(field, max(width-len(value)/kind, 0), kind), len(field)):], kind)
	default:
		err = t.editor.ParseReal(value, field, kind, places)
	}
	switch {
	case short && !t.advance:
		return errEOR
	case err != nil:
		return t.badValue(err, editedType[code], field)
	}
	return nil
}

// textSize returns the bytes that n characters occupy at the start of text.
func (t *transfer) textSize(text []byte, n, kind int) int {
	if kind == 4 && t.file.utf8 {
		return prefixSize(text, n)
	}
	return n
}

// takeField consumes a field, and reports whether the record ended inside it.
func (t *transfer) takeField(width int, code format.Code, kind int) (field []byte, short bool) {
	field = t.record.rest()
	if code == format.A {
		width = t.textSize(field, width, kind)
	}
	short = len(field) < width
	field = field[:min(width, len(field))]
	if code != format.A {
		// As in other compilers, a comma ends a numeric field early.
		if i := bytes.IndexByte(field, t.editor.Separator()); i >= 0 {
			field, width, short = field[:i], i+1, false
		}
	}
	t.record.column += width
	t.size += len(field)
	return field, short
}

var valueNames = [...]string{
	abi.Integer: "integer", abi.Logical: "logical value", abi.Real: "real number", abi.Complex: "complex value",
	abi.Character: "character value",
}

func (t *transfer) badValue(err error, base abi.BaseType, text []byte) *Error {
	const shown = 60
	text = bytes.TrimSpace(text)
	text = text[:min(len(text), shown)]
	if errors.Is(err, edit.ErrOverflow) {
		return failure(pick[int32](t.style == explicit, statusOverflow, statusBadValue), "Integer overflow in '%s' for item %d", text, t.number)
	}
	// Programs often try a conversion to see whether it fails, so this avoids fmt.
	return &Error{Status: statusBadValue, Text: "Bad " + valueNames[max(base, abi.Integer)] + " '" + string(text) + "' for item " + strconv.Itoa(t.number)}
}
