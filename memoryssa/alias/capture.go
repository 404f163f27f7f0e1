package alias

import (
	"math"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/llirext/ssa"
)

// capture says from where on code that was not handed a local object may know its address.
type capture struct {
	known bool
	// Every block from position floor on may run after a capture. In the block at the
	// position just before, first is the earliest capture.
	floor int
	first *ssa.Value
}

const never = math.MaxInt

func (a *Analysis) everCaptured(o *Object) bool { return a.captureOf(o).floor != never }

// capturedBy reports whether an instruction, or any that may run before it, may capture a local object.
func (a *Analysis) capturedBy(o *Object, at *ssa.Value) bool {
	c, pos := a.captureOf(o), a.dom.Position(at.Block)
	return pos >= c.floor || pos == c.floor-1 && c.first != nil && (at.Block != c.first.Block || !at.Before(c.first))
}

func (a *Analysis) captureOf(o *Object) *capture {
	c := &o.capture
	if !c.known {
		*c = capture{known: true, floor: never}
		a.traced = append(a.traced, o)
		a.trace(c, o.Value, math.MaxInt)
	}
	return c
}

// trace notes the captures of a pointer and of all that is derived from it. If that takes more than
// a budget of uses, the object counts as captured from the start.
func (a *Analysis) trace(c *capture, from *ssa.Value, budget int) {
	for u := range a.walker.Uses(from, pointer.Derives) {
		if budget--; budget < 0 {
			c.floor, c.first = 0, nil
			return
		}
		if user := u.User(); u.Has(pointer.Escapes) && user.Block != nil && a.dom.Has(user.Block) {
			a.note(c, user)
		}
	}
}

func (a *Analysis) note(c *capture, at *ssa.Value) {
	after := a.dom.Position(at.Block) + 1
	switch floor := a.dom.Floor(at.Block); {
	case a.f.CallsReturnsTwice: // a longjmp makes cycles that the graph does not show
		c.floor, c.first = 0, nil
	case floor < after: // a cycle leads back to it, or to before it
		if floor < c.floor {
			c.floor, c.first = floor, nil
		}
	case after < c.floor, after == c.floor && (c.first == nil || c.first.Block == at.Block && at.Before(c.first)):
		c.floor, c.first = after, at
	case after == c.floor && c.first.Block != at.Block: // a block on an edge shares a position
		c.floor, c.first = after-1, nil
	}
}

// IsPrivate reports whether, when an instruction runs, only pointers computed from o in this
// function can reach it.
func (a *Analysis) IsPrivate(o *Object, at *ssa.Value) bool {
	for _, origin := range a.origins(o) {
		if origin.kind != local || a.capturedBy(origin, at) {
			return false
		}
	}
	return true
}
