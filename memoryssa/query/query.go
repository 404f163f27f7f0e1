// Package query answers questions about dominators and memory in llir's own blocks and instructions.
//
// [New] takes a snapshot of a module. Answers are about that snapshot: after an edit, take another.
package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/internal/graft"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/verify"
	"github.com/llopt/llopt/memoryssa"
)

// Module is a module of llir's, ready to be asked about. It may be shared between goroutines.
type Module struct {
	bodies map[*ir.Func]body
}

// body is a function as it was when the snapshot was taken.
type body struct {
	module *llirext.Module
	global *llirext.Global
	blocks []*ir.Block
	insts  []Inst
}

// Inst is an [ir.Instruction] or an [ir.Terminator].
type Inst interface{ LLString() string }

// New takes a snapshot of m, which it only reads. An error, here or from [Module.Func], names the function and shows the instruction.
func New(m *ir.Module) (*Module, error) {
	text, err := graft.Print(m)
	if err != nil {
		return nil, err
	}
	parsed, err := llirext.Parse("<llir>", []byte(text))
	if err != nil {
		return nil, graft.Locate(err)
	}
	q := &Module{bodies: map[*ir.Func]body{}}
	for _, f := range m.Funcs {
		if len(f.Blocks) == 0 {
			continue
		}
		b := body{module: parsed, global: parsed.Funcs[len(q.bodies)], blocks: slices.Clone(f.Blocks)}
		for _, block := range f.Blocks {
			for _, inst := range block.Insts {
				if !isDebugCall(inst) {
					b.insts = append(b.insts, inst)
				}
			}
			b.insts = append(b.insts, block.Term)
		}
		q.bodies[f] = b
	}
	return q, nil
}

// isDebugCall reports whether inst calls llvm.dbg.*, which is a note to llopt and no instruction.
func isDebugCall(inst ir.Instruction) bool {
	call, ok := inst.(*ir.InstCall)
	if !ok {
		return false
	}
	callee, isDirect := call.Callee.(*ir.Func)
	return isDirect && strings.HasPrefix(callee.GlobalName, "llvm.dbg.")
}

// Func has the analyses of one function. It belongs to one goroutine.
//
// A block or an instruction that is not in the function, or cannot be reached, dominates nothing,
// is dominated by nothing, and has no clobber. Calls of llvm.dbg.* count as not in the function.
type Func struct {
	memory   *memoryssa.SSA
	postdoms *cfg.Tree

	blocks     map[*ir.Block]*llirext.Block
	insts      map[Inst]*llirext.Value
	llirBlocks map[*llirext.Block]*ir.Block
	llirInsts  map[*llirext.Value]Inst
}

// Func analyses a function that the module defines. It fails if that is not valid SSA.
func (q *Module) Func(f *ir.Func) (*Func, error) {
	b, ok := q.bodies[f]
	if !ok {
		return nil, fmt.Errorf("the module does not define %s", f.Ident())
	}
	read, err := b.module.NewReader(nil).Read(b.global)
	if err != nil {
		return nil, graft.Locate(err)
	}
	if err := verify.Func(read, cfg.Dominators(read)); err != nil {
		return nil, graft.Locate(err)
	}
	blocks := slices.Collect(read.Blocks())
	var insts []*llirext.Value
	for _, block := range blocks {
		insts = slices.AppendSeq(insts, block.Instructions())
	}
	if len(blocks) != len(b.blocks) || len(insts) != len(b.insts) {
		return nil, fmt.Errorf("%s has %d instructions, but prints as %d", f.Ident(), len(b.insts), len(insts))
	}
	return &Func{
		memory: memoryssa.New(read), postdoms: cfg.PostDominators(read),
		blocks: zip(b.blocks, blocks), llirBlocks: zip(blocks, b.blocks),
		insts: zip(b.insts, insts), llirInsts: zip(insts, b.insts),
	}, nil
}

func zip[K comparable, V any](keys []K, values []V) map[K]V {
	m := make(map[K]V, len(keys))
	for i, key := range keys {
		m[key] = values[i]
	}
	return m
}

// Reachable reports whether a path leads from the entry to b.
func (f *Func) Reachable(b *ir.Block) bool {
	block := f.blocks[b]
	return block != nil && f.memory.Dom.Has(block)
}

// Dominates reports whether every path from the entry to b passes a. A block dominates itself.
func (f *Func) Dominates(a, b *ir.Block) bool {
	return f.Reachable(a) && f.Reachable(b) && f.memory.Dom.Dominates(f.blocks[a], f.blocks[b])
}

// PostDominates reports whether every path from b to an exit passes a.
func (f *Func) PostDominates(a, b *ir.Block) bool {
	return f.Reachable(a) && f.Reachable(b) && f.postdoms.Dominates(f.blocks[a], f.blocks[b])
}

// ImmediateDominator returns the nearest other block that dominates b. The entry has none.
func (f *Func) ImmediateDominator(b *ir.Block) *ir.Block {
	if !f.Reachable(b) {
		return nil
	}
	return f.llirBlocks[f.memory.Dom.Parent(f.blocks[b])]
}

// Block returns the block that holds an instruction.
func (f *Func) Block(inst Inst) *ir.Block {
	v := f.insts[inst]
	if v == nil {
		return nil
	}
	return f.llirBlocks[v.Block]
}

// InstDominates reports whether a is sure to have run, and to have its result, just before b.
func (f *Func) InstDominates(a, b Inst) bool {
	return f.Reachable(f.Block(a)) && f.Reachable(f.Block(b)) && f.memory.Dom.Available(f.insts[a], f.insts[b])
}

// Clobber is a state of memory. With neither field set, it is the state in which the function is called.
type Clobber struct {
	// Inst is the store, call or other write that made the state.
	Inst Inst
	// Join is the block at whose top paths with different states meet.
	Join *ir.Block
}

// Clobber returns the nearest state above an instruction that may differ in the bytes that it
// reads, or for a store in those that it overwrites. It fails if the instruction touches no memory.
func (f *Func) Clobber(inst Inst) (c Clobber, ok bool) {
	v := f.insts[inst]
	if v == nil || f.memory.Of(v) == nil {
		return Clobber{}, false
	}
	state := f.memory.ClobberAbove(f.memory.Of(v))
	if state.Inst != nil {
		c.Inst = f.llirInsts[state.Inst]
	} else if state != f.memory.Entry() {
		c.Join = f.llirBlocks[state.Block]
	}
	return c, true
}
