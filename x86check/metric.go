package x86check

import (
	"fmt"
	"slices"
)

// Metric is the figure by which two forms of a function are ranked.
type Metric string

// The metrics.
const (
	Bytes  Metric = "bytes"
	Cycles Metric = "cycles"
	// Executed needs [Options.Run].
	Executed Metric = "executed"
)

// Metrics returns every metric.
func Metrics() []Metric { return []Metric{Bytes, Cycles, Executed} }

// ParseMetric returns the metric of that name.
func ParseMetric(name string) (Metric, error) {
	if m := Metric(name); slices.Contains(Metrics(), m) {
		return m, nil
	}
	return "", fmt.Errorf("unknown metric %q: choose %s, %s or %s", name, Bytes, Cycles, Executed)
}

// Of returns the metric's figure.
func (m Metric) Of(f Figures) float64 {
	switch m {
	case Cycles:
		return f.Cycles
	case Executed:
		return float64(f.Executed)
	}
	return float64(f.Bytes)
}

// growth returns by how much the metric's figure rose.
func (m Metric) growth(before, after Figures) float64 { return round(m.Of(after) - m.Of(before)) }

// other returns the metric that breaks a tie.
func (m Metric) other() Metric {
	if m == Bytes {
		return Cycles
	}
	return Bytes
}
