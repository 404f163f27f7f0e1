package irgen

import (
	"fmt"
	"slices"
)

// arithmeticType returns the type in which to add values of another.
func arithmeticType(t typ) typ {
	if t.kind == pointer {
		return i64
	}
	return t
}

func addition(t typ) string {
	if t.kind == float {
		return "fadd"
	}
	return "add"
}

func (k *kernel) binary(op string, x, y value) value { return k.let(x.typ, "%s %s, %s", op, x, y.name) }

func (k *kernel) cast(op string, v value, to typ) value { return k.let(to, "%s %s to %s", op, v, to) }

func (k *kernel) choose(cond, x, y value) value {
	return k.let(x.typ, "select %s, %s, %s", cond, x, y)
}

func (k *kernel) compare(predicate string, x, y value) value {
	if x.typ.kind == float {
		return k.let(i1, "fcmp %s %s, %s", predicate, x, y.name)
	}
	return k.let(i1, "icmp %s %s, %s", predicate, x, y.name)
}

func (k *kernel) intrinsic(name string, operands ...value) value {
	t, letter := operands[0].typ, "i"
	if t.kind == float {
		letter = "f"
	}
	return k.let(t, "call %s @llvm.%s.%s%d(%s)", t, name, letter, t.bits, list(operands))
}

// convert gives a value another type. An integer is widened with or without its sign.
func (k *kernel) convert(v value, to typ) value {
	switch from := v.typ; {
	case from.name == to.name:
		return v
	case from.kind == pointer:
		return k.convert(k.cast("ptrtoint", v, i64), to)
	case to.kind == pointer:
		return k.let(ptr, "getelementptr i8, ptr null, %s", k.convert(v, i64))
	case from.kind == float && to.kind == float && from.bits < to.bits:
		return k.cast("fpext", v, to)
	case from.kind == float && to.kind == float:
		return k.cast("fptrunc", v, to)
	case from.kind == float: // the conversion is poison in the lanes that the select drops
		fits := k.compare("olt", k.intrinsic("fabs", v), unknown(from, "127.0"))
		return k.choose(fits, k.cast("fptosi", v, to), number(to, 3))
	case to.kind == float:
		return k.cast(pick(k.shape, "sitofp", "uitofp"), v, to)
	case v.literal:
		return number(to, int64(v.ones))
	case from.bits > to.bits:
		return k.cast("trunc", v, to)
	}
	return k.cast(pick(k.shape, "sext", "zext"), v, to)
}

// constant returns one that may differ from field to field.
func (k *kernel) constant(t typ) value {
	d := k.noise
	switch t.kind {
	case pointer:
		return unknown(t, "null")
	case float:
		return unknown(t, pick(d, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "-3.0", "1.25", "100.0"))
	}
	edge := int64(1) << pick(d, 7, 8, 15, 16, 31, d.IntN(t.bits))
	return number(t, pick(d, d.Int64N(9)-2, d.Int64N(256), edge, edge-1, -edge))
}

// read loads an element of some array, as a type.
func (k *kernel) read(t typ) value {
	return k.convert(k.load(k.arrays[pick(k.shape, 0, 1, 1, 1, 2, 2)]), t)
}

func (k *kernel) leaf(t typ) value {
	switch d := k.shape; {
	case d.percent(8):
		return k.convert(kernelRandom, t)
	case d.percent(8) && !k.i.literal:
		return k.convert(k.i, t)
	case d.percent(12) && len(k.known) > 0:
		return k.convert(pick(d, k.known...), t)
	}
	return k.read(t)
}

// operand returns the second of an operation, which is often a constant.
func (k *kernel) operand(t typ, depth int) value {
	if k.shape.percent(30) {
		return k.constant(t)
	}
	return k.expression(t, k.shape.IntN(depth+1))
}

func (k *kernel) condition(depth int) value {
	d, t := k.shape, k.anyType()
	predicate := pick(d, "slt", "sgt", "sle", "sge", "ult", "ugt", "ule", "uge", "eq", "ne")
	if t.kind == float {
		predicate = pick(d, "olt", "ogt", "ole", "uge", "ult", "une", "oeq")
	}
	cond := k.compare(predicate, k.expression(t, depth), k.operand(t, 0))
	if d.percent(12) {
		return k.binary(pick(d, "and", "or", "xor"), cond, k.condition(0))
	}
	return cond
}

