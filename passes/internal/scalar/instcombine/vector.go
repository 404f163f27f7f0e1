package instcombine

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// An extractelement looks through a shuffle, and past an insertelement into another lane.
func extractFromSource(p *Pass, v *ssa.Value) *ssa.Value {
	lane := simplify.LaneAt(operands(v))
	if lane.Of == nil {
		return nil
	}
	source := p.simp.Source(lane)
	if source.Of == nil || source.Index == simplify.Scalar || source.Of.Type.Elem != v.Type {
		return nil
	}
	index := p.ed.Number(p.ed.Module.Types.I64, uint64(source.Index))
	return p.builder().Insert(v.Spec(), source.Of, index)
}

// selection is a shufflevector that is being put together.
type selection struct {
	// sources has at most two vectors, of one type.
	sources []*ssa.Value
	// picks is the mask, with poisonPick for a lane that is poison.
	picks []int64
}

const poisonPick = -1

// add appends a lane, and reports whether the shuffle can yield it.
func (s *selection) add(l simplify.Lane) bool {
	if l.IsPoison() {
		s.picks = append(s.picks, poisonPick)
		return true
	}
	if l.Of == nil || l.Index == simplify.Scalar || l.Of.Type.Scalable {
		return false
	}
	if !slices.Contains(s.sources, l.Of) {
		s.sources = append(s.sources, l.Of)
	}
	s.picks = append(s.picks, int64(slices.Index(s.sources, l.Of))*l.Of.Type.Len+l.Index)
	return len(s.sources) <= 2 && l.Of.Type == s.sources[0].Type
}

// selectionOf returns the shuffle that yields a vector, given where each of its lanes comes from.
func selectionOf(v *ssa.Value, source func(simplify.Lane) simplify.Lane) (s selection, ok bool) {
	if !simplify.HasFewLanes(v.Type) {
		return s, false
	}
	for i := range v.Type.Len {
		if !s.add(source(simplify.Lane{Of: v, Index: i})) {
			return s, false
		}
	}
	return s, len(s.sources) > 0 && s.sources[0].Type.Elem == v.Type.Elem
}

// hasStride reports whether each lane that is not poison picks what the one before does, plus a step. It returns the first pick.
func (s *selection) hasStride(step int64) (first int64, ok bool) {
	known := slices.IndexFunc(s.picks, func(pick int64) bool { return pick != poisonPick })
	first = s.picks[known] - int64(known)*step
	for i, pick := range s.picks {
		if pick != poisonPick && pick != first+int64(i)*step {
			return 0, false
		}
	}
	return first, true
}

// isTrivial reports whether the shuffle is a splat, or an aligned part of its sources, which every target does well.
func (s *selection) isTrivial() bool {
	_, isSplat := s.hasStride(0)
	first, isRun := s.hasStride(1)
	return isSplat || isRun && first%int64(len(s.picks)) == 0
}

// repeats reports whether the shuffle does to its sources what a shufflevector does to its own.
func (p *Pass) repeats(s selection, v *ssa.Value) bool {
	old, ok := selectionOf(v, p.simp.Source)
	return ok && old.sources[0].Type == s.sources[0].Type && slices.Equal(old.picks, s.picks)
}

func (p *Pass) shuffle(s selection, result *ssa.Type) *ssa.Value {
	types := p.ed.Module.Types
	picks := make([]*ssa.Value, len(s.picks))
	for i, pick := range s.picks {
		picks[i] = p.ed.Number(types.I32, uint64(pick))
		if pick == poisonPick {
			picks[i] = p.ed.Poison(types.I32)
		}
	}
	sources := append(s.sources, p.ed.Poison(s.sources[0].Type))
	mask := p.ed.Aggregate(types.Shaped(result, types.I32), picks)
	return p.builder().Insert(ssa.Spec{Op: ssa.OpShuffleVector, Type: result}, sources[0], sources[1], mask)
}

// A shuffle of shuffles is one, if its mask is trivial or is one of theirs. Any other may take the target more instructions.
func shuffleChain(p *Pass, v *ssa.Value) *ssa.Value {
	var inner *ssa.Value
	merged, ok := selectionOf(v, func(l simplify.Lane) simplify.Lane {
		l = p.simp.Source(l)
		if l.Of == nil || l.Of.Op != ssa.OpShuffleVector {
			return l
		}
		inner = l.Of
		return p.simp.Source(l)
	})
	if !ok || inner == nil || !merged.isTrivial() && !p.repeats(merged, v) && !p.repeats(merged, inner) {
		return nil
	}
	return p.shuffle(merged, v.Type)
}

// movesLane reports whether v is an insertelement of an extractelement, both at constant places.
func movesLane(v *ssa.Value) bool {
	if v.Op != ssa.OpInsertElement || v.Operand(1).Op != ssa.OpExtractElement {
		return false
	}
	return simplify.LaneAt(v, v.Operand(2)).Of != nil && simplify.LaneAt(operands(v.Operand(1))).Of != nil
}

// A chain of insertelements of extractelements is a shuffle, if the lanes come from two vectors of one type.
func insertsToShuffle(p *Pass, v *ssa.Value) *ssa.Value {
	if next := onlyUser(v); !movesLane(v) || next != nil && movesLane(next) {
		return nil
	}
	s, ok := selectionOf(v, func(l simplify.Lane) simplify.Lane {
		for range v.Type.Len {
			l = p.simp.Source(l)
			if l.Index == simplify.Scalar {
				return p.simp.Source(l)
			}
			if !movesLane(l.Of) || !l.Of.HasOneUse() {
				break
			}
		}
		return l
	})
	if !ok {
		return nil
	}
	return p.shuffle(s, v.Type)
}
