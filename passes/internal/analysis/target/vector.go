package target

import (
	"math/bits"

	"github.com/llopt/llopt/llirext/ssa"
)

// Vectors is a processor's vector unit. Its costs count simple micro-operations, of which about [IssueWidth] start in a cycle.
// A vector that is wider than a register costs as much as the registers that it fills. One lane means scalar code.
type Vectors struct {
	// Bits is the width of the registers that code should use, or 0 if it should use none.
	Bits int64
	set  instructionSet
}

// IssueWidth converts cycles to micro-operations.
const IssueWidth = 3

// instructionSet is in the order in which x86 grew.
type instructionSet uint8

const (
	sse2 instructionSet = iota
	// sse4 also stands for NEON and simd128, which have about the same operations.
	sse4
	avx
	avx2
	avx512
)

// The x86 processors, by the start of their names, that have SSE4.2 and no AVX; AVX and no AVX2; and 512 bits at full speed.
const (
	cpusOfSSE4    = "x86-64-v2 nehalem corei7 westmere silvermont slm goldmont tremont"
	cpusOfAVX     = "sandybridge ivybridge corei7-avx core-avx-i btver2 bdver1 bdver2 bdver3"
	cpusOfFast512 = "znver4 znver5"
)

// VectorsOf returns the vector unit that a function's own code may use.
func (t *Target) VectorsOf(f *ssa.Func) Vectors {
	u := Vectors{Bits: t.VectorBits(), set: sse4}
	switch {
	case f.Attrs.Has(ssa.AttrNoImplicitFloat) || attribute(f, `"use-soft-float"`) == `"true"`:
		return Vectors{}
	case t.Arch != X86 && t.Arch != X86_64:
	case u.Bits == 512:
		u.set = avx512
		if !t.isAmong(cpusOfFast512) && attribute(f, `"prefer-vector-width"`) != `"512"` {
			u.Bits = 256 // the others slow down for the full width
		}
	case u.Bits == 256 && !t.Has("-avx2") && (t.Has("+avx2") || t.isAmong(cpusOf256+" "+cpusOf512) && !t.isAmong(cpusOfAVX)):
		u.set = avx2
	case u.Bits == 256:
		u.set = avx
	case t.Has("-sse4.1") || !t.hasAny("+sse4.") && !t.isAmong(cpusOfSSE4):
		u.set = sse2
	}
	if u.Bits > 128 && attribute(f, `"prefer-vector-width"`) == `"128"` {
		u.Bits = 128
	}
	return u
}

func attribute(f *ssa.Func, name string) string {
	a, _ := f.Written.Func.Find(name)
	return a.Value
}

// Shape is some lanes of a width.
type Shape struct{ Bits, Lanes int64 }

// WidestBits returns the width of the lanes that an instruction works on: for a compare, a conversion or a store, that of its wider side.
func WidestBits(v *ssa.Value) int64 {
	if v.Op.IsCast() || v.Op.IsCompare() || v.Op == ssa.OpStore {
		return max(v.Type.Bits, v.Operand(0).Type.Bits)
	}
	return v.Type.Bits
}

// Registers returns how many a vector fills.
func (u Vectors) Registers(s Shape) int { return int((s.Bits*s.Lanes + u.Bits - 1) / u.Bits) }

// from returns one cost for the instruction sets from some on, and another for the older.
func (u Vectors) from(set instructionSet, cost, older int) int {
	if u.set >= set {
		return cost
	}
	return older
}

// libraryCall is the cost of what becomes a call, for one lane.
const libraryCall = 40

// Operation returns the cost of doing what an instruction does, on lanes of a shape. For a compare or a conversion, that is the shape of
// the wider side. It is not for accesses.
func (u Vectors) Operation(v *ssa.Value, s Shape) int {
	scalar, vector := u.rowOf(v, s.Bits)
	switch {
	case s.Lanes == 1:
		return scalar
	case vector == laneByLane:
		return (scalar + 1 + v.NumOperands()) * int(s.Lanes)
	case u.set == avx && v.Type.Kind == ssa.IntType && s.Bits*s.Lanes >= u.Bits: // it works on each half
		vector = 2*vector + 1
	}
	return vector * u.Registers(s)
}

