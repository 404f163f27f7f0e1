// Package passes optimizes LLVM assembly: it is llopt as a library.
//
// [Optimize] indexes a module, runs a [Pipeline] on its functions in parallel, and returns
// the input's text with the changed functions spliced in. A function depends only on callees that are done,
// and the results are gathered in the input's order, so the output never depends on the number of workers.
//
// The package keeps no global state and is safe for concurrent use. It never logs, exits or panics.
package passes

import (
	"context"
	"slices"

	"github.com/llopt/llopt/llirext/token"
	"github.com/llopt/llopt/passes/internal/driver"
)

// MaxInput is the size of the largest module that [Optimize] takes, in bytes.
const MaxInput int64 = token.MaxSource

// Optimize runs a pipeline on the text of a module. The result shares src's memory, so src must
// not change while it is in use. An error is the context's, or an [*llirext.Error]. Under
// the pass verify it may be several of those, joined as by [errors.Join].
func Optimize(ctx context.Context, src []byte, opts Options) (*Result, error) {
	if opts.Downgrade || opts.Pipeline.printsAST() {
		return optimizeForLLIR(ctx, src, opts)
	}
	target, err := opts.target()
	if err != nil {
		return nil, opts.fault(err)
	}
	pipeline, pool := opts.Pipeline, opts.Pool
	if pipeline == nil {
		if pipeline, err = ParsePipeline("default"); err != nil {
			return nil, err
		}
	}
	if opts.WholeProgram {
		if pipeline, err = pipeline.forWholeProgram(); err != nil {
			return nil, err
		}
	}
	file, err := token.NewFile(opts.name(), src)
	if err != nil {
		return nil, err
	}
	file.Origins = opts.origins
	if pool == nil {
		pool = NewPool(0)
	}
	input := inputCheck{verifies: pipeline.traits&verifies != 0, fromLLIR: opts.fromLLIR}
	out, err := driver.Run(ctx, file, driver.Config{
		Exported: opts.Export, Pipeline: &pipeline.plan, Pool: pool.workers, Only: opts.Only, Target: target,
		IgnoreOptnone: opts.IgnoreOptnone, AllowIncomplete: opts.AllowIncomplete, Explain: opts.Explain, VerifyEach: opts.VerifyEach,
		CheckInput: func(j *driver.Job) error { return input.run(ctx, j) },
	})
	if err != nil {
		return nil, err
	}
	r := &Result{
		Changed: out.Changed, Printed: out.Printed, Functions: out.Functions, Optnone: out.Optnone, pieces: out.Pieces,
		Warnings: appendRemarks(input.warnings, out.Warnings), Remarks: appendRemarks(nil, out.Remarks),
		Stats: make([]Stats, len(out.Stats)),
	}
	for i, row := range out.Stats {
		r.Stats[i] = Stats(row)
	}
	if opts.WholeProgram && pipeline.traits&inlines != 0 && !opts.IgnoreOptnone && r.Optnone < r.Functions {
		r.Warnings = append(r.Warnings, optnoneWarnings(out.Module)...)
	}
	if pipeline.hasLevel {
		r.Warnings = append(r.Warnings, coroutineWarning(out.Module, out.Pieces)...)
	}
	return r, nil
}

func appendRemarks(to []Remark, remarks []driver.Remark) []Remark {
	to = slices.Grow(to, len(remarks))
	for _, remark := range remarks {
		to = append(to, Remark(remark))
	}
	return to
}
