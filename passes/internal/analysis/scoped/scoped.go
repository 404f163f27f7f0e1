// Package scoped is a table whose entries are true wherever their place dominates.
package scoped

import (
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// Table holds, for each key, such entries. Places are entered in the preorder of the dominator tree, so the last entry
// and those that dominate it are all that can apply to the place at hand. Entries can be taken back, last first.
type Table[T any] struct {
	dom     *cfg.Tree
	heads   []int32 // by key
	entries []Entry[T]
}

// Entry is an item and its place.
type Entry[T any] struct {
	key int32
	// prev is the key's entry before this one, and Up the last that dominates it, or 0.
	prev, Up int32
	block    *ssa.Block
	// After is the instruction that it holds after, or nil for the whole block.
	After *ssa.Value
	Item  T
}

// maxSkips bounds the entries that a search passes over.
const maxSkips = 48

// Reset empties the table, and sizes it for some entries.
func (s *Table[T]) Reset(dom *cfg.Tree, expected int) {
	s.dom, s.heads, s.entries = dom, s.heads[:0], append(slices.Grow(s.entries[:0], expected), Entry[T]{})
}

// Has reports whether a key has an entry anywhere.
func (s *Table[T]) Has(key int32) bool { return int(key) < len(s.heads) && s.heads[key] != 0 }

// Only returns a key's entry if it has just one, or else nil.
func (s *Table[T]) Only(key int32) *Entry[T] {
	if !s.Has(key) || s.entries[s.heads[key]].prev != 0 {
		return nil
	}
	return &s.entries[s.heads[key]]
}

// At returns the entry of an index. That of 0 is empty.
func (s *Table[T]) At(i int32) *Entry[T] { return &s.entries[i] }

// Find returns the index of the last entry for a key that holds just before an instruction, or 0.
func (s *Table[T]) Find(key int32, at *ssa.Value) int32 {
	if int(key) >= len(s.heads) {
		return 0
	}
	i := s.heads[key]
	for skips := 0; i != 0 && skips < maxSkips; skips++ {
		switch e := &s.entries[i]; {
		case e.block == at.Block:
			if e.After == nil || e.After.Before(at) {
				return i
			}
			i = e.prev
		case s.dom.Dominates(e.block, at.Block):
			return i
		case s.dom.Position(e.block) > s.dom.Position(at.Block):
			i = e.prev
		default:
			i = e.Up
		}
	}
	return 0
}

// Push adds an entry for a block, from after an instruction on. up is what [Table.Find] returns there.
func (s *Table[T]) Push(key, up int32, block *ssa.Block, after *ssa.Value, item T) {
	const spareKeys = 64
	if int(key) >= len(s.heads) {
		s.heads = slab.Extended(s.heads, int(key)+spareKeys)
	}
	s.entries = append(slab.Grown(s.entries, 1), Entry[T]{key, s.heads[key], up, block, after, item})
	s.heads[key] = int32(len(s.entries) - 1)
}

// Mark returns the point to which [Table.Rewind] may later go back.
func (s *Table[T]) Mark() int32 { return int32(len(s.entries)) }

// Rewind takes back the entries since a mark.
func (s *Table[T]) Rewind(mark int32) {
	for i := s.Mark() - 1; i >= mark; i-- {
		s.heads[s.entries[i].key] = s.entries[i].prev
	}
	s.entries = s.entries[:mark]
}
