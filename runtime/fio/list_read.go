package fio

import (
	"bytes"
	"strconv"

	"ferry/runtime/abi"
	"ferry/runtime/edit"
)

// listState is the state of a list-directed or namelist transfer.
type listState struct {
	text            []byte // output being built, or an input value that is not a plain part of its record
	afterBareString bool

	value      []byte // the latest input value
	form       valueForm
	repeats    int  // how many more items get it
	afterValue bool // so a separator would end that value, and not give a null one
	ended      bool // by a slash

	designator []byte // what has been read of the next name in namelist input
}

type valueForm uint8

const (
	nullValue valueForm = iota
	plainValue
	quotedValue
	pairValue // without its parentheses
)

func (l *listState) reset() {
	l.afterBareString, l.repeats, l.afterValue, l.ended, l.designator = false, 0, false, false, l.designator[:0]
}

// isBlank accepts line ends because an internal file may hold the text of a whole external one.
func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

func isDigit(c byte) bool { return c-'0' <= 9 }

const byteOrderMark = "\ufeff"

// skipSpace goes to the next significant character, on a later record if need be, and returns it.
func (t *transfer) skipSpace() (byte, error) {
	for r := t.record; ; {
		if r.start == 0 && r.column == 0 && bytes.HasPrefix(r.in, []byte(byteOrderMark)) {
			r.column = len(byteOrderMark)
		}
		comment := false
		for i, c := range r.rest() {
			comment = c != '\n' && (comment || c == '!' && t.style == namelist)
			if !comment && !isBlank(c) {
				r.column += i
				return c, nil
			}
		}
		if err := t.readRecord(); err != nil {
			return 0, err
		}
	}
}

// skipSeparator goes to the start of the next value, which may be null.
func (t *transfer) skipSeparator() (byte, error) {
	c, err := t.skipSpace()
	if err != nil || c != t.editor.Separator() || !t.list.afterValue {
		return c, err
	}
	t.record.column++
	t.list.afterValue = false
	return t.skipSpace()
}

// plainLength returns the length of the undelimited value that begins text.
func (t *transfer) plainLength(text []byte) int {
	separator := t.editor.Separator()
	for i, c := range text {
		if c <= ';' && (c == separator || c == '/' || isBlank(c) || (c == '!' || c == '&' || c == '$') && t.style == namelist) {
			return i
		}
	}
	return len(text)
}

// scanValue reads the next value, with its repeat count, for an item of a type.
func (t *transfer) scanValue(base abi.BaseType) error {
	l, r := &t.list, t.record
	c, err := t.skipSeparator()
	if err != nil {
		return err
	}
	l.form, l.afterValue, l.ended = nullValue, true, c == '/'
	if isDigit(c) {
		if err := t.scanRepeat(); err != nil {
			return err
		}
	}
	switch text := r.rest(); {
	case len(text) == 0:
	case text[0] == '\'' || text[0] == '"':
		return t.scanQuoted(text[0])
	case text[0] == '(' && base == abi.Complex:
		return t.scanPair()
	default:
		if n := t.plainLength(text); n > 0 {
			l.value, l.form = text[:n], plainValue
			r.column += n
		}
	}
	return nil
}

func (t *transfer) scanRepeat() error {
	text, n := t.record.rest(), 1
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	if n == len(text) || text[n] != '*' {
		return nil
	}
	count, err := strconv.Atoi(string(text[:n]))
	if err != nil || count == 0 {
		return failure(statusBadValue, "Bad repeat count '%s' for item %d", text[:n], t.number)
	}
	t.list.repeats = count - 1
	t.record.column += n + 1
	return nil
}

