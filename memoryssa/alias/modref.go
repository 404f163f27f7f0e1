package alias

import (
	"github.com/llopt/llopt/llirext/ssa"
)

const (
	mod = ssa.Mod
	ref = ssa.Ref
)

// MayWrite reports whether a plain load of loc may see different bytes after an instruction than before.
func (a *Analysis) MayWrite(v *ssa.Value, loc *Location) bool {
	return !loc.Unchanging && a.touches(v, loc, mod)
}

// MayWriteLater is [Analysis.MayWrite] for a read that is to move down past the instruction. After a release another
// thread may write there, and a write may give the bytes a new type.
func (a *Analysis) MayWriteLater(v *ssa.Value, loc *Location) bool {
	if loc.Unchanging {
		return false
	}
	return a.touches(v, loc.Untyped(), mod) || v.MayRelease() && !a.IsPrivate(loc.Object, v)
}

// MayAccess reports whether an instruction may read or write loc, or order an access to it.
// It is what a write to loc must ask before it passes the instruction, so type tags do not count.
func (a *Analysis) MayAccess(v *ssa.Value, loc *Location) bool {
	return a.touches(v, loc.Untyped(), mod|ref)
}

func (a *Analysis) touches(v *ssa.Value, loc *Location, how ssa.ModRef) bool {
	switch v.Op {
	case ssa.OpLoad, ssa.OpStore, ssa.OpCmpXchg, ssa.OpAtomicRMW, ssa.OpFence:
		// An acquire makes other threads' writes visible, and a release lets them read.
		orders := v.Ordering.Acquires() || v.Ordering.Releases() && how&ref != 0
		if orders && !a.IsPrivate(loc.Object, v) {
			return true
		}
		// A volatile load may change what lies at its own address.
		if v.Op == ssa.OpFence || v.Op == ssa.OpLoad && how == mod && v.IsUnordered() {
			return false
		}
		return a.MayAlias(a.Of(v), loc)
	case ssa.OpVAArg:
		list := a.At(v.Operand(0), Anywhere)
		return a.MayAlias(&list, loc) || how&ref != 0
	}
	if v.Call != nil {
		return a.callTouches(v, loc, how)
	}
	return v.Memory()&how != 0
}

// hasNoEffect reports whether a call only claims to write, so as to stay where it is.
func hasNoEffect(c *ssa.Call) bool {
	return c.Intrinsic == ssa.IntrinsicAssume || c.Intrinsic == ssa.IntrinsicScopeDecl || c.Intrinsic == ssa.IntrinsicMarker || c.Intrinsic == ssa.IntrinsicLaunder
}

func (a *Analysis) callTouches(v *ssa.Value, loc *Location, how ssa.ModRef) bool {
	c := v.Call
	switch c.Intrinsic {
	case ssa.IntrinsicMemSet, ssa.IntrinsicMemCopy:
		if c.Bundled {
			break
		}
		if c.Intrinsic == ssa.IntrinsicMemCopy && (how&ref != 0 || v.Volatile) {
			if source := a.Source(v); a.MayAlias(&source, loc) {
				return true
			}
		}
		return a.MayAlias(a.Of(v), loc)
	case ssa.IntrinsicLifetimeStart, ssa.IntrinsicLifetimeEnd:
		slot := a.At(v.Operand(int(c.NumArgs)), Anywhere)
		return a.MayAlias(&slot, loc)
	case ssa.IntrinsicGuard, ssa.IntrinsicInvariantStart, ssa.IntrinsicInvariantEnd:
		return how&ref != 0
	case ssa.IntrinsicStackRestore:
		if alloca := loc.Object.Value; alloca != nil && alloca.Op == ssa.OpAlloca && alloca.Block != a.f.Entry() {
			return true
		}
	}
	if hasNoEffect(c) {
		return false
	}
	// Control may come back to a setjmp with whatever was stored meanwhile, private or not.
	if c.Attrs.Has(ssa.AttrReturnsTwice) || loc.Object.Value == v {
		return true
	}
	if g := loc.Object.Global; g != nil && g.Unexposed != 0 && a.f.VariablesOf(v).On(g)&how == 0 {
		return a.anyArgument(v, how, func(arg Location) bool { return a.MayAlias(&arg, loc) })
	}
	if how&ref != 0 && v.MayRelease() && !a.IsPrivate(loc.Object, v) && (!c.Tail || !isOwnSlot(loc.Object)) {
		return true
	}
	effects := c.Attrs.Memory()
	if effects.On(^ssa.InaccessibleMem)&how == 0 || !a.tags.mayAlias(a.callTags(v), &loc.Tags) {
		return false
	}
	reaches := effects.On(ssa.OtherMem)&how != 0 || effects.On(ssa.ErrnoMem)&how != 0 && a.mayBeErrno(loc)
	if reaches && !a.IsPrivate(loc.Object, v) && (!c.Tail || !isOwnSlot(loc.Object)) {
		return true
	}
	return a.anyArgument(v, how, func(arg Location) bool { return a.MayAlias(&arg, loc) })
}

