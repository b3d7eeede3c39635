// Package scan turns the lines of either source form into statements.
//
// Afterwards comments, continuations, semicolons, sentinels and INCLUDE lines
// are gone. Outside character constants a statement is in lower case; its blanks
// are single spaces in free form and absent in fixed form. A Hollerith constant
// reads nH'text', so that everything literal is between quotes.
package scan

import (
	"strings"

	"ferry/internal/cpp"
	"ferry/internal/diag"
	"ferry/internal/source"
)

// MaxStatement is the most characters in a statement, which leaves room for a million values in one DATA statement.
const MaxStatement = 32_000_000

// Options describe the source form.
type Options struct {
	FixedForm       bool
	LineLength      int // 0 is no limit
	DLines          DLines
	OpenACC, OpenMP bool
}

// DLines says what a D in column 1 of fixed form means.
type DLines uint8

// The meanings of a D line.
const (
	DLinesRefused DLines = iota
	DLinesAsCode
	DLinesAsComments
)

// Kind says which language a statement is in.
type Kind uint8

// The kinds of statement.
const (
	Fortran Kind = iota
	OpenACC
	OpenMP
	GCCAttributes // !GCC$ ATTRIBUTES; other compiler directives are hints, and read as comments
)

// Statement is one statement or directive.
type Statement struct {
	Kind      Kind
	Text      string       // without the label or the sentinel
	Pos       []source.Pos // of each byte; valid until the next statement is read
	Sentinel  source.Span
	Label     int
	LabelSpan source.Span
	Truncated source.Span // text past the last column that was ignored
	Broken    bool        // an error in it has been reported
}

// Scanner yields the statements of a file.
type Scanner struct {
	lines *cpp.Reader
	log   *diag.Log
	opts  Options

	ahead    line // a line that was read but not used
	hasAhead bool

	joined joined
	offset int // how much of joined has been returned
}

// line is a line that is neither blank nor a comment.
type line struct {
	cpp.Line
	kind         Kind
	sentinel     source.Span
	start        int  // where the statement's text begins
	continuation bool // fixed form
	labelStart   int  // fixed form: the label field runs from here
	labelEnd     int
	padding      int // fixed form: the blanks that would fill it to the last column
	truncated    source.Span
}

// New returns a Scanner of the given lines.
func New(lines *cpp.Reader, opts Options, log *diag.Log) *Scanner {
	return &Scanner{lines: lines, log: log, opts: opts, joined: joined{keepBlanks: !opts.FixedForm}}
}

// Next stores the next statement in st, or returns false at the end.
func (s *Scanner) Next(st *Statement) bool {
	for {
		for s.offset >= len(s.joined.text) {
			if !s.join() {
				return false
			}
		}
		if s.split(st); st.Text != "" {
			return true
		}
		if st.Label != 0 && !st.Broken {
			s.log.Error(st.LabelSpan, "label %d has no statement", st.Label)
		}
	}
}

// join reads an initial line and its continuations.
func (s *Scanner) join() bool {
	first, ok := s.nextLine()
	if !ok {
		return false
	}
	j := &s.joined
	j.reset(first.kind, first.sentinel)
	s.offset = 0
	if s.opts.FixedForm {
		s.joinFixed(&first)
	} else {
		s.joinFree(&first)
	}
	switch {
	case j.hollerith > 0:
		s.reject(j.literalSpan(), "this Hollerith constant is shorter than its count")
	case j.quote != 0:
		d := s.reject(j.literalSpan(), "this character constant has no closing quote")
		s.NoteTruncation(d, j.truncated)
	case len(j.text) == 0 && first.kind != Fortran:
		s.reject(first.sentinel, "expected a directive name")
	}
	return !s.lines.Failed()
}

// NoteTruncation tells the reader of d that part of the statement was cut off, if it was.
func (s *Scanner) NoteTruncation(d *diag.Diagnostic, truncated source.Span) {
	if truncated.IsValid() {
		d.Note(truncated, "fixed form ignores text after column %d", s.opts.LineLength).
			Help("continue the line, or pass -ffixed-line-length-none")
	}
}

// reject reports the first error in the statement being joined.
func (s *Scanner) reject(span source.Span, format string, args ...any) *diag.Diagnostic {
	if s.joined.broken || s.lines.Failed() {
		return &diag.Diagnostic{}
	}
	s.joined.broken = true
	return s.log.Error(span, format, args...)
}

