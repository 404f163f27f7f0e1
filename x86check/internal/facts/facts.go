// Package facts reads from a module's IR what an estimate of its frequencies needs and its
// assembly does not tell: how often each loop runs, which callees never return, and whether the
// branch weights are a profile.
package facts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/verify"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/x86check/internal/flow"
	"github.com/llopt/llopt/x86check/internal/prepare"
)

// Module is the facts of a module. Functions go by their true names.
type Module struct {
	// Funcs lacks the functions that llopt cannot read.
	Funcs map[string]*Func
	// NoReturn holds the callees that unreachable follows wherever they are called.
	NoReturn map[string]bool
	// Indirect holds the functions that call through a pointer.
	Indirect map[string]bool
	// Profiled is set if the module has branch weights that are not just hints such as __builtin_expect.
	Profiled bool
}

// Func is the facts of a function.
type Func struct {
	// LoopOf is the innermost loop of each block, by its name. The loops have their Count.
	LoopOf map[string]*flow.Loop
	// Unnamed is set if a block in a loop has no name, so that its code cannot be told.
	Unnamed bool
	// Weighted is set if a branch has weights.
	Weighted bool
}

// Read returns the facts of a prepared module.
func Read(ctx context.Context, text string) (*Module, error) {
	src := []byte(text)
	module, err := llirext.Parse("", src)
	if err != nil {
		return nil, err
	}

	m := &Module{
		Funcs: map[string]*Func{}, Indirect: map[string]bool{},
		NoReturn: map[string]bool{"_Unwind_Resume": true, "__stack_chk_fail": true},
	}
	weighted, hinted := false, strings.Contains(text, "@llvm.expect.")
	reader := module.NewReader(nil)
	counter := loopCounter{}
	for _, global := range module.Funcs {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		f, err := reader.Read(global)
		if err != nil {
			continue
		}
		if verify.Func(f, cfg.Dominators(f)) != nil {
			f.Release()
			continue
		}
		fn := new(Func)
		if newFunction(f).hasLoops() {
			counter[global.Name] = fn
		}
		m.Funcs[prepare.Name(global.Name)] = fn
		m.readCalls(f)
		for block := range f.Blocks() {
			weights := f.Weights(block.Term())
			fn.Weighted = fn.Weighted || len(weights) > 0
			hinted = hinted || isHint(weights)
		}
		weighted = weighted || fn.Weighted
		f.Release()
	}
	m.Profiled = weighted && (!hinted || strings.Contains(text, `"function_entry_count"`))
	return m, counter.countAll(ctx, src)
}

// loopCounter is a pass that fills in the loops of some functions, by name.
type loopCounter map[string]*Func

// countAll runs the pass after mem2reg, since a counter in a stack slot must be seen as well as one in a register.
func (c loopCounter) countAll(ctx context.Context, src []byte) error {
	own := passes.Pass{Info: passes.Info{Name: "count-loops"}, New: func([]string) edit.Pass { return c }}
	pipeline, err := passes.ParsePipeline("mem2reg,count-loops", own)
	if err != nil {
		return err
	}
	_, err = passes.Optimize(ctx, src, passes.Options{
		Pipeline: pipeline, Pool: passes.NewPool(1), IgnoreOptnone: true,
		Only: func(name string) bool { return c[name] != nil },
	})
	return cmp.Or(context.Cause(ctx), err)
}

func (c loopCounter) Run(ed *edit.Editor) {
	fn := c[ed.Name]
	fn.LoopOf = loopsByBlock(ed.Func)
	for name := range fn.LoopOf {
		fn.Unnamed = fn.Unnamed || strings.Trim(name, "0123456789") == ""
	}
}

// isHint reports whether weights are those that LLVM itself gives a likely way.
func isHint(weights []uint64) bool {
	const likely, veryLikely = 2000, 1<<20 - 1
	return slices.Contains(weights, 1) && (slices.Contains(weights, likely) || slices.Contains(weights, veryLikely))
}

func (m *Module) readCalls(f *ssa.Func) {
	for v := range f.Instructions() {
		if v.Call == nil {
			continue
		}
		if v.Operand(0).Op != ssa.OpConst {
			m.Indirect[prepare.Name(f.Name)] = true
		}
		if v.Call.Callee == nil {
			continue
		}
		next := v.Next()
		if next == nil {
			next = v.Block.Succs[0].Block.FirstNonPhi()
		}
		name := prepare.Name(v.Call.Callee.Name)
		soFar, seen := m.NoReturn[name]
		m.NoReturn[name] = next.Op == ssa.OpUnreachable && (soFar || !seen)
	}
}
