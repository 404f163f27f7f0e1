package hoist

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// dispatch is a switch, or a chain of tests of one value for equality with constants.
type dispatch struct {
	head     *ssa.Block
	selector *ssa.Value
	// ways[0] is the default.
	ways []way
	// links are the blocks of a chain after its head. Each holds one test and its branch.
	links    []*ssa.Block
	weighted bool
}

// way is one edge out of a dispatch.
type way struct {
	value  *ssa.Value // nil for the default
	from   *ssa.Block
	succ   int
	to     *ssa.Block
	weight uint64
}

// readDispatch returns the dispatch that ends a block, or nil.
func (p *Pass) readDispatch(b *ssa.Block) *dispatch {
	term := b.Term()
	if term.Op != ssa.OpSwitch {
		return p.readChain(b)
	}
	if !term.Operand(0).Type.IsInt() || len(b.Succs) < 3 {
		return nil
	}
	weights := p.f.Weights(term)
	d := &dispatch{head: b, selector: term.Operand(0), weighted: weights != nil}
	for i, e := range b.Succs {
		w := way{from: b, succ: i, to: e.Block}
		if i > 0 {
			w.value = term.Operand(i)
			if !w.value.IsConst(ssa.ConstInt) {
				return nil
			}
		}
		if d.weighted {
			w.weight = weights[i]
		}
		d.ways = append(d.ways, w)
	}
	return d
}

// equalityTest returns what b's branch compares with a constant, that constant, and the edge taken when they are equal.
func equalityTest(b *ssa.Block) (x, value *ssa.Value, equal int) {
	if b.Term().Op != ssa.OpCondBr {
		return nil, nil, 0
	}
	test := b.Term().Operand(0)
	if test.Op != ssa.OpICmp || test.Pred != ssa.PredEQ && test.Pred != ssa.PredNE || b.Succs[0].Block == b.Succs[1].Block {
		return nil, nil, 0
	}
	if _, ok := test.Operand(1).Int(); !ok {
		return nil, nil, 0
	}
	if test.Pred == ssa.PredNE {
		equal = 1
	}
	return test.Operand(0), test.Operand(1), equal
}

// isLink reports whether b does nothing but go on with the chain of tests that its predecessor is in.
func isLink(b *ssa.Block) bool {
	if len(b.Preds) != 1 || b.First().Next() != b.Term() || b.AddressTaken || b.Term().Has(ssa.MDLoop) {
		return false
	}
	x, _, _ := equalityTest(b)
	y, _, equal := equalityTest(b.Preds[0].Block)
	return x != nil && x == y && b.Term().Operand(0) == b.First() && b.First().HasOneUse() && int(b.Preds[0].Index) != equal
}

func (p *Pass) readChain(head *ssa.Block) *dispatch {
	selector, _, equal := equalityTest(head)
	if selector == nil || !isLink(head.Succs[1-equal].Block) || isLink(head) {
		return nil
	}
	const total = 1 << 30
	d := &dispatch{head: head, selector: selector, ways: make([]way, 1), weighted: true}
	d.ways[0].weight = total
	tested := map[*ssa.Value]bool{}
	for b := head; ; {
		_, value, equal := equalityTest(b)
		w, rest := way{value: value, from: b, succ: equal, to: b.Succs[equal].Block}, &d.ways[0]
		if weights := p.f.Weights(b.Term()); weights == nil || weights[0]+weights[1] == 0 {
			d.weighted = false
		} else {
			w.weight = rest.weight * weights[equal] / (weights[0] + weights[1])
		}
		*rest = way{from: b, succ: 1 - equal, to: b.Succs[1-equal].Block, weight: rest.weight - w.weight}
		b = rest.to
		if tested[value] {
			return nil
		}
		d.ways, tested[value] = append(d.ways, w), true
		if !isLink(b) {
			break
		}
		d.links = append(d.links, b)
	}
	if !d.canBeSwitch() {
		return nil
	}
	return d
}

