package unroll

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/evaluate"
)

// simulation runs a loop on what is known before it. That tells how many trips it makes at most, whatever
// the form of its counter, and how large it would be once it is unrolled and folded.
type simulation struct {
	// trips, size and decisions are the results.
	trips, size int
	decisions   []decision

	ed       *edit.Editor
	loop     *cfg.Loop
	values   evaluate.Evaluator // for the present trip
	ways     []int              // by index in the loop: the edge that the block takes, anyWay or noWay
	incoming []evaluate.Known
}

// decision says which edge a block of the loop takes in one trip.
type decision struct{ trip, block, way int }

// anyWay stands for a branch that is not decided, and noWay for a block that does not run.
const anyWay, noWay = -1, -2

// branchWeight discourages copying branches, which take more bytes and leave less to fold.
const branchWeight = 4

// copiesPerSize bounds the instructions that are copied, for each that may remain.
const copiesPerSize = 8

// simulate reports whether the loop is sure to end before its unrolled size passes a limit.
func (s *simulation) simulate(ed *edit.Editor, loop *cfg.Loop, limit int) bool {
	s.ed, s.loop, s.trips, s.size, s.decisions = ed, loop, 0, 0, s.decisions[:0]
	s.ways, s.values.Symbolic = slab.Zeroed(s.ways, len(loop.Blocks)), true
	s.values.Start(ed.Func, ed.Func, nil)
	side, back := loop.Sides()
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

// fixed returns what a value is, if that is the same in the next trip: an invariant plus a constant.
func (s *simulation) fixed(v *ssa.Value) (evaluate.Known, bool) {
	k := s.values.Lookup(v)
	return k, s.loop.IsInvariant(k.Base) && (k.Base.Const == nil || !k.Base.Const.Undefined)
}

// enter gives the header's phis their values, all at once.
func (s *simulation) enter(side int) {
	s.incoming = s.incoming[:0]
	for phi := range s.loop.Header.Phis() {
		k, ok := s.fixed(phi.Operand(side))
		if !ok {
			k = evaluate.Known{Base: phi}
		}
		s.incoming = append(s.incoming, k)
	}
	phi := s.loop.Header.First()
	for _, k := range s.incoming {
		s.values.Bind(phi, k)
		phi = phi.Next()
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
		if v.Op == ssa.OpPhi && i > 0 {
			s.values.Bind(v, s.merge(v))
		} else if v.Op != ssa.OpPhi && !s.values.Execute(v) && !s.isFree(v) {
			s.size += s.ed.Target().Size(v)
		}
	}
	s.values.Execute(b.Term())
	s.ways[i] = s.values.Taken(b)
	if s.ways[i] != anyWay {
		s.decisions = append(s.decisions, decision{s.trips, i, s.ways[i]})
	} else {
		s.size += branchWeight * s.ed.Target().Size(b.Term())
	}
	return true
}

// merge returns what a phi is, if all edges that may be taken bring the same invariant.
func (s *simulation) merge(phi *ssa.Value) (k evaluate.Known) {
	for i, in := range phi.Block.Preds {
		if !s.runs(in) {
			continue
		}
		input, ok := s.fixed(phi.Operand(i))
		k.Refined = k.Refined || input.Refined
		input.Refined = k.Refined
		if !ok || k.Base != nil && k != input {
			return evaluate.Known{Base: phi}
		}
		k = input
	}
	return k
}

// isFree reports whether an instruction that does not fold will go all the same: it is an offset from an
// invariant, or a plain access to a fixed place in a stack slot or a constant.
func (s *simulation) isFree(v *ssa.Value) bool {
	if v.Op != ssa.OpLoad && v.Op != ssa.OpStore {
		_, ok := s.fixed(v)
		return ok
	}
	k, ok := s.fixed(v.Address())
	return ok && v.IsSimple() && (k.Base.Op == ssa.OpAlloca || k.Base.IsConst(ssa.ConstAddress) && k.Base.Const.Global.Constant)
}
