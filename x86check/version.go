package x86check

import (
	"strings"

	"github.com/llopt/llopt/internal/graph"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/token"
	"github.com/llopt/llopt/x86check/internal/asm"
	"github.com/llopt/llopt/x86check/internal/facts"
	"github.com/llopt/llopt/x86check/internal/prepare"
	"github.com/llopt/llopt/x86check/internal/program"
)

// version is one compiled form of the module.
type version struct {
	name    string
	file    *asm.File
	facts   *facts.Module
	outcome *program.Outcome // nil unless it was run

	funcs  []*compiled // the chosen functions and all that they call
	byName map[string]*compiled
	// external holds the callees that it does not define. availableExternally holds the
	// functions whose body it has only to inline, for which llc makes no code.
	external, availableExternally map[string]bool
}

// compiled is a function's assembly, and what has been found out about it.
type compiled struct {
	name             string
	index            int // in its version's funcs
	ir               string
	chosen, exported bool
	asm              *asm.Func
	calls            [][]call // by block

	// blocks has the figures of one run of each block, and flatCycles those of [Options.Flat].
	blocks     []Figures
	flatCycles float64
}

// call is a call of a function. Its name is empty if it is indirect, and its callee is nil unless
// the version defines it.
type call struct {
	name   string
	callee *compiled
	// opaque is set if an optimizer may see the callee, and this package cannot.
	opaque bool
}

func (s *session) newVersion(name string, module *llirext.Module, file *asm.File, known *facts.Module) *version {
	v := &version{
		name: name, file: file, facts: known,
		byName: map[string]*compiled{}, external: map[string]bool{}, availableExternally: map[string]bool{},
	}
	all := make(map[*asm.Func]*compiled, len(file.Funcs))
	for _, code := range file.Funcs {
		fn := &compiled{name: prepare.Name(code.Symbol), asm: code}
		fn.chosen = s.chosen(fn.name)
		all[code], v.byName[fn.name] = fn, fn
		if fn.chosen {
			v.funcs = append(v.funcs, fn)
		}
	}
	for _, global := range module.Funcs {
		if global.Linkage == ssa.LinkageAvailableExternally {
			v.availableExternally[global.Name] = true
		}
		if fn := v.byName[global.Name]; fn != nil {
			fn.ir, fn.exported = module.Text(global), !global.Linkage.IsDiscardable()
		}
	}
	for _, global := range rustMains(module) {
		if fn := v.byName[global.Name]; fn != nil {
			fn.exported = true
		}
	}
	v.resolveCalls(all, s.target)
	return v
}

// resolveCalls fills in the calls of each function, and adds the callees that were not chosen to funcs.
func (v *version) resolveCalls(all map[*asm.Func]*compiled, t target) {
	listed := map[*compiled]bool{}
	for i := 0; i < len(v.funcs); i++ {
		fn := v.funcs[i]
		fn.index, fn.calls = i, make([][]call, len(fn.asm.Blocks))
		for b, block := range fn.asm.Blocks {
			for _, site := range block.Calls {
				c := call{callee: all[site.Func]}
				if c.callee == nil {
					c.name = prepare.Name(t.symbolOf(site.Label))
					v.external[c.name] = true
					// llc also calls through a register when it has spilled a known address.
					c.opaque = v.availableExternally[c.name] || c.name == "" && v.facts.Indirect[fn.name]
				} else {
					c.name = c.callee.name
				}
				if c.callee != nil && !c.callee.chosen && !listed[c.callee] {
					listed[c.callee] = true
					v.funcs = append(v.funcs, c.callee)
				}
				fn.calls[b] = append(fn.calls[b], c)
			}
		}
	}
}

// rustMains returns the functions that a Rust program's main hands to the runtime. They are its
// true entry, although some releases of rustc make them internal.
func rustMains(module *llirext.Module) []*ssa.Global {
	main := module.Resolve(token.Name{Text: "main"})
	if main == nil {
		return nil
	}
	var handed []*ssa.Global
	startsRust := false
	for reference := range module.Loader.References(main) {
		if reference.IsCall {
			startsRust = startsRust || strings.Contains(reference.To.Name, "lang_start")
		} else {
			handed = append(handed, reference.To)
		}
	}
	if !startsRust {
		return nil
	}
	return handed
}

func noFunction(*compiled) bool { return false }

// callGraph returns the direct calls between the version's functions, but those to a callee that
// is skipped. Its nodes are their indexes.
func (v *version) callGraph(skipped func(callee *compiled) bool) graph.Graph {
	succs := make(graph.Graph, len(v.funcs))
	for i, fn := range v.funcs {
		for _, calls := range fn.calls {
			for _, c := range calls {
				if c.callee != nil && !skipped(c.callee) {
					succs[i] = append(succs[i], c.callee.index)
				}
			}
		}
	}
	return succs
}
