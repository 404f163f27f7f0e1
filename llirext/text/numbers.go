package text

import (
	"maps"
	"slices"

	"github.com/llopt/llopt/internal/slab"
)

// numberTable maps the numbers of a file to entries. Numbers are almost always dense,
// but a file may use any, so those past a bound go to a map.
type numberTable[T comparable] struct {
	dense  []T
	sparse map[int64]T
	bound  int64
}

func (t *numberTable[T]) get(n int64) T {
	if uint64(n) < uint64(len(t.dense)) {
		return t.dense[n]
	}
	return t.sparse[n]
}

func (t *numberTable[T]) set(n int64, entry T) {
	if n < 0 || n >= t.bound {
		if t.sparse == nil {
			t.sparse = map[int64]T{}
		}
		t.sparse[n] = entry
		return
	}
	t.dense = slab.Extended(t.dense, int(n)+1)
	t.dense[n] = entry
}

func (t *numberTable[T]) reset(bound int64) {
	t.dense, t.sparse, t.bound = t.dense[:0], nil, bound
}

// all yields the entries that are set, by number.
func (t *numberTable[T]) all(yield func(T) bool) {
	var unset T
	for _, entry := range t.dense {
		if entry != unset && !yield(entry) {
			return
		}
	}
	for _, n := range slices.Sorted(maps.Keys(t.sparse)) {
		if !yield(t.sparse[n]) {
			return
		}
	}
}
