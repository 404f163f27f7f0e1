package instcombine

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/ranges"
)

// minIntBits is the width of the narrowest int that C allows. A function with a narrower result is not the library's.
const minIntBits = 16

// firstByte loads the byte at a pointer, as an unsigned integer of a type.
func (p *Pass) firstByte(pointer *ssa.Value, t *ssa.Type) *ssa.Value {
	if bytes, ok := p.ed.Module.ConstantBytes(pointer); ok {
		return p.ed.Number(t, uint64(bytes[0]))
	}
	return p.resize(ssa.OpZExt, p.builder().Load(p.ed.Module.Types.I8, pointer, 1), t)
}

// isOnlyTestedForZero reports whether v's one use is to be compared with 0.
func isOnlyTestedForZero(v *ssa.Value) bool {
	test := onlyUser(v)
	return test != nil && test.Op == ssa.OpICmp && test.Pred.IsEquality() && test.Operand(1).IsZero()
}

// strlen("abc") => 3, and strlen(s) == 0 => *s == 0
func stringLength(p *Pass, v *ssa.Value) *ssa.Value {
	if p.ed.LibraryCall(v) != ssa.LibraryStrLen || v.Type.Bits < minIntBits {
		return nil
	}
	s := v.Operand(1)
	if text, ok := p.ed.Module.ConstantString(s); ok {
		return p.like(v, uint64(len(text)))
	}
	if s.Op == ssa.OpSelect {
		yes, ok := p.ed.Module.ConstantString(s.Operand(1))
		no, also := p.ed.Module.ConstantString(s.Operand(2))
		if ok && also {
			return p.chooseLike(s, p.like(v, uint64(len(yes))), p.like(v, uint64(len(no))))
		}
	}
	if isOnlyTestedForZero(v) {
		return p.firstByte(s, v.Type)
	}
	return nil
}

// memcmp, bcmp, strcmp and strncmp of two constants are folded. If they look at one byte, they are a subtraction.
func compareBytes(p *Pass, v *ssa.Value) *ssa.Value {
	limit, known, read := ^uint64(0), true, p.ed.Module.ConstantString
	switch p.ed.LibraryCall(v) {
	case ssa.LibraryMemCmp:
		read = p.ed.Module.ConstantBytes
		fallthrough
	case ssa.LibraryStrNCmp:
		limit, known = v.Operand(int(v.Call.NumArgs)).Int()
	case ssa.LibraryStrCmp:
	default:
		return nil
	}
	if !known || v.Type.Bits < minIntBits {
		return nil
	}
	a, b := v.Operand(1), v.Operand(2)
	x, knownX := read(a)
	y, knownY := read(b)
	ofStrings := v.Call.Library != ssa.LibraryMemCmp
	switch {
	case limit == 0:
		return p.like(v, 0)
	case knownX && knownY && (ofStrings || limit <= uint64(min(len(x), len(y)))):
		return p.like(v, uint64(strings.Compare(x[:min(uint64(len(x)), limit)], y[:min(uint64(len(y)), limit)])))
	case limit == 1, knownX && x == "", knownY && y == "":
		return p.binary(ssa.OpSub, nsw, p.firstByte(a, v.Type), p.firstByte(b, v.Type))
	}
	return nil
}

// strcpy(p, "abc") => memcpy(p, "abc", 4)
func copyString(p *Pass, v *ssa.Value) *ssa.Value {
	if p.ed.LibraryCall(v) != ssa.LibraryStrCpy || v.Type != v.Operand(1).Type {
		return nil
	}
	to, from := v.Operand(1), v.Operand(2)
	text, ok := p.ed.Module.ConstantString(from)
	if !ok {
		return nil
	}
	size := p.ed.Number(p.ed.Module.Types.Int(p.ed.Module.Layout.IndexBits(to.Type)), uint64(len(text)+1))
	if p.builder().MemCopy(to, 1, from, 1, size) == nil {
		return nil
	}
	return to
}

// abs(x) is the intrinsic, and isdigit(c) a range check.
func integerFunction(p *Pass, v *ssa.Value) *ssa.Value {
	switch id := p.ed.LibraryCall(v); {
	case id == ssa.NotLibrary || v.Type != v.Operand(1).Type || v.Type.Bits < minIntBits:
	case id == ssa.LibraryAbs:
		return p.intrinsic("abs", v.Operand(1), p.ed.Bool(true))
	case id == ssa.LibraryIsDigit:
		return p.cast(ssa.OpZExt, 0, p.testFor(v.Operand(1), ranges.Interval{First: '0', Last: '9', Mask: v.Type.Mask()}), v.Type)
	}
	return nil
}

// A call of memcpy or memset becomes the intrinsic, which the other passes understand.
func transferToIntrinsic(p *Pass, v *ssa.Value) *ssa.Value {
	var made *ssa.Value
	switch {
	case v.Call.NumArgs != 3 || v.Type != v.Operand(1).Type && v.Type.Kind != ssa.VoidType:
	case p.ed.LibraryCall(v) == ssa.LibraryMemCpy:
		made = p.builder().MemCopy(v.Operand(1), 1, v.Operand(2), 1, v.Operand(3))
	case p.ed.LibraryCall(v) == ssa.LibraryMemSet:
		made = p.builder().MemSet(v.Operand(1), 1, p.resize(ssa.OpZExt, v.Operand(2), p.ed.Module.Types.I8), v.Operand(3))
	}
	switch {
	case made == nil:
		return nil
	case v.Type.Kind == ssa.VoidType:
		return deleted
	}
	return v.Operand(1)
}
