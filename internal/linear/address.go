package linear

import "github.com/llopt/llopt/llirext/ssa"

// Index is an index of a getelementptr that is no constant.
type Index struct {
	// Term has the stride as its scale. If the candidate layouts differ on that, its scale is 1 and Unit is the type that it counts.
	Term
	Unit *ssa.Type
	// Before is the constant bytes that the getelementptr has added when it comes to this index.
	Before int64
}

// Offset is what a getelementptr adds to its pointer.
type Offset struct {
	// Bytes is the constant part, under each candidate layout.
	Bytes ssa.PerLayout
	// Small is set if no constant part came near wrapping, even in 32 bits. Forwards is set if in addition none is negative.
	Small, Forwards bool

	indices [maxIndices]Index
	count   int
}

// maxIndices bounds the indices that are no constants, and maxSmall the bytes of a small offset.
const maxIndices, maxSmall = 3, 1 << 30

// Indices returns the indices that are no constants, in order.
func (o *Offset) Indices() []Index { return o.indices[:o.count] }

// Constant returns the bytes of an offset that is one small constant under every layout.
func (o *Offset) Constant() (int64, bool) { return o.Bytes[0], o.count == 0 && o.IsPlain() }

// IsPlain reports whether the offset is small, and the same under every layout.
func (o *Offset) IsPlain() bool {
	for i := range o.count {
		if o.indices[i].Unit != nil {
			return false
		}
	}
	return o.Small && o.Bytes[0] == o.Bytes[1] && o.Bytes[0] == o.Bytes[2]
}

// Read works out the offset of a getelementptr of one pointer, whose operand i is taken to be operand(i).
// An index is extended to a width.
func (o *Offset) Read(gep *ssa.Value, operand func(i int) *ssa.Value, width int64) bool {
	o.Bytes, o.Small, o.Forwards, o.count = ssa.PerLayout{}, true, true, 0
	walk := ssa.NewIndexWalk(gep.Elem)
	for i := 1; i < gep.NumOperands(); i++ {
		index := operand(i)
		strides, fixed, ok := walk.StepPerLayout(index.Const)
		if !ok {
			return false
		}
		t := TermOf(index, Signed, width)
		if n, constant := t.Constant(); constant {
			o.add(n, &strides, &fixed)
			continue
		}
		if o.count == maxIndices {
			return false
		}
		o.indices[o.count] = Index{Term: t, Before: o.Bytes[0]}
		if stride := strides.Agreed(); stride >= 0 {
			o.indices[o.count].Scale = stride
		} else {
			o.indices[o.count].Unit = walk.Type
		}
		o.count++
		o.add(0, &strides, &fixed)
	}
	return gep.Type.Kind == ssa.PointerType
}

func (o *Offset) add(n int64, strides, fixed *ssa.PerLayout) {
	if n == 0 && fixed[0]|fixed[1]|fixed[2] == 0 {
		return
	}
	isSmall := func(n int64) bool { return uint64(n+maxSmall) <= 2*maxSmall }
	small := o.Small && isSmall(n)
	for i := range o.Bytes {
		o.Bytes[i] += n*strides[i] + fixed[i]
		small = small && (n == 0 || isSmall(strides[i])) && isSmall(o.Bytes[i])
	}
	o.Small, o.Forwards = small, o.Forwards && small && n >= 0
}

// ConstantOffsets returns what a getelementptr or a cast adds to its pointer under each candidate layout, if that is a small constant.
func ConstantOffsets(v *ssa.Value) (ssa.PerLayout, bool) {
	if v.Op != ssa.OpGEP {
		return ssa.PerLayout{}, v.Op == ssa.OpBitCast && v.Type.Kind == ssa.PointerType && v.Operand(0).Type.Kind == ssa.PointerType
	}
	var o Offset
	ok := o.Read(v, v.Operand, Whole)
	return o.Bytes, ok && o.count == 0 && o.Small
}

// Stripped is a pointer as another and a constant number of bytes.
type Stripped struct {
	Base   *ssa.Value
	Offset int64
	// InBounds is set if every step is inbounds, and Forwards if none goes backwards.
	InBounds, Forwards bool
}

// maxStripped bounds the steps that [Strip] takes off.
const maxStripped = 8

// Strip takes constant offsets and casts off a pointer.
func Strip(view View, pointer *ssa.Value) Stripped {
	s := Stripped{pointer, 0, true, true}
	for range maxStripped {
		v := s.Base
		if v.Op == ssa.OpGEP {
			var o Offset
			ok := o.Read(v, func(i int) *ssa.Value { return view.Leader(v.Operand(i)) }, Whole)
			step, constant := o.Constant()
			if !ok || !constant {
				break
			}
			s.Offset, s.InBounds, s.Forwards = s.Offset+step, s.InBounds && view.Flags(v)&ssa.FlagInBounds != 0, s.Forwards && o.Forwards
		} else if v.Op != ssa.OpBitCast || v.Operand(0).Type.Kind != ssa.PointerType {
			break
		}
		s.Base = view.Leader(v.Operand(0))
	}
	return s
}
