package llirext

import (
	"math/bits"
	"slices"
	"strconv"
)

// orderGap leaves room between the order of neighbouring instructions for later insertions.
const orderGap = 1 << 24

// SetOperand makes x operand i of v.
func (f *Func) SetOperand(v *Value, i int, x *Value) { f.SetUse(&v.ops[i], x) }

// SetUse makes x the operand that u is.
func (f *Func) SetUse(u *Use, x *Value) {
	if u.def == x {
		return
	}
	u.unlink()
	u.link(x)
	*u.slot, u.changed = x.LL(), true
	f.Edits.All++
}

// ReplaceUses makes every operand and debug record that names old name x instead.
func (f *Func) ReplaceUses(old, x *Value) {
	if old == x {
		return
	}
	for old.uses != nil {
		f.SetUse(old.uses, x)
	}
	old.forward, x.forward = x, nil
}

// Remove deletes an instruction that is not a terminator. Whatever still uses it must be removed too.
func (f *Func) Remove(v *Value) {
	f.unlist(v)
	f.discard(v)
}

// discard cuts an instruction off from its operands.
func (f *Func) discard(v *Value) {
	for i := range v.ops {
		v.ops[i].unlink()
	}
	v.Block = nil
	f.Edits.All++
	switch {
	case v.state&(made|copied) != 0 && v.born == f.epoch: // this pass made it, so the two cancel
		f.Edits.Inserted--
	case v.Op == OpLoad:
		f.Edits.LoadsRemoved++
		fallthrough
	default:
		f.Edits.Removed++
	}
}

// StartCount resets the counts of instructions in f.Edits, for the next pass.
func (f *Func) StartCount() {
	f.Edits.Inserted, f.Edits.Removed, f.Edits.LoadsRemoved = 0, 0, 0
	f.epoch++
}

// unlist takes an instruction that is not the last out of its block, and leaves its notes behind.
func (f *Func) unlist(v *Value) {
	v.next.notes, v.notes = concat(v.notes, v.next.notes), notes{}
	if v.next.prev = v.prev; v.prev == nil {
		v.Block.first = v.next
	} else {
		v.prev.next = v.next
	}
}

func (f *Func) list(v, before *Value) {
	v.Block, v.prev, v.next, before.prev = before.Block, before.prev, before, v
	low := before.order - 2*orderGap
	if v.prev == nil {
		v.Block.first = v
	} else {
		v.prev.next, low = v, v.prev.order
	}
	// A small step leaves room for the many insertions that tend to follow at the same place.
	if v.order = low + min((before.order-low)/2, 1<<8); v.order == low {
		v.Block.reorder()
	}
	f.Edits.All++
}

func (b *Block) reorder() {
	order := int64(0)
	for v := b.first; v != nil; v = v.next {
		order += orderGap * 16
		v.order = order
	}
}

// Move puts an instruction before another.
func (f *Func) Move(v, before *Value) {
	f.unlist(v)
	f.list(v, before)
}

// Spec describes an instruction to make: an operation that is pure but no getelementptr, or a load.
type Spec struct {
	Op      Op
	Type    *Type
	Pred    Pred
	Indices []uint64
	// For is the instruction on whose behalf it is made. It lends its name, its place for
	// remarks and its debug location.
	For *Value
}

// Insert makes an instruction and puts it before another.
func (f *Func) Insert(spec Spec, before *Value, operands ...*Value) *Value {
	v := f.make(spec.Op, spec.Type, spec.For, "part", operands)
	f.list(v, before)
	f.r.instantiate(v, &Shape{Pred: spec.Pred, Indices: spec.Indices}, 0)
	f.bind(v)
	if spec.For.Block == before.Block {
		f.borrowAttachments(v, spec.For, 1<<MDDebug)
	}
	return v
}

// InsertLoad makes a load like another, but of another type or from another address, and puts it before an instruction.
// It keeps the attachments that speak of the access, and none that speak of the value.
func (f *Func) InsertLoad(like *Value, t *Type, address, before *Value) *Value {
	v := f.Insert(Spec{Op: OpLoad, Type: t, For: like}, before, address)
	v.alignLog, v.attached, v.mdKinds = like.alignLog, nil, 0
	f.borrowAttachments(v, like, 1<<MDDebug|1<<MDTBAA|1<<MDScope|1<<MDNoAlias|1<<MDInvariant)
	return v
}

