package loopvectorize

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// emitter makes one vector loop. It makes the accesses in their order, and every other value when it is first needed.
type emitter struct {
	*plan
	lanes int
	from  station
	// end is how many iterations are done when it ends, and iteration how many are at the top of its body.
	end, iteration *ssa.Value

	preheader, header, latch, after *ssa.Block
	blocks                          map[*ssa.Block]*ssa.Block

	vectors map[vectorKey]*ssa.Value
	scalars map[laneKey]*ssa.Value
	masks   map[*ssa.Block]*ssa.Value
	totals  map[*reduction]*ssa.Value
	// pending gives phis and branches their operands, once all accesses are made.
	pending []func()
}

type vectorKey struct {
	of   *ssa.Value
	bits int64
}

type laneKey struct {
	of   *ssa.Value
	lane int
}

func newEmitter(p *plan, lanes int, from station, end *ssa.Value) *emitter {
	return &emitter{
		plan: p, lanes: lanes, from: from, end: end, blocks: map[*ssa.Block]*ssa.Block{}, masks: map[*ssa.Block]*ssa.Value{},
		vectors: map[vectorKey]*ssa.Value{}, scalars: map[laneKey]*ssa.Value{}, totals: map[*reduction]*ssa.Value{},
	}
}

// in returns a builder for the end of a block.
func (e *emitter) in(b *ssa.Block) widen.Builder { return widen.Before(e.ed.Func, b.Term()) }

// placeOf returns the block that computes a value of the original loop, or an invariant.
func (e *emitter) placeOf(v *ssa.Value) *ssa.Block {
	switch n := e.nodeOf[v]; {
	case n == nil:
		return e.preheader
	case n.isSerial:
		return e.latch
	}
	return e.blocks[v.Block]
}

func (e *emitter) at(v *ssa.Value) widen.Builder { return e.in(e.placeOf(v)) }

// carry makes a phi of the vector loop's header.
func (e *emitter) carry(start *ssa.Value, next func() *ssa.Value) *ssa.Value {
	phi := e.ed.InsertPhi(e.header, start.Type, e.header.Term())
	e.ed.SetOperand(phi, 1-e.backEdge(), start)
	e.pending = append(e.pending, func() {
		x := next()
		e.ed.SetOperand(phi, e.backEdge(), e.in(e.latch).Cast(ssa.OpBitCast, x, phi.Type))
	})
	return phi
}

// startOf returns what a phi of the header has when the vector loop starts.
func (e *emitter) startOf(phi *node) *ssa.Value { return e.from.state[1+phi.order] }

// copyPhi makes a phi like one in a block that is kept, of what convert gives for each input.
func (e *emitter) copyPhi(v *ssa.Value, t *ssa.Type, convert func(*ssa.Value) *ssa.Value) *ssa.Value {
	phi := e.ed.InsertPhi(e.blocks[v.Block], t, v)
	e.pending = append(e.pending, func() {
		for i, in := range phi.Block.Preds {
			original := slices.IndexFunc(v.Block.Preds, func(old ssa.Edge) bool { return e.blocks[old.Block] == in.Block })
			x := convert(v.Operand(original))
			e.ed.SetOperand(phi, i, e.in(in.Block).Cast(ssa.OpBitCast, x, t))
		}
	})
	return phi
}

// lane returns what a value is in one lane.
func (e *emitter) lane(v *ssa.Value, i int) *ssa.Value {
	n := e.nodeOf[v]
	if n == nil {
		return v
	}
	if n.role == uniform {
		i = 0
	}
	key := laneKey{v, i}
	if e.scalars[key] == nil {
		e.scalars[key] = e.makeLane(n, i)
	}
	return e.scalars[key]
}

