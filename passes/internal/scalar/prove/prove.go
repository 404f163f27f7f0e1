// Package prove removes the checks that cannot fail.
//
//	if (i < n && n <= size) {                   if (i < n && n <= size) {
//	  if (i >= size) panic()
//	  j = add_with_overflow(i, 1)                 j = add nuw i, 1
//
// It puts each compare, each operation that checks for overflow and each case of a switch to package facts. What is
// decided becomes a constant, and the branches on it are folded. A signed division of what is not negative becomes unsigned.
package prove

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
	"github.com/llopt/llopt/passes/internal/rewrite/dispatch"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed    *edit.Editor
	facts *facts.Analysis
	// replacements wait until all questions are asked, since the facts speak of the values as they were.
	replacements []replacement
	dead         []edge
	clean        cleancfg.Pass
}

type replacement struct{ old, with *ssa.Value }

// edge is from.Succs[index].
type edge struct {
	from  *ssa.Block
	index int
}

// Run works on the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	ed.RemoveUnreachable()
	p.ed, p.facts, p.replacements, p.dead = ed, ed.Facts(), p.replacements[:0], p.dead[:0]
	for _, b := range ed.Dom().Order() {
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			p.visit(v)
		}
	}
	if len(p.replacements)+len(p.dead) == 0 {
		return
	}
	for _, r := range slices.Backward(p.replacements) { // what stands for a value comes before it, and may be replaced itself
		ed.Replace(r.old, r.with)
	}
	for _, r := range p.replacements {
		ed.RemoveUnused(r.old, "")
	}
	p.cutDeadEdges()
	for b := range ed.Blocks() {
		cleancfg.FoldBranch(ed, b)
	}
	p.clean.Run(ed)
}

func (p *Pass) visit(v *ssa.Value) {
	switch {
	case v.Op == ssa.OpICmp && v.Type.IsBool():
		p.compare(v)
	case v.Op == ssa.OpSwitch:
		p.pruneCases(v)
	case (v.Op == ssa.OpSDiv || v.Op == ssa.OpSRem) && v.Type.IsInt():
		p.makeUnsigned(v)
	case v.Op == ssa.OpCall && v.Call.Intrinsic.IsCommutative() || v.Is(ssa.IntrinsicSSubOverflow) || v.Is(ssa.IntrinsicUSubOverflow):
		if simplify.Takes(v) && v.Operand(1).Type.Kind == ssa.IntType {
			p.intrinsic(v)
		}
	}
}

func (p *Pass) replace(old, with *ssa.Value, why string) {
	if why != "" {
		p.ed.Removal(old, why)
	}
	p.replacements = append(p.replacements, replacement{old, with})
}

func (p *Pass) compare(v *ssa.Value) {
	const why = "what holds before it decides it"
	x, y := v.Operand(0), v.Operand(1)
	if verdict := p.facts.Decide(v, v.Pred, x, y); verdict != facts.Undecided {
		p.replace(v, p.ed.Bool(verdict == facts.TrueUnlessPoison), why)
		return
	}
	value, isCheck := passingValue(v, 0)
	passes := v.Pred
	if !value {
		passes = passes.Inverse(ssa.OpICmp)
	}
	switch {
	case !isCheck:
	case p.facts.Holds(v, passes, x, y):
		p.replace(v, p.ed.Bool(value), why)
	case p.ed.Explain:
		p.explainCompare(v, passes)
	}
}

// maxJoined bounds the logical operations between a compare and its branch.
const maxJoined = 3

// passingValue reports whether a condition is a check: one way of a branch on it, or on a condition that it
// is part of, leads to a call that does not return. It returns the value that leads away from there.
func passingValue(cond *ssa.Value, depth int) (value, isCheck bool) {
	for u := range cond.Uses() {
		switch user := u.User(); {
		case user.Op == ssa.OpCondBr:
			value = user.Block.Succs[1].Block.Fails()
			isCheck = value || user.Block.Succs[0].Block.Fails()
		case depth == maxJoined || !user.Type.IsBool():
		case user.Op == ssa.OpAnd, user.Op == ssa.OpOr, user.Op == ssa.OpSelect, user.Op == ssa.OpXor:
			value, isCheck = passingValue(user, depth+1)
			value = value != (user.Op == ssa.OpXor)
		}
		if isCheck {
			break
		}
	}
	return value, isCheck
}

func (p *Pass) makeUnsigned(v *ssa.Value) {
	x, y := v.Operand(0), v.Operand(1)
	if !p.facts.IsNonNegative(v, y) || !p.facts.IsNonNegative(v, x) {
		return
	}
	op := ssa.OpUDiv
	if v.Op == ssa.OpSRem {
		op = ssa.OpURem
	}
	p.replace(v, p.ed.Before(v).Binary(op, v.Flags, x, y), "neither operand is negative")
}

func (p *Pass) intrinsic(v *ssa.Value) {
	x, y := v.Operand(1), v.Operand(2)
	if op, signed, ok := v.Call.Intrinsic.Overflowing(); ok {
		sense := linear.Unsigned
		if signed {
			sense = linear.Signed
		}
		if p.facts.NeverWraps(v, op, sense, x, y) {
			p.uncheck(v, p.ed.Before(v).Binary(op, sense.Flag(), x, y))
		} else if p.ed.Explain {
			p.explainOverflow(v)
		}
	} else if wins, ok := v.Call.Intrinsic.Extreme(); ok {
		if p.facts.Holds(v, wins|ssa.PredEQ, x, y) {
			p.replace(v, x, "its first operand always wins")
		} else if p.facts.Holds(v, wins|ssa.PredEQ, y, x) {
			p.replace(v, y, "its second operand always wins")
		}
	}
}

// uncheck replaces the parts of an operation that never overflows.
func (p *Pass) uncheck(call, result *ssa.Value) {
	parts := [...]*ssa.Value{result, p.ed.Bool(false)}
	p.ed.Removal(call, "it cannot overflow")
	for u := range call.Uses() {
		if part := u.User(); part.Op == ssa.OpExtractValue {
			p.replace(part, parts[part.Indices[0]], "")
		}
	}
}

// maxCases bounds the switches whose cases are asked about one by one.
const maxCases = 256

// pruneCases finds the edges of a switch that are never taken.
func (p *Pass) pruneCases(term *ssa.Value) {
	b := term.Block
	x, _ := dispatch.Test(b)
	if x == nil || x.Const != nil || len(b.Succs) > maxCases {
		return
	}
	possible := p.facts.Range(term, x)
	listed, others := p.facts.Cases(term, x)
	live := 0
	for i := 1; i < len(b.Succs); i++ {
		if n := term.Operand(i); possible.Has(n.Const.Bits, x.Type) && slices.Contains(listed, n) != others {
			live++
		} else {
			p.dead = append(p.dead, edge{b, i})
		}
	}
	covered := !others && live == len(listed) || live > 0 && possible.UMax-possible.UMin == uint64(live-1)
	if covered && b.Succs[0].Block.FirstNonPhi().Op != ssa.OpUnreachable {
		p.dead = append(p.dead, edge{b, 0})
	}
}

// cutDeadEdges leads the edges that are never taken to an unreachable, where simplifycfg drops them.
func (p *Pass) cutDeadEdges() {
	var never *ssa.Block
	for _, e := range p.dead {
		if never == nil {
			never = p.ed.NewBlock(e.from, "never")
			p.ed.Terminate(never, ssa.OpUnreachable, nil, nil, e.from.Term())
		}
		p.ed.Remarkf(e.from.Term(), "case removed: what holds before the switch rules it out")
		p.ed.Redirect(e.from, e.index, never, nil)
	}
}
