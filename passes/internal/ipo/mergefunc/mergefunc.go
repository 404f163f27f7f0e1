// Package mergefunc makes one function of local ones that have the same body, and whose addresses do not matter.
//
//	define internal i32 @a(i32 %x) { ... }     define internal i32 @a(i32 %x) { ... }
//	define internal i32 @b(i32 %y) { ... }
//	call i32 @b(i32 1)                         call i32 @a(i32 1)
//
// It compares the functions in their final form, by a compact spelling that leaves out names and debug info.
package mergefunc

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Pass is the module pass.
type Pass struct {
	program *program.Program
	// These are by the function's index. A function that must keep its name is pinned.
	pinned []bool
	shapes []*shape
}

var (
	_ program.Inspector = (*Pass)(nil)
	_ program.Finisher  = (*Pass)(nil)
)

// shape is a function without the names of its callees, since those may yet be merged.
type shape struct {
	spelling string
	callees  []*ssa.Global
}

// Prepare finds the functions that are named by metadata, by a list such as llvm.used, or by an alias, whose own address may matter.
func (p *Pass) Prepare(of *program.Program, _ program.Reader) {
	p.program, p.pinned, p.shapes = of, make([]bool, len(of.Module.Globals)), make([]*shape, len(of.Module.Globals))
	for _, g := range of.Pinned {
		p.pinned[g.Index] = true
	}
	for _, g := range of.InUse {
		if g.Kind != ssa.GlobalAlias && !strings.HasPrefix(g.Name, "llvm.") {
			continue
		}
		for _, ref := range of.Node(g).References {
			p.pinned[ref.To.Index] = true
		}
	}
}

// Inspect takes the shape of a function that could be merged.
func (p *Pass) Inspect(f *ssa.Func) {
	if f.Index < 0 || !p.program.Whole || !f.Linkage.IsLocal() || p.pinned[f.Index] || f.Numbered {
		return
	}
	addressMatters := p.program.Node(f.Global).AddressTaken && !f.Mergeable
	isPlaced := f.Section != "" || f.Partition != "" || f.Comdat != nil || f.Prefix != nil || f.Prologue != nil || len(f.Clauses) > 0
	if !addressMatters && !isPlaced && !f.Attrs.Has(ssa.AttrOptNone|ssa.AttrNaked|ssa.AttrCoroutine|ssa.AttrNoMerge) && !f.HasAddressedBlocks() {
		p.shapes[f.Index] = shapeOf(f)
	}
}

// Finish deletes each function that an earlier one stands for. Callees come first, so callers that differ only in those are merged too.
func (p *Pass) Finish(c *text.Changes, live *program.Set, remark func(*ssa.Global, string)) {
	type identity struct{ spelling, callees string }
	first, merged := map[identity]*ssa.Global{}, map[*ssa.Global]*ssa.Global{}
	for _, g := range p.program.Order {
		s := p.shapes[g.Index]
		if s == nil || !live.Has(g) {
			continue
		}
		var callees []byte
		for _, callee := range s.callees {
			if twin := merged[p.program.Module.Globals[callee.Index]]; twin != nil {
				callee = twin
			}
			callees = binary.AppendUvarint(callees, uint64(callee.Index))
		}
		key := identity{s.spelling, string(callees)}
		if twin := first[key]; twin == nil {
			first[key] = g
		} else {
			merged[g], c.Deleted = twin, append(c.Deleted, g)
			remark(g, "definition removed: "+twin.Ident()+" is the same")
		}
	}
	isMerged := func(g *ssa.Global) bool { return g.Index >= 0 && merged[p.program.Module.Globals[g.Index]] != nil }
	c.Edits = slices.DeleteFunc(c.Edits, func(e *text.Edit) bool { return isMerged(e.Global()) })
	c.Merged, c.Restated = merged, slices.DeleteFunc(c.Restated, isMerged)
}
