package ssa

// orderGap leaves room between the order of neighbouring instructions for later insertions.
const orderGap = 1 << 24

// append puts an instruction at the end of a block that has no terminator yet.
func (b *Block) append(v *Value) {
	v.Block, v.prev, v.next, v.order = b, b.last, nil, 0
	if b.last == nil {
		b.first = v
	} else {
		b.last.next, v.order = v, b.last.order+orderGap
	}
	if v.Op == OpPhi && v.prev == b.lastPhi {
		b.lastPhi = v
	}
	b.last = v
}

// unlist takes an instruction that is not the last out of its block, and leaves its notes behind.
func (v *Value) unlist() {
	v.next.notes.prepend(&v.notes)
	if v.Block.lastPhi == v {
		v.Block.lastPhi = v.prev
	}
	v.next.prev = v.prev
	if v.prev == nil {
		v.Block.first = v.next
	} else {
		v.prev.next = v.next
	}
}

// list puts an instruction before another.
func (v *Value) list(before *Value) {
	b := before.Block
	v.Block, v.prev, v.next, before.prev = b, before.prev, before, v
	if v.Op == OpPhi && v.prev == b.lastPhi {
		b.lastPhi = v
	}
	if v.prev == nil {
		b.first, v.order = v, before.order-orderGap
		return
	}
	v.prev.next = v
	const maxStep = 1 << 10 // leaves room for the many insertions that tend to follow at the same place
	v.order = v.prev.order + min((before.order-v.prev.order)/2, maxStep)
	if v.order == v.prev.order {
		v.spread()
	}
}

// spread makes room in the order at v, by spacing out the shortest run from there on that is sparse
// enough. That takes logarithmic time on average, wherever the insertions come (Dietz and Sleator).
func (v *Value) spread() {
	low, count, end := v.prev.order, int64(1), v.next
	for end != nil && end.order-low <= 4*count*count {
		count, end = count+1, end.next
	}
	step := int64(orderGap)
	if end != nil {
		step = (end.order - low) / (count + 1)
	}
	for ; v != end; v = v.next {
		low += step
		v.order = low
	}
}

// takeTail moves the instructions of another block, from one on, to the end of b, which has no terminator.
func (b *Block) takeTail(from *Value) {
	old := from.Block
	old.last = from.prev
	if from.prev == nil {
		old.first = nil
	} else {
		from.prev.next = nil
	}
	for v := from; v != nil; {
		next := v.next
		b.append(v)
		v = next
	}
}
