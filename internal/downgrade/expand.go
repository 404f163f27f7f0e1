package downgrade

import (
	"math/big"

	"github.com/llopt/llopt/llirext/ssa"
)

// expansions build, before a call of an intrinsic, what takes its place. That is nil if it has no result.
var expansions = map[string]func(f *function, call *ssa.Value) *ssa.Value{
	// LLVM 14 names a thread's variable directly.
	"threadlocal.address": func(_ *function, call *ssa.Value) *ssa.Value { return call.Operand(1) },
	"scmp":                func(f *function, call *ssa.Value) *ssa.Value { return f.threeWay(call, ssa.PredSigned) },
	"ucmp":                func(f *function, call *ssa.Value) *ssa.Value { return f.threeWay(call, 0) },
	"is.fpclass":          (*function).isClass,
	"minimumnum":          func(f *function, call *ssa.Value) *ssa.Value { return f.extremeNumber(call, ssa.PredLT, ssa.OpOr) },
	"maximumnum":          func(f *function, call *ssa.Value) *ssa.Value { return f.extremeNumber(call, ssa.PredGT, ssa.OpAnd) },
	// These only promise or hint.
	"invariant.start":     func(f *function, call *ssa.Value) *ssa.Value { return f.Zero(call.Type) },
	"invariant.end":       func(*function, *ssa.Value) *ssa.Value { return nil },
	"fake.use":            func(*function, *ssa.Value) *ssa.Value { return nil },
	"allow.runtime.check": func(f *function, _ *ssa.Value) *ssa.Value { return f.Bool(true) },
	"allow.ubsan.check":   func(f *function, _ *ssa.Value) *ssa.Value { return f.Bool(true) },
}

// threeWay builds (x > y) - (x < y).
func (f *function) threeWay(call *ssa.Value, signed ssa.Pred) *ssa.Value {
	b := f.Before(call)
	holds := func(pred ssa.Pred) *ssa.Value {
		return b.Cast(ssa.OpZExt, b.Compare(pred|signed, call.Operand(1), call.Operand(2)), call.Type)
	}
	return b.Binary(ssa.OpSub, 0, holds(ssa.PredGT), holds(ssa.PredLT))
}

// extremeNumber builds llvm.minimumnum or llvm.maximumnum: x if it beats y or if y is a NaN, and otherwise y.
// Equal operands may be zeros of two signs, and merging their bits picks the right one.
func (f *function) extremeNumber(call *ssa.Value, beats ssa.Pred, merge ssa.Op) *ssa.Value {
	b, ts, t := f.Before(call), f.d.types, call.Type
	if fractionBits[t.Scalar().String()] == 0 {
		f.d.refuse("%s on %s", directCallee(call).Ident(), t)
	}
	x, y := call.Operand(1), call.Operand(2)
	bits := ts.Shaped(t, ts.Int(t.Scalar().Bits))
	merged := b.Binary(merge, 0, b.Cast(ssa.OpBitCast, x, bits), b.Cast(ssa.OpBitCast, y, bits))
	result := b.Select(b.Compare(ssa.PredEQ, x, y), b.Cast(ssa.OpBitCast, merged, t), y)
	result = b.Select(b.Compare(beats, x, y), x, result)
	return b.Select(b.Compare(ssa.PredUnordered, y, y), x, result)
}

// fractionBits has, for each floating-point type, how many bits lie below the exponent.
var fractionBits = map[string]uint{"half": 10, "float": 23, "double": 52, "x86_fp80": 64, "fp128": 112}

// isClass builds llvm.is.fpclass. Each class is a range of encodings, once the sign is set apart.
func (f *function) isClass(call *ssa.Value) *ssa.Value {
	b, ts, x := f.Before(call), f.d.types, call.Operand(1)
	mask, isConstant := call.Operand(2).Int()
	fraction := fractionBits[x.Type.Scalar().String()]
	if fraction == 0 || !isConstant {
		f.d.refuse("llvm.is.fpclass on %s", x.Type)
	}
	lane := ts.Int(x.Type.Scalar().Bits)
	t := ts.Shaped(x.Type, lane)
	number := func(n *big.Int) *ssa.Value {
		if t == lane {
			return f.BigInt(t, n)
		}
		return f.Const(f.d.splat(t, ssa.NewInteger(lane, n)))
	}
	one := big.NewInt(1)
	bit := func(n uint) *big.Int { return new(big.Int).Lsh(one, n) }
	sum := func(a, b *big.Int) *big.Int { return new(big.Int).Add(a, b) }
	zero, sign, normal, quietBit := new(big.Int), bit(uint(lane.Bits-1)), bit(fraction), bit(fraction-1)
	infinity := new(big.Int).Sub(sign, normal)
	if lane.Bits == 80 { // The top bit of its fraction is the leading one.
		infinity, quietBit = sum(infinity, quietBit), bit(fraction-2)
	}
	quiet := sum(infinity, quietBit)

	bits := b.Cast(ssa.OpBitCast, x, t)
	result := f.Zero(call.Type)
	for _, class := range []struct {
		positive, negative uint // the bits of the mask
		from, to           *big.Int
	}{
		{0, 0, sum(infinity, one), quiet}, {1, 1, quiet, sign}, {9, 2, infinity, sum(infinity, one)},
		{8, 3, normal, infinity}, {7, 4, one, normal}, {6, 5, zero, one},
	} {
		for _, side := range []struct {
			bit  uint
			sign *big.Int
		}{{class.positive, zero}, {class.negative, sign}} {
			if mask>>side.bit&1 == 0 {
				continue
			}
			offset := b.Binary(ssa.OpSub, 0, bits, number(sum(class.from, side.sign)))
			inside := b.Compare(ssa.PredLT, offset, number(new(big.Int).Sub(class.to, class.from)))
			if result.Const == nil {
				inside = b.Binary(ssa.OpOr, 0, result, inside)
			}
			result = inside
		}
	}
	return result
}
