package simplifycfg

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/dispatch"
)

// hasPlainCases reports whether a switch is on at most 64 bits, so that its cases are numbers.
func hasPlainCases(term *ssa.Value) bool {
	selector, _ := dispatch.Test(term.Block)
	return selector != nil
}

// pruneCases removes the cases that cannot occur or that do what the default does, and a default that cannot occur.
func (p *Pass) pruneCases(b *ssa.Block) bool {
	term := b.Term()
	if !hasPlainCases(term) {
		return false
	}
	x, fallback := term.Operand(0), b.Succs[0].Block
	possible := p.ranges.Range(x)
	kept := p.kept[:0]
	for i := 1; i < len(b.Succs); i++ {
		if to := b.Succs[i].Block; to != fallback && !isUnreachable(to) && possible.Has(term.Operand(i).Const.Bits, x.Type) {
			kept = append(kept, i)
		}
	}
	p.kept = kept
	switch {
	case len(kept) == 0:
		p.jump(b, 0)
	case len(kept) < len(b.Succs)-1:
		p.keepCases(b, kept)
	case !isUnreachable(fallback) && possible.UMax-possible.UMin == uint64(len(kept)-1):
		p.ed.Remarkf(term, "default removed: the cases cover every value")
		p.unsettle(b.Succs[:1])
		p.ed.Redirect(b, 0, p.newDeadEnd(term), nil)
	default:
		return false
	}
	return true
}

// completeCases gives a large, dense switch a case for every value that it can get. Its jump table then needs no range check.
func (p *Pass) completeCases(b *ssa.Block) bool {
	const fewest = 8
	term, cases := b.Term(), len(b.Succs)-1
	if cases < fewest || !hasPlainCases(term) || isUnreachable(b.Succs[0].Block) || term.Has(ssa.MDProf) ||
		p.ed.WantsSmall() || p.ed.Attrs.Has(ssa.AttrNoJumpTables) {
		return false
	}
	x, all := term.Operand(0), uint64(0)
	for i := 1; i <= cases; i++ {
		all |= term.Operand(i).Const.Bits
	}
	highest := ^uint64(0) >> bits.LeadingZeros64(all)
	if highest >= uint64(2*cases) || p.ranges.Range(x).UMax > highest {
		return false
	}
	p.ed.Remarkf(term, "default removed: the values that took it are now cases")
	listed, fallback := make([]bool, highest+1), b.Succs[0]
	operands, targets := term.Operands(), []ssa.Target{ssa.Into(p.newDeadEnd(term))}
	for i := 1; i <= cases; i++ {
		listed[term.Operand(i).Const.Bits], targets = true, append(targets, ssa.Existing(b, i))
	}
	input := func(phi *ssa.Value) *ssa.Value { return phi.Operand(int(fallback.Index)) }
	for n, has := range listed {
		if !has {
			operands, targets = append(operands, p.ed.Number(x.Type, uint64(n))), append(targets, ssa.IntoWith(fallback.Block, input))
		}
	}
	p.ed.Terminate(b, ssa.OpSwitch, operands, targets, term)
	return true
}

func (p *Pass) keepCases(b *ssa.Block, kept []int) {
	term := b.Term()
	weights := p.ed.Weights(term)
	operands, targets := []*ssa.Value{term.Operand(0)}, []ssa.Target{ssa.Existing(b, 0)}
	for i, way := range kept {
		operands, targets = append(operands, term.Operand(way)), append(targets, ssa.Existing(b, way))
		if weights != nil {
			weights[i+1] = weights[way]
		}
	}
	p.unsettle(b.Succs)
	term = p.ed.Terminate(b, ssa.OpSwitch, operands, targets, term)
	if weights != nil {
		p.ed.SetWeights(term, weights[:len(targets)])
	}
}

// switchToBranch turns a switch with two ways into a compare, if one of them is for a single run of numbers.
func (p *Pass) switchToBranch(b *ssa.Block) bool {
	term := b.Term()
	if !hasPlainCases(term) {
		return false
	}
	// Edges 1 and other are the first to each of the two blocks.
	other := 0
	if isUnreachable(b.Succs[0].Block) {
		other = 1 + max(slices.IndexFunc(b.Succs[1:], func(e ssa.Edge) bool { return e.Block != b.Succs[1].Block }), 0)
	}
	if slices.ContainsFunc(b.Succs[1:], func(e ssa.Edge) bool { return e.Block != b.Succs[1].Block && e.Block != b.Succs[other].Block }) {
		return false
	}
	if other == 1 {
		p.jump(b, 1)
		return true
	}
	return p.branchOnRun(b, 1, other) || other != 0 && p.branchOnRun(b, other, 1)
}

