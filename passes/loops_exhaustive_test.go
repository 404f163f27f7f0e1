package passes_test

import (
	"flag"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes/internal/interpret"
	"github.com/llopt/llopt/passes/internal/irgen"
)

var nests = flag.Uint64("nests", 400, "how many random nests of loops each pipeline is tried on")

// The nests are so narrow that their counters wrap, and they run on every argument, poison included.
func TestLoopPassesOnAllArguments(t *testing.T) {
	count := *nests
	if testing.Short() {
		count /= 8
	}
	for _, spec := range []string{
		"indvars", "loop-rotate,indvars<exit-tests>", "loop-deletion", "loop-unroll-full", "loop-rotate,loop-unroll",
		"loop-rotate,licm,simple-loop-unswitch", "default<O2>",
	} {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			for seed := range count {
				source := irgen.Loops(seed)
				output, err := soakOptimize(t.Context(), spec, source, 1)
				if err != nil {
					t.Fatalf("seed %d: %v\n%s", seed, err, source)
				}
				if args := differingArguments(t, source, output); args != nil {
					t.Fatalf("seed %d: the result differs for %v, where -1 is poison:\n%s\n%s", seed, args, source, output)
				}
			}
		})
	}
}

// differingArguments returns some for which one function does what another may not, or nil.
func differingArguments(t *testing.T, before, after string) []interpret.Number {
	const maxBlocks, frozen = 600, 101
	want := interpret.Machine{F: llvmtest.Func(t, before), MaxBlocks: maxBlocks}
	got := interpret.Machine{F: llvmtest.Func(t, after), MaxBlocks: 2 * maxBlocks, Frozen: frozen}
	for args := range interpret.Arguments(want.F) {
		expected := want.Run(args)
		if expected.Undefined || expected.Unfinished {
			continue
		}
		if outcome := got.Run(args); outcome.Unfinished || !expected.Allows(outcome) {
			return args
		}
	}
	return nil
}
