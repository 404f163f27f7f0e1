// Package unroll copies the body of a loop. [Full] makes one copy for each iteration, and the loop goes:
//
//	for (i = 0; i < 3; i++)         s += a[0]; s += a[1]; s += a[2]
//	  s += a[i]
//
// [Partial] makes a few copies that share one exit test. Both work on innermost loops, and obey llvm.loop.unroll hints.
package unroll

import (
	"slices"

	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/edit"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
	"github.com/llopt/llopt/passes/internal/rewrite/region"
)

// Full is the pass that unrolls short loops completely. One worker reuses it from function to function.
type Full struct {
	ed     *edit.Editor
	copier region.Copier
	run    simulation
	plans  []fullPlan
	// room is how much the function may still grow.
	room int
}

// fullPlan is how one loop is unrolled completely.
type fullPlan struct {
	loop      *cfg.Loop
	trips     int
	decisions []decision
}

const (
	// maxFull bounds the size of an unrolled loop, and maxForced does so if a hint asks for unrolling.
	maxFull, maxForced = 100, 16 << 10
	// maxFullKernel takes the place of maxFull for a loop without calls inside another, which is likely to be hot.
	maxFullKernel = 200
	// maxLevels bounds the levels of a nest that are unrolled.
	maxLevels = 4
	// baseRoom is how much any function may grow. A large one may also double.
	baseRoom = 2000
)

// Run unrolls the short loops of the function that an editor has.
func (p *Full) Run(ed *edit.Editor) {
	p.ed, p.room = ed, baseRoom+ed.NumValues()
	for range maxLevels {
		nested := false
		p.plans = p.plans[:0]
		for _, loop := range loops.Canonical(ed) {
			if loop.Height == 0 && loops.IsSimple(loop) && !isForbidden(ed, loop) && p.plan(loop) {
				nested = nested || loop.Parent != nil
			}
		}
		for _, plan := range p.plans {
			p.unroll(plan)
		}
		p.copier.Finish()
		if !nested {
			return
		}
	}
}

// isForbidden reports whether a loop's hints forbid unrolling.
func isForbidden(ed *edit.Editor, loop *cfg.Loop) bool {
	return loops.Hint(ed, loop, "unroll.disable") != nil || askedFactor(ed, loop) == 1 ||
		loops.Hint(ed, loop, "disable_nonforced") != nil && !isForced(ed, loop)
}

func isForced(ed *edit.Editor, loop *cfg.Loop) bool {
	return loops.Hint(ed, loop, "unroll.full") != nil || loops.Hint(ed, loop, "unroll.enable") != nil || askedFactor(ed, loop) > 1
}

// askedFactor returns the number of copies that a hint asks for, or 0.
func askedFactor(ed *edit.Editor, loop *cfg.Loop) int {
	n, _ := loops.Hint(ed, loop, "unroll.count").Int(1)
	return int(max(0, min(n, maxForced)))
}

// plan lists a loop if it is to be unrolled, and reports whether it is.
func (p *Full) plan(loop *cfg.Loop) bool {
	ed := p.ed
	size, forced := ed.Target().SizeOf(loop.Blocks), isForced(ed, loop)
	limit := min(maxFull, p.room)
	switch {
	case forced:
		limit = maxForced
	case ed.WantsSmall():
		limit = 0
	case loop.Parent != nil && loops.IsKernel(loop):
		limit = min(maxFullKernel, p.room)
	}
	if !p.run.simulate(ed, loop, max(limit, size)) || !region.CanCopy(loop.Blocks) {
		return false
	}
	if asked := askedFactor(ed, loop); asked > 0 && asked < p.run.trips {
		return false
	}
	p.room -= p.run.trips * size
	ed.Remarkf(loop.Latch().Term(), "loop unrolled completely")
	p.plans = append(p.plans, fullPlan{loop, p.run.trips, slices.Clone(p.run.decisions)})
	return true
}

func (p *Full) unroll(plan fullPlan) {
	loop := plan.loop
	latch := loop.Index(loop.Latch())
	p.ed.DropAttachments(loop.Latch().Term(), ssa.MDLoop)
	p.copier.Select(p.ed, loop.Blocks)
	bodies := repeat(&p.copier, loop.Blocks, plan.trips)
	chain(p.ed, bodies, latch)
	for _, d := range plan.decisions {
		p.ed.Jump(bodies[d.trip][d.block], d.way)
	}
}

// repeat returns the selected blocks of a loop and copies of them, count in all.
func repeat(copier *region.Copier, blocks []*ssa.Block, count int) [][]*ssa.Block {
	bodies := [][]*ssa.Block{blocks}
	for len(bodies) < count {
		last := bodies[len(bodies)-1]
		bodies = append(bodies, copier.Copy(last[len(last)-1]))
	}
	return bodies
}

// chain leads the back edge of each body but the last to the next body.
func chain(ed *edit.Editor, bodies [][]*ssa.Block, latch int) {
	for i, body := range bodies[:len(bodies)-1] {
		region.Divert(ed, body[latch], body[0], bodies[i+1][0])
	}
}
