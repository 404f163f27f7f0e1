package sroa

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// maxLeaves bounds the members of an aggregate whose loads and stores are taken apart.
const maxLeaves = 64

func isSmallAggregate(t *ssa.Type) bool { return t.IsAggregate() && countLeaves(t) <= maxLeaves }

// countLeaves counts the scalars, vectors and empty aggregates in t, as far as just past maxLeaves.
func countLeaves(t *ssa.Type) int64 {
	var n int64
	switch {
	case t.Sizes()[0] < 0 || t.Kind == ssa.OtherType:
		return maxLeaves + 1
	case t.Kind == ssa.ArrayType:
		n = min(t.Len, maxLeaves+1) * countLeaves(t.Elem)
	case t.Kind == ssa.StructType:
		for i := 0; i < len(t.Fields) && n <= maxLeaves; i++ {
			n += countLeaves(t.Fields[i])
		}
	}
	return min(max(n, 1), maxLeaves+1)
}

// eachLeaf calls visit with the indices of each scalar or vector in t.
func eachLeaf(t *ssa.Type, path []uint64, visit func(leaf *ssa.Type, path []uint64)) {
	if !t.IsAggregate() {
		visit(t, path)
		return
	}
	for i := uint64(0); t.Member(i) != nil; i++ {
		eachLeaf(t.Member(i), append(path, i), visit)
	}
}

// unpack replaces the slot's compound instructions by plain ones. Loads go first, so that
// a store of what one loaded finds the members.
func (p *Pass) unpack() {
	for _, op := range [...]ssa.Op{ssa.OpLoad, ssa.OpStore, ssa.OpCall} {
		for _, v := range p.slot.compound {
			switch {
			case v.Op != op:
			case op == ssa.OpLoad:
				p.unpackLoad(v)
			case op == ssa.OpStore:
				p.unpackStore(v)
			default:
				p.copyThroughTemporary(v)
			}
		}
	}
	p.revisit(p.slot.alloca)
}

// leafAddress returns the address of a member of what an access reads or writes, and its alignment.
// It goes by field, so it holds under any layout.
func (p *Pass) leafAddress(access *ssa.Value, path []uint64) (*ssa.Value, int64) {
	i32 := p.ed.Module.Types.I32
	indices := []*ssa.Value{p.ed.Zero(i32)}
	for _, i := range path {
		indices = append(indices, p.ed.Number(i32, i))
	}
	address := p.ed.Before(access).GEP(ssa.FlagInBounds|ssa.FlagNUSW, access.AccessType(), access.Address(), indices...)
	offsets, _ := linear.ConstantOffsets(address)
	return address, ssa.AlignAt(access.Align(), offsets[0]|offsets[1]|offsets[2])
}

func (p *Pass) unpackLoad(load *ssa.Value) {
	b, whole := p.ed.Before(load), p.ed.Poison(load.Type)
	eachLeaf(load.Type, nil, func(leaf *ssa.Type, path []uint64) {
		address, align := p.leafAddress(load, path)
		whole = b.InsertValue(whole, b.Load(leaf, address, align), path...)
	})
	p.ed.Replace(load, whole)
	p.ed.Remove(load)
}

func (p *Pass) unpackStore(store *ssa.Value) {
	b, whole := p.ed.Before(store), store.Operand(0)
	var simplifier simplify.Simplifier
	simplifier.Reset(p.ed.Func, nil)
	eachLeaf(whole.Type, nil, func(leaf *ssa.Type, path []uint64) {
		x := simplifier.Simplify(&simplify.Expr{Op: ssa.OpExtractValue, Type: leaf, Indices: slices.Clip(path), Args: []*ssa.Value{whole}})
		if x == nil {
			x = b.ExtractValue(whole, path...)
		}
		address, align := p.leafAddress(store, path)
		b.Store(x, address, align)
	})
	p.ed.Remove(store)
	for whole.Op == ssa.OpInsertValue && whole.Block != nil && !whole.IsUsed() {
		into := whole.Operand(0)
		p.ed.Remove(whole)
		whole = into
	}
}

// copyThroughTemporary makes two copies of one within a slot, so that all is read before any is written.
func (p *Pass) copyThroughTemporary(move *ssa.Value) {
	size, _ := move.Length()
	types, b, align := p.ed.Module.Types, p.ed.Before(move), p.slot.alloca.Align()
	temporary := p.newSlot(types.Array(size, types.I8), align)
	b.Transfer(move, temporary, align, move.Operand(2), move.ArgAlign(2), size)
	b.Transfer(move, move.Operand(1), move.ArgAlign(1), temporary, align, size)
	p.ed.Remove(move)
	p.revisit(temporary)
}
