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
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	live []bool // by value ID
	work []*ssa.Value
	// writesSlot marks, by value ID, what does nothing but write a stack slot.
	writesSlot []bool
	effects    []*ssa.Value
	walker     pointer.Walker
}

// Run deletes the dead code of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) { p.Sweep(ed, nil) }

// Sweep is [Pass.Run] for another pass. explained says whether an instruction already has its remark, and may be nil.
func (p *Pass) Sweep(ed *edit.Editor, explained func(v *ssa.Value) bool) {
	live, work := slab.Zeroed(p.live, ed.NumValues()), p.work[:0]
	mark := func(v *ssa.Value) {
		if !live[v.ID] {
			live[v.ID] = true
			work = append(slab.Grown(work, 1), v)
		}
	}
	p.writesSlot, p.effects = slab.Zeroed(p.writesSlot, ed.NumValues()), p.effects[:0]
	for v := range ed.Instructions() {
		if v.HasEffect() {
			p.effects = append(slab.Grown(p.effects, 1), v)
		}
		if v.Op == ssa.OpAlloca {
			p.eachWriter(v, func(writer *ssa.Value) { p.writesSlot[writer.ID] = true })
		}
	}
	for _, v := range p.effects {
		if !p.writesSlot[v.ID] {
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
			p.eachWriter(v, mark)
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

// eachWriter calls visit with each instruction that does nothing but write a slot.
func (p *Pass) eachWriter(slot *ssa.Value, visit func(*ssa.Value)) {
	for u := range p.walker.Uses(slot, pointer.Offsets) {
		if u.Has(pointer.Writes|pointer.Marks) && u.Only(pointer.Writes|pointer.Marks|pointer.Transfers) {
			visit(u.User())
		}
	}
}
