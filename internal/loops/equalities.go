package loops

import (
	"slices"
	"sync"

	"ferry/internal/ir"
)

// hideEqualities keeps LLVM from putting n for i under if (i == n) in a loop that it may vectorize.
// It would go on to merge the elements of the two branches, and gather or scatter them.
func hideEqualities(body []ir.Stmt) {
	ir.Replace(body, func(s ir.Stmt) ir.Stmt {
		loop, long := asCounted(s)
		if !long || loop.Var.Type.Kind > ir.Int64.Kind || !loop.mayBecomeMaskedVectors() {
			return s
		}
		var before []ir.Stmt
		nothing := sync.OnceValue(func() ir.Expr { return newVariable(&before, s.Span(), "nothing", ir.Opaque(ir.Int(loop.Var.Type, 0))) })
		var hide func(ir.Expr) ir.Expr
		hide = func(e ir.Expr) ir.Expr {
			if op, ok := e.(*ir.Operation); ok && (op.Op == ir.Equal || op.Op == ir.NotEqual) {
				if i := slices.IndexFunc(op.Args, func(e ir.Expr) bool { return ir.Named(e) == loop.Var }); i >= 0 {
					return ir.Apply(op.At, op.Op, op.Of, ir.Binary(ir.Xor, op.Args[i], nothing()), op.Args[1-i])
				}
			}
			return ir.MapOperands(e, hide)
		}
		ir.EachExpr(*loop.body, func(e *ir.Expr) { *e = hide(*e) })
		if before == nil {
			return s
		}
		return &ir.Block{Where: ir.At(s.Span()), Body: append(before, s)}
	})
}
