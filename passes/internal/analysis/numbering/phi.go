package numbering

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
)

// phiInput is what a phi gets over one edge: the operand's leader, and what the edge's facts make of it.
type phiInput struct{ raw, informed *ssa.Value }

// phis numbers the phis of a block that some live edges enter from above.
func (n *Numbering) phis(b *ssa.Block, ways int) {
	count := 0
	for range b.Phis() {
		count++
	}
	if count == 0 {
		return
	}
	n.work += count * ways
	n.inputs = append(n.inputs[:0], make([]phiInput, count*ways)...)
	way := 0
	for i := range b.Preds {
		if !n.entersFromAbove(b, i) {
			continue
		}
		mark, at := n.facts.EnterEdge(b, i), way
		for phi := range b.Phis() {
			n.inputs[at] = n.input(phi, i)
			at += ways
		}
		n.facts.Rewind(mark)
		way++
	}
	inputs := n.inputs
	for phi := range b.Phis() {
		n.phi(phi, inputs[:ways])
		inputs = inputs[ways:]
	}
}

// input reads operand i of a phi, once its edge is entered. Only a condition is worth
// replacing by a constant: any other value is in a register already.
func (n *Numbering) input(phi *ssa.Value, i int) phiInput {
	raw := n.Leader(phi.Operand(i))
	informed := n.facts.Simplest(raw)
	if informed != raw && informed.Const != nil && phi.Type == n.f.Module.Types.Bool {
		n.Substitutions = append(n.Substitutions, Substitution{phi.Use(i), informed})
		raw = informed
	}
	return phiInput{raw, informed}
}

func (n *Numbering) phi(phi *ssa.Value, inputs []phiInput) {
	s := n.state(phi)
	n.settle(phi, nil, nil)
	isHeader := n.blocks[phi.Block.ID].isHeader
	assumesNothing := isHeader && (!n.optimistic || len(inputs) == 0)
	if assumesNothing || isHeader && counts(phi) && inputs[0].raw.Const == nil {
		s.varies = true
	}
	if same := n.common(phi, inputs, isHeader && s.varies); same != nil && same.Type == phi.Type {
		n.settle(phi, same, nil)
		return
	}
	if assumesNothing {
		return
	}
	n.table.begin(uint8(ssa.OpPhi), 0, phi.Type)
	n.table.add(uint64(phi.Block.ID)<<32 | uint64(n.state(phi).group))
	for _, in := range inputs {
		n.table.value(in.raw)
	}
	class := int32(n.table.finish(true))
	if i := n.known.Find(class, phi); i != 0 {
		match := n.known.At(i).Item.value
		n.settle(phi, match, match)
	} else {
		n.known.Push(class, 0, phi.Block, phi, computed{value: phi})
	}
}

// counts reports whether a phi plainly steps by a constant, so that it is no use hoping that it stays the same.
func counts(phi *ssa.Value) bool {
	if phi.NumOperands() != 2 {
		return false
	}
	for i := range 2 {
		next := phi.Operand(i)
		if (next.Op == ssa.OpAdd || next.Op == ssa.OpGEP) && next.NumOperands() == 2 &&
			next.Operand(0) == phi && next.Operand(1).Const != nil && !next.Operand(1).IsZero() {
			return true
		}
	}
	return false
}

// common returns the one value that a phi gets over the edges from above, or nil. If proven
// is set it must be plain that the back edges bring the same.
func (n *Numbering) common(phi *ssa.Value, inputs []phiInput, proven bool) *ssa.Value {
	var m meet
	for _, in := range inputs {
		m.add(in.raw)
	}
	for i := 0; proven && i < phi.NumOperands() && !m.conflict; i++ {
		if x := phi.Operand(i); x != phi && n.dom.LeadsBack(phi.Block.Preds[i].Block, phi.Block) {
			m.conflict = !n.dom.AvailableAbove(x, phi.Block)
			m.add(n.Leader(x))
		}
	}
	switch {
	case m.conflict && !proven:
		return n.commonByFacts(phi, inputs)
	case m.conflict:
		return nil
	case m.value == nil:
		return m.undefined
	case m.undefined == nil:
		return m.value
	// The value must exist on the edges that do not bring it, and there be no worse than undef.
	case n.dom.AvailableAbove(m.value, phi.Block) && (m.undefined.IsConst(ssa.ConstPoison) || poison.Never(n.f, m.value)) &&
		(m.value.Const == nil || !m.value.Const.Traps):
		return m.value
	}
	return nil
}

