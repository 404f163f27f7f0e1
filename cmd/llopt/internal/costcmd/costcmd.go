// Package costcmd is the command "llopt cost": its flags, its files and its table. The measuring
// is done by package x86check.
package costcmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
	"github.com/llopt/llopt/x86check/htmlreport"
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

func (c *config) run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) error {
	var files []x86check.File
	for _, path := range c.inputs {
		text, err := cli.ReadInput(path, stdin, passes.MaxInput)
		if err != nil {
			return err
		}
		files = append(files, x86check.File{Name: cli.InputName(path), Text: text})
	}
	module, report, err := c.compare(ctx, files, stderr)
	if err != nil {
		return err
	}
	if err := c.functions.Unmatched(); err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		cli.Printf(stderr, "%s\n", cli.Printable(fmt.Sprintf("%s:%d: %s", report.Before, warning.Line, warning.Message)))
	}

	if c.keepWins {
		if err := c.writeModule(files[0].Text, module, stdout); err != nil {
			return err
		}
		if c.output == cli.Stdio {
			stdout = stderr
		}
	}
	if err := c.writeReports(report, stdout); err != nil {
		return err
	}
	return c.gate.judge(report)
}

// compare measures the files behind a progress bar. The module is that of --keep-wins.
func (c *config) compare(ctx context.Context, files []x86check.File, stderr io.Writer) (module []byte, report *x86check.Report, err error) {
	bar := cli.NewProgress(stderr, "measuring", 100)
	defer bar.Close()
	opts := c.measure
	opts.Progress = func(percent int) { bar.Set(percent, 100) }

	switch {
	case c.keepWins:
		return x86check.KeepWins(ctx, files[0], c.optimize, opts)
	case len(files) == 1:
		report, err = x86check.Optimize(ctx, files[0], c.optimize, opts)
	default:
		report, err = x86check.Compare(ctx, files[0], files[1], opts)
	}
	return nil, report, err
}

func (c *config) writeModule(input, module []byte, stdout io.Writer) error {
	if samePlace(c.inputs[0], c.output) {
		return cli.Overwrite(c.output, input, bytes.NewReader(module))
	}
	return cli.WriteOutput(c.output, stdout, bytes.NewReader(module))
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
		writeTable(&text, report)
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
		grown = append(grown, displayName(functions[0]))
	}
	if len(functions) > 1 {
		grown = append(grown, fmt.Sprintf("%d more", len(functions)-1))
	}
	if total {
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
