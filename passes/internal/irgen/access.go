package irgen

import "fmt"

// suffix returns the alignment and alias metadata of an access, as strong as is true or weaker.
func (g *generator) suffix(p place) string {
	if g.wild {
		return fmt.Sprint(", align ", pick(g.noise, 1, 1, 1, 1, min(p.align, 2), min(p.align, 4)))
	}
	r := p.object.region
	return fmt.Sprint(", align ", pick(g.noise, p.align, p.align, 1)) + g.noise.maybe(50, pick(g.noise, r.tags...)) + g.noise.maybe(20, r.scope)
}

// promises returns metadata about a loaded value. Only wild code promises what may be false.
func (g *generator) promises(t typ) string {
	text := ""
	if t.kind != aggregate {
		text = g.noise.maybe(15, defined)
	}
	switch {
	case g.wild && t.name == i8.name:
		text += g.noise.maybe(25, pick(g.noise, byteBelow4, byteBelow16))
	case g.wild && t.kind == pointer:
		text += g.noise.maybe(25, pick(g.noise, notNull, alignedTo4))
	}
	return text
}

// qualify sometimes makes an access volatile or atomic. The two parts go around its operands.
func (g *generator) qualify(p place, t typ, ordering string) (before, after string) {
	atomic := !g.wild && p.object.region != readOnly && t.name == i32.name && p.align >= 4
	switch n := g.noise.IntN(100); {
	case n < 2 && !g.wild:
		return " volatile", g.suffix(p)
	case n < 5 && atomic:
		return " atomic", " " + pick(g.noise, "unordered", "unordered", "monotonic", ordering, "seq_cst") + ", align 4"
	}
	return "", g.suffix(p)
}

func (g *generator) loadAt(p place, t typ) value {
	before, after := g.qualify(p, t, "acquire")
	return g.emit(t, fmt.Sprintf("load%s %s, %s%s%s", before, t, p.value, after, g.promises(t)))
}

func (g *generator) storeAt(p place, v value) {
	before, after := g.qualify(p, v.typ, "release")
	g.do(fmt.Sprintf("store%s %s, %s%s", before, v, p.value, after))
}

// load reads a value of any type.
func (g *generator) load() value {
	read := func() value {
		t := pick(g.shape, g.types...)
		return g.loadAt(g.address(t.size(), false), t)
	}
	if g.shape.percent(60) {
		return favourite(g, loads, 3, read)
	}
	return read()
}

func (g *generator) store() {
	t := pick(g.shape, g.types...)
	var v value
	switch n := g.shape.IntN(100); {
	case n < 25:
		v = g.constant(t)
	case n < 40:
		v = g.load()
	default:
		v = g.convert(g.expression(g.shape.IntN(2)), t)
	}
	g.storeAt(g.address(v.typ.size(), true), v)
}

// reread writes a wide value, and reads a part of it or an overlap with it.
func (g *generator) reread() {
	wide, part := pick(g.shape, g.types...), pick(g.shape, g.types...)
	if wide.bits < part.bits {
		wide, part = part, wide
	}
	p := g.address(min(wide.size()+1, window), true)
	switch n := g.shape.IntN(100); {
	case n < 20:
		g.storeAt(p, g.constant(wide))
	case n < 40:
		g.accumulate(g.loadAt(p, wide))
	default:
		g.storeAt(p, g.convert(g.expression(1), wide))
	}
	g.interlude()
	spare := min(wide.size()+1, window) - part.size()
	g.accumulate(g.loadAt(g.offset(p, g.shape.IntN(spare+1)), part))
}

// storeBack reads a value and later writes it where it came from, which is redundant
// only if nothing came between.
func (g *generator) storeBack() {
	t := pick(g.shape, g.types...)
	p := g.address(t.size(), true)
	v := g.loadAt(p, t)
	g.interlude()
	g.storeAt(p, v)
}

