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
//
// Thousands of variables that meet at thousands of edges would take millions of operands. A budget
// in proportion to the function bounds those, and a slot that does not fit it stays in memory.
package mem2reg

import (
	"slices"

	"github.com/llopt/llopt/llirext/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/phis"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed    *edit.Editor
	f     *ssa.Func
	phis  phis.Builder
	slots []*slot // by value ID of the alloca
	// became has, by value ID, what each load is to be replaced by. That may be another load, so
	// the uses move only once all are known.
	became []*ssa.Value
	loads  []*ssa.Value // those that became something
	budget phis.Cost
}

type slot struct {
	alloca    *ssa.Value
	variables []*ssa.DebugVariable
	// loads has only those that come before any store in their block.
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
	slots := p.findSlots()
	if len(slots) == 0 {
		return false
	}
	p.became, p.loads = slab.Zeroed(p.became, p.f.NumValues()), p.loads[:0]
	for v := range p.f.Instructions() {
		if v.Op == ssa.OpLoad || v.Op == ssa.OpStore {
			p.visit(v)
		}
	}
	var promoted, made []*ssa.Value
	for _, s := range slots {
		if !p.plan(s) {
			p.ed.Remarkf(s.alloca, "alloca kept: its phis would make the function too large")
			continue
		}
		p.join(s)
		promoted, made = append(promoted, s.alloca), append(made, p.phis.Made...)
	}
	for _, load := range p.loads {
		p.ed.Replace(load, p.resolve(load))
	}
	for _, load := range p.loads {
		p.ed.Remove(load)
	}
	for _, alloca := range promoted {
		p.ed.Removal(alloca, "promoted to SSA values")
		p.removeWithUsers(alloca)
	}
	p.prune(made)
	return len(promoted) > 0
}

func (p *Pass) findSlots() (slots []*slot) {
	p.slots = slab.Zeroed(p.slots, p.f.NumValues())
	for v := range p.f.Entry().Instructions() {
		if v.Op == ssa.OpAlloca && qualifies(v) {
			p.slots[v.ID] = &slot{alloca: v}
			slots = append(slots, p.slots[v.ID])
		}
	}
	if len(slots) == 0 {
		return nil
	}
	for _, variable := range p.f.DebugVariables() {
		if s := p.slots[variable.Slot.ID]; s != nil {
			s.variables = append(s.variables, variable)
		}
	}
	return slots
}

func qualifies(alloca *ssa.Value) bool {
	if alloca.IsSpecialSlot() || !alloca.Elem.CanBePhi() || !alloca.Elem.HasConstants() {
		return false
	}
	if alloca.NumOperands() > 0 {
		if n, _ := alloca.Operand(0).Int(); n != 1 {
			return false
		}
	}
	for u := range alloca.Uses() {
		v := u.User()
		accesses := v.Op == ssa.OpLoad || v.Op == ssa.OpStore && u.Is(1)
		if accesses && (v.Volatile || v.AccessType() != alloca.Elem) || !accesses && !marksLifetime(v, 0) {
			return false
		}
	}
	return true
}

// marksLifetime reports whether v is a lifetime marker, or a cast that only those use.
func marksLifetime(v *ssa.Value, depth int) bool {
	if v.Op != ssa.OpBitCast && v.Op != ssa.OpGEP || depth > 2 {
		return v.Op == ssa.OpCall && (v.Is(ssa.IntrinsicLifetimeStart) || v.Is(ssa.IntrinsicLifetimeEnd))
	}
	for u := range v.Uses() {
		if !marksLifetime(u.User(), depth+1) {
			return false
		}
	}
	return true
}

// visit settles a load that follows a store in its block, and notes any other access.
func (p *Pass) visit(v *ssa.Value) {
	if id := int(v.Address().ID); id >= len(p.slots) || p.slots[id] == nil {
		return
	}
	s := p.slots[v.Address().ID]
	switch last := len(s.stores) - 1; {
	case v.Op == ssa.OpStore:
		s.stores = append(s.stores, v)
	case !p.ed.Dom().Has(v.Block):
		p.settle(v, p.f.Poison(v.Type))
	case last >= 0 && s.stores[last].Block == v.Block:
		p.settle(v, s.stores[last].Operand(0))
	default:
		s.loads = append(s.loads, v)
	}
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
		p.phis.Define(store.Block, p.resolve(store.Operand(0)))
	}
	for _, load := range s.loads {
		p.phis.Want(load.Block)
	}
	cost := p.phis.Plan(s.alloca.Elem)
	p.budget.Steps -= cost.Steps
	if cost.Operands > p.budget.Operands {
		return false
	}
	p.budget.Operands -= cost.Operands
	return true
}

// join builds the plan, and settles the loads that get their value from other blocks.
func (p *Pass) join(s *slot) {
	p.phis.Build(s.alloca.Elem, s.alloca)
	for _, variable := range s.variables {
		if !p.f.Undeclare(variable) {
			continue
		}
		for _, store := range s.stores {
			p.f.Describe(variable, store.Operand(0), store.Next())
		}
		for _, phi := range p.phis.Made {
			p.f.Describe(variable, phi, phi.Block.FirstNonPhi())
		}
	}
	for _, load := range s.loads {
		p.settle(load, p.phis.At(load.Block))
	}
}

func (p *Pass) removeWithUsers(v *ssa.Value) {
	for u := range v.Uses() {
		p.removeWithUsers(u.User())
	}
	p.ed.Remove(v)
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
