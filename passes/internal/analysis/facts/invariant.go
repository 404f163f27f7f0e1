package facts

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// This file finds what holds for the phis of a loop's header in every iteration. It guesses a compare, and proves it by
// induction: on the edge into the loop, and then on the back edge, given that it held at the top.

// maxPhis bounds the phis of a header that are looked at, and maxLimits the tests of one.
const maxPhis, maxLimits = 16, 4

// findInvariants examines a loop, which may be nil, unless that has been done.
func (a *Analysis) findInvariants(loop *cfg.Loop) {
	if loop == nil || a.examined[loop.Header.ID] {
		return
	}
	a.examined[loop.Header.ID] = true
	a.findInvariants(loop.Parent) // what is known of an outer counter bounds the inner ones
	if len(loop.Header.Preds) != 2 {
		return
	}
	a.Table.dom.Loops() // gives the loop its blocks
	count, budget := 0, brief
	for from, i := range loop.Exits() {
		if from.Succs[i].Block.Fails() { // a check, which an invariant may remove
			budget = thorough
		}
	}
	entry, back := loop.Sides()
	for phi := range loop.Header.Phis() {
		count++
		mayCount := phi.Type.IsInt() && !phi.Type.IsBool() || phi.Type.Kind == ssa.PointerType && budget == thorough
		if count <= maxPhis && mayCount {
			induction{a, loop, phi, entry, back, budget}.find()
		}
	}
}

// induction is a phi, and which of its two edges enters the loop.
type induction struct {
	*Analysis
	loop        *cfg.Loop
	phi         *ssa.Value
	entry, back int
	effort      effort
}

func (in induction) start() *ssa.Value { return in.phi.Operand(in.entry) }
func (in induction) next() *ssa.Value  { return in.phi.Operand(in.back) }

func (in induction) find() {
	mark := in.Table.EnterEdge(in.loop.Header, in.back)
	var room [2 * maxRelations]ranges.Relation
	tests := in.Table.Relations(in.phi, room[:0])
	isTested := len(tests) > 0
	tests = in.Table.Relations(in.next(), tests)
	in.Table.Rewind(mark)

	directions := []ssa.Pred{in.direction()}
	if directions[0] == 0 {
		// Unless it is a counter, a value that is not poison may follow one that is.
		if len(tests) == 0 || in.effort == brief || !isTested && !in.onEdge(in.entry, func() bool { return in.isDefined(in.start(), 0) }) {
			return
		}
		directions = []ssa.Pred{ssa.PredGT, ssa.PredLT}
	}
	for _, direction := range directions {
		// That it never goes back may rest on a limit, and a limit on that.
		unproved := in.staysPastStart(direction, []ssa.Pred{0, ssa.PredSigned})
		found := len(in.invariants[in.phi])
		for _, test := range tests[:min(len(tests), maxLimits)] {
			in.staysBefore(direction.Swapped(), test)
		}
		if len(in.invariants[in.phi]) > found {
			in.staysPastStart(direction, unproved)
		}
	}
}

// direction returns PredGT if the phi is a counter that rises by a constant, PredLT if it falls, and otherwise 0.
func (in induction) direction() ssa.Pred {
	base, step := in.next(), int64(0)
	if in.phi.Type.Kind == ssa.PointerType {
		stripped := linear.Strip(linear.AsWritten{}, base)
		base, step = stripped.Base, stripped.Offset
	} else if sum, ok := linear.Open(linear.AsWritten{}, base, linear.None, in.phi.Type.Bits); ok && sum.X.Scale == 1 && sum.Y.Value != nil {
		n, _ := sum.Y.Constant()
		base, step = sum.X.Value, n*sum.Y.Scale
	}
	switch {
	case base != in.phi || step == 0:
		return 0
	case step > 0:
		return ssa.PredGT
	}
	return ssa.PredLT
}

func (in induction) onEdge(i int, test func() bool) bool {
	defer in.Table.Rewind(in.Table.EnterEdge(in.loop.Header, i))
	in.prover.supposes = true
	defer func() { in.prover.supposes = false }()
	return test()
}

// staysPastStart notes that the phi only moves in a direction, for each sign for which that holds. It returns the others.
func (in induction) staysPastStart(direction ssa.Pred, signs []ssa.Pred) (unproved []ssa.Pred) {
	for _, sign := range signs {
		pred := direction | ssa.PredEQ | sign
		if in.onEdge(in.back, func() bool { return in.holds(pred, in.next(), in.phi, in.effort) }) {
			in.invariants[in.phi] = append(in.invariants[in.phi], ranges.Relation{Pred: pred, Other: in.start()})
		} else {
			unproved = append(unproved, sign)
		}
	}
	return unproved
}

// staysBefore tries the limit of a test as a bound on one side of the phi.
func (in induction) staysBefore(side ssa.Pred, test ranges.Relation) {
	signs := []ssa.Pred{test.Pred & ssa.PredSigned}
	if test.Pred == ssa.PredNE {
		signs = []ssa.Pred{0, ssa.PredSigned}
	} else if test.Pred&ssa.PredNE != side {
		return
	}
	limit := test.Other
	if !in.Table.dom.AvailableAbove(limit, in.loop.Header) { // it varies, or has been removed
		return
	}
	// The first iteration comes before the test, so there a limit that is poison is no undefined behaviour yet.
	if !in.isTestedFirst(limit) && !in.onEdge(in.entry, func() bool { return in.isDefined(limit, 0) }) {
		return
	}
	for _, sign := range signs {
		if !in.prove(side|sign, limit) {
			in.prove(side|ssa.PredEQ|sign, limit)
		}
	}
}

// prove notes a compare of the phi with an invariant, if it holds in every iteration.
func (in induction) prove(pred ssa.Pred, limit *ssa.Value) bool {
	known, guess := in.invariants[in.phi], ranges.Relation{Pred: pred, Other: limit}
	if slices.Contains(known, guess) {
		return true
	}
	if !in.onEdge(in.entry, func() bool { return in.holds(pred, in.start(), limit, in.effort) }) {
		return false
	}
	in.invariants[in.phi] = append(known, guess)
	if in.onEdge(in.back, func() bool { return in.holds(pred, in.next(), limit, in.effort) }) {
		return true
	}
	in.invariants[in.phi] = known
	return false
}

// maxScanned bounds the instructions that are searched for the first test of a loop.
const maxScanned = 200

// isTestedFirst reports whether, once the loop is entered, a branch on a compare with a limit is sure to be reached.
func (in induction) isTestedFirst(limit *ssa.Value) bool {
	reach, scanned := 0, 0 // the furthest block that an edge so far leads to
	for i, b := range in.loop.Blocks {
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			if scanned++; scanned > maxScanned || v.MayNotReturn() {
				return false
			}
		}
		if term := b.Term(); reach <= i && term.Op == ssa.OpCondBr {
			if cond := term.Operand(0); cond.Op == ssa.OpICmp && (cond.Operand(0) == limit || cond.Operand(1) == limit) {
				return true
			}
		}
		for _, out := range b.Succs {
			if in.loop.Index(out.Block) <= i {
				return false
			}
			reach = max(reach, in.loop.Index(out.Block))
		}
	}
	return false
}
