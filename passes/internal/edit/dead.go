package edit

import (
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/slab"
)

// SweepDead deletes every instruction that no effect depends on, cycles of phis included.
// Writing to a stack slot that nothing reads is no effect. explained says whether an
// instruction already has its remark, and may be nil.
func (e *Editor) SweepDead(explained func(v *llirext.Value) bool) {
	f := e.F
	live, work := slab.Zeroed(e.marks, f.NumValues()), e.values[:0]
	mark := func(v *llirext.Value) {
		if !live[v.ID] {
			live[v.ID] = true
			work = append(work, v)
		}
	}
	for v := range f.Instructions() {
		if v.HasEffect() && slotWrittenBy(v) == nil {
			mark(v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for i := range v.NumOperands() {
			if x := v.Operand(i); x.IsInstruction() {
				mark(x)
			}
		}
		if v.Op == llirext.OpAlloca {
			markWriters(v, 0, mark)
		}
	}
	e.marks, e.values = live, work
	for v := range f.Instructions() {
		if !live[v.ID] {
			if e.Explain && (explained == nil || !explained(v)) {
				e.Removal(v, "nothing needs it")
			}
			e.Remove(v)
		}
	}
}

// maxSlotDepth bounds the steps from a stack slot to an address in it.
const maxSlotDepth = 4

func offsets(v *llirext.Value) bool { return v.Op == llirext.OpGEP || v.Op == llirext.OpBitCast }

// writtenOperand returns which operand v writes through, if that is all that it does, or -1.
func writtenOperand(v *llirext.Value) int {
	switch {
	case v.Op == llirext.OpStore && v.IsSimple():
		return 1
	case v.Op != llirext.OpCall || v.Volatile || v.Call.Bundled:
	case v.Is(llirext.MemSet) || v.Is(llirext.MemCopy):
		return 1
	case v.Is(llirext.LifetimeStart) || v.Is(llirext.LifetimeEnd):
		return int(v.Call.NumArgs)
	}
	return -1
}

// slotWrittenBy returns the alloca that v writes, if that is all that it does.
func slotWrittenBy(v *llirext.Value) *llirext.Value {
	i := writtenOperand(v)
	if i < 0 {
		return nil
	}
	pointer := v.Operand(i)
	for depth := 0; depth < maxSlotDepth && offsets(pointer); depth++ {
		pointer = pointer.Operand(0)
	}
	if pointer.Op != llirext.OpAlloca {
		return nil
	}
	return pointer
}

// markWriters marks the writes that slotWrittenBy traces to a slot, once something else needs the slot.
func markWriters(pointer *llirext.Value, depth int, mark func(*llirext.Value)) {
	for u := range pointer.Uses() {
		if user := u.User(); offsets(user) && depth < maxSlotDepth {
			markWriters(user, depth+1, mark)
		} else if i := writtenOperand(user); i >= 0 && u.Is(i) {
			mark(user)
		}
	}
}

// RemoveUnused deletes an instruction whose result is not used, and in turn the operands that this leaves without a use.
func (e *Editor) RemoveUnused(v *llirext.Value) { e.removeUnused(v, "") }

// removeUnused makes a remark on each instruction if it is given a reason.
func (e *Editor) removeUnused(v *llirext.Value, why string) {
	for work := []*llirext.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if !v.IsInstruction() || v.Block == nil || v.IsUsed() || v.HasEffect() {
			continue
		}
		for i := range v.NumOperands() {
			work = append(work, v.Operand(i))
		}
		if why != "" {
			e.Removal(v, why)
		}
		e.Remove(v)
	}
}
