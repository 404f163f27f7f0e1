package simplify

import "github.com/llopt/llopt/llirext"

// outcomes is the ways in which two integers may yet compare, read as unsigned and as signed.
type outcomes struct{ unsigned, signed llirext.Pred }

// require keeps the outcomes that agree with a predicate.
func (o *outcomes) require(pred llirext.Pred) {
	allowed := pred & llirext.Outcomes
	if pred&llirext.Signed != 0 {
		o.signed &= allowed
	} else {
		o.unsigned &= allowed
	}
	// Whether they are equal does not depend on how they are read.
	if o.signed&o.unsigned&llirext.EQ == 0 {
		o.signed, o.unsigned = o.signed&^llirext.EQ, o.unsigned&^llirext.EQ
	} else if o.signed == llirext.EQ || o.unsigned == llirext.EQ {
		o.signed, o.unsigned = llirext.EQ, llirext.EQ
	}
}

func (o *outcomes) decide(pred llirext.Pred) (holds, known bool) {
	possible := o.unsigned
	if pred&llirext.Signed != 0 {
		possible = o.signed
	}
	return possible&pred != 0, possible&pred == 0 || possible&^pred == 0
}

func between[T int64 | uint64](xmin, xmax, ymin, ymax T) (possible llirext.Pred) {
	if xmin < ymax {
		possible |= llirext.LT
	}
	if xmax > ymin {
		possible |= llirext.GT
	}
	if xmin <= ymax && ymin <= xmax {
		possible |= llirext.EQ
	}
	return possible
}

