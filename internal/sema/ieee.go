package sema

import (
	"slices"
	"strings"

	"ferry/internal/ir"
)

// savedWords is the size of what stdlib's ieee_state.c saves, in 32-bit words.
const savedWords = 2

func isIEEE(p *ir.Proc) bool {
	return strings.HasPrefix(p.LinkName, "__ieee_exceptions_MOD_") || strings.HasPrefix(p.LinkName, "__ieee_arithmetic_MOD_")
}

// guardFloatState makes a procedure start with quiet flags, and give its caller's flags and modes back (F2018 17.3, 17.4).
// One that never looks at them or sets them cannot tell the difference, and is spared the cost.
func guardFloatState(u *unit) {
	if !u.seesFloatState || !u.isProcedure() || isIEEE(u.proc) {
		return
	}
	for _, p := range u.procedures() {
		saved := ir.Temp("fenv", ir.Int32)
		saved.Dims = []ir.Dim{{Upper: ir.I64(savedWords)}}
		call := func(name string) ir.Stmt {
			return ir.RuntimeStmt(p.At, name, ir.Ask(ir.AddressOf, ir.Ref(p.At, saved)))
		}
		start := slices.IndexFunc(p.Body, func(s ir.Stmt) bool {
			_, declares := s.(*ir.Declare)
			return !declares
		})
		if start >= 0 {
			p.Body = slices.Insert[[]ir.Stmt, ir.Stmt](p.Body, start, &ir.Declare{Where: ir.At(p.At), Var: saved},
				call("ferry_ieee_enter"), &ir.Defer{Where: ir.At(p.At), Body: []ir.Stmt{call("ferry_ieee_leave")}})
		}
	}
}
