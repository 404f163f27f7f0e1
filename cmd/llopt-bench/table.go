package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// table is rows of figures, each with a name. The first row is the heading.
type table struct{ rows [][]string }

func newTable(title string) *table { return &table{[][]string{{title}}} }

func (t *table) row(name string) { t.rows = append(t.rows, []string{name}) }

// add appends cells to the last row.
func (t *table) add(cells ...string) {
	last := &t.rows[len(t.rows)-1]
	*last = append(*last, cells...)
}

func (t *table) String() string {
	width := 0
	for _, row := range t.rows {
		width = max(width, len(row[0]))
	}
	// Writes to a strings.Builder do not fail.
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, row := range t.rows {
		_, _ = fmt.Fprintf(aligned, "%-*s\t%s\t\n", width, row[0], strings.Join(row[1:], "\t"))
	}
	_ = aligned.Flush()
	return text.String()
}

func withCommas(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// ratio has no meaning unless what it is taken of is positive.
func ratio(part, of float64) string {
	if of <= 0 {
		return "-"
	}
	return fmt.Sprintf("%.2fx", part/of)
}

// summarize ends a table whose columns are llopt, opt and their ratio, for each figure.
func (t *table) summarize(ratios [][]float64) {
	t.row("geometric mean")
	for _, column := range ratios {
		t.add("", "", ratio(geometricMean(column), 1))
	}
	t.row("worst")
	for _, column := range ratios {
		t.add("", "", ratio(slices.Min(column), 1))
	}
}
