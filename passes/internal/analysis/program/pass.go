package program

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/memoryssa"
)

// User is a function pass that looks across functions. It is given the program before it runs.
type User interface {
	Use(p *Program)
}

// ModulePass works on a module as a whole. Each run has its own, which all workers share. It takes part in
// other stages by also being a [Restater], a [Pruner], a [Summarizer], a [Barrier], an [Inspector] or a [Finisher]. Within a
// stage the module passes go in the order of the pipeline.
type ModulePass interface {
	// Prepare is called before any function is optimized, once it is known what is in use.
	Prepare(p *Program, read Reader)
}

// Reader calls visit with each of some functions as the input has it, on several workers at once. The body is nil if it cannot be read.
type Reader func(functions []*ssa.Global, visit func(g *ssa.Global, body *ssa.Func))

// Restater changes the headers of globals, before anything else has looked at them. An error ends the run.
type Restater interface {
	Restate(p *Program, m *text.Module) error
}

// Pruner lets definitions go. It is asked only if the program is whole, at any time, and first before Prepare.
type Pruner interface {
	// MayDelete reports whether a definition that nothing needs is to be deleted.
	MayDelete(g *ssa.Global) bool
	// DropsBody reports whether a function is to become a declaration once its callers have its summary.
	DropsBody(g *ssa.Global) bool
}

// Summarizer adds to what a function's callers may know.
type Summarizer interface {
	// Summarize is called by a function's worker after the early steps. keep returns a copy of f that will not change.
	Summarize(f *ssa.Func, analyses Analyses, s *Summary, keep func() *ssa.Func)
}

// Barrier learns from all functions before the late steps run on those that are held.
// It is called only if its own step is a late one.
type Barrier interface {
	// Arrive is called by a function's worker after the early steps, if its body is to reach the output.
	// It reports whether the function should be held, since it may yet gain by what is learnt.
	Arrive(f *ssa.Func, analyses Analyses) (hold bool)
	// Resolve is called once all have come, with the globals that are still needed. It may call [Program.Add].
	Resolve(live []*ssa.Global)
}

// Analyses are those of the function at hand.
type Analyses interface {
	Dom() *cfg.Tree
	Memory() *memoryssa.SSA
}

// Inspector looks at each function in its final form.
type Inspector interface {
	// Inspect is called by a function's worker after the last step.
	Inspect(f *ssa.Func)
}

// Finisher adds to the changes of the module's text.
type Finisher interface {
	// Finish is called once every function is done. Only the live globals reach the output.
	Finish(c *text.Changes, live *Set, remark func(g *ssa.Global, message string))
}
