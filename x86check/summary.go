package x86check

import (
	"cmp"
	"fmt"
	"strings"
)

// Setup says in a line how the figures were measured.
func (r *Report) Setup() string {
	weighting := map[Frequencies]string{
		Estimated: "per call with callees, weighted by estimated block frequency",
		Profiled:  "per call with callees, weighted by the branch weights",
		Counted:   "of one run with callees, weighted by counted block frequency",
	}[r.Frequencies]
	return fmt.Sprintf("%sLLVM %s, %s, CPU %s, llc %s; cycles, uops and throughput %s",
		r.optimizer(), r.LLVM, r.Triple, r.CPU, strings.Join(r.LLCFlags, " "), weighting)
}

// optimizer returns the start of [Report.Setup], which names the pipeline if there is one.
func (r *Report) optimizer() string {
	switch {
	case r.Pipeline == "":
		return ""
	case r.WholeProgram:
		return fmt.Sprintf("Pipeline %s, on the whole program; ", r.Pipeline)
	}
	return fmt.Sprintf("Pipeline %s; ", r.Pipeline)
}

// Summary says in a line how many functions have each status, and gives [Report.CycleRatio].
func (r *Report) Summary() string {
	counts, summed := map[Status]int{}, 0
	for _, fn := range r.Functions {
		counts[fn.Status]++
		if fn.InTotal {
			summed++
		}
	}
	var parts []string
	for _, status := range statuses {
		if counts[status] > 0 || status == Regressed || status == Improved {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status.Words()))
		}
	}
	total := fmt.Sprintf("The total of cycles is one call of each of %d entry points.", summed)
	switch {
	case r.Frequencies == Counted:
		total = "The total of cycles is the whole run."
	case r.averages():
		total = "The guesses for separate files are not summed."
	case summed == 1:
		total = "The total of cycles is one call of the only entry point."
	case summed == 0:
		total = "There is no total of cycles, since no function counts towards it."
	}
	return fmt.Sprintf("Functions by %s: %s. %s Cycles of the mean function: %s.",
		r.Metric, strings.Join(parts, ", "), total, cmp.Or(Percent(1, r.CycleRatio), "the same"))
}

func (r *Report) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}
