package mca

import (
	"context"
	"iter"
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
	// Whether an instruction loads or stores follows from its form, of which there are few.
	var whole, single regionSet
	wholeOf, singlesOf := make([]int, len(pieces)), make([][]int, len(pieces))
	for i, piece := range pieces {
		var region strings.Builder
		for _, instruction := range piece {
			line := m.line(instruction)
			region.WriteString(line)
			singlesOf[i] = append(singlesOf[i], single.add(form(line), line))
		}
		if len(piece) > 0 {
			wholeOf[i] = whole.add(region.String(), region.String())
		}
	}

	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(m.Workers)
	start := func(regions []string, q query) []Cost {
		measured := make([]Cost, len(regions))
		for first, batch := range batches(regions) {
			group.Go(func() error {
				costs, err := m.measure(ctx, batch, q)
				copy(measured[first:], costs)
				progress(float64(done.Add(int64(len(costs)))) / float64(len(whole.regions)+len(single.regions)))
				return err
			})
		}
		return measured
	}
	accesses := start(single.regions, query{rounds: 1, perInstruction: true})
	times := start(whole.regions, query{rounds: rounds})
	if err := group.Wait(); err != nil {
		return nil, err
	}

	costs := make([]Cost, len(pieces))
	for i, singles := range singlesOf {
		if len(singles) > 0 {
			costs[i] = times[wholeOf[i]]
		}
		for _, j := range singles {
			costs[i].Loads += accesses[j].Loads
			costs[i].Stores += accesses[j].Stores
		}
	}
	return costs, nil
}

// regionSet keeps the first region of each key.
type regionSet struct {
	regions []string
	index   map[string]int
}

func (s *regionSet) add(key, region string) int {
	i, seen := s.index[key]
	if !seen {
		if s.index == nil {
			s.index = map[string]int{}
		}
		i = len(s.regions)
		s.index[key], s.regions = i, append(s.regions, region)
	}
	return i
}

// batches yields runs of regions of about batchSize, each with the index of its first.
func batches(regions []string) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		for next := 0; next < len(regions); {
			first := next
			for size := 0; size < batchSize && next < len(regions); next++ {
				size += statements(regions[next])
			}
			if !yield(first, regions[first:next]) {
				return
			}
		}
	}
}

// line writes an instruction for llvm-mca. It blanks the target of a direct branch, which
// costs the same, so that more regions are equal.
func (m *Model) line(instruction string) string {
	mnemonic, operands, _ := strings.Cut(instruction, "\t")
	isCall := mnemonic == "callq" || mnemonic == "calll"
	if (isCall || strings.HasPrefix(mnemonic, "j")) && !strings.HasPrefix(operands, "*") {
		operands = "x"
	}
	if isCall && m.llvm.Major < modernRelease {
		mnemonic = "jmp" // The 100 cycles that these releases charge would drown all else.
	}
	return mnemonic + "\t" + operands + "\n"
}

// form returns a line with only the punctuation of its operands, which tells a register
// from a constant and from memory: "movl $,(%)" for "movl $1, 8(%rdi)".
func form(line string) string {
	operands := strings.LastIndexByte(line, '\t') + 1
	if !strings.Contains(line[operands:], "%") {
		return line // Perhaps a mnemonic behind a prefix, and no operands at all.
	}
	return line[:operands] + strings.Map(func(r rune) rune {
		if strings.ContainsRune("%$*(),:{", r) {
			return r
		}
		return -1
	}, line[operands:])
}
