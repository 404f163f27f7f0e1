package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/cmd/llopt/internal/report"
	"github.com/llopt/llopt/passes"
)

// config is a command line.
type config struct {
	inputs    []string
	filesFrom string

	// Where modules go. After parseConfig, at most one of these is set.
	output, outDir string
	inPlace        bool
	disableOutput  bool

	passes    []string // parts of the pipeline's text; none means the default
	level     cli.Level
	passFlags []string // the passes that were given as flags
	levelAt   int      // how many of those come before the level
	options   passes.Options
	functions cli.Selector
	jobs      int

	wholeProgram bool
	// exports and optionalExports choose what stays visible. Each of the former must name something.
	exports, optionalExports cli.Selector

	report             report.Options
	diff, dumpAST, dot bool

	help, version bool
	script        string // for --completion
}

// parseConfig reads a command line. Every error is wrong usage.
func parseConfig(args []string) (*config, error) {
	c := new(config)
	flags := c.flags()
	if hasUndefinedFlag(flags, args) { // Few command lines need a flag for every pass.
		c.addPassFlags(flags)
	}
	inputs, err := cli.Parse(flags, args)
	if err != nil {
		return nil, err
	}
	c.inputs = inputs
	if c.help || c.version || c.script != "" {
		return c, nil
	}
	if err := c.chooseJobs(); err != nil {
		return nil, err
	}
	if c.report.JSON && c.diff {
		return nil, errors.New("--diff and --json cannot be used together")
	}
	if err := c.options.CheckTarget(); err != nil {
		return nil, err
	}
	if err := c.choosePipeline(); err != nil {
		return nil, err
	}
	if c.exports != nil && !c.wholeProgram && !strings.Contains(strings.Join(c.passes, ","), "internalize") {
		return nil, errors.New("--export needs --whole-program")
	}
	if exports := slices.Concat(c.exports, c.optionalExports); exports != nil {
		c.options.Export = exports.Chooses
	}
	if c.functions != nil {
		c.options.Only = c.functions.Chooses
	}
	return c, c.chooseDestination()
}

func (c *config) chooseJobs() error {
	if c.jobs < 0 {
		return errors.New("-j cannot be negative")
	}
	c.jobs = cmp.Or(c.jobs, runtime.GOMAXPROCS(0))
	return nil
}

// paths returns the inputs that are named, and then those that are listed.
func (c *config) paths() ([]string, error) {
	if c.filesFrom == "" {
		return c.inputs, nil
	}
	listed, err := batch.ReadList(c.filesFrom, os.Stdin)
	return append(c.inputs, listed...), err
}

// unmatched returns an error if a name on the command line has chosen nothing so far.
func (c *config) unmatched() error { return cli.Unmatched(c.functions, c.exports) }

// choosePipeline puts the printers after the passes that were named, so that alone they show
// the input as it is.
func (c *config) choosePipeline() (err error) {
	switch {
	case c.passes != nil && c.level != "":
		return c.level.ClashWithPasses()
	case c.passes != nil && c.passFlags != nil:
		return fmt.Errorf("-%s and -passes cannot be used together; name it in the list", c.passFlags[0])
	case c.level != "":
		c.passes = slices.Insert(c.passFlags, c.levelAt, c.level.Pipeline())
	case c.passFlags != nil:
		c.passes = c.passFlags
	}
	c.report.ChosePasses = c.passes != nil
	if c.dumpAST {
		c.passes = append(c.passes, "print<ast>")
	}
	if c.dot {
		c.passes = append(c.passes, "print<dot>")
	}
	if c.passes != nil {
		c.options.Pipeline, err = passes.ParsePipeline(strings.Join(c.passes, ","))
	}
	return err
}

// chooseDestination settles where the modules go, and checks that the inputs fit.
func (c *config) chooseDestination() error {
	writers := given(map[string]bool{"-o": c.output != "", "--out-dir": c.outDir != "", "--in-place": c.inPlace})
	viewers := given(map[string]bool{"--diff": c.diff, "--check": c.report.Check, "--dump-ast": c.dumpAST, "--dot": c.dot})
	if len(c.inputs) == 0 && c.filesFrom == "" {
		c.inputs = []string{cli.Stdio}
	}
	many := !c.wholeProgram && (c.filesFrom != "" || len(c.inputs) > 1 || batch.IsFolder(c.inputs[0]))
	perFile := given(map[string]bool{"--out-dir": c.outDir != "", "--in-place": c.inPlace, "--diff": c.diff, "--check": c.report.Check})
	switch {
	case c.wholeProgram && len(perFile) > 0:
		return fmt.Errorf("--whole-program makes one new module, so it cannot be used with %s: name the output with -o", perFile[0])
	case len(writers) > 1:
		return fmt.Errorf("%s and %s cannot be used together", writers[0], writers[1])
	case len(writers) > 0 && len(viewers) > 0:
		return fmt.Errorf("%s prints to standard output and writes no module, so it cannot be used with %s", viewers[0], writers[0])
	case slices.Contains(c.inputs, cli.Stdio) && many:
		return errors.New("standard input cannot be one of several inputs")
	case slices.Contains(c.inputs, cli.Stdio) && (c.inPlace || c.outDir != ""):
		return fmt.Errorf("%s needs named files or folders, not standard input", writers[0])
	case c.disableOutput || len(viewers) > 0:
		if len(writers) > 0 { // As in opt.
			cli.Printf(os.Stderr, "llopt: %s is ignored because of -disable-output\n", writers[0])
		}
		c.output, c.outDir, c.inPlace = "", "", false
		c.report.DryRun = true
	case c.inPlace || c.outDir != "":
	case many:
		return errors.New("a folder or several inputs need --out-dir, --in-place, --check, --diff or -disable-output")
	case c.output == "":
		c.output = cli.Stdio
	case os.IsPathSeparator(c.output[len(c.output)-1]):
		return errors.New("-o names a file; for a folder, use --out-dir")
	}
	return cli.RefuseOtherFormat(c.output)
}

// given returns the names of the flags that are set, in order.
func given(flags map[string]bool) []string {
	var names []string
	for name, set := range flags {
		if set {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