func (a *Analysis) callTags(call *ssa.Value) *Tags {
	if call.Is(ssa.IntrinsicMemSet) || call.Is(ssa.IntrinsicMemCopy) {
		return &a.Of(call).Tags
	}
	facts := a.facts(call)
	if facts.accessEpoch == 0 {
		facts.access.Tags, facts.accessEpoch = a.tagsOf(call), a.epoch
	}
	return &facts.access.Tags
}

func isOwnSlot(o *Object) bool { return o.Value != nil && o.Value.Op == ssa.OpAlloca }

// mayBeErrno reports whether errno may lie at loc. It is an int, and is neither on the stack nor freshly allocated.
func (a *Analysis) mayBeErrno(loc *Location) bool {
	const intSize = 4
	switch object := loc.Object; {
	case loc.Size > intSize:
		return false
	case object.Global != nil && object.Global.Kind == ssa.GlobalVariable:
		return object.Global.Unexposed == 0 // the program may hand any address to the C library
	default:
		return object.kind != local || object.Value.Op == ssa.OpParam
	}
}

// anyArgument reports whether test holds for the memory of some argument that a call may access in one of some ways.
func (a *Analysis) anyArgument(call *ssa.Value, how ssa.ModRef, test func(arg Location) bool) bool {
	allowed := call.Call.Attrs.Memory().On(ssa.ArgMem) & how
	for i := 1; allowed != 0 && i <= int(call.Call.NumArgs); i++ {
		arg := call.Operand(i)
		if call.Use(i).Access()&allowed == 0 || arg.Type.Scalar().Kind != ssa.PointerType {
			continue
		}
		loc := a.At(arg, Anywhere)
		loc.Tags = *a.callTags(call)
		if test(loc) {
			return true
		}
	}
	return false
}

// MayChangeResult reports whether an instruction may write something that a call reads.
func (a *Analysis) MayChangeResult(v, call *ssa.Value) bool {
	switch {
	case v.Volatile && (v.Op != ssa.OpStore || call.Call.Attrs.Memory().On(ssa.InaccessibleMem) != 0):
		return true // it may change what it reads, and state that no address reaches
	case v.Op == ssa.OpStore && !v.Ordering.Releases():
		return a.callTouches(call, a.Of(v), ref)
	case v.Call == nil:
		return v.Memory()&mod != 0
	case hasNoEffect(v.Call) || v.Is(ssa.IntrinsicGuard) || v.Is(ssa.IntrinsicInvariantStart) || v.Is(ssa.IntrinsicInvariantEnd):
		return false
	case v.Is(ssa.IntrinsicMemSet) || v.Is(ssa.IntrinsicMemCopy):
		return v.Call.Bundled || a.callTouches(call, a.Of(v), ref)
	}
	reads, writes := call.Call.Attrs.Memory(), v.Call.Attrs.Memory()
	if reads.On(ssa.InaccessibleMem)&ref != 0 && writes.On(ssa.InaccessibleMem)&mod != 0 {
		return true
	}
	const shared = ssa.OtherMem | ssa.ErrnoMem
	switch {
	case !a.tags.mayAlias(a.callTags(v), a.callTags(call)):
		return false
	case reads.On(shared)&ref == 0:
		return a.anyArgument(call, ref, func(arg Location) bool { return a.MayWrite(v, &arg) })
	case writes.On(shared)&mod == 0:
		return a.anyArgument(v, mod, func(arg Location) bool { return a.callTouches(call, &arg, ref) })
	}
	return true
}
