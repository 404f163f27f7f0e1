package globals

import (
	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/passes/internal/analysis/program"
	"github.com/llopt/llopt/passes/internal/analysis/variables"
)

// survey is what the two module passes of globalopt share.
type survey struct {
	program   *program.Program
	constants []*ssa.Global
}

// noteUses keeps a function's uses of variables for [survey.sumUp].
func (s *survey) noteUses(f *ssa.Func) {
	n := s.program.Node(f.Global)
	n.Uses = n.Uses[:0]
	variables.Visit(f, variables.IsTracked, func(u variables.Use, _ *ssa.Value) { n.Uses = append(n.Uses, u) })
}

// sumUp finds how some globals use each variable among them, and makes those constants that nothing writes.
// isRead says of a function whether its uses have been noted.
func (s *survey) sumUp(globals []*ssa.Global, isRead func(*ssa.Global) bool) {
	p := s.program
	for _, g := range globals {
		if variables.IsTracked(g) {
			p.Node(g).Usage = new(variables.Usage)
		}
	}
	add := func(u variables.Use, user *ssa.Global) {
		if usage := p.Node(u.Variable).Usage; usage != nil {
			usage.Add(u, user)
		}
	}
	for _, g := range p.Pinned {
		add(variables.Use{Variable: g, Effect: pointer.Anything}, g)
	}
	for _, user := range globals {
		n := p.Node(user)
		for _, u := range n.Uses {
			add(u, user)
		}
		n.Uses = nil
		if user.Kind == ssa.GlobalFunction && isRead(user) {
			continue
		}
		for _, ref := range n.References {
			add(variables.Use{Variable: ref.To, Effect: pointer.Anything}, user)
		}
	}
	for _, g := range globals {
		if variables.IsTracked(g) && !p.Node(g).Usage.Accesses(variables.Cell{}, pointer.Writes) {
			g.Constant, g.Restated = true, true
			s.constants = append(s.constants, g)
		}
	}
}

// Finish says which of the variables that stay are now constants.
func (s *survey) Finish(_ *text.Changes, live *program.Set, remark func(*ssa.Global, string)) {
	for _, g := range s.constants {
		if live.Has(g) {
			remark(g, "variable made a constant: nothing writes it")
		}
	}
}
