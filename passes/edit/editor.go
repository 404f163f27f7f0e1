// Package edit is how a pass changes a function.
//
// An [Editor] is the function, with all of its methods that edit, together with its dominator tree, its
// alias analysis and its MemorySSA. It builds each when it is first asked for, and it hears of every edit:
// so it keeps an analysis true where that is cheap, and otherwise builds it again at the next request.
// It also counts the changes, which decides whether a pass is worth repeating, and collects the remarks.
package edit

import (
	"fmt"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/verify"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

// Pass is a transformation of one function. Each worker has its own, and calls it for one function after another.
type Pass interface {
	Run(ed *Editor)
}

// Editor edits one function at a time. [Editor.Start] reuses its memory.
type Editor struct {
	*ssa.Func
	// Explain asks for remarks, and Check for the slow checks of llopt's own work.
	Explain, Check bool
	// Small asks for small code rather than fast code, in every function.
	Small bool
	// Hoisted and Split count for the statistics what [ssa.Edits] cannot tell.
	Hoisted, Split int

	changes int
	remarks []Remark
	kept    map[*ssa.Value]Remark

	target      target.Target
	dom         cfg.Tree
	alias       alias.Analysis
	memory      memoryssa.SSA
	recurrences affine.Analysis
	facts       facts.Analysis
	// factsAt is the count of all edits at which the facts were found.
	factsAt int
	// Each of these is current if the function's count of flow edits is the one noted for it.
	domAt, aliasAt, memoryAt, reachableAt int
	// memoryInUse is set once the pass under way has asked for the MemorySSA, and hoisting while [Editor.Hoist] moves.
	memoryInUse, hoisting bool

	stops  []*ssa.Value // by block ID: an instruction before which all return, or nil
	marks  []bool
	values []*ssa.Value
	blocks []*ssa.Block
}

const stale = -1

// New returns an editor of a function.
func New(f *ssa.Func) *Editor {
	e := new(Editor)
	e.Start(f)
	return e
}

// Start turns to another function.
func (e *Editor) Start(f *ssa.Func) {
	e.Func, f.Observer, e.target = f, (*observer)(e), target.Of(f)
	e.remarks, e.kept, e.changes, e.stops = nil, nil, 0, e.stops[:0]
	e.domAt, e.aliasAt, e.memoryAt, e.reachableAt, e.factsAt = stale, stale, stale, stale, stale
}

// WantsSmall reports whether the function's code should be small rather than fast.
func (e *Editor) WantsSmall() bool { return e.Small || e.Attrs.Has(ssa.AttrOptSize|ssa.AttrCold) }

// Changes counts the edits that a later look at the function may build on: replacements, hoists,
// removed stores, folded and redirected branches, and removed blocks.
func (e *Editor) Changes() int { return e.changes }

// NoteChange counts an edit that the editor cannot tell is worth another look.
func (e *Editor) NoteChange() { e.changes++ }

// AskForAnotherLook makes [Editor.ChangedEnough] hold, for when a pass sees something that an earlier one can now improve.
func (e *Editor) AskForAnotherLook() { e.changes += e.NumValues() }

// ChangedEnough reports whether enough has changed, since [Editor.Changes] had some value, to pay
// for going over the whole function again. In a small function one change is enough. In a
// large one, going again after every change would add half to the time and remove 0.5% more.
func (e *Editor) ChangedEnough(since int) bool {
	const small, valuesPerChange = 120, 10
	changes := e.changes - since
	return changes > 0 && changes*valuesPerChange >= e.NumValues()-small
}

// Refresh starts a pass, or a round of one. Then the tree lists every block, no alias query is
// remembered, and each call is described by its present callee. The pipeline calls it before each pass.
func (e *Editor) Refresh() {
	e.stops, e.memoryInUse = e.stops[:0], false
	if e.HasStaleCalls() {
		e.DescribeCalls()
		e.AskForAnotherLook() // a call that has become direct may be inlined
	}
	if e.dom.IsPatched() {
		e.domAt, e.memoryAt = stale, stale
	}
	e.aliasAt = stale
}

// DescribeCalls is [ssa.Func.DescribeCalls], after which the MemorySSA must be asked for again.
func (e *Editor) DescribeCalls() {
	e.Func.DescribeCalls()
	e.stops, e.aliasAt, e.memoryAt = e.stops[:0], stale, stale
}

// Target returns what the function is compiled for.
func (e *Editor) Target() *target.Target { return &e.target }

// Dom returns the dominator tree, which has the loops. After a change to the graph, ask again.
func (e *Editor) Dom() *cfg.Tree {
	if e.domAt != e.Edits.Flow {
		e.dom.Build(e.Func)
		e.domAt, e.aliasAt, e.memoryAt = e.Edits.Flow, stale, stale
	}
	return &e.dom
}

// Alias returns the alias analysis. After a change to the graph, ask again.
func (e *Editor) Alias() *alias.Analysis {
	dom := e.Dom()
	if !e.hasAlias() {
		e.alias.Reset(e.Func, dom)
		e.aliasAt = e.Edits.Flow
	}
	return &e.alias
}

// Memory returns the MemorySSA, which has the alias analysis. After a change to the graph, ask again.
func (e *Editor) Memory() *memoryssa.SSA {
	aa := e.Alias()
	if !e.hasMemory() {
		e.memory.Build(e.Func, &e.dom, aa)
		e.memoryAt = e.Edits.Flow
	}
	e.memoryInUse = true
	return &e.memory
}

// Facts returns what holds at each place. After any edit they are found again, which takes a walk over the blocks. So a pass
// whose edits keep the graph, and the meaning and the flags of each value, asks once and keeps them.
func (e *Editor) Facts() *facts.Analysis {
	if e.factsAt != e.Edits.All {
		e.facts.Build(e.Func, e.fullDom())
		e.factsAt = e.Edits.All
	}
	return &e.facts
}

// fullDom is [Editor.Dom] for a tree that lists every block.
func (e *Editor) fullDom() *cfg.Tree {
	if e.dom.IsPatched() {
		e.domAt = stale
	}
	return e.Dom()
}

// Recurrences returns the values of loops as functions of their counters. After a change to the graph, ask again.
func (e *Editor) Recurrences() *affine.Analysis {
	e.recurrences.Reset(e.Func, e.Dom())
	return &e.recurrences
}

// Motion returns the tests of whether an instruction may move. It asks for the other analyses only when it needs them.
func (e *Editor) Motion() motion.Tests { return motion.New(e.Func, e) }

func (e *Editor) hasAlias() bool  { return e.aliasAt == e.Edits.Flow }
func (e *Editor) hasMemory() bool { return e.memoryAt == e.Edits.Flow }

// Replace makes the users of old use x, and counts that as a change. old stays until it is removed.
func (e *Editor) Replace(old, x *ssa.Value) {
	e.ReplaceUses(old, x)
	e.changes++
}

// Hoist moves an instruction to the end of a block from which every path leads to it or to a copy of it.
// That is cheaper for MemorySSA than any other move.
func (e *Editor) Hoist(v *ssa.Value, to *ssa.Block) {
	e.hoisting = true
	e.Move(v, to.Term())
	e.hoisting = false
	e.Hoisted++
	e.changes++
	if e.hasMemory() {
		e.memory.Hoist(v)
	}
}

// Jump is [ssa.Func.Jump], counted as a change.
func (e *Editor) Jump(b *ssa.Block, i int) {
	e.Func.Jump(b, i)
	e.changes++
}

// Redirect is [ssa.Func.Redirect], counted as a change.
func (e *Editor) Redirect(b *ssa.Block, i int, to *ssa.Block, input func(phi *ssa.Value) *ssa.Value) {
	e.Func.Redirect(b, i, to, input)
	e.changes++
}

// SplitEdge is [ssa.Func.SplitEdge], which keeps the analyses if [Editor.CanSplit] holds.
func (e *Editor) SplitEdge(to *ssa.Block, i int) *ssa.Block {
	if e.domAt != e.Edits.Flow || !e.dom.CanAddEdgeBlock(to.Preds[i].Block, to) {
		return e.Func.SplitEdge(to, i)
	}
	hadAlias, hadMemory := e.hasAlias(), e.hasMemory()
	from := to.Preds[i].Block
	mid := e.Func.SplitEdge(to, i)
	if e.dom.Dominates(to, from) && e.dom.Loop(from) == e.dom.Loop(to) {
		e.MoveLoopHints(from.Term(), mid.Term())
	}
	e.dom.AddEdgeBlock(mid)
	e.domAt = e.Edits.Flow
	if hadAlias {
		e.aliasAt = e.domAt
	}
	if hadMemory {
		e.memory.AddEdgeBlock(mid)
		e.memoryAt = e.domAt
	}
	return mid
}

// CanSplit reports whether the edges from one block to another can be split while the analyses stay true.
func (e *Editor) CanSplit(from, to *ssa.Block) bool {
	return ssa.CanSplit(from, to) && e.Dom().CanAddEdgeBlock(from, to)
}

// Assert runs a check of llopt's own work if [Editor.Check] asks for that, and panics if it fails.
func (e *Editor) Assert(check func() error) {
	if !e.Check {
		return
	}
	if err := check(); err != nil {
		panic(err)
	}
}

// Verify checks the function, and each analysis that is current.
func (e *Editor) Verify() error {
	if err := verify.Consistency(e.Func); err != nil {
		return err
	}
	fresh := cfg.Dominators(e.Func)
	if err := verify.Func(e.Func, fresh); err != nil {
		return err
	}
	for b := range e.Blocks() {
		if e.domAt == e.Edits.Flow && e.dom.Parent(b) != fresh.Parent(b) {
			return fmt.Errorf("the dominator of %s is out of date", e.Spell(b.Label()))
		}
	}
	switch {
	case e.hasMemory():
		e.Alias() // the MemorySSA outlasts it at the start of a pass
		return e.memory.Verify()
	case e.hasAlias():
		return e.alias.Verify()
	}
	return nil
}
