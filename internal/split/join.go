package split

import (
	"bytes"
	"debug/elf"
	"fmt"
	"slices"
)

// section is those of one name in all the parts, end to end.
type section struct {
	elf.SectionHeader
	data        []byte
	relocations []relocation
	symbol      *symbol // that stands for the section, if any does
	index       int
}

type symbol struct {
	elf.Symbol
	home  *section // nil if Section is undefined, absolute or common
	index int
}

type relocation struct {
	offset uint64
	kind   uint32
	target *symbol
	addend uint64
}

// object is the joined object, so far.
type object struct {
	sections      []*section
	symbols       []*symbol
	sectionsNamed map[sectionKey]*section
	globals       map[string]*symbol
}

type sectionKey struct {
	name      string
	flags     elf.SectionFlag
	entrySize uint64
}

// placed says where a part's section has gone.
type placed struct {
	in     *section
	offset uint64
}

// target is what a part's symbol has become. A section's symbol stands some way before the part's piece of it.
type target struct {
	*symbol
	before uint64
}

// Join makes one relocatable object of those that LLVM made from the parts of a text.
func Join(parts [][]byte) ([]byte, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	o := &object{sectionsNamed: map[sectionKey]*section{}, globals: map[string]*symbol{}}
	for _, part := range parts {
		if err := o.add(part); err != nil {
			return nil, fmt.Errorf("cannot join the parts of an object: %w", err)
		}
	}
	return o.encode(parts[0]), nil
}

func (o *object) add(part []byte) error {
	file, err := elf.NewFile(bytes.NewReader(part))
	if err != nil {
		return err
	}
	symbols, err := file.Symbols()
	if err != nil {
		return err
	}
	contents := func(s *elf.Section) []byte { return part[s.Offset:][:s.FileSize] }
	places := make([]placed, len(file.Sections))
	for i, s := range file.Sections {
		switch {
		case slices.Contains([]elf.SectionType{elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA}, s.Type):
		case s.Link != 0:
			return fmt.Errorf("the section %s depends on another", s.Name)
		case s.Type == elf.SHT_NOBITS:
			places[i] = o.place(s.SectionHeader, nil)
		default:
			places[i] = o.place(s.SectionHeader, contents(s))
		}
	}
	targets := []target{{symbol: &symbol{}}}
	for _, s := range symbols {
		targets = append(targets, o.addSymbol(s, places))
	}
	for _, s := range file.Sections {
		if s.Type == elf.SHT_RELA {
			places[s.Info].addRelocations(contents(s), targets)
		}
	}
	return nil
}

func (o *object) place(header elf.SectionHeader, data []byte) placed {
	key := sectionKey{header.Name, header.Flags, header.Entsize}
	s := o.sectionsNamed[key]
	if s == nil {
		s = &section{SectionHeader: header}
		s.Size = 0
		o.sectionsNamed[key], o.sections = s, append(o.sections, s)
	}
	offset := roundUp(s.Size, header.Addralign)
	s.Size, s.Addralign = offset+header.Size, max(s.Addralign, header.Addralign)
	if header.Type != elf.SHT_NOBITS {
		s.data = append(padded(s.data, header.Addralign), data...)
	}
	return placed{s, offset}
}

func (o *object) addSymbol(from elf.Symbol, places []placed) target {
	s := &symbol{Symbol: from}
	if from.Section != elf.SHN_UNDEF && from.Section < elf.SHN_LORESERVE {
		s.home = places[from.Section].in
		s.Value += places[from.Section].offset
	}
	switch earlier := o.globals[s.Name]; {
	case elf.ST_TYPE(s.Info) == elf.STT_SECTION:
		before := s.Value
		if s.Value = 0; s.home.symbol == nil {
			s.home.symbol, o.symbols = s, append(o.symbols, s)
		}
		return target{s.home.symbol, before}
	case elf.ST_BIND(s.Info) == elf.STB_LOCAL:
	case earlier == nil:
		o.globals[s.Name] = s
	default:
		if s.Section != elf.SHN_UNDEF {
			*earlier = *s
		}
		return target{symbol: earlier}
	}
	o.symbols = append(o.symbols, s)
	return target{symbol: s}
}

func (p placed) addRelocations(table []byte, targets []target) {
	for entry := range slices.Chunk(table, relocationSize) {
		offset, info, addend := order.Uint64(entry), order.Uint64(entry[8:]), order.Uint64(entry[16:])
		to := targets[elf.R_SYM64(info)]
		p.in.relocations = append(p.in.relocations, relocation{p.offset + offset, elf.R_TYPE64(info), to.symbol, addend + to.before})
	}
}
