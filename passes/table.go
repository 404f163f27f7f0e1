package passes

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/passes/internal/scalar/divrem"
	"github.com/llopt/llopt/passes/internal/scalar/expandstrcmp"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/gvn"
	"github.com/llopt/llopt/passes/hoist"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/ipo/funcattrs"
	"github.com/llopt/llopt/passes/internal/ipo/globals"
	"github.com/llopt/llopt/passes/internal/ipo/inline"
	"github.com/llopt/llopt/passes/internal/ipo/ipsccp"
	"github.com/llopt/llopt/passes/internal/ipo/mergefunc"
	"github.com/llopt/llopt/passes/internal/loop/indvars"
	"github.com/llopt/llopt/passes/internal/loop/licm"
	"github.com/llopt/llopt/passes/internal/loop/loopdelete"
	"github.com/llopt/llopt/passes/internal/loop/loopidiom"
	"github.com/llopt/llopt/passes/internal/loop/looprotate"
	"github.com/llopt/llopt/passes/internal/loop/unroll"
	"github.com/llopt/llopt/passes/internal/loop/unswitch"
	"github.com/llopt/llopt/passes/internal/memory/dse"
	"github.com/llopt/llopt/passes/internal/memory/memcpyopt"
	"github.com/llopt/llopt/passes/internal/memory/sroa"
	"github.com/llopt/llopt/passes/internal/rewrite/cleancfg"
	"github.com/llopt/llopt/passes/internal/rewrite/dce"
	"github.com/llopt/llopt/passes/internal/rewrite/mem2reg"
	"github.com/llopt/llopt/passes/internal/scalar/instcombine"
	"github.com/llopt/llopt/passes/internal/scalar/jumpthreading"
	"github.com/llopt/llopt/passes/internal/scalar/lowerconstant"
	"github.com/llopt/llopt/passes/internal/scalar/lowerexpect"
	"github.com/llopt/llopt/passes/internal/scalar/prove"
	"github.com/llopt/llopt/passes/internal/scalar/simplifycfg"
	"github.com/llopt/llopt/passes/internal/scalar/tailcall"
	"github.com/llopt/llopt/passes/internal/vector/loopvectorize"
	"github.com/llopt/llopt/passes/internal/vector/slp"
)

// Info describes a name that a pipeline may hold.
type Info struct {
	Name, Summary string
	// Options may follow the name, as in gvn<no-pre;no-coerce>.
	Options []string
	// IsAlias marks a name of opt's for work that is part of other passes. Summary says which.
	IsAlias bool
}

// Pass is a transformation of functions that a pipeline may name. Give your own to [ParsePipeline].
type Pass struct {
	Info
	// New makes the pass for one worker, with those of the options that the pipeline chose.
	New func(options []string) edit.Pass
}

// row is a row of the table: a function pass, a module pass, both, or something that only looks.
type row struct {
	Pass
	newModulePass func() program.ModulePass
	// inspect looks at a function, and returns what is to be printed.
	inspect func(ed *edit.Editor) string
	traits  trait
}

// trait is something that a row asks of the pipeline.
type trait uint8

const (
	// crosses needs the callees first, and their summaries. Every row with a module pass has it.
	crosses trait = 1 << iota
	// inlines runs even on an optnone function, and never after the barrier.
	inlines
	// waits runs, with all after it, only when every function has come that far.
	waits
	// verifies has the whole input checked first, and makes a word that llopt does not know an error.
	verifies
)

func (r row) with(traits trait) row {
	r.traits |= traits
	return r
}

func (r row) withModule(newPass func() program.ModulePass) row {
	r.newModulePass = newPass
	return r.with(crosses)
}

// newModule makes a module pass whose zero value is ready to run.
func newModule[T any, P interface {
	*T
	program.ModulePass
}]() program.ModulePass {
	return P(new(T))
}

// named is the row of a name that is no transformation of a function.
func named(name, summary string) row {
	return row{Pass: Pass{Info: Info{Name: name, Summary: summary}}}
}

// plain is the row of a pass that has no options, and whose zero value is ready to run.
func plain[T any, P interface {
	*T
	edit.Pass
}](name, summary string) row {
	return row{Pass: Pass{Info{Name: name, Summary: summary}, func([]string) edit.Pass { return P(new(T)) }}}
}

func withOptions(name, summary string, options []string, newPass func(options []string) edit.Pass) row {
	return row{Pass: Pass{Info{Name: name, Summary: summary, Options: options}, newPass}}
}

