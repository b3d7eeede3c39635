package codegen

import (
	"os"

	"ferry/internal/llvm"
	"ferry/internal/source"
)

// debugInfo holds the metadata that every line table refers to.
type debugInfo struct{ directory, unit, signature string }

// debugScope is the metadata of the function being emitted.
type debugScope struct{ subprogram, file string }

func (u *unit) startDebugInfo() *debugInfo {
	// Without a directory, a debugger still finds sources that were named by absolute paths.
	directory, _ := os.Getwd()
	u.debug = &debugInfo{directory: llvm.Quote(directory), signature: u.Node("!DISubroutineType(types: !{})")}
	u.debug.unit = u.Node(`distinct !DICompileUnit(language: DW_LANG_Fortran08, file: #, producer: "Ferry", isOptimized: #, emissionKind: FullDebug)`,
		u.debugFile(u.File), u.Optimize)
	u.Line("!llvm.dbg.cu = !{#}", u.debug.unit)
	return u.debug
}

func (u *unit) debugFile(name string) string {
	return u.Node("!DIFile(filename: #, directory: #)", llvm.Quote(name), u.debug.directory)
}

func (u *unit) position(at source.Span) source.Position {
	if !at.IsValid() {
		return source.Position{File: u.File}
	}
	return u.source.Position(u.source.InFile(at).Start)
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
	g.debugScope.file = g.debugFile(where.File)
	g.debugScope.subprogram = g.Distinct(func(string) string {
		return g.Format("distinct !DISubprogram(name: #, scope: #, file: #, line: #, scopeLine: #, type: #, spFlags: #, unit: #)",
			llvm.Quote(name), g.debugScope.file, g.debugScope.file, where.Line, where.Line, g.debug.signature, flags, g.debug.unit)
	})
	g.Location = g.Node("!DILocation(line: #, scope: #)", where.Line, g.debugScope.subprogram)
}

// moveTo gives the following instructions the line of at.
func (g *gen) moveTo(at source.Span) {
	if g.debug == nil || !at.IsValid() {
		return
	}
	where := g.position(at)
	scope := g.debugScope.subprogram
	if file := g.debugFile(where.File); file != g.debugScope.file {
		scope = g.Node("!DILexicalBlockFile(scope: #, file: #, discriminator: 0)", scope, file)
	}
	g.Location = g.Node("!DILocation(line: #, column: #, scope: #)", where.Line, min(where.Col, 65535), scope)
}
