package ssa

import "slices"

// isValueClaim reports whether an attachment makes a result poison when it is false.
func isValueClaim(a Attachment) bool {
	return a.Kind == MDRange || a.Kind == MDNonNull || a.Kind == MDAlign
}

// rigid returns the attributes that are part of the ABI or of the meaning. With byval even the alignment is.
func (s *AttrSet) rigid() []Attribute {
	if s.Has(AttrByVal) {
		return s.list
	}
	return s.Without(Attribute.IsPromise).List()
}

func sameRigid(a, b *AttrSet) bool { return a == b || slices.Equal(a.rigid(), b.rigid()) }

// CanMerge reports whether one of two calls with the same operands may stand for the other.
// They may differ only in attributes that can be dropped. Other instructions always may.
func (f *Func) CanMerge(a, b *Value) bool {
	if a.Call == nil {
		return true
	}
	// What the function attributes promise stays true where a call stands, so only a move must compare them.
	x, y := &a.Call.Site, &b.Call.Site
	if a.Elem != b.Elem || x.Convention != y.Convention || !sameRigid(x.Attrs.Result, y.Attrs.Result) {
		return false
	}
	for i := range int(a.Call.NumArgs) {
		if !sameRigid(x.Attrs.Param(i), y.Attrs.Param(i)) {
			return false
		}
	}
	return true
}

// CanMergeMoved is [Func.CanMerge] for when the call that stays is also moved.
func (f *Func) CanMergeMoved(a, b *Value) bool {
	if a.Call == nil {
		return a.Ordering == b.Ordering
	}
	x, y := &a.Call.Site, &b.Call.Site
	return f.CanMerge(a, b) && x.Tail == y.Tail && slices.Equal(x.Attrs.Func.List(), y.Attrs.Func.List())
}

// Merge lets keep stand for gone, which computes the same value: keep loses every flag,
// attribute and attachment that could make it poison where gone was not. If keep is also
// moved to where both were, it loses whatever only one of them promised.
// When the two are different operations, keep loses all such promises.
func (f *Func) Merge(keep, gone *Value, moved bool) {
	if !keep.IsInstruction() || keep == gone {
		return
	}
	alike := keep.Op == gone.Op && keep.Type == gone.Type
	if alike {
		f.KeepFlags(keep, gone.Flags)
	} else {
		f.KeepFlags(keep, 0)
	}
	if keep.Call != nil {
		f.mergeAttributes(keep, gone, alike)
	}
	if moved && (keep.Op == OpLoad || keep.Op == OpStore) {
		f.SetAlign(keep, min(keep.Align(), gone.Align()))
	}
	if moved && keep.Loc != gone.Loc {
		f.ForgetLine(keep)
	}
	// With !noundef a false claim is undefined behaviour, so where keep stands they are all true.
	proven := !moved && keep.Has(MDNoUndef)
	f.SetAttachments(keep, keep.Attachments.Without(func(a Attachment) bool {
		shared := alike && slices.Contains(gone.Attachments.List(), a)
		return !shared && (moved || isValueClaim(a) && !proven || a.Kind == MDInexact)
	}))
}

// common returns the set without the promises that another lacks.
func (s *AttrSet) common(other *AttrSet) *AttrSet {
	if s == other || s.Has(AttrByVal) {
		return s
	}
	return s.Without(func(a Attribute) bool { return a.IsPromise() && !other.Contains(a) })
}

func (f *Func) mergeAttributes(keep, gone *Value, alike bool) {
	var theirs AttrList
	if alike {
		theirs = gone.Call.Site.Attrs
	}
	ours := keep.Call.Site.Attrs
	ours.Result = ours.Result.common(theirs.Result)
	// The two may be equal only with their first arguments swapped, so that each promise is about the other value.
	maySwap := alike && keep.Call.Intrinsic.IsCommutative() && (keep.Operand(1) != gone.Operand(1) || keep.Operand(2) != gone.Operand(2))
	for i, set := range ours.Params {
		set = set.common(theirs.Param(i))
		if maySwap && i < 2 {
			set = set.common(theirs.Param(1 - i))
		}
		ours = ours.WithParam(i, set)
	}
	if ours.Equal(&keep.Call.Site.Attrs) {
		return
	}
	// Only what the call itself promises may change here: MemorySSA must not see another kind of access.
	c := keep.Call
	for i, set := range ours.Params {
		lost := c.Site.Attrs.Params[i].Summary().Set &^ set.Summary().Set
		keep.ops[i+1].attrs &^= uint16(lost &^ (AttrNoUndef | AttrDereferenceable)) // the callee may still demand those
	}
	if ours.Result != c.Site.Attrs.Result {
		c.Result = Attrs{Set: c.Result.Set &^ (c.Site.Attrs.Result.Summary().Set &^ ours.Result.Summary().Set)}
	}
	c.Site.Attrs = ours
	f.altered(keep)
}

// DropValueClaims removes the attachments that make a load poison when its value is not as claimed.
func (f *Func) DropValueClaims(load *Value) {
	if !load.Has(MDNoUndef) {
		f.DropAttachments(load, MDRange, MDNonNull, MDAlign, MDInexact)
	}
}

// Speculate takes from an instruction what would be undefined behaviour, or false, if it ran where it did not run before.
// It leaves the flags, which only make poison.
func (f *Func) Speculate(v *Value) {
	f.SetAttachments(v, v.Attachments.Only(MDRange, MDNonNull, MDAlign, MDInexact, MDProf))
	f.ForgetLine(v)
}