func (e *emitter) makeLane(n *node, i int) *ssa.Value {
	switch {
	case n.role == induction && i == 0:
		return e.carry(e.startOf(n), func() *ssa.Value { return e.stepped(e.in(e.latch), n, e.lane(n.Value, 0), e.lanes) })
	case n.role == induction:
		return e.stepped(e.in(e.header), n, e.lane(n.Value, 0), i)
	case !isCopied(n):
		vector := e.whole(n.Value)
		return e.at(n.Value).Lane(vector, i)
	case e.isCarried(n.Value) && i == 0:
		return e.carry(e.startOf(n), func() *ssa.Value { return e.lane(n.Operand(e.back), e.lanes-1) })
	case e.isCarried(n.Value):
		return e.lane(n.Operand(e.back), i-1)
	case n.Op == ssa.OpPhi:
		return e.copyPhi(n.Value, n.Type, func(x *ssa.Value) *ssa.Value { return e.lane(x, i) })
	}
	operands := n.Operands()
	for j, x := range operands {
		operands[j] = e.lane(x, i)
	}
	scalar := e.ed.InsertCopy(n.Value, e.placeOf(n.Value).Term(), operands)
	e.ed.SetLoc(scalar, n.Loc)
	return scalar
}

// lastLane returns what a value was in the last iteration, for the code after the vector loop.
func (e *emitter) lastLane(v *ssa.Value) *ssa.Value {
	if n := e.nodeOf[v]; n == nil || isCopied(n) || e.scalars[laneKey{v, e.lanes - 1}] != nil {
		return e.lane(v, e.lanes-1)
	}
	vector := e.whole(v)
	return e.in(e.after).Lane(vector, e.lanes-1)
}

// times returns a multiple of the step of an induction or an access.
func (e *emitter) times(n *node, count int) *ssa.Value {
	step := e.steps[n]
	if amount, constant := step.Int(); constant {
		return e.ed.Number(step.Type, amount*uint64(count)&step.Type.Mask())
	}
	return e.in(e.preheader).Binary(ssa.OpMul, 0, step, e.ed.Number(step.Type, uint64(count)&step.Type.Mask()))
}

// stepped returns an integer or a pointer, some of a node's steps further on.
func (e *emitter) stepped(b widen.Builder, n *node, from *ssa.Value, count int) *ssa.Value {
	switch {
	case count == 0:
		return from
	case from.Type.Kind == ssa.IntType:
		return b.Binary(ssa.OpAdd, 0, from, e.times(n, count))
	}
	return b.Pointer(b.GEP(0, e.ed.Module.Types.I8, from, e.times(n, count)), from.Type)
}

// whole returns the vector of a value, in its own type.
func (e *emitter) whole(v *ssa.Value) *ssa.Value { return e.vector(v, v.Type.Bits) }

// vector returns that of a value. An integer is cut to some bits.
func (e *emitter) vector(v *ssa.Value, bits int64) *ssa.Value {
	key := vectorKey{v, bits}
	if e.vectors[key] == nil {
		e.vectors[key] = e.makeVector(v, bits)
	}
	return e.vectors[key]
}

// typeOf returns that of a value, or for an integer the one of some bits.
func (e *emitter) typeOf(v *ssa.Value, bits int64) *ssa.Type {
	if v.Type.Kind == ssa.IntType {
		return e.ed.Module.Types.Int(bits)
	}
	return v.Type
}

// cut truncates a scalar to a type, unless it has that.
func (e *emitter) cut(b widen.Builder, x *ssa.Value, t *ssa.Type) *ssa.Value {
	if n, constant := x.Int(); constant {
		return e.ed.Number(t, n&t.Mask())
	}
	return b.Cast(ssa.OpTrunc, x, t)
}

