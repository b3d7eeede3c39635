package ir

import (
	"math"
	"math/big"

	"ferry/internal/source"
)

// Accumulator marks the Private of a reduction, which carries a value from one iteration to the next. Lowering sets it.
const Accumulator Attr = 1 << 30

// LastPrivate marks a private copy that its loop must leave as the last iteration to set it did, even if the loop is Independent.
const LastPrivate Attr = 1 << 29

// Reset returns the array-level statement that gives private, which is shaped like Shared, the identity.
func (r Reduction) Reset(at source.Span, private Expr) Stmt {
	t := private.Type()
	switch {
	case r.Initializer != nil:
		return &CallStmt{Where: At(at), Call: CallOf(at, RefProc(at, r.Initializer), private, r.Shared)}
	case t.Category == Character:
		return Set(at, private, &CharConst{Info: Info{Of: Text(t.Kind, 0)}})
	case t.Category != Record:
		return Set(at, private, Identity(r.Op, t))
	}
	fresh := Temp("default", t)
	return &Block{Where: At(at), Body: []Stmt{&Declare{Where: At(at), Var: fresh}, Set(at, private, Ref(at, fresh))}}
}

// Combine returns the array-level statement out = out op in.
func (r Reduction) Combine(at source.Span, out, in Expr) Stmt {
	if r.Combiner != nil {
		return &CallStmt{Where: At(at), Call: CallOf(at, RefProc(at, r.Combiner), out, in)}
	}
	return Set(at, out, Apply(at, r.Op, out.Type(), out, in))
}

// Identity returns the value that op leaves any other unchanged with.
func Identity(op Op, t Type) Expr {
	switch {
	case t.Category == Logical:
		return &LogicalConst{Info: Info{Of: t}, Value: op == And || op == Eqv}
	case op == Mul:
		return As(t, Int(Int32, 1))
	case op == And:
		return Int(t, -1)
	case op != Min && op != Max:
		return As(t, Int(Int32, 0))
	case t.Category == Real && op == Min:
		return Float(t, math.Inf(1))
	case t.Category == Real:
		return Float(t, math.Inf(-1))
	}
	limit := new(big.Int).Lsh(big.NewInt(1), 8*uint(t.Kind)-1)
	if op == Min {
		limit.Sub(limit, big.NewInt(1))
	} else {
		limit.Neg(limit)
	}
	if limit.IsInt64() {
		return Int(t, limit.Int64())
	}
	return &IntConst{Info: Info{Of: t}, Wide: limit}
}
