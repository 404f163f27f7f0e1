// Package lowerexpect turns llvm.expect into branch weights.
//
//	%e = call i64 @llvm.expect.i64(i64 %x, i64 0)
//	%c = icmp ne i64 %e, 0                   %c = icmp ne i64 %x, 0
//	br i1 %c, label %a, label %b             br i1 %c, label %a, label %b, !prof !{!"branch_weights", i32 1, i32 2000}
//
// It supposes that the call yields the expected value, and folds what uses it until it comes to a branch, a
// switch or a select. Weights that are already there stay, since they may have been measured.
package lowerexpect

import (
	"math"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/evaluate"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed     *edit.Editor
	values evaluate.Evaluator
	hint   *ssa.Value // the call that is being lowered
}

// maxSteps bounds the casts and compares between a hint and what it speaks of.
const maxSteps = 6

// Run lowers the hints of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed = ed
	for v := range ed.Instructions() {
		if !v.Is(ssa.IntrinsicExpect) || v.Op != ssa.OpCall || v.Operand(1) == v {
			continue
		}
		p.hint = v
		if expected := v.Operand(2); expected.IsConst(ssa.ConstInt) {
			p.weighUsers(v, expected, maxSteps)
			p.weighInputs(v.Operand(1), expected)
		}
		ed.Replace(v, v.Operand(1))
		ed.Removal(v, "branch weights stand for the hint")
		ed.Remove(v)
	}
}

// weighUsers weighs the choices that v decides, given the constant that it is likely to be.
func (p *Pass) weighUsers(v, likely *ssa.Value, steps int) {
	for u := range v.Uses() {
		user := u.User()
		switch {
		case user.Op == ssa.OpCondBr, user.Op == ssa.OpSwitch:
			p.weigh(user, len(user.Block.Succs), user.Block.Way(likely))
		case user.Op == ssa.OpSelect && u.Is(0):
			p.weigh(user, 2, int(1-likely.Const.Bits))
		case steps > 0:
			if result := p.fold(user, v, likely); result != nil {
				p.weighUsers(user, result, steps-1)
			}
		}
	}
}

// fold returns the integer that an instruction yields if its operand x is a constant, or nil.
func (p *Pass) fold(v, x, constant *ssa.Value) *ssa.Value {
	p.values.Start(p.ed.Func, p.ed.Func, nil)
	p.values.Bind(x, evaluate.Known{Base: constant})
	if p.values.Execute(v) && p.values.Value(v).IsConst(ssa.ConstInt) {
		return p.values.Value(v)
	}
	return nil
}

// weighInputs handles a hint on a && b or a || b, which is a phi. A branch that gives it an unexpected constant is unlikely.
func (p *Pass) weighInputs(x, expected *ssa.Value) {
	var chain []*ssa.Value // from the hint's operand back to the phi
	for len(chain) < maxSteps && (x.Op.IsCast() || x.Op.IsBinary() && x.Operand(1).Const != nil) {
		chain = append(chain, x)
		x = x.Operand(0)
	}
	if x.Op != ssa.OpPhi {
		return
	}
	for i, in := range x.Block.Preds {
		result := x.Operand(i)
		for _, step := range slices.Backward(chain) {
			if result != nil {
				result = p.fold(step, step.Operand(0), result)
			}
		}
		if result == nil || !result.IsConst(ssa.ConstInt) || result == expected {
			continue
		}
		if in.Block.Term().Op == ssa.OpBr && len(in.Block.Preds) == 1 {
			in = in.Block.Preds[0]
		}
		if term := in.Block.Term(); term.Op == ssa.OpCondBr {
			p.weigh(term, 2, int(1-in.Index))
		}
	}
}

// The weights for a hint that states no probability. They are those that opt gives.
const likelyWeight, unlikelyWeight uint64 = 2000, 1

// weigh says which of some ways is the likely one.
func (p *Pass) weigh(choice *ssa.Value, ways, likely int) {
	if choice.Has(ssa.MDProf) || ways < 2 || likely < 0 {
		return
	}
	heavy, light := likelyWeight, unlikelyWeight
	if last := p.hint.Operand(int(p.hint.Call.NumArgs)); last.IsConst(ssa.ConstFloat) {
		const whole = math.MaxInt32 - 1
		probability := min(max(last.Const.Float(), 0), 1)
		heavy, light = uint64(probability*whole)+1, uint64((1-probability)*whole/float64(ways-1))+1
	}
	weights := slices.Repeat([]uint64{light}, ways)
	weights[likely] = heavy
	p.ed.SetWeights(choice, weights)
}
