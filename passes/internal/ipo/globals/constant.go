package globals

import (
	"slices"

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
	seen := make([]bool, f.NumValues())
	for v := range f.Instructions() {
		for i := range v.NumOperands() {
			x := v.Operand(i)
			if x.Const == nil || seen[x.ID] {
				continue
			}
			seen[x.ID] = true
			if x.Const.Kind != ssa.ConstAddress || !x.Const.Global.Constant && !onlyRead(x, map[*ssa.Value]bool{}) {
				x.Const.Globals(written)
			}
		}
	}
}

// maxDerived bounds the pointers that are followed from one address.
const maxDerived = 1000

func onlyRead(pointer *ssa.Value, seen map[*ssa.Value]bool) bool {
	const harmless = ssa.AttrNoWrite | ssa.AttrKeepsNoAccess
	for u := range pointer.Uses() {
		switch user := u.User(); user.Op {
		case ssa.OpICmp:
		case ssa.OpLoad:
			if !user.IsSimple() {
				return false
			}
		case ssa.OpGEP, ssa.OpBitCast, ssa.OpPhi, ssa.OpSelect:
			if seen[user] {
				continue
			}
			seen[user] = true
			if len(seen) > maxDerived || !onlyRead(user, seen) {
				return false
			}
		default:
			if user.Call == nil || user.Volatile || u.Attrs()&harmless != harmless {
				return false
			}
		}
	}
	return true
}
