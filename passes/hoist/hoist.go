// Package hoist computes once, above a branch, what every way from the branch computes.
//
//	br i1 %c, label %l, label %r          %a = sdiv i32 %x, %y
//	l: %a = sdiv i32 %x, %y               br i1 %c, label %l, label %r
//	r: %b = sdiv i32 %x, %y
//
// Instructions are put in classes by the table that GVN uses. The classes are taken
// operands first, so that a chain moves link by link. Members move to their common
// dominator if every path from there meets one of them, so no path runs more than before,
// and if they can pass all that lies between: memory accesses by MemorySSA, and nothing
// that can trap above something that may not return.
//
// Where only some cases of a switch share work, split.go first gives those a common parent.
package hoist

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/numbering"
)

// Options say when a switch is split. By default that is when the cost table says that it pays.
type Options struct {
	// NoSplit never splits, and AlwaysSplit goes by density alone.
	NoSplit, AlwaysSplit bool
}

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	Options
	ed  *edit.Editor
	f   *ssa.Func
	dom *cfg.Tree

	// classes ignores where operands are computed, and exact does not.
	classes, exact    numbering.Table
	values            []valueState // by value ID
	lists, exactLists []memberList // by class of each table
	args              []*ssa.Value
	region            region
	shared            []sharedValue // by class, for the dispatch at hand
	// unblocked is set when an instruction moved that others could not pass.
	unblocked bool
}

type valueState struct {
	first  *ssa.Value // of its class
	next   *ssa.Value // in its list
	merged int32      // how many copies were merged into it
}

type memberList struct{ first, last *ssa.Value }

func (p *Pass) push(list *memberList, v *ssa.Value) {
	p.values[v.ID].next = nil
	if list.first == nil {
		list.first = v
	} else {
		p.values[list.last.ID].next = v
	}
	list.last = v
}

// maxSweeps bounds how often hoisting is repeated for what a moved store or call had held back.
const maxSweeps = 3

// Run optimizes the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed, p.f = ed, ed.Func
	const leastBlocks = 3 // a branch and two ways from it
	if p.f.NumBlocks() < leastBlocks {
		return
	}
	p.hoistAll()
	if !p.NoSplit && p.splitAll() {
		p.hoistAll()
	}
}

func (p *Pass) hoistAll() {
	p.unblocked = true
	for sweep := 0; sweep < maxSweeps && p.unblocked; sweep++ {
		p.ed.Refresh()
		p.dom, p.unblocked = p.ed.Dom(), false
		p.region.reset(p)
		p.classify()
		p.exact.Reset(0)
		p.exactLists = p.exactLists[:0]
		for _, list := range p.lists {
			if list.first != list.last {
				p.hoistClass(list.first)
			}
		}
	}
}

// operands returns v's operands, each mapped by a function.
func (p *Pass) operands(v *ssa.Value, mapped func(*ssa.Value) *ssa.Value) []*ssa.Value {
	p.args = p.args[:0]
	for i := range v.NumOperands() {
		p.args = append(p.args, mapped(v.Operand(i)))
	}
	return p.args
}

func itself(v *ssa.Value) *ssa.Value { return v }

func (p *Pass) firstOfClass(v *ssa.Value) *ssa.Value {
	if first := p.values[v.ID].first; first != nil {
		return first
	}
	return v
}

// classify lists the members of each class, in the preorder of the dominator tree.
func (p *Pass) classify() {
	p.values, p.lists = slab.Zeroed(p.values, p.f.NumValues()), p.lists[:0]
	p.classes.Reset(p.f.NumValues() / 4)
	for _, b := range p.dom.Order()[1:] {
		for v := b.FirstNonPhi(); v != b.Term(); v = v.Next() {
			if !v.CanMove() {
				continue
			}
			class := p.classes.Of(v, p.operands(v, p.firstOfClass), true)
			p.lists = slab.Extended(p.lists, int(class)+1)
			p.push(&p.lists[class], v)
			p.values[v.ID].first = p.lists[class].first
		}
	}
}

