package unroll

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// simulation runs a loop on what is known before it. That tells how many trips it makes at most, whatever
// the form of its counter, and how large it would be once it is unrolled and folded.
type simulation struct {
	// trips, size and decisions are the results.
	trips, size int
	decisions   []decision

	ed       *edit.Editor
	loop     *cfg.Loop
	values   []known // by value ID, for the present trip
	ways     []int   // by index in the loop: the edge that the block takes, anyWay or noWay
	incoming []known
	args     []*ssa.Value
	simplify simplify.Simplifier
}

// decision says which edge a block of the loop takes in one trip.
type decision struct{ trip, block, way int }

const anyWay, noWay = -1, -2

// known is a constant, or an invariant plus an offset. If base is nil, nothing is known.
type known struct {
	base   *ssa.Value
	offset int64
	// strays is set if a pointer may have left the object of its base.
	strays bool
}

// branchWeight discourages copying branches, which take more bytes and leave less to fold.
const branchWeight = 4

// copiesPerSize bounds the instructions that are copied, for each that may remain.
const copiesPerSize = 8

// simulate reports whether the loop is sure to end before its unrolled size passes a limit.
func (s *simulation) simulate(ed *edit.Editor, loop *cfg.Loop, limit int) bool {
	s.ed, s.loop, s.trips, s.size, s.decisions = ed, loop, 0, 0, s.decisions[:0]
	s.values, s.ways = slab.Extended(s.values, ed.NumValues()), slab.Zeroed(s.ways, len(loop.Blocks))
	s.simplify.Reset(ed.Func, nil)
	side, back := loops.Sides(loop)
	for copies := 0; s.size <= limit && copies <= copiesPerSize*limit; side = back {
		s.enter(side)
		decided := len(s.decisions)
		for i, b := range loop.Blocks {
			if !s.visit(i, b) {
				return false
			}
			for range b.Instructions() {
				copies++
			}
		}
		s.trips++
		if !s.runs(loop.Header.Preds[back]) {
			return s.size <= limit
		}
		if len(s.decisions) == decided {
			return false
		}
	}
	return false
}

// enter gives the header's phis their values, all at once.
func (s *simulation) enter(side int) {
	s.incoming = s.incoming[:0]
	for phi := range s.loop.Header.Phis() {
		s.incoming = append(s.incoming, s.of(phi.Operand(side)))
	}
	phi := s.loop.Header.First()
	for _, k := range s.incoming {
		s.values[phi.ID], phi = k, phi.Next()
	}
}

// runs reports whether an edge, as its target lists it, may be taken in this trip.
func (s *simulation) runs(in ssa.Edge) bool {
	way := s.ways[s.loop.Index(in.Block)]
	return way == anyWay || way == int(in.Index)
}

// visit runs block i of the loop. It fails on a cycle inside the loop.
func (s *simulation) visit(i int, b *ssa.Block) bool {
	s.ways[i] = noWay
	reached := i == 0
	for j := 0; i > 0 && j < len(b.Preds); j++ {
		if from := s.loop.Index(b.Preds[j].Block); from < 0 || from >= i {
			return false
		}
		reached = reached || s.runs(b.Preds[j])
	}
	if !reached {
		return true
	}
	for v := b.First(); v != b.Term(); v = v.Next() {
		if v.Op != ssa.OpPhi {
			s.execute(v)
		} else if i > 0 {
			s.values[v.ID] = s.merge(v)
		}
	}
	term := b.Term()
	s.ways[i], s.values[term.ID] = anyWay, known{}
	if term.Op == ssa.OpCondBr || term.Op == ssa.OpSwitch {
		if taken := b.Taken(s.constant(term.Operand(0))); taken.Block != nil {
			s.ways[i] = int(taken.Block.Preds[taken.Index].Index)
			s.decisions = append(s.decisions, decision{s.trips, i, s.ways[i]})
			return true
		}
	}
	s.size += branchWeight * s.ed.Target().Size(term)
	return true
}

