package irgen

import (
	"fmt"
	"slices"
)

// place is an address within an object.
type place struct {
	value
	object object
	align  int
}

func startOf(o object) place { return place{o.start, o, o.align} }

// commonPlace is what is known of any pointer that a variable or a slot may hold.
func commonPlace(p value) place { return place{p, parameter(p.name, common), 4} }

// address writes an address with room for size bytes. A function has few of them, close
// together, so that accesses of different types overlap in every way.
func (g *generator) address(size int, writable bool) place {
	return favourite(g, addresses, 5, func() place {
		o := pick(g.shape, g.objects...)
		if i := g.variableOf(pointer, false); g.shape.percent(40) && i >= 0 {
			o = parameter(g.variables[i].name, common)
		}
		if writable && o.region == readOnly {
			o = parameterA
		}
		p := startOf(o)
		room := window - size
		offset := pick(g.shape, 0, 0, 0, 4, 4, 8, 8, g.shape.IntN(12))
		if g.wild {
			offset /= 4
		}
		if element := pick(g.shape, i8, i16, i32, i32); g.shape.percent(25) && room >= 3*element.size() {
			p = g.index(p, element, g.masked(g.leaf(), 3))
			room -= 3 * element.size()
		}
		if !writable && g.noise.percent(12) {
			offset += pick(g.noise, 1, 2, 3, 4)
		}
		return g.offset(p, min(offset, room))
	})
}

// index steps forward by a variable number of elements, which the caller has bounded.
func (g *generator) index(p place, element typ, i value) place {
	if i.typ.bits < 8 || g.shape.percent(70) {
		i = g.resize(i, i64, i.typ.bits >= 8 && g.shape.percent(50))
	}
	p.value = g.emit(ptr, fmt.Sprintf("getelementptr%s %s, %s, %s", g.gepFlags(true), element, p.value, i))
	p.align = min(p.align, element.size())
	return p
}

// offset steps forward by a constant, in one of the many ways to spell that.
func (g *generator) offset(p place, bytes int) place {
	if bytes > 0 {
		p.align = min(p.align, bytes&-bytes)
	}
	step := func(t string, from value, indices string, forward bool) value {
		return g.emit(ptr, fmt.Sprintf("getelementptr%s %s, %s, %s", g.gepFlags(forward), t, from, indices))
	}
	switch n := g.noise.IntN(100); {
	case bytes == 0 && n < 92:
	case n < 50 && p.name[0] == '@':
		p.name = fmt.Sprintf("getelementptr inbounds (i8, %s, i64 %d)", p.value, bytes)
	case n < 20 && bytes%4 == 0:
		p.value = step("i32", p.value, fmt.Sprint("i64 ", bytes/4), true)
	case n < 30 && bytes%2 == 0 && bytes >= 4:
		p.value = step("{ i32, [14 x i16] }", p.value, fmt.Sprint("i32 0, i32 1, i64 ", bytes/2-2), true)
	case n < 36 && bytes < 4:
		p.value = step("[8 x i8]", p.value, fmt.Sprint("i64 0, i32 ", bytes), true)
	case n < 42:
		// One byte further is still in bounds, since something is accessed here.
		p.value = step("i8", step("i8", p.value, fmt.Sprint("i64 ", bytes+1), true), "i64 -1", false)
	default:
		p.value = step("i8", p.value, fmt.Sprint("i64 ", bytes), true)
	}
	return p
}

func (g *generator) gepFlags(forward bool) string {
	return pick(g.noise, " inbounds", " inbounds", " inbounds", " nusw", "") + g.flag("nuw", forward && g.noise.percent(50))
}

// root picks the start of an object in the common region.
func (g *generator) root() place {
	o := pick(g.shape, slices.DeleteFunc(slices.Clone(g.objects), func(o object) bool { return o.region != common })...)
	return startOf(o)
}

// rootPointer writes a pointer that a variable or a slot may hold: 4-aligned, into the
// common region, with its window.
func (g *generator) rootPointer() value {
	return g.offset(g.root(), pick(g.shape, 0, 0, 0, 4, 8, stride)).value
}

// pointer writes such a pointer whose object may only be known at run time.
func (g *generator) pointer() value {
	i := g.variableOf(pointer, false)
	switch n := g.shape.IntN(100); {
	case n < 20 && i >= 0:
		return g.variables[i].value
	case n < 40:
		return g.choose(g.comparison().value, g.rootPointer(), g.rootPointer())
	case n < 55 && !g.wild:
		promises := g.noise.maybe(30, notNull) + g.noise.maybe(30, alignedTo4) + g.noise.maybe(30, hasWindow) + g.noise.maybe(30, defined)
		return g.emit(ptr, fmt.Sprintf("load ptr, %s, align 8%s", g.slot(), promises))
	case n < 62 && !g.wild:
		return g.emit(ptr, fmt.Sprintf("call ptr @%s(%s)", pick(g.shape, "same", "launder"), g.rootPointer()))
	}
	return g.rootPointer()
}

func (g *generator) slot() value {
	slots := place{value: unknown(ptr, "@slots"), align: objectAlign}
	if g.shape.percent(25) {
		return g.index(slots, ptr, g.masked(g.leaf(), 1)).value
	}
	return g.offset(slots, 8*g.shape.IntN(2)).value
}

// repoint changes a pointer variable, or failing that uses a pointer once.
func (g *generator) repoint() {
	switch i := g.variableOf(pointer, true); {
	case i >= 0:
		g.variables[i].value = g.pointer()
	case g.shape.percent(50):
		g.storeBlindly()
	default:
		g.accumulate(g.loadAt(commonPlace(g.pointer()), g.word))
	}
}

// escape lets the runtime, and later loads from the slots, reach an object.
func (g *generator) escape() {
	switch n := g.shape.IntN(100); {
	case n < 55:
		g.do(fmt.Sprintf("store %s, %s, align 8", g.pointer(), g.slot()))
	case n < 80:
		g.do(fmt.Sprintf("call void @keep(%s)", g.pointer()))
	case n < 90:
		both := g.emit(vectorOf(2, ptr), "load <2 x ptr>, ptr getelementptr (ptr, ptr @slots, i64 1), align 8")
		g.do(fmt.Sprintf("store %s, ptr @slots, align 16", both))
	default:
		g.do(g.intrinsic("void", "memmove.p0.p0.i64", g.slot(), g.slot(), number(i64, 16), number(i1, 0)))
	}
}
