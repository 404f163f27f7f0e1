package irgen

import (
	"fmt"
	"slices"
)

const (
	// objectSize and objectAlign hold for every global, stack and heap object.
	objectSize, objectAlign = 64, 16
	// window is how many bytes can be accessed after any pointer. The start of an
	// object has stride more, even where it is a parameter.
	window, stride = 32, 16
)

// region is memory that no pointer into another region can reach, which is what makes
// its alias metadata true.
type region struct {
	tags  []string
	scope string
}

var (
	// common is all that pointer variables, the slots and the runtime can reach.
	common  = &region{[]string{firstField, firstField, intTag, anyType}, firstScope}
	apart   = &region{[]string{secondField, secondField, intTag, anyType}, secondScope}
	private = &region{[]string{longTag, longTag, anyType}, ""}
	// static is a global variable that stays within its program, and copied what was passed by value.
	static   = &region{[]string{longTag, anyType}, ""}
	copied   = &region{[]string{anyType}, ""}
	readOnly = &region{[]string{invariant, anyType}, ""}
)

// object is a stretch of initialized memory.
type object struct {
	start  value
	region *region
	align  int
	// distinct marks one that overlaps no other object that is so marked.
	distinct bool
	// heap is to be freed, and scoped has lifetime markers.
	heap, scoped bool
}

func parameter(name string, r *region) object {
	return object{start: unknown(ptr, name), region: r, align: 4}
}

func whole(start value, r *region) object {
	return object{start: start, region: r, align: objectAlign, distinct: true}
}

// The runtime points %a and %b into @g or @h, and %t into @u or elsewhere.
var (
	parameterA, parameterB = parameter("%a", common), parameter("%b", common)
	parameterN, parameterS = parameter("%n", private), parameter("%s", copied)

	outsideObjects = []object{
		parameterB, parameterB, parameterB, whole(unknown(ptr, "@g"), common), whole(unknown(ptr, "@h"), common),
		parameter("%t", apart), whole(unknown(ptr, "@u"), apart), parameterN,
	}
)

// programGlobals is the memory that programs share with the runtime. Each of the slots
// always holds a pointer into the common region. @lent and @turn are for the second thread.
const programGlobals = `@g = global [64 x i8] zeroinitializer, align 16
@h = global [16 x i32] zeroinitializer, align 16
@u = global { i64, [14 x float] } zeroinitializer, align 16
@slots = global [4 x ptr] zeroinitializer, align 16
@lent = global ptr null, align 8
@turn = global i32 0, align 4

`

func (g *generator) newObject() object {
	switch n := g.shape.IntN(100); {
	case n < 50:
		return pick(g.shape, outsideObjects...)
	case n < 78:
		return g.stackObject(g.shape.percent(60))
	case n < 88:
		return g.heapObject()
	}
	return g.constantObject()
}

func (g *generator) stackObject(mayEscape bool) object {
	t := pick(g.shape, arrayOf(objectSize, i8), arrayOf(objectSize/4, i32), structOf(i64, arrayOf(objectSize/8-1, f64)))
	o := whole(g.alloca(t), private)
	if mayEscape {
		o.region = common
	}
	o.scoped = g.shape.percent(50)
	if o.scoped {
		g.lifetime("start", o.start)
	}
	g.initialize(o)
	return o
}

func (g *generator) heapObject() object {
	call := pick(g.shape, "calloc(i64 16, i64 4)", "calloc(i64 1, i64 64)", "malloc(i64 64)")
	o := whole(g.emit(ptr, "call ptr @"+call), pick(g.shape, common, private))
	o.heap = true
	if call[0] == 'm' {
		g.initialize(o)
	}
	return o
}

