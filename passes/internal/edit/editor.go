// Package edit is how passes change a function. An [Editor] keeps the function, its dominator
// tree, its alias analysis and its MemorySSA in step, builds each only when it is asked
// for, and collects the remarks. It also holds the cleaning up that every pass shares.
package edit

import (
	"fmt"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/slab"
	"github.com/llopt/llopt/llirext/verify"
	"github.com/llopt/llopt/memoryssa"
	"github.com/llopt/llopt/memoryssa/alias"
)

// Editor edits one function at a time. [Editor.Start] reuses its memory.
type Editor struct {
	F *llirext.Func
	// Explain asks for remarks, and Check for the slow checks of llopt's own work.
	Explain, Check bool
	Remarks        []Remark
	// Hoisted and Split count for the statistics what [llirext.Edits] cannot tell.
	Hoisted, Split int
	// Openings counts the changes that a later look at the function may build on.
	Openings int

	dom    cfg.Tree
	alias  alias.Analysis
	memory memoryssa.SSA
	// Each analysis is current if the function's count of flow edits is the one noted for it.
	domAt, memoryAt int

	stops  []*llirext.Value // by block ID: an instruction before which none may stop, or nil
	marks  []bool
	values []*llirext.Value
	blocks []*llirext.Block
}

// Remark says what was done, or not done, at an offset in the module's source.
type Remark struct {
	Offset  int
	Message string
}

const stale = -1

// Start turns to another function.
func (e *Editor) Start(f *llirext.Func) {
	e.F, e.Remarks, e.Openings, e.domAt, e.memoryAt = f, nil, 0, stale, stale
}

// WorthAnotherLook reports whether enough has changed, since [Editor.Openings] had some value, to pay
// for going over the whole function again. In a small function one change is enough. In a
// large one, going again after every change would double the time and remove 0.2% more.
func (e *Editor) WorthAnotherLook(since int) bool {
	const small, valuesPerOpening = 120, 16
	openings := e.Openings - since
	return openings > 0 && openings*valuesPerOpening >= e.F.NumValues()-small
}

// Dom returns the dominator tree.
func (e *Editor) Dom() *cfg.Tree {
	if e.domAt != e.F.Edits.Flow {
		e.dom.Build(e.F)
		e.domAt, e.memoryAt = e.F.Edits.Flow, stale
	}
	return &e.dom
}

// Refresh starts a pass: the tree then lists every block, and no alias query is remembered.
func (e *Editor) Refresh() {
	e.stops = e.stops[:0]
	if e.Dom().IsPatched() {
		e.domAt = stale
	}
	if e.Dom(); e.hasMemory() {
		e.alias.Reset(e.F, &e.dom)
	}
}

// Memory returns the MemorySSA, which has the alias analysis.
func (e *Editor) Memory() *memoryssa.SSA {
	if dom := e.Dom(); !e.hasMemory() {
		e.alias.Reset(e.F, dom)
		e.memory.Build(e.F, dom, &e.alias)
		e.memoryAt = e.F.Edits.Flow
	}
	return &e.memory
}

func (e *Editor) hasMemory() bool { return e.memoryAt == e.F.Edits.Flow }

// FirstStop returns the first instruction of b that control may not get past, or nil.
func (e *Editor) FirstStop(b *llirext.Block) *llirext.Value {
	e.stops = slab.Extended(e.stops, int(b.ID)+1)
	v := e.stops[b.ID]
	if v == nil || v.Block != b {
		v = b.First()
	}
	for v != b.Term() && !v.MayStop() {
		v = v.Next()
	}
	e.stops[b.ID] = v
	if !v.MayStop() {
		return nil
	}
	return v
}

// leaving keeps e.stops true when an instruction is about to leave its block.
func (e *Editor) leaving(v *llirext.Value) {
	if id := int(v.Block.ID); id < len(e.stops) && e.stops[id] == v {
		e.stops[id] = v.Next()
	}
}

// arrived keeps e.stops true when an instruction was put in a block.
func (e *Editor) arrived(v *llirext.Value) {
	if id := int(v.Block.ID); id < len(e.stops) && v.MayStop() {
		if known := e.stops[id]; known != nil && known.Block == v.Block && v.Before(known) {
			e.stops[id] = v
		}
	}
}

// Remarkf notes something about an instruction. An argument that is an instruction is shown as its line number.
func (e *Editor) Remarkf(at *llirext.Value, format string, about ...*llirext.Value) {
	if e.Explain {
		e.Remarks = append(e.Remarks, e.NewRemark(at, format, about...))
	}
}

