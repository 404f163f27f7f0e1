// Package memoryssa puts a function's memory in SSA form.
//
// All of memory is one variable. An instruction that may write it is a def, which makes a
// new state from the one before; one that only reads is a use of a state; and a phi joins
// the states where paths meet:
//
//	; 1 = MemoryDef(liveOnEntry)
//	store i32 0, ptr %p
//	; MemoryUse(1)
//	%v = load i32, ptr %q
//
// The form itself knows nothing of addresses, so it is cheap to build and cannot be wrong
// about them. [SSA.Clobber] asks package alias to skip the defs that cannot affect one access.
// The methods in update.go keep the form true while a function is edited.
package memoryssa

import (
	"iter"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
)

// Kind is the class of an [Access].
type Kind uint8

// The kinds of access. All but Use are states of memory.
const (
	// Entry is the state in which the function is called.
	Entry Kind = iota
	Def
	Phi
	Use
)

// Access is a node of the form.
type Access struct {
	Kind Kind
	// Inst is the instruction of a use or a def.
	Inst  *ssa.Value
	Block *ssa.Block

	defining   *Access
	inputs     []*Access // of a phi, by the block's Preds; nil for an edge that cannot run
	prev, next *Access
	// replacement is the state that took the place of a removed one. Whoever still points
	// here follows it, so a removal need not find its users.
	replacement *Access
	phiUsers    *phiUser
	differ      [2]int32 // of a phi, two inputs that last showed it to be needed
	visited     uint32
	cached      cachedClobber
}

type phiUser struct {
	phi  *Access
	next *phiUser
}

// current returns the state that stands for *link now, and shortens the way there.
func current(link **Access) *Access {
	a := *link
	if a == nil || a.replacement == nil {
		return a
	}
	end := a
	for end.replacement != nil {
		end = end.replacement
	}
	for a != end {
		a.replacement, a = end, a.replacement
	}
	*link = end
	return end
}

// Defining returns the state just before a use or a def.
func (a *Access) Defining() *Access { return current(&a.defining) }

// Input returns the state that a phi gets over its block's Preds[i], or nil if that edge cannot be reached.
func (a *Access) Input(i int) *Access { return current(&a.inputs[i]) }

// After returns the state just after a use or a def.
func (a *Access) After() *Access {
	if a.Kind == Use {
		return a.Defining()
	}
	return current(&a)
}

// Prev returns the use or def before this one in its block, or nil.
func (a *Access) Prev() *Access { return a.prev }

// SSA is the memory of one function. [SSA.Build] reuses its own.
type SSA struct {
	F     *ssa.Func
	Dom   *cfg.Tree
	Alias *alias.Analysis
	// Steps counts the accesses that walks have looked at.
	Steps int

	entry    *Access
	accesses []*Access // by value ID
	blocks   []blockAccesses
	// inserted counts the defs added since the build, each of which may clobber any use.
	inserted uint32
	visit    uint32

	accessSlab slab.Slab[Access]
	inputSlab  slab.Slab[*Access]
	userSlab   slab.Slab[phiUser]
	writers    []*ssa.Block
	stack      []*Access
}

type blockAccesses struct {
	phi         *Access
	in          *Access // the state at the top: the phi, if there is one
	first, last *Access // of the uses and defs
}

// New builds the form for f, with a dominator tree and an alias analysis of its own.
func New(f *ssa.Func) *SSA {
	dom, s := cfg.Dominators(f), new(SSA)
	s.Build(f, dom, alias.New(f, dom))
	return s
}

// noAccess is the kind of an instruction that has no access. No instruction makes the entry state, so its number serves.
const noAccess = Entry

// kindOf returns the kind of access that an instruction is.
func kindOf(v *ssa.Value) Kind {
	switch how := v.Memory(); {
	case how == 0 || v.Is(ssa.IntrinsicAssume) || v.Is(ssa.IntrinsicScopeDecl):
		return noAccess
	case how&ssa.Mod != 0:
		return Def
	}
	return Use
}

