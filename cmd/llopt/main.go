// Command llopt optimizes LLVM assembly.
//
//	llopt in.ll -o out.ll
//	llopt --out-dir out/ src/
//	llopt --whole-program -O2 src/ -o out.ll
//	llopt link a.ll b.ll -o out.ll
//	llopt cost in.ll
//
// Run llopt --help for the flags and passes, and see docs/command.md for the manual.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/cmd/llopt/internal/complete"
	"github.com/llopt/llopt/cmd/llopt/internal/costcmd"
)

func main() {
	os.Exit(interruptible(func(ctx context.Context) int { return run(ctx, os.Args[1:]) }))
}

// run carries out a command line and returns the exit status.
func run(ctx context.Context, args []string) int {
	if len(args) > 0 {
		switch args[0] {
		case "cost":
			return costcmd.Run(ctx, args[1:], os.Stdin, os.Stdout, os.Stderr)
		case "link":
			return runLink(ctx, args[1:])
		case complete.Request:
			return show(completions(args[1:]))
		}
	} else if cli.IsTerminal(os.Stdin) {
		return usageError(errors.New("name a .ll file, or pipe one in"))
	}

	cfg, err := parseConfig(args)
	switch {
	case errors.Is(err, flag.ErrHelp) || err == nil && cfg.help:
		return show(helpText())
	case err != nil:
		return usageError(err)
	case cfg.version:
		return show(versionText())
	case cfg.script != "":
		return show(cfg.script)
	case cfg.wholeProgram:
		return optimizeProgram(ctx, cfg)
	}
	return optimizeAll(ctx, cfg)
}

// show prints the whole answer to a command line.
func show(text string) int {
	if err := cli.WriteOutput(cli.Stdio, os.Stdout, strings.NewReader(text)); err != nil {
		return failure(os.Stderr, err)
	}
	return cli.ExitOK
}

func failure(stderr io.Writer, err error) int {
	cli.PrintError(stderr, err)
	return cli.ExitFailure
}

func usageError(err error) int { return cli.UsageError(os.Stderr, "llopt", err) }
