package simplify

import "github.com/llopt/llopt/llirext/ssa"

// outcomes is the ways in which two integers may yet compare, read as unsigned and as signed.
type outcomes struct{ unsigned, signed ssa.Pred }

// require keeps the outcomes that agree with a predicate.
func (o *outcomes) require(pred ssa.Pred) {
	allowed := pred & ssa.PredOutcomes
	if pred&ssa.PredSigned != 0 {
		o.signed &= allowed
	} else {
		o.unsigned &= allowed
	}
	// Whether they are equal does not depend on how they are read.
	if o.signed&o.unsigned&ssa.PredEQ == 0 {
		o.signed, o.unsigned = o.signed&^ssa.PredEQ, o.unsigned&^ssa.PredEQ
	} else if o.signed == ssa.PredEQ || o.unsigned == ssa.PredEQ {
		o.signed, o.unsigned = ssa.PredEQ, ssa.PredEQ
	}
}

func (o *outcomes) decide(pred ssa.Pred) (holds, known bool) {
	possible := o.unsigned
	if pred&ssa.PredSigned != 0 {
		possible = o.signed
	}
	return possible&pred != 0, possible&pred == 0 || possible&^pred == 0
}

func between[T int64 | uint64](xmin, xmax, ymin, ymax T) (possible ssa.Pred) {
	if xmin < ymax {
		possible |= ssa.PredLT
	}
	if xmax > ymin {
		possible |= ssa.PredGT
	}
	if xmin <= ymax && ymin <= xmax {
		possible |= ssa.PredEQ
	}
	return possible
}

func (s *Simplifier) compare(pred ssa.Pred, x, y *ssa.Value, result *ssa.Type) *ssa.Value {
	if result.Kind == ssa.VectorType {
		if x == y && pred&ssa.PredEQ == 0 {
			return s.f.Zero(result)
		}
		return nil
	}
	if x.Const != nil && !y.IsZero() || x.IsZero() {
		x, y, pred = y, x, pred.Swapped()
	}
	if holds, known := s.decide(pred, x, y); known {
		return s.f.Bool(holds)
	}
	n, constant := y.Int()
	if !constant {
		return nil
	}
	// A value that only spells out a condition, compared so as to get the condition back.
	cond, yes, no := s.asChoice(x)
	if cond == nil {
		return nil
	}
	holds := func(m uint64) bool {
		a, b, o := exactly(m, x.Type), exactly(n, x.Type), outcomes{ssa.PredOutcomes, ssa.PredOutcomes}
		o.compare(a, b)
		holds, _ := o.decide(pred)
		return holds
	}
	whenYes, whenNo := holds(yes), holds(no)
	switch {
	case whenYes == whenNo:
		return s.f.Bool(whenYes)
	case whenYes:
		return cond
	case cond.Op == ssa.OpXor && isAllOnes(s.operand(cond, 1)):
		return s.operand(cond, 0)
	}
	return nil
}

// asChoice returns the condition of a value that is one constant when it holds and another when not.
func (s *Simplifier) asChoice(v *ssa.Value) (cond *ssa.Value, yes, no uint64) {
	boolean := s.f.Module.Types.Bool
	switch {
	case v.Type == boolean:
		return v, 1, 0
	case v.Op == ssa.OpZExt && v.Operand(0).Type == boolean:
		return s.operand(v, 0), 1, 0
	case v.Op == ssa.OpSExt && v.Operand(0).Type == boolean:
		return s.operand(v, 0), v.Type.Mask(), 0
	case v.Op == ssa.OpSelect:
		yes, ok := s.operand(v, 1).Int()
		if no, also := s.operand(v, 2).Int(); ok && also {
			return s.operand(v, 0), yes, no
		}
	}
	return nil, 0, 0
}

func (o *outcomes) compare(a, b Bounds) {
	o.require(between(a.UMin, a.UMax, b.UMin, b.UMax))
	o.require(between(a.SMin, a.SMax, b.SMin, b.SMax) | ssa.PredSigned)
	if a.Zero&b.One|a.One&b.Zero != 0 {
		o.require(ssa.PredNE)
	}
}

