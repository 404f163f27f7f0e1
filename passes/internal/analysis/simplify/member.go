package simplify

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// maxInserts bounds the chains of insertvalue that are searched.
const maxInserts = 16

// member simplifies the operations on parts of aggregates and vectors.
func (s *Simplifier) member(e *Expr) *ssa.Value {
	switch e.Op {
	case ssa.OpExtractValue:
		return s.field(e.Args[0], e.Indices)
	case ssa.OpInsertValue:
		return s.rebuilt(e)
	case ssa.OpExtractElement:
		return s.element(e.Args[0], e.Args[1])
	case ssa.OpShuffleVector:
		return s.shuffle(e)
	case ssa.OpInsertElement:
		vector, x := e.Args[0], e.Args[1]
		if x.Op == ssa.OpExtractElement && s.Operand(x, 0) == vector && s.Operand(x, 1) == e.Args[2] || x.IsConst(ssa.ConstPoison) {
			return vector
		}
		if i, ok := e.Args[2].Int(); ok {
			return s.withMember(vector, i, x)
		}
	}
	return nil
}

func (s *Simplifier) field(of *ssa.Value, indices []uint64) *ssa.Value {
	for range maxInserts {
		switch {
		case len(indices) == 0 || of == nil:
			return of
		case of.Const != nil:
			of, indices = s.F.Member(of.Const, indices[0]), indices[1:]
		case of.Op != ssa.OpInsertValue:
			return nil
		default:
			n := min(len(indices), len(of.Indices))
			switch {
			case !slices.Equal(indices[:n], of.Indices[:n]):
				of = s.Operand(of, 0)
			case n < len(of.Indices):
				return nil
			default:
				of, indices = s.Operand(of, 1), indices[n:]
			}
		}
	}
	return nil
}

// rebuilt simplifies an insertvalue that puts an aggregate back together from its own fields.
func (s *Simplifier) rebuilt(e *Expr) *ssa.Value {
	into, x := e.Args[0], e.Args[1]
	switch {
	case x.IsConst(ssa.ConstPoison):
		return into
	case len(e.Indices) != 1:
		return nil
	case x.Op != ssa.OpExtractValue || !slices.Equal(x.Indices, e.Indices):
		return s.withMember(into, e.Indices[0], x)
	}
	whole := s.Operand(x, 0)
	if whole == into {
		return whole
	}
	if whole.Type != e.Type || e.Type.Member(maxInserts) != nil {
		return nil
	}
	for i := uint64(0); e.Type.Member(i) != nil; i++ {
		if i == e.Indices[0] {
			continue
		}
		part := s.field(into, []uint64{i})
		if part == nil || part.Op != ssa.OpExtractValue || len(part.Indices) != 1 || part.Indices[0] != i || s.Operand(part, 0) != whole {
			return nil
		}
	}
	return whole
}

// withMember folds the insertion of a constant into a small constant.
func (s *Simplifier) withMember(whole *ssa.Value, index uint64, x *ssa.Value) *ssa.Value {
	t := whole.Type
	if whole.Const == nil || x.Const == nil || t.Scalable || t.Member(maxInserts) != nil || t.Member(index) != x.Type {
		return nil
	}
	var members []*ssa.Value
	for i := uint64(0); t.Member(i) != nil; i++ {
		members = append(members, s.F.Member(whole.Const, i))
		if members[i] == nil {
			return nil
		}
	}
	members[index] = x
	return s.F.Aggregate(t, members)
}
