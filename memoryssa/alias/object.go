package alias

import (
	"slices"

	"github.com/llopt/llopt/llirext"
)

// Object is what addresses are computed from: a global, or a pointer that is not taken apart any further.
type Object struct {
	// One of Value and Global is set.
	Value  *llirext.Value
	Global *llirext.Global
	// ID is dense in the function.
	ID int32

	kind      objectKind
	indexBits int64
	size      int64 // -1 if not known
	origins   []*Object
	self      [1]*Object
	capture
}

type objectKind uint8

const (
	unknownObject objectKind = iota
	// outside is an argument or a constant: it existed before any of this call's own allocations.
	outside
	// received is a pointer that was loaded or returned, and so must have been captured first.
	received
	// forged is made from an integer.
	forged
	nothing // null, undef or poison
	// The rest are allocations, and any two of them are distinct.
	variable
	// local is an alloca, the result of an allocator, or an argument that is noalias or byval.
	local
)

func (a *Analysis) newObject(t *llirext.Type) *Object {
	o := a.objectSlab.New()
	o.ID, o.size, o.indexBits = a.numObjects, -1, min(a.f.Module.Layout.IndexBits(t), 64)
	a.numObjects++
	return o
}

func (a *Analysis) objectOf(v *llirext.Value) *Object {
	if v.IsConst(llirext.ConstAddress) {
		return a.globalObject(v.Const.Global, v.Type)
	}
	if v.Const != nil && v.Const.Place != nil {
		return a.globalObject(v.Const.Place.Global, v.Type)
	}
	facts := a.facts(v)
	if facts.object == nil {
		o := a.newObject(v.Type)
		o.Value, o.kind = v, a.classify(v)
		if v.Op == llirext.OpAlloca {
			o.size = allocaSize(v)
		}
		facts.object = o
	}
	return facts.object
}

func (a *Analysis) globalObject(g *llirext.Global, pointer *llirext.Type) *Object {
	o := a.globals[g]
	if o == nil {
		o = a.newObject(pointer)
		if o.Global, o.kind = g, variable; g.Kind == llirext.Alias {
			o.kind = outside
		}
		if g.Kind == llirext.Variable && g.Defined && !g.Replaceable {
			o.size = g.Type.Stride
		}
		a.globals[g] = o
	}
	return o
}

func allocaSize(alloca *llirext.Value) int64 {
	if alloca.NumOperands() == 0 {
		return alloca.Elem.Stride
	}
	if n, ok := alloca.Operand(0).Int(); ok && n < 1<<31 && alloca.Elem.Stride < 1<<31 && alloca.Elem.Stride >= 0 {
		return int64(n) * alloca.Elem.Stride
	}
	return -1
}

func (a *Analysis) classify(v *llirext.Value) objectKind {
	switch {
	case v.Type.Kind != llirext.PointerType:
		return unknownObject
	case v.Op == llirext.OpAlloca, v.Call != nil && v.Call.Result.Has(llirext.NoAlias),
		v.Op == llirext.OpParam && a.f.ParamAttrs(v).Has(llirext.NoAlias|llirext.ByVal):
		return local
	case v.IsConst(llirext.ConstPoison), v.IsConst(llirext.ConstUndef), v.IsConst(llirext.ConstZero) && v.Type.AddrSpace == 0 && !a.f.Attrs.Has(llirext.NullIsValid):
		return nothing
	case v.Op == llirext.OpParam, v.Const != nil:
		return outside
	case v.Op == llirext.OpLoad, v.Call != nil && v.Call.Intrinsic == llirext.NotIntrinsic:
		return received
	case v.Op == llirext.OpIntToPtr:
		return forged
	}
	return unknownObject
}

// Size returns how many bytes the object has, or -1.
func (o *Object) Size() int64 { return o.size }

// tooSmallFor reports whether an access of a size cannot lie in o.
func (o *Object) tooSmallFor(size int64) bool { return o.size >= 0 && size > o.size }

// maxOrigins bounds the values that are looked at to find where a pointer comes from.
const maxOrigins = 24

