package facts

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// inequality says that a constant plus some multiples of values is not negative, in whole numbers.
// Each value is read as signed or as unsigned. A pointer is its address.
type inequality struct {
	terms    [maxTerms]term
	count    int
	constant wide
	// broken is set once it has outgrown the limits.
	broken bool
}

// term is a multiple of a value, whose range is known.
type term struct {
	linear.Term
	least, most wide
}

// The limits of an inequality. A product of a scale and a value, or a few of those, stays well within 128 bits.
const (
	maxTerms     = 5
	maxScale     = 1 << 36
	maxValueBits = 80
	// maxConstantBits leaves room for one more multiplication.
	maxConstantBits = 88
)

// isNonNegative reports whether the value is the same in both readings.
func (t *term) isNonNegative() bool {
	signBit := powerOfTwo(t.Value.Type.Bits - 1)
	return !t.least.isNegative() && t.most.plus(signBit.times(-1)).isNegative()
}

// worst returns the least that the term can add.
func (t *term) worst() wide {
	if t.Scale > 0 {
		return t.least.times(t.Scale)
	}
	return t.most.times(t.Scale)
}

// best returns the most that the term can add.
func (t *term) best() wide {
	if t.Scale > 0 {
		return t.most.times(t.Scale)
	}
	return t.least.times(t.Scale)
}

// failsByRanges reports whether the inequality holds for no values of their ranges.
func (q *inequality) failsByRanges() bool {
	most := q.constant
	for i := range q.count {
		most = most.plus(q.terms[i].best())
	}
	return most.isNegative()
}

// holdsByRanges reports whether the inequality holds for any values of their ranges.
func (q *inequality) holdsByRanges() bool {
	least := q.constant
	for i := range q.count {
		least = least.plus(q.terms[i].worst())
	}
	return !least.isNegative()
}

func (q *inequality) addConstant(n wide) {
	q.constant = q.constant.plus(n)
	q.broken = q.broken || !q.constant.isWithin(maxConstantBits)
}

// scaled returns a product of two scales, and breaks the inequality if that is too large.
func (q *inequality) scaled(m, n int64) int64 {
	high, low := bits.Mul64(uint64(max(m, -m)), uint64(max(n, -n)))
	if high != 0 || low > maxScale {
		q.broken = true
		return 0
	}
	return m * n
}

// multiply scales the inequality by a positive factor. Since it speaks of whole numbers, it may also be rounded up.
func (q *inequality) multiply(factor int64) {
	for i := range q.count {
		q.terms[i].Scale = q.scaled(q.terms[i].Scale, factor)
	}
	q.constant = q.constant.times(q.scaled(1, factor))
	q.addConstant(wideOf(factor - 1))
}

// take removes term i, and returns it.
func (q *inequality) take(i int) term {
	t := q.terms[i]
	q.count--
	q.terms[i] = q.terms[q.count]
	return t
}

// limits returns the least and the greatest value of a width.
func limits(bits int64, sense linear.Extension) (least, most wide) {
	if sense == linear.Unsigned {
		return wide{}, powerOfTwo(bits).plus(wideOf(-1))
	}
	half := powerOfTwo(bits - 1)
	return half.times(-1), half.plus(wideOf(-1))
}

// add adds a multiple of a term, which may have no value.
func (p *prover) add(q *inequality, t linear.Term, factor int64) {
	if t.Value == nil {
		return
	}
	t.Scale = q.scaled(t.Scale, factor)
	if width := t.Value.Type.Bits; width == 0 || width > maxValueBits || t.Value.Const != nil && t.Value.Const.Undefined {
		q.broken = true
		return
	}
	if n, ok := constantOf(t); ok {
		q.addConstant(n.times(t.Scale))
		return
	}
	for i := range q.count {
		if known := &q.terms[i]; known.Value == t.Value && (known.Extend == t.Extend || known.isNonNegative()) {
			if p.everyUse && (known.Scale < 0) != (t.Scale < 0) && !p.usesAgree(t.Value, 0) {
				q.broken = true
			}
			known.Scale = q.scaled(known.Scale+t.Scale, 1)
			if known.Scale == 0 {
				q.take(i)
			}
			return
		}
	}
	q.broken = q.broken || q.count == maxTerms
	if !q.broken && t.Scale != 0 {
		q.terms[q.count] = p.ranged(t)
		q.count++
	}
}

func constantOf(t linear.Term) (wide, bool) {
	c := t.Value.Const
	if n, ok := t.Constant(); ok && t.Extend == linear.Unsigned {
		return wide{0, uint64(n)}, true
	} else if ok || t.Value.IsZero() {
		return wideOf(n), true
	}
	if c == nil || c.Kind != ssa.ConstInt {
		return wide{}, false
	}
	n := c.UnsignedBig()
	if t.Extend == linear.Signed {
		n = c.SignedBig()
	}
	low := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64))
	return wide{new(big.Int).Rsh(n, 64).Int64(), low.Uint64()}, true
}

// rememberedRange is the range that a value had at an instruction, by some version of the table.
type rememberedRange struct {
	of, at  *ssa.Value
	version int
	ranges.Range
}

func (p *prover) ranged(t linear.Term) term {
	v := t.Value
	if !v.Type.IsInt() {
		least, most := limits(v.Type.Bits, t.Extend)
		return term{t, least, most}
	}
	r := &p.remembered[uint32(v.ID)%uint32(len(p.remembered))]
	if r.of != v || r.at != p.Table.At || r.version != p.Table.version {
		*r = rememberedRange{v, p.Table.At, p.Table.version, p.comparer.OperandRange(v)}
	}
	if t.Extend == linear.Unsigned {
		return term{t, wide{0, r.UMin}, wide{0, r.UMax}}
	}
	return term{t, wideOf(r.SMin), wideOf(r.SMax)}
}
