package htmlreport

import (
	"fmt"

	"github.com/llopt/llopt/x86check"
)

// data is what the page's script reads. Its fields hide those of the same name in the report.
type data struct {
	*x86check.Report
	Setup     string            `json:"setup"`
	Summary   string            `json:"summary"`
	Columns   []x86check.Column `json:"columns"`
	Total     sides             `json:"total"`
	Files     []file            `json:"files,omitempty"`
	Functions []function        `json:"functions"`
}

// sides is the figures of a function, a file or the report. A version that lacks it is nil.
type sides struct {
	Before  *x86check.Figures `json:"before,omitempty"`
	After   *x86check.Figures `json:"after,omitempty"`
	Against *x86check.Figures `json:"against,omitempty"`
	// Percent has the changes by the key of their column, or by againstKey. They are written
	// here, and not by the script, so that they read as they do in the terminal.
	Percent map[string]string `json:"percent,omitempty"`
}

// againstKey stands for the metric of the third version.
const againstKey = "against"

type file struct {
	sides
	Name    string `json:"name"`
	Omitted string `json:"omitted,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

type function struct {
	sides
	Name         string          `json:"name"`
	Short        string          `json:"short"`
	Demangled    string          `json:"demangled,omitempty"`
	File         string          `json:"file,omitempty"`
	Status       x86check.Status `json:"status"`
	Verdict      string          `json:"verdict"`
	Incomparable string          `json:"incomparable,omitempty"`
	IR           comparison      `json:"ir"`
	Assembly     comparison      `json:"assembly"`
	// Heat has the blocks that ran, before and after, by their labels.
	Heat [2]map[string]heat `json:"heat"`
}

// heat is what a block did in a run.
type heat struct {
	Count    uint64 `json:"count"`
	Executed uint64 `json:"executed"`
}

func dataOf(r *x86check.Report) data {
	d := data{Report: r, Setup: r.Setup(), Summary: r.Summary(), Columns: r.Columns(), Functions: []function{}}
	d.Total = d.totalSides()
	for _, part := range r.Files {
		f := file{Name: part.Name, Omitted: part.Omitted, Reason: part.Reason}
		if total := part.Total; total != nil {
			f.sides = d.sidesOf(&total.Before, &total.After, total.Against)
		}
		d.Files = append(d.Files, f)
	}
	for _, fn := range r.Functions {
		before, after := orEmpty(fn.Before), orEmpty(fn.After)
		d.Functions = append(d.Functions, function{
			sides: d.sidesOf(figures(fn.Before), figures(fn.After), figures(fn.Against)),
			Name:  fn.Name, Short: fn.Short, Demangled: fn.Demangled, File: fn.File,
			Status: fn.Status, Verdict: verdict(fn.Status, r.Metric), Incomparable: fn.Incomparable,
			IR: compare(before.IR, after.IR, llvmIR), Assembly: compare(before.Assembly, after.Assembly, assembly),
			Heat: [2]map[string]heat{heatOf(before), heatOf(after)},
		})
	}
	return d
}

// totalSides takes its percentages from the columns, which know when a mean stands in for a total.
func (d data) totalSides() sides {
	total := &d.Report.Total
	s := sides{Before: &total.Before, After: &total.After, Against: total.Against, Percent: map[string]string{}}
	for _, column := range d.Columns {
		s.Percent[column.Key] = column.TotalChange
		if column.Key == string(d.Metric) {
			s.Percent[againstKey] = column.AgainstChange
		}
	}
	return s
}

func (d data) sidesOf(before, after, against *x86check.Figures) sides {
	s := sides{Before: before, After: after, Against: against, Percent: map[string]string{}}
	if before != nil && after != nil {
		for _, column := range d.Columns {
			s.Percent[column.Key] = x86check.Percent(column.Of(*before), column.Of(*after))
		}
	}
	if before != nil && against != nil {
		s.Percent[againstKey] = x86check.Percent(d.Metric.Of(*before), d.Metric.Of(*against))
	}
	return s
}

// verdict words a status with the figure that decided it, since the others may move the other way.
func verdict(status x86check.Status, metric x86check.Metric) string {
	switch status {
	case x86check.Regressed, x86check.Improved, x86check.NotCompared:
		return fmt.Sprintf("%s in %s", status.Words(), metric)
	case x86check.Changed:
		return fmt.Sprintf("changed, but not in %s", metric)
	case x86check.Unchanged:
		return "no figure changed"
	}
	return status.Words()
}

func heatOf(code *x86check.Code) map[string]heat {
	blocks := map[string]heat{}
	for _, block := range code.Blocks {
		if block.Count > 0 {
			blocks[block.Label] = heat{block.Count, block.Executed}
		}
	}
	return blocks
}

func orEmpty(code *x86check.Code) *x86check.Code {
	if code == nil {
		return new(x86check.Code)
	}
	return code
}

func figures(code *x86check.Code) *x86check.Figures {
	if code == nil {
		return nil
	}
	return &code.Figures
}
