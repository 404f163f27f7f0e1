package globals

import (
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// FindConstants returns the local variables that are only ever read by the globals that are in use.
// read returns a function that the caller releases, or nil if it cannot be read.
func FindConstants(p *program.Program, inUse, pinned []*ssa.Global, read func(*ssa.Global) *ssa.Func) []*ssa.Global {
	candidates := map[*ssa.Global]bool{}
	for _, g := range inUse {
		if g.Kind == ssa.GlobalVariable && g.Linkage.IsLocal() && g.IsExact() && !g.Constant && !g.ThreadLocal && g.Section == "" && g.AddrSpace == 0 {
			candidates[g] = true
		}
	}
	for _, g := range pinned {
		delete(candidates, g)
	}
	ruleOut := func(g *ssa.Global) { delete(candidates, g) }
	isCandidate := func(ref ssa.Reference) bool { return candidates[ref.To] }
	for _, user := range inUse {
		refs := p.Node(user).References
		if len(candidates) == 0 || !slices.ContainsFunc(refs, isCandidate) {
			continue
		}
		var f *ssa.Func
		if user.Kind == ssa.GlobalFunction && user.Prefix == nil && user.Prologue == nil {
			f = read(user)
		}
		if f == nil {
			for _, ref := range refs {
				ruleOut(ref.To)
			}
			continue
		}
		findWrites(f, ruleOut)
		f.Release()
	}
	return slices.DeleteFunc(slices.Clone(inUse), func(g *ssa.Global) bool { return !candidates[g] })
}

// findWrites calls written with each global that a function may write, or hand to something that may.
func findWrites(f *ssa.Func, written func(*ssa.Global)) {
	if f.Personality != nil {
		f.Personality.Globals(written)
	}
	// An atomic load may be a compare-and-swap.
	const mayWrite = pointer.Writes | pointer.Escapes | pointer.Atomic | pointer.Marks
	var walker pointer.Walker
	seen := make([]bool, f.NumValues())
	for v := range f.Instructions() {
		for i := range v.NumOperands() {
			x := v.Operand(i)
			if x.Const == nil || seen[x.ID] {
				continue
			}
			seen[x.ID] = true
			if x.Const.Kind != ssa.ConstAddress || !x.Const.Global.Constant && walker.Effects(x, mayWrite).Has(mayWrite) {
				x.Const.Globals(written)
			}
		}
	}
}
