package costcmd

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

const helpFormat = `llopt cost shows what a rewrite does to the x86 code, function by function.
It needs llc, llvm-mc and llvm-mca of LLVM 14 or newer.

Usage:
  llopt cost [flags] -O2 in.ll                    before and after llopt -O2
  llopt cost [flags] in.ll --run [-- ARGS]        run both sides, and count what they execute
  llopt cost [flags] --whole-program PATH...      files and folders as one program
  llopt cost [flags] before.ll after.ll           any two versions of a module
  llopt cost [flags] dir/ [after-dir/]            each file on its own, with a row for each
  llopt cost [flags] in.ll --keep-wins -o out.ll  keep each function in its cheaper form

Flags, in any order, with one dash or two:
%s
Bytes are counted. Cycles are an estimate: llvm-mca's for each block, times how often it runs, with callees included.
How often is a guess, unless --run counts it. Nothing is run without --run.
Exit status: 0 done; 1 an input or a tool failed, the sides behaved differently, or --fail-on-regression found one; 2 wrong usage.
`

// levels are llopt's flags that choose a pipeline.
var levels = []string{"O0", "O1", "O2", "O3", "Os", "Oz"}

// config is a command line.
type config struct {
	inputs   []string
	measure  x86check.Options
	optimize passes.Options
	level    string // such as O2, or empty

	functions, exports    cli.Selector
	wholeProgram, folders bool
	running               bool
	program               x86check.Run // how to run, under --run
	all, json             bool
	keepWins, help        bool
	html, output          string
	gate                  gate
}

// Flags returns the command's flags, for help and shell completion.
func Flags() *flag.FlagSet { return new(config).flags() }

// flags returns the command's flags, which fill in c.
func (c *config) flags() *flag.FlagSet {
	f := flag.NewFlagSet("llopt cost", flag.ContinueOnError)
	f.Func("passes", "optimize with the comma-separated `LIST` of passes (default: default)", c.setPipeline)
	for _, level := range levels {
		f.BoolFunc(level, fmt.Sprintf("optimize as llopt -%s does", level), func(string) error {
			c.level = level
			return nil
		})
	}
	f.BoolVar(&c.wholeProgram, "whole-program", false, "link the files and folders, and measure them as one program")
	f.Func("export", "under --whole-program, keep `NAME` visible; * matches any text; repeatable", c.exports.Add)
	f.IntVar(&c.measure.Workers, "j", 0, "use `N` workers (default: one per CPU)")
	f.BoolVar(&c.optimize.IgnoreOptnone, "ignore-optnone", false, "optimize optnone functions too, as clang -O0 marks them")
	f.Func("against", "add a column for the optimizer `COMMAND`, such as 'opt-22 -passes=gvn'", c.setAgainst)
	f.Func("function", "measure only the function `NAME`; * matches any text; repeatable", c.functions.Add)

	f.Func("llvm-bin", "take LLVM's programs from `DIR` (default: the newest on PATH)", cli.NonEmpty(&c.measure.LLVMBin, "it"))
	f.Func("mtriple", "compile for the x86 target `TRIPLE` (default: the one that the input names)", cli.NonEmpty(&c.measure.Triple, "it"))
	f.Func("mcpu", "compile and simulate for `CPU` (default: the one that the input names)", cli.NonEmpty(&c.measure.CPU, "it"))
	f.Func("llc-level", "run llc at `LEVEL` 0 to 3 (default: 2)", func(level string) error {
		c.measure.OptLevel = level
		if !slices.Contains([]string{"0", "1", "2", "3"}, level) {
			return errors.New("the levels are 0, 1, 2 and 3")
		}
		return nil
	})
	f.BoolVar(&c.measure.PIC, "pic", false, "compile position-independent code")
	f.BoolVar(&c.measure.AsWritten, "as-written", false, "stop llc from merging and sinking code, which can hide a rewrite")
	f.DurationVar(&c.measure.Timeout, "timeout", x86check.DefaultTimeout,
		fmt.Sprintf("stop a tool or program that runs longer than `DURATION` (default: %v)", x86check.DefaultTimeout))
	f.BoolVar(&c.running, "run", false, "link and run both sides with the arguments after --, and count their blocks")
	f.BoolVar(&c.program.IgnoreOutput, "ignore-output", false, "let the sides of --run print different things; they must still exit alike")
	f.Func("link", "give cc the `LIBRARIES` of --run, such as -lstdc++ or a file; repeatable", c.addLink)

	f.Func("metric", "rank, keep and fail by `METRIC`: bytes, cycles or, with --run, executed (default: bytes)", func(name string) (err error) {
		c.measure.Metric, err = x86check.ParseMetric(name)
		return err
	})
	f.BoolVar(&c.measure.Flat, "flat", false, "add the cycles of each function run as straight-line code; slow")
	f.BoolVar(&c.all, "all", false, "show every row and column, with whole names, however wide")
	f.BoolVar(&c.json, "json", false, "report as JSON, with every function and block")
	f.Func("html", "also write a page with a chart and the differences to `FILE`", cli.NonEmpty(&c.html, "it"))
	f.Var(&c.gate, "fail-on-regression", "exit 1 if a function or the total grows; with =PERCENT, by more than that")
	f.BoolVar(&c.keepWins, "keep-wins", false, "write the module with only the rewrites that pay; needs -o")
	f.Func("o", "write the module of --keep-wins to `FILE`", cli.NonEmpty(&c.output, "it"))
	f.BoolVar(&c.help, "help", false, "print this help")
	return f
}

