// Package dce deletes dead code.
//
//	%a = add i32 %x, 1
//	%b = mul i32 %a, %a
//	ret i32 %x                      ret i32 %x
//
// It marks what has an effect, then what that depends on, and deletes the rest. So a cycle of
// phis goes too. Writing to a stack slot that nothing reads is no effect.
package dce

import (
	"slices"

	"github.com/llopt/llopt/llirext/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	live []bool // by value ID
	work []*ssa.Value
}

// Run deletes the dead code of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) { p.Sweep(ed, nil) }

// Sweep is [Pass.Run] for another pass. explained says whether an instruction already has its remark, and may be nil.
func (p *Pass) Sweep(ed *edit.Editor, explained func(v *ssa.Value) bool) {
	live, work := slab.Zeroed(p.live, ed.NumValues()), slices.Grow(p.work[:0], ed.NumValues())
	mark := func(v *ssa.Value) {
		if !live[v.ID] {
			live[v.ID] = true
			work = append(work, v)
		}
	}
	for v := range ed.Instructions() {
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
		if v.Op == ssa.OpAlloca {
			markWriters(v, 0, mark)
		}
	}
	p.live, p.work = live, work
	for v := range ed.Instructions() {
		if !live[v.ID] {
			if ed.Explain && (explained == nil || !explained(v)) {
				ed.Removal(v, "nothing needs it")
			}
			ed.Remove(v)
		}
	}
}

// maxSlotDepth bounds the steps from a stack slot to an address in it.
const maxSlotDepth = 4

func offsets(v *ssa.Value) bool { return v.Op == ssa.OpGEP || v.Op == ssa.OpBitCast }

// writtenOperand returns which operand v writes through, if that is all that it does, or -1.
func writtenOperand(v *ssa.Value) int {
	switch {
	case v.Op == ssa.OpStore && v.IsSimple():
		return 1
	case v.Op != ssa.OpCall || v.Volatile || v.Call.Bundled:
	case v.Is(ssa.IntrinsicMemSet) || v.Is(ssa.IntrinsicMemCopy):
		return 1
	case v.Is(ssa.IntrinsicLifetimeStart) || v.Is(ssa.IntrinsicLifetimeEnd):
		return int(v.Call.NumArgs)
	}
	return -1
}

// slotWrittenBy returns the alloca that v writes, if that is all that it does.
func slotWrittenBy(v *ssa.Value) *ssa.Value {
	i := writtenOperand(v)
	if i < 0 {
		return nil
	}
	pointer := v.Operand(i)
	for depth := 0; depth < maxSlotDepth && offsets(pointer); depth++ {
		pointer = pointer.Operand(0)
	}
	if pointer.Op != ssa.OpAlloca {
		return nil
	}
	return pointer
}

// markWriters marks the writes that slotWrittenBy traces to a slot, once something else needs the slot.
func markWriters(pointer *ssa.Value, depth int, mark func(*ssa.Value)) {
	for u := range pointer.Uses() {
		if user := u.User(); offsets(user) && depth < maxSlotDepth {
			markWriters(user, depth+1, mark)
		} else if i := writtenOperand(user); i >= 0 && u.Is(i) {
			mark(user)
		}
	}
}
