package simplify

import (
	"math"

	"github.com/llopt/llopt/llirext/ssa"
)

// foldFloatIntrinsic evaluates an intrinsic whose result IEEE 754 defines exactly. The others, such as sin, are the C library's to round.
func (s *Simplifier) foldFloatIntrinsic(e *Expr) *ssa.Value {
	var x [3]float64
	args := e.Args[1:]
	if len(args) == 0 || len(args) > len(x) || s.F.Attrs.Has(ssa.AttrStrictFP) {
		return nil
	}
	for i, arg := range args {
		if !arg.IsConst(ssa.ConstFloat) || isTiny(arg.Const.Float(), arg.Type) || math.IsNaN(arg.Const.Float()) {
			return nil
		}
		x[i] = arg.Const.Float()
	}
	result := math.NaN() // which s.float does not fold
	switch e.Inst.IntrinsicName() {
	case "fabs":
		result = math.Abs(x[0])
	case "sqrt":
		result = math.Sqrt(x[0])
	case "floor":
		result = math.Floor(x[0])
	case "ceil":
		result = math.Ceil(x[0])
	case "trunc":
		result = math.Trunc(x[0])
	case "round":
		result = math.Round(x[0])
	case "roundeven", "rint", "nearbyint":
		result = math.RoundToEven(x[0])
	case "copysign":
		result = math.Copysign(x[0], x[1])
	case "minnum", "minimum":
		result = min(x[0], x[1])
	case "maxnum", "maximum":
		result = max(x[0], x[1])
	case "fma", "fmuladd":
		result = exactMultiplyAdd(x[0], x[1], x[2], e.Type)
	}
	return s.float(e.Type, result)
}

// exactMultiplyAdd returns x * y + z if the product needs no rounding, so that it is the same fused or not. Otherwise it returns NaN.
func exactMultiplyAdd(x, y, z float64, t *ssa.Type) float64 {
	const underflows = 0x1p-900 // below this, the error of a product may itself round to zero
	product := float64(x * y)
	isExact := math.FMA(x, y, -product) == 0 && (math.Abs(product) > underflows || x == 0 || y == 0)
	if !isExact || t.Bits == 32 && (float64(float32(product)) != product || isTiny(product, t)) {
		return math.NaN()
	}
	return product + z
}
