// Package licm moves out of a loop what is the same in every iteration.
//
//	do {                            k = *q * n; s = *sum
//	  *sum += p[i] * (*q * n)       do s += p[i] * k
//	} while (++i < n)               while (++i < n); *sum = s
//
// It hoists instructions to the preheader, sinks those that only code after the loop needs, and keeps
// a cell of memory in a register while the loop runs. Inner loops go first, so a value rises through a whole nest.
package licm

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/motion"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/phis"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed        *edit.Editor
	dom       *cfg.Tree
	alias     *alias.Analysis
	loop      *cfg.Loop
	preheader *ssa.Block

	// writers may write memory, and readers only read it.
	writers, readers []*ssa.Value
	// certain has the loads and stores that are sure to run once the loop is entered.
	certain []*ssa.Value
	// stops are where control may leave the function without taking an exit of the loop: by unwinding, longjmp or exit.
	stops []*ssa.Value
	// queries is what is left of the loop's budget of alias queries.
	queries int

	// group has the loads and stores of the cell that is being promoted.
	group []*ssa.Value
	phis  phis.Builder
}

// queriesPerAccess bounds the alias queries in a loop, for each access that it has.
const queriesPerAccess = 48

// maxSmallLoop bounds the blocks of a loop whose conditional parts are hoisted from. In a larger one most
// parts seldom run, and what is hoisted from them takes registers from the others.
const maxSmallLoop = 12

// Run works on the loops of the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed = ed
	all := loops.Canonical(ed)
	hasMore := len(all) > 0
	for height := 0; hasMore && height <= loops.MaxHeight; height++ {
		if ed.Dom().IsPatched() {
			ed.Refresh()
		}
		p.dom, p.alias, hasMore = ed.Dom(), ed.Alias(), false
		for _, loop := range p.dom.Loops() {
			hasMore = hasMore || loop.Height > height
			if loop.Height == height && loop.Preheader() != nil {
				p.optimize(loop)
			}
		}
	}
}

func (p *Pass) optimize(loop *cfg.Loop) {
	p.loop, p.preheader = loop, loop.Preheader()
	p.writers, p.readers, p.certain, p.stops = p.writers[:0], p.readers[:0], p.certain[:0], p.stops[:0]
	for v := range loop.Instructions() {
		if v.Op.IsFuncletPad() {
			return
		}
		if how := v.Memory(); how&ssa.Mod != 0 {
			p.writers = append(p.writers, v)
		} else if how != 0 {
			p.readers = append(p.readers, v)
		}
		if v.MayNotReturn() {
			p.stops = append(p.stops, v)
		}
	}
	p.queries = queriesPerAccess * (len(p.writers) + len(p.readers))
	p.hoistAll()
	p.sinkAll()
	if !p.ed.CallsReturnsTwice {
		p.promoteAll()
	}
}

// hoistAll goes through the loop in order. A block is certain to run if no edge so far leads past it.
func (p *Pass) hoistAll() {
	// reach is the furthest block that an edge so far leads to, or never once control may not go on in the loop.
	reach, never := 0, len(p.loop.Blocks)
	latch := p.loop.Latch()
	written := false // whether an instruction that stays above this one writes memory
	for i, b := range p.loop.Blocks {
		likely := len(p.loop.Blocks) <= maxSmallLoop || latch != nil && p.dom.Dominates(b, latch)
		for v := range b.Instructions() {
			certain := reach <= i
			// A call that throws or never ends would skip the writes that it is moved past.
			mayBeEarly := !v.MayNotReturn() || certain && !written && v.Op == ssa.OpCall
			if (certain || likely) && mayBeEarly && p.canHoist(v, certain) {
				p.hoist(v, certain)
				continue
			}
			if certain && (v.Op == ssa.OpLoad || v.Op == ssa.OpStore) {
				p.certain = append(p.certain, v)
			}
			written = written || v.Memory()&ssa.Mod != 0 && !v.IsLifetimeMarker()
			if reach < never && v.MayNotReturn() {
				reach = never
			}
			p.joinLimits(v)
		}
		for _, e := range b.Succs {
			if to := p.loop.Index(e.Block); to > i {
				reach = max(reach, to)
			} else if to <= 0 || !p.ends(e.Block, b) {
				reach = never
			}
		}
	}
}

// ends reports whether the cycle that an edge inside the loop closes may be taken to end.
func (p *Pass) ends(header, latch *ssa.Block) bool {
	inner := p.dom.Loop(header)
	if inner.Header != header || inner.Latch() != latch || !loops.MustProgress(p.ed, inner) {
		return false
	}
	for v := range inner.Instructions() {
		if v.Ordering != ssa.NotAtomic || v.Call != nil && mayMakeProgress(v) {
			return false
		}
	}
	return true
}

// mayMakeProgress reports whether a call may do something that lets a mustprogress loop run forever.
func mayMakeProgress(call *ssa.Value) bool {
	id := call.Call.Intrinsic
	return (id == ssa.NotIntrinsic || id == ssa.IntrinsicOther || id == ssa.IntrinsicMarker) && call.Memory()&ssa.Mod != 0
}

func (p *Pass) canHoist(v *ssa.Value, certain bool) bool {
	if v.Op == ssa.OpPhi {
		return false
	}
	for i := range v.NumOperands() {
		if !p.loop.IsInvariant(v.Operand(i)) {
			return false
		}
	}
	if !v.IsRepeatable() || !v.CanMove() {
		return false
	}
	if !certain && !p.ed.Motion().CanSpeculate(v, p.preheader.Term()) {
		return false
	}
	if v.Memory() == 0 {
		return true
	}
	writer := p.clobber(v)
	if writer != nil {
		p.ed.Kept(v, "%s may change it in the loop", writer)
	}
	return writer == nil
}

// clobber returns an instruction of the loop that may change what a load or a call reads, or nil.
func (p *Pass) clobber(v *ssa.Value) *ssa.Value {
	read := motion.Access{Call: v}
	if v.Op == ssa.OpLoad {
		read = motion.Access{Loc: p.alias.AcrossIterations(p.alias.Of(v))}
		if read.Loc.Unchanging {
			return nil
		}
	}
	scoped := read.Call != nil && (v.Has(ssa.MDScope) || v.Has(ssa.MDNoAlias))
	for _, writer := range p.writers {
		p.queries--
		if p.queries < 0 || scoped || !p.ed.Motion().MovesUp(read, writer) {
			return writer
		}
	}
	return nil
}

func (p *Pass) hoist(v *ssa.Value, certain bool) {
	p.ed.Remarkf(v, v.Op.String()+" hoisted: it is the same in every iteration")
	if !certain {
		p.ed.Speculate(v)
	}
	if v.Has(ssa.MDScope) || v.Has(ssa.MDNoAlias) {
		if p.alias.DeclaresScopeInLoop() { // it may leave its scope
			p.ed.DropAttachments(v, ssa.MDScope, ssa.MDNoAlias)
		}
	}
	p.ed.ForgetLine(v)
	p.ed.Move(v, p.preheader.Term())
	p.ed.NoteChange()
}
