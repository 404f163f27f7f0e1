package passes

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/slab"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/verify"
	"github.com/llopt/llopt/passes/edit"
)

// worker takes one function at a time from text to text. Its memory serves each in turn.
type worker struct {
	job    *job
	reader *text.Reader
	ed     edit.Editor
	// pipeline is the one that passes were made for, by step. Steps that are alike share a pass.
	pipeline *Pipeline
	passes   []edit.Pass
	stats    []Stats
	seen     []int // by statistics: the editor's count of changes when that pass last ran
	// broken is set after an internal fault, which may have left any state behind.
	broken bool
}

func (w *worker) begin(j *job) {
	w.job, w.stats = j, slab.Zeroed(w.stats, len(j.stats))
	w.seen = slab.Zeroed(w.seen, len(j.stats))
	w.reader = j.module.NewReader(w.reader)
	w.ed.Explain, w.ed.Check = j.Explain, j.VerifyEach
}

// makePasses gives the worker its own pass for each step of the job's pipeline.
func (w *worker) makePasses() {
	steps, made := w.job.Pipeline.steps, map[string]edit.Pass{}
	w.passes = make([]edit.Pass, len(steps))
	for i, s := range steps {
		key := s.Name + "<" + strings.Join(s.options, ";")
		if s.New != nil && made[key] == nil {
			made[key] = s.New(s.options)
		}
		w.passes[i] = made[key]
	}
	w.pipeline = w.job.Pipeline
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

func (w *worker) do(ctx context.Context, t *task) {
	var internal llirext.Error
	t.err = guard(&internal, func() error { return w.process(ctx, t) })
	if errors.Is(t.err, &internal) {
		w.broken = true
		t.err = w.job.module.Errorf(t.g.Offset(), "internal error in function @%s%s; please report it with this input", t.g.Name, internal.Message)
	}
}

func (w *worker) process(ctx context.Context, t *task) error {
	if w.pipeline != w.job.Pipeline {
		w.makePasses()
	}
	f, err := w.reader.Read(t.g)
	if err != nil {
		return err
	}
	defer f.Release()
	w.ed.Start(f)
	if err := verify.Func(f, w.ed.Dom()); err != nil {
		return err
	}
	leftAlone := w.job.skips(t.g) || t.g.Attrs.Has(ssa.AttrNaked)
	for i := range w.job.Pipeline.steps {
		switch s := &w.job.Pipeline.steps[i]; {
		case ctx.Err() != nil:
			return ctx.Err()
		case s.print != nil:
			f.Renumber()
			w.ed.Refresh()
			t.printed += s.print(&w.ed)
		case s.New != nil && !leftAlone && (!s.repeat || w.ed.ChangedEnough(w.seen[s.stats])):
			w.transform(s, w.passes[i])
			w.seen[s.stats] = w.ed.Changes()
		}
	}
	t.remarks, t.edit = w.remarks(), text.Splice(f)
	return nil
}

// transform runs one pass and counts what it did.
func (w *worker) transform(s *step, pass edit.Pass) {
	ed, start := &w.ed, time.Now()
	ed.StartCount()
	ed.Hoisted, ed.Split = 0, 0
	ed.Refresh()
	pass.Run(ed)
	if ed.Check {
		if err := ed.Verify(); err != nil {
			panic(fmt.Sprintf("after %s: %v", s.Name, err))
		}
	}
	w.stats[s.stats].Add(Stats{
		Removed: ed.Edits.Removed, Inserted: ed.Edits.Inserted, LoadsRemoved: ed.Edits.LoadsRemoved,
		Hoisted: ed.Hoisted, Split: ed.Split, Time: time.Since(start),
	})
}

// remarks returns those of the function at hand, by line.
func (w *worker) remarks() (remarks []Remark) {
	for _, r := range w.ed.Remarks() {
		remarks = append(remarks, Remark{w.job.module.Line(r.Offset), w.ed.Name, r.Message})
	}
	return remarks
}
