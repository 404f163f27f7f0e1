package passes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/slab"
	"github.com/llopt/llopt/llirext/verify"
	"github.com/llopt/llopt/passes/gvn"
	"github.com/llopt/llopt/passes/hoist"
	"github.com/llopt/llopt/passes/internal/edit"
	"github.com/llopt/llopt/passes/mem2reg"
)

// worker takes one function at a time from text to text. Its memory serves each in turn.
type worker struct {
	job     *job
	reader  *llirext.Reader
	ed      edit.Editor
	gvn     gvn.Pass
	hoist   hoist.Pass
	mem2reg mem2reg.Pass
	stats   []Stats
	seen    []int // by row: the editor's count of openings when that pass last ran
	// broken is set after an internal fault, which may have left any state behind.
	broken bool
}

func (w *worker) begin(j *job) {
	w.job, w.stats = j, slab.Zeroed(w.stats, len(j.stats))
	w.seen = slab.Zeroed(w.seen, len(j.stats))
	w.reader = j.module.NewReader(w.reader)
	w.ed.Explain, w.ed.Check = j.Explain, j.VerifyEach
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
	f, err := w.reader.Read(t.g)
	if err != nil {
		return err
	}
	w.ed.Start(f)
	if err := verify.Func(f, w.ed.Dom()); err != nil {
		return err
	}
	leftAlone := w.job.skips(t.g) || t.g.Attrs.Has(llirext.Naked)
	for i := range w.job.Pipeline.steps {
		switch s := &w.job.Pipeline.steps[i]; {
		case ctx.Err() != nil:
			return ctx.Err()
		case s.print != nil:
			f.Renumber()
			t.printed += s.print(w)
		case s.run != nil && !leftAlone && (!s.repeat || w.ed.WorthAnotherLook(w.seen[s.row])):
			w.transform(s)
			w.seen[s.row] = w.ed.Openings
		}
	}
	t.remarks, t.edit = w.remarks(), f.Splice()
	return nil
}

// transform runs one pass and counts what it did.
func (w *worker) transform(s *step) {
	f, start := w.ed.F, time.Now()
	f.StartCount()
	w.ed.Hoisted, w.ed.Split = 0, 0
	err := s.run(w, s)
	if err == nil && w.ed.Check {
		err = w.ed.Verify()
	}
	if err != nil {
		panic(fmt.Sprintf("after %s: %v", s.Name, err))
	}
	w.stats[s.row].Add(Stats{
		Removed: f.Edits.Removed, Inserted: f.Edits.Inserted, LoadsRemoved: f.Edits.LoadsRemoved,
		Hoisted: w.ed.Hoisted, Split: w.ed.Split, Time: time.Since(start),
	})
}

// remarks returns those of the function at hand, by line.
func (w *worker) remarks() []Remark {
	noted := append(w.ed.Remarks, w.gvn.TakeKept()...)
	slices.SortStableFunc(noted, func(a, b edit.Remark) int { return a.Offset - b.Offset })
	var remarks []Remark
	for _, r := range slices.Compact(noted) {
		remarks = append(remarks, Remark{w.job.module.Line(r.Offset), w.ed.F.Name, r.Message})
	}
	return remarks
}
