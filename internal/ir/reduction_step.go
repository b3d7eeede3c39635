package ir

import "slices"

// reductionOps gives the reduction that each operator can be a step of.
var reductionOps = map[Op]Op{
	Add: Add, Sub: Add, Mul: Mul, Min: Min, Max: Max,
	And: And, Or: Or, Xor: Xor, Eqv: Eqv,
}

// Accumulating returns the operands of op that may be the running value of a reduction.
func Accumulating(op *Operation) []Expr {
	switch {
	case reductionOps[op.Op] == 0:
		return nil
	case op.Op == Sub:
		return op.Args[:1]
	}
	return op.Args
}

var intrinsicOps = map[string]Op{"max": Max, "min": Min, "iand": And, "ior": Or, "ieor": Xor}

// AsOperation returns e as an operation, even if it is written as MAX or the like; or else nil.
func AsOperation(e Expr) *Operation {
	call, ok := e.(*Intrinsic)
	if !ok {
		op, _ := e.(*Operation)
		return op
	}
	op := intrinsicOps[call.Name]
	if op == 0 || !call.Of.IsNumeric() || slices.ContainsFunc(call.Args, mayBeAbsent) {
		return nil
	}
	result := Apply(call.At, op, call.Of, As(call.Of, call.Args[0]), As(call.Of, call.Args[1]))
	for _, arg := range call.Args[2:] {
		result = Apply(call.At, op, call.Of, result, As(call.Of, arg))
	}
	return result
}

func mayBeAbsent(arg Expr) bool {
	ref, whole := arg.(*VarRef)
	return arg == nil || whole && ref.Var.Is(Optional)
}

// StepOperator returns the one kind of operator on the way from e down to v, or 0.
func StepOperator(e Expr, v *Var) Op {
	op := AsOperation(e)
	if op == nil {
		return 0
	}
	kind := reductionOps[op.Op]
	for _, arg := range Accumulating(op) {
		if ref, whole := arg.(*VarRef); whole && ref.Var == v || StepOperator(arg, v) == kind {
			return kind
		}
	}
	return 0
}
