package ranges

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
)

// Env is what is known at some place.
type Env interface {
	// View has the best value that is known to equal another here, and the flags that it is sure to keep.
	linear.View
	// Relations appends the compares known to hold here that have v on the left.
	Relations(v *ssa.Value, to []Relation) []Relation
}

// Relation says that some value compares so with Other, unless that value is poison. Other is not.
type Relation struct {
	Pred  ssa.Pred
	Other *ssa.Value
}

// NothingKnown is the function as it is written, at no place in particular.
type NothingKnown struct{ linear.AsWritten }

// Relations appends nothing.
func (NothingKnown) Relations(_ *ssa.Value, to []Relation) []Relation { return to }

// Analysis finds ranges in one function. It remembers none, so no edit can outdate it.
type Analysis struct {
	// Thorough looks further. It takes flags, attachments and the operands of phis as
	// they are written, so it is for a pass that applies each result at once.
	Thorough bool
	F        *ssa.Func
	Env      Env

	// Known, if not nil, has ranges that hold everywhere. A client that fills it in the order of the code sees through any depth.
	Known map[*ssa.Value]Range

	relations []Relation // a stack, with a part for each query under way
}

// Reset points the analysis at a function. env may be nil.
func (a *Analysis) Reset(f *ssa.Func, env Env) {
	a.F, a.Env = f, env
	if env == nil {
		a.Env = NothingKnown{}
	}
}

// Operand returns operand i of v as it is known here.
func (a *Analysis) Operand(v *ssa.Value, i int) *ssa.Value { return a.Env.Leader(v.Operand(i)) }

// maxDepth bounds how many operations are looked through.
const maxDepth = 3

// Range returns that of an integer of at most 64 bits.
func (a *Analysis) Range(v *ssa.Value) Range { return a.rangeOf(v, 0) }

// OperandRange is a cheaper [Analysis.Range], for a value that is one operation away from the one in question.
func (a *Analysis) OperandRange(v *ssa.Value) Range { return a.rangeOf(v, 1) }

func (a *Analysis) rangeOf(v *ssa.Value, depth int) Range {
	if n, ok := v.Int(); ok {
		return Exactly(n, v.Type)
	}
	if a.Known != nil {
		if r, ok := a.Known[v]; ok {
			return r
		}
	}
	start := len(a.relations)
	a.relations = a.Env.Relations(v, a.relations)
	end := len(a.relations)
	var r Range
	switch {
	case depth <= maxDepth && mayBound(v):
		r = a.computed(v, depth+1)
	case start == end:
		return Full(v.Type)
	default:
		r = Full(v.Type)
	}
	for i := end - 1; i >= start; i-- { // the earliest first, so that x != 0 can tighten x >= 0
		switch known := a.relations[i]; {
		case known.Other.Const != nil || a.Thorough && depth == 0 && known.Pred != ssa.PredNE:
			r = r.Given(known.Pred, a.rangeOf(known.Other, maxDepth))
		case known.Pred&ssa.PredEQ == 0 && known.Pred != ssa.PredNE: // it is not the least, or not the greatest
			r = r.Given(known.Pred, Full(v.Type))
		}
	}
	a.relations = a.relations[:start]
	if r.isFull(v.Type) {
		return r
	}
	return r.Tightened(v.Type)
}

// mayBound is false for the most common values of which [Analysis.computed] would find nothing.
func mayBound(v *ssa.Value) bool {
	return v.Op != ssa.OpLoad || v.Attachments != nil && v.Has(ssa.MDRange)
}

// computed returns what follows from the operation that makes v.
func (a *Analysis) computed(v *ssa.Value, depth int) Range {
	t := v.Type
	operand := func(i int) Range { return a.rangeOf(a.Operand(v, i), depth) }
	switch v.Op {
	case ssa.OpZExt, ssa.OpSExt, ssa.OpTrunc:
		if from := v.Operand(0).Type; from.IsInt() {
			return Cast(v.Op, operand(0), from, t)
		}
	case ssa.OpPtrToInt:
		if slot := a.Operand(v, 0); slot.Op == ssa.OpAlloca && slot.Type.AddrSpace == 0 && slot.StatesAlign() {
			r := Full(t)
			r.Zero = uint64(slot.Align()-1) & t.Mask()
			return r
		}
	case ssa.OpSelect:
		return operand(1).Union(operand(2))
	case ssa.OpPhi:
		if a.Thorough {
			return a.merged(v, depth)
		}
		return constantPhi(v)
	case ssa.OpLoad:
		if v.Has(ssa.MDRange) && (a.Thorough || v.Has(ssa.MDNoUndef)) { // without !noundef, a merge may drop the range
			claim := a.F.Attachment(v, ssa.MDRange)
			low, _ := claim.Int(0)
			if high, ok := claim.Int(1); ok && claim.Len() == 2 {
				return halfOpen(low, high, t)
			}
		}
	case ssa.OpParam:
		return promised(a.F.Written.Param(v.ParamIndex()), t)
	case ssa.OpCall:
		return a.called(v, depth)
	case ssa.OpExtractValue:
		if call := v.Operand(0); call.Call != nil && v.Indices[0] == 0 && a.Thorough {
			if op, _, ok := call.Call.Intrinsic.Overflowing(); ok {
				return Binary(op, 0, a.rangeOf(call.Operand(1), depth), a.rangeOf(call.Operand(2), depth), t)
			}
		}
	case ssa.OpAnd, ssa.OpOr, ssa.OpXor:
		return Binary(v.Op, 0, operand(0), operand(1), t)
	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpUDiv, ssa.OpSDiv, ssa.OpURem, ssa.OpSRem, ssa.OpShl, ssa.OpLShr, ssa.OpAShr:
		if v.Operand(1).Const != nil || a.Thorough {
			return Binary(v.Op, a.Env.Flags(v), operand(0), operand(1), t)
		}
	}
	return Full(t)
}