// hoistClass parts a class by the operands that its members have now, and hoists each part.
func (p *Pass) hoistClass(v *ssa.Value) {
	from := p.exact.Len()
	for v != nil {
		next := p.values[v.ID].next
		class := p.exact.Of(v, p.operands(v, itself), true)
		p.exactLists = slab.Extended(p.exactLists, int(class)+1)
		if int(class) >= from {
			p.push(&p.exactLists[class], v)
		}
		v = next
	}
	for class := from; class < p.exact.Len(); class++ {
		if equals := p.exactLists[class]; equals.first != equals.last {
			p.hoistEquals(equals.first)
		}
	}
}

// maxClimb bounds how far up the dominator tree an instruction moves at once.
const maxClimb = 24

// nearCommon returns the deepest block that dominates two others, if it is near the second.
func (p *Pass) nearCommon(a, b *ssa.Block) *ssa.Block {
	for range maxClimb {
		if b == nil || p.dom.Dominates(b, a) {
			return b
		}
		b = p.dom.Parent(b)
	}
	return nil
}

// hoistEquals tries each block at which the paths to equal instructions part, the deepest first.
func (p *Pass) hoistEquals(v *ssa.Value) {
	var room [8]fork
	forks := room[:0]
	p.region.startClass()
	for count := 1; v != nil; count++ {
		p.region.add(v)
		var common *ssa.Block
		next, before := p.values[v.ID].next, count-1
		if next != nil {
			common = p.nearCommon(v.Block, next.Block)
		}
		for len(forks) > 0 && (common == nil || !p.dom.Dominates(forks[len(forks)-1].block, common)) {
			top := forks[len(forks)-1]
			forks, before = forks[:len(forks)-1], top.before
			p.hoistTo(top.block, count-before)
		}
		if common != nil && (len(forks) == 0 || forks[len(forks)-1].block != common) {
			forks = append(forks, fork{common, before})
		}
		v = next
	}
}

// fork is a block at which the paths to some members of a class part.
type fork struct {
	block  *ssa.Block
	before int // counts the members that come before those below it
}

// manyMerged is how many more instructions a copy must stand for than the first, to be kept in its place.
// Up a long ladder of branches, keeping the first would move all the uses again at each step.
const manyMerged = 16

// hoistTo merges into one, at the end of a block with so many members below it, those that
// cover all paths from it, if there are such.
func (p *Pass) hoistTo(to *ssa.Block, members int) {
	copies := p.region.cover(to, members)
	if len(copies) < 2 {
		return
	}
	for i, v := range copies {
		if p.values[v.ID].merged > p.values[copies[0].ID].merged+manyMerged {
			copies[0], copies[i] = v, copies[0]
		}
	}
	keep := copies[0]
	for _, v := range copies[1:] {
		if !p.f.CanMergeMoved(keep, v) || keepsTooMuchAlignment(keep, v) {
			return
		}
	}
	p.ed.Remarkf(keep, keep.Op.String()+" hoisted above %s, since every path from there runs it", to.Term())
	for _, v := range copies[1:] {
		p.ed.Merge(keep, v, true)
	}
	if (keep.Has(ssa.MDScope) || keep.Has(ssa.MDNoAlias)) && p.ed.Memory().Alias.DeclaresScopeInLoop() {
		p.f.DropAttachments(keep, ssa.MDScope, ssa.MDNoAlias) // it may now come before its scope is declared anew
	}
	for _, v := range copies {
		p.region.drop(v)
	}
	p.ed.Hoist(keep, to)
	p.region.add(keep)
	for _, v := range copies[1:] {
		p.values[keep.ID].merged += 1 + p.values[v.ID].merged
		p.ed.Removal(v, "hoisted together with %s", keep)
		p.ed.Replace(v, keep)
		p.ed.Remove(v)
	}
	p.unblocked = p.unblocked || keep.HasEffect()
}

// keepsTooMuchAlignment reports whether an access that leaves its alignment to the target may claim more than the other does.
func keepsTooMuchAlignment(keep, other *ssa.Value) bool {
	isAccess := keep.Op == ssa.OpLoad || keep.Op == ssa.OpStore
	return isAccess && keep.MaxAlign() > keep.Align() && keep.MaxAlign() > other.MaxAlign()
}