func (g *generator) constantObject() object {
	t := pick(g.shape, arrayOf(32, i8), arrayOf(16, i16), arrayOf(8, i32), arrayOf(4, f64), arrayOf(2, vectorOf(4, f32)),
		structOf(i64, ptr, structOf(i32, f32), arrayOf(4, i16)), packedOf(i8, i64, f32, i16, intType(128), i8))
	contents := g.constant(t)
	if t.name == arrayOf(window, i8).name && g.shape.percent(70) {
		contents.name = `c"`
		for range window {
			contents.name += pick(g.shape, "a", "Z", "7", " ", ";", `\00`, `\22`, `\\`, `\FF`, `\80`)
		}
		contents.name += `"`
	}
	return whole(g.global(pick(g.shape, "constant", "private unnamed_addr constant", "internal constant", "internal global"), contents), readOnly)
}

func (g *generator) lifetime(event string, slot value) {
	g.do(g.intrinsic("void", "lifetime."+event+".p0", slot))
}

// initialize defines every byte of a new object. Wild code may read undefined ones.
func (g *generator) initialize(o object) {
	size := number(i64, objectSize)
	switch n := g.shape.IntN(100); {
	case g.wild:
	case n < 50:
		g.do(g.intrinsic("void", "memset.p0.i64", o.start, g.constant(i8), size, number(i1, 0)))
	case n < 60:
		g.do(fmt.Sprintf("store [8 x i64] zeroinitializer, %s, align 8", o.start))
	default:
		g.do(g.intrinsic("void", "memcpy.p0.p0.i64", o.start, unknown(ptr, pick(g.shape, "@g", "@u")), size, number(i1, 0)))
	}
}

// rebirth ends the life of a stack slot and starts another.
func (g *generator) rebirth() {
	if i := slices.IndexFunc(g.objects, func(o object) bool { return o.scoped }); i >= 0 {
		g.lifetime("end", g.objects[i].start)
		g.lifetime("start", g.objects[i].start)
		g.replay(uint64(i), func() { g.initialize(g.objects[i]) })
	} else if i := slices.IndexFunc(g.cells, func(c cell) bool { return c.scoped }); i >= 0 {
		g.lifetime("end", g.cells[i].slot)
		g.lifetime("start", g.cells[i].slot)
		g.writeCell(g.cells[i], g.convert(g.leaf(), g.cells[i].typ))
	}
}

// cell is a stack slot or a global variable that is read and written whole, as a front end makes for a scalar.
type cell struct {
	slot   value
	typ    typ
	scoped bool
	// only, if it has a name, is the one value that is ever stored whole.
	only value
}

func (g *generator) newCell(t typ) {
	c := cell{slot: g.alloca(t), typ: t, scoped: g.shape.percent(30)}
	if c.scoped {
		g.lifetime("start", c.slot)
	}
	if !g.wild || g.shape.percent(60) {
		g.writeCell(c, g.convert(g.leaf(), t))
	}
	g.cells = append(g.cells, c)
}

func (g *generator) readCell(c cell) value {
	return g.emit(c.typ, fmt.Sprintf("load%s %s, %s, align 4%s", g.noise.maybe(2, " volatile"), c.typ, c.slot, g.promises(c.typ)))
}

func (g *generator) writeCell(c cell, v value) {
	if c.only.name != "" {
		v = c.only
	}
	g.do(fmt.Sprintf("store %s, %s, align 4", v, c.slot))
}

// updateCell writes a cell: as a rule directly, and sometimes in a way that pins it in memory.
func (g *generator) updateCell() {
	if len(g.cells) == 0 {
		g.assign()
		return
	}
	c := pick(g.shape, g.cells...)
	switch n := g.shape.IntN(100); {
	case n < 8 && c.typ.name == i32.name:
		g.do(fmt.Sprintf("call void @poke(%s, %s)", c.slot, g.convert(g.leaf(), i32)))
	case n < 14 && c.typ.name == g.word.name:
		g.do(fmt.Sprintf("store %s, %s, align 1", g.convert(g.leaf(), i8), c.slot))
	case n < 60:
		g.writeCell(c, g.convert(g.binary("add", g.convert(g.readCell(c), g.word), g.leaf()), c.typ))
	default:
		g.writeCell(c, g.convert(g.expression(1), c.typ))
	}
	if g.shape.percent(30) {
		g.accumulate(g.readCell(pick(g.shape, g.cells...)))
	}
}