// meet gathers the inputs of a phi.
type meet struct {
	value     *ssa.Value
	undefined *ssa.Value // undef if any input is, else poison if any is
	conflict  bool
}

func (m *meet) add(x *ssa.Value) {
	switch {
	case x.IsConst(ssa.ConstUndef) || x.IsConst(ssa.ConstPoison) && m.undefined == nil:
		m.undefined = x
	case x.IsConst(ssa.ConstPoison):
	case m.value == nil:
		m.value = x
	case m.value != x:
		m.conflict = true
	}
}

// commonByFacts finds a value that each input equals on its own edge, as x in phi [0, if x == 0], [x, else].
func (n *Numbering) commonByFacts(phi *ssa.Value, inputs []phiInput) *ssa.Value {
	const mostEdges = 3
	b, agree := phi.Block, inputs[0].informed.Const != nil
	var candidate *ssa.Value
	for _, in := range inputs {
		agree = agree && in.informed == inputs[0].informed
		if in.raw.Const == nil {
			candidate = in.raw
		}
	}
	if agree {
		return inputs[0].informed
	}
	if candidate == nil || len(b.Preds) > mostEdges || phi.Type.Kind != ssa.IntType || !n.dom.AvailableAbove(candidate, b) {
		return nil
	}
	for i := range b.Preds {
		if n.entersFromAbove(b, i) && !n.brings(phi, i, candidate) {
			return nil
		}
	}
	return candidate
}

// brings reports whether v may stand for operand i of a phi.
func (n *Numbering) brings(phi *ssa.Value, i int, v *ssa.Value) bool {
	x := n.Leader(phi.Operand(i))
	if x == v {
		return true
	}
	if x.IsConst(ssa.ConstPoison) || x.IsConst(ssa.ConstUndef) && poison.Never(n.f, v) {
		return n.dom.AvailableAbove(v, phi.Block)
	}
	defer n.facts.Rewind(n.facts.EnterEdge(phi.Block, i))
	return n.facts.Simplest(x) == n.facts.Simplest(v)
}

// phiHolds reports whether a phi equals its leader when its block is entered by edge i.
func (n *Numbering) phiHolds(phi *ssa.Value, i int) bool {
	switch s := n.state(phi); {
	case s.leader == nil:
		return true
	case s.match == nil:
		return n.brings(phi, i, s.leader)
	default:
		return n.brings(phi, i, n.Leader(s.match.Operand(i))) && n.brings(s.match, i, n.Leader(phi.Operand(i)))
	}
}

// checkPhis reports whether a header's phis get over its back edges what was assumed. If not, it
// marks those that vary, and parts those that got different values.
func (n *Numbering) checkPhis(header *ssa.Block) bool {
	holds := true
	for phi := range header.Phis() {
		for i := range n.backEdges(header) {
			n.work++
			if !n.phiHolds(phi, i) {
				n.state(phi).varies, holds = true, false
				break
			}
		}
	}
	if holds {
		return true
	}
	for phi := range header.Phis() {
		n.table.begin(keyGroup, 0, phi.Type)
		n.table.add(uint64(n.state(phi).group))
		for i := range n.backEdges(header) {
			n.table.value(n.Leader(phi.Operand(i)))
		}
		n.state(phi).group = n.table.finish(true)
	}
	return false
}
