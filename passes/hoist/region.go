package hoist

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
)

// region is the blocks between a branch and the equal instructions below it.
type region struct {
	*Pass
	// Marks are current if they have the serial of the class, or of the walk.
	class, walk uint32
	// budget is how many edges the walks for this class may yet follow. Without it, each
	// fork of a long ladder would walk all that lies below it again.
	budget int
	blocks []regionBlock // by block ID
	inside []*ssa.Block
	copies []*ssa.Value
}

type regionBlock struct {
	class, walk uint32
	member      *ssa.Value // the first in the block
}

// The budget of a class is a base, and so much for each member.
const baseBudget, budgetPerMember = 256, 64

// So is the bound on the blocks of one region.
const baseBlocks, blocksPerMember = 32, 8

func (r *region) reset(p *Pass) {
	r.Pass, r.class, r.walk, r.blocks = p, 0, 0, slab.Zeroed(r.blocks, p.f.NumBlocks())
}

// startClass turns to another class of equal instructions.
func (r *region) startClass() {
	r.class++
	r.budget = baseBudget
}

func (r *region) at(b *ssa.Block) *regionBlock {
	s := &r.blocks[b.ID]
	if s.class != r.class {
		*s = regionBlock{class: r.class}
	}
	return s
}

// add enters a member of the class, which comes after any other of its block.
func (r *region) add(v *ssa.Value) {
	r.budget += budgetPerMember
	if s := r.at(v.Block); s.member == nil {
		s.member = v
	}
}

// drop takes out the first member of a block, which is about to leave it.
func (r *region) drop(v *ssa.Value) {
	s := r.at(v.Block)
	s.member = r.values[v.ID].next
	if s.member != nil && s.member.Block != v.Block {
		s.member = nil
	}
}

// isUnreachable reports whether entering b is undefined behaviour.
func isUnreachable(b *ssa.Block) bool { return b.FirstNonPhi().Op == ssa.OpUnreachable }

func branches(b *ssa.Block) bool {
	op := b.Term().Op
	return op == ssa.OpBr || op == ssa.OpCondBr || op == ssa.OpSwitch
}

// cover returns the members that the paths from the end of a block meet first, if each path
// meets one and they all can move there. Otherwise it returns nil.
func (r *region) cover(top *ssa.Block, members int) []*ssa.Value {
	mostBlocks := baseBlocks + blocksPerMember*members
	r.walk++
	r.inside, r.copies = append(r.inside[:0], top), r.copies[:0]
	for i := 0; i < len(r.inside); i++ {
		from := r.inside[i]
		if i > mostBlocks || len(from.Succs) > r.budget || !branches(from) {
			return nil
		}
		r.budget -= len(from.Succs)
		for _, e := range from.Succs {
			b, s := e.Block, r.at(e.Block)
			switch {
			case isUnreachable(b):
			case r.dom.LeadsBack(from, b) || !r.dom.Dominates(top, b): // a loop may never end
				return nil
			case s.walk == r.walk:
			case s.member != nil:
				r.copies = append(r.copies, s.member)
			default:
				r.inside = append(r.inside, b)
			}
			s.walk = r.walk
		}
	}
	if len(r.copies) < 2 || !r.canHoist(top) {
		return nil
	}
	return r.copies
}

// canHoist reports whether the copies can pass all that lies between them and the end of a block.
func (r *region) canHoist(top *ssa.Block) bool {
	v := r.copies[0]
	for i := range v.NumOperands() {
		if !r.dom.Available(v.Operand(i), top.Term()) {
			return false
		}
	}
	for _, inst := range r.copies {
		if (inst.CanTrap() || inst.HasEffect()) && r.mayNotReach(inst) {
			return false
		}
	}
	if v.HasEffect() {
		return r.runsOnce(top) && r.passesAccesses(v)
	}
	for _, inst := range r.copies {
		if inst.Memory() != 0 && !r.readsSame(inst, top) {
			return false
		}
	}
	return true
}

// mayNotReach reports whether control may fail to get from the top of the region to one of the copies.
func (r *region) mayNotReach(v *ssa.Value) bool {
	if v == r.copies[0] || v.CanTrap() && !r.copies[0].CanTrap() {
		for _, b := range r.inside[1:] {
			if r.ed.FirstNonReturning(b) != nil {
				return true
			}
		}
	}
	stop := r.ed.FirstNonReturning(v.Block)
	return stop != nil && stop.Before(v)
}

// readsSame reports whether a load or call would read at the end of a block what it reads where it is.
func (p *Pass) readsSame(v *ssa.Value, top *ssa.Block) bool {
	memory := p.ed.Memory()
	a, then := memory.Of(v), memory.AtEnd(top)
	q, _ := memory.QueryOf(a)
	if q.Loc != nil && v.Has(ssa.MDInvariant) { // another copy may not promise that
		loc := *q.Loc
		loc.Unchanging, q.Loc = false, &loc
	}
	return memory.Walk(a.Defining(), q, then) == then
}

// runsOnce reports whether a copy can be reached only from the top of the region, and not after another.
func (r *region) runsOnce(top *ssa.Block) bool {
	entered := func(b *ssa.Block) bool {
		for _, e := range b.Preds {
			if s := r.at(e.Block); e.Block != top && (s.walk != r.walk || s.member != nil) {
				return false
			}
		}
		return true
	}
	for _, b := range r.inside[1:] {
		if !entered(b) {
			return false
		}
	}
	for _, v := range r.copies {
		if !entered(v.Block) {
			return false
		}
	}
	return true
}

// maxPassed bounds the accesses in one block that a store or call moves above.
const maxPassed = 64

// passesAccesses reports whether a store or a call with effects may go before all accesses of the region.
func (r *region) passesAccesses(v *ssa.Value) bool {
	memory := r.ed.Memory()
	// Each path is asked about the copy that it leads to, whose tags hold there. The blocks between serve several.
	passes := func(inst *ssa.Value, a *memoryssa.Access, tagged bool) bool {
		for n := 0; a != nil; a, n = a.Prev(), n+1 {
			if inst.Op != ssa.OpStore || n == maxPassed {
				return false
			}
			loc := *memory.Alias.Of(inst)
			if !tagged {
				loc = memory.Alias.At(inst.Address(), loc.Size)
			}
			if a.Inst.Volatile || a.Inst.Ordering.IsOrdered() || !r.ed.Motion().MovesUp(motion.Access{Loc: &loc, Writes: true}, a.Inst) {
				return false
			}
		}
		return true
	}
	for _, b := range r.inside[1:] {
		if !passes(v, memory.Last(b), false) {
			return false
		}
	}
	for _, inst := range r.copies {
		if !passes(inst, memory.Before(inst), true) {
			return false
		}
	}
	return true
}
