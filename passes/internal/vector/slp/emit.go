package slp

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// emit makes the vector of each bundle that replaces instructions, just before the last of them.
func (t *tree) emit() {
	for _, b := range t.bundles { // a phi may be its own operand
		if b.source == computed && b.last.Op == ssa.OpPhi {
			b.vector = t.ed.InsertPhi(b.last.Block, t.builder(b.last).Type(b.last.Type, len(b.lanes)), b.last)
		}
	}
	for _, b := range t.bundles {
		switch {
		case b.source == gathered || b.source == shuffled:
		case b.last.Op == ssa.OpPhi:
			for i, operand := range b.operands {
				t.ed.SetOperand(b.vector, i, t.vectorOf(operand, t.placeFor(b, i)))
			}
		default:
			t.vectorOf(b, nil)
		}
	}
}

func (t *tree) builder(before *ssa.Value) widen.Builder { return widen.Before(t.ed.Func, before) }

// vectorOf returns that of a bundle. One that must be put together is made before an instruction.
func (t *tree) vectorOf(b *bundle, before *ssa.Value) *ssa.Value {
	switch {
	case b.source == gathered:
		return t.builder(before).Gather(b.lanes)
	case b.source == shuffled && b.from != nil:
		return t.reordered(b, b.from, before)
	case b.source == shuffled:
		return t.reordered(b, t.vectorOf(b.fromBundle, nil), before)
	case b.vector != nil:
	case b.source == loaded:
		b.vector = t.reordered(b, t.access(b, b.lanes[slices.Index(b.order, 0)], nil), b.last)
	case b.last.Op == ssa.OpStore:
		b.vector = t.access(b, b.lanes[0], t.vectorOf(b.operands[0], t.placeFor(b, 0)))
	default:
		b.vector = t.compute(b)
	}
	return b.vector
}

func (t *tree) reordered(b *bundle, vector, before *ssa.Value) *ssa.Value {
	return t.builder(before).Shuffle(vector, nil, len(b.lanes), func(lane int) int { return b.order[lane] })
}

// access makes the load or the store of a bundle, given the lane that is first in memory.
func (t *tree) access(b *bundle, lowest, x *ssa.Value) *ssa.Value {
	at := t.builder(b.last)
	return at.Access(b.last, widen.CommonTags(b.lanes...), at.Type(lowest.AccessType(), len(b.lanes)), x, lowest.Address(), lowest.Align())
}

func (t *tree) compute(b *bundle) *ssa.Value {
	first, at := b.lanes[0], t.builder(b.last)
	operands, flags := first.Operands(), first.Flags
	for i, operand := range b.operands {
		if operand != nil {
			operands[i] = t.vectorOf(operand, t.placeFor(b, i))
		}
	}
	for _, x := range b.lanes {
		flags &= x.Flags
	}
	vector := at.Like(first, flags, at.Type(first.Type, len(b.lanes)), operands...)
	other := otherSign(b)
	if other == nil {
		return vector
	}
	return at.Shuffle(vector, at.Like(other, flags, vector.Type, operands...), len(b.lanes), func(lane int) int {
		if b.lanes[lane].Op == first.Op {
			return lane
		}
		return len(b.lanes) + lane
	})
}

// finish gives the code outside the tree the lanes that it needs, and deletes the scalars that are left over.
func (t *tree) finish() {
	var gone []*ssa.Value
	for _, b := range t.bundles {
		for lane, x := range b.lanes {
			if t.owner[x] == b && !t.kept[x] && x.Block != nil {
				t.extract(b, lane)
				gone = append(gone, x)
			}
		}
	}
	for _, x := range gone {
		if x.IsUsed() { // only by others that go
			t.ed.ReplaceUses(x, t.ed.Poison(x.Type))
		}
	}
	for _, x := range gone {
		t.ed.Remove(x)
	}
	t.ed.NoteChange()
}

func (t *tree) extract(b *bundle, lane int) {
	x, loop := b.lanes[lane], t.ed.Dom().Loop(b.vector.Block)
	var near *ssa.Value
	for u := range x.Uses() {
		user := u.User()
		switch {
		case t.owner[user] != nil && !t.kept[user]:
		case user.Op != ssa.OpPhi && !user.Op.IsPad() && loop != nil && t.ed.Dom().Loop(user.Block) == loop.Parent: // not in each iteration
			t.ed.SetUse(u, t.builder(user).Lane(b.vector, lane))
		default:
			if near == nil {
				near = t.builder(after(b.vector)).For(x).Lane(b.vector, lane)
			}
			t.ed.SetUse(u, near)
		}
	}
}

// after returns the first instruction that is no phi and follows v.
func after(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.OpPhi {
		return v.Block.FirstNonPhi()
	}
	return v.Next()
}
