package slp

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// tree is the bundles that one seed leads to. Phis may make cycles in it.
type tree struct {
	*Pass
	root    *bundle
	bundles []*bundle
	// owner has the bundle that replaces each scalar.
	owner map[*ssa.Value]*bundle
	// consumers are the instructions outside the bundles that go with them.
	consumers []*ssa.Value
	// kept has the scalars of bundles that must stay all the same.
	kept map[*ssa.Value]bool
}

// source is where the vector of a bundle comes from.
type source uint8

const (
	// gathered is put together from its scalars, which stay.
	gathered source = iota
	// computed is an instruction like those of its lanes, or two of them if those differ in their sign.
	computed
	// loaded is a load of all lanes, in the order of memory.
	loaded
	// shuffled has lanes of a vector that is there, or of another bundle.
	shuffled
)

// bundle is some scalars that become the lanes of a vector.
type bundle struct {
	lanes    []*ssa.Value
	source   source
	operands []*bundle
	// last is the lane that comes last. The vector is made in its place.
	last *ssa.Value
	// order has, for each lane, its place in memory or in the vector that it is taken from.
	order []int
	// from is that vector, or else fromBundle is.
	from       *ssa.Value
	fromBundle *bundle
	vector     *ssa.Value
}

// The limits of a tree, and of the instructions that an access moves past.
const maxDepth, maxBundles, maxPassed = 12, 96, 256

// grow returns the tree of a seed, or nil if its root cannot be a vector. The seed's users are the consumers, and some scalars must stay.
func (p *Pass) grow(seed, consumers []*ssa.Value, staying ...*ssa.Value) *tree {
	if p.budget < 0 {
		return nil
	}
	t := &p.tree
	*t = tree{Pass: p, bundles: t.bundles[:0], consumers: consumers, owner: slab.Emptied(t.owner), kept: slab.Emptied(t.kept)}
	t.root = t.bundle(seed, 0)
	if t.root.source == gathered {
		return nil
	}
	for _, x := range staying {
		t.keep(x)
	}
	t.findKept()
	return t
}

func inOrder(a, b *ssa.Value) int {
	switch {
	case a == b:
		return 0
	case a.Before(b):
		return -1
	}
	return 1
}

func (t *tree) bundle(lanes []*ssa.Value, depth int) *bundle {
	owner := t.owner[lanes[0]]
	if owner != nil && slices.Equal(owner.lanes, lanes) {
		return owner
	}
	t.budget--
	b := &bundle{lanes: slices.Clone(lanes)}
	t.bundles = append(t.bundles, b)
	// Phis may lead back to a consumer, which the seed's caller replaces.
	isTaken := func(x *ssa.Value) bool { return t.owner[x] != nil || slices.Contains(t.consumers, x) }
	switch {
	case owner != nil && slices.Contains(lanes, owner.last) && !slices.ContainsFunc(lanes, func(x *ssa.Value) bool { return t.owner[x] != owner }):
		b.source, b.fromBundle = shuffled, owner
		for _, x := range lanes {
			b.order = append(b.order, slices.Index(owner.lanes, x))
		}
	case t.areLanesOfOneVector(b):
		b.source = shuffled
	case depth == maxDepth || len(t.bundles) > maxBundles || !areAlike(lanes) || slices.ContainsFunc(lanes, isTaken):
	default:
		b.last = slices.MaxFunc(lanes, inOrder)
		t.open(b, depth)
	}
	return b
}

func (t *tree) areLanesOfOneVector(b *bundle) bool {
	var order []int
	for _, x := range b.lanes {
		if x.Op != ssa.OpExtractElement || x.Operand(0) != b.lanes[0].Operand(0) || x.Operand(0).Type.Scalable {
			return false
		}
		i, constant := x.Operand(1).Int()
		if !constant || i >= uint64(x.Operand(0).Type.Len) {
			return false
		}
		order = append(order, int(i))
	}
	b.from, b.order = b.lanes[0].Operand(0), order
	return true
}

// opposite returns the operation that differs from another in its sign, or else the same.
func opposite(op ssa.Op) ssa.Op {
	switch op {
	case ssa.OpAdd:
		return ssa.OpSub
	case ssa.OpSub:
		return ssa.OpAdd
	case ssa.OpFAdd:
		return ssa.OpFSub
	case ssa.OpFSub:
		return ssa.OpFAdd
	}
	return op
}

// areAlike reports whether some values are different instructions of one block that one vector instruction, or two, can stand for.
func areAlike(lanes []*ssa.Value) bool {
	first := lanes[0]
	for i, x := range lanes {
		if !x.IsInstruction() || x.Block != first.Block || x.Op != first.Op && x.Op != opposite(first.Op) || x.Type != first.Type ||
			x.Pred != first.Pred || x.NumOperands() != first.NumOperands() || slices.Contains(lanes[:i], x) {
			return false
		}
		for j := range x.NumOperands() {
			if own, theirs := x.Operand(j), first.Operand(j); own.Type != theirs.Type || widen.StaysScalar(first, j) && own != theirs {
				return false
			}
		}
	}
	return true
}

