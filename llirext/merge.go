package llirext

import (
	"slices"
	"strings"
)

// valueClaims are the attachments that make a result poison when they are false.
const valueClaims = 1<<MDRange | 1<<MDNonNull | 1<<MDAlign

// CanMerge reports whether one of two calls with the same operands may stand for the other.
// They may differ only in attributes that can be dropped. Other instructions always may.
func (f *Func) CanMerge(a, b *Value) bool {
	if a.Call == nil {
		return true
	}
	if a.Elem != b.Elem {
		return false
	}
	rigid := func(v *Value) (texts []string) {
		for _, site := range f.attrSites(v) {
			if !site.promise {
				texts = append(texts, f.siteKey(site))
			}
		}
		return texts
	}
	// What a group of function attributes promises stays true where a call stands, so only a move must compare them.
	return slices.Equal(rigid(a), rigid(b))
}

// CanMergeMoved is [Func.CanMerge] for when the call that stays is also moved.
func (f *Func) CanMergeMoved(a, b *Value) bool {
	if a.Call == nil {
		return a.Ordering == b.Ordering
	}
	groups := func(v *Value) (texts []string) {
		for _, site := range f.allAttrSites(v) {
			if site.place == onCall {
				texts = append(texts, f.siteKey(site))
			}
		}
		return append(texts, f.tailMarker(v))
	}
	return f.CanMerge(a, b) && slices.Equal(groups(a), groups(b))
}

func (f *Func) tailMarker(call *Value) string {
	return f.Module.src[call.body.start:run(f.Module.src, int(call.body.start), classWord)]
}

func (f *Func) siteKey(site attrSite) string {
	return string(rune(site.place-onCall)) + f.Module.src[site.start:site.end]
}

// allAttrSites reads a call's text again, to list the attributes that it still has.
func (f *Func) allAttrSites(call *Value) []attrSite {
	var sites []attrSite
	p := &f.r.parser
	p.attrLog = &sites
	defer func() { p.attrLog = nil }()
	var ignored Attrs
	p.seek(call.flagsAt.end)
	p.convention()
	p.attributes(&ignored, onResult)
	p.seek(call.ops[0].end)
	for i := 1; i <= int(call.Call.NumArgs); i++ {
		p.next() // the ( or the comma
		p.typ()
		from := len(sites)
		var attrs Attrs
		if p.attributes(&attrs, i); attrs.Has(ByVal) { // then even the alignment is part of the ABI
			for j := from; j < len(sites); j++ {
				sites[j].promise = false
			}
		}
		p.seek(call.ops[i].end)
	}
	for !p.accept(')') {
		p.next()
	}
	p.attributes(&ignored, onCall)
	return slices.DeleteFunc(sites, func(site attrSite) bool { return slices.Contains(call.Call.cuts, site.span) })
}

// attrSites lists the attributes of a call's result and arguments.
func (f *Func) attrSites(call *Value) []attrSite {
	return slices.DeleteFunc(f.allAttrSites(call), func(site attrSite) bool { return site.place == onCall })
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
	// With !noundef a false claim is undefined behaviour, so where keep stands they are all true.
	proven := !moved && keep.Has(MDNoUndef)
	for i := range keep.attached {
		a := &keep.attached[i]
		if a.dropped || (alike || a.kind == MDDebug) && f.sameAttachment(a, gone) {
			continue
		}
		switch {
		case a.kind == MDDebug:
			if moved {
				f.ForgetLine(keep)
			}
		case moved, valueClaims&(1<<a.kind) != 0 && !proven, a.kind == MDOther && f.isInexact(a):
			f.dropAttachment(keep, a)
		}
	}
}

// isInexact reports whether an attachment that llopt has no kind for may change the result.
func (f *Func) isInexact(a *attachment) bool {
	text := f.Module.src[a.start:a.nodeAt]
	return strings.Contains(text, "!fpmath") || strings.Contains(text, "!nofpclass") || strings.Contains(text, "!callees")
}

func (f *Func) attachmentText(a *attachment) string {
	return strings.TrimLeft(f.Module.src[a.start:a.end], ", \t") + a.made
}

func (f *Func) sameAttachment(a *attachment, other *Value) bool {
	for i := range other.attached {
		if b := &other.attached[i]; b.kind == a.kind && !b.dropped && f.attachmentText(a) == f.attachmentText(b) {
			return true
		}
	}
	return false
}

func (f *Func) mergeAttributes(keep, gone *Value, alike bool) {
	var theirs []string
	if alike {
		for _, site := range f.attrSites(gone) {
			theirs = append(theirs, f.siteKey(site))
		}
	}
	c := keep.Call
	for _, site := range f.attrSites(keep) {
		if !site.promise || slices.Contains(theirs, f.siteKey(site)) {
			continue
		}
		c.cuts = append(c.cuts, site.span)
		f.Edits.All++
		// The callee may make the same promise; forgetting that too is merely cautious.
		if site.place == onResult {
			c.Result = Attrs{Set: c.Result.Set &^ site.attrs.Set}
		} else if keep.ops[site.place].Attrs()&ByVal == 0 {
			keep.ops[site.place].attrs &^= uint16(site.attrs.Set &^ NoUndef)
		}
	}
}

func (f *Func) dropAttachment(v *Value, a *attachment) {
	if a.dropped = true; v.attachment(a.kind) == nil {
		v.mdKinds &^= 1 << a.kind
	}
	f.Edits.All++
}

// DropAttachments removes an instruction's attachments of some kinds.
func (f *Func) DropAttachments(v *Value, kinds ...MDKind) {
	for i := range v.attached {
		if a := &v.attached[i]; !a.dropped && slices.Contains(kinds, a.kind) {
			f.dropAttachment(v, a)
		}
	}
}

// DropValueClaims removes the attachments that make a load poison when its value is not as claimed.
func (f *Func) DropValueClaims(load *Value) {
	if load.Has(MDNoUndef) {
		return
	}
	for i := range load.attached {
		if a := &load.attached[i]; !a.dropped && (valueClaims&(1<<a.kind) != 0 || a.kind == MDOther && f.isInexact(a)) {
			f.dropAttachment(load, a)
		}
	}
}

// ForgetLine takes away an instruction's source line, for when it no longer belongs to one.
// The verifier demands a location on calls, so a call gets line 0 of its function.
func (f *Func) ForgetLine(v *Value) {
	switch a := v.attachment(MDDebug); {
	case a == nil:
	case v.Call == nil || f.scope == "":
		f.dropAttachment(v, a)
	default:
		a.made = "!DILocation(line: 0, scope: " + f.scope + ")"
		f.Edits.All++
	}
}
