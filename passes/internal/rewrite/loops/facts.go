package loops

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// Facts decides compares from the branches that lead to a block, and from the ranges of induction variables.
type Facts struct {
	ed       *edit.Editor
	dom      *cfg.Tree
	at       *ssa.Block
	ranges   map[*ssa.Value][]simplify.Relation // what holds for a header's phi in every iteration
	simplify simplify.Simplifier
	args     [2]*ssa.Value
}

// Reset starts on a function. Its graph must not change while the facts are in use.
func (f *Facts) Reset(ed *edit.Editor) {
	f.ed, f.dom, f.ranges = ed, ed.Dom(), slab.Emptied(f.ranges)
	f.simplify.Reset(ed.Func, (*env)(f))
}

// Holds reports whether "x pred y" is sure to hold in a block, unless one of the two is poison.
func (f *Facts) Holds(at *ssa.Block, pred ssa.Pred, x, y *ssa.Value) bool {
	holds, known := f.Decide(at, pred, x, y)
	return holds && known
}

// Decide works out a compare of scalars in a block, if it can.
func (f *Facts) Decide(at *ssa.Block, pred ssa.Pred, x, y *ssa.Value) (holds, known bool) {
	f.at, f.args = at, [2]*ssa.Value{x, y}
	result := f.simplify.Simplify(&simplify.Expr{Op: ssa.OpICmp, Pred: pred, Type: f.ed.Module.Types.Bool, Args: f.args[:]})
	if result != nil && result.IsConst(ssa.ConstInt) {
		return !result.IsZero(), true
	}
	if x.Const != nil {
		x, y, pred = y, x, pred.Swapped()
	}
	if holds, known := f.decideNeighbour(at, pred, x, y); known {
		return holds, true
	}
	if x.Op != ssa.OpSExt && x.Op != ssa.OpZExt || !x.Type.IsInt() {
		return false, false
	}
	narrow := f.narrowed(y, x.Op, x.Operand(0).Type)
	if narrow == nil {
		return false, false
	}
	if x.Op == ssa.OpZExt {
		pred &^= ssa.PredSigned
	}
	return f.Decide(at, pred, x.Operand(0), narrow)
}

// decideNeighbour compares x = i - n with y by way of i <= y, and x = i + 1 by way of i < y.
func (f *Facts) decideNeighbour(at *ssa.Block, pred ssa.Pred, x, y *ssa.Value) (holds, known bool) {
	base, n := Offset(x)
	if base.Op != ssa.OpPhi || !x.Type.IsInt() {
		return false, false
	}
	const atMost = ssa.PredLT | ssa.PredEQ
	sign, possible := pred&ssa.PredSigned, ssa.PredOutcomes
	switch {
	case n == 1 && f.Holds(at, ssa.PredLT|sign, base, y):
		possible = atMost
	case n < 0 && uint64(-n) <= x.Type.Mask()>>1 && f.Holds(at, atMost|sign, base, y) &&
		f.Holds(at, ssa.PredGT|ssa.PredEQ|sign, base, f.ed.Number(x.Type, uint64(-n))):
		possible = ssa.PredLT
	}
	return possible&pred != 0, possible&pred == 0 || possible&^pred == 0
}

// narrowed returns the value of a type that an extension turns into v, or nil.
func (f *Facts) narrowed(v *ssa.Value, extend ssa.Op, t *ssa.Type) *ssa.Value {
	n, constant := v.Int()
	switch {
	case v.Op == extend && v.Operand(0).Type == t:
		return v.Operand(0)
	case constant && extend == ssa.OpZExt && n <= t.Mask(), constant && extend == ssa.OpSExt && ssa.SignExtend(n, t.Bits) == v.Const.Signed():
		return f.ed.Number(t, n&t.Mask())
	}
	return nil
}

// IsNonNegative reports whether an integer is sure not to be negative in a block.
func (f *Facts) IsNonNegative(at *ssa.Block, x *ssa.Value) bool {
	return f.Holds(at, ssa.PredSigned|ssa.PredGT|ssa.PredEQ, x, f.ed.Zero(x.Type))
}

func (f *Facts) note(phi *ssa.Value, pred ssa.Pred, other *ssa.Value) {
	f.ranges[phi] = append(f.ranges[phi], simplify.Relation{Pred: pred, Other: other})
}

// signs are the two ways to read an integer.
var signs = [...]ssa.Pred{0, ssa.PredSigned}

// LearnLimit notes what a test that runs in every iteration says about its variable, by induction on the iterations.
func (f *Facts) LearnLimit(loop *cfg.Loop, t *Test) {
	// The first iteration comes before the test, so there a limit that is poison is no undefined behaviour yet.
	if !f.isDefined(loop.Preheader(), t.Limit, 0) && !isReachedFirst(loop, t.Block) {
		return
	}
	before := t.Direction().Swapped() // how the variable compares with a limit that it has yet to reach
	try := func(pred ssa.Pred) bool {
		holds := f.Holds(loop.Preheader(), pred, t.Start, t.Limit)
		if holds {
			f.note(t.Phi, pred, t.Limit)
		}
		return holds
	}
	unit := t.Stride() == 1
	switch {
	case t.Pred == ssa.PredNE && unit: // it cannot step over the limit
		if t.Tested == t.Phi {
			before |= ssa.PredEQ
		}
		for _, sign := range signs {
			if try(before | sign) {
				f.note(t.Phi, t.Direction()|ssa.PredEQ|sign, t.Start)
			}
		}
	case t.Tested == t.Next:
		if !try(t.Pred) && t.Pred&ssa.PredNE != ssa.PredNE {
			try(t.Pred | ssa.PredEQ)
		}
	case unit && t.Pred&ssa.PredOutcomes == before:
		try(t.Pred | ssa.PredEQ)
	}
}

