package x86check

import "context"

// flatRounds is llvm-mca's default, so that the flat figure is the one that people know.
const flatRounds = 100

// simulate adds llvm-mca's figures to every function of the versions.
func (s *session) simulate(ctx context.Context, versions []*version) error {
	var funcs []*compiled
	for _, v := range versions {
		funcs = append(funcs, v.funcs...)
	}
	share := 1 - compileShare
	if s.opts.Flat {
		share /= 2
		if err := s.simulateFlat(ctx, funcs, share); err != nil {
			return err
		}
	}

	var blocks [][]string
	for _, fn := range funcs {
		for _, block := range fn.asm.Blocks {
			blocks = append(blocks, block.Instructions)
		}
	}
	// One round: more would treat each block as a loop, and invent dependencies between rounds.
	costs, err := s.model.Simulate(ctx, blocks, 1, s.progress.stage(share))
	if err != nil {
		return err
	}
	for _, fn := range funcs {
		for i, block := range fn.asm.Blocks {
			cost := costs[i]
			fn.blocks = append(fn.blocks, Figures{
				Instructions: len(block.Instructions), Loads: cost.Loads, Stores: cost.Stores,
				Cycles: cost.Cycles, Uops: cost.Uops, Throughput: cost.Throughput, Unmodelled: cost.Unmodelled,
			})
		}
		costs = costs[len(fn.asm.Blocks):]
	}
	return nil
}

// simulateFlat runs each function as one piece of straight-line code.
func (s *session) simulateFlat(ctx context.Context, funcs []*compiled, share float64) error {
	bodies := make([][]string, len(funcs))
	for i, fn := range funcs {
		for _, block := range fn.asm.Blocks {
			bodies[i] = append(bodies[i], block.Instructions...)
		}
	}
	costs, err := s.model.Simulate(ctx, bodies, flatRounds, s.progress.stage(share))
	for i, cost := range costs {
		funcs[i].flatCycles = cost.Cycles
	}
	return err
}
