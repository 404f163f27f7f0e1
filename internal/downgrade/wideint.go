package downgrade

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// inMemory is [downgrader.typ] for a type whose layout counts.
//
// Since LLVM 18, x86 aligns an i128 to 16 bytes. llc 14 and clang 14 put their own data layout in
// place of the module's, and align it to 8. So where that would move a field, each wide integer
// is put in a struct that is aligned to 16 under both.
func (d *downgrader) inMemory(t *ssa.Type) *ssa.Type {
	t = d.typ(t)
	if d.shifts(t) {
		return d.realigned(t)
	}
	return t
}

// wideAlign is the alignment of an i128 since LLVM 18, and twice what it was.
const wideAlign = 16

// holdsWide reports whether t is or holds an integer that LLVM 14 aligns otherwise.
func (d *downgrader) holdsWide(t *ssa.Type) bool {
	if !t.IsAggregate() {
		return t.Kind == ssa.IntType && t.Bits > 64 && t.Align == wideAlign && !d.wasTyped
	}
	return memoized(d.typeMemo.wide, t, func(t *ssa.Type) bool {
		return t.Kind == ssa.ArrayType && d.holdsWide(t.Elem) || slices.ContainsFunc(t.Fields, d.holdsWide)
	})
}

// shifts reports whether t may have other offsets or another stride if wide integers are aligned to 8.
func (d *downgrader) shifts(t *ssa.Type) bool {
	if t.Size < 0 || !d.holdsWide(t) {
		return false
	}
	return memoized(d.typeMemo.shifts, t, func(t *ssa.Type) bool {
		used := t.Size
		if last := len(t.Fields) - 1; last >= 0 {
			used = t.Offsets[last] + t.Fields[last].Stride
		}
		return t.Stride-used >= wideAlign/2 || d.shiftsInside(t)
	})
}

// shiftsInside is [downgrader.shifts] apart from the padding at the end.
func (d *downgrader) shiftsInside(t *ssa.Type) bool {
	if t.Size < 0 || !d.holdsWide(t) {
		return false
	}
	end := int64(0)
	for i, field := range t.Fields {
		if t.Offsets[i]-end >= wideAlign/2 || d.shifts(field) {
			return true
		}
		end = t.Offsets[i] + field.Stride
	}
	return t.Kind == ssa.ArrayType && d.shifts(t.Elem)
}

// realigned returns t with each wide integer in a struct that has its alignment.
func (d *downgrader) realigned(t *ssa.Type) *ssa.Type {
	if !d.holdsWide(t) {
		return t
	}
	return memoized(d.typeMemo.realigned, t, func(t *ssa.Type) *ssa.Type {
		if t.IsAggregate() {
			return d.mapParts(t, d.realigned)
		}
		aligner := d.types.Array(0, d.types.Vector(2, d.types.I64))
		return d.types.Struct([]*ssa.Type{aligner, t}, false)
	})
}
