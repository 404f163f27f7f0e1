// Package numbering finds, for each instruction, an equal value that is available there: its leader.
//
// Blocks are visited in the preorder of the dominator tree. An instruction is simplified, or
// looked up by its operation and the leaders of its operands. The state of memory is part
// of that for a load, a store or a call that reads: two are equal only if MemorySSA shows
// no write between them that they could see. Since a leader dominates what it replaces,
// the result is a recipe for the rewrite, and it is enough to merge each instruction's
// flags into its leader's.
//
// The numbering is optimistic. A block is dead until a live edge enters it, and on entering a
// loop its phis are taken to keep their first values and memory to stay as it is. At the
// loop's last back edge each assumption is checked. If one fails, it is given up for good and
// the loop is numbered again, so this ends. What remains holds by induction over the iterations
// of the loop. If the repeats exceed a budget, all is numbered once more, assuming nothing.
package numbering

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
	"github.com/llopt/llopt/passes/internal/analysis/scoped"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// Numbering is the numbering of one function. [Numbering.Reset] reuses its memory.
type Numbering struct {
	// ConstantLoad returns the constant that a load of a location yields, or nil.
	ConstantLoad func(loc *alias.Location, t *ssa.Type) *ssa.Value
	// Substitutions are the operands that a branch or an assumption shows to equal something simpler.
	Substitutions []Substitution

	f      *ssa.Func
	dom    *cfg.Tree
	memory *memoryssa.SSA
	simp   simplify.Simplifier

	values []valueState // by value ID
	blocks []blockState // by block ID
	table  Table
	known  scoped.Table[computed] // by class
	facts  facts.Table

	optimistic bool
	work       int
	assumed    []assumption
	asking     assumption // for the walk under way
	args, raw  []*ssa.Value
	relations  []ranges.Relation
	inputs     []phiInput

	capturesKnown, hasCaptures bool // the answer of limitsCaptures
}

// Substitution is an operand and the value that may take its place.
type Substitution struct {
	Use   *ssa.Use
	Value *ssa.Value
}

type valueState struct {
	// leader is nil for a value that leads itself. match is the instruction, if any, whose flags
	// and metadata must be intersected with this one's.
	leader, match *ssa.Value
	lost          ssa.Flags // the flags that it will lose to the instructions that match it
	// varies and group say what has been given up for a loop's phi: that it keeps its first
	// value, and that it equals the phis of other groups.
	varies bool
	group  Class
	// pinned is the position of the innermost loop that may change what a load, store or call sees.
	pinned int32
	class  Class // of an expression
}

// computed says that an expression has a value. For one that reads memory, that is so in a state.
type computed struct {
	value, origin *ssa.Value
	state         *memoryssa.Access
}

// Reset turns to a function, of which nothing is known until [Numbering.Run].
func (n *Numbering) Reset(memory *memoryssa.SSA) {
	f := memory.F
	n.f, n.dom, n.memory = f, memory.Dom, memory
	n.values, n.blocks = slab.Zeroed(n.values, f.NumValues()), slab.Zeroed(n.blocks, f.NumBlocks())
	n.Substitutions, n.assumed, n.optimistic = n.Substitutions[:0], n.assumed[:0], false
	n.capturesKnown = false
	n.simp.Reset(f, facts.Informed{Table: &n.facts})
	n.table.Reset(f.NumValues() / 2)
	n.known.Reset(n.dom, f.NumValues()/2)
	n.facts.Reset(f, n.dom, n)
	memory.Alias.SetView(n)
}

func (n *Numbering) state(v *ssa.Value) *valueState {
	if int(v.ID) >= len(n.values) {
		n.values = slab.Extended(n.values, n.f.NumValues())
	}
	return &n.values[v.ID]
}

// Leader returns the value that may replace v everywhere, which may be v. The leader of a
// store that changes nothing is the access that shows it.
func (n *Numbering) Leader(v *ssa.Value) *ssa.Value {
	for int(v.ID) < len(n.values) && n.values[v.ID].leader != nil {
		v = n.values[v.ID].leader
	}
	return v
}

// Value returns the simplest value that is known to equal v at the instruction being asked about.
func (n *Numbering) Value(v *ssa.Value) *ssa.Value { return n.facts.Simplest(n.Leader(v)) }

// Facts returns the facts of branches and assumptions, which speak of leaders.
func (n *Numbering) Facts() *facts.Table { return &n.facts }

// SetLeader notes a replacement that was found some other way.
func (n *Numbering) SetLeader(v, leader *ssa.Value) { n.state(v).leader = leader }

// IsRedundant reports whether v has a leader other than itself.
func (n *Numbering) IsRedundant(v *ssa.Value) bool {
	return int(v.ID) < len(n.values) && n.values[v.ID].leader != nil
}

// Match returns the instruction that must be merged with v for v's leader to stand for it, or nil.
func (n *Numbering) Match(v *ssa.Value) *ssa.Value { return n.state(v).match }

// Flags returns the flags that a leader keeps.
func (n *Numbering) Flags(v *ssa.Value) ssa.Flags {
	if v.Flags == 0 || int(v.ID) >= len(n.values) {
		return v.Flags
	}
	return v.Flags &^ n.values[v.ID].lost
}

// settle records the outcome for v.
func (n *Numbering) settle(v, leader, match *ssa.Value) {
	if !v.Type.HasConstants() && leader != nil && leader.Const != nil {
		leader, match = nil, nil
	}
	s := n.state(v)
	s.leader, s.match = leader, match
	if match == nil {
		return
	}
	lost := n.Flags(match)
	if match.Op == v.Op {
		lost &^= v.Flags
	}
	if lost != 0 {
		n.state(match).lost |= lost
		n.memory.Alias.Forget()
	}
}

