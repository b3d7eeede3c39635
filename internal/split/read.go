package split

import (
	"slices"
	"strings"
)

type kind uint8

const (
	function kind = iota
	variable
	constant
	declaration
	node // of metadata
)

// item is something at the top level of LLVM text that has a name.
type item struct {
	kind    kind
	name    string // with its @ or !
	linkage string // empty if it is external
	text    string // all of it
	rest    string // what follows the linkage
	uses    []*item
	// noInline marks a function that LLVM must leave out of line.
	noInline bool

	leader          *item // of its cluster, or nil if it is that itself
	weight, members int   // of the cluster that it leads
	copyable        bool  // other parts may be shown its definition
	shared          bool  // other parts use it
}

// module is LLVM text, in pieces.
type module struct {
	items     []*item
	headings  []*item // what every part needs: the target and named metadata
	lists     []*item // of what LLVM must keep
	assembly  []string
	optimized bool
}

var linkages = []string{"internal", "private", "linkonce_odr", "weak_odr", "weak", "common", "appending"}

// read relies on the layout that package llvm gives its text.
func read(text string) *module {
	m := &module{}
	named := map[string]*item{}
	for text != "" {
		end := "\n"
		if strings.HasPrefix(text, "define ") {
			end = "\n}\n"
		}
		size := strings.Index(text, end) + len(end)
		if it := m.add(text[:size]); it != nil {
			named[it.name] = it
		}
		text = text[size:]
	}
	for _, it := range slices.Concat(m.items, m.headings, m.lists) {
		forEachName(it.text, func(name string) {
			if used := named[name]; used != nil && used != it {
				it.uses = append(it.uses, used)
			}
		})
	}
	return m
}

// add files a piece of text, and returns it if others can refer to it.
func (m *module) add(text string) *item {
	it := &item{text: text}
	first, rest, _ := strings.Cut(text, " ")
	switch {
	case first == "define":
		it.kind, it.name = function, nameAt(rest[strings.IndexByte(rest, '@'):])
		it.setLinkage(rest)
		it.noInline = strings.Contains(it.header(), " noinline")
	case first == "declare":
		it.kind, it.name = declaration, nameAt(rest[strings.IndexByte(rest, '@'):])
	case first[0] == '@':
		it.name = nameAt(text)
		it.setLinkage(text[len(it.name)+len(" = "):])
		it.kind = dataKind(it.rest)
	case first[0] == '!' && isDigit(first[1]):
		it.kind, it.name = node, first
	case first == "module":
		m.assembly = append(m.assembly, text)
		return nil
	default:
		m.headings = append(m.headings, it)
		return nil
	}
	if it.linkage == "appending" {
		m.lists = append(m.lists, it)
		return nil
	}
	m.items = append(m.items, it)
	return it
}

func (it *item) setLinkage(text string) {
	it.rest = strings.TrimLeft(text, " ")
	if word, rest, _ := strings.Cut(it.rest, " "); slices.Contains(linkages, word) {
		it.linkage, it.rest = word, rest
	}
}

func dataKind(text string) kind {
	for word := range strings.FieldsSeq(text) {
		switch word {
		case "external":
			return declaration
		case "constant":
			return constant
		case "global":
			return variable
		}
	}
	panic("not data: " + text)
}

// forEachName visits the symbols and the numbered metadata in text, outside its strings.
func forEachName(text string, visit func(name string)) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			i += 1 + strings.IndexByte(text[i+1:], '"')
		case c == '@', c == '!' && isDigit(text[i+1]):
			name := nameAt(text[i:])
			visit(name)
			i += len(name) - 1
		}
	}
}

// nameAt returns the name that text starts with.
func nameAt(text string) string {
	if text[1] == '"' {
		return text[:3+strings.IndexByte(text[2:], '"')]
	}
	return text[:strings.IndexAny(text, " ,()[]{}\n")]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (it *item) isDefinition() bool { return it.kind <= constant }

func (it *item) isLocal() bool { return it.linkage == "internal" || it.linkage == "private" }

// header returns the first line of a function after its linkage, without its debug information.
func (it *item) header() string {
	line, _, _ := strings.Cut(it.rest, " {\n")
	line, _, _ = strings.Cut(line, " !dbg !")
	return line
}

// isDescribed reports whether a variable has debug information, which ends its line.
func (it *item) isDescribed() bool {
	return it.kind == variable && strings.HasSuffix(strings.TrimRight(it.text, "0123456789\n"), ", !dbg !")
}

// withoutValue returns what follows a datum's linkage, but for its value and debug information.
func (it *item) withoutValue() string {
	word := "global "
	if it.kind == constant {
		word = "constant "
	}
	start := strings.Index(it.rest, word) + len(word)
	end := start + typeLength(it.rest[start:])
	align := strings.LastIndex(it.rest, ", align ")
	placement, _, _ := strings.Cut(strings.TrimSpace(it.rest[align:]), ", !dbg")
	if far := `, code_model "large"`; strings.HasSuffix(it.rest[:align], far) {
		placement = far + placement
	}
	return it.rest[:end] + placement
}

// typeLength returns the length of the type that text starts with.
func typeLength(text string) int {
	depth := 0
	return strings.IndexFunc(text, func(r rune) bool {
		switch r {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		return r == ' ' && depth == 0
	})
}
