package driver

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/program"
)

// modulePasses are those of one job, by the stages that they take part in.
type modulePasses struct {
	all         []program.ModulePass
	restaters   []program.Restater
	pruners     []program.Pruner
	summarizers []program.Summarizer
	barriers    []program.Barrier
	inspectors  []program.Inspector
	finishers   []program.Finisher
}

// newModulePasses makes each module pass once, however many steps name it.
func newModulePasses(p *Pipeline) (m modulePasses) {
	made := make([]program.ModulePass, len(p.Steps))
	for i, step := range p.Steps {
		if step.NewModulePass == nil || step.Instance != i {
			continue
		}
		pass := step.NewModulePass()
		m.all = append(m.all, pass)
		m.restaters = appendIfIs(m.restaters, pass)
		m.inspectors = appendIfIs(m.inspectors, pass)
		m.pruners = appendIfIs(m.pruners, pass)
		m.summarizers = appendIfIs(m.summarizers, pass)
		m.finishers = appendIfIs(m.finishers, pass)
		made[i] = pass
	}
	for _, late := range p.Steps[p.Late:] {
		m.barriers = appendIfIs(m.barriers, made[late.Instance])
		made[late.Instance] = nil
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
