package passes

import (
	"cmp"
	"context"
	"slices"

	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/internal/downgrade"
	"github.com/llopt/llopt/internal/dump"
	"github.com/llopt/llopt/internal/graft"
	"github.com/llopt/llopt/llirext"
)

// OptimizeModule is [Optimize] for a module of llir's. It only reads m, so other goroutines may read m meanwhile.
// The result's text has typed pointers, as m has. Lines in remarks and warnings are those of m.String().
//
// Under any pipeline, m is held to llir's own rules: a call has its callee's type, and a pointer points to what
// it is used for. An error has no line. It names the function and shows the instruction.
func OptimizeModule(ctx context.Context, m *ir.Module, opts Options) (*Result, error) {
	text, err := graft.Print(m)
	if err != nil {
		return nil, opts.fault(err)
	}
	return optimizePrinted(ctx, text, opts)
}

// optimizePrinted is [Optimize] for the text of a module of llir's.
func optimizePrinted(ctx context.Context, text string, opts Options) (*Result, error) {
	opts.fromLLIR = true
	result, err := Optimize(ctx, []byte(text), opts)
	return result, graft.Locate(err)
}

// OptimizeInPlace runs a pipeline on a module of llir's, and changes that module.
//
// Pointers to m and to its functions, parameters, globals, named types and metadata stay good,
// unless a pass deletes the thing as unused. A function whose body does not change keeps every
// block and instruction. One that changes gets new instructions, and keeps the blocks that have
// a name. Errors are those of [OptimizeModule], and after one m is as it was.
func OptimizeInPlace(ctx context.Context, m *ir.Module, opts Options) (*Result, error) {
	edit, err := graft.Begin(m)
	if err != nil {
		return nil, opts.fault(err)
	}
	opts.Downgrade = false // What does not change must keep its text.
	result, err := optimizePrinted(ctx, edit.Text, opts)
	if err != nil || !result.Changed {
		return result, err
	}
	if err := edit.Update(opts.name()+onceOptimized, string(result.Text())); err != nil {
		return nil, err
	}
	return result, nil
}

func (o Options) name() string { return cmp.Or(o.Name, "<input>") }

// fault names the input in an error that has no place.
func (o Options) fault(err error) error { return &llirext.Error{File: o.name(), Message: err.Error()} }

// printAST needs the whole module, as llir's parser does. So no worker runs it.
const printAST = "print<ast>"

// onceOptimized follows the name of the input in an error whose line is one of the optimized text.
const onceOptimized = " (once optimized)"

func isPrintAST(s step) bool { return s.Name == printAST }

func (p *Pipeline) printsAST() bool { return p != nil && slices.ContainsFunc(p.steps, isPrintAST) }

// upTo returns the first steps of a pipeline, with a step that does nothing for each print<ast>.
func (p *Pipeline) upTo(end int) *Pipeline {
	part := *p
	part.steps, part.late, part.traits = slices.Clone(p.steps[:end]), min(p.late, end), 0
	for i, s := range part.steps {
		part.traits |= s.traits
		if isPrintAST(s) {
			part.steps[i].row = new(row)
		}
	}
	part.makePlan()
	return &part
}

// optimizeForLLIR is [Optimize] with [Options.Downgrade] or print<ast>.
func optimizeForLLIR(ctx context.Context, src []byte, opts Options) (*Result, error) {
	plain := opts
	plain.Downgrade = false
	var steps []step
	if opts.Pipeline != nil {
		steps = opts.Pipeline.steps
		plain.Pipeline = opts.Pipeline.upTo(len(steps))
	}
	result, err := Optimize(ctx, src, plain)
	if err != nil {
		return nil, err
	}
	for i, s := range steps {
		if !isPrintAST(s) {
			continue
		}
		sofar := result
		if slices.ContainsFunc(steps[i:], func(later step) bool { return later.New != nil }) {
			plain.Pipeline = opts.Pipeline.upTo(i)
			sofar, err = Optimize(ctx, src, plain)
			if err != nil {
				return nil, err
			}
		}
		printed, err := fromOptimized(opts.name(), src, sofar, func(name string, text []byte) (string, error) { return astOf(name, text, opts.Only) })
		if err != nil {
			return nil, err
		}
		result.Printed = append(result.Printed, printed...)
	}
	if !opts.Downgrade {
		return result, nil
	}
	text, err := fromOptimized(opts.name(), src, result, downgrade.Text)
	if err != nil {
		return nil, err
	}
	result.pieces, result.Changed = []string{text}, text != string(src)
	return result, nil
}

// fromOptimized converts the text of a result. If that fails and converting the input does too, it
// returns the latter error, whose line is one that the user can find.
func fromOptimized(name string, src []byte, result *Result, convert func(name string, text []byte) (string, error)) (string, error) {
	if !result.Changed {
		return convert(name, src)
	}
	converted, err := convert(name+onceOptimized, result.Text())
	if err == nil {
		return converted, nil
	}
	_, errInput := convert(name, src)
	return "", cmp.Or(errInput, err)
}

// astOf prints the chosen functions of a module as llir parses them.
func astOf(name string, text []byte, only func(function string) bool) (string, error) {
	var chosen []bool // for each definition
	m, err := downgrade.ParseSome(name, text, func(_ *llirext.Module, g *llirext.Global) bool {
		isChosen := only == nil || only(g.Name)
		chosen = append(chosen, isChosen)
		return isChosen
	})
	if err != nil {
		return "", err
	}
	var printed []byte
	definitions := slices.DeleteFunc(m.Funcs, func(f *ir.Func) bool { return len(f.Blocks) == 0 })
	for i, f := range definitions {
		if chosen[i] {
			printed = dump.AppendFunc(printed, f)
		}
	}
	return string(printed), nil
}
