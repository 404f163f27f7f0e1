package irgen

import (
	"context"
	"fmt"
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

// trial is the text of a program, and the passes that it went through before it ran.
type trial struct{ program, passes string }

// Learn runs a module made by [Programs].
func (m *Machine) Learn(ctx context.Context, module string) (*Oracle, error) {
	o := &Oracle{machine: m, right: map[trial]bool{}}
	_, trials := o.withoutKnown(module, Verify)
	out, err := m.Run(ctx, module, Verify)
	if err != nil {
		return nil, err
	}
	o.want = lines(out)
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
	if len(trials) != len(o.want) || len(got) != len(o.want) {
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

// withoutKnown lists the module's programs, and empties those known to be right.
func (o *Oracle) withoutKnown(module, passes string) (string, []trial) {
	var text strings.Builder
	var trials []trial
	for piece := range strings.SplitAfterSeq(module, "\n}\n") {
		if before, program, ok := strings.Cut(piece, "define "); ok {
			t := trial{program, passes}
			trials = append(trials, t)
			if o.right[t] {
				header, _, _ := strings.Cut(program, "\n")
				piece = before + "define " + header + "\n  ret i64 0\n}\n"
			}
		}
		text.WriteString(piece)
	}
	return text.String(), trials
}

func lines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }
