package simplifycfg

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// switchCase is a constant, and the edge from.Succs[index] that it takes.
type switchCase struct {
	value *ssa.Value
	from  *ssa.Block
	index int
}

func (c switchCase) edge() ssa.Edge { return c.from.Succs[c.index] }

func byValue(a, b switchCase) int { return cmp.Compare(a.value.Const.Bits, b.value.Const.Bits) }

// hasPlainCases reports whether a switch is on at most 64 bits, so that its cases are numbers.
func hasPlainCases(term *ssa.Value) bool {
	for i := 1; i < term.NumOperands(); i++ {
		if _, known := term.Operand(i).Int(); !known {
			return false
		}
	}
	return term.Operand(0).Type.IsInt()
}

// holds reports whether a compare of x with a constant is known to be true.
func (p *Pass) holds(pred ssa.Pred, x, y *ssa.Value) bool {
	result := p.simp.Simplify(&simplify.Expr{Op: ssa.OpICmp, Pred: pred, Type: p.ed.Module.Types.Bool, Args: []*ssa.Value{x, y}})
	return result != nil && isTrue(result)
}

// pruneCases removes the cases that cannot occur or that do what the default does, and a default that cannot occur.
func (p *Pass) pruneCases(b *ssa.Block) bool {
	term := b.Term()
	if !hasPlainCases(term) {
		return false
	}
	x, fallback := term.Operand(0), b.Succs[0].Block
	possible := p.earlierCases(b, x)
	kept, highest := p.cases[:0], uint64(0)
	for i := 1; i < len(b.Succs); i++ {
		to, n := b.Succs[i].Block, term.Operand(i)
		if to != fallback && !isUnreachable(to) && possible.has(n) && !p.holds(ssa.PredNE, x, n) {
			kept, highest = append(kept, switchCase{n, b, i}), max(highest, n.Const.Bits)
		}
	}
	coversAll := func() bool {
		return !possible.others && len(possible.listed) == len(kept) ||
			highest == uint64(len(kept)-1) && p.holds(ssa.PredLT|ssa.PredEQ, x, p.ed.Number(x.Type, highest))
	}
	p.cases = kept
	switch {
	case len(kept) == 0:
		p.jump(b, 0)
	case len(kept) < len(b.Succs)-1:
		p.keepCases(b, kept)
	case !isUnreachable(fallback) && coversAll():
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
	if highest >= uint64(2*cases) || !p.holds(ssa.PredLT|ssa.PredEQ, x, p.ed.Number(x.Type, highest)) {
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

func (p *Pass) keepCases(b *ssa.Block, kept []switchCase) {
	term := b.Term()
	weights := p.ed.Weights(term)
	operands, targets := []*ssa.Value{term.Operand(0)}, []ssa.Target{ssa.Existing(b, 0)}
	for i, c := range kept {
		operands, targets = append(operands, c.value), append(targets, ssa.Existing(b, c.index))
		if weights != nil {
			weights[i+1] = weights[c.index]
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

// equalityTest reads a block's terminator as a switch on a value. It appends the cases to p.cases, and returns the
// value and the index of the default edge. The value is nil if the terminator is nothing of the kind.
func (p *Pass) equalityTest(b *ssa.Block) (x *ssa.Value, fallback int) {
	term := b.Term()
	if term.Op == ssa.OpSwitch && hasPlainCases(term) {
		for i := 1; i < len(b.Succs); i++ {
			p.cases = append(p.cases, switchCase{term.Operand(i), b, i})
		}
		return term.Operand(0), 0
	}
	if term.Op != ssa.OpCondBr || term.Operand(0).Op != ssa.OpICmp {
		return nil, 0
	}
	compare := term.Operand(0)
	if _, constant := compare.Operand(1).Int(); !constant || compare.Pred != ssa.PredEQ && compare.Pred != ssa.PredNE {
		return nil, 0
	}
	if compare.Pred == ssa.PredEQ {
		fallback = 1
	}
	p.cases = append(p.cases, switchCase{compare.Operand(1), b, 1 - fallback})
	return compare.Operand(0), fallback
}

// onlyTests reports whether a block has one edge in, and does nothing but branch, with no weights that a switch would lose.
func onlyTests(b *ssa.Block) bool {
	first, term := b.First(), b.Term()
	return len(b.Preds) == 1 && !b.AddressTaken && term.NumOperands() > 0 && !term.Has(ssa.MDProf) &&
		(first == term || first.Op == ssa.OpICmp && first.Next() == term && term.Operand(0) == first && first.HasOneUse())
}

// gatherCases makes one switch of a chain of blocks that each compare the same value with constants.
func (p *Pass) gatherCases(b *ssa.Block) bool {
	if b.Term().Has(ssa.MDProf) || b.Term().Has(ssa.MDLoop) || !onlyTests(b.Succs[0].Block) && (b.Term().Op == ssa.OpSwitch || !onlyTests(b.Succs[1].Block)) {
		return false
	}
	p.cases = p.cases[:0]
	x, index := p.equalityTest(b)
	fallback, links := switchCase{nil, b, index}, 0
	for x != nil {
		next, count := fallback.edge().Block, len(p.cases)
		if next == b || !onlyTests(next) || next.Term().Has(ssa.MDLoop) { // a latch keeps its hints
			break
		}
		y, index := p.equalityTest(next)
		if y != x {
			p.cases = p.cases[:count]
			break
		}
		fallback, links = switchCase{nil, next, index}, links+1
	}
	if links == 0 {
		return false
	}
	// Of two cases with one value the first counts.
	slices.SortStableFunc(p.cases, byValue)
	p.cases = slices.CompactFunc(p.cases, func(a, b switchCase) bool { return byValue(a, b) == 0 })
	p.buildSwitch(b, x, fallback)
	return true
}

// buildSwitch ends b with a switch on x that has the cases of p.cases. Each gets a block of its own if its target has
// phis, which may tell the old edges apart. The blocks of the chain are left without a way in.
func (p *Pass) buildSwitch(b *ssa.Block, x *ssa.Value, fallback switchCase) {
	term := b.Term()
	p.ed.Remarkf(term, "compares gathered into a switch")
	operands, targets := []*ssa.Value{x}, []ssa.Target{p.targetLike(fallback, b)}
	for _, c := range p.cases {
		operands, targets = append(operands, c.value), append(targets, p.targetLike(c, b))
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

// targetLike returns a new edge from b that does what a case's edge does.
func (p *Pass) targetLike(c switchCase, b *ssa.Block) ssa.Target {
	e := c.edge()
	if e.Block.First().Op != ssa.OpPhi {
		return ssa.Into(e.Block)
	}
	mid := p.newBlock(b, "case")
	input := func(phi *ssa.Value) *ssa.Value { return phi.Operand(int(e.Index)) }
	p.ed.Terminate(mid, ssa.OpBr, nil, []ssa.Target{ssa.IntoWith(e.Block, input)}, c.from.Term())
	return ssa.Into(mid)
}
