// Package phis finds the value of a variable at the top of a block, given its values at the
// ends of others, and inserts the phis that this takes. It does the job of LLVM's SSAUpdater.
//
// It looks backwards from the blocks that are asked about, so it never visits a block, or
// makes a phi, where the variable is dead. Each join that it meets is a phi at first; one whose
// edges all bring the same value, or itself, is then struck out, until none is left to strike.
// Stretches of the graph that hold no definition are crossed in one step, by [cfg.Tree.Climb], so
// the work follows the definitions and the phis, and not the length of the variable's life.
package phis

import (
	"math"
	"slices"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
)

// Builder serves one variable at a time. [Builder.Start] reuses its memory.
type Builder struct {
	// Made lists the phis of the last [Builder.Build].
	Made []*ssa.Value

	f      *ssa.Func
	dom    *cfg.Tree
	live   func(from, to *ssa.Block) bool
	serial uint32
	blocks []blockState // by block ID
	region []*ssa.Block
	defs   []int // the positions of the blocks that define it
}

type blockState struct {
	serial uint32
	wanted bool
	out    *ssa.Value // at the end, if the block defines it
	in     source     // at the top
}

// source is a value, or else whatever is at the top of a block.
type source struct {
	value *ssa.Value
	top   *ssa.Block
}

// Start turns to a new variable. live says which edges can run; it may be nil.
func (b *Builder) Start(f *ssa.Func, dom *cfg.Tree, live func(from, to *ssa.Block) bool) {
	b.f, b.dom, b.live, b.region, b.Made = f, dom, live, b.region[:0], b.Made[:0]
	b.defs = b.defs[:0]
	b.serial++
}

func (b *Builder) state(block *ssa.Block) *blockState {
	if int(block.ID) >= len(b.blocks) {
		b.blocks = slab.Extended(b.blocks, b.f.NumBlocks())
	}
	s := &b.blocks[block.ID]
	if s.serial != b.serial {
		*s = blockState{serial: b.serial, in: source{top: block}}
	}
	return s
}

// Define gives the variable's value at the end of a block.
func (b *Builder) Define(block *ssa.Block, v *ssa.Value) {
	b.state(block).out = v
	b.defs = append(b.defs, b.dom.Position(block))
}

// Want asks for the value at the top of a block.
func (b *Builder) Want(block *ssa.Block) {
	if s := b.state(block); !s.wanted {
		s.wanted = true
		b.region = append(b.region, block)
	}
}

func (b *Builder) runs(from, to *ssa.Block) bool {
	return b.dom.Has(from) && (b.live == nil || b.live(from, to))
}

// atEnd returns the best that is known of the value at the end of a block.
func (b *Builder) atEnd(block *ssa.Block) source {
	if out := b.state(block).out; out != nil {
		return source{value: out}
	}
	return b.atTop(block)
}

func (b *Builder) atTop(block *ssa.Block) source {
	found := source{top: block}
	for found.top != nil && b.blocks[found.top.ID].in != found {
		found = b.blocks[found.top.ID].in
	}
	for block != nil && block != found.top {
		s := &b.blocks[block.ID]
		block, s.in = s.in.top, found
	}
	return found
}

// Cost is what a plan took, and what building it would make.
type Cost struct {
	// Steps counts the blocks and edges that were looked at, and Operands those of the phis.
	Steps, Operands int
}

// maxSweeps bounds the striking. A phi that outlasts it is needless, but right.
const maxSweeps = 16

// Plan works out where phis are needed, and changes nothing. Where no definition reaches, the value is undef.
func (b *Builder) Plan(t *ssa.Type) Cost {
	cost := Cost{Steps: b.explore()}
	// Going forwards strikes out the phis of joins, and going backwards those of nested loops.
	slices.SortFunc(b.region, func(x, y *ssa.Block) int { return b.dom.Position(x) - b.dom.Position(y) })
	for sweep, before := 0, -1; sweep < maxSweeps && before != len(b.region); sweep++ {
		before = len(b.region)
		b.region = slices.DeleteFunc(b.region, func(block *ssa.Block) bool { return b.strike(block, t) })
		slices.Reverse(b.region)
	}
	for _, block := range b.region {
		cost.Operands += len(block.Preds)
	}
	return cost
}

