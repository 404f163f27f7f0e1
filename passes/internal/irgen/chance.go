package irgen

import "math/rand/v2"

// dice is one source of chance.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice {
	// Neighbouring seeds are spread first, or their first throws would be alike.
	return dice{rand.New(rand.NewPCG(seed*0x9e3779b97f4a7c15+1, stream*0xd1342543de82ef95+1))}
}

func (d dice) percent(p int) bool { return d.IntN(100) < p }

func pick[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

// maybe returns text p times in a hundred, and otherwise nothing.
func (d dice) maybe(p int, text string) string {
	if d.percent(p) {
		return text
	}
	return ""
}

// A family is a kind of code of which each function has a few favourites.
type family uint64

const (
	addresses family = iota + 1
	loads
	comparisons
	expressions // one more for each level of depth
)

// favourite writes one of the function's n favourites of a family.
func favourite[T any](g *generator, f family, n int, write func() T) (result T) {
	g.replay(uint64(f)<<8|uint64(g.shape.IntN(n)), func() { result = write() })
	return result
}

// replay runs write with the shape dice rewound to a mark: the same mark, the same shape.
func (g *generator) replay(mark uint64, write func()) {
	outer := g.shape
	g.shape = newDice(g.seed, mark)
	write()
	g.shape = outer
}