// InsertPhi makes a phi at the top of a block. Its operands are poison until they are set.
func (f *Func) InsertPhi(b *Block, t *Type, behalf *Value) *Value {
	v := f.make(OpPhi, t, behalf, "merged", slices.Repeat([]*Value{f.Poison(t)}, len(b.Preds)))
	f.list(v, b.first)
	f.r.instantiate(v, &noShape, 0)
	f.bind(v)
	return v
}

// InsertCopy makes a copy of an instruction, with other operands, and puts it before another.
// A copy in another block has no source line.
func (f *Func) InsertCopy(of, before *Value, operands []*Value) *Value {
	v := f.make(of.Op, of.Type, of, "moved", operands)
	spelling := v.spelling
	v.state = of.state&(made|realigned) | copied
	v.Flags, v.alignLog, v.mdKinds, v.text = of.Flags, of.alignLog, of.mdKinds, of.text
	v.spelling, v.notes, v.name, v.number, v.born = spelling, notes{}, span{}, 0, f.epoch
	v.attached = f.r.attachments.Copy(of.attached)
	for i := range v.ops {
		u, old := &v.ops[i], &of.ops[i]
		u.span, u.attrs, u.changed = old.span, old.attrs, old.changed || old.def != u.def
	}
	if of.Call != nil {
		v.Call = f.r.calls.New()
		*v.Call = *of.Call
		v.Call.cuts = slices.Clone(of.Call.cuts)
	}
	f.list(v, before)
	f.r.instantiate(v, of.Shape, 0)
	f.bind(v)
	if v.Block != of.Block {
		f.ForgetLine(v)
	}
	return v
}

// make returns a new instruction that is in no block yet. It is named after another, with a suffix.
func (f *Func) make(op Op, t *Type, behalf *Value, suffix string, operands []*Value) *Value {
	v := f.newValue(op, t)
	v.state, v.born, v.body.start = made, f.epoch, int32(behalf.Offset())
	if v.ops = f.r.uses.Make(len(operands)); t.Kind != VoidType {
		v.spelling = f.freshName(behalf, suffix)
	}
	for i, x := range operands {
		v.ops[i].def = x
	}
	f.Edits.Inserted++
	return v
}

// freshName returns a name that f does not use, after that of another value. It is empty,
// for a number, in a function that has only numbers.
func (f *Func) freshName(after *Value, suffix string) string {
	if !f.hasNames {
		return ""
	}
	stem := suffix
	if after.state&(made|copied) == 0 && after.name.end != 0 && after.number < 0 {
		if base := string(f.appendBareName(nil, after)); base[0] != '"' && classes[base[0]]&classDigit == 0 {
			stem = base + "." + suffix
		}
	}
	spelling := stem
	for f.r.byName[spelling] != nil || f.taken[name{text: spelling}] != 0 || f.madeNames[spelling] {
		f.nameCount++
		spelling = stem + strconv.Itoa(f.nameCount)
	}
	if f.madeNames == nil {
		f.madeNames = map[string]bool{}
	}
	f.madeNames[spelling] = true
	return spelling
}

// borrowAttachments gives v, which a pass made, those attachments of another whose kind is in a set.
func (f *Func) borrowAttachments(v, from *Value, kinds uint16) {
	for _, a := range from.attached {
		if kinds&(1<<a.kind) != 0 && !a.dropped {
			v.attached = append(v.attached, a)
			v.mdKinds |= 1 << a.kind
		}
	}
}

// SetAlign changes the alignment of a load or store.
func (f *Func) SetAlign(v *Value, align int64) {
	if align != v.Align() {
		v.alignLog = uint8(bits.TrailingZeros64(uint64(align)))
		v.state |= realigned
		f.Edits.All++
	}
}

// KeepFlags drops those of v's flags that are not in a set.
func (f *Func) KeepFlags(v *Value, keep Flags) {
	if v.Flags&^keep != 0 {
		v.Flags &= keep
		f.Edits.All++
	}
}
