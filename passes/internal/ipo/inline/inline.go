// Package inline replaces a call by the body of its callee.
//
//	define i32 @twice(i32 %x) {
//	  %r = shl i32 %x, 1
//	  ret i32 %r
//	}
//	%y = call i32 @twice(i32 %a)        %y = shl i32 %a, 1
//
// Callees are optimized first. Whether one can be inlined at all, and what it costs, is decided once, by
// [Summarize]. A call then only compares: the cost, less what its own arguments will fold, with a threshold that
// depends on how hot it seems. The only call of a local function is inlined even if that is large, since the body
// then goes. Calls that an inlined body brings in get their turn if they may have become cheaper.
package inline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/frequency"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	// OnlyAlways inlines only what is marked alwaysinline.
	OnlyAlways bool
	// Late inlines, after the barrier, the calls that had no turn before: those that close a cycle, or that have become direct.
	Late bool
	// Merge, if not nil, is gvn. It makes one of two equal calls, which once inlined would be two loops that nothing merges.
	Merge edit.Pass

	ed          *edit.Editor
	program     *program.Program
	work        []site
	frequencies frequency.Guess
	// repeats counts the calls of each callee that the function had before this run.
	repeats map[*ssa.Global]int
	// room is how many more instructions the function may gain.
	room int
	// mixesStrict is set once the function has both strict and ordinary floating point.
	mixesStrict bool
	estimator   estimator
	expander    expander
	fits        map[[2]*ssa.AttrSet]fit
}

// site is a call that waits for its turn.
type site struct {
	call      *ssa.Value
	frequency frequency.Level
	// depth counts the inlinings in this run that brought it here.
	depth int
}

// The budgets. A function may grow by a base and by a multiple of its size, in each run.
const (
	baseRoom, roomPerValue = 8000, 4
	// maxDepth bounds how often a call that was brought in brings in others.
	maxDepth = 6
	// maxOnlyCall bounds the size of a function that is inlined for having only one call, and maxNesting
	// how many such may lie inside each other. So no instruction is optimized more than that often.
	maxOnlyCall, maxNesting = 3000, 5
	// maxWork bounds the copying that has gone into a function, past which even alwaysinline is refused.
	maxWork = 100_000
	// A recursive caller takes in at most maxRecursiveFrame bytes of stack slots, and any other maxFrame.
	maxRecursiveFrame, maxFrame = 1 << 10, 1 << 16
)

// Use gives the pass its program.
func (p *Pass) Use(of *program.Program) { p.program, p.fits = of, map[[2]*ssa.AttrSet]fit{} }

// Run inlines into the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed, p.room = ed, baseRoom+roomPerValue*ed.NumValues()
	p.findCalls()
	if p.Merge != nil && !ed.Attrs.Has(ssa.AttrOptNone) && slices.ContainsFunc(p.work, p.mayRepeatALoop) {
		p.Merge.Run(ed)
		ed.Refresh()
		p.findCalls()
	}
	if len(p.work) == 0 {
		return
	}
	p.mixesStrict = false
	p.estimator.target, p.estimator.loopsGrow = ed.Target(), !ed.WantsSmall()
	p.frequencies.Estimate(ed.Func, ed.Dom())
	for i, s := range p.work {
		p.work[i].frequency = p.frequencies.Of(s.call.Block)
	}
	// Taking a block's calls from the last one up moves each instruction once, however many split it.
	for len(p.work) > 0 {
		s := p.work[len(p.work)-1]
		p.work = p.work[:len(p.work)-1]
		p.consider(s)
	}
	ed.RemoveUnreachable()
	if p.mixesStrict {
		constrainAll(ed)
	}
}

func (p *Pass) findCalls() {
	p.work, p.repeats = p.work[:0], slab.Emptied(p.repeats)
	for v := range p.ed.Instructions() {
		if v.Call != nil && p.takes(v.Call.Callee) && (!p.Late || p.hadNoTurn(v.Call.Callee)) {
			p.work = append(p.work, site{call: v})
			p.repeats[v.Call.Callee]++
		}
	}
}

// mayRepeatALoop reports whether a call is one of several of a function that only reads, has a loop, and may be inlined.
func (p *Pass) mayRepeatALoop(s site) bool {
	callee := s.call.Call.Callee
	if p.repeats[callee] < 2 || !s.call.IsRepeatable() {
		return false
	}
	summary := p.program.Summary(p.ed.Global, callee)
	return summary != nil && summary.Inline != nil && summary.Inline.Loops > 0
}

// takes reports whether calls of a function, which may be nil, are for this pass. After the barrier, only
// a body that was held is known to name nothing that has gone since.
func (p *Pass) takes(callee *ssa.Global) bool {
	if callee == nil || !callee.Defined {
		return false
	}
	return p.Late == p.program.Complete && (!p.Late || p.program.IsOriginal(callee) && p.program.Node(callee).Held != nil)
}

func (p *Pass) hadNoTurn(callee *ssa.Global) bool {
	return p.program.Node(callee).AddressTaken || p.ed.Index >= 0 && !p.program.Precedes(callee, p.ed.Global)
}

