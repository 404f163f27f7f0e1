package llirext

// IndexWalk follows the indices of a getelementptr through its element type.
type IndexWalk struct {
	// Type is what the indices so far lead to, or nil after an index that does not fit.
	Type    *Type
	started bool
}

// NewIndexWalk starts a walk before the first index.
func NewIndexWalk(elem *Type) IndexWalk { return IndexWalk{Type: elem} }

// Step takes the next index, which is nil unless it is a constant. The index adds
// stride*index + fixed bytes to the address, if ok.
func (w *IndexWalk) Step(index *Const) (stride, fixed int64, ok bool) {
	t := w.Type
	switch {
	case t == nil:
		return 0, 0, false
	case !w.started:
		w.started = true
	case t.Kind == StructType:
		field, known := fieldNumber(index)
		if w.Type = t.Member(field); !known || w.Type == nil {
			w.Type = nil
			return 0, 0, false
		}
		if t.Offsets == nil {
			return 0, 0, false
		}
		return 0, t.Offsets[field], true
	case t.Kind == ArrayType:
		w.Type = t.Elem
	case t.Kind == VectorType: // lanes are packed, which agrees with the stride only for whole ones
		w.Type = t.Elem
		return t.Elem.Stride, 0, t.Elem.Bits == 8*t.Elem.Stride
	default:
		w.Type = nil
		return 0, 0, false
	}
	return w.Type.Stride, 0, w.Type.Stride >= 0
}

// fieldNumber reads a struct index, which may be a vector of equal lanes.
func fieldNumber(index *Const) (uint64, bool) {
	if index != nil && len(index.Elems) > 0 {
		index = index.Elems[0]
	}
	if index == nil || index.Kind != ConstInt && index.Kind != ConstZero {
		return 0, false
	}
	return index.Bits, index.Big == nil
}
