package driver

import (
	"context"
	"runtime"
)

// Pool is the workers that some calls of [Run] share.
type Pool struct {
	// idle holds the workers that are not in use. Each keeps its memory from one function to the next.
	idle chan *worker
}

// NewPool returns a pool of some workers, or of one for each CPU if that is less than 1.
func NewPool(workers int) *Pool {
	if workers < 1 {
		workers = runtime.GOMAXPROCS(0)
	}
	p := &Pool{make(chan *worker, workers)}
	for range workers {
		p.idle <- nil
	}
	return p
}

// Size returns the number of workers.
func (p *Pool) Size() int { return cap(p.idle) }

func (p *Pool) acquire(ctx context.Context) (*worker, error) {
	select {
	case w := <-p.idle:
		if w == nil {
			w = new(worker)
		}
		return w, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *Pool) release(w *worker) {
	w.job = nil
	if w.broken {
		w = nil
	}
	p.idle <- w
}
