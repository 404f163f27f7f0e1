package ssa

// This file is for stack slots: what an alloca makes.

// IsFixedSlot reports whether v is an alloca that runs once in each call of its function, and has a constant size.
func (f *Func) IsFixedSlot(v *Value) bool {
	return v.Op == OpAlloca && v.Block == f.Entry() && !v.InAlloca && (v.NumOperands() == 0 || v.Operand(0).IsConst(ConstInt))
}

// IsSpecialSlot reports whether v is an alloca that the calling convention gives a meaning: inalloca or swifterror.
func (v *Value) IsSpecialSlot() bool { return v.InAlloca || v.SwiftError }

// SlotSizes returns how many bytes an alloca has under each candidate layout, if that is a constant.
func (v *Value) SlotSizes() (PerLayout, bool) {
	const maxCount, maxStride = 1 << 30, 1 << 31 // so that their product cannot overflow
	sizes, count, known := v.Elem.strides, uint64(1), true
	if v.NumOperands() > 0 {
		count, known = v.Operand(0).Int()
	}
	for i := range sizes {
		known = known && count < maxCount && sizes[i] >= 0 && sizes[i] < maxStride
		sizes[i] *= int64(count)
	}
	return sizes, known
}

// Lifetime starts or ends the lifetime of a stack slot, in the form that the module uses. It does nothing if it cannot tell that.
func (b Builder) Lifetime(starts bool, slot *Value) {
	const releaseWithoutSize = 22
	m, name := b.f.Module, "lifetime.end"
	if starts {
		name = "lifetime.start"
	}
	bytes := m.Types.Pointer(m.Types.I8, slot.Type.AddrSpace)
	sized := m.Release < releaseWithoutSize
	for _, either := range [...]string{"llvm.lifetime.start.", "llvm.lifetime.end."} {
		switch g := m.Find(either + bytes.Mangled()); {
		case g == nil:
		case g.Implicit:
			return
		default:
			sized = len(g.Type.Fields) == 2
		}
	}
	args := []*Value{b.PointerTo(m.Types.I8, slot)}
	if sized {
		size := int64(-1)
		if slot.NumOperands() == 0 {
			size = slot.Elem.Stride
		}
		args = []*Value{b.f.Number(m.Types.I64, uint64(size)), args[0]}
	}
	b.Intrinsic(name, []*Type{bytes}, m.Types.Void, AttrList{}, args...)
}
