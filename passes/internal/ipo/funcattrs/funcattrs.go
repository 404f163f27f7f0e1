// Package funcattrs works out what a function does, and says so in its attributes.
//
//	define i32 @get(ptr %p) {           define i32 @get(ptr readonly captures(none) %p)
//	  %v = load i32, ptr %p                 nofree nosync nounwind willreturn memory(argmem: read) {
//	  ret i32 %v
//
// Callees are done first, so a call counts for what its callee was found to do. A function's calls of
// itself are taken to do no more than the rest of it. Nothing is inferred for a body that the linker
// may replace, even by one that means the same: that may have been optimized less, and so do more.
//
// [InferAttrs] adds what is known about the C library by name.
package funcattrs

import (
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed     *edit.Editor
	walker pointer.Walker
	// grown remembers the sets that were made, since most functions start from the same few.
	grown map[growth]*ssa.AttrSet
}

// growth is a set of attributes and what was found to hold besides.
type growth struct {
	set     *ssa.AttrSet
	found   ssa.Attr
	effects ssa.Effects
}

// Use starts on another module.
func (p *Pass) Use(*program.Program) { p.grown = map[growth]*ssa.AttrSet{} }

// Run infers the attributes of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed = ed
	pinned := func(set *ssa.AttrSet) bool { return set.Has(ssa.AttrPinned) }
	if !ed.IsExact() || ed.Attrs.Has(ssa.AttrCoroutine|ssa.AttrOptNone) || ed.Prologue != nil || slices.ContainsFunc(ed.Written.Params, pinned) {
		return
	}
	effects := p.effects()
	list := ed.Written
	list.Func = p.grow(growth{list.Func, p.behaviour(effects) &^ ed.Attrs.Set, effects}, p.functionSet)
	for i, arg := range ed.Args {
		if arg.Type.Kind == ssa.PointerType {
			list = list.WithParam(i, p.grow(growth{list.Param(i), p.parameter(arg), effects & ssa.ArgMem & ssa.Writes}, p.parameterSet))
		}
	}
	if p.returnsAllocation() {
		list.Result = list.Result.With(ssa.Attribute{Name: "noalias"})
	}
	ed.SetAttributes(list)
}

func (p *Pass) grow(g growth, build func(growth) *ssa.AttrSet) *ssa.AttrSet {
	set, known := p.grown[g]
	if !known {
		set = build(g)
		p.grown[g] = set
	}
	return set
}

var behaviours = []struct {
	attr ssa.Attr
	name string
}{
	{ssa.AttrNoFree, "nofree"}, {ssa.AttrNoReturn, "noreturn"}, {ssa.AttrNoSync, "nosync"},
	{ssa.AttrNoUnwind, "nounwind"}, {ssa.AttrWillReturn, "willreturn"},
}

func (p *Pass) functionSet(g growth) *ssa.AttrSet {
	var added []ssa.Attribute
	for _, b := range behaviours {
		if g.found&b.attr != 0 {
			added = append(added, ssa.Attribute{Name: b.name})
		}
	}
	return withEffects(g.set.With(added...), g.effects, p.ed.Module.Release)
}

func (p *Pass) isSelfCall(v *ssa.Value) bool {
	return v.Call != nil && v.Call.Callee == p.ed.Global && !v.Call.Bundled
}

// behaviour returns which of the behaviours hold.
func (p *Pass) behaviour(effects ssa.Effects) ssa.Attr {
	holds, dom := ssa.AttrNoFree|ssa.AttrNoReturn|ssa.AttrNoSync|ssa.AttrNoUnwind|ssa.AttrWillReturn, p.ed.Dom()
	for _, b := range dom.Order() {
		if slices.ContainsFunc(b.Succs, func(e ssa.Edge) bool { return dom.LeadsBack(b, e.Block) }) {
			holds &^= ssa.AttrWillReturn
		}
		for v := b.First(); v != nil; v = v.Next() {
			holds &^= p.breaks(v)
		}
	}
	// A function that must make progress, and can do nothing that counts as such, has to end.
	if p.ed.Attrs.Has(ssa.AttrMustProgress) && effects&ssa.Writes == 0 {
		holds |= ssa.AttrWillReturn
	}
	return holds
}

// breaks returns the behaviours that an instruction rules out.
func (p *Pass) breaks(v *ssa.Value) (broken ssa.Attr) {
	if v.Volatile {
		broken |= ssa.AttrNoSync | ssa.AttrWillReturn
	}
	switch {
	case v.Op == ssa.OpRet:
		return ssa.AttrNoReturn
	case v.Op == ssa.OpResume || v.Op == ssa.OpCleanupRet || v.Op == ssa.OpCatchSwitch:
		return ssa.AttrNoUnwind
	case v.Ordering.IsOrdered():
		return broken | ssa.AttrNoSync
	case v.Call == nil:
		return broken
	case p.isSelfCall(v):
		return ssa.AttrWillReturn
	}
	promised := v.Call.Attrs.Set
	if isMarker(v) || v.Call.Intrinsic.IsTransfer() || v.Memory() == 0 && !v.Call.Attrs.Has(ssa.AttrConvergent) {
		promised |= ssa.AttrNoSync
	}
	if v.Memory()&ssa.Mod == 0 {
		promised |= ssa.AttrNoFree
	}
	if v.Op == ssa.OpInvoke && v.Block.Succs[1].Block.FirstNonPhi().CatchesAll() {
		promised |= ssa.AttrNoUnwind
	}
	return broken | (ssa.AttrNoFree|ssa.AttrNoSync|ssa.AttrNoUnwind|ssa.AttrWillReturn)&^promised
}

// isMarker reports whether a call only tells the optimizer something.
func isMarker(v *ssa.Value) bool {
	return v.IsLifetimeMarker() || v.Is(ssa.IntrinsicAssume) || v.Is(ssa.IntrinsicScopeDecl)
}
