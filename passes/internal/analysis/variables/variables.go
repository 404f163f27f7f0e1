// Package variables says how the functions of a program use its local variables: which bytes they read, which they
// write and with what, and whether anything else learns the address.
package variables

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
)

// IsTracked reports whether all accesses to a global are in the module's own IR, and it is not known to be constant.
func IsTracked(g *ssa.Global) bool {
	return g.Kind == ssa.GlobalVariable && g.Linkage.IsLocal() && g.IsExact() && !g.Constant && !g.ThreadLocal && g.Section == "" && g.AddrSpace == 0
}

// Cell is a part of a variable that is accessed as a whole. Its zero value stands for any bytes.
type Cell struct {
	Offset int64
	Type   *ssa.Type
}

// Overlaps reports whether two cells may have a byte in common.
func (c Cell) Overlaps(d Cell) bool {
	return c.Type == nil || d.Type == nil || c.Offset < d.Offset+d.Type.Size && d.Offset < c.Offset+c.Type.Size
}

// Use is a use of a pointer into a tracked variable.
type Use struct {
	Variable *ssa.Global
	pointer.Effect
	// Cell is known for a plain load or store at a constant offset. Stored is then the constant that it stores, if it is one.
	Cell
	Stored *ssa.Const
}

// Visit calls visit with each use that a function makes of some variables, and with its instruction if that is known.
// A phi or a select may also point elsewhere, so all that is done through one counts as a single use, with no instruction.
func Visit(f *ssa.Func, among func(*ssa.Global) bool, visit func(u Use, user *ssa.Value)) {
	escapes := func(g *ssa.Global) {
		if among(g) {
			visit(Use{Variable: g, Effect: pointer.Anything}, nil)
		}
	}
	for _, c := range [...]*ssa.Const{f.Personality, f.Prefix, f.Prologue} {
		if c != nil {
			c.Globals(escapes)
		}
	}
	var walker, merged pointer.Walker
	for _, x := range f.Constants(among) {
		if x.Const.Kind != ssa.ConstAddress || !among(x.Const.Global) {
			x.Const.Globals(escapes)
			continue
		}
		for u := range walker.Uses(x, pointer.Derives&^pointer.Merges) {
			if u.Has(pointer.Merges) {
				visit(Use{Variable: x.Const.Global, Effect: u.Effect | effectsThrough(&merged, u.User())}, nil)
			} else {
				visit(useOf(x, u), u.User())
			}
		}
	}
}

// maxMergedUses bounds the uses that are followed from a phi or a select, since each variable that goes into it has them all.
const maxMergedUses = 512

// effectsThrough returns all that may be done through a phi or a select.
func effectsThrough(walker *pointer.Walker, merge *ssa.Value) (all pointer.Effect) {
	walker.Steps = 0
	for u := range walker.Uses(merge, pointer.Derives) {
		if walker.Steps > maxMergedUses {
			return pointer.Anything
		}
		all |= u.Effect
	}
	return all
}

func useOf(address *ssa.Value, u pointer.Use) Use {
	use := Use{Variable: address.Const.Global, Effect: u.Effect}
	if u.Effect != pointer.Reads && u.Effect != pointer.Writes {
		return use
	}
	access, at := u.User(), linear.Strip(linear.AsWritten{}, u.Value())
	offset, t := address.Const.Offset+at.Offset, access.AccessType()
	if at.Base != address || t.Size <= 0 || offset < 0 || offset > use.Variable.Type.Size-t.Size {
		return use
	}
	use.Cell = Cell{offset, t}
	if c := access.Operand(0).Const; access.Op == ssa.OpStore && c != nil && c.IsContextFree() {
		use.Stored = c
	}
	return use
}

// Usage is all uses of one variable.
type Usage struct {
	// Effect has what any of them does.
	pointer.Effect
	// User is the function that has them, unless there are Several.
	User    *ssa.Global
	Several bool
	// Settled has the cells to which main stores their only constant before anything can read them.
	Settled []Cell
	// cells has the first use of each cell for reading and for writing. Stored is nil once two writes disagree.
	cells []Use
}

// maxCells bounds the cells of one variable that are told apart.
const maxCells = 128

// Add notes a use in some global.
func (u *Usage) Add(use Use, user *ssa.Global) {
	u.Effect |= use.Effect
	u.Several, u.User = u.Several || u.User != nil && u.User != user, user
	// Any of these may do more than it says. An atomic load may be a compare-and-swap.
	if use.Has(pointer.Escapes | pointer.Atomic | pointer.Marks) {
		use.Effect |= pointer.Reads | pointer.Writes
	}
	if use.Has(pointer.Calls) && use.Has(pointer.Writes) { // even a writeonly callee may read back what it has written
		use.Effect |= pointer.Reads
	}
	use.Effect &= pointer.Reads | pointer.Writes
	if use.Effect == 0 {
		return
	}
	if len(u.cells) >= maxCells {
		use.Cell, use.Stored = Cell{}, nil
	}
	i := slices.IndexFunc(u.cells, func(known Use) bool { return known.Cell == use.Cell && known.Effect == use.Effect })
	if i < 0 {
		u.cells = append(u.cells, use)
	} else if known := &u.cells[i]; known.Stored != nil && (use.Stored == nil || !known.Stored.Equal(use.Stored)) {
		known.Stored = nil
	}
}

// Accesses reports whether any use may read, or write, some of a cell.
func (u *Usage) Accesses(cell Cell, how pointer.Effect) bool {
	return slices.ContainsFunc(u.cells, func(use Use) bool { return use.Has(how) && use.Overlaps(cell) })
}

// OnlyStored returns the one constant that is ever stored to a cell, or nil. Nothing else writes any part of it then.
func (u *Usage) OnlyStored(cell Cell) (stored *ssa.Const) {
	for _, use := range u.cells {
		if use.Has(pointer.Writes) && use.Overlaps(cell) {
			if use.Cell != cell || use.Stored == nil {
				return nil
			}
			stored = use.Stored
		}
	}
	return stored
}

// IsExposed reports whether a function may get a pointer to the variable from elsewhere.
func (u *Usage) IsExposed() bool {
	return u.Has(pointer.Escapes | pointer.Calls | pointer.Forwards | pointer.Odd)
}

// IsSplit reports whether the variable is only loaded and stored, in cells that are each the same or apart, and that all pass a test.
func (u *Usage) IsSplit(test func(Cell) bool) bool {
	for i, use := range u.cells {
		clashes := func(other Use) bool { return other.Cell != use.Cell && other.Overlaps(use.Cell) }
		if use.Type == nil || slices.ContainsFunc(u.cells[:i], clashes) || !test(use.Cell) {
			return false
		}
	}
	return u.Only(pointer.Reads | pointer.Writes | pointer.Offsets)
}
