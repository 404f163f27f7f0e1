package simplifycfg

import (
	"math/bits"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
)

const (
	// fewestLookedUp is the least cases of a switch that is looked up. Fewer are as well compared.
	fewestLookedUp = 3
	// slotsPerCase bounds the holes of a table, and smallTable is a size at which they do not matter.
	slotsPerCase = 3
	smallTable   = 16
)

// lookup is a switch that only chooses the inputs of one block's phis.
type lookup struct {
	join *ssa.Block
	low  int64
	// slots has, for each number from low on, the index among join.Preds of the edge that it arrives by, or never.
	slots []int32
}

// never is the slot of a number that cannot occur.
const never = -1

// switchToLookup computes what a switch chooses: by arithmetic if it can, and otherwise by a load from a new table.
func (p *Pass) switchToLookup(b *ssa.Block) bool {
	term := b.Term()
	if len(b.Succs)-1 < fewestLookedUp || !hasPlainCases(term) || p.ed.Attrs.Has(ssa.AttrNoJumpTables) || term.Has(ssa.MDLoop) {
		return false
	}
	l, ok := newLookup(b)
	if !ok {
		return false
	}
	var columns [][]*ssa.Value
	for phi := range l.join.Phis() {
		column := p.column(&l, phi, term.Operand(0))
		if onlyEntry(column) == nil && slices.ContainsFunc(column, cannotBeListed) {
			return false
		}
		columns = append(columns, column)
	}
	p.ed.Remarkf(term, "switch removed: what it chooses is looked up")
	x, size := term.Operand(0), uint64(len(l.slots))
	index := p.minus(p.ed.Before(term), x, l.low)
	found := p.newBlock(b, "lookup")
	p.ed.Terminate(found, ssa.OpBr, nil, []ssa.Target{ssa.IntoWith(l.join, func(phi *ssa.Value) *ssa.Value { return p.ed.Poison(phi.Type) })}, term)
	for phi := range l.join.Phis() {
		p.ed.SetOperand(phi, int(found.Succs[0].Index), p.lookUp(p.ed.Before(found.Term()), columns[0], index))
		columns = columns[1:]
	}
	p.unsettle(b.Succs)
	if isUnreachable(b.Succs[0].Block) || size > x.Type.Mask() {
		p.ed.Terminate(b, ssa.OpBr, nil, []ssa.Target{ssa.Into(found)}, term)
	} else {
		inside := p.ed.Before(term).Compare(ssa.PredLT, index, p.ed.Number(x.Type, size))
		p.ed.Terminate(b, ssa.OpCondBr, []*ssa.Value{inside}, []ssa.Target{ssa.Into(found), ssa.Existing(b, 0)}, term)
	}
	p.ed.NoteChange()
	return true
}

// newLookup lays out the cases of a block's switch, if they are dense and all arrive at one block.
func newLookup(b *ssa.Block) (l lookup, ok bool) {
	term, cases := b.Term(), len(b.Succs)-1
	l.join, l.low = cleancfg.Landing(b.Succs[1]).Block, term.Operand(1).Const.Signed()
	high := l.low
	for i := 1; i <= cases; i++ {
		if cleancfg.Landing(b.Succs[i]).Block != l.join {
			return l, false
		}
		l.low, high = min(l.low, term.Operand(i).Const.Signed()), max(high, term.Operand(i).Const.Signed())
	}
	most := uint64(max(cases*slotsPerCase, smallTable))
	fallback, hole := cleancfg.Landing(b.Succs[0]), int32(never)
	if fallback.Block == l.join {
		hole = fallback.Index
	}
	mayHaveHoles := hole != never || isUnreachable(b.Succs[0].Block)
	if uint64(high-l.low) >= most || !mayHaveHoles && high-l.low >= int64(cases) || l.join.First().Op != ssa.OpPhi {
		return l, false
	}
	if hole != never && high-l.low < int64(cases) {
		mayHaveHoles = false // the default need not be a constant
	}
	if mayHaveHoles && l.low > 0 && uint64(high) < most { // a few more slots save the subtraction
		l.low = 0
	}
	l.slots = slices.Repeat([]int32{hole}, int(high-l.low)+1)
	for i := 1; i <= cases; i++ {
		l.slots[term.Operand(i).Const.Signed()-l.low] = cleancfg.Landing(b.Succs[i]).Index
	}
	return l, true
}

// column returns what a phi gets for each slot of a switch on x. An entry is nil if any value will do.
func (p *Pass) column(l *lookup, phi, x *ssa.Value) []*ssa.Value {
	column := make([]*ssa.Value, len(l.slots))
	for i, slot := range l.slots {
		switch {
		case slot == never || phi.Operand(int(slot)).IsConst(ssa.ConstPoison):
		case phi.Operand(int(slot)) == x:
			column[i] = p.ed.Number(x.Type, uint64(l.low)+uint64(i))
		default:
			column[i] = phi.Operand(int(slot))
		}
	}
	if !slices.ContainsFunc(column, func(v *ssa.Value) bool { return v != nil }) {
		column[0] = p.ed.Poison(phi.Type)
	}
	return column
}

