package llirext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
)

// NewBlock makes a block that is written after another. It needs a terminator next.
func (f *Func) NewBlock(after *Block, suffix string) *Block {
	label := f.newValue(OpLabel, f.Module.Types.label)
	label.state, label.spelling, label.body.start = made, f.freshName(after.label, suffix), int32(after.label.Offset())
	b := f.blockOf(label)
	f.linkBlock(b, after)
	return b
}

// Target names an edge for a new terminator: one that exists and is taken over, with what
// the phis get from it, or a new one into a block that has no phis.
type Target struct {
	to    *Block
	index int32 // among to.Preds, or -1
}

// Existing is the edge b.Succs[i]. Unless b itself takes it over, b needs a new terminator next.
func Existing(b *Block, i int) Target { return Target{b.Succs[i].Block, b.Succs[i].Index} }

// Into is a new edge into a block that has no phis.
func Into(b *Block) Target { return Target{b, -1} }

// Terminate gives b a new br, switch or unreachable, and removes those of b's edges that it does not take over.
// The terminator like lends its place, its debug location and, if it is b's, its loop hints.
func (f *Func) Terminate(b *Block, op Op, operands []*Value, targets []Target, like *Value) *Value {
	v := f.make(op, f.Module.Types.Void, like, "", operands)
	if kinds := uint16(1 << MDDebug); op == OpUnreachable || like.Block != b {
		f.borrowAttachments(v, like, kinds)
	} else {
		f.borrowAttachments(v, like, kinds|1<<MDLoop)
	}
	old, succs := b.Succs, f.r.edges.Make(len(targets))
	for i, t := range targets {
		if t.index < 0 {
			t.index = int32(len(t.to.Preds))
			t.to.Preds, t.to.repointed = append(t.to.Preds, Edge{Block: b}), true
		} else {
			from := t.to.Preds[t.index]
			from.Block.Succs[from.Index].Block = nil
		}
		succs[i] = Edge{Block: t.to, Index: t.index}
	}
	b.Succs = succs
	for i, e := range succs {
		f.setPred(e.Block, int(e.Index), b, i)
	}
	f.dropEdges(old)
	if v.Block = b; b.last == nil {
		b.first = v
	} else {
		v.prev, v.order, v.notes = b.last.prev, b.last.order, b.last.notes
		if f.discard(b.last); v.prev == nil {
			b.first = v
		} else {
			v.prev.next = v
		}
	}
	b.last = v
	f.r.instantiate(v, &noShape, len(succs))
	f.bind(v)
	f.Edits.All++
	f.Edits.Flow++
	return v
}

// Jump replaces b's terminator with a branch along its edge i.
func (f *Func) Jump(b *Block, i int) {
	f.Terminate(b, OpBr, nil, []Target{Existing(b, i)}, b.last)
}

// setPred says that edge i of to is edge succ of from.
func (f *Func) setPred(to *Block, i int, from *Block, succ int) {
	e := &to.Preds[i]
	if e.Index = int32(succ); e.Block == from {
		return
	}
	e.Block, e.changed, to.repointed = from, true, true
	for phi := range to.Phis() {
		phi.node.(*ir.InstPhi).Incs[i].Pred = &from.ll
	}
}

// dropEdges removes edges, which their block no longer lists, from the blocks that they lead to.
func (f *Func) dropEdges(edges []Edge) {
	edges = slices.DeleteFunc(edges, func(e Edge) bool { return e.Block == nil })
	// Removing an edge moves the last one into its place, so the highest must go first.
	slices.SortFunc(edges, func(a, b Edge) int { return int(b.Index - a.Index) })
	for _, e := range edges {
		f.dropPred(e.Block, int(e.Index))
	}
}

func (f *Func) dropPred(b *Block, i int) {
	last := len(b.Preds) - 1
	if moved := b.Preds[last]; i != last {
		b.Preds[i] = moved
		moved.Block.Succs[moved.Index].Index = int32(i)
	}
	b.Preds, b.repointed = b.Preds[:last], true
	for phi := range b.Phis() {
		n := phi.node.(*ir.InstPhi)
		if phi.ops[i].unlink(); i != last {
			phi.ops[last].unlink()
			phi.ops[i], n.Incs[i] = phi.ops[last], n.Incs[last]
			phi.ops[i].link(phi.ops[i].def)
		}
		phi.ops, n.Incs = phi.ops[:last], n.Incs[:last]
		phi.state |= reshaped
	}
}

// Redirect points edge i of b at another block. Its phis get from the edge what input returns for each.
func (f *Func) Redirect(b *Block, i int, to *Block, input func(phi *Value) *Value) {
	e := &b.Succs[i]
	for phi := range to.Phis() {
		f.appendInput(phi, input(phi), b)
	}
	to.Preds, to.repointed = append(to.Preds, Edge{Block: b, Index: int32(i), changed: true}), true
	old := *e
	e.Block, e.Index, e.changed, *e.slot = to, int32(len(to.Preds)-1), true, &to.ll
	f.dropPred(old.Block, int(old.Index))
	f.Edits.All++
	f.Edits.Flow++
}

