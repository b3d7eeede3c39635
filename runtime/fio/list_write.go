package fio

import (
	"ferry/runtime/abi"
	"ferry/runtime/edit"
)

// appendListValue appends a value in the list-directed form, with a string's delimiter if there is one.
func (t *transfer) appendListValue(dst []byte, d *datum, value []byte, delimiter delimiter) []byte {
	switch d.base {
	case abi.Integer:
		return t.editor.Integer(dst, value, edit.IntegerWidth(d.size), 1)
	case abi.Logical:
		return edit.Logical(dst, value, 1)
	case abi.Real:
		return t.editor.ListReal(dst, value, d.kind)
	case abi.Complex:
		start := len(dst)
		dst = t.editor.ListComplex(dst, value, d.kind)
		if t.style == namelist {
			return dst
		}
		return edit.Justify(dst, start, max(2*edit.ListWidth(d.kind)+len("(,)"), len(dst)-start))
	default:
		return t.appendString(dst, value, d.kind, delimiter)
	}
}

func (d delimiter) delimits() bool { return d == apostrophe || d == quote }

func (t *transfer) appendString(dst, value []byte, kind int, delimiter delimiter) []byte {
	if !delimiter.delimits() {
		return t.file.appendText(dst, value, kind)
	}
	mark := pick[byte](delimiter == quote, '"', '\'')
	dst = append(dst, mark)
	for ; len(value) > 0; value = value[kind:] {
		if dst = t.file.appendText(dst, value[:kind], kind); dst[len(dst)-1] == mark {
			dst = append(dst, mark)
		}
	}
	return append(dst, mark)
}

// widestListValue is more than any number takes, with the blank before it.
const widestListValue = 128

func (t *transfer) writeListItem(d *datum, value []byte) error {
	l, r := &t.list, t.record
	bare := d.base == abi.Character && !t.modes.delimiter.delimits()
	// A value that can neither wrap nor overwrite anything is built in place.
	inPlace := r.column == len(r.out) && (t.file.recl == noLimit || d.base != abi.Character && t.file.room() >= widestListValue)
	text := pick(inPlace, r.out, l.text[:0])
	if !bare || !l.afterBareString {
		text = append(text, ' ')
	}
	text, l.afterBareString = t.appendListValue(text, d, value, t.modes.delimiter), bare
	if inPlace {
		r.out, r.column = text, len(text)
		return nil
	}
	l.text = text
	return t.putWrapped(text, d.base == abi.Character, bare)
}

// putWrapped writes a value, on a new record if this one is too short. Only a string may be
// split, and only a bare one gets a blank at the start of its next record (F2018 13.10.4).
func (t *transfer) putWrapped(text []byte, splits, bare bool) error {
	if len(text) <= t.file.room() || t.internal != nil && t.internal.next+1 >= t.internal.records.count {
		return put(t, text)
	}
	if t.record.column > 0 && (!bare || text[0] == ' ') {
		if err := t.nextRecord(); err != nil {
			return err
		}
	}
	for splits && len(text) > t.file.room() && t.file.recl > 1 {
		n := t.file.room()
		if err := first(put(t, text[:n]), t.nextRecord()); err != nil {
			return err
		}
		if text = text[n:]; bare {
			t.record.column++
		}
	}
	return put(t, text)
}
