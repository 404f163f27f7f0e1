package ssa

import (
	"math/bits"
	"slices"
)

// SetOperand makes x operand i of v.
func (f *Func) SetOperand(v *Value, i int, x *Value) { f.SetUse(&v.ops[i], x) }

// SetUse makes x the operand that u is.
func (f *Func) SetUse(u *Use, x *Value) {
	old, user := u.def, u.user
	if old == x {
		return
	}
	if old.Type != x.Type {
		user.state |= altered
	}
	u.unlink()
	u.link(x)
	u.changed = true
	f.Edits.All++
	if user.Call != nil && u.Is(0) {
		f.calleeChanged(user)
	}
	if f.Observer != nil {
		f.Observer.OperandChanged(u, old)
	}
}

// calleeChanged follows a change to the callee. What a call says by itself stays true of any callee, so an
// indirect call may wait for [Func.DescribeCalls]. What the old callee promised must go at once.
func (f *Func) calleeChanged(call *Value) {
	if call.Call.Callee != nil && call.Block != nil {
		f.redescribe(call)
	}
	f.staleCalls = true
	f.locateCall(call)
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
	if f.Observer != nil {
		f.Observer.Removing(v)
	}
	v.unlist()
	f.discard(v)
}

// discard cuts an instruction off from its operands.
func (f *Func) discard(v *Value) {
	for i := range v.ops {
		v.ops[i].unlink()
	}
	v.Block = nil
	f.Edits.All++
	if v.IsMade() && v.ID >= f.countFrom { // this pass made it, so the two cancel
		f.Edits.Inserted--
		return
	}
	f.Edits.Removed++
	if v.Op == OpLoad {
		f.Edits.LoadsRemoved++
	}
}

// StartCount resets the counts of instructions in f.Edits, for the next pass.
func (f *Func) StartCount() {
	f.Edits.Inserted, f.Edits.Removed, f.Edits.LoadsRemoved = 0, 0, 0
	f.countFrom = int32(f.numValues)
}

// Move puts an instruction before another.
func (f *Func) Move(v, before *Value) {
	if f.Observer != nil {
		f.Observer.Removing(v)
	}
	v.unlist()
	f.place(v, before)
}

func (f *Func) place(v, before *Value) {
	v.list(before)
	f.Edits.All++
	if f.Observer != nil {
		f.Observer.Inserted(v)
	}
}

// Spec describes an instruction, apart from its operands and successors.
type Spec struct {
	Op       Op
	Pred     Pred
	Ordering Ordering
	Volatile bool
	Flags    Flags
	// Type is that of the result, and Elem is as in [Value].
	Type, Elem *Type
	// Align is that of an access or an alloca. If it is 0 it is the type's, and is not written.
	Align int64
	// Indices is short for Details that have nothing else.
	Indices []uint64
	Details *Details
	// Site is needed for a call, an invoke or a callbr.
	Site        *CallSite
	Attachments *Attachments
	Loc         *Metadata
	// For is the instruction on whose behalf a pass makes it. It lends its name, its place for
	// remarks and, unless it is in another block or Loc is set, its debug location.
	For *Value
}

// Spec returns the description of an instruction, for making another like it on its behalf.
func (v *Value) Spec() Spec {
	spec := Spec{
		Op: v.Op, Pred: v.Pred, Ordering: v.Ordering, Volatile: v.Volatile, Flags: v.Flags, Type: v.Type, Elem: v.Elem,
		Details: v.Details, Attachments: v.Attachments, Loc: v.Loc, For: v,
	}
	if v.StatesAlign() {
		spec.Align = v.Align()
	}
	if v.Call != nil {
		spec.Site = &v.Call.Site
	}
	return spec
}

// initialize makes v, which has its operands, what a spec describes.
func (f *Func) initialize(v *Value, spec *Spec) {
	v.Op, v.Pred, v.Ordering, v.Volatile, v.Flags = spec.Op, spec.Pred, spec.Ordering, spec.Volatile, spec.Flags
	v.Type, v.Elem, v.Attachments, v.Loc = spec.Type, spec.Elem, spec.Attachments, spec.Loc
	switch {
	case spec.Details != nil:
		v.Details = spec.Details
	case len(spec.Indices) > 0:
		v.Details = &Details{Indices: slices.Clone(spec.Indices)}
	}
	switch v.Op {
	case OpLoad, OpStore, OpCmpXchg, OpAtomicRMW:
		v.setAlign(spec.Align, v.AccessType())
	case OpAlloca:
		v.setAlign(spec.Align, v.Elem)
	case OpCall, OpInvoke, OpCallBr:
		v.Call = f.mem.calls.New()
		v.Call.Site = *spec.Site
		v.Call.Site.Attrs.Params = f.mem.attrSets.Copy(spec.Site.Attrs.Params)
		f.describe(v)
	}
}