// scanQuoted reads a delimited string, which may span records.
func (t *transfer) scanQuoted(mark byte) error {
	l, r := &t.list, t.record
	l.text = l.text[:0]
	for r.column++; ; {
		part, after, closed := bytes.Cut(r.rest(), []byte{mark})
		l.text = append(l.text, part...)
		r.column += len(part) + 1
		switch {
		case !closed:
			if err := t.readRecord(); err != nil {
				return err
			}
		case len(after) > 0 && after[0] == mark:
			l.text = append(l.text, mark)
			r.column++
		case t.plainLength(after) > 0:
			return t.badValue(edit.ErrSyntax, abi.Character, append(l.text, after...))
		default:
			l.value, l.form = l.text, quotedValue
			return nil
		}
	}
}

// scanPair reads a complex value, which may span records.
func (t *transfer) scanPair() error {
	l, r := &t.list, t.record
	l.text = l.text[:0]
	r.column++
	for depth := 0; ; r.column++ {
		column := r.column
		c, err := t.skipSpace()
		if err != nil {
			return err
		}
		if r.column != column {
			l.text = append(l.text, ' ')
		}
		switch {
		case c == ')' && depth == 0:
			r.column++
			l.value, l.form = l.text, pairValue
			if t.plainLength(r.rest()) > 0 {
				return t.badValue(edit.ErrSyntax, abi.Complex, l.value)
			}
			return nil
		case c == ')':
			depth--
		case c == '(':
			depth++
		}
		l.text = append(l.text, c)
	}
}

func (t *transfer) readListItem(d *datum, value []byte) error {
	l := &t.list
	switch {
	case l.repeats > 0:
		l.repeats--
	case l.ended:
		return nil
	case d.base == abi.Real && t.readPlainReal(value, d.kind):
		return nil
	default:
		if err := t.scanValue(d.base); err != nil {
			return err
		}
	}
	if l.form == nullValue {
		return nil
	}
	if err := t.storeListValue(d, value); err != nil {
		return t.badValue(err, d.base, l.value)
	}
	return nil
}

// readPlainReal reads the commonest kind of value in one pass, and reports whether that came next.
func (t *transfer) readPlainReal(value []byte, kind int) bool {
	text, start := t.record.rest(), 0
	if len(text) > 0 && text[0] == t.editor.Separator() && t.list.afterValue {
		start++
	}
	for start < len(text) && text[start] == ' ' {
		start++
	}
	x, n := t.editor.ScanReal(text[start:], kind)
	if n == 0 || t.plainLength(text[start+n:]) > 0 {
		return false
	}
	edit.SetReal(value, kind, x)
	t.record.column += start + n
	t.list.afterValue = true
	return true
}

func (t *transfer) storeListValue(d *datum, value []byte) error {
	l := &t.list
	t.editor.BlankZero = false
	switch {
	case d.base == abi.Character:
		t.file.storeText(value, l.value, d.kind)
		return nil
	case l.form != pick(d.base == abi.Complex, pairValue, plainValue):
		return edit.ErrSyntax
	case d.base == abi.Integer:
		return t.editor.ParseInteger(value, l.value)
	case d.base == abi.Logical:
		return edit.ParseLogical(value, l.value)
	case d.base == abi.Real:
		return t.parseListReal(value, l.value, d.kind)
	}
	re, im, _ := bytes.Cut(l.value, []byte{t.editor.Separator()})
	re, im = bytes.TrimSpace(re), bytes.TrimSpace(im)
	if t.plainLength(re) < len(re) || t.plainLength(im) < len(im) {
		return edit.ErrSyntax
	}
	return first(t.parseListReal(value[:d.size/2], re, d.kind), t.parseListReal(value[d.size/2:], im, d.kind))
}

// parseListReal is stricter than F editing, which takes a field without digits as zero.
func (t *transfer) parseListReal(value, text []byte, kind int) error {
	for _, c := range text {
		if isDigit(c) || c|0x20 == 'n' {
			return t.editor.ParseReal(value, text, kind, 0)
		}
		if c != '+' && c != '-' && c != '.' && c != ',' && c|0x20 != 'i' {
			break
		}
	}
	return edit.ErrSyntax
}
