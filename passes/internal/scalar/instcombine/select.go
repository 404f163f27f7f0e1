package instcombine

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/poison"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

func arms(choice *ssa.Value) (cond, yes, no *ssa.Value) {
	return choice.Operand(0), choice.Operand(1), choice.Operand(2)
}

// !c ? x : y => c ? y : x
func selectOnNot(p *Pass, v *ssa.Value) *ssa.Value {
	inverted, yes, no := arms(v)
	cond := notOf(inverted)
	if _, _, _, logical := v.AndOr(); cond == nil || logical || yes.Type != no.Type {
		return nil
	}
	weights := p.ed.Weights(v)
	swapped := p.builder().Insert(v.Spec(), cond, no, yes)
	if weights != nil {
		p.ed.SetWeights(swapped, []uint64{weights[1], weights[0]})
	}
	return swapped
}

// c ? 1 : 0 => zext c, and c ? -1 : 0 => sext c
func selectToExtension(p *Pass, v *ssa.Value) *ssa.Value {
	cond, yes, no := arms(v)
	flipped := isConst(yes, 0)
	if flipped {
		yes, no = no, yes
	}
	extend := ssa.OpZExt
	switch {
	case !isConst(no, 0):
		return nil
	case isConst(yes, 1):
	case isConst(yes, v.Type.Mask()):
		extend = ssa.OpSExt
	default:
		return nil
	}
	if flipped {
		cond = p.not(cond)
	}
	return p.cast(extend, 0, cond, v.Type)
}

// c ? false : x => !c ? x : false, and c ? x : true => !c ? true : x, which are an and and an or
func selectToLogical(p *Pass, v *ssa.Value) *ssa.Value {
	cond, yes, no := arms(v)
	if !v.Type.IsBool() || !isConst(yes, 0) && !isConst(no, 1) {
		return nil
	}
	joins := func(arm *ssa.Value) bool {
		return arm.Op.IsCompare() && arm.Op == cond.Op && arm.Operand(0) == cond.Operand(0) && arm.Operand(1) == cond.Operand(1)
	}
	if !invertsFreely(cond, 0) && !joins(yes) && !joins(no) {
		return nil
	}
	return p.choose(p.inverse(cond), no, yes)
}

// c ? x : false => c & x, and c ? true : x => c | x, if that lets no more poison through
func selectToLogic(p *Pass, v *ssa.Value) *ssa.Value {
	op, cond, x, ok := v.AndOr()
	if !ok || !poison.Implies(p.ed.Func, x, cond) {
		return nil
	}
	return p.binary(op, 0, cond, x)
}

// x < y ? x : y => min(x, y)
func selectToExtreme(p *Pass, v *ssa.Value) *ssa.Value {
	cond, yes, no := arms(v)
	if cond.Op != ssa.OpICmp || cond.Pred.IsEquality() || v.Type.IsBool() {
		return nil
	}
	x, y := operands(cond)
	pred := cond.Pred
	if no == x {
		yes, no, pred = no, yes, pred.Inverse(ssa.OpICmp)
	}
	if yes != x || no != y {
		return nil
	}
	return p.extreme(pred, x, no)
}

// x > C ? C : max(x, D) => min(max(x, D), C). The max may be missing, the result truncated, and the compare off by one.
func selectToClamp(p *Pass, v *ssa.Value) *ssa.Value {
	cond, kept, limit := arms(v)
	x, r, ok := testOf(cond)
	if kept.Const != nil {
		kept, limit, r = limit, kept, r.Complement()
	}
	n, constant := limit.Int()
	if !ok || !constant {
		return nil
	}
	if kept.Op == ssa.OpTrunc && kept.HasOneUse() {
		kept = kept.Operand(0)
	}
	wins, bound, _ := r.AsCompare() // kept is chosen if "x wins bound"
	if wins.IsEquality() || kept.Type != x.Type || kept != x && !isClampedBehind(kept, x, wins, r) {
		return nil
	}
	last := r.Last // the last that is kept
	if wins&ssa.PredGT != 0 {
		last = r.First
	}
	if last&v.Type.Mask() == n {
		bound = last
	}
	if bound&v.Type.Mask() != n {
		return nil
	}
	clamped := p.extreme(wins, kept, p.like(x, bound))
	if clamped == nil {
		return nil
	}
	return p.cast(ssa.OpTrunc, 0, clamped, v.Type)
}

// isClampedBehind reports whether v is the opposite extreme of x and a constant within an interval.
func isClampedBehind(v, x *ssa.Value, wins ssa.Pred, r ranges.Interval) bool {
	if v.Op != ssa.OpCall {
		return false
	}
	inner, ok := v.Call.Intrinsic.Extreme()
	return ok && inner == wins.Swapped() && v.Operand(1) == x && v.Operand(2).IsConst(ssa.ConstInt) && r.Has(v.Operand(2).Const.Bits)
}