func (v *Value) setAlign(align int64, of *Type) {
	v.state &^= impliedAlign
	if align == 0 {
		align = of.Align
		v.state |= impliedAlign
	}
	v.alignLog = uint8(bits.TrailingZeros64(uint64(align)))
}

// make returns a new instruction that is in no block yet. It is named after spec.For, with a suffix.
func (f *Func) make(spec *Spec, suffix string, operands []*Value) *Value {
	v := f.newValue(spec.Op, spec.Type)
	v.state, v.Source.Start = made, spec.For.Source.Start
	if spec.Type.Kind != VoidType {
		f.nameAfter(v, spec.For, suffix)
	}
	v.ops = f.mem.uses.Make(len(operands))
	for i, x := range operands {
		v.ops[i].user = v
		v.ops[i].link(x)
	}
	f.initialize(v, spec)
	if problem := v.TypeError(); problem != "" {
		panic(problem)
	}
	f.Edits.Inserted++
	return v
}

// Insert makes an instruction that is no terminator, and puts it before another. It panics if the types do not fit.
// A [Builder] fills in the spec for the usual ones.
func (f *Func) Insert(spec Spec, before *Value, operands ...*Value) *Value {
	if spec.Loc == nil && (spec.For.Block == before.Block || spec.For.Block == nil) {
		spec.Loc = spec.For.Loc
	}
	v := f.make(&spec, "part", operands)
	f.locateCall(v)
	f.place(v, before)
	return v
}

// InsertLoad makes a load like another, but of another type or from another address, and puts it before an instruction.
// It keeps the attachments that speak of the access, and none that speak of the value.
func (f *Func) InsertLoad(like *Value, t *Type, address, before *Value) *Value {
	kept := like.Attachments.Only(MDTBAA, MDScope, MDNoAlias, MDInvariant)
	return f.Insert(Spec{Op: OpLoad, Type: t, Align: like.Align(), Attachments: kept, Loc: like.Loc, For: like}, before, address)
}

// InsertPhi makes a phi at the top of a block. Its operands are poison until they are set.
func (f *Func) InsertPhi(b *Block, t *Type, behalf *Value) *Value {
	v := f.make(&Spec{Op: OpPhi, Type: t, For: behalf}, "merged", nil)
	poison := f.Poison(t)
	v.ops = f.mem.uses.Make(len(b.Preds))
	for i := range v.ops {
		v.ops[i].user = v
		v.ops[i].link(poison)
	}
	f.place(v, b.first)
	return v
}

// InsertCopy makes a copy of an instruction, with other operands, and puts it before another.
// A copy in another block has no source line.
func (f *Func) InsertCopy(of, before *Value, operands []*Value) *Value {
	spec := of.Spec()
	v := f.make(&spec, "moved", operands)
	if before.Block != of.Block {
		f.ForgetLine(v)
	}
	f.locateCall(v)
	f.place(v, before)
	return v
}

func (f *Func) altered(v *Value) {
	v.state |= altered
	f.Edits.All++
	if f.Observer != nil {
		f.Observer.Altered(v)
	}
}

// SetAlign changes the alignment of an access or an alloca.
func (f *Func) SetAlign(v *Value, align int64) {
	if align != v.Align() {
		v.setAlign(align, nil)
		f.altered(v)
	}
}

// KeepFlags drops those of v's flags that are not in a set.
func (f *Func) KeepFlags(v *Value, keep Flags) {
	if v.Flags&^keep != 0 {
		v.Flags &= keep
		f.altered(v)
	}
}

// AddFlags gives v those of some flags that the module's release can read.
func (f *Func) AddFlags(v *Value, flags Flags) {
	flags = f.writable(v.Op, flags)
	if flags&^v.Flags != 0 {
		v.Flags |= flags
		f.altered(v)
	}
}

func (f *Func) writable(op Op, flags Flags) Flags {
	flags &= f.Module.WritableFlags(op)
	if op == OpGEP && flags&FlagInBounds == 0 && f.Module.Release < ReleaseDebugRecords { // nusw cannot stand alone
		return 0
	}
	return flags
}

// SetPred changes the predicate of a compare.
func (f *Func) SetPred(v *Value, pred Pred) {
	if v.Pred != pred {
		v.Pred = pred
		f.altered(v)
	}
}
