package syntax

import (
	"strings"

	"ferry/internal/diag"
)

// habit is something that people write because another language has it.
type habit struct{ text, advice string }

const (
	noUpdateOperators = "Fortran has no such operator; write the whole assignment, as in i = i + 1"
	plainQuotes       = "a string goes between plain quotes, ' or \""
)

// foreignTokens are tried in order at the place where a statement stops making sense.
var foreignTokens = [...]habit{
	{"&&", "Fortran writes this as .and."},
	{"||", "Fortran writes this as .or."},
	{"^", "a power is written with **"},
	{"++", noUpdateOperators},
	{"--", noUpdateOperators},
	{"+=", noUpdateOperators},
	{"-=", noUpdateOperators},
	{"*=", noUpdateOperators},
	{"/=", noUpdateOperators},
	{"!=", "'!' starts a comment; \"not equal\" is /="},
	{"~=", "\"not equal\" is /="},
	{"&", "& continues a statement only at the end of a line; if this file is in fixed form, pass -ffixed-form"},
	{"“", plainQuotes},
	{"‘", plainQuotes},
}

// foreignWords are those that start a statement elsewhere.
var foreignWords = map[string]string{
	"break":   "a loop is left with 'exit'",
	"c":       "a comment starts with '!'; if this file is in fixed form, pass -ffixed-form",
	"default": "write 'case default'",
	"double":  "write 'double precision', or real with a kind",
	"elif":    "write 'else if'",
	"elsif":   "write 'else if'",
	"float":   "write 'real'",
	"for":     "a counted loop is written 'do i = 1, n'",
	"int":     "write 'integer'",
	"string":  "write 'character(n)', or 'character(:), allocatable'",
	"switch":  "write 'select case'",
	"while":   "write 'do while'",
}

// adviseOnToken helps if rest, the text that could not be parsed, starts with another language's token.
func adviseOnToken(d *diag.Diagnostic, rest string) {
	for _, h := range foreignTokens {
		if strings.HasPrefix(rest, h.text) {
			d.Help("%s", h.advice)
			return
		}
	}
}

// restOfLine returns what the source line holds after the end of the statement.
func (p *parser) restOfLine() string {
	set, last := p.log.Set(), p.endSpan().Start-1
	line := set.Line(last)
	return strings.TrimLeft(line[min(set.Position(last).Col, len(line)):], " \t")
}

// adviseOnStatement helps with a statement that starts with an unknown word, followed by rest.
func adviseOnStatement(d *diag.Diagnostic, word, rest string, isCall bool) {
	if adviseOnToken(d, rest); len(d.Advice) > 0 {
		return
	}
	switch {
	case len(rest) > 1 && rest[0] == '.' && isLetter(rest[1]):
		d.Help("a component is named with %%, as in %.63s%%name", word)
	case foreignWords[word] != "":
		d.Help("%s", foreignWords[word])
	case len(d.Suggest(word, allKeywords).Advice) > 0:
	case isCall:
		d.Help("to call a subroutine, write 'call %.63s'", word)
	case strings.HasPrefix(rest, "::"):
		d.Help("a variable of a derived type is declared with 'type(%.63s) ::'", word)
	}
}
