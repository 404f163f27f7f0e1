// Package costcmd is the command "llopt cost": its flags, its files and its table. The measuring
// is done by package x86check.
package costcmd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/cmd/llopt/internal/htmlreport"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

// Run carries out the arguments after the word "cost", and returns the exit status. If ctx ends,
// it kills the tools that it started and returns without a message.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c, err := parseConfig(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		err = cli.WriteOutput(cli.Stdio, stdout, strings.NewReader(fmt.Sprintf(helpFormat, cli.FlagTable(Flags()))))
	case err != nil:
		return cli.UsageError(stderr, "llopt cost", err)
	default:
		err = c.run(ctx, stdin, stdout, stderr)
	}
	if err == nil {
		return cli.ExitOK
	}
	if ctx.Err() == nil {
		cli.PrintError(stderr, err)
	}
	return cli.ExitFailure
}

// rewrite is the module that --keep-wins read, and the one that it made.
type rewrite struct{ input, output []byte }

func (c *config) run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (err error) {
	var module rewrite
	var report *x86check.Report
	failed := 0
	if c.folders {
		report, failed, err = c.measureFolders(ctx, stderr)
	} else {
		module, report, err = c.measureOne(ctx, stdin, stderr)
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(c.functions.Unmatched("--function", "function"), c.exports.Unmatched("--export", "external symbol")); err != nil {
		return err
	}
	printWarnings(stderr, report)

	if c.keepWins {
		if err := c.writeModule(module, stdout); err != nil {
			return err
		}
		if c.output == cli.Stdio {
			stdout = stderr
		}
	}
	if err := c.writeReports(report, stdout); err != nil {
		return err
	}
	switch {
	case report.Difference != "" && report.EndedAlike():
		return errors.New(report.Difference + "\nif the program prints a time or an address, --ignore-output compares only the exit status")
	case report.Difference != "":
		return errors.New(report.Difference)
	case failed > 0:
		return errors.Join(fmt.Errorf("%d of %d files could not be measured", failed, len(report.Files)), c.gate.judge(report))
	}
	return c.gate.judge(report)
}

func printWarnings(stderr io.Writer, report *x86check.Report) {
	for _, warning := range report.Warnings {
		cli.Printf(stderr, "%s\n", cli.Printable(fmt.Sprintf("%s:%d: %s", cmp.Or(warning.File, report.Before), warning.Line, warning.Message)))
	}
}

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

func (c *config) writeModule(module rewrite, stdout io.Writer) error {
	if samePlace(c.inputs[0], c.output) {
		return cli.Overwrite(c.output, module.input, bytes.NewReader(module.output))
	}
	return cli.WriteOutput(c.output, stdout, bytes.NewReader(module.output))
}

func (c *config) writeReports(report *x86check.Report, out io.Writer) error {
	var text bytes.Buffer
	if c.json {
		encoder := json.NewEncoder(&text)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(report); err != nil {
			return err
		}
	} else {
		view{Report: report, all: c.all, width: terminalWidth(out)}.write(&text)
	}
	if err := cli.WriteOutput(cli.Stdio, out, &text); err != nil || c.html == "" {
		return err
	}

	var page bytes.Buffer
	if err := htmlreport.Write(&page, report); err != nil {
		return err
	}
	return cli.WriteOutput(c.html, out, &page)
}

// judge returns the error of --fail-on-regression, if there is one.
func (g gate) judge(report *x86check.Report) error {
	functions, total := report.Regressions(g.percent)
	var grown []string
	if len(functions) > 0 {
		name := cli.Printable(functions[0].Short)
		if functions[0].File != "" {
			name += " of " + functions[0].File
		}
		grown = append(grown, name)
	}
	if len(functions) > 1 {
		grown = append(grown, fmt.Sprintf("%d more", len(functions)-1))
	}
	switch {
	case total && metricColumn(report).Averaged:
		grown = append(grown, "the mean function")
	case total:
		grown = append(grown, "the total")
	}
	if !g.on || len(grown) == 0 {
		return nil
	}
	return fmt.Errorf("regression: %s grew by more than %s in %s", report.Metric, &g, strings.Join(grown, " and "))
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
