// Package slp makes vector code of straight code that does the same to neighbouring values: superword-level parallelism.
//
//	p->x += v->x * t; p->y += v->y * t          p[0:2] += v[0:2] * t
//
// It starts from a seed: stores side by side, the lanes of a vector that is built, or the terms of a sum. From there it grows a tree
// of bundles, each some instructions of one kind, and replaces the tree if vectors cost less. The results are the same, bit for bit.
package slp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/target"
	"github.com/llopt/llopt/passes/internal/rewrite/dce"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed   *edit.Editor
	unit target.Vectors
	tree tree
	// The seeds of one block.
	stores        []store
	built, totals []*ssa.Value
	phis, pairs   []*ssa.Value
	// budget bounds the bundles that are looked at in one function.
	budget int
	dce    dce.Pass
}

type store struct {
	*ssa.Value
	address alias.Address
	// row numbers the addresses that differ by constants, in the order in which they come.
	row int
}

// bundlesPerValue makes the budget grow with the function.
const bundlesPerValue = 4

// Run works on the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed, p.unit = ed, ed.Target().VectorsOf(ed.Func)
	if p.unit.Bits == 0 || ed.Attrs.Has(ssa.AttrStrictFP) {
		return
	}
	p.budget = bundlesPerValue * ed.NumValues()
	changes := ed.Changes()
	for b := range ed.Blocks() {
		p.findSeeds(b)
		if !p.hasSeeds() || !ed.Dom().Has(b) {
			continue
		}
		p.joinStores()
		for _, last := range p.built {
			p.joinBuilt(last)
		}
		for _, root := range slices.Backward(p.totals) {
			p.joinTotal(root)
		}
		p.joinPhis()
		for _, v := range slices.Backward(p.pairs) {
			p.joinOperands(v)
		}
	}
	if ed.Changes() != changes {
		p.dce.Run(ed)
	}
}

func (p *Pass) hasSeeds() bool {
	return len(p.stores) > 1 || len(p.phis) > 1 || len(p.built)+len(p.totals)+len(p.pairs) > 0
}

func (p *Pass) findSeeds(b *ssa.Block) {
	p.stores, p.built, p.totals, p.phis, p.pairs = p.stores[:0], p.built[:0], p.totals[:0], p.phis[:0], p.pairs[:0]
	for v := range b.Instructions() {
		if hasPair(v) {
			p.pairs = append(p.pairs, v)
		}
		switch {
		case v.Op == ssa.OpStore:
			if v.IsSimple() && widen.IsPacked(v.AccessType()) {
				p.stores = append(p.stores, store{Value: v})
			}
		case v.Op == ssa.OpPhi:
			if v.Type.IsFloat() {
				p.phis = append(p.phis, v)
			}
		case v.Op == ssa.OpInsertElement:
			if !v.HasOneUse() || v.AnyUser().Op != ssa.OpInsertElement {
				p.built = append(p.built, v)
			}
		case isTotal(v):
			p.totals = append(p.totals, v)
		}
	}
}

// joinStores tries each run of stores that lie side by side.
func (p *Pass) joinStores() {
	if len(p.stores) < 2 {
		return
	}
	aa, rows := p.ed.Alias(), map[alias.Address]int{}
	for i := range p.stores {
		s := &p.stores[i]
		s.address = aa.Address(s.Address())
		root := s.address.Plus(-s.address.Offset)
		if _, known := rows[root]; !known {
			rows[root] = len(rows)
		}
		s.row = rows[root]
	}
	slices.SortStableFunc(p.stores, func(a, b store) int { return cmp.Or(a.row-b.row, cmp.Compare(a.address.Offset, b.address.Offset)) })
	var run []*ssa.Value
	for i, s := range p.stores {
		if i > 0 && (s.AccessType() != run[0].AccessType() || s.address != p.stores[i-1].address.Plus(s.AccessType().Size)) {
			p.joinRun(run)
			run = run[:0]
		}
		run = append(run, s.Value)
	}
	p.joinRun(run)
}

// mostLanes returns those of a type that a register has.
func (p *Pass) mostLanes(t *ssa.Type) int { return int(p.unit.Bits / max(t.Bits, 8)) }

