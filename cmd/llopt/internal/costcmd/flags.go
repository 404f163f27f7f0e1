package costcmd

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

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

// Flags returns the command's flags, for help and shell completion.
func Flags() *flag.FlagSet { return new(config).flags() }

// flags returns the command's flags, which fill in c.
func (c *config) flags() *flag.FlagSet {
	f := flag.NewFlagSet("llopt cost", flag.ContinueOnError)
	f.Func("passes", "optimize with the comma-separated `LIST` of passes (default: default)", c.setPipeline)
	cli.AddLevels(f, func(level cli.Level) { c.level = level })
	f.BoolVar(&c.wholeProgram, "whole-program", false, "link the files and folders, and measure them as one program")
	f.Func("export", "under --whole-program, keep `NAME` visible; * matches any text; repeatable", c.exports.Add)
	f.IntVar(&c.measure.Workers, "j", 0, "use `N` workers (default: one per CPU)")
	f.BoolVar(&c.optimize.IgnoreOptnone, "ignore-optnone", false, "optimize optnone functions too, as clang -O0 marks them")
	f.Func("against", "add a column for the optimizer `COMMAND`, such as 'opt-22 -passes=gvn'", c.setAgainst)
	f.Func("function", "measure only the function `NAME`; * matches any text; repeatable", c.functions.Add)

	f.Func("llvm-bin", "take LLVM's programs from `DIR` (default: the newest on PATH)", cli.NonEmpty(&c.measure.LLVMBin, "the path"))
	f.Func("mtriple", "compile for the x86 target `TRIPLE` (default: the one that the input names)", cli.NonEmpty(&c.measure.Triple, "the triple"))
	f.Func("mcpu", "compile and simulate for `CPU` (default: the one that the input names)", cli.NonEmpty(&c.measure.CPU, "the CPU"))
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
	f.Func("html", "also write a page with a chart and the differences to `FILE`", cli.NonEmpty(&c.html, "the path"))
	f.Var(&c.regression, "fail-on-regression", "exit 1 if a function or the total grows; with =PERCENT, by more than that")
	f.BoolVar(&c.keepWins, "keep-wins", false, "write the module with only the rewrites that pay; needs -o")
	f.Func("o", "write the module of --keep-wins to `FILE`", cli.NonEmpty(&c.output, "the path"))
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
