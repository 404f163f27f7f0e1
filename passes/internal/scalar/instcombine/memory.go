package instcombine

import "github.com/llopt/llopt/llirext/ssa"

func isPlainTransfer(v *ssa.Value) bool {
	return v.Call.Intrinsic.IsTransfer() && !v.Volatile && !v.Call.Fixed
}

// A memcpy or memset of no bytes, a memcpy onto itself and a store of poison do nothing.
func idleWrite(_ *Pass, v *ssa.Value) *ssa.Value {
	storesPoison := v.Op == ssa.OpStore && v.IsSimple() && v.Operand(0).IsConst(ssa.ConstPoison)
	movesNothing := v.Op == ssa.OpCall && isPlainTransfer(v) && (v.Operand(3).IsZero() || v.Operand(1) == v.Operand(2))
	if storesPoison || movesNothing {
		return deleted
	}
	return nil
}

// A memset of 1, 2, 4 or 8 bytes is a store.
func smallFill(p *Pass, v *ssa.Value) *ssa.Value {
	if !v.Is(ssa.IntrinsicMemSet) || !isPlainTransfer(v) {
		return nil
	}
	fill, constant := v.Operand(2).Int()
	size, known := v.Operand(3).Int()
	if !constant || !known || size > 8 || !isPowerOfTwo(size) {
		return nil
	}
	bytes := p.ed.Number(p.ed.Module.Types.Int(8*int64(size)), fill*0x0101010101010101)
	store := p.builder().Store(bytes, v.Operand(1), v.ArgAlign(1))
	p.ed.SetAttachments(store, v.Attachments.Only(ssa.MDScope, ssa.MDNoAlias, ssa.MDAccessGroup))
	return deleted
}

// A memcpy of one byte is a load and a store. In a wider integer one byte of poison would spoil the others.
func smallCopy(p *Pass, v *ssa.Value) *ssa.Value {
	if !v.Is(ssa.IntrinsicMemCopy) || !isPlainTransfer(v) || !isConst(v.Operand(3), 1) {
		return nil
	}
	kept := v.Attachments.Only(ssa.MDScope, ssa.MDNoAlias, ssa.MDAccessGroup)
	load := p.builder().Load(p.ed.Module.Types.I8, v.Operand(2), v.ArgAlign(2))
	p.ed.SetAttachments(load, kept)
	p.ed.SetAttachments(p.builder().Store(load, v.Operand(1), v.ArgAlign(1)), kept)
	return deleted
}

// A load whose only use is a bitcast loads the other type, and a store of a bitcast stores its operand.
func accessOtherType(p *Pass, v *ssa.Value) *ssa.Value {
	x := v.Operand(0)
	isNumber := func(t *ssa.Type) bool { return t.IsInt() || t.IsFloat() }
	switch {
	case v.Op == ssa.OpStore && v.IsSimple() && x.Op == ssa.OpBitCast && isNumber(x.Type) && isNumber(x.Operand(0).Type):
		store := p.builder().Store(x.Operand(0), v.Address(), v.Align())
		p.ed.SetAttachments(store, v.Attachments)
		return deleted
	case v.Op == ssa.OpBitCast && x.Op == ssa.OpLoad && x.IsSimple() && x.HasOneUse() && isNumber(v.Type) && isNumber(x.Type):
		return p.ed.InsertLoad(x, v.Type, p.ed.Before(x).PointerTo(v.Type, x.Address()), x)
	}
	return nil
}
