package cli

import (
	"io"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// barWidth leaves room for the label and the counts on a terminal of 80 columns.
const barWidth = 40

// Progress is a progress bar that shows only on a terminal. It is safe for concurrent use.
// The zero value shows nothing.
type Progress struct {
	screen *mpb.Progress // nil off a terminal
	bar    *mpb.Bar
}

// NewProgress starts a bar of total steps on stderr. Call [Progress.Close] when the work ends.
func NewProgress(stderr io.Writer, label string, total int) *Progress {
	if !IsTerminal(stderr) {
		return &Progress{}
	}
	screen := mpb.New(mpb.WithOutput(stderr), mpb.WithWidth(barWidth))
	// A bar that is made with a total cannot change it.
	bar := screen.AddBar(0,
		mpb.PrependDecorators(decor.Name(label)),
		mpb.AppendDecorators(decor.CountersNoUnit("%d/%d")))
	bar.SetTotal(int64(total), false)
	return &Progress{screen, bar}
}

// Step counts one step as done.
func (p *Progress) Step() {
	if p.screen != nil {
		p.bar.Increment()
	}
}

// Set moves the bar, for work whose total is learned on the way.
func (p *Progress) Set(done, total int) {
	if p.screen != nil {
		p.bar.SetTotal(int64(total), false)
		p.bar.SetCurrent(int64(done))
	}
}

// Above returns the writer to use for w until Close. If w is the terminal, whole lines
// written to it appear above the bar.
func (p *Progress) Above(w io.Writer) io.Writer {
	if p.screen != nil && IsTerminal(w) {
		return p.screen
	}
	return w
}

// Close erases the bar.
func (p *Progress) Close() {
	if p.screen != nil {
		p.bar.Abort(true)
		p.screen.Wait()
	}
}
