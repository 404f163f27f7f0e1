package x86check

// Column is one of the figures, as a report shows it.
type Column struct {
	// Key is the figure's name in JSON.
	Key   string `json:"key"`
	Title string `json:"title"`
	// Estimate is set for the figures of a model, and not for counts.
	Estimate bool `json:"estimate"`
	// Weighted is set for the figures that [Function.Incomparable] speaks of.
	Weighted bool `json:"weighted"`
	// PerFunction is set for a figure whose total says nothing.
	PerFunction bool `json:"perFunction"`
	// Averaged is set if [Report.Total] lacks the figure, and the changes below are those of the mean function.
	Averaged bool `json:"averaged"`
	// TotalChange is the change of the whole report, as by [Percent], and AgainstChange that of the third version.
	TotalChange   string `json:"totalChange"`
	AgainstChange string `json:"againstChange"`

	Of func(Figures) float64 `json:"-"`
}

// Columns returns the figures that were measured.
func (r *Report) Columns() []Column {
	count := func(key, title string, of func(Figures) float64) Column {
		return Column{Key: key, Title: title, Of: of}
	}
	weighted := func(key, title string, of func(Figures) float64) Column {
		return Column{Key: key, Title: title, Estimate: true, Weighted: true, Of: of}
	}
	columns := []Column{
		count("bytes", "bytes", Bytes.Of),
		count("instructions", "instrs", func(f Figures) float64 { return float64(f.Instructions) }),
		count("loads", "loads", func(f Figures) float64 { return float64(f.Loads) }),
		count("stores", "stores", func(f Figures) float64 { return float64(f.Stores) }),
	}
	if r.Frequencies == Counted {
		columns = append(columns, count("executed", "executed", Executed.Of))
	}
	own := weighted("ownCycles", "own", func(f Figures) float64 { return f.OwnCycles })
	own.PerFunction = true
	columns = append(columns,
		weighted("cycles", "cycles", Cycles.Of),
		own,
		weighted("uops", "uops", uopsOf),
		weighted("throughput", "throughput", throughputOf))
	if r.Flat {
		columns = append(columns, Column{Key: "flatCycles", Title: "flat cycles", Estimate: true, Of: func(f Figures) float64 { return f.FlatCycles }})
	}
	for i := range columns {
		r.totalChanges(&columns[i])
	}
	return columns
}

func uopsOf(f Figures) float64       { return f.Uops }
func throughputOf(f Figures) float64 { return f.Throughput }

// totalChanges fills in how the whole report changed in a column.
func (r *Report) totalChanges(c *Column) {
	if c.PerFunction {
		return
	}
	c.Averaged = c.Weighted && r.averages()
	change := func(total Figures, version func(Function) *Code) string {
		if c.Averaged {
			return Percent(1, r.meanRatio(c.Of, version))
		}
		return Percent(c.Of(r.Total.Before), c.Of(total))
	}
	c.TotalChange = change(r.Total.After, afterOf)
	if r.Total.Against != nil {
		c.AgainstChange = change(*r.Total.Against, againstOf)
	}
}
