package instcombine

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
)

// sum is an integer written as a constant plus multiples of other values. In that form terms cancel and
// constants meet, in whatever order they were added, subtracted, negated and scaled.
type sum struct {
	terms    []term
	constant uint64
	mask     uint64
	// dying counts the instructions that were taken apart and that nothing else needs.
	dying int
	// shared allows taking apart instructions that stay, and sawShared says that there is one.
	shared, sawShared bool
}

type term struct {
	value  *ssa.Value
	factor uint64
}

// maxSumDepth bounds the operations between a sum and its terms.
const maxSumDepth = 4

// sumOf matches arithmetic that is a sum of multiples of its operands.
func sumOf(v *ssa.Value) (linear.Sum, bool) {
	if !v.Op.IsBinary() || v.Op == ssa.OpOr {
		return linear.Sum{}, false
	}
	return linear.Open(linear.AsWritten{}, v, linear.None, v.Type.Bits)
}

func isLinear(v *ssa.Value) bool {
	_, ok := sumOf(v)
	return ok
}

// add adds a multiple of v. dies says whether v goes when the sum is rebuilt.
func (s *sum) add(v *ssa.Value, factor uint64, dies bool, depth int) {
	if n, ok := v.Int(); ok {
		s.constant = (s.constant + n*factor) & s.mask
		return
	}
	parts, opens := sumOf(v)
	opens = opens && depth < maxSumDepth
	if opens && !dies {
		s.sawShared, opens = true, s.shared
	}
	if !opens {
		s.addTerm(v, factor)
		return
	}
	if dies {
		s.dying++
	}
	for _, t := range [...]linear.Term{parts.X, parts.Y} {
		if t.Value != nil {
			s.add(t.Value, factor*uint64(t.Scale), dies && t.Value.HasOneUse(), depth+1)
		}
	}
}

func (s *sum) addTerm(v *ssa.Value, factor uint64) {
	i := slices.IndexFunc(s.terms, func(t term) bool { return t.value == v })
	if i < 0 {
		i = len(s.terms)
		s.terms = append(s.terms, term{value: v})
	}
	s.terms[i].factor = (s.terms[i].factor + factor) & s.mask
	if s.terms[i].factor == 0 {
		s.terms = slices.Delete(s.terms, i, i+1)
	}
}

// factorOut divides the terms by a factor that they all have, up to its sign, and returns it.
func (s *sum) factorOut() uint64 {
	if len(s.terms) < 2 {
		return 1
	}
	factor := min(s.terms[0].factor, -s.terms[0].factor&s.mask)
	if slices.ContainsFunc(s.terms, func(t term) bool { return t.factor != factor && t.factor != -factor&s.mask }) {
		return 1
	}
	for i, t := range s.terms {
		s.terms[i].factor = s.mask
		if t.factor == factor {
			s.terms[i].factor = 1
		}
	}
	return factor
}

// isSubtracted reports whether a term needs only a sub.
func (s *sum) isSubtracted(t term) bool { return t.factor == s.mask && t.factor != 1 }

// cost counts the instructions that [Pass.buildSum] makes.
func (s *sum) cost(factor uint64) int {
	cost, added := len(s.terms), false
	for _, t := range s.terms {
		added = added || !s.isSubtracted(t)
		if t.factor != 1 && !s.isSubtracted(t) {
			cost++
		}
	}
	if added { // the first term starts the sum
		cost--
	}
	if s.constant != 0 && (added || factor != 1) {
		cost++
	}
	if factor != 1 {
		cost++
	}
	return cost
}

func (p *Pass) buildSum(t *ssa.Type, factor uint64) *ssa.Value {
	s := &p.sum
	var total *ssa.Value
	for _, term := range s.terms {
		if s.isSubtracted(term) {
			continue
		}
		multiple := p.withConst(ssa.OpMul, 0, term.value, term.factor)
		if total != nil {
			multiple = p.binary(ssa.OpAdd, 0, total, multiple)
		}
		total = multiple
	}
	rest := s.constant
	switch {
	case total == nil && factor == 1:
		total, rest = p.ed.Number(t, rest), 0
	case total == nil:
		total = p.ed.Zero(t)
	}
	for _, term := range s.terms {
		if s.isSubtracted(term) {
			total = p.binary(ssa.OpSub, 0, total, term.value)
		}
	}
	return p.withConst(ssa.OpAdd, 0, p.withConst(ssa.OpMul, 0, total, factor), rest)
}

// A tree of additions, subtractions and multiplications by constants is rebuilt if that takes fewer instructions.
func regroupSum(p *Pass, v *ssa.Value) *ssa.Value {
	x, y := operands(v)
	if !isLinear(v) || !isLinear(x) && !isLinear(y) {
		return nil
	}
	s := &p.sum
	for _, shared := range [...]bool{false, true} {
		*s = sum{terms: s.terms[:0], mask: v.Type.Mask(), shared: shared}
		s.add(v, 1, true, 0)
		factor := s.factorOut()
		cost := s.cost(factor)
		// A lone instruction is also replaced by one that reaches further back.
		shortens := cost == 1 && s.dying == 1 && shared && v.Op == ssa.OpSub
		if cost < s.dying || shortens {
			return p.buildSum(v.Type, factor)
		}
		if !s.sawShared {
			break
		}
	}
	return nil
}
