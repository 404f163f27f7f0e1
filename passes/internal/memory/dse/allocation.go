package dse

import "github.com/llopt/llopt/llirext/ssa"

// removeIfUnread deletes an allocation that is only written, freed and compared with null. It is taken to have succeeded.
func (p *Pass) removeIfUnread(allocation *ssa.Value) {
	if allocation.Block == nil || allocation.Call.Site.Tail == ssa.TailMust || p.ed.Attrs.Has(ssa.AttrNoBuiltin|ssa.AttrNullIsValid) || !p.isUnread(allocation) {
		return
	}
	for _, v := range p.users {
		if v.Op == ssa.OpICmp {
			p.ed.Replace(v, p.ed.Bool(v.Pred == ssa.PredNE))
		}
	}
	p.ed.Removal(allocation, "nothing reads the memory that it allocates")
	if allocation.Op == ssa.OpInvoke {
		allocation = p.ed.InvokeToCall(allocation)
	}
	p.ed.RemoveWithUsers(allocation)
}

// isUnread lists the users of an allocation in p.users, and reports whether all can go with it.
func (p *Pass) isUnread(allocation *ssa.Value) bool {
	p.users = append(p.users[:0], allocation)
	for i := 0; i < len(p.users); i++ {
		pointer := p.users[i]
		if pointer.Op == ssa.OpICmp {
			continue
		}
		for u := range pointer.Uses() {
			switch v := u.User(); {
			case (v.Op == ssa.OpGEP || v.Op == ssa.OpBitCast) && v.Type.Kind == ssa.PointerType, isNullCheck(v, allocation):
				p.users = append(p.users, v)
			case isPlainWrite(v) && u.Is(1):
			case v.Op == ssa.OpCall && v.Freed() == pointer && v.Call.Site.Tail != ssa.TailMust:
			default:
				return false
			}
		}
	}
	return true
}

func isNullCheck(v, allocation *ssa.Value) bool {
	if v.Op != ssa.OpICmp || v.Pred != ssa.PredEQ && v.Pred != ssa.PredNE || !v.Operand(1).IsZero() {
		return false
	}
	pointer := v.Operand(0)
	if pointer.Op == ssa.OpBitCast {
		pointer = pointer.Operand(0)
	}
	return pointer == allocation && pointer.Type.AddrSpace == 0
}
