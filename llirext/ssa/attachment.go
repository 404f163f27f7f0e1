package ssa

import "slices"

// MDKind is the kind of a metadata attachment.
type MDKind uint8

// The attachments that llopt tells apart.
const (
	MDOther MDKind = iota
	MDDebug
	MDTBAA
	MDScope
	MDNoAlias
	MDInvariant
	MDInvariantGroup
	MDNoUndef
	MDRange
	MDNonNull
	MDAlign
	// MDDereferenceable is !dereferenceable or !dereferenceable_or_null.
	MDDereferenceable
	MDProf
	MDLoop
	// MDInexact is an attachment that may change a result: !fpmath, !nofpclass or !callees.
	MDInexact
	MDCaptures
	MDAssignID
	MDTBAAStruct
	MDAccessGroup
)

var mdKinds = map[string]MDKind{
	"dbg": MDDebug, "tbaa": MDTBAA, "alias.scope": MDScope, "noalias": MDNoAlias, "invariant.load": MDInvariant,
	"invariant.group": MDInvariantGroup, "noundef": MDNoUndef, "range": MDRange, "nonnull": MDNonNull, "align": MDAlign,
	"dereferenceable": MDDereferenceable, "dereferenceable_or_null": MDDereferenceable, "prof": MDProf, "llvm.loop": MDLoop,
	"fpmath": MDInexact, "nofpclass": MDInexact, "callees": MDInexact, "captures": MDCaptures, "DIAssignID": MDAssignID,
	"tbaa.struct": MDTBAAStruct, "llvm.access.group": MDAccessGroup,
}

// Attachment is one "!name !node".
type Attachment struct {
	Kind MDKind
	// Name has no "!".
	Name string
	Node *Metadata
}

// NewAttachment returns the attachment of a name, without its "!".
func NewAttachment(name string, node *Metadata) Attachment {
	return Attachment{mdKinds[name], name, node}
}

// Attachments is the attachments of a global, or those of an instruction apart from its debug location.
// It never changes, so instructions share it, and nil is the empty list.
type Attachments struct {
	kinds uint32
	list  []Attachment
}

// NewAttachments returns a list of attachments, and takes the slice over.
func NewAttachments(list ...Attachment) *Attachments {
	if len(list) == 0 {
		return nil
	}
	as := &Attachments{list: list}
	for _, a := range list {
		as.kinds |= 1 << a.Kind
	}
	return as
}

// List returns the attachments. The caller must not change them.
func (as *Attachments) List() []Attachment {
	if as == nil {
		return nil
	}
	return as.list
}

// Find returns the node of the first attachment of a kind, or nil.
func (as *Attachments) Find(kind MDKind) *Metadata {
	for _, a := range as.List() {
		if a.Kind == kind {
			return a.Node
		}
	}
	return nil
}

// With returns the list with an attachment added, in place of any of its name.
func (as *Attachments) With(added Attachment) *Attachments {
	list := slices.Clone(as.List())
	if i := slices.IndexFunc(list, func(a Attachment) bool { return a.Name == added.Name }); i >= 0 {
		list[i] = added
	} else {
		list = append(list, added)
	}
	return NewAttachments(list...)
}

// Without returns the list without the attachments for which drop holds. That is the list itself if there are none.
func (as *Attachments) Without(drop func(Attachment) bool) *Attachments {
	if !slices.ContainsFunc(as.List(), drop) {
		return as
	}
	return NewAttachments(slices.DeleteFunc(slices.Clone(as.list), drop)...)
}

// Only returns the attachments of some kinds.
func (as *Attachments) Only(kinds ...MDKind) *Attachments {
	return as.Without(func(a Attachment) bool { return !slices.Contains(kinds, a.Kind) })
}

// Has reports whether the instruction has an attachment of a kind.
func (v *Value) Has(kind MDKind) bool {
	if kind == MDDebug {
		return v.Loc != nil
	}
	return v.Attachments != nil && v.Attachments.kinds&(1<<kind) != 0
}

