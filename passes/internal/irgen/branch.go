package irgen

import "fmt"

// either writes a two-way branch. An arm that is nil is an edge straight to the join.
func (g *generator) either(c condition, yes, no func()) {
	join := g.newBlock()
	arms := []*block{join, join}
	for i, write := range []func(){yes, no} {
		if write != nil {
			arms[i] = g.newBlock()
		}
	}
	g.branch(c.value, arms[0], arms[1])
	if yes != nil {
		g.enter(arms[0])
		g.knowing(c, yes)
		g.jump(join)
	}
	if no != nil {
		g.enter(arms[1])
		no()
		g.jump(join)
	}
	g.enter(join)
}

// conditional writes an if, whose arms often have work in common.
func (g *generator) conditional() {
	c, arm := g.condition(), g.body
	switch n := g.shape.IntN(100); {
	case n < 20:
		g.either(c, arm, nil)
		return
	case n < 30:
		g.either(c, nil, arm)
		return
	case n < 75:
		work := g.sharedWork()
		arm = func() {
			g.interlude()
			work()
			if g.shape.percent(50) {
				g.body()
			}
		}
	}
	g.either(c, arm, arm)
}

// partial does work on some paths, and again after they join.
func (g *generator) partial() {
	work := g.sharedWork()
	before := g.shape.percent(30)
	if before {
		work()
	}
	first := func() {
		g.interlude()
		work()
		g.interlude()
	}
	second := pick(g.shape, nil, g.statement, g.statement, first)
	if before {
		first = g.body
	}
	g.either(g.condition(), first, second)
	work()
}

// flagged makes a phi of constants, or of nearly equal values, and then computes with it and tests it.
func (g *generator) flagged() {
	flag := g.declare(number(g.word, 0), true)
	set := func() {
		g.interlude()
		g.variables[flag].value = pick(g.shape, g.constant(g.word), number(g.word, 1), number(g.word, 2), g.inputs[1])
	}
	g.either(g.condition(), set, pick(g.shape, nil, set, func() { g.either(g.condition(), set, nil) }))
	v := g.variables[flag].value
	g.variables = g.variables[:flag]
	if g.shape.percent(50) {
		v = g.binary(pick(g.shape, binaryOps...), v, g.leaf())
		g.accumulate(v)
	}
	g.either(condition{value: g.compare(pick(g.shape, "eq", "ne", pick(g.shape, predicates...)), v, number(g.word, g.shape.Int64N(3)))}, g.body, nil)
}

// lateInit sets a stack slot on one path only, and reads it on that path only.
func (g *generator) lateInit() {
	c, test := cell{slot: g.alloca(g.word), typ: g.word}, g.condition()
	g.either(test, func() { g.writeCell(c, g.expression(1)) }, nil)
	g.interlude()
	g.either(test, func() { g.accumulate(g.readCell(c)) }, nil)
}

// deadBranch writes code that never runs, and that would do harm if it did.
func (g *generator) deadBranch() {
	dead, join := g.newBlock(), g.newBlock()
	mark, never := g.shape.Uint64(), number(i1, 0)
	if g.shape.percent(70) {
		var a, b value
		g.replay(mark, func() { a = g.binary("add", g.leaf(), g.leaf()) })
		g.replay(mark, func() { b = g.binary("add", g.leaf(), g.leaf()) })
		never = g.compare(pick(g.shape, "ne", "ult", "sgt"), a, b)
	}
	if g.shape.percent(25) {
		g.jump(join)
		g.start(dead, g.variables)
	} else {
		g.branch(never, dead, join)
		g.enter(dead)
	}
	g.body()
	switch g.shape.IntN(4) {
	case 0:
		g.do("unreachable")
	case 1:
		g.variables[0].value = unknown(g.word, pick(g.shape, "poison", "undef"))
		fallthrough
	default:
		g.jump(join)
	}
	g.enter(join)
}

// leave sometimes goes out of a loop, the function or the program.
func (g *generator) leave() {
	out, rest := g.newBlock(), g.newBlock()
	g.branch(g.compare("eq", g.selector(), number(g.word, 2)), out, rest)
	g.enter(out)
	g.interlude()
	switch n := g.shape.IntN(100); {
	case n < 80 && len(g.exits) > 0:
		g.jump(pick(g.shape, g.exits...))
	case n < 60:
		g.ret()
	default:
		g.do(fmt.Sprintf("call void @emit(%s)", g.result()))
		g.do(pick(g.noise, "call void @exit_now()", "call void @longjmp_now()"))
		g.do("unreachable")
	}
	g.enter(rest)
}