func (k *kernel) expression(t typ, depth int) (v value) {
	switch {
	case depth == 0:
		v = k.leaf(t)
	case k.arrays[1].elem.bits < min(t.bits, 32) && k.shape.percent(50):
		v = k.convert(k.widened(k.arrays[1]), t)
	case k.shape.percent(10):
		v = k.choose(k.condition(depth-1), k.expression(t, depth-1), k.operand(t, depth-1))
	case t.kind == pointer:
		v = k.let(ptr, "getelementptr %s, %s, %s", pick(k.shape, kernelInts...), k.expression(t, depth-1), k.operand(pick(k.shape, i32, i64), 0))
	case t.kind == float:
		v = k.floatOperation(t, depth-1)
	case t.bits < 64 && k.shape.percent(35):
		v = k.promoted(t, depth)
	default:
		v = k.integerOperation(k.expression(t, depth-1), func() value { return k.operand(t, depth-1) })
	}
	k.known = append(slices.Clip(k.known), v)
	return v
}

// alternate returns an operation, or for some shapes its opposite in every other field.
func (k *kernel) alternate(op, opposite string) string {
	if k.shape.percent(30) && k.field%2 == 1 {
		return opposite
	}
	return op
}

// commuted writes an operation with its operands in either order.
func (k *kernel) commuted(op string, x, y value) value {
	if k.noise.percent(25) {
		x, y = y, x
	}
	return k.binary(op, x, y)
}

func (k *kernel) floatOperation(t typ, depth int) value {
	d, x := k.shape, k.expression(t, depth)
	switch d.IntN(10) {
	case 0:
		return k.let(t, "fneg %s", x)
	case 1:
		return k.intrinsic(pick(d, "fabs", "fabs", "floor"), x)
	case 2:
		return k.binary("fdiv", x, k.operand(t, depth))
	case 3, 4, 5:
		return k.commuted("fmul", x, k.operand(t, depth))
	case 6:
		return k.binary(k.alternate("fsub", "fadd"), x, k.operand(t, depth))
	}
	return k.binary(k.alternate("fadd", "fsub"), x, k.operand(t, depth))
}

// widened computes on the narrow elements of an array, and keeps all bits of the result, which fewer lanes could hold.
func (k *kernel) widened(a *array) value {
	d, wide := k.shape, pick(k.shape, i32, i32, i64)
	element := func() value { return k.convert(k.load(a), wide) }
	v := k.binary(pick(d, "sub", "sub", "add", "mul", "xor"), element(), element())
	for range d.IntN(3) {
		v = k.integerOperation(v, element)
	}
	return v
}

// promoted computes as C does: on narrow values in a wide type, whose result is cut down or clamped.
func (k *kernel) promoted(t typ, depth int) value {
	d := k.shape
	wide := intType(max(pick(d, 16, 32, 32, 32, 64), 2*t.bits))
	narrow := func() value {
		if d.percent(20) {
			return k.constant(wide)
		}
		return k.convert(k.leaf(pick(d, t, t, i8)), wide)
	}
	v := k.convert(k.leaf(t), wide)
	for range depth + d.IntN(3) {
		v = k.integerOperation(v, narrow)
	}
	switch d.IntN(4) {
	case 0:
		v = k.binary(pick(d, "lshr", "ashr"), v, number(wide, pick(d, 1, 4, 8, int64(t.bits))))
	case 1:
		v = k.intrinsic("smin", k.intrinsic("smax", v, number(wide, 0)), number(wide, int64(t.mask())))
	}
	return k.convert(v, t)
}

// integerOperation writes one on x, and on what other gives if it needs more.
func (k *kernel) integerOperation(x value, other func() value) value {
	d, t := k.shape, x.typ
	switch d.IntN(16) {
	case 0, 1:
		by := number(t, int64(pick(d, 1+d.IntN(7), d.IntN(t.bits))))
		if d.percent(25) {
			by = k.binary("and", other(), number(t, int64(pick(d, 7, t.bits-1))))
		}
		return k.binary(pick(d, "shl", "lshr", "ashr"), x, by)
	case 2:
		by := number(t, pick[int64](d, 2, 3, 7, 16, 100, -5, -128))
		if d.percent(20) {
			by = k.binary("or", k.binary("and", other(), number(t, 63)), number(t, 1))
		}
		return k.binary(pick(d, "udiv", "sdiv", "urem", "srem"), x, by)
	case 3, 4:
		return k.intrinsic(pick(d, "smin", "smax", "umin", "umax"), x, other())
	case 5:
		if d.percent(50) {
			return k.intrinsic("abs", x, number(i1, 0))
		}
		return k.intrinsic(fmt.Sprint(pick(d, "u", "s"), pick(d, "add", "sub"), ".sat"), x, other())
	case 6:
		cond := k.compare(pick(d, "slt", "sgt", "ult", "ugt", "eq"), x, other())
		if d.percent(50) {
			return k.convert(cond, t)
		}
		return k.choose(cond, x, other())
	case 7, 8:
		return k.commuted("mul", x, other())
	case 9, 10, 11:
		return k.commuted(pick(d, "and", "or", "xor"), x, other())
	case 12, 13:
		return k.binary(k.alternate("sub", "add"), x, other())
	}
	return k.binary(k.alternate("add", "sub"), x, other())
}
