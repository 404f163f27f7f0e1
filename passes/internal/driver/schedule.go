package driver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/llopt/llopt/llirext"
)

// largeFirst orders tasks that are independent, so that no large one is left to run alone at the end.
func largeFirst(queue []*task) {
	const large = 1 << 14
	slices.SortStableFunc(queue, func(a, b *task) int { return b.g.TextSize()/large - a.g.TextSize()/large })
}

// leastForHelper is the bytes of text below which a second worker costs more than it does.
const leastForHelper = 1 << 15

// share has the first worker, and as many more as the pool can spare, take the tasks of a queue in order and do something with each.
func (j *Job) share(ctx context.Context, queue []*task, do func(*worker, context.Context, *task) error) {
	var next atomic.Int64
	drain := func(w *worker) {
		w.begin(j)
		for i := next.Add(1) - 1; i < int64(len(queue)); i = next.Add(1) - 1 {
			j.attempt(ctx, w, queue[i], do)
		}
		j.mu.Lock()
		defer j.mu.Unlock()
		for i := range j.stats {
			j.stats[i].Add(w.stats[i])
		}
	}
	waiting, stop := context.WithCancel(ctx)
	var helpers sync.WaitGroup
	for range min(j.Pool.Size()-1, len(queue)-1, len(j.Module.Source())/leastForHelper) {
		helpers.Go(func() {
			if w, err := j.Pool.acquire(waiting); err == nil {
				drain(w)
				j.Pool.release(w)
			}
		})
	}
	drain(j.first)
	stop()
	helpers.Wait()
}

// attempt does something with a task, unless that is no longer of use, and notes a fault.
func (j *Job) attempt(ctx context.Context, w *worker, t *task, do func(*worker, context.Context, *task) error) {
	defer j.publish(t, nil) // however it ends, nobody is left waiting
	place := int64(t.g.Offset())
	if ctx.Err() != nil || place > j.firstFault.Load() {
		return
	}
	var internal llirext.Error
	t.err = guard(&internal, func() error { return do(w, ctx, t) })
	if errors.Is(t.err, &internal) {
		w.broken, t.chosen = true, true
		t.err = j.Module.Errorf(t.g.Offset(), "internal error in function @%s%s; please report it with this input", t.g.Name, internal.Message)
	}
	if t.err == nil || j.IsWarning(t.err) || !t.chosen {
		return
	}
	first := j.firstFault.Load()
	for place < first && !j.firstFault.CompareAndSwap(first, place) {
		first = j.firstFault.Load()
	}
}

// both does two things at once if the pool has a worker to spare, and otherwise one after the other.
func (j *Job) both(first, second func()) {
	select {
	case spare := <-j.Pool.idle:
		defer func() { j.Pool.idle <- spare }()
	default:
		first()
		second()
		return
	}
	var fault llirext.Error
	var err error
	var helper sync.WaitGroup
	defer helper.Wait() // even if first panics
	helper.Go(func() { err = guard(&fault, func() error { second(); return nil }) })
	first()
	helper.Wait()
	if err != nil {
		panic(strings.TrimPrefix(fault.Message, ": "))
	}
}
