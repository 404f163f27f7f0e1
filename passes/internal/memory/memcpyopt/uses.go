package memcpyopt

import (
	"cmp"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
)

// maxUses bounds the uses of a slot that are listed.
const maxUses = 200

// slotUses is all that is done with a slot, or with an argument.
type slotUses struct {
	root     *ssa.Value
	accesses []access
	markers  []*ssa.Value // of its lifetime
	// revealed is set if something may learn its address, and escapes if a callee may keep access to it.
	revealed, escapes bool
	// cut is set if it has too many uses to list.
	cut    bool
	walker pointer.Walker
}

// access is an instruction that is given a pointer into the slot.
type access struct {
	inst *ssa.Value
	how  ssa.ModRef
	// byValue is set for a call that only gets a copy, made before the callee runs.
	byValue bool
}

// list finds the uses of a slot, and reports whether all are accesses. It finds every marker even if they are not.
func (s *slotUses) list(slot *ssa.Value, budget *int) bool {
	*s = slotUses{root: slot, accesses: s.accesses[:0], markers: s.markers[:0], walker: s.walker}
	understood, last := true, s.walker.Steps+maxUses
	for u := range s.walker.Uses(slot, pointer.Offsets) {
		*budget--
		if s.walker.Steps > last {
			s.cut = true
			return false
		}
		understood = s.add(u) && understood
	}
	return understood
}

func (s *slotUses) add(u pointer.Use) bool {
	const unfit = pointer.Odd | pointer.Volatile | pointer.Atomic | pointer.Hints | pointer.ChangesSpace | pointer.Merges | pointer.Forwards
	switch {
	case u.Has(unfit) || u.Has(pointer.Reveals) && !u.Has(pointer.Calls):
		return false
	case u.Has(pointer.Marks):
		s.markers = append(s.markers, u.User())
	case u.Has(pointer.Escapes):
		s.escapes, s.revealed = true, true
		s.note(access{inst: u.User(), how: ssa.Ref | ssa.Mod})
	case !u.Has(pointer.Offsets):
		s.revealed = s.revealed || u.Has(pointer.Reveals)
		s.note(access{u.User(), cmp.Or(u.Effect.Access(), ssa.Ref), u.Has(pointer.Copies)})
	}
	return true
}

// note adds an access, or joins it with another of the same instruction.
func (s *slotUses) note(a access) {
	if known := s.find(a.inst); known != nil {
		known.how |= a.how
		known.byValue = known.byValue && a.byValue
		return
	}
	s.accesses = append(s.accesses, a)
}

func (s *slotUses) find(v *ssa.Value) *access {
	for i := range s.accesses {
		if s.accesses[i].inst == v {
			return &s.accesses[i]
		}
	}
	return nil
}
