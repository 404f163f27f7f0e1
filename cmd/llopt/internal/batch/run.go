package batch

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// backlogPerJob is how many results, for each job in flight, may wait for an earlier one. It bounds
// their memory, and lets small files pass a large one.
const backlogPerJob = 32

// Run calls work on the jobs, at most inFlight at once, and passes each result to emit in the
// jobs' order, on the calling goroutine. Once ctx is cancelled, it starts no more jobs.
func Run[Result any](ctx context.Context, jobs []Job, inFlight int, work func(Job) Result, emit func(Result)) {
	pending := make(chan chan Result, backlogPerJob*inFlight)
	go func() {
		defer close(pending)
		var workers errgroup.Group
		workers.SetLimit(inFlight)
		for _, job := range jobs {
			if ctx.Err() != nil {
				return
			}
			result := make(chan Result, 1)
			pending <- result
			workers.Go(func() error {
				result <- work(job)
				return nil
			})
		}
	}()
	for result := range pending {
		emit(<-result)
	}
}
