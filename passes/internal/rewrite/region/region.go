// Package region copies blocks within a function, and repairs SSA form afterwards.
package region

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
	"github.com/llopt/llopt/passes/internal/rewrite/dce"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
)

// Copier copies regions of a function, each with one entry and no block in common with another. A value that
// is used after its region then has several definitions. [Copier.Finish] joins those, for all regions at once,
// whenever the use was made. Until then the function is not in SSA form: a pass makes all of its plans first.
type Copier struct {
	// Cloner knows the values and blocks of the latest copy.
	ssa.Cloner

	ed        *edit.Editor
	blocks    []*ssa.Block // of the present region
	regions   int32
	regionOf  []int32      // by block ID, from 1; copies and other touched blocks have -1
	originals []*ssa.Value // the results of all regions
	copies    []*ssa.Value // of those, copy by copy
	spans     []span       // by region

	phis     phis.Builder
	simplify simplify.Simplifier
	clean    cleancfg.Pass
	dce      dce.Pass
	uses     []*ssa.Use
}

// span says where a region's values lie among the originals, and their copies among the copies.
type span struct{ firstOriginal, values, firstCopy, copies int }

// forbidsCopy are the attributes of a call that must stay the only one of its kind.
const forbidsCopy = ssa.AttrNoDuplicate | ssa.AttrConvergent | ssa.AttrReturnsTwice | ssa.AttrUnknown

// CanCopy reports whether some blocks may be duplicated.
func CanCopy(blocks []*ssa.Block) bool {
	for _, b := range blocks {
		if b.AddressTaken || !cleancfg.CanRedirect(b) {
			return false
		}
		for v := range b.Instructions() {
			canJoin := v.Type.Kind == ssa.VoidType || v.Type.CanBePhi()
			if !canJoin || v.Op.IsFuncletPad() || v.IsSpecialSlot() || v.Call != nil && v.Call.Attrs.Has(forbidsCopy) {
				return false
			}
		}
	}
	return true
}

// Select starts a region, for which [CanCopy] must hold.
func (c *Copier) Select(ed *edit.Editor, blocks []*ssa.Block) {
	if c.regions == 0 {
		c.ed, c.regionOf = ed, slab.Zeroed(c.regionOf, ed.NumBlocks())
	}
	c.regions++
	c.blocks, c.regionOf = blocks, slab.Extended(c.regionOf, ed.NumBlocks())
	for _, b := range blocks {
		c.regionOf[b.ID] = c.regions
	}
	declaresScope, first := false, len(c.originals)
	for _, b := range blocks {
		for v := range b.Instructions() {
			declaresScope = declaresScope || v.Is(ssa.IntrinsicScopeDecl)
			if v.Type.Kind != ssa.VoidType {
				c.originals = append(c.originals, v)
			}
		}
	}
	c.spans = append(c.spans, span{firstOriginal: first, values: len(c.originals) - first, firstCopy: len(c.copies)})
	if !declaresScope {
		return
	}
	// A scope holds for one run of its declaration, and says nothing between two copies.
	for _, b := range blocks {
		for v := range b.Instructions() {
			ed.DropAttachments(v, ssa.MDScope, ssa.MDNoAlias)
		}
	}
}

func (c *Copier) sameRegion(a, b *ssa.Block) bool { return c.regionOf[a.ID] == c.regionOf[b.ID] }

// Copy makes a copy of the region, written after a block, and returns its blocks. Nothing leads to it yet.
func (c *Copier) Copy(after *ssa.Block) []*ssa.Block {
	c.Start(c.ed.Func, c.ed.Func)
	c.Blocks(c.blocks, after)
	c.Recompute(c.Value)
	c.regionOf = slab.Extended(c.regionOf, c.ed.NumBlocks())
	copies := make([]*ssa.Block, len(c.blocks))
	for i, b := range c.blocks {
		copies[i] = c.Block(b)
		c.regionOf[copies[i].ID] = -1
	}
	return copies
}

// Recompute notes that code elsewhere does the region's work. For each of its values, result returns the instruction
// that stands for it there, or nil if nothing after that code needs it.
func (c *Copier) Recompute(result func(original *ssa.Value) *ssa.Value) {
	region := &c.spans[len(c.spans)-1]
	region.copies++
	for _, v := range c.originals[region.firstOriginal:] {
		c.copies = append(c.copies, result(v))
	}
}

// Divert points the edge from one block to another at a copy of the latter, or at its original. The phis get the same values.
func Divert(ed *edit.Editor, from, old, to *ssa.Block) {
	i := slices.IndexFunc(from.Succs, func(e ssa.Edge) bool { return e.Block == old })
	ed.Redirect(from, i, to, Inputs(old, int(from.Succs[i].Index)))
}

