package simplifycfg

import "github.com/llopt/llopt/llirext/ssa"

// mergeExits leaves the function one ret, or one resume. Arms that each returned then meet, and can become a select.
func (p *Pass) mergeExits(op ssa.Op) {
	exits := p.order[:0]
	for b := range p.ed.Blocks() {
		if term := b.Term(); term.Op == op && canMergeExit(term) {
			exits = append(exits, b)
		}
	}
	p.order = exits
	if len(exits) < 2 {
		return
	}
	like := exits[len(exits)-1].Term()
	common := p.ed.NewBlock(like.Block, "exit")
	p.ed.ForgetLine(p.ed.Terminate(common, op, like.Operands(), nil, like))
	if like.NumOperands() > 0 {
		p.ed.SetOperand(common.Term(), 0, p.ed.InsertPhi(common, like.Operand(0).Type, like))
	}
	for _, b := range exits {
		term := b.Term()
		result := func(*ssa.Value) *ssa.Value { return term.Operand(0) }
		p.ed.Terminate(b, ssa.OpBr, nil, []ssa.Target{ssa.IntoWith(common, result)}, term)
	}
}

// canMergeExit is false for a ret that must directly follow its call.
func canMergeExit(term *ssa.Value) bool {
	if term.NumOperands() > 0 && !term.Operand(0).Type.CanBePhi() {
		return false
	}
	last := term.Prev()
	if last != nil && last.Op == ssa.OpBitCast {
		last = last.Prev()
	}
	return last == nil || last.Call == nil || last.Call.Site.Tail != ssa.TailMust && !last.Is(ssa.IntrinsicGuard)
}
