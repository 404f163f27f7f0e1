package dse

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/onward"
)

// A search may look at so many instructions. One for a write to the stack succeeds far more often, and may go further.
const heapBudget, stackBudget = 100, 500

// All searches of a function share a base, and so much for each of its values. When that is spent, each still gets leastBudget.
const baseBudget, budgetPerValue, leastBudget = 100_000, 10, 16

// search finds the live bytes of one write. Each fact is a run of grain bytes that may still hold what it wrote.
type search struct {
	walker onward.Walker
	aa     *alias.Analysis
	loc    *alias.Location
	own    alias.Location
	grain  int64
	// whole is set if the write can only go altogether.
	whole     bool
	all, live onward.Facts
	// budget is what is left for the function.
	budget int
}

func (s *search) liveBytes(ed *edit.Editor, write *ssa.Value) onward.Facts {
	s.aa = ed.Alias()
	s.own = *s.aa.Of(write)
	s.own.DropTypeTag()
	s.loc, s.live = &s.own, 0
	s.grain, s.all = 1, 1
	s.whole = write.Op == ssa.OpStore || s.loc.Size <= 0
	if size := s.loc.Size; size > 0 {
		for size > onward.MaxFacts*s.grain {
			s.grain *= 2
		}
		s.all = run(0, (size+s.grain-1)/s.grain)
	}
	budget := heapBudget
	if base := s.loc.Object.Value; base != nil && base.Op == ssa.OpAlloca {
		budget = stackBudget
	}
	budget = min(budget, max(s.budget, leastBudget))
	s.walker.Start(ed.Func, budget)
	ended := s.walker.Walk(write.Next(), s.all, s)
	s.budget -= budget - s.walker.Budget
	if !ended {
		return s.all
	}
	return s.live
}

// run returns the facts from one up to another.
func run(from, to int64) onward.Facts {
	if from >= to {
		return 0
	}
	return ^onward.Facts(0) >> (onward.MaxFacts - (to - from)) << from
}

// overlap returns the facts of the bytes that another location may touch, and of those that it is sure to cover.
func (s *search) overlap(other *alias.Location) (touched, covered onward.Facts) {
	size := s.loc.Size
	if size <= 0 || other.Size <= 0 || !other.SameRoot(s.loc.Address) {
		return s.all, 0
	}
	gap := other.Plus(-s.loc.Offset).Offset
	if gap >= size || gap <= -other.Size {
		return 0, 0
	}
	start, end, up := max(gap, 0), min(gap+other.Size, size), s.grain-1
	touched = run(start/s.grain, (end+up)/s.grain)
	if end == size {
		end += up
	}
	return touched, run((start+up)/s.grain, end/s.grain)
}

// keep notes that some bytes are live, and reports whether the search is still of use.
func (s *search) keep(facts onward.Facts) bool {
	s.live |= facts
	return s.live == 0 || !s.whole && s.live != s.all
}

// Enter gives up on a path that computes the address anew, where the same name may be other bytes.
func (s *search) Enter(b *ssa.Block, facts onward.Facts) (onward.Facts, bool) {
	for part := range s.loc.Parts {
		if part.Block == b {
			return 0, s.keep(facts)
		}
	}
	s.loc = s.aa.AcrossIterations(s.loc)
	return facts &^ s.live, true
}

func (s *search) Step(v *ssa.Value, facts onward.Facts) (onward.Facts, bool) {
	if v.Call != nil && s.aa.Discards(v, s.loc.Object) {
		return 0, true
	}
	if s.aa.SeenOnLeaving(v, s.loc.Object) {
		return 0, s.keep(facts)
	}
	if s.aa.MayRead(v, s.loc) {
		read := facts & s.readBy(v)
		if !s.keep(read) {
			return 0, false
		}
		facts &^= read
	}
	if later := s.aa.Overwrites(v); later != nil {
		_, covered := s.overlap(later)
		facts &^= covered
	}
	return facts, true
}

// readBy returns the facts of the bytes that an instruction may read, given that it may read some.
func (s *search) readBy(v *ssa.Value) onward.Facts {
	touched := s.all
	switch {
	case v.Op == ssa.OpLoad && v.IsSimple():
		touched, _ = s.overlap(s.aa.Of(v))
	case v.Is(ssa.IntrinsicMemCopy) && isPlainWrite(v):
		source := s.aa.Source(v)
		touched, _ = s.overlap(&source)
	}
	return touched
}
