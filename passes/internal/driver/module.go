package driver

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// modulePasses are those of one job, by the stages that they take part in.
type modulePasses struct {
	all         []program.ModulePass
	pruners     []program.Pruner
	summarizers []program.Summarizer
	barriers    []program.Barrier
	finishers   []program.Finisher
}

// newModulePasses makes each module pass once, however many steps name it.
func newModulePasses(p *Pipeline) (m modulePasses) {
	for i, step := range p.Steps {
		if step.NewModulePass == nil || step.Instance != i {
			continue
		}
		pass := step.NewModulePass()
		m.all = append(m.all, pass)
		m.pruners = appendIfIs(m.pruners, pass)
		m.summarizers = appendIfIs(m.summarizers, pass)
		m.finishers = appendIfIs(m.finishers, pass)
		if slices.ContainsFunc(p.Steps[p.Late:], func(late Step) bool { return late.Instance == i }) {
			m.barriers = appendIfIs(m.barriers, pass)
		}
	}
	return m
}

// appendIfIs appends a pass to a list if it has the list's interface.
func appendIfIs[Stage any](list []Stage, pass program.ModulePass) []Stage {
	if stage, ok := pass.(Stage); ok {
		return append(list, stage)
	}
	return list
}

func (m *modulePasses) mayDelete(g *ssa.Global) bool {
	return slices.ContainsFunc(m.pruners, func(p program.Pruner) bool { return p.MayDelete(g) })
}

func (m *modulePasses) dropsBody(g *ssa.Global) bool {
	return slices.ContainsFunc(m.pruners, func(p program.Pruner) bool { return p.DropsBody(g) })
}
