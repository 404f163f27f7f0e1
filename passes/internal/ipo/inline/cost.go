package inline

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/evaluate"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

// promotionBonus is what a caller is taken to save on its own accesses to a stack slot that no longer escapes.
const promotionBonus = 8

// slotSavings counts the accesses through a parameter, which go if it is a stack slot that
// can be promoted. It returns 0 if a use would keep the slot in memory.
func slotSavings(walker *pointer.Walker, param *ssa.Value) (saved int) {
	for u := range walker.Uses(param, pointer.Offsets) {
		switch user := u.User(); {
		case u.Has(pointer.Offsets):
			if _, constant := linear.ConstantOffsets(user); !constant {
				return 0
			}
		case u.Has(pointer.Marks), u.Has(pointer.Transfers) && user.Operand(3).Const != nil:
		case u.Only(pointer.Reads | pointer.Writes | pointer.Atomic), u.Has(pointer.Compares):
			saved++
		default:
			return 0
		}
	}
	return saved
}

// estimator works out what a callee costs at one call.
type estimator struct {
	target *target.Target
	// loopsGrow is set unless the caller is to be small. There a loop gets larger only if a hint asks.
	loopsGrow bool
	values    evaluate.Evaluator
	queued    []bool // by the ID of a block of the callee
	blocks    []*ssa.Block
}

// cost returns by how much inlining a call would grow its function. Past a limit it may return any greater number.
func (e *estimator) cost(caller *ssa.Func, call *ssa.Value, callee *program.Candidate, limit int) int {
	saved, folds := e.target.Size(call), false
	for i, param := range callee.Body.Args {
		arg := call.Operand(i + 1)
		folds = folds || arg.Const != nil && param.IsUsed()
		if callee.SlotSavings[i] > 0 && linear.Strip(linear.AsWritten{}, arg).Base.Op == ssa.OpAlloca {
			saved += callee.SlotSavings[i] + promotionBonus
		}
	}
	if !folds || callee.Cost <= saved && len(callee.Kernels) == 0 {
		return e.withLoops(callee.Cost-saved, len(callee.Kernels))
	}
	e.values.Start(caller, callee.Body, nil)
	for i, param := range callee.Body.Args {
		if arg := call.Operand(i + 1); arg.Const != nil && arg.Type == param.Type {
			e.values.Bind(param, evaluate.Known{Base: arg})
		}
	}
	cost, kernels := e.walk(callee.Body, limit+saved), 0
	for _, header := range callee.Kernels {
		if e.queued[header.ID] {
			kernels++
		}
	}
	return e.withLoops(cost-saved, kernels)
}

// withLoops adds to a cost that of the copied loops, if they may grow. What the call saves does not pay for them.
func (e *estimator) withLoops(cost, kernels int) int {
	if kernels == 0 || !e.loopsGrow {
		return cost
	}
	return max(cost, 0) + loopCost*kernels
}

// walk adds up what is left of the blocks that can still be reached.
func (e *estimator) walk(callee *ssa.Func, limit int) (cost int) {
	const indirectCallBonus = 20 // the call becomes direct, and may be inlined in turn
	e.queued, e.blocks = slab.Zeroed(e.queued, callee.NumBlocks()), e.blocks[:0]
	e.enqueue(callee.Entry())
	for i := 0; i < len(e.blocks) && cost <= limit; i++ {
		b := e.blocks[i]
		for v := b.FirstNonPhi(); v != b.Term(); v = v.Next() {
			if !e.values.Execute(v) {
				cost += e.target.Size(v)
			}
			if v.Call != nil && v.Operand(0).Const == nil && e.values.Value(v.Operand(0)).Const != nil {
				cost -= indirectCallBonus
			}
		}
		if way := e.values.Taken(b); way >= 0 {
			e.enqueue(b.Succs[way].Block)
			continue
		}
		cost += e.target.Size(b.Term())
		for _, out := range b.Succs {
			e.enqueue(out.Block)
		}
	}
	return cost
}

func (e *estimator) enqueue(b *ssa.Block) {
	if !e.queued[b.ID] {
		e.queued[b.ID], e.blocks = true, append(e.blocks, b)
	}
}
