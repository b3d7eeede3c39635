package cpp

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"ferry/internal/diag"
	"ferry/internal/source"
)

const variadicParam = "__VA_ARGS__"

type macro struct {
	name     string
	span     source.Span
	function bool
	variadic bool
	params   []string
	body     string // as written, for -dM and to notice a redefinition
	parts    []part
	builtin  func(r *Reader, use source.Pos) string
	active   bool // its expansion is being rescanned
}

// part is a piece of a macro's body: literal text, or the argument of a parameter.
type part struct {
	use     partUse
	literal string
	param   int
}

type partUse uint8

const (
	useLiteral  partUse = iota
	useExpanded         // the argument with its macros expanded
	useRaw              // the argument as written: next to ## or /**/, or between quotes
	useQuoted           // #param
)

func (r *Reader) predefine() {
	r.macros, r.pushed, r.once = map[string]*macro{}, map[string][]*macro{}, map[string]bool{}
	for name, value := range map[string]func(*Reader, source.Pos) string{
		"__FILE__": func(r *Reader, use source.Pos) string { return quote(r.set.Position(use).File) },
		"__LINE__": func(r *Reader, use source.Pos) string { return strconv.Itoa(r.set.Position(use).Line) },
		"__DATE__": func(*Reader, source.Pos) string { return quote(buildTime().Format("Jan _2 2006")) },
		"__TIME__": func(*Reader, source.Pos) string { return quote(buildTime().Format(time.TimeOnly)) },
	} {
		r.install(&macro{name: name, builtin: value})
	}
	for _, m := range r.opts.Macros {
		name, value, hasValue := strings.Cut(m.Text, "=")
		if !hasValue {
			value = "1"
		}
		end := wordEnd(name, 0)
		if end == 0 || isDigit(name[0]) {
			r.log.Error(source.Span{}, "'%s' on the command line is not a macro name", name)
			continue
		}
		delete(r.macros, name[:end])
		if !m.Undefine {
			r.defineFrom(name[:end], name[end:]+" "+strings.ReplaceAll(value, "\n", " "), source.Span{})
		}
	}
}

// buildTime honors SOURCE_DATE_EPOCH, so that builds can be reproduced.
func buildTime() time.Time {
	if seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Now()
}

func (r *Reader) install(m *macro) {
	r.macros[m.name] = m
	r.initials[m.name[0]] = true
}

func (r *Reader) define(t text, directive source.Span) {
	if name := r.macroName(t, directive); name != "" {
		r.defineFrom(name, string(t.bytes[len(name):]), t.slice(0, len(name)).span())
	}
}

// defineFrom defines a macro from the text that follows its name.
func (r *Reader) defineFrom(name, rest string, span source.Span) {
	m := &macro{name: name, span: span}
	if list, ok := strings.CutPrefix(rest, "("); ok {
		if list, rest, ok = strings.Cut(list, ")"); !ok || !m.setParams(list) {
			r.log.Error(span, "the parameters of macro %s must be different names between parentheses", name)
			return
		}
	}
	m.body = trimBody(rest)
	m.splitBody()
	if old := r.macros[name]; old != nil && (old.body != m.body || !slices.Equal(old.params, m.params)) {
		d := r.log.Warning(diag.WGeneral, span, "macro %s is redefined", name)
		if old.span.IsValid() {
			d.Note(old.span, "the earlier definition is here")
		}
	}
	r.install(m)
}

func trimBody(body string) string {
	for {
		trimmed := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(body, "/**/"), "/**/"))
		if trimmed == body {
			return body
		}
		body = trimmed
	}
}

func (m *macro) setParams(list string) bool {
	m.function = true
	list = strings.TrimSpace(strings.ReplaceAll(list, "/**/", " "))
	if list == "" {
		return true
	}
	list, m.variadic = strings.CutSuffix(list, "...")
	m.params = strings.Split(list, ",")
	for i, param := range m.params {
		param = strings.TrimSpace(param)
		if param == "" && m.variadic && i == len(m.params)-1 {
			param = variadicParam
		}
		if param == "" || isDigit(param[0]) || wordEnd(param, 0) < len(param) || slices.Contains(m.params[:i], param) {
			return false
		}
		m.params[i] = param
	}
	return true
}

// splitBody finds the parameters in the body. Like gfortran, it finds them between quotes too.
func (m *macro) splitBody() {
	var openQuote byte
	pasted := false // the previous thing was ## or /**/
	for s, i := m.body, 0; i < len(s); {
		end := max(wordEnd(s, i), i+1)
		afterHash := skipBlanks(s, i+1)
		wasPasted := pasted
		pasted = false
		switch param := slices.Index(m.params, s[i:end]); {
		case param >= 0 && (wasPasted || openQuote != 0):
			m.parts = append(m.parts, part{use: useRaw, param: param})
		case param >= 0:
			m.parts = append(m.parts, part{use: useExpanded, param: param})
		case openQuote == 0 && hasPrefixAt(s, i, "/**/"):
			m.pasteLast()
			end, pasted = i+len("/**/"), true
		case openQuote == 0 && hasPrefixAt(s, i, "##"):
			m.dropTrailingBlanks()
			m.pasteLast()
			end, pasted = skipBlanks(s, i+len("##")), true
		case openQuote == 0 && s[i] == '#' && slices.Contains(m.params, s[afterHash:wordEnd(s, afterHash)]):
			end = wordEnd(s, afterHash)
			m.parts = append(m.parts, part{use: useQuoted, param: slices.Index(m.params, s[afterHash:end])})
		default:
			if s[i] == openQuote {
				openQuote = 0
			} else if openQuote == 0 && isQuote(s[i]) {
				openQuote = s[i]
			}
			m.parts = append(m.parts, part{literal: s[i:end]})
		}
		i = end
	}
}

func (m *macro) pasteLast() {
	if n := len(m.parts); n > 0 && m.parts[n-1].use == useExpanded {
		m.parts[n-1].use = useRaw
	}
}

func (m *macro) dropTrailingBlanks() {
	for n := len(m.parts); n > 0 && m.parts[n-1].use == useLiteral && isBlank(m.parts[n-1].literal[0]); n-- {
		m.parts = m.parts[:n-1]
	}
}

// String returns the directive that would define m.
func (m *macro) String() string {
	head := m.name
	if m.function {
		list := strings.Join(m.params, ",")
		if m.variadic {
			list = strings.TrimSuffix(list, variadicParam) + "..."
		}
		head += "(" + list + ")"
	}
	return "#define " + head + " " + m.body
}
