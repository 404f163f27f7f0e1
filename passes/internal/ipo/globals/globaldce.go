// Package globals holds the passes that work on a module's globals: internalize, globalopt and globaldce.
package globals

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// DCE is globaldce, which deletes the definitions that are not [program.Program.Live], and
// the metadata and attribute groups that nothing names then.
type DCE struct{ program *program.Program }

var (
	_ program.Pruner   = (*DCE)(nil)
	_ program.Finisher = (*DCE)(nil)
)

// Prepare gives the pass its program.
func (d *DCE) Prepare(p *program.Program, _ program.Reader) { d.program = p }

// MayDelete lets any definition go.
func (*DCE) MayDelete(*ssa.Global) bool { return true }

// DropsBody holds for an available_externally function, whose body is there only to be inlined.
func (*DCE) DropsBody(g *ssa.Global) bool { return g.Linkage == ssa.LinkageAvailableExternally }

// Finish asks for the sweep of metadata and attribute groups.
func (d *DCE) Finish(c *text.Changes, _ *program.Set, _ func(*ssa.Global, string)) {
	c.Sweep = d.program.Whole
}
