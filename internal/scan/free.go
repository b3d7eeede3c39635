package scan

import "ferry/internal/diag"

// classifyFree finds where the line's text starts, and reports whether it has any.
func (s *Scanner) classifyFree(l *line) bool {
	text := l.Text
	i := skipBlanks(text, 0)
	separated := func(at int) bool { return at == len(text) || isBlank(text[at]) || text[at] == '&' }
	switch {
	case i == len(text):
		return false
	case text[i] != '!':
		l.start = i
	case s.sentinel(l, i):
		if separated(l.start) {
			return true
		}
		s.log.Warning(diag.WGeneral, l.sentinel, "this line is a comment, because no blank follows %s", text[i:l.start])
		return false
	case s.opts.OpenMP && hasPrefixFold(text[i:], "!$") && separated(i+2):
		l.start = i + 2
	default:
		return false
	}
	l.labelStart = l.start
	return !onlyComment(text, l.start)
}

func (s *Scanner) joinFree(l *line) {
	j := &s.joined
	for i := l.start; ; {
		stop := j.add(l, i)
		continued := stop < len(l.Text) && l.Text[stop] == '&'
		s.checkFreeLength(l, stop, continued)
		if !s.withinLimit() || !continued {
			return
		}
		mark := l.Span(stop, stop+1)
		next, ok := s.nextLine()
		for ok && next.kind != j.kind && j.kind == Fortran {
			s.reject(next.sentinel, "a directive cannot come between the lines of a statement").Note(mark, "the statement is continued here")
			next, ok = s.nextLine()
		}
		switch {
		case !ok:
			s.reject(mark, "the file ends where a continuation line should be")
			return
		case next.kind != j.kind:
			s.reject(mark, "the line that continues this directive must start with %s", s.log.Set().Text(j.sentinel))
			s.unread(next)
			return
		}
		*l = next
		i = s.resumeFree(l)
	}
}

// resumeFree returns where the text of a continuation line starts.
func (s *Scanner) resumeFree(l *line) int {
	i := skipBlanks(l.Text, l.start)
	switch {
	case i < len(l.Text) && l.Text[i] == '&':
		if onlyComment(l.Text, i+1) && !s.joined.inLiteral() && l.kind == Fortran {
			return i // a lone ampersand continues the statement again
		}
		return i + 1
	case s.joined.inLiteral():
		s.log.Warning(diag.WAmpersand, l.Span(i, i+1), "a continued character constant should resume after an '&'")
	default:
		s.joined.addBlank(l.Pos(i))
	}
	return i
}

// checkFreeLength refuses code past the limit of -ffree-line-length. Comments may run over it.
func (s *Scanner) checkFreeLength(l *line, stop int, continued bool) {
	limit := s.opts.LineLength
	if continued {
		stop++
	}
	if limit > 0 && l.Width > limit && skipBlanks(l.Text, limit) < stop {
		s.reject(l.Span(limit, stop), "this line is longer than %d characters", limit).
			Help("continue the line with '&', or pass -ffree-line-length-none")
	}
}
