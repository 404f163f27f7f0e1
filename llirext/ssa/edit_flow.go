package ssa

import "slices"

func (f *Func) flowChanged() {
	f.Edits.All++
	f.Edits.Flow++
}

// NewBlock makes a block that is written after another. It needs a terminator next.
func (f *Func) NewBlock(after *Block, suffix string) *Block {
	label := f.newValue(OpLabel, f.Module.Types.Label)
	label.state, label.Source.Start = made, after.label.Source.Start
	f.nameAfter(label, after.label, suffix)
	b := f.blockOf(label)
	f.linkBlock(b, after)
	return b
}

// MoveBlock has a block other than the entry written after another.
func (f *Func) MoveBlock(b, after *Block) {
	if b != after && after.next != b {
		f.unlinkBlock(b)
		f.linkBlock(b, after)
	}
}

// Target names an edge for a new terminator: one that exists and is taken over, with what the phis get from it, or a new one.
type Target struct {
	to    *Block
	index int32 // among to.Preds, or -1
	input func(phi *Value) *Value
}

// Existing is the edge b.Succs[i]. Unless b itself takes it over, b needs a new terminator next.
func Existing(b *Block, i int) Target { return Target{to: b.Succs[i].Block, index: b.Succs[i].Index} }

// Into is a new edge into a block that has no phis.
func Into(b *Block) Target { return Target{to: b, index: -1} }

// IntoWith is a new edge into a block whose phis get from it what input returns for each.
func IntoWith(b *Block, input func(phi *Value) *Value) Target { return Target{b, -1, input} }

// Terminate gives b a new terminator that is no call, and removes those of b's edges that it does not take over.
// The instruction like lends its place and its debug location. Loop hints are dropped: on a branch that
// no longer closes their loop, they could come to speak of another.
func (f *Func) Terminate(b *Block, op Op, operands []*Value, targets []Target, like *Value) *Value {
	spec := Spec{Op: op, Type: f.Module.Types.Void, Loc: like.Loc, For: like}
	return f.TerminateWith(b, spec, operands, targets)
}

// TerminateWith is [Func.Terminate] for any terminator.
func (f *Func) TerminateWith(b *Block, spec Spec, operands []*Value, targets []Target) *Value {
	v := f.make(&spec, "part", operands)
	old, succs := b.Succs, f.mem.edges.Make(len(targets))
	for i, t := range targets {
		if t.index < 0 {
			t.index = f.addPred(t.to, b, i, t.input)
		} else {
			from := t.to.Preds[t.index]
			from.Block.Succs[from.Index].Block = nil
		}
		succs[i] = Edge{Block: t.to, Index: t.index}
	}
	b.adopt(succs)
	f.dropEdges(old)
	if b.last != nil {
		v.notes.prepend(&b.last.notes)
		f.cutTerminator(b)
	}
	b.append(v)
	f.flowChanged()
	return v
}

// cutTerminator deletes a block's terminator, and leaves its edges alone.
func (f *Func) cutTerminator(b *Block) {
	term := b.last
	b.last = term.prev
	if b.last == nil {
		b.first = nil
	} else {
		b.last.next = nil
	}
	f.discard(term)
}

// adopt makes some edges, which their targets already list, b's successors.
func (b *Block) adopt(succs []Edge) {
	b.Succs = succs
	for i, out := range succs {
		in := &out.Block.Preds[out.Index]
		in.Index = int32(i)
		if in.Block != b {
			in.Block, out.Block.repointed = b, true
			in.markChanged()
		}
	}
}

// Jump replaces b's terminator with a branch along its edge i.
func (f *Func) Jump(b *Block, i int) {
	f.Terminate(b, OpBr, nil, []Target{Existing(b, i)}, b.last)
}

// SwapSuccessors exchanges the two ways of a conditional branch, with their weights. The caller inverts the condition.
func (f *Func) SwapSuccessors(b *Block) {
	weights := f.Weights(b.last)
	b.Succs[0], b.Succs[1] = b.Succs[1], b.Succs[0]
	b.adopt(b.Succs)
	if weights != nil {
		f.SetWeights(b.last, []uint64{weights[1], weights[0]})
	}
	b.last.state |= altered
	f.flowChanged()
}

// MakeUnreachable replaces an instruction that is no phi, and all that follows it in its block, by unreachable.
func (f *Func) MakeUnreachable(from *Value) {
	b := from.Block
	for v := from; v != nil; {
		next := v.next
		if v.IsUsed() {
			f.ReplaceUses(v, f.Poison(v.Type))
		}
		if next != nil {
			f.Remove(v)
		}
		v = next
	}
	f.Terminate(b, OpUnreachable, nil, nil, from)
}

