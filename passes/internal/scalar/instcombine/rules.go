package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// rule is one peephole. It returns nil, and makes nothing, if it does not fit an instruction. Otherwise it
// returns what replaces the instruction, the instruction itself if it changed that in place, or [deleted].
type rule struct {
	// name is in the remarks, and names the rule's tests.
	name  string
	apply func(p *Pass, v *ssa.Value) *ssa.Value
	types typeClass
	ops   []ssa.Op
}

// typeClass says which results a rule is for.
type typeClass uint8

const (
	anyType  typeClass = iota
	integers           // scalars of at most 64 bits
	lanes              // also vectors of those, whose constants must be splats
)

func (r *rule) fits(v *ssa.Value) bool {
	return r.types == anyType || v.Type.IsInt() || r.types == lanes && simplify.HasIntLanes(v.Type)
}

func on(ops ...ssa.Op) []ssa.Op { return ops }

var (
	commuting = on(ssa.OpAdd, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpICmp)
	logic     = on(ssa.OpAnd, ssa.OpOr, ssa.OpXor)
	andOr     = on(ssa.OpAnd, ssa.OpOr, ssa.OpSelect)
	extension = on(ssa.OpZExt, ssa.OpSExt)
	icmp      = on(ssa.OpICmp)
	call      = on(ssa.OpCall)
	choice    = on(ssa.OpSelect)
	foldable  = on(ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpUDiv, ssa.OpSDiv, ssa.OpURem, ssa.OpSRem, ssa.OpShl, ssa.OpLShr, ssa.OpAShr,
		ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpICmp, ssa.OpTrunc, ssa.OpZExt, ssa.OpSExt, ssa.OpExtractValue,
		ssa.OpSIToFP, ssa.OpUIToFP, ssa.OpPtrToInt, ssa.OpIntToPtr)
)

