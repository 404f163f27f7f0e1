package loopvectorize

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/rewrite/widen"
)

// access makes a load or a store for all lanes.
func (e *emitter) access(a *access) {
	switch a.pattern {
	case same:
		address, align := e.firstAddress(a)
		e.scalars[laneKey{a.Value, 0}] = e.at(a.Value).Access(a.Value, widen.CommonTags(a.Value), a.Type, nil, address, align)
	case scattered:
		e.scatter(a)
	case interleaved:
		if a == a.group.at {
			e.interleave(a.group)
		}
	default:
		e.consecutive(a)
	}
}

// firstAddress returns that of the first lane, and its alignment.
func (e *emitter) firstAddress(a *access) (address *ssa.Value, align int64) {
	if !a.Conditional {
		return e.lane(a.Address(), 0), a.Align()
	}
	step, _ := a.Stride()
	b, t := e.at(a.Value), e.ed.Module.Types.Int(a.Form.Bits)
	offset := b.Binary(ssa.OpMul, 0, b.Resize(ssa.OpZExt, e.iteration, t), e.ed.Number(t, uint64(step)&t.Mask()))
	return b.GEP(0, e.ed.Module.Types.I8, a.start, offset), 1
}

// vectorAlignment returns that of each vector of a forward access. Under SSE only an aligned load can be the operand of
// another instruction. The iteration at which a vector starts is a multiple of the lanes.
func (e *emitter) vectorAlignment(a *access) int64 {
	r, _ := a.Form.Along(e.loop)
	align := ssa.AlignAt(a.baseAlign, r.Start.Constant)
	for _, term := range r.Start.Terms {
		align = ssa.AlignAt(align, term.Scale)
	}
	return ssa.AlignAt(align, a.Size()*int64(e.lanes))
}

func (e *emitter) consecutive(a *access) {
	b := e.at(a.Value).For(a.Value)
	address, align := e.firstAddress(a)
	inOrder := func(x *ssa.Value) *ssa.Value { return x }
	if a.pattern == backwards {
		address, inOrder = b.Offset(0, address, -a.Size()*int64(e.lanes-1)), b.Reverse
	} else {
		align = max(align, e.vectorAlignment(a))
	}
	t, tags := b.Type(a.AccessType(), e.lanes), widen.CommonTags(a.Value)
	if a.Conditional {
		tags = nil // they speak only of the lanes that the program accesses
	}
	var x *ssa.Value
	if a.Op == ssa.OpStore {
		x = inOrder(e.whole(a.Operand(0)))
	}
	switch {
	case a.Conditional && !a.isHarmless:
		x = b.Masked(t, x, address, inOrder(e.mask(a.Block)))
	case a.Conditional && a.Op == ssa.OpStore:
		b.Store(b.Select(inOrder(e.mask(a.Block)), x, b.Load(x.Type, address, align)), address, align)
	default:
		x = b.Access(a.Value, tags, t, x, address, align)
	}
	if a.Op == ssa.OpLoad {
		e.vectors[vectorKey{a.Value, a.Type.Bits}] = inOrder(x)
	}
}

func (e *emitter) scatter(a *access) {
	b, tags := e.at(a.Value), widen.CommonTags(a.Value)
	for i := range e.lanes {
		var address, x *ssa.Value
		if a.IsAffine {
			address = e.stepped(b, a.node, e.lane(a.Address(), 0), i)
		} else {
			address = e.lane(a.Address(), i)
		}
		if a.Op == ssa.OpStore {
			x = e.lane(a.Operand(0), i)
		}
		e.scalars[laneKey{a.Value, i}] = b.Access(a.Value, tags, a.AccessType(), x, address, a.Align())
	}
}

func (e *emitter) interleave(g *group) {
	b, stride := e.at(g.at.Value).For(g.at.Value), len(g.members)
	address := b.Offset(0, e.lane(g.at.Address(), 0), -g.at.Size()*int64(slices.Index(g.members, g.at)))
	t, align := b.Type(g.at.AccessType(), stride*e.lanes), g.members[0].Align()
	if g.at.Op == ssa.OpStore {
		var stores, vectors []*ssa.Value
		for _, a := range g.members {
			stores, vectors = append(stores, a.Value), append(vectors, e.whole(a.Operand(0)))
		}
		b.Access(g.at.Value, widen.CommonTags(stores...), t, b.Interleave(vectors), address, align)
		return
	}
	records := b.Load(t, address, align)
	for field, a := range g.members {
		if a != nil {
			e.vectors[vectorKey{a.Value, a.Type.Bits}] = b.Shuffle(records, nil, e.lanes, func(i int) int { return i*stride + field })
		}
	}
}
