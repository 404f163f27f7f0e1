package cfg_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

func Example() {
	m, err := llirext.Parse("in.ll", []byte(`define void @f(i1 %c) {
entry: br i1 %c, label %side, label %join
side:  br label %join
join:  ret void
}`))
	if err != nil {
		log.Fatal(err)
	}
	f, err := m.NewReader(nil).Read(m.Funcs[0])
	if err != nil {
		log.Fatal(err)
	}
	side, join := f.Lookup("side").Block, f.Lookup("join").Block
	fmt.Println(cfg.Dominators(f).Dominates(side, join), cfg.PostDominators(f).Dominates(join, side))
	// Output: false true
}

// reached returns the blocks that paths from some blocks get to without entering another.
func reached(from []*ssa.Block, avoid *ssa.Block, backwards bool) map[*ssa.Block]bool {
	seen := map[*ssa.Block]bool{}
	for work := slices.Clone(from); len(work) > 0; work = work[1:] {
		if b := work[0]; b != avoid && !seen[b] {
			seen[b] = true
			edges := b.Succs
			if backwards {
				edges = b.Preds
			}
			for _, e := range edges {
				work = append(work, e.Block)
			}
		}
	}
	return seen
}

func eachGraph(t *testing.T, check func(r *rand.Rand, f *ssa.Func) error) {
	for seed := range uint64(1500) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := llvmtest.RandomGraph(r, func(int) string { return "" })
		if err := check(r, llvmtest.Func(t, text)); err != nil {
			t.Fatalf("seed %d: %v in:\n%s", seed, err, text)
		}
	}
}

// byDefinition checks a tree against the definition: a dominates b if b cannot be reached without a.
func byDefinition(f *ssa.Func, tree *cfg.Tree, roots []*ssa.Block, backwards bool) error {
	all := reached(roots, nil, backwards)
	for a := range f.Blocks() {
		without := reached(roots, a, backwards)
		for b := range f.Blocks() {
			if want := all[b] && !without[b]; tree.Dominates(a, b) != want {
				return fmt.Errorf("%s dominates %s: want %v", f.Spell(a.Label()), f.Spell(b.Label()), want)
			}
		}
	}
	return nil
}

func TestDominators(t *testing.T) {
	eachGraph(t, func(_ *rand.Rand, f *ssa.Func) error {
		return byDefinition(f, cfg.Dominators(f), []*ssa.Block{f.Entry()}, false)
	})
}

func TestPostDominators(t *testing.T) {
	eachGraph(t, func(_ *rand.Rand, f *ssa.Func) error {
		tree := cfg.PostDominators(f)
		var exits []*ssa.Block
		for b := range f.Blocks() {
			if !tree.Has(b) {
				return fmt.Errorf("%s is not in the tree", f.Spell(b.Label()))
			}
			if len(b.Succs) == 0 {
				exits = append(exits, b)
			}
		}
		if len(reached(exits, nil, true)) < f.NumBlocks() { // which block of an endless loop is its exit is a free choice
			return nil
		}
		return byDefinition(f, tree, exits, true)
	})
}

func TestSplitEdgesKeepTheTree(t *testing.T) {
	eachGraph(t, func(r *rand.Rand, f *ssa.Func) error {
		dom := cfg.Dominators(f)
		for _, to := range slices.Clone(dom.Order()[1:]) {
			i := r.IntN(len(to.Preds))
			if from := to.Preds[i].Block; dom.Has(from) && dom.CanAddEdgeBlock(from, to) {
				dom.AddEdgeBlock(f.SplitEdge(to, i))
			}
		}
		return byDefinition(f, dom, []*ssa.Block{f.Entry()}, false)
	})
}

