package edit

import (
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// observer is the editor as the function sees it.
type observer Editor

func (o *observer) Inserted(v *ssa.Value) {
	e := (*Editor)(o)
	if id := int(v.Block.ID); id < len(e.stops) && v.MayNotReturn() {
		if known := e.stops[id]; known != nil && known.Block == v.Block && v.Before(known) {
			e.stops[id] = v
		}
	}
	if e.hasAlias() {
		e.alias.Inserted(v)
	}
	if !e.hasMemory() || e.hoisting || !e.dom.Has(v.Block) {
		return
	}
	// A new def takes a search for the phis that it needs, which pays only if the pass goes on to use them.
	if !e.memoryInUse && v.Memory()&ssa.Mod != 0 {
		e.memoryAt = stale
		return
	}
	e.memory.Insert(v)
}

func (o *observer) Removing(v *ssa.Value) {
	e := (*Editor)(o)
	if id := int(v.Block.ID); id < len(e.stops) && e.stops[id] == v {
		e.stops[id] = v.Next()
	}
	if e.hoisting {
		return
	}
	if v.Op == ssa.OpStore {
		e.changes++
	}
	if e.hasMemory() {
		e.memory.Remove(v)
	}
}

func (o *observer) Altered(v *ssa.Value) {
	if e := (*Editor)(o); e.hasAlias() {
		e.alias.Altered(v)
	}
}

func (o *observer) OperandChanged(u *ssa.Use, old *ssa.Value) {
	if e := (*Editor)(o); e.hasAlias() {
		e.alias.OperandChanged(u, old)
	}
}

// FirstNonReturning returns the first instruction of b that control may not get past, or nil.
func (e *Editor) FirstNonReturning(b *ssa.Block) *ssa.Value {
	e.stops = slab.Extended(e.stops, int(b.ID)+1)
	v := e.stops[b.ID]
	if v == nil || v.Block != b {
		v = b.First()
	}
	for v != b.Term() && !v.MayNotReturn() {
		v = v.Next()
	}
	e.stops[b.ID] = v
	if !v.MayNotReturn() {
		return nil
	}
	return v
}