// open makes a bundle of instructions that are alike a vector instruction, if it can, and goes on to its operands.
func (t *tree) open(b *bundle, depth int) {
	first := b.lanes[0]
	switch first.Op {
	case ssa.OpLoad:
		if t.findOrder(b) && t.maySink(b) {
			t.adopt(b, loaded)
		}
		return
	case ssa.OpStore:
		if t.maySink(b) {
			t.adopt(b, computed)
			b.operands = []*bundle{t.bundle(column(b.lanes, 0), depth+1)}
		}
		return
	case ssa.OpPhi:
		// A vector for an edge is put together at the end of its block, which must then be a branch.
		if !widen.IsElement(first.Type) || first.Block.FirstNonPhi().Op.IsPad() ||
			slices.ContainsFunc(first.Block.Preds, func(in ssa.Edge) bool { return !t.isPlainEdge(in) }) {
			return
		}
	default:
		if first.Op == ssa.OpGEP || slices.ContainsFunc(b.lanes, func(x *ssa.Value) bool { return !widen.Can(x) }) {
			return
		}
	}
	t.adopt(b, computed)
	b.operands = make([]*bundle, first.NumOperands())
	for i, lanes := range t.columns(b.lanes) {
		if !widen.StaysScalar(first, i) {
			b.operands[i] = t.bundle(lanes, depth+1)
		}
	}
}

func (t *tree) isPlainEdge(in ssa.Edge) bool {
	succs := in.Block.Succs
	return t.ed.Dom().Has(in.Block) && (len(succs) == 1 && in.Block.Term().Op == ssa.OpBr || in.Block.Term().Op == ssa.OpCondBr && succs[0].Block != succs[1].Block)
}

func (t *tree) adopt(b *bundle, from source) {
	b.source = from
	for _, x := range b.lanes {
		t.owner[x] = b
	}
}

func column(lanes []*ssa.Value, i int) []*ssa.Value {
	operands := make([]*ssa.Value, len(lanes))
	for lane, x := range lanes {
		operands[lane] = x.Operand(i)
	}
	return operands
}

// columns returns the operands of some lanes. Where two may be swapped, each goes with the one of the lane before that it is most like.
func (t *tree) columns(lanes []*ssa.Value) [][]*ssa.Value {
	columns := make([][]*ssa.Value, lanes[0].NumOperands())
	for i := range columns {
		columns[i] = column(lanes, i)
	}
	for lane, v := range lanes {
		swappable := columns
		if v.Call != nil && v.Call.Intrinsic.IsCommutative() {
			swappable = columns[1:]
		} else if !v.Op.IsCommutative() {
			continue
		}
		// The first lane goes by the second, in case that one cannot be swapped.
		other, like := lane-1, t.likeness
		if lane == 0 {
			other, like = 1, func(a, b *ssa.Value, depth int) int { return t.likeness(b, a, depth) }
		}
		x, y := swappable[0], swappable[1]
		const depth = 2
		if like(x[other], y[lane], depth)+like(y[other], x[lane], depth) > like(x[other], x[lane], depth)+like(y[other], y[lane], depth) {
			x[lane], y[lane] = y[lane], x[lane]
		}
	}
	return columns
}

// likeness scores how well one value would follow another in a vector.
func (t *tree) likeness(a, b *ssa.Value, depth int) int {
	const sameKind, equal, adjacent = 1, 3, 4
	switch {
	case a == b || a.Const != nil && b.Const != nil:
		return equal
	case a.Op != b.Op || a.Block != b.Block:
		return 0
	case a.Op == ssa.OpLoad:
		if aa := t.ed.Alias(); aa.Address(a.Address()).Plus(a.Type.Size) == aa.Address(b.Address()) {
			return adjacent
		}
	case a.Op == ssa.OpExtractElement && a.Operand(0) == b.Operand(0):
		return adjacent
	case depth > 0 && a.Op.IsCast():
		return sameKind + t.likeness(a.Operand(0), b.Operand(0), depth-1)
	case depth > 0 && a.Op.IsBinary():
		return sameKind + (t.likeness(a.Operand(0), b.Operand(0), depth-1)+t.likeness(a.Operand(1), b.Operand(1), depth-1))/2
	}
	return sameKind
}

// findOrder reports whether some loads read neighbouring elements, in any order.
func (t *tree) findOrder(b *bundle) bool {
	elem := b.lanes[0].Type
	if !widen.IsPacked(elem) {
		return false
	}
	aa := t.ed.Alias()
	first := aa.Address(b.lanes[0].Address())
	order := make([]int, len(b.lanes))
	for i, x := range b.lanes {
		address := aa.Address(x.Address())
		bytes := address.Offset - first.Offset
		if !x.IsSimple() || !address.SameRoot(first) || bytes%elem.Size != 0 || bytes/elem.Size != int64(int16(bytes/elem.Size)) {
			return false
		}
		order[i] = int(bytes / elem.Size)
	}
	least := slices.Min(order)
	for i := range order {
		order[i] -= least
		if order[i] >= len(order) || slices.Contains(order[:i], order[i]) {
			return false
		}
	}
	b.order = order
	return true
}

// maySink reports whether all of some loads, or of some stores, may move down to the last.
func (t *tree) maySink(b *bundle) bool {
	motion, aa := t.ed.Motion(), t.ed.Alias()
	first, passed := slices.MinFunc(b.lanes, inOrder), 0
	var moving []*ssa.Value
	for v := first; v != b.last; v = v.Next() {
		passed++
		if passed > maxPassed {
			return false
		}
		if slices.Contains(b.lanes, v) {
			moving = append(moving, v)
			continue
		}
		// The stores of the seed move down themselves, past these loads.
		if seed := t.owner[v]; v.Memory() == 0 && !v.MayNotReturn() || v.Op == ssa.OpStore && seed != nil && b.last.Before(seed.last) {
			continue
		}
		for _, x := range moving {
			if !motion.MovesDown(accessOf(aa, x), v) {
				return false
			}
		}
	}
	return true
}

func accessOf(aa *alias.Analysis, v *ssa.Value) motion.Access {
	return motion.Access{Loc: aa.Of(v), Writes: v.Op == ssa.OpStore}
}
