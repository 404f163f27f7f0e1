package irgen

import (
	"fmt"
	"slices"
)

// schedule is how a counter goes from its start to its limit. It may count down, step by more than one, or wrap.
type schedule struct {
	typ                typ
	start, limit, step int64
	// At run time, a number up to its spread is added to the start, and another to the limit.
	startSpread, limitSpread int64
	// The loop goes on while the predicate holds of the counter and the limit: at the top, or else at the
	// bottom, where the counter is taken before or after its step.
	predicate            string
	testFirst, testsNext bool
}

// course is what holds of a schedule in every run.
type course struct {
	// low and high bound the counter in the body, as a signed number.
	low, high      int64
	nsw, nuw, runs bool
	trips          int
}

func (t typ) signed(n int64) int64 { return n << (64 - t.bits) >> (64 - t.bits) }

func (s *schedule) holds(a, b int64) bool {
	x, y := uint64(a)&s.typ.mask(), uint64(b)&s.typ.mask()
	outcomes := []bool{x == y, x != y, x < y, x <= y, x > y, x >= y, a < b, a <= b, a > b, a >= b}
	return outcomes[slices.Index(predicates, s.predicate)]
}

// simulate runs a schedule with every start and limit. It fails if one takes too many trips.
func (s *schedule) simulate(most int) (course, bool) {
	c, t := course{nsw: true, nuw: true}, s.typ
	for combination := range (s.startSpread + 1) * (s.limitSpread + 1) {
		i, limit := t.signed(s.start+combination%(s.startSpread+1)), t.signed(s.limit+combination/(s.startSpread+1))
		for trips := 1; !s.testFirst || s.holds(i, limit); trips++ {
			if trips > most {
				return c, false
			}
			if !c.runs {
				c.low, c.high, c.runs = i, i, true
			}
			c.low, c.high, c.trips = min(c.low, i), max(c.high, i), max(c.trips, trips)
			next := t.signed(i + s.step)
			c.nsw = c.nsw && next > i == (s.step > 0)
			c.nuw = c.nuw && uint64(next)&t.mask() > uint64(i)&t.mask()
			tested := i
			if s.testsNext {
				tested = next
			}
			if !s.testFirst && !s.holds(tested, limit) {
				break
			}
			i = next
		}
	}
	return c, c.trips > 1
}

// newSchedule tries schedules until one ends soon enough.
func (g *generator) newSchedule(most int) (schedule, course) {
	for {
		t := pick(g.shape, i32, i32, i32, i64, i64, i8, i16)
		s := schedule{typ: t, step: pick[int64](g.shape, 1, 1, 1, 1, 1, -1, -1, 2, 3, 4, -2, -3), predicate: pick(g.shape, predicates[1:]...)}
		s.start = pick(g.shape, 0, 0, 0, 0, 1, -1, -3, 5, 9, int64(t.mask()>>1)-g.shape.Int64N(8), int64(t.mask()>>1)+g.shape.Int64N(8))
		s.limit = s.start + s.step*g.shape.Int64N(int64(pick(g.shape, min(most, 6), most))) + pick[int64](g.shape, 0, 0, 1, -1)
		s.startSpread, s.limitSpread = pick[int64](g.shape, 0, 0, 0, 3), pick[int64](g.shape, 0, 0, 3, 7)
		s.testFirst, s.testsNext = g.shape.percent(55), g.shape.percent(75)
		if c, ok := s.simulate(most); ok {
			return s, c
		}
	}
}

