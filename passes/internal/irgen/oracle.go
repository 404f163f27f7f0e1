package irgen

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// Oracle knows what the programs of one module print, and judges rewritten forms of it.
type Oracle struct {
	machine *Machine
	// want has a line for each program, in order.
	want []string
	// right is the set of programs that were run and found right.
	right map[trial]bool
}

// trial is the text of a program's functions and variables, and the passes that it went through before it ran.
type trial struct{ program, passes string }

// Learn runs a module made by [Programs].
func (m *Machine) Learn(ctx context.Context, module string) (*Oracle, error) {
	o := &Oracle{machine: m, right: map[trial]bool{}}
	out, err := m.Run(ctx, module, Verify)
	if err != nil {
		return nil, err
	}
	o.want = lines(out)
	_, trials := o.withoutKnown(module, Verify)
	return o, o.judge(trials, o.want)
}

// Check returns an error unless the module, put through opt's passes, is valid and prints
// what the original did. Compiling is most of the cost, so a program is left out if the
// very same text was found right before.
func (o *Oracle) Check(ctx context.Context, module, passes string) error {
	module, trials := o.withoutKnown(module, passes)
	out, err := o.machine.Run(ctx, module, passes)
	if err != nil {
		return err
	}
	return o.judge(trials, lines(out))
}

func (o *Oracle) judge(trials []trial, got []string) error {
	if len(got) != len(o.want) {
		return fmt.Errorf("%d programs print %d lines, not %d", len(trials), len(got), len(o.want))
	}
	for i, t := range trials {
		if !o.right[t] && got[i] != o.want[i] {
			return fmt.Errorf("prints %q, not %q", got[i], o.want[i])
		}
		o.right[t] = true
	}
	return nil
}

var (
	// definition matches the start of a function or variable of a program, and gives the program's seed.
	definition     = regexp.MustCompile(`^(?:define [^@]*)?@f(\d+)\b`)
	attributeGroup = regexp.MustCompile(`(?m)^attributes (#\d+) = (.*)`)
	groupName      = regexp.MustCompile(`#\d+`)
)

// withoutKnown lists the module's programs, and empties the functions of those known to be right.
func (o *Oracle) withoutKnown(module, passes string) (string, []trial) {
	groups := map[string]string{}
	for _, match := range attributeGroup.FindAllStringSubmatch(module, -1) {
		groups[match[1]] = match[2]
	}
	pieces := split(module)
	seeds, texts := make([]string, len(pieces)), map[string]string{}
	for i, piece := range pieces {
		if match := definition.FindStringSubmatch(piece); match != nil {
			seeds[i] = match[1]
			texts[seeds[i]] += groupName.ReplaceAllStringFunc(piece, func(name string) string { return groups[name] })
		}
	}
	for i, piece := range pieces {
		header, _, isFunction := strings.Cut(piece, "{\n")
		if !isFunction || !o.right[trial{texts[seeds[i]], passes}] {
			continue
		}
		pieces[i] = header + "{\n  unreachable\n}\n"
		if strings.Contains(header, "@f"+seeds[i]+"(") {
			pieces[i] = header + "{\n  ret i64 0\n}\n"
		}
	}
	trials := make([]trial, len(o.want))
	for i, line := range o.want {
		seed, _, _ := strings.Cut(line, " ")
		trials[i] = trial{texts[seed], passes}
	}
	return strings.Join(pieces, ""), trials
}

// split cuts a module into its function definitions and its other lines.
func split(module string) (pieces []string) {
	for module != "" {
		end := "\n"
		if strings.HasPrefix(module, "define ") {
			end = "\n}\n"
		}
		piece, rest, _ := strings.Cut(module, end)
		pieces, module = append(pieces, piece+end), rest
	}
	return pieces
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }
