package costcmd

import (
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

const (
	// maxName keeps one long name from pushing the figures of all rows far from theirs.
	maxName = 80
	// minName is the least that still tells a name, however narrow the terminal.
	minName = 16
	// gap is between two cells.
	gap = "  "
)

// terminalWidth returns $COLUMNS, or else the width of the terminal that out is, or else 0.
func terminalWidth(out io.Writer) int {
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	if file, ok := out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// line is a row as text. Every line of a table has as many cells.
type line struct {
	name   string
	cells  []string
	remark string
}

// writeLines writes names to the left and cells to the right of their columns. A name that does not fit loses
// its start, since its end says the most. If it then looked like another, it stays whole, above its cells.
func (v view) writeLines(out io.Writer, lines []line) {
	nameWidth, widths := 0, make([]int, len(lines[0].cells))
	for _, l := range lines {
		nameWidth = max(nameWidth, runewidth.StringWidth(l.name))
		for i, cell := range l.cells {
			if cell != "" {
				widths[i] = max(widths[i], len(gap+cell))
			}
		}
	}
	nameWidth = min(nameWidth, v.roomForNames(widths))
	uses := map[string]int{}
	for _, l := range lines {
		uses[keepEnd(l.name, nameWidth)]++
	}
	for _, l := range lines {
		name := keepEnd(l.name, nameWidth)
		if name != l.name && (v.all || uses[name] > 1) {
			cli.Printf(out, "%s\n", l.name)
			name = ""
		}
		var text strings.Builder
		text.WriteString(runewidth.FillRight(name, nameWidth))
		for i, cell := range l.cells {
			text.WriteString(runewidth.FillLeft(cell, widths[i]))
		}
		if v.all {
			text.WriteString(gap + l.remark)
		}
		cli.Printf(out, "%s\n", strings.TrimRight(text.String(), " "))
	}
}

// roomForNames returns how wide a name may be, beside cells of some widths.
func (v view) roomForNames(widths []int) int {
	if v.all || v.width == 0 {
		return maxName
	}
	room := v.width
	for _, width := range widths {
		room -= width
	}
	return min(max(room, minName), maxName)
}

func keepEnd(name string, width int) string {
	excess := runewidth.StringWidth(name) - width
	if excess <= 0 {
		return name
	}
	return runewidth.TruncateLeft(name, excess+runewidth.StringWidth("…"), "…")
}

// writeProse writes text as a line, or on a terminal as lines that end between words.
func (v view) writeProse(out io.Writer, text string) {
	var current string
	for i, word := range strings.Split(cli.Printable(text), " ") {
		switch {
		case i == 0:
			current = word
		case v.width > 0 && runewidth.StringWidth(current+" "+word) > v.width:
			cli.Printf(out, "%s\n", current)
			current = word
		default:
			current += " " + word
		}
	}
	cli.Printf(out, "%s\n", current)
}
