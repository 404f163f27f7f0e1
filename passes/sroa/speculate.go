package sroa

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// maxScan bounds the instructions that are searched between a phi and a load of it, or for an earlier access.
const maxScan = 48

// mergedLoad is a load at some bytes past a phi or a select of pointers.
type mergedLoad struct {
	merge, load *ssa.Value
	offset      int64
}

// speculate turns the loads of a choice of pointers into a choice of loads, as std::max needs. It does so only if that
// frees the slot of all its phis and selects.
func (p *Pass) speculate() {
	s := &p.slot
	if p.ed.Attrs.Has(ssa.AttrSanitized) {
		return
	}
	var merges []*ssa.Value
	var loads []mergedLoad
	for _, merge := range s.merges {
		p.budget -= len(merges)
		if slices.Contains(merges, merge) {
			continue
		}
		merges = append(merges, merge)
		if p.budget < 0 || !p.findLoads(merge, merge, 0, &loads) {
			p.ed.Kept(s.alloca, "%s chooses between it and other memory", merge)
			return
		}
	}
	for _, l := range loads {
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
	for _, merge := range merges {
		for i := range merge.NumOperands() {
			p.revisit(merge.Operand(i))
		}
		p.ed.RemoveWithUsers(merge)
	}
}

// findLoads adds the loads through a pointer that is some bytes past a merge. It fails if one cannot be moved, or if there is another use.
func (p *Pass) findLoads(merge, pointer *ssa.Value, offset int64, loads *[]mergedLoad) bool {
	for u := range pointer.Uses() {
		v := u.User()
		p.budget -= merge.NumOperands()
		switch {
		case v.Op == ssa.OpLoad:
			l := mergedLoad{merge, v, offset}
			if p.budget < 0 || !v.IsSimple() || !v.Type.CanBePhi() || v.Type.Size <= 0 || !p.canSpeculate(l) {
				return false
			}
			*loads = append(*loads, l)
		case v.Op == ssa.OpBitCast:
			if !p.findLoads(merge, v, offset, loads) {
				return false
			}
		case v.Op == ssa.OpGEP:
			step, known := v.ConstantOffsets()
			if !known || step.Agreed() < 0 || !p.findLoads(merge, v, offset+step.Agreed(), loads) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

func (p *Pass) canSpeculate(l mergedLoad) bool {
	merge := l.merge
	if merge.Op == ssa.OpSelect {
		return p.canLoad(l, merge.Operand(1), l.load) && p.canLoad(l, merge.Operand(2), l.load)
	}
	unchanged, certain := followsPhi(l.load, merge)
	if !unchanged {
		return false
	}
	for i, e := range merge.Block.Preds {
		end := e.Block.Term()
		if end.Op != ssa.OpBr && end.Op != ssa.OpCondBr && end.Op != ssa.OpSwitch {
			return false
		}
		if (!certain || len(e.Block.Succs) > 1) && !p.canLoad(l, merge.Operand(i), end) {
			return false
		}
	}
	return true
}

// previous returns the instruction that always runs just before v, or nil.
func previous(v *ssa.Value) *ssa.Value {
	if v.Prev() == nil && len(v.Block.Preds) == 1 {
		return v.Block.Preds[0].Block.Term()
	}
	return v.Prev()
}

// followsPhi reports whether a load sees memory as it is at a phi, and if so whether it is certain to run after it.
func followsPhi(load, phi *ssa.Value) (unchanged, certain bool) {
	certain = true
	for v, n := previous(load), 0; v != nil && n < maxScan; v, n = previous(v), n+1 {
		if v.Op == ssa.OpPhi && v.Block == phi.Block {
			return true, certain
		}
		if v.Memory()&ssa.Mod != 0 && !v.IsLifetimeMarker() {
			break
		}
		certain = certain && !v.MayNotReturn() && (v != v.Block.Term() || len(v.Block.Succs) == 1)
	}
	return false, false
}

// canLoad reports whether a load can be done through one of the merged pointers just before an instruction.
func (p *Pass) canLoad(l mergedLoad, pointer, at *ssa.Value) bool {
	size, align := l.load.Type.Size, l.load.MaxAlign()
	if !p.ed.Dom().Has(at.Block) {
		return false
	}
	aa := p.ed.Alias()
	if l.offset%align == 0 && aa.CanLoad(pointer, l.offset+size, align) {
		return true
	}
	// Or else the same bytes were just accessed, and nothing since may have freed them.
	for v, n := previous(at), 0; v != nil && n < maxScan && l.offset == 0; v, n = previous(v), n+1 {
		if v.Call != nil && v.Memory()&ssa.Mod != 0 && !v.IsLifetimeMarker() {
			break
		}
		if (v.Op == ssa.OpLoad || v.Op == ssa.OpStore) && v.IsSimple() && v.Address() == pointer && v.AccessType().Size >= size && v.Align() >= align {
			return true
		}
	}
	return false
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
