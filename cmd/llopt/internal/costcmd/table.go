package costcmd

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/x86check"
)

// maxName keeps the name of a C++ template from filling the screen.
const maxName = 80

// table writes rows of figures. The name comes last, where its length moves nothing.
type table struct {
	*tabwriter.Writer
	columns []x86check.Column
	// against is the column that is repeated for the third version, if there is one.
	against *x86check.Column
}

// cells returns the two cells of a column.
type cells func(column x86check.Column, before, after x86check.Figures) []string

// writeTable writes a row for each function that changed, or for each file of a folder: every
// figure after, and its change.
func writeTable(out *bytes.Buffer, r *x86check.Report) {
	if r.Difference != "" {
		cli.Printf(out, "%s\n\n", cli.Printable(r.Difference))
	}
	cli.Printf(out, "%s\n%s\n\n", cli.Printable(r.Before+" -> "+r.After), cli.Printable(r.Setup()))

	t := table{Writer: tabwriter.NewWriter(out, 0, 0, 1, ' ', tabwriter.AlignRight), columns: r.Columns()}
	if r.Against != "" {
		t.against = &t.columns[slices.IndexFunc(t.columns, func(c x86check.Column) bool { return c.Key == string(r.Metric) })]
	}
	if r.Files == nil {
		t.functions(r.Functions)
	} else {
		t.files(r)
	}
	t.row(total, r.Total, "(total)")
	if r.Total.Before != r.Total.After {
		t.row(percentage, r.Total, "(total, relative)")
	}
	_ = t.Flush() // A bytes.Buffer does not fail.

	cli.Printf(out, "\n%s\n", r.Summary())
	if r.Against != "" {
		cli.Printf(out, "The column \"against\" is the %s after %s.\n", r.Metric, cli.Printable(r.Against))
	}
	for _, note := range r.Notes {
		cli.Printf(out, "%s\n", cli.Printable(note))
	}
}

func (t table) functions(functions []x86check.Function) {
	t.headings("function")
	for _, fn := range functions {
		sides := x86check.Totals{Before: fn.Before.Cost(), After: fn.After.Cost(), Against: new(fn.Against.Cost())}
		switch {
		case fn.Status == x86check.Unchanged:
		case fn.Status == x86check.Added || fn.Status == x86check.Removed:
			t.row(withoutWeightedChange, sides, fmt.Sprintf("%s (%s)", displayName(fn), fn.Status.Words()))
		case fn.Incomparable != "":
			t.row(withoutWeightedChange, sides, fmt.Sprintf("%s (cycles not comparable: %s)", displayName(fn), fn.Incomparable))
		default:
			t.row(valueAndChange, sides, displayName(fn))
		}
	}
}

func (t table) files(r *x86check.Report) {
	incomparable := map[string]int{}
	for _, fn := range r.Functions {
		if fn.Incomparable != "" {
			incomparable[fn.File]++
		}
	}
	t.headings("file")
	for _, file := range r.Files {
		name := cli.Printable(file.Name)
		switch {
		case file.Total == nil:
			t.row(blank, x86check.Totals{Against: new(x86check.Figures)}, fmt.Sprintf("%s (%s)", name, cli.Printable(file.Omitted)))
		case incomparable[file.Name] > 0:
			t.row(total, *file.Total, fmt.Sprintf("%s (functions whose cycles are not comparable: %d)", name, incomparable[file.Name]))
		default:
			t.row(total, *file.Total, name)
		}
	}
}

func (t table) headings(name string) {
	var headings []string
	for _, column := range t.columns {
		headings = append(headings, column.Title, "")
	}
	if t.against != nil {
		headings = append(headings, "against", "")
	}
	t.write(headings, name)
}

func (t table) row(format cells, sides x86check.Totals, name string) {
	var row []string
	for _, column := range t.columns {
		row = append(row, format(column, sides.Before, sides.After)...)
	}
	if t.against != nil {
		row = append(row, format(*t.against, sides.Before, *sides.Against)...)
	}
	t.write(row, name)
}

func (t table) write(row []string, name string) {
	cli.Printf(t, "%s\t  %s\n", strings.Join(row, "\t"), name)
}

func blank(x86check.Column, x86check.Figures, x86check.Figures) []string { return []string{"", ""} }

func total(column x86check.Column, before, after x86check.Figures) []string {
	if column.PerFunction {
		return blank(column, before, after)
	}
	return valueAndChange(column, before, after)
}

// withoutWeightedChange is for a row whose estimates have nothing to be compared with.
func withoutWeightedChange(column x86check.Column, before, after x86check.Figures) []string {
	switch {
	case column.Weighted && after == (x86check.Figures{}):
		return blank(column, before, after)
	case column.Weighted:
		before = after
	}
	return valueAndChange(column, before, after)
}

func valueAndChange(column x86check.Column, before, after x86check.Figures) []string {
	pair := []string{" " + number(column.Of(after), column), ""}
	change := column.Of(after) - column.Of(before)
	if change > 0 {
		pair[1] = "+" + number(change, column)
	} else if change < 0 {
		pair[1] = number(change, column)
	}
	return pair
}

func percentage(column x86check.Column, before, after x86check.Figures) []string {
	from, to := column.Of(before), column.Of(after)
	if from == 0 || from == to || column.PerFunction {
		return []string{"", ""}
	}
	return []string{"", fmt.Sprintf("%+.1f%%", 100*(to-from)/from)}
}

// number keeps the columns of estimates narrow, although each level of loops multiplies them by about 32.
func number(x float64, column x86check.Column) string {
	size := math.Abs(x)
	switch {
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