// inPieces offers a list to join in pieces: from the front, and the largest first.
func inPieces(list []*ssa.Value, most int, join func(piece []*ssa.Value) bool) {
	const least = 2
	for len(list) >= least {
		lanes := 1 << (bits.Len(uint(min(len(list), most))) - 1)
		for lanes >= least && !join(list[:lanes]) {
			lanes /= 2
		}
		if lanes < least {
			lanes = 1
		}
		list = list[lanes:]
	}
}

func (p *Pass) joinRun(run []*ssa.Value) {
	inPieces(run, p.mostLanes(run[0].AccessType()), func(stores []*ssa.Value) bool {
		return p.join(stores, "stores joined: they lie side by side, and vectors cost less")
	})
}

// join replaces the tree of a seed if that pays, and reports whether it did.
func (p *Pass) join(seed []*ssa.Value, remark string) bool {
	t := p.grow(seed, nil)
	if t == nil || !t.pays(0) {
		return false
	}
	p.ed.Remarkf(seed[0], remark)
	t.emit()
	t.finish()
	return true
}

// hasPair reports whether the two operands of a float operation are computed by one kind of operation.
func hasPair(v *ssa.Value) bool {
	if v.Op != ssa.OpFCmp && (!v.Op.IsBinary() || !v.Type.IsFloat()) {
		return false
	}
	x, y := v.Operand(0), v.Operand(1)
	return x.Op == y.Op && (x.Op.IsBinary() || x.Op == ssa.OpCall)
}

func (p *Pass) joinOperands(v *ssa.Value) {
	if v.Block != nil && hasPair(v) {
		p.join(v.Operands(), "operands joined: they are computed alike, and vectors cost less")
	}
}

// joinPhis tries the float phis of a loop's header, such as the parts of a running total.
func (p *Pass) joinPhis() {
	p.phis = slices.DeleteFunc(p.phis, func(phi *ssa.Value) bool { return phi.Block == nil || !phi.IsUsed() })
	if len(p.phis) < 2 || p.ed.Dom().Loop(p.phis[0].Block) == nil {
		return
	}
	// They are most likely to match loads in the order in which their next values are computed.
	slices.SortStableFunc(p.phis, func(a, b *ssa.Value) int { return lastInput(a) - lastInput(b) })
	inPieces(p.phis, p.mostLanes(p.phis[0].Type), func(phis []*ssa.Value) bool {
		if slices.ContainsFunc(phis, func(phi *ssa.Value) bool { return phi.Block == nil }) { // it was in an earlier tree
			return false
		}
		return p.join(phis, "phis joined: they change alike, and vectors cost less")
	})
}

func lastInput(phi *ssa.Value) (last int) {
	for i := range phi.NumOperands() {
		if x := phi.Operand(i); x.IsInstruction() {
			last = max(last, int(x.ID))
		}
	}
	return last
}

// joinBuilt tries the lanes of a vector that is built one by one.
func (p *Pass) joinBuilt(last *ssa.Value) {
	fitsRegister := !last.Type.Scalable && last.Type.Len <= int64(p.mostLanes(last.Type.Elem))
	if last.Block == nil || !fitsRegister || last.Type.Len < 2 || !widen.IsElement(last.Type.Elem) {
		return
	}
	lanes, inserts := make([]*ssa.Value, last.Type.Len), []*ssa.Value(nil)
	for v := last; len(inserts) < len(lanes); v = v.Operand(0) {
		if v.Op != ssa.OpInsertElement || v != last && !v.HasOneUse() {
			return
		}
		i, constant := v.Operand(2).Int()
		if !constant || i >= uint64(len(lanes)) || lanes[i] != nil {
			return
		}
		lanes[i], inserts = v.Operand(1), append(inserts, v)
	}
	saved := 1 + (len(lanes)-1)*p.unit.Lane(last.Type.Elem.Bits)/2 // by the inserts that go
	t := p.grow(lanes, inserts)
	if t == nil || !t.pays(-saved) {
		return
	}
	p.ed.Remarkf(last, "vector computed as a whole: that costs less than its lanes")
	t.emit()
	p.ed.Replace(last, p.ed.Before(last).Cast(ssa.OpBitCast, t.vectorOf(t.root, last), last.Type))
	p.ed.RemoveUnused(last, "")
	t.finish()
}
