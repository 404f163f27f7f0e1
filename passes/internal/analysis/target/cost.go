package target

import "github.com/llopt/llopt/llirext/ssa"

// Cost estimates what the code generator makes of one instruction.
type Cost struct {
	// Size counts machine instructions.
	Size int
	// Time is the cycles until the result is ready.
	Time int
	// Bytes is the x86-64 code that goes when a copy of the instruction does. A test holds it against llc.
	Bytes int
}

// The rows of the table.
var (
	free      = Cost{}
	folded    = Cost{Size: 1, Time: 1} // it is often part of its user, or is moved back there
	simple    = Cost{1, 1, 2}
	choice    = Cost{1, 1, 4}
	multiply  = Cost{1, 3, 3}
	divide    = Cost{1, 20, 8}
	floating  = Cost{1, 4, 4}
	access    = Cost{1, 4, 4}
	extreme   = Cost{2, 2, 4}
	intrinsic = Cost{1, 8, 4}
	transfer  = Cost{3, 8, 4} // a memset or memcpy of a constant size
	// call is without the arguments. It counts the registers that the caller must save.
	call = Cost{6, 25, 7}
)

// Cost returns that of an instruction.
func (t *Target) Cost(v *ssa.Value) Cost {
	c := t.row(v)
	if v.Op.IsBinary() && c.Bytes > 0 {
		c.Bytes += immediateBytes(v.Operand(1))
	}
	if width := v.Type.Bits; v.Type.Kind == ssa.IntType && width > t.RegisterBits && v.Call == nil {
		c.Size *= int((width + t.RegisterBits - 1) / t.RegisterBits)
	}
	return c
}

// Size is that part of [Target.Cost].
func (t *Target) Size(v *ssa.Value) int { return t.Cost(v).Size }

// Latency returns the cycles for which an instruction delays a chain of them. Only the addend of fmuladd is likely to be on one.
func (t *Target) Latency(v *ssa.Value) int {
	if v.IntrinsicName() == "fmuladd" {
		return floating.Time
	}
	return t.row(v).Time
}

// SizeOf adds up the sizes of some blocks.
func (t *Target) SizeOf(blocks []*ssa.Block) (size int) {
	for _, b := range blocks {
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			size += t.Size(v)
		}
	}
	return size
}

// Folds reports whether an instruction costs about nothing where it stands: it is part of its user, or sets the flags for it.
func (t *Target) Folds(v *ssa.Value) bool { return t.row(v).Bytes == 0 }

func (t *Target) row(v *ssa.Value) Cost {
	switch v.Op {
	case ssa.OpPhi, ssa.OpBr, ssa.OpRet, ssa.OpUnreachable, ssa.OpAlloca, ssa.OpBitCast, ssa.OpPtrToInt, ssa.OpIntToPtr,
		ssa.OpTrunc, ssa.OpFreeze, ssa.OpExtractValue, ssa.OpInsertValue:
		return free
	case ssa.OpGEP:
		if isAddressingMode(v) {
			return free
		}
		return folded
	case ssa.OpICmp, ssa.OpFCmp, ssa.OpZExt, ssa.OpSExt, ssa.OpSIToFP, ssa.OpUIToFP, ssa.OpPtrToAddr, ssa.OpAddrSpaceCast:
		return folded
	case ssa.OpSwitch:
		const tableOverhead = 4
		cases := v.NumOperands() - 1
		return Cost{min(2*cases, tableOverhead+cases), 2, 0}
	case ssa.OpSelect:
		return choice
	case ssa.OpMul:
		return multiply
	case ssa.OpUDiv, ssa.OpSDiv, ssa.OpURem, ssa.OpSRem:
		if v.Operand(1).Const != nil { // it becomes a multiplication and shifts
			return Cost{1, divide.Time / 2, simple.Bytes}
		}
		return divide
	case ssa.OpFDiv, ssa.OpFRem:
		return Cost{1, divide.Time, floating.Bytes}
	case ssa.OpLoad, ssa.OpStore:
		return access
	case ssa.OpCall, ssa.OpInvoke, ssa.OpCallBr:
		return callCost(v)
	}
	if v.Op.IsFloating() {
		return floating
	}
	return simple
}

// BecomesCall reports whether the code generator makes a call of an instruction. It also does so of the
// intrinsics of libm, and of a memset or memcpy whose length is not a constant.
func BecomesCall(v *ssa.Value) bool {
	if v.Call == nil {
		return false
	}
	id := v.Call.Intrinsic
	return id == ssa.NotIntrinsic || id == ssa.IntrinsicLibm || id.IsTransfer() && v.Operand(3).Const == nil
}

func callCost(v *ssa.Value) Cost {
	id := v.Call.Intrinsic
	_, isExtreme := id.Extreme()
	switch {
	case BecomesCall(v):
		return Cost{call.Size + int(v.Call.NumArgs), call.Time, call.Bytes}
	case id.IsTransfer():
		return transfer
	case isExtreme || id == ssa.IntrinsicAbs:
		return extreme
	case id.IsArithmetic() || id == ssa.IntrinsicOther:
		return intrinsic
	}
	return free // it only tells the optimizer something
}

// isAddressingMode reports whether a getelementptr adds a constant, or is part of the few accesses that use it.
func isAddressingMode(gep *ssa.Value) bool {
	const mostUsers = 4
	isConstant := true
	for i := 1; i < gep.NumOperands(); i++ {
		isConstant = isConstant && gep.Operand(i).Const != nil
	}
	if isConstant {
		return true
	}
	users := 0
	for u := range gep.Uses() {
		users++
		if op := u.User().Op; users > mostUsers || op != ssa.OpLoad && op != ssa.OpStore && op != ssa.OpGEP {
			return false
		}
	}
	return true
}

func immediateBytes(x *ssa.Value) int {
	if _, ok := x.Int(); !ok {
		return 0
	}
	if n := x.Const.Signed(); n != int64(int8(n)) {
		return 3
	}
	return 1
}
