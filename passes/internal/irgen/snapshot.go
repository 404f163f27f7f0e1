package irgen

import "fmt"

// snapshot copies some bytes to a new stack slot. The slot asks for no more alignment than the
// original has, so only the order of the accesses keeps the two from being merged.
func (g *generator) snapshot(original place, size int) place {
	slot := g.privateSlot(size, original.align)
	g.copyAligned(slot, original, number(i64, int64(size)))
	return slot
}

func (g *generator) privateSlot(size, align int) place {
	return startOf(object{start: g.allocaAligned(arrayOf(size, i8), align), region: private, align: align})
}

// copyAligned writes a memcpy that states the alignment of both ends.
func (g *generator) copyAligned(to, from place, length value) {
	argument := func(p place) value { return unknown(ptr, fmt.Sprintf("align %d %s", p.align, p.name)) }
	g.do(g.intrinsic("void", "memcpy.p0.p0.i64", argument(to), argument(from), length, number(i1, 0)))
}

// readSomeWord reads one of the first four i32 of a slot. It chooses at run time, which keeps the slot in memory.
func (g *generator) readSomeWord(slot place) {
	word := g.index(slot, i32, g.masked(g.leaf(), 3))
	g.accumulate(g.emit(i32, fmt.Sprintf("load i32, %s, align %d", word.value, word.align)))
}

// writeByOtherName lets the address of a slot escape, takes a snapshot, and then writes the slot's first half through
// the escaped address. The write often reads the second half by name, so that it seems only to read the slot.
func (g *generator) writeByOtherName() {
	const half = 16
	slot, holder := g.privateSlot(2*half, 4), g.alloca(ptr)
	scoped := g.shape.percent(70)
	if scoped {
		g.lifetime("start", slot.value)
	}
	g.copyAligned(slot, g.address(2*half, false), number(i64, 2*half))
	g.do(fmt.Sprintf(pick(g.shape, "call void @keep_in(%s, %s)", "call void @keep_in(%s, %s)", "store %[2]s, %[1]s, align 8"), holder, slot.value))
	snapshot := g.snapshot(slot, 2*half)

	otherName := slot
	otherName.value = g.emit(ptr, fmt.Sprintf("load ptr, %s, align 8", holder))
	switch g.shape.IntN(5) {
	case 0:
		g.storeAt(otherName, g.leaf())
	case 1:
		g.do(fmt.Sprintf("call void @move(%s, %s)", otherName.value, g.offset(slot, half).value))
	default:
		length := pick(g.shape, number(i64, half), g.resize(g.masked(g.leaf(), half-1), i64, false))
		g.copyAligned(otherName, g.offset(slot, half), length)
	}
	g.readSomeWord(snapshot)
	if g.shape.percent(40) {
		g.readSomeWord(slot)
	}
	if scoped {
		g.lifetime("end", slot.value)
	}
}
