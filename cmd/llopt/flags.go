package main

import (
	"cmp"
	"errors"
	"flag"
	"os"
	"slices"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/cmd/llopt/internal/complete"
	"github.com/llopt/llopt/passes"
)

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
	cli.AddLevels(f, func(level cli.Level) { c.level, c.levelAt = level, len(c.passFlags) })
	f.Func("mtriple", "optimize for `TRIPLE`, and state it in the module", cli.NonEmpty(&c.options.Triple, "the triple"))
	f.Func("mcpu", "give `CPU` to each function that names none", cli.NonEmpty(&c.options.CPU, "the CPU"))
	f.Func("mattr", "give `FEATURES`, such as +avx2,-fma, to each function that names none; repeatable", func(list string) error {
		c.options.Features += "," + list
		return nil
	})
	f.Func("function", "process only the function `NAME`; * matches any text; repeatable", c.functions.Add)
	f.BoolVar(&c.wholeProgram, "whole-program", false, "link the inputs, make all internal but main, and optimize them as one")
	f.Func("export", "under --whole-program, keep `NAME` visible; * matches any text; repeatable", c.exports.Add)
	f.Func("internalize-public-api-list", "as --export, for the comma-separated `LIST`, whose names need not exist", func(list string) error {
		return c.addOptionalExports(strings.Split(list, ","))
	})
	f.Func("internalize-public-api-file", "as --export, for the names in `FILE`, one a line, which need not exist", func(path string) error {
		names, err := batch.ReadList(path, os.Stdin)
		return cmp.Or(err, c.addOptionalExports(names))
	})
	f.BoolVar(&c.options.IgnoreOptnone, "ignore-optnone", false, "optimize optnone functions too, as clang -O0 marks them, and take the mark off")
	f.BoolVar(&c.options.AllowIncomplete, "allow-incomplete-ir", false, "accept a fragment: declare what it lacks, and drop its undefined metadata")
	f.BoolVar(&c.options.VerifyEach, "verify-each", false, "check the IR after every pass; slow")

	f.BoolVar(&c.report.Stats, "stats", false, "report what each pass did to each file")
	f.BoolVar(&c.options.Explain, "explain", false, "report each change, and why a load, a call, a check or a scalar loop stayed")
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

func (c *config) addOptionalExports(names []string) error {
	for _, name := range names {
		if err := c.optionalExports.Add(name); err != nil && name != "" {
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

// hasUndefinedFlag reports whether an argument looks like a flag that f lacks.
func hasUndefinedFlag(f *flag.FlagSet, args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		return strings.HasPrefix(arg, "-") && name != "" && f.Lookup(name) == nil
	})
}
