// Package mem2reg turns stack slots into SSA values.
//
//	%slot = alloca i32
//	store i32 %x, ptr %slot
//	%v = load i32, ptr %slot        ; its users use %x
//
// A slot qualifies if it is allocated in the entry block and only loaded and stored as
// its own type, so that nothing else can see it. Each load becomes the value last stored,
// through phis where paths meet. A debug variable declared in the slot follows the stored
// values and the phis instead.
package mem2reg

import (
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/slab"
	"github.com/llopt/llopt/passes/internal/edit"
	"github.com/llopt/llopt/passes/internal/phis"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed    *edit.Editor
	f     *llirext.Func
	phis  phis.Builder
	slots []*slot // by value ID of the alloca
}

type slot struct {
	alloca    *llirext.Value
	variables []*llirext.DebugVariable
	// stores has the last store of each block, and loads those that come before any store in theirs.
	stores, loads []*llirext.Value
}

// Run promotes the slots of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed, p.f = ed, ed.F
	ed.Refresh()
	for p.promote() { // a slot whose address was kept in another may qualify now
	}
}

func (p *Pass) promote() bool {
	f := p.f
	var slots []*slot
	p.slots = slab.Zeroed(p.slots, f.NumValues())
	for v := range f.Entry().Instructions() {
		if v.Op == llirext.OpAlloca && qualifies(v) {
			p.slots[v.ID] = &slot{alloca: v}
			slots = append(slots, p.slots[v.ID])
		}
	}
	if len(slots) == 0 {
		return false
	}
	for _, variable := range f.DebugVariables() {
		if s := p.slots[variable.Slot.ID]; s != nil && f.Undeclare(variable) {
			s.variables = append(s.variables, variable)
		}
	}
	for v := range f.Instructions() {
		if v.Op == llirext.OpLoad || v.Op == llirext.OpStore {
			p.visit(v)
		}
	}
	var made []*llirext.Value
	for _, s := range slots {
		made = append(made, p.join(s)...)
	}
	for _, s := range slots {
		p.ed.Removal(s.alloca, "promoted to SSA values")
		p.removeWithUsers(s.alloca)
	}
	p.prune(made)
	return true
}

func qualifies(alloca *llirext.Value) bool {
	if alloca.Volatile || !alloca.Elem.CanBePhi() || !alloca.Elem.HasConstants() {
		return false
	}
	if alloca.NumOperands() > 0 {
		if n, _ := alloca.Operand(0).Int(); n != 1 {
			return false
		}
	}
	for u := range alloca.Uses() {
		v := u.User()
		accesses := v.Op == llirext.OpLoad || v.Op == llirext.OpStore && u.Is(1)
		if accesses && (v.Volatile || v.AccessType() != alloca.Elem) || !accesses && !marksLifetime(v, 0) {
			return false
		}
	}
	return true
}

// marksLifetime reports whether v is a lifetime marker, or a cast that only those use.
func marksLifetime(v *llirext.Value, depth int) bool {
	if v.Op != llirext.OpBitCast && v.Op != llirext.OpGEP || depth > 2 {
		return v.Op == llirext.OpCall && (v.Is(llirext.LifetimeStart) || v.Is(llirext.LifetimeEnd))
	}
	for u := range v.Uses() {
		if !marksLifetime(u.User(), depth+1) {
			return false
		}
	}
	return true
}

// visit replaces a load that follows a store in its block, and notes any other access.
func (p *Pass) visit(v *llirext.Value) {
	if id := int(v.Address().ID); id >= len(p.slots) || p.slots[id] == nil {
		return
	}
	s := p.slots[v.Address().ID]
	follows := len(s.stores) > 0 && s.stores[len(s.stores)-1].Block == v.Block
	switch {
	case v.Op == llirext.OpStore:
		if follows {
			s.stores = s.stores[:len(s.stores)-1]
		}
		s.stores = append(s.stores, v)
		for _, variable := range s.variables {
			p.f.Describe(variable, v.Operand(0), v.Next())
		}
	case !p.ed.Dom().Has(v.Block):
		p.ed.Replace(v, p.f.Poison(v.Type))
	case follows:
		p.ed.Replace(v, s.stores[len(s.stores)-1].Operand(0))
	default:
		s.loads = append(s.loads, v)
	}
}

// join replaces the loads that get their value from other blocks, and returns the phis that this took.
func (p *Pass) join(s *slot) []*llirext.Value {
	t := s.alloca.Elem
	p.phis.Start(p.f, p.ed.Dom(), nil)
	for _, store := range s.stores {
		p.phis.Define(store.Block, store.Operand(0))
	}
	for _, load := range s.loads {
		p.phis.Want(load.Block)
	}
	p.phis.Plan(t)
	p.phis.Build(t, s.alloca)
	for _, phi := range p.phis.Made {
		for _, variable := range s.variables {
			p.f.Describe(variable, phi, phi.Block.FirstNonPhi())
		}
	}
	// A stored value may be a load of this very slot, so each load passes on what it became.
	became := map[*llirext.Value]*llirext.Value{}
	for _, load := range s.loads {
		x := p.phis.At(load.Block)
		for became[x] != nil {
			x = became[x]
		}
		if x == load {
			x = p.f.Undef(t)
		}
		became[load] = x
		p.ed.Replace(load, x)
	}
	return p.phis.Made
}

func (p *Pass) removeWithUsers(v *llirext.Value) {
	for u := range v.Uses() {
		p.removeWithUsers(u.User())
	}
	p.ed.Remove(v)
}

// prune removes the phis that turned out to have one value, once the loads among their operands were replaced.
func (p *Pass) prune(made []*llirext.Value) {
	for again := true; again; {
		again = false
		for _, phi := range made {
			if only := phis.OnlyValue(p.ed.Dom(), phi); only != nil {
				p.ed.Replace(phi, only)
				p.ed.Remove(phi)
				again = true
			}
		}
	}
}