// onlyEntry returns the value that all of a column's entries have, or nil.
func onlyEntry(column []*ssa.Value) (only *ssa.Value) {
	for _, v := range column {
		if v != nil && only != nil && v != only {
			return nil
		}
		if v != nil {
			only = v
		}
	}
	return only
}

// cannotBeListed reports whether an entry is anything but a number or an address that is fixed when the program is loaded.
func cannotBeListed(v *ssa.Value) bool {
	switch {
	case v == nil:
		return false
	case v.IsConst(ssa.ConstAddress):
		g := v.Const.Global
		// The linker may drop a comdat's local members, which the table would outlive.
		mayBeDropped := g.Comdat != nil && g.Linkage.IsLocal()
		return v.Const.Undefined || g.ThreadLocal || g.Storage != "" || g.Intrinsic != ssa.NotIntrinsic || mayBeDropped || g.Unexposed != 0
	}
	_, isNumber := v.Int()
	isPointer := v.Type.Kind == ssa.PointerType
	isLiteral := isNumber || v.IsConst(ssa.ConstFloat) || isPointer && v.IsZero() || v.IsConst(ssa.ConstUndef)
	isScalar := v.Type.IsInt() || v.Type.IsFloat() || isPointer
	return !isLiteral || !isScalar
}

// lookUp returns the entry of a column at an index.
func (p *Pass) lookUp(build ssa.Builder, column []*ssa.Value, index *ssa.Value) *ssa.Value {
	if only := onlyEntry(column); only != nil {
		return only
	}
	t := column[slices.IndexFunc(column, func(v *ssa.Value) bool { return v != nil })].Type
	for i, v := range column {
		if v != nil && v.IsConst(ssa.ConstUndef) {
			column[i] = nil
		}
	}
	if !t.IsInt() {
		return p.loadEntry(build, t, column, index)
	}
	if x := p.linear(build, t, column, index); x != nil {
		return x
	}
	all := uint64(0)
	for _, v := range column {
		if v != nil {
			all |= v.Const.Bits
		}
	}
	types := p.ed.Module.Types
	if all <= 1 && len(column) <= 64 {
		return build.Resize(ssa.OpZExt, p.testBit(build, column, index), t)
	}
	width := int64(8)
	for width < int64(bits.Len64(all)) {
		width *= 2
	}
	narrow := types.Int(width)
	for i, v := range column {
		if v != nil {
			column[i] = p.ed.Number(narrow, v.Const.Bits)
		}
	}
	return build.Resize(ssa.OpZExt, p.loadEntry(build, narrow, column, index), t)
}

// linear returns a column's entry as start + step * index, or nil if it is no such thing.
func (p *Pass) linear(build ssa.Builder, t *ssa.Type, column []*ssa.Value, index *ssa.Value) *ssa.Value {
	first := slices.IndexFunc(column, func(v *ssa.Value) bool { return v != nil })
	if first < 0 || first+1 == len(column) || column[first+1] == nil {
		return nil
	}
	step := (column[first+1].Const.Bits - column[first].Const.Bits) & t.Mask()
	start := column[first].Const.Bits - step*uint64(first)
	for i, v := range column {
		if v != nil && v.Const.Bits != (start+step*uint64(i))&t.Mask() {
			return nil
		}
	}
	x := build.Resize(ssa.OpZExt, index, t)
	if step != 1 {
		x = build.Binary(ssa.OpMul, 0, x, p.ed.Number(t, step))
	}
	return p.minus(build, x, -int64(start&t.Mask()))
}

// testBit looks up a column of zeros and ones in the bits of a number.
func (p *Pass) testBit(build ssa.Builder, column []*ssa.Value, index *ssa.Value) *ssa.Value {
	set, word := uint64(0), p.ed.Module.Types.Int(max(32, int64(len(column)+31)&^31))
	for i, v := range column {
		if v != nil {
			set |= v.Const.Bits << i
		}
	}
	shifted := build.Binary(ssa.OpLShr, 0, p.ed.Number(word, set), build.Resize(ssa.OpZExt, index, word))
	return build.Cast(ssa.OpTrunc, shifted, p.ed.Module.Types.Bool)
}

func (p *Pass) loadEntry(build ssa.Builder, t *ssa.Type, column []*ssa.Value, index *ssa.Value) *ssa.Value {
	m, entries := p.ed.Module, make([]*ssa.Const, len(column))
	for i, v := range column {
		entries[i] = t.Zero()
		if v != nil {
			entries[i] = v.Const
		}
	}
	table := m.AddTable(ssa.NewAggregate(m.Types.Array(int64(len(entries)), t), entries, ""))
	wide := m.Types.Int(64)
	base := p.ed.Const(m.NewAddress(table))
	address := build.GEP(ssa.FlagInBounds|ssa.FlagNUSW, table.Type, base, p.ed.Zero(wide), build.Resize(ssa.OpZExt, index, wide))
	return build.Load(t, address, 0)
}
