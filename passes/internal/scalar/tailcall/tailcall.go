// Package tailcall marks the calls that the code generator may turn into jumps, and makes a loop of self recursion.
//
//	%r = call i32 @f(i32 %m)                head: %n = phi i32 [%n0, %entry], [%m, %body]
//	%s = add i32 %r, %n                     %sum = phi i32 [0, %entry], [%s, %body]
//	ret i32 %s                              body: %s = add i32 %sum, %n; br label %head
//
// A call is a tail call if it cannot reach the caller's stack frame: no address in the frame is among its
// arguments, and none has escaped on a path to it. Only calls that a ret follows are marked, since the others gain nothing.
package tailcall

import (
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed    *edit.Editor
	sites []site
	// inFrame marks, by value ID, the instructions that get an address in the frame.
	inFrame []bool
	// exposed marks, by block ID, the blocks at whose end such an address may have escaped.
	exposed []bool
	// observed is set if anything may learn where the frame lies, as a guard against deep recursion does.
	observed bool
	walker   pointer.Walker
	blocks   []*ssa.Block
}

// site is a call after which the function returns, with no effect in between.
type site struct {
	call *ssa.Value
	// combine, if not nil, is the operation between the call's result and the ret.
	combine *ssa.Value
}

// Run works on the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	p.ed, p.sites = ed, p.sites[:0]
	if ed.CallsReturnsTwice || ed.Attrs.Has(ssa.AttrCoroutine|ssa.AttrUnknown|ssa.AttrNoTailCalls) {
		return
	}
	for b := range ed.Blocks() {
		if s, ok := p.siteIn(b); ok {
			p.sites = append(p.sites, s)
		}
	}
	if len(p.sites) == 0 || !p.traceFrame() {
		return
	}
	recursive := p.sites[:0]
	for _, s := range p.sites {
		switch {
		case p.inFrame[s.call.ID] || p.exposed[s.call.Block.ID]:
		case p.isRecursive(s.call):
			recursive = append(recursive, s)
		default:
			p.mark(s)
		}
	}
	p.makeLoop(recursive)
}

func (p *Pass) mark(s site) {
	if marked := s.call.Call.Site; marked.Tail == ssa.TailNone && s.combine == nil {
		marked.Tail = ssa.TailMay
		p.ed.SetCallSite(s.call, marked)
	}
}

// returned finds the ret that a block ends with or branches to, and returns what it yields then, which may be nil.
func returned(b *ssa.Block) (result *ssa.Value, returns bool) {
	last := b.Term()
	if last.Op == ssa.OpBr {
		last = b.Succs[0].Block.FirstNonPhi()
		for steps := 0; steps < maxBetween && last.Is(ssa.IntrinsicLifetimeEnd); steps++ {
			last = last.Next()
		}
	}
	if last.Op != ssa.OpRet || last.NumOperands() == 0 {
		return nil, last.Op == ssa.OpRet
	}
	result = last.Operand(0)
	if last.Block != b && result.Block == last.Block {
		result = result.Operand(int(b.Succs[0].Index))
	}
	return result, true
}

// maxBetween bounds the instructions between a call and its ret.
const maxBetween = 16

// siteIn returns the last call of a block, if the function then returns.
func (p *Pass) siteIn(b *ssa.Block) (s site, ok bool) {
	result, returns := returned(b)
	if !returns {
		return s, false
	}
	call := b.Term().Prev()
	for steps := 0; steps < maxBetween && call != nil && (call.Op.IsPure() && !call.CanTrap() || call.Is(ssa.IntrinsicLifetimeEnd)); steps++ {
		call = call.Prev()
	}
	if call == nil || !isCandidate(call) {
		return s, false
	}
	if result != nil && result.Block == b && result.HasOneUse() && call.HasOneUse() && call.AnyUser() == result && accumulates(result) {
		return site{call, result}, true
	}
	return site{call, nil}, true
}

// isCandidate reports whether v is a plain call of a function or a memory intrinsic, whose tail marker may change.
func isCandidate(v *ssa.Value) bool {
	if v.Op != ssa.OpCall || v.Call.Bundled || v.Operand(0).IsConst(ssa.ConstAsm) {
		return false
	}
	id, tail := v.Call.Intrinsic, v.Call.Site.Tail
	return (id == ssa.NotIntrinsic || id.IsTransfer()) && tail != ssa.TailNever && tail != ssa.TailMust
}

// traceFrame follows the addresses in the frame. It reports false if the frame can be reached in ways that it cannot follow.
func (p *Pass) traceFrame() bool {
	p.inFrame, p.exposed = slab.Zeroed(p.inFrame, p.ed.NumValues()), slab.Zeroed(p.exposed, p.ed.NumBlocks())
	p.blocks, p.observed = p.blocks[:0], false
	for _, param := range p.ed.Args {
		if p.ed.ParamAttrs(param).Has(ssa.AttrByVal | ssa.AttrPinned) {
			p.follow(param)
		}
	}
	for v := range p.ed.Instructions() {
		switch {
		case v.Op == ssa.OpAlloca:
			p.follow(v)
		case v.Op.IsFuncletPad():
			return false
		case v.Is(ssa.IntrinsicOther) && !v.Call.Attrs.Has(ssa.AttrSpeculatable) && !v.Call.Attrs.Has(ssa.AttrNoReturn):
			p.expose(v.Block) // such as llvm.frameaddress and llvm.va_start
		}
	}
	for i := 0; i < len(p.blocks); i++ {
		for _, out := range p.blocks[i].Succs {
			p.expose(out.Block)
		}
	}
	return true
}

// follow notes what is done with the addresses in one part of the frame.
func (p *Pass) follow(root *ssa.Value) {
	for u := range p.walker.Uses(root, pointer.Derives) {
		user := u.User()
		if u.Has(pointer.Compares) && comparesWithinSlot(user) {
			continue
		}
		p.inFrame[user.ID] = true
		if u.Has(pointer.Reveals | pointer.Escapes) {
			p.expose(user.Block)
		}
	}
}

// comparesWithinSlot reports whether a compare of an address in the frame is the same wherever the frame lies.
func comparesWithinSlot(compare *ssa.Value) bool {
	x, y := compare.Operand(0), compare.Operand(1)
	return x.IsZero() || y.IsZero() || x.Base() == y.Base()
}

func (p *Pass) expose(b *ssa.Block) {
	p.observed = true
	if !p.exposed[b.ID] {
		p.exposed[b.ID], p.blocks = true, append(p.blocks, b)
	}
}
