package driver

import (
	"cmp"
	"context"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// IsChosen reports whether a global is to be processed. Under [Config.Only], only function definitions are.
func (j *Job) IsChosen(g *ssa.Global) bool {
	if j.Only == nil {
		return true
	}
	i, found := slices.BinarySearchFunc(j.Module.Funcs, g, func(a, b *ssa.Global) int { return cmp.Compare(a.Index, b.Index) })
	return found && j.tasks[i].chosen
}

// CheckEach has the workers check some globals, and returns the faults by the global's index.
// A function definition is read and verified first. For any other global, check gets no body.
func (j *Job) CheckEach(ctx context.Context, globals []*ssa.Global, check func(g *ssa.Global, body *ssa.Func) error) []error {
	queue := make([]*task, len(globals))
	for i, g := range globals {
		queue[i] = &task{g: g, chosen: true}
	}
	checkOne := func(w *worker, g *ssa.Global) error {
		if g.Kind != ssa.GlobalFunction || !g.Defined {
			return check(g, nil)
		}
		f, err := w.open(g)
		if err != nil {
			return err
		}
		defer f.Release()
		return check(g, f)
	}
	faults := make([]error, len(j.Module.Globals))
	j.share(ctx, queue, func(w *worker, _ context.Context, t *task) error {
		faults[t.g.Index] = checkOne(w, t.g)
		return nil // a task that fails would stop those after it
	})
	for _, t := range queue {
		faults[t.g.Index] = cmp.Or(t.err, faults[t.g.Index])
	}
	return faults
}

// readEach is the [program.Reader] of a job. Each function's own task reports why it cannot be read.
func (j *Job) readEach(ctx context.Context, functions []*ssa.Global, visit func(g *ssa.Global, body *ssa.Func)) {
	visited := make([]bool, len(j.Module.Globals))
	j.CheckEach(ctx, functions, func(g *ssa.Global, body *ssa.Func) error {
		visit(g, body)
		visited[g.Index] = true
		return nil
	})
	for _, g := range functions {
		if !visited[g.Index] {
			visit(g, nil)
		}
	}
}
