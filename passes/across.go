package passes

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/ipo/funcattrs"
	"github.com/llopt/llopt/passes/internal/ipo/globals"
	"github.com/llopt/llopt/passes/internal/ipo/inline"
	"github.com/llopt/llopt/passes/internal/ipo/ipsccp"
)

// This file is what a job does for a pipeline that crosses functions:
//
//	index ─ what is in use ─ early steps, callees first ─ what is still in use ─ late steps ─ delete the rest
//
// A function that may turn out to be unused, or that may learn from its callers, is put aside after the early steps.

// across is what a job knows about the module as a whole.
type across struct {
	*program.Program
	taskOf    []*task // by the global's index
	library   map[*ssa.Global]*ssa.Prototype
	pinned    []*ssa.Global
	constants []*ssa.Global
}

// progress is how far a function has come in a pipeline that crosses functions.
type progress struct {
	// awaited is set while other functions may wait for its summary. One that never is, nothing uses.
	awaited, inUse bool
	// aside is the function after the early steps, if the late ones are yet to run.
	aside *ssa.Func
	// names are the globals that it names, and sites its calls of local functions. Both are known once it has been read.
	names []*ssa.Global
	sites []ipsccp.Site
	read  bool
	// losesBody is set if it becomes a declaration.
	losesBody bool
}

func (j *job) planAcross(w *worker) {
	m := j.module
	a := &across{Program: program.New(m.Module), taskOf: make([]*task, len(m.Globals))}
	j.across, a.Whole = a, j.Only == nil
	a.pinned = slices.DeleteFunc(slices.Collect(m.NamedByMetadata()), func(g *ssa.Global) bool { return g.Index < 0 })
	var inUse []*ssa.Global
	for i := range j.tasks {
		t := &j.tasks[i]
		a.taskOf[t.g.Index] = t
		if t.chosen {
			inUse = append(inUse, t.g)
		}
	}
	if a.Whole {
		inUse = j.live().Members(m.Module)
	}
	a.Schedule(inUse, a.pinned)
	if j.Pipeline.traits&knowsLibrary != 0 {
		a.library = funcattrs.LibraryPrototypes(m.Module)
	}
	if j.Pipeline.traits&findsConstants != 0 && a.Whole {
		w.begin(j)
		a.constants = globals.FindConstants(a.Program, inUse, a.pinned, w.readQuietly)
		for _, g := range a.constants {
			g.Constant = true
		}
	}
	queue := make([]*task, len(a.Order))
	for i, g := range a.Order {
		queue[i] = a.taskOf[g.Index]
		queue[i].awaited, queue[i].inUse = true, true
	}
	// What is not in use is still read, so that deleting it cannot hide a fault.
	j.queue = append(queue, slices.DeleteFunc(j.queue, func(t *task) bool { return t.inUse })...)
}

// live returns the globals that are needed, by what is known of each function so far.
func (j *job) live() *globals.Set {
	a, traits := j.across, j.Pipeline.traits
	liveness := globals.Liveness{
		Module: a.Module, Pinned: a.pinned,
		MayGo: func(g *ssa.Global) bool {
			if g.Index >= 0 && a.taskOf[g.Index] != nil && a.taskOf[g.Index].err != nil {
				return false // it could not be read, so deleting it might hide a fault
			}
			return a.Whole && (traits&deletesUnused != 0 || traits&inlines != 0 && g.Attrs.Has(ssa.AttrAlwaysInline))
		},
		References: j.references,
	}
	return liveness.Live()
}

func (j *job) references(g *ssa.Global, visit func(*ssa.Global)) {
	if g.Index < 0 {
		return
	}
	if t := j.across.taskOf[g.Index]; t != nil && t.read {
		for _, named := range t.names {
			visit(named)
		}
		return
	}
	for _, ref := range j.across.Node(g).References {
		visit(ref.To)
	}
}

// prototypes returns what a function may know about its callees.
func (a *across) prototypes(caller *ssa.Global) func(*ssa.Global) *ssa.Prototype {
	return func(callee *ssa.Global) *ssa.Prototype {
		if !callee.Defined {
			return a.library[callee]
		}
		if s := a.Summary(caller, callee); s != nil {
			return &s.Prototype
		}
		return nil
	}
}

