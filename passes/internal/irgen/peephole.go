package irgen

// chain applies a few operations with small or sharp constants to a value, which is what peepholes match.
func (g *generator) chain(v value) value {
	first := v
	sharp := func() value {
		bit := int64(1) << g.shape.IntN(min(v.typ.bits, 63))
		return pick(g.shape, g.constant(v.typ), number(v.typ, bit), number(v.typ, bit-1), number(v.typ, -bit), number(v.typ, g.shape.Int64N(9)))
	}
	other := func() value { return g.resize(pick(g.shape, first, first, g.leaf()), v.typ, g.shape.percent(50)) }
	for range 2 + g.shape.IntN(3) {
		switch n := g.shape.IntN(100); {
		case n < 30:
			v = g.binary(pick(g.shape, "add", "sub", "mul", "and", "and", "or", "xor"), v, sharp())
		case n < 45:
			v = g.binary(pick(g.shape, shifts...), v, number(v.typ, pick(g.shape, 1, 2, int64(v.typ.bits-1), g.shape.Int64N(int64(v.typ.bits)))))
		case n < 50:
			v = g.binary(pick(g.shape, divisions...), v, sharp())
		case n < 55:
			v = g.binary(pick(g.shape, "sub", "sub", "shl", "lshr"), sharp(), v)
		case n < 67:
			v = g.binary(pick(g.shape, "add", "sub", "mul", "and", "or", "xor"), v, other())
		case n < 80:
			v = g.resize(v, pick(g.shape, i8, i16, g.word, g.word, intType(min(2*g.word.bits, 64))), g.shape.percent(50))
		case n < 88:
			v = g.resize(g.compare(pick(g.shape, predicates...), v, sharp()), g.word, g.shape.percent(30))
		case n < 96:
			test := g.compare(pick(g.shape, predicates...), v, pick(g.shape, sharp, sharp, other)())
			v = g.choose(test, pick(g.shape, v, v, sharp()), pick(g.shape, sharp, other)())
		default:
			v = g.builtin(pick(g.shape, builtins...), v, sharp())
		}
	}
	return v
}
