package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/llirext/link"
	"github.com/llopt/llopt/passes"
)

const linkHelpFormat = `llopt link joins modules into one, as llvm-link does.

Usage:
  llopt link [flags] PATH... [-o out.ll]   files and folders, in order

Flags, in any order, with one dash or two:
%s
To optimize them as one program too, use llopt --whole-program -O2 PATH... -o out.ll
Exit status: 0 done; 1 an input failed, or the modules cannot be linked; 2 wrong usage.
`

// linkFlags returns the flags of llopt link, which are some of the command's own.
func (c *config) linkFlags() *flag.FlagSet {
	all, own := c.flags(), flag.NewFlagSet("llopt link", flag.ContinueOnError)
	for _, name := range []string{"o", "files-from", "j", "S", "help"} {
		f := all.Lookup(name)
		own.Var(f.Value, f.Name, f.Usage)
	}
	return own
}

// runLink carries out llopt link, and returns the exit status.
func runLink(ctx context.Context, args []string) int {
	cfg := new(config)
	var err error
	cfg.inputs, err = cli.Parse(cfg.linkFlags(), args)
	switch {
	case errors.Is(err, flag.ErrHelp) || err == nil && cfg.help:
		return show(fmt.Sprintf(linkHelpFormat, cli.FlagTable(new(config).linkFlags())))
	case err == nil && len(cfg.inputs) == 0 && cfg.filesFrom == "":
		err = errors.New("name the .ll files or the folders to link")
	case err == nil:
		cfg.wholeProgram = true // As under --whole-program, several inputs have one output.
		err = cmp.Or(cfg.chooseJobs(), cfg.chooseDestination())
	}
	if err != nil {
		return cli.UsageError(os.Stderr, "llopt link", err)
	}
	if err := linkAll(ctx, cfg); err != nil {
		return failure(os.Stderr, err)
	}
	return cli.ExitOK
}

func linkAll(ctx context.Context, cfg *config) error {
	inputs, err := readProgram(cfg)
	if err != nil {
		return err
	}
	linked, err := link.Texts(ctx, inputs, link.Options{Workers: cfg.jobs})
	if err != nil {
		return err
	}
	for _, w := range linked.Warnings {
		cli.Printf(os.Stderr, "%s", cli.LineMessage(w.File, w.Line, w.Message))
	}
	return cli.WriteOutput(cfg.output, os.Stdout, strings.NewReader(linked.Text))
}

// readProgram reads the inputs that are to be linked.
func readProgram(cfg *config) (inputs []link.Input, err error) {
	paths, err := cfg.paths()
	if err != nil {
		return nil, err
	}
	files, err := batch.Members(paths, cfg.output)
	if err != nil {
		return nil, err
	}
	prepareHeap(files, true)
	size := int64(0)
	for _, path := range files {
		text, err := cli.ReadInput(path, os.Stdin, passes.MaxInput)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, link.Input{Name: cli.InputName(path), Text: text})
		if size += int64(len(text)); size > passes.MaxInput { // enough for the linker to refuse
			break
		}
	}
	return inputs, nil
}
