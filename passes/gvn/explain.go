package gvn

import "github.com/llopt/llopt/llirext/ssa"

// explain notes where a load's value comes from.
func (p *Pass) explain(load *ssa.Value, src *source) {
	switch {
	case !p.ed.Explain:
	case src.choice != nil:
		p.ed.Removal(load, "both places that %s chooses between are known", src.choice)
	case src.pieces[0].Source == nil:
		p.ed.Removal(load, "it reads a constant")
	case src.isWhole(load.Type):
		p.ed.Removal(load, "it repeats %s", src.pieces[0].Source)
	case len(src.pieces) == 1:
		p.ed.Removal(load, "built from the bytes of %s", src.pieces[0].Source)
	default:
		p.ed.Removal(load, "assembled from the bytes of %s and what it leaves", src.pieces[0].Source)
	}
}

// explainKept notes what ended the search for a load's value.
func (p *Pass) explainKept(load *ssa.Value) {
	switch obstacle := p.search.obstacle; {
	case !p.ed.Explain:
	case obstacle == nil:
		p.ed.Kept(load, "on some path nothing reads or writes that address before it")
	case obstacle == load:
		p.ed.Kept(load, "the search for its value ran out of budget")
	case obstacle.Memory()&ssa.Mod != 0:
		p.ed.Kept(load, "may be overwritten by %s", obstacle)
	default:
		p.ed.Kept(load, "it is the first access since %s gave its address", obstacle)
	}
}
