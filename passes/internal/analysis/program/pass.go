package program

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

// User is a function pass that looks across functions. It is given the program before it runs.
type User interface {
	Use(p *Program)
}

// ModulePass works on a module as a whole. Each run has its own, which all workers share. It takes part in
// the later stages by also being a [Pruner], a [Summarizer], a [Barrier] or a [Finisher]. Within a
// stage the module passes go in the order of the pipeline.
type ModulePass interface {
	// Prepare is called before any function is optimized, once it is known what is in use.
	Prepare(p *Program, read Reader)
}

// Reader returns a function as the input has it, or nil if it cannot be read. The caller releases it.
type Reader func(g *ssa.Global) *ssa.Func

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
	Summarize(f *ssa.Func, s *Summary, keep func() *ssa.Func)
}

// Barrier learns from all functions before the late steps run on those that are held.
// It is called only if its own step is a late one.
type Barrier interface {
	// Arrive is called by a function's worker after the early steps, if its body is to reach the output.
	Arrive(f *ssa.Func)
	// Resolve is called once all have come, with the function definitions that are still needed.
	Resolve(live []Arrival)
}

// Arrival is a function at the barrier.
type Arrival struct {
	Global *ssa.Global
	// Opaque is set if its text is copied, so that only [Node.References] tell what it uses.
	Opaque bool
	// Held is its body, if the late steps are yet to run on it.
	Held *ssa.Func
}

// Finisher adds to the changes of the module's text.
type Finisher interface {
	// Finish is called once every function is done. Only the live globals reach the output.
	Finish(c *text.Changes, live *Set, remark func(g *ssa.Global, message string))
}