func (s *Simplifier) compare(pred llirext.Pred, x, y *llirext.Value, result *llirext.Type) *llirext.Value {
	if result.Kind == llirext.VectorType {
		if x == y && pred&llirext.EQ == 0 {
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
		a, b, o := exactly(m, x.Type), exactly(n, x.Type), outcomes{llirext.Outcomes, llirext.Outcomes}
		o.compare(a, b)
		holds, _ := o.decide(pred)
		return holds
	}
	switch whenYes, whenNo := holds(yes), holds(no); {
	case whenYes == whenNo:
		return s.f.Bool(whenYes)
	case whenYes:
		return cond
	case cond.Op == llirext.OpXor && isAllOnes(s.operand(cond, 1)):
		return s.operand(cond, 0)
	}
	return nil
}

// asChoice returns the condition of a value that is one constant when it holds and another when not.
func (s *Simplifier) asChoice(v *llirext.Value) (cond *llirext.Value, yes, no uint64) {
	switch boolean := s.f.Module.Types.Bool; {
	case v.Type == boolean:
		return v, 1, 0
	case v.Op == llirext.OpZExt && v.Operand(0).Type == boolean:
		return s.operand(v, 0), 1, 0
	case v.Op == llirext.OpSExt && v.Operand(0).Type == boolean:
		return s.operand(v, 0), v.Type.Mask(), 0
	case v.Op == llirext.OpSelect:
		yes, ok := s.operand(v, 1).Int()
		if no, also := s.operand(v, 2).Int(); ok && also {
			return s.operand(v, 0), yes, no
		}
	}
	return nil, 0, 0
}

func (o *outcomes) compare(a, b bounds) {
	o.require(between(a.umin, a.umax, b.umin, b.umax))
	o.require(between(a.smin, a.smax, b.smin, b.smax) | llirext.Signed)
	if a.zero&b.one|a.one&b.zero != 0 {
		o.require(llirext.NE)
	}
}

// decide works out a compare of scalars. A constant is on the right.
func (s *Simplifier) decide(pred llirext.Pred, x, y *llirext.Value) (holds, known bool) {
	o := outcomes{llirext.Outcomes, llirext.Outcomes}
	if x == y {
		o.require(llirext.EQ)
	}
	s.relations = s.env.Relations(x, s.relations[:0])
	for _, r := range s.relations {
		if r.Other == y {
			o.require(r.Pred)
		}
	}
	if holds, known = o.decide(pred); known {
		return holds, true
	}
	switch {
	case x.Type.IsInt():
		o.compare(s.bounds(x, 0), s.bounds(y, 1))
		s.compareSums(&o, x, y)
	case x.Type.Kind == llirext.PointerType:
		s.comparePointers(&o, x, y)
	}
	return o.decide(pred)
}

// compareSums compares a + m with a + n.
func (s *Simplifier) compareSums(o *outcomes, x, y *llirext.Value) {
	a, m := s.plusConstant(x)
	b, n := s.plusConstant(y)
	if a != b {
		return
	}
	flags := llirext.NSW | llirext.NUW
	for _, sum := range [...]*llirext.Value{x, y} {
		if sum != a {
			flags &= s.env.Flags(sum)
		}
	}
	p, q := exactly(m, x.Type), exactly(n, x.Type)
	if m != n {
		o.require(llirext.NE)
	}
	if flags&llirext.NUW != 0 {
		o.require(between(m, m, n, n))
	}
	if flags&llirext.NSW != 0 {
		o.require(between(p.smin, p.smin, q.smin, q.smin) | llirext.Signed)
	}
}

func (s *Simplifier) comparePointers(o *outcomes, x, y *llirext.Value) {
	if y.IsZero() {
		if o.require(llirext.GT | llirext.EQ); s.neverNull(x, 0) {
			o.require(llirext.NE)
		}
		return
	}
	gap, related, inside := s.distance(x, y)
	switch {
	case related && inside: // no object wraps round the end of memory
		o.require(between(gap, gap, 0, 0))
	case related && gap == 0:
		o.require(llirext.EQ)
	case related, s.insideOwnObject(x) && s.insideOwnObject(y):
		o.require(llirext.NE)
	}
}

// insideOwnObject reports whether v points at a byte of a global variable whose address no other shares.
func (s *Simplifier) insideOwnObject(v *llirext.Value) bool {
	if !v.IsConst(llirext.ConstAddress) {
		return false
	}
	g := v.Const.Global
	return g.Kind == llirext.Variable && g.Defined && !g.Replaceable && !g.Mergeable && v.Const.Offset >= 0 && v.Const.Offset < g.Type.Size
}

// stripOffsets splits a pointer into another and a constant number of bytes. inside says that every step was inbounds.
func (s *Simplifier) stripOffsets(v *llirext.Value) (base *llirext.Value, offset int64, inside bool) {
	inside = true
	for range 6 {
		step, ok := int64(0), v.Op == llirext.OpBitCast
		if v.Op == llirext.OpGEP {
			step, ok = s.constantOffset(v)
		}
		if !ok || v.Operand(0).Type.Kind != llirext.PointerType {
			break
		}
		inside = inside && (v.Op != llirext.OpGEP || s.env.Flags(v)&llirext.InBounds != 0) && step == int64(int32(step))
		v, offset = s.operand(v, 0), offset+step
	}
	return v, offset, inside
}

func (s *Simplifier) constantOffset(gep *llirext.Value) (offset int64, ok bool) {
	walk := llirext.NewIndexWalk(gep.Elem)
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
func (s *Simplifier) distance(p, q *llirext.Value) (gap int64, related, inside bool) {
	if p.Type.Kind != llirext.PointerType || q.Type.Kind != llirext.PointerType {
		return 0, false, false
	}
	a, m, pInside := s.stripOffsets(p)
	b, n, qInside := s.stripOffsets(q)
	related = a == b && (a.Const == nil || !a.Const.Undefined)
	inside = related && pInside && qInside
	if a.IsConst(llirext.ConstAddress) && b.IsConst(llirext.ConstAddress) && a.Const.Global == b.Const.Global {
		related, m, n = true, m+a.Const.Offset, n+b.Const.Offset
	}
	width := s.f.Module.Layout.IndexBits(p.Type)
	gap = llirext.SignExtend(uint64(m-n), width)
	return gap, related && width <= 64, inside && gap == m-n
}

func (s *Simplifier) neverNull(v *llirext.Value, depth int) bool {
	s.relations = s.env.Relations(v, s.relations[:0])
	for _, r := range s.relations {
		if r.Other.IsZero() && r.Pred&llirext.EQ == 0 {
			return true
		}
	}
	// Elsewhere than in address space 0, an object may lie at null.
	reserved := v.Type.AddrSpace == 0 && !s.f.Attrs.Has(llirext.NullIsValid)
	promised := func(a *llirext.Attrs) bool { return a.Has(llirext.NonNull) || a.Dereferenceable > 0 && reserved }
	switch v.Op {
	case llirext.OpAlloca:
		return reserved
	case llirext.OpConst:
		c := v.Const
		return reserved && c.Kind == llirext.ConstAddress && !c.Global.MayBeNull && c.Global.Kind != llirext.Alias &&
			(c.Offset == 0 || c.Offset > 0 && c.Offset <= c.Global.Type.Size)
	case llirext.OpParam:
		return promised(s.f.ParamAttrs(v))
	case llirext.OpLoad:
		return v.Has(llirext.MDNonNull) && v.Has(llirext.MDNoUndef)
	case llirext.OpBitCast, llirext.OpGEP:
		stays := v.Op == llirext.OpBitCast || reserved && s.env.Flags(v)&llirext.InBounds != 0
		return stays && depth < maxDepth && v.Operand(0).Type.Kind == llirext.PointerType && s.neverNull(s.operand(v, 0), depth+1)
	}
	return v.Call != nil && !v.IsRepeatable() && promised(&v.Call.Result)
}

func (s *Simplifier) floatCompare(e *Expr) *llirext.Value {
	if e.Type.Kind == llirext.VectorType {
		return nil
	}
	x, y, pred := e.Args[0], e.Args[1], e.Pred
	if x.Const != nil {
		x, y, pred = y, x, pred.Swapped()
	}
	possible := llirext.Outcomes | llirext.Unordered
	if x == y {
		possible = llirext.EQ | llirext.Unordered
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
