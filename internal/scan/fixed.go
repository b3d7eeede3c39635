package scan

import (
	"strings"

	"ferry/internal/diag"
	"ferry/internal/source"
)

// markColumn is the index of column 6, which marks a continuation.
const markColumn = 5

// classifyFixed divides the line into its fields, and reports whether it has any text.
func (s *Scanner) classifyFixed(l *line) bool {
	if l.Text == "" {
		return false
	}
	switch lower(l.Text[0]) {
	case 'c', '*', '!':
		switch {
		case s.sentinel(l, 0):
			l.labelStart = markColumn
		case s.opts.OpenMP && isConditional(l.Text):
			l.labelStart = len("c$")
		default:
			return false
		}
	case 'd':
		if s.opts.DLines == DLinesAsComments {
			return false
		}
		if s.opts.DLines == DLinesAsCode {
			l.labelStart = len("d")
		}
	}
	l.splitFields()
	s.truncate(l)
	if l.continuation || l.kind != Fortran {
		return true
	}
	if i := skipBlanks(l.Text, 0); i > 0 && i < len(l.Text) && l.Text[i] == '!' && s.sentinel(&line{Line: l.Line}, i) {
		s.log.Warning(diag.WGeneral, l.Span(i, i+markColumn), "this line is a comment: in fixed form a directive starts in column 1")
	}
	return !onlyComment(l.Text, l.labelStart)
}

// isConditional reports whether a comment line is OpenMP's conditional code: a dollar sign, then a label field.
func isConditional(text string) bool {
	if !strings.HasPrefix(text[1:], "$") {
		return false
	}
	label, _, _ := strings.Cut(text[2:min(len(text), markColumn)], "\t")
	return strings.Trim(label, " 0123456789") == ""
}

// splitFields finds the label field and the continuation mark. A tab ends the label field, and a digit after it is a mark.
func (l *line) splitFields() {
	text := l.Text
	l.labelEnd = min(len(text), markColumn)
	if tab := strings.IndexByte(text[:min(len(text), markColumn+1)], '\t'); tab >= 0 {
		l.labelEnd, l.start = tab, tab+1
		if l.start < len(text) && '1' <= text[l.start] && text[l.start] <= '9' {
			l.continuation = true
			l.start++
		}
	} else {
		l.start = min(len(text), markColumn+1)
		l.continuation = len(text) > markColumn && !isBlank(text[markColumn]) && text[markColumn] != '0'
	}
	l.labelStart = min(l.labelStart, l.labelEnd)
	if bang := strings.IndexByte(text[l.labelStart:l.labelEnd], '!'); bang >= 0 {
		l.Text = text[:l.labelStart+bang]
		l.labelEnd, l.start, l.continuation = len(l.Text), len(l.Text), false
	}
}

// truncate drops the text past the last column. What a macro has pushed over that column stays.
func (s *Scanner) truncate(l *line) {
	if s.opts.LineLength == 0 {
		return
	}
	limit := l.start + max(s.opts.LineLength-(markColumn+1), 0)
	l.padding = max(limit-len(l.Text), 0)
	for cut := limit; cut < len(l.Text); cut++ {
		if column := int(l.Pos(cut) - l.Base); limit <= column && column < l.Width {
			if !onlyComment(l.Text, cut) {
				l.truncated = l.Span(cut, len(l.Text))
			}
			l.Text = l.Text[:cut]
		}
	}
}

func (s *Scanner) joinFixed(l *line) {
	j := &s.joined
	if s.fixedLabel(l) && l.continuation {
		s.reject(l.Span(l.start-1, l.start), "this continuation line has no statement to continue").
			Help("in fixed form a statement starts in column 7; for free form, pass -ffree-form")
	}
	for {
		s.addFixed(l)
		if !s.withinLimit() {
			return
		}
		next, ok := s.nextLine()
		if !ok {
			return
		}
		labelled := skipBlanks(next.Text, next.labelStart) < next.labelEnd
		if !next.continuation || labelled || next.kind != j.kind {
			s.unread(next)
			return
		}
		*l = next
	}
}

// fixedLabel takes the digits of the label field, and reports whether nothing else is there.
func (s *Scanner) fixedLabel(l *line) bool {
	for i := l.labelStart; i < l.labelEnd; i++ {
		switch c := l.Text[i]; {
		case isDigit(c):
			s.joined.put(c, l.Pos(i))
		case i == 0 && lower(c) == 'd' && skipBlanks(l.Text, 1) > 1:
			s.lines.Fail(l.Span(0, 1), "a D in column 1 needs -fd-lines-as-code or -fd-lines-as-comments")
			return false
		case !isBlank(c):
			s.lines.Fail(l.Span(i, i+1), "in fixed form, columns 1 to 5 may hold only a label").
				Help("if this file is in free form, pass -ffree-form or name it .f90")
			return false
		}
	}
	return true
}

func (s *Scanner) addFixed(l *line) {
	j := &s.joined
	if j.add(l, l.start) < len(l.Text) {
		return
	}
	if l.truncated != (source.Span{}) {
		j.truncated = l.truncated
		s.log.Warning(diag.WLineTruncation, l.truncated, "text after column %d is ignored", s.opts.LineLength)
	}
	for n := min(l.padding, MaxStatement); n > 0 && j.inLiteral(); n-- {
		j.addLiteral(' ', l.Pos(len(l.Text)-1))
	}
}