// Inputs returns a function that yields, call by call, what the phis of a block get over one of its edges.
func Inputs(b *ssa.Block, pred int) func(*ssa.Value) *ssa.Value {
	phi := b.First()
	return func(*ssa.Value) *ssa.Value {
		input := phi.Operand(pred)
		phi = phi.Next()
		return input
	}
}

// Finish makes the function valid again, folds what has become constant in the regions and their copies, and
// tidies the graph. It reports whether there was any region.
func (c *Copier) Finish() bool {
	if c.regions == 0 {
		return false
	}
	dom := c.ed.Dom()
	c.regionOf = slab.Extended(c.regionOf, c.ed.NumBlocks())
	records := c.findRecords(dom)
	for _, region := range c.spans {
		for i, v := range c.originals[region.firstOriginal:][:region.values] {
			c.findUses(dom, v)
			if len(c.uses)+len(records[v]) > 0 {
				c.join(dom, region, i, records[v])
			}
		}
	}
	c.originals, c.copies, c.spans, c.regions = c.originals[:0], c.copies[:0], c.spans[:0], 0
	c.ed.RemoveUnreachable()
	c.fold()
	c.clean.Run(c.ed)
	c.dce.Run(c.ed)
	return true
}

// record is an operand of a debug record.
type record struct {
	operand *ssa.WeakUse
	block   *ssa.Block
}

// findRecords returns the debug records that name a value of a region from outside it.
func (c *Copier) findRecords(dom *cfg.Tree) map[*ssa.Value][]record {
	if !c.ed.HasDebugRecords() {
		return nil
	}
	records := map[*ssa.Value][]record{}
	for v := range c.ed.Instructions() {
		for note := range v.Notes() {
			for operand := range note.Values() {
				x := operand.Current().Value
				if x != nil && x.IsInstruction() && c.regionOf[x.Block.ID] > 0 && !c.sameRegion(x.Block, v.Block) && dom.Has(v.Block) {
					records[x] = append(records[x], record{operand, v.Block})
				}
			}
		}
	}
	return records
}

// findUses lists in c.uses those of a value that lie outside its region.
func (c *Copier) findUses(dom *cfg.Tree, v *ssa.Value) {
	c.uses = c.uses[:0]
	for u := range v.Uses() {
		if b := u.Block(); dom.Has(b) && !c.sameRegion(b, v.Block) {
			c.uses = append(c.uses, u)
		}
	}
}

// join gives each of c.uses, and some debug records, the definition of a region's value i that reaches it.
func (c *Copier) join(dom *cfg.Tree, region span, i int, records []record) {
	v := c.originals[region.firstOriginal+i]
	c.phis.Start(c.ed.Func, dom, nil)
	for _, u := range c.uses {
		c.phis.Want(u.Block())
	}
	define := func(def *ssa.Value) {
		if def != nil && dom.Has(def.Block) {
			c.phis.Define(def.Block, def)
		}
	}
	for n := range region.copies {
		define(c.copies[region.firstCopy+n*region.values+i])
	}
	define(v)
	c.phis.Plan(v.Type)
	c.phis.Build(v.Type, v)
	for _, u := range c.uses {
		c.ed.SetUse(u, c.phis.At(u.Block()))
	}
	for _, r := range records {
		if x := c.phis.Find(r.block); x != nil && x.Const == nil {
			*r.operand = ssa.WeakUse{Value: x}
		} else {
			*r.operand = ssa.WeakUse{Const: v.Type.Poison()}
		}
	}
}

func (c *Copier) fold() {
	c.simplify.Reset(c.ed.Func, nil)
	dom := c.ed.Dom()
	for _, b := range dom.Order() {
		for v := range b.Instructions() {
			if v.Op != ssa.OpPhi && c.regionOf[b.ID] == 0 { // a phi elsewhere may have lost an edge
				break
			}
			if x := c.simpler(dom, v); x != nil {
				c.ed.Replace(v, x)
				c.ed.Remove(v)
			}
		}
	}
	for _, b := range dom.Order() {
		if c.regionOf[b.ID] != 0 {
			cleancfg.FoldBranch(c.ed, b)
		}
	}
}

func (c *Copier) simpler(dom *cfg.Tree, v *ssa.Value) *ssa.Value {
	if v.Op == ssa.OpPhi {
		return phis.OnlyValue(dom, v)
	}
	return c.simplify.Instruction(v)
}
