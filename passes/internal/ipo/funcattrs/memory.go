package funcattrs

import (
	"github.com/llopt/llopt/llirext/ssa"
)

// sharedMem is what a pointer of unknown origin may reach, arguments aside. errno is not told apart.
const sharedMem = ssa.OtherMem | ssa.ErrnoMem

// effects returns what the function may access.
func (p *Pass) effects() ssa.Effects {
	var found, recursive ssa.Effects
	for _, b := range p.ed.Dom().Order() {
		for v := b.First(); v != nil && found != ssa.AnyMem; v = v.Next() {
			if p.isSelfCall(v) {
				recursive |= p.arguments(v, ssa.Ref|ssa.Mod)
				found |= p.copies(v)
			} else {
				found |= p.effectsOf(v)
			}
		}
	}
	// What the function does to its arguments, it also does to those that it passes to itself.
	found |= recursive & found.On(ssa.ArgMem).Everywhere()
	return found & widened(p.ed.Attrs.Memory())
}

// widened returns some effects with errno and other memory taken together.
func widened(e ssa.Effects) ssa.Effects { return e | e.On(sharedMem).Everywhere()&sharedMem }

func (p *Pass) effectsOf(v *ssa.Value) ssa.Effects {
	how := v.Memory()
	switch {
	case how == 0 || v.Is(ssa.IntrinsicAssume) || v.Is(ssa.IntrinsicScopeDecl):
		return 0
	case v.Volatile:
		return ssa.AnyMem
	case v.NeedsWritable() && v.IsUnordered():
		return p.through(v.Address(), ssa.Ref|ssa.Mod)
	case v.Op == ssa.OpLoad && v.IsUnordered(), v.Op == ssa.OpStore && v.IsUnordered():
		return p.through(v.Address(), how)
	case v.Call == nil:
		return ssa.AnyMem
	}
	e := widened(v.Call.Attrs.Memory())
	if v.Is(ssa.IntrinsicOther) && e&ssa.InaccessibleMem != 0 { // it may be the target's own state, which has no name here
		return ssa.AnyMem
	}
	// Other memory includes that of an argument whose address is known elsewhere.
	return e&^ssa.ArgMem | e.On(sharedMem).Everywhere()&ssa.ArgMem | p.arguments(v, e.On(ssa.ArgMem))
}

// arguments returns the effects of a call that accesses its arguments in some ways, as far as their attributes allow.
func (p *Pass) arguments(call *ssa.Value, how ssa.ModRef) (e ssa.Effects) {
	for i := 1; how != 0 && i <= int(call.Call.NumArgs); i++ {
		if arg := call.Operand(i); arg.Type.Scalar().Kind == ssa.PointerType {
			e |= p.through(arg, how&call.Use(i).Access())
		}
	}
	return e
}

// copies returns the effects of copying a call's byval arguments.
func (p *Pass) copies(call *ssa.Value) (e ssa.Effects) {
	for i := 1; i <= int(call.Call.NumArgs); i++ {
		if call.Use(i).Attrs()&ssa.AttrByVal != 0 {
			e |= p.through(call.Operand(i), ssa.Ref)
		}
	}
	return e
}

// through returns the effects of accessing what a pointer points to.
func (p *Pass) through(pointer *ssa.Value, how ssa.ModRef) ssa.Effects {
	var kinds ssa.Effects
	for _, origin := range p.ed.Alias().Origins(pointer) {
		switch v := origin.Value; {
		case v == nil && origin.Global.Constant && how == ssa.Ref:
		case v == nil:
			kinds |= sharedMem
		case v.Op == ssa.OpAlloca, v.IsConst(ssa.ConstPoison):
		case v.Op == ssa.OpParam && v.Type.Kind == ssa.PointerType:
			kinds |= ssa.ArgMem
		default:
			kinds |= sharedMem | ssa.ArgMem
		}
	}
	return kinds & how.Everywhere()
}

// withEffects returns a function's attributes with its effects, if that says more than they did.
func withEffects(set *ssa.AttrSet, e ssa.Effects, release int) *ssa.AttrSet {
	stated := set.WithEffects(e, release)
	before, after := set.Summary(), stated.Summary()
	if after.Memory() == before.Memory() || after.Memory()&^before.Memory() != 0 {
		return set
	}
	return stated
}
