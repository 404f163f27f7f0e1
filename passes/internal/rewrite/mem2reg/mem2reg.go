// Package mem2reg turns stack slots into SSA values.
//
//	%slot = alloca i32
//	store i32 %x, ptr %slot
//	%v = load i32, ptr %slot        ; its users use %x
//
// A slot qualifies if it is allocated in the entry block and only loaded and stored as
// one type that fills it, so that nothing else can see it. Each load becomes the value last stored,
// through phis where paths meet. A debug variable declared in the slot follows the stored
// values and the phis instead.
//
// Thousands of variables that meet at thousands of edges would take millions of operands. A budget
// in proportion to the function bounds those, and a slot that does not fit it stays in memory.
package mem2reg

import (
	"cmp"
	"slices"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	// Skips, if not nil, says which types are to stay in memory.
	Skips func(t *ssa.Type) bool

	ed     *edit.Editor
	f      *ssa.Func
	phis   phis.Builder
	slots  []slot
	slotOf []int32 // by value ID of an alloca: one more than its index in slots
	// became has, by value ID, what each load is to be replaced by. That may be another load, so
	// the uses move only once all are known.
	became []*ssa.Value
	loads  []*ssa.Value // those that became something
	made   []*ssa.Value
	budget phis.Cost
}

type slot struct {
	alloca *ssa.Value
	// holds is the type of its accesses.
	holds     *ssa.Type
	promoted  bool
	variables []*ssa.DebugVariable
	// stores has each lifetime.start too, and loads only those that come before any store in their block.
	stores, loads []*ssa.Value
}

// The budget of a function is a base, and so much for each of its values.
const (
	baseSteps, stepsPerValue       = 1_000_000, 100
	baseOperands, operandsPerValue = 250_000, 4
)

// Run promotes the slots of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed, p.f = ed, ed.Func
	ed.Refresh()
	size := p.f.NumValues()
	p.budget = phis.Cost{Steps: baseSteps + stepsPerValue*size, Operands: baseOperands + operandsPerValue*size}
	for p.budget.Steps > 0 && p.promote() { // a slot whose address was kept in another may qualify now
		p.budget.Steps -= p.f.NumValues()
	}
}

// promote takes the slots that qualify now, and reports whether any went.
func (p *Pass) promote() bool {
	p.findSlots()
	if len(p.slots) == 0 {
		return false
	}
	p.became, p.loads, p.made = slab.Zeroed(p.became, p.f.NumValues()), p.loads[:0], p.made[:0]
	for v := range p.f.Instructions() {
		if v.Op == ssa.OpLoad || v.Op == ssa.OpStore {
			p.visit(v)
		} else if v.Is(ssa.IntrinsicLifetimeStart) {
			p.visitStart(v)
		}
	}
	progress := false
	for i := range p.slots {
		s := &p.slots[i]
		if !p.plan(s) {
			p.ed.Remarkf(s.alloca, "alloca kept: its phis would make the function too large")
			continue
		}
		p.join(s)
		s.promoted, progress = true, true
	}
	for _, load := range p.loads {
		p.ed.Replace(load, p.resolve(load))
	}
	for _, load := range p.loads {
		p.ed.Remove(load)
	}
	for i := range p.slots {
		if s := &p.slots[i]; s.promoted {
			p.ed.Removal(s.alloca, "promoted to SSA values")
			p.ed.RemoveWithUsers(s.alloca)
		}
	}
	p.prune(p.made)
	return progress
}

func (p *Pass) findSlots() {
	p.slots = p.slots[:0]
	for v := range p.f.Entry().Instructions() {
		if v.Op != ssa.OpAlloca {
			continue
		}
		if t := Holds(v); t != nil && (p.Skips == nil || !p.Skips(t)) {
			p.slots = slices.Grow(p.slots, 1)[:len(p.slots)+1]
			s := &p.slots[len(p.slots)-1]
			*s = slot{alloca: v, holds: t, stores: s.stores[:0], loads: s.loads[:0]}
		}
	}
	if len(p.slots) == 0 {
		return
	}
	p.slotOf = slab.Zeroed(p.slotOf, p.f.NumValues())
	for i := range p.slots {
		p.slotOf[p.slots[i].alloca.ID] = int32(i + 1)
	}
	for _, variable := range p.f.DebugVariables() {
		if s := p.slotAt(variable.Slot); s != nil {
			s.variables = append(s.variables, variable)
		}
	}
}

func (p *Pass) slotAt(address *ssa.Value) *slot {
	if address.Op != ssa.OpAlloca || p.slotOf[address.ID] == 0 {
		return nil
	}
	return &p.slots[p.slotOf[address.ID]-1]
}

// maxCasts bounds the casts and offsets between a slot and a marker of its lifetime.
const maxCasts = 3