func (e *emitter) makeVector(v *ssa.Value, bits int64) *ssa.Value {
	n, b, elem := e.nodeOf[v], e.at(v), e.typeOf(v, bits)
	t := b.Type(elem, e.lanes)
	switch {
	case n == nil || n.role == uniform:
		return b.Splat(e.cut(b, e.lane(v, 0), elem), e.lanes)
	case n.role == induction:
		return e.counter(n, elem)
	case isResize(n):
		x := n.Operand(0)
		return b.For(v).Cast(n.Op, e.vector(x, min(bits, x.Type.Bits)), t)
	case bits != resultBits(n):
		return b.For(v).Resize(n.extend, e.vector(v, resultBits(n)), t)
	case n.role == replicated:
		return b.Gather(e.allLanes(v))
	case n.role == reducing:
		return e.carry(n.reduction.start(e.in(e.preheader), e.firstTotal(n.reduction), e.lanes), func() *ssa.Value { return e.whole(n.Operand(e.back)) })
	case n.role == delayed:
		now := e.whole(n.Operand(e.back))
		before := e.carry(e.in(e.preheader).WithLane(e.ed.Poison(t), e.lanes-1, e.startOf(n)), func() *ssa.Value { return now })
		return b.Shuffle(before, now, e.lanes, func(i int) int { return e.lanes - 1 + i })
	case e.isBlend(v):
		return e.blend(n)
	case n.Op == ssa.OpPhi:
		return e.copyPhi(v, t, e.whole)
	case n.Op == ssa.OpLoad: // it is scattered, since any other has its vector
		return b.Gather(e.allLanes(v))
	}
	return e.widen(n, t)
}

func (e *emitter) allLanes(v *ssa.Value) []*ssa.Value {
	all := make([]*ssa.Value, e.lanes)
	for i := range all {
		all[i] = e.lane(v, i)
	}
	return all
}

// counter returns the vector of an induction.
func (e *emitter) counter(n *node, elem *ssa.Type) *ssa.Value {
	b, before, offsets := e.in(e.header), e.in(e.preheader), make([]*ssa.Value, e.lanes)
	for i := range offsets {
		offsets[i] = e.times(n, i)
		if elem.Kind == ssa.IntType {
			offsets[i] = e.cut(before, offsets[i], elem)
		}
	}
	if elem.Kind == ssa.PointerType {
		return b.Cast(ssa.OpBitCast, b.GEP(0, e.ed.Module.Types.I8, e.lane(n.Value, 0), before.Gather(offsets)), b.Type(elem, e.lanes))
	}
	start := before.Binary(ssa.OpAdd, 0, before.Splat(e.cut(before, e.startOf(n), elem), e.lanes), before.Gather(offsets))
	step := before.Splat(e.cut(before, e.times(n, e.lanes), elem), e.lanes)
	return e.carry(start, func() *ssa.Value { return e.in(e.latch).Binary(ssa.OpAdd, 0, e.vector(n.Value, elem.Bits), step) })
}

func (e *emitter) widen(n *node, t *ssa.Type) *ssa.Value {
	operands, flags := n.Operands(), n.Flags
	for i, x := range operands {
		if !widen.StaysScalar(n.Value, i) {
			operands[i] = e.vector(x, operandBits(n, i))
		}
	}
	// The flags do not hold for narrower lanes, for operands whose upper bits are not computed, or for a part of a total.
	if n.Op != ssa.OpGEP {
		flags &= ssa.FlagFastMath
	}
	if n.Is(ssa.IntrinsicAbs) {
		operands[2] = e.ed.Bool(false)
	}
	// A later iteration may replace a total that is poison, but not in the same lane.
	if n.Op == ssa.OpSelect && n.reduction != nil && n.reduction.chosen != nil {
		operands[0] = e.at(n.Value).Freeze(operands[0])
	}
	return e.at(n.Value).Like(n.Value, flags, t, operands...)
}

// firstTotal returns what a reduction starts from.
func (e *emitter) firstTotal(r *reduction) *ssa.Value {
	key := laneKey{r.phi.Value, -1}
	if e.scalars[key] == nil {
		e.scalars[key] = e.startOf(r.phi)
		if r.chosen != nil { // it is compared at the end, though the loop may have replaced it
			e.scalars[key] = e.in(e.preheader).Freeze(e.startOf(r.phi))
		}
	}
	return e.scalars[key]
}

// total returns that of a reduction, after the vector loop.
func (e *emitter) total(r *reduction) *ssa.Value {
	if e.totals[r] == nil {
		e.totals[r] = r.finish(e.in(e.after), e.whole(r.next.Value), e.firstTotal(r))
	}
	return e.totals[r]
}
