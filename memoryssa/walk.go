package memoryssa

import (
	"iter"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
)

// Query is what a walk looks out for: a write to a location, or else to anything that a call reads.
type Query struct {
	Loc  *alias.Location
	Call *ssa.Value
	// Down says that a read of Loc is to move down to where the walk starts, and not up from there.
	Down bool
	// Lens, if not nil, lets the walk use what a value numbering has found or assumes.
	Lens Lens
}

// Lens shows a walk the function as it is about to be rewritten. Answers found through one are not cached.
type Lens interface {
	// Edge says whether b.Preds[i] can run.
	Edge(b *ssa.Block, i int) EdgeState
	// Harmless reports whether a def is known to leave what the walk asks about as it is.
	Harmless(def *Access) bool
	// Assume reports whether the walk may take it that the pending edges of a phi change
	// nothing that it asks about. The lens must then confirm that later.
	Assume(phi *Access) bool
}

// EdgeState is what a [Lens] knows about an edge.
type EdgeState uint8

// The states of an edge. Pending is a back edge whose loop has not been seen to its end.
const (
	Dead EdgeState = iota
	Live
	Pending
)

// walkBudget bounds the accesses that one walk looks at. When it runs out, the walk stops
// where it is, and that state counts as the clobber.
const walkBudget = 600

// QueryOf returns the query for what a use reads, or for what a store or atomic access writes.
// It fails for a def that has no single location.
func (s *SSA) QueryOf(a *Access) (Query, bool) {
	switch v := a.Inst; {
	case v.Call != nil && a.Kind == Use:
		return Query{Call: v}, true
	case v.Op == ssa.OpLoad:
		return Query{Loc: s.Alias.Of(v)}, true
	case v.Op == ssa.OpStore || v.Is(ssa.IntrinsicMemSet):
		return Query{Loc: s.Alias.Of(v).Untyped()}, true
	}
	return Query{}, false
}

// Clobbers reports whether a def may change what q asks about.
func (s *SSA) Clobbers(def *Access, q *Query) bool {
	s.Steps++
	var changes bool
	switch {
	case q.Loc == nil:
		changes = s.Alias.MayChangeResult(def.Inst, q.Call)
	case q.Down:
		changes = s.Alias.MayWriteLater(def.Inst, q.Loc)
	default:
		changes = s.Alias.MayWrite(def.Inst, q.Loc)
	}
	return changes && (q.Lens == nil || !q.Lens.Harmless(def))
}

// Walk goes up from a state, through those that dominate it, to the first that may differ
// from its dominator in what q asks about, or to stop, which may be nil. It returns that state.
func (s *SSA) Walk(from *Access, q Query, stop *Access) *Access {
	if q.Loc != nil && q.Loc.Unchanging {
		if stop != nil {
			return stop
		}
		return s.entry
	}
	limit := s.Steps + walkBudget
	at := from
	for at != stop && at.Kind != Entry && s.Steps < limit {
		if at.Kind == Def {
			if s.Clobbers(at, &q) {
				break
			}
			at = at.Defining()
			continue
		}
		above := s.AtEnd(s.Dom.Parent(at.Block))
		if !s.prepareFor(at, &q) || !s.pathsLeaveAlone(at, &q, above, limit) {
			break
		}
		at = above
	}
	return at
}

// prepareFor makes q fit for the paths into a phi. Those that come round a cycle see other
// values under the names that are defined at or below the phi.
func (s *SSA) prepareFor(phi *Access, q *Query) bool {
	if q.Loc == nil {
		for i := range q.Call.NumOperands() {
			if !s.Dom.AvailableAbove(s.Alias.Leader(q.Call.Operand(i)), phi.Block) && s.Dom.MayRepeat(phi.Block) {
				return false
			}
		}
		return !q.Call.Has(ssa.MDScope) && !q.Call.Has(ssa.MDNoAlias) || !s.Alias.DeclaresScopeInLoop()
	}
	for part := range q.Loc.Parts {
		if q.Loc.Size != alias.Anywhere && !s.Dom.AvailableAbove(part, phi.Block) && s.Dom.MayRepeat(phi.Block) {
			anywhere := q.Loc.Anywhere()
			q.Loc = &anywhere
		}
	}
	q.Loc = s.Alias.AcrossIterations(q.Loc)
	return true
}

