package numbering

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// scoped holds, for each key, entries that are true wherever their place dominates.
// Places are entered in the preorder of the dominator tree, so the last entry and those that
// dominate it are all that can apply to the place at hand. Entries can be taken back, last first.
type scoped[T any] struct {
	dom     *cfg.Tree
	heads   []int32 // by key
	entries []scopedEntry[T]
}

type scopedEntry[T any] struct {
	key int32
	// prev is the key's entry before this one, and up the last that dominates it.
	prev, up int32
	block    *ssa.Block
	after    *ssa.Value // the instruction that it holds after; nil for the whole block
	item     T
}

// maxSkips bounds the entries that a search passes over.
const maxSkips = 48

func (s *scoped[T]) reset(dom *cfg.Tree, expected int) {
	s.dom, s.heads, s.entries = dom, s.heads[:0], append(slices.Grow(s.entries[:0], expected), scopedEntry[T]{})
}

func (s *scoped[T]) has(key int32) bool { return int(key) < len(s.heads) && s.heads[key] != 0 }

// find returns the index of the last entry for a key that holds just before an instruction, or 0.
func (s *scoped[T]) find(key int32, at *ssa.Value) int32 {
	if int(key) >= len(s.heads) {
		return 0
	}
	i := s.heads[key]
	for skips := 0; i != 0 && skips < maxSkips; skips++ {
		switch e := &s.entries[i]; {
		case e.block == at.Block:
			if e.after == nil || e.after.Before(at) {
				return i
			}
			i = e.prev
		case s.dom.Dominates(e.block, at.Block):
			return i
		case s.dom.Position(e.block) > s.dom.Position(at.Block):
			i = e.prev
		default:
			i = e.up
		}
	}
	return 0
}

// push adds an entry for a block, from after an instruction on. up is what find returns there.
func (s *scoped[T]) push(key, up int32, block *ssa.Block, after *ssa.Value, item T) {
	if int(key) >= len(s.heads) {
		s.heads = slab.Extended(s.heads, int(key)+64)
	}
	if len(s.entries) == cap(s.entries) { // append grows a large slice by only a quarter
		s.entries = slices.Grow(s.entries, len(s.entries))
	}
	s.entries = append(s.entries, scopedEntry[T]{key, s.heads[key], up, block, after, item})
	s.heads[key] = int32(len(s.entries) - 1)
}

// truncate takes back all entries but the first n.
func (s *scoped[T]) truncate(n int) {
	for i := len(s.entries) - 1; i >= n; i-- {
		s.heads[s.entries[i].key] = s.entries[i].prev
	}
	s.entries = s.entries[:n]
}
