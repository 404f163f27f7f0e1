package facts

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// prover shows that an inequality holds. It takes out the value that is computed last, and tries in its place each bound that is known
// of it: a fact, the operation that computes it, or its range. That is Fourier-Motzkin elimination, done only where the goal leads.
//
// A value that it brings in is one that a fact is about, or an operand of another, so it is not poison unless one of the goal is.
type prover struct {
	*Analysis
	// budget is how many more inequalities may be looked at.
	budget effort
	// used has the pairs of values between which the search has come, so that it does not go back.
	used []pair
	// supposes is set while the table has facts that hold only in one case, and converts while a sign is being proved.
	supposes, converts bool
	relations          []ranges.Relation // a stack
	remembered         [32]rememberedRange
	// everyUse asks for a proof that holds even if the uses of an undef differ. A compare may be
	// decided as if they agreed, since they may. An operation that is given a flag must not rest on that.
	everyUse bool
	// inequalities has those of the proof under way.
	inequalities slab.Slab[inequality]
}

type pair struct{ from, to *ssa.Value }

// effort is how many inequalities one proof may look at.
type effort int

// Most proofs that exist are short, and most compares have none. So only a question that much depends on gets a long search.
const brief, thorough effort = 10, 80

// maxDepth bounds the values that are taken out, one after the other.
const maxDepth = 9

func (p *prover) start(budget effort) *prover {
	p.budget = budget
	p.inequalities.Reset()
	return p
}

// copyOf returns an inequality that lasts until the next proof starts.
func (p *prover) copyOf(q *inequality) *inequality {
	copied := p.inequalities.New()
	*copied = *q
	return copied
}

// usesAgree reports whether all uses of v see one value, as those of an undef need not. They do if it was tested,
// since a branch on undef is undefined behaviour.
func (p *prover) usesAgree(v *ssa.Value, depth int) bool {
	const deepest = 3
	if poison.Never(p.Table.f, v) || p.Table.isTested(v) {
		return true
	}
	computes := v.Op.IsPure() || v.Op == ssa.OpPhi || v.Call != nil && v.Call.Intrinsic.IsArithmetic()
	if depth == deepest || !computes || v.NumOperands() > maxEdges {
		return false
	}
	for i := range v.NumOperands() {
		if x := v.Operand(i); !p.usesAgree(x, depth+1) && !isStep(v, x) {
			return false
		}
	}
	return true
}

// isStep reports whether next adds a constant to a phi.
func isStep(phi, next *ssa.Value) bool {
	base, _, _ := linear.Addend(linear.AsWritten{}, next)
	return base == phi
}

// mayLearn reports whether a proof may find more about v than its range.
func (p *prover) mayLearn(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpConst:
		return false
	case ssa.OpLoad, ssa.OpParam, ssa.OpInvoke:
	case ssa.OpCall:
		if v.Call.Intrinsic != ssa.NotIntrinsic {
			return true
		}
	default:
		return true
	}
	return hasVariableFact(p.comparer.Direct(v)) || p.anyTestedSum(v, func(*ssa.Value) bool { return true })
}

// hasVariableFact reports whether one of some relations is to a value that is no constant.
func hasVariableFact(relations []ranges.Relation) bool {
	return slices.ContainsFunc(relations, func(r ranges.Relation) bool { return r.Other.Const == nil })
}

// compares proves "x pred y".
func (p *prover) compares(pred ssa.Pred, x, y *ssa.Value, budget effort) bool {
	ordered := func(pred ssa.Pred) bool { return p.ordered(pred, x, y, budget) }
	switch {
	case !p.mayLearn(x) && !p.mayLearn(y):
		return false
	case !pred.IsEquality():
		return ordered(pred)
	case y.Const != nil && !x.Op.IsBinary() && x.Op != ssa.OpPhi:
		return false
	case pred == ssa.PredEQ:
		return ordered(atLeast) && ordered(atMost)
	}
	return ordered(ssa.PredGT) || ordered(ssa.PredLT) || p.hasSignedFact(x) && (ordered(ssa.PredSigned|ssa.PredGT) || ordered(ssa.PredSigned|ssa.PredLT))
}

func (p *prover) hasSignedFact(v *ssa.Value) bool {
	base, _, _ := linear.Addend(linear.AsWritten{}, v)
	return slices.ContainsFunc(p.comparer.Direct(base), func(r ranges.Relation) bool { return r.Pred&ssa.PredSigned != 0 })
}

