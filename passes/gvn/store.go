package gvn

import "github.com/llopt/llopt/llirext/ssa"

// store removes a store of a phi or a constant, if each path into the join above it leaves that very value there.
func (p *Pass) store(v *ssa.Value) {
	value := v.Operand(0)
	if !v.IsSimple() || value.Op != ssa.OpPhi && (value.Const == nil || len(v.Block.Preds) < 2) {
		return
	}
	s := &p.search
	_, join, loc := s.climb(s.start(v))
	if join == nil || value.Op == ssa.OpPhi && p.isBelow(value, join) && value.Block != join {
		return
	}
	for i := range join.Preds {
		if from := join.Preds[i].Block; p.n.Runs(from, join) {
			if end := s.across(join, i, loc); end == nil || !s.available(from, end, nil) {
				return
			}
		}
	}
	if p.holds(join, v) {
		p.ed.Removal(v, "every path into %s leaves that value there", join.Label())
		p.ed.Remove(v)
	}
}

// holds reports whether the sources that the search found amount to a store's value at the top of a join.
func (p *Pass) holds(join *ssa.Block, store *ssa.Value) bool {
	wanted := map[*ssa.Block]*ssa.Value{join: store.Operand(0)} // at the top of each block
	for work := []*ssa.Block{join}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for i, e := range b.Preds {
			if !p.n.Runs(e.Block, b) {
				continue
			}
			want := wanted[b]
			if want.Block == b {
				if want.Op != ssa.OpPhi {
					return false
				}
				want = p.n.Leader(want.Operand(i))
			}
			switch src, before := p.search.at(e.Block).source, wanted[e.Block]; {
			case src != nil:
				if piece := src.pieces[0]; p.n.Leader(piece.Value) != want || !p.n.AddsNothing(store, piece.Source) {
					return false
				}
			case before == nil:
				wanted[e.Block], work = want, append(work, e.Block)
			case before != want:
				return false
			}
		}
	}
	return true
}
