package costcmd

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/x86check"
)

// regressionLimit is the flag --fail-on-regression, whose value is optional.
type regressionLimit struct {
	on      bool
	percent float64
}

func (*regressionLimit) IsBoolFlag() bool     { return true }
func (limit *regressionLimit) String() string { return fmt.Sprintf("%g%%", limit.percent) }

func (limit *regressionLimit) Set(value string) (err error) {
	*limit = regressionLimit{on: value != "false"}
	if value == "true" || value == "false" {
		return nil
	}
	limit.percent, err = strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64)
	if err != nil || limit.percent < 0 || math.IsNaN(limit.percent) {
		return errors.New("give a percentage such as 2 or 0.5")
	}
	return nil
}

// check returns an error if the flag was given, and something in the report grew by more than it allows.
func (limit regressionLimit) check(report *x86check.Report) error {
	if !limit.on {
		return nil
	}
	functions, total := report.Regressions(limit.percent)
	var grown []string
	if len(functions) > 0 {
		name := cli.Printable(functions[0].Short)
		if functions[0].File != "" {
			name += " of " + functions[0].File
		}
		grown = append(grown, name)
	}
	if len(functions) > 1 {
		grown = append(grown, fmt.Sprintf("%d more", len(functions)-1))
	}
	switch {
	case total && metricColumn(report).Averaged:
		grown = append(grown, "the mean function")
	case total:
		grown = append(grown, "the total")
	}
	if len(grown) == 0 {
		return nil
	}
	return fmt.Errorf("regression: %s grew by more than %s in %s", report.Metric, &limit, strings.Join(grown, " and "))
}
