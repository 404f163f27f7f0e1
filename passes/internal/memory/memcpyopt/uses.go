package memcpyopt

import "github.com/llopt/llopt/llirext/ssa"

// maxUses bounds the uses of a slot that are listed.
const maxUses = 200

// slotUses is all that is done with a slot, or with an argument.
type slotUses struct {
	slot     *ssa.Value
	accesses []access
	markers  []*ssa.Value // of its lifetime
	// revealed is set if something may learn its address, and escapes if a callee may keep access to it.
	revealed, escapes bool
	// cut is set if it has too many uses to list.
	cut   bool
	stack []*ssa.Value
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
	*s = slotUses{slot: slot, accesses: s.accesses[:0], markers: s.markers[:0], stack: append(s.stack[:0], slot)}
	understood, count := true, 0
	for len(s.stack) > 0 {
		pointer := s.stack[len(s.stack)-1]
		s.stack = s.stack[:len(s.stack)-1]
		for u := range pointer.Uses() {
			count++
			*budget--
			if count > maxUses {
				s.cut = true
				return false
			}
			understood = s.add(u) && understood
		}
	}
	return understood
}

func (s *slotUses) add(u *ssa.Use) bool {
	switch v := u.User(); {
	case v.Volatile || v.Ordering != ssa.NotAtomic:
		return false
	case v.Op == ssa.OpGEP || v.Op == ssa.OpBitCast:
		s.stack = append(s.stack, v)
		return v.Type.Kind == ssa.PointerType
	case v.Op == ssa.OpLoad:
		s.note(access{inst: v, how: ssa.Ref})
	case v.Op == ssa.OpStore && u.Is(1):
		s.note(access{inst: v, how: ssa.Mod})
	case v.Op == ssa.OpCall && v.IsLifetimeMarker():
		s.markers = append(s.markers, v)
	case v.Op == ssa.OpCall || v.Op == ssa.OpInvoke:
		return s.addArgument(u)
	default:
		return false
	}
	return true
}

func (s *slotUses) addArgument(u *ssa.Use) bool {
	call, attrs := u.User(), u.Attrs()
	if c := call.Call; c.Bundled || u.Is(0) || attrs&(ssa.AttrPinned|ssa.AttrReturned) != 0 || c.Intrinsic != ssa.NotIntrinsic && !c.Intrinsic.IsTransfer() {
		return false
	}
	a := access{call, ssa.Ref | ssa.Mod, attrs&ssa.AttrByVal != 0}
	switch {
	case call.Call.Intrinsic.IsTransfer() && u.Is(1):
		a.how = ssa.Mod
	case attrs&ssa.AttrKeepsNoAccess == 0:
		s.escapes = true
	case u.OnlyReads():
		a.how = ssa.Ref
	case attrs&ssa.AttrNoRead != 0:
		a.how = ssa.Mod
	}
	s.revealed = s.revealed || attrs&ssa.AttrNoCapture == 0
	s.note(a)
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