// NewRemark returns what [Editor.Remarkf] would note.
func (e *Editor) NewRemark(at *llirext.Value, format string, about ...*llirext.Value) Remark {
	described := make([]any, len(about))
	for i, v := range about {
		described[i] = e.describe(v)
	}
	return Remark{at.Offset(), fmt.Sprintf(format, described...)}
}

func (e *Editor) describe(v *llirext.Value) string {
	if v.Op == llirext.OpLabel {
		return fmt.Sprintf("the block at line %d", e.F.Module.Line(v.Offset()))
	}
	if !v.IsInstruction() {
		return e.F.Spell(v)
	}
	return fmt.Sprintf("the %s at line %d", v.Op, e.F.Module.Line(v.Offset()))
}

// Removal notes why an instruction goes.
func (e *Editor) Removal(v *llirext.Value, why string, about ...*llirext.Value) {
	if e.Explain {
		e.Remarkf(v, v.Op.String()+" removed: "+why, about...)
	}
}

// Added enters an instruction that was just inserted into the analyses, and returns it.
func (e *Editor) Added(v *llirext.Value) *llirext.Value {
	e.arrived(v)
	if e.hasMemory() && e.dom.Has(v.Block) {
		e.memory.Insert(v)
	}
	return v
}

// Remove deletes an instruction.
func (e *Editor) Remove(v *llirext.Value) {
	if e.hasMemory() {
		e.memory.Remove(v)
	}
	e.leaving(v)
	e.F.Remove(v)
}

// Merge is [llirext.Func.Merge], which the alias analysis must hear of.
func (e *Editor) Merge(keep, gone *llirext.Value, moved bool) {
	allocates := func() bool { return keep.Call != nil && keep.Call.Result.Has(llirext.NoAlias) }
	edits, flags, allocated := e.F.Edits.All, keep.Flags, allocates()
	switch e.F.Merge(keep, gone, moved); {
	case !e.hasMemory() || e.F.Edits.All == edits:
	case allocated != allocates():
		e.alias.Reset(e.F, &e.dom)
	case flags != keep.Flags:
		e.alias.Forget()
		fallthrough
	default:
		e.alias.ForgetValue(keep)
	}
}

// Replace makes the users of old use x. old stays until dead code is swept.
func (e *Editor) Replace(old, x *llirext.Value) {
	if e.hasMemory() {
		e.forgetAddresses(old, 0)
	}
	e.F.ReplaceUses(old, x)
}

// forgetAddresses drops the addresses that were worked out from v. Any that it misses stay true, but match less.
func (e *Editor) forgetAddresses(v *llirext.Value, depth int) {
	for u := range v.Uses() {
		user := u.User()
		if e.alias.ForgetValue(user); depth < 4 && (user.Op == llirext.OpGEP || user.Op.IsCast() || user.Op == llirext.OpAdd) {
			e.forgetAddresses(user, depth+1)
		}
	}
}

// Hoist moves an instruction to the end of a block from which every path leads to it or to a copy of it.
func (e *Editor) Hoist(v *llirext.Value, to *llirext.Block) {
	e.leaving(v)
	e.F.Move(v, to.Term())
	e.arrived(v)
	e.Hoisted++
	e.Openings++
	if !e.hasMemory() {
		return
	}
	e.memory.Hoist(v)
	if v.Op != llirext.OpLoad {
		e.alias.NoteHoisted(v)
	}
}

// SplitEdge puts a new block on the edges from one block to another, given one of them as to.Preds[i].
// It returns nil, and does nothing, if the analyses could not follow.
func (e *Editor) SplitEdge(to *llirext.Block, i int) *llirext.Block {
	hadMemory := e.hasMemory()
	if !e.CanSplit(to.Preds[i].Block, to) {
		return nil
	}
	mid := e.F.SplitEdge(to, i)
	e.dom.AddEdgeBlock(mid)
	if e.domAt = e.F.Edits.Flow; hadMemory {
		e.memory.AddEdgeBlock(mid)
		e.memoryAt = e.domAt
	}
	return mid
}

// CanSplit reports whether [Editor.SplitEdge] would succeed.
func (e *Editor) CanSplit(from, to *llirext.Block) bool {
	return llirext.CanSplit(from, to) && e.Dom().CanAddEdgeBlock(from, to)
}

// Verify checks the function, and each analysis that is current.
func (e *Editor) Verify() error {
	if err := verify.Records(e.F); err != nil {
		return err
	}
	fresh := cfg.Dominators(e.F)
	if err := verify.Func(e.F, fresh); err != nil {
		return err
	}
	for b := range e.F.Blocks() {
		if e.domAt == e.F.Edits.Flow && e.dom.Parent(b) != fresh.Parent(b) {
			return fmt.Errorf("the dominator of %s is out of date", e.F.Spell(b.Label()))
		}
	}
	return e.Memory().Verify()
}