func (p *Pass) consider(s site) {
	c := s.call.Call
	always := c.Site.Attrs.Func.Has(ssa.AttrAlwaysInline) || c.Attrs.Has(ssa.AttrAlwaysInline) && !c.Site.Attrs.Func.Has(ssa.AttrNoInline)
	if s.frequency == frequency.Unreachable || !always && (p.OnlyAlways || p.ed.Attrs.Has(ssa.AttrOptNone)) {
		return
	}
	summary := p.program.Summary(p.ed.Global, c.Callee)
	if summary == nil {
		p.refuse(s, "it is part of a cycle of calls, or was not read")
		return
	}
	callee := summary.Inline
	if refusal := p.obstacle(s.call, callee, always); refusal != "" {
		p.refuse(s, refusal)
		if always { // or the doubling would start again from here
			inlined := &p.program.Node(p.ed.Global).Inlined
			inlined.Work = max(inlined.Work, callee.Work)
		}
		return
	}
	if always {
		p.inline(s, callee, "it is alwaysinline")
	} else {
		p.weigh(s, callee)
	}
}

// weigh inlines a call that can be inlined, if that pays.
func (p *Pass) weigh(s site, callee *program.Candidate) {
	node := p.program.Node(p.ed.Global)
	limit := p.threshold(s, p.repeats[callee.Body.Global])
	share := p.share(s, callee)
	cost := p.estimator.cost(p.ed.Func, s.call, callee, limit+share) - share
	switch {
	case callee.Dynamic:
		p.refuse(s, "it allocates a variable amount of stack")
	case callee.Frame > maxFrame || node.Recursive && callee.Frame > maxRecursiveFrame:
		p.refuse(s, "its stack frame is too large")
	case cost > 0 && callee.Size > p.room:
		p.refuse(s, "the caller has grown as much as it may")
	case cost <= limit:
		p.inline(s, callee, "it is small")
	case p.isOnlyCall(s, callee):
		node.Inlined.Depth = max(node.Inlined.Depth, callee.Depth+1)
		p.inline(s, callee, "this is its only call")
	case p.ed.Explain:
		p.refuse(s, fmt.Sprintf("its cost of at least %d is over %d", cost, limit))
	}
}

// isOwn reports whether a call is one of those that were counted in the input, and not a copy that came with another body.
func (p *Pass) isOwn(call *ssa.Value) bool {
	return call.Offset() >= p.ed.Offset() && call.Offset() < int(p.ed.Span.End)
}

// share returns one call's part of what is saved when a local function is inlined at all of its few calls, and goes.
func (p *Pass) share(s site, callee *program.Candidate) int {
	g := callee.Body.Global
	if node := p.program.Node(g); node.Calls > 1 && !node.Recursive && p.program.OnlyCalled(g) && p.isOwn(s.call) && s.frequency != frequency.Cold {
		return callee.Cost / node.Calls
	}
	return 0
}

// isOnlyCall reports whether inlining a large callee here lets it be deleted, and is worth it.
func (p *Pass) isOnlyCall(s site, callee *program.Candidate) bool {
	return p.isOwn(s.call) && hasOneCall(p.program, callee.Body.Global) && callee.Depth < maxNesting &&
		(s.frequency != frequency.Cold || p.ed.WantsSmall())
}

func hasOneCall(p *program.Program, g *ssa.Global) bool {
	return p.OnlyCalled(g) && p.Node(g).Calls == 1 && !p.Node(g).Recursive
}

func (p *Pass) refuse(s site, why string) {
	if p.ed.Explain {
		p.ed.Kept(s.call, "%s is not inlined, since "+strings.ReplaceAll(why, "%", "%%"), s.call.Operand(0))
	}
}

func (p *Pass) inline(s site, callee *program.Candidate, why string) {
	if p.ed.Explain {
		p.ed.Removal(s.call, "%s is inlined, since "+why, s.call.Operand(0))
	}
	inlined := &p.program.Node(p.ed.Global).Inlined
	inlined.Depth = max(inlined.Depth, callee.Depth)
	if callee.Cost > maxKept {
		inlined.Work = max(inlined.Work, callee.Work) + callee.Size
	}
	p.room -= callee.Size
	p.mixesStrict = p.mixesStrict || p.ed.Attrs.Has(ssa.AttrStrictFP) != callee.Body.Attrs.Has(ssa.AttrStrictFP)
	attrs := p.ed.Written
	attrs.Func = mergeAttributes(attrs.Func, callee.Body.Written.Func)
	p.ed.SetAttributes(attrs)
	recursive := p.program.Node(callee.Body.Global).Recursive
	for _, brought := range p.expander.expand(p.ed, s.call, callee) {
		call, original := brought.call, brought.original
		if !p.takes(call.Call.Callee) || s.depth == maxDepth {
			continue
		}
		if recursive && p.program.Node(call.Call.Callee).Recursive { // that would unroll the recursion
			continue
		}
		if hasNewArgument(call, original) {
			p.work = append(p.work, site{call, s.frequency, s.depth + 1})
		}
	}
}

// hasNewArgument reports whether the copy of a call has a constant or a stack slot where the original has a parameter.
func hasNewArgument(call, original *ssa.Value) bool {
	for i := range original.NumOperands() {
		if x := call.Operand(i); original.Operand(i).Op == ssa.OpParam && (x.Const != nil || x.Op == ssa.OpAlloca) {
			return true
		}
	}
	return false
}