// withinLimit ends the reading if the statement being joined is too long.
func (s *Scanner) withinLimit() bool {
	if j := &s.joined; len(j.text) > MaxStatement {
		s.lines.Fail(source.Span{Start: j.pos[0], End: j.pos[0] + 1}, "this statement is longer than %d characters", MaxStatement)
		return false
	}
	return true
}

// split takes the text up to the next semicolon, and separates its label.
func (s *Scanner) split(st *Statement) {
	j := &s.joined
	start, end := s.offset, len(j.text)
	if len(j.semicolons) > 0 {
		end, j.semicolons = j.semicolons[0], j.semicolons[1:]
	}
	s.offset = end + 1
	*st = Statement{Kind: j.kind, Sentinel: j.sentinel, Truncated: j.truncated, Broken: j.broken}
	start = skipBlanks(j.text[:end], start)
	if j.kind == Fortran {
		start = skipBlanks(j.text[:end], s.label(st, start, end))
	}
	for end > start && j.text[end-1] == ' ' {
		end--
	}
	st.Text, st.Pos = string(j.text[start:end]), j.pos[start:end]
}

// label reads the digits at start, and returns where they end.
func (s *Scanner) label(st *Statement, start, end int) int {
	const maxDigits = 5
	j := &s.joined
	i := start
	for ; i < end && isDigit(j.text[i]); i++ {
		st.Label = st.Label*10 + int(j.text[i]-'0')
	}
	if i == start {
		return i
	}
	st.LabelSpan = source.Span{Start: j.pos[start], End: j.pos[i-1] + 1}
	switch {
	case i-start > maxDigits || st.Label == 0:
		s.reject(st.LabelSpan, "a label must be between 1 and 99999")
	case i < end && j.text[i] != ' ' && !s.opts.FixedForm:
		s.reject(st.LabelSpan, "a statement cannot start with a number, unless it is a label followed by a blank")
	default:
		return i
	}
	st.Label, st.Broken = 0, true
	return i
}

func (s *Scanner) nextLine() (line, bool) {
	if s.hasAhead {
		s.hasAhead = false
		return s.ahead, true
	}
	for {
		raw, ok := s.lines.Next()
		if !ok {
			return line{}, false
		}
		l := line{Line: raw}
		if s.opts.FixedForm {
			ok = s.classifyFixed(&l)
		} else {
			ok = s.classifyFree(&l)
		}
		if ok && !s.include(&l) {
			return l, true
		}
	}
}

func (s *Scanner) unread(l line) { s.ahead, s.hasAhead = l, true }

// sentinel recognizes an enabled directive whose comment character is at i, and sets the line's kind and start.
func (s *Scanner) sentinel(l *line, i int) bool {
	const length = len("!$omp")
	rest := l.Text[i+1:]
	switch {
	case s.opts.OpenMP && hasPrefixFold(rest, "$omp"):
		l.kind = OpenMP
	case s.opts.OpenACC && hasPrefixFold(rest, "$acc"):
		l.kind = OpenACC
	case hasPrefixFold(rest, "gcc$") && hasPrefixFold(rest[skipBlanks(rest, length-1):], "attributes"):
		l.kind = GCCAttributes
	default:
		return false
	}
	l.start, l.sentinel = i+length, l.Span(i, i+length)
	return true
}

// include obeys the line if it is INCLUDE 'name'.
func (s *Scanner) include(l *line) bool {
	if l.kind != Fortran || l.continuation {
		return false
	}
	start := skipBlanks(l.Text, l.labelStart)
	i := start
	for _, c := range []byte("include") {
		if i == len(l.Text) || lower(l.Text[i]) != c {
			return false
		}
		if i++; s.opts.FixedForm || c == 'e' {
			i = skipBlanks(l.Text, i)
		}
	}
	if i == len(l.Text) || !isQuote(l.Text[i]) {
		return false
	}
	name, rest, closed := strings.Cut(l.Text[i+1:], l.Text[i:i+1])
	if !closed || !onlyComment(rest, 0) {
		return false
	}
	s.lines.Include(name, l.Span(start, len(l.Text)-len(rest)))
	return true
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\f' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isQuote(c byte) bool { return c == '\'' || c == '"' }

func isLetter(c byte) bool { return 'a' <= lower(c) && lower(c) <= 'z' }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + ('a' - 'A')
	}
	return c
}

func skipBlanks[S string | []byte](s S, i int) int {
	for i < len(s) && isBlank(s[i]) {
		i++
	}
	return i
}

// onlyComment reports whether s has nothing but blanks and a comment from i on.
func onlyComment(s string, i int) bool {
	i = skipBlanks(s, i)
	return i == len(s) || s[i] == '!'
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
