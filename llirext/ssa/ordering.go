package ssa

import "slices"

// Ordering is the memory ordering of an access.
type Ordering uint8

// The orderings, weakest first. Acquire and Release are not comparable.
const (
	NotAtomic Ordering = iota
	UnorderedAtomic
	Monotonic
	Release
	Acquire
	AcqRel
	SeqCst
)

var orderingNames = [...]string{"", "unordered", "monotonic", "release", "acquire", "acq_rel", "seq_cst"}

func (o Ordering) String() string { return orderingNames[o] }

// OrderingNamed returns the ordering that a keyword names, or NotAtomic.
func OrderingNamed(word string) Ordering {
	return Ordering(max(slices.Index(orderingNames[:], word), 0))
}

// Acquires reports whether an access makes what other threads released visible.
func (o Ordering) Acquires() bool { return o == Acquire || o == AcqRel || o == SeqCst }

// Releases reports whether an access lets other threads see what was written before it.
func (o Ordering) Releases() bool { return o == Release || o == AcqRel || o == SeqCst }

// IsOrdered reports whether an access is more than plain or unordered.
func (o Ordering) IsOrdered() bool { return o != NotAtomic && o != UnorderedAtomic }
