package mca

import (
	"context"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// batchSize is the number of simulated instructions that one run of llvm-mca is given, which
// is about a thousand blocks. Its time and memory grow faster than its input.
const batchSize = 6000

// Simulate returns the cost of each piece of code, averaged over some rounds of it. Equal pieces
// are simulated once. It calls progress, from any goroutine, with the share that is done.
func (m *Model) Simulate(ctx context.Context, pieces [][]string, rounds int, progress func(share float64)) ([]Cost, error) {
	var regions []string
	regionOf, index := make([]int, len(pieces)), map[string]int{}
	for i, piece := range pieces {
		if len(piece) == 0 {
			regionOf[i] = -1
			continue
		}
		region := m.region(piece)
		if _, seen := index[region]; !seen {
			index[region] = len(regions)
			regions = append(regions, region)
		}
		regionOf[i] = index[region]
	}

	measured := make([]Cost, len(regions))
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for next := 0; next < len(regions); {
		start := next
		for size := 0; size < batchSize && next < len(regions); next++ {
			size += statements(regions[next])
		}
		batch := regions[start:next]
		group.Go(func() error {
			costs, err := m.measure(ctx, batch, rounds)
			copy(measured[start:], costs)
			progress(float64(done.Add(int64(len(costs)))) / float64(len(regions)))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	costs := make([]Cost, len(pieces))
	for i, region := range regionOf {
		if region >= 0 {
			costs[i] = measured[region]
		}
	}
	return costs, nil
}

// region writes instructions for llvm-mca. It blanks the targets of direct branches, which
// cost the same, so that more regions are equal.
func (m *Model) region(instructions []string) string {
	var text strings.Builder
	for _, instruction := range instructions {
		mnemonic, operands, _ := strings.Cut(instruction, "\t")
		isCall := mnemonic == "callq" || mnemonic == "calll"
		if isCall || strings.HasPrefix(mnemonic, "j") {
			if !strings.HasPrefix(operands, "*") {
				operands = "x"
			}
			if isCall && m.llvm.Major < modernRelease {
				mnemonic = "jmp" // The 100 cycles that these releases charge would drown all else.
			}
		}
		text.WriteString(mnemonic + "\t" + operands + "\n")
	}
	return text.String()
}
