package irgen

import "fmt"

// recordTypes are the structs of which a front end makes stack slots, and copies them whole.
// Some have padding, so a record is only ever read field by field.
var recordTypes = []typ{
	structOf(i32, i32), structOf(i64, i64), structOf(i8, i32, i64), structOf(ptr, i64), structOf(f32, f32, i16),
	structOf(i32, arrayOf(4, i16)), structOf(structOf(i16, i8), f64), arrayOf(4, i32), packedOf(i8, i32, i16),
	structOf(vectorOf(2, f32), i32), structOf(arrayOf(2, structOf(i32, i8)), i16),
}

func (g *generator) member(record value, t typ, i value) value {
	return g.emit(ptr, fmt.Sprintf("getelementptr%s %s, %s, i32 0, %s", g.gepFlags(true), t, record, i))
}

// field picks a scalar or a vector in a record, and returns its address and type.
func (g *generator) field(record value) (value, typ) {
	t := g.record
	for t.kind == aggregate {
		i := g.shape.IntN(len(t.parts))
		switch {
		case t.name[0] == '[' && g.shape.percent(12):
			record = g.member(record, t, g.resize(g.masked(g.leaf(), 1), i64, false))
		case i > 0 || g.noise.percent(60):
			record = g.member(record, t, number(i32, int64(i)))
		}
		t = t.parts[i]
	}
	return record, t
}

// eachField visits the address and type of every scalar or vector in a record.
func (g *generator) eachField(address value, t typ, visit func(value, typ)) {
	if t.kind != aggregate {
		visit(address, t)
		return
	}
	for i, part := range t.parts {
		g.eachField(g.member(address, t, number(i32, int64(i))), part, visit)
	}
}

func (g *generator) recordSize() value { return number(i64, int64(g.record.stride())) }

// fillRecord defines every field, and perhaps makes some depend on v.
func (g *generator) fillRecord(record, v value) {
	switch g.shape.IntN(5) {
	case 0:
		g.do(g.intrinsic("void", "memset.p0.i64", record, pick(g.shape, g.constant(i8), g.convert(v, i8)), g.recordSize(), number(i1, 0)))
	case 1:
		g.copyRecord(record, g.global("private unnamed_addr constant", g.constant(g.record)))
	case 2:
		g.do(fmt.Sprintf("store %s, %s, align 8", g.convert(v, g.record), record))
	default:
		g.eachField(record, g.record, func(address value, t typ) {
			g.do(fmt.Sprintf("store %s, %s, align 1", g.convert(pick(g.shape, v, g.leaf()), t), address))
		})
	}
}

// copyRecord copies one record to another, or to itself.
func (g *generator) copyRecord(to, from value) {
	if g.shape.percent(20) {
		g.do(fmt.Sprintf("store %s, %s, align 8", g.emit(g.record, fmt.Sprintf("load %s, %s, align 8", g.record, from)), to))
		return
	}
	g.do(g.intrinsic("void", pick(g.noise, "memcpy", "memcpy", "memcpy", "memmove")+".p0.p0.i64", to, from, g.recordSize(), number(i1, 0)))
}

func (g *generator) readField(record value) {
	address, t := g.field(record)
	g.accumulate(g.emit(t, fmt.Sprintf("load%s %s, %s, align 1", g.noise.maybe(2, " volatile"), t, address)))
}

// takeRecord uses a record that a call has just filled: as it is, or after a copy to where it is kept.
func (g *generator) takeRecord(record value) {
	if g.shape.percent(65) {
		kept := g.alloca(g.record)
		if len(g.records) > 0 {
			kept = pick(g.shape, g.records...)
		}
		g.copyRecord(kept, record)
		record = pick(g.shape, kept, kept, kept, record)
	}
	g.readField(record)
}

// anyRecord picks one of the function's records, sometimes at run time.
func (g *generator) anyRecord() value {
	if g.shape.percent(10) {
		return g.choose(g.comparison().value, pick(g.shape, g.records...), pick(g.shape, g.records...))
	}
	return pick(g.shape, g.records...)
}