// decide works out a compare of scalars. A constant is on the right.
func (s *Simplifier) decide(pred ssa.Pred, x, y *ssa.Value) (holds, known bool) {
	o := outcomes{ssa.PredOutcomes, ssa.PredOutcomes}
	if x == y {
		o.require(ssa.PredEQ)
	}
	s.relations = s.env.Relations(x, s.relations[:0])
	for _, r := range s.relations {
		if r.Other == y {
			o.require(r.Pred)
		}
	}
	holds, known = o.decide(pred)
	if known {
		return holds, true
	}
	switch {
	case x.Type.IsInt():
		o.compare(s.bounds(x, 0), s.bounds(y, 1))
		s.compareSums(&o, x, y)
		o.require(s.orderOfResult(x, y))
		o.require(s.orderOfResult(y, x).Swapped())
	case x.Type.Kind == ssa.PointerType:
		s.comparePointers(&o, x, y)
	}
	return o.decide(pred)
}

// orderOfResult returns a compare that holds between a result and a value, because that is an operand of it.
func (s *Simplifier) orderOfResult(result, x *ssa.Value) ssa.Pred {
	const atMost, atLeast = ssa.PredLT | ssa.PredEQ, ssa.PredGT | ssa.PredEQ
	is := func(i int) bool { return s.operand(result, i) == x }
	switch result.Op {
	case ssa.OpCall:
		if wins, ok := result.Call.Intrinsic.Extreme(); ok && (is(1) || is(2)) {
			return wins | ssa.PredEQ
		}
	case ssa.OpAnd:
		if is(0) || is(1) {
			return atMost
		}
	case ssa.OpOr, ssa.OpAdd:
		if (is(0) || is(1)) && (result.Op == ssa.OpOr || s.env.Flags(result)&ssa.FlagNUW != 0) {
			return atLeast
		}
	case ssa.OpURem:
		if is(1) {
			return ssa.PredLT
		}
	case ssa.OpLShr, ssa.OpUDiv:
		if !is(0) {
			break
		}
		n, _ := s.operand(result, 1).Int()
		if shrinks := n > 1 || n == 1 && result.Op == ssa.OpLShr; shrinks && s.bounds(x, 1).UMin > 0 {
			return ssa.PredLT
		}
		return atMost
	case ssa.OpSub:
		if is(0) && s.env.Flags(result)&ssa.FlagNUW != 0 {
			return atMost
		}
	}
	return ssa.PredOutcomes
}

// compareSums compares a + m with a + n.
func (s *Simplifier) compareSums(o *outcomes, x, y *ssa.Value) {
	a, m := s.plusConstant(x)
	b, n := s.plusConstant(y)
	if a != b {
		return
	}
	flags := ssa.FlagNSW | ssa.FlagNUW
	for _, sum := range [...]*ssa.Value{x, y} {
		if sum != a {
			flags &= s.env.Flags(sum)
		}
	}
	p, q := exactly(m, x.Type), exactly(n, x.Type)
	if m != n {
		o.require(ssa.PredNE)
	}
	if flags&ssa.FlagNUW != 0 {
		o.require(between(m, m, n, n))
	}
	if flags&ssa.FlagNSW != 0 {
		o.require(between(p.SMin, p.SMin, q.SMin, q.SMin) | ssa.PredSigned)
	}
}

func (s *Simplifier) comparePointers(o *outcomes, x, y *ssa.Value) {
	if y.IsZero() {
		o.require(ssa.PredGT | ssa.PredEQ)
		if s.neverNull(x, 0) {
			o.require(ssa.PredNE)
		}
		return
	}
	gap, related, inside := s.distance(x, y)
	switch {
	case related && inside: // no object wraps round the end of memory
		o.require(between(gap, gap, 0, 0))
	case related && gap == 0:
		o.require(ssa.PredEQ)
	case related, s.insideOwnObject(x) && s.insideOwnObject(y):
		o.require(ssa.PredNE)
	}
}

// insideOwnObject reports whether v points at a byte of a global variable whose address no other shares.
func (s *Simplifier) insideOwnObject(v *ssa.Value) bool {
	if !v.IsConst(ssa.ConstAddress) {
		return false
	}
	g := v.Const.Global
	return g.Kind == ssa.GlobalVariable && g.Defined && !g.Replaceable && !g.Mergeable && v.Const.Offset >= 0 && v.Const.Offset < g.Type.Size
}

