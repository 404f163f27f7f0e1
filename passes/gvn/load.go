package gvn

import (
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/memoryssa/alias"
	"github.com/llopt/llopt/passes/coerce"
)

// load replaces a load with what its location holds, if that is known on all paths or can be made so.
func (p *Pass) load(v *ssa.Value) {
	if !v.IsUsed() {
		return
	}
	if !v.IsUnordered() {
		p.ed.Kept(v, "it is volatile or orders other accesses")
		return
	}
	s := &p.search
	loc := s.start(v)
	src, join, loc := s.climb(loc)
	switch {
	case src != nil && p.OnlyCoerce && src.isWhole(v.Type):
	case src != nil:
		p.replaceBySource(v, src)
	case join == nil || !v.Type.CanBePhi() || !p.loadAcrossJoin(v, join, loc):
		p.explainKept(v)
	}
}

// climb searches up from the asker as long as there is only one way. It returns the source that
// it finds, or else the join that it comes to and what the location is called there.
func (s *search) climb(loc *alias.Location) (*source, *ssa.Block, *alias.Location) {
	if src := s.fromConstant(loc); src != nil {
		return src, nil, nil
	}
	b := s.asker.Block
	for a := s.memory.Of(s.asker).Prev(); ; a = s.memory.Last(b) {
		src, result := s.scan(b, a, loc)
		s.steps -= stepsAt(b)
		if result != passed || b == s.f.Entry() || s.steps < 0 {
			return src, nil, nil
		}
		v := s.at(b)
		v.top, v.own = loc, true
		i := s.soleEdge(b)
		if i < 0 {
			return nil, b, loc
		}
		loc = s.across(b, i, loc)
		if loc == nil {
			return nil, nil, nil
		}
		b = b.Preds[i].Block
		s.at(b).end = loc
	}
}

// replaceBySource builds a load, where it stands, from a source that dominates it.
func (p *Pass) replaceBySource(load *ssa.Value, src *source) {
	x := p.build(src, load, load)
	p.explain(load, src)
	p.replace(load, x)
}

// build returns the value of a source, for a load, inserting what it takes before an instruction.
func (p *Pass) build(src *source, load, before *ssa.Value) *ssa.Value {
	if src.choice == nil {
		return p.coerce.Build(src.pieces, load, before)
	}
	yes, no := p.build(src.options[0], load, before), p.build(src.options[1], load, before)
	return p.f.Insert(ssa.Spec{Op: ssa.OpSelect, Type: load.Type, For: load}, before, src.choice.Operand(0), yes, no)
}

// maxCoercion bounds the instructions that the paths into a join may get in place of one load.
const maxCoercion = 8

// loadAcrossJoin replaces a load that nothing overwrites below a join, and reports whether it did.
func (p *Pass) loadAcrossJoin(v *ssa.Value, join *ssa.Block, loc *alias.Location) bool {
	s := &p.search
	missing, known := p.searchEdges(join, loc)
	obstacle := s.obstacle
	var reload *ssa.Block
	if len(missing) == 2 || len(missing) == 1 && p.dom.Dominates(join, join.Preds[missing[0]].Block) {
		missing, reload = p.findReload(v, join, loc, missing)
	}
	s.obstacle = obstacle
	if len(missing) > 1 || len(missing) == 1 && (known == 0 && reload == nil || !p.mayInsertLoad(v, join, missing[0])) {
		return false
	}
	var sources []*ssa.Block
	cost, coerces := 0, false
	for _, b := range s.visited {
		if src := s.at(b).source; src != nil {
			if src.cost > 0 && b.Term().Op.IsPad() { // only phis may stand before a catchswitch
				return false
			}
			sources = append(sources, b)
			cost += src.cost
			coerces = coerces || !src.isWhole(v.Type)
		}
	}
	if cost > maxCoercion || p.OnlyCoerce && !coerces {
		return false
	}
	if len(sources) == 1 && len(missing) == 0 && reload == nil && s.at(sources[0]).source.choice == nil { // then it dominates
		p.replaceBySource(v, s.at(sources[0]).source)
		return true
	}
	// Building one source may replace a load that another is made of, which is then out of date.
	for i, b := range sources {
		if src := s.at(b).source; src.cost > 0 && slices.ContainsFunc(sources[:i], func(c *ssa.Block) bool { return shareLoad(s.at(c).source, src) }) {
			return false
		}
	}
	p.phis.Start(p.f, p.dom, p.runs)
	values := make([]*ssa.Value, len(sources))
	for i, b := range sources {
		values[i] = p.build(s.at(b).source, v, b.Term())
	}
	for i, b := range sources {
		p.phis.Define(b, p.n.Leader(values[i]))
	}
	p.insertLoads(v, join, missing, reload)
	p.replaceByPhis(v, join)
	return true
}

func shareLoad(a, b *source) bool {
	return slices.ContainsFunc(a.pieces, func(x coerce.Piece) bool {
		return x.Kind == coerce.Loaded && slices.ContainsFunc(b.pieces, func(y coerce.Piece) bool { return y.Source == x.Source })
	})
}

