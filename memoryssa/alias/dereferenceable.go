package alias

import (
	"cmp"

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
	o, size := loc.Object, int64(0)
	switch v := o.Value; {
	case v == nil && o.Global.Kind == ssa.GlobalVariable && !o.Global.MayBeNull:
		size = o.Global.Type.Size
	case v == nil:
		return false
	case v.Op == ssa.OpAlloca && v.Block == a.f.Entry():
		size = o.size
	case v.Op == ssa.OpParam && a.CannotBeFreed(o):
		size = a.f.ParamAttrs(v).Dereferenceable
	default:
		return false
	}
	return loc.Index == nil && loc.Size >= 0 && loc.Offset >= 0 && loc.Offset <= size-loc.Size && a.Alignment(loc.Address) >= align
}

// Alignment returns a power of two that an address is a multiple of, unless it is poison.
func (a *Analysis) Alignment(p Address) int64 {
	align := int64(1)
	switch v, g := p.Object.Value, p.Object.Global; {
	case p.Index != nil:
	case v == nil && g.Kind == ssa.GlobalVariable:
		align = cmp.Or(g.Align, g.Type.Align, 1)
	case v == nil:
	case v.Op == ssa.OpAlloca:
		align = v.Align()
	case v.Op == ssa.OpParam:
		align = max(a.f.ParamAttrs(v).Align, 1)
	}
	return ssa.AlignAt(align, p.Offset)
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