// laneByLane stands for the cost of an operation that has no vector instruction.
const laneByLane = -1

// rowOf returns the cost of an operation on a scalar of some bits, and on one register of those.
func (u Vectors) rowOf(v *ssa.Value, width int64) (scalar, vector int) {
	byWidth := func(of8, of16, of32, of64 int) int {
		return [...]int{of8, of16, of32, of64}[min(max(bits.Len64(uint64(width))-4, 0), 3)]
	}
	switch v.Op {
	case ssa.OpBitCast, ssa.OpFreeze, ssa.OpPhi, ssa.OpPtrToInt, ssa.OpIntToPtr, ssa.OpTrunc, ssa.OpZExt, ssa.OpSExt, ssa.OpExtractValue:
		return 0, 0 // but see Resize
	case ssa.OpGEP:
		return 0, 2 * (v.NumOperands() - 1)
	case ssa.OpMul:
		return 1, byWidth(6, 1, u.from(sse4, 2, 6), u.from(avx512, 3, 8))
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		if v.Op == ssa.OpAShr && width == 64 && u.set < avx512 {
			return 1, 4
		} else if by := v.Operand(1); by.Const != nil || by.Block != v.Block {
			return 1, byWidth(3, 1, 1, 1)
		}
		return 2, u.Shift(Shape{width, 1})
	case ssa.OpUDiv, ssa.OpSDiv, ssa.OpURem, ssa.OpSRem:
		return u.division(v, byWidth(10, 4, u.from(sse4, 8, 12), laneByLane))
	case ssa.OpFDiv:
		return byWidth(0, 0, 9, 13), byWidth(0, 0, 10, 14)
	case ssa.OpFRem:
		return libraryCall, laneByLane
	case ssa.OpICmp:
		if v.Pred == ssa.PredEQ || v.Pred&ssa.PredSigned != 0 {
			return 1, byWidth(1, 1, 1, u.from(sse4, 1, 6))
		}
		return 1, u.from(avx512, 1, byWidth(2, 2, 2, u.from(sse4, 3, 7)))
	case ssa.OpSelect:
		if v.Type.Kind == ssa.FloatType { // scalar code also takes a blend, or a branch
			return 2, u.Blend()
		}
		return 1, u.Blend()
	case ssa.OpSIToFP, ssa.OpFPToSI, ssa.OpUIToFP, ssa.OpFPToUI:
		return u.conversion(v)
	case ssa.OpCall:
		return u.intrinsic(v, byWidth)
	}
	return 1, 1
}

// division is given the cost of a division by multiplying.
func (u Vectors) division(v *ssa.Value, byMultiplying int) (scalar, vector int) {
	switch divisor, constant := v.Operand(1).Int(); {
	case !constant:
		return 20, laneByLane
	case divisor&(divisor-1) == 0:
		return 4, 4
	case byMultiplying != laneByLane && (v.Op == ssa.OpURem || v.Op == ssa.OpSRem):
		return 6, byMultiplying + 4
	}
	return 4, byMultiplying
}

func (u Vectors) conversion(v *ssa.Value) (scalar, vector int) {
	integer := v.Type
	if integer.Kind != ssa.IntType {
		integer = v.Operand(0).Type
	}
	isUnsigned := (v.Op == ssa.OpUIToFP || v.Op == ssa.OpFPToUI) && v.Flags&ssa.FlagNNeg == 0
	switch {
	case u.set == avx512:
		return 2, 1
	case integer.Bits == 64:
		return 2, laneByLane
	case integer.Bits == 32 && isUnsigned:
		return 2, 6
	}
	return 2, 2
}

