package simplify

import (
	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/llirext/ssa"
)

// Expression returns the number that a constant expression comes to, or nil. Front ends that know no data layout
// write the size of a type as the address of element 1, counted from null.
func (s *Simplifier) Expression(c *ssa.Const) *ssa.Value {
	if c.Kind == ssa.ConstInt {
		return s.F.Const(c)
	}
	if c.Kind != ssa.ConstExpr || c.Expr.Keyword != "" || !c.Typ.IsInt() || !c.Expr.Op.IsBinary() && !c.Expr.Op.IsCast() {
		return nil
	}
	if c.Expr.Op == ssa.OpPtrToInt {
		return s.addressFromNull(s.F.Const(c.Expr.Args[0]), c.Typ)
	}
	e := Expr{Op: c.Expr.Op, Pred: c.Expr.Pred, Type: c.Typ}
	for _, arg := range c.Expr.Args {
		x := s.Expression(arg)
		if x == nil {
			return nil
		}
		e.Args = append(e.Args, x)
	}
	return s.fold(&e)
}

// addressFromNull returns the address of a pointer as an integer of a type, if it is a known offset from null. Otherwise it returns nil.
func (s *Simplifier) addressFromNull(pointer *ssa.Value, t *ssa.Type) *ssa.Value {
	if pointer.Type.Kind != ssa.PointerType || pointer.Type.AddrSpace != 0 || !t.IsInt() {
		return nil
	}
	stripped := linear.Strip(s.Env, pointer)
	offset, ok := offsetFromNull(stripped.Base.Const)
	offset += stripped.Offset
	if !ok || offset < 0 || ssa.SignExtend(uint64(offset), s.F.Module.Layout.IndexBits(pointer.Type)) != offset {
		return nil
	}
	return s.F.Number(t, uint64(offset))
}

// offsetFromNull returns how many bytes past null a constant, which may be nil, points.
func offsetFromNull(c *ssa.Const) (offset int64, ok bool) {
	if c == nil || c.Kind != ssa.ConstExpr || c.Expr.Op != ssa.OpGEP && c.Expr.Op != ssa.OpBitCast {
		return 0, c != nil && c.Kind == ssa.ConstZero
	}
	offset, ok = offsetFromNull(c.Expr.Args[0])
	walk := ssa.NewIndexWalk(c.Expr.Elem)
	for _, index := range c.Expr.Args[1:] {
		stride, fixed, known := walk.Step(index)
		ok = ok && known && index.Kind == ssa.ConstInt && index.Big == nil
		offset += stride*index.Signed() + fixed
	}
	return offset, ok
}
