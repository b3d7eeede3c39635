// Package split lets several cores share the work of a large file.
//
// Text cuts LLVM text into parts that can be compiled alone, and Join makes one object of theirs, with the
// symbols that the whole would have given. The cuts depend only on the text, so no count of cores changes the object.
package split

import (
	"maps"
	"slices"
)

const (
	mostParts = 8
	// inlinable bounds the bytes of a function that LLVM might inline into more than one caller.
	inlinable = 16 << 10
)

// Text returns parts with about size bytes of functions or more, the largest first. If the text is to be optimized,
// each part can still inline what the whole could. Text that gains nothing from cutting is its own one part.
func Text(text []byte, size int, optimized bool) [][]byte {
	if len(text) < 2*size {
		return [][]byte{text}
	}
	m := read(string(text))
	m.optimized = optimized
	total := m.cluster()
	// An even count keeps two cores busy to the end.
	for count := min(total/size, mostParts) &^ 1; count > 0; count -= 2 {
		if parts := m.cut(count, total); worthwhile(parts, total) {
			slices.SortStableFunc(parts, func(a, b *part) int { return b.weight - a.weight })
			return m.write(parts)
		}
	}
	return [][]byte{text}
}

// worthwhile requires that no part has nearly all of the work, and that little is done twice.
func worthwhile(parts []*part, total int) bool {
	heaviest, sum := 0, 0
	for _, p := range parts {
		heaviest, sum = max(heaviest, p.weight), sum+p.weight
	}
	return heaviest < total*4/5 && sum < total*5/4
}

// cluster ties together what must share a part, and returns the weight of all.
func (m *module) cluster() (total int) {
	var described *item
	for _, it := range m.items {
		it.copyable = m.optimized && it.isSmall() && !it.isPrivate() && !slices.ContainsFunc(it.uses, (*item).isPrivate)
		if it.kind == function {
			it.weight = len(it.text)
			total += it.weight
		}
	}
	for _, it := range m.items {
		if it.isDescribed() { // one compilation unit lists them all
			described = tie(described, it)
		}
		for _, used := range it.uses {
			if m.optimized && (used.isPrivate() || used.isSmall() && !used.copyable) {
				tie(it, used)
			}
		}
	}
	return total
}

// isPrivate reports whether LLVM gains from seeing every use of an item.
func (it *item) isPrivate() bool {
	return it.isLocal() && (it.kind == variable || it.kind == function && !it.noInline)
}

// isSmall reports whether LLVM might use an item's definition in place of a reference to it.
func (it *item) isSmall() bool {
	return len(it.text) <= inlinable && (it.kind == constant || it.kind == function && !it.noInline)
}

func (it *item) root() *item {
	for it.leader != nil {
		it = it.leader
	}
	return it
}

// tie joins the clusters of two items, of which the first may be nil, and returns the leader.
func tie(a, b *item) *item {
	if b = b.root(); a == nil || a.root() == b {
		return b
	}
	if a = a.root(); a.members < b.members {
		a, b = b, a
	}
	b.leader, a.weight, a.members = a, a.weight+b.weight, a.members+b.members+1
	return a
}

// part is what one process compiles.
type part struct {
	roles  map[*item]role
	weight int
}

type role uint8

const (
	absent   role = iota
	own           // defined here; or a declaration or metadata, as it is in the whole
	copied        // another part's, but shown for LLVM to inline
	declared      // another part's
)

// cut deals out the clusters in the order of the text, which keeps most data near its users.
func (m *module) cut(count, total int) []*part {
	parts := make([]*part, count)
	for i := range parts {
		parts[i] = &part{roles: map[*item]role{}}
	}
	owners, dealt := map[*item]*part{}, 0
	for _, it := range m.items {
		leader := it.root()
		if it.isDefinition() && owners[leader] == nil {
			owners[leader] = parts[min((dealt+leader.weight/2)*count/total, count-1)]
			dealt += leader.weight
		}
		if it.isDefinition() {
			owners[leader].roles[it] = own
		}
	}
	parts = slices.DeleteFunc(parts, func(p *part) bool { return len(p.roles) == 0 })
	for _, p := range parts {
		m.complete(p)
	}
	return parts
}

// complete adds all that the definitions of a part lead to, and weighs it.
func (m *module) complete(p *part) {
	pending := slices.Concat(m.headings, slices.Collect(maps.Keys(p.roles)))
	for _, list := range m.lists {
		pending = append(pending, &item{kind: node, uses: p.kept(list)})
	}
	for len(pending) > 0 {
		it := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if it.kind == function && p.roles[it] == own {
			p.weight += len(it.text)
		} else if it.kind == function && p.roles[it] == copied {
			p.weight += len(it.text) / 3 // which is simplified, and then dropped
		}
		for _, used := range it.uses {
			if p.roles[used] != absent {
				continue
			}
			if p.roles[used] = roleOf(used); p.roles[used] != declared {
				pending = append(pending, used)
			}
		}
	}
}

// roleOf says how a part gets an item that it uses and does not define.
func roleOf(it *item) role {
	switch {
	case !it.isDefinition():
		return own
	case it.copyable:
		return copied
	}
	return declared
}

// kept returns the entries of a list that concern a part. Any part's vectorizer may come to call a function there.
func (p *part) kept(list *item) []*item {
	return slices.DeleteFunc(slices.Clone(list.uses), func(it *item) bool { return it.isDefinition() && it.kind != function && p.roles[it] != own })
}
