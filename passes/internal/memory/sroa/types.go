package sroa

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// This file chooses the type of a piece that is accessed as several.

// chooseTypes gives each piece of a run a type that serves all of its accesses, and reports whether it could.
func (p *Pass) chooseTypes(run []slice, pieces []piece) bool {
	for i := range run {
		a := &run[i]
		t, touched := p.storedType(a.inst), overlapping(pieces, a.start, a.end)
		for j := range touched {
			pc := &touched[j]
			if pc.start < a.start || pc.end > a.end {
				// Only a load can take a part of a piece, and it must get by with the bits.
				needsMoreThanBits := t.Scalar().Kind == ssa.PointerType || t.Kind == ssa.VectorType && len(touched) > 1
				if a.writes || needsMoreThanBits || p.slot.copiedIn || p.ed.Module.Layout.ByteOrderUnknown {
					return false
				}
				continue
			}
			pc.isInteger = pc.isInteger || t.Kind == ssa.IntType && t.Size == pc.size() && otherHalf(a.inst) == nil
			pc.holds = better(pc.holds, p.partType(t, pc.size()))
			if pc.holds == nil {
				return false
			}
		}
	}
	for i := range pieces { // a floating-point register need not keep every bit of an integer
		if pc := &pieces[i]; pc.isInteger && pc.holds.Kind == ssa.FloatType {
			pc.holds = p.ed.Module.Types.Int(8 * pc.size())
		}
	}
	return !slices.ContainsFunc(pieces, func(pc piece) bool {
		return pc.holds == nil || !p.canFill(pc.holds) || len(p.edgesInside(pc.start, pc.end)) > 0
	})
}

// partType returns the type of some bytes that are cut from a t.
func (p *Pass) partType(t *ssa.Type, size int64) *ssa.Type {
	switch {
	case size == t.Size:
		return t
	case t.Kind != ssa.VectorType:
		return p.ed.Module.Types.Int(8 * size)
	case size == t.Elem.Size:
		return t.Elem
	}
	return p.ed.Module.Types.Vector(size/t.Elem.Size, t.Elem)
}

// better returns which of two types of one size can hold the values of both, or nil if neither can. The first may be nil.
// Narrower lanes keep poison apart, and only a pointer keeps what it may access.
func better(t, u *ssa.Type) *ssa.Type {
	if t == nil || t == u {
		return u
	}
	a, b := t.Scalar(), u.Scalar()
	switch {
	case a.Kind == ssa.PointerType && b.Kind == ssa.PointerType && (a.AddrSpace != b.AddrSpace || t.Kind != u.Kind):
		return nil
	case b.Size < a.Size || b.Size == a.Size && rank(b) > rank(a):
		t, a, b = u, b, a
	}
	if b.Size%a.Size != 0 || b.Kind == ssa.PointerType && a.Kind != ssa.PointerType {
		return nil
	}
	return t
}

// rank orders types by how much they say about their bytes.
func rank(t *ssa.Type) int {
	switch t.Kind {
	case ssa.PointerType:
		return 3
	case ssa.VectorType:
		return 2
	case ssa.FloatType:
		return 1
	}
	return 0
}
