package passes

import (
	"context"
	"fmt"
	"slices"

	"github.com/llopt/llopt/llirext/link"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/internal/driver"
)

// OptimizeProgram links modules as [link.Texts] does, and is then [Optimize] under [Options.WholeProgram].
// Errors, warnings and remarks name the input that has their line, and [Options.Name] is not used.
func OptimizeProgram(ctx context.Context, inputs []link.Input, opts Options) (*Result, error) {
	opts.WholeProgram = true
	if len(inputs) == 1 && opts.AllowIncomplete { // a fragment cannot be linked, and one module need not be
		opts.Name = inputs[0].Name
		return Optimize(ctx, inputs[0].Text, opts)
	}
	how := link.Options{Keep: opts.Export, WholeProgram: true}
	if opts.Pool != nil {
		how.Workers = opts.Pool.workers.Size()
	}
	linked, err := link.Texts(ctx, inputs, how)
	if err != nil {
		return nil, err
	}
	opts.Name, opts.origins = linked.Name, linked.Origins
	result, err := Optimize(ctx, []byte(linked.Text), opts)
	if err != nil {
		return nil, err
	}
	var warnings []Remark
	for _, w := range linked.Warnings {
		isRepeated := func(r Remark) bool { return r.File == w.File && r.Line == w.Line }
		if !w.Unknown || !slices.ContainsFunc(result.Warnings, isRepeated) {
			warnings = append(warnings, Remark{Line: w.Line, Message: w.Message, File: w.File})
		}
	}
	result.Warnings, result.Changed = append(warnings, result.Warnings...), true
	return result, nil
}

// remarkOn returns one about a global.
func remarkOn(m *text.Module, g *ssa.Global, message string) Remark {
	return Remark(driver.RemarkAt(m, g.Offset(), g, message))
}

// optnoneWarnings returns one for each input with optnone functions that other code calls. A runtime that was compiled at -O0 is such an input.
func optnoneWarnings(m *text.Module) (warnings []Remark) {
	warned := map[string]bool{}
	for _, caller := range m.Funcs {
		for ref := range m.Loader.References(caller) {
			if !ref.IsCall || !ref.To.Defined || !ref.To.Attrs.Has(ssa.AttrOptNone) || caller.Attrs.Has(ssa.AttrOptNone) {
				continue
			}
			if file, _ := m.Place(ref.To.Offset()); !warned[file] {
				warned[file] = true
				warnings = append(warnings, remarkOn(m, ref.To, fmt.Sprintf("%s is optnone, so it is neither inlined nor optimized: "+
					"compile this module with clang -O2 -Xclang -disable-llvm-passes, or pass --ignore-optnone", ref.To.Ident())))
			}
		}
	}
	return warnings
}
