package alias

import "github.com/llopt/llopt/llirext/ssa"

// MayRead reports whether an instruction may read loc, or let another thread read it. Type tags do not count.
func (a *Analysis) MayRead(v *ssa.Value, loc *Location) bool {
	switch {
	case v.Op == ssa.OpStore && v.IsSimple(), v.IsLifetimeMarker():
		return false
	case v.Op != ssa.OpCall || v.Volatile || v.Call.Bundled:
	case v.Is(ssa.IntrinsicMemSet):
		return false
	case v.Is(ssa.IntrinsicMemCopy):
		source := a.Source(v)
		return a.MayAlias(&source, loc.Untyped())
	}
	return a.touches(v, loc.Untyped(), ref)
}

// Overwrites returns the bytes that an instruction is sure to write, or nil.
func (a *Analysis) Overwrites(v *ssa.Value) *Location {
	if v.Op != ssa.OpStore && (v.Op != ssa.OpCall || !v.Call.Intrinsic.IsTransfer()) {
		return nil
	}
	if loc := a.Of(v); loc.Size > 0 {
		return loc
	}
	return nil
}

// Discards reports whether an instruction ends the life of all that an object holds: it is a lifetime marker, or frees it.
func (a *Analysis) Discards(v *ssa.Value, o *Object) bool {
	pointer := v.Freed()
	if v.IsLifetimeMarker() {
		if size, stated := v.Operand(1).Int(); stated && (o.size < 0 || size < uint64(o.size)) {
			return false
		}
		pointer = v.Operand(int(v.Call.NumArgs))
	}
	return pointer != nil && a.Address(pointer) == Address{Object: o}
}

// SeenOnLeaving reports whether control may leave the function at an instruction, with a caller able to read an object then.
func (a *Analysis) SeenOnLeaving(v *ssa.Value, o *Object) bool {
	if v.Op != ssa.OpRet && (v.Op == ssa.OpUnreachable || !v.MayNotReturn()) {
		return false
	}
	unwinds := v.Op == ssa.OpResume || v.Call != nil && v.Call.Attrs.Has(ssa.AttrWillReturn)
	for _, origin := range a.origins(o) {
		switch pointer := origin.Value; {
		case origin.kind != local:
			return true
		case pointer.Op == ssa.OpAlloca:
		case pointer.Op == ssa.OpParam:
			attrs := a.f.ParamAttrs(pointer)
			if !attrs.Has(ssa.AttrByVal) && (v.Op == ssa.OpRet || !attrs.Has(ssa.AttrDeadOnUnwind) || !unwinds && !a.IsPrivate(origin, v)) {
				return true
			}
		case a.capturedBy(origin, v):
			return true
		}
	}
	return false
}