func (s *simulation) merge(phi *ssa.Value) (k known) {
	for i, in := range phi.Block.Preds {
		if !s.runs(in) {
			continue
		}
		input := s.of(phi.Operand(i))
		if input.base == nil || k.base != nil && k != input {
			return known{}
		}
		k = input
	}
	return k
}

func (s *simulation) of(v *ssa.Value) known {
	if !s.loop.IsInvariant(v) {
		return s.values[v.ID]
	}
	if v.Const != nil && v.Const.Undefined {
		return known{}
	}
	k := known{base: v}
	for range 4 {
		base, offset := loops.Offset(k.base)
		if base == k.base || base.Const != nil {
			break
		}
		k = known{base, k.offset + offset, k.strays || k.base.Flags&ssa.FlagInBounds == 0}
	}
	return k
}

// constant returns the constant that v is in this trip, or else v.
func (s *simulation) constant(v *ssa.Value) *ssa.Value {
	if k := s.of(v); k.base != nil && k.base.Const != nil && k.offset == 0 && k.base.Type == v.Type {
		return k.base
	}
	return v
}

func (s *simulation) execute(v *ssa.Value) {
	k, free := s.evaluate(v)
	s.values[v.ID] = k
	if !free {
		s.size += s.ed.Target().Size(v)
	}
}

// evaluate returns what is known of an instruction's result, and whether it will fold away.
func (s *simulation) evaluate(v *ssa.Value) (k known, free bool) {
	if v.Op == ssa.OpLoad || v.Op == ssa.OpStore {
		base := s.of(v.Address()).base
		return known{}, base != nil && v.IsSimple() && (base.Op == ssa.OpAlloca || base.IsConst(ssa.ConstAddress) && base.Const.Global.Constant)
	}
	if !loops.CanFold(v) {
		return known{}, false
	}
	s.args = s.args[:0]
	differs := false
	for i := range v.NumOperands() {
		s.args = append(s.args, s.constant(v.Operand(i)))
		differs = differs || s.args[i] != v.Operand(i)
	}
	if differs {
		expr := simplify.Like(v, s.args)
		if x := s.simplify.Simplify(&expr); x != nil {
			return s.of(x), true
		}
	}
	k = s.symbolic(v)
	return k, k.base != nil
}

// symbolic works out an addition to, or a compare of, offsets from an invariant.
func (s *simulation) symbolic(v *ssa.Value) known {
	x := s.of(v.Operand(0))
	if x.base == nil || v.Type.Kind == ssa.VectorType {
		return known{}
	}
	switch v.Op {
	case ssa.OpBitCast:
		if v.Type.Kind == ssa.PointerType {
			return x
		}
	case ssa.OpGEP:
		if n, ok := loops.GEPOffset(v, func(i int) *ssa.Value { return s.args[i] }); ok {
			return known{x.base, x.offset + n, x.strays || v.Flags&ssa.FlagInBounds == 0}
		}
	case ssa.OpAdd, ssa.OpSub:
		if _, n := loops.Offset(v); n != 0 {
			return known{x.base, x.offset + n, true}
		}
	case ssa.OpICmp:
		return s.compare(v, x, s.of(v.Operand(1)))
	}
	return known{}
}

func (s *simulation) compare(v *ssa.Value, x, y known) known {
	t, gap := v.Operand(0).Type, x.offset-y.offset
	bits := t.Bits
	if t.Kind == ssa.PointerType {
		bits = s.ed.Module.Layout.IndexBits(t)
	}
	isEquality := v.Pred == ssa.PredEQ || v.Pred == ssa.PredNE
	if x.base != y.base || bits <= 0 || bits > 64 || ssa.SignExtend(uint64(gap), bits) != gap ||
		!isEquality && (x.strays || y.strays || v.Pred&ssa.PredSigned != 0) {
		return known{}
	}
	outcome := ssa.PredEQ
	if gap < 0 {
		outcome = ssa.PredLT
	} else if gap > 0 {
		outcome = ssa.PredGT
	}
	return known{base: s.ed.Bool(v.Pred&outcome != 0)}
}
