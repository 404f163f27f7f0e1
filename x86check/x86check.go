// Package x86check measures what a rewrite of an LLVM module does to its x86 code, function by
// function.
//
// Each version of the module is compiled by llc, sized by llvm-mc and simulated by llvm-mca,
// all of one LLVM release and for one CPU. llvm-mca ignores control flow, so it is given one
// basic block at a time. Each block is weighted by how often it runs, which is guessed by rules
// that are the same for every version, or counted under [Options.Run]. A function's cycles
// include those of the functions that it calls.
//
// Bytes and instructions are counted. Cycles are a model's estimate, which knows nothing of caches
// or mispredicted branches.
package x86check

import (
	"context"
	"time"

	"github.com/llopt/llopt/passes"
)

// DefaultTimeout is how long one run of a tool may take unless [Options.Timeout] is set.
const DefaultTimeout = 10 * time.Minute

// Options says how to measure. The zero value uses the newest LLVM on PATH, at -O2.
type Options struct {
	// LLVMBin is the folder that holds llc, llvm-mc and llvm-mca. Empty means to search PATH.
	LLVMBin string
	// Triple replaces the target of every version. Empty means the input's.
	Triple string
	// CPU replaces the CPU of every function. Empty means the one that the input names most often.
	CPU string
	// OptLevel is llc's level, "0" to "3". Empty means "2". llopt's own is the pipeline of [passes.Options].
	OptLevel string
	// PIC compiles position-independent code.
	PIC bool
	// AsWritten stops llc from merging and sinking code, which can hide or undo a rewrite.
	AsWritten bool
	// Flat fills [Figures.FlatCycles], which takes much longer.
	Flat bool
	// Metric decides what a gain and a regression are. Empty means [Bytes].
	Metric Metric
	// Only, when set, chooses the functions to optimize and report by their unescaped name,
	// without the @. It is called from several goroutines.
	Only func(function string) bool
	// PipelineName is what the report calls the pipeline of [passes.Options]: the text that it was parsed from.
	// Empty means "default" for a nil pipeline, and "custom" for any other.
	PipelineName string
	// Against, if not empty, is the command of another optimizer, such as {"opt", "-passes=gvn"}.
	// It gets the input on its standard input and the argument -S, and must print LLVM assembly.
	Against []string
	// Run, if set, has each version linked and run. Nothing is run otherwise.
	Run *Run
	// Timeout is how long one run of a tool or of a version may take.
	Timeout time.Duration
	// Workers limits how many versions are compiled at once, and how many functions are optimized or
	// simulated. Less than 1 means one for each CPU.
	Workers int
	// Progress, if set, is told the percentage of the work that is done. Calls do not overlap.
	Progress func(percent int)
}

// File is the text of a module, and what to call it.
type File struct {
	Name string
	Text []byte
}

// Compare measures two versions of a module. Functions are matched by name.
func Compare(ctx context.Context, before, after File, opts Options) (*Report, error) {
	s, err := open(ctx, before, opts)
	if err != nil {
		return nil, err
	}
	return s.compare(ctx, given(after))
}

// Optimize measures a module before and after llopt optimizes it. The input's name and
// [Options.Only] take the place of Name and Only in how.
func Optimize(ctx context.Context, input File, how passes.Options, opts Options) (*Report, error) {
	s, err := open(ctx, input, opts)
	if err != nil {
		return nil, err
	}
	return s.compare(ctx, s.optimized(how, opts.Only))
}
