package llvm

import (
	"slices"
	"strconv"
	"strings"
)

// Module collects the definitions of one object file. Its text depends only on the order of calls.
type Module struct {
	// Unoptimized avoids the intrinsics that LLVM's quick selection of instructions must leave to the slow one.
	Unoptimized bool

	pieces     [][]byte // of the text, before its latest lines
	text       []byte
	spare      []byte // room for the body of the next function
	localNames []string
	metadata   []byte
	nodes      map[string]string
	numNodes   int
	defined    map[string]bool
	declared   map[string]bool
	externs    []extern
	unique     int
	// part tells the private symbols of this module from those of others that it will be joined to.
	part string
}

type extern struct{ name, text string }

// NewModule starts a module for x86-64 Linux.
func NewModule(sourceName string) *Module {
	m := NewPart("")
	m.Line("source_filename = #", Quote(sourceName))
	m.Line(`target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"`)
	m.Line(`target triple = "x86_64-pc-linux-gnu"`)
	return m
}

// NewPart starts text without a heading, whose definitions can be joined to those of parts with other names.
func NewPart(name string) *Module {
	return &Module{nodes: map[string]string{}, defined: map[string]bool{}, declared: map[string]bool{}, part: name}
}

// Line adds a line at the top level. See Func.Do for the format.
func (m *Module) Line(format string, args ...any) {
	m.text = append(expand(m.text, format, args), '\n')
}

// Unique returns a symbol that no Fortran or C name can be.
func (m *Module) Unique(name string) Value {
	m.unique++
	return Global(name + "." + m.part + strconv.Itoa(m.unique))
}

// Claim notes that the module defines a symbol, and reports whether it is the first to say so.
func (m *Module) Claim(symbol Value) bool {
	first := !m.defined[symbol.Name]
	m.defined[symbol.Name] = true
	return first
}

// Extern declares a symbol with the given line, unless the module turns out to define it.
func (m *Module) Extern(symbol Value, line func() string) {
	if !m.declared[symbol.Name] {
		m.declared[symbol.Name] = true
		m.externs = append(m.externs, extern{symbol.Name, line()})
	}
}

// Declare declares a function that takes arguments like args, and returns its address.
func (m *Module) Declare(name string, result Type, args []Value, attrs string) Value {
	symbol := Global(name)
	m.Extern(symbol, func() string {
		types := make([]string, len(args))
		for i, arg := range args {
			types[i] = string(arg.Type)
		}
		return "declare " + string(result) + " " + symbol.Name + "(" + strings.Join(types, ", ") + ") " + attrs
	})
	return symbol
}

// Node returns a reference to a metadata node, the same for the same text.
func (m *Module) Node(format string, args ...any) string {
	text := string(expand(nil, format, args))
	ref, ok := m.nodes[text]
	if !ok {
		ref = m.Distinct(func(string) string { return text })
		m.nodes[text] = ref
	}
	return ref
}

// Distinct returns a reference to a node of its own, whose text may mention that reference.
func (m *Module) Distinct(text func(self string) string) string {
	self := "!" + strconv.Itoa(m.numNodes)
	m.numNodes++
	body := text(self)
	m.metadata = expand(m.metadata, "# = #\n", []any{self, body})
	return self
}

// Text returns the finished module.
func (m *Module) Text() []byte {
	for _, e := range m.externs {
		if !m.defined[e.name] {
			m.Line("#", e.text)
		}
	}
	return slices.Concat(append(m.pieces, m.text, m.metadata)...)
}

// Format returns text made as Func.Do makes it.
func (*Module) Format(format string, args ...any) string { return string(expand(nil, format, args)) }