// origins returns the objects that o may point into: itself, unless it is a phi, a select
// or an address that was not taken apart.
func (a *Analysis) origins(o *Object) []*Object {
	if o.origins != nil {
		return o.origins
	}
	o.self[0] = o
	if o.origins = o.self[:]; o.kind != unknownObject {
		return o.origins
	}
	var found []*Object
	seen := append(a.stack[:0], o.Value)
	visit := func(v *llirext.Value) {
		if !slices.Contains(seen, v) {
			seen = append(seen, v)
		}
	}
	for i := 0; i < len(seen); i++ {
		switch v := seen[i]; {
		case len(seen) > maxOrigins || v.Type.Kind != llirext.PointerType || v.Op == llirext.OpPhi && v.NumOperands() > 4*maxOrigins:
			return o.origins
		case v.Op == llirext.OpPhi:
			for j := range v.NumOperands() {
				visit(v.Operand(j))
			}
		case v.Op == llirext.OpSelect:
			visit(v.Operand(1))
			visit(v.Operand(2))
		case v.Op == llirext.OpGEP || v.Op == llirext.OpAddrSpaceCast && v.Operand(0).Const == nil:
			visit(v.Operand(0))
		case sameAddressAs(v) != nil:
			visit(sameAddressAs(v))
		default:
			found = append(found, a.objectOf(v))
		}
	}
	if a.stack = seen; found != nil {
		o.origins = found
	}
	return o.origins
}

// distinct reports whether what is known about p shows that q, another object, is not in it.
func (a *Analysis) distinct(p, q *Object) bool {
	switch {
	case p.kind == nothing:
		return true
	case p.kind == variable:
		return q.kind >= variable
	case p.kind != local:
		return false
	case q.kind == received:
		return q.Value.Block != nil && !a.capturedBy(p, q.Value)
	case q.kind == forged: // the address may be exposed later and still count
		return !a.everCaptured(p)
	}
	return q.kind != unknownObject
}

// isConstant reports whether nothing may write to an object while the function runs.
func (a *Analysis) isConstant(o *Object) bool {
	for _, origin := range a.origins(o) {
		if v := origin.Value; v == nil {
			if !origin.Global.Constant {
				return false
			}
		} else if v.Op != llirext.OpParam || a.f.ParamAttrs(v).Set&(llirext.NoAlias|llirext.NoWrite) != llirext.NoAlias|llirext.NoWrite {
			return false
		}
	}
	return true
}

// CanLoad reports whether some bytes at a pointer may be loaded, with an alignment, anywhere
// in the function that the pointer is available, whatever was called before.
func (a *Analysis) CanLoad(pointer *llirext.Value, bytes, align int64) bool {
	// A step that leaves the object may make the pointer poison, even if another comes back.
	v := a.view.Leader(pointer)
	for steps := 0; v.Op == llirext.OpGEP || v.Op == llirext.OpBitCast; steps++ {
		for i := 1; i < v.NumOperands(); i++ {
			if n, ok := v.Operand(i).Int(); !ok || n >= 1<<31 || v.Operand(i).Const.Signed() < 0 {
				return false
			}
		}
		if v = a.view.Leader(v.Operand(0)); steps == maxChain {
			return false
		}
	}
	if v.Const != nil && v.Const.Undefined || v.Call != nil {
		return false
	}
	loc := a.At(pointer, bytes)
	o, size, aligned := loc.Object, loc.Object.size, int64(0)
	switch v := o.Value; {
	case v == nil:
		if g := o.Global; g.Kind == llirext.Variable && !g.MayBeNull {
			size, aligned = g.Type.Size, g.Align
			if aligned == 0 {
				aligned = g.Type.Align
			}
		}
	case v.Op == llirext.OpAlloca && v.Block == a.f.Entry():
		aligned = v.Align()
	case v.Op == llirext.OpParam && a.CannotBeFreed(o):
		attrs := a.f.ParamAttrs(v)
		size, aligned = attrs.Dereferenceable, max(attrs.Align, 1)
	}
	return loc.Index == nil && loc.Size >= 0 && loc.Offset >= 0 && loc.Offset <= size-loc.Size && aligned >= align && loc.Offset%align == 0
}

// CannotBeFreed reports whether an object stays allocated until the function returns.
func (a *Analysis) CannotBeFreed(o *Object) bool {
	const undisturbed = llirext.NoFree | llirext.NoSync
	for _, origin := range a.origins(o) {
		switch v := origin.Value; {
		case v == nil, v.Op == llirext.OpAlloca && v.Block == a.f.Entry():
		case v.Op == llirext.OpParam && (a.f.Attrs.Set&undisturbed == undisturbed || a.f.ParamAttrs(v).Has(llirext.ByVal) || a.isConstant(origin)):
		default:
			return false
		}
	}
	return true
}