// Attachment returns the node that an instruction has attached, or nil.
func (f *Func) Attachment(v *Value, kind MDKind) *Node {
	switch {
	case !v.Has(kind):
		return nil
	case kind == MDDebug:
		return f.Module.Node(v.Loc)
	}
	return f.Module.Node(v.Attachments.Find(kind))
}

// SetAttachments gives an instruction other attachments.
func (f *Func) SetAttachments(v *Value, as *Attachments) {
	if v.Attachments != as {
		v.Attachments = as
		f.altered(v)
	}
}

// DropAttachments removes an instruction's attachments of some kinds.
func (f *Func) DropAttachments(v *Value, kinds ...MDKind) {
	f.SetAttachments(v, v.Attachments.Without(func(a Attachment) bool { return slices.Contains(kinds, a.Kind) }))
}

// SetLoc gives an instruction another debug location, or none.
func (f *Func) SetLoc(v *Value, loc *Metadata) {
	if v.Loc != loc {
		v.Loc = loc
		v.state |= altered
		f.Edits.All++
	}
}

// ForgetLine takes away an instruction's source line, for when it no longer belongs to one.
// The verifier demands a location on calls, so a call gets line 0 of its function.
func (f *Func) ForgetLine(v *Value) {
	switch {
	case v.Loc == nil:
	case v.Call == nil:
		f.SetLoc(v, nil)
	default:
		f.SetLoc(v, f.NoLine())
	}
}

// NoLine returns the location of code that belongs to no line of f, or nil if f has no debug info.
func (f *Func) NoLine() *Metadata {
	if scope := f.Subprogram(); f.noLine == nil && scope != nil {
		f.noLine = NewMetadata(&Node{Kind: "DILocation", Operands: []NodeOperand{{Field: "line", Text: "0"}, {Field: "scope", Ref: scope}}})
	}
	return f.noLine
}

// LoopHints returns the !llvm.loop of a terminator, or nil.
func (v *Value) LoopHints() *Metadata { return v.Attachments.Find(MDLoop) }

// SetLoopHints attaches !llvm.loop to a terminator that closes a loop. It does nothing for nil.
func (f *Func) SetLoopHints(term *Value, hints *Metadata) {
	if hints != nil {
		f.SetAttachments(term, term.Attachments.With(NewAttachment("llvm.loop", hints)))
	}
}

// MoveLoopHints passes !llvm.loop on to another terminator, for when that closes the loop instead.
func (f *Func) MoveLoopHints(from, to *Value) {
	f.SetLoopHints(to, from.LoopHints())
	f.DropAttachments(from, MDLoop)
}

// Weights returns the branch weights of a terminator, one for each edge, or of a select. It returns nil if there are none.
func (f *Func) Weights(v *Value) []uint64 {
	var weights []uint64
	node := f.Attachment(v, MDProf)
	if node.Text(0) != "branch_weights" {
		return nil
	}
	for i := 1; i < node.Len(); i++ {
		if w, ok := node.Int(i); ok {
			weights = append(weights, uint64(uint32(w)))
		}
	}
	ways := len(v.Block.Succs)
	if v.Op == OpSelect {
		ways = 2
	}
	if len(weights) != ways {
		return nil
	}
	return weights
}

// SetWeights attaches branch weights to a terminator or a select, scaled to fit 32 bits.
func (f *Func) SetWeights(v *Value, weights []uint64) {
	scale := slices.Max(weights)>>32 + 1
	operands := []NodeOperand{{Text: `!"branch_weights"`}}
	for _, w := range weights {
		operands = append(operands, NodeOperand{Const: NewNumber(f.Module.Types.I32, w/scale)})
	}
	f.SetAttachments(v, v.Attachments.With(NewAttachment("prof", NewMetadata(&Node{Operands: operands}))))
}
