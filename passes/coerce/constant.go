package coerce

import (
	"math/big"
	"slices"

	"github.com/llopt/llopt/llirext/ssa"
)

// maxConstant bounds the bytes of a constant that is put together.
const maxConstant = 256

// constantOf returns the constant that a piece holds, if it is one.
func constantOf(p *Piece) *ssa.Const {
	if p.Kind == Stored {
		return p.Value.Const
	}
	return p.Const
}

// member finds the part of a constant that has type t and starts at an offset. That is how
// pointers are read, which have no bytes to look at.
func member(f *ssa.Func, c *ssa.Const, offset int64, t *ssa.Type) *ssa.Value {
	for offset != 0 || c.Typ != t {
		part, index, start := memberAt(c.Typ, offset)
		if part == nil {
			return nil
		}
		v := f.Member(c, uint64(index))
		if v == nil {
			return nil
		}
		c, offset = v.Const, offset-start
	}
	if !c.CanBeCopied() {
		return nil
	}
	return f.Const(c)
}

// memberAt is [ssa.Type.MemberAt], also for a vector whose lanes are whole bytes.
func memberAt(t *ssa.Type, offset int64) (part *ssa.Type, index, start int64) {
	if t.Kind != ssa.VectorType {
		return t.MemberAt(offset)
	}
	if t.Size < 0 || t.Elem.Bits%8 != 0 || offset >= t.Size {
		return nil, 0, 0
	}
	index = offset / t.Elem.Size
	return t.Elem, index, index * t.Elem.Size
}

// memberStart returns the offset of a field, an element or a lane of whole bytes.
func memberStart(t *ssa.Type, i int64) int64 {
	switch t.Kind {
	case ssa.StructType:
		return t.Offsets[i]
	case ssa.VectorType:
		return i * t.Elem.Size
	}
	return i * t.Elem.Stride
}

// image is some bytes of memory. Those that are undefined read as zero.
type image struct {
	f       *ssa.Func
	bytes   []byte
	defined bool // whether any is
}

// put copies a piece in, and reports whether it is constant.
func (m *image) put(p *Piece) bool {
	to := m.bytes[p.At : p.At+p.Size]
	switch c := constantOf(p); {
	case p.Kind == Undefined:
		return true
	case p.Kind == Filled:
		n, ok := p.Value.Int()
		for i := range to {
			to[i] = byte(n)
		}
		m.defined = true
		return ok
	case c != nil:
		return m.read(c, p.From, to)
	}
	return false
}

// read copies the bytes of c from an offset on.
func (m *image) read(c *ssa.Const, offset int64, to []byte) bool {
	switch c.Kind {
	case ssa.ConstUndef, ssa.ConstPoison:
		return true
	case ssa.ConstZero:
		m.defined = true
		return c.Typ.Scalar().Kind != ssa.OtherType && (c.Typ.Scalar().Bits%8 == 0 || c.Typ.Bits%8 == 0)
	case ssa.ConstString:
		m.defined = true
		copy(to, c.Data[offset:])
		return true
	case ssa.ConstInt, ssa.ConstFloat:
		if c.Typ.Bits%8 != 0 { // the bits that fill its last byte are not specified
			return false
		}
		if c.Typ.Size > 1 && m.f.Module.Layout.ByteOrderUnknown {
			return false
		}
		m.defined = true
		all := c.UnsignedBig().FillBytes(make([]byte, c.Typ.Size))
		if !m.f.Module.Layout.BigEndian {
			slices.Reverse(all)
		}
		copy(to, all[offset:])
		return true
	case ssa.ConstAggregate, ssa.ConstSplat:
		return m.readMembers(c, offset, to)
	}
	return false
}

func (m *image) readMembers(c *ssa.Const, offset int64, to []byte) bool {
	if c.Typ.Kind == ssa.VectorType && c.Typ.Elem.Bits%8 != 0 {
		return false
	}
	for len(to) > 0 {
		n := int64(1) // of padding
		if part, index, start := memberAt(c.Typ, offset); part != nil {
			n = min(int64(len(to)), start+part.Size-offset)
			if !m.read(c.Elems[min(index, int64(len(c.Elems)-1))], offset-start, to[:n]) {
				return false
			}
		} else {
			m.defined = true
		}
		to, offset = to[n:], offset+n
	}
	return true
}

// value reads a constant of type t from the start of some bytes, or returns nil.
func (m *image) value(bytes []byte, t *ssa.Type) *ssa.Value {
	const mostMembers = 64
	bytes = bytes[:t.Size]
	switch {
	case t.Scalar().Kind == ssa.OtherType || t.Scalar().Bits%8 != 0:
		return nil
	case !slices.ContainsFunc(bytes, func(b byte) bool { return b != 0 }):
		return m.f.Zero(t)
	case t.Size > 1 && m.f.Module.Layout.ByteOrderUnknown:
		return nil
	case t.Kind == ssa.IntType || t.IsFloat():
		ordered := slices.Clone(bytes)
		if !m.f.Module.Layout.BigEndian {
			slices.Reverse(ordered)
		}
		n := new(big.Int).SetBytes(ordered)
		if t.Kind == ssa.IntType {
			return m.f.BigInt(t, n)
		}
		return m.f.Number(t, n.Uint64())
	case t.Member(0) == nil || t.Member(mostMembers) != nil:
		return nil
	}
	var members []*ssa.Value
	for i := int64(0); t.Member(uint64(i)) != nil; i++ {
		members = append(members, m.value(bytes[memberStart(t, i):], t.Member(uint64(i))))
		if members[i] == nil {
			return nil
		}
	}
	return m.f.Aggregate(t, members)
}

// Fold returns the constant of type t that some pieces make up, or nil.
func Fold(f *ssa.Func, pieces []Piece, t *ssa.Type) *ssa.Value {
	if p := &pieces[0]; len(pieces) == 1 {
		if p.Kind == Undefined {
			return f.Undef(t)
		}
		if c := constantOf(p); c != nil && t.Size >= 0 {
			if v := member(f, c, p.From, t); v != nil {
				return v
			}
		}
	}
	if t.Size <= 0 || t.Size > maxConstant || slices.ContainsFunc(pieces, func(p Piece) bool { return p.Value != nil && p.Value.Const == nil }) {
		return nil
	}
	m := image{f: f, bytes: make([]byte, t.Size)}
	for i := range pieces {
		if !m.put(&pieces[i]) {
			return nil
		}
	}
	if !m.defined {
		return f.Undef(t)
	}
	return m.value(m.bytes, t)
}
