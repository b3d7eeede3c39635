// Package format parses format specifications and walks them.
//
// Parse turns text into a flat list of edit descriptors, which is immutable
// and may be shared between threads. The compiler uses it to check constant
// formats. A Cursor applies repeat counts and reversion (F2018 13.4).
package format

// Code identifies an edit descriptor.
type Code uint8

// The data edit descriptors, and then the others.
const (
	I Code = iota
	B
	O
	Z
	F
	E
	EN
	ES
	EX
	D
	G
	L
	A
	DT

	Literal
	T
	TL
	TR // also X
	Slash
	Colon
	NoAdvance // $
	P
	SignPlus
	SignDefault
	BlankNull
	BlankZero
	DecimalComma
	DecimalPoint
	Round
	groupStart
	groupEnd
	End // the closing parenthesis of the whole format
)

// IsData reports whether the descriptor consumes an item.
func (c Code) IsData() bool { return c <= DT }

// Rounding is an I/O rounding mode.
type Rounding uint8

// The rounding modes.
const (
	RoundDefault Rounding = iota
	RoundNearest
	RoundUp
	RoundDown
	RoundZero
	RoundCompatible
)

// Absent is the value of a width or digit count that was left out.
const Absent = -1

// unlimited is the repeat count of *( ).
const unlimited = -1

// Edit is one edit descriptor.
type Edit struct {
	Code     Code
	Rounding Rounding // of Round
	Repeat   int
	Width    int     // w; the n of Tn, TLn, TRn and nX; the k of kP
	Digits   int     // d or m
	Exponent int     // e
	Text     string  // of Literal; the type of DT
	Values   []int32 // of DT
	Offset   int     // where it begins in the text of the format
}

// Format is a parsed format.
type Format struct {
	Text      string
	edits     []Edit
	reversion int  // where control goes when items remain at the End
	reusable  bool // whether a data edit descriptor follows that point
}

// Cursor is a place in a Format.
type Cursor struct {
	format  *Format
	next    int
	repeats int // remaining uses of the descriptor before next
	groups  []openGroup
}

type openGroup struct{ first, remaining int }

// Start puts the cursor at the beginning of f.
func (c *Cursor) Start(f *Format) {
	c.format, c.next, c.repeats, c.groups = f, 0, 0, c.groups[:0]
}

// Next returns the next descriptor. After End, only Revert or Start may follow.
func (c *Cursor) Next() *Edit {
	edits := c.format.edits
	if c.repeats > 0 {
		c.repeats--
		return &edits[c.next-1]
	}
	for {
		e := &edits[c.next]
		c.next++
		switch e.Code {
		case groupStart:
			c.groups = append(c.groups, openGroup{c.next, e.Repeat})
		case groupEnd:
			c.endGroup()
		default:
			c.repeats = e.Repeat - 1
			return e
		}
	}
}

// AtEnd reports whether End is all that is left.
func (c *Cursor) AtEnd() bool { return c.repeats <= 0 && c.next == len(c.format.edits)-1 }

func (c *Cursor) endGroup() {
	g := &c.groups[len(c.groups)-1]
	if g.remaining != unlimited {
		g.remaining--
	}
	if g.remaining == 0 {
		c.groups = c.groups[:len(c.groups)-1]
	} else {
		c.next = g.first
	}
}

// Revert goes back for more items, and reports whether the format can take any.
func (c *Cursor) Revert() bool {
	c.next = c.format.reversion
	return c.format.reusable
}

// Back makes Next return its latest descriptor again.
func (c *Cursor) Back() { c.repeats++ }
