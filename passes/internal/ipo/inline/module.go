package inline

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Candidates is the module pass that goes with [Pass]. It offers each function to its callers,
// and lets an alwaysinline one go with its last call.
type Candidates struct{ program *program.Program }

var (
	_ program.Summarizer = (*Candidates)(nil)
	_ program.Pruner     = (*Candidates)(nil)
)

// Prepare gives the pass its program.
func (c *Candidates) Prepare(p *program.Program, _ program.Reader) { c.program = p }

// Summarize tells the callers whether they may inline a function, and at what cost.
func (c *Candidates) Summarize(f *ssa.Func, analyses program.Analyses, s *program.Summary, keep func() *ssa.Func) {
	if s.Inline == nil { // several passes may inline
		s.Inline = Summarize(c.program, f, analyses, keep)
	}
}

// MayDelete holds for an alwaysinline function.
func (*Candidates) MayDelete(g *ssa.Global) bool { return g.Attrs.Has(ssa.AttrAlwaysInline) }

// DropsBody never holds.
func (*Candidates) DropsBody(*ssa.Global) bool { return false }

// Cycles is the module pass that goes with a late [Pass].
type Cycles struct{ Candidates }

var _ program.Barrier = (*Cycles)(nil)

// Arrive holds the functions that lie on a cycle of calls.
func (c *Cycles) Arrive(f *ssa.Func, _ program.Analyses) bool {
	return c.program.Node(f.Global).Recursive
}

// Resolve does nothing: each call is weighed in its own function.
func (*Cycles) Resolve([]*ssa.Global) {}
