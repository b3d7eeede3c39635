package split

import (
	"bytes"
	"fmt"
	"strings"
)

// joined is the visibility of a local symbol that parts share. Ferry has no other use for it, so Join knows what to make local again.
const joined = "protected "

func (m *module) write(parts []*part) [][]byte {
	for _, p := range parts {
		for it, role := range p.roles {
			it.shared = it.shared || role != own
		}
	}
	texts := make([][]byte, len(parts))
	for i, p := range parts {
		var out bytes.Buffer
		out.Grow(p.weight + p.weight/2)
		for _, heading := range m.headings {
			out.WriteString(heading.text)
		}
		if i == 0 {
			out.WriteString(strings.Join(m.assembly, ""))
		}
		m.writePart(&out, p)
		texts[i] = out.Bytes()
	}
	return texts
}

func (m *module) writePart(out *bytes.Buffer, p *part) {
	listsVariables := false
	for _, it := range m.items { // in which metadata is last
		switch role := p.roles[it]; {
		case role == absent:
		case it.kind == node && !listsVariables && strings.HasPrefix(it.text[len(it.name):], " = distinct !DICompileUnit("):
			out.WriteString(it.text[:strings.LastIndex(it.text, ", globals: ")] + ")\n")
		case role == own && !it.shared:
			out.WriteString(it.text)
		default:
			it.writeShared(out, role)
		}
		listsVariables = listsVariables || p.roles[it] == own && it.isDescribed()
	}
	for _, list := range m.lists {
		var entries []string
		for _, it := range p.kept(list) {
			entries = append(entries, "ptr "+it.name)
		}
		if len(entries) > 0 {
			fmt.Fprintf(out, "%s = appending global [%d x ptr] [%s], section \"llvm.metadata\"\n", list.name, len(entries), strings.Join(entries, ", "))
		}
	}
}

// writeShared writes a definition that more than one part uses.
func (it *item) writeShared(out *bytes.Buffer, role role) {
	start, linkage, rest := it.name+" = ", it.linkage+" ", it.rest
	if it.kind == function {
		start = "define "
	}
	switch {
	case role == declared && it.kind == function:
		start, linkage, rest = "declare ", "", it.header()+"\n"
	case role == declared:
		linkage, rest = "external ", it.withoutValue()+"\n"
	case role == copied:
		linkage = "available_externally "
	case it.isLocal():
		linkage = ""
	case it.linkage == "linkonce_odr": // which LLVM would drop if this part had no use for it
		linkage = "weak_odr "
	}
	if it.isLocal() {
		linkage += joined
	}
	out.WriteString(start + linkage)
	out.WriteString(rest)
}