// branchOnRun replaces a switch by a branch to its edges yes and no, if the cases that go where yes does are a run.
func (p *Pass) branchOnRun(b *ssa.Block, yes, no int) bool {
	term := b.Term()
	low, high, count := term.Operand(yes).Const.Signed(), term.Operand(yes).Const.Signed(), uint64(0)
	weights, sums := p.ed.Weights(term), []uint64{0, 0}
	for i, out := range b.Succs {
		way := 1
		if i > 0 && out.Block == b.Succs[yes].Block {
			n := term.Operand(i).Const.Signed()
			low, high, count, way = min(low, n), max(high, n), count+1, 0
		}
		if weights != nil {
			sums[way] += weights[i]
		}
	}
	x, build := term.Operand(0), p.ed.Before(term)
	if uint64(high-low) != count-1 || count > x.Type.Mask() {
		return false
	}
	var condition *ssa.Value
	if count == 1 {
		condition = build.Compare(ssa.PredEQ, x, term.Operand(yes))
	} else {
		condition = build.Compare(ssa.PredLT, p.minus(build, x, low), p.ed.Number(x.Type, count))
	}
	p.unsettle(b.Succs)
	hints := term.LoopHints()
	term = p.ed.Terminate(b, ssa.OpCondBr, []*ssa.Value{condition}, []ssa.Target{ssa.Existing(b, yes), ssa.Existing(b, no)}, term)
	p.ed.SetLoopHints(term, hints)
	if weights != nil {
		p.ed.SetWeights(term, sums)
	}
	return true
}

func (p *Pass) minus(build ssa.Builder, x *ssa.Value, n int64) *ssa.Value {
	if n == 0 {
		return x
	}
	return build.Binary(ssa.OpAdd, 0, x, p.ed.Number(x.Type, uint64(-n)))
}

// gatherCases makes one switch of a chain of blocks that each compare the same value with constants, and have no weights to lose.
func (p *Pass) gatherCases(b *ssa.Block) bool {
	isUnweighted := func(b *ssa.Block) bool { return !b.Term().Has(ssa.MDProf) }
	selector, fallback := dispatch.Test(b)
	if selector == nil || b.Term().Has(ssa.MDLoop) || !isUnweighted(b) {
		return false
	}
	if next := b.Succs[fallback].Block; next == b || !dispatch.IsLink(next) || !isUnweighted(next) {
		return false
	}
	d := dispatch.Read(p.ed.Func, b, isUnweighted)
	slices.SortFunc(d.Ways[1:], func(a, b dispatch.Way) int { return cmp.Compare(a.Value.Const.Bits, b.Value.Const.Bits) })
	p.buildSwitch(d)
	return true
}

// buildSwitch ends the head of a chain with one switch. Each way gets a block of its own if its target has
// phis, which may tell the old edges apart. The blocks of the chain are left without a way in.
func (p *Pass) buildSwitch(d *dispatch.Dispatch) {
	b, term := d.Head, d.Head.Term()
	p.ed.Remarkf(term, "compares gathered into a switch")
	operands, targets := []*ssa.Value{d.Selector}, []ssa.Target{p.targetLike(d.Ways[0], b)}
	for _, w := range d.Ways[1:] {
		operands, targets = append(operands, w.Value), append(targets, p.targetLike(w, b))
	}
	condition := term.Operand(0)
	p.unsettle(b.Succs)
	old := slices.Clone(b.Succs)
	p.ed.Terminate(b, ssa.OpSwitch, operands, targets, term)
	p.ed.RemoveUnused(condition, "")
	p.ed.NoteChange()
	for len(old) > 0 {
		link := old[len(old)-1].Block
		old = old[:len(old)-1]
		if !link.IsRemoved() && len(link.Preds) == 0 && link != b {
			old = append(old, link.Succs...)
			p.remove(link)
		}
	}
}

// targetLike returns a new edge from b that does what a way's edge does.
func (p *Pass) targetLike(w dispatch.Way, b *ssa.Block) ssa.Target {
	e := w.Edge()
	if e.Block.First().Op != ssa.OpPhi {
		return ssa.Into(e.Block)
	}
	mid := p.newBlock(b, "case")
	input := func(phi *ssa.Value) *ssa.Value { return phi.Operand(int(e.Index)) }
	p.ed.Terminate(mid, ssa.OpBr, nil, []ssa.Target{ssa.IntoWith(e.Block, input)}, w.From.Term())
	return ssa.Into(mid)
}
