package memoryssa

import (
	"fmt"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

// Verify checks the form against the function: each instruction has the access that it
// should, and along every edge the state that one block ends in is the one that the next expects.
// No address or clobber that is remembered may be out of date.
func (s *SSA) Verify() error {
	if err := s.Alias.Verify(); err != nil {
		return err
	}
	for b := range s.F.Blocks() {
		if !s.Dom.Has(b) {
			continue
		}
		if err := s.verifyBlock(b); err != nil {
			return fmt.Errorf("MemorySSA of block %s: %w", s.F.Spell(b.Label()), err)
		}
	}
	return nil
}

func (s *SSA) verifyBlock(b *ssa.Block) error {
	state, phi := s.AtStart(b), s.Phi(b)
	if phi != nil && (state != phi || len(phi.inputs) != len(b.Preds)) || b == s.F.Entry() && state != s.entry {
		return fmt.Errorf("it starts in the wrong state")
	}
	for i, e := range b.Preds {
		want := state
		if phi != nil {
			want = phi.Input(i)
		}
		if s.Dom.Has(e.Block) && s.AtEnd(e.Block) != want {
			return fmt.Errorf("%s does not end in the state expected from it", s.F.Spell(e.Block.Label()))
		}
	}
	next := s.blocks[b.ID].first
	for v := range b.Instructions() {
		kind := kindOf(v)
		if kind == noAccess && s.Of(v) == nil {
			continue
		}
		if next == nil || next != s.Of(v) || next.Kind != kind || next.Block != b || next.Defining() != state {
			return fmt.Errorf("the access of %q is wrong", text.Instruction(s.F, v))
		}
		if q, ok := s.QueryOf(next); ok && s.isCurrent(next) && s.Walk(state, q, next.cached.clobber) != next.cached.clobber {
			return fmt.Errorf("the clobber that %q remembers is out of date", text.Instruction(s.F, v))
		}
		state, next = next.After(), next.next
	}
	if next != nil {
		return fmt.Errorf("it lists an access whose instruction is gone")
	}
	return nil
}