// promised returns the range that an attribute such as range(i8 0, 3) states.
func promised(attrs *ssa.AttrSet, t *ssa.Type) Range {
	if low, high, stated := attrs.Range(); stated {
		return halfOpen(low, high, t)
	}
	return Full(t)
}

// called bounds the result of a call.
func (a *Analysis) called(v *ssa.Value, depth int) Range {
	r, id := Full(v.Type), v.Call.Intrinsic
	if wins, ok := id.Extreme(); ok {
		x, y := a.rangeOf(a.Operand(v, 1), depth), a.rangeOf(a.Operand(v, 2), depth)
		return x.Union(y).Given(wins|ssa.PredEQ, x).Given(wins|ssa.PredEQ, y)
	}
	switch id {
	case ssa.IntrinsicCtPop, ssa.IntrinsicCtLZ, ssa.IntrinsicCtTZ:
		r.UMax = uint64(v.Type.Bits)
	case ssa.IntrinsicAbs:
		r.UMax = uint64(r.SMax) + 1
		if leastIsPoison, _ := v.Operand(int(v.Call.NumArgs)).Int(); v.Call.NumArgs == 2 && leastIsPoison == 1 {
			r.SMin = 0
		}
	case ssa.IntrinsicSCmp, ssa.IntrinsicUCmp:
		r.SMin, r.SMax = -1, 1
	case ssa.NotIntrinsic:
		if a.Thorough || !v.IsRepeatable() { // a merge may drop the range
			return promised(v.Call.Site.Attrs.Result, v.Type)
		}
	}
	return r
}

// maxInputs bounds the phis whose operands are looked into, and maxConstants those whose operands must be constants.
const maxInputs, maxConstants = 4, 17

// merged bounds a phi by its operands, as they are written. A counter that cannot wrap stays on one side of its start.
func (a *Analysis) merged(phi *ssa.Value, depth int) Range {
	if phi.NumOperands() > maxInputs {
		return constantPhi(phi)
	}
	if phi.NumOperands() > 2 {
		depth = max(depth, maxDepth)
	}
	// An operand may be of an earlier round of a loop, of which what is known here says nothing.
	env := a.Env
	a.Env = NothingKnown{}
	defer func() { a.Env = env }()

	full := Full(phi.Type)
	r, started, rises := full, false, false
	mayGoNegative := false // by an input that is negative of its own accord, and not just after the phi has been
	for i := range phi.NumOperands() {
		x := phi.Operand(i)
		if x == phi || a.rises(phi, x, depth) {
			rises = true
			continue
		}
		input := a.rangeOf(x, depth)
		if input.SMin < 0 && !a.remainderKeepsSign(phi, x) {
			mayGoNegative = true
		}
		if mayGoNegative && input.isFull(phi.Type) {
			return full
		}
		if started {
			input = r.Union(input)
		}
		r, started = input, true
	}
	if started && !mayGoNegative && r.SMin < 0 {
		r = r.Given(ssa.PredSigned|ssa.PredGT|ssa.PredEQ, Exactly(0, phi.Type)).Tightened(phi.Type)
	}
	if rises {
		full.SMin = r.SMin
		return full
	}
	return r
}

// rises reports whether next is a phi plus something that is not negative, and is poison if that wraps as signed.
func (a *Analysis) rises(phi, next *ssa.Value, depth int) bool {
	if next.Op != ssa.OpAdd || next.Flags&ssa.FlagNSW == 0 {
		return false
	}
	x, step := next.Operand(0), next.Operand(1)
	if step == phi {
		x, step = step, x
	}
	return x == phi && a.rangeOf(step, depth).SMin >= 0
}

// remainderKeepsSign is [Analysis.keepsSign] for an input of the phi. That is a remainder, or the phi by which an outer loop hands one on.
func (a *Analysis) remainderKeepsSign(phi, x *ssa.Value) bool {
	keeps := func(v *ssa.Value) bool { return v.Op == ssa.OpSRem && a.keepsSign(phi, v.Operand(0), 0) }
	if x.Op != ssa.OpPhi || x.NumOperands() != 2 {
		return keeps(x)
	}
	fits := func(v *ssa.Value) bool { return keeps(v) || v.IsConst(ssa.ConstInt) && v.Const.Signed() >= 0 }
	return fits(x.Operand(0)) && fits(x.Operand(1))
}

// keepsSign reports whether v is not negative as long as a phi is not, like the next number of a random generator.
func (a *Analysis) keepsSign(phi, v *ssa.Value, depth int) bool {
	if v == phi {
		return true
	}
	if (v.Op == ssa.OpAdd || v.Op == ssa.OpMul) && v.Flags&ssa.FlagNSW != 0 && depth < maxDepth {
		return a.keepsSign(phi, v.Operand(0), depth+1) && a.keepsSign(phi, v.Operand(1), depth+1)
	}
	return a.rangeOf(v, maxDepth+1).SMin >= 0
}

// constantPhi bounds a phi of a few constants. Other operands may not have been numbered yet.
func constantPhi(phi *ssa.Value) Range {
	r := Full(phi.Type)
	for i := range phi.NumOperands() {
		n, ok := phi.Operand(i).Int()
		switch {
		case !ok || i == maxConstants:
			return Full(phi.Type)
		case i == 0:
			r = Exactly(n, phi.Type)
		default:
			r = r.Union(Exactly(n, phi.Type))
		}
	}
	return r
}
