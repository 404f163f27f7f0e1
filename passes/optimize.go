// Package passes optimizes LLVM assembly: it is llopt as a library.
//
// [Optimize] indexes a module, runs a [Pipeline] on its functions in parallel, and returns
// the input's text with the changed functions spliced in. A function depends only on callees that are done,
// and the results are gathered in the input's order, so the output never depends on the number of workers.
//
// The package keeps no global state and is safe for concurrent use. It never logs, exits or panics.
package passes

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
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
	j := &job{Options: opts}
	j.Name = cmp.Or(j.Name, "<input>")
	if j.Pipeline == nil {
		var err error
		if j.Pipeline, err = ParsePipeline("default"); err != nil {
			return nil, err
		}
	}
	if j.Pool == nil {
		j.Pool = NewPool(0)
	}
	w, err := j.Pool.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer j.Pool.release(w)
	if err := j.plan(ctx, w, src); err != nil {
		return nil, err
	}
	j.run(ctx, w)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return j.result()
}

// job is one call of [Optimize].
type job struct {
	Options
	module *text.Module
	// tasks has the function definitions in the input's order, and queue those that are to be read, in the order that they are taken.
	tasks []task
	queue []*task
	// firstFault is the place in the source of the first function known to have failed. Those after it need not run.
	firstFault atomic.Int64
	// across is nil unless the pipeline crosses functions.
	across *across
	// warnings are those of the verifier.
	warnings []Remark

	mu    sync.Mutex
	stats []Stats
}

// task is one function and what became of it.
type task struct {
	g *ssa.Global
	// chosen is set if the function's changes go into the output. Another is optimized only for its callers' sake.
	chosen  bool
	edit    *text.Edit
	err     error
	printed string
	remarks []Remark
	progress
}

// plan indexes the module, and decides what to do in which order.
func (j *job) plan(ctx context.Context, w *worker, src []byte) error {
	return guard(&llirext.Error{File: j.Name, Message: "internal error while indexing"}, func() (err error) {
		parse := text.Parse
		if j.AllowIncomplete {
			parse = text.ParseFragment
		}
		j.module, err = parse(j.Name, src)
		if err != nil {
			return err
		}
		j.tasks, j.stats = make([]task, len(j.module.Funcs)), make([]Stats, len(j.Pipeline.rows))
		j.firstFault.Store(math.MaxInt64)
		for i, g := range j.module.Funcs {
			t := &j.tasks[i]
			t.g, t.chosen = g, j.Only == nil || j.Only(g.Name)
			if t.chosen {
				j.queue = append(j.queue, t)
			}
		}
		if err := j.checkInput(ctx, w); err != nil {
			return err
		}
		switch {
		case j.Pipeline.onlyVerifies():
			j.queue = nil
		case j.Pipeline.CrossesFunctions():
			j.planAcross(w)
		default:
			largeFirst(j.queue)
		}
		return nil
	})
}

// largeFirst orders tasks that are independent, so that no large one is left to run alone at the end.
func largeFirst(queue []*task) {
	const large = 1 << 14
	slices.SortStableFunc(queue, func(a, b *task) int { return b.g.TextSize()/large - a.g.TextSize()/large })
}

// isWarning reports whether an error only says that a function has a word that llopt does not know.
func (j *job) isWarning(err error) bool {
	var fault *llirext.Error
	return errors.As(err, &fault) && fault.Unknown && j.Pipeline.traits&verifies == 0
}

func (j *job) skips(g *ssa.Global) bool { return g.Attrs.Has(ssa.AttrOptNone) && !j.IgnoreOptnone }

func (j *job) result() (*Result, error) {
	r := &Result{Stats: j.stats, Warnings: j.warnings}
	for i, name := range j.Pipeline.rows {
		r.Stats[i].Pass = name
	}
	var changes text.Changes
	for i := range j.tasks {
		t := &j.tasks[i]
		if !t.chosen {
			continue
		}
		var fault *llirext.Error
		if errors.As(t.err, &fault) && j.isWarning(fault) {
			r.Warnings = append(r.Warnings, Remark{fault.Line, t.g.Name, fault.Message + "; the function is copied unchanged"})
		} else if t.err != nil {
			return nil, t.err
		}
		r.Functions++
		if j.skips(t.g) && len(j.Pipeline.rows) > 0 {
			r.Optnone++
		}
		changes.Edits = append(changes.Edits, t.edit)
		r.Printed, r.Remarks = append(r.Printed, t.printed...), append(r.Remarks, t.remarks...)
	}
	err := guard(&llirext.Error{File: j.Name, Message: "internal error while splicing"}, func() error {
		changes.Declared = j.module.Declared()
		if j.across != nil {
			r.Remarks = append(r.Remarks, j.finishAcross(&changes)...)
		}
		r.Changed, r.pieces = changes.Any() || j.module.WasCompleted, j.module.Assemble(changes)
		r.Warnings = append(r.Warnings, j.coroutineWarning(r.pieces)...)
		return j.checkDeleted(changes.Deleted)
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}