// rules are tried in this order. Those that only bring an instruction into its usual form come first, so that the others need know only that.
var rules = []rule{
	{"constant-last", constantLast, anyType, commuting},
	{"sub-constant", subConstant, lanes, on(ssa.OpSub)},
	{"canonical-test", canonicalTest, integers, icmp},

	{"add-chain", addChain, lanes, on(ssa.OpAdd)},
	{"add-across-extension", addAcrossExtension, integers, on(ssa.OpAdd)},
	{"multiply-chain", multiplyChain, lanes, on(ssa.OpMul, ssa.OpShl)},
	{"multiply-quotient", multiplyQuotient, integers, on(ssa.OpMul, ssa.OpShl)},
	{"multiply-by-power-of-two", multiplyByPowerOfTwo, lanes, on(ssa.OpMul)},
	{"multiply-by-bit", multiplyByBit, integers, on(ssa.OpMul)},
	{"pointer-difference", pointerDifference, integers, on(ssa.OpSub)},
	{"remainder-of-quotient", remainderOfQuotient, integers, on(ssa.OpSub)},
	{"regroup-sum", regroupSum, integers, on(ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl, ssa.OpXor)},
	{"divide-product", divideProduct, integers, on(ssa.OpUDiv, ssa.OpSDiv)},
	{"divide-chain", divideChain, integers, on(ssa.OpUDiv, ssa.OpSDiv)},
	{"exact-if-tested", exactIfTested, integers, on(ssa.OpSDiv)},
	{"divide-by-power-of-two", divideByPowerOfTwo, integers, on(ssa.OpUDiv, ssa.OpURem, ssa.OpSDiv)},
	{"unsigned-if-non-negative", unsignedIfNonNegative, integers, on(ssa.OpSDiv, ssa.OpSRem, ssa.OpAShr)},
	{"narrow-division", narrowDivision, integers, on(ssa.OpUDiv, ssa.OpURem)},
	{"shift-chain", shiftChain, lanes, on(ssa.OpLShr, ssa.OpAShr)},
	{"shift-back", shiftBack, lanes, on(ssa.OpShl, ssa.OpLShr, ssa.OpAShr)},
	{"shift-past-constant", shiftPastConstant, integers, on(ssa.OpShl, ssa.OpLShr)},
	{"shift-flag", shiftFlag, integers, on(ssa.OpShl)},

	{"logic-chain", logicChain, lanes, logic},
	{"fold-not", foldNot, integers, on(ssa.OpXor)},
	{"join-ranges", joining(joinRanges), integers, andOr},
	{"join-compares", joining(joinCompares), integers, andOr},
	{"join-mask-tests", joining(joinMaskTests), integers, andOr},
	{"join-zero-tests", joining(joinZeroTests), integers, andOr},
	{"reassemble-bytes", reassembleBytes, integers, on(ssa.OpOr)},
	{"rotate", rotate, integers, on(ssa.OpOr)},
	{"factor-operand", factorOperand, integers, on(ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpAdd, ssa.OpSub)},
	{"drop-unused-bits", dropUnusedBits, integers, on(ssa.OpAnd, ssa.OpOr, ssa.OpShl, ssa.OpLShr, ssa.OpAShr, ssa.OpTrunc)},
	{"narrow-logic", narrowLogic, integers, logic},

	{"cast-of-cast", castOfCast, anyType, on(ssa.OpTrunc, ssa.OpZExt, ssa.OpSExt)},
	{"extend-truncated", extendTruncated, integers, extension},
	{"extend-masked", extendMasked, integers, on(ssa.OpZExt)},
	{"extend-bit-test", extendBitTest, integers, on(ssa.OpZExt)},
	{"extend-non-negative", extendNonNegative, integers, on(ssa.OpSExt)},
	{"narrow-tree", narrowTree, integers, on(ssa.OpTrunc)},
	{"bitcast-chain", bitcastChain, anyType, on(ssa.OpBitCast)},
	{"convert-extended", convertExtended, anyType, on(ssa.OpSIToFP, ssa.OpUIToFP)},

	{"compare-conditions", compareConditions, integers, icmp},
	{"narrow-compare", narrowCompare, integers, icmp},
	{"narrow-range-test", narrowRangeTest, integers, icmp},
	{"widen-compare", widenCompare, integers, icmp},
	{"test-of-sum", testOfSum, integers, icmp},
	{"test-of-invertible", testOfInvertible, integers, icmp},
	{"test-of-exact-quotient", testOfExactQuotient, integers, icmp},
	{"test-of-quotient", testOfQuotient, integers, icmp},
	{"test-of-product", testOfProduct, integers, icmp},
	{"test-of-field", testOfField, integers, icmp},
	{"test-of-mask", testOfMask, integers, icmp},
	{"test-of-least", testOfLeast, integers, icmp},
	{"test-of-remainder", testOfRemainder, integers, icmp},
	{"test-of-extreme", testOfExtreme, integers, icmp},
	{"test-of-three-way", testOfThreeWay, integers, icmp},
	{"cancel-in-compare", cancelInCompare, integers, icmp},
	{"compare-with-addend", compareWithAddend, integers, icmp},
	{"wrap-check-to-test", wrapCheckToTest, integers, icmp},
	{"compare-off-by-one", compareOffByOne, integers, icmp},
	{"division-to-overflow", divisionToOverflow, integers, icmp},
	{"address-of-end", addressOfEnd, anyType, on(ssa.OpICmp, ssa.OpPtrToInt)},
	{"compare-addresses", compareAddresses, integers, icmp},
	{"compare-steps", compareSteps, integers, icmp},
	{"compare-step-with-null", compareStepWithNull, integers, icmp},

	{"select-on-not", selectOnNot, anyType, choice},
	{"select-behind-branch", selectBehindBranch, anyType, choice},
	{"select-to-extension", selectToExtension, integers, choice},
	{"select-to-logical", selectToLogical, integers, choice},
	{"select-to-logic", selectToLogic, integers, choice},
	{"select-to-extreme", selectToExtreme, integers, choice},
	{"select-to-clamp", selectToClamp, integers, choice},
	{"select-to-abs", selectToAbs, integers, choice},
	{"select-to-increment", selectToIncrement, integers, choice},
	{"select-of-same-condition", selectOfSameCondition, anyType, choice},
	{"select-of-select", selectOfSelect, anyType, choice},
	{"select-of-flag", selectOfFlag, integers, choice},
	{"select-to-modulus", selectToModulus, integers, choice},
	{"select-of-alike", selectOfAlike, anyType, choice},
	{"fold-into-select", foldIntoSelect, anyType, foldable},

	{"phi-of-one-value", phiOfOneValue, anyType, on(ssa.OpPhi)},
	{"phi-of-alike", phiOfAlike, anyType, on(ssa.OpPhi)},
	{"fold-into-phi", foldIntoPhi, anyType, foldable},

	{"offset-chain", offsetChain, anyType, on(ssa.OpGEP)},
	{"index-in-bytes", indexInBytes, anyType, on(ssa.OpGEP)},
	{"extract-chain", extractChain, anyType, on(ssa.OpExtractValue)},
	{"overwritten-insert", overwrittenInsert, anyType, on(ssa.OpInsertValue)},
	{"extract-from-source", extractFromSource, anyType, on(ssa.OpExtractElement)},
	{"shuffle-chain", shuffleChain, anyType, on(ssa.OpShuffleVector)},
	{"inserts-to-shuffle", insertsToShuffle, anyType, on(ssa.OpInsertElement)},
	{"unchecked-arithmetic", uncheckedArithmetic, integers, on(ssa.OpExtractValue)},
	{"checked-multiply-by-constant", checkedMultiplyByConstant, integers, on(ssa.OpExtractValue)},
	{"narrow-float", narrowFloat, anyType, on(ssa.OpFPTrunc)},
	{"narrow-float-compare", narrowFloatCompare, anyType, on(ssa.OpFCmp)},
	{"fold-negation", foldNegation, anyType, on(ssa.OpFAdd, ssa.OpFSub, ssa.OpFMul, ssa.OpFDiv)},
	{"divide-by-constant", divideByConstant, anyType, on(ssa.OpFDiv)},
	{"known-value", knownValue, anyType, call},
	{"square-root", squareRoot, anyType, call},
	{"small-power", smallPower, anyType, call},
	{"idle-write", idleWrite, anyType, on(ssa.OpStore, ssa.OpCall)},
	{"small-fill", smallFill, anyType, call},
	{"small-copy", smallCopy, anyType, call},
	{"access-other-type", accessOtherType, anyType, on(ssa.OpStore, ssa.OpBitCast)},
	{"string-length", stringLength, integers, call},
	{"compare-bytes", compareBytes, integers, call},
	{"integer-function", integerFunction, integers, call},
	{"copy-string", copyString, anyType, call},
	{"transfer-to-intrinsic", transferToIntrinsic, anyType, call},
	{"branch-on-not", branchOnNot, anyType, on(ssa.OpCondBr)},
	{"switch-on-operand", switchOnOperand, anyType, on(ssa.OpSwitch)},
}

var rulesByOp = func() (byOp [256][]*rule) {
	for i := range rules {
		for _, op := range rules[i].ops {
			byOp[op] = append(byOp[op], &rules[i])
		}
	}
	return byOp
}()