func inspector(name, summary string, inspect func(ed *edit.Editor) string) row {
	return row{Pass: Pass{Info: Info{Name: name, Summary: summary}}, inspect: inspect}
}

func printer(name, summary string, print func(ed *edit.Editor) string) row {
	return inspector(name, summary, func(ed *edit.Editor) string {
		ed.Renumber()
		ed.Refresh()
		return print(ed)
	})
}

// table is every pass. It feeds the pipeline's parser, --help and the completions.
var table = []row{
	named("default", "gvn and gvn-hoist, repeated while that pays"),
	named("default<O2>", "all that -O2 runs; likewise O0, O1, O3, Os and Oz"),
	withOptions("gvn", "value numbering with memory states, PRE and load coercion", gvnOptions, newGVN),
	withOptions("newgvn", "another name for gvn", gvnOptions, newGVN),
	withOptions("load-coerce", "build loads from accesses of other types, and nothing else", nil, newLoadCoerce),
	withOptions("gvn-hoist", "hoist what all paths compute; split a switch where that pays", []string{"no-split", "always-split"}, newHoist),
	plain[mem2reg.Pass]("mem2reg", "turn stack slots into SSA values"),
	plain[instcombine.Pass]("instcombine", "rewrite short runs of instructions into cheaper ones"),
	plain[expandstrcmp.Pass]("aggressive-instcombine", "compare a string with a short constant one byte by byte"),
	plain[divrem.Pass]("div-rem-pairs", "put a division beside the remainder of the same operands"),
	plain[lowerexpect.Pass]("lower-expect", "turn llvm.expect into branch weights"),
	withOptions("lower-constant-intrinsics", "fold llvm.is.constant and llvm.objectsize", []string{"keep-unknown"}, newLowerConstant),
	plain[sroa.Pass]("sroa", "split stack slots by how they are used, and turn the pieces into SSA values"),
	plain[memcpyopt.Pass]("memcpyopt", "forward copies, and build values in the place that they are copied to"),
	plain[dse.Pass]("dse", "delete stores that nothing reads, and allocations that are only written"),
	plain[dce.Pass]("dce", "delete dead code"),
	withOptions("simplifycfg", "make selects, switches and tables of branches, and tidy the flow graph",
		[]string{"sink-common-insts", "switch-to-lookup"}, newSimplifyCFG),
	plain[jumpthreading.Pass]("jump-threading", "copy a small block for the edges that decide its branch"),
	plain[tailcall.Pass]("tailcallelim", "mark tail calls, and turn self recursion into a loop"),
	plain[cleancfg.Pass]("clean-cfg", "delete unreachable blocks and idle branches, and join blocks"),
	plain[prove.Pass]("constraint-elimination", "remove the bounds checks, overflow checks and compares that earlier ones decide"),
	plain[looprotate.Pass]("loop-rotate", "move the exit test of a loop to its bottom"),
	plain[licm.Pass]("licm", "move out of a loop what does not change in it"),
	withOptions("indvars", "widen loop counters, and compute their last values", []string{"exit-tests"}, newIndVars),
	withOptions("simple-loop-unswitch", "move a branch out of a loop in which its condition is fixed", nil, newUnswitch),
	plain[loopidiom.Pass]("loop-idiom", "turn loops that fill or copy into memset and memcpy"),
	withOptions("loop-deletion", "delete loops that have no effect", nil, newLoopDelete),
	plain[loopvectorize.Pass]("loop-vectorize", "run several iterations of a loop or a nest at once, on vectors"),
	plain[slp.Pass]("slp-vectorizer", "do on vectors what straight code does to neighbouring values"),
	plain[unroll.Full]("loop-unroll-full", "unroll short loops completely"),
	withOptions("loop-unroll", "let several copies of a small loop's body share one test", nil, newUnroll),

	withOptions("inline", "replace calls by their callees' bodies where that pays", nil, newInline).withModule(newModule[inline.Candidates]).with(inlines),
	withOptions("always-inline", "inline only what is marked alwaysinline", nil, newAlwaysInline).withModule(newModule[inline.Candidates]).with(inlines),
	plain[funcattrs.Pass]("function-attrs", "infer what each function may do").with(crosses),
	plain[ipsccp.DeadArgs]("deadargelim<poison-only>", "pass poison for parameters that are not used").withModule(newModule[ipsccp.DeadParams]),
	// The rows that wait run in this order, and before any other late step. Each relies on what those above it have left.
	plain[ipsccp.Pass]("ipsccp", "carry constant arguments and results across calls").withModule(newModule[ipsccp.Constants]).with(waits),
	plain[globals.Opt]("globalopt<late>", "globalopt, by how the optimized functions use the variables").withModule(newModule[globals.Late]).with(waits),
	plain[inline.Specialize]("function-specialization", "copy a function for each small one that it is passed and calls").withModule(newModule[inline.Specializer]).with(waits),
	withOptions("inline<late>", "inline the calls that close a cycle, or that have become direct", nil, newLateInline).withModule(newModule[inline.Cycles]).with(waits),
	plain[ipsccp.DeadArgs]("deadargelim", "remove the parameters and results that are not needed, and pass values in place of pointers").withModule(newModule[ipsccp.Signatures]).with(waits),
	named("inferattrs", "let the other passes know the C library by name").withModule(newModule[funcattrs.InferAttrs]),
	plain[globals.Opt]("globalopt", "fold and delete the accesses to local variables, and tell which of them each call may touch").withModule(newModule[globals.Early]),
	named("internalize", "make all definitions local but main, the exports and what only the outside reaches").withModule(newModule[globals.Internalize]),
	named("mergefunc", "make one of the local functions that are the same, at the end").withModule(newModule[mergefunc.Pass]),
	named("globaldce", "delete the definitions that nothing needs, at the end").withModule(newModule[globals.DCE]),

	inspector("verify", "check the whole module, and report every faulty function", verifyEdited).with(verifies),
	printer("print<memoryssa>", "print each function with its MemorySSA", printMemorySSA),
	printer("print<domtree>", "print each dominator tree", func(ed *edit.Editor) string {
		return printTree("DominatorTree", ed.Func, cfg.Dominators(ed.Func))
	}),
	printer("print<postdomtree>", "print each post-dominator tree", func(ed *edit.Editor) string {
		return printTree("PostDominatorTree", ed.Func, cfg.PostDominators(ed.Func))
	}),
	named(printAST, "print each function as llir parses it"),
	printer("print<dot>", "draw each flow graph with its MemorySSA, for Graphviz", printDot),
}

