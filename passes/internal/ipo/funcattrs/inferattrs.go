package funcattrs

import "github.com/llopt/llopt/passes/internal/analysis/program"

// InferAttrs is the module pass that lets the others know the C library by name.
type InferAttrs struct{}

// Prepare gives the program the prototypes of the library functions that it declares.
func (InferAttrs) Prepare(p *program.Program, _ program.Reader) {
	p.Library = LibraryPrototypes(p.Module)
}
