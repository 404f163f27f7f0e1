package licm

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
)

// maxExits bounds the exits of a loop that get a copy of a store.
const maxExits = 4

// promoteAll keeps in a register each cell that the loop stores to, at an address that does not change.
func (p *Pass) promoteAll() {
	for i, store := range p.writers {
		if p.queries < 0 {
			return
		}
		if store.Op != ssa.OpStore || store.Block == nil || !p.loop.IsInvariant(store.Address()) || !store.AccessType().CanBePhi() {
			continue
		}
		if store.IsSimple() && store.AccessType().Size > 0 && p.isFirstOfItsCell(i) {
			p.promote(store)
		}
	}
}

// isFirstOfItsCell reports whether no writer before one, which is a store, may write its cell.
func (p *Pass) isFirstOfItsCell(i int) bool {
	loc := p.alias.Of(p.writers[i])
	for _, v := range p.writers[:i] {
		p.queries--
		if v.Block != nil && p.alias.MayWrite(v, loc) {
			return false
		}
	}
	return true
}

// accessesCell reports whether v is a plain access of the same address and type as a store.
func (p *Pass) accessesCell(v, store *ssa.Value) bool {
	isPlain := (v.Op == ssa.OpLoad || v.Op == ssa.OpStore) && v.Block != nil && v.IsSimple()
	return isPlain && v.AccessType() == store.AccessType() && p.alias.Of(v).Address == p.alias.Of(store).Address
}

// cell is the accesses to one place in a loop, which are in [Pass.group], and what may be done about them.
type cell struct {
	store *ssa.Value
	// loaded says that the loop reads the cell, and shared that something else may see it while the loop runs.
	loaded, shared bool
	// tags are the attachments that all of the accesses have, and align is the least of their alignments.
	tags  *ssa.Attachments
	align int64
}

// survey gathers the accesses to the cell of a store. It fails if anything else may write there.
func (p *Pass) survey(store *ssa.Value) (c cell, ok bool) {
	c = cell{store: store, tags: store.Attachments.Only(ssa.MDTBAA), align: store.Align()}
	p.group = p.group[:0]
	p.queries -= 2*(len(p.writers)+len(p.readers)) + len(p.stops)
	loc := p.alias.AcrossIterations(p.alias.Of(store))
	for _, list := range [...][]*ssa.Value{p.writers, p.readers} {
		for _, v := range list {
			if !p.accessesCell(v, store) || !p.loop.Contains(v.Block) {
				continue
			}
			p.group = append(p.group, v)
			c.loaded = c.loaded || v.Op == ssa.OpLoad
			c.align = min(c.align, v.Align())
			if p.alias.Of(v).Tags != p.alias.Of(store).Tags {
				bare := p.alias.At(store.Address(), loc.Size)
				c.tags, loc = nil, &bare
			}
		}
	}
	moves := p.ed.Motion()
	for _, list := range [...][]*ssa.Value{p.writers, p.readers, p.stops} {
		for _, v := range list {
			if v.Block == nil || !p.loop.Contains(v.Block) || p.accessesCell(v, store) {
				continue
			}
			if !moves.MovesUp(motion.Access{Loc: loc}, v) {
				return c, false
			}
			c.shared = c.shared || !moves.MovesDown(motion.Access{Loc: loc, Writes: true}, v)
		}
	}
	return c, true
}

func (p *Pass) promote(store *ssa.Value) {
	c, ok := p.survey(store)
	if !ok {
		return
	}
	accessed, stored := false, false
	for _, v := range p.certain {
		if p.accessesCell(v, store) {
			accessed, stored = true, stored || v.Op == ssa.OpStore
		}
	}
	if !accessed && !p.ed.Motion().CanLoad(store.Address(), store.AccessType().Size, store.MaxAlign(), p.preheader.Term()) {
		return
	}
	sinks := !c.shared && p.canStoreAtExits(store, stored)
	if !sinks && !c.loaded {
		return
	}
	var exits []*ssa.Block
	if sinks {
		p.ed.Remarkf(store, "store sunk: the cell stays in a register while the loop runs")
		exits = p.ownExits()
	}
	if !accessed {
		c.tags = nil
	}
	p.rewrite(&c, exits)
}

