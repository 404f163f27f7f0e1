package numbering

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/internal/analysis/scoped"
)

// assumption says that going round the loop of phi does not change what inst reads or overwrites.
type assumption struct {
	inst *ssa.Value
	// holds, if not nil, is the value that the location is thought to hold.
	holds *ssa.Value
	phi   *memoryssa.Access
}

// StateBefore returns the state of memory that an instruction sees, or nil if it has no access.
func (n *Numbering) StateBefore(v *ssa.Value) *memoryssa.Access {
	if a := n.memory.Of(v); a != nil {
		return a.Defining()
	}
	return nil
}

// access numbers a load or a store. Both say what their location holds afterwards.
func (n *Numbering) access(v *ssa.Value) {
	if v.Volatile {
		return
	}
	loc, t, a := n.memory.Alias.Of(v), v.AccessType(), n.memory.Of(v)
	if v.Op == ssa.OpLoad && v.IsUnordered() {
		if c := n.constantAt(loc, t); c != nil {
			n.settle(v, c, nil)
			return
		}
	}
	n.table.begin(keyMemory, 0, t)
	n.table.add(uint64(loc.Object.ID))
	if loc.Index != nil {
		n.table.add(uint64(loc.Index.ID))
	}
	n.table.add(uint64(loc.Offset))
	class := int32(n.table.finish(true))
	i := n.known.Find(class, v)
	now := computed{v, v, a.After()}
	if v.Op == ssa.OpStore {
		now.value, now.origin = n.args[0], nil
	}
	if before := n.known.At(i); i != 0 && n.repeats(v, before) && n.stillHolds(a, before.Item.value, before.Item.state) {
		if v.Op == ssa.OpStore {
			n.settle(v, before.After, nil)
		} else {
			n.settle(v, before.Item.value, before.Item.origin)
		}
		now.value, now.origin = before.Item.value, before.Item.origin
	}
	if v.Has(ssa.MDInvariantGroup) {
		n.invariantGroup(v, &now)
	}
	n.known.Push(class, i, v.Block, v, now)
}

// constantAt returns what a load of loc yields, if that lies in a constant global.
// A pointer that merely equals the global's address will do: if it belongs to another object,
// then that does not hold these bytes, and loading them through it is undefined behaviour.
func (n *Numbering) constantAt(loc *alias.Location, t *ssa.Type) *ssa.Value {
	base := loc.Object.Value
	if base == nil {
		return n.ConstantLoad(loc, t)
	}
	if loc.Index != nil || !n.facts.Knows(base) {
		return nil
	}
	n.relations = n.facts.Relations(base, n.relations[:0])
	for _, r := range n.relations {
		if r.Pred == ssa.PredEQ && r.Other.IsConst(ssa.ConstAddress) {
			global := n.memory.Alias.At(r.Other, 0)
			global = global.Part(loc.Offset, loc.Size)
			return n.ConstantLoad(&global, t)
		} else if r.Pred != ssa.PredEQ {
			break
		}
	}
	return nil
}

// repeats reports whether v would be redundant if its location were unchanged since an earlier access.
func (n *Numbering) repeats(v *ssa.Value, before *scoped.Entry[computed]) bool {
	earlier := before.After
	if v.Op == ssa.OpLoad { // a plain access may race, which an atomic load must not inherit
		return v.IsUnordered() && (v.Ordering == ssa.NotAtomic || earlier.Ordering != ssa.NotAtomic)
	}
	return v.IsSimple() && n.facts.Simplest(before.Item.value) == n.args[0] && n.AddsNothing(v, earlier)
}

// AddsNothing reports whether a store, of the value that an earlier access shows is there, leaves all else as it is too.
func (n *Numbering) AddsNothing(store, earlier *ssa.Value) bool {
	// It may lift the limits that !captures put on the pointer that is there.
	if store.Operand(0).Type.Kind == ssa.PointerType && n.limitsCaptures() {
		return false
	}
	// If it changes the memory's type, a later load could rely on its tag to pass the write of that value.
	tags := &n.memory.Alias.Of(earlier).Tags
	return tags.SameType(&n.memory.Alias.Of(store).Tags) || earlier.Op == ssa.OpStore && !tags.HasType()
}

// limitsCaptures reports whether any store of the function has !captures.
func (n *Numbering) limitsCaptures() bool {
	if !n.capturesKnown {
		n.capturesKnown, n.hasCaptures = true, false
		for v := range n.f.Instructions() {
			n.hasCaptures = n.hasCaptures || v.Has(ssa.MDCaptures)
		}
	}
	return n.hasCaptures
}

