// Package iolower turns I/O statements into calls of the runtime.
//
// It takes IR at the array level. Afterwards no IO statement remains: each has
// become a block that fills an array of words and calls ferry_io with a
// constant plan (see package abi), once if it can and never once per element
// of an array.
package iolower

import (
	"fmt"
	"strings"

	"ferry/internal/alias"
	"ferry/internal/diag"
	"ferry/internal/ir"
	"ferry/runtime/abi"
)

// Run replaces the I/O statements of p. If it is checked, its subscripts or pointers will be tested.
func Run(p *ir.Proc, checked bool, log *diag.Log) {
	if p.Is(ir.Main) {
		// A transfer may still be pending when the program ends, and the variables must outlast it.
		p.Body = append(p.Body, ir.RuntimeStmt(p.At, "ferry_await_io"))
	}
	aliases, found := new(alias.Scope), false
	ir.Inspect(p.Body, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Associate:
			aliases.Bind(s.Var, s.Selector)
		case *ir.IO:
			found = true
		}
		return true
	})
	if !found {
		return
	}
	ir.Replace(p.Body, func(s ir.Stmt) ir.Stmt {
		io, ok := s.(*ir.IO)
		switch {
		case !ok:
			return s
		case io.Spec("iolength") != nil:
			return lowerLength(io)
		}
		return lower(io, checked, log, aliases)
	})
}

var statements = map[string]abi.Statement{
	"read": abi.StmtRead, "write": abi.StmtWrite, "open": abi.StmtOpen, "close": abi.StmtClose,
	"inquire": abi.StmtInquire, "rewind": abi.StmtRewind, "backspace": abi.StmtBackspace,
	"endfile": abi.StmtEndfile, "flush": abi.StmtFlush, "wait": abi.StmtWait,
}

func lower(io *ir.IO, checked bool, log *diag.Log, aliases *alias.Scope) ir.Stmt {
	stmt := statements[io.Verb]
	l := newLowering(io, log, aliases, stmt, flagsOf(io))
	l.checked = checked
	l.specifiers(io, stmt)
	if io.Namelist != nil {
		l.namelist(io.Namelist)
	}
	for _, item := range io.Items {
		l.item(item)
	}
	return &ir.Block{Where: io.Where, Body: append(l.finish(), l.branches(io)...)}
}

func flagsOf(io *ir.IO) abi.Flags {
	var flags abi.Flags
	if io.ListDirected {
		flags |= abi.ListDirected
	}
	if isWord(io.Spec("advance"), "no") {
		flags |= abi.Nonadvancing
	}
	// Overrunning an internal file has the status of an end, but is an error of a WRITE.
	if io.Spec("iostat") != nil || io.Err != nil && io.Verb != "read" {
		flags |= handlesAll
	}
	if io.Err != nil {
		flags |= abi.HandlesError
	}
	if io.End != nil {
		flags |= abi.HandlesEnd
	}
	if io.Eor != nil {
		flags |= abi.HandlesEOR
	}
	return flags
}

// isWord reports whether e is a constant that spells a word.
func isWord(e ir.Expr, word string) bool {
	text, ok := e.(*ir.CharConst)
	return ok && strings.EqualFold(strings.TrimRight(text.Value, " "), word)
}

func isFormatted(io *ir.IO) bool {
	return io.ListDirected || io.Spec("fmt") != nil || io.Namelist != nil
}

// isVerbatim reports whether a transfer needs no editing.
func isVerbatim(io *ir.IO) bool {
	isString := func(e ir.Expr) bool {
		_, isLoop := e.(*ir.ImpliedDo)
		return !isLoop && e.Rank() == 0 && e.Type().Category == ir.Character && e.Type().Kind == 1
	}
	if advance := io.Spec("advance"); advance != nil && !isWord(advance, "no") {
		return false
	}
	switch format := io.Spec("fmt"); {
	case len(io.Items) == 0:
		return io.ListDirected || isWord(format, "(a)") || isWord(format, "()")
	case len(io.Items) == 1 && isString(io.Items[0]):
		length := io.Items[0].Type().Len
		return isWord(format, "(a)") || length > 0 && isWord(format, fmt.Sprintf("(a%d)", length))
	}
	return false
}

const handlesAll = abi.HandlesError | abi.HandlesEnd | abi.HandlesEOR

// branches acts on the status of the statement.
func (l *lowering) branches(io *ir.IO) []ir.Stmt {
	var list []ir.Stmt
	if variable := io.Spec("iostat"); variable != nil {
		list = append(list, ir.Set(l.at, variable, ir.As(variable.Type(), l.ref(l.status))))
	}
	failed := ir.NotEqual
	if l.reading {
		failed = ir.Greater
	}
	for _, branch := range []struct {
		to     *ir.Label
		op     ir.Op
		status int64
	}{{io.End, ir.Equal, abi.StatusEnd}, {io.Eor, ir.Equal, abi.StatusEOR}, {io.Err, failed, 0}} {
		if branch.to != nil {
			list = append(list, l.jumpIf(branch.op, branch.status, branch.to))
		}
	}
	return list
}

func (l *lowering) specifiers(io *ir.IO, stmt abi.Statement) {
	switch unit := io.Spec("unit"); {
	case unit != nil:
		l.plan = l.plan.Specifier(abi.SpecUnit)
		l.datum(unit, stmt == abi.StmtWrite && unit.Type().Category == ir.Character)
	case stmt == abi.StmtRead:
		l.plan = l.plan.Specifier(abi.SpecUnit).Integer(4, abi.InputUnit)
	case stmt == abi.StmtWrite:
		l.plan = l.plan.Specifier(abi.SpecUnit).Integer(4, abi.OutputUnit)
	}
	for _, spec := range io.Specs {
		key, known := abi.SpecifierNamed(spec.Name)
		switch {
		case spec.Name == "iostat" || spec.Name == "unit" || key == abi.SpecAdvance && isWord(spec.Value, "no"):
		case !known:
			l.log.Unsupported(l.at, "the specifier %s=", spec.Name)
		default:
			l.plan = l.plan.Specifier(key)
			l.datum(spec.Value, key.IsResult(stmt))
		}
	}
}
