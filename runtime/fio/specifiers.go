package fio

import (
	"strings"
	"unsafe"

	"ferry/runtime/abi"
	"ferry/runtime/edit"
	"ferry/runtime/format"
)

// specifiers are those of one statement.
type specifiers struct {
	present uint64
	data    [abi.SpecifierCount]datum
}

func (s *specifiers) decode(in *decoder) {
	s.present = 0
	for in.peek() == abi.OpSpecifier {
		key := (*[2]byte)(unsafe.Add(in.plan, in.nextByte))[1]
		in.skip(2)
		s.present |= 1 << (key & 63)
		in.datum(&s.data[key])
	}
}

func (s *specifiers) has(key abi.Specifier) bool { return s.present&(1<<(key&63)) != 0 }

func (s *specifiers) integer(key abi.Specifier) int64 { return s.data[key].integer() }

// text returns a value without its trailing blanks. It may share the program's memory.
func (s *specifiers) text(key abi.Specifier) string {
	text := s.data[key].text()
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// path returns FILE=, which as in C ends at a NUL. It may share the program's memory.
func (s *specifiers) path() string {
	path := s.text(abi.SpecFile)
	if end := strings.IndexByte(path, 0); end >= 0 {
		return path[:end]
	}
	return path
}

func (s *specifiers) setText(key abi.Specifier, text string) {
	if s.has(key) {
		value := s.data[key].element(0)
		edit.Fill(value[copy(value, text):], ' ')
	}
}

func (s *specifiers) setInteger(key abi.Specifier, n int64) {
	if s.has(key) {
		s.data[key].setInteger(n)
	}
}

func (s *specifiers) setLogical(key abi.Specifier, truth bool) {
	s.setInteger(key, int64(pick(truth, 1, 0)))
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// The types of choices list their values in the order of the table below.
type (
	access    uint8
	action    uint8
	placement uint8
	existence uint8
	delimiter uint8
	signMode  uint8
	byteOrder uint8
)

const (
	sequential access = iota
	direct
	streamAccess
	appendAccess // an extension: sequential, positioned at the end
)

const (
	readWrite action = iota
	readOnly
	writeOnly
)

const (
	asIs placement = iota
	atStart
	atEnd
)

const (
	unknown existence = iota
	oldFile
	newFile
	replace
	scratch
	keep
	remove
)

const (
	noDelimiter delimiter = iota
	apostrophe
	quote
	defaultDelimiter // none, except in a namelist
)

const signPlus signMode = 1

const (
	swapped   byteOrder = 2
	bigEndian byteOrder = 3
)

// choices lists the values of each specifier. Of two, the second is "true".
var choices = [abi.SpecifierCount][]string{
	abi.SpecAccess:       {"SEQUENTIAL", "DIRECT", "STREAM", "APPEND"},
	abi.SpecAction:       {"READWRITE", "READ", "WRITE"},
	abi.SpecAdvance:      {"NO", "YES"},
	abi.SpecAsynchronous: {"NO", "YES"},
	abi.SpecBlank:        {"NULL", "ZERO"},
	abi.SpecConvert:      {"NATIVE", "LITTLE_ENDIAN", "SWAP", "BIG_ENDIAN"},
	abi.SpecDecimal:      {"POINT", "COMMA"},
	abi.SpecDelim:        {"NONE", "APOSTROPHE", "QUOTE"},
	abi.SpecEncoding:     {"DEFAULT", "UTF-8"},
	abi.SpecForm:         {"UNFORMATTED", "FORMATTED"},
	abi.SpecPad:          {"NO", "YES"},
	abi.SpecPosition:     {"ASIS", "REWIND", "APPEND"},
	abi.SpecRound:        {"PROCESSOR_DEFINED", "NEAREST", "UP", "DOWN", "ZERO", "COMPATIBLE"},
	abi.SpecSign:         {"PROCESSOR_DEFINED", "PLUS", "SUPPRESS"},
	abi.SpecStatus:       {"UNKNOWN", "OLD", "NEW", "REPLACE", "SCRATCH", "KEEP", "DELETE"},
}

// chooser reads specifiers that have a fixed set of values, and keeps the first error.
type chooser struct {
	*specifiers
	err error
}

// choose sets *to to the index of the specifier's value, if it is present.
func choose[T ~uint8](c *chooser, key abi.Specifier, to *T) {
	if c.has(key) {
		*to = T(c.index(key, uint8(*to)))
	}
}

func (c *chooser) index(key abi.Specifier, otherwise uint8) uint8 {
	text := c.text(key)
	for i, choice := range choices[key] {
		if spells(text, choice) {
			return uint8(i)
		}
	}
	if c.err == nil {
		c.err = c.badValue(key)
	}
	return otherwise
}

// spells reports whether text is a word in either case.
func spells(text, word string) bool {
	if len(text) != len(word) {
		return false
	}
	for i := range len(text) {
		if c := text[i]; c != word[i] && (c^0x20 != word[i] || !isLetter(c)) {
			return false
		}
	}
	return true
}

func (s *specifiers) badValue(key abi.Specifier) error {
	return failure(statusBadOption, "Bad %s parameter '%s'", key, s.text(key))
}

func (c *chooser) flag(key abi.Specifier, to *bool) {
	choice := pick[uint8](*to, 1, 0)
	choose(c, key, &choice)
	*to = choice == 1
}

// modes are the changeable modes of a connection (F2018 12.5.2).
type modes struct {
	edit.Modes
	sign      signMode
	delimiter delimiter
	pad       bool
}

var defaultModes = modes{delimiter: defaultDelimiter, pad: true}

const modeSpecifiers = 1<<abi.SpecBlank | 1<<abi.SpecDecimal | 1<<abi.SpecDelim |
	1<<abi.SpecPad | 1<<abi.SpecRound | 1<<abi.SpecSign

func (c *chooser) modes(m *modes) {
	c.flag(abi.SpecBlank, &m.BlankZero)
	c.flag(abi.SpecDecimal, &m.Comma)
	c.flag(abi.SpecPad, &m.pad)
	choose(c, abi.SpecDelim, &m.delimiter)
	choose[format.Rounding](c, abi.SpecRound, &m.Round)
	choose(c, abi.SpecSign, &m.sign)
	m.Plus = m.sign == signPlus
}
