package pointer

import (
	"iter"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// Use is a use of a pointer that is derived from the root of a walk.
type Use struct {
	*ssa.Use
	Effect
}

// Walker goes over the uses of one pointer at a time, and reuses its memory.
type Walker struct {
	// Steps counts the uses that it has yielded, for its clients' budgets.
	Steps int

	stack  []*ssa.Value
	merges []*ssa.Value
}

// maxMerges bounds the phis, selects and calls that a pointer is followed through. One more counts as doing anything.
const maxMerges = 64

// Uses yields the uses of a pointer, and of all that is derived from it in some ways. The use that derives a pointer comes before
// the uses of that. The function must not change meanwhile.
func (w *Walker) Uses(root *ssa.Value, follow Effect) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		w.stack, w.merges = append(w.stack[:0], root), w.merges[:0]
		for len(w.stack) > 0 {
			pointer := w.stack[len(w.stack)-1]
			w.stack = w.stack[:len(w.stack)-1]
			for u := range pointer.Uses() {
				w.Steps++
				e := EffectOf(u)
				if e.Has(follow) && !w.push(u.User(), e, root) {
					e |= Anything
				}
				if !yield(Use{u, e}) {
					return
				}
			}
		}
	}
}

// push stacks a derived pointer, unless it has been seen. It reports false if there are too many.
func (w *Walker) push(derived *ssa.Value, how Effect, root *ssa.Value) bool {
	if derived == root {
		return true
	}
	if how.Has(Merges | Forwards) {
		if slices.Contains(w.merges, derived) {
			return true
		}
		if len(w.merges) == maxMerges {
			return false
		}
		w.merges = append(w.merges, derived)
	}
	w.stack = append(w.stack, derived)
	return true
}

// Effects returns all that may happen to a pointer and to what is derived from it. It stops at the first use that has any of some effects.
func (w *Walker) Effects(root *ssa.Value, stopAt Effect) (all Effect) {
	for u := range w.Uses(root, Derives) {
		if all |= u.Effect; all.Has(stopAt) {
			break
		}
	}
	return all
}

// OnlyMarks reports whether a use leads to nothing but lifetime markers, through at most some offsets in a row.
func OnlyMarks(u *ssa.Use, offsets int) bool {
	if e := EffectOf(u); e != Offsets || offsets == 0 {
		return e == Marks
	}
	for next := range u.User().Uses() {
		if !OnlyMarks(next, offsets-1) {
			return false
		}
	}
	return true
}
