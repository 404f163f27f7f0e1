package facts_test

import (
	"regexp"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/interpret"
	"github.com/llopt/llopt/passes/internal/scalar/instcombine"
	"github.com/llopt/llopt/passes/internal/scalar/jumpthreading"
	"github.com/llopt/llopt/passes/internal/scalar/prove"
)

var (
	compares = regexp.MustCompile(`(?m)^(%v\d*[0-3]) = icmp .*$`)
	// A pass may choose another value for a frozen poison than the interpreter does.
	freezes = regexp.MustCompile(`freeze (i\d) `)
)

// These passes keep their facts while they edit the function.
func TestPassesThatKeepFacts(t *testing.T) {
	const maxBlocks = 60
	passes := []edit.Pass{new(prove.Pass), new(instcombine.Pass), new(jumpthreading.Pass)}
	changed := make([]uint64, len(passes))
	for seed := range seeds() {
		source := compares.ReplaceAllString(generate(seed), "$0\ncall void @truth(i1 $1)") + "declare void @truth(i1)\n"
		source = freezes.ReplaceAllString(source, "sub $1 0, ")
		want, got := interpret.Machine{F: llvmtest.Func(t, source), MaxBlocks: maxBlocks}, interpret.Machine{F: llvmtest.Func(t, source), MaxBlocks: maxBlocks}
		ed := edit.New(got.F)
		for step := range passes {
			i, edits := (int(seed)+step)%len(passes), got.F.Edits.All
			ed.Refresh()
			if passes[i].Run(ed); got.F.Edits.All != edits {
				changed[i]++
			}
		}
		for args := range interpret.Arguments(want.F) {
			if outcome := want.Run(args); !outcome.Unfinished && !outcome.Allows(got.Run(args)) {
				t.Fatalf("seed %d: the outcome changes on %v, where -1 is poison:\n%s", seed, args, source)
			}
		}
	}
	for i, count := range changed {
		if count < seeds()/20 {
			t.Errorf("%T changes only %d functions", passes[i], count)
		}
	}
}
