package irgen

import "fmt"

// sandwich reads memory, runs something that may write it, and reads it again. Each part
// appears alone elsewhere, but chance would seldom line them up.
func (g *generator) sandwich() {
	mark := g.shape.Uint64()
	read := func() {
		g.replay(mark, func() {
			switch n := g.shape.IntN(100); {
			case n < 12 && !g.wild:
				g.accumulate(g.emit(i32, "call i32 @survey()"))
			case n < 24:
				g.accumulate(g.emit(i32, fmt.Sprintf("call i32 @peek(%s)", g.address(4, false).value)))
			default:
				g.use()
			}
		})
	}
	write := pick(g.shape, g.store, g.store, g.store, g.bulk, g.call, g.storeBlindly, g.storeBlindly)
	switch n := g.shape.IntN(100); {
	case n < 60 || g.wild && n >= 80:
		read()
		write()
	case n < 80:
		read()
		g.either(g.condition(), write, nil)
	default:
		g.loop(func() { read(); write() })
	}
	read()
}

// storeBlindly writes through a pointer whose object is often unknown.
func (g *generator) storeBlindly() {
	g.storeAt(g.offset(commonPlace(g.pointer()), pick(g.shape, 0, 0, 4, 8)), g.leaf())
}

// smuggle gives away the address of a new stack slot in some roundabout way, and then
// has the slot written or read through the copy. In a loop, the copy may be last trip's.
func (g *generator) smuggle() {
	slot := commonPlace(g.alloca(arrayOf(objectSize, i8)))
	g.do(g.intrinsic("void", "memset.p0.i64", slot.value, g.constant(i8), number(i64, objectSize), number(i1, 0)))
	giveAway := func() {
		disguised := slot.value
		switch g.shape.IntN(6) {
		case 0:
			disguised = g.emit(ptr, fmt.Sprintf("call ptr @%s(%s)", pick(g.shape, "same", "launder"), disguised))
		case 1:
			disguised = g.choose(g.comparison().value, disguised, g.rootPointer())
		case 2:
			disguised = g.emit(ptr, fmt.Sprintf("inttoptr %s to ptr", g.emit(i64, fmt.Sprintf("ptrtoint %s to i64", disguised))))
		case 3:
			pair := g.emit(structOf(i64, ptr), fmt.Sprintf("insertvalue { i64, ptr } zeroinitializer, %s, 1", disguised))
			disguised = g.emit(ptr, fmt.Sprintf("extractvalue %s, 1", pair))
		}
		g.do(fmt.Sprintf(pick(g.shape, "store %s, ptr @slots, align 8", "call void @keep(%s)"), disguised))
	}
	use := func() {
		g.storeAt(slot, g.leaf())
		switch g.shape.IntN(4) {
		case 0:
			g.storeAt(commonPlace(g.emit(ptr, "load ptr, ptr @slots, align 8")), g.constant(g.word))
		case 1:
			g.accumulate(g.emit(i32, "call i32 @survey()"))
			g.storeAt(slot, g.constant(g.word))
			g.accumulate(g.emit(i32, "call i32 @survey()"))
		default:
			g.do(fmt.Sprintf("call void @stir(%s)", g.convert(g.leaf(), i32)))
		}
		g.accumulate(g.loadAt(slot, g.word))
	}
	switch g.shape.IntN(4) {
	case 0:
		g.loop(func() { use(); giveAway() })
	case 1:
		use()
		giveAway()
	default:
		giveAway()
		use()
	}
}
