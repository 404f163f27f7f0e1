// Package loopidiom finds the loops that fill or copy an array, and lets memset and memcpy do that.
//
//	do p[i] = 0; while (++i != n)   memset(&p[i], 0, (n - i) * 4)
//
// The loop itself stays, for loop-deletion to take if nothing is left in it.
package loopidiom

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed          *edit.Editor
	recurrences *affine.Analysis
	expander    loops.Expander
	loop        *cfg.Loop
	test        affine.Test
	accesses    []*ssa.Value
}

// maxAccesses bounds the accesses to memory in a loop.
const maxAccesses = 16

// Run works on the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	all := loops.Canonical(ed)
	if len(all) == 0 || !ed.MayCallMemoryFunctions() {
		return
	}
	p.ed = ed
	p.recurrences = ed.Recurrences()
	p.expander.Reset(ed)
	for _, loop := range all {
		if len(loop.Blocks) != 1 || !loops.IsSimple(loop) || !p.survey(loop) {
			continue
		}
		for _, v := range p.accesses {
			if v.Op == ssa.OpStore && v.IsSimple() {
				p.replaceByCall(v)
			}
		}
	}
}

// survey lists a loop's accesses, and reports whether it is sure to run a known number of times.
func (p *Pass) survey(loop *cfg.Loop) (ok bool) {
	p.loop, p.accesses = loop, p.accesses[:0]
	for v := range loop.Instructions() {
		if v.MayNotReturn() && !v.Op.IsBranch() {
			return false
		}
		if v.Memory() != 0 {
			p.accesses = append(p.accesses, v)
		}
	}
	isStore := func(v *ssa.Value) bool { return v.Op == ssa.OpStore }
	if len(p.accesses) > maxAccesses || !slices.ContainsFunc(p.accesses, isStore) {
		return false
	}
	p.test, ok = p.recurrences.OnlyTest(loop)
	return ok
}

// replaceByCall puts a memset or a memcpy before the loop in the place of a store, if that does the same.
func (p *Pass) replaceByCall(store *ssa.Value) {
	value, size := store.Operand(0), store.AccessType().Size
	_, stride, ok := p.recurrenceOf(store)
	leavesNoGaps := ok && size > 0 && (stride == size || stride == -size)
	if !leavesNoGaps || !isDense(value.Type) || store.Address().Type.AddrSpace != 0 {
		return
	}
	fill := p.fillByte(value)
	if fill == nil && !p.isCopy(value, stride) || !p.isAlone(store) {
		return
	}
	b := p.expander.Before(p.loop.Preheader().Term())
	b.Builder = b.For(store)
	index := b.IndexType(store.Address().Type)
	passes := b.Resize(ssa.OpZExt, b.BackedgeCount(&p.test), index)
	bytes := b.Binary(ssa.OpMul, b.Plus(passes, 1), b.Number(index, size))
	lowest := func(access *ssa.Value) *ssa.Value {
		start, _, _ := p.recurrenceOf(access)
		first := b.Form(start)
		if stride > 0 {
			return first
		}
		return b.GEP(0, p.ed.Module.Types.I8, first, b.Binary(ssa.OpMul, passes, b.Number(index, stride)))
	}
	var call *ssa.Value
	if fill != nil {
		call = b.MemSet(lowest(store), store.Align(), fill, bytes)
	} else {
		call = b.MemCopy(lowest(store), store.Align(), lowest(value), value.Align(), bytes)
	}
	if call != nil {
		p.ed.Removal(store, "one call before the loop does the same")
		p.ed.Remove(store)
		p.ed.RemoveUnused(value, "")
	}
}

// isCopy reports whether a stored value is loaded for that alone, from an array that the loop leaves as it is.
func (p *Pass) isCopy(v *ssa.Value, stride int64) bool {
	if v.Op != ssa.OpLoad || !v.IsSimple() || !v.HasOneUse() || v.Address().Type.AddrSpace != 0 {
		return false
	}
	_, from, ok := p.recurrenceOf(v)
	return ok && from == stride && !p.loop.IsInvariant(v) && p.isAlone(v)
}

// isDense reports whether every bit of the bytes that a type takes belongs to it.
func isDense(t *ssa.Type) bool {
	return t.Kind == ssa.PointerType && t.AddrSpace == 0 || (t.Kind == ssa.IntType || t.Kind == ssa.FloatType) && t.Bits == 8*t.Size
}

// fillByte returns the i8 that an invariant value repeats, or nil.
func (p *Pass) fillByte(v *ssa.Value) *ssa.Value {
	const oneInEachByte = 0x0101010101010101
	i8 := p.ed.Module.Types.I8
	n, constant := v.Int()
	low := n & 0xFF
	switch {
	case v.Type == i8 && p.loop.IsInvariant(v):
		return v
	case v.IsZero(), constant && n == (low*oneInEachByte)&v.Type.Mask():
		return p.ed.Number(i8, low)
	}
	return nil
}

// isAlone reports whether all that an access covers in the loop may be accessed before all else that the loop does.
func (p *Pass) isAlone(access *ssa.Value) bool {
	aa := p.ed.Alias()
	whole := aa.AcrossIterations(aa.Of(access)).Anywhere()
	all := motion.Access{Loc: whole.Untyped(), Writes: access.Op == ssa.OpStore}
	return !slices.ContainsFunc(p.accesses, func(v *ssa.Value) bool { return v != access && v.Block != nil && !p.ed.Motion().MovesUp(all, v) })
}

// recurrenceOf returns the first address of an access, and by how much that grows in each iteration, if that is a constant.
func (p *Pass) recurrenceOf(access *ssa.Value) (start affine.Form, stride int64, ok bool) {
	if !p.recurrences.HasForm(access.Address().Type) {
		return start, 0, false
	}
	r, ok := p.recurrences.Of(p.loop, access.Address()).Recurrence(p.loop)
	stride, constant := r.Step.Number()
	return r.Start, stride, ok && constant
}
