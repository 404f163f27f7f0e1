// Package passes optimizes LLVM assembly: it is llopt as a library.
//
// [Optimize] indexes a module, runs a [Pipeline] on its functions in parallel, and returns
// the input's text with the changed functions spliced in. The functions are independent, and
// their results are gathered in the input's order, so the output never depends on the number of workers.
//
// The package keeps no global state and is safe for concurrent use. It never logs, exits or panics.
package passes

import (
	"cmp"
	"context"
	"errors"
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
// not change while it is in use. An error is the context's, or an [*llirext.Error].
func Optimize(ctx context.Context, src []byte, opts Options) (*Result, error) {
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
	if err := j.index(src); err != nil {
		j.Pool.release(w)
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
	// tasks has the chosen functions in the input's order, and queue their indexes in the order that they are taken.
	tasks []task
	queue []int32
	next  atomic.Int64
	// firstFault is the index of the first task known to have failed. Those after it need not run.
	firstFault atomic.Int64

	mu    sync.Mutex
	stats []Stats
}

// task is one function and what became of it.
type task struct {
	g       *ssa.Global
	edit    *text.Edit
	err     error
	printed string
	remarks []Remark
}

func (j *job) index(src []byte) error {
	return guard(&llirext.Error{File: j.Name, Message: "internal error while indexing"}, func() (err error) {
		if j.module, err = llirext.Parse(j.Name, src); err != nil {
			return err
		}
		j.tasks = make([]task, 0, len(j.module.Funcs))
		for _, g := range j.module.Funcs {
			if j.Only == nil || j.Only(g.Name) {
				j.queue, j.tasks = append(j.queue, int32(len(j.tasks))), append(j.tasks, task{g: g})
			}
		}
		// The large ones go first, so that none is left to run alone at the end.
		const large = 1 << 14
		slices.SortStableFunc(j.queue, func(a, b int32) int { return j.tasks[b].g.TextSize()/large - j.tasks[a].g.TextSize()/large })
		j.firstFault.Store(int64(len(j.tasks)))
		j.stats = make([]Stats, len(j.Pipeline.rows))
		return nil
	})
}

// run does the tasks with one worker, which it releases, and with as many more as the pool can spare.
func (j *job) run(ctx context.Context, first *worker) {
	const leastForHelper = 1 << 15 // bytes of text; below that a second worker costs more than it does
	waiting, stop := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	for range min(cap(j.Pool.idle)-1, len(j.tasks)-1, len(j.module.Source())/leastForHelper) {
		helpers.Go(func() {
			if w, err := j.Pool.acquire(waiting); err == nil {
				j.drain(ctx, w)
			}
		})
	}
	j.drain(ctx, first)
	stop()
	helpers.Wait()
}

func (j *job) drain(ctx context.Context, w *worker) {
	w.begin(j)
	for ctx.Err() == nil {
		next := j.next.Add(1) - 1
		if next >= int64(len(j.queue)) {
			break
		}
		i := int64(j.queue[next])
		if i > j.firstFault.Load() {
			continue
		}
		t := &j.tasks[i]
		if w.do(ctx, t); t.err != nil && !j.isWarning(t.err) {
			for first := j.firstFault.Load(); i < first && !j.firstFault.CompareAndSwap(first, i); {
				first = j.firstFault.Load()
			}
		}
	}
	j.mu.Lock()
	for i := range j.stats {
		j.stats[i].Add(w.stats[i])
	}
	j.mu.Unlock()
	if w.broken {
		w = nil
	}
	j.Pool.release(w)
}

// isWarning reports whether an error only says that a function has a word that llopt does not know.
func (j *job) isWarning(err error) bool {
	var fault *llirext.Error
	return errors.As(err, &fault) && fault.Unknown && !j.Pipeline.strict
}

func (j *job) skips(g *ssa.Global) bool { return g.Attrs.Has(ssa.AttrOptNone) && !j.IgnoreOptnone }

func (j *job) result() (*Result, error) {
	r := &Result{Functions: len(j.tasks), Stats: j.stats}
	for i, name := range j.Pipeline.rows {
		r.Stats[i].Pass = name
	}
	edits := make([]*text.Edit, len(j.tasks))
	for i, t := range j.tasks {
		var fault *llirext.Error
		if errors.As(t.err, &fault) && j.isWarning(fault) {
			r.Warnings = append(r.Warnings, Remark{fault.Line, t.g.Name, fault.Message + "; the function is copied unchanged"})
		} else if t.err != nil {
			return nil, t.err
		}
		if j.skips(t.g) && len(j.Pipeline.rows) > 0 {
			r.Optnone++
		}
		edits[i], r.Changed = t.edit, r.Changed || t.edit != nil
		r.Printed, r.Remarks = append(r.Printed, t.printed...), append(r.Remarks, t.remarks...)
	}
	err := guard(&llirext.Error{File: j.Name, Message: "internal error while splicing"}, func() error {
		r.pieces = j.module.Assemble(text.Changes{Edits: edits, Declared: j.module.Declared()})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}