func TestIteratedFrontier(t *testing.T) {
	eachGraph(t, func(r *rand.Rand, f *ssa.Func) error {
		dom := cfg.Dominators(f)
		defs := slices.DeleteFunc(slices.Clone(dom.Order()), func(*ssa.Block) bool { return r.IntN(3) > 0 })
		var want []*ssa.Block
		for work := slices.Clone(defs); len(work) > 0; work = work[1:] {
			for _, b := range dom.Order() {
				leadsIn := slices.ContainsFunc(b.Preds, func(e ssa.Edge) bool { return dom.Dominates(work[0], e.Block) })
				if leadsIn && (b == work[0] || !dom.Dominates(work[0], b)) && !slices.Contains(want, b) {
					want, work = append(want, b), append(work, b)
				}
			}
		}
		got := dom.IteratedFrontier(defs)
		if len(got) != len(want) || slices.ContainsFunc(want, func(b *ssa.Block) bool { return !slices.Contains(got, b) }) {
			return fmt.Errorf("got %d blocks, want %d", len(got), len(want))
		}
		return nil
	})
}

func TestLoopsAndFloors(t *testing.T) {
	eachGraph(t, func(_ *rand.Rand, f *ssa.Func) error {
		dom := cfg.Dominators(f)
		for _, b := range dom.Order() {
			var latches, succs []*ssa.Block
			for _, e := range b.Preds {
				if dom.Dominates(b, e.Block) {
					latches = append(latches, e.Block)
				}
			}
			for _, e := range b.Succs {
				succs = append(succs, e.Block)
			}
			loop, body, later := dom.Loop(b), reached(latches, b, true), reached(succs, nil, false)
			if isHeader := loop != nil && loop.Header == b; isHeader != (len(latches) > 0) {
				return fmt.Errorf("%s: header is %v", f.Spell(b.Label()), isHeader)
			}
			for _, c := range dom.Order() {
				if len(latches) > 0 && dom.InLoop(c, loop) != (body[c] || c == b) || later[c] && dom.Position(c) < dom.Floor(b) {
					return fmt.Errorf("%s is wrong in the loop or floor of %s", f.Spell(c.Label()), f.Spell(b.Label()))
				}
			}
		}
		return nil
	})
}

func TestLoopsKnowTheirBlocks(t *testing.T) {
	eachGraph(t, func(_ *rand.Rand, f *ssa.Func) error {
		dom := cfg.Dominators(f)
		for _, loop := range dom.Loops() {
			if loop.Blocks[0] != loop.Header || loop.Parent != nil && loop.Parent.Height <= loop.Height {
				return fmt.Errorf("the loop of %s has the wrong first block or height", f.Spell(loop.Header.Label()))
			}
			for _, b := range dom.Order() {
				if loop.Index(b) != slices.Index(loop.Blocks, b) || loop.Contains(b) != dom.InLoop(b, loop) {
					return fmt.Errorf("%s is wrong in the loop of %s", f.Spell(b.Label()), f.Spell(loop.Header.Label()))
				}
				if loop.Contains(b) && b != loop.Header && loop.Index(dom.Parent(b)) >= loop.Index(b) {
					return fmt.Errorf("%s comes before its dominator", f.Spell(b.Label()))
				}
			}
		}
		return nil
	})
}

// TestClimb checks, for every pair of bounds, that no path which a climb crosses leaves them.
func TestClimb(t *testing.T) {
	climbs := 0
	eachGraph(t, func(_ *rand.Rand, f *ssa.Func) error {
		tree := cfg.Dominators(f)
		order := tree.Order()
		for i, b := range order {
			var preds []*ssa.Block
			for _, e := range b.Preds {
				preds = append(preds, e.Block)
			}
			for _, low := range order[:i] {
				for _, high := range order[i:] {
					top := tree.Climb(b, tree.Position(low), tree.Position(high))
					if top == b {
						continue
					}
					climbs++
					crossed := reached(preds, top, true)
					crossed[top] = true
					for c := range crossed {
						if tree.Has(c) && (!tree.Dominates(top, c) || tree.Position(c) <= tree.Position(low) || tree.Position(c) >= tree.Position(high)) {
							return fmt.Errorf("from %s to %s crosses %s", f.Spell(b.Label()), f.Spell(top.Label()), f.Spell(c.Label()))
						}
					}
				}
			}
		}
		return nil
	})
	if climbs == 0 {
		t.Error("nothing climbed")
	}
}
