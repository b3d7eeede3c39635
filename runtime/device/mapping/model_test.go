package mapping

import (
	"maps"
	"slices"

	"ferry/runtime/abi"
)

// The model states the rules again, one word at a time, with no regard for
// speed. It shares no code with the table.

// A value is a word on the device. If into is set, it is the host address n
// translated into that block.
type value struct {
	n    uintptr
	into *modelBlock
}

type modelBlock struct {
	lo, hi              uintptr
	structured, dynamic int
	words               map[uintptr]value // those that are defined, by host address
}

type modelLink struct {
	count  int
	seen   [descriptorBytes / word]uintptr
	target *modelBlock
}

// A part is an item, or the allocatable component of one.
type part struct {
	lo, hi            uintptr
	pointer           uintptr
	record, component bool
	block             *modelBlock
	attached          bool
}

type model struct {
	host   map[uintptr]uintptr
	blocks []*modelBlock
	links  map[uintptr]*modelLink
}

func (m *model) overlaps(lo, hi uintptr) (found []*modelBlock) {
	for _, b := range m.blocks {
		if lo < hi && lo < b.hi && b.lo < hi {
			found = append(found, b)
		}
	}
	return found
}

func (m *model) blockAt(address uintptr) *modelBlock {
	if found := m.overlaps(address, address+1); len(found) > 0 {
		return found[0]
	}
	return nil
}

// fault returns the kind of error that a directive makes, if any.
func (m *model) fault(parts []part, flags abi.MapFlags) string {
	for _, p := range parts {
		switch found := m.overlaps(p.lo, p.hi); {
		case len(found) == 0:
			if p.lo < p.hi && flags&abi.MapPresent != 0 {
				return "[not-present]"
			}
		case len(found) > 1, (p.lo < found[0].lo || p.hi > found[0].hi) && !p.component && flags&abi.MapImplicit == 0:
			return "[partly-present]"
		}
	}
	return ""
}

func (m *model) find(parts []part) {
	for i := range parts {
		if found := m.overlaps(parts[i].lo, parts[i].hi); len(found) > 0 {
			parts[i].block = found[0]
		}
	}
}

func (m *model) isAttached(address uintptr) bool {
	for pointer := range m.links {
		if pointer <= address && address < pointer+descriptorBytes {
			return true
		}
	}
	return false
}

func (m *model) transfer(p part, toDevice bool) {
	for a := max(p.lo, p.block.lo); a < min(p.hi, p.block.hi); a += word {
		v, defined := p.block.words[a]
		switch {
		case m.isAttached(a):
		case toDevice:
			p.block.words[a] = value{n: m.host[a]}
		case p.record && a >= p.lo+offsetA && a < p.lo+offsetTail:
		case defined:
			m.host[a] = v.n
		default:
			m.host[a] = undefinedWord
		}
	}
}

const undefinedWord = 0xfffda5a5fffda5a5

func (m *model) writeDescriptor(pointer uintptr, into *modelBlock) {
	words := m.blockAt(pointer).words
	for a := pointer; a < pointer+descriptorBytes; a += word {
		words[a] = value{n: m.host[a]}
	}
	words[pointer] = value{m.host[pointer], into}
}

func (m *model) attach(p *part, target *modelBlock, openMP bool) {
	null := m.host[p.pointer] == 0
	if p.pointer == 0 || m.blockAt(p.pointer) == nil || target == nil && !null {
		return
	}
	link := &modelLink{count: 1, target: target}
	for i := range link.seen {
		link.seen[i] = m.host[p.pointer+uintptr(i)*word]
	}
	if old := m.links[p.pointer]; old != nil && old.seen == link.seen && old.target == target {
		if link.count = old.count; !openMP {
			link.count++
		}
	}
	m.links[p.pointer], p.attached = link, !openMP
	if null && openMP {
		delete(m.links, p.pointer)
	}
	m.writeDescriptor(p.pointer, target)
}

func (m *model) detach(pointer uintptr, all bool) {
	if link := m.links[pointer]; link != nil {
		if link.count--; link.count == 0 || all {
			delete(m.links, pointer)
			m.writeDescriptor(pointer, nil)
		}
	}
}

func (b *modelBlock) counter(flags abi.MapFlags, region bool) *int {
	if region && flags&abi.MapOpenMP == 0 {
		return &b.structured
	}
	return &b.dynamic
}

func (m *model) enter(parts []part, flags abi.MapFlags, region bool) {
	m.find(parts)
	for i := range parts {
		p := &parts[i]
		created := p.block == nil && p.lo < p.hi && flags&abi.MapNoCreate == 0
		if created {
			p.block = &modelBlock{lo: p.lo, hi: p.hi, words: map[uintptr]value{}}
			m.blocks = append(m.blocks, p.block)
			if p.record {
				m.writeDescriptor(p.lo+offsetP, nil)
				m.writeDescriptor(p.lo+offsetA, nil)
			}
		}
		if p.block == nil {
			continue
		}
		*p.block.counter(flags, region)++
		if flags&to != 0 && (created || flags&abi.MapAlways != 0) {
			m.transfer(*p, true)
		}
	}
	for i := range parts {
		m.attach(&parts[i], parts[i].block, flags&abi.MapOpenMP != 0)
	}
}

func (m *model) exit(parts []part, flags abi.MapFlags) {
	m.find(parts)
	for i := range parts {
		if p := &parts[i]; flags&abi.MapOpenMP == 0 {
			if p.block != nil && p.block.dynamic == 0 {
				p.block = nil
			}
			p.attached = p.block != nil || p.lo == p.hi
		}
	}
	m.leave(parts, flags, false)
}

func (m *model) leave(parts []part, flags abi.MapFlags, region bool) {
	for _, p := range parts {
		if p.attached {
			m.detach(p.pointer, false)
		}
	}
	for _, p := range parts {
		if !slices.Contains(m.blocks, p.block) {
			continue
		}
		count := p.block.counter(flags, region)
		if *count = max(*count-1, 0); flags&abi.MapDelete != 0 {
			*count = 0
		}
		if flags&from != 0 && (p.block.structured+p.block.dynamic == 0 || flags&abi.MapAlways != 0) {
			m.transfer(p, false)
		}
	}
	m.blocks = slices.DeleteFunc(m.blocks, func(b *modelBlock) bool { return b.structured+b.dynamic == 0 })
	maps.DeleteFunc(m.links, func(pointer uintptr, _ *modelLink) bool { return m.blockAt(pointer) == nil })
	for pointer, link := range m.links {
		if link.target != nil && !slices.Contains(m.blocks, link.target) {
			m.detach(pointer, true)
		}
	}
}

func (m *model) update(parts []part, flags abi.MapFlags) {
	m.find(parts)
	for _, p := range parts {
		if p.block != nil {
			m.transfer(p, flags&to != 0)
		}
	}
}
