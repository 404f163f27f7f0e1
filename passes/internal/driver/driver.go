// Package driver takes a module from text to text through a [Pipeline], on the workers of a [Pool].
// It knows a function pass only as an edit.Pass, and a module pass by the interfaces of package program.
//
// A function depends only on callees that are done, and the results are gathered in the input's
// order, so the output never depends on the number of workers.
package driver

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

// Config says how to run a pipeline. Package passes documents the fields that its options share.
type Config struct {
	Pipeline *Pipeline
	Pool     *Pool
	Target   text.Target
	Only     func(function string) bool
	Exported func(name string) bool
	// CheckInput is called once the module is indexed. An error ends the run.
	CheckInput func(j *Job) error

	IgnoreOptnone, AllowIncomplete, Explain, VerifyEach bool
}

// Run runs a pipeline on the text of a module. An error is the context's, that of CheckInput, or an [*llirext.Error].
func Run(ctx context.Context, src *token.File, config Config) (*Result, error) {
	first, err := config.Pool.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer config.Pool.release(first)
	j := &Job{Config: config, first: first, started: time.Now()}
	err = guard(&llirext.Error{File: src.Name, Message: "internal error while indexing"}, func() error { return j.plan(ctx, src) })
	if err != nil {
		return nil, err
	}
	j.share(ctx, j.queue, (*worker).start)
	if j.across != nil && ctx.Err() == nil && j.firstFault.Load() == noFault {
		j.share(ctx, j.resolveBarrier(), (*worker).resume)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return j.result()
}

// Job is one call of [Run].
type Job struct {
	Config
	Module  *text.Module
	started time.Time
	// first is the worker that the job has from start to end.
	first *worker
	// tasks has the function definitions in the input's order, and queue those that are to be read, in the order that they are taken.
	tasks []task
	queue []*task
	// firstFault is the place in the source of the first function known to have failed. Those after it need not run.
	firstFault atomic.Int64
	// across is nil unless the pipeline crosses functions.
	across *across

	mu    sync.Mutex
	stats []Stats
}

const noFault = math.MaxInt64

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
func (j *Job) plan(ctx context.Context, src *token.File) (err error) {
	parse := j.Target.Parse
	if j.AllowIncomplete {
		parse = j.Target.ParseFragment
	}
	j.Module, err = parse(src)
	if err != nil {
		return err
	}
	j.tasks, j.stats = make([]task, len(j.Module.Funcs)), make([]Stats, len(j.Pipeline.Counted))
	j.firstFault.Store(noFault)
	for i, g := range j.Module.Funcs {
		t := &j.tasks[i]
		t.g, t.chosen = g, j.Only == nil || j.Only(g.Name)
		if t.chosen {
			j.queue = append(j.queue, t)
		}
	}
	if err := j.CheckInput(j); err != nil {
		return err
	}
	switch {
	case len(j.Pipeline.Steps) == 0:
		j.queue = nil
	case j.Pipeline.CrossesFunctions:
		return j.planAcross(ctx)
	default:
		largeFirst(j.queue)
	}
	return nil
}

// IsWarning reports whether an error only says that a function has a word that llopt does not know.
func (j *Job) IsWarning(err error) bool {
	fault, ok := errors.AsType[*llirext.Error](err)
	return ok && fault.Unknown && !j.Pipeline.Strict
}

func (j *Job) skips(g *ssa.Global) bool { return g.Attrs.Has(ssa.AttrOptNone) && !j.IgnoreOptnone }