// canBeSwitch reports whether the edges of a chain that lead to one block give its phis the same values.
func (d *dispatch) canBeSwitch() bool {
	first := map[*ssa.Block]int{}
	for _, w := range d.ways {
		edge := int(w.from.Succs[w.succ].Index)
		if _, ok := first[w.to]; !ok {
			first[w.to] = edge
		}
		for phi := range w.to.Phis() {
			if phi.Operand(edge) != phi.Operand(first[w.to]) {
				return false
			}
		}
	}
	return true
}

// branch is a terminator that is yet to be made. Its first way is the default.
type branch struct {
	values  []*ssa.Value
	targets []ssa.Target
	weights []uint64
}

func (b *branch) add(value *ssa.Value, target ssa.Target, weight uint64) {
	if value != nil {
		b.values = append(b.values, value)
	}
	b.targets, b.weights = append(b.targets, target), append(b.weights, weight)
}

// apply gives each group of targets a parent, which dispatches among them again.
func (p *Pass) apply(d *dispatch, groups []group) {
	f, old := p.f, d.head.Term()
	targets := make([]ssa.Target, len(d.ways))
	for i, w := range d.ways {
		targets[i] = ssa.Existing(w.from, w.succ)
	}
	test := old.Operand(0)
	var simp simplify.Simplifier
	// A test for equality may be sure of a value that is partly undef. A switch on one is undefined.
	simp.Reset(f, nil)
	if d.links != nil && !simp.NeverPoison(d.selector) {
		d.selector = f.Insert(ssa.Spec{Op: ssa.OpFreeze, Type: d.selector.Type, For: old}, old, d.selector)
	}
	parents := map[*ssa.Block]*ssa.Block{}
	for _, g := range slices.Backward(groups) {
		parent := f.NewBlock(d.head, "shared")
		for _, b := range g.blocks {
			parents[b] = parent
		}
		p.dispatchAgain(d, parent, func(b *ssa.Block) bool { return parents[b] == parent }, targets)
		p.ed.Split++
	}
	var outer branch
	for i, w := range d.ways {
		switch parent := parents[w.to]; {
		case parent == nil:
			outer.add(w.value, targets[i], w.weight)
		case i > 0 && parent == parents[d.ways[0].to]:
			outer.weights[0] += w.weight
		default:
			outer.add(w.value, ssa.Into(parent), w.weight)
		}
	}
	p.terminate(d, d.head, outer)
	if d.links != nil {
		f.RemoveBlocks(d.links)
		p.ed.RemoveUnused(test, "")
	}
}

// innerDefault returns the way that a parent need not test for: the outer default if it leads there, or else the last.
func (d *dispatch) innerDefault(inGroup func(*ssa.Block) bool) int {
	last := len(d.ways) - 1
	for !inGroup(d.ways[0].to) && !inGroup(d.ways[last].to) {
		last--
	}
	if inGroup(d.ways[0].to) {
		return 0
	}
	return last
}

func (p *Pass) dispatchAgain(d *dispatch, parent *ssa.Block, inGroup func(*ssa.Block) bool, targets []ssa.Target) {
	var inner branch
	rest := d.innerDefault(inGroup)
	inner.add(nil, targets[rest], 0)
	for i, w := range d.ways {
		if w.to == d.ways[rest].to {
			inner.weights[0] += w.weight
		} else if inGroup(w.to) {
			inner.add(w.value, targets[i], w.weight)
		}
	}
	p.terminate(d, parent, inner)
}

// terminate ends a block with a switch, or with a test if there is only one case.
func (p *Pass) terminate(d *dispatch, b *ssa.Block, br branch) {
	f, like := p.f, d.head.Term()
	var term *ssa.Value
	if len(br.values) > 1 {
		term = f.Terminate(b, ssa.OpSwitch, append([]*ssa.Value{d.selector}, br.values...), br.targets, like)
	} else {
		slices.Reverse(br.targets)
		slices.Reverse(br.weights)
		boolean := f.Module.Types.Bool
		term = f.Terminate(b, ssa.OpCondBr, []*ssa.Value{f.Poison(boolean)}, br.targets, like)
		f.SetOperand(term, 0, f.Insert(ssa.Spec{Op: ssa.OpICmp, Pred: ssa.PredEQ, Type: boolean, For: term}, term, d.selector, br.values[0]))
	}
	if d.weighted {
		f.SetWeights(term, br.weights)
	}
}
