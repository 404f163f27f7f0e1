package irgen

import "fmt"

// expression writes an integer expression of the word type, most often one seen before.
func (g *generator) expression(depth int) value {
	if depth == 0 {
		return g.leaf()
	}
	if g.shape.percent(70) {
		return favourite(g, expressions+family(depth), 3, func() value { return g.operation(depth) })
	}
	return g.operation(depth)
}

func (g *generator) leaf() value {
	switch n := g.shape.IntN(100); {
	case n < 45:
		return pick(g.shape, g.inputs...)
	case n < 85:
		return g.resize(g.variables[g.variableOf(integer, false)].value, g.word, false)
	}
	return g.constant(g.word)
}

func (g *generator) operation(depth int) value {
	operand := func() value { return g.expression(g.shape.IntN(depth)) }
	var v value
	switch n := g.shape.IntN(100); {
	case n < 35 && len(g.objects) > 0:
		v = g.load()
	case n < 45 && len(g.cells) > 0:
		v = g.readCell(pick(g.shape, g.cells...))
	case n < 53:
		v = g.chain(operand())
	case n < 64:
		v = g.binary(pick(g.shape, "add", "add", "sub", "mul", "and", "or", "xor"), operand(), operand())
	case n < 70:
		v = g.binary(pick(g.shape, binaryOps...), operand(), g.constant(g.word))
	case n < 73:
		v = g.binary(pick(g.shape, binaryOps...), operand(), operand())
	case n < 86:
		v = g.identity(depth)
	case n < 90:
		v = g.choose(g.compare(pick(g.shape, predicates...), operand(), operand()), operand(), operand())
	case n < 93:
		v = g.builtin(pick(g.shape, builtins...), operand(), operand())
	case n < 95:
		v = g.floating(operand(), operand())
	case n < 97 && !g.wild:
		v = g.emit(i32, fmt.Sprintf("call i32 @mix(%s)", g.convert(operand(), i32)))
	default:
		v = g.emit(g.word, "freeze "+operand().String())
	}
	return g.convert(v, g.word)
}

// condition is an i1, and what its truth says about another value.
type condition struct {
	value
	subject string
	bound   uint64
}

// condition writes a test. A function has few pairs of operands, and compares them in
// many ways, so that one branch often decides, or nearly decides, another.
func (g *generator) condition() condition {
	switch n := g.shape.IntN(100); {
	case n < 14:
		a, b := g.comparison(), g.comparison()
		switch g.shape.IntN(4) {
		case 0:
			a.value = g.binary("and", a.value, b.value)
			return a
		case 1:
			a.value = g.choose(a.value, b.value, number(i1, 0))
			return a
		case 2:
			return condition{value: g.choose(a.value, number(i1, 1), b.value)}
		}
		return condition{value: g.binary(pick(g.shape, "or", "or", "xor"), a.value, b.value)}
	case n < 19:
		return condition{value: g.binary("xor", g.comparison().value, number(i1, 1))}
	case n < 24 && len(g.objects) > 0:
		return condition{value: g.compare(pick(g.noise, "eq", "ne"), g.pointer(), g.pointer())}
	case n < 28:
		return condition{value: g.resize(g.expression(1), i1, false)}
	}
	return g.comparison()
}

func (g *generator) comparison() condition {
	return favourite(g, comparisons, 3, func() condition {
		a := g.expression(pick(g.shape, 0, 0, 1))
		if a.literal {
			a = g.inputs[1]
		}
		if g.shape.percent(35) {
			a = g.masked(a, 3)
		}
		predicate := pick(g.shape, "eq", "ne", "ult", pick(g.shape, predicates...))
		b, limit := g.leaf(), pick[int64](g.shape, 0, 1, 2, 3, 4, 8)
		againstLimit := g.shape.percent(65)
		if g.noise.percent(40) {
			predicate = pick(g.noise, predicates...)
		}
		if againstLimit {
			b = number(a.typ, limit+pick[int64](g.noise, 0, 0, 0, 0, 1, -1))
		}
		c := condition{value: g.compare(predicate, a, b)}
		if b.literal && (predicate == "ult" || predicate == "ule" || predicate == "eq") {
			c.subject, c.bound = a.name, smear(b.ones)
		}
		return c
	})
}

// knowing writes code that runs only if the condition holds.
func (g *generator) knowing(c condition, write func()) {
	if _, known := g.bounds[c.subject]; !known {
		g.bounds[c.subject] = c.bound
		defer delete(g.bounds, c.subject)
	}
	write()
}
