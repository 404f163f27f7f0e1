package alias

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
)

// CanLoad reports whether some bytes at a pointer may be loaded, with an alignment, anywhere
// in the function that the pointer is available, whatever was called before.
func (a *Analysis) CanLoad(pointer *ssa.Value, bytes, align int64) bool {
	// A step that leaves the object may make the pointer poison, even if another comes back.
	stripped := linear.Strip(a.view, a.view.Leader(pointer))
	if v := stripped.Base; !stripped.Forwards || v.Op == ssa.OpGEP || v.Op == ssa.OpBitCast || v.Const != nil && v.Const.Undefined || v.Call != nil {
		return false
	}
	loc := a.At(pointer, bytes)
	o, size, aligned := loc.Object, loc.Object.size, int64(0)
	switch v := o.Value; {
	case v == nil:
		if g := o.Global; g.Kind == ssa.GlobalVariable && !g.MayBeNull {
			size, aligned = g.Type.Size, g.Align
			if aligned == 0 {
				aligned = g.Type.Align
			}
		}
	case v.Op == ssa.OpAlloca && v.Block == a.f.Entry():
		aligned = v.Align()
	case v.Op == ssa.OpParam && a.CannotBeFreed(o):
		attrs := a.f.ParamAttrs(v)
		size, aligned = attrs.Dereferenceable, max(attrs.Align, 1)
	}
	return loc.Index == nil && loc.Size >= 0 && loc.Offset >= 0 && loc.Offset <= size-loc.Size && aligned >= align && loc.Offset%align == 0
}

// CannotBeFreed reports whether an object stays allocated until the function returns.
func (a *Analysis) CannotBeFreed(o *Object) bool {
	const undisturbed = ssa.AttrNoFree | ssa.AttrNoSync
	for _, origin := range a.origins(o) {
		switch v := origin.Value; {
		case v == nil, v.Op == ssa.OpAlloca && v.Block == a.f.Entry():
		case v.Op == ssa.OpParam && (a.f.Attrs.Set&undisturbed == undisturbed || a.f.ParamAttrs(v).Has(ssa.AttrByVal) || a.isConstant(origin)):
		default:
			return false
		}
	}
	return true
}
