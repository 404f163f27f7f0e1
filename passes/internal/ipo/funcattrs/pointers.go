package funcattrs

import (
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
)

// untouched is what holds for a pointer that is not used.
const untouched = ssa.AttrNoCapture | ssa.AttrKeepsNoAccess | ssa.AttrNoRead | ssa.AttrNoWrite

// parameter returns the part of untouched that holds for a pointer parameter.
func (p *Pass) parameter(arg *ssa.Value) ssa.Attr {
	if p.ed.ParamAttrs(arg).Has(ssa.AttrByVal) {
		return 0
	}
	return p.follow(arg, false)
}

// follow returns the part of untouched that holds for a pointer and all that is derived from it. mayReturn lets it be returned.
func (p *Pass) follow(root *ssa.Value, mayReturn bool) ssa.Attr {
	var all pointer.Effect
	for u := range p.walker.Uses(root, pointer.Derives) {
		handsOn := p.isSelfCall(u.User()) && root.Op == ssa.OpParam && u.Is(root.ParamIndex()+1)
		if !handsOn && (!mayReturn || !u.Has(pointer.Returns)) {
			all |= u.Effect
		}
		if all.Has(pointer.Escapes) { // once it has got away, anything may be done through it
			return 0
		}
	}
	holds := untouched
	if all.Has(pointer.Reveals) {
		holds &^= ssa.AttrNoCapture
	}
	if all.Has(pointer.Reads | pointer.Marks) {
		holds &^= ssa.AttrNoRead
	}
	if all.Has(pointer.Writes | pointer.Marks) {
		holds &^= ssa.AttrNoWrite
	}
	return holds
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
