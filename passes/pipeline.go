package passes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/passes/gvn"
	"github.com/llopt/llopt/passes/hoist"
)

// Info describes a name that a pipeline may hold.
type Info struct {
	Name, Summary string
	// Options may follow the name, as in gvn<no-pre;no-coerce>.
	Options []string
}

// pass is a row of the table: a transformation, a printer, or neither.
type pass struct {
	Info
	run   func(w *worker, s *step) error
	print func(w *worker) string
}

// step is a pass with its options.
type step struct {
	*pass
	options []string
	row     int // of its statistics
	// repeat marks a step that runs only if enough has changed since its pass last ran.
	repeat bool
}

func (s *step) has(option string) bool { return slices.Contains(s.options, option) }

var gvnOptions = []string{"no-pre", "no-load-pre", "no-coerce"}

func runGVN(w *worker, s *step) error {
	return w.gvn.Run(&w.ed, gvn.Options{NoPRE: s.has("no-pre"), NoLoadPRE: s.has("no-load-pre"), NoCoerce: s.has("no-coerce")})
}

// table is every pass. It feeds the pipeline's parser, --help and the completions.
var table = []pass{
	{Info: Info{Name: "default", Summary: "the three optimizations, in the order that removes most"}},
	{Info: Info{"gvn", "value numbering with memory states, PRE and load coercion", gvnOptions}, run: runGVN},
	{Info: Info{"newgvn", "another name for gvn", gvnOptions}, run: runGVN},
	{Info: Info{Name: "load-coerce", Summary: "build loads from accesses of other types, and nothing else"}, run: func(w *worker, _ *step) error {
		return w.gvn.Run(&w.ed, gvn.Options{OnlyCoerce: true})
	}},
	{Info: Info{"gvn-hoist", "hoist what all paths compute; split a switch where that pays", []string{"no-split", "always-split"}}, run: func(w *worker, s *step) error {
		w.hoist.Run(&w.ed, hoist.Options{NoSplit: s.has("no-split"), AlwaysSplit: s.has("always-split")})
		return nil
	}},
	{Info: Info{Name: "mem2reg", Summary: "turn stack slots into SSA values"}, run: func(w *worker, _ *step) error {
		w.mem2reg.Run(&w.ed)
		return nil
	}},
	{Info: Info{Name: "verify", Summary: "read and check every function, and change nothing"}},
	{Info: Info{Name: "print<memoryssa>", Summary: "print each function with its MemorySSA"}, print: printMemorySSA},
	{Info: Info{Name: "print<domtree>", Summary: "print each dominator tree"}, print: func(w *worker) string {
		return printTree("DominatorTree", w.ed.F, cfg.Dominators(w.ed.F))
	}},
	{Info: Info{Name: "print<postdomtree>", Summary: "print each post-dominator tree"}, print: func(w *worker) string {
		return printTree("PostDominatorTree", w.ed.F, cfg.PostDominators(w.ed.F))
	}},
	{Info: Info{Name: "print<ast>", Summary: "print each function's llir AST"}, print: printAST},
	{Info: Info{Name: "print<dot>", Summary: "draw each flow graph with its MemorySSA, for Graphviz"}, print: printDot},
}

// The default pipeline is defaultFirst, then defaultRepeats for as long as each finds enough new to
// work on. GVN goes first, since hoisting needs equal values to have equal operands. Each then
// feeds the other: what is hoisted is available to GVN, and a copy that PRE inserts may have a twin to be hoisted with.
const (
	defaultFirst   = "gvn,gvn-hoist"
	defaultRepeats = "gvn,gvn-hoist,gvn"
)

// Catalog lists the names that a pipeline may hold.
func Catalog() []Info {
	infos := make([]Info, len(table))
	for i, p := range table {
		infos[i] = p.Info
		infos[i].Options = slices.Clone(p.Options)
	}
	return infos
}

// Pipeline is a list of passes. It is immutable, and may be shared.
type Pipeline struct {
	steps []step
	// rows names the passes that have statistics.
	rows []string
	// strict makes a function that llopt cannot read an error.
	strict bool
}

// ParsePipeline reads a list of passes in opt's spelling, such as "mem2reg,gvn<no-pre>,gvn-hoist".
func ParsePipeline(spec string) (*Pipeline, error) {
	p := new(Pipeline)
	if err := p.add(spec, false); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Pipeline) add(spec string, repeat bool) error {
	if inner, ok := strings.CutPrefix(spec, "function("); ok && strings.HasSuffix(inner, ")") { // all passes are function passes
		spec = strings.TrimSuffix(inner, ")")
	}
	for text := range strings.SplitSeq(spec, ",") {
		s, err := parseStep(strings.TrimSpace(text))
		switch {
		case err != nil:
			return err
		case s.Name == "default":
			if err := errors.Join(p.add(defaultFirst, false), p.add(defaultRepeats, true)); err != nil {
				return err
			}
			continue
		case s.run != nil:
			if s.row = slices.Index(p.rows, s.Name); s.row < 0 {
				s.row, p.rows = len(p.rows), append(p.rows, s.Name)
			}
		}
		s.repeat = repeat
		p.steps, p.strict = append(p.steps, s), p.strict || s.Name == "verify"
	}
	return nil
}

func parseStep(text string) (step, error) {
	name, options, hasOptions := strings.Cut(text, "<")
	names := make([]string, len(table))
	for i := range table {
		p := &table[i]
		if names[i] = p.Name; p.Name == text {
			return step{pass: p}, nil
		}
		if p.Name != name || !hasOptions || !strings.HasSuffix(options, ">") {
			continue
		}
		s := step{pass: p, options: strings.Split(strings.TrimSuffix(options, ">"), ";")}
		for _, option := range s.options {
			if len(p.Options) == 0 {
				return s, fmt.Errorf("pass %s has no options", name)
			} else if !slices.Contains(p.Options, option) {
				return s, fmt.Errorf("unknown option %q of pass %s; its options are %s", option, name, strings.Join(p.Options, ", "))
			}
		}
		if s.has("no-split") && s.has("always-split") {
			return s, fmt.Errorf("pass %s cannot have both no-split and always-split", name)
		}
		return s, nil
	}
	return step{}, fmt.Errorf("unknown pass %q; the passes are %s", text, strings.Join(names, ", "))
}
