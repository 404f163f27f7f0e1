package facts

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
)

func (c *Comparer) comparePointers(o *outcomes, x, y *ssa.Value) {
	if y.IsZero() {
		o.require(ssa.PredGT | ssa.PredEQ)
		if c.neverNull(x, 0) {
			o.require(ssa.PredNE)
		}
		return
	}
	gap, related, inside := c.Distance(x, y)
	switch {
	case related && inside: // no object wraps round the end of memory
		o.require(between(gap, gap, 0, 0))
	case related && gap == 0:
		o.require(ssa.PredEQ)
	case related, c.insideOwnObject(x) && c.insideOwnObject(y):
		o.require(ssa.PredNE)
	}
}

// insideOwnObject reports whether v points at a byte of a global variable whose address no other shares.
func (c *Comparer) insideOwnObject(v *ssa.Value) bool {
	if !v.IsConst(ssa.ConstAddress) {
		return false
	}
	g := v.Const.Global
	return g.Kind == ssa.GlobalVariable && g.Defined && !g.Replaceable && !g.Mergeable && v.Const.Offset >= 0 && v.Const.Offset < g.Type.Size
}

// Distance returns p - q if the two pointers are related by being constant offsets from one.
// inside says that they are then in one object.
func (c *Comparer) Distance(p, q *ssa.Value) (gap int64, related, inside bool) {
	if p.Type.Kind != ssa.PointerType || q.Type.Kind != ssa.PointerType {
		return 0, false, false
	}
	x, y := linear.Strip(c.Env, p), linear.Strip(c.Env, q)
	a, b, m, n := x.Base, y.Base, x.Offset, y.Offset
	related = a == b && (a.Const == nil || !a.Const.Undefined)
	inside = related && x.InBounds && y.InBounds
	if a.IsConst(ssa.ConstAddress) && b.IsConst(ssa.ConstAddress) && a.Const.Global == b.Const.Global {
		related, m, n = true, m+a.Const.Offset, n+b.Const.Offset
	}
	width := c.F.Module.Layout.IndexBits(p.Type)
	gap = ssa.SignExtend(uint64(m-n), width)
	return gap, related && width <= 64, inside && gap == m-n
}

// maxOffsets bounds the steps from a pointer back to one that is not null.
const maxOffsets = 3

func (c *Comparer) neverNull(v *ssa.Value, depth int) bool {
	for _, r := range c.Direct(v) {
		if r.Other.IsZero() && r.Pred&ssa.PredEQ == 0 {
			return true
		}
	}
	reserved := c.F.ReservesNull(v.Type)
	promised := func(a *ssa.Attrs) bool { return a.Has(ssa.AttrNonNull) || a.Dereferenceable > 0 && reserved }
	switch v.Op {
	case ssa.OpAlloca:
		return reserved
	case ssa.OpConst:
		address := v.Const
		return reserved && address.Kind == ssa.ConstAddress && !address.Global.MayBeNull && address.Global.Kind != ssa.GlobalAlias &&
			(address.Offset == 0 || address.Offset > 0 && address.Offset <= address.Global.Type.Size)
	case ssa.OpParam:
		return promised(c.F.ParamAttrs(v))
	case ssa.OpLoad:
		return v.Has(ssa.MDNonNull) && v.Has(ssa.MDNoUndef)
	case ssa.OpBitCast, ssa.OpGEP:
		stays := v.Op == ssa.OpBitCast || reserved && c.Env.Flags(v)&ssa.FlagInBounds != 0
		return stays && depth < maxOffsets && v.Operand(0).Type.Kind == ssa.PointerType && c.neverNull(c.Operand(v, 0), depth+1)
	}
	return v.Call != nil && !v.IsRepeatable() && promised(&v.Call.Result)
}