// pathsLeaveAlone reports whether no path from the state above to a phi may change what q asks about.
func (s *SSA) pathsLeaveAlone(phi *Access, q *Query, above *Access, limit int) bool {
	s.visit++
	phi.visited, above.visited = s.visit, s.visit
	s.stack = s.stack[:0]
	return s.push(phi, q, true) && s.drain(q, limit)
}

// LoopLeavesAlone reports whether nothing on the way from a phi round to some of its edges may change what q asks about.
// It is how a [Lens] confirms what it assumed.
func (s *SSA) LoopLeavesAlone(phi *Access, edges iter.Seq[int], q Query) bool {
	s.visit++
	phi.visited = s.visit
	s.stack = s.stack[:0]
	for i := range edges {
		s.stack = append(s.stack, phi.Input(i))
	}
	return len(s.stack) == 0 || s.prepareFor(phi, &q) && s.drain(&q, s.Steps+walkBudget)
}

// push stacks the inputs of a phi. Only the phi that a walk stands at may have pending edges.
func (s *SSA) push(phi *Access, q *Query, top bool) bool {
	const inputsPerStep = 4 // stacking an input costs less than asking about a def
	s.Steps += 1 + len(phi.inputs)/inputsPerStep
	if len(phi.inputs) > inputsPerStep*walkBudget {
		return false
	}
	assumed := false
	for i := range phi.inputs {
		state := Live
		if q.Lens != nil {
			state = q.Lens.Edge(phi.Block, i)
		}
		switch input := phi.Input(i); {
		case input == nil || state == Dead:
		case state == Live:
			s.stack = append(s.stack, input)
		case !assumed:
			assumed = top && q.Lens.Assume(phi)
			if !assumed {
				return false
			}
		}
	}
	return true
}

// drain walks up from each stacked state until it meets one that was visited.
func (s *SSA) drain(q *Query, limit int) bool {
	for len(s.stack) > 0 {
		at := s.stack[len(s.stack)-1]
		s.stack = s.stack[:len(s.stack)-1]
		for ; at.Kind == Def && at.visited != s.visit; at = at.Defining() {
			at.visited = s.visit
			if s.Steps >= limit || s.Clobbers(at, q) {
				return false
			}
		}
		if at.visited != s.visit {
			at.visited = s.visit
			if at.Kind == Entry || s.Steps >= limit || !s.push(at, q, false) {
				return false
			}
		}
	}
	return true
}

// cachedClobber is the answer to a query, with all that it depends on.
type cachedClobber struct {
	clobber, from          *Access
	address                *ssa.Value
	inserted, aliasVersion uint32
}

// isCurrent reports whether the clobber that an access remembers still stands.
func (s *SSA) isCurrent(a *Access) bool {
	c := &a.cached
	return c.from == a.Defining() && c.clobber.replacement == nil && c.address == addressOf(a.Inst) &&
		c.inserted == s.inserted && c.aliasVersion == s.Alias.Version()
}

func addressOf(v *ssa.Value) *ssa.Value {
	if v.Op == ssa.OpLoad || v.Op == ssa.OpStore {
		return v.Address()
	}
	return nil
}

// Clobber returns the nearest state above a use that may differ from its dominator in what the use
// reads. For a def it returns the def itself; see [SSA.ClobberAbove].
func (s *SSA) Clobber(a *Access) *Access {
	if a.Kind != Use {
		return a
	}
	return s.ClobberAbove(a)
}

// ClobberAbove is [SSA.Clobber] that skips the access itself: for a store, it finds what
// last may have written the bytes that the store overwrites. An access that is ordered or
// volatile is not moved past any def.
//
// The access remembers the answer. That lapses when the clobber is removed, the access is
// given another state or address, a def is inserted, or the alias analysis hears of an edit.
func (s *SSA) ClobberAbove(a *Access) *Access {
	from, v := a.Defining(), a.Inst
	if v.Volatile || v.Ordering.IsOrdered() {
		return from
	}
	c := &a.cached
	if s.isCurrent(a) {
		return c.clobber
	}
	if c.from != nil && c.address != addressOf(v) { // without an editor, nobody has told the alias analysis
		s.Alias.Altered(v)
	}
	*c = cachedClobber{from, from, addressOf(v), s.inserted, s.Alias.Version()}
	if q, ok := s.QueryOf(a); ok {
		c.clobber = s.Walk(from, q, nil)
	}
	return c.clobber
}

// OptimizeUses finds the clobber of every use at once.
func (s *SSA) OptimizeUses() {
	for _, b := range s.Dom.Order() {
		for a := range s.Accesses(b) {
			s.Clobber(a)
		}
	}
}
