package jumpthreading

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/evaluate"
	"github.com/llopt/llopt/passes/internal/analysis/facts"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// maxSteps bounds the blocks of a path.
const maxSteps = 3

// path is some blocks that lead to a branch, and what is known to a run that takes them.
// None of them is a header, so each value that they compute has one meaning along it.
type path struct {
	// steps start at the branch and go backwards.
	steps []step

	ed     *edit.Editor
	dom    *cfg.Tree
	facts  *facts.Table // nil until it is needed
	values evaluate.Evaluator
	// open has the blocks before the path whose phis the condition depends on.
	open []*ssa.Block
}

// step is a block that is entered by Preds[in] and left by Succs[way].
type step struct {
	block   *ssa.Block
	in, way int
}

func (p *path) reset(ed *edit.Editor) { p.ed, p.dom, p.facts = ed, ed.Dom(), nil }

// decide returns the index of the edge that the branch takes at the end of the path, if that is known.
func (p *path) decide() (taken int, decided bool) {
	first, last := p.steps[len(p.steps)-1], p.steps[0].block
	p.open = p.open[:0]
	if len(first.block.Preds) == 1 { // nothing holds on the edge that does not hold in the block
		p.findOpen(last.Term().Operand(0), 0)
		return 0, false
	}
	if p.facts == nil {
		p.facts = &p.ed.Facts().Table
		p.values.Start(p.ed.Func, p.ed.Func, facts.Informed{Table: p.facts})
	}
	p.values.Forget()
	mark := p.facts.EnterEdge(first.block, first.in)
	p.evaluate(last.Term().Operand(0), 0)
	taken = p.values.Taken(last)
	p.facts.Rewind(mark)
	if taken < 0 {
		p.findOpen(last.Term().Operand(0), 0)
	}
	return taken, taken >= 0
}

// maxDepth bounds the operations between a branch and what decides it, and maxOperands the operands of each.
const maxDepth, maxOperands = 5, 3

func (p *path) stepOf(v *ssa.Value) *step {
	for i := range p.steps {
		if p.steps[i].block == v.Block {
			return &p.steps[i]
		}
	}
	return nil
}

// findOpen notes the phis before the path that a value is computed from.
func (p *path) findOpen(v *ssa.Value, depth int) {
	s := p.stepOf(v)
	switch {
	case depth > maxDepth:
	case v.Op == ssa.OpPhi && s == nil:
		p.open = append(p.open, v.Block)
	case v.Op == ssa.OpPhi:
		p.findOpen(v.Operand(s.in), depth+1)
	case v.Op.IsPure() && v.NumOperands() <= maxOperands:
		for i := range v.NumOperands() {
			p.findOpen(v.Operand(i), depth+2)
		}
	}
}

// mayLearnBefore reports whether the undecided condition depends on the phis of a block, or of one just before it.
func (p *path) mayLearnBefore(b *ssa.Block) bool {
	for range maxSteps - len(p.steps) {
		if slices.Contains(p.open, b) {
			return true
		}
		if len(b.Preds) == 0 || len(b.Preds) > 1 && len(p.open) == 0 {
			break
		}
		b = p.dom.Parent(b)
	}
	return false
}

// evaluate works out the simplest value that v is known to equal at the end of the path.
func (p *path) evaluate(v *ssa.Value, depth int) {
	s := p.stepOf(v)
	switch {
	case p.values.IsBound(v):
	case s == nil && (p.facts.Simplest(v) != v || depth > 0 && !v.Type.IsBool()):
	case depth <= maxDepth && v.Op == ssa.OpPhi && s != nil:
		p.evaluate(v.Operand(s.in), depth+1)
		p.values.Bind(v, p.values.Lookup(v.Operand(s.in)))
	case depth <= maxDepth && v.Op != ssa.OpGEP && simplify.Takes(v) && v.NumOperands() <= maxOperands:
		for i := range v.NumOperands() {
			p.evaluate(v.Operand(i), depth+1)
		}
		p.values.Execute(v)
	}
}
