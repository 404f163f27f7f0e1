package main

import (
	"bytes"
	"context"
	"slices"

	"github.com/llopt/llopt/passes"
)

// The limits within which a text must stop changing. The default pipeline takes up to ten runs, and -O2 up to twenty.
const (
	maxRuns = 50
	// A text may grow to maxGrowth times the first run's, and by growthSlack bytes more.
	maxGrowth, growthSlack = 4, 1 << 20
)

// settle goes on from the first run of a pipeline until a run changes nothing. The result has the
// last text, the sum of the statistics, and the first run's messages: only those have the input's
// line numbers. If the text never stops changing, the result is the first run's. It then counts as no change
// if it is larger than the input, or else each use of --in-place would make the file larger.
func settle(inputSize int, first *passes.Result, run func(text []byte) (*passes.Result, error)) (result *passes.Result, unsettled bool, err error) {
	text := first.Text()
	limit := maxGrowth*len(text) + growthSlack
	stats := slices.Clone(first.Stats)
	for runs := 2; runs <= maxRuns && len(text) <= limit; runs++ {
		next, err := run(text)
		if err != nil {
			return nil, false, err
		}
		for i := range stats {
			stats[i].Add(next.Stats[i])
		}
		previous := text
		text = next.Text()
		if bytes.Equal(text, previous) {
			next.Changed, next.Stats = true, stats
			next.Functions, next.Optnone = first.Functions, first.Optnone
			next.Printed, next.Warnings, next.Remarks = first.Printed, first.Warnings, first.Remarks
			return next, false, nil
		}
	}
	first.Changed = len(first.Text()) <= inputSize
	return first, true, nil
}

// optimizeAgain runs a pipeline on its own output.
func optimizeAgain(ctx context.Context, text []byte, options passes.Options) (*passes.Result, error) {
	options.Name += " (once optimized)"
	options.Explain = false
	return passes.Optimize(ctx, text, options)
}
