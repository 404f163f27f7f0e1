package ssa

import "github.com/llopt/llopt/internal/slab"

// arena is the memory of one function.
type arena struct {
	values   slab.Slab[Value]
	blocks   slab.Slab[Block]
	uses     slab.Slab[Use]
	edges    slab.Slab[Edge]
	calls    slab.Slab[Call]
	attrSets slab.Slab[*AttrSet]
	notes    slab.Slab[Note]
	noteArgs slab.Slab[MetadataArg]
	weakUses slab.Slab[WeakUse]
	consts   constTable
	names    map[string]*Value
}

func (a *arena) reset() {
	a.values.Reset()
	a.blocks.Reset()
	a.uses.Reset()
	a.edges.Reset()
	a.calls.Reset()
	a.attrSets.Reset()
	a.notes.Reset()
	a.noteArgs.Reset()
	a.weakUses.Reset()
	a.consts.reset()
	a.names = slab.Emptied(a.names)
}

// Pool keeps the memory of released functions for the next ones, which leaves the garbage collector
// idle. The zero value is ready to use. A pool and its functions belong to one goroutine.
type Pool struct {
	free    []*arena
	numbers [1024]*Const // that were made lately
}

func (p *Pool) take() *arena {
	if len(p.free) == 0 {
		a := new(arena)
		a.reset()
		return a
	}
	a := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	a.reset()
	return a
}

// Release gives the function's memory back to its pool. Neither it nor its values may be used afterwards.
// A function that is never released is left to the garbage collector.
func (f *Func) Release() {
	if f.pool != nil {
		f.pool.free = append(f.pool.free, f.mem)
	}
	f.pool, f.mem, f.entry, f.last = nil, nil, nil, nil
}
