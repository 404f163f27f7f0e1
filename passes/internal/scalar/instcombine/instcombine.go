// Package instcombine rewrites short runs of instructions into fewer, cheaper or more uniform ones.
//
//	%a = add i32 %x, 1
//	%b = add i32 %a, 2
//	%c = icmp eq i32 %b, 7          %c = icmp eq i32 %x, 4
//
// Each instruction is first given to the simplifier, which makes nothing new, and then to the rules for its
// operation, which may. What a change touches goes on a worklist. The pass adds and removes no edge, and
// leaves equal instructions and whatever needs MemorySSA to GVN.
//
// A result may be more defined than what it replaces, never less. So a rule keeps a flag only where it follows
// from the old ones, and uses no value more often than before, since two uses of undef may differ.
package instcombine

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// Pass is the state of the pass, which one worker reuses from function to function.
type Pass struct {
	ed   *edit.Editor
	dom  *cfg.Tree
	simp simplify.Simplifier
	// facts is nil until a rule needs it. The rules keep the meaning of each value, so it stays true.
	facts *facts.Analysis

	at     *ssa.Value // the instruction that the rules are looking at
	work   []*ssa.Value
	done   []bool // by value ID: it has been visited, and nothing near it has changed since
	budget int    // the rewrites, and the steps of sinking, that are left

	args, dead []*ssa.Value
	sum        sum
	fired      func(r *rule) // for tests
}

// rewritesPerValue bounds the work, even if two rules should undo each other.
const rewritesPerValue = 16

// Run rewrites the function that an editor has.
func (p *Pass) Run(ed *edit.Editor) {
	ed.RemoveUnreachable()
	p.ed, p.dom = ed, ed.Dom() // it stays true when a branch swaps its ways
	p.simp.Reset(ed.Func, nil)
	p.simp.Thorough, p.facts = true, nil
	for _, expression := range ed.Expressions() {
		if number := p.simp.Expression(expression.Const); number != nil {
			ed.Replace(expression, number)
		}
	}
	p.done = slab.Zeroed(p.done, ed.NumValues())
	p.budget = rewritesPerValue * ed.NumValues()
	for _, b := range p.dom.Order() {
		for v := b.First(); v != nil; v = v.Next() {
			p.work = append(p.work, v)
		}
	}
	// The list grows at its end, so an instruction is visited once for all the changes of a round.
	for i := 0; i < len(p.work) && p.budget > 0; i++ {
		p.visit(p.work[i])
	}
	p.work = p.work[:0]
	p.sink()
}

// visit applies the first rule that fits an instruction, and goes on at once with what that made.
func (p *Pass) visit(v *ssa.Value) {
	if int(v.ID) >= len(p.done) {
		p.done = slab.Extended(p.done, p.ed.NumValues())
	}
	if v.Block == nil || p.done[v.ID] || p.budget <= 0 {
		return
	}
	p.done[v.ID] = true
	if !v.IsUsed() && !v.HasEffect() {
		p.remove(v, "nothing needs it")
		return
	}
	firstNew := int32(p.ed.NumValues())
	result, why := p.rewrite(v)
	if result == nil {
		return
	}
	p.budget--
	start := len(p.work)
	for made := v.Prev(); made != nil && made.ID >= firstNew; made = made.Prev() {
		p.work = append(p.work, made)
	}
	end := len(p.work)
	switch result {
	case v:
		if p.ed.Explain {
			p.ed.Remarkf(v, v.Op.String()+" rewritten: "+why)
		}
		p.revisitUsers(v)
		p.revisit(v)
	case deleted:
		p.remove(v, why)
	default:
		if result.ID >= firstNew && result.Const == nil {
			p.ed.TakeName(result, v)
		}
		p.replace(v, result, why)
	}
	for i := end - 1; i >= start; i-- {
		p.visit(p.work[i])
	}
}

// deleted is the result of a rule that wants an instruction without a result removed.
var deleted = new(ssa.Value)

// rewrite returns what may replace v and why, or nil.
func (p *Pass) rewrite(v *ssa.Value) (result *ssa.Value, why string) {
	p.at = v
	if simpler := p.simp.Instruction(v); simpler != nil {
		return simpler, "it simplifies"
	}
	for _, r := range rulesByOp[v.Op] {
		if !r.fits(v) {
			continue
		}
		if result := r.apply(p, v); result != nil {
			if p.fired != nil {
				p.fired(r)
			}
			return result, r.name
		}
	}
	return nil, ""
}

// revisit puts an instruction back on the worklist, unless it is still there.
func (p *Pass) revisit(v *ssa.Value) {
	if !v.IsInstruction() {
		return
	}
	if int(v.ID) >= len(p.done) || p.done[v.ID] {
		p.enqueue(v)
	}
}

// enqueue puts an instruction on the worklist. A rule calls it for what it makes elsewhere than at [Pass.at].
func (p *Pass) enqueue(v *ssa.Value) {
	p.done = slab.Extended(p.done, p.ed.NumValues())
	p.done[v.ID] = false
	p.work = append(p.work, v)
}

func (p *Pass) revisitUsers(v *ssa.Value) {
	for u := range v.Uses() {
		p.revisit(u.User())
	}
}

func (p *Pass) replace(v, with *ssa.Value, why string) {
	p.revisitUsers(v)
	p.ed.Replace(v, with)
	p.remove(v, why)
}

// remove deletes an instruction, and in turn the operands that this leaves without a use.
func (p *Pass) remove(v *ssa.Value, why string) {
	p.ed.Removal(v, why)
	p.dead = append(p.dead[:0], v)
	for len(p.dead) > 0 {
		v, p.dead = p.dead[len(p.dead)-1], p.dead[:len(p.dead)-1]
		if v.Block == nil {
			continue
		}
		p.args = p.args[:0]
		for i := range v.NumOperands() {
			p.args = append(p.args, v.Operand(i))
		}
		p.ed.Remove(v)
		for _, x := range p.args {
			if x.IsInstruction() && !x.IsUsed() && !x.HasEffect() {
				p.dead = append(p.dead, x)
			} else {
				p.lostUse(x)
			}
		}
	}
}

// lostUse looks again at the last user of a value, since many rules need an operand to have one use.
func (p *Pass) lostUse(x *ssa.Value) {
	if x.IsInstruction() && x.HasOneUse() {
		p.revisitUsers(x)
	}
}

// setOperand changes an instruction in place, which must leave its result the same, and returns it.
func (p *Pass) setOperand(v *ssa.Value, i int, x *ssa.Value) *ssa.Value {
	old := v.Operand(i)
	p.ed.SetOperand(v, i, x)
	if old.IsInstruction() && !old.IsUsed() && !old.HasEffect() {
		p.remove(old, "nothing needs it")
	} else {
		p.lostUse(old)
	}
	return v
}