var gvnOptions = []string{"no-pre", "no-load-pre", "no-coerce"}

func newGVN(options []string) edit.Pass {
	return &gvn.Pass{Options: gvn.Options{
		NoPRE:     slices.Contains(options, "no-pre"),
		NoLoadPRE: slices.Contains(options, "no-load-pre"),
		NoCoerce:  slices.Contains(options, "no-coerce"),
	}}
}

func newIndVars(options []string) edit.Pass {
	return &indvars.Pass{ExitTests: slices.Contains(options, "exit-tests")}
}

func newUnswitch([]string) edit.Pass { return &unswitch.Pass{Hoist: new(licm.Pass)} }

func newLoopDelete([]string) edit.Pass { return &loopdelete.Pass{Hoist: new(licm.Pass)} }

func newUnroll([]string) edit.Pass { return &unroll.Partial{Hoist: new(licm.Pass)} }

func newInline([]string) edit.Pass {
	return &inline.Pass{Merge: &gvn.Pass{Options: gvn.Options{NoPRE: true, NoLoadPRE: true}}}
}

func newAlwaysInline([]string) edit.Pass { return &inline.Pass{OnlyAlways: true} }

func newLateInline([]string) edit.Pass { return &inline.Pass{Late: true} }

func newLoadCoerce([]string) edit.Pass { return &gvn.Pass{Options: gvn.Options{OnlyCoerce: true}} }

func newLowerConstant(options []string) edit.Pass {
	return &lowerconstant.Pass{KeepUnknown: slices.Contains(options, "keep-unknown")}
}

func newHoist(options []string) edit.Pass {
	return &hoist.Pass{Options: hoist.Options{
		NoSplit:     slices.Contains(options, "no-split"),
		AlwaysSplit: slices.Contains(options, "always-split"),
	}}
}

func newSimplifyCFG(options []string) edit.Pass {
	return &simplifycfg.Pass{Options: simplifycfg.Options{
		SinkCommon:     slices.Contains(options, "sink-common-insts"),
		SwitchToLookup: slices.Contains(options, "switch-to-lookup"),
	}}
}

// Catalog lists the names that a pipeline may hold.
func Catalog() []Info {
	infos := make([]Info, len(table))
	for i, p := range table {
		infos[i] = p.Info
		infos[i].Options = slices.Clone(p.Options)
	}
	for _, a := range aliases {
		for name := range strings.FieldsSeq(a.names) {
			infos = append(infos, Info{Name: name, Summary: "runs " + a.runs, IsAlias: true})
		}
	}
	return infos
}
