package globals

import (
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/coerce"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/variables"
)

// Opt is globalopt, which rewrites a function's accesses to local variables by what all other functions do with them.
//
//	@s = internal global { i32, i32 } { i32 3, i32 0 }     ; nothing writes the first field, and nothing reads the second
//	%k = load i32, ptr @s                                  %y = mul i32 %x, 3
//	%y = mul i32 %x, %k
//	store i32 %y, ptr getelementptr (i8, ptr @s, i64 4)
//
// Each cell of a variable counts as a variable of its own. Once a variable has no access left, globaldce deletes it.
type Opt struct {
	program *program.Program
	ed      *edit.Editor
	// own says which variables are main's own, and slots has the stack slot that stands for each of their cells.
	own   map[*ssa.Global]bool
	slots map[variables.Use]*ssa.Value
}

// Use gives the pass its program.
func (o *Opt) Use(p *program.Program) { o.program = p }

// Run optimizes the function that an editor has.
func (o *Opt) Run(ed *edit.Editor) {
	type access struct {
		variables.Use
		inst *ssa.Value
	}
	var accesses []access
	variables.Visit(ed.Func, func(u variables.Use, v *ssa.Value) {
		if o.program.Node(u.Variable).Usage != nil && u.Access() != 0 && u.Only(pointer.Reads|pointer.Writes|pointer.Transfers) {
			accesses = append(accesses, access{u, v})
		}
	})
	o.ed, o.own, o.slots = ed, slab.Emptied(o.own), slab.Emptied(o.slots)
	for _, a := range accesses {
		switch usage := o.program.Node(a.Variable).Usage; {
		case a.inst.Block == nil: // it was reached in two ways
		case o.isOwn(a.Variable, usage):
			o.localize(a.Use, a.inst)
		case a.Has(pointer.Writes):
			o.write(a.Use, usage, a.inst)
		case a.Type != nil:
			o.load(a.Use, usage, a.inst)
		}
	}
}

// initial returns what a cell holds when the program starts, or nil.
func (o *Opt) initial(u variables.Use) *ssa.Value {
	return coerce.FromInitializer(o.ed.Func, u.Variable, u.Offset, u.Type)
}

func (o *Opt) write(u variables.Use, usage *variables.Usage, v *ssa.Value) {
	switch {
	case usage.Has(pointer.Merges): // the pointer may also be to another object
	case !usage.Accesses(u.Cell, pointer.Reads) && !o.ed.Attrs.Has(ssa.AttrSanitized): // a leak checker would miss what it points to
		o.ed.Removal(v, "nothing reads the variable")
		o.ed.Remove(v)
	case u.Stored != nil && usage.OnlyStored(u.Cell) != nil && o.initial(u) == o.ed.Const(u.Stored):
		o.ed.Removal(v, "the variable never holds anything else")
		o.ed.Remove(v)
	}
}

func (o *Opt) load(u variables.Use, usage *variables.Usage, load *ssa.Value) {
	if !usage.Accesses(u.Cell, pointer.Writes) {
		o.replace(load, o.initial(u), "nothing writes this part of the variable")
		return
	}
	only := usage.OnlyStored(u.Cell)
	if only == nil {
		return
	}
	switch initial, stored := o.initial(u), o.ed.Const(only); {
	case slices.Contains(usage.Settled, u.Cell):
		o.replace(load, stored, "main sets the variable once and for all")
	case initial == nil:
	case initial == stored || initial.IsConst(ssa.ConstUndef) || initial.IsConst(ssa.ConstPoison):
		o.replace(load, stored, "the variable never holds anything else")
	case initial.IsZero() && load.Type.Kind == ssa.PointerType && o.ed.ReservesNull(load.Type):
		o.dereference(load, stored)
	}
}

func (o *Opt) replace(load, x *ssa.Value, why string) {
	if x != nil {
		o.ed.Removal(load, why)
		o.ed.Replace(load, x)
		o.ed.Remove(load)
	}
}

// dereference takes a pointer that is either null or a constant for that constant, wherever null would be undefined behaviour.
func (o *Opt) dereference(load, only *ssa.Value) {
	for use := range load.Uses() {
		isCallee := use.User().Call != nil && use.Is(0)
		if isCallee || pointer.EffectOf(use).Only(pointer.Reads|pointer.Writes) {
			o.ed.Remarkf(use.User(), "pointer replaced: the variable holds %s or null", only)
			o.ed.SetUse(use, only)
			o.ed.NoteChange()
		}
	}
}

// isOwn reports whether a variable can live in the frame of the function at hand, since that runs once and is its only user.
func (o *Opt) isOwn(g *ssa.Global, usage *variables.Usage) bool {
	if main := o.program.Main; o.ed.Global != main || usage.User != main || usage.Several || o.ed.CallsReturnsTwice {
		return false
	}
	if _, asked := o.own[g]; !asked {
		o.own[g] = usage.IsSplit(func(cell variables.Cell) bool {
			return cell.Type.Size <= maxSlot && o.initial(variables.Use{Variable: g, Cell: cell}) != nil
		})
	}
	return o.own[g]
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
