package hoist

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llopt/llopt/passes/internal/analysis/numbering"
)

func armsOfSets(sets ...uint) (arms []arm) {
	for _, set := range sets {
		var a arm
		for ; set != 0; set &= set - 1 {
			a.values = append(a.values, numbering.Class(bits.TrailingZeros(set)))
		}
		arms = append(arms, a)
	}
	return arms
}

func densest(arms []arm) int {
	best := 0
	for _, g := range candidates(arms) {
		best = max(best, g.density())
	}
	return best
}

func TestDensestOfFourCases(t *testing.T) {
	const a, b, c, d = 1, 2, 4, 8
	if got := densest(armsOfSets(a|b|c|d, a|b|c|d, a|c|d, a|b|d)); got != 9 {
		t.Errorf("got density %d, want 9", got)
	}
}

func TestSmallSwitchesAreSearchedExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		sets := make([]uint, 2+r.IntN(maxExact-1))
		for i := range sets {
			sets[i] = 1 + r.UintN(63)
		}
		want := 0
		for chosen := uint(0); chosen < 1<<len(sets); chosen++ {
			shared := uint(63)
			for i, set := range sets {
				if chosen>>i&1 != 0 {
					shared &= set
				}
			}
			if n := bits.OnesCount(chosen); n > 1 {
				want = max(want, n*bits.OnesCount(shared))
			}
		}
		if got := densest(armsOfSets(sets...)); got != want {
			t.Fatalf("sets %b: got density %d, want %d", sets, got, want)
		}
	}
}

func TestGreedySearchFindsAPlantedGroup(t *testing.T) {
	var sets []uint
	for i := range 40 {
		sets = append(sets, 1|1<<(8+i/2)|0b11110*uint(i%2))
	}
	if got := densest(armsOfSets(slices.Clone(sets)...)); got != 20*5 {
		t.Errorf("got density %d, want 100", got)
	}
}
