// Package memcpyopt removes copies of memory, or lets them read from where the bytes came from.
//
//	call void @make(ptr sret(%T) %tmp)          call void @make(ptr sret(%T) %out)
//	call void @llvm.memcpy(%out, %tmp, 32)
//
// A stack slot at one end of a copy is merged with the memory at the other, if the two never need to hold
// different values (merge.go). That builds results in place, joins the slots of a moved value, and lets a
// callee that only reads have the original. Otherwise MemorySSA finds what wrote the copy's source (forward.go).
// The copies that this leaves unread are for dse.
package memcpyopt

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed     *edit.Editor
	copies []*ssa.Value
	merger merger
}

// The operands of a memcpy or a memmove.
const dst, src, length = 1, 2, 3

// Run improves the copies of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	if ed.CallsReturnsTwice { // a longjmp makes paths that the graph does not show
		return
	}
	p.ed, p.copies = ed, p.copies[:0]
	for v := range ed.Instructions() {
		if v.Op == ssa.OpStore && v.Operand(0).Type.IsAggregate() {
			v = p.asTransfer(v)
		}
		if isPlainCopy(v) {
			p.copies = append(p.copies, v)
		}
	}
	p.merger.start(ed)
	for _, v := range p.copies {
		if v.Block != nil && ed.Dom().Has(v.Block) && !p.removeIfNoOp(v) && !p.merger.merge(v) {
			p.forward(v)
		}
	}
}

func isPlainCopy(v *ssa.Value) bool {
	return v.Op == ssa.OpCall && v.Is(ssa.IntrinsicMemCopy) && !v.Volatile && !v.Call.Bundled
}

// removeIfNoOp deletes a copy of no bytes, or of some onto themselves, and reports whether it did.
func (p *Pass) removeIfNoOp(v *ssa.Value) bool {
	aa := p.ed.Alias()
	if !v.Operand(length).IsZero() && aa.Address(v.Operand(dst)) != aa.Address(v.Operand(src)) {
		return false
	}
	p.ed.Removal(v, "it changes nothing")
	removeCopy(p.ed, v)
	return true
}

// removeCopy deletes a copy, and the addresses that only it used.
func removeCopy(ed *edit.Editor, v *ssa.Value) {
	to, from := v.Operand(dst), v.Operand(src)
	ed.Remove(v)
	for _, pointer := range [...]*ssa.Value{to, from} {
		for (pointer.Op == ssa.OpGEP || pointer.Op == ssa.OpBitCast) && pointer.Block != nil && !pointer.IsUsed() {
			base := pointer.Operand(0)
			ed.Remove(pointer)
			pointer = base
		}
	}
}

// asTransfer turns the store of a large aggregate into a memset or a memmove, where llc would store member by member.
// It returns what stands for the store then.
func (p *Pass) asTransfer(store *ssa.Value) *ssa.Value {
	const smallest = 64 // bytes
	x, b, types := store.Operand(0), p.ed.Before(store), p.ed.Module.Types
	if x.Type.Size < smallest || !store.IsSimple() || !p.ed.MayCallMemoryFunctions() || holdsOpaque(p.ed.Module.Layout, x.Type, map[*ssa.Type]bool{}) {
		return store
	}
	var made *ssa.Value
	switch size := p.ed.Number(types.I64, uint64(x.Type.Size)); {
	case x.IsZero():
		made = b.MemSet(store.Address(), store.Align(), p.ed.Zero(types.I8), size)
	case x.Op == ssa.OpLoad && x.IsSimple() && x.HasOneUse() && p.movesDownTo(x, store):
		made = b.MemMove(store.Address(), store.Align(), x.Address(), x.Align(), size)
	}
	if made == nil {
		return store
	}
	p.ed.Remove(store)
	p.ed.RemoveUnused(x, "")
	return made
}

// holdsOpaque reports whether t has a member that cannot be copied as bytes, such as a pointer that a collector must see.
// seen has the types that were found to have none: a type may hold another twice, at each of many levels.
func holdsOpaque(layout *ssa.Layout, t *ssa.Type, seen map[*ssa.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	if t.Kind == ssa.ArrayType {
		return holdsOpaque(layout, t.Elem, seen)
	}
	return t.Kind == ssa.OtherType || layout.NonIntegral(t.Scalar()) ||
		slices.ContainsFunc(t.Fields, func(field *ssa.Type) bool { return holdsOpaque(layout, field, seen) })
}

// movesDownTo reports whether a load may be done at an instruction that closely follows it.
func (p *Pass) movesDownTo(load, to *ssa.Value) bool {
	const furthest = 16
	for v, n := load, 0; v != nil && n < furthest; v, n = v.Next(), n+1 {
		if v == to || !p.ed.Motion().MovesDown(motion.Access{}, v) {
			return v == to
		}
	}
	return false
}