// LearnStart notes that a variable that cannot wrap never goes back behind its start.
func (f *Facts) LearnStart(loop *cfg.Loop, iv Induction) {
	for _, sign := range signs {
		if iv.Step != 0 && iv.NoWrap(sign != 0) {
			f.note(iv.Phi, iv.Direction()|ssa.PredEQ|sign, iv.Start)
		}
	}
	if iv.Step > 0 && iv.NoWrap(true) && iv.Start.Const == nil && f.IsNonNegative(loop.Preheader(), iv.Start) {
		f.note(iv.Phi, ssa.PredSigned|ssa.PredGT|ssa.PredEQ, f.ed.Zero(iv.Phi.Type))
	}
}

// env is the facts as the simplifier sees them.
type env Facts

func (*env) Value(v *ssa.Value) *ssa.Value { return v }
func (*env) Flags(v *ssa.Value) ssa.Flags  { return v.Flags }

// maxUses bounds the uses of a value that are searched for compares and branches, and maxChained the relations that are followed.
const maxUses, maxChained = 24, 6

// Relations also follows each relation one step on: from i < n and n <= size it has i < size.
func (e *env) Relations(v *ssa.Value, to []simplify.Relation) []simplify.Relation {
	start := len(to)
	to = e.direct(v, to)
	for i := range min(len(to)-start, maxChained) {
		first, kept := to[start+i], len(to)
		to = e.direct(first.Other, to)
		for _, second := range to[kept:] {
			way := first.Pred &^ ssa.PredEQ
			if way == second.Pred&^ssa.PredEQ && way&ssa.PredNE != ssa.PredNE {
				to[kept] = simplify.Relation{Pred: first.Pred & second.Pred, Other: second.Other}
				kept++
			}
		}
		to = to[:kept]
	}
	return to
}

func (e *env) direct(v *ssa.Value, to []simplify.Relation) []simplify.Relation {
	if v.Const != nil {
		return to
	}
	if v.Op == ssa.OpPhi {
		to = append(to, e.ranges[v]...)
	}
	seen := 0
	for u := range v.Uses() {
		seen++
		if seen > maxUses {
			break
		}
		cond := u.User()
		if cond.Op != ssa.OpICmp {
			continue
		}
		r := simplify.Relation{Pred: cond.Pred, Other: cond.Operand(1)}
		if u.Is(1) {
			r = simplify.Relation{Pred: cond.Pred.Swapped(), Other: cond.Operand(0)}
		}
		if e.is(cond, true, 0) {
			to = append(to, r)
		} else if e.is(cond, false, 0) {
			to = append(to, simplify.Relation{Pred: r.Pred.Inverse(ssa.OpICmp), Other: r.Other})
		}
	}
	return to
}

// is reports whether the way to the block in question shows that a condition has a value.
func (e *env) is(cond *ssa.Value, value bool, depth int) bool {
	const maxDepth, maxBranches = 2, 4
	seen := 0
	for u := range cond.Uses() {
		seen++
		if seen > maxBranches {
			break
		}
		user := u.User()
		if user.Op != ssa.OpCondBr {
			if depth < maxDepth && passesOn(user, u, value) && e.is(user, value, depth+1) {
				return true
			}
			continue
		}
		to := user.Block.Succs[1].Block
		if value {
			to = user.Block.Succs[0].Block
		}
		if len(to.Preds) == 1 && e.dom.Dominates(to, e.at) {
			return true
		}
	}
	return false
}

// passesOn reports whether user is an "and" that is true, or an "or" that is false, only if its operand u is.
func passesOn(user *ssa.Value, u *ssa.Use, value bool) bool {
	switch {
	case !user.Type.IsBool():
		return false
	case user.Op == ssa.OpSelect && value:
		return !u.Is(2) && user.Operand(2).IsZero()
	case user.Op == ssa.OpSelect:
		return !u.Is(1) && user.Operand(1).IsConst(ssa.ConstInt) && !user.Operand(1).IsZero()
	}
	return user.Op == ssa.OpAnd && value || user.Op == ssa.OpOr && !value
}

// isDefined reports whether a value is sure not to be poison in a block.
func (f *Facts) isDefined(at *ssa.Block, v *ssa.Value, depth int) bool {
	const maxCasts = 3
	f.at = at
	if f.simplify.NeverPoison(v) || v.Op != ssa.OpPhi && len((*env)(f).direct(v, nil)) > 0 { // a branch on poison is undefined
		return true
	}
	return depth < maxCasts && (v.Op == ssa.OpSExt || v.Op == ssa.OpZExt && v.Flags == 0) && f.isDefined(at, v.Operand(0), depth+1)
}

// isReachedFirst reports whether the end of a block is sure to be reached once its loop is entered.
func isReachedFirst(loop *cfg.Loop, to *ssa.Block) bool {
	last := loop.Index(to)
	for i, b := range loop.Blocks[:last+1] {
		for v := range b.Instructions() {
			if v.MayNotReturn() {
				return false
			}
		}
		for _, out := range b.Succs {
			if next := loop.Index(out.Block); i < last && (next <= i || next > last) {
				return false
			}
		}
	}
	return true
}
