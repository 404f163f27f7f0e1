package passes

import (
	"errors"
	"fmt"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

// CheckTarget returns the error that [Optimize] would give for the options' Triple, CPU or Features, or nil.
func (o Options) CheckTarget() error {
	_, err := o.target()
	return err
}

// target returns the target as a module spells it.
func (o Options) target() (text.Target, error) {
	if o.CPU == "native" {
		return text.Target{}, errors.New("the CPU cannot be 'native': name it, as llc --version does under Host CPU")
	}
	faults := []error{checkName("triple", o.Triple), checkName("CPU", o.CPU)}
	var features []string
	for feature := range strings.SplitSeq(o.Features, ",") {
		if feature == "" {
			continue
		}
		faults = append(faults, checkName("feature", feature))
		if feature[0] != '+' && feature[0] != '-' {
			feature = "+" + feature
		}
		features = append(features, feature)
	}
	return text.Target{Triple: ssa.NormalTriple(o.Triple), CPU: o.CPU, Features: strings.Join(features, ",")}, errors.Join(faults...)
}

func checkName(what, name string) error {
	for _, c := range []byte(name) {
		if c != '+' && (!token.IsNameByte(c) || c == '\\') {
			return fmt.Errorf("the %s %q has a quote, a backslash, a space or another character that no %[1]s has", what, name)
		}
	}
	return nil
}
