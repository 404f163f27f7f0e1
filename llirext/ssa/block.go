package ssa

import "iter"

// Block is a basic block.
type Block struct {
	// ID is dense in the function: index slices by it, up to [Func.NumBlocks].
	ID int32
	// AddressTaken is set if a blockaddress or an operand names the block. It then cannot be deleted.
	AddressTaken bool
	repointed    bool
	// Preds and Succs have one entry for each edge, so a block may appear twice.
	Preds, Succs []Edge

	label                *Value
	first, lastPhi, last *Value
	prev, next           *Block
}

// Edge is one end of a control-flow edge.
type Edge struct {
	// Block is at the other end, where this edge is Preds[Index] or Succs[Index].
	Block *Block
	Index int32

	// at is where the terminator's text names the block, or 0. It is negative once the edge leads, or comes from, elsewhere.
	at int32
}

// Source returns where a terminator names the edge's block, and whether that is now another block.
// An edge among [Block.Preds] tells only the latter.
func (e *Edge) Source() (at int32, changed bool) {
	if e.at < 0 {
		return ^e.at, true
	}
	return e.at, false
}

func (e *Edge) markChanged() { e.at = min(e.at, ^e.at) }

// First returns the block's first instruction.
func (b *Block) First() *Value { return b.first }

// Term returns the block's terminator.
func (b *Block) Term() *Value { return b.last }

// FirstNonPhi returns the first instruction after the phis.
func (b *Block) FirstNonPhi() *Value {
	if b.lastPhi == nil {
		return b.first
	}
	return b.lastPhi.next
}

// Prev returns the block that is written before b, or nil.
func (b *Block) Prev() *Block { return b.prev }

// IsRemoved reports whether the block has been deleted or merged into another.
func (b *Block) IsRemoved() bool { return b.last == nil }

// IsRepointed reports whether the block's predecessors are not those of the input.
func (b *Block) IsRepointed() bool { return b.repointed }

// Next returns the block that is written after b, or nil.
func (b *Block) Next() *Block { return b.next }

// Label returns the value that names the block.
func (b *Block) Label() *Value { return b.label }

// Way returns the index of the edge by which b's conditional br or switch leaves if its condition is a value, or -1 if that is not known.
func (b *Block) Way(cond *Value) int {
	switch {
	case !cond.IsConst(ConstInt):
		return -1
	case b.last.Op == OpCondBr:
		return int(1 - cond.Const.Bits)
	}
	for i := 1; i < len(b.Succs); i++ {
		if value := b.last.Operand(i); !value.IsConst(ConstInt) {
			return -1
		} else if value.Const.Equal(cond.Const) {
			return i
		}
	}
	return 0
}

// Taken returns the edge that [Block.Way] finds. Its Block is nil if there is none.
func (b *Block) Taken(cond *Value) Edge {
	if way := b.Way(cond); way >= 0 {
		return b.Succs[way]
	}
	return Edge{}
}

// Instructions yields the block's instructions. The one just yielded may be removed meanwhile.
func (b *Block) Instructions() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil; {
			next := v.next
			if !yield(v) {
				return
			}
			v = next
		}
	}
}

// Phis yields the block's phis. The one just yielded may be removed meanwhile.
func (b *Block) Phis() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil && v.Op == OpPhi; {
			next := v.next
			if !yield(v) {
				return
			}
			v = next
		}
	}
}

// Fails reports whether a block ends in a call that does not return, as after a failed check.
func (b *Block) Fails() bool {
	if b.last.Op == OpInvoke {
		b = b.Succs[0].Block
	}
	return b.last.Op == OpUnreachable
}
