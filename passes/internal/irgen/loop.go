package irgen

// maxTrips keeps a counter usable as an index, and a walking pointer within the stride.
const maxTrips = 4

func (g *generator) plainLoop() { g.loop(g.body) }

// loop writes a counted loop. While body runs, the counter is the last variable.
func (g *generator) loop(body func()) {
	t := pick(g.shape, g.word, g.word, i64)
	if g.wild {
		t = i8
	}
	limit := number(t, 1+g.shape.Int64N(maxTrips))
	if g.shape.percent(50) {
		limit = g.binary("add", g.masked(g.resize(g.leaf(), t, false), maxTrips-1), number(t, 1))
	}
	exit := g.newBlock()
	second, walker := -1, -1
	if g.shape.percent(40) {
		second = g.declare(number(t, pick[int64](g.shape, 0, 0, 0, 1)), true)
	}
	if len(g.objects) > 0 && g.shape.percent(25) {
		walker = g.declare(g.root().value, true)
	}
	counter := g.declare(number(t, 0), true)

	header := g.newBlock()
	testFirst := g.shape.percent(40)
	test := func(goOn *block) {
		g.branch(g.compare(pick(g.shape, "ult", "slt", "ne"), g.variables[counter].value, limit), goOn, exit)
	}
	if g.shape.percent(20) {
		g.branch(g.condition().value, header, exit)
	} else {
		g.jump(header)
	}
	g.enterCycle(header)
	if testFirst {
		inside := g.newBlock()
		test(inside)
		g.enter(inside)
	}
	g.variables[counter].ones = maxTrips - 1

	g.exits = append(g.exits, exit)
	body()
	g.exits = g.exits[:len(g.exits)-1]

	step := func(i int, by int64) { g.variables[i].value = g.binary("add", g.variables[i].value, number(t, by)) }
	if second >= 0 {
		// The second counter keeps step with the counter, or only seems to.
		g.accumulate(g.binary(pick(g.shape, "sub", "xor", "add"), g.variables[second].value, g.variables[counter].value))
		if g.shape.percent(20) {
			g.either(g.condition(), func() { step(second, 1) }, nil)
		} else {
			step(second, pick[int64](g.shape, 1, 1, 1, 2))
		}
	}
	if walker >= 0 {
		g.variables[walker].value = g.offset(place{value: g.variables[walker].value}, stride/maxTrips).value
	}
	step(counter, 1)
	if testFirst {
		g.jump(header)
	} else {
		test(header)
	}
	g.enter(exit)
}

// carriedLoop reads in each trip an element that an earlier or later trip touches.
func (g *generator) carriedLoop() {
	t := pick(g.shape, i32, i32, i16, i8)
	base := g.address((maxTrips+1)*t.size(), true)
	if g.shape.percent(50) {
		g.storeAt(base, g.convert(g.leaf(), t))
	}
	g.loop(func() {
		counter := g.variables[len(g.variables)-1].value
		element := func(ahead int) place {
			if g.shape.percent(50) {
				return g.offset(g.index(base, t, counter), ahead*t.size())
			}
			return g.index(base, t, g.binary("add", counter, number(counter.typ, int64(ahead))))
		}
		v := g.loadAt(element(pick(g.shape, 0, 0, 0, 1)), t)
		g.accumulate(v)
		g.interlude()
		if next := element(pick(g.shape, 1, 1, 1, 0)); g.shape.percent(70) {
			g.storeAt(next, g.binary("add", v, g.convert(g.leaf(), t)))
		} else {
			g.accumulate(g.loadAt(next, t))
		}
	})
}

// irreducible writes a ring of blocks with two ways in and jumps across it. Each block
// spends from one supply of fuel.
func (g *generator) irreducible() {
	exit := g.newBlock()
	fuel := g.declare(number(i32, 3+g.shape.Int64N(4)), true)
	ring := make([]*block, 2+g.shape.IntN(2))
	for i := range ring {
		ring[i] = g.newBlock()
	}
	work := g.sharedWork()
	g.branch(g.condition().value, ring[0], ring[1])
	for i, node := range ring {
		g.enterCycle(node)
		pick(g.shape, work, work, g.body)()
		g.interlude()
		left := g.binary("sub", g.variables[fuel].value, number(i32, 1))
		g.variables[fuel].value = left
		next := ring[(i+1)%len(ring)]
		if g.shape.percent(60) {
			g.branch(g.compare("sgt", left, number(i32, 0)), next, exit)
			continue
		}
		fork := g.newBlock()
		g.branch(g.compare("sgt", left, number(i32, 0)), fork, exit)
		g.enter(fork)
		g.branch(g.condition().value, next, pick(g.shape, ring...))
	}
	g.enter(exit)
}