// instruction numbers anything but a phi or a terminator.
func (n *Numbering) instruction(v *ssa.Value) {
	n.settle(v, nil, nil)
	informed := n.gather(v)
	switch {
	case v.Op == ssa.OpLoad || v.Op == ssa.OpStore:
		n.access(v)
	case v.Is(ssa.IntrinsicAssume):
		n.facts.LearnAssumption(v)
	case v.IsRepeatable():
		n.expression(v, informed)
	}
}

// gather looks v's operands up: their leaders go to n.raw, and what the facts make of those
// to n.args. It reports whether the two differ.
func (n *Numbering) gather(v *ssa.Value) (informed bool) {
	n.facts.At, n.raw, n.args = v, n.raw[:0], n.args[:0]
	for i := range v.NumOperands() {
		leader := n.Leader(v.Operand(i))
		best := n.facts.Simplest(leader)
		if best != leader {
			informed = true
			n.Substitutions = append(n.Substitutions, Substitution{v.Use(i), best})
		}
		n.raw, n.args = append(n.raw, leader), append(n.args, best)
	}
	return informed
}

func (n *Numbering) expression(v *ssa.Value, informed bool) {
	e := simplify.Like(v, n.args)
	if simpler := n.simp.Simplify(&e); simpler != nil {
		n.settle(v, simpler, nil)
		return
	}
	state := n.StateBefore(v)
	// What was computed before a fact was learnt is keyed without it.
	if informed {
		if found, _ := n.lookup(v, n.classOf(v, n.raw, false), state); found != nil {
			n.settle(v, found, found)
			return
		}
	}
	class := n.classOf(v, n.args, true)
	found, up := n.lookup(v, class, state)
	n.state(v).class = class
	if found == nil {
		found = v
	} else {
		n.settle(v, found, found)
		if state == nil {
			return
		}
	}
	n.known.Push(int32(class), up, v.Block, v, computed{found, found, state})
}

// classOf is [Table.Of], but the value of an overflow intrinsic is its plain operation.
func (n *Numbering) classOf(v *ssa.Value, args []*ssa.Value, create bool) Class {
	if v.Op == ssa.OpExtractValue && v.Indices[0] == 0 {
		if op, _, ok := simplify.Overflowing(args[0]); ok {
			n.table.binary(op, 0, v.Type, n.Leader(args[0].Operand(1)), n.Leader(args[0].Operand(2)))
			return n.table.finish(create)
		}
	}
	return n.table.Of(v, args, create)
}

// lookup returns the instruction of a class that can stand for v at n.facts.At, where memory is
// in a state, or nil. It also returns the entry that it tried.
func (n *Numbering) lookup(v *ssa.Value, class Class, state *memoryssa.Access) (*ssa.Value, int32) {
	i := n.known.Find(int32(class), n.facts.At)
	if i == 0 {
		return nil, 0
	}
	c := n.known.At(i).Item
	if v.Call != nil {
		if (state == nil) != (c.state == nil) || !n.f.CanMerge(c.value, v) {
			return nil, i
		}
		reader := v
		if n.facts.At != v && !n.sameOperands(v, c.value) { // on an edge, v's own operands may not exist yet
			reader = c.value
		}
		if state != nil && !n.unchanged(v, memoryssa.Query{Call: reader}, nil, state, c.state) {
			return nil, i
		}
	}
	return c.value, i
}

func (n *Numbering) sameOperands(v, match *ssa.Value) bool {
	for i := range v.NumOperands() {
		if n.Leader(v.Operand(i)) != n.Leader(match.Operand(i)) {
			return false
		}
	}
	return true
}

// Find returns a value that is available just before an instruction and equals v's operation on
// other operands there, or nil. If match is not nil, it must be merged with v.
// For a call that reads memory, state is the state there.
func (n *Numbering) Find(v *ssa.Value, args []*ssa.Value, at *ssa.Value, state *memoryssa.Access) (found, match *ssa.Value) {
	n.facts.At, n.args = at, n.args[:0]
	for _, x := range args {
		n.args = append(n.args, n.Value(x))
	}
	e := simplify.Like(v, n.args)
	if simpler := n.simp.Simplify(&e); simpler != nil {
		return simpler, nil
	}
	match, _ = n.lookup(v, n.classOf(v, args, false), state)
	if match == nil {
		match, _ = n.lookup(v, n.classOf(v, n.args, false), state)
	}
	if match == nil {
		return nil, nil
	}
	// The match was already replaced, so its flags can no longer be intersected with v's.
	found = n.Leader(match)
	if found != match && (match.Flags&^v.Flags != 0 || match.Op != v.Op || match.Call != nil) {
		return nil, nil
	}
	return found, match
}

// Enter lets later questions find an instruction that was just made, or whose operands changed.
func (n *Numbering) Enter(v *ssa.Value, args []*ssa.Value) {
	state := n.StateBefore(v)
	n.state(v).class = n.classOf(v, args, true)
	class := int32(n.state(v).class)
	n.known.Push(class, n.known.Find(class, v), v.Block, v, computed{v, v, state})
}

// IsUnique reports whether no other instruction has v's operation and operands.
func (n *Numbering) IsUnique(v *ssa.Value) bool {
	class := int32(n.state(v).class)
	only := n.known.Only(class)
	return !n.known.Has(class) || only != nil && only.After == v
}