// Build computes the form for the blocks of f that can be reached.
func (s *SSA) Build(f *ssa.Func, dom *cfg.Tree, aa *alias.Analysis) {
	s.F, s.Dom, s.Alias, s.visit = f, dom, aa, 0
	s.accessSlab.Reset()
	s.inputSlab.Reset()
	s.userSlab.Reset()
	s.accesses, s.blocks = slab.Zeroed(s.accesses, f.NumValues()), slab.Zeroed(s.blocks, f.NumBlocks())
	s.entry = s.accessSlab.New()
	s.entry.Block, s.writers = f.Entry(), s.writers[:0]
	for _, b := range dom.Order() {
		writes := false
		for v := b.First(); v != nil; v = v.Next() {
			if kind := kindOf(v); kind != noAccess {
				s.newAccess(v, kind, s.blocks[b.ID].last)
				writes = writes || kind == Def
			}
		}
		if writes {
			s.writers = append(s.writers, b)
		}
	}
	for _, b := range dom.IteratedFrontier(s.writers) {
		s.newPhi(b)
	}
	for _, b := range dom.Order() {
		state := s.entry
		if list := &s.blocks[b.ID]; list.phi != nil {
			state = list.phi
		} else if parent := dom.Parent(b); parent != nil {
			state = s.AtEnd(parent)
		}
		s.blocks[b.ID].in = state
		for a := s.blocks[b.ID].first; a != nil; a = a.next {
			a.defining = state
			if a.Kind == Def {
				state = a
			}
		}
		s.feedPhis(b, state)
	}
}

// newAccess lists an access for v after another of its block, or first.
func (s *SSA) newAccess(v *ssa.Value, kind Kind, after *Access) *Access {
	a, list := s.accessSlab.New(), &s.blocks[v.Block.ID]
	a.Kind, a.Inst, a.Block, a.prev = kind, v, v.Block, after
	if after == nil {
		a.next, list.first = list.first, a
	} else {
		a.next, after.next = after.next, a
	}
	if a.next == nil {
		list.last = a
	} else {
		a.next.prev = a
	}
	s.accesses[v.ID] = a
	return a
}

func (s *SSA) newPhi(b *ssa.Block) *Access {
	phi := s.accessSlab.New()
	phi.Kind, phi.Block, phi.inputs = Phi, b, s.inputSlab.Make(len(b.Preds))
	s.blocks[b.ID].phi = phi
	return phi
}

// feedPhis gives the phis that follow b the state at its end.
func (s *SSA) feedPhis(b *ssa.Block, state *Access) {
	for i := range b.Succs {
		if e := &b.Succs[i]; s.blocks[e.Block.ID].phi != nil {
			s.setInput(s.blocks[e.Block.ID].phi, int(e.Index), state)
		}
	}
}

func (s *SSA) setInput(phi *Access, i int, state *Access) {
	user := s.userSlab.New()
	*user = phiUser{phi, state.phiUsers}
	phi.inputs[i], state.phiUsers = state, user
}

// Entry returns the state in which the function is called.
func (s *SSA) Entry() *Access { return s.entry }

// Of returns the use or def of an instruction, or nil if it has none.
func (s *SSA) Of(v *ssa.Value) *Access {
	if int(v.ID) >= len(s.accesses) {
		return nil
	}
	return s.accesses[v.ID]
}

// Phi returns a block's phi, or nil.
func (s *SSA) Phi(b *ssa.Block) *Access { return s.blocks[b.ID].phi }

// Last returns the last use or def of a block, or nil.
func (s *SSA) Last(b *ssa.Block) *Access { return s.blocks[b.ID].last }

// AtStart returns the state at the top of a block.
func (s *SSA) AtStart(b *ssa.Block) *Access { return current(&s.blocks[b.ID].in) }

// AtEnd returns the state in which a block is left.
func (s *SSA) AtEnd(b *ssa.Block) *Access {
	if last := s.blocks[b.ID].last; last != nil {
		return last.After()
	}
	return s.AtStart(b)
}

// Accesses yields the uses and defs of a block in order.
func (s *SSA) Accesses(b *ssa.Block) iter.Seq[*Access] {
	return func(yield func(*Access) bool) {
		for a := s.blocks[b.ID].first; a != nil && yield(a); {
			a = a.next
		}
	}
}
