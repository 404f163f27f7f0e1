package costcmd

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

// rewrite is the module that --keep-wins read, and the one that it made.
type rewrite struct{ input, output []byte }

// measureOne measures the command line's file, pair of files or program, behind a progress bar.
func (c *config) measureOne(ctx context.Context, stdin io.Reader, stderr io.Writer) (module rewrite, report *x86check.Report, err error) {
	bar := cli.NewProgress(stderr, "measuring", 100)
	defer bar.Close()
	opts := c.measure
	opts.Progress = func(percent int) { bar.Set(percent, 100) }
	file, isFile := stdin.(*os.File)
	if c.running && (!isFile || !cli.IsTerminal(file)) {
		opts.Run.Stdin = stdin
	}
	if !c.wholeProgram {
		return c.measureFiles(ctx, c.inputs, stdin, opts)
	}
	paths, err := batch.Members(c.inputs, "")
	if err != nil {
		return module, nil, err
	}
	module, report, err = c.measureFiles(ctx, paths, stdin, opts)
	if err == nil {
		report.Before = programName(c.inputs)
	}
	return module, report, err
}

// programName is what a report calls the program that is linked from some paths.
func programName(paths []string) string {
	if len(paths) == 1 {
		return cli.InputName(paths[0]) + ", linked"
	}
	return fmt.Sprintf("%s and %d more, linked", cli.InputName(paths[0]), len(paths)-1)
}

// measureFiles reads and measures one file, two versions, or the files of a program.
func (c *config) measureFiles(ctx context.Context, paths []string, stdin io.Reader, opts x86check.Options) (module rewrite, report *x86check.Report, err error) {
	var files []x86check.File
	size := int64(0)
	for _, path := range paths {
		text, err := cli.ReadInput(path, stdin, passes.MaxInput)
		if err != nil {
			return module, nil, err
		}
		files = append(files, x86check.File{Name: cli.InputName(path), Text: text})
		if size += int64(len(text)); c.wholeProgram && size > passes.MaxInput { // enough for the linker to refuse
			break
		}
	}
	switch {
	case c.wholeProgram:
		report, err = x86check.OptimizeProgram(ctx, files, c.optimize, opts)
	case c.keepWins:
		module.input = files[0].Text
		module.output, report, err = x86check.KeepWins(ctx, files[0], c.optimize, opts)
	case len(files) == 1:
		report, err = x86check.Optimize(ctx, files[0], c.optimize, opts)
	default:
		report, err = x86check.Compare(ctx, files[0], files[1], opts)
	}
	return module, report, err
}
