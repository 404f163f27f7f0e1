package irgen

import (
	"fmt"
	"strings"
)

// selectorValues is how many values a selector has.
const selectorValues = 8

func (g *generator) selector() value {
	v := g.expression(g.shape.IntN(2))
	if v.literal {
		v = g.inputs[2]
	}
	return g.masked(v, selectorValues-1)
}

// dispatch writes a switch, or a chain of else-ifs, in which some of the cases share
// work. Often that work would trap in one of the others.
func (g *generator) dispatch() {
	selector := g.selector()
	values := g.shape.Perm(selectorValues)
	count := 2 + g.shape.IntN(5)
	if g.wild {
		count = min(2+g.shape.IntN(2), 1<<g.word.bits)
		values = g.shape.Perm(min(selectorValues, 1<<g.word.bits))
	}
	// The fatal value is that of a case, or one of those left to the default.
	fatal := min(g.shape.IntN(count+1), len(values)-1)
	works := []func(){g.sharedWork()}
	if g.shape.percent(40) {
		works = append(works, g.sharedWork())
	}
	var hazard func()
	if g.shape.percent(50) {
		hazard = g.hazard(selector, int64(values[fatal]))
	}

	// The default comes last. A case may share the block of the one before, or have none.
	join := g.newBlock()
	targets := make([]*block, count+1)
	for i := range targets {
		switch n := g.shape.IntN(100); {
		case n < 12 && i > 0:
			targets[i] = targets[i-1]
		case n < 22:
			targets[i] = join
		default:
			targets[i] = g.newBlock()
		}
	}
	g.fanOut(selector, values[:count], targets)

	deadly := map[*block]bool{targets[fatal]: true}
	for i, target := range targets {
		if target == join || i < count && target == targets[i+1] {
			continue
		}
		g.enter(target)
		g.interlude()
		if hazard != nil && !deadly[target] && g.shape.percent(85) {
			hazard()
		}
		for _, work := range works {
			if g.shape.percent(65) {
				work()
			}
		}
		if g.budget > 0 && g.shape.percent(25) {
			g.statement()
		} else if g.shape.percent(60) {
			g.accumulate(pick(g.shape, selector, number(g.word, int64(i+1))))
		}
		next := join
		if i < count && g.shape.percent(12) {
			next = targets[i+1]
			deadly[next] = deadly[next] || deadly[target]
		}
		g.jump(next)
	}
	g.enter(join)
	if g.shape.percent(25) {
		works[0]()
	}
}

// fanOut sends each value to its target, and all others to the last target.
func (g *generator) fanOut(selector value, values []int, targets []*block) {
	otherwise := targets[len(values)]
	if g.shape.percent(30) {
		for i, n := range values {
			next := g.newBlock()
			g.branch(g.compare("eq", selector, number(selector.typ, int64(n))), targets[i], next)
			g.enter(next)
		}
		g.jump(otherwise)
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, "switch %s, %s [\n", selector, g.edgeTo(otherwise))
	for i, n := range values {
		fmt.Fprintf(&text, "    %s, %s\n", number(selector.typ, int64(n)), g.edgeTo(targets[i]))
	}
	g.do(text.String() + "  ]")
}

// lookup writes a switch that only chooses among constants, as a table or a formula could.
func (g *generator) lookup() {
	t := pick(g.shape, g.word, g.word, i8, i1, i64)
	chosen := g.declare(g.constant(t), true)
	lowest := pick[int64](g.shape, 0, 0, 1, -2, 100)
	selector := g.binary("add", g.resize(g.selector(), i32, false), number(i32, lowest))
	values := g.shape.Perm(selectorValues)[:2+g.shape.IntN(selectorValues-1)]
	join, targets := g.newBlock(), make([]*block, len(values)+1)
	for i := range targets {
		targets[i] = g.newBlock()
	}
	for i := range values {
		values[i] += int(lowest)
	}
	g.fanOut(selector, values, targets)
	slope, linear := g.shape.Int64N(5)-1, g.shape.percent(35)
	for i, target := range targets {
		g.enter(target)
		switch {
		case i == selectorValues && g.shape.percent(60):
			g.do("unreachable")
			continue
		case i < len(values) && linear:
			g.variables[chosen].value = number(t, slope*int64(values[i])+3)
		case g.shape.percent(85):
			g.variables[chosen].value = g.constant(t)
		}
		g.jump(join)
	}
	g.enter(join)
	g.accumulate(g.variables[chosen].value)
	g.variables = g.variables[:chosen]
}
