package funcattrs

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// untouched is what holds for a pointer that is not used.
const untouched = ssa.AttrNoCapture | ssa.AttrKeepsNoAccess | ssa.AttrNoRead | ssa.AttrNoWrite

// maxDerived bounds the phis, selects and offsets that a pointer is followed through.
const maxDerived = 100

// parameter returns the part of untouched that holds for a pointer parameter.
func (p *Pass) parameter(arg *ssa.Value) ssa.Attr {
	if p.ed.ParamAttrs(arg).Has(ssa.AttrByVal) {
		return 0
	}
	return p.follow(arg, false)
}

// follow returns the part of untouched that holds for a pointer and all that is derived from it. mayReturn lets it be returned.
func (p *Pass) follow(pointer *ssa.Value, mayReturn bool) ssa.Attr {
	holds := untouched
	p.seen = append(p.seen[:0], pointer)
	for i := 0; i < len(p.seen); i++ {
		for u := range p.seen[i].Uses() {
			switch user := u.User(); {
			case user.Op == ssa.OpGEP || user.Op == ssa.OpBitCast:
				p.seen = append(p.seen, user)
			case user.Op == ssa.OpPhi || user.Op == ssa.OpSelect:
				if !slices.Contains(p.seen, user) {
					p.seen = append(p.seen, user)
				}
			case user.Op == ssa.OpRet && mayReturn:
			case p.isSelfCall(user) && pointer.Op == ssa.OpParam && u.Is(pointer.ParamIndex()+1):
			default:
				holds &= leaves(u)
			}
			// Once it has got away, anything may be done through it.
			if holds&ssa.AttrKeepsNoAccess == 0 || len(p.seen) > maxDerived {
				return 0
			}
		}
	}
	return holds
}

// leaves returns the part of untouched that one use of a pointer leaves true.
func leaves(u *ssa.Use) ssa.Attr {
	switch user := u.User(); {
	case user.Volatile:
	case user.NeedsWritable():
		return untouched &^ (ssa.AttrNoRead | ssa.AttrNoWrite)
	case user.Op == ssa.OpLoad:
		return untouched &^ ssa.AttrNoRead
	case user.Op == ssa.OpStore && u.Is(1):
		return untouched &^ ssa.AttrNoWrite
	case user.Op == ssa.OpICmp:
		return untouched &^ ssa.AttrNoCapture
	case user.Call != nil && u.Attrs()&ssa.AttrReturned == 0:
		holds, how := u.Attrs()&untouched, user.Call.Attrs.Memory().On(ssa.ArgMem)
		if how&ssa.Ref == 0 {
			holds |= ssa.AttrNoRead
		}
		if how&ssa.Mod == 0 {
			holds |= ssa.AttrNoWrite
		}
		return holds
	}
	return 0
}

// parameterSet writes what was found about a parameter. g.effects says whether the function may write its arguments.
func (p *Pass) parameterSet(g growth) *ssa.AttrSet {
	set, had := g.set, g.set.Summary().Set
	switch gained, modern := g.found&^had, p.ed.Module.Release >= ssa.ReleaseCaptures; {
	case gained&ssa.AttrNoCapture != 0 && modern:
		set = set.With(ssa.Attribute{Name: "captures", Value: "none"})
	case gained&ssa.AttrNoCapture != 0:
		set = set.Without(func(a ssa.Attribute) bool { return a.Name == "captures" }).With(ssa.Attribute{Name: "nocapture"})
	case gained&ssa.AttrKeepsNoAccess != 0 && modern:
		set = set.With(ssa.Attribute{Name: "captures", Value: "address"})
	}
	const access = ssa.AttrNoRead | ssa.AttrNoWrite
	all := (g.found | had) & access
	if all != had&access {
		word := map[ssa.Attr]string{ssa.AttrNoRead: "writeonly", ssa.AttrNoWrite: "readonly", access: "readnone"}[all]
		set = set.Without(func(a ssa.Attribute) bool { return a.Set()&access != 0 }).With(ssa.Attribute{Name: word})
	}
	if all&ssa.AttrNoWrite != 0 || g.effects == 0 { // LLVM refuses writable then
		set = set.Without(func(a ssa.Attribute) bool { return a.Set() == ssa.AttrWritable })
	}
	return set
}

// returnsAllocation reports whether the function returns only null, or fresh memory that it keeps no pointer to.
func (p *Pass) returnsAllocation() bool {
	if p.ed.Type.Elem.Kind != ssa.PointerType || p.ed.Result.Has(ssa.AttrNoAlias) {
		return false
	}
	allocates := false
	for _, b := range p.ed.Dom().Order() {
		if b.Term().Op != ssa.OpRet {
			continue
		}
		for _, origin := range p.ed.Alias().Origins(b.Term().Operand(0)) {
			switch v := origin.Value; {
			case v != nil && v.IsZero() && v == b.Term().Operand(0):
			case v != nil && v.IsZero() && p.ed.ReservesNull(v.Type):
			case v != nil && v.Call != nil && v.Call.Result.Has(ssa.AttrNoAlias) && p.follow(v, true) != 0:
				allocates = true
			default:
				return false
			}
		}
	}
	return allocates
}
