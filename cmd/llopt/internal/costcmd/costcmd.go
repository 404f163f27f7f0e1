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
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/cmd/llopt/internal/htmlreport"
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

// run measures, writes the module and the reports, and returns an error if the exit status is to be 1.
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
	if err := cli.Unmatched(c.functions, c.exports); err != nil {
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
		return errors.Join(fmt.Errorf("%d of %d files could not be measured", failed, len(report.Files)), c.regression.check(report))
	}
	return c.regression.check(report)
}

func printWarnings(stderr io.Writer, report *x86check.Report) {
	for _, warning := range report.Warnings {
		cli.Printf(stderr, "%s", cli.LineMessage(cmp.Or(warning.File, report.Before), warning.Line, warning.Message))
	}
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
