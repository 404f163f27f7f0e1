package jumpthreading

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/numbering"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// maxSteps bounds the blocks of a path.
const maxSteps = 3

// path is some blocks that lead to a branch, and what is known to a run that takes them. It is a [simplify.Env].
// None of them is a header, so each value that they compute has one meaning along it.
type path struct {
	// steps start at the branch and go backwards.
	steps []step

	f       *ssa.Func
	dom     *cfg.Tree
	facts   numbering.Numbering
	learned bool
	simp    simplify.Simplifier
	expr    simplify.Expr
	args    [maxDepth + 1][3]*ssa.Value // by depth
	// known has the instructions of the path that have been worked out.
	known []translation
	// open has the blocks before the path whose phis the condition depends on.
	open []*ssa.Block
}

// step is a block that is entered by Preds[in] and left by Succs[way].
type step struct {
	block   *ssa.Block
	in, way int
}

type translation struct{ from, to *ssa.Value }

func (p *path) reset(f *ssa.Func, dom *cfg.Tree) {
	p.f, p.dom, p.learned = f, dom, false
	p.simp.Reset(f, p)
}

// decide returns the index of the edge that the branch takes at the end of the path, if that is known.
func (p *path) decide() (taken int, decided bool) {
	first, last := p.steps[len(p.steps)-1], p.steps[0].block
	p.known, p.open = p.known[:0], p.open[:0]
	if len(first.block.Preds) == 1 { // nothing holds on the edge that does not hold in the block
		p.findOpen(last.Term().Operand(0), 0)
		return 0, false
	}
	if !p.learned {
		p.facts.LearnBranches(p.f, p.dom)
		p.learned = true
	}
	mark := p.facts.EnterEdge(first.block, first.in)
	out := last.Taken(p.evaluate(last.Term().Operand(0), 0))
	p.facts.LeaveEdge(mark)
	if out.Block == nil {
		p.findOpen(last.Term().Operand(0), 0)
		return 0, false
	}
	return int(out.Block.Preds[out.Index].Index), true
}

// maxDepth bounds the operations between a branch and what decides it.
const maxDepth = 5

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
	case v.Op.IsPure() && v.NumOperands() <= 3:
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

// evaluate returns the simplest value that v is known to equal at the end of the path.
func (p *path) evaluate(v *ssa.Value, depth int) *ssa.Value {
	s := p.stepOf(v)
	if s == nil {
		if x := p.facts.Value(v); x != v || depth > 0 && !v.Type.IsBool() {
			return x
		}
	}
	if x := p.translated(v); x != nil {
		return x
	}
	x := v
	switch {
	case depth > maxDepth:
	case v.Op == ssa.OpPhi && s != nil:
		x = p.evaluate(v.Operand(s.in), depth+1)
	case v.Op != ssa.OpFreeze && v.Op != ssa.OpGEP && loops.CanFold(v) && v.NumOperands() <= 3: // a copy may freeze to another value
		args := p.args[depth][:v.NumOperands()]
		for i := range args {
			args[i] = p.evaluate(v.Operand(i), depth+1)
		}
		p.expr = simplify.Like(v, args)
		if simpler := p.simp.Simplify(&p.expr); simpler != nil {
			x = p.Value(simpler)
		}
	}
	p.known = append(p.known, translation{v, x})
	return x
}

func (p *path) translated(v *ssa.Value) *ssa.Value {
	for _, t := range p.known {
		if t.from == v {
			return t.to
		}
	}
	return nil
}

// Value is for the simplifier, which looks into operands that have been evaluated.
func (p *path) Value(v *ssa.Value) *ssa.Value {
	if x := p.translated(v); x != nil {
		return x
	}
	return p.facts.Value(v)
}

// Flags is for the simplifier.
func (p *path) Flags(v *ssa.Value) ssa.Flags { return v.Flags }

// Relations is for the simplifier.
func (p *path) Relations(v *ssa.Value, to []simplify.Relation) []simplify.Relation {
	return p.facts.Relations(v, to)
}