// Holds returns the one type as which a slot is loaded and stored, or nil if it does not qualify.
func Holds(alloca *ssa.Value) *ssa.Type {
	if alloca.IsSpecialSlot() {
		return nil
	}
	if alloca.NumOperands() > 0 {
		if n, _ := alloca.Operand(0).Int(); n != 1 {
			return nil
		}
	}
	var t *ssa.Type
	for u := range alloca.Uses() {
		switch v := u.User(); {
		case v.Op != ssa.OpLoad && (v.Op != ssa.OpStore || !u.Is(1)):
			if !pointer.OnlyMarks(u, maxCasts) {
				return nil
			}
		case v.Volatile || t != nil && v.AccessType() != t:
			return nil
		default:
			t = v.AccessType()
		}
	}
	t = cmp.Or(t, alloca.Elem)
	fills := t == alloca.Elem || t.Size > 0 && t.Size == alloca.Elem.Size
	if !fills || !t.CanBePhi() || !t.HasConstants() {
		return nil
	}
	return t
}

// visit settles a load that follows a store in its block, and notes any other access.
func (p *Pass) visit(v *ssa.Value) {
	s := p.slotAt(v.Address())
	if s == nil {
		return
	}
	switch last := len(s.stores) - 1; {
	case v.Op == ssa.OpStore:
		s.stores = append(s.stores, v)
	case !p.ed.Dom().Has(v.Block):
		p.settle(v, p.f.Poison(v.Type))
	case last >= 0 && s.stores[last].Block == v.Block:
		p.settle(v, p.stored(s, s.stores[last]))
	default:
		s.loads = append(s.loads, v)
	}
}

// visitStart notes that a lifetime.start wipes a slot. So a variable of a loop's body needs no phi in its header.
func (p *Pass) visitStart(start *ssa.Value) {
	address := start.Operand(int(start.Call.NumArgs))
	if address.Op == ssa.OpBitCast {
		address = address.Operand(0)
	}
	s := p.slotAt(address)
	if s == nil {
		return
	}
	if size, stated := start.Operand(1).Int(); !stated || s.holds.Size > 0 && size >= uint64(s.holds.Size) {
		s.stores = append(s.stores, start)
	}
}

// stored returns what a store or a lifetime.start leaves in a slot.
func (p *Pass) stored(s *slot, write *ssa.Value) *ssa.Value {
	if write.Op == ssa.OpStore {
		return write.Operand(0)
	}
	return p.f.Undef(s.holds)
}

// settle notes the value of a load.
func (p *Pass) settle(load, x *ssa.Value) {
	x = p.resolve(x)
	if x == load { // nothing but itself was ever stored
		x = p.f.Undef(load.Type)
	}
	p.became[load.ID], p.loads = x, append(p.loads, load)
}

// resolve returns what a value is known to become, and shortens the way there.
func (p *Pass) resolve(v *ssa.Value) *ssa.Value {
	end := v
	for int(end.ID) < len(p.became) && p.became[end.ID] != nil {
		end = p.became[end.ID]
	}
	for v != end {
		next := p.became[v.ID]
		p.became[v.ID], v = end, next
	}
	return end
}

// plan finds where a slot needs phis, and reports whether the budget has room for them.
func (p *Pass) plan(s *slot) bool {
	if p.budget.Steps <= 0 && len(s.loads) > 0 {
		return false
	}
	p.phis.Start(p.f, p.ed.Dom(), nil)
	for _, store := range s.stores {
		p.phis.Define(store.Block, p.resolve(p.stored(s, store)))
	}
	for _, load := range s.loads {
		p.phis.Want(load.Block)
	}
	cost := p.phis.Plan(s.holds)
	p.budget.Steps -= cost.Steps
	if cost.Operands > p.budget.Operands {
		return false
	}
	p.budget.Operands -= cost.Operands
	return true
}

// join builds the plan, and settles the loads that get their value from other blocks.
func (p *Pass) join(s *slot) {
	p.phis.Build(s.holds, s.alloca)
	p.made = append(p.made, p.phis.Made...)
	for _, variable := range s.variables {
		if !p.f.Undeclare(variable) {
			continue
		}
		for _, store := range s.stores {
			if store.Op == ssa.OpStore {
				p.f.Describe(variable, store.Operand(0), store.Next())
			}
		}
		for _, phi := range p.phis.Made {
			p.f.Describe(variable, phi, phi.Block.FirstNonPhi())
		}
	}
	for _, load := range s.loads {
		p.settle(load, p.phis.At(load.Block))
	}
}

// maxPrunings bounds the sweeps of prune. A phi that outlasts them is needless, but right.
const maxPrunings = 8

// prune removes the phis that turned out to have one value, once the loads among their operands were replaced.
func (p *Pass) prune(made []*ssa.Value) {
	dom := p.ed.Dom()
	slices.SortStableFunc(made, func(a, b *ssa.Value) int { return dom.Position(a.Block) - dom.Position(b.Block) })
	for sweep, before := 0, -1; sweep < maxPrunings && before != len(made); sweep++ {
		before = len(made)
		made = slices.DeleteFunc(made, func(phi *ssa.Value) bool {
			only := phis.OnlyValue(dom, phi)
			if only != nil {
				p.ed.Replace(phi, only)
				p.ed.Remove(phi)
			}
			return only != nil
		})
		slices.Reverse(made)
	}
}