// invariantGroup uses that all accesses with !invariant.group through one pointer see one value.
func (n *Numbering) invariantGroup(v *ssa.Value, now *computed) {
	pointer := n.Leader(v.Address())
	for pointer.Op == ssa.OpBitCast {
		pointer = n.Leader(pointer.Operand(0))
	}
	n.table.begin(keyInvariantGroup, 0, v.AccessType())
	n.table.value(pointer)
	class := int32(n.table.finish(true))
	switch i := n.known.Find(class, v); {
	case i == 0:
		n.known.Push(class, 0, v.Block, v, *now)
	case v.Op == ssa.OpLoad && v.IsSimple() && now.value == v:
		before := n.known.At(i).Item
		n.settle(v, before.value, before.origin)
		now.value, now.origin = before.value, before.origin
	}
}

// stepsPerWork is how many steps of a walk cost as much as numbering an instruction.
const stepsPerWork = 8

// unchanged reports whether what v asks about is the same in two states, one above the other.
func (n *Numbering) unchanged(v *ssa.Value, q memoryssa.Query, holds *ssa.Value, now, then *memoryssa.Access) bool {
	then = then.After()
	if now == then {
		return true
	}
	mark := len(n.assumed)
	n.asking, q.Lens = assumption{inst: v, holds: holds}, (*lens)(n)
	steps := n.memory.Steps
	clobber := n.memory.Walk(now, q, then)
	n.work += (n.memory.Steps - steps) / stepsPerWork
	if clobber == then {
		return true
	}
	n.assumed = n.assumed[:mark]
	return false
}

// Unchanged reports whether what a use reads is the same as in a state above it.
func (n *Numbering) Unchanged(use, then *memoryssa.Access) bool { return n.stillHolds(use, nil, then) }

// stillHolds reports whether what an access reads or overwrites is the same as in a state above it.
// holds, if not nil, is what it was there.
func (n *Numbering) stillHolds(a *memoryssa.Access, holds *ssa.Value, then *memoryssa.Access) bool {
	q, _ := n.memory.QueryOf(a)
	return n.unchanged(a.Inst, q, holds, a.Defining(), then)
}

// confirm checks an assumption, now that its loop has been numbered.
func (n *Numbering) confirm(a assumption) bool {
	q, _ := n.memory.QueryOf(n.memory.Of(a.inst))
	n.asking, q.Lens = a, (*lens)(n)
	return n.memory.LoopLeavesAlone(a.phi, n.backEdges(a.phi.Block), q)
}

// lens shows the walks of MemorySSA what the numbering knows and assumes.
type lens Numbering

// Lens returns what the numbering knows, for a walk after it has run.
func (n *Numbering) Lens() memoryssa.Lens {
	n.asking = assumption{}
	return (*lens)(n)
}

func (l *lens) Edge(b *ssa.Block, i int) memoryssa.EdgeState {
	n, from := (*Numbering)(l), b.Preds[i].Block
	switch {
	case n.block(b).open && n.dom.LeadsBack(from, b):
		return memoryssa.Pending
	case n.Runs(from, b):
		return memoryssa.Live
	}
	return memoryssa.Dead
}

func (l *lens) Harmless(def *memoryssa.Access) bool {
	n, store := (*Numbering)(l), def.Inst
	if store.Op != ssa.OpStore {
		return false
	}
	if n.IsRedundant(store) {
		return true
	}
	// Aligned words coincide or are disjoint, so storing the value that is there cannot change it.
	asker, holds := n.asking.inst, n.asking.holds
	if holds == nil || n.Leader(store.Operand(0)) != holds || !store.IsSimple() || !asker.IsSimple() {
		return false
	}
	size := holds.Type.Size
	return size > 0 && min(store.Align(), asker.Align()) >= size && (asker.Op == ssa.OpLoad || n.AddsNothing(asker, store))
}

func (l *lens) Assume(phi *memoryssa.Access) bool {
	n := (*Numbering)(l)
	if !n.optimistic || n.block(phi.Block).irreducible || int32(n.dom.Position(phi.Block)) <= n.state(n.asking.inst).pinned {
		return false
	}
	n.asking.phi = phi
	n.assumed = append(n.assumed, n.asking)
	return true
}
