package dse

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
)

// removeIfUnread deletes an allocation that is only written, freed and compared with null. It is taken to have succeeded.
func (p *Pass) removeIfUnread(allocation *ssa.Value) {
	if allocation.Block == nil || allocation.Call.Site.Tail == ssa.TailMust || p.ed.Attrs.Has(ssa.AttrNoBuiltin|ssa.AttrNullIsValid) || !p.isUnread(allocation) {
		return
	}
	for _, v := range p.checks {
		p.ed.Replace(v, p.ed.Bool(v.Pred == ssa.PredNE))
	}
	p.ed.Removal(allocation, "nothing reads the memory that it allocates")
	if allocation.Op == ssa.OpInvoke {
		allocation = p.ed.InvokeToCall(allocation)
	}
	p.ed.RemoveWithUsers(allocation)
}

// isUnread lists the checks of an allocation for null in p.checks, and reports whether all of its users can go with it.
func (p *Pass) isUnread(allocation *ssa.Value) bool {
	p.checks = p.checks[:0]
	for u := range p.walker.Uses(allocation, pointer.Offsets) {
		switch v := u.User(); {
		case u.Only(pointer.Offsets | pointer.Writes | pointer.Transfers):
		case isNullCheck(v, allocation):
			p.checks = append(p.checks, v)
		case !u.Has(pointer.Frees) || v.Op != ssa.OpCall || v.Call.Site.Tail == ssa.TailMust:
			return false
		}
	}
	return true
}

func isNullCheck(v, allocation *ssa.Value) bool {
	if v.Op != ssa.OpICmp || !v.Pred.IsEquality() || !v.Operand(1).IsZero() {
		return false
	}
	tested := linear.Strip(linear.AsWritten{}, v.Operand(0))
	return tested.Base == allocation && tested.Offset == 0 && allocation.Type.AddrSpace == 0
}
