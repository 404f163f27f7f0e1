package loopvectorize

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/affine"
	"github.com/llopt/llopt/passes/internal/analysis/dependence"
	"github.com/llopt/llopt/passes/internal/rewrite/loops"
)

// guard is what the preheader computes for a plan.
type guard struct {
	// sure is a number of iterations that all run to their end, or to the latch's exit. trips is the count by that exit alone, or nil.
	sure, trips *ssa.Value
	// isSafe says that the checks of the dependences hold. The instructions from checksFrom on compute it, and are not needed before.
	isSafe, checksFrom *ssa.Value
	// steps has the amounts of the inductions, and of the accesses that have a step but no pattern.
	steps map[*node]*ssa.Value
}

// prepare computes the guard at the end of the preheader. It refuses the plan if that turns out never to hold.
func (p *plan) prepare(x *loops.Expander) *refusal {
	end := p.loop.Preheader().Term()
	old := end.Prev()
	x.Before(end)
	p.count(x)
	p.steps = map[*node]*ssa.Value{}
	for _, n := range p.nodes {
		switch a := n.access; {
		case n.role == induction:
			p.steps[n] = x.Frozen(x.Form(n.step)) // a step that is poison does no harm to the first iteration
		case a == nil:
		case a.Conditional:
			r, _ := a.Form.Recurrence(p.loop)
			a.start = x.Form(r.Start)
			if !a.isHarmless { // it may be poison if no iteration gets there
				a.start = x.Frozen(a.start)
			}
		case a.pattern == scattered && a.IsAffine:
			p.steps[n] = x.Form(a.Step)
		}
	}
	last := end.Prev()
	c := checker{plan: p, Expander: x, extents: map[*dependence.Span]extent{}, passes: map[*cfg.Loop]*ssa.Value{}}
	p.isSafe = p.ed.Bool(true)
	for _, check := range p.deps.Checks {
		p.isSafe = x.Binary(ssa.OpAnd, p.isSafe, x.Frozen(c.holds(check))) // it may be poison for accesses that never run
	}
	p.checksFrom = end.Block.First()
	if last != nil {
		p.checksFrom = last.Next()
	}
	if !p.isSafe.IsZero() {
		return nil
	}
	for end.Prev() != old {
		p.ed.Remove(end.Prev())
	}
	return refuse("its accesses overlap")
}

// serveGuards makes results of the values of each loop that the guard of another needs. Its plan may have had only some bits of them, or none.
func serveGuards(plans []*plan) {
	held := map[*ssa.Value]bool{} // no instruction need use these yet
	for _, p := range plans {
		held[p.sure], held[p.trips], held[p.isSafe] = true, true, true
		for _, step := range p.steps {
			held[step] = true
		}
		for _, a := range p.accesses {
			held[a.start] = true
		}
	}
	for _, p := range plans {
		if p.findResults(held) {
			p.narrow()
		}
	}
}

// count computes for how many iterations no exit is taken, but for the latch's in the last.
func (p *plan) count(x *loops.Expander) {
	t := p.ed.Module.Types.Int(p.ed.Target().RegisterBits)
	for i := range p.tests {
		t = p.ed.Module.Types.Int(max(t.Bits, p.tests[i].First.Bits))
	}
	for i := range p.tests {
		test := &p.tests[i]
		passes := x.Resize(ssa.OpZExt, x.SafeIterations(test), t)
		if len(p.tests) > 1 { // a count may be poison if the loop is left before that test
			passes = x.Frozen(passes)
		}
		if test == p.latchTest() { // if this wraps to 0, the original loop does all
			passes = x.Plus(passes, 1)
			p.trips = passes
		}
		if p.sure == nil {
			p.sure = passes
		}
		p.sure = x.Least(p.sure, passes)
	}
}

// checker computes the checks of one plan.
type checker struct {
	*plan
	*loops.Expander
	extents map[*dependence.Span]extent
	passes  map[*cfg.Loop]*ssa.Value
}

// extent is the bytes that a span covers: size of them, from low past where its address starts. That is so only if fits holds.
type extent struct{ low, size, fits *ssa.Value }

