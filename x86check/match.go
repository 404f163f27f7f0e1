package x86check

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// fill matches the chosen functions of the versions by name, ranks them and sums them. The versions
// are before, after and perhaps against. If picked is set, the user has named the functions.
func (r *Report) fill(versions []*version, weights [][]weighed, picked bool) {
	r.Before, r.After = versions[0].name, versions[1].name
	if len(versions) > 2 {
		r.Against = versions[2].name
	}
	byName := map[string]*[3]*Code{}
	for side, v := range versions {
		for i, fn := range v.funcs {
			if !fn.chosen {
				continue
			}
			if byName[fn.name] == nil {
				byName[fn.name] = new([3]*Code)
			}
			byName[fn.name][side] = fn.code(weights[side][i])
		}
	}

	r.Functions = []Function{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		codes := byName[name]
		fn := Function{Name: name, Before: codes[0], After: codes[1], Against: codes[2]}
		r.judge(&fn)
		r.Functions = append(r.Functions, fn)
	}
	nameFunctions(r.Functions)
	r.sum(picked)
	r.rank()
}

// sides returns a function's code in each version of the report.
func (r *Report) sides(fn *Function) []*Code {
	if r.Against == "" {
		return []*Code{fn.Before, fn.After}
	}
	return []*Code{fn.Before, fn.After, fn.Against}
}

// judge sets a function's status.
func (r *Report) judge(fn *Function) {
	if fn.Before != nil && fn.After != nil {
		fn.Incomparable = incomparable(fn.Before.work, fn.After.work)
	}
	fn.Status = r.Metric.status(fn.Before, fn.After)
	switch {
	case fn.Incomparable != "" && r.Metric == Cycles:
		fn.Status = NotCompared
	case fn.Status == Unchanged && r.Against != "" && r.Metric.status(fn.Before, fn.Against) != Unchanged:
		fn.Status = Changed
	}
}

func (m Metric) status(before, after *Code) Status {
	growth := m.growth(before.Cost(), after.Cost())
	switch {
	case before == nil && after != nil:
		return Added
	case before != nil && after == nil:
		return Removed
	case growth > 0:
		return Regressed
	case growth < 0:
		return Improved
	case before.Cost() != after.Cost():
		return Changed
	}
	return Unchanged
}

// sum sets the totals, and marks the functions whose estimates are in them.
func (r *Report) sum(picked bool) {
	shared := func(fn Function) bool { return !slices.Contains(r.sides(&fn), nil) }
	exported := func(fn Function) bool {
		return shared(fn) && !slices.ContainsFunc(r.sides(&fn), func(c *Code) bool { return !c.exported })
	}
	counts := exported
	if picked || !slices.ContainsFunc(r.Functions, exported) {
		counts = shared
	}

	var totals [3]Figures
	for i := range r.Functions {
		fn := &r.Functions[i]
		fn.InTotal = r.Frequencies != Counted && counts(*fn) && fn.Incomparable == ""
		for side, code := range r.sides(fn) {
			totals[side].addCounts(code.Cost())
			switch {
			case fn.InTotal:
				totals[side].addEstimates(code.Figures)
			case r.Frequencies == Counted && code != nil:
				own := code.own
				totals[side].addEstimates(Figures{Cycles: own.cycles, OwnCycles: own.cycles, Uops: own.uops, Throughput: own.throughput})
			}
		}
	}
	r.Total = Totals{Before: totals[0].rounded(), After: totals[1].rounded()}
	if r.Against != "" {
		r.Total.Against = new(totals[2].rounded())
	}
}

// rank orders the functions, and finds the mean one.
func (r *Report) rank() {
	r.CycleRatio = r.meanRatio(Cycles.Of, afterOf)
	r.UopRatio, r.ThroughputRatio = r.meanRatio(uopsOf, afterOf), r.meanRatio(throughputOf, afterOf)

	size := func(fn Function) float64 { return math.Abs(r.Metric.growth(fn.Before.Cost(), fn.After.Cost())) }
	slices.SortStableFunc(r.Functions, func(a, b Function) int {
		return cmp.Or(slices.Index(statuses, a.Status)-slices.Index(statuses, b.Status), cmp.Compare(size(b), size(a)))
	})
}
