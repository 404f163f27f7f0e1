package x86check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/llopt/llopt/passes"
)

// ErrCrossesFunctions is why [KeepWins] refuses a pipeline such as default<O2>.
var ErrCrossesFunctions = errors.New("wins are kept function by function, and this pipeline works across functions: " +
	"it inlines, deletes functions and changes their signatures and attributes, so one cannot be kept without the others")

// KeepWins returns the module with each function in its cheaper form: optimized, or as it was.
// The other metric breaks a tie, and a function that costs the same in both is left alone.
//
// The result is itself compiled and measured, so the report describes the text that is returned,
// and has no regression. The arguments are those of [Optimize].
func KeepWins(ctx context.Context, input File, how passes.Options, opts Options) ([]byte, *Report, error) {
	if how.WholeProgram || how.Pipeline != nil && how.Pipeline.CrossesFunctions() {
		return nil, nil, ErrCrossesFunctions
	}
	s, err := open(ctx, input, opts)
	if err != nil {
		return nil, nil, err
	}
	s.progress.span = 50 // There are two comparisons, unless a win has to be dropped.
	trial, err := s.compare(ctx, s.optimized(how, opts.Only))
	if err != nil {
		return nil, nil, err
	}

	wins, rewritten := map[string]bool{}, 0
	for _, fn := range trial.Functions {
		if fn.Before == nil || fn.After == nil || fn.Before.IR == fn.After.IR {
			continue
		}
		rewritten++
		if s.opts.Metric.pays(fn) {
			wins[fn.Name] = true
		}
	}

	if trial.Difference != "" {
		return nil, nil, errors.New(trial.Difference)
	}
	report, err := s.keep(ctx, how, wins)
	if err != nil {
		return nil, nil, err
	}
	report.After, report.Warnings = "llopt's wins", trial.Warnings
	report.Notes = append(trial.Notes, fmt.Sprintf("Kept %d of the %d functions that llopt rewrote.", len(wins), rewritten))
	return s.optimization.Text(), report, nil
}

// keep optimizes and measures the module with only the wins. One may lose once its callees are
// not all rewritten, and is then taken out of wins.
func (s *session) keep(ctx context.Context, how passes.Options, wins map[string]bool) (*Report, error) {
	for {
		report, err := s.compare(ctx, s.optimized(how, func(function string) bool { return wins[function] }))
		if err != nil {
			return nil, err
		}
		if report.Difference != "" {
			return nil, errors.New(report.Difference)
		}
		grown, _ := report.Regressions(0)
		if len(grown) == 0 {
			return report, nil
		}
		kept := len(wins)
		for _, fn := range grown {
			delete(wins, fn.Name)
		}
		if len(wins) == kept {
			return nil, fmt.Errorf("the %s of %q depend on the form of other functions, and grew with only the wins kept",
				s.opts.Metric, grown[0].Name)
		}
		s.progress.span = 0 // The bar is full.
	}
}

// pays reports whether a function's own rewrite makes it cheaper. What its callees gain is theirs.
func (m Metric) pays(fn Function) bool {
	before, after := fn.Before.Figures, fn.After.Figures
	before.Cycles, after.Cycles = before.OwnCycles, after.OwnCycles
	if fn.Incomparable != "" {
		after.Cycles = before.Cycles
	}
	return fn.Status != NotCompared && cmp.Or(m.growth(before, after), m.other().growth(before, after)) < 0
}
