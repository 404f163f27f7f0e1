package cli

import (
	"flag"
	"fmt"
)

// Level is a flag that chooses a pipeline, without its dash: such as O2. It is empty if none was given.
type Level string

var levels = []struct {
	level Level
	usage string
}{
	{"O0", "inline only what is marked alwaysinline"},
	{"O1", "the same as -O2"},
	{"O2", "optimize a front end's raw output, across functions"},
	{"O3", "the same as -O2"},
	{"Os", "-O2, for small code"},
	{"Oz", "the same as -Os"},
}

// AddLevels defines the flags -O0 to -Oz, each of which calls choose.
func AddLevels(flags *flag.FlagSet, choose func(Level)) {
	for _, l := range levels {
		flags.BoolFunc(string(l.level), l.usage, func(string) error {
			choose(l.level)
			return nil
		})
	}
}

// Pipeline returns the level as -passes spells it.
func (l Level) Pipeline() string { return "default<" + string(l) + ">" }

// ClashWithPasses returns the error for a level that is given beside -passes.
func (l Level) ClashWithPasses() error {
	return fmt.Errorf("-%s and -passes cannot be used together; name it in the list as '%s'", l, l.Pipeline())
}