// stripOffsets splits a pointer into another and a constant number of bytes. inside says that every step was inbounds.
func (s *Simplifier) stripOffsets(v *ssa.Value) (base *ssa.Value, offset int64, inside bool) {
	inside = true
	for range 6 {
		step, ok := int64(0), v.Op == ssa.OpBitCast
		if v.Op == ssa.OpGEP {
			step, ok = s.constantOffset(v)
		}
		if !ok || v.Operand(0).Type.Kind != ssa.PointerType {
			break
		}
		inside = inside && (v.Op != ssa.OpGEP || s.env.Flags(v)&ssa.FlagInBounds != 0) && step == int64(int32(step))
		v, offset = s.operand(v, 0), offset+step
	}
	return v, offset, inside
}

func (s *Simplifier) constantOffset(gep *ssa.Value) (offset int64, ok bool) {
	walk := ssa.NewIndexWalk(gep.Elem)
	for i := 1; i < gep.NumOperands(); i++ {
		index := s.operand(gep, i)
		_, constant := index.Int()
		stride, fixed, ok := walk.Step(index.Const)
		if !ok || !constant {
			return 0, false
		}
		offset += stride*index.Const.Signed() + fixed
	}
	return offset, true
}

// distance returns p - q if the two pointers are related by being constant offsets from one.
// inside says that they are then in one object.
func (s *Simplifier) distance(p, q *ssa.Value) (gap int64, related, inside bool) {
	if p.Type.Kind != ssa.PointerType || q.Type.Kind != ssa.PointerType {
		return 0, false, false
	}
	a, m, pInside := s.stripOffsets(p)
	b, n, qInside := s.stripOffsets(q)
	related = a == b && (a.Const == nil || !a.Const.Undefined)
	inside = related && pInside && qInside
	if a.IsConst(ssa.ConstAddress) && b.IsConst(ssa.ConstAddress) && a.Const.Global == b.Const.Global {
		related, m, n = true, m+a.Const.Offset, n+b.Const.Offset
	}
	width := s.f.Module.Layout.IndexBits(p.Type)
	gap = ssa.SignExtend(uint64(m-n), width)
	return gap, related && width <= 64, inside && gap == m-n
}

func (s *Simplifier) neverNull(v *ssa.Value, depth int) bool {
	s.relations = s.env.Relations(v, s.relations[:0])
	for _, r := range s.relations {
		if r.Other.IsZero() && r.Pred&ssa.PredEQ == 0 {
			return true
		}
	}
	reserved := s.f.ReservesNull(v.Type)
	promised := func(a *ssa.Attrs) bool { return a.Has(ssa.AttrNonNull) || a.Dereferenceable > 0 && reserved }
	switch v.Op {
	case ssa.OpAlloca:
		return reserved
	case ssa.OpConst:
		c := v.Const
		return reserved && c.Kind == ssa.ConstAddress && !c.Global.MayBeNull && c.Global.Kind != ssa.GlobalAlias &&
			(c.Offset == 0 || c.Offset > 0 && c.Offset <= c.Global.Type.Size)
	case ssa.OpParam:
		return promised(s.f.ParamAttrs(v))
	case ssa.OpLoad:
		return v.Has(ssa.MDNonNull) && v.Has(ssa.MDNoUndef)
	case ssa.OpBitCast, ssa.OpGEP:
		stays := v.Op == ssa.OpBitCast || reserved && s.env.Flags(v)&ssa.FlagInBounds != 0
		return stays && depth < maxDepth && v.Operand(0).Type.Kind == ssa.PointerType && s.neverNull(s.operand(v, 0), depth+1)
	}
	return v.Call != nil && !v.IsRepeatable() && promised(&v.Call.Result)
}

func (s *Simplifier) floatCompare(e *Expr) *ssa.Value {
	if e.Type.Kind == ssa.VectorType {
		return nil
	}
	x, y, pred := e.Args[0], e.Args[1], e.Pred
	if x.Const != nil {
		x, y, pred = y, x, pred.Swapped()
	}
	possible := ssa.PredOutcomes | ssa.PredUnordered
	if x == y {
		possible = ssa.PredEQ | ssa.PredUnordered
	}
	s.relations = s.env.Relations(x, s.relations[:0])
	for _, r := range s.relations {
		if r.Other == y {
			possible &= r.Pred
		}
	}
	if possible&pred == 0 || possible&^pred == 0 {
		return s.f.Bool(possible&pred != 0)
	}
	return nil
}
