package irgen

import "fmt"

// convert makes a value of one type from one of any other, keeping what bits it can.
// A pointer here is only data: none is followed, and none is a real address.
func (g *generator) convert(v value, to typ) value {
	if v.typ.name == to.name {
		return v
	}
	if to.kind == integer {
		return g.fold(g.toInteger(v), to)
	}
	return g.fromInteger(g.toInteger(v), to)
}

// fold resizes an integer. When it narrows, the high bits often count too, or a fault
// in them would go unseen.
func (g *generator) fold(v value, to typ) value {
	if lost := v.typ.bits - to.bits; lost > 0 && g.shape.percent(60) {
		v = g.binary("add", v, g.binary("lshr", v, number(v.typ, int64(lost))))
	}
	return g.resize(v, to, g.shape.percent(30))
}

func (g *generator) toInteger(v value) value {
	t := v.typ
	switch {
	case t.kind == integer:
		return v
	case t.kind == pointer:
		return g.emit(i64, fmt.Sprintf("ptrtoint %s to i64", v))
	case t.kind == aggregate:
		i := g.noise.IntN(len(t.parts))
		return g.toInteger(g.emit(t.parts[i], fmt.Sprintf("extractvalue %s, %d", v, i)))
	case t.kind == vector && (t.parts[0].kind == pointer || g.shape.percent(60)):
		return g.toInteger(g.emit(t.parts[0], fmt.Sprintf("extractelement %s, i32 %d", v, g.noise.IntN(len(t.parts)))))
	}
	return g.emit(intType(t.bits), fmt.Sprintf("bitcast %s to i%d", v, t.bits))
}

func (g *generator) fromInteger(v value, to typ) value {
	switch {
	case to.kind == integer:
		return g.resize(v, to, true)
	case to.kind == pointer:
		return g.emit(to, fmt.Sprintf("inttoptr %s to ptr", g.resize(v, i64, true)))
	case to.kind == aggregate, to.kind == vector && (to.parts[0].kind == pointer || g.shape.percent(50)):
		whole := g.constant(to)
		for range 1 + g.shape.IntN(2) {
			i := g.shape.IntN(len(to.parts))
			part := g.fromInteger(v, to.parts[i])
			if to.kind == vector {
				whole = g.emit(to, fmt.Sprintf("insertelement %s, %s, i32 %d", whole, part, i))
			} else {
				whole = g.emit(to, fmt.Sprintf("insertvalue %s, %s, %d", whole, part, i))
			}
		}
		return whole
	}
	return g.emit(to, fmt.Sprintf("bitcast %s to %s", g.resize(v, intType(to.bits), true), to))
}

// constant returns a constant of any type, most often one at which something changes.
func (g *generator) constant(t typ) value {
	if g.wild && g.shape.percent(6) {
		return unknown(t, pick(g.shape, "undef", "poison"))
	}
	switch t.kind {
	case integer:
		sign := int64(1) << min(t.bits-1, 63)
		return number(t, pick(g.shape, 0, 0, 1, 1, 2, 3, 4, 7, -1, -1, -2, sign, sign-1, g.shape.Int64N(16), g.shape.Int64(), g.shape.Int64()))
	case float:
		return unknown(t, pick(g.shape, "0.0", "-0.0", "1.0", "-2.5", "0.15625", "1.0e3", "0x7FF0000000000000"))
	case pointer:
		return unknown(t, pick(g.shape, "null", "null", "inttoptr (i64 72623859790382856 to ptr)"))
	}
	if g.shape.percent(15) {
		return unknown(t, "zeroinitializer")
	}
	parts := make([]value, len(t.parts))
	for i, part := range t.parts {
		parts[i] = g.constant(part)
	}
	// A constant has the brackets of its type.
	brackets := 1
	if t.name[1] == '{' {
		brackets = 2
	}
	return unknown(t, t.name[:brackets]+list(parts)+t.name[len(t.name)-brackets:])
}
