package ssa

// IsSimple reports whether a load or store is neither volatile nor atomic.
func (v *Value) IsSimple() bool { return !v.Volatile && v.Ordering == NotAtomic }

// IsUnordered reports whether a load or store is not volatile and orders nothing.
func (v *Value) IsUnordered() bool { return !v.Volatile && !v.Ordering.IsOrdered() }

// IsLifetimeMarker reports whether v calls llvm.lifetime.start or llvm.lifetime.end.
func (v *Value) IsLifetimeMarker() bool { return v.Call != nil && v.Call.Intrinsic.isLifetime() }

// Is reports whether v calls an intrinsic.
func (v *Value) Is(id Intrinsic) bool { return v.Call != nil && v.Call.Intrinsic == id }

// Memory returns how the instruction may access memory. An access that orders others
// counts as both reading and writing.
func (v *Value) Memory() ModRef {
	switch {
	case v.Call != nil:
		return v.Call.Attrs.Memory().On(AnyMem)
	case v.Op == OpLoad && v.IsUnordered():
		return Ref
	case v.Op == OpStore && v.IsUnordered():
		return Mod
	case v.Op == OpLoad || v.Op == OpStore || ops[v.Op].traits&touchesAll != 0:
		return Ref | Mod
	}
	return 0
}

// MayNotReturn reports whether control may fail to get past the instruction: it may throw,
// exit or spin. Nothing that can trap may move above it.
func (v *Value) MayNotReturn() bool {
	if c := v.Call; c != nil {
		return !c.Attrs.Has(AttrWillReturn) || v.unwindsOut()
	}
	return v.Volatile || ops[v.Op].traits&leaves != 0
}

// unwindsOut reports whether an exception may leave the function at a call. It does so at an invoke too,
// if the landing pad neither catches it nor cleans up.
func (v *Value) unwindsOut() bool {
	switch {
	case v.Call.Attrs.Has(AttrNoUnwind):
		return false
	case v.Op != OpInvoke:
		return true
	}
	pad := v.Block.Succs[1].Block.FirstNonPhi()
	return pad.Op == OpLandingPad && !pad.Cleanup && !pad.CatchesAll()
}

// CatchesAll reports whether v is a landing pad that no exception passes by, not even while the unwinder searches for a handler.
func (v *Value) CatchesAll() bool {
	for i := 0; v.Op == OpLandingPad && i < v.NumOperands(); i++ {
		clause := v.Operand(i)
		isEmptyFilter := clause.Type.Kind == ArrayType && clause.Type.Len == 0
		if isEmptyFilter || clause.Type.Kind == PointerType && clause.IsZero() {
			return true
		}
	}
	return false
}

// NeedsWritable reports whether v is an atomic load that may fault on read-only memory: one
// wider than a pointer is a compare-and-swap on most targets.
func (v *Value) NeedsWritable() bool {
	const narrowestPointer = 4 // bytes, for a module that states no layout
	return v.Op == OpLoad && v.Ordering != NotAtomic && v.Type.Size > max(v.Address().Type.Size, narrowestPointer)
}

// CanTrap reports whether running the instruction where it did not run before could be
// undefined behaviour. Every load can, as far as this method knows.
func (v *Value) CanTrap() bool {
	for i := range v.ops {
		if c := v.ops[i].def.Const; c != nil && c.Traps || v.ops[i].Attrs()&(AttrNoUndef|AttrDereferenceable) != 0 {
			return true
		}
	}
	switch {
	case v.Has(MDNoUndef) || v.Has(MDDereferenceable):
		return true
	case v.Op.IsDivision():
		divisor, known := v.Operand(1).Int()
		return !known || divisor == 0 || divisor == v.Type.Mask() && (v.Op == OpSDiv || v.Op == OpSRem)
	case v.Op == OpCall:
		c := v.Call
		return !c.Attrs.Has(AttrSpeculatable) || v.Memory() != 0 || c.Result.Has(AttrNoUndef|AttrDereferenceable)
	}
	return !v.Op.IsPure()
}

// HasEffect reports whether the instruction must stay even if its result is not used.
func (v *Value) HasEffect() bool {
	switch v.Op {
	case OpPhi:
		return false
	case OpAlloca:
		return v.IsSpecialSlot()
	case OpLoad:
		return !v.IsUnordered()
	case OpCall:
		c := v.Call
		if c.Intrinsic == IntrinsicAssume && !c.Bundled {
			holds, _ := v.Operand(1).Int()
			return holds == 0
		}
		return v.Memory()&Mod != 0 || v.MayNotReturn() || c.Bundled || c.Fixed && (c.Tail || v.Type.Kind == TokenType || v.Type.Kind == VoidType)
	}
	return !v.Op.IsPure()
}

// IsRepeatable reports whether running the instruction again, on the same operands and in
// the same state of memory, is sure to give the same result and to do nothing more.
func (v *Value) IsRepeatable() bool {
	switch v.Op {
	case OpLoad:
		return v.IsUnordered()
	case OpCall:
		return !v.Call.Fixed && v.Memory()&Mod == 0 && v.Type.Kind != VoidType && !v.Call.Result.Has(AttrNoAlias)
	}
	return v.Op.IsPure()
}

// CanMove reports whether the instruction may run in another block, given that its operands,
// its effects and its traps allow it.
func (v *Value) CanMove() bool {
	for i := range v.ops {
		if t := v.ops[i].def.Type; t.Kind == TokenType || t.Kind == OtherType && t.Size < 0 {
			return false
		}
	}
	switch v.Op {
	case OpLoad, OpStore:
		return v.IsUnordered() && v.Scope == ""
	case OpCall:
		// The other intrinsics mark a place, or have rules on where they may stand.
		id := v.Call.Intrinsic
		known := id == NotIntrinsic || id.IsTransfer() || id.IsArithmetic() || id == IntrinsicLibm ||
			id == IntrinsicOther && v.Call.Attrs.Has(AttrSpeculatable)
		return known && !v.Call.Fixed && !v.Volatile
	}
	return v.Op.IsPure()
}

// MayRelease reports whether an instruction may hand memory over to another thread.
func (v *Value) MayRelease() bool {
	c := v.Call
	if c == nil {
		return v.Ordering.Releases()
	}
	isKnown := c.Intrinsic != NotIntrinsic && c.Intrinsic != IntrinsicOther
	return !isKnown && !c.Attrs.Has(AttrNoSync) && c.Attrs.Memory().On(ArgMem|OtherMem)&Mod != 0 && v.Freed() == nil
}
