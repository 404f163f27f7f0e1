package costcmd

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/x86check"
)

// maxRows is how many rows fit a screen, with the header and the summary.
const maxRows = 20

// row is a function, a file or the total. Its texts are fit to print.
type row struct {
	name string
	// sides is nil for a file that was left out.
	sides *x86check.Totals
	// status is set for a function.
	status       x86check.Status
	incomparable bool
	isTotal      bool
	failed       bool
	// remark ends the row under --all.
	remark string
}

func functionRows(r *x86check.Report) (rows []row) {
	for _, fn := range r.Functions {
		name, remark := fn.Short, ""
		if fn.File != "" {
			name = fn.File + ": " + name
		}
		if fn.Name != fn.Short {
			remark = "@" + fn.Name + " "
		}
		if fn.Incomparable != "" {
			remark += fmt.Sprintf("(cycles not comparable: %s)", fn.Incomparable)
		}
		rows = append(rows, row{
			name: cli.Printable(name), remark: cli.Printable(remark), status: fn.Status, incomparable: fn.Incomparable != "",
			sides: &x86check.Totals{Before: fn.Before.Cost(), After: fn.After.Cost(), Against: new(fn.Against.Cost())},
		})
	}
	return rows
}

func fileRows(r *x86check.Report) (rows []row) {
	incomparable := map[string]int{}
	for _, fn := range r.Functions {
		if fn.Incomparable != "" {
			incomparable[fn.File]++
		}
	}
	for _, file := range r.Files {
		next := row{name: cli.Printable(file.Name), sides: file.Total, failed: file.Reason != ""}
		if file.Total == nil {
			next.name += " (" + cli.Printable(file.Omitted) + ")"
		}
		if n := incomparable[file.Name]; n > 0 {
			next.remark = fmt.Sprintf("(functions whose cycles are not comparable: %d)", n)
		}
		rows = append(rows, next)
	}
	return rows
}

// figures returns the row's sides, which are zero for a file that was left out.
func (r row) figures() x86check.Totals { return *cmp.Or(r.sides, new(x86check.Totals)) }

// hasChange reports whether both sides have a column's figure, and it means the same in both.
func (r row) hasChange(column x86check.Column) bool {
	oneSided := r.status == x86check.Added || r.status == x86check.Removed
	return !column.Weighted || !oneSided && !r.incomparable
}

// byChange orders rows by how much a column changed either way. A failure comes before all.
func byChange(column x86check.Column) func(a, b row) int {
	size := func(r row) float64 {
		switch {
		case r.failed:
			return math.Inf(1)
		case !r.hasChange(column):
			return 0
		}
		return math.Abs(column.Of(r.figures().After) - column.Of(r.figures().Before))
	}
	return func(a, b row) int { return cmp.Compare(size(b), size(a)) }
}

// byHeat orders rows by what they executed after the rewrite.
func byHeat(a, b row) int { return cmp.Compare(b.figures().After.Executed, a.figures().After.Executed) }

// chooseRows returns the rows to show, in order, and how many are left out.
func (v view) chooseRows(rows []row) (shown []row, rest int) {
	shown = slices.Clone(rows)
	slices.SortStableFunc(shown, byChange(metricColumn(v.Report)))
	if v.Frequencies == x86check.Counted {
		slices.SortStableFunc(shown, byHeat)
	}
	if !v.all {
		shown = slices.DeleteFunc(shown, func(r row) bool { return r.status == x86check.Unchanged && r.sides.After.Executed == 0 })
		shown = shown[:min(len(shown), maxRows)]
	}
	return shown, len(rows) - len(shown)
}
