package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/passes"
)

// Options are the reports asked for, beyond those that a [File] holds only on request.
type Options struct {
	Stats, JSON, Check bool
	// DryRun says that no module is written.
	DryRun bool
	// ChosePasses says that the user named a level or passes.
	ChosePasses bool
}

// Printer prints reports on out, and errors, warnings and progress on stderr.
type Printer struct {
	options     Options
	out, stderr io.Writer
	progress    *cli.Progress
	table       statsTable
	err         error // the first failure to write to out

	total, done, changed, failed int
	// allOptnone counts the files in which every function was optnone.
	allOptnone      int
	firstAllOptnone string
}

// NewPrinter starts the report on a number of files.
func NewPrinter(out, stderr io.Writer, files int, options Options) *Printer {
	p := &Printer{options: options, out: out, stderr: stderr, total: files, progress: new(cli.Progress)}
	if files > 1 {
		p.progress = cli.NewProgress(stderr, "files", files)
	}
	return p
}

// Add reports on the next file.
func (p *Printer) Add(file File) {
	defer p.progress.Step()
	p.done++
	stderr := p.progress.Above(p.stderr)
	if file.Err != nil {
		p.failed++
		cli.PrintError(stderr, file.Err)
	} else if p.options.Stats {
		p.table.add(file)
	}
	if file.Changed {
		p.changed++
	}
	if file.Functions > 0 && file.Optnone == file.Functions {
		p.allOptnone++
		p.firstAllOptnone = cmp.Or(p.firstAllOptnone, file.Name)
	}
	if len(file.Warnings) > 0 {
		cli.Printf(stderr, "%s", remarkLines(file.Name, file.Warnings))
	}
	if file.Unsettled && !file.Changed {
		cli.Printf(stderr, "%s: the text keeps growing under these passes, so it is left as it is; -o gives the result of one run\n",
			cli.Printable(file.Name))
	} else if file.Unsettled {
		cli.Printf(stderr, "%s: the text never stops changing under these passes, so this is the result of one run, "+
			"and --check will list it again\n", cli.Printable(file.Name))
	}

	if p.options.JSON {
		p.err = cmp.Or(p.err, writeJSON(p.progress.Above(p.out), file))
		return
	}
	p.write(file.Printed)
	p.write(remarkLines(file.Name, file.Remarks))
	p.write(file.Diff)
	if p.options.Check && file.Changed && file.Diff == nil {
		p.write([]byte(cli.Printable(file.Name) + "\n"))
	}
}

func (p *Printer) write(text []byte) {
	if len(text) > 0 && p.err == nil {
		_, p.err = p.progress.Above(p.out).Write(text)
	}
}

func remarkLines(name string, remarks []passes.Remark) []byte {
	var lines bytes.Buffer
	for _, remark := range remarks {
		lines.WriteString(cli.LineMessage(cmp.Or(remark.File, name), remark.Line, remark.Message))
	}
	return lines.Bytes()
}

// Close ends the report on work that took elapsed, and returns the exit status.
func (p *Printer) Close(elapsed time.Duration) int {
	p.progress.Close()
	p.progress = new(cli.Progress)
	if p.options.Stats && !p.options.JSON && p.table.files > 0 {
		p.write([]byte(p.table.String()))
	}
	if p.allOptnone > 0 {
		cli.Printf(p.stderr, "%s\n", p.optnoneNote())
	}
	if p.err != nil {
		cli.PrintError(p.stderr, cli.FileError("write", "the report", p.err))
	}
	if p.total > 1 && cli.IsTerminal(p.stderr) {
		cli.Printf(p.stderr, "%s\n", p.summary(elapsed))
	}
	if p.failed > 0 || p.err != nil || p.options.Check && p.changed > 0 {
		return cli.ExitFailure
	}
	return cli.ExitOK
}

// optnoneNote is one line however many files it concerns, as they share their cause.
func (p *Printer) optnoneNote() string {
	files := cli.Printable(p.firstAllOptnone)
	if p.allOptnone > 1 {
		files += fmt.Sprintf(" and %d more", p.allOptnone-1)
	}
	advice := "compile with clang -O2 -Xclang -disable-llvm-passes"
	if !p.options.ChosePasses {
		advice += " and run llopt -O2"
	}
	return files + ": nothing optimized, as every function is optnone: " + advice + ", or pass --ignore-optnone"
}

func (p *Printer) summary(elapsed time.Duration) string {
	changed := "changed"
	if p.options.DryRun {
		changed = "would change"
	}
	text := fmt.Sprintf("%d files in %.2fs: %d %s, %d unchanged, %d failed",
		p.total, elapsed.Seconds(), p.changed, changed, p.done-p.changed-p.failed, p.failed)
	if p.done < p.total {
		text += fmt.Sprintf(", %d not reached", p.total-p.done)
	}
	return text
}
