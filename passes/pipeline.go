package passes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/driver"
)

// step is a pass with its options.
type step struct {
	*row
	options []string
	stats   int // the index of its statistics

	when driver.Cadence
}

func (s *step) has(option string) bool { return slices.Contains(s.options, option) }

// Pipeline is a list of passes. It is immutable, and may be shared.
type Pipeline struct {
	steps []step
	// known is the table, with the caller's own passes in front.
	known []*row
	// rows names the passes that have statistics.
	rows []string
	// small asks for small code.
	small bool
	// hasLevel is set if the pipeline has a level such as default<O2>, after which one of opt's is ready for llc.
	hasLevel bool
	// traits are those of all steps.
	traits trait
	// late is the first step that runs only once every function has come that far, or the number of steps.
	late int
	// plan is all of that as the driver takes it.
	plan driver.Pipeline
}

// CrossesFunctions reports whether what the pipeline does to one function may depend on, or change, another.
func (p *Pipeline) CrossesFunctions() bool { return p.traits&crosses != 0 }

// onlyVerifies reports whether there is nothing to do once the input has been verified.
func (p *Pipeline) onlyVerifies() bool {
	return !slices.ContainsFunc(p.steps, func(s step) bool { return s.traits&verifies == 0 })
}

// ParsePipeline reads a list of passes in opt's spelling, such as "mem2reg,gvn<no-pre>,gvn-hoist".
// It may be nested, as in "cgscc(inline),function(loop-mssa(licm))". The list may also name the caller's own passes.
func ParsePipeline(spec string, own ...Pass) (*Pipeline, error) {
	p := new(Pipeline)
	for _, pass := range own {
		if pass.New == nil {
			return nil, fmt.Errorf("pass %q has no New function", pass.Name)
		}
		p.known = append(p.known, &row{Pass: pass})
	}
	for i := range table {
		p.known = append(p.known, &table[i])
	}
	if err := p.add(spec, always); err != nil {
		return nil, err
	}
	// A body that is still to be inlined must not learn that all of its calls pass a constant.
	p.late = len(p.steps)
	for i := len(p.steps) - 1; i >= 0 && p.steps[i].traits&inlines == 0; i-- {
		if p.steps[i].traits&waits != 0 {
			p.late = i
		}
	}
	// What was learnt at the barrier is used at once, while the bodies are still as they were then.
	rank := func(s step) int {
		if s.traits&waits == 0 {
			return len(p.known)
		}
		return slices.Index(p.known, s.row)
	}
	slices.SortStableFunc(p.steps[p.late:], func(a, b step) int { return rank(a) - rank(b) })
	p.makePlan()
	return p, nil
}

// forWholeProgram returns the pipeline with the passes that [Options.WholeProgram] adds. They have no function pass, so their place does not matter.
func (p *Pipeline) forWholeProgram() (*Pipeline, error) {
	whole := *p
	whole.steps = slices.Clone(p.steps)
	err := whole.add("internalize,globaldce", always)
	whole.makePlan()
	return &whole, err
}

// makePlan puts the steps into the driver's terms.
func (p *Pipeline) makePlan() {
	p.plan = driver.Pipeline{Counted: p.rows, CrossesFunctions: p.CrossesFunctions(), Small: p.small, Strict: p.traits&verifies != 0}
	if p.onlyVerifies() {
		return
	}
	p.plan.Late = p.late
	for _, s := range p.steps {
		isSame := func(other step) bool { return other.row == s.row && slices.Equal(other.options, s.options) }
		planned := driver.Step{
			Name: s.Name, NewModulePass: s.newModulePass, Inspect: s.inspect,
			Instance: slices.IndexFunc(p.steps, isSame), Row: s.stats, When: s.when, Required: s.traits&inlines != 0,
		}
		if s.New != nil {
			planned.NewPass = func() edit.Pass { return s.New(s.options) }
		}
		p.plan.Steps = append(p.plan.Steps, planned)
	}
}

func (p *Pipeline) add(spec string, when driver.Cadence) error {
	items, err := splitList(spec)
	if err != nil {
		return err
	}
	for _, text := range items {
		if err := p.addOne(strings.TrimSpace(text), when); err != nil {
			return err
		}
	}
	return nil
}

// splitList splits at the commas that are not in brackets.
func splitList(spec string) (items []string, err error) {
	depth, start := 0, 0
	for i := 0; i < len(spec) && depth >= 0; i++ {
		switch {
		case spec[i] == '(':
			depth++
		case spec[i] == ')':
			depth--
		case spec[i] == ',' && depth == 0:
			items = append(items, spec[start:i])
			start = i + 1
		}
	}
	if depth != 0 {
		return nil, fmt.Errorf("the brackets in %q do not match", spec)
	}
	return append(items, spec[start:]), nil
}

// adaptors are what opt wraps around a list to run it on each function, loop and so on. Our passes find those by themselves.
var adaptors = []string{"module", "cgscc", "devirt", "function", "loop", "loop-mssa"}

// addNested adds the passes of a text such as function<eager-inv>(sroa,gvn).
func (p *Pipeline) addNested(text string, when driver.Cadence) error {
	head, rest, _ := strings.Cut(text, "(")
	adaptor, _, _ := strings.Cut(head, "<")
	inner, closed := strings.CutSuffix(rest, ")")
	if !closed || !slices.Contains(adaptors, adaptor) {
		return fmt.Errorf("cannot read %q; a list may be nested in %s", text, strings.Join(adaptors, "(), ")+"()")
	}
	return p.add(inner, when)
}

func (p *Pipeline) addOne(text string, when driver.Cadence) error {
	if l, ok := levels[text]; ok {
		p.small = p.small || l.small
		p.hasLevel = p.hasLevel || text != "default"
		for _, stage := range l.stages {
			if err := p.add(stage.passes, stage.when); err != nil {
				return err
			}
		}
		return nil
	}
	if !slices.ContainsFunc(p.known, func(r *row) bool { return r.Name == text }) {
		if runs := resolveAlias(text); runs != "" {
			return p.add(runs, when)
		}
		if strings.Contains(text, "(") {
			return p.addNested(text, when)
		}
	}
	s, err := p.parseStep(text)
	if err != nil {
		return err
	}
	if s.New != nil && !slices.Contains(p.rows, s.Name) {
		p.rows = append(p.rows, s.Name)
	}
	s.stats, s.when = slices.Index(p.rows, s.Name), when

	p.steps, p.traits = append(p.steps, s), p.traits|s.traits
	return nil
}

func (p *Pipeline) parseStep(text string) (step, error) {
	if i := slices.IndexFunc(p.known, func(r *row) bool { return r.Name == text }); i >= 0 {
		return step{row: p.known[i]}, nil
	}
	name, options, hasOptions := strings.Cut(text, "<")
	names := make([]string, len(p.known))
	for i, r := range p.known {
		names[i] = r.Name
		if r.Name != name || !hasOptions || !strings.HasSuffix(options, ">") {
			continue
		}
		s := step{row: r, options: strings.Split(strings.TrimSuffix(options, ">"), ";")}
		if len(r.Options) == 0 {
			return s, fmt.Errorf("pass %s has no options", name)
		}
		for _, option := range s.options {
			if !slices.Contains(r.Options, option) {
				return s, fmt.Errorf("unknown option %q of pass %s; its options are %s", option, name, strings.Join(r.Options, ", "))
			}
		}
		if s.has("no-split") && s.has("always-split") {
			return s, fmt.Errorf("pass %s cannot have both no-split and always-split", name)
		}
		return s, nil
	}
	return step{}, unknownPass(text, names)
}