// countedLoop writes a loop for the passes that reason about a counter, and uses the counter's last value.
func (g *generator) countedLoop() {
	most := 40
	if len(g.exits) > 0 || g.self != nil {
		most = 7
	}
	s, c := g.newSchedule(most)
	spread := func(n, by int64) value {
		if by == 0 {
			return number(s.typ, n)
		}
		return g.binary("add", g.masked(g.resize(g.leaf(), s.typ, false), uint64(by)), number(s.typ, n))
	}
	limit, invariant, stepped := spread(s.limit, s.limitSpread), g.condition(), g.leaf()
	work := g.countedWork(c, invariant)
	outer := len(g.variables)
	second := g.declare(g.leaf(), true)
	counter := g.declare(spread(s.start, s.startSpread), true)
	exit, header := g.newBlock(), g.newBlock()
	test := func(v value, goOn *block) {
		if g.noise.percent(25) {
			g.branch(g.compare(negated[slices.Index(predicates, s.predicate)], v, limit), exit, goOn)
			return
		}
		g.branch(g.compare(s.predicate, v, limit), goOn, exit)
	}
	g.jump(header)
	g.enterCycle(header)
	if s.testFirst {
		inside := g.newBlock()
		test(g.variables[counter].value, inside)
		g.enter(inside)
	}
	i := g.variables[counter].value
	g.exits = append(g.exits, exit)
	work(i)
	g.exits = g.exits[:len(g.exits)-1]

	g.variables[second].value = g.binary(pick(g.shape, "add", "add", "sub"), g.variables[second].value, pick(g.shape, stepped, g.constant(g.word)))
	next := g.emit(s.typ, fmt.Sprintf("add%s%s %s, %d", g.flag("nuw", c.nuw), g.flag("nsw", c.nsw), i, s.step))
	g.variables[counter].value = next
	switch {
	case s.testFirst:
		g.jump(header)
	case s.testsNext:
		test(next, header)
	default:
		test(i, header)
	}
	g.enter(exit)
	for _, last := range []int{second, counter} {
		if g.shape.percent(40) {
			g.accumulate(g.variables[last].value)
		}
	}
	g.variables = g.variables[:outer]
}

// countedWork prepares the body of a counted loop, and returns its writer.
func (g *generator) countedWork(c course, invariant condition) func(counter value) {
	widened := func(i value) {
		if g.shape.percent(40) {
			i = g.binary(pick(g.shape, "add", "sub", "mul", "shl"), i, number(i.typ, 1+g.shape.Int64N(3)))
		}
		g.do(fmt.Sprintf("call void @emit(%s)", g.resize(i, i64, g.shape.percent(50))))
	}
	compared := func(i value) {
		near := number(i.typ, pick(g.shape, c.low, c.high, 0)+g.shape.Int64N(3)-1)
		g.either(condition{value: g.compare(pick(g.shape, predicates...), i, near)}, g.simple, nil)
	}
	works := []func(value){
		widened, widened, compared, g.accumulate,
		func(value) {},
		func(value) { g.body() },
		func(value) { g.body() },
		func(value) { g.either(invariant, g.simple, pick(g.shape, nil, g.simple)) },
	}
	if element := pick(g.shape, i8, i8, i16, i32); len(g.objects) > 0 && uint64(c.high-c.low) < uint64(window/element.size()) {
		sweep := g.sweep(c, element)
		works = append(works, sweep, sweep, sweep, sweep, sweep)
	}
	first, second := pick(g.shape, works...), pick(g.shape, works...)
	if g.shape.percent(60) {
		return first
	}
	return func(i value) { first(i); second(i) }
}

// sweep prepares to fill, copy or sum the array elements that a counter indexes, and returns the writer of that.
func (g *generator) sweep(c course, t typ) func(counter value) {
	size := int(c.high-c.low+1) * t.size()
	to, from, total := g.address(size, true), g.address(size, false), g.address(t.size(), true)
	fill := pick(g.shape, g.constant(t), number(t, 0), g.convert(g.leaf(), t))
	return func(i value) {
		index := g.resize(i, i64, c.low < 0 || g.shape.percent(70))
		if c.low != 0 {
			index = g.emit(i64, fmt.Sprintf("sub%s %s, %d", g.flag("nsw", true), index, c.low))
		}
		switch g.shape.IntN(5) {
		case 0, 1:
			g.storeAt(g.index(to, t, index), fill)
		case 2:
			g.storeAt(g.index(to, t, index), g.loadAt(g.index(from, t, index), t))
		case 3:
			g.storeAt(total, g.binary("add", g.loadAt(total, t), g.loadAt(g.index(from, t, index), t)))
		default:
			g.accumulate(g.loadAt(g.index(from, t, index), t))
		}
	}
}
