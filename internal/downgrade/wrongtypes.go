package downgrade

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// llir's parser gives a few instructions a wrong type, which its printer then writes at each use.
// Only in a phi does it write no operand's type. So such a result passes through one:
//
//	  %r = cmpxchg ...
//	  br label %next
//	next:
//	  %typed = phi { i32, i1 } [ %r, %before ]

func (f *function) getsWrongType(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpCmpXchg:
		return !f.d.repairsFollow
	case ssa.OpAlloca:
		return !f.d.repairsFollow && v.Type.AddrSpace != 0
	case ssa.OpGEP, ssa.OpICmp, ssa.OpFCmp, ssa.OpShuffleVector:
		return v.Type.Scalable
	}
	return false
}

func (f *function) hideWrongTypes() {
	var wrong []*ssa.Value
	for v := range f.Instructions() {
		if f.getsWrongType(v) {
			wrong = append(wrong, v)
		}
	}
	if len(wrong) == 0 {
		return
	}
	// The fixed slots must stay in the entry block, so they are gathered at its top, and share one split.
	isFixedSlot := func(v *ssa.Value) bool {
		return v.Op == ssa.OpAlloca && v.Block == f.Entry() && (v.NumOperands() == 0 || v.Operand(0).Const != nil)
	}
	rest := f.Entry().First()
	for isFixedSlot(rest) {
		rest = rest.Next()
	}
	for v := range f.Entry().Instructions() {
		if isFixedSlot(v) && rest.Before(v) {
			f.Move(v, rest)
		}
	}

	phis := map[*ssa.Value]*ssa.Value{}
	var afterSlots *ssa.Block
	// Going backwards, each split moves only what lies before the one made last.
	for _, v := range slices.Backward(wrong) {
		if !isFixedSlot(v) {
			phis[v] = f.throughPhi(v, f.SplitBlock(v.Next(), "typed"))
		}
	}
	for _, v := range slices.Backward(wrong) {
		if phis[v] != nil {
			continue
		}
		if afterSlots == nil {
			afterSlots = f.SplitBlock(rest, "typed")
		}
		phis[v] = f.throughPhi(v, afterSlots)
	}
	f.forEach(func(v *ssa.Value) { redirectNotes(v, phis) })
}

func (f *function) throughPhi(v *ssa.Value, b *ssa.Block) *ssa.Value {
	phi := f.InsertPhi(b, v.Type, v)
	for use := range v.Uses() {
		f.SetUse(use, phi)
	}
	f.SetOperand(phi, 0, v)
	return phi
}

func redirectNotes(v *ssa.Value, phis map[*ssa.Value]*ssa.Value) {
	for n := range v.Notes() {
		for w := range n.Values() {
			if phi := phis[w.Value]; phi != nil {
				w.Value = phi
			}
		}
	}
}
