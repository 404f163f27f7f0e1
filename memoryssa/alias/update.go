package alias

import (
	"fmt"
	"math"

	"github.com/llopt/llopt/internal/pointer"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// This file keeps the analysis true while its function is edited. Dropping a cached address takes constant
// time, since it only ends an epoch. Captures would take long to find again, so each new use is added to them.

// Version grows with every edit that may change an answer, so that a client can tell when its own cache lapses.
func (a *Analysis) Version() uint32 { return a.version }

// consult notes that something cached was worked out from v.
func (a *Analysis) consult(v *ssa.Value) {
	if int(v.ID) >= len(a.consulted) {
		a.consulted = slab.Extended(a.consulted, a.f.NumValues())
	}
	a.consulted[v.ID] = a.edits
}

// invalidate drops all that was worked out from v.
func (a *Analysis) invalidate(v *ssa.Value) {
	if int(v.ID) < len(a.consulted) && a.consulted[v.ID] == a.edits {
		a.edits++
		a.epoch++
		a.version++
	}
	if int(v.ID) < len(a.values) && a.values[v.ID] != nil {
		facts := a.values[v.ID]
		facts.accessEpoch = 0
		if facts.object != nil {
			a.describe(facts.object, v)
		}
		a.version++
	} else if v.Call != nil {
		a.version++
	}
}

// Inserted must follow the insertion or the move of an instruction.
func (a *Analysis) Inserted(v *ssa.Value) {
	if v.Is(ssa.IntrinsicScopeDecl) {
		a.loopScopes = unasked
		a.version++
	}
	for i := 0; len(a.traced) > 0 && i < v.NumOperands(); i++ {
		if v.Operand(i).Type.Kind == ssa.PointerType && pointer.EffectOf(v.Use(i)).Has(pointer.Escapes) {
			a.addUse(v.Use(i))
		}
	}
}

// Altered must follow a change to the flags, attributes or attachments of an instruction or a parameter.
func (a *Analysis) Altered(v *ssa.Value) {
	if v.Op == ssa.OpParam { // any location may rest on its attributes
		a.consult(v)
	}
	a.invalidate(v)
	if v.Call != nil {
		a.Inserted(v)
	}
}

// OperandChanged must follow a change to an operand, which held old before.
func (a *Analysis) OperandChanged(u *ssa.Use, old *ssa.Value) {
	a.invalidate(u.User())
	if u.Value().Base() != old.Base() {
		a.addUse(u)
	}
}

// maxRetraced bounds the uses that are followed from one new use of a pointer.
const maxRetraced = 256

// addUse adds what a use does to the captures that are known.
func (a *Analysis) addUse(u *ssa.Use) {
	x, user := u.Value(), u.User()
	if len(a.traced) == 0 || x.Type.Kind != ssa.PointerType || x.Const != nil || user.Block == nil || !a.dom.Has(user.Block) {
		return
	}
	effect := pointer.EffectOf(u)
	captures, derives := effect.Has(pointer.Escapes), effect.Has(pointer.Derives) && user.IsUsed()
	if !captures && !derives {
		return
	}
	for _, origin := range a.Origins(x) {
		if origin.kind == unknownObject { // it may point into any object
			a.forgetCaptures()
			return
		}
		if !origin.known {
			continue
		}
		before := origin.capture
		if captures {
			a.note(&origin.capture, user)
		}
		if derives {
			a.trace(&origin.capture, user, maxRetraced)
		}
		if origin.capture != before {
			a.version++
		}
	}
}

func (a *Analysis) forgetCaptures() {
	for _, o := range a.traced {
		o.known = false
	}
	a.traced = a.traced[:0]
	a.version++
}

// Verify checks that each cached location is still that of its instruction, and that no object has escaped unseen.
func (a *Analysis) Verify() error {
	for v := range a.f.Instructions() {
		if int(v.ID) >= len(a.values) || a.values[v.ID] == nil || !a.dom.Has(v.Block) {
			continue
		}
		if facts := a.values[v.ID]; !a.pointerIsCurrent(v, facts) || !a.accessIsCurrent(v, facts) {
			return fmt.Errorf("the alias analysis has an old address for the %s at line %d", v.Op, a.f.Module.Line(v.Offset()))
		}
	}
	for _, o := range a.traced {
		fresh := capture{floor: never}
		if a.trace(&fresh, o.Value, math.MaxInt); o.floor == never && fresh.floor != never {
			return fmt.Errorf("the alias analysis has missed that %s escapes", a.f.Spell(o.Value))
		}
	}
	return nil
}

func (a *Analysis) pointerIsCurrent(v *ssa.Value, facts *valueFacts) bool {
	if facts.pointerEpoch != a.epoch || facts.pointer.Object.Value == v {
		return true
	}
	derived, ok := a.derive(v, 0)
	return !ok || derived.Address == facts.pointer.Address
}

func (a *Analysis) accessIsCurrent(v *ssa.Value, facts *valueFacts) bool {
	if facts.accessEpoch != a.epoch || facts.access.Object == nil {
		return true
	}
	cached := facts.access
	facts.accessEpoch = 0
	fresh := a.Of(v)
	return fresh.Address == cached.Address && fresh.Size == cached.Size && fresh.Tags == cached.Tags
}
