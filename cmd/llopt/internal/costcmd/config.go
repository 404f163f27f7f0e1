package costcmd

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

// config is a command line.
type config struct {
	inputs   []string
	measure  x86check.Options
	optimize passes.Options
	level    cli.Level

	functions, exports    cli.Selector
	wholeProgram, folders bool
	running               bool
	program               x86check.Run // how to run, under --run
	all, json             bool
	keepWins, help        bool
	html, output          string
	regression            regressionLimit
}

// parseConfig reads a command line. Every error is wrong usage, or [flag.ErrHelp].
func parseConfig(args []string) (c *config, err error) {
	args, tail := cli.CutAtDashes(args)
	c = new(config)
	flags := c.flags()
	// llc's spelling, -O 2, gets advice in place of the list of all flags.
	flags.Func("O", "", func(string) error {
		return errors.New("llopt's level is written as in -O2, and llc's as in --llc-level 2")
	})
	c.inputs, err = cli.Parse(flags, args)
	if err != nil {
		return nil, err
	}
	if c.help {
		return nil, flag.ErrHelp
	}
	if c.running {
		c.program.Args, c.measure.Run = tail, &c.program
	} else {
		c.inputs = append(c.inputs, tail...)
	}
	c.folders = !c.wholeProgram && slices.ContainsFunc(c.inputs, batch.IsFolder)
	if len(c.functions) > 0 {
		c.measure.Only = c.functions.Chooses
	}
	if len(c.exports) > 0 {
		c.optimize.Export = c.exports.Chooses
	}
	if err := cmp.Or(c.checkInputs(), c.applyLevel()); err != nil {
		return nil, err
	}
	return c, c.checkFlags()
}

// twoVersions reports whether the user gave both sides, so that llopt optimizes nothing.
func (c *config) twoVersions() bool { return len(c.inputs) == 2 && !c.wholeProgram }

// applyLevel makes a flag such as -O2 the pipeline.
func (c *config) applyLevel() error {
	switch {
	case c.level == "":
		return nil
	case c.twoVersions():
		return fmt.Errorf("two versions are compared as they are, so -%s does not apply\n"+
			"--llc-level sets llc's level, and --whole-program optimizes several files as one program", c.level)
	case c.optimize.Pipeline != nil:
		return fmt.Errorf("%w, or give llc's level by --llc-level", c.level.ClashWithPasses())
	}
	return c.setPipeline(c.level.Pipeline())
}

// checkInputs refuses the files that do not go together.
func (c *config) checkInputs() error {
	switch {
	case len(c.inputs) == 0:
		return errors.New("name one .ll file or folder to optimize and measure, or two to compare")
	case len(c.inputs) > 2 && !c.wholeProgram:
		return fmt.Errorf("name one .ll file or folder to optimize and measure, or two to compare, not %d\n"+
			"--whole-program takes any number as one program", len(c.inputs))
	case c.twoVersions() && batch.IsFolder(c.inputs[0]) != batch.IsFolder(c.inputs[1]):
		return fmt.Errorf("name two files or two folders: only one of %s and %s is a folder", c.inputs[0], c.inputs[1])
	case c.twoVersions() && c.inputs[0] == cli.Stdio && c.inputs[1] == cli.Stdio:
		return errors.New("only one file can come from standard input")
	}
	return nil
}

// checkFlags refuses the flags that do not go together, or not with the files.
func (c *config) checkFlags() error {
	two := c.twoVersions()
	isPage := func(path string) bool { return samePlace(path, c.html) }
	switch {
	case c.keepWins && c.wholeProgram:
		return errors.New("--keep-wins keeps functions one by one, so it cannot be used with --whole-program")
	case len(c.exports) > 0 && !c.wholeProgram:
		return errors.New("--export needs --whole-program")
	case c.measure.Workers < 0:
		return errors.New("-j cannot be negative")
	case c.measure.Metric == x86check.Executed && !c.running:
		return errors.New("--metric executed needs --run")
	case c.program.IgnoreOutput && !c.running:
		return errors.New("--ignore-output is for --run")
	case c.keepWins && c.optimize.Pipeline != nil && c.optimize.Pipeline.CrossesFunctions():
		return fmt.Errorf("--keep-wins: %w\nrun llopt -O2 first, and then --keep-wins on its output with the default passes", x86check.ErrCrossesFunctions)
	case c.folders && c.keepWins:
		return errors.New("--keep-wins takes one file, not a folder")
	case slices.ContainsFunc(c.inputs, batch.IsFolder) && strings.EqualFold(filepath.Ext(c.html), ".ll"):
		return fmt.Errorf("--html %s could overwrite a module", c.html)
	case len(c.program.Link) > 0 && !c.running:
		return errors.New("--link is for --run")
	case two && c.keepWins:
		return errors.New("--keep-wins takes one file: functions from two files cannot be mixed safely, " +
			"since each may rely on attributes, types and metadata that only its own module has")
	case two && (c.optimize.Pipeline != nil || c.optimize.IgnoreOptnone):
		return errors.New("two files are compared as they are, so -passes and --ignore-optnone do not apply")
	case c.keepWins != (c.output != ""):
		return errors.New("--keep-wins and -o FILE go together")
	case c.measure.Timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case c.html == cli.Stdio:
		return errors.New("--html needs a file")
	case c.html != "" && (isPage(c.output) || slices.ContainsFunc(c.inputs, isPage)):
		return fmt.Errorf("--html %s would overwrite a module", c.html)
	}
	return cli.RefuseOtherFormat(c.output)
}

// samePlace reports whether writes to two paths would land on one file, which need not exist yet.
func samePlace(a, b string) bool {
	place := func(path string) string {
		if abs, err := filepath.Abs(path); err == nil {
			path = abs
		}
		if resolved, err := cli.Resolve(path); err == nil {
			path = resolved
		}
		return cli.FoldCase(path)
	}
	return a != cli.Stdio && b != cli.Stdio && place(a) == place(b)
}
