package inline

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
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

// estimator works out what a callee costs at one call. It only reads the callee, whose constants it makes anew in the caller.
type estimator struct {
	caller *ssa.Func
	target *target.Target
	simp   simplify.Simplifier
	known  []*ssa.Value // by the ID of a value of the callee: the constant that it is here
	queued []bool       // by the ID of a block of the callee
	blocks []*ssa.Block
	args   []*ssa.Value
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
	if !folds || callee.Cost <= saved {
		return callee.Cost - saved
	}
	e.caller, e.known = caller, slab.Zeroed(e.known, callee.Body.NumValues())
	e.simp.Reset(caller, nil)
	for i, param := range callee.Body.Args {
		if arg := call.Operand(i + 1); arg.Const != nil && arg.Type == param.Type {
			e.known[param.ID] = arg
		}
	}
	return e.walk(callee.Body, limit+saved) - saved
}

// walk adds up what is left of the blocks that can still be reached.
func (e *estimator) walk(callee *ssa.Func, limit int) (cost int) {
	const indirectCallBonus = 20 // the call becomes direct, and may be inlined in turn
	e.queued, e.blocks = slab.Zeroed(e.queued, callee.NumBlocks()), e.blocks[:0]
	e.enqueue(callee.Entry())
	for i := 0; i < len(e.blocks) && cost <= limit; i++ {
		b := e.blocks[i]
		for v := b.FirstNonPhi(); v != b.Term(); v = v.Next() {
			if !e.folds(v) {
				cost += e.target.Size(v)
			}
			if v.Call != nil && e.known[v.Operand(0).ID] != nil {
				cost -= indirectCallBonus
			}
		}
		if taken := e.taken(b); taken != nil {
			e.enqueue(taken)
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

// folds reports whether an instruction becomes a constant, and notes that.
func (e *estimator) folds(v *ssa.Value) bool {
	if !v.Op.IsBinary() && !v.Op.IsCast() && v.Op != ssa.OpSelect {
		return false
	}
	learnt := false
	for i := range v.NumOperands() {
		x := v.Operand(i)
		if e.known[x.ID] == nil && x.Const == nil {
			return v.Op == ssa.OpSelect && i > 0
		}
		learnt = learnt || x.Const == nil
	}
	if !learnt {
		return false
	}
	e.args = e.args[:0]
	for i := range v.NumOperands() {
		x := e.known[v.Operand(i).ID]
		if x == nil {
			x = e.caller.Const(v.Operand(i).Const)
		}
		e.args = append(e.args, x)
	}
	expr := simplify.Like(v, e.args)
	e.known[v.ID] = e.simp.Simplify(&expr)
	return e.known[v.ID] != nil
}

// taken returns the one block that b goes on to here, or nil.
func (e *estimator) taken(b *ssa.Block) *ssa.Block {
	term := b.Term()
	if term.Op != ssa.OpCondBr && term.Op != ssa.OpSwitch || e.known[term.Operand(0).ID] == nil {
		return nil
	}
	n, ok := e.known[term.Operand(0).ID].Int()
	switch {
	case !ok:
		return nil
	case term.Op == ssa.OpCondBr:
		return b.Succs[1-n].Block
	}
	for i := 1; i < len(b.Succs); i++ {
		if value, _ := term.Operand(i).Int(); value == n {
			return b.Succs[i].Block
		}
	}
	return b.Succs[0].Block
}