func (c *config) setPipeline(list string) (err error) {
	c.measure.PipelineName = list
	c.optimize.Pipeline, err = passes.ParsePipeline(list)
	return err
}

func (c *config) setAgainst(command string) (err error) {
	c.measure.Against, err = splitWords(command)
	return err
}

// addLink takes what cc takes, and also a library's bare name.
func (c *config) addLink(text string) error {
	words, err := splitWords(text)
	for i, word := range words {
		isOperand := i > 0 && strings.HasPrefix(words[i-1], "-") && !strings.HasPrefix(words[i-1], "-l")
		switch {
		case strings.HasPrefix(word, "-") || isOperand:
		case !strings.ContainsAny(word, "./"):
			word = "-l" + word
		case strings.Contains(filepath.Base(word), ".so"):
			// Or the program would link, and then not find the library.
			dir, err := filepath.Abs(filepath.Dir(word))
			if err != nil {
				return err
			}
			c.program.Link = append(c.program.Link, "-Xlinker", "-rpath", "-Xlinker", dir)
		}
		c.program.Link = append(c.program.Link, word)
	}
	return err
}

// splitWords splits a flag's value as a shell would.
func splitWords(text string) ([]string, error) {
	parser := shellwords.NewParser()
	words, err := parser.Parse(text)
	switch {
	case err != nil:
		return nil, err
	case parser.Position >= 0:
		return nil, errors.New("no shell runs the command: quote each of ; & | < >, as in \"opt '-passes=gvn<pre>'\"")
	case len(words) == 0:
		return nil, errors.New("it is empty")
	}
	return words, nil
}

// gate is the flag --fail-on-regression, whose value is optional.
type gate struct {
	on      bool
	percent float64
}

func (*gate) IsBoolFlag() bool { return true }
func (g *gate) String() string { return fmt.Sprintf("%g%%", g.percent) }

func (g *gate) Set(value string) (err error) {
	*g = gate{on: value != "false"}
	if value == "true" || value == "false" {
		return nil
	}
	g.percent, err = strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
	if err != nil || g.percent < 0 || math.IsNaN(g.percent) {
		return errors.New("give a percentage such as 2 or 0.5")
	}
	return nil
}

// parseConfig reads a command line. Every error is wrong usage, or [flag.ErrHelp].
func parseConfig(args []string) (c *config, err error) {
	var tail []string
	if end := slices.Index(args, "--"); end >= 0 {
		args, tail = args[:end], args[end+1:]
	}
	c = new(config)
	flags := c.flags()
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
		return fmt.Errorf("-%s and -passes cannot be used together; name it in the list as 'default<%[1]s>', or give llc's level by --llc-level", c.level)
	}
	return c.setPipeline("default<" + c.level + ">")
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
	case c.html != "" && slices.ContainsFunc(append([]string{c.output}, c.inputs...), func(path string) bool { return samePlace(path, c.html) }):
		return fmt.Errorf("--html %s would overwrite a module", c.html)
	}
	return cli.RefuseOtherFormat(c.output)
}