// ordered proves a compare that is no equality.
func (p *prover) ordered(pred ssa.Pred, x, y *ssa.Value, budget effort) bool {
	if x.Type.Kind == ssa.PointerType && (pred&ssa.PredSigned != 0 || p.Table.f.Module.Layout.NonIntegral(x.Type)) {
		return false
	}
	if pred&ssa.PredLT != 0 {
		x, y = y, x
	}
	return p.start(budget).above(x, y, linear.ExtensionOf(pred), gap(pred), 0)
}

// gap returns by how much the operands of a compare at least differ.
func gap(pred ssa.Pred) int64 { return int64(^pred & ssa.PredEQ) }

// above proves that x is at least y plus a gap.
func (p *prover) above(x, y *ssa.Value, sense linear.Extension, gap int64, depth int) bool {
	q := p.copyOf(&inequality{constant: wideOf(-gap)})
	p.add(q, linear.Term{Value: x, Scale: 1, Extend: sense}, 1)
	p.add(q, linear.Term{Value: y, Scale: 1, Extend: sense}, -1)
	return p.prove(q, depth)
}

// fits proves that a sum lies among the values of a type, in a sense.
func (p *prover) fits(sum *linear.Sum, t *ssa.Type, sense linear.Extension, depth int) bool {
	if t.Bits > maxValueBits {
		return false
	}
	least, most := limits(t.Bits, sense)
	within := func(limit wide, side int64) bool {
		q := p.copyOf(&inequality{constant: limit.times(-side)})
		p.add(q, sum.X, side)
		p.add(q, sum.Y, side)
		return p.prove(q, depth)
	}
	return within(most, -1) && within(least, 1)
}

func (p *prover) prove(q *inequality, depth int) bool {
	p.budget--
	switch {
	case q.broken:
		return false
	case q.holdsByRanges():
		return true
	case depth >= maxDepth || p.budget < 0 || q.failsByRanges():
		return false
	}
	last := 0
	for i := 1; i < q.count; i++ {
		if p.Table.older(q.terms[last].Value, q.terms[i].Value) {
			last = i
		}
	}
	t := q.take(last)
	g := goal{rest: q, term: t, depth: depth + 1}
	return p.byOtherReading(g) || p.byRelations(g) || p.byOperation(g) || p.byTestedSums(g) || p.byRange(g)
}

// goal is an inequality with one term set apart. If that has a positive scale it needs a lower bound, and otherwise an upper one.
type goal struct {
	rest *inequality
	term
	depth int
}

// direction returns how the term must compare with what takes its place.
func (g goal) direction() ssa.Pred {
	if g.Scale > 0 {
		return ssa.PredGT
	}
	return ssa.PredLT
}

// try proves the goal with a sum of two terms and a constant in place of its term.
func (p *prover) try(g goal, x, y linear.Term, constant int64) bool {
	if p.budget < 0 {
		return false
	}
	q := p.copyOf(g.rest)
	p.add(q, x, g.Scale)
	p.add(q, y, g.Scale)
	q.addConstant(wideOf(constant).times(g.Scale))
	p.used = append(p.used, pair{g.Value, x.Value})
	proved := p.prove(q, g.depth)
	p.used = p.used[:len(p.used)-1]
	return proved
}

// tryValue proves the goal with another value in place of its term, which lies beyond that by a gap.
func (p *prover) tryValue(g goal, v *ssa.Value, sense linear.Extension, gap int64) bool {
	if g.Scale < 0 {
		gap = -gap
	}
	return p.try(g, linear.Term{Value: v, Scale: 1, Extend: sense}, linear.Term{}, gap)
}

func (p *prover) cameBy(x, y *ssa.Value) bool {
	return slices.Contains(p.used, pair{x, y}) || slices.Contains(p.used, pair{y, x})
}

func (p *prover) byRange(g goal) bool {
	q := p.copyOf(g.rest)
	q.addConstant(g.worst())
	return q.count > 0 && p.prove(q, g.depth)
}

// byOtherReading cancels the term against the same value in the other reading.
func (p *prover) byOtherReading(g goal) bool {
	for _, other := range g.rest.terms[:g.rest.count] {
		if other.Value == g.Value && p.mayRead(g, other.Extend) {
			return p.tryValue(g, g.Value, other.Extend, 0)
		}
	}
	return false
}

