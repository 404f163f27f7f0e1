package x86check

import (
	"context"

	"github.com/llopt/llopt/llirext/link"
	"github.com/llopt/llopt/passes"
)

// OptimizeProgram measures modules as one program: linked, and then as [passes.OptimizeProgram] makes it.
// The other arguments are those of [Optimize]. A library names its entry points by how.Export.
func OptimizeProgram(ctx context.Context, inputs []File, how passes.Options, opts Options) (*Report, error) {
	modules := make([]link.Input, len(inputs))
	for i, input := range inputs {
		modules[i] = link.Input(input)
	}
	// As the optimizer links them, so that both sides rename the same local functions alike.
	linked, err := link.Texts(ctx, modules, link.Options{Keep: how.Export, WholeProgram: true, Workers: opts.Workers})
	if err != nil {
		return nil, err
	}
	s, err := open(ctx, File{Name: link.Name, Text: []byte(linked.Text)}, opts)
	if err != nil {
		return nil, err
	}
	s.modules, how.WholeProgram = modules, true
	return s.compare(ctx, s.optimized(how, opts.Only))
}