// addPred lists edge succ of from among to's predecessors, and returns its index there.
func (f *Func) addPred(to, from *Block, succ int, input func(phi *Value) *Value) int32 {
	for phi := range to.Phis() {
		f.appendInput(phi, input(phi))
	}
	to.Preds, to.repointed = append(to.Preds, Edge{Block: from, Index: int32(succ), at: -1}), true
	return int32(len(to.Preds) - 1)
}

func (f *Func) appendInput(phi, x *Value) {
	if len(phi.ops) == cap(phi.ops) { // the use lists point into the slice
		larger := f.mem.uses.Make(2*len(phi.ops) + 1)[:len(phi.ops)]
		for i := range phi.ops {
			phi.ops[i].unlink()
			larger[i] = phi.ops[i]
			larger[i].link(larger[i].def)
		}
		phi.ops = larger
	}
	phi.ops = append(phi.ops, Use{user: phi})
	phi.ops[len(phi.ops)-1].link(x)
	phi.state |= altered
}

// dropEdges removes edges, which their block no longer lists, from the blocks that they lead to.
func (f *Func) dropEdges(edges []Edge) {
	edges = slices.DeleteFunc(edges, func(e Edge) bool { return e.Block == nil })
	// Removing an edge moves the last one into its place, so the highest must go first.
	slices.SortFunc(edges, func(a, b Edge) int { return int(b.Index - a.Index) })
	for _, e := range edges {
		e.Block.dropPred(int(e.Index))
	}
}

func (b *Block) dropPred(i int) {
	last := len(b.Preds) - 1
	if moved := b.Preds[last]; i != last {
		b.Preds[i] = moved
		moved.Block.Succs[moved.Index].Index = int32(i)
	}
	b.Preds, b.repointed = b.Preds[:last], true
	for phi := range b.Phis() {
		phi.ops[i].unlink()
		if i != last {
			phi.ops[last].unlink()
			phi.ops[i] = phi.ops[last]
			phi.ops[i].link(phi.ops[i].def)
		}
		phi.ops = phi.ops[:last]
		phi.state |= altered
	}
}

// Redirect points edge i of b at another block, whose phis get from the edge what input returns for each.
// At the old target, the last edge in takes the place of this one.
func (f *Func) Redirect(b *Block, i int, to *Block, input func(phi *Value) *Value) {
	e := &b.Succs[i]
	old := *e
	e.Block, e.Index = to, f.addPred(to, b, i, input)
	e.markChanged()
	old.Block.dropPred(int(old.Index))
	f.flowChanged()
}

// CanSplit reports whether a block may be put on the edges from one block to another.
func CanSplit(from, to *Block) bool {
	op := from.last.Op
	return (op.IsBranch() || op == OpInvoke) && !to.FirstNonPhi().Op.IsPad()
}

// SplitEdge puts a new block on the edges from a block to another, given one of them as to.Preds[i].
func (f *Func) SplitEdge(to *Block, i int) *Block {
	edge := to.Preds[i]
	from := edge.Block
	mid := f.NewBlock(from, "edge")
	e := &from.Succs[edge.Index]
	f.Terminate(mid, OpBr, nil, []Target{{to: to, index: int32(i)}}, from.last)
	mid.Preds = append(mid.Preds, Edge{Block: from, Index: edge.Index})
	e.Block, e.Index = mid, 0
	e.markChanged()
	for _, j := range from.edgesTo(to) {
		f.Redirect(from, j, mid, nil)
	}
	return mid
}

// edgesTo returns the indices of b's edges to another block, by a search of the shorter list.
func (b *Block) edgesTo(to *Block) (indices []int) {
	if len(b.Succs) <= len(to.Preds) {
		for j := range b.Succs {
			if b.Succs[j].Block == to {
				indices = append(indices, j)
			}
		}
		return indices
	}
	for _, e := range to.Preds {
		if e.Block == b {
			indices = append(indices, int(e.Index))
		}
	}
	slices.Sort(indices)
	return indices
}