// x < 0 ? -x : x => abs(x)
func selectToAbs(p *Pass, v *ssa.Value) *ssa.Value {
	cond, yes, no := arms(v)
	x, r, ok := testOf(cond)
	if !ok || v.Type.IsBool() {
		return nil
	}
	if yes == x {
		yes, no, r = no, yes, r.Complement()
	}
	if no != x || negOf(yes) != x || r.First != signBit(x.Type) || r.Last != r.Mask && r.Last != 0 {
		return nil
	}
	return p.intrinsic("abs", x, p.ed.Bool(yes.Flags&nsw != 0))
}

// c ? (c ? x : y) : z => c ? x : z
func selectOfSameCondition(p *Pass, v *ssa.Value) *ssa.Value {
	for i := 1; i <= 2; i++ {
		if arm := v.Operand(i); arm.Op == ssa.OpSelect && arm.Operand(0) == v.Operand(0) && arm.Operand(i).Type == arm.Type {
			return p.setOperand(v, i, arm.Operand(i))
		}
	}
	return nil
}

// c ? (d ? x : y) : y => (c && d) ? x : y, and c ? x : (d ? x : y) => (c || d) ? x : y
func selectOfSelect(p *Pass, v *ssa.Value) *ssa.Value {
	cond, yes, no := arms(v)
	nests := func(arm *ssa.Value) bool {
		return arm.Op == ssa.OpSelect && arm.HasOneUse() && arm.Operand(0).Type == cond.Type && arm.Operand(1).Type == arm.Operand(2).Type
	}
	switch {
	case v.Type.IsBool() || !cond.Type.IsBool():
	case nests(yes) && yes.Operand(2) == no:
		return p.choose(p.junction(ssa.OpAnd, true, cond, yes.Operand(0)), yes.Operand(1), no)
	case nests(no) && no.Operand(1) == yes:
		return p.choose(p.junction(ssa.OpOr, true, cond, no.Operand(0)), yes, no.Operand(2))
	}
	return nil
}

// c ? zext(d) : 0 => zext(c ? d : false), for a condition d
func selectOfFlag(p *Pass, v *ssa.Value) *ssa.Value {
	_, yes, no := arms(v)
	if (flagOf(yes) == nil || !yes.HasOneUse()) && (flagOf(no) == nil || !no.HasOneUse()) {
		return nil
	}
	boolean := p.ed.Module.Types.Bool
	x, y := p.unextended(yes, ssa.OpZExt, boolean), p.unextended(no, ssa.OpZExt, boolean)
	if x == nil || y == nil {
		return nil
	}
	return p.cast(ssa.OpZExt, 0, p.chooseLike(v, x, y), v.Type)
}

// r = x % 2^C; r < 0 ? r + 2^C : r => x & (2^C - 1)
func selectToModulus(p *Pass, v *ssa.Value) *ssa.Value {
	cond, yes, no := arms(v)
	remainder, r, ok := testOf(cond)
	if !ok {
		return nil
	}
	if yes == remainder {
		yes, no, r = no, yes, r.Complement()
	}
	x, n, ok := withConst(no, ssa.OpSRem)
	raised, m, also := withConst(yes, ssa.OpAdd)
	if !ok || !also || no != remainder || raised != no || m != n || !isPowerOfTwo(n) || r.First != signBit(v.Type) || r.Last != r.Mask {
		return nil
	}
	return p.withConst(ssa.OpAnd, 0, x, n-1)
}

// c ? x op z : y op z => (c ? x : y) op z, also for a cast
func selectOfAlike(p *Pass, v *ssa.Value) *ssa.Value {
	cond, yes, no := arms(v)
	if !cond.Type.IsBool() || yes.Type != no.Type {
		return nil
	}
	i, ok := differingOperand(yes, no)
	if !ok || !yes.HasOneUse() || !no.HasOneUse() || i < 0 {
		return nil
	}
	if choosesConstant(yes, no, i) && yes.Op != ssa.OpAdd && yes.Op != ssa.OpFAdd && !isLogic(yes.Op) {
		return nil
	}
	spec, args := yes.Spec(), yes.Operands()
	spec.Flags &= no.Flags
	args[i] = p.chooseLike(v, yes.Operand(i), no.Operand(i))
	return p.builder().Insert(spec, args...)
}