// mayRead reports whether the term's value, read in a sense, bounds it on the side that the goal needs.
// Unsigned it is never less than signed, and the two are equal if it is not negative.
func (p *prover) mayRead(g goal, sense linear.Extension) bool {
	if sense == g.Extend || g.isNonNegative() || (g.Extend == linear.Unsigned) == (g.Scale > 0) {
		return true
	}
	if p.converts || !g.Value.Type.IsInt() {
		return false
	}
	p.converts = true
	defer func() { p.converts = false }()
	f, t := p.Table.f, g.Value.Type
	return p.above(g.Value, f.Zero(t), linear.Signed, 0, g.depth) || p.above(f.Number(t, t.Mask()>>1), g.Value, linear.Unsigned, 0, g.depth)
}

func (p *prover) byRelations(g goal) bool {
	start := len(p.relations)
	p.relations = p.comparer.Env.Relations(g.Value, p.relations)
	proved := false
	for i := start; i < len(p.relations) && !proved; i++ {
		// The range has what a constant tells, unless the value is too wide to have one.
		if r := p.relations[i]; r.Other.Const == nil || !g.Value.Type.IsInt() || r.Pred == ssa.PredNE {
			proved = p.byRelation(g, r)
		}
	}
	p.relations = p.relations[:start]
	return proved
}

func (p *prover) byRelation(g goal, r ranges.Relation) bool {
	sense := linear.ExtensionOf(r.Pred)
	switch {
	case p.cameBy(g.Value, r.Other):
		return false
	case r.Pred == ssa.PredEQ:
		return p.tryValue(g, r.Other, g.Extend, 0)
	case r.Pred == ssa.PredNE: // then a bound that may be reached is one that is not
		return p.tryValue(g, r.Other, g.Extend, 1) && p.reaches(g, r.Other)
	}
	return r.Pred&ssa.PredNE == g.direction() && p.mayRead(g, sense) && p.tryValue(g, r.Other, sense, gap(r.Pred))
}

// reaches proves that a value bounds the goal's term, without the fact that the two differ.
func (p *prover) reaches(g goal, bound *ssa.Value) bool {
	high, low := g.Value, bound
	if g.Scale < 0 {
		high, low = low, high
	}
	if p.comparer.Compare(g.direction()|ssa.PredEQ|signOf(g.Extend), g.Value, bound) == TrueUnlessPoison {
		return true
	}
	p.used = append(p.used, pair{high, low})
	defer func() { p.used = p.used[:len(p.used)-1] }()
	return p.above(high, low, g.Extend, 0, g.depth)
}

func signOf(sense linear.Extension) ssa.Pred {
	if sense == linear.Signed {
		return ssa.PredSigned
	}
	return 0
}

// anyTestedSum reports whether test holds for a sum, a multiple or an extension of v about which something is known here.
func (p *prover) anyTestedSum(v *ssa.Value, test func(sum *ssa.Value) bool) bool {
	seen := 0
	for u := range v.Uses() {
		if seen++; seen > maxUses || v.Const != nil {
			break
		}
		switch user := u.User(); user.Op {
		case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpShl, ssa.OpZExt, ssa.OpSExt, ssa.OpLShr, ssa.OpUDiv:
			if user.Type.Kind == ssa.IntType && p.Table.isTested(user) && !p.cameBy(v, user) && test(user) {
				return true
			}
		}
	}
	return false
}

// byTestedSums uses a fact about v + y, by putting that sum less y in the place of v.
func (p *prover) byTestedSums(g goal) bool {
	return g.Value.Type.Kind == ssa.IntType && p.anyTestedSum(g.Value, func(user *ssa.Value) bool {
		if divisor, sense := quotient(user); divisor > 0 { // divisor * user <= v < divisor * (user + 1)
			remainder := int64(0)
			if g.Scale < 0 {
				remainder = divisor - 1
			}
			return user.Operand(0) == g.Value && p.mayRead(g, sense) && p.try(g, linear.Term{Value: user, Scale: divisor, Extend: sense}, linear.Term{}, remainder)
		}
		p.used = append(p.used, pair{g.Value, user})
		defer func() { p.used = p.used[:len(p.used)-1] }()
		sum, ok := p.open(user, g.Extend, g.depth)
		own, other := sum.X, sum.Y
		if own.Value != g.Value {
			own, other = other, own
		}
		if !ok || own.Value != g.Value || own.Scale == 0 || own.Scale < -maxScale || !p.mayRead(g, own.Extend) {
			return false
		}
		// |scale| * v is user - other, or its negation.
		sign, rest := int64(cmp.Compare(own.Scale, 0)), p.copyOf(g.rest)
		rest.multiply(sign * own.Scale)
		other.Scale *= -sign
		return p.try(goal{rest, g.term, g.depth}, linear.Term{Value: user, Scale: sign, Extend: g.Extend}, other, 0)
	})
}