// SplitPreds makes a block, written before b, through which the edges from some of b's predecessors then come.
// It gets a phi for each of b's that needs one. There must be such an edge, and [CanSplit] must hold for each.
func (f *Func) SplitPreds(b *Block, suffix string, chosen func(from *Block) bool) *Block {
	var edges []Edge // as b's predecessors list them
	for _, e := range b.Preds {
		if chosen(e.Block) {
			edges = append(edges, e)
		}
	}
	input := func(phi *Value, e Edge) *Value { return phi.Operand(int(e.Block.Succs[e.Index].Index)) }
	mid := f.NewBlock(b.prev, suffix)
	f.Terminate(mid, OpBr, nil, []Target{IntoWith(b, func(phi *Value) *Value { return input(phi, edges[0]) })}, edges[0].Block.last)
	origins := map[*Value]*Value{}
	for phi := range b.Phis() {
		if slices.ContainsFunc(edges, func(e Edge) bool { return input(phi, e) != input(phi, edges[0]) }) {
			part := f.InsertPhi(mid, phi.Type, phi)
			f.SetOperand(phi, len(b.Preds)-1, part)
			origins[part] = phi
		}
	}
	for _, e := range edges {
		f.Redirect(e.Block, int(e.Index), mid, func(part *Value) *Value { return input(origins[part], e) })
	}
	return mid
}

// KeepInEntry prepares for splitting a block at an instruction, by moving above it what must not leave the entry block:
// the intrinsics that the verifier allows only there, and the fixed slots, which anywhere else are allocated at run time.
func (f *Func) KeepInEntry(at *Value) {
	if at.Block != f.Entry() {
		return
	}
	for v := at.Next(); v != nil; {
		next := v.Next()
		if name := v.IntrinsicName(); f.IsFixedSlot(v) || name == "localescape" || name == "experimental.convergence.entry" {
			f.Move(v, at)
		}
		v = next
	}
}

// SplitBlock moves an instruction that is no phi, and all that follows it, to a new block. The old one branches there.
func (f *Func) SplitBlock(at *Value, suffix string) *Block {
	b := at.Block
	rest := f.NewBlock(b, suffix)
	rest.takeTail(at)
	rest.adopt(b.Succs)
	rest.Preds = append(f.mem.edges.Make(1)[:0], Edge{Block: b})
	b.Succs = append(f.mem.edges.Make(1)[:0], Edge{Block: rest})
	b.append(f.make(&Spec{Op: OpBr, Type: f.Module.Types.Void, Loc: at.Loc, For: at}, "", nil))
	f.flowChanged()
	return rest
}

// RemoveBlocks deletes blocks that no other block leads to. One whose address is taken
// stays, as a lone unreachable.
func (f *Func) RemoveBlocks(dead []*Block) {
	for _, b := range dead {
		for i := range b.Succs {
			if e := b.Succs[i]; e.Block != nil {
				e.Block.dropPred(int(e.Index))
			}
		}
		b.Succs = nil
	}
	for _, b := range dead {
		like := b.last
		for v := range b.Instructions() {
			f.discard(v)
		}
		b.first, b.lastPhi, b.last = nil, nil, nil
		if b.AddressTaken {
			f.Terminate(b, OpUnreachable, nil, nil, like)
		} else {
			f.unlinkBlock(b)
		}
	}
}

func (f *Func) unlinkBlock(b *Block) {
	b.prev.next = b.next
	if b.next == nil {
		f.last = b.prev
	} else {
		b.next.prev = b.prev
	}
	f.flowChanged()
}

// MergeSuccessor appends to b the block that its br leads to, which must have no other edge in and no phis.
func (f *Func) MergeSuccessor(b *Block) {
	next := b.Succs[0].Block
	next.first.notes.prepend(&next.label.notes)
	next.first.notes.prepend(&b.last.notes)
	f.cutTerminator(b)
	b.takeTail(next.first)
	b.adopt(next.Succs)
	next.Succs, next.Preds = nil, nil
	f.unlinkBlock(next)
}

// Remake replaces an instruction by another. A terminator keeps its edges, and may get more.
// If the type changes, the old one must not be used.
func (f *Func) Remake(old *Value, spec Spec, operands []*Value, more ...Target) *Value {
	var v *Value
	if b := old.Block; old.Op.IsTerminator() {
		targets := make([]Target, len(b.Succs))
		for i := range targets {
			targets[i] = Existing(b, i)
		}
		v = f.TerminateWith(b, spec, operands, append(targets, more...))
	} else {
		v = f.Insert(spec, old, operands...)
		f.Remove(old)
	}
	if v.Type == old.Type {
		f.ReplaceUses(old, v)
	}
	return v
}
