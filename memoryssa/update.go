package memoryssa

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// Insert makes the access for an instruction that was just put in a block that can be
// reached. It returns nil if the instruction does not touch memory.
func (s *SSA) Insert(v *ssa.Value) *Access {
	a := s.place(v)
	if a == nil || a.Kind == Use {
		return a
	}
	if a.hasNeighbourDef() { // then every phi that it needs is there
		s.propagate(a, a.next)
		return a
	}
	var made []*Access
	for _, b := range s.Dom.IteratedFrontier([]*ssa.Block{v.Block}) {
		if s.Phi(b) != nil {
			continue
		}
		phi := s.newPhi(b)
		for i, e := range b.Preds {
			if s.Dom.Has(e.Block) {
				s.setInput(phi, i, s.AtEnd(e.Block))
			}
		}
		made = append(made, phi)
	}
	for _, phi := range made {
		s.blocks[phi.Block.ID].in = phi
		s.propagate(phi, s.blocks[phi.Block.ID].first)
	}
	s.propagate(a, a.next)
	return a
}

// hasNeighbourDef reports whether the block of a new def has another.
func (a *Access) hasNeighbourDef() bool {
	if above := a.Defining(); above.Kind == Def && above.Block == a.Block {
		return true
	}
	below := a.next
	for below != nil && below.Kind != Def {
		below = below.next
	}
	return below != nil
}

// place lists an access for v and gives it its defining state.
func (s *SSA) place(v *ssa.Value) *Access {
	kind := kindOf(v)
	if kind == noAccess {
		return nil
	}
	s.accesses = slab.Extended(s.accesses, s.F.NumValues())
	after := s.Before(v)
	a := s.newAccess(v, kind, after)
	a.defining = s.AtStart(v.Block)
	if after != nil {
		a.defining = after.After()
	}
	if kind == Def {
		s.inserted++
	}
	return a
}

// Before returns the nearest use or def above an instruction in its block, or nil.
func (s *SSA) Before(v *ssa.Value) *Access {
	// Look both ways at once: the nearest access on either side tells the place.
	for up, down := v.Prev(), v.Next(); up != nil; up, down = up.Prev(), down.Next() {
		switch {
		case s.Of(up) != nil:
			return s.Of(up)
		case s.Of(v) != nil:
			return s.Of(v).prev
		case down == nil:
			return s.Last(v.Block)
		case s.Of(down) != nil:
			return s.Of(down).prev
		}
	}
	return nil
}

// propagate makes a new state the defining one of everything from an access of its block on, as far as the next def or phi.
func (s *SSA) propagate(state, from *Access) {
	reachesEnd := func(a *Access) bool {
		for ; a != nil; a = a.next {
			a.defining = state
			if a.Kind == Def {
				return false
			}
		}
		return true
	}
	if !reachesEnd(from) {
		return
	}
	for stack := []*ssa.Block{state.Block}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		s.feedPhis(b, state)
		for child := range s.Dom.Children(b) {
			if list := &s.blocks[child.ID]; list.phi == nil {
				list.in = state
				if reachesEnd(list.first) {
					stack = append(stack, child)
				}
			}
		}
	}
}

// Remove deletes the access of an instruction, if it has one, and any phi that is left with one value.
func (s *SSA) Remove(v *ssa.Value) {
	if a := s.Of(v); a != nil {
		s.accesses[v.ID] = nil
		s.remove(a)
	}
}

func (s *SSA) remove(a *Access) {
	list := &s.blocks[a.Block.ID]
	if a.prev == nil {
		list.first = a.next
	} else {
		a.prev.next = a.next
	}
	if a.next == nil {
		list.last = a.prev
	} else {
		a.next.prev = a.prev
	}
	if a.Kind == Def {
		s.replace(a, a.Defining())
	}
}

// replace lets one state stand for another, and folds the phis that this leaves with one value.
func (s *SSA) replace(old, state *Access) {
	old.replacement = state
	for gone := []*Access{old}; len(gone) > 0; {
		old = gone[len(gone)-1]
		gone = gone[:len(gone)-1]
		s.visit++
		for user := old.phiUsers; user != nil; {
			phi, next := user.phi, user.next
			if phi.replacement == nil && phi.visited != s.visit { // one entry serves for all of a phi's edges
				phi.visited = s.visit
				if only := phi.onlyInput(); only != nil {
					phi.replacement, s.blocks[phi.Block.ID].phi = only, nil
					gone = append(gone, phi)
				} else {
					state := current(&old.replacement)
					user.next, state.phiUsers = state.phiUsers, user
				}
			}
			user = next
		}
	}
}

// onlyInput returns the one state, itself aside, that a phi gets, or nil if it gets several.
func (phi *Access) onlyInput() *Access {
	counts := func(input *Access) bool { return input != nil && input != phi }
	first := int(phi.differ[0])
	only := phi.Input(first)
	if !counts(only) {
		only = nil
	}
	for n := range phi.inputs {
		i := (n + int(phi.differ[1])) % len(phi.inputs)
		switch input := phi.Input(i); {
		case !counts(input) || input == only:
		case only == nil:
			only, first = input, i
		default:
			phi.differ = [2]int32{int32(first), int32(i)}
			return nil
		}
	}
	return only
}

// Move follows the move of an instruction to any block that can be reached.
func (s *SSA) Move(v *ssa.Value) {
	s.Remove(v)
	s.Insert(v)
}

// Hoist is a cheaper [SSA.Move] for an instruction that went up to a block from which every
// path leads to its old place or to an equal def. Then all the phis that it needs are there.
// Remove the equal defs afterwards.
func (s *SSA) Hoist(v *ssa.Value) {
	old := s.Of(v)
	if old == nil {
		return
	}
	s.accesses[v.ID] = nil
	if a := s.place(v); a.Kind == Def {
		s.propagate(a, a.next)
	}
	s.remove(old)
}

// AddEdgeBlock follows [ssa.Func.SplitEdge], once the dominator tree knows of the new block.
func (s *SSA) AddEdgeBlock(mid *ssa.Block) {
	s.blocks = slab.Extended(s.blocks, s.F.NumBlocks())
	s.blocks[mid.ID].in = s.AtEnd(mid.Preds[0].Block)
	to := mid.Succs[0].Block
	if phi := s.Phi(to); phi != nil && len(phi.inputs) != len(to.Preds) { // several edges became one
		phi.inputs, phi.differ = phi.inputs[:len(to.Preds)], [2]int32{}
		for i, e := range to.Preds {
			phi.inputs[i] = nil
			if s.Dom.Has(e.Block) {
				phi.inputs[i] = s.AtEnd(e.Block)
			}
		}
	}
}
