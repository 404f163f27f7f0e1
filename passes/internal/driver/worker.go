package driver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/verify"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// worker takes one function at a time from text to text. Its memory serves each in turn.
type worker struct {
	job    *Job
	reader *text.Reader
	ed     edit.Editor
	cloner ssa.Cloner
	// pipeline is the one that the instances were made for.
	pipeline  *Pipeline
	instances []instance
	stats     []Stats
	// lapEnd is how long the job had run at the last [worker.lap].
	lapEnd time.Duration
	// broken is set after an internal fault, which may have left any state behind.
	broken bool
}

// instance is a worker's own pass, and what the function at hand was like when that last ran.
type instance struct {
	pass           edit.Pass
	edits, changes int
	// introduced is set once the pass has the program of the job at hand.
	introduced bool
}

func (w *worker) begin(j *Job) {
	w.stats = slab.Zeroed(w.stats, len(j.stats))
	if w.job == j {
		return
	}
	w.job, w.reader = j, j.Module.NewReader(w.reader)
	w.ed.Explain, w.ed.Check, w.ed.Small = j.Explain, j.VerifyEach, j.Pipeline.Small
	if w.pipeline != j.Pipeline {
		w.pipeline, w.instances = j.Pipeline, make([]instance, len(j.Pipeline.Steps))
	}
	for i := range w.instances {
		w.instances[i].introduced = false
	}
}

// ready makes a step's pass if need be, and gives the job's program to one that looks across functions.
func (w *worker) ready(s *Step) *instance {
	own := &w.instances[s.Instance]
	if own.pass == nil {
		own.pass = s.NewPass()
	}
	if !own.introduced {
		if user, ok := own.pass.(program.User); ok {
			user.Use(w.job.across.Program)
		}
		own.introduced = true
	}
	return own
}

// guard runs do, and turns a panic into a fault, with the cause added to its message.
func guard(fault *llirext.Error, do func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			fault.Message += fmt.Sprintf(": %v", r)
			err = fault
		}
	}()
	return do()
}

// open reads and verifies a function, and turns the editor to it. The caller releases it.
func (w *worker) open(g *ssa.Global) (*ssa.Func, error) {
	f, err := w.reader.Read(g)
	if err != nil {
		return nil, err
	}
	w.ed.Start(f)
	if err := verify.Func(f, w.ed.Dom()); err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

// start reads a function and optimizes it, to the end or until it is held.
func (w *worker) start(ctx context.Context, t *task) error {
	f, err := w.open(t.g)
	if err != nil {
		return err
	}
	defer f.Release()
	pipeline, a := w.job.Pipeline, w.job.across
	if a != nil && !t.inUse {
		return nil
	}
	if w.job.IgnoreOptnone && len(pipeline.Counted) > 0 {
		dropOptnone(f)
	}
	if a != nil {
		f.MayDeclare, f.Prototypes = true, a.Prototypes(t.g)
		w.ed.DescribeCalls()
	}
	if err := w.runSteps(ctx, t, pipeline.Steps[:pipeline.Late]); err != nil {
		return err
	}
	if a != nil && !w.summarize(t, f) {
		w.collectRemarks(t)
		return nil
	}
	return w.finish(ctx, t)
}

// dropOptnone lets the passes, and later llc, treat a function like any other. Its noinline goes too, since optnone demands that word.
func dropOptnone(f *ssa.Func) {
	if !f.Attrs.Has(ssa.AttrOptNone) || f.Attrs.Has(ssa.AttrNaked) {
		return
	}
	attrs := f.Written
	attrs.Func = attrs.Func.Without(func(a ssa.Attribute) bool { return a.Set()&(ssa.AttrOptNone|ssa.AttrNoInline) != 0 })
	f.SetAttributes(attrs)
}

// resume takes up a function that was held.
func (w *worker) resume(ctx context.Context, t *task) error {
	f := w.cloner.Copy(w.job.across.Node(t.g).Held, &w.reader.Pool)
	defer f.Release()
	w.ed.Start(f)
	w.ed.DescribeCalls()
	return w.finish(ctx, t)
}

// finish runs the late steps, and writes the function.
func (w *worker) finish(ctx context.Context, t *task) error {
	pipeline := w.job.Pipeline
	if err := w.runSteps(ctx, t, pipeline.Steps[pipeline.Late:]); err != nil {
		return err
	}
	w.collectRemarks(t)
	t.edit = text.Splice(w.ed.Func)
	if a := w.job.across; a != nil {
		t.noteNames(w.ed.Func)
		for _, pass := range a.inspectors {
			pass.Inspect(w.ed.Func)
		}
	}
	return nil
}

func (w *worker) runSteps(ctx context.Context, t *task, steps []Step) error {
	for i := range w.instances {
		w.instances[i].edits, w.instances[i].changes = -1, w.ed.Changes()
	}
	w.lap()
	for i := range steps {
		switch s := &steps[i]; {
		case ctx.Err() != nil:
			return ctx.Err()
		case s.Inspect != nil:
			t.printed += s.Inspect(&w.ed)
			w.lap()
		case s.NewPass != nil && w.isDue(t, s):
			w.transform(t, s)
		}
	}
	return nil
}

func (w *worker) isDue(t *task, s *Step) bool {
	last := &w.instances[s.Instance]
	switch {
	case t.g.Attrs.Has(ssa.AttrNaked):
		return false
	case w.job.skips(t.g):
		return s.Required && last.edits < 0
	case s.When == IfChanged:
		return w.ed.Edits.All != last.edits
	case s.When == IfChangedEnough:
		return w.ed.ChangedEnough(last.changes)
	}
	return true
}

// transform runs one pass and counts what it did.
func (w *worker) transform(t *task, s *Step) {
	ed, own := &w.ed, w.ready(s)
	ed.StartCount()
	ed.Hoisted, ed.Split = 0, 0
	ed.Refresh()
	own.pass.Run(ed)
	own.edits, own.changes = ed.Edits.All, ed.Changes()
	if ed.Check {
		if err := ed.Verify(); err != nil {
			panic(fmt.Sprintf("after %s: %v", s.Name, err))
		}
	}
	elapsed := w.lap()
	if t.chosen {
		w.stats[s.Row].Add(Stats{
			Removed: ed.Edits.Removed, Inserted: ed.Edits.Inserted, LoadsRemoved: ed.Edits.LoadsRemoved,
			Hoisted: ed.Hoisted, Split: ed.Split, Time: elapsed,
		})
	}
}

// lap returns the time since it was last called. It reads the clock once, which matters beside a pass on a tiny function.
func (w *worker) lap() time.Duration {
	start := w.lapEnd
	w.lapEnd = time.Since(w.job.started)
	return w.lapEnd - start
}

// collectRemarks adds those of the function at hand to its task's, by line.
func (w *worker) collectRemarks(t *task) {
	for _, r := range w.ed.Remarks() {
		t.remarks = append(t.remarks, RemarkAt(w.job.Module, r.Offset, t.g, r.Message))
	}
	slices.SortStableFunc(t.remarks, func(a, b Remark) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
}