func (c *checker) holds(check dependence.Check) *ssa.Value {
	x, y := check.X, check.Y
	gap := c.Form(startOf(y.Form).Minus(startOf(x.Form)))
	number := func(n int64) *ssa.Value { return c.Number(gap.Type, n) }
	step, _ := check.Step.Number()
	size, lanes := max(step, -step), int64(c.stages[0])
	switch check.Kind {
	case dependence.Behind:
		// One access of Y lies from least to most bytes past the gap from one of X.
		least, most := y.Low-(x.High-size), y.High-size-x.Low
		nearest := int64(1) // of the gaps that are unsafe, for two single accesses
		if step < 0 {
			nearest = 1 - size*lanes
		}
		return c.Compare(ssa.PredGT|ssa.PredEQ, c.Plus(gap, most-nearest), number(size*lanes-1+most-least))
	case dependence.Columns:
		row := c.Frozen(c.magnitude(c.Form(check.Row)))
		isWide := c.Compare(ssa.PredGT|ssa.PredEQ, row, number(size*lanes))
		skew := c.Binary(ssa.OpURem, c.magnitude(gap), c.Select(isWide, row, number(1)))
		return c.Binary(ssa.OpAnd, isWide, c.Compare(ssa.PredEQ, skew, number(0)))
	case dependence.Rows:
		xRow, yRow, room := c.extentOver(x, false), c.extentOver(y, false), c.magnitude(c.Form(check.Step))
		gap = c.Binary(ssa.OpAdd, gap, c.Binary(ssa.OpSub, yRow.low, xRow.low))
		fits := func(end *ssa.Value) *ssa.Value { return c.Compare(ssa.PredSigned|ssa.PredLT|ssa.PredEQ, end, room) }
		return c.Binary(ssa.OpAnd, fits(c.Binary(ssa.OpAdd, gap, yRow.size)), fits(c.Binary(ssa.OpSub, xRow.size, gap)))
	}
	// In arithmetic that wraps, each must start at least the other's size past the other's start.
	xAll, yAll := c.extentOf(x), c.extentOf(y)
	gap = c.Binary(ssa.OpAdd, gap, c.Binary(ssa.OpSub, yAll.low, xAll.low))
	atLeast := ssa.PredGT | ssa.PredEQ
	areApart := c.Binary(ssa.OpAnd, c.Compare(atLeast, gap, xAll.size), c.Compare(atLeast, c.Binary(ssa.OpSub, number(0), gap), yAll.size))
	return c.Binary(ssa.OpAnd, areApart, c.Binary(ssa.OpAnd, xAll.fits, yAll.fits))
}

// startOf returns a form for when all counters are 0.
func startOf(f affine.Form) affine.Form {
	for _, loop := range f.Loops() {
		r, _ := f.Along(loop)
		f = r.Start
	}
	return f
}

func (c *checker) magnitude(v *ssa.Value) *ssa.Value {
	zero := c.Number(v.Type, 0)
	return c.Select(c.Compare(ssa.PredSigned|ssa.PredLT, v, zero), c.Binary(ssa.OpSub, zero, v), v)
}

func (c *checker) extentOf(s *dependence.Span) extent {
	if _, known := c.extents[s]; !known {
		c.extents[s] = c.extentOver(s, true)
	}
	return c.extents[s]
}

// extentOver returns what a span covers as the loops inside run, and if whole is set as the loop itself does too.
func (c *checker) extentOver(s *dependence.Span, whole bool) extent {
	t := c.ed.Module.Types.Int(s.Form.Bits)
	zero := c.Number(t, 0)
	e := extent{c.Number(t, s.Low), c.Number(t, s.High-s.Low), c.ed.Bool(true)}
	for _, loop := range s.Form.Loops() {
		if loop == c.loop && !whole {
			continue
		}
		r, _ := s.Form.Along(loop)
		step, passes := c.Form(r.Step), c.passesOf(loop)
		moved := c.Binary(ssa.OpMul, c.Resize(ssa.OpZExt, passes, t), c.magnitude(step))
		e.low = c.Binary(ssa.OpSub, e.low, c.Select(c.Compare(ssa.PredSigned|ssa.PredLT, step, zero), moved, zero))
		e.size = c.Binary(ssa.OpAdd, e.size, moved)
		if stride, _ := r.Step.Number(); s.Conditional { // it need not stay in one object, so the product may wrap
			fits := c.Compare(ssa.PredLT, passes, c.Number(passes.Type, int64(t.Mask()>>2)/max(stride, -stride)))
			e.fits = c.Binary(ssa.OpAnd, e.fits, fits)
		}
	}
	return e
}

// passesOf returns the last value of a loop's counter in the iterations that vectors take over.
func (c *checker) passesOf(loop *cfg.Loop) *ssa.Value {
	if c.passes[loop] == nil {
		if test, isInner := c.innerTests[loop]; isInner {
			c.passes[loop] = c.BackedgeCount(&test)
		} else {
			c.passes[loop] = c.Plus(c.sure, -1)
		}
	}
	return c.passes[loop]
}
