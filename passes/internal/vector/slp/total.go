package slp

import (
	"math/bits"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/target"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// This file is for a sum of many terms, or any other operation whose operands may be regrouped.

// minTerms is the fewest that are worth a vector, whose lanes must be combined in the end. maxTerms bounds a total.
const minTerms, maxTerms = 4, 128

// kindOf returns how an instruction combines its two operands, if it does just that.
func kindOf(v *ssa.Value) (kind widen.Regrouping, ok bool) {
	if !v.Op.IsCommutative() && (v.Op != ssa.OpCall || v.Call.NumArgs != 2 || !v.Call.Intrinsic.IsCommutative()) {
		return kind, false
	}
	return widen.RegroupingOf(v)
}

// operandsOf returns the two that such an instruction has.
func operandsOf(v *ssa.Value) [2]*ssa.Value {
	last := v.NumOperands() - 1
	return [...]*ssa.Value{v.Operand(last - 1), v.Operand(last)}
}

// isPartOf reports whether an instruction only serves another of its kind.
func isPartOf(v, whole *ssa.Value) bool {
	if v.Op != whole.Op || v.Block != whole.Block || !v.HasOneUse() {
		return false
	}
	kind, ok := kindOf(v)
	wholeKind, wholeOK := kindOf(whole)
	return ok && wholeOK && kind == wholeKind
}

// isTotal reports whether an instruction ends a tree of operations of one kind.
func isTotal(v *ssa.Value) bool {
	if _, ok := kindOf(v); !ok || !widen.IsPacked(v.Type) || !widen.Can(v) {
		return false
	}
	operands := operandsOf(v)
	return (isPartOf(operands[0], v) || isPartOf(operands[1], v)) && (!v.HasOneUse() || !isPartOf(v, v.AnyUser()))
}

// joinTotal tries the terms of a total that are alike.
func (p *Pass) joinTotal(root *ssa.Value) {
	if root.Block == nil || !root.IsUsed() {
		return
	}
	var terms, parts []*ssa.Value
	var collect func(v *ssa.Value)
	collect = func(v *ssa.Value) {
		parts = append(parts, v)
		for _, x := range operandsOf(v) {
			if isPartOf(x, root) && len(parts) < maxTerms {
				collect(x)
			} else {
				terms = append(terms, x)
			}
		}
	}
	collect(root)
	if len(terms) < minTerms {
		return
	}
	alike := commonest(terms)
	if len(alike) < minTerms {
		return
	}
	slices.SortStableFunc(alike, inOrder)
	const maxRegisters = 4 // that the vector may fill
	most := min(len(alike), maxRegisters*p.mostLanes(root.Type))
	for lanes := 1 << (bits.Len(uint(most)) - 1); lanes >= minTerms; lanes /= 2 {
		if p.joinTerms(alike[:lanes], terms, parts) {
			return
		}
	}
}

// commonest returns the most terms that are different instructions of one kind.
func commonest(terms []*ssa.Value) (most []*ssa.Value) {
	for _, first := range terms[:minTerms] {
		var alike []*ssa.Value
		for _, x := range terms {
			if x.IsInstruction() && x.Op == first.Op && x.Block == first.Block && !slices.Contains(alike, x) {
				alike = append(alike, x)
			}
		}
		if len(alike) > len(most) {
			most = alike
		}
	}
	return most
}

// joinTerms computes some of the terms of a total as a vector, if that pays. The first of the parts is the root.
func (p *Pass) joinTerms(chosen, terms, parts []*ssa.Value) bool {
	root, shape := parts[0], target.Shape{Bits: parts[0].Type.Bits, Lanes: int64(len(chosen))}
	extra := p.unit.Lane(shape.Bits) - (len(chosen)-1)*p.unit.Operation(root, target.Shape{Bits: shape.Bits, Lanes: 1})
	for shape.Lanes /= 2; shape.Lanes > 0; shape.Lanes /= 2 {
		extra += 1 + p.unit.Operation(root, shape)
	}
	others := slices.Clone(terms)
	for _, x := range chosen {
		i := slices.Index(others, x)
		others = slices.Delete(others, i, i+1)
	}
	t := p.grow(chosen, parts, others...)
	if t == nil || !t.pays(extra) {
		return false
	}
	p.ed.Remarkf(root, "terms joined: they are computed alike, and vectors cost less")
	for _, part := range parts {
		p.ed.KeepFlags(root, part.Flags)
	}
	t.emit()
	kind, _ := kindOf(root)
	b := widen.Before(p.ed.Func, root)
	combine := func(x, y *ssa.Value) *ssa.Value { return b.Combine(kind, root, x, y) }
	total := b.Reduce(t.vectorOf(t.root, root), combine)
	for _, x := range others {
		total = combine(total, x)
	}
	p.ed.Replace(root, total)
	p.ed.RemoveUnused(root, "")
	t.finish()
	return true
}
