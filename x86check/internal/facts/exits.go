package facts

import (
	"math"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/x86check/internal/flow"
)

// exits is what the branches that leave a loop tell about its count.
type exits struct {
	// limit is the most iterations that they allow, which may be infinite.
	limit float64
	// stride is the step of a counter that runs until it equals its bound, or 1. Unrolling and
	// vectorizing make such counters, where a program would write i < n.
	stride float64
	// remainderOf is the factor of the unrolled loop whose leftover iterations this one does, or 0.
	remainderOf float64
	// fromZero is set if a counter starts at 0, as that of a vector loop does and that of its remainder does not.
	fromZero bool
}

func (f function) readExits(loop *flow.Loop) exits {
	all := exits{limit: math.Inf(1), stride: 1}
	for _, node := range loop.Nodes {
		condition, staysIfTrue := f.exitCondition(loop, f.blocks[node])
		if condition == nil {
			continue
		}
		if f.isFirstTimeFlag(loop, condition) {
			all.limit = min(all.limit, 2)
		}
		test, ok := f.exitTest(loop, f.blocks[node], condition, staysIfTrue)
		if !ok {
			continue
		}
		all.limit = min(all.limit, test.limit())
		all.fromZero = all.fromZero || test.start.IsZero()
		if condition.Pred.IsEquality() {
			all.stride = max(all.stride, math.Abs(float64(test.step)))
			all.remainderOf = max(all.remainderOf, test.remainderOf())
		}
	}
	return all
}

// exitTest is the comparison of a loop's counter with a bound, by which the loop may be left.
type exitTest struct {
	start, bound *ssa.Value
	step         int64
	// inclusive is set if the body also runs with the counter at the bound.
	inclusive bool
	// extra is 1 if the body has already run when the counter's first value is tested.
	extra float64
}

// exitCondition returns the condition by which a block leaves a loop or stays in it, or nil.
func (f function) exitCondition(loop *flow.Loop, block *ssa.Block) (condition *ssa.Value, staysIfTrue bool) {
	if block.Term().Op != ssa.OpCondBr {
		return nil, false
	}
	staysIfTrue = f.contains(loop, block.Succs[0].Block)
	if staysIfTrue == f.contains(loop, block.Succs[1].Block) {
		return nil, false
	}
	return block.Term().Operand(0), staysIfTrue
}

// isFirstTimeFlag reports whether a condition is one constant in a loop's first iteration and
// another in the second. That is what becomes of a counter that stops at two.
func (f function) isFirstTimeFlag(loop *flow.Loop, condition *ssa.Value) bool {
	if condition.Op != ssa.OpPhi || condition.Block != f.blocks[loop.Header] || condition.NumOperands() != 2 {
		return false
	}
	first, isFirstKnown := constant(condition.Operand(0))
	second, isSecondKnown := constant(condition.Operand(1))
	return isFirstKnown && isSecondKnown && first != second
}

// exitTest returns the test that a block's exit condition is, if it is one.
func (f function) exitTest(loop *flow.Loop, block *ssa.Block, compare *ssa.Value, staysIfTrue bool) (exitTest, bool) {
	if compare.Op != ssa.OpICmp {
		return exitTest{}, false
	}
	for side := range 2 {
		tested := withoutCasts(compare.Operand(side))
		phi, _ := splitOffset(tested)
		if phi.Op != ssa.OpPhi || phi.Block != f.blocks[loop.Header] {
			continue
		}
		test := exitTest{bound: withoutCasts(compare.Operand(1 - side))}
		test.start, test.step = f.induction(loop, phi)
		if test.step == 0 {
			continue
		}
		test.inclusive = (compare.Pred&ssa.PredEQ != 0) == staysIfTrue
		isLatch := block.Succs[0].Block == phi.Block || block.Succs[1].Block == phi.Block
		if isLatch && tested == phi {
			test.extra = 1
		}
		return test, true
	}
	return exitTest{}, false
}

// induction returns the first value of a phi in a loop's header, and the constant that each
// iteration adds to it. The step is 0 if there is no such constant.
// Unlike package affine it takes a loop as llc gets it, with any number of edges into the header, and ignores wrapping.
func (f function) induction(loop *flow.Loop, phi *ssa.Value) (start *ssa.Value, step int64) {
	for i, edge := range phi.Block.Preds {
		if !f.contains(loop, edge.Block) {
			start = phi.Operand(i)
			continue
		}
		base, offset := splitOffset(phi.Operand(i))
		if base != phi || step != 0 && offset != step {
			return nil, 0
		}
		step = offset
	}
	if start == nil {
		return nil, 0
	}
	return start, step
}

// limit returns the most iterations that the test allows, which is infinite if it is not known.
func (t exitTest) limit() float64 {
	from, isStartKnown := constant(t.start)
	to, isBoundKnown := constant(t.bound)
	steps := (float64(to) - float64(from)) / float64(t.step)
	switch {
	case !isStartKnown || !isBoundKnown || steps < 0:
		return math.Inf(1)
	case t.inclusive:
		return math.Floor(steps) + 1 + t.extra
	}
	return max(math.Ceil(steps)+t.extra, 1)
}

// remainderOf returns 8 for a counter that runs between 0 and n & 7, and 0 for other counters.
func (t exitTest) remainderOf() float64 {
	const largestUnrolling = 16 // A wider mask is more likely the program's own.
	zero, other := t.start, t.bound
	if t.step < 0 {
		zero, other = other, zero
	}
	if !zero.IsZero() || other.Op != ssa.OpAnd {
		return 0
	}
	mask, ok := constant(other.Operand(1))
	if !ok || mask <= 0 || mask >= largestUnrolling {
		return 0
	}
	return float64(mask + 1)
}

// splitOffset writes an integer as another plus a constant.
func splitOffset(v *ssa.Value) (base *ssa.Value, offset int64) {
	const longestChain = 64 // Unreachable code may add to itself.
	for range longestChain {
		v = withoutCasts(v)
		from, term, _ := linear.Addend(linear.AsWritten{}, v)
		if from == v {
			break
		}
		v, offset = from, offset+term
	}
	return v, offset
}

func withoutCasts(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.OpTrunc || v.Op == ssa.OpZExt || v.Op == ssa.OpSExt {
		return v.Operand(0)
	}
	return v
}

func constant(v *ssa.Value) (int64, bool) {
	if _, ok := v.Int(); !ok {
		return 0, false
	}
	return v.Const.Signed(), true
}
