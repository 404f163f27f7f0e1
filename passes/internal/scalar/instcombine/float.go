package instcombine

import (
	"math"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// asSingle returns the float whose extension a double is, or nil.
func (p *Pass) asSingle(v *ssa.Value, single *ssa.Type) *ssa.Value {
	if v.Op == ssa.OpFPExt && v.Operand(0).Type == single {
		return v.Operand(0)
	}
	if !v.IsConst(ssa.ConstFloat) {
		return nil
	}
	x := v.Const.Float()
	if x != 0 && math.Abs(x) < 0x1p-126 || math.Abs(x) > math.MaxFloat32 || float64(float32(x)) != x {
		return nil
	}
	return p.ed.FloatNumber(single, x)
}

// mayUseSingle reports whether work may move from a double to a float.
func (p *Pass) mayUseSingle(double, single *ssa.Type) bool {
	return double.IsFloat() && single.IsFloat() && !p.ed.Attrs.Has(ssa.AttrStrictFP|ssa.AttrFlushesDenormals)
}

// fptrunc(fpext(x) + fpext(y)) => x + y. A double has so many digits that rounding twice gives the same.
func narrowFloat(p *Pass, v *ssa.Value) *ssa.Value {
	wide := v.Operand(0)
	if !p.mayUseSingle(wide.Type, v.Type) {
		return nil
	}
	switch wide.Op {
	case ssa.OpFPExt:
		return p.asSingle(wide, v.Type)
	case ssa.OpFAdd, ssa.OpFSub, ssa.OpFMul, ssa.OpFDiv:
		x, y := p.asSingle(wide.Operand(0), v.Type), p.asSingle(wide.Operand(1), v.Type)
		if x != nil && y != nil && wide.HasOneUse() {
			return p.binary(wide.Op, wide.Flags&^ssa.FlagNInf, x, y)
		}
	}
	return nil
}

// fpext(x) < fpext(y) => x < y
func narrowFloatCompare(p *Pass, v *ssa.Value) *ssa.Value {
	a, b := operands(v)
	if a.Op != ssa.OpFPExt || !p.mayUseSingle(a.Type, a.Operand(0).Type) {
		return nil
	}
	y := p.asSingle(b, a.Operand(0).Type)
	if y == nil {
		return nil
	}
	return p.builder().Insert(v.Spec(), a.Operand(0), y)
}

// pow(x, 2) => x * x, and likewise for the powers 1, 0 and -1. As with other compilers, an overflow of the square leaves errno alone.
func smallPower(p *Pass, v *ssa.Value) *ssa.Value {
	if v.Call.NumArgs != 2 || !v.Operand(2).IsConst(ssa.ConstFloat) || v.Operand(1).Type != v.Type || p.ed.Attrs.Has(ssa.AttrStrictFP) {
		return nil
	}
	if p.ed.LibraryCall(v) != ssa.LibraryPow && !calls(v, "pow") {
		return nil
	}
	x, one := v.Operand(1), p.ed.FloatNumber(v.Type, 1)
	switch power := v.Operand(2).Const.Float(); {
	case power == 2:
		return p.binary(ssa.OpFMul, v.Flags, x, x)
	case power == 1:
		return x
	case power == 0:
		return one
	case power == -1 && v.Memory() == 0:
		return p.binary(ssa.OpFDiv, v.Flags, one, x)
	}
	return nil
}

// negated returns a value whose negation v is, if v is an fneg or a constant, or else nil.
func (p *Pass) negated(v *ssa.Value) *ssa.Value {
	switch {
	case v.Op == ssa.OpFNeg:
		return v.Operand(0)
	case v.IsConst(ssa.ConstFloat):
		return p.like(v, v.Const.Bits^signBit(v.Type))
	}
	return nil
}

// x + -y => x - y, x - -y => x + y, x - C => x + -C, and -x * -y => x * y
func foldNegation(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	switch {
	case p.ed.Attrs.Has(ssa.AttrStrictFP | ssa.AttrFlushesDenormals), v.Attachments != nil:
	case v.Op == ssa.OpFSub && p.negated(y) != nil:
		return p.binary(ssa.OpFAdd, v.Flags, x, p.negated(y))
	case v.Op == ssa.OpFSub:
	case v.Op == ssa.OpFAdd && y.Op == ssa.OpFNeg:
		return p.binary(ssa.OpFSub, v.Flags, x, y.Operand(0))
	case v.Op == ssa.OpFAdd && x.Op == ssa.OpFNeg:
		return p.binary(ssa.OpFSub, v.Flags, y, x.Operand(0))
	case v.Op != ssa.OpFAdd && (x.Op == ssa.OpFNeg || y.Op == ssa.OpFNeg) && p.negated(x) != nil && p.negated(y) != nil:
		return p.binary(v.Op, v.Flags, p.negated(x), p.negated(y))
	}
	return nil
}

// calls reports whether v calls an overloaded intrinsic, such as fabs.
func calls(v *ssa.Value, name string) bool {
	return v.Op == ssa.OpCall && !v.Call.Fixed && v.IntrinsicName() == name
}

// isNeverBelowZero reports whether "v < 0" is sure to be false.
func isNeverBelowZero(v *ssa.Value, depth int) bool {
	const deepest = 6
	holds := func(i int) bool { return depth < deepest && isNeverBelowZero(v.Operand(i), depth+1) }
	product := func(i, j int) bool { return v.Operand(i) == v.Operand(j) || holds(i) && holds(j) }
	switch {
	case v.IsConst(ssa.ConstFloat):
		return v.Const.Float() >= 0
	case v.Op == ssa.OpUIToFP, calls(v, "fabs"), calls(v, "sqrt"):
		return true
	case v.Op == ssa.OpFPExt, v.Op == ssa.OpFPTrunc:
		return holds(0)
	case v.Op == ssa.OpFAdd:
		return holds(0) && holds(1)
	case v.Op == ssa.OpFMul:
		return product(0, 1)
	case calls(v, "fmuladd") && v.Call.NumArgs == 3:
		return product(1, 2) && holds(3)
	}
	return false
}

// sqrt(x*x + y*y) cannot set errno, so it is the intrinsic, which needs no check.
func squareRoot(p *Pass, v *ssa.Value) *ssa.Value {
	if p.ed.LibraryCall(v) != ssa.LibrarySqrt || v.Type != v.Operand(1).Type || !isNeverBelowZero(v.Operand(1), 0) {
		return nil
	}
	return p.intrinsic("sqrt", v.Operand(1))
}

// x / 2^C => x * 2^-C, which is exact. Under arcp that goes for any constant.
func divideByConstant(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	if !y.IsConst(ssa.ConstFloat) || p.ed.Attrs.Has(ssa.AttrStrictFP|ssa.AttrFlushesDenormals) {
		return nil
	}
	const farthest = 100 // both it and its reciprocal are then normal floats
	fraction, exponent := math.Frexp(y.Const.Float())
	isOrdinary := math.Abs(fraction) >= 0.5 && math.Abs(fraction) < 1 && max(exponent, -exponent) < farthest
	if !isOrdinary || math.Abs(fraction) != 0.5 && v.Flags&ssa.FlagARcp == 0 {
		return nil
	}
	return p.binary(ssa.OpFMul, v.Flags, x, p.ed.FloatNumber(v.Type, 1/y.Const.Float()))
}

// knownValues are those of the C library's functions that need no rounding, or that programs call to get a known constant.
var knownValues = []struct {
	names  string
	at, is float64
}{
	{"sin tan asin atan sinh tanh", 0, 0}, {"cos cosh exp exp2", 0, 1}, {"log log2 log10 acos", 1, 0},
	{"atan", 1, math.Pi / 4}, {"asin", 1, math.Pi / 2}, {"acos", 0, math.Pi / 2}, {"acos", -1, math.Pi},
	{"exp", 1, math.E}, {"log", 2, math.Ln2}, {"log", 10, math.Ln10}, {"log2", 2, 1}, {"log10", 10, 1},
}

// atan(1) => pi / 4, and the other values on which all C libraries agree
func knownValue(p *Pass, v *ssa.Value) *ssa.Value {
	if v.Call.NumArgs != 1 || !v.Operand(1).IsConst(ssa.ConstFloat) || v.Operand(1).Type != v.Type || p.ed.Attrs.Has(ssa.AttrStrictFP) {
		return nil
	}
	var name string
	switch {
	case p.ed.LibraryCall(v) == ssa.LibraryElementary:
		name = strings.TrimSuffix(v.Call.Callee.Name, "f")
	case v.Is(ssa.IntrinsicLibm) && !v.Call.Fixed:
		name = v.IntrinsicName()
	default:
		return nil
	}
	for _, known := range knownValues {
		if v.Operand(1) == p.ed.FloatNumber(v.Type, known.at) && slices.Contains(strings.Fields(known.names), name) {
			return p.ed.FloatNumber(v.Type, known.is)
		}
	}
	return nil
}
