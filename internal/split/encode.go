package split

import (
	"debug/elf"
	"encoding/binary"
	"slices"
)

var order = binary.LittleEndian

// The sizes of ELF's records.
const (
	headerSize     = 64
	relocationSize = 24
	wordSize       = 8
)

// The joined object has its tables of names and symbols first.
const (
	namesIndex = 1 + iota
	symbolsIndex
	firstIndex
)

// names is a string table, which starts with the empty name.
type names []byte

func (n *names) add(name string) uint32 {
	if name == "" {
		return 0
	}
	offset := len(*n)
	*n = append(append(*n, name...), 0)
	return uint32(offset)
}

// encode lays out the object, with the file header of one of its parts.
func (o *object) encode(model []byte) []byte {
	for i, s := range o.sections {
		s.index = firstIndex + i
	}
	strings := names{0}
	nameTable := &section{SectionHeader: elf.SectionHeader{Name: ".strtab", Type: elf.SHT_STRTAB}}
	all := append([]*section{nameTable, o.symbolTable(&strings)}, o.sections...)
	for _, s := range o.sections {
		if len(s.relocations) > 0 {
			all = append(all, s.relocationTable())
		}
	}
	headers := make([]elf.Section64, 1+len(all))
	for i, s := range all {
		headers[1+i] = elf.Section64{
			Name: strings.add(s.Name), Type: uint32(s.Type), Flags: uint64(s.Flags),
			Link: s.Link, Info: s.Info, Addralign: s.Addralign, Entsize: s.Entsize,
		}
	}
	nameTable.data = strings

	out := make([]byte, headerSize)
	for i, s := range all {
		out = padded(out, s.Addralign)
		headers[1+i].Off, headers[1+i].Size = uint64(len(out)), max(s.Size, uint64(len(s.data)))
		out = append(out, s.data...)
	}
	out = padded(out, wordSize)
	// Records of fixed size, with room for them, cannot fail to convert.
	var header elf.Header64
	_, _ = binary.Decode(model, order, &header)
	header.Shoff, header.Shnum, header.Shstrndx = uint64(len(out)), uint16(len(headers)), namesIndex
	_, _ = binary.Encode(out, order, header)
	out, _ = binary.Append(out, order, headers)
	return out
}

// symbolTable numbers the symbols, with the local ones first as ELF requires.
func (o *object) symbolTable(strings *names) *section {
	var locals, globals []*symbol
	for _, s := range o.symbols {
		if elf.ST_VISIBILITY(s.Other) == elf.STV_PROTECTED {
			s.Info, s.Other = elf.ST_INFO(elf.STB_LOCAL, elf.ST_TYPE(s.Info)), 0
		}
		if elf.ST_BIND(s.Info) == elf.STB_LOCAL {
			locals = append(locals, s)
		} else {
			globals = append(globals, s)
		}
	}
	data := make([]byte, elf.Sym64Size)
	for i, s := range slices.Concat(locals, globals) {
		s.index = 1 + i
		home := uint16(s.Section)
		if s.home != nil {
			home = uint16(s.home.index)
		}
		data = append(order.AppendUint32(data, strings.add(s.Name)), s.Info, s.Other)
		data = order.AppendUint64(order.AppendUint64(order.AppendUint16(data, home), s.Value), s.Size)
	}
	return &section{data: data, SectionHeader: elf.SectionHeader{
		Name: ".symtab", Type: elf.SHT_SYMTAB, Link: namesIndex, Info: uint32(1 + len(locals)), Addralign: wordSize, Entsize: elf.Sym64Size,
	}}
}

func (s *section) relocationTable() *section {
	var data []byte
	for _, r := range s.relocations {
		info := elf.R_INFO(uint32(r.target.index), r.kind)
		data = order.AppendUint64(order.AppendUint64(order.AppendUint64(data, r.offset), info), r.addend)
	}
	return &section{data: data, SectionHeader: elf.SectionHeader{
		Name: ".rela" + s.Name, Type: elf.SHT_RELA, Flags: elf.SHF_INFO_LINK,
		Link: symbolsIndex, Info: uint32(s.index), Addralign: wordSize, Entsize: relocationSize,
	}}
}

func roundUp(size, align uint64) uint64 {
	align = max(align, 1)
	return (size + align - 1) / align * align
}

func padded(data []byte, align uint64) []byte {
	size := uint64(len(data))
	return append(data, make([]byte, roundUp(size, align)-size)...)
}
