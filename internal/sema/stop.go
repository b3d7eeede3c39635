package sema

import (
	"ferry/internal/ast"
	"ferry/internal/ir"
)

func cFlag(set bool) ir.Expr {
	if set {
		return ir.Int(ir.Int32, 1)
	}
	return ir.Int(ir.Int32, 0)
}

func (c *checker) stop(s *ast.Stop) {
	if where := c.pureContext(); where != "" && !s.Error {
		c.log.Error(s.Span(), "STOP cannot be in %s; ERROR STOP can", where)
	}
	quiet := cFlag(false)
	if s.Quiet != nil {
		if cond := c.scalar(s.Quiet, ir.Logical, "QUIET="); cond != nil {
			quiet = ir.Pick(cond, cFlag(true), cFlag(false))
		}
	}
	c.withStopCode(s.Code, func(hasNumber, number, text, length ir.Expr) {
		stop := ir.RuntimeStmt(s.Span(), "ferry_stop", cFlag(s.Error), hasNumber, number, text, length, quiet)
		stop.Call.Iface().Attrs |= ir.NoReturn
		c.emit(stop)
	})
}

func (c *checker) pause(s *ast.Pause) {
	if where := c.pureContext(); where != "" {
		c.log.Error(s.Span(), "PAUSE cannot be in %s", where)
	}
	c.withStopCode(s.Code, func(hasNumber, number, text, length ir.Expr) {
		c.emit(ir.RuntimeStmt(s.Span(), "ferry_pause", hasNumber, number, text, length))
	})
}

// withStopCode gives use the arguments that describe a stop code, which may be nil, to the runtime.
func (c *checker) withStopCode(e ast.Expr, use func(hasNumber, number, text, length ir.Expr)) {
	if e == nil {
		use(cFlag(false), ir.I64(0), ir.NullAddress(), ir.I64(0))
		return
	}
	switch code := c.expr(e); {
	case code == nil:
	case code.Rank() == 0 && code.Type().Category == ir.Integer:
		use(cFlag(true), c.convert(ir.Int64, code), ir.NullAddress(), ir.I64(0))
	case code.Rank() == 0 && code.Type().Same(ir.Text(1, 0)):
		c.withValue(code, func(text ir.Expr) { use(cFlag(false), ir.I64(0), ir.Ask(ir.AddressOf, text), ir.Ask(ir.LenOf, text)) })
	default:
		c.log.Error(e.Span(), "a stop code must be an integer or a string, not %s", describe(code))
	}
}
