package driver

import (
	"time"

	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// Pipeline is what to run. It must not change once it is in use: workers keep their passes for as long as they get the same one.
type Pipeline struct {
	Steps []Step
	// Late is the first step that waits for the barrier, or the number of steps.
	Late int
	// Counted names the rows of the statistics. It is empty if no step changes a function.
	Counted []string
	// CrossesFunctions has callees go first, and is needed for any module pass or [program.User].
	CrossesFunctions bool
	// Small asks for small code.
	Small bool
	// Strict makes a word that llopt does not know an error.
	Strict bool
}

// Step is one place in a pipeline. Any of its functions may be nil.
type Step struct {
	Name string
	// NewPass makes the function pass, once for each worker, and NewModulePass the module pass, once for each run.
	NewPass       func() edit.Pass
	NewModulePass func() program.ModulePass
	// Inspect looks at every function without changing it, and returns what is to be printed.
	Inspect func(ed *edit.Editor) string
	// Instance is the index of the first step that has the same passes, and Row that of its statistics.
	Instance, Row int
	When          Cadence
	// Required has the function pass run, once, even on an optnone function.
	Required bool
}

// Cadence says when a function pass runs.
type Cadence uint8

const (
	// Always runs on every function.
	Always Cadence = iota
	// IfChanged runs unless the function is as the same pass last left it.
	IfChanged
	// IfChangedEnough runs only if enough has changed, since the same pass last ran, to pay for another look.
	IfChangedEnough
)

// Stats is a row of the statistics. Package passes documents the fields.
type Stats struct {
	Pass                                            string
	Removed, Inserted, LoadsRemoved, Hoisted, Split int
	Time                                            time.Duration
}

// Add adds the counts and the time of t to s.
func (s *Stats) Add(t Stats) {
	s.Removed += t.Removed
	s.Inserted += t.Inserted
	s.LoadsRemoved += t.LoadsRemoved
	s.Hoisted += t.Hoisted
	s.Split += t.Split
	s.Time += t.Time
}
