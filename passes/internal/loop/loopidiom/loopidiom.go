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
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed       *edit.Editor
	facts    loops.Facts
	loop     *cfg.Loop
	test     loops.Test
	accesses []*ssa.Value
}

// maxAccesses bounds the accesses to memory in a loop, and maxDepth the arithmetic in an address.
const maxAccesses, maxDepth = 16, 6

// Run works on the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	all := loops.Canonical(ed)
	if len(all) == 0 || !ed.MayCallMemoryFunctions() {
		return
	}
	p.ed = ed
	p.facts.Reset(ed)
	for _, loop := range all {
		if len(loop.Blocks) != 1 || !loops.IsSimple(loop) || !p.survey(loop) {
			continue
		}
		for _, v := range p.accesses {
			if v.Op == ssa.OpStore && v.IsSimple() {
				p.try(v)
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
	p.test, ok = p.facts.OnlyTest(loop)
	return ok && len(p.accesses) <= maxAccesses
}

func (p *Pass) try(store *ssa.Value) {
	value, size := store.Operand(0), store.AccessType().Size
	stride, ok := p.strideOf(store.Address())
	if !ok || size <= 0 || stride != size && stride != -size || !isDense(value.Type) || store.Address().Type.AddrSpace != 0 {
		return
	}
	fill := p.fillByte(value)
	if fill == nil && !p.isCopy(value, stride) || !p.isAlone(store) {
		return
	}
	b := p.facts.Before(p.loop.Preheader().Term())
	b.Builder = b.For(store)
	index := b.IndexType(store.Address().Type)
	passes := b.Resize(ssa.OpZExt, p.facts.Passes(p.loop, &p.test), index)
	bytes := b.Binary(ssa.OpMul, b.Plus(passes, 1), b.Number(index, size))
	lowest := func(access *ssa.Value) *ssa.Value {
		first := p.initial(access.Address())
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
	from, ok := p.strideOf(v.Address())
	return ok && from == stride && !p.loop.IsInvariant(v) && p.isAlone(v)
}

// isDense reports whether every bit of the bytes that a type takes belongs to it.
func isDense(t *ssa.Type) bool {
	return t.Kind == ssa.PointerType && t.AddrSpace == 0 || (t.Kind == ssa.IntType || t.Kind == ssa.FloatType) && t.Bits == 8*t.Size
}

// fillByte returns the i8 that an invariant value repeats, or nil.
func (p *Pass) fillByte(v *ssa.Value) *ssa.Value {
	const ones = 0x0101010101010101
	i8 := p.ed.Module.Types.I8
	n, constant := v.Int()
	switch {
	case v.Type == i8 && p.loop.IsInvariant(v):
		return v
	case v.IsZero(), constant && n == n&0xFF*ones&v.Type.Mask():
		return p.ed.Number(i8, n&0xFF)
	}
	return nil
}

// isAlone reports whether all that an access covers in the loop may be accessed before all else that the loop does.
func (p *Pass) isAlone(access *ssa.Value) bool {
	aa := p.ed.Alias()
	whole := aa.AcrossIterations(aa.Of(access)).Anywhere()
	return !slices.ContainsFunc(p.accesses, func(v *ssa.Value) bool {
		if v == access || v.Block == nil {
			return false
		}
		if access.Op == ssa.OpLoad {
			return aa.MayWrite(v, whole.Untyped())
		}
		return aa.MayAccess(v, &whole)
	})
}

// strideOf returns by how much an address grows in each iteration, if that is a constant.
func (p *Pass) strideOf(address *ssa.Value) (int64, bool) {
	return p.stride(address, p.ed.Module.Layout.IndexBits(address.Type), 0)
}

// stride is strideOf for a part of an address. An integer must have the width of an index, so that it wraps as the address does.
func (p *Pass) stride(v *ssa.Value, bits int64, depth int) (int64, bool) {
	if p.loop.IsInvariant(v) {
		return 0, true
	}
	if depth == maxDepth || v.Type.Kind != ssa.PointerType && (!v.Type.IsInt() || v.Type.Bits != bits) {
		return 0, false
	}
	operand := func(i int) (int64, bool) { return p.stride(v.Operand(i), bits, depth+1) }
	switch v.Op {
	case ssa.OpPhi:
		iv, ok := loops.InductionOf(p.loop, v)
		return iv.Step, ok && iv.Step != 0
	case ssa.OpBitCast:
		return operand(0)
	case ssa.OpAdd, ssa.OpSub:
		x, ok := operand(0)
		y, also := operand(1)
		if v.Op == ssa.OpSub {
			y = -y
		}
		return x + y, ok && also
	case ssa.OpShl:
		x, ok := operand(0)
		n, constant := v.Operand(1).Int()
		return x << n, ok && constant
	case ssa.OpGEP:
		total, ok := operand(0)
		walk := ssa.NewIndexWalk(v.Elem)
		for i := 1; ok && i < v.NumOperands(); i++ {
			scale, _, sized := walk.Step(v.Operand(i).Const)
			step, regular := operand(i)
			total, ok = total+scale*step, sized && regular
		}
		return total, ok
	}
	return 0, false
}

// initial computes, in the preheader, what a value that has a stride is in the first iteration.
func (p *Pass) initial(v *ssa.Value) *ssa.Value {
	if p.loop.IsInvariant(v) {
		return v
	}
	if v.Op == ssa.OpPhi {
		entry, _ := loops.Sides(p.loop)
		return v.Operand(entry)
	}
	operands := v.Operands()
	for i, x := range operands {
		operands[i] = p.initial(x)
	}
	return p.ed.InsertCopy(v, p.loop.Preheader().Term(), operands)
}
