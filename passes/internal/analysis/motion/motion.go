// Package motion says whether an instruction may run elsewhere: where it did not run before, or on the other side of another.
//
// It knows that a release hands memory to other threads, and that a call may unwind, exit or longjmp.
package motion

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
)

// Analyses builds what the tests need, when they need it.
type Analyses interface {
	Dom() *cfg.Tree
	Alias() *alias.Analysis
}

// Tests answers for one function.
type Tests struct {
	f        *ssa.Func
	analyses Analyses
}

// New returns the tests of a function.
func New(f *ssa.Func, analyses Analyses) Tests { return Tests{f, analyses} }

// CanSpeculate reports whether an instruction may run just before another, where its operands are available,
// although it did not run there before. What it then reads is for [Tests.MovesUp] to say.
func (t Tests) CanSpeculate(v, at *ssa.Value) bool {
	if v.Op == ssa.OpLoad {
		return v.IsSimple() && t.CanLoad(v.Address(), v.Type.Size, v.MaxAlign(), at)
	}
	return v.CanMove() && !v.CanTrap() && (!v.Op.IsFloating() || !t.f.Attrs.Has(ssa.AttrStrictFP))
}

// maxScanned bounds the instructions that are searched for an earlier access.
const maxScanned = 48

// CanLoad reports whether some bytes at a pointer may be loaded, with an alignment, just before an instruction.
func (t Tests) CanLoad(pointer *ssa.Value, bytes, align int64, at *ssa.Value) bool {
	if t.f.Attrs.Has(ssa.AttrSanitized) || bytes < 0 || !t.analyses.Dom().Has(at.Block) { // a sanitizer would report the load
		return false
	}
	if t.analyses.Alias().CanLoad(pointer, bytes, align) {
		return true
	}
	// Or else the same bytes were just accessed, and nothing since may have freed them.
	for v, n := Previous(at), 0; v != nil && v != pointer && n < maxScanned; v, n = Previous(v), n+1 {
		isAccess := (v.Op == ssa.OpLoad || v.Op == ssa.OpStore) && v.IsSimple()
		if isAccess && v.Address() == pointer && v.AccessType().Size >= bytes && v.Align() >= align {
			return true
		}
		if !isAccess && v.Memory()&ssa.Mod != 0 && !v.IsLifetimeMarker() {
			break
		}
	}
	return false
}

// Previous returns the instruction that always runs just before v, or nil.
func Previous(v *ssa.Value) *ssa.Value {
	if v.Prev() == nil && len(v.Block.Preds) == 1 {
		return v.Block.Preds[0].Block.Term()
	}
	return v.Prev()
}

// Access is a plain access that is to move. Its zero value is a read of any memory.
type Access struct {
	// Loc is what it reads or writes. Or else Call is a call that only reads.
	Loc  *alias.Location
	Call *ssa.Value
	// Writes is set for a write. Owned says that its memory is there, and writable, even where control never gets to the write.
	Writes, Owned bool
}

// MovesUp reports whether an access may go from just after an instruction to just before it. A read must also be safe to
// speculate, if control may not get past the instruction.
func (t Tests) MovesUp(a Access, past *ssa.Value) bool {
	switch {
	case a.Call != nil:
		return !t.analyses.Alias().MayChangeResult(past, a.Call)
	case a.Loc == nil:
		return past.Memory()&ssa.Mod == 0
	case a.Writes:
		return !t.analyses.Alias().MayAccess(past, a.Loc) && !t.Exposes(a, past)
	}
	return !t.analyses.Alias().MayWrite(past, a.Loc)
}

// MovesDown reports whether an access may go from just before an instruction to just after it.
func (t Tests) MovesDown(a Access, past *ssa.Value) bool {
	if a.Loc == nil {
		return past.Memory()&ssa.Mod == 0
	}
	aa := t.analyses.Alias()
	switch {
	case !a.Writes:
		return !aa.MayWriteLater(past, a.Loc)
	case past.Op == ssa.OpLoad && past.IsUnordered(): // a load of another type did not see the write
		return !aa.MayAlias(aa.Of(past), a.Loc)
	}
	return !aa.MayAccess(past, a.Loc) && !aa.SeenOnLeaving(past, a.Loc.Object)
}

// Exposes reports whether it would show that a write was done early, because control may stop at an instruction:
// a caller may see the memory, or that may turn out not to be there at all.
func (t Tests) Exposes(write Access, at *ssa.Value) bool {
	return !write.Owned && at.MayNotReturn() || t.analyses.Alias().SeenOnLeaving(at, write.Loc.Object)
}
