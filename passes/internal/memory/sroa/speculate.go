package sroa

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
)

// maxScan bounds the instructions that are searched between a phi and a load of it.
const maxScan = 48

// mergedLoad is a load at some bytes past a phi or a select of pointers.
type mergedLoad struct {
	merge, load *ssa.Value
	offset      int64
}

// choices has the phis and selects that stand between a slot and some loads.
type choices struct {
	merges []*ssa.Value
	// outermost are the merges that feed no other, and loads are all that use them.
	outermost []*ssa.Value
	loads     []mergedLoad
}

// maxMerges bounds the phis and selects that may point into one slot.
const maxMerges = 32

// speculate turns the loads of a choice of pointers into a choice of loads, as std::max needs. It does so only if the slot's phis and
// selects are all used just by loads and by one another. It takes the outermost, and the others get their turn when the slot is seen again.
func (p *Pass) speculate() {
	var c choices
	for _, merge := range p.slot.merges {
		c.add(merge)
	}
	for i := 0; i < len(c.merges); i++ {
		merge, before := c.merges[i], len(c.loads)
		ok, feeds := p.findLoads(&c, merge, merge, 0)
		if !ok || len(c.merges) > maxMerges || p.ed.Attrs.Has(ssa.AttrSanitized) {
			p.ed.Kept(p.slot.alloca, "%s chooses between it and other memory", merge)
			return
		}
		if feeds {
			c.loads = c.loads[:before]
		} else {
			c.outermost = append(c.outermost, merge)
		}
	}
	for _, l := range c.loads {
		var x *ssa.Value
		if l.merge.Op == ssa.OpPhi {
			x = p.loadInPredecessors(l)
		} else {
			b := p.ed.Before(l.load)
			x = b.Select(l.merge.Operand(0), p.loadFrom(l, l.merge.Operand(1), l.load), p.loadFrom(l, l.merge.Operand(2), l.load))
		}
		p.ed.Replace(l.load, x)
		p.ed.Remove(l.load)
	}
	for _, merge := range c.outermost {
		for i := range merge.NumOperands() {
			p.revisit(merge.Operand(i))
		}
		p.ed.RemoveWithUsers(merge)
		p.revisit(p.slot.alloca)
	}
}

func (c *choices) add(merge *ssa.Value) {
	if len(c.merges) <= maxMerges && !slices.Contains(c.merges, merge) {
		c.merges = append(c.merges, merge)
	}
}

// findLoads adds the loads and merges that use a pointer some bytes past a merge, and reports whether it feeds any merge.
// It fails if a load cannot be moved, or if there is another use.
func (p *Pass) findLoads(c *choices, merge, pointer *ssa.Value, offset int64) (ok, feeds bool) {
	for u := range pointer.Uses() {
		v := u.User()
		p.budget -= merge.NumOperands()
		if p.budget < 0 {
			return false, false
		}
		switch v.Op {
		case ssa.OpLoad:
			l := mergedLoad{merge, v, offset}
			if !v.IsSimple() || !v.Type.CanBePhi() || v.Type.Size <= 0 || !p.canSpeculate(l) {
				return false, false
			}
			c.loads = append(c.loads, l)
		case ssa.OpPhi, ssa.OpSelect:
			c.add(v)
			feeds = true
		case ssa.OpBitCast, ssa.OpGEP:
			steps, known := linear.ConstantOffsets(v)
			step := steps.Agreed()
			if !known || step < 0 {
				return false, false
			}
			found, further := p.findLoads(c, merge, v, offset+step)
			if !found {
				return false, false
			}
			feeds = feeds || further
		default:
			return false, false
		}
	}
	return true, feeds
}

func (p *Pass) canSpeculate(l mergedLoad) bool {
	merge := l.merge
	if merge.Op == ssa.OpSelect {
		return p.canLoad(l, merge.Operand(1), l.load) && p.canLoad(l, merge.Operand(2), l.load)
	}
	unchanged, certain := p.followsPhi(l.load, merge)
	if !unchanged {
		return false
	}
	for i, e := range merge.Block.Preds {
		end := e.Block.Term()
		if !end.Op.IsBranch() {
			return false
		}
		if (!certain || len(e.Block.Succs) > 1) && !p.canLoad(l, merge.Operand(i), end) {
			return false
		}
	}
	return true
}

// followsPhi reports whether a load sees memory as it is at a phi, and if so whether it is certain to run after it.
func (p *Pass) followsPhi(load, phi *ssa.Value) (unchanged, certain bool) {
	certain = true
	for v, n := motion.Previous(load), 0; v != nil && n < maxScan; v, n = motion.Previous(v), n+1 {
		if v.Op == ssa.OpPhi && v.Block == phi.Block {
			return true, certain
		}
		var read motion.Access
		if v.Is(ssa.IntrinsicLifetimeStart) { // before that, a load of its slot yields poison
			read.Loc = p.ed.Alias().Of(load)
		}
		if !v.Is(ssa.IntrinsicLifetimeEnd) && !p.ed.Motion().MovesUp(read, v) {
			break
		}
		certain = certain && !v.MayNotReturn() && (v != v.Block.Term() || len(v.Block.Succs) == 1)
	}
	return false, false
}

// canLoad reports whether a load can be done through one of the merged pointers just before an instruction.
func (p *Pass) canLoad(l mergedLoad, pointer, at *ssa.Value) bool {
	align := l.load.MaxAlign()
	return l.offset%align == 0 && p.isLoadable(pointer, l.offset+l.load.Type.Size, align, at, 0)
}

// isLoadable is [motion.Tests.CanLoad], also for a choice between pointers that can be loaded anywhere. That choice is taken apart in its turn.
func (p *Pass) isLoadable(pointer *ssa.Value, bytes, align int64, at *ssa.Value, depth int) bool {
	const deepest, mostEdges = 3, 4
	if p.ed.Motion().CanLoad(pointer, bytes, align, at) {
		return true
	}
	if pointer.Op != ssa.OpSelect && pointer.Op != ssa.OpPhi || depth == deepest || pointer.NumOperands() > mostEdges {
		return false
	}
	first := 0
	if pointer.Op == ssa.OpSelect {
		first = 1
	}
	for i := first; i < pointer.NumOperands(); i++ {
		if !p.isLoadable(pointer.Operand(i), bytes, align, p.ed.Entry().First(), depth+1) {
			return false
		}
	}
	return true
}

func (p *Pass) loadFrom(l mergedLoad, pointer, before *ssa.Value) *ssa.Value {
	b := p.ed.Before(before).For(l.load)
	return b.Load(l.load.Type, b.Offset(0, pointer, l.offset), l.load.Align())
}

func (p *Pass) loadInPredecessors(l mergedLoad) *ssa.Value {
	block := l.merge.Block
	phi := p.ed.InsertPhi(block, l.load.Type, l.load)
	loaded := make(map[*ssa.Block]*ssa.Value, len(block.Preds)) // two edges from one block must bring one value
	for i, e := range block.Preds {
		if loaded[e.Block] == nil {
			loaded[e.Block] = p.loadFrom(l, l.merge.Operand(i), e.Block.Term())
		}
		p.ed.SetOperand(phi, i, loaded[e.Block])
	}
	return phi
}
