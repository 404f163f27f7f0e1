package indvars

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// widener is the state of widening the counters of one loop by one kind of extension.
//
// An extension commutes with arithmetic that cannot wrap: sext(a +nsw b) is sext(a) + sext(b), unless
// the former is poison. So it can be pushed up to the counters, which become wide, and to invariants.
type widener struct {
	loop   *cfg.Loop
	extend ssa.Op
	index  *ssa.Type // the wide type
	// wideOf has the wide values made so far, and narrow lists those of its keys that are in the loop.
	wideOf map[*ssa.Value]*ssa.Value
	narrow []*ssa.Value
}

// maxDepth bounds the arithmetic between a counter and its extension.
const maxDepth = 4

func (p *Pass) widen(loop *cfg.Loop, extend ssa.Op) {
	hasNarrow := false
	for phi := range loop.Header.Phis() {
		hasNarrow = hasNarrow || phi.Type.IsInt() && phi.Type.Bits < p.index.Bits
	}
	if !hasNarrow || !p.index.IsInt() || !p.ed.Target().IsNative(p.index.Bits) {
		return
	}
	p.loop, p.extend, p.wideOf, p.narrow = loop, extend, slab.Emptied(p.wideOf), p.narrow[:0]
	var extensions []*ssa.Value
	for v := range loop.Instructions() {
		if (v.Op == ssa.OpSExt || v.Op == ssa.OpZExt) && v.Type == p.index && p.canWiden(v.Operand(0), 0) && p.extendsAlike(v) {
			extensions = append(extensions, v)
		}
	}
	for _, v := range extensions {
		p.ed.Removal(v, "the counter is now wide")
		p.replace(v, p.wide(v.Operand(0)))
	}
	for i := 0; i < len(p.narrow); i++ {
		p.widenCompares(p.narrow[i])
	}
	p.dropNarrow()
}

// dropNarrow replaces the narrow values by truncations of the wide ones.
func (p *Pass) dropNarrow() {
	for _, v := range p.narrow {
		before := v
		if v.Op == ssa.OpPhi {
			before = v.Block.FirstNonPhi()
		}
		truncation := p.ed.Before(before).For(v).Cast(ssa.OpTrunc, p.wideOf[v], v.Type)
		p.replace(v, truncation)
		p.leftovers = append(p.leftovers, truncation)
	}
}

// extendsAlike reports whether an extension gives what the chosen one would.
func (p *Pass) extendsAlike(v *ssa.Value) bool {
	return v.Op == p.extend || v.Flags&ssa.FlagNNeg != 0 || p.expander.Facts().IsNonNegative(v, v.Operand(0))
}

func (p *Pass) noWrap() ssa.Flags {
	if p.extend == ssa.OpSExt {
		return ssa.FlagNSW
	}
	return ssa.FlagNUW
}

// commutes reports whether the extension of an operation is that operation on the extended operands.
func (p *Pass) commutes(v *ssa.Value) bool {
	switch v.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul:
		return v.Flags&p.noWrap() != 0
	case ssa.OpShl:
		return v.Flags&p.noWrap() != 0 && v.Operand(1).Const != nil
	case ssa.OpOr:
		return v.Flags&ssa.FlagDisjoint != 0
	}
	return false
}

// canWiden reports whether v is computed in the loop from counters and invariants alone, without wrapping.
func (p *Pass) canWiden(v *ssa.Value, depth int) bool {
	if v.Op == ssa.OpPhi {
		iv, ok := p.recurrences.InductionOf(p.loop, v)
		return ok && stepsItself(iv) && p.commutes(iv.Next) && (p.loop.IsInvariant(iv.Next.Operand(0)) || p.loop.IsInvariant(iv.Next.Operand(1)))
	}
	if depth == maxDepth || p.loop.IsInvariant(v) || !p.commutes(v) {
		return false
	}
	x, y := v.Operand(0), v.Operand(1)
	if p.loop.IsInvariant(x) {
		return p.canWiden(y, depth+1)
	}
	return p.canWiden(x, depth+1) && (p.loop.IsInvariant(y) || p.canWiden(y, depth+1))
}

// wide returns the extension of an invariant, or of a value for which canWiden holds.
func (p *Pass) wide(v *ssa.Value) *ssa.Value {
	if known := p.wideOf[v]; known != nil {
		return known
	}
	t := p.index
	switch {
	case p.loop.IsInvariant(v):
		p.wideOf[v] = p.expander.Before(p.loop.Preheader().Term()).Resize(p.extend, v, t)
	case v.Op == ssa.OpPhi:
		phi := p.ed.InsertPhi(v.Block, t, v)
		p.wideOf[v], p.narrow = phi, append(p.narrow, v)
		for i := range v.NumOperands() {
			p.ed.SetOperand(phi, i, p.wide(v.Operand(i)))
		}
	default:
		x, y := p.wide(v.Operand(0)), p.wide(v.Operand(1))
		if p.wideOf[v] == nil { // the step of a counter was made along with its phi
			p.wideOf[v], p.narrow = p.operate(v, x, y), append(p.narrow, v)
		}
	}
	return p.wideOf[v]
}

func (p *Pass) operate(like, x, y *ssa.Value) *ssa.Value {
	op, flags := like.Op, like.Flags|p.noWrap()
	if op == ssa.OpOr {
		op, flags = ssa.OpAdd, ssa.FlagNSW|ssa.FlagNUW
	}
	if p.extend == ssa.OpZExt { // the result has room to spare
		flags |= ssa.FlagNSW
	}
	return p.ed.Before(like).Binary(op, flags, x, y)
}

// widenCompares lets the compares of a value in the loop use its wide form.
func (p *Pass) widenCompares(v *ssa.Value) {
	var compares []*ssa.Value
	for u := range v.Uses() {
		if user := u.User(); user.Op == ssa.OpICmp && p.loop.Contains(user.Block) {
			compares = append(compares, user)
		}
	}
	fits := func(x *ssa.Value) bool { return p.loop.IsInvariant(x) || p.canWiden(x, 0) }
	for _, c := range compares {
		// A sign extension keeps both orders, and a zero extension only the unsigned one.
		if c.IsUsed() && (p.extend == ssa.OpSExt || c.Pred&ssa.PredSigned == 0) && fits(c.Operand(0)) && fits(c.Operand(1)) {
			x, y := p.wide(c.Operand(0)), p.wide(c.Operand(1))
			p.replace(c, p.ed.Before(c).Compare(c.Pred, x, y))
		}
	}
}