// canStoreAtExits reports whether the stores to a cell may give way to one at each exit. stored says that one is certain to run.
func (p *Pass) canStoreAtExits(store *ssa.Value, stored bool) bool {
	object := p.alias.Of(store).Object
	isSlot := object.Value != nil && object.Value.Op == ssa.OpAlloca
	exits := 0
	for b, i := range p.loop.Exits() {
		exits++
		to := b.Succs[i].Block
		hasPlace := len(to.Preds) == 1 && !to.FirstNonPhi().Op.IsFuncletPad() || len(to.Preds) > 1 && p.ed.CanSplit(b, to)
		if exits > maxExits || !hasPlace {
			return false
		}
		// A store that the program did not make could race with another thread, or hit memory that is read only.
		precedes := func(v *ssa.Value) bool { return v.Op == ssa.OpStore && p.dom.Dominates(v.Block, b) }
		harmless := stored || slices.ContainsFunc(p.group, precedes) || isSlot && p.alias.IsPrivate(object, b.Term())
		if !harmless {
			return false
		}
	}
	return exits > 0
}

// ownExits returns, for the edges out of the loop, blocks that only they lead to.
func (p *Pass) ownExits() (exits []*ssa.Block) {
	for b, i := range p.loop.Exits() {
		e := b.Succs[i]
		if slices.Contains(exits, e.Block) {
			continue
		}
		if len(e.Block.Preds) > 1 {
			e.Block = p.ed.SplitEdge(e.Block, int(e.Index))
		}
		exits = append(exits, e.Block)
	}
	return exits
}

// rewrite replaces the loads of a cell. If there are exits, it also moves the stores there.
func (p *Pass) rewrite(c *cell, exits []*ssa.Block) {
	ed, t, address := p.ed, c.store.AccessType(), c.store.Address()
	slices.SortFunc(p.group, func(a, b *ssa.Value) int {
		switch {
		case a.Block != b.Block:
			return p.loop.Index(a.Block) - p.loop.Index(b.Block)
		case a.Before(b):
			return -1
		}
		return 1
	})
	first := ed.Insert(ssa.Spec{Op: ssa.OpLoad, Type: t, Align: c.align, Attachments: c.tags, For: c.store}, p.preheader.Term(), address)
	p.phis.Start(ed.Func, p.dom, nil)
	p.phis.Define(p.preheader, first)
	for i, v := range p.group {
		if v.Op == ssa.OpStore {
			p.phis.Define(v.Block, v.Operand(0))
		} else if i == 0 || p.group[i-1].Block != v.Block {
			p.phis.Want(v.Block)
		}
	}
	for _, exit := range exits {
		p.phis.Want(exit)
	}
	p.phis.Plan(t)
	p.phis.Build(t, c.store)
	for _, exit := range exits {
		before := exit.FirstNonPhi()
		if before.Op.IsPad() {
			before = before.Next()
		}
		spec := ssa.Spec{Op: ssa.OpStore, Type: ed.Module.Types.Void, Align: c.align, Attachments: c.tags, For: c.store}
		ed.Insert(spec, before, p.phis.At(exit), address)
	}
	p.replaceLoads()
	for _, v := range p.group {
		if v.Op == ssa.OpLoad || exits != nil {
			ed.Remove(v)
		}
	}
	if !first.IsUsed() {
		ed.Remove(first)
	}
}

// replaceLoads gives each load of the group what the cell holds there.
func (p *Pass) replaceLoads() {
	// A stored value may be one of the loads, which has been replaced by then.
	replaced := map[*ssa.Value]*ssa.Value{}
	var current *ssa.Value
	for i, v := range p.group {
		if v.Op == ssa.OpStore {
			current = v.Operand(0)
			continue
		}
		if i == 0 || p.group[i-1].Block != v.Block {
			current = p.phis.At(v.Block)
		}
		if x := replaced[current]; x != nil {
			current = x
		}
		p.ed.Removal(v, "the cell stays in a register while the loop runs")
		p.ed.Replace(v, current)
		replaced[v] = current
	}
}
