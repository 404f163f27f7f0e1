package passes

import (
	"cmp"
	"context"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/graft"
)

// OptimizeModule is [Optimize] for a module of llir's. It leaves m as it is. The result's text
// has typed pointers, as m has. Lines in errors and remarks are those of m.String().
func OptimizeModule(ctx context.Context, m *ir.Module, opts Options) (*Result, error) {
	text, err := graft.Print(m)
	if err != nil {
		return nil, opts.fault(err)
	}
	return Optimize(ctx, []byte(text), opts)
}

// OptimizeInPlace runs a pipeline on a module of llir's, and changes that module.
//
// Pointers to m and to its functions, parameters, globals, named types and metadata stay good,
// unless a pass deletes the thing as unused. A function whose body does not change keeps every
// block and instruction. One that changes gets new instructions, and keeps the blocks that have
// a name. After an error, m is as it was.
func OptimizeInPlace(ctx context.Context, m *ir.Module, opts Options) (*Result, error) {
	edit, err := graft.Begin(m)
	if err != nil {
		return nil, opts.fault(err)
	}
	result, err := Optimize(ctx, []byte(edit.Text), opts)
	if err != nil || !result.Changed {
		return result, err
	}
	text := result.Text()
	parsed, err := asm.ParseBytes(opts.Name, text)
	if err != nil {
		return nil, opts.fault(err)
	}
	edit.Apply(string(text), parsed)
	return result, nil
}

// fault names the input in an error that has no place.
func (o Options) fault(err error) error {
	return &llirext.Error{File: cmp.Or(o.Name, "<input>"), Message: err.Error()}
}
