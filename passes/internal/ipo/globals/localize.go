package globals

import (
	"maps"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/coerce"
	"github.com/llopt/llopt/passes/internal/analysis/variables"
)

// This file moves the variables that only main uses to its stack frame.

// findOwn finds the variables that can live in the frame of the function at hand, since that runs once and is their only user.
// It goes by the accesses as they are now, which earlier passes may have joined or widened since the survey.
func (o *Opt) findOwn() {
	main := o.program.Main
	if o.ed.Global != main || o.ed.CallsReturnsTwice || o.ed.Attrs.Has(ssa.AttrSanitized) { // a leak checker runs after main
		return
	}
	isOnlyMains := func(g *ssa.Global) bool {
		return o.isSurveyed(g) && o.program.Node(g).Usage.User == main && !o.program.Node(g).Usage.Several
	}
	variables.Visit(o.ed.Func, isOnlyMains, func(u variables.Use, _ *ssa.Value) {
		if o.own[u.Variable] == nil {
			o.own[u.Variable] = new(variables.Usage)
		}
		o.own[u.Variable].Add(u, main)
	})
	maps.DeleteFunc(o.own, func(g *ssa.Global, usage *variables.Usage) bool {
		fitsSlot := func(cell variables.Cell) bool {
			return cell.Type.Size <= maxSlot && coerce.FromInitializer(o.ed.Func, g, cell.Offset, cell.Type) != nil
		}
		return o.program.Node(g).Usage.IsExposed() || !usage.IsSplit(fitsSlot)
	})
}

// maxSlot bounds the bytes of a cell that is moved to the stack.
const maxSlot = 64

// localize has an access use the stack slot for its cell, which sroa then makes a value.
func (o *Opt) localize(u variables.Use, access *ssa.Value) {
	cell := variables.Use{Variable: u.Variable, Cell: u.Cell}
	if o.slots[cell] == nil {
		b := o.ed.Before(o.ed.Entry().First()).For(access)
		o.slots[cell] = b.Alloca(u.Type, 0)
		b.Store(o.initial(u), o.slots[cell], 0)
		o.ed.Remarkf(access, "variable moved to the stack: only main uses it")
	}
	operand := 0
	if access.Op == ssa.OpStore {
		operand = 1
	}
	o.ed.SetOperand(access, operand, o.ed.Before(access).PointerTo(u.Type, o.slots[cell]))
	o.ed.SetAlign(access, min(access.Align(), u.Type.Align))
	o.ed.NoteChange()
}