func (j *job) publish(t *task, s *program.Summary) {
	if t.awaited {
		t.awaited = false
		j.across.Publish(t.g, s)
	}
}

// summarize tells the callers about a function that has been through the early steps. It reports whether
// the late steps are to run now.
func (w *worker) summarize(t *task, f *ssa.Func) bool {
	j, a := w.job, w.job.across
	var kept *ssa.Func
	keep := func() *ssa.Func {
		if kept == nil {
			kept = w.cloner.Copy(f, nil)
		}
		return kept
	}
	s := &program.Summary{Prototype: f.Prototype, Result: ipsccp.ConstantResult(f), Dead: ipsccp.DeadParams(a.Program, f)}
	if j.Pipeline.traits&inlines != 0 {
		s.Inline = inline.Summarize(a.Program, f, keep)
	}
	j.publish(t, s)
	if !t.chosen {
		return false
	}
	movable := a.Whole && !f.HasAddressedBlocks()
	t.losesBody = movable && j.Pipeline.traits&deletesUnused != 0 && globals.LosesBody(t.g)
	if t.losesBody {
		t.read = true
		return false
	}
	t.noteNames(f)
	if j.Pipeline.late < len(j.Pipeline.steps) {
		t.sites = ipsccp.Sites(a.Program, f)
	}
	if movable && (t.g.Linkage.IsLocal() || t.g.Linkage.IsDiscardable() && kept != nil) {
		t.aside = keep()
	}
	return t.aside == nil
}

func (t *task) noteNames(f *ssa.Func) {
	t.names, t.read = t.names[:0], true
	f.Globals(func(g *ssa.Global) { t.names = append(t.names, g) })
}

// planLate returns the functions that were put aside and are still in use, and finds what their calls pass.
func (j *job) planLate() (queue []*task) {
	a, live := j.across, j.live()
	a.Complete = true
	var sites []ipsccp.Site
	unknown := map[*ssa.Global]bool{} // what a function names that could not be read
	for i := range j.tasks {
		t := &j.tasks[i]
		if !live.Has(t.g) {
			t.aside = nil
			continue
		}
		if !t.read {
			j.references(t.g, func(g *ssa.Global) { unknown[g] = true })
		}
		sites = append(sites, t.sites...)
		if t.aside != nil {
			queue = append(queue, t)
		}
	}
	ipsccp.FindConstantArgs(a.Program, sites, func(g *ssa.Global) bool {
		f := a.taskOf[g.Index].aside
		return f != nil && !unknown[g] && ipsccp.CanTakeConstants(f)
	})
	largeFirst(queue)
	return queue
}

// finishAcross adds the changes to the module's globals, and returns the remarks on them.
func (j *job) finishAcross(c *text.Changes) (remarks []Remark) {
	a, live := j.across, j.live()
	remark := func(g *ssa.Global, message string) {
		if j.Explain {
			remarks = append(remarks, Remark{j.module.Line(g.Offset()), g.Name, message})
		}
	}
	for _, g := range a.Module.Globals {
		switch t := a.taskOf[g.Index]; {
		case !live.Has(g):
			c.Deleted = append(c.Deleted, g)
			remark(g, "definition removed: nothing needs it")
		case t != nil && t.losesBody:
			c.Undefined = append(c.Undefined, g)
			remark(g, "body removed: it is available elsewhere")
		}
	}
	for _, g := range a.constants {
		if live.Has(g) {
			c.MadeConstant = append(c.MadeConstant, g)
			remark(g, "variable made a constant: nothing writes it")
		}
	}
	c.Sweep = a.Whole && j.Pipeline.traits&deletesUnused != 0
	c.Edits = slices.DeleteFunc(c.Edits, func(e *text.Edit) bool { return e == nil || !live.Has(e.Global()) })
	c.Declared = slices.DeleteFunc(c.Declared, func(g *ssa.Global) bool { return !live.Has(g) && g.Name != "llvm.dbg.value" })
	return remarks
}
