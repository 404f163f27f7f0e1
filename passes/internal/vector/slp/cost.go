package slp

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/target"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// keep notes that a scalar stays, with all that it is computed from.
func (t *tree) keep(x *ssa.Value) {
	if t.owner[x] == nil || t.kept[x] {
		return
	}
	t.kept[x] = true
	for i := range x.NumOperands() {
		t.keep(x.Operand(i))
	}
}

// findKept finds the scalars that are needed where their vector is not there yet, or as parts of another.
func (t *tree) findKept() {
	for _, b := range t.bundles {
		for _, x := range b.lanes {
			if b.source == gathered {
				t.keep(x)
			} else if b.last != nil && t.isNeededEarly(b, x) {
				t.keep(x)
			}
		}
	}
}

func (t *tree) isOutside(user *ssa.Value) bool {
	return t.owner[user] == nil && !slices.Contains(t.consumers, user)
}

// maxUses bounds the uses of a scalar that are looked at.
const maxUses = 32

func (t *tree) isNeededEarly(b *bundle, x *ssa.Value) bool {
	count := 0
	for u := range x.Uses() {
		user := u.User()
		count++
		if count > maxUses {
			return true
		}
		switch {
		case !t.isOutside(user):
			if user.Memory() != 0 && user.Address() == x {
				return true
			}
		// Loading it again costs less than taking it out.
		case x.Op == ssa.OpLoad, user.Block == x.Block && user.Op != ssa.OpPhi && user.Before(b.last):
			return true
		}
	}
	return false
}

// weight returns how often a block runs for each time that the seed does, in quarters: code outside the seed's loop hardly counts.
func (t *tree) weight(b *ssa.Block) int {
	const same = 4
	dom := t.ed.Dom()
	own, seed := dom.Loop(b), dom.Loop(t.root.lanes[0].Block)
	switch {
	case own == seed || t.ed.WantsSmall():
		return same
	case own == nil || seed != nil && own.Depth < seed.Depth:
		return 1
	}
	return 2 * same
}

// pays reports whether the vectors, and some more that the seed costs, cost less than the scalars that go.
func (t *tree) pays(extra int) bool {
	cost := extra * t.weight(t.root.lanes[0].Block)
	for _, b := range t.bundles {
		if b.last == nil || b.source == gathered {
			continue
		}
		own := t.vectorCost(b)
		if b.source == loaded {
			cost -= own * t.weight(b.last.Block) * (sharers(b) - 1) / sharers(b)
		}
		for _, x := range b.lanes {
			if !t.kept[x] {
				own -= t.scalarCost(x)
				cost += t.extractionCost(x)
			}
		}
		cost += own * t.weight(b.last.Block)
		for i, operand := range b.operands {
			if operand != nil {
				cost += t.assemblyCost(operand) * t.weight(t.placeFor(b, i).Block) / sharers(operand)
			}
		}
	}
	return cost+t.assemblyCost(t.root) < 0
}

// sharers guesses how many trees share the vector of some loads, or of one in all lanes, as the rows of a matrix product do.
// That is how often each is multiplied in its block, if that is all that is done with it.
func sharers(b *bundle) int {
	const most = 4
	fewest := most
	for _, x := range b.lanes {
		if x.Op != ssa.OpLoad || b.source != loaded && x != b.lanes[0] {
			return 1
		}
		count := 0
		for u := range x.Uses() {
			user := u.User()
			if user.Block != x.Block || user.Op != ssa.OpFMul && user.IntrinsicName() != "fmuladd" && user.Op != ssa.OpInsertElement {
				return 1
			}
			count++
			if count == most {
				break
			}
		}
		fewest = min(fewest, count)
	}
	return max(fewest, 1)
}

// placeFor returns the instruction before which operand i of a bundle is put together.
func (t *tree) placeFor(b *bundle, i int) *ssa.Value {
	if b.last.Op == ssa.OpPhi {
		return b.last.Block.Preds[i].Block.Term()
	}
	dom := t.ed.Dom()
	loop, operand := dom.Loop(b.last.Block), b.operands[i]
	if loop == nil || operand.source != gathered {
		return b.last
	}
	// What is the same in each iteration is put together before the loop.
	before := dom.Parent(loop.Header).Term()
	if !before.Op.IsBranch() || slices.ContainsFunc(operand.lanes, func(x *ssa.Value) bool { return !dom.AvailableAbove(x, loop.Header) }) {
		return b.last
	}
	return before
}

