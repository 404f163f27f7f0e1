package x86check

import (
	"math"
	"sync"
)

// compileShare is about the part of a comparison's time that passes before the simulation.
const compileShare = 0.8

// Of that, about these parts go to making a version, to llc and to llvm-mc.
const sourceShare, llcShare, assemblerShare = 0.1, 0.8, 0.1

// progress turns the shares of a comparison that are done into a percentage that only rises.
type progress struct {
	report func(percent int) // may be nil
	span   float64           // the percentage that one comparison stands for

	mu   sync.Mutex
	done float64
}

// advance counts another share of the comparison as done.
func (m *progress) advance(share float64) { m.stage(share)(1) }

// stage returns a function that is told how much of one share is done, from 0 to 1.
func (m *progress) stage(share float64) func(float64) {
	counted := 0.0
	return func(part float64) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if part > counted && m.report != nil {
			m.done += (part - counted) * share * m.span
			counted = part
			m.report(int(math.Round(m.done)))
		}
	}
}
