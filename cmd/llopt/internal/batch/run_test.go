package batch

import (
	"context"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestRunBoundsWorkAndKeepsOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const inFlight = 3
		var jobs []Job
		for i := range 10 * backlogPerJob * inFlight {
			jobs = append(jobs, Job{Input: strconv.Itoa(i)})
		}
		var started atomic.Int64
		var got []Job
		first, others := make(chan struct{}), make(chan struct{})
		go Run(t.Context(), jobs, inFlight, func(job Job) Job {
			started.Add(1)
			if job == jobs[0] {
				<-first
			}
			<-others
			return job
		}, func(job Job) { got = append(got, job) })

		synctest.Wait()
		if started.Load() != inFlight {
			t.Errorf("%d jobs are in flight, want %d", started.Load(), inFlight)
		}
		close(others)
		synctest.Wait()
		if started.Load() != 1+backlogPerJob*inFlight {
			t.Errorf("%d jobs passed a slow one, want %d", started.Load()-1, backlogPerJob*inFlight)
		}
		close(first)
		synctest.Wait()
		if !slices.Equal(got, jobs) {
			t.Errorf("got %d results of %d, or out of order", len(got), len(jobs))
		}
	})
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := 0
	Run(ctx, make([]Job, 100), 1, func(job Job) Job { cancel(); return job }, func(Job) { done++ })
	// The second may have been waiting for its turn.
	if done < 1 || done > 2 {
		t.Errorf("%d jobs ran", done)
	}
}
