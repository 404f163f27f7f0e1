package costcmd

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/x86check"
)

// maxName keeps the name of a C++ template from filling the screen.
const maxName = 80

// writeTable writes a row for each function that changed: every figure after, and its change.
// The name comes last, where its length moves nothing.
func writeTable(out *bytes.Buffer, r *x86check.Report) {
	cli.Printf(out, "%s\n%s\n\n", cli.Printable(r.Before+" -> "+r.After), cli.Printable(r.Setup()))

	columns := r.Columns()
	var headings []string
	var metric x86check.Column
	for _, column := range columns {
		headings = append(headings, column.Title, "")
		if column.Key == string(r.Metric) {
			metric = column
		}
	}
	if r.Against != "" {
		headings = append(headings, "against", "")
	}

	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', tabwriter.AlignRight)
	write := func(cells []string, name string) { cli.Printf(table, "%s\t  %s\n", strings.Join(cells, "\t"), name) }
	row := func(format func(column x86check.Column, before, after x86check.Figures) []string, sides x86check.Totals, name string) {
		var cells []string
		for _, column := range columns {
			cells = append(cells, format(column, sides.Before, sides.After)...)
		}
		if sides.Against != nil {
			cells = append(cells, format(metric, sides.Before, *sides.Against)...)
		}
		write(cells, name)
	}

	write(headings, "function")
	for _, fn := range r.Functions {
		sides, name := x86check.Totals{Before: fn.Before.Cost(), After: fn.After.Cost()}, displayName(fn)
		if r.Against != "" {
			sides.Against = new(fn.Against.Cost())
		}
		if fn.Status == x86check.Added || fn.Status == x86check.Removed {
			name += " (" + string(fn.Status) + ")"
		}
		if fn.Status != x86check.Unchanged {
			row(valueAndChange, sides, name)
		}
	}
	row(valueAndChange, r.Total, "(total)")
	if r.Total.Before != r.Total.After {
		row(percentage, r.Total, "(total, relative)")
	}
	_ = table.Flush() // A bytes.Buffer does not fail.

	cli.Printf(out, "\n%s\n", r.Summary())
	if r.Against != "" {
		cli.Printf(out, "The column \"against\" is the %s after %s.\n", r.Metric, cli.Printable(r.Against))
	}
	for _, note := range r.Notes {
		cli.Printf(out, "%s\n", cli.Printable(note))
	}
}

func valueAndChange(column x86check.Column, before, after x86check.Figures) []string {
	cells := []string{" " + number(column.Of(after), column), ""}
	if change := column.Of(after) - column.Of(before); change > 0 {
		cells[1] = "+" + number(change, column)
	} else if change < 0 {
		cells[1] = number(change, column)
	}
	return cells
}

func percentage(column x86check.Column, before, after x86check.Figures) []string {
	from, to := column.Of(before), column.Of(after)
	if from == 0 || from == to {
		return []string{"", ""}
	}
	return []string{"", fmt.Sprintf("%+.1f%%", 100*(to-from)/from)}
}

// number keeps the columns of estimates narrow, although each level of loops multiplies them by about 32.
func number(x float64, column x86check.Column) string {
	switch size := math.Abs(x); {
	case !column.Estimate:
	case size >= 1e8:
		return fmt.Sprintf("%.2e", x)
	case size < 0.1 && size > 0:
		return fmt.Sprintf("%.2f", x)
	case size < 100:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}

func displayName(fn x86check.Function) string {
	name := []rune(cli.Printable(cmp.Or(fn.Demangled, fn.Name)))
	if len(name) <= maxName {
		return string(name)
	}
	return string(name[:maxName/2]) + "…" + string(name[len(name)-maxName/2+1:])
}
