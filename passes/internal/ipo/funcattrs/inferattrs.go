package funcattrs

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// InferAttrs is the module pass that lets the others know the C library by name.
type InferAttrs struct{}

// Prepare gives the program the prototypes of the library functions that it declares. They hold in
// any function that is not marked "no-builtins".
func (InferAttrs) Prepare(p *program.Program, _ program.Reader) {
	p.Library = map[*ssa.Global]*ssa.Prototype{}
	for _, g := range p.Module.Globals {
		if prototype := g.LibraryPrototype(); prototype != nil {
			p.Library[g] = prototype
		}
	}
}
