package driver

import (
	"context"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// This file is what a job does for a pipeline that crosses functions, and where it calls the module passes:
//
//	Restate ─ what is in use ─ Prepare ─ early steps, callees first ─ what is still in use ─ Resolve ─ late steps ─ delete the rest ─ Finish
//	                                     then Summarize and Arrive                                     then Inspect
//
// A function that may turn out to be unused, or that may learn from the others, is held after the early steps.

// across is what a job knows about the module as a whole.
type across struct {
	*program.Program
	modulePasses
	tasks []*task // by the global's index
	added map[*ssa.Global]*task
}

// taskOf returns that of a function definition, or nil.
func (a *across) taskOf(g *ssa.Global) *task {
	if g.Index < 0 {
		return a.added[g]
	}
	return a.tasks[g.Index]
}

// progress is how far a function has come in a pipeline that crosses functions.
type progress struct {
	// awaited is set while other functions may wait for its summary. One that never is, nothing uses.
	awaited, inUse bool

	// names are the globals that its new body names. They are known once read is set.
	names []*ssa.Global
	read  bool
	// losesBody is set if it becomes a declaration.
	losesBody bool
}

// planAcross finds what is in use, prepares the module passes, and puts callees first in the queue.
func (j *Job) planAcross(ctx context.Context) error {
	m := j.Module
	a := &across{program.New(m.Module), newModulePasses(j.Pipeline), make([]*task, len(m.Globals)), map[*ssa.Global]*task{}}
	j.across, a.Whole, a.Small, a.Exported = a, j.Only == nil, j.Pipeline.Small, j.Exported
	a.Pinned = slices.DeleteFunc(slices.Collect(m.NamedByMetadata()), func(g *ssa.Global) bool { return g.Index < 0 })
	for _, pass := range a.restaters {
		if err := pass.Restate(a.Program, m); err != nil {
			return err
		}
	}
	for i := range j.tasks {
		t := &j.tasks[i]
		a.tasks[t.g.Index] = t
		if t.chosen {
			a.InUse = append(a.InUse, t.g)
		}
	}
	if a.Whole {
		a.InUse = a.live().Members(m.Module)
	}
	a.Schedule()
	for _, pass := range a.all {
		pass.Prepare(a.Program, func(functions []*ssa.Global, visit func(*ssa.Global, *ssa.Func)) { j.readEach(ctx, functions, visit) })
	}
	queue := make([]*task, len(a.Order))
	for i, g := range a.Order {
		queue[i] = a.taskOf(g)
		queue[i].awaited, queue[i].inUse = true, true
	}
	// What is not in use is still read, so that deleting it cannot hide a fault.
	j.queue = append(queue, slices.DeleteFunc(j.queue, func(t *task) bool { return t.inUse })...)
	return nil
}

// live returns the globals that are needed, by what is known of each function so far.
func (a *across) live() *program.Set { return a.Live(a.mayGo, a.references) }

func (a *across) mayGo(g *ssa.Global) bool {
	if t := a.taskOf(g); t != nil && t.err != nil {
		return false // it could not be read, so deleting it might hide a fault
	}
	return a.Whole && a.mayDelete(g)
}

func (a *across) references(g *ssa.Global, visit func(*ssa.Global)) {
	if t := a.taskOf(g); t != nil && t.read {
		for _, named := range t.names {
			visit(named)
		}
	} else if g.Index >= 0 {
		for _, ref := range a.Node(g).References {
			visit(ref.To)
		}
	}
}

func (j *Job) publish(t *task, s *program.Summary) {
	if t.awaited {
		t.awaited = false
		j.across.Publish(t.g, s)
	}
}

// summarize tells the callers and the barriers about a function that has been through the early steps.
// It reports whether the late steps are to run now.
func (w *worker) summarize(t *task, f *ssa.Func) bool {
	a := w.job.across
	var kept *ssa.Func
	keep := func() *ssa.Func {
		if kept == nil {
			kept = w.cloner.Copy(f, nil)
		}
		return kept
	}
	w.ed.Refresh()
	s := &program.Summary{Prototype: f.Prototype}
	for _, pass := range a.summarizers {
		pass.Summarize(f, &w.ed, s, keep)
	}
	w.job.publish(t, s)
	if !t.chosen {
		return false
	}
	movable := a.Whole && !f.HasAddressedBlocks()
	if movable && a.dropsBody(t.g) {
		t.losesBody, t.read = true, true
		return false
	}
	t.noteNames(f)
	hold := t.g.Linkage.IsLocal() || t.g.Linkage.IsDiscardable() && kept != nil
	if len(a.barriers) > 0 {
		a.NoteSites(f)
	}
	for _, pass := range a.barriers {
		hold = pass.Arrive(f, &w.ed) || hold
	}
	if !hold || !movable || w.job.skips(t.g) || t.g.Attrs.Has(ssa.AttrNaked) {
		return true
	}
	a.Node(t.g).Held = keep()
	return false
}

func (t *task) noteNames(f *ssa.Func) {
	t.names, t.read = t.names[:0], true
	f.Globals(func(g *ssa.Global) { t.names = append(t.names, g) })
}

// resolveBarrier ends the early steps, and returns the functions that were held and are still in use, and those that are new.
func (j *Job) resolveBarrier() (queue []*task) {
	a := j.across
	a.Complete = true
	live := a.live()
	for i := range j.tasks {
		t := &j.tasks[i]
		n := a.Node(t.g)
		n.Opaque = !t.read
		if !live.Has(t.g) {
			n.Held = nil
		} else if n.Held != nil {
			queue = append(queue, t)
		}
	}
	for _, pass := range a.barriers {
		pass.Resolve(live.Members(a.Module))
	}
	for _, g := range a.Added {
		a.added[g] = &task{g: g, chosen: true}
		queue = append(queue, a.added[g])
	}
	largeFirst(queue)
	return queue
}

// finishAcross adds the changes to the module's globals, and returns the remarks on them.
func (j *Job) finishAcross(c *text.Changes) (remarks []Remark) {
	a := j.across
	live := a.live()
	remark := func(g *ssa.Global, message string) {
		if j.Explain {
			remarks = append(remarks, RemarkAt(j.Module, g.Offset(), g, message))
		}
	}
	for _, g := range a.Module.Globals {
		switch t := a.taskOf(g); {
		case !live.Has(g):
			c.Deleted = append(c.Deleted, g)
			if g.Defined {
				remark(g, "definition removed: nothing needs it")
			}
		case t != nil && t.losesBody:
			c.Undefined = append(c.Undefined, g)
			remark(g, "body removed: it is available elsewhere")
		case g.Restated:
			c.Restated = append(c.Restated, g)
		}
	}
	c.Edits = slices.DeleteFunc(c.Edits, func(e *text.Edit) bool { return e == nil || !live.Has(e.Global()) })
	c.Declared = slices.DeleteFunc(c.Declared, func(g *ssa.Global) bool { return !live.Has(g) && g.Name != "llvm.dbg.value" })
	for _, pass := range a.finishers {
		pass.Finish(c, live, remark)
	}
	return remarks
}
