// Package verify checks that a function is well-formed SSA.
//
// The reader has already checked the grammar, the types and that each phi has a value for
// each edge. [Func] checks what needs the whole flow graph, and is cheap enough for every
// input. [Records] checks what only a faulty edit could break.
package verify

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// Func returns an [*llirext.Error] for the first fault in f, or nil. dom is f's dominator tree.
func Func(f *ssa.Func, dom *cfg.Tree) error {
	c := checker{f, dom}
	if entry := f.Entry(); len(entry.Preds) > 0 {
		return c.fault(entry.Preds[0].Block.Term(), "nothing may branch to the entry block")
	}
	for b := range f.Blocks() {
		if err := c.block(b); err != nil {
			return err
		}
	}
	return nil
}

type checker struct {
	f   *ssa.Func
	dom *cfg.Tree
}

func (c checker) fault(at *ssa.Value, message string) error {
	return c.f.Module.Errorf(at.Offset(), "%s", message)
}

func (c checker) block(b *ssa.Block) error {
	first, reachable := b.FirstNonPhi(), c.dom.Has(b)
	for v := first.Next(); v != nil; v = v.Next() {
		if v.Op == ssa.OpPhi || v.Op.IsPad() {
			return c.fault(v, "a "+v.Op.String()+" must be at the top of its block")
		}
	}
	for v := b.First(); v != nil && reachable; v = v.Next() {
		for i := range v.NumOperands() {
			if x := v.Operand(i); x.IsInstruction() && !c.reaches(x, v, i) {
				return c.f.Module.Errorf(v.Use(i).Offset(), "%s is used where its definition, at line %d, does not dominate",
					c.f.Spell(x), c.f.Module.Line(x.Offset()))
			}
		}
	}
	if err := c.parallelEdges(b); err != nil {
		return err
	}
	return c.terminator(b)
}

// reaches reports whether x is computed on every path to operand i of user.
func (c checker) reaches(x, user *ssa.Value, i int) bool {
	if user.Op != ssa.OpPhi {
		return c.dom.Available(x, user)
	}
	edge := user.Block.Preds[i]
	if x == edge.Block.Term() {
		return x.Op != ssa.OpInvoke || edge.Index == 0
	}
	return !c.dom.Has(edge.Block) || c.dom.Available(x, edge.Block.Term())
}

// parallelEdges checks that a phi gets one value from all the edges of one block.
func (c checker) parallelEdges(b *ssa.Block) error {
	if b.First().Op != ssa.OpPhi {
		return nil
	}
	var firstFrom map[*ssa.Block]int
	for i, e := range b.Preds {
		if len(e.Block.Succs) == 1 || len(e.Block.Succs) == 2 && e.Block.Succs[0].Block != e.Block.Succs[1].Block {
			continue
		}
		j, seen := firstFrom[e.Block]
		if !seen {
			if firstFrom == nil {
				firstFrom = map[*ssa.Block]int{}
			}
			firstFrom[e.Block] = i
			continue
		}
		for phi := range b.Phis() {
			// Two constants may be one value spelled in two ways.
			if x, y := phi.Operand(i), phi.Operand(j); x != y && (x.Const == nil || y.Const == nil || x.IsConst(ssa.ConstInt) && y.IsConst(ssa.ConstInt)) {
				return c.fault(phi, "this phi has different values for the edges from "+c.f.Spell(e.Block.Label()))
			}
		}
	}
	return nil
}

func (c checker) terminator(b *ssa.Block) error {
	term := b.Term()
	for i, e := range b.Succs {
		unwinds := term.Op == ssa.OpInvoke && i == 1 || term.Op == ssa.OpCatchSwitch || term.Op == ssa.OpCleanupRet
		if first := e.Block.First(); first.Op != ssa.OpPhi && unwinds != first.Op.IsPad() {
			return c.fault(term, "an edge leads to an exception pad exactly if it unwinds, but not that to "+c.f.Spell(e.Block.Label()))
		}
	}
	if term.Op != ssa.OpSwitch {
		return nil
	}
	cases := make(map[*ssa.Value]bool, term.NumOperands())
	for i := 1; i < term.NumOperands(); i++ {
		value := term.Operand(i)
		if value.Const == nil || cases[value] {
			return c.f.Module.Errorf(term.Use(i).Offset(), "the cases of a switch must be different constants")
		}
		cases[value] = true
	}
	return nil
}
