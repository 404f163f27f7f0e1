package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/cmd/llopt/internal/report"
	"github.com/llopt/llopt/llirext/link"
	"github.com/llopt/llopt/passes"
)

// optimizeAll takes every input through the pipeline and returns the exit status. One file is
// a batch of one.
func optimizeAll(ctx context.Context, cfg *config) int {
	start := time.Now()
	inputs, err := cfg.paths()
	if err != nil {
		return failure(os.Stderr, err)
	}
	jobs, err := batch.Plan(inputs, batch.Destination{File: cfg.output, Dir: cfg.outDir, InPlace: cfg.inPlace})
	if err != nil {
		return usageError(err)
	}
	if len(jobs) == 0 {
		cli.Printf(os.Stderr, "llopt: found no .ll files\n")
		return cli.ExitOK
	}

	if cfg.inPlace || cfg.outDir != "" {
		// A reader of the report that stops early, as head does, must not kill the batch amid its writes.
		signal.Ignore(syscall.SIGPIPE)
	}

	files := make([]string, len(jobs))
	for i, job := range jobs {
		files[i] = job.Input
	}
	prepareHeap(files, cfg.options.Pipeline != nil && cfg.options.Pipeline.CrossesFunctions())
	o := optimizer{config: cfg, alone: len(jobs) == 1}
	o.options.Pool = passes.NewPool(cfg.jobs)
	printer := cfg.newPrinter(len(jobs))
	// More files are in flight than there are workers, to keep these busy during reads and writes.
	batch.Run(ctx, jobs, 2*min(cfg.jobs, len(jobs)), func(job batch.Job) report.File { return o.file(ctx, job) }, func(file report.File) {
		if !errors.Is(file.Err, context.Canceled) {
			printer.Add(file)
		}
	})
	status := printer.Close(time.Since(start))
	if ctx.Err() != nil {
		return cli.ExitFailure
	}
	if err := cfg.unmatched(); err != nil && !o.alone {
		return failure(os.Stderr, err)
	}
	return status
}

// newPrinter starts the report on some files. It must not mix with a module.
func (c *config) newPrinter(files int) *report.Printer {
	if c.output == cli.Stdio {
		return report.NewPrinter(os.Stderr, os.Stderr, files, c.report)
	}
	return report.NewPrinter(os.Stdout, os.Stderr, files, c.report)
}

// optimizeProgram takes the inputs through the pipeline as one program, and returns the exit status.
func optimizeProgram(ctx context.Context, cfg *config) int {
	start, printer := time.Now(), cfg.newPrinter(1)
	file := report.File{Name: link.Name}
	if file.Err = rewriteProgram(ctx, cfg, &file); errors.Is(file.Err, context.Canceled) {
		return cli.ExitFailure
	}
	file.Time = time.Since(start)
	printer.Add(file)
	return printer.Close(file.Time)
}

func rewriteProgram(ctx context.Context, cfg *config, file *report.File) error {
	inputs, err := readProgram(cfg)
	if err != nil {
		return err
	}
	if len(inputs) == 1 {
		file.Name = inputs[0].Name
	}
	cfg.options.Pool = passes.NewPool(cfg.jobs)
	result, err := passes.OptimizeProgram(ctx, inputs, cfg.options)
	if err != nil {
		return err
	}
	if err := cfg.unmatched(); err != nil {
		return err
	}
	file.Record(result)
	if cfg.output == "" {
		return nil
	}
	return cli.WriteOutput(cfg.output, os.Stdout, result)
}

// optimizer does the work on each file.
type optimizer struct {
	*config
	alone bool // the batch has one file
}

// file does one job. What it returns holds none of the module's text, which can thus be freed.
func (o optimizer) file(ctx context.Context, job batch.Job) report.File {
	start := time.Now()
	file := report.File{Name: cli.InputName(job.Input), Err: job.Err}
	if file.Err == nil {
		file.Err = o.rewrite(ctx, job, &file)
	}
	file.Time = time.Since(start)
	return file
}

func (o optimizer) rewrite(ctx context.Context, job batch.Job, file *report.File) error {
	src, err := cli.ReadInput(job.Input, os.Stdin, passes.MaxInput)
	if err != nil {
		return err
	}
	options := o.options
	options.Name = file.Name
	result, err := passes.Optimize(ctx, src, options)
	if err != nil {
		return err
	}
	if result.Changed && (o.inPlace || o.diff) {
		result, file.Unsettled, err = settle(len(src), result, func(text []byte) (*passes.Result, error) { return optimizeAgain(ctx, text, options) })
		if err != nil {
			return err
		}
	}
	if err := o.unmatched(); err != nil && o.alone {
		return err
	}
	if err := o.write(job, src, result); err != nil {
		return err
	}
	file.Record(result)
	if o.diff && result.Changed {
		file.Diff, err = unifiedDiff(file.Name, src, result.Text())
	}
	return err
}

// unifiedDiff anchors on the lines that both texts have once. That keeps the hunks small however
// many there are, where a bounded search gives up and replaces the whole file.
func unifiedDiff(name string, src, optimized []byte) ([]byte, error) {
	// Every line of a UTF-16 input would differ otherwise.
	src, err := cli.Decode(src)
	if err != nil {
		return nil, cli.FileError("read", name, err)
	}
	// Without the tab, patch would end a name at its first space.
	name = cli.Printable(filepath.ToSlash(name)) + "\t"
	return diff.Diff(name+"input", src, name+"optimized", optimized), nil
}

func (o optimizer) write(job batch.Job, src []byte, result *passes.Result) error {
	switch {
	case job.Output == "", job.InPlace && !result.Changed:
		return nil
	case job.InPlace:
		return cli.Overwrite(job.Output, src, result)
	case o.outDir != "":
		if err := os.MkdirAll(filepath.Dir(job.Output), 0o777); err != nil {
			return cli.FileError("write", job.Output, err)
		}
	}
	return cli.WriteOutput(job.Output, os.Stdout, result)
}
