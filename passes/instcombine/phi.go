package instcombine

import "github.com/llopt/llopt/llirext/ssa"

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
	case only == nil || only.Type != v.Type || undef != nil && !p.simp.NeverPoison(only):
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
		if p.isLoopHeader(v.Block) || t.Kind == ssa.IntType && v.Type.Kind == ssa.IntType && !mayNarrow(v.Type, t) ||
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
		if p.dom.Position(in.Block) >= p.dom.Position(b) {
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

// phi(C, x) op D => phi(C op D, x op D), if all inputs but one simplify
func foldIntoPhi(p *Pass, v *ssa.Value) *ssa.Value {
	phi := variableOperand(v)
	if phi == nil || phi.Op != ssa.OpPhi || phi.NumOperands() > maxInputs || !v.Type.CanBePhi() || v.CanTrap() {
		return nil
	}
	// A loop's counter is best left as it is.
	if !phi.HasOneUse() && !isOnlyTakenApart(phi, v) || p.isLoopHeader(phi.Block) && v.Op != ssa.OpExtractValue {
		return nil
	}
	var inputs [maxInputs]*ssa.Value
	left := -1 // the input that needs a copy of v
	for i, in := range phi.Block.Preds {
		x := phi.Operand(i)
		inputs[i] = p.simplifiedWith(v, phi, x)
		if inputs[i] != nil {
			continue
		}
		if left >= 0 || in.Block.Term().Op != ssa.OpBr || v.Block != phi.Block || p.isLoopHeader(phi.Block) {
			return nil
		}
		left = i
	}
	if left >= 0 {
		inputs[left] = p.ed.InsertCopy(v, phi.Block.Preds[left].Block.Term(), p.argsWith(v, phi, phi.Operand(left)))
		p.enqueue(inputs[left])
	}
	return p.newPhi(phi, v.Type, func(i int) *ssa.Value { return inputs[i] })
}