func (u Vectors) intrinsic(v *ssa.Value, byWidth func(of8, of16, of32, of64 int) int) (scalar, vector int) {
	switch v.IntrinsicName() {
	case "fabs":
		return 1, 1
	case "fmuladd":
		return u.from(avx2, 1, 2), u.from(avx2, 1, 2)
	case "fma":
		return u.from(avx2, 1, libraryCall), u.from(avx2, 1, laneByLane)
	case "sqrt":
		return byWidth(0, 0, 14, 24), byWidth(0, 0, 15, 25)
	case "floor", "ceil", "trunc", "rint", "nearbyint", "roundeven", "round":
		return u.from(sse4, 2, libraryCall/2), u.from(sse4, 2, laneByLane)
	case "smin", "smax", "umin", "umax", "abs":
		return 2, u.from(avx512, 1, byWidth(u.from(sse4, 1, 2), u.from(sse4, 1, 2), u.from(sse4, 1, 4), u.from(sse4, 3, 9)))
	case "uadd.sat", "usub.sat":
		return 3, byWidth(1, 1, u.from(sse4, 2, 5), 8)
	case "sadd.sat", "ssub.sat":
		return 3, byWidth(1, 1, 6, 10)
	case "ctpop":
		return u.from(sse4, 1, 14), u.from(sse4, 9, 14)
	case "ctlz", "cttz", "bitreverse":
		return 3, 20
	case "bswap":
		return 1, u.from(sse4, 1, 7)
	case "fshl", "fshr":
		if v.Operand(3).Const != nil {
			return 1, u.from(avx512, 1, 3)
		}
		return 2, u.from(avx2, 6, 20)
	case "copysign", "minnum", "maxnum", "minimum", "maximum":
		return 4, 4
	case "":
		return libraryCall, laneByLane
	}
	return 2, laneByLane
}

// Shift returns the cost of shifting each lane by an amount of its own.
func (u Vectors) Shift(s Shape) int {
	const emulated = 10
	switch s.Bits {
	case 64:
		return u.from(avx2, 1, 4) * u.Registers(s)
	case 32:
		return u.from(avx2, 1, emulated) * u.Registers(s)
	case 16:
		return u.from(avx512, 1, emulated) * u.Registers(s)
	}
	return emulated * u.Registers(s)
}

// Blend is the cost of choosing, lane by lane, between two registers.
func (u Vectors) Blend() int { return u.from(sse4, 1, 3) }

// Resize returns the cost of extending or truncating some lanes of integers.
func (u Vectors) Resize(from Shape, to int64) (cost int) {
	if from.Bits < to && u.set >= sse4 {
		return u.Registers(Shape{to, from.Lanes})
	}
	for width := max(from.Bits, to); width > max(min(from.Bits, to), 8); width /= 2 {
		cost += u.Registers(Shape{width, from.Lanes})
	}
	return cost
}

// Lane returns the cost of moving one lane of some bits into a vector, or out of it.
func (u Vectors) Lane(width int64) int {
	if width < 16 || width == 32 {
		return u.from(sse4, 2, 3)
	}
	return 2
}

// Permute returns the cost of putting the lanes of a vector in another order.
func (u Vectors) Permute(s Shape) int {
	if s.Bits < 32 {
		return u.from(sse4, 2, 4*int(16/max(s.Bits, 8))) * u.Registers(s)
	}
	return u.Registers(s)
}

// Interleave returns the cost of taking one vector of a shape out of memory where each of its lanes is one in a stride, or of putting it in.
func (u Vectors) Interleave(s Shape, stride int64) int {
	each := int(stride) - 1
	switch isPowerOfTwo := stride&(stride-1) == 0; {
	case s.Bits == 64:
		each = 1
	case s.Bits < 32 && u.set == sse2 && !isPowerOfTwo: // there is no shuffle of bytes
		each = int(stride * 64 / s.Bits)
	case s.Bits < 32:
		each = 2*int(stride) - 1
	}
	if s.Bits*s.Lanes > 128 && u.Bits > 128 { // lanes must cross between the halves
		each += (each + 1) / 2
	}
	return each * u.Registers(s)
}

// Masked returns the cost of loading or storing only some lanes.
func (u Vectors) Masked(s Shape, stores bool) int {
	const testAndMove = 6
	switch {
	case u.set == avx512:
		return u.Registers(s)
	case u.set < avx || s.Bits < 32:
		return testAndMove * int(s.Lanes)
	case stores:
		return 8 * u.Registers(s)
	}
	return 2 * u.Registers(s)
}
