package numbering

import (
	"slices"

	"github.com/llopt/llopt/internal/linear"
	"github.com/llopt/llopt/internal/slab"
	"github.com/llopt/llopt/llirext/ssa"
)

// Class identifies an expression: an operation together with its operands. Classes are dense and start at 1.
type Class int32

// Table gives equal expressions the same [Class]. It is the one definition of "equal" that GVN and hoisting share.
type Table struct {
	slots, spare []slot
	classes      []classKey
	words        []uint64 // the keys, one after the other; the last may be unfinished
	open         int      // where the unfinished one starts
}

type slot struct {
	hash  uint32
	class Class
}

// classKey is where a class's key lies in the words.
type classKey struct{ start, end int32 }

// Reset empties the table, and sizes it for about n expressions.
func (t *Table) Reset(n int) {
	size := 64
	for size < 2*n {
		size *= 2
	}
	t.slots, t.classes, t.words, t.open = slab.Zeroed(t.slots, size), append(t.classes[:0], classKey{}), slices.Grow(t.words[:0], 3*n), 0
}

// Len returns a bound on the classes so far.
func (t *Table) Len() int { return len(t.classes) }

// The kinds of key that are not an opcode.
const (
	keyMemory = 0x80 + iota
	keyInvariantGroup
	keyGroup
	keyRawGEP
)

func (t *Table) begin(kind uint8, pred ssa.Pred, typ *ssa.Type) {
	t.words = append(t.words[:t.open], uint64(typ.ID)<<16|uint64(pred)<<8|uint64(kind))
}

func (t *Table) add(word uint64)    { t.words = append(t.words, word) }
func (t *Table) value(v *ssa.Value) { t.add(uint64(v.ID)) }

// finish returns the class of the key just written. If there is none, it makes one or returns 0.
func (t *Table) finish(create bool) Class {
	key, h := t.words[t.open:], uint64(0)
	for _, word := range key {
		h = (h ^ word ^ h>>29) * 0x9E3779B97F4A7C15
	}
	hash, mask := uint32(h>>32), uint32(len(t.slots)-1)
	i := hash & mask
	for ; t.slots[i].class != 0; i = (i + 1) & mask {
		if s := t.slots[i]; s.hash == hash && slices.Equal(t.words[t.classes[s.class].start:t.classes[s.class].end], key) {
			return s.class
		}
	}
	if !create {
		return 0
	}
	class := Class(len(t.classes))
	t.classes = append(t.classes, classKey{int32(t.open), int32(len(t.words))})
	t.slots[i], t.open = (slot{hash, class}), len(t.words)
	if 2*len(t.classes) > len(t.slots) {
		t.grow()
	}
	return class
}

func (t *Table) grow() {
	t.spare, t.slots = t.slots, slab.Zeroed(t.spare, 2*len(t.slots))
	mask := uint32(len(t.slots) - 1)
	for _, s := range t.spare {
		if s.class == 0 {
			continue
		}
		i := s.hash & mask
		for t.slots[i].class != 0 {
			i = (i + 1) & mask
		}
		t.slots[i] = s
	}
}

// Of returns the class of v's operation on some operands, apart from flags and the state of
// memory. If there is none yet, it makes one or returns 0.
func (t *Table) Of(v *ssa.Value, args []*ssa.Value, create bool) Class {
	switch {
	case v.Op == ssa.OpGEP:
		t.address(v, args)
	case v.Op.IsBinary():
		t.binary(v.Op, v.Pred, v.Type, args[0], args[1])
	default:
		t.begin(uint8(v.Op), 0, v.Type)
		for _, x := range args {
			t.value(x)
		}
		for _, index := range v.Indices {
			t.add(index)
		}
		if key := t.words[t.open:]; v.Call != nil && v.Call.Intrinsic.IsCommutative() && key[2] > key[3] {
			key[2], key[3] = key[3], key[2]
		}
	}
	return t.finish(create)
}

func (t *Table) binary(op ssa.Op, pred ssa.Pred, typ *ssa.Type, x, y *ssa.Value) {
	if x.ID > y.ID && (op.IsCommutative() || op.IsCompare()) {
		x, y, pred = y, x, pred.Swapped()
	}
	t.begin(uint8(op), pred, typ)
	t.value(x)
	t.value(y)
}

// address keys a getelementptr by the bytes that it adds, whatever types spell them. Its flags
// speak of each partial sum, so the steps keep their order, and only constant steps forwards
// are added up: those cannot leave an object and come back.
func (t *Table) address(gep *ssa.Value, args []*ssa.Value) {
	var offset linear.Offset
	ok := offset.Read(gep, func(i int) *ssa.Value { return args[i] }, linear.Whole)
	if !ok || !offset.IsPlain() || !offset.Forwards && len(args) > 2 {
		t.begin(keyRawGEP, 0, gep.Type)
		t.add(uint64(gep.Elem.ID))
		for _, x := range args {
			t.value(x)
		}
		return
	}
	t.begin(uint8(ssa.OpGEP), 0, gep.Type)
	t.value(args[0])
	for _, index := range offset.Indices() {
		t.add(uint64(index.Before))
		t.value(index.Value)
		t.add(uint64(index.Scale))
	}
	t.add(uint64(offset.Bytes[0]))
}
