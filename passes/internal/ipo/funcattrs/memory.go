package funcattrs

import (
	"slices"
	"strings"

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

var memoryWords = []string{"memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"}

// withEffects returns a function's attributes with its effects, in the words of a release, if that says more than they did.
func withEffects(set *ssa.AttrSet, e ssa.Effects, release int) *ssa.AttrSet {
	words := oldWords(e)
	if release >= ssa.ReleaseMemory {
		words = []ssa.Attribute{{Name: "memory", Value: spellEffects(e)}}
	}
	before, after := set.Summary(), ssa.NewAttrSet(words...).Summary()
	if after.Memory() == before.Memory() || after.Memory()&^before.Memory() != 0 {
		return set
	}
	return set.Without(func(a ssa.Attribute) bool { return slices.Contains(memoryWords, a.Name) }).With(words...)
}

func spellEffects(e ssa.Effects) string {
	names := [...]string{0: "none", ssa.Ref: "read", ssa.Mod: "write", ssa.Ref | ssa.Mod: "readwrite"}
	var parts []string
	rest := e.On(sharedMem)
	if rest != 0 || e == 0 {
		parts = append(parts, names[rest])
	}
	if how := e.On(ssa.ArgMem); how != rest {
		parts = append(parts, "argmem: "+names[how])
	}
	if how := e.On(ssa.InaccessibleMem); how != rest {
		parts = append(parts, "inaccessiblemem: "+names[how])
	}
	return strings.Join(parts, ", ")
}

// oldWords says as much of some effects as LLVM 15 and older can.
func oldWords(e ssa.Effects) (words []ssa.Attribute) {
	switch {
	case e == 0:
		return []ssa.Attribute{{Name: "readnone"}}
	case e&^ssa.ArgMem == 0:
		words = append(words, ssa.Attribute{Name: "argmemonly"})
	case e&^ssa.InaccessibleMem == 0:
		words = append(words, ssa.Attribute{Name: "inaccessiblememonly"})
	case e&sharedMem == 0:
		words = append(words, ssa.Attribute{Name: "inaccessiblemem_or_argmemonly"})
	}
	switch e.On(ssa.AnyMem) {
	case ssa.Ref:
		words = append(words, ssa.Attribute{Name: "readonly"})
	case ssa.Mod:
		words = append(words, ssa.Attribute{Name: "writeonly"})
	}
	return words
}