// explore extends the region backwards as far as the definitions, and leaves in it the blocks
// whose value depends on their edges. It returns its steps.
func (b *Builder) explore() (steps int) {
	slices.Sort(b.defs)
	kept := 0
	for i := 0; i < len(b.region); i++ {
		block := b.region[i]
		steps++
		if top := b.climb(block); top != block {
			b.Want(top)
			b.blocks[block.ID].in = source{top: top}
			continue
		}
		b.region[kept] = block
		kept++
		steps += len(block.Preds)
		for j := range block.Preds {
			if from := block.Preds[j].Block; b.runs(from, block) && b.state(from).out == nil {
				b.Want(from)
			}
		}
	}
	b.region = b.region[:kept]
	return steps
}

// climb returns a dominator at whose top the variable is what it is at the top of a block.
func (b *Builder) climb(block *ssa.Block) *ssa.Block {
	low, high := 0, math.MaxInt
	i, _ := slices.BinarySearch(b.defs, b.dom.Position(block))
	if i > 0 {
		low = b.defs[i-1]
	}
	if i < len(b.defs) {
		high = b.defs[i]
	}
	return b.dom.Climb(block, low, high)
}

// strike reports whether a block needs no phi, and if so notes what it has instead.
func (b *Builder) strike(block *ssa.Block, t *ssa.Type) bool {
	var only source
	for i := range block.Preds {
		from := block.Preds[i].Block
		if !b.runs(from, block) {
			continue
		}
		if s := b.atEnd(from); s.top != block && s != only {
			if only != (source{}) {
				return false
			}
			only = s
		}
	}
	if only == (source{}) {
		only.value = b.f.Undef(t)
	}
	b.blocks[block.ID].in = only
	return true
}

// Build inserts the phis of the plan, on behalf of an instruction.
func (b *Builder) Build(t *ssa.Type, behalf *ssa.Value) {
	for _, block := range b.region {
		phi := b.f.InsertPhi(block, t, behalf)
		b.blocks[block.ID].in = source{value: phi}
		b.Made = append(b.Made, phi)
	}
	for _, phi := range b.Made {
		for i := range phi.Block.Preds {
			if from := phi.Block.Preds[i].Block; b.runs(from, phi.Block) {
				b.f.SetOperand(phi, i, b.atEnd(from).value)
			}
		}
	}
}

// At returns the value at the top of a block that was wanted, once the phis are built.
func (b *Builder) At(block *ssa.Block) *ssa.Value { return b.atTop(block).value }

// Find returns the value at the top of any block, once the phis are built, if a short search shows that
// it takes no further phi. Otherwise it returns nil.
func (b *Builder) Find(block *ssa.Block) *ssa.Value {
	const maxSteps = 8
	for range maxSteps {
		block = b.climb(block)
		if b.state(block).wanted {
			return b.At(block)
		}
		if len(block.Preds) != 1 {
			return nil
		}
		block = block.Preds[0].Block
		if out := b.state(block).out; out != nil {
			return out
		}
	}
	return nil
}

// OnlyValue returns the one value, itself aside, that a phi gets, if that can take its place. Otherwise it returns nil.
func OnlyValue(dom *cfg.Tree, phi *ssa.Value) (only *ssa.Value) {
	for i := 0; phi.Block != nil && i < phi.NumOperands(); i++ {
		if x := phi.Operand(i); x != phi && x != only {
			if only != nil || !dom.AvailableAbove(x, phi.Block) {
				return nil
			}
			only = x
		}
	}
	return only
}

// LeadAlike reports whether two edges lead to one block, and give its phis the same values.
func LeadAlike(a, b ssa.Edge) bool {
	if a.Block != b.Block {
		return false
	}
	for phi := range a.Block.Phis() {
		if phi.Operand(int(a.Index)) != phi.Operand(int(b.Index)) {
			return false
		}
	}
	return true
}
