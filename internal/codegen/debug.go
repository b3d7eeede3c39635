package codegen

import (
	"os"

	"ferry/internal/ir"
	"ferry/internal/llvm"
	"ferry/internal/source"
)

// debugInfo holds the metadata that the functions of a file share.
type debugInfo struct {
	directory, unit, signature string
	records                    map[*ir.RecordType]string
	globals                    []string
	defineUnit                 func(text string)
}

// debugScope is the metadata of the function being emitted.
type debugScope struct {
	subprogram, file string
	blocks           map[*scope]debugBlock
}

func (u *unit) startDebugInfo() *debugInfo {
	// Without a directory, a debugger still finds sources that were named by absolute paths.
	directory, _ := os.Getwd()
	u.debug = &debugInfo{directory: llvm.Quote(u.shownPath(directory)), signature: u.Node("!DISubroutineType(types: !{})"), records: map[*ir.RecordType]string{}}
	u.debug.unit, u.debug.defineUnit = u.Forward()
	u.Line("!llvm.dbg.cu = !{#}", u.debug.unit)
	return u.debug
}

// finishDebugInfo returns the flags that the module needs.
func (u *unit) finishDebugInfo() string {
	u.debug.defineUnit(u.Format(`distinct !DICompileUnit(language: DW_LANG_Fortran08, file: #, producer: "Ferry", isOptimized: #, emissionKind: FullDebug, nameTableKind: None, globals: #)`,
		u.debugFile(u.shownPath(u.File)), u.Optimize, u.debugList(u.debug.globals)))
	// In LLVM's version 5, addr2line mistakes the files that line markers name, and Debian's valgrind gives up.
	return u.Node(`!{i32 2, !"Debug Info Version", i32 3}`) + ", " + u.Node(`!{i32 7, !"Dwarf Version", i32 4}`)
}

// shownPath is a path as the object file records it.
func (o *Options) shownPath(path string) string {
	if o.MapPath == nil {
		return path
	}
	return o.MapPath(path)
}

func (u *unit) debugFile(name string) string {
	return u.Node("!DIFile(filename: #, directory: #)", llvm.Quote(name), u.debug.directory)
}

func (u *unit) position(at source.Span) source.Position {
	if !at.IsValid() {
		return source.Position{File: u.shownPath(u.File)}
	}
	where := u.source.Position(u.source.InFile(at).Start)
	where.File = u.shownPath(where.File)
	return where
}

// describeFunction starts the line table of the function being emitted.
func (g *gen) describeFunction(name string, at source.Span, main bool) {
	if g.debug == nil {
		return
	}
	where := g.position(at)
	flags := "DISPFlagDefinition"
	if main {
		flags += " | DISPFlagMainSubprogram"
	}
	g.debugScope.file, g.debugScope.blocks = g.debugFile(where.File), map[*scope]debugBlock{}
	g.debugScope.subprogram = g.Distinct(func(string) string {
		return g.Format("distinct !DISubprogram(name: #, scope: #, file: #, line: #, scopeLine: #, type: #, spFlags: #, unit: #)",
			llvm.Quote(name), g.debugScope.file, g.debugScope.file, where.Line, where.Line, g.debug.signature, flags, g.debug.unit)
	})
	// Line 0 puts a breakpoint on the procedure at its first statement, when the dummies can be read.
	g.Location = g.Node("!DILocation(line: 0, scope: #)", g.debugScope.subprogram)
}

// moveTo gives the following instructions the line of at.
func (g *gen) moveTo(at source.Span) {
	if g.debug == nil || !at.IsValid() {
		return
	}
	where := g.position(at)
	scope := g.innermostBlock()
	if file := g.debugFile(where.File); file != g.debugScope.file {
		scope = g.Node("!DILexicalBlockFile(scope: #, file: #, discriminator: 0)", scope, file)
	}
	g.Location = g.Node("!DILocation(line: #, column: #, scope: #)", where.Line, min(where.Col, 65535), scope)
}
