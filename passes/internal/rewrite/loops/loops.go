// Package loops is what the loop passes share: the canonical form, the hints, and code for trip counts and recurrences.
//
// A pass asks for all loops once, with [Canonical], and edits them without asking for the dominator
// tree again. So a function with thousands of loops costs a few builds of the tree, not thousands.
package loops

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

// MaxHeight bounds the levels of loops inside one that is worked on. So no block is visited more often than that.
const MaxHeight = 7

// maxBackEdges bounds the edges that are gathered in one latch. More are an interpreter's dispatch, which has no counter.
const maxBackEdges = 8

// Canonical gives each loop a preheader and a single latch, where edges can be split, and returns the loops,
// each before those inside it. It returns none for a coroutine, which may go on in another thread.
func Canonical(ed *edit.Editor) []*cfg.Loop {
	if ed.Entry().Next() == nil || ed.Attrs.Has(ssa.AttrCoroutine) || len(ed.Dom().Loops()) == 0 {
		return nil
	}
	ed.RemoveUnreachable()
	dom := ed.Dom()
	for _, loop := range dom.Loops() {
		if slices.ContainsFunc(loop.Header.Preds, func(e ssa.Edge) bool { return !ssa.CanSplit(e.Block, loop.Header) }) {
			continue
		}
		if loop.Preheader() == nil {
			ed.SplitPreds(loop.Header, "preheader", func(from *ssa.Block) bool { return !loop.Contains(from) })
		}
		if !loop.HasOwnLatch() && len(loop.Header.Preds) <= maxBackEdges+1 {
			joinBackEdges(ed, dom, loop)
		}
	}
	return ed.Dom().Loops()
}

func joinBackEdges(ed *edit.Editor, dom *cfg.Tree, loop *cfg.Loop) {
	latch := ed.SplitPreds(loop.Header, "latch", loop.Contains)
	last, hints := loop.Header, latch.Preds[0].Block.Term().LoopHints()
	for _, e := range latch.Preds {
		term := e.Block.Term()
		isOwn := dom.Loop(e.Block) == loop // the hints of an inner latch are its own loop's
		if !isOwn || term.LoopHints() != hints {
			hints = nil
		}
		if isOwn {
			ed.DropAttachments(term, ssa.MDLoop)
		}
		if loop.Index(e.Block) > loop.Index(last) {
			last = e.Block
		}
	}
	ed.SetLoopHints(latch.Term(), hints) // only those that all ways round agree on
	ed.MoveBlock(latch, last)
}

// IsSimple reports whether a loop has a preheader and a latch, and is not too high.
func IsSimple(loop *cfg.Loop) bool {
	return loop.Height <= MaxHeight && loop.Preheader() != nil && loop.Latch() != nil && loop.Latch().Term().Op.IsBranch()
}

// IsKernel reports whether a loop is innermost, and its machine code has no call.
func IsKernel(loop *cfg.Loop) bool {
	if loop.Height > 0 {
		return false
	}
	for v := range loop.Instructions() {
		if target.BecomesCall(v) {
			return false
		}
	}
	return true
}
