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
	// own has the uses of the variables that are main's own, and slots the stack slot that stands for each of their cells.
	own   map[*ssa.Global]*variables.Usage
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
	variables.Visit(ed.Func, o.isSurveyed, func(u variables.Use, v *ssa.Value) {
		if u.Access() != 0 && u.Only(pointer.Reads|pointer.Writes|pointer.Transfers) {
			accesses = append(accesses, access{u, v})
		}
	})
	o.ed, o.own, o.slots = ed, slab.Emptied(o.own), slab.Emptied(o.slots)
	o.findOwn()
	for _, a := range accesses {
		switch usage := o.program.Node(a.Variable).Usage; {
		case a.inst.Block == nil: // it was reached in two ways
		case a.Type != nil && !usage.Accesses(a.Cell, pointer.Writes) && !a.Has(pointer.Writes):
			o.replace(a.inst, o.initial(a.Use), "nothing writes this part of the variable")
		case o.own[a.Variable] != nil:
			o.localize(a.Use, a.inst)
		case a.Has(pointer.Writes):
			o.write(a.Use, usage, a.inst)
		case a.Type != nil:
			o.load(a.Use, usage, a.inst)
		}
	}
}

// isSurveyed reports whether it is known how the whole module uses a global. The survey may have made it a constant.
func (o *Opt) isSurveyed(g *ssa.Global) bool { return g.Index >= 0 && o.program.Node(g).Usage != nil }

// initial returns what a cell holds when the program starts, or nil.
func (o *Opt) initial(u variables.Use) *ssa.Value {
	return coerce.FromInitializer(o.ed.Func, u.Variable, u.Offset, u.Type)
}

func (o *Opt) write(u variables.Use, usage *variables.Usage, v *ssa.Value) {
	switch {
	case !usage.Accesses(u.Cell, pointer.Reads) && !o.ed.Attrs.Has(ssa.AttrSanitized): // a leak checker would miss what it points to
		o.ed.Removal(v, "nothing reads the variable")
		o.ed.Remove(v)
	case u.Stored != nil && usage.OnlyStored(u.Cell) != nil && o.storesInitial(u):
		o.ed.Removal(v, "the variable never holds anything else")
		o.ed.Remove(v)
	}
}

// storesInitial reports whether a store of a constant leaves a cell as it started. Undefined bytes
// of an initializer are read as zeros, but only the store makes them that for a narrower load.
func (o *Opt) storesInitial(u variables.Use) bool {
	return o.initial(u) == o.ed.Const(u.Stored) && !o.ed.Module.Initializer(u.Variable).Undefined
}

func (o *Opt) load(u variables.Use, usage *variables.Usage, load *ssa.Value) {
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
