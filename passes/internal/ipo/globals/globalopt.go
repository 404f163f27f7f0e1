package globals

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Opt is globalopt, which makes a local variable a constant if nothing can write it.
type Opt struct{ constants []*ssa.Global }

var _ program.Finisher = (*Opt)(nil)

// Prepare marks the constants, so that every function pass sees them.
func (o *Opt) Prepare(p *program.Program, read program.Reader) {
	if !p.Whole {
		return
	}
	o.constants = FindConstants(p, p.InUse, p.Pinned, read)
	for _, g := range o.constants {
		g.Constant = true
	}
}

// Finish has those that stay written as constants.
func (o *Opt) Finish(c *text.Changes, live *program.Set, remark func(*ssa.Global, string)) {
	for _, g := range o.constants {
		if live.Has(g) {
			c.MadeConstant = append(c.MadeConstant, g)
			remark(g, "variable made a constant: nothing writes it")
		}
	}
}