func (f *Func) appendInput(phi, x *Value, from *Block) {
	if len(phi.ops) == cap(phi.ops) { // the use lists point into the slice
		larger := f.r.uses.Make(2*len(phi.ops) + 1)[:len(phi.ops)]
		for i := range phi.ops {
			phi.ops[i].unlink()
			larger[i] = phi.ops[i]
			larger[i].link(larger[i].def)
		}
		phi.ops = larger
	}
	n, incoming := phi.node.(*ir.InstPhi), &ir.Incoming{X: x.LL(), Pred: &from.ll}
	n.Incs = append(n.Incs, incoming)
	phi.ops = append(phi.ops, Use{user: phi, slot: &incoming.X})
	phi.ops[len(phi.ops)-1].link(x)
	phi.state |= reshaped
}

// CanSplit reports whether a block may be put on the edges from one block to another.
func CanSplit(from, to *Block) bool {
	op := from.last.Op
	return (op == OpBr || op == OpCondBr || op == OpSwitch || op == OpInvoke) && !to.FirstNonPhi().Op.IsPad()
}

// SplitEdge puts a new block on the edges from a block to another, given one of them as to.Preds[i].
func (f *Func) SplitEdge(to *Block, i int) *Block {
	edge := to.Preds[i]
	from := edge.Block
	mid := f.NewBlock(from, "edge")
	e := &from.Succs[edge.Index]
	f.Terminate(mid, OpBr, nil, []Target{{to, int32(i)}}, from.last)
	mid.Preds = append(mid.Preds, Edge{Block: from, Index: edge.Index})
	e.Block, e.Index, e.changed, *e.slot = mid, 0, true, &mid.ll
	for j := range from.Succs {
		if from.Succs[j].Block == to {
			f.Redirect(from, j, mid, nil)
		}
	}
	return mid
}

// MoveLoopHints passes !llvm.loop on to a terminator that a pass made, for when that closes the loop instead.
func (f *Func) MoveLoopHints(from, to *Value) {
	f.borrowAttachments(to, from, 1<<MDLoop)
	f.DropAttachments(from, MDLoop)
}

// RemoveBlocks deletes blocks that no other block leads to. One whose address is taken
// stays, as a lone unreachable.
func (f *Func) RemoveBlocks(dead []*Block) {
	for _, b := range dead {
		for i := range b.Succs {
			if e := b.Succs[i]; e.Block != nil {
				f.dropPred(e.Block, int(e.Index))
			}
		}
		b.Succs = nil
	}
	for _, b := range dead {
		like := b.last
		for v := range b.Instructions() {
			f.discard(v)
		}
		if b.first, b.last = nil, nil; b.AddressTaken {
			f.Terminate(b, OpUnreachable, nil, nil, like)
		} else {
			f.unlinkBlock(b)
		}
	}
}

func (f *Func) unlinkBlock(b *Block) {
	if b.prev.next = b.next; b.next == nil {
		f.last = b.prev
	} else {
		b.next.prev = b.prev
	}
	f.Edits.All++
	f.Edits.Flow++
}

// MergeSuccessor appends to b the block that its br leads to, which must have no other edge in and no phis.
func (f *Func) MergeSuccessor(b *Block) {
	next, br := b.Succs[0].Block, b.last
	next.first.notes = concat(concat(br.notes, next.label.notes), next.first.notes)
	order := br.order
	for v := next.first; v != nil; v = v.next {
		v.Block, v.order = b, order
		order += orderGap
	}
	if next.first.prev = br.prev; br.prev == nil {
		b.first = next.first
	} else {
		br.prev.next = next.first
	}
	f.discard(br)
	b.last, b.Succs = next.last, next.Succs
	for i, e := range b.Succs {
		f.setPred(e.Block, int(e.Index), b, i)
	}
	next.first, next.last, next.Succs, next.Preds = nil, nil, nil, nil
	f.unlinkBlock(next)
}

// Weights returns the branch weights of a terminator, one for each edge, or nil.
func (f *Func) Weights(term *Value) []uint64 {
	var weights []uint64
	if a := term.attachment(MDProf); a != nil && a.made != "" {
		return f.madeWeights[term]
	}
	node := f.Attachment(term, MDProf)
	for i := 1; i < node.Len() && node.Text(0) == "branch_weights"; i++ {
		if w, ok := node.Int(i); ok {
			weights = append(weights, uint64(uint32(w)))
		}
	}
	if len(weights) != len(term.Block.Succs) {
		return nil
	}
	return weights
}

// SetWeights attaches branch weights to a terminator that a pass made, scaled to fit 32 bits.
func (f *Func) SetWeights(term *Value, weights []uint64) {
	scale := slices.Max(weights)>>32 + 1
	var text strings.Builder
	text.WriteString(`!{!"branch_weights"`)
	for _, w := range weights {
		fmt.Fprintf(&text, ", i32 %d", int32(uint32(w/scale)))
	}
	term.attached = append(term.attached, attachment{kind: MDProf, made: text.String() + "}"})
	term.mdKinds |= 1 << MDProf
	if f.madeWeights == nil {
		f.madeWeights = map[*Value][]uint64{}
	}
	f.madeWeights[term] = weights
}
