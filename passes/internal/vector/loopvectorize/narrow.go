package loopvectorize

import (
	"math"
	"math/bits"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// This file finds the narrowest lanes that each integer can be computed in. C adds bytes as ints, and four times as many bytes fit in a register.

// width is how wide the lanes of a node's vector are.
type width struct {
	// bits is less than the type's if the value fits, so that extend gives it back, or if no user needs the other bits.
	bits   int64
	extend ssa.Op
	// demanded is how many low bits the users need, and widestUser the most that one of them computes in.
	demanded, widestUser int64
	// upstream is the most bits that something it is computed from takes.
	upstream int64
}

// The narrowest lanes. No processor multiplies or shifts bytes well.
const byteBits, wordBits = 8, 16

func roundedUp(n int64) int64 { return max(byteBits, int64(1)<<bits.Len64(uint64(n-1))) }

// bitsOf returns the lanes that hold every value of a range, for an extension.
func bitsOf(r ranges.Range, extend ssa.Op) int64 {
	if extend == ssa.OpZExt {
		return roundedUp(max(1, int64(bits.Len64(r.UMax))))
	}
	return roundedUp(int64(bits.Len64(uint64(max(r.SMax, ^r.SMin)))) + 1)
}

// isResize reports whether an instruction only changes the width of an integer. It has no vector of its own: each user resizes the operand.
func isResize(n *node) bool {
	return n.role == widened && (n.Op == ssa.OpZExt || n.Op == ssa.OpSExt || n.Op == ssa.OpTrunc && !n.Type.IsBool())
}

// narrower works out the widths of one loop.
type narrower struct {
	*plan
	ranges ranges.Analysis
}

func (p *plan) narrow() {
	w := narrower{plan: p}
	w.ranges.Reset(p.ed.Func, nil)
	w.ranges.Thorough, w.ranges.Known = true, map[*ssa.Value]ranges.Range{}
	for _, n := range p.nodes {
		n.bits, n.upstream, n.extend = n.Type.Bits, n.Type.Bits, ssa.OpZExt
		if n.Op == ssa.OpICmp {
			n.bits = n.Operand(0).Type.Bits
		}
		if n.Type.IsInt() && n.role == widened {
			w.ranges.Known[n.Value] = w.ranges.Range(n.Value)
			w.findUpstream(n)
		}
		if n.isResult {
			n.demanded = n.Type.Bits
		}
	}
	for _, n := range p.nodes { // a phi of a header comes before its operand
		if n.Op == ssa.OpPhi && !p.isBlend(n.Value) && n.role != induction {
			w.demand(n, math.MaxInt64)
		}
	}
	for _, cond := range p.conditions {
		cond.demanded = cond.Type.Bits
	}
	for _, n := range slices.Backward(p.nodes) {
		if n.role != induction {
			w.demand(n, w.choose(n))
		}
	}
}

func (w *narrower) findUpstream(n *node) {
	if n.Op == ssa.OpLoad || n.Op == ssa.OpPhi && !w.isBlend(n.Value) {
		return
	}
	r := w.ranges.Known[n.Value]
	n.upstream = min(bitsOf(r, ssa.OpZExt), bitsOf(r, ssa.OpSExt))
	for _, x := range w.operands(n.Value) {
		if x.role != uniform && x.role != induction {
			n.upstream = max(n.upstream, x.upstream)
		}
	}
	if !n.Type.IsBool() { // a mask is as wide as what was compared
		n.upstream = min(n.upstream, n.Type.Bits)
	}
}

// demand notes that a node needs some low bits of its operands.
func (w *narrower) demand(n *node, low int64) {
	computesIn := n.bits
	if isResize(n) {
		computesIn = n.widestUser
	} else if low == math.MaxInt64 {
		computesIn = low
	}
	for _, x := range w.operands(n.Value) {
		x.demanded = max(x.demanded, min(low, x.Type.Bits))
		x.widestUser = max(x.widestUser, computesIn)
	}
}

// choose gives a node its width, and returns how many low bits of its operands it then needs.
func (w *narrower) choose(n *node) int64 {
	const all = math.MaxInt64
	t := n.Type
	if n.Op == ssa.OpICmp {
		t = n.Operand(0).Type
	}
	switch {
	case isResize(n):
		return n.demanded
	case n.role != widened || n.reduction != nil || !t.IsInt() || t.Bits <= byteBits:
		return all
	}
	least := w.leastFor(n)
	if n.Op != ssa.OpICmp && n.demanded > 0 && w.hasLowBitsOfLowBits(n) {
		return w.chooseForLowBits(n, least)
	}
	for _, extend := range extensionsFor(n.Value) {
		needed := least
		for i := range n.NumOperands() {
			if !widen.StaysScalar(n.Value, i) {
				needed = max(needed, bitsOf(w.ranges.Range(n.Operand(i)), extend))
			}
		}
		if needed < n.bits {
			n.bits, n.extend = needed, extend
		}
	}
	if n.Is(ssa.IntrinsicAbs) {
		n.extend = ssa.OpZExt
	}
	// The low bits of a right shift come from those a little further up.
	if by, constant := n.Operand(n.NumOperands() - 1).Int(); constant && (n.Op == ssa.OpLShr || n.Op == ssa.OpAShr) && by < uint64(t.Bits) {
		n.bits = min(n.bits, max(least, roundedUp(n.demanded+int64(by))))
	}
	if n.bits == t.Bits {
		return all
	}
	return n.bits
}

// leastFor returns the fewest bits that an operation works in, whatever its operands are.
func (w *narrower) leastFor(n *node) int64 {
	switch n.Op {
	case ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		by := w.ranges.Range(n.Operand(1)).UMax
		return max(wordBits, roundedUp(int64(min(by, uint64(n.Type.Bits)))+1))
	case ssa.OpMul, ssa.OpUDiv, ssa.OpSDiv, ssa.OpURem, ssa.OpSRem:
		return wordBits
	case ssa.OpICmp: // it costs less than narrowing its operands would
		return n.upstream
	}
	return byteBits
}

// hasLowBitsOfLowBits reports whether the low bits of a result follow from those of the operands.
func (w *narrower) hasLowBitsOfLowBits(n *node) bool {
	switch n.Op {
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpShl, ssa.OpSelect:
		return true
	}
	return w.isBlend(n.Value)
}

func (w *narrower) chooseForLowBits(n *node, least int64) int64 {
	r := w.ranges.Known[n.Value]
	// Narrowing does not pay between a wide operand and a wide user.
	least = max(least, min(n.upstream, n.widestUser))
	if bitsOf(r, ssa.OpSExt) < bitsOf(r, ssa.OpZExt) {
		n.extend = ssa.OpSExt
	}
	n.bits = min(n.bits, max(least, min(bitsOf(r, n.extend), roundedUp(n.demanded))))
	if n.Op == ssa.OpShl { // all of the amount counts
		return n.bits
	}
	return min(n.bits, n.demanded)
}

// extensionsFor returns those by which an operation gives the same on narrower operands that fit.
func extensionsFor(v *ssa.Value) []ssa.Op {
	unsigned, signed := []ssa.Op{ssa.OpZExt}, []ssa.Op{ssa.OpSExt}
	pred, isExtreme := v.Pred, v.Op == ssa.OpICmp
	if v.Call != nil {
		pred, isExtreme = v.Call.Intrinsic.Extreme()
	}
	switch {
	case v.Op.IsDivision() && v.CanTrap():
		return nil
	case v.Op == ssa.OpAShr, v.Op == ssa.OpSDiv, v.Op == ssa.OpSRem, v.Is(ssa.IntrinsicAbs), isExtreme && pred&ssa.PredSigned != 0:
		return signed
	case v.Op == ssa.OpLShr, v.Op == ssa.OpUDiv, v.Op == ssa.OpURem:
		return unsigned
	case isExtreme: // a sign extension keeps the unsigned order too
		return append(unsigned, signed...)
	}
	return nil
}

// operandBits returns the width in which a widened node takes its operand i.
func operandBits(n *node, i int) int64 {
	own, t := n.Type, n.Operand(i).Type
	if n.Op == ssa.OpICmp {
		own = t
	}
	if t == own && t.Kind == ssa.IntType {
		return n.bits
	}
	return t.Bits
}

// resultBits returns the width of a node's own vector.
func resultBits(n *node) int64 {
	if n.Op == ssa.OpICmp {
		return 1
	}
	return n.bits
}
