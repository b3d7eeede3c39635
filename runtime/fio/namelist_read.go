package fio

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"ferry/runtime/abi"
)

// errNoMoreValues stops the walk over an object when its values end early.
var errNoMoreValues = errors.New("no more values")

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func nameLength(text []byte) int {
	for i, c := range text {
		if !isLetter(c) && (i == 0 || !isDigit(c) && c != '_') {
			return i
		}
	}
	return len(text)
}

func trimBlanks(text []byte) []byte {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	return text
}

func (t *transfer) readNamelist() error {
	if err := t.checkObjects(); err != nil {
		return err
	}
	if err := t.findGroup(t.specs.text(abi.SpecNml)); err != nil {
		return err
	}
	for {
		c, err := t.skipSpace()
		switch {
		case err != nil:
			return err
		case c == '/':
			return nil
		case c == '&' || c == '$':
			word := t.record.rest()[1:]
			if word = word[:nameLength(word)]; bytes.EqualFold(word, []byte("end")) || c == '$' && len(word) == 0 {
				return nil
			}
			return failure(statusBadValue, "Namelist not terminated with / or &end")
		case c == ',' || c == ';':
			t.record.column++
		default:
			if err := t.readAssignment(); err != nil {
				return err
			}
		}
	}
}

// findGroup skips everything up to and including &name.
func (t *transfer) findGroup(name string) error {
	for r := t.record; ; {
		c, err := t.skipSpace()
		if err != nil {
			return err
		}
		r.column++
		if text := r.rest(); (c == '&' || c == '$') && bytes.EqualFold(text[:nameLength(text)], []byte(name)) {
			r.column += len(name)
			return nil
		}
	}
}

// designatorPart is a name with the contents of the parentheses after it.
type designatorPart struct {
	name       string
	qualifiers []string
}

// parseDesignator reads as much of a designator as begins text, and returns what follows it.
func parseDesignator(text []byte) (parts []designatorPart, rest []byte) {
	for {
		n := nameLength(text)
		if n == 0 {
			return nil, text
		}
		part := designatorPart{name: string(text[:n])}
		for text = trimBlanks(text[n:]); len(text) > 0 && text[0] == '('; {
			inside, after, closed := bytes.Cut(text[1:], []byte{')'})
			if !closed {
				return nil, text
			}
			part.qualifiers, text = append(part.qualifiers, string(inside)), trimBlanks(after)
		}
		if parts = append(parts, part); len(text) == 0 || text[0] != '%' {
			return parts, text
		}
		text = trimBlanks(text[1:])
	}
}

func findObject(objects []object, name string) *object {
	if i := slices.IndexFunc(objects, func(o object) bool { return strings.EqualFold(o.name, name) }); i >= 0 {
		return &objects[i]
	}
	return nil
}

// atName reports whether the input goes on with a name and not with a value.
func (t *transfer) atName() (bool, error) {
	l, text := &t.list, t.record.rest()
	parts, rest := parseDesignator(text)
	switch {
	case parts == nil:
		return false, nil
	case len(rest) > 0 && rest[0] != '!':
		return rest[0] == '=', nil
	case findObject(t.objects, parts[0].name) == nil:
		return false, nil
	}
	// A word that ends its record, such as T or INF, is a name only if a later record starts with the equals sign.
	l.text = append(l.text[:0], bytes.TrimSpace(text[:len(text)-len(rest)])...)
	t.record.column += len(text) - len(rest)
	c, err := t.skipSpace()
	if c == '=' {
		l.designator = append(l.designator, l.text...)
	} else {
		l.value, l.form, l.repeats, l.afterValue = l.text, plainValue, 1, true
	}
	return c == '=', err
}

// scanDesignator reads a designator, which may span records, and the equals sign after it.
func (t *transfer) scanDesignator() ([]designatorPart, error) {
	r, l := t.record, &t.list
	if text := r.rest(); len(l.designator) == 0 && findObject(t.objects, string(text[:nameLength(text)])) == nil {
		word, _, _ := bytes.Cut(text[:max(t.plainLength(text), 1)], []byte{'='})
		return nil, failure(statusBadValue, "Cannot match namelist object name %s", bytes.ToLower(word))
	}
	const ends = "=/&$"
	c, err := t.skipSpace()
	for ; err == nil && strings.IndexByte(ends, c) < 0; c, err = t.skipSpace() {
		text := r.rest()
		if n := bytes.IndexAny(text, ends+"!"); n >= 0 {
			text = text[:n]
		}
		l.designator = append(append(l.designator, text...), ' ')
		r.column += len(text)
	}
	if err != nil {
		return nil, err
	}
	parts, rest := parseDesignator(l.designator)
	if c != '=' || len(rest) > 0 || parts == nil {
		return nil, failure(statusBadValue, "Equal sign must follow namelist object name %s", l.designator[:nameLength(l.designator)])
	}
	r.column++
	return parts, nil
}

func (t *transfer) readAssignment() error {
	l := &t.list
	parts, err := t.scanDesignator()
	if err != nil {
		return err
	}
	l.reset()
	t.number = 0
	err = t.readDesignated(t.objects, parts, 0, false)
	switch {
	case err == nil && l.repeats > 0 && l.form != nullValue:
		return failure(statusBadValue, "Repeat count too large for namelist object %s", parts[0].name)
	case err == nil || errors.Is(err, errNoMoreValues):
		return nil
	case asError(err).Status == statusBadValue:
		return failure(statusBadValue, "%s of namelist object %s", asError(err).Text, parts[0].name)
	}
	return err
}

