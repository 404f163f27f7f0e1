// Package alias answers two questions: may these two accesses overlap, and what may this
// instruction read or write?
//
// A pointer is taken apart into an [Address]: an object, a sum of scaled indices and a
// constant offset. Two addresses in one object are compared by arithmetic that allows for
// wrapping. Two objects are distinct if both are known allocations, or if one is local and
// the other cannot have learnt of it yet. Type tags and scopes may rule out the rest.
//
// Every answer is about two accesses between which none of the values that both addresses
// are made of is computed again. Across the back edge of a loop one name may be two values:
// ask with [Location.Anywhere] there.
package alias

import (
	"math/bits"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// View lets the analysis see a function as a value numbering is about to rewrite it.
type View = linear.View

// Analysis holds what has been found out about one function. [Analysis.Reset] reuses its memory.
type Analysis struct {
	f    *ssa.Func
	dom  *cfg.Tree
	view View

	// An address is current if it has this epoch, and the origins of an object if they have this count of edits.
	epoch, edits uint32
	// version grows with every edit that may change an answer.
	version uint32
	// consulted has, by value ID, the last count of edits at which an address or an origin was worked out from the value.
	consulted  []uint32
	values     []*valueFacts // by value ID
	globals    map[*ssa.Global]*Object
	indexes    map[Index]*Index
	numObjects int32
	loopScopes answer // whether a scope is declared on a cycle
	tags       tagCache
	// traced has the objects whose captures are known.
	traced []*Object

	factSlab   slab.Slab[valueFacts]
	objectSlab slab.Slab[Object]
	stack      []*ssa.Value
	walker     pointer.Walker
}

type answer uint8

const (
	unasked answer = iota
	no
	yes
)

// valueFacts caches the analysis of a pointer, and of the instruction's own access if it has one.
type valueFacts struct {
	pointer                   place
	access                    Location
	object                    *Object
	pointerEpoch, accessEpoch uint32
}

// New returns the analysis of a function. dom is its dominator tree.
func New(f *ssa.Func, dom *cfg.Tree) *Analysis {
	a := new(Analysis)
	a.Reset(f, dom)
	return a
}

// Reset starts afresh, on the same function after any edit or on another.
func (a *Analysis) Reset(f *ssa.Func, dom *cfg.Tree) {
	a.f, a.dom, a.view, a.epoch, a.edits, a.traced = f, dom, linear.AsWritten{}, 1, 1, a.traced[:0]
	a.version++
	a.consulted = slab.Zeroed(a.consulted, f.NumValues())
	a.values, a.numObjects, a.loopScopes = slab.Zeroed(a.values, f.NumValues()), 0, unasked
	a.globals, a.indexes = slab.Emptied(a.globals), slab.Emptied(a.indexes)
	a.factSlab.Reset()
	a.objectSlab.Reset()
}

// SetView changes how values are seen. Nil is the function as it is written.
func (a *Analysis) SetView(view View) {
	a.view = view
	if view == nil {
		a.view = linear.AsWritten{}
	}
	a.Forget()
}

// Forget drops the cached addresses. Call it when the view changes its mind.
func (a *Analysis) Forget() { a.epoch++ }

func (a *Analysis) facts(v *ssa.Value) *valueFacts {
	if int(v.ID) >= len(a.values) {
		a.values = slab.Extended(a.values, a.f.NumValues())
	}
	if a.values[v.ID] == nil {
		a.values[v.ID] = a.factSlab.New()
	}
	return a.values[v.ID]
}

// MayAlias reports whether two locations may have a byte in common.
func (a *Analysis) MayAlias(x, y *Location) bool {
	if x.Size == 0 || y.Size == 0 {
		return false
	}
	if x.Object == y.Object {
		if !overlapInSomeLayout(x, y) {
			return false
		}
		if x.Index == y.Index && x.Size > 0 && y.Size > 0 { // they do overlap, whatever the tags say
			return true
		}
	} else if !a.mayShareObject(x, y) {
		return false
	}
	return a.tags.mayAlias(&x.Tags, &y.Tags)
}

// overlap compares two locations in one object under one layout.
func overlap(x, y *Location) bool {
	if x.Size == Anywhere || y.Size == Anywhere {
		return true
	}
	width := x.Object.indexBits
	gap := ssa.SignExtend(uint64(y.Offset-x.Offset), width) // from the start of x to that of y
	if x.Index == y.Index {
		return gap >= 0 && (x.Size < 0 || gap < x.Size) || gap <= 0 && (y.Size < 0 || -gap < y.Size)
	}
	if x.Index == nil && y.ascends && x.Size > 0 && gap >= x.Size || y.Index == nil && x.ascends && y.Size > 0 && -gap >= y.Size {
		return false
	}
	// The indices move y against x by some multiple of a period.
	period := x.Index.period(y.Index)
	if !x.exact || !y.exact { // only a power of two survives wrapping
		period &= -period
	}
	if x.Size < 0 || y.Size < 0 || period == 0 || int64(bits.Len64(period)) >= width {
		return true
	}
	phase := (gap%int64(period) + int64(period)) % int64(period)
	return phase < x.Size || int64(period)-phase < y.Size
}

// mayShareObject compares two locations whose objects are not the same value.
func (a *Analysis) mayShareObject(x, y *Location) bool {
	for _, p := range a.origins(x.Object) {
		for _, q := range a.origins(y.Object) {
			if p == q || !p.tooSmallFor(y.Size) && !q.tooSmallFor(x.Size) && !a.distinct(p, q) && !a.distinct(q, p) {
				return true
			}
		}
	}
	return false
}

// Leader returns what the view has in place of v.
func (a *Analysis) Leader(v *ssa.Value) *ssa.Value { return a.view.Leader(v) }
