package loops

import (
	"github.com/llopt/llopt/llirext/cfg"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/simplify"
)

// IsCountable reports whether [Facts.Passes] can tell how often the test passes.
func (t *Test) IsCountable(layout *ssa.Layout) bool {
	if t.Phi.Type.Kind == ssa.PointerType {
		bits := layout.IndexBits(t.Phi.Type)
		if t.IsSigned() || layout.NonIntegral(t.Phi.Type) || bits < 32 || bits > 64 {
			return false
		}
	}
	unit := t.Stride() == 1
	switch t.Pred & ssa.PredOutcomes {
	case ssa.PredNE:
		return unit || t.NoWrap(true) || t.NoWrap(false)
	case t.Direction().Swapped():
		return unit || t.NoWrap(t.IsSigned())
	case t.Direction().Swapped() | ssa.PredEQ:
		return t.NoWrap(t.IsSigned())
	}
	return false
}

// Passes computes, in the preheader, how often a countable test passes before it fails, if it runs in every
// iteration and no other exit is taken. That is one less than the trip count, and so cannot overflow.
func (f *Facts) Passes(loop *cfg.Loop, t *Test) *ssa.Value {
	b := f.Before(loop.Preheader().Term())
	start, limit := b.Integer(t.Start), b.Integer(t.Limit)
	first := start
	if t.Tested == t.Next {
		first = b.Plus(start, t.Step)
	}
	distance := func(from *ssa.Value) *ssa.Value {
		if t.Step > 0 {
			return b.Binary(ssa.OpSub, limit, from)
		}
		return b.Binary(ssa.OpSub, from, limit)
	}
	steps := func(from *ssa.Value) *ssa.Value { // the whole steps from a value that passes to the last that does
		room := distance(from)
		if t.Pred&ssa.PredEQ == 0 {
			room = b.Plus(room, -1)
		}
		return b.Binary(ssa.OpUDiv, room, b.Number(room.Type, t.Stride()))
	}
	switch {
	case t.Pred == ssa.PredNE:
		return b.Binary(ssa.OpUDiv, distance(first), b.Number(start.Type, t.Stride()))
	case t.Tested == t.Next && f.Holds(loop.Preheader(), t.Pred, t.Start, t.Limit):
		return steps(start)
	}
	if holds, known := f.Decide(loop.Preheader(), t.Pred, first, limit); known && holds {
		return b.Plus(steps(first), 1)
	} else if known {
		return b.Number(start.Type, 0)
	}
	return b.Select(b.Compare(t.Pred, first, limit), b.Plus(steps(first), 1), b.Number(start.Type, 0))
}

// Builder makes integer arithmetic that wraps, unless the simplifier finds the result.
type Builder struct {
	ssa.Builder
	facts *Facts
	at    *ssa.Block
}

// Before returns a builder that inserts before an instruction.
func (f *Facts) Before(v *ssa.Value) Builder { return Builder{f.ed.Before(v), f, v.Block} }

func (b Builder) known(op ssa.Op, t *ssa.Type, args ...*ssa.Value) *ssa.Value {
	b.facts.at = b.at
	return b.facts.simplify.Simplify(&simplify.Expr{Op: op, Type: t, Args: args})
}

// Number returns a constant.
func (b Builder) Number(t *ssa.Type, n int64) *ssa.Value {
	return b.facts.ed.Number(t, uint64(n)&t.Mask())
}

// Binary returns the result of an operation.
func (b Builder) Binary(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	if result := b.known(op, x.Type, x, y); result != nil {
		return result
	}
	return b.Builder.Binary(op, 0, x, y)
}

// Plus adds a constant.
func (b Builder) Plus(x *ssa.Value, n int64) *ssa.Value {
	base, offset := Offset(x)
	return b.Binary(ssa.OpAdd, base, b.Number(x.Type, n+offset))
}

// Frozen returns x, or some number if that is poison.
func (b Builder) Frozen(x *ssa.Value) *ssa.Value {
	if result := b.known(ssa.OpFreeze, x.Type, x); result != nil {
		return result
	}
	return b.Freeze(x)
}

// Resize truncates an integer to a type, or widens it by extend.
func (b Builder) Resize(extend ssa.Op, x *ssa.Value, t *ssa.Type) *ssa.Value {
	if x.Type.Bits > t.Bits {
		extend = ssa.OpTrunc
	}
	if result := b.known(extend, t, x); result != nil {
		return result
	}
	return b.Cast(extend, x, t)
}

// IndexType returns the integer type of a pointer's offsets.
func (b Builder) IndexType(pointer *ssa.Type) *ssa.Type {
	m := b.facts.ed.Module
	return m.Types.Int(m.Layout.IndexBits(pointer))
}

// Integer returns an integer as it is, and a pointer as its address.
func (b Builder) Integer(x *ssa.Value) *ssa.Value {
	if x.Type.Kind != ssa.PointerType {
		return x
	}
	return b.Cast(ssa.OpPtrToInt, x, b.IndexType(x.Type))
}

// After returns an induction variable with a constant step after some number of steps, and then more.
func (b Builder) After(iv Induction, steps *ssa.Value, more int64) *ssa.Value {
	t := iv.Phi.Type
	if t.Kind == ssa.PointerType {
		t = b.IndexType(t)
	}
	growth := b.Binary(ssa.OpMul, b.Plus(b.Resize(ssa.OpZExt, steps, t), more), b.Number(t, iv.Step))
	if iv.Phi.Type.Kind != ssa.PointerType {
		return b.Binary(ssa.OpAdd, growth, iv.Start)
	}
	return b.Cast(ssa.OpBitCast, b.GEP(0, b.facts.ed.Module.Types.I8, iv.Start, growth), iv.Phi.Type)
}

// OnlyTest returns the countable test that is the only exit of a simple loop and runs in every iteration.
func (f *Facts) OnlyTest(loop *cfg.Loop) (test Test, ok bool) {
	var only *ssa.Block
	for b := range loop.Exits() {
		if only != nil {
			return test, false
		}
		only = b
	}
	if only == nil {
		return test, false
	}
	test, ok = f.RegularTest(loop, only)
	return test, ok && test.IsCountable(f.ed.Module.Layout)
}

// RegularTest is [TestOf] for a block that runs once in every iteration that is completed.
func (f *Facts) RegularTest(loop *cfg.Loop, b *ssa.Block) (test Test, ok bool) {
	if f.dom.Loop(b) != loop || !f.dom.Dominates(b, loop.Latch()) {
		return test, false
	}
	return TestOf(loop, b)
}

// ReplaceAfter makes the code after a loop compute the last values of an induction variable with a
// constant step, from how often the loop's only test passes.
func (f *Facts) ReplaceAfter(loop *cfg.Loop, iv Induction, passes *ssa.Value) {
	for more, v := range [...]*ssa.Value{iv.Phi, iv.Next} {
		var last *ssa.Value
		for u := range v.Uses() {
			if loop.Contains(u.User().Block) {
				continue
			}
			if last == nil {
				last = f.Before(loop.Preheader().Term()).After(iv, passes, int64(more))
				f.ed.NoteChange()
			}
			f.ed.SetUse(u, last)
		}
	}
}
