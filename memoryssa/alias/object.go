package alias

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// Object is what addresses are computed from: a global, or a pointer that is not taken apart any further.
type Object struct {
	// One of Value and Global is set.
	Value  *ssa.Value
	Global *ssa.Global
	// ID is dense in the function.
	ID int32

	kind      objectKind
	indexBits int64
	size      int64 // -1 if not known
	origins   []*Object
	originsAt uint32 // the count of edits at which they were found
	self      [1]*Object
	capture
}

type objectKind uint8

const (
	unknownObject objectKind = iota
	// preexisting is an argument or a constant: it existed before any of this call's own allocations.
	preexisting
	// loadedOrReturned can point into a local only if that was captured first.
	loadedOrReturned
	// fromInteger is the result of an inttoptr.
	fromInteger
	nothing // null, undef or poison
	// variable is a global variable. Any two variables or locals are distinct.
	variable
	// local is an alloca, the result of an allocator, or an argument that is noalias or byval.
	local
)

func (a *Analysis) newObject(t *ssa.Type) *Object {
	o := a.objectSlab.New()
	o.ID, o.size, o.indexBits = a.numObjects, -1, min(a.f.Module.Layout.IndexBits(t), 64)
	a.numObjects++
	return o
}

func (a *Analysis) objectOf(v *ssa.Value) *Object {
	if v.IsConst(ssa.ConstAddress) {
		return a.globalObject(v.Const.Global, v.Type)
	}
	if v.Const != nil && v.Const.Place != nil {
		return a.globalObject(v.Const.Place.Global, v.Type)
	}
	facts := a.facts(v)
	if facts.object == nil {
		facts.object = a.newObject(v.Type)
		a.describe(facts.object, v)
	}
	return facts.object
}

func (a *Analysis) describe(o *Object, v *ssa.Value) {
	o.Value, o.kind = v, a.classify(v)
	if v.Op == ssa.OpAlloca {
		o.size = allocaSize(v)
	}
}

func (a *Analysis) globalObject(g *ssa.Global, pointer *ssa.Type) *Object {
	o := a.globals[g]
	if o == nil {
		o = a.newObject(pointer)
		o.Global, o.kind = g, variable
		if g.Kind == ssa.GlobalAlias {
			o.kind = preexisting
		}
		if g.Kind == ssa.GlobalVariable && g.Defined && !g.Replaceable {
			o.size = g.Type.Stride
		}
		a.globals[g] = o
	}
	return o
}

func allocaSize(alloca *ssa.Value) int64 {
	if alloca.NumOperands() == 0 {
		return alloca.Elem.Stride
	}
	const maxFactor = 1 << 31 // so that the product cannot overflow
	stride := alloca.Elem.Stride
	if n, ok := alloca.Operand(0).Int(); ok && n < maxFactor && stride >= 0 && stride < maxFactor {
		return int64(n) * stride
	}
	return -1
}

func (a *Analysis) classify(v *ssa.Value) objectKind {
	switch {
	case v.Type.Kind != ssa.PointerType:
		return unknownObject
	case v.Op == ssa.OpAlloca, v.Call != nil && v.Call.Result.Has(ssa.AttrNoAlias),
		v.Op == ssa.OpParam && a.f.ParamAttrs(v).Has(ssa.AttrNoAlias|ssa.AttrByVal):
		return local
	case v.IsConst(ssa.ConstPoison), v.IsConst(ssa.ConstUndef), v.IsConst(ssa.ConstZero) && a.f.ReservesNull(v.Type):
		return nothing
	case v.Op == ssa.OpParam, v.Const != nil:
		return preexisting
	case v.Op == ssa.OpLoad, v.Call != nil && v.Call.Intrinsic == ssa.NotIntrinsic:
		return loadedOrReturned
	case v.Op == ssa.OpIntToPtr:
		return fromInteger
	}
	return unknownObject
}

// Size returns how many bytes the object has, or -1.
func (o *Object) Size() int64 { return o.size }

// tooSmallFor reports whether an access of a size cannot lie in o.
func (o *Object) tooSmallFor(size int64) bool { return o.size >= 0 && size > o.size }

// maxOrigins bounds the values that are looked at to find where a pointer comes from, and maxPhiInputs the inputs of a phi among them.
const maxOrigins, maxPhiInputs = 24, 96

// origins returns the objects that o may point into: itself, unless it is a phi, a select
// or an address that was not taken apart.
func (a *Analysis) origins(o *Object) []*Object {
	if o.originsAt == a.edits {
		return o.origins
	}
	o.self[0], o.originsAt = o, a.edits
	o.origins = o.self[:]
	if o.kind != unknownObject {
		return o.origins
	}
	var found []*Object
	seen := append(a.stack[:0], o.Value)
	visit := func(v *ssa.Value) {
		if !slices.Contains(seen, v) {
			seen = append(seen, v)
		}
	}
	for i := 0; i < len(seen); i++ {
		a.consult(seen[i])
		switch v := seen[i]; {
		case len(seen) > maxOrigins || v.Type.Kind != ssa.PointerType || v.Op == ssa.OpPhi && v.NumOperands() > maxPhiInputs:
			return o.origins
		case v.Op == ssa.OpPhi:
			for j := range v.NumOperands() {
				visit(v.Operand(j))
			}
		case v.Op == ssa.OpSelect:
			visit(v.Operand(1))
			visit(v.Operand(2))
		case v.Op == ssa.OpGEP || v.Op == ssa.OpAddrSpaceCast && v.Operand(0).Const == nil:
			visit(v.Operand(0))
		case sameAddressAs(v) != nil:
			visit(sameAddressAs(v))
		default:
			found = append(found, a.objectOf(v))
		}
	}
	a.stack = seen
	if found != nil {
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
		isFromElsewhere := q.kind == loadedOrReturned || q.Value != nil && q.Value.Op == ssa.OpParam
		return q.kind == variable || q.kind == local || p.Global.Unexposed != 0 && isFromElsewhere
	case p.kind != local:
		return false
	case q.kind == loadedOrReturned:
		return q.Value.Block != nil && !a.capturedBy(p, q.Value)
	case q.kind == fromInteger: // the address may be exposed later and still count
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
		} else if v.Op != ssa.OpParam || a.f.ParamAttrs(v).Set&(ssa.AttrNoAlias|ssa.AttrNoWrite) != ssa.AttrNoAlias|ssa.AttrNoWrite {
			return false
		}
	}
	return true
}

// Origins returns the objects that a pointer may point into. The caller must not change the slice.
func (a *Analysis) Origins(pointer *ssa.Value) []*Object { return a.origins(a.Address(pointer).Object) }
