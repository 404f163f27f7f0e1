package irgen

// need is what a kind of statement cannot do without.
type need int

const (
	nothing need = 0
	memory  need = 1 << iota
	// nesting is room for more control flow.
	nesting
	// lastingStack is a frame that lasts as long as the runtime's slots may point into it.
	lastingStack
)

type statementKind struct {
	write func()
	// weight is its share in programs, and wildWeight in stand-alone functions.
	weight, wildWeight int
	needs              need
}

const maxDepth = 3

func (g *generator) statementKinds() []statementKind {
	return []statementKind{
		{g.assign, 16, 20, nothing},
		{g.observe, 5, 0, nothing},
		{g.updateCell, 8, 5, nothing},
		{g.rebirth, 2, 1, nothing},
		{g.delegate, 12, 0, nothing},
		{g.shuffleRecords, 9, 0, nothing},
		{g.relay, 5, 0, memory},
		{g.overwrite, 4, 0, memory},
		{g.countedLoop, 14, 0, nesting},
		{g.lookup, 2, 0, nesting},
		{g.use, 16, 20, memory},
		{g.store, 20, 20, memory},
		{g.reread, 6, 12, memory},
		{g.storeBack, 2, 3, memory},
		{g.ragged, 1, 0, memory},
		{g.bulk, 5, 5, memory},
		{g.repoint, 4, 2, memory},
		{g.escape, 3, 0, memory},
		{g.call, 8, 3, memory},
		{g.atomic, 1, 0, memory},
		{g.conditional, 14, 16, nesting},
		{g.partial, 7, 8, nesting},
		{g.flagged, 4, 6, nesting},
		{g.dispatch, 7, 4, nesting},
		{g.plainLoop, 6, 1, nesting},
		{g.carriedLoop, 2, 0, nesting | memory},
		{g.irreducible, 2, 0, nesting},
		{g.deadBranch, 2, 1, nesting},
		{g.leave, 2, 0, nesting},
		{g.guarded, 3, 1, nesting},
		{g.assume, 2, 3, nesting},
		{g.sandwich, 12, 8, nesting | memory},
		{g.smuggle, 3, 0, nesting | memory | lastingStack},
		{g.try, 6, 0, nesting | memory},
		{g.ranged, 1, 1, nesting | memory},
		{g.realigned, 1, 0, nesting | memory},
		{g.lateInit, 1, 2, nesting},
		{g.interruptedLoop, 4, 0, nesting | memory},
		{g.lend, 5, 0, nesting | memory},
		{g.writeByOtherName, 3, 0, memory},
		{g.loopSequence, 5, 0, nesting},
	}
}

func (g *generator) statement() {
	g.budget--
	g.statementWith(g.budget > 0 && g.depth < maxDepth)
}

// simple writes a statement without control flow.
func (g *generator) simple() { g.statementWith(false) }

func (g *generator) statementWith(nested bool) {
	var has need
	if len(g.objects) > 0 {
		has |= memory
	}
	if nested {
		has |= nesting
	}
	if g.self == nil {
		has |= lastingStack
	}
	var lots []func()
	for _, kind := range g.kinds {
		weight := kind.weight
		if g.wild {
			weight = kind.wildWeight
		}
		if kind.needs&^has == 0 {
			for range weight {
				lots = append(lots, kind.write)
			}
		}
	}
	g.depth++
	pick(g.shape, lots...)()
	g.depth--
}

// body writes the statements of an arm or a loop.
func (g *generator) body() {
	g.statement()
	for g.budget > 0 && g.shape.percent(45) {
		g.statement()
	}
}

// interlude sometimes puts a statement between two that belong together.
func (g *generator) interlude() {
	if g.budget > 0 && g.noise.percent(40) {
		g.budget--
		g.replay(g.noise.Uint64(), g.simple)
	}
}

// sharedWork returns a writer of one statement, to be written in several places.
func (g *generator) sharedWork() func() {
	mark := g.shape.Uint64()
	return func() {
		g.replay(mark, func() {
			switch n := g.shape.IntN(100); {
			case n < 35:
				g.accumulate(g.expression(2))
			case n < 65 && len(g.objects) > 0:
				g.use()
			default:
				g.simple()
			}
		})
	}
}

func (g *generator) assign() {
	i, v := g.variableOf(integer, true), g.expression(pick(g.shape, 0, 1, 1, 2, 2))
	if i == 0 && !g.wild {
		g.accumulate(v)
		return
	}
	g.variables[i].value = v
}

// use makes a load count.
func (g *generator) use() { g.accumulate(g.load()) }
