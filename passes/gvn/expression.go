package gvn

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
)

// maxEdges bounds the joins at which an expression is looked for on each edge.
const maxEdges = 64

// expression removes a pure operation, or a call that only reads, that is known on the edges into a join above it.
func (p *Pass) expression(v *ssa.Value) {
	p.args = p.args[:0]
	for i := range v.NumOperands() {
		p.args = append(p.args, v.Operand(i))
	}
	if int(v.ID) < len(p.dirty) && p.dirty[v.ID] && p.renumber(v) {
		return
	}
	if join := p.joinFor(v); join != nil && len(join.Preds) <= maxEdges && v.Type.CanBePhi() {
		p.acrossJoin(v, join)
	}
}

// renumber looks again at an instruction whose operands changed, and reports whether it went.
func (p *Pass) renumber(v *ssa.Value) bool {
	found, match := p.n.Find(v, p.args, v, p.n.StateBefore(v))
	if found == nil {
		p.n.Enter(v, p.args)
		return false
	}
	if match != nil {
		p.ed.Merge(match, v, false)
	}
	p.ed.Removal(v, "it equals %s", found)
	p.replace(v, found)
	return true
}

// joinFor returns the join at which v may be partly known: that of its latest phi operand,
// or else, if something like v is computed elsewhere, the nearest.
func (p *Pass) joinFor(v *ssa.Value) *ssa.Block {
	var join *ssa.Block
	consider := func(x *ssa.Value) {
		if x.Op == ssa.OpPhi && (join == nil || p.dom.Position(x.Block) > p.dom.Position(join)) {
			join = x.Block
		}
	}
	for _, x := range p.args {
		consider(x)
		if x.Op.IsCast() || x.Op == ssa.OpExtractValue || x.Op == ssa.OpGEP && v.Call != nil || x.Op.IsBinary() && x.Operand(1).Const != nil {
			consider(x.Operand(0))
		}
	}
	// In a loop's header, what is computed from values outside is known on the back edge.
	if loop := p.dom.Loop(v.Block); loop != nil && loop.Header == v.Block && !p.ed.Target().Folds(v) &&
		!slices.ContainsFunc(p.args, func(x *ssa.Value) bool { return p.isBelow(x, v.Block) }) {
		return v.Block
	}
	if p.n.IsUnique(v) {
		return join
	}
	b := v.Block
	for steps := 0; b != nil && b != join && len(b.Preds) < 2 && steps < maxChain; steps++ {
		b = p.dom.Parent(b)
	}
	if b == nil || len(b.Preds) < 2 {
		return join
	}
	return b
}

// edgeValue is what an expression is on one edge.
type edgeValue struct {
	value *ssa.Value
	// match is set if the value is an instruction like the expression, rather than something simpler.
	match *ssa.Value
}

func (p *Pass) acrossJoin(v *ssa.Value, join *ssa.Block) {
	if a := p.memory.Of(v); a != nil && !p.n.Unchanged(a, p.memory.AtStart(join)) {
		return
	}
	var room [maxEdges]edgeValue
	values, missing := room[:len(join.Preds)], -1
	for i := range join.Preds {
		from := join.Preds[i].Block
		if !p.n.Runs(from, join) {
			continue
		}
		values[i] = p.onEdge(v, join, i)
		if values[i].value != nil {
			continue
		}
		if missing >= 0 && join.Preds[missing].Block != from || missing < 0 && !p.mayInsert(v, join, i) {
			return
		}
		missing = i
	}
	hasMatch := slices.ContainsFunc(values, func(e edgeValue) bool { return e.match != nil })
	// Moving it pays only if some path computes it twice. Where it merely folds, a phi of constants costs as much.
	if missing >= 0 && !hasMatch {
		return
	}
	// An address folds into the access that uses it, where a phi of addresses would take a register.
	if v.Op == ssa.OpGEP && hasMatch {
		return
	}
	p.phis.Start(p.f, p.dom, p.runs)
	for i, e := range values {
		if e.value != nil {
			p.phis.Define(join.Preds[i].Block, e.value)
		}
		if e.match != nil {
			p.ed.Merge(e.match, v, false)
		}
	}
	if missing >= 0 {
		moved := p.insertCopy(v, join, missing)
		p.phis.Define(moved.Block, moved)
		p.ed.Remarkf(v, v.Op.String()+" moved to the end of %s, the path that lacked it", moved.Block.Label())
	} else {
		p.ed.Removal(v, "it is known on every edge into %s", join.Label())
	}
	p.replaceByPhis(v, join)
}

// replaceByPhis replaces v with what the definitions given to p.phis amount to at the top of a block.
func (p *Pass) replaceByPhis(v *ssa.Value, top *ssa.Block) {
	p.phis.Want(top)
	p.phis.Plan(v.Type)
	p.phis.Build(v.Type, v)
	p.replace(v, p.phis.At(top))
	for _, phi := range p.phis.Made { // round a loop, v may have been one of its own definitions
		if only := phis.OnlyValue(p.dom, phi); only != nil {
			p.replace(phi, only)
		}
	}
}

// onEdge looks for v's value on the edge join.Preds[i].
func (p *Pass) onEdge(v *ssa.Value, join *ssa.Block, i int) edgeValue {
	from := join.Preds[i].Block
	defer p.n.Facts().Rewind(p.n.Facts().EnterEdge(join, i))
	var room [4]*ssa.Value
	args := room[:0]
	for j := range v.NumOperands() {
		x := p.translate(v.Operand(j), join, i, 1)
		if x == nil || x == from.Term() {
			return edgeValue{}
		}
		args = append(args, x)
	}
	var state *memoryssa.Access
	if p.memory.Of(v) != nil {
		state = p.memory.AtEnd(from)
	}
	found, match := p.n.Find(v, args, from.Term(), state)
	if found != nil && found.Const != nil && found.Const.Traps {
		return edgeValue{}
	}
	return edgeValue{found, match}
}

// mayInsert reports whether a copy of v may run on the edge join.Preds[i].
func (p *Pass) mayInsert(v *ssa.Value, join *ssa.Block, i int) bool {
	if p.NoPRE || p.ed.Target().Folds(v) || !v.CanMove() || v.MayNotReturn() || !p.canInsertOn(join, i) {
		return false
	}
	if r := p.reachFrom(join, v); r == perhaps || r != always && !p.ed.Motion().CanSpeculate(v, join.Preds[i].Block.Term()) {
		return false
	}
	for j := range v.NumOperands() {
		if x := p.translate(v.Operand(j), join, i, 1); x == nil || x.Const != nil && x.Const.Traps {
			return false
		}
	}
	return true
}

// insertCopy puts a copy of v on the edge join.Preds[i].
func (p *Pass) insertCopy(v *ssa.Value, join *ssa.Block, i int) *ssa.Value {
	args := make([]*ssa.Value, v.NumOperands())
	for j := range args {
		args[j] = p.translate(v.Operand(j), join, i, 1)
	}
	moved := p.f.InsertCopy(v, p.endOfEdge(join, i), args)
	p.n.Enter(moved, args)
	return moved
}
