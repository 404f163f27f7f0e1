package simplify

import "github.com/llopt/llopt/llirext/ssa"

// Lane is one lane of a vector or, if Index is [Scalar], a value that a lane holds. The zero Lane is none.
type Lane struct {
	Of    *ssa.Value
	Index int64
}

// Scalar is the index of a [Lane] that is a value of its own.
const Scalar = -1

// IsPoison reports whether the lane is known to be poison.
func (l Lane) IsPoison() bool { return l.Of != nil && l.Of.IsConst(ssa.ConstPoison) }

// HasFewLanes reports whether a type is a vector that may be taken apart lane by lane.
func HasFewLanes(t *ssa.Type) bool {
	return t.Kind == ssa.VectorType && !t.Scalable && t.Len <= maxLanes
}

// HasIntLanes reports whether a type is an integer of at most 64 bits, or a vector of a few such.
func HasIntLanes(t *ssa.Type) bool { return t.IsInt() || HasFewLanes(t) && t.Elem.IsInt() }

// LaneAt returns the lane that an index picks, if that is a constant within the vector.
func LaneAt(vector, index *ssa.Value) Lane {
	i, constant := index.Int()
	if !constant || i >= uint64(vector.Type.Len) {
		return Lane{}
	}
	return Lane{vector, int64(i)}
}

// Source returns what a lane is a copy of, one step back, or none.
func (s *Simplifier) Source(l Lane) Lane {
	v := l.Of
	switch {
	case l.Index == Scalar:
		if v.Op == ssa.OpExtractElement {
			return LaneAt(s.Operand(v, 0), s.Operand(v, 1))
		}
	case v.Const != nil:
		return Lane{s.F.Member(v.Const, uint64(l.Index)), Scalar}
	case v.Op == ssa.OpShuffleVector:
		return s.picked(s.Operand(v, 0), s.Operand(v, 1), v.Operand(2), l.Index)
	case v.Op == ssa.OpInsertElement:
		written := LaneAt(v, s.Operand(v, 2))
		if written == l {
			return Lane{s.Operand(v, 1), Scalar}
		}
		if written.Of != nil {
			return Lane{s.Operand(v, 0), l.Index}
		}
	}
	return Lane{}
}

// releasePoisonMask is the first in which undef or poison in a shuffle's mask gives poison. Before, it gives undef.
const releasePoisonMask = 17

// picked returns what a shuffle puts in its lane i, or none.
func (s *Simplifier) picked(x, y, mask *ssa.Value, i int64) Lane {
	if mask.Const == nil {
		return Lane{}
	}
	pick := s.F.Member(mask.Const, uint64(i))
	switch {
	case pick == nil:
		return Lane{}
	case pick.Const.Undefined && s.F.Module.Release < releasePoisonMask:
		return Lane{s.F.Undef(x.Type.Elem), Scalar}
	case pick.Const.Undefined:
		return Lane{s.F.Poison(x.Type.Elem), Scalar}
	}
	n, constant := pick.Int()
	switch length := x.Type.Len; {
	case !constant || x.Type.Scalable || int64(n) >= 2*length:
		return Lane{}
	case int64(n) >= length:
		return Lane{y, int64(n) - length}
	}
	return Lane{x, int64(n)}
}

// trace follows a lane back to the first of its sources, or itself, that is wanted. It returns none if there is no such.
func (s *Simplifier) trace(l Lane, wanted func(Lane) bool) Lane {
	for range maxLanes {
		if l.Of == nil || wanted(l) {
			return l
		}
		l = s.Source(l)
	}
	return Lane{}
}

func isScalar(l Lane) bool { return l.Index == Scalar }

// element simplifies an extractelement.
func (s *Simplifier) element(of, index *ssa.Value) *ssa.Value {
	if of.Op == ssa.OpInsertElement && s.Operand(of, 2) == index {
		return s.Operand(of, 1)
	}
	if x := s.repeated(of); x != nil {
		return x
	}
	return s.trace(LaneAt(of, index), isScalar).Of
}

// repeated returns the value that a vector has in every lane, if it is a splat in the usual form.
func (s *Simplifier) repeated(v *ssa.Value) *ssa.Value {
	if v.Const != nil {
		if c := v.Const.Repeated(); c != v.Const {
			return s.F.Const(c)
		}
	}
	if v.Op != ssa.OpShuffleVector || !v.Operand(2).IsZero() {
		return nil
	}
	if first := s.Operand(v, 0); first.Op == ssa.OpInsertElement && s.Operand(first, 2).IsZero() {
		return s.Operand(first, 1)
	}
	return nil
}

// shuffle simplifies a shufflevector that yields a constant, or puts the lanes of some vector back in their places.
func (s *Simplifier) shuffle(e *Expr) *ssa.Value {
	if !HasFewLanes(e.Type) {
		return nil
	}
	s.lanes = s.lanes[:0]
	for i := range e.Type.Len {
		s.lanes = append(s.lanes, s.picked(e.Args[0], e.Args[1], e.Args[2], i))
	}
	if v := s.constantOf(e.Type, s.lanes); v != nil {
		return v
	}
	for i, l := range s.lanes {
		if s.trace(l, Lane.IsPoison).Of != nil {
			continue
		}
		isWhole := func(l Lane) bool { return l.Index == int64(i) && l.Of.Type == e.Type && s.spellOut(s.lanes, l.Of) }
		return s.trace(l, isWhole).Of
	}
	return nil
}

// spellOut reports whether each of some lanes is poison, or a copy of that lane of a vector.
func (s *Simplifier) spellOut(lanes []Lane, vector *ssa.Value) bool {
	for i, l := range lanes {
		fits := func(l Lane) bool { return l == Lane{vector, int64(i)} || l.IsPoison() }
		if s.trace(l, fits).Of == nil {
			return false
		}
	}
	return true
}

// constantOf returns the vector of some lanes, if they are all constants.
func (s *Simplifier) constantOf(t *ssa.Type, lanes []Lane) *ssa.Value {
	var members []*ssa.Value
	for _, l := range lanes {
		x := s.trace(l, func(l Lane) bool { return isScalar(l) && l.Of.Const != nil }).Of
		if x == nil || x.Type != t.Elem {
			return nil
		}
		members = append(members, x)
	}
	return s.F.Aggregate(t, members)
}

// blend folds a select among the lanes of two constants.
func (s *Simplifier) blend(cond, yes, no *ssa.Value) *ssa.Value {
	if !HasFewLanes(cond.Type) || yes.Const == nil || no.Const == nil {
		return nil
	}
	s.lanes = s.lanes[:0]
	for i := range cond.Type.Len {
		switch bit := s.F.Member(cond.Const, uint64(i)); {
		case bit == nil || !bit.IsConst(ssa.ConstInt):
			return nil
		case bit.IsZero():
			s.lanes = append(s.lanes, Lane{no, i})
		default:
			s.lanes = append(s.lanes, Lane{yes, i})
		}
	}
	return s.constantOf(yes.Type, s.lanes)
}
