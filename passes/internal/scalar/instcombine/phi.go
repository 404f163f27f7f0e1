package instcombine

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// maxInputs bounds the phis that are rebuilt.
const maxInputs = 32

// phi(x, x, undef) => x
func phiOfOneValue(p *Pass, v *ssa.Value) *ssa.Value {
	var only, undef *ssa.Value
	skipped := false
	for i := range v.NumOperands() {
		x := v.Operand(i)
		switch {
		case x == v, x == only:
		case x.IsConst(ssa.ConstPoison):
			skipped = true
		case x.IsConst(ssa.ConstUndef):
			skipped, undef = true, x
		case only != nil:
			return nil
		default:
			only = x
		}
	}
	switch {
	case only == nil || only.Type != v.Type || undef != nil && !poison.Never(p.ed.Func, only):
		return nil
	case skipped && (!p.dom.AvailableAbove(only, v.Block) || only.Const != nil && only.Const.Traps):
		return nil
	}
	return only
}

// newPhi makes a phi beside another, with the inputs that a function gives.
func (p *Pass) newPhi(beside *ssa.Value, t *ssa.Type, input func(i int) *ssa.Value) *ssa.Value {
	phi := p.ed.InsertPhi(beside.Block, t, beside)
	for i := range phi.NumOperands() {
		p.ed.SetOperand(phi, i, input(i))
	}
	p.enqueue(phi)
	return phi
}

// afterPhis makes an instruction for a phi, at the first place in its block where one may stand.
func (p *Pass) afterPhis(phi *ssa.Value, spec ssa.Spec, args ...*ssa.Value) *ssa.Value {
	spec.Loc = nil
	made := p.ed.Before(phi.Block.FirstNonPhi()).For(phi).Insert(spec, args...)
	p.enqueue(made)
	return made
}

// phi(x op z, y op z) => phi(x, y) op z
func phiOfAlike(p *Pass, v *ssa.Value) *ssa.Value {
	first := v.Operand(0)
	if v.NumOperands() < 2 || !first.HasOneUse() || first.Type != v.Type || v.Block.FirstNonPhi().Op.IsPad() {
		return nil
	}
	varying, flags := -1, first.Flags
	for i := 1; i < v.NumOperands(); i++ {
		x := v.Operand(i)
		differing, ok := differingOperand(first, x)
		if !ok || !x.HasOneUse() || differing >= 0 && (varying >= 0 && differing != varying || choosesConstant(first, x, differing)) {
			return nil
		}
		varying, flags = max(varying, differing), flags&x.Flags
	}
	spec, args := first.Spec(), first.Operands()
	for i, x := range args {
		if i != varying && !p.dom.AvailableAbove(x, v.Block) {
			return nil
		}
	}
	if varying >= 0 {
		t := args[varying].Type
		if p.isLoopHeader(v.Block) || t.Kind == ssa.IntType && v.Type.Kind == ssa.IntType && !p.mayNarrow(v.Type, t) ||
			t.IsAggregate() && first.Op == ssa.OpExtractValue {
			return nil
		}
		args[varying] = p.newPhi(v, t, func(i int) *ssa.Value { return v.Operand(i).Operand(varying) })
	}
	spec.Flags = flags
	return p.afterPhis(v, spec, args...)
}

func (p *Pass) isLoopHeader(b *ssa.Block) bool {
	for _, in := range b.Preds {
		if p.dom.LeadsBack(in.Block, b) {
			return true
		}
	}
	return false
}

// isOnlyTakenApart reports whether v and the few other users of a phi are all extractvalue.
func isOnlyTakenApart(phi, v *ssa.Value) bool {
	const mostUsers = 8
	users := 0
	for u := range phi.Uses() {
		users++
		if u.User().Op != ssa.OpExtractValue || v.Op != ssa.OpExtractValue || users > mostUsers {
			return false
		}
	}
	return true
}

// phiOperand returns a phi among v's operands if they are all constants, or phis of one block that go with v.
func phiOperand(v *ssa.Value) *ssa.Value {
	var phi *ssa.Value
	for i := range v.NumOperands() {
		x := v.Operand(i)
		switch {
		case x.Const != nil:
			continue
		case x.Op != ssa.OpPhi || phi != nil && x.Block != phi.Block, !x.HasOneUse() && !isOnlyTakenApart(x, v):
			return nil
		}
		phi = x
	}
	return phi
}

// argsFrom returns v's operands with input i in place of each phi. The slice lasts until the next call.
func (p *Pass) argsFrom(v *ssa.Value, i int) []*ssa.Value {
	p.args = p.args[:0]
	for j := range v.NumOperands() {
		arg := v.Operand(j)
		if arg.Op == ssa.OpPhi {
			arg = arg.Operand(i)
		}
		p.args = append(p.args, arg)
	}
	return p.args
}

// absorbsTest reports whether comparing x with a constant costs no more than x, which then goes.
func absorbsTest(x *ssa.Value) bool {
	choosesConstant := x.Op == ssa.OpSelect && (x.Operand(1).Const != nil || x.Operand(2).Const != nil)
	return x.HasOneUse() && (choosesConstant || isThreeWay(x) || flagOf(x) != nil)
}

// phi(C, x) op D => phi(C op D, x op D), if for all inputs but one that costs nothing
func foldIntoPhi(p *Pass, v *ssa.Value) *ssa.Value {
	phi := phiOperand(v)
	if phi == nil || phi.NumOperands() > maxInputs || !v.Type.CanBePhi() || v.CanTrap() {
		return nil
	}
	inLoop := p.isLoopHeader(phi.Block)
	if inLoop && v.Op != ssa.OpExtractValue { // a counter is best left as it is
		return nil
	}
	var inputs [maxInputs]*ssa.Value
	mayCopy := !inLoop && v.Block == phi.Block
	isTest := v.Op == ssa.OpICmp && v.Operand(1).Const != nil
	for i, in := range phi.Block.Preds {
		e := simplify.Like(v, p.argsFrom(v, i))
		inputs[i] = p.simp.Simplify(&e)
		if inputs[i] == nil && isTest && in.Block.Term().Op == ssa.OpCondBr && v.Type.IsBool() {
			if verdict := p.known().DecideOnEdge(phi.Block, i, v.Pred, phi.Operand(i), v.Operand(1)); verdict != facts.Undecided {
				inputs[i] = p.ed.Bool(verdict == facts.TrueUnlessPoison)
			}
		}
		switch {
		case inputs[i] != nil, isTest && absorbsTest(phi.Operand(i)) && in.Block.Term().Op.IsBranch():
		case mayCopy && in.Block.Term().Op == ssa.OpBr:
			mayCopy = false
		default:
			return nil
		}
	}
	for i, in := range phi.Block.Preds {
		if inputs[i] == nil {
			inputs[i] = p.ed.InsertCopy(v, in.Block.Term(), p.argsFrom(v, i))
			p.enqueue(inputs[i])
		}
	}
	return p.newPhi(phi, v.Type, func(i int) *ssa.Value { return inputs[i] })
}
