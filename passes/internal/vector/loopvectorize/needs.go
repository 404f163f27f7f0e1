package loopvectorize

import "github.com/llopt/llopt/llirext/ssa"

// needs is in which forms the vector loop needs a value.
type needs struct {
	// widths has a bit for each width of the vectors that are needed, which is the width itself.
	widths int64
	// first is set if its first lane is needed as a scalar, and each if all are.
	first, each bool
}

// isCopied reports whether a node's lanes are computed as scalars when they are needed so, rather than taken out of its vector.
func isCopied(n *node) bool {
	return n.role == replicated || n.isIndex || n.Op == ssa.OpGEP && n.role == widened
}

// findNeeds works back from what the loop leaves behind, as the emitter will.
func (p *plan) findNeeds() {
	for _, cond := range p.conditions {
		p.needVector(cond.Value, cond.Type.Bits)
	}
	for _, n := range p.nodes {
		switch {
		case n.access != nil:
			if n.Op == ssa.OpStore && n.access.pattern == scattered {
				p.needScalars(n.Operand(0), true)
			} else if n.Op == ssa.OpStore {
				p.needVector(n.Operand(0), n.AccessType().Bits)
			}
			p.needScalars(n.Address(), n.access.pattern == scattered && !n.access.IsAffine)
		case p.isCarried(n.Value) && n.isSerial:
			p.needScalars(n.Value, true)
		case n.role == reducing, n.role == delayed, n.isResult && !isCopied(n):
			p.needVector(n.Value, n.Type.Bits)
		}
	}
}

func (p *plan) needVector(v *ssa.Value, bits int64) {
	n := p.nodeOf[v]
	if n == nil || n.widths&bits != 0 {
		return
	}
	n.widths |= bits
	switch {
	case n.role == uniform || n.role == induction:
		p.needScalars(v, false)
	case n.role == replicated:
		p.needScalars(v, true)
	case isResize(n):
		p.needVector(n.Operand(0), min(bits, n.Operand(0).Type.Bits))
	case n.access == nil:
		for i, x := range p.operands(v) {
			p.needVector(x.Value, operandBits(n, i))
		}
	}
}

func (p *plan) needScalars(v *ssa.Value, each bool) {
	n := p.nodeOf[v]
	if n == nil {
		return
	}
	each = each && n.role != uniform || n.isSerial
	if n.each || n.first && !each {
		return
	}
	n.first, n.each = true, each
	switch {
	case n.role == induction || n.access != nil:
	case isCopied(n):
		for _, x := range p.operands(v) {
			p.needScalars(x.Value, each)
		}
	default:
		p.needVector(v, n.Type.Bits)
	}
}
