package x86check

import (
	"cmp"
	"context"
	"fmt"

	"github.com/llopt/llopt/passes"
)

// KeepWins returns the module with each function in its cheaper form: optimized, or as it was.
// The other metric breaks a tie, and a function that costs the same in both is left alone.
//
// The result is itself compiled and measured, so the report describes the text that is returned,
// and has no regression. The arguments are those of [Optimize].
func KeepWins(ctx context.Context, input File, how passes.Options, opts Options) ([]byte, *Report, error) {
	s, err := open(ctx, input, opts)
	if err != nil {
		return nil, nil, err
	}
	s.meter.span = 50
	trial, err := s.compare(ctx, s.optimized(how, s.chosen))
	if err != nil {
		return nil, nil, err
	}

	metric, wins, rewritten := s.opts.Metric, map[string]bool{}, 0
	for _, fn := range trial.Functions {
		if fn.Before == nil || fn.After == nil || fn.Before.IR == fn.After.IR {
			continue
		}
		rewritten++
		before, after := fn.Before.Figures, fn.After.Figures
		if cmp.Or(metric.growth(before, after), metric.other().growth(before, after)) < 0 {
			wins[fn.Name] = true
		}
	}

	report, err := s.compare(ctx, s.optimized(how, func(function string) bool { return wins[function] }))
	if err != nil {
		return nil, nil, err
	}
	if grown, _ := report.Regressions(0); len(grown) > 0 {
		return nil, nil, fmt.Errorf("the %s of %q depend on the form of other functions, and grew with only the wins kept", metric, grown[0].Name)
	}
	report.After, report.Warnings = "llopt's wins", trial.Warnings
	report.Notes = append(trial.Notes, fmt.Sprintf("Kept %d of the %d functions that llopt rewrote.", len(wins), rewritten))
	return s.optimization.Text(), report, nil
}