// readDesignated reads values into what parts select among objects. Those are components of several elements if inArray is set.
func (t *transfer) readDesignated(objects []object, parts []designatorPart, offset int, inArray bool) error {
	found := findObject(objects, parts[0].name)
	if found == nil {
		return failure(statusBadValue, "No component %s", parts[0].name)
	}
	o, skipped, err := found.qualify(parts[0].qualifiers, len(parts) == 1 && !inArray)
	if err != nil {
		return err
	} else if inArray && o.count > 1 {
		return failure(statusBadValue, "Two parts are arrays in a designator")
	}
	// A qualifier moves the address, and components go with it.
	offset += int(uintptr(o.address) - uintptr(found.address))
	o.address = found.address
	for i := skipped; i < o.count; i++ {
		if len(parts) > 1 {
			err = t.readDesignated(o.members, parts[1:], offset+o.offset(i), inArray || o.count > 1)
		} else {
			err = t.readElement(&o, offset+o.offset(i))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readElement reads the element at an offset, or all its components.
func (t *transfer) readElement(o *object, offset int) error {
	if o.base != abi.Struct || o.procedure != nil {
		return t.readNamelistValue(o, offset)
	}
	for m := range o.members {
		member := &o.members[m]
		for i := range member.count {
			if err := t.readElement(member, offset+member.offset(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *transfer) readNamelistValue(o *object, offset int) error {
	if t.list.repeats == 0 {
		c, err := t.skipSeparator()
		if err != nil {
			return err
		}
		if named, err := t.atName(); err != nil {
			return err
		} else if named || c == '/' || c == '&' || c == '$' {
			return errNoMoreValues
		}
	}
	if t.number++; o.procedure != nil {
		return t.readDefined(o, offset, "NAMELIST")
	}
	return t.readListItem(&o.datum, o.bytes(offset, o.size))
}

// qualify applies subscripts and a substring range. As in other compilers, values for one
// element that ends a designator run on through the array, so that gives the whole array
// and how many elements to skip.
func (o object) qualify(qualifiers []string, last bool) (selected object, skipped int, err error) {
	if len(o.dims) > 0 && len(qualifiers) > 0 {
		section, index, err := o.section(qualifiers[0])
		if qualifiers = qualifiers[1:]; err != nil {
			return o, 0, err
		}
		if index >= 0 && last && len(qualifiers) == 0 {
			return o, index, nil
		}
		o = section
	}
	if len(qualifiers) == 0 {
		return o, 0, nil
	}
	if o.base != abi.Character || len(qualifiers) > 1 || strings.Count(qualifiers[0], ":") != 1 {
		return o, 0, failure(statusBadValue, "Unexpected qualifier (%s)", qualifiers[0])
	}
	start, dim, err := parseTriplet(qualifiers[0], abi.Dim{Lower: 1, Extent: int64(o.size / o.kind), Stride: int64(o.kind)})
	o.size = int(dim.Extent) * o.kind
	return o.shifted(int(start) * o.kind), 0, err
}

// section applies subscripts. If they select one element, it also returns its index, and else -1.
func (o object) section(text string) (object, int, error) {
	subscripts := strings.Split(strings.ReplaceAll(text, ";", ","), ",")
	if len(subscripts) != len(o.dims) {
		return o, 0, failure(statusBadValue, "Wrong number of subscripts in (%s)", text)
	}
	whole := o.dims
	o.dims, o.count = make([]abi.Dim, len(whole)), 1
	index, span := 0, 1
	for i, subscript := range subscripts {
		start, dim, err := parseTriplet(subscript, whole[i])
		if err != nil {
			return o, 0, err
		}
		o = o.shifted(int(start * whole[i].Stride))
		o.dims[i], o.count = dim, o.count*int(dim.Extent)
		index, span = index+int(start)*span, span*int(whole[i].Extent)
	}
	return o, pick(strings.Contains(text, ":"), -1, index), nil
}

// parseTriplet returns the first position, from 0, and the dimension that a subscript selects.
func parseTriplet(text string, dim abi.Dim) (int64, abi.Dim, error) {
	upper := dim.Lower + dim.Extent - 1
	values := [3]int64{dim.Lower, upper, 1}
	fields := strings.Split(text, ":")
	for i, field := range fields {
		if field = strings.TrimSpace(field); field == "" && len(fields) > 1 && i < 2 {
			continue
		}
		n, err := strconv.ParseInt(field, 10, 64)
		if err != nil || i > 2 || i == 2 && n == 0 {
			return 0, dim, failure(statusBadValue, "Bad subscript '%s'", text)
		}
		values[i] = n
	}
	from, to, step := values[0], pick(len(fields) == 1, values[0], values[1]), values[2]
	if min(from, to) < dim.Lower || max(from, to) > upper || from != to && (to > from) != (step > 0) {
		return 0, dim, failure(statusBadValue, "Subscript %s is out of range", strings.TrimSpace(text))
	}
	return from - dim.Lower, abi.Dim{Lower: 1, Extent: (to-from)/step + 1, Stride: dim.Stride * step}, nil
}
