package irgen

import "fmt"

// maxSequenceTrips bounds the loops of a sequence. It is a power of two, and too many trips to unroll them all.
const maxSequenceTrips = 64

// loopSequence writes small loops in a row, each of which runs as often as the last trip of the one before says.
// A pass that copies one of them must keep the count of the next up to date.
func (g *generator) loopSequence() {
	t := pick(g.shape, i16, i32, i64, i64)
	trips := number(t, pick[int64](g.shape, 3, 12, 50, maxSequenceTrips, maxSequenceTrips, maxSequenceTrips))
	state := g.declare(g.resize(g.leaf(), t, false), true)
	for range 2 + g.shape.IntN(2) {
		count := g.countSource(t)
		g.doTimes(trips, func(counter value) {
			scaled := g.binary("mul", g.variables[state].value, number(t, 5))
			trips = g.binary("add", count(counter, scaled), number(t, 1))
			g.variables[state].value = g.binary("xor", scaled, trips)
		})
	}
	g.accumulate(g.variables[state].value)
	g.variables = g.variables[:state]
}

// countSource prepares to compute, in each trip of a loop, another number below maxSequenceTrips, and returns the writer of that.
// Most often the number is plainly not poison, so that a pass may use it as it is.
func (g *generator) countSource(t typ) func(counter, state value) value {
	switch n := g.shape.IntN(100); {
	case n < 10:
		return func(_, state value) value { return g.masked(state, maxSequenceTrips-1) }
	case n < 30:
		return func(_, state value) value { return g.emit(t, "freeze "+g.masked(state, maxSequenceTrips-1).String()) }
	}
	// The loop starts at an entry that varies from run to run.
	const lastStart = 7
	entries := make([]value, lastStart+maxSequenceTrips)
	for i := range entries {
		entries[i] = number(t, g.shape.Int64N(maxSequenceTrips))
	}
	table := g.global("internal constant", unknown(arrayOf(len(entries), t), "["+list(entries)+"]"))
	start := g.index(place{value: table}, t, g.masked(g.leaf(), lastStart))
	return func(counter, _ value) value {
		return g.emit(t, fmt.Sprintf("load %s, %s, align %d%s", t, g.index(start, t, counter).value, t.size(), defined))
	}
}

// doTimes writes a loop of one or more trips that tests at its bottom, so what its body computes is available after it.
func (g *generator) doTimes(trips value, body func(counter value)) {
	t, exit := trips.typ, g.newBlock()
	counter := g.declare(number(t, 0), true)
	header := g.newBlock()
	g.jump(header)
	g.enterCycle(header)
	body(g.variables[counter].value)
	next := g.emit(t, fmt.Sprintf("add%s%s %s, 1", g.flag("nuw", true), g.flag("nsw", true), g.variables[counter].value))
	g.variables[counter].value = next
	g.branch(g.compare(pick(g.shape, "ne", "ne", "ne", "ne", "ult", "slt"), next, trips), header, exit)
	g.enter(exit)
}