// searchEdges searches each edge into a join. It returns those, one for each block and at most
// three, on which the location's contents are not known, and counts the others.
func (p *Pass) searchEdges(join *ssa.Block, loc *alias.Location) (missing []int, known int) {
	s := &p.search
	most := 1
	if loop := p.dom.Loop(join); loop != nil && loop.Header == join {
		most = 2
	}
	for i := range join.Preds {
		from := join.Preds[i].Block
		if !p.n.Runs(from, join) || slices.ContainsFunc(missing, func(j int) bool { return join.Preds[j].Block == from }) {
			continue
		}
		if end := s.across(join, i, loc); end != nil && s.available(from, end, nil) {
			known++
			continue
		}
		missing = append(missing, i)
		if len(missing) > most {
			break
		}
	}
	return missing, known
}

// mayInsertLoad reports whether a load may run on the edge join.Preds[i] too.
func (p *Pass) mayInsertLoad(v *ssa.Value, join *ssa.Block, i int) bool {
	s := &p.search
	if p.NoPRE || p.NoLoadPRE || !v.CanMove() || !p.canInsertOn(join, i) {
		return false
	}
	// If the edge's block hands on a value of its own, it is needed for another edge too.
	if from := s.at(join.Preds[i].Block); p.goesOnlyOn(join.Preds[i].Block) && from.end != nil && !from.failed {
		return false
	}
	switch p.reachFrom(join, v) {
	case perhaps:
		return false
	case unlessStopped:
		address := p.translate(v.Operand(0), join, i, 0)
		if address == nil || !p.ed.Motion().CanLoad(address, v.Type.Size, v.MaxAlign(), join.Preds[i].Block.Term()) {
			return false
		}
	}
	return p.canRecompute(v.Operand(0), join, i, 0)
}

// findReload looks, in the loop that join heads, for a block that is the only one to overwrite the location
// and that not every iteration runs. A load there, and one before the loop, can replace that of every iteration.
// It returns the edges that are still missing.
func (p *Pass) findReload(v *ssa.Value, join *ssa.Block, loc *alias.Location, missing []int) ([]int, *ssa.Block) {
	s, loop := &p.search, p.dom.Loop(join)
	back := slices.IndexFunc(missing, func(i int) bool { return p.dom.Dominates(join, join.Preds[i].Block) })
	// The header's own load shows that the address can be loaded, for as long as nothing frees it.
	if back < 0 || loop.Header != join || p.NoPRE || p.NoLoadPRE || !v.CanMove() || p.isBelow(v.Operand(0), join) ||
		p.reachFrom(join, v) != always || !p.aa.CannotBeFreed(loc.Object) || p.f.Attrs.Has(ssa.AttrSanitized) {
		return missing, nil
	}
	latch := join.Preds[missing[back]].Block
	var reload *ssa.Block
	tolerate := func(b *ssa.Block) bool {
		if reload == nil && p.dom.Loop(b) == loop && !p.dom.Dominates(b, latch) && p.isPlainExit(b) {
			reload = b
		}
		return b == reload
	}
	if !s.available(latch, s.across(join, missing[back], loc), tolerate) {
		return missing, nil
	}
	return slices.Delete(missing, back, back+1), reload
}

// isPlainExit reports whether a load at the end of b sees all that b does, and reads memory that is in use.
func (p *Pass) isPlainExit(b *ssa.Block) bool {
	for a := range p.memory.Accesses(b) {
		p.search.steps--
		if p.search.steps < 0 || a.Inst == b.Term() || a.Inst.Is(ssa.IntrinsicLifetimeEnd) {
			return false
		}
	}
	return !b.Term().Op.IsPad()
}

// insertLoads puts copies of a load on an edge into a join and at the end of a block, where there are such, and defines them for p.phis.
func (p *Pass) insertLoads(v *ssa.Value, join *ssa.Block, missing []int, reload *ssa.Block) {
	insert := func(address, before *ssa.Value, r reach) {
		moved := p.f.InsertCopy(v, before, []*ssa.Value{address})
		if r != always { // its value may go unused, and need not be as claimed
			p.f.DropAttachments(moved, ssa.MDNoUndef, ssa.MDDereferenceable, ssa.MDInvariant, ssa.MDInvariantGroup, ssa.MDTBAA, ssa.MDOther)
		}
		if r != always || p.aa.DeclaresScopeInLoop() {
			p.f.DropAttachments(moved, ssa.MDScope, ssa.MDNoAlias)
		}
		p.f.DropValueClaims(moved)
		p.phis.Define(before.Block, moved)
		p.ed.Remarkf(v, "load moved to the end of %s, the path that lacked it", before.Block.Label())
	}
	if reload != nil {
		insert(v.Operand(0), reload.Term(), unlessStopped)
	}
	for _, i := range missing {
		r := p.reachFrom(join, v)
		before := p.endOfEdge(join, i)
		insert(p.recompute(v.Operand(0), join, edgeFrom(before.Block, join), 0, before), before, r)
	}
	if reload == nil && len(missing) == 0 {
		p.ed.Removal(v, "its value is known on every path into %s", join.Label())
	}
}