// shuffleRecords writes, copies and reads a few records. Outside any other statement it may add one.
func (g *generator) shuffleRecords() {
	for g.depth == 1 && len(g.records) < 2 {
		record := g.alloca(g.record)
		g.fillRecord(record, g.leaf())
		g.records = append(g.records, record)
	}
	if len(g.records) == 0 {
		g.assign()
		return
	}
	for range 1 + g.shape.IntN(3) {
		switch n := g.shape.IntN(100); {
		case n < 40:
			address, t := g.field(g.anyRecord())
			g.do(fmt.Sprintf("store %s, %s, align 1", g.convert(g.expression(1), t), address))
		case n < 70:
			g.copyRecord(g.anyRecord(), g.anyRecord())
		case n < 80:
			spare, a, b := g.alloca(g.record), g.anyRecord(), g.anyRecord()
			g.copyRecord(spare, a)
			g.copyRecord(a, b)
			g.copyRecord(b, spare)
		case n < 88: // the front of a record, which may end inside a field
			length := number(i64, 1+g.shape.Int64N(int64(g.record.stride())))
			g.do(g.intrinsic("void", "memmove.p0.p0.i64", g.anyRecord(), g.anyRecord(), length, number(i1, 0)))
		case n < 94:
			g.do(fmt.Sprintf("call void @poke(%s, %s)", g.anyRecord(), g.convert(g.leaf(), i32)))
		default:
			g.fillRecord(g.anyRecord(), g.leaf())
		}
	}
	g.readField(g.anyRecord())
}

// relay moves bytes through a temporary, which is needless only if nothing disturbs either end in between.
func (g *generator) relay() {
	size := pick(g.shape, 4, 4, 8, 12, 16, 24)
	temporary := place{value: g.alloca(arrayOf(size, i8))}
	transfer := func(to, from value, size int) {
		g.do(g.intrinsic("void", "memcpy.p0.p0.i64", to, from, number(i64, int64(size)), number(i1, 0)))
	}
	switch n := g.shape.IntN(100); {
	case n < 15:
		g.do(g.intrinsic("void", "memset.p0.i64", temporary.value, g.convert(g.leaf(), i8), number(i64, int64(size)), number(i1, 0)))
	case n < 60 && size == 4:
		g.do(fmt.Sprintf("call void @move(%s, %s)", temporary.value, g.address(4, false).value))
	default:
		transfer(temporary.value, g.address(size, false).value, size)
	}
	if g.shape.percent(30) {
		pick(g.shape, g.store, g.store, g.use, g.call)()
	}
	if g.shape.percent(15) {
		g.do(fmt.Sprintf("store %s, %s, align 1", g.convert(g.leaf(), i8), g.offset(temporary, g.shape.IntN(size)).value))
	}
	if g.shape.percent(20) {
		g.accumulate(g.emit(i32, fmt.Sprintf("call i32 @spoil(ptr byval(i32) align 4 %s)", temporary.name)))
		return
	}
	skipped := pick(g.shape, 0, 0, 0, g.shape.IntN(size))
	transfer(g.address(size, true).value, g.offset(temporary, skipped).value, size-skipped)
}

// overwrite writes a run of bytes, and then much of it again. In between it may be read, or the function left.
func (g *generator) overwrite() {
	const size = 24
	p := g.address(size, true)
	for range 2 + g.shape.IntN(2) {
		from := pick(g.shape, 0, 0, 0, 4, 8, g.shape.IntN(16))
		switch t := pick(g.shape, i8, i16, i32, i32, i64); g.shape.IntN(3) {
		case 0:
			length := number(i64, int64(pick(g.shape, size-from, size-from, 8, 1+g.shape.IntN(size-from))))
			g.do(g.intrinsic("void", "memset.p0.i64", g.offset(p, from).value, g.constant(i8), length, number(i1, 0)))
		case 1:
			fill := number(t, pick[int64](g.shape, 0, 0, -1, 1))
			for at := from; at+t.size() <= size && g.shape.percent(85); at += t.size() * pick(g.shape, 1, 1, 1, 1, 1, 2) {
				g.storeAt(g.offset(p, at), fill)
			}
		default:
			g.storeAt(g.offset(p, from), g.convert(g.leaf(), t))
		}
		if g.shape.percent(12) {
			g.mayLeave(g.seldom())
		}
		g.interlude()
	}
}