// ragged stores an integer that does not fill its bytes. Only its own type may read it,
// so whole bytes are put back afterwards.
func (g *generator) ragged() {
	t := pick(g.shape, raggedTypes...)
	p := g.address(8, true)
	if g.shape.percent(50) {
		g.storeAt(p, g.constant(i64))
	}
	g.storeAt(p, g.convert(g.leaf(), t))
	g.accumulate(g.loadAt(p, t))
	g.accumulate(g.loadAt(g.offset(p, t.size()), i8))
	g.storeAt(p, g.convert(g.leaf(), intType(8*t.size())))
}

// ranged reads back a small number under a true !range.
func (g *generator) ranged() {
	t, ranges := i32, []string{int32Below4, int32Below16}
	if g.shape.percent(50) {
		t, ranges = i8, []string{byteBelow4, byteBelow16}
	}
	p := g.address(t.size(), true)
	read := func(promise string) {
		g.accumulate(g.emit(t, fmt.Sprintf("load %s, %s%s%s", t, p.value, g.suffix(p), promise)))
	}
	small := g.compare("ult", g.loadAt(p, t), number(t, 4))
	g.either(condition{value: small}, func() { read(pick(g.noise, ranges...)) }, func() { read("") })
}

// realigned reads a vector with an alignment that only one arm may claim. The processor
// faults if the claim leaks out of it.
func (g *generator) realigned() {
	p, t := g.pointer(), vectorOf(4, i32)
	low := g.masked(g.emit(i64, fmt.Sprintf("ptrtoint %s to i64", p)), objectAlign-1)
	read := func(align int) func() {
		return func() { g.accumulate(g.emit(t, fmt.Sprintf("load %s, %s, align %d", t, p, align))) }
	}
	g.either(condition{value: g.compare("eq", low, number(i64, 0))}, read(objectAlign), read(4))
}

// bulk writes a memset, memcpy or memmove, and often reads from what it wrote.
func (g *generator) bulk() {
	const most = 16
	to, length := g.address(most, true), number(i64, pick[int64](g.shape, 0, 1, 3, 4, 7, 8, 8, 12, most, most))
	if g.wild {
		length = number(i64, g.shape.Int64N(5))
	}
	if g.shape.percent(15) {
		length = g.resize(g.masked(g.leaf(), 7), i64, false)
	}
	if g.shape.percent(45) {
		fill := pick(g.shape, g.constant(i8), g.convert(g.leaf(), i8))
		g.do(g.intrinsic("void", "memset.p0.i64", to.value, fill, length, number(i1, 0)))
	} else {
		from, name := g.address(most, false), "memmove"
		a, b := to.object, from.object
		if a.region != b.region || a.distinct && b.distinct && a.start.name != b.start.name || g.wild && g.shape.percent(50) {
			name = "memcpy"
		}
		g.do(g.intrinsic("void", name+".p0.p0.i64", to.value, from.value, length, number(i1, 0)))
	}
	g.interlude()
	if t := pick(g.shape, g.types...); t.size() <= most && g.shape.percent(75) {
		g.accumulate(g.loadAt(g.offset(to, g.shape.IntN(min(most-t.size(), int(length.ones))+1)), t))
	}
}

// atomic updates memory with an instruction that is neither a load nor a store.
func (g *generator) atomic() {
	p := g.pointer()
	switch v := g.convert(g.leaf(), i32); g.shape.IntN(3) {
	case 0:
		g.accumulate(g.emit(i32, fmt.Sprintf("atomicrmw %s %s, %s monotonic, align 4", pick(g.shape, "add", "xchg"), p, v)))
	case 1:
		g.accumulate(g.emit(structOf(i32, i1), fmt.Sprintf("cmpxchg %s, i32 0, %s seq_cst monotonic, align 4", p, v)))
	default:
		g.do("fence " + pick(g.shape, "acquire", "release", "seq_cst"))
	}
}
