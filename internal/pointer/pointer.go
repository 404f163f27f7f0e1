// Package pointer says what happens to a pointer: what each use does with it, and which uses there are of
// all that is derived from it.
package pointer

import "github.com/llopt/llopt/llirext/ssa"

// Effect is a set of things that one use may do with a pointer.
type Effect uint32

// What a use may do to the memory, or with the address.
const (
	Reads Effect = 1 << iota
	Writes
	// Reveals lets the address be learnt, and Escapes lets other code access the memory later.
	Reveals
	Escapes
)

// How a use derives another pointer into the same object.
const (
	// Offsets is a getelementptr or a bitcast, and ChangesSpace an addrspacecast.
	Offsets Effect = 1 << (4 + iota)
	ChangesSpace
	// Merges is a phi or a select, and Forwards a call that returns its argument.
	Merges
	Forwards
)

// What kind of use it is, where that is not a plain load or store.
const (
	Volatile Effect = 1 << (8 + iota)
	Atomic
	// Transfers is an end of a memset, memcpy or memmove.
	Transfers
	// Calls is any other argument of a call, and Copies one that is byval.
	Calls
	Copies
	Frees
	// Marks starts or ends the object's lifetime, and Hints is a bundle of an assumption.
	Marks
	Hints
	Compares
	Returns
	// Odd is a use that no pass may rewrite, whatever its other effects are.
	Odd
)

// Derives is any way to derive a pointer, and Anything the effect of a use that is not understood.
const (
	Derives  = Offsets | ChangesSpace | Merges | Forwards
	Anything = Reads | Writes | Reveals | Escapes | Odd
)

// Has reports whether the use has any of some effects.
func (e Effect) Has(some Effect) bool { return e&some != 0 }

// Only reports whether the use has no effect beyond some.
func (e Effect) Only(allowed Effect) bool { return e&^allowed == 0 }

// Access returns how the use itself may access the memory.
func (e Effect) Access() ssa.ModRef { return ssa.ModRef(e & (Reads | Writes)) }

// EffectOf classifies a use of a pointer.
func EffectOf(u *ssa.Use) Effect {
	switch user := u.User(); user.Op {
	case ssa.OpLoad:
		if user.NeedsWritable() {
			return access(user, Reads|Writes)
		}
		return access(user, Reads)
	case ssa.OpStore:
		if u.Is(1) {
			return access(user, Writes)
		}
	case ssa.OpAtomicRMW, ssa.OpCmpXchg:
		if u.Is(0) {
			return access(user, Reads|Writes)
		}
	case ssa.OpICmp:
		return Reveals | Compares
	case ssa.OpPtrToAddr:
		return Reveals
	case ssa.OpVAArg:
		return Reads | Writes | Odd
	case ssa.OpGEP, ssa.OpBitCast:
		return derivation(user, Offsets)
	case ssa.OpAddrSpaceCast:
		return derivation(user, ChangesSpace)
	case ssa.OpPhi, ssa.OpSelect:
		return derivation(user, Merges)
	case ssa.OpRet:
		return Anything | Returns
	case ssa.OpCall, ssa.OpInvoke, ssa.OpCallBr:
		return callEffect(u)
	}
	return Anything
}

func access(v *ssa.Value, e Effect) Effect {
	if v.Volatile { // the hardware sees the address
		e |= Volatile | Reveals | Escapes
	}
	if v.Ordering != ssa.NotAtomic {
		e |= Atomic
	}
	return e
}

func derivation(v *ssa.Value, how Effect) Effect {
	if v.Type.Kind != ssa.PointerType {
		return Anything
	}
	return how
}

func callEffect(u *ssa.Use) Effect {
	call := u.User()
	c := call.Call
	switch {
	case c.Intrinsic == ssa.IntrinsicAssume:
		return Hints
	case u.Is(0) || u.Index() > int(c.NumArgs):
		return Anything
	case c.Intrinsic == ssa.IntrinsicLaunder:
		return Forwards
	case c.Bundled || call.Op != ssa.OpCall:
	case call.IsLifetimeMarker():
		return Marks
	case c.Intrinsic.IsTransfer() && u.Is(1):
		return access(call, Writes|Transfers)
	case c.Intrinsic.IsTransfer():
		return access(call, Reads|Transfers)
	}
	e := argumentEffect(u)
	if c.Intrinsic == ssa.IntrinsicInvariantStart || c.Intrinsic == ssa.IntrinsicMaskedLoad || c.Intrinsic == ssa.IntrinsicMaskedStore {
		e &^= Reveals | Escapes
	}
	if c.Bundled || c.Intrinsic != ssa.NotIntrinsic || u.Attrs()&ssa.AttrPinned != 0 {
		e |= Odd
	}
	return access(call, e)
}

// argumentEffect goes by the attributes of an argument and its call.
func argumentEffect(u *ssa.Use) Effect {
	call, attrs, e := u.User(), u.Attrs(), Calls
	if attrs&ssa.AttrByVal != 0 {
		return e | Copies | Reads
	}
	e |= Effect(u.Access())
	if attrs&ssa.AttrDeadOnReturn != 0 {
		e |= Writes
	}
	if attrs&ssa.AttrNoCapture == 0 {
		e |= Reveals
	}
	leavesNoTrace := call.Memory()&ssa.Mod == 0 && call.Op == ssa.OpCall && call.Type.Kind == ssa.VoidType && !call.MayNotReturn()
	switch {
	case attrs&ssa.AttrKeepsNoAccess == 0 && !leavesNoTrace:
		e |= Escapes
	case attrs&ssa.AttrReturned != 0:
		e |= Forwards
	}
	if call.Freed() == u.Value() {
		e |= Frees
	}
	return e
}
