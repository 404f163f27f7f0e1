package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/passes"
)

// statsTable gathers the table of --stats.
type statsTable struct {
	rows   [][]string
	files  int
	totals []passes.Stats // one for each pass
}

func (t *statsTable) add(file File) {
	t.files++
	for _, stats := range file.Stats {
		t.rows = append(t.rows, statsRow(cli.Printable(file.Name), stats))
		i := slices.IndexFunc(t.totals, func(total passes.Stats) bool { return total.Pass == stats.Pass })
		if i < 0 {
			i, t.totals = len(t.totals), append(t.totals, passes.Stats{Pass: stats.Pass})
		}
		t.totals[i].Add(stats)
	}
}

func (t *statsTable) String() string {
	rows := append([][]string{{"file", "pass", "removed", "loads", "inserted", "hoisted", "split", "time"}}, t.rows...)
	all := passes.Stats{Pass: "all"}
	for _, total := range t.totals {
		if t.files > 1 {
			rows = append(rows, statsRow("total", total))
		}
		all.Add(total)
	}
	return cli.Table(append(rows, statsRow("total", all)))
}

func statsRow(file string, s passes.Stats) []string {
	row := []string{file, s.Pass}
	for _, count := range []int{s.Removed, s.LoadsRemoved, s.Inserted, s.Hoisted, s.Split} {
		row = append(row, strconv.Itoa(count))
	}
	return append(row, fmt.Sprintf("%.2fms", float64(s.Time)/float64(time.Millisecond)))
}
