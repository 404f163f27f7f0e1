package x86check

import (
	"slices"
	"strings"
)

// Part is one file of a merged report.
type Part struct {
	Name string `json:"name"`
	// Total is nil for a file that was left out, and Omitted then says why.
	Total   *Totals `json:"total,omitempty"`
	Omitted string  `json:"omitted,omitempty"`
	// Reason is the error of a file that failed. It may have several lines.
	Reason string `json:"reason,omitempty"`
	// Report is what [Merge] reads. It is nil for a file that was left out.
	Report *Report `json:"-"`
}

// Merge joins the reports of several files, measured with the same options, into one whose sides
// have the given names. Each function names its file.
//
// The total is the sum of theirs. Cycles, uops and throughput are summed only if they were counted
// in a run. Otherwise their total is zero, and the mean function stands in: see [Report.CycleRatio].
func Merge(before, after string, files []Part) *Report {
	r := &Report{
		Before: before, After: after, Files: slices.Clone(files), Functions: []Function{},
		Weighted: true, Frequencies: Estimated, Metric: Bytes,
	}
	var triples, cpus, differences []string
	for i, file := range files {
		part := file.Report
		if part == nil {
			continue
		}
		r.Files[i].Total = &part.Total
		r.LLVM, r.LLCFlags, r.Flat, r.Metric, r.Against = part.LLVM, part.LLCFlags, part.Flat, part.Metric, part.Against
		r.Pipeline, r.endsDiffer = part.Pipeline, r.endsDiffer || part.endsDiffer
		if part.Frequencies != Estimated {
			r.Frequencies = part.Frequencies
		}
		triples, cpus = append(triples, part.Triple), append(cpus, part.CPU)
		if part.Difference != "" {
			differences = append(differences, part.Difference)
		}
		for _, note := range part.Notes {
			if note != FlatMeaning {
				r.Notes = append(r.Notes, file.Name+": "+note)
			}
		}
		for _, fn := range part.Functions {
			fn.File = file.Name
			r.Functions = append(r.Functions, fn)
		}
		r.Total.add(part.Total)
	}
	if r.averages() {
		r.Total.dropEstimates()
	}
	if r.Flat {
		r.Notes = append(r.Notes, FlatMeaning)
	}
	r.Triple, r.CPU, r.Difference = distinct(triples), distinct(cpus), strings.Join(differences, ". ")
	r.rank()
	return r
}

func distinct(names []string) string {
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " and ")
}

func (t *Totals) dropEstimates() {
	counts := func(all Figures) (kept Figures) {
		kept.addCounts(all)
		return kept
	}
	t.Before, t.After = counts(t.Before), counts(t.After)
	if t.Against != nil {
		t.Against = new(counts(*t.Against))
	}
}

func (t *Totals) add(part Totals) {
	sum := func(a, b Figures) Figures {
		a.addCounts(b)
		a.addEstimates(b)
		return a.rounded()
	}
	t.Before, t.After = sum(t.Before, part.Before), sum(t.After, part.After)
	switch {
	case part.Against == nil:
	case t.Against == nil:
		t.Against = part.Against
	default:
		t.Against = new(sum(*t.Against, *part.Against))
	}
}
