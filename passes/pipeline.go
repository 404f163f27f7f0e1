package passes

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// step is a pass with its options.
type step struct {
	*row
	options []string
	stats   int // the index of its statistics
	// repeat marks a step that runs only if enough has changed since its pass last ran.
	repeat bool
}

func (s *step) has(option string) bool { return slices.Contains(s.options, option) }

// The default pipeline is defaultFirst, then defaultRepeats for as long as each finds enough new to
// work on. GVN goes first, since hoisting needs equal values to have equal operands. Each then
// feeds the other: what is hoisted is available to GVN, and a copy that PRE inserts may have a twin to be hoisted with.
const (
	defaultFirst   = "gvn,gvn-hoist"
	defaultRepeats = "gvn,gvn-hoist,gvn"
)

// Pipeline is a list of passes. It is immutable, and may be shared.
type Pipeline struct {
	steps []step
	// known is the table, with the caller's own passes in front.
	known []*row
	// rows names the passes that have statistics.
	rows []string
	// strict makes a function that llopt cannot read an error.
	strict bool
}

// ParsePipeline reads a list of passes in opt's spelling, such as "mem2reg,gvn<no-pre>,gvn-hoist".
// The list may also name the caller's own passes.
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
		s, err := p.parseStep(strings.TrimSpace(text))
		switch {
		case err != nil:
			return err
		case s.Name == "default":
			if err := errors.Join(p.add(defaultFirst, false), p.add(defaultRepeats, true)); err != nil {
				return err
			}
			continue
		case s.New != nil:
			if !slices.Contains(p.rows, s.Name) {
				p.rows = append(p.rows, s.Name)
			}
			s.stats = slices.Index(p.rows, s.Name)
		}
		s.repeat = repeat
		p.steps, p.strict = append(p.steps, s), p.strict || s.Name == "verify"
	}
	return nil
}

func (p *Pipeline) parseStep(text string) (step, error) {
	name, options, hasOptions := strings.Cut(text, "<")
	names := make([]string, len(p.known))
	for i, p := range p.known {
		names[i] = p.Name
		if p.Name == text {
			return step{row: p}, nil
		}
		if p.Name != name || !hasOptions || !strings.HasSuffix(options, ">") {
			continue
		}
		s := step{row: p, options: strings.Split(strings.TrimSuffix(options, ">"), ";")}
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
