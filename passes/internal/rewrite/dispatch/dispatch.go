// Package dispatch reads a switch, or a chain of tests of one value for equality with constants, as one choice among ways.
//
//	br (%x == 1), %a, %next
//	next: br (%x == 5), %b, %c                   switch %x, %c [1, %a] [5, %b]
package dispatch

import "github.com/llopt/llopt/llirext/ssa"

// Dispatch is such a choice.
type Dispatch struct {
	Head     *ssa.Block
	Selector *ssa.Value
	// Ways[0] is the default. A constant that is tested again has only its first way, and sets Repeats.
	Ways    []Way
	Repeats bool
	// Links are the blocks of a chain after its head. Each only tests the selector.
	Links []*ssa.Block
	// Weighted is set if every branch has weights.
	Weighted bool
}

// Way is one edge out of a dispatch: From.Succs[Succ], which leads to To.
type Way struct {
	Value  *ssa.Value // nil for the default
	From   *ssa.Block
	Succ   int
	To     *ssa.Block
	Weight uint64
}

// Edge returns the way's edge.
func (w Way) Edge() ssa.Edge { return w.From.Succs[w.Succ] }

// Test returns what a block's terminator compares with integer constants, and which of its edges is the default.
// It returns nil if the terminator does nothing of the kind.
func Test(b *ssa.Block) (selector *ssa.Value, fallback int) {
	term := b.Term()
	if term.Op == ssa.OpSwitch {
		for i := 1; i < term.NumOperands(); i++ {
			if _, known := term.Operand(i).Int(); !known {
				return nil, 0
			}
		}
		if !term.Operand(0).Type.IsInt() {
			return nil, 0
		}
		return term.Operand(0), 0
	}
	if term.Op != ssa.OpCondBr || term.Operand(0).Op != ssa.OpICmp || b.Succs[0].Block == b.Succs[1].Block {
		return nil, 0
	}
	compare := term.Operand(0)
	if _, constant := compare.Operand(1).Int(); !constant || !compare.Pred.IsEquality() {
		return nil, 0
	}
	if compare.Pred == ssa.PredEQ {
		fallback = 1
	}
	return compare.Operand(0), fallback
}

// IsLink reports whether b does nothing but go on with the tests of its predecessor. A latch is no link, since it keeps its hints.
func IsLink(b *ssa.Block) bool {
	first, term := b.First(), b.Term()
	onlyTests := first == term || first.Op == ssa.OpICmp && first.Next() == term && first.HasOneUse() && first.AnyUser() == term
	if !onlyTests || len(b.Preds) != 1 || b.AddressTaken || term.Has(ssa.MDLoop) {
		return false
	}
	x, _ := Test(b)
	if x == nil {
		return false
	}
	y, fallback := Test(b.Preds[0].Block)
	return x == y && int(b.Preds[0].Index) == fallback
}

// Read returns the dispatch that starts at a block for which [Test] holds. Its chain takes the links for which joins holds.
func Read(f *ssa.Func, head *ssa.Block, joins func(link *ssa.Block) bool) *Dispatch {
	selector, _ := Test(head)
	d := &Dispatch{Head: head, Selector: selector, Ways: make([]Way, 1), Weighted: true}
	tested := map[*ssa.Value]bool{}
	d.add(f, head, tested)
	for {
		next := d.Ways[0].To
		if next == head || !IsLink(next) || !joins(next) {
			return d
		}
		d.Links = append(d.Links, next)
		d.add(f, next, tested)
	}
}

// add lets the ways of a block take the place of the default, and share its weight.
func (d *Dispatch) add(f *ssa.Func, b *ssa.Block, tested map[*ssa.Value]bool) {
	const whole = 1 << 30 // the weight of a chain
	term, total := b.Term(), uint64(0)
	weights := f.Weights(term)
	for _, w := range weights {
		total += w
	}
	d.Weighted = d.Weighted && total > 0
	share := d.Ways[0].Weight
	if b == d.Head {
		share = whole
	}
	_, fallback := Test(b)
	for i, out := range b.Succs {
		w := Way{From: b, Succ: i, To: out.Block}
		switch {
		case !d.Weighted:
		case b == d.Head && term.Op == ssa.OpSwitch:
			w.Weight = weights[i]
		default:
			w.Weight = uint64(float64(share) * float64(weights[i]) / float64(total))
		}
		if i == fallback {
			d.Ways[0] = w
			continue
		}
		if term.Op == ssa.OpSwitch {
			w.Value = term.Operand(i)
		} else {
			w.Value = term.Operand(0).Operand(1)
		}
		if tested[w.Value] {
			d.Repeats = true
			continue
		}
		tested[w.Value] = true
		d.Ways = append(d.Ways, w)
	}
}
