package fold

import (
	"cmp"
	"math/big"
	"math/bits"

	"ferry/internal/ir"
)

// BigInt returns the value of an integer constant, which the caller must not change.
func BigInt(c ir.Expr) *big.Int {
	n := c.(*ir.IntConst)
	if n.Wide != nil {
		return n.Wide
	}
	return big.NewInt(n.Value)
}

const widestInteger = 128 // bits

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func width(t ir.Type) int { return 8 * int(t.Kind) }

func fits(n *big.Int, kind uint8) bool {
	if n.Sign() < 0 {
		n = new(big.Int).Not(n)
	}
	return n.BitLen() < 8*int(kind)
}

// unsigned returns the bits of an integer constant as a number that is not negative.
func unsigned(c ir.Expr) *big.Int { return new(big.Int).Mod(BigInt(c), powerOfTwo(width(c.Type()))) }

// wrapped returns the integer that has the low bits of n.
func wrapped(info ir.Info, n *big.Int) *ir.IntConst {
	if !fits(n, info.Of.Kind) {
		half := powerOfTwo(width(info.Of) - 1)
		n = new(big.Int).Add(n, half)
		n.Mod(n, powerOfTwo(width(info.Of))).Sub(n, half)
	}
	if n.IsInt64() {
		return &ir.IntConst{Info: info, Value: n.Int64()}
	}
	return &ir.IntConst{Info: info, Wide: n}
}

// checked returns n, and reports it if it is out of range.
func (f *Folder) checked(info ir.Info, n *big.Int) ir.Expr {
	if !fits(n, info.Of.Kind) && !f.NoRangeCheck {
		return f.overflow(info)
	}
	c := wrapped(info, n)
	if !fits(n, info.Of.Kind) && fits(n, 16) && f.Overflowed != nil {
		f.Overflowed[c] = n
	}
	return c
}

// unwrapped returns the value that an integer constant would have in a wide enough kind.
func (f *Folder) unwrapped(c ir.Expr) *big.Int { return cmp.Or(f.Overflowed[c], BigInt(c)) }

// Int returns an integer constant, and reports it if it is out of range.
func (f *Folder) Int(info ir.Info, n int64) ir.Expr { return f.checked(info, big.NewInt(n)) }

func (f *Folder) overflow(info ir.Info) ir.Expr {
	return f.fail(info, "arithmetic overflow: the value does not fit in %s", info.Of)
}

// fail reports a mistake, and returns a one, which causes no further ones.
func (f *Folder) fail(info ir.Info, format string, args ...any) ir.Expr {
	f.Log.Error(info.At, format, args...)
	return f.convert(info, ir.I64(1))
}

func (f *Folder) integerOp(op ir.Op, info ir.Info, args []ir.Expr) ir.Expr {
	x, y, z := BigInt(args[0]), BigInt(args[len(args)-1]), new(big.Int)
	if op == ir.Add || op == ir.Sub || op == ir.Mul || op == ir.Neg {
		x, y = f.unwrapped(args[0]), f.unwrapped(args[len(args)-1])
	}
	switch op {
	case ir.Add:
		z.Add(x, y)
	case ir.Sub:
		z.Sub(x, y)
	case ir.Mul:
		z.Mul(x, y)
	case ir.Div, ir.Rem:
		if y.Sign() == 0 {
			return f.fail(info, "division by zero")
		}
		if quotient, rest := z.QuoRem(x, y, new(big.Int)); op == ir.Rem {
			quotient.Set(rest)
		}
	case ir.Pow:
		return f.integerPower(info, x, y)
	case ir.Neg:
		z.Neg(x)
	case ir.Not:
		z.Not(x)
	case ir.And:
		z.And(x, y)
	case ir.Or:
		z.Or(x, y)
	case ir.Xor:
		z.Xor(x, y)
	case ir.Eqv:
		z.Not(z.Xor(x, y))
	case ir.ShiftLeft, ir.ShiftRight, ir.ShiftRightSigned:
		return shift(op, info, args[0], y)
	default:
		return nil
	}
	return f.checked(info, z)
}

func shift(op ir.Op, info ir.Info, c ir.Expr, by *big.Int) ir.Expr {
	if !by.IsUint64() || by.Uint64() >= uint64(width(info.Of)) {
		return nil
	}
	n, z := uint(by.Uint64()), new(big.Int)
	switch op {
	case ir.ShiftLeft:
		return wrapped(info, z.Lsh(BigInt(c), n))
	case ir.ShiftRight:
		return wrapped(info, z.Rsh(unsigned(c), n))
	default:
		return wrapped(info, z.Rsh(BigInt(c), n))
	}
}

func (f *Folder) integerPower(info ir.Info, x, y *big.Int) ir.Expr {
	switch small := x.BitLen() <= 1; {
	case y.Sign() < 0 && x.Sign() == 0:
		return f.fail(info, "division by zero: zero is raised to a negative power")
	case y.Sign() < 0 && !small:
		return &ir.IntConst{Info: info}
	case !small && y.Cmp(big.NewInt(widestInteger)) < 0:
		return f.checked(info, new(big.Int).Exp(x, y, nil))
	case !small && !f.NoRangeCheck:
		return f.overflow(info)
	}
	return wrapped(info, new(big.Int).Exp(x, new(big.Int).Abs(y), powerOfTwo(width(info.Of))))
}

func (f *Folder) integerMath(name string, info ir.Info, args []ir.Expr) ir.Expr {
	x, size := unsigned(args[0]), width(args[0].Type())
	switch name {
	case "abs":
		return f.checked(info, x.Abs(BigInt(args[0])))
	case "ctpop":
		ones := 0
		for _, word := range x.Bits() {
			ones += bits.OnesCount(uint(word))
		}
		return f.Int(info, int64(ones))
	case "ctlz":
		return f.Int(info, int64(size-x.BitLen()))
	case "cttz":
		return f.Int(info, int64(x.SetBit(x, size, 1).TrailingZeroBits()))
	case "fshl":
		by := unsigned(args[2])
		x.Lsh(x, uint(size)).Or(x, unsigned(args[1]))
		return wrapped(info, x.Rsh(x, uint(size)-uint(by.Mod(by, big.NewInt(int64(size))).Uint64())))
	}
	return nil
}

// HugeInt returns the largest integer of type t.
func HugeInt(t ir.Type) *ir.IntConst {
	return wrapped(ir.Info{Of: t}, new(big.Int).Sub(powerOfTwo(width(t)-1), big.NewInt(1)))
}