func shapeOf(v *ssa.Value, lanes int) target.Shape {
	return target.Shape{Bits: max(target.WidestBits(v), 8), Lanes: int64(lanes)}
}

func (t *tree) scalarCost(x *ssa.Value) int {
	switch x.Op {
	case ssa.OpLoad, ssa.OpStore:
		return 1
	}
	return t.unit.Operation(x, shapeOf(x, 1))
}

func (t *tree) vectorCost(b *bundle) int {
	first := b.lanes[0]
	shape := shapeOf(first, len(b.lanes))
	switch {
	case b.source == loaded && !slices.IsSorted(b.order):
		return t.unit.Registers(shape) + t.unit.Permute(shape)
	case first.Op == ssa.OpLoad || first.Op == ssa.OpStore:
		return t.unit.Registers(shape)
	case first.Op == ssa.OpZExt || first.Op == ssa.OpSExt || first.Op == ssa.OpTrunc:
		return max(1, t.unit.Resize(target.Shape{Bits: first.Operand(0).Type.Bits, Lanes: shape.Lanes}, first.Type.Bits))
	case otherSign(b) != nil:
		return 2*t.unit.Operation(first, shape) + t.unit.Registers(shape)
	}
	// Lanes that shift by different constants shift by a vector.
	if isShift := first.Op == ssa.OpShl || first.Op == ssa.OpLShr || first.Op == ssa.OpAShr; isShift && !widen.IsSplat(b.operands[1].lanes) {
		return t.unit.Shift(shape)
	}
	if first.Op.IsDivision() && !widen.IsSplat(b.operands[1].lanes) {
		return 2 * len(b.lanes) * t.scalarCost(first)
	}
	return t.unit.Operation(first, shape)
}

// otherSign returns a lane whose operation is not that of the first, or nil.
func otherSign(b *bundle) *ssa.Value {
	if i := slices.IndexFunc(b.lanes, func(x *ssa.Value) bool { return x.Op != b.lanes[0].Op }); i >= 0 {
		return b.lanes[i]
	}
	return nil
}

// extractionCost returns that of giving a lane to the code outside the tree that needs it.
func (t *tree) extractionCost(x *ssa.Value) (cost int) {
	for u := range x.Uses() {
		if t.isOutside(u.User()) {
			cost = max(cost, t.laneCost(x.Type)*t.weight(u.Block()))
		}
	}
	return cost
}

// laneCost returns that of moving one scalar into a vector, or out. A float is in such a register anyway.
func (t *tree) laneCost(elem *ssa.Type) int {
	if elem.Kind == ssa.FloatType {
		return 1
	}
	return t.unit.Lane(elem.Bits)
}

// assemblyCost returns that of the vector of a bundle that is not computed or loaded.
func (t *tree) assemblyCost(b *bundle) (cost int) {
	elem := b.lanes[0].Type
	shape := target.Shape{Bits: max(elem.Bits, 8), Lanes: int64(len(b.lanes))}
	switch {
	case b.source == shuffled && b.from != nil && isIdentity(b.order):
		return 1 - len(b.lanes) // the scalars need not be taken out
	case b.source == shuffled:
		return t.unit.Permute(shape)
	case b.source != gathered:
		return 0
	case b.lanes[0].Const == nil && widen.IsSplat(b.lanes):
		return t.laneCost(elem)
	}
	constants := 0
	for _, x := range b.lanes {
		if x.Const == nil {
			cost += t.laneCost(elem)
		} else if !x.IsZero() && elem.Kind != ssa.FloatType { // a scalar one is part of its instruction
			constants = 1
		}
	}
	if elem.Kind == ssa.FloatType && cost == len(b.lanes) { // the first is in place
		cost--
	}
	return cost + constants
}

func isIdentity(order []int) bool {
	for i, at := range order {
		if at != i {
			return false
		}
	}
	return true
}
