package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/cmd/llopt/internal/complete"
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
	level     string   // such as O2, or empty
	passFlags []string // the passes that were given as flags
	levelAt   int      // how many of those come before the level
	options   passes.Options
	functions cli.Selector
	jobs      int

	wholeProgram bool
	// required and exports choose what stays visible. Each of the former must name something.
	exports, required cli.Selector

	report             report.Options
	diff, dumpAST, dot bool

	help, version bool
	script        string // for --completion
}

// levels are the flags that choose a pipeline.
var levels = []struct{ name, usage string }{
	{"O0", "inline only what is marked alwaysinline"},
	{"O1", "the same as -O2"},
	{"O2", "optimize a front end's own output, across functions"},
	{"O3", "the same as -O2"},
	{"Os", "-O2, for small code"},
	{"Oz", "the same as -Os"},
}

// flags returns the command's flags, which fill in c. It feeds --help and the completions too.
func (c *config) flags() *flag.FlagSet {
	f := flag.NewFlagSet("llopt", flag.ContinueOnError)
	f.Func("o", "write the module to `FILE` (default: standard output)", cli.NonEmpty(&c.output, "the path"))
	f.Func("out-dir", "write the modules under `DIR`, keeping the tree", cli.NonEmpty(&c.outDir, "the path"))
	f.BoolVar(&c.inPlace, "in-place", false, "replace each input that changes")
	f.BoolVar(&c.disableOutput, "disable-output", false, "write no module")
	f.Func("files-from", "read more inputs from `FILE`, one a line; - is standard input", cli.NonEmpty(&c.filesFrom, "the path"))
	f.IntVar(&c.jobs, "j", 0, "use `N` workers for files and functions (default: one per CPU)")
	f.BoolVar(&c.options.Downgrade, "downgrade", false, "write the module as llir reads it: LLVM 14, with typed pointers")
	f.Bool("S", false, "ignored: the output is always text")

	f.Func("passes", "run the comma-separated `LIST` of passes (default: default)", func(list string) error {
		c.passes = []string{list}
		return nil
	})
	for _, level := range levels {
		f.BoolFunc(level.name, level.usage, func(string) error {
			c.level, c.levelAt = level.name, len(c.passFlags)
			return nil
		})
	}
	f.Func("mtriple", "optimize for `TRIPLE`, and state it in the module", cli.NonEmpty(&c.options.Triple, "the triple"))
	f.Func("mcpu", "give `CPU` to each function that names none", cli.NonEmpty(&c.options.CPU, "the CPU"))
	f.Func("mattr", "give `FEATURES`, such as +avx2,-fma, to each function that names none; repeatable", func(list string) error {
		c.options.Features += "," + list
		return nil
	})
	f.Func("function", "process only the function `NAME`; * matches any text; repeatable", c.functions.Add)
	f.BoolVar(&c.wholeProgram, "whole-program", false, "link the inputs, make all internal but main, and optimize them as one")
	f.Func("export", "under --whole-program, keep `NAME` visible; * matches any text; repeatable", c.required.Add)
	f.Func("internalize-public-api-list", "as --export, for the comma-separated `LIST`, whose names need not exist", func(list string) error {
		return c.addExports(strings.Split(list, ","))
	})
	f.Func("internalize-public-api-file", "the same, for the names in `FILE`, one a line", func(path string) error {
		names, err := batch.ReadList(path, os.Stdin)
		return cmp.Or(err, c.addExports(names))
	})
	f.BoolVar(&c.options.IgnoreOptnone, "ignore-optnone", false, "optimize optnone functions too, as clang -O0 marks them, and take the mark off")
	f.BoolVar(&c.options.AllowIncomplete, "allow-incomplete-ir", false, "accept a fragment: declare what it lacks, and drop its undefined metadata")
	f.BoolVar(&c.options.VerifyEach, "verify-each", false, "check the IR after every pass; slow")

	f.BoolVar(&c.report.Stats, "stats", false, "report what each pass did to each file")
	f.BoolVar(&c.options.Explain, "explain", false, "report each change, and why each load stayed")
	f.BoolVar(&c.report.JSON, "json", false, "report as one JSON object per file")
	f.BoolVar(&c.diff, "diff", false, "print a unified diff; write no module")
	f.BoolVar(&c.report.Check, "check", false, "list the files that would change and exit 1 if any; write no module")
	f.BoolVar(&c.dumpAST, "dump-ast", false, "print each function's llir AST; write no module")
	f.BoolVar(&c.dot, "dot", false, "print each function's flow graph and MemorySSA for Graphviz; write no module")

	f.BoolVar(&c.help, "help", false, "print this help")
	f.BoolVar(&c.version, "version", false, "print the version")
	f.Func("completion", "print the completion script for `SHELL`: "+strings.Join(complete.Shells(), ", "), func(shell string) (err error) {
		c.script, err = complete.Script(shell)
		return err
	})
	return f
}

func (c *config) addExports(names []string) error {
	for _, name := range names {
		if err := c.exports.Add(name); err != nil && name != "" {
			return err
		}
	}
	return nil
}

// addPassFlags lets each pass be a flag, as in opt's old style. They have no usage, so no list of flags shows them.
func (c *config) addPassFlags(f *flag.FlagSet) {
	names := passes.Lacking()
	for _, pass := range passes.Catalog() {
		names = append(names, pass.Name)
	}
	for _, name := range names {
		if f.Lookup(name) != nil {
			continue
		}
		f.BoolFunc(name, "", func(value string) error {
			if value != "true" {
				return errors.New("a pass takes no value")
			}
			c.passFlags = append(c.passFlags, name)
			return nil
		})
	}
}

// parseConfig reads a command line. Every error is wrong usage.
func parseConfig(args []string) (*config, error) {
	c := new(config)
	flags := c.flags()
	c.addPassFlags(flags)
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
	if c.required != nil && !c.wholeProgram && !strings.Contains(strings.Join(c.passes, ","), "internalize") {
		return nil, errors.New("--export needs --whole-program")
	}
	if exports := slices.Concat(c.required, c.exports); exports != nil {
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
func (c *config) unmatched() error {
	return cmp.Or(c.functions.Unmatched("--function", "function"), c.required.Unmatched("--export", "external symbol"))
}

// choosePipeline puts the printers after the passes that were named, so that alone they show
// the input as it is.
func (c *config) choosePipeline() (err error) {
	switch {
	case c.passes != nil && c.level != "":
		return fmt.Errorf("-%s and -passes cannot be used together; name it in the list as 'default<%[1]s>'", c.level)
	case c.passes != nil && c.passFlags != nil:
		return fmt.Errorf("-%s and -passes cannot be used together; name it in the list", c.passFlags[0])
	case c.level != "":
		c.passes = slices.Insert(c.passFlags, c.levelAt, "default<"+c.level+">")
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