// differingOperand reports whether two instructions are one operation, on the same operands but for one.
// It returns which that is, or -1 if there is none.
func differingOperand(a, b *ssa.Value) (int, bool) {
	plain := poison.Passes(a) && !a.Op.IsDivision() || a.Op == ssa.OpExtractValue || a.Op == ssa.OpInsertValue
	if !plain || a.Op != b.Op || a.Type != b.Type || a.Pred != b.Pred || a.Elem != b.Elem || a.NumOperands() != b.NumOperands() ||
		a.Attachments != b.Attachments || !slices.Equal(a.Indices, b.Indices) {
		return 0, false
	}
	differing := -1
	for i := range a.NumOperands() {
		x, y := a.Operand(i), b.Operand(i)
		if x == y {
			continue
		}
		if differing >= 0 || x.Type != y.Type || !x.Type.CanBePhi() || x.Type.Kind == ssa.OtherType {
			return 0, false
		}
		if x.Op == ssa.OpAlloca || y.Op == ssa.OpAlloca { // a slot must stay in SROA's sight
			return 0, false
		}
		differing = i
	}
	return differing, true
}

// choosesConstant reports whether either of two instructions has a constant for an operand, which is cheaper than a variable
// and as a struct's index cannot be one.
func choosesConstant(a, b *ssa.Value, i int) bool {
	return a.Operand(i).Const != nil || b.Operand(i).Const != nil
}

// c ? x + 1 : x => x + zext c
func selectToIncrement(p *Pass, v *ssa.Value) *ssa.Value {
	cond, stepped, x := arms(v)
	flipped := x.Op == ssa.OpAdd && x.Operand(0) == stepped
	if flipped {
		stepped, x = x, stepped
	}
	from, n, ok := withConst(stepped, ssa.OpAdd)
	if !ok || from != x || !stepped.HasOneUse() || n != 1 && n != v.Type.Mask() || flipped && !invertsFreely(cond, 0) {
		return nil
	}
	if flipped {
		cond = p.inverse(cond)
	}
	extend := ssa.OpSExt
	if n == 1 {
		extend = ssa.OpZExt
	}
	return p.binary(ssa.OpAdd, stepped.Flags, x, p.cast(extend, 0, cond, v.Type))
}

// variableOperand returns the one operand of v that is no constant, or nil if there are more.
func variableOperand(v *ssa.Value) *ssa.Value {
	var found *ssa.Value
	for i := range v.NumOperands() {
		x := v.Operand(i)
		if x.Const != nil {
			continue
		}
		if found != nil {
			return nil
		}
		found = x
	}
	return found
}

// (c ? C : x) op D => c ? (C op D) : (x op D)
func foldIntoSelect(p *Pass, v *ssa.Value) *ssa.Value {
	choice := variableOperand(v)
	if choice == nil || choice.Op != ssa.OpSelect || !choice.Operand(0).Type.IsBool() || choice.Type.IsBool() {
		return nil
	}
	_, yes, no := arms(choice)
	if yes.Type != no.Type || !choice.HasOneUse() && v.Op != ssa.OpICmp && v.Op != ssa.OpExtractValue {
		return nil
	}
	x, y := p.simplifiedWith(v, choice, yes), p.simplifiedWith(v, choice, no)
	switch {
	case x != nil && y != nil:
	case x == nil && y == nil, !choice.HasOneUse(), v.CanTrap(), v.Op.IsCast() && v.Op != ssa.OpTrunc:
		return nil
	case x == nil && y.Const != nil:
		x = p.copyWith(v, choice, yes)
	case y == nil && x.Const != nil:
		y = p.copyWith(v, choice, no)
	default:
		return nil
	}
	return p.chooseLike(choice, x, y)
}

// c ? x : y => x, for a use that only one way of the branch on c that follows leads to
func selectBehindBranch(p *Pass, v *ssa.Value) *ssa.Value {
	cond := v.Operand(0)
	if term := v.Block.Term(); term.Op != ssa.OpCondBr || term.Operand(0) != cond || cond.Const != nil || !hasFewUses(v) {
		return nil
	}
	changed := false
	for u := range v.Uses() { // all at once, since a phi's inputs from one block must stay equal
		arm := v.Operand(2)
		switch p.verdictAt(u, cond) {
		case facts.Undecided:
			continue
		case facts.TrueUnlessPoison:
			arm = v.Operand(1)
		}
		if arm.Type == v.Type {
			p.revisit(u.User())
			p.ed.SetUse(u, arm)
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return v
}

// hasFewUses reports whether a rule can afford to ask the facts at each use of v.
func hasFewUses(v *ssa.Value) bool {
	const mostUses = 32
	seen := 0
	for range v.Uses() {
		seen++
		if seen > mostUses {
			return false
		}
	}
	return true
}

// verdictAt says whether a condition holds wherever an operand is needed.
func (p *Pass) verdictAt(u *ssa.Use, cond *ssa.Value) facts.Verdict {
	user := u.User()
	switch {
	case user.Block == nil || !p.dom.Has(u.Block()):
	case user.Op == ssa.OpPhi:
		return p.known().DecideOnEdge(user.Block, u.Index(), ssa.PredEQ, cond, p.ed.Bool(true))
	case user.Block != u.Value().Block:
		return p.known().Decide(user, ssa.PredEQ, cond, p.ed.Bool(true))
	}
	return facts.Undecided
}
