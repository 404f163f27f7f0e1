package costcmd

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/x86check"
)

// notComparable stands for the change of cycles that cannot be compared.
const notComparable = "n/a"

// view is a report as text.
type view struct {
	*x86check.Report
	// all asks for every row and column.
	all bool
	// width is that of the terminal, or 0 if there is none.
	width int
}

// column is a figure of one version: its value there, and its change in percent.
type column struct {
	x86check.Column
	// against chooses the third version.
	against bool
	// difference adds the change itself.
	difference bool
}

func (v view) write(out io.Writer) {
	if v.Difference != "" {
		cli.Printf(out, "%s\n\n", cli.Printable(v.Difference))
	}
	v.writeProse(out, v.Before+" -> "+v.After)
	v.writeProse(out, v.Setup())
	if v.Files != nil {
		v.writeTable(out, "file", fileRows(v.Report))
	}
	if v.Files == nil || v.all {
		v.writeTable(out, "function", functionRows(v.Report))
	}
	cli.Printf(out, "\n")
	v.writeProse(out, v.Summary())
	if v.Against != "" {
		v.writeProse(out, fmt.Sprintf("The column \"against\" is the %s after %s.", v.Metric, v.Against))
	}
	for _, note := range v.Notes {
		v.writeProse(out, note)
	}
}

// writeTable writes the rows that matter, which are of a kind such as "function", and the total.
func (v view) writeTable(out io.Writer, kind string, rows []row) {
	shown, rest := v.chooseRows(rows)
	columns := v.chooseColumns()
	lines := []line{{name: kind}}
	for _, c := range columns {
		lines[0].cells = append(lines[0].cells, c.cells(c.Title, "", "change")...)
	}
	for _, r := range append(shown, row{name: "(total)", sides: &v.Total, isTotal: true}) {
		next := line{name: r.name, remark: r.remark}
		for _, c := range columns {
			next.cells = append(next.cells, c.cells(v.figure(r, c))...)
		}
		lines = append(lines, next)
	}
	cli.Printf(out, "\n")
	v.writeLines(out, lines)

	if rest > 0 {
		v.writeProse(out, fmt.Sprintf("Not shown: %d of the %ss. --all shows every row and column.", rest, kind))
	}
	if !v.all && slices.ContainsFunc(shown, func(r row) bool { return r.incomparable }) {
		v.writeProse(out, notComparable+": the cycles are not comparable, and --all says why.")
	}
}

func metricColumn(r *x86check.Report) x86check.Column {
	columns := r.Columns()
	return columns[slices.IndexFunc(columns, func(c x86check.Column) bool { return c.Key == string(r.Metric) })]
}

// chooseColumns returns the figures that decide, or under --all each one.
func (v view) chooseColumns() (chosen []column) {
	deciding := []string{string(x86check.Bytes), string(x86check.Executed), string(x86check.Cycles), "flatCycles"}
	for _, c := range v.Columns() {
		if v.all || slices.Contains(deciding, c.Key) {
			ordersRows := c.Key == string(v.Metric) && v.Frequencies != x86check.Counted
			chosen = append(chosen, column{Column: c, difference: v.all || ordersRows})
		}
	}
	if v.Against != "" {
		third := metricColumn(v.Report)
		third.Title, third.TotalChange = "against", third.AgainstChange
		chosen = append(chosen, column{Column: third, against: true, difference: v.all})
	}
	return chosen
}

func (c column) cells(value, difference, percent string) []string {
	if c.difference {
		return []string{value, difference, percent}
	}
	return []string{value, percent}
}

// figure returns what a row says in a column.
func (v view) figure(r row, c column) (value, difference, percent string) {
	switch {
	case r.sides == nil, c.PerFunction && r.status == "":
		return "", "", ""
	case r.isTotal && c.Averaged:
		return "mean", "", c.TotalChange
	}
	side := r.sides.After
	if c.against {
		side = *r.sides.Against
	}
	before, after := c.Of(r.sides.Before), c.Of(side)
	value = v.number(after, c)
	if r.hasChange(c.Column) && after != before {
		difference = v.number(after-before, c)
		if after > before {
			difference = "+" + difference
		}
	}
	switch {
	case r.status != "" && side == (x86check.Figures{}) && r.sides.Before != side:
		if c.Weighted || c.Key == string(x86check.Executed) {
			return "", difference, ""
		}
		return "", difference, "gone"
	case r.status == x86check.Added && !c.against && c.Key == string(x86check.Bytes):
		return value, difference, "new"
	case r.incomparable && c.Weighted:
		return value, difference, notComparable
	}
	return value, difference, x86check.Percent(before, after)
}

// number keeps a column narrow, although a run executes billions and each level of loops multiplies an estimate by about 32.
func (v view) number(x float64, c column) string {
	size := math.Abs(x)
	switch {
	case size >= 1e12 && (c.Estimate || !v.all):
		return strings.Replace(fmt.Sprintf("%.1e", x), "e+", "e", 1)
	case size >= 1e9 && !v.all:
		return fmt.Sprintf("%.1fG", x/1e9)
	case size >= 1e6 && !v.all:
		return fmt.Sprintf("%.1fM", x/1e6)
	case !c.Estimate || size == 0:
	case size < 0.1:
		return fmt.Sprintf("%.2f", x)
	case size < 100:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}
