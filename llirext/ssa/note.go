package ssa

import (
	"iter"
	"slices"

	"github.com/llopt/llopt/llirext/token"
)

// Note is what lies between instructions and no pass sees: comments, a debug record or a call to
// llvm.dbg.*. That is why debug info cannot change what is optimized. A note keeps its place when
// the instruction after it is deleted or moved.
type Note struct {
	// Span is its text, with the white space before it. It is empty if a pass made or changed the note.
	Span token.Span
	// Open is set if the text ends inside a line comment.
	Open    bool
	dropped bool
	// Kind is value, declare, assign, label and so on for debug info, and empty for comments.
	Kind string
	// Site is set if it is written as a call.
	Site *CallSite
	Loc  *Metadata

	next *Note

	// Most records have one value, a variable and an expression, and those take little room. Any other has args.
	value                [1]WeakUse
	variable, expression *Metadata
	args                 []MetadataArg
}

// usualArgs counts the operands of a record that has a value, a variable and an expression.
const usualArgs = 3

func (n *Note) isUsual() bool { return n.variable != nil }

// NumArgs counts a debug record's operands, apart from its location.
func (n *Note) NumArgs() int {
	if n.isUsual() {
		return usualArgs
	}
	return len(n.args)
}

// Arg returns operand i of a debug record. Its Values are the note's own.
func (n *Note) Arg(i int) MetadataArg {
	switch {
	case !n.isUsual():
		return n.args[i]
	case i == 0:
		return MetadataArg{Values: n.value[:]}
	case i == 1:
		return MetadataArg{Node: n.variable}
	}
	return MetadataArg{Node: n.expression}
}

// Args returns a new slice of a debug record's operands.
func (n *Note) Args() []MetadataArg {
	args := make([]MetadataArg, n.NumArgs())
	for i := range args {
		args[i] = n.Arg(i)
	}
	return args
}

// Values yields the values that a debug record names, which the caller may change.
func (n *Note) Values() iter.Seq[*WeakUse] {
	return func(yield func(*WeakUse) bool) {
		if n.isUsual() {
			yield(&n.value[0])
			return
		}
		for _, arg := range n.args {
			for i := range arg.Values {
				if !yield(&arg.Values[i]) {
					return
				}
			}
		}
	}
}

// SetArgs gives a debug record a copy of some operands. That does not count as an edit.
func (f *Func) SetArgs(n *Note, args []MetadataArg) {
	isValue := func(a MetadataArg) bool { return len(a.Values) == 1 && !a.IsList && !a.IsPlain }
	if len(args) == usualArgs && isValue(args[0]) && args[1].Node != nil && args[2].Node != nil {
		n.value[0], n.variable, n.expression, n.args = args[0].Values[0], args[1].Node, args[2].Node, nil
		return
	}
	n.variable, n.expression, n.args = nil, nil, f.mem.noteArgs.Copy(args)
	for i := range n.args {
		n.args[i].Values = f.mem.weakUses.Copy(args[i].Values)
	}
}

// MetadataArg is an operand of a debug record, or an argument of type metadata.
type MetadataArg struct {
	// Node is set if it is a node, and String, with its ! and quotes, if it is a string.
	Node   *Metadata
	String string
	// Values is otherwise the one value that it wraps, or those of a !DIArgList if IsList is set.
	Values []WeakUse
	IsList bool
	// IsPlain marks an argument of an old llvm.dbg.* call that is not metadata at all.
	IsPlain bool
}

func (a *MetadataArg) isLocal() bool {
	for _, w := range a.Values {
		if w.Const == nil {
			return true
		}
	}
	return false
}

// WeakUse is a constant or a value that metadata names. It follows a replacement and keeps nothing alive.
type WeakUse struct {
	// One of Value and Const is set. A constant takes no [Value], since that would change the IDs that passes see.
	Value *Value
	Const *Const
	// Span is where it is written. It is empty if that text is out of date.
	Span token.Span
}

// Current returns what the use should now name: the replacement of its value, or poison if that was deleted without one.
func (w WeakUse) Current() WeakUse {
	v := w.Value
	if v == nil {
		return w
	}
	for v.IsInstruction() && v.Block == nil || v.state&(hidden|dropped) != 0 {
		if v.forward == nil || v.state&hidden != 0 {
			return WeakUse{Const: v.Type.Poison()}
		}
		if next := v.forward; next.Block == nil && next.forward != nil && next.state&hidden == 0 { // keep the chains short
			v.forward = next.forward
		}
		v = v.forward
	}
	switch {
	case v.Const != nil:
		return WeakUse{Const: v.Const}
	case v != w.Value:
		return WeakUse{Value: v}
	}
	return w
}

// noteList is a ring, held by its last note.
type noteList struct{ last *Note }

func (l *noteList) push(n *Note) {
	n.next = n
	front := *l
	l.last = n
	l.prepend(&front)
}

// prepend moves the notes of another list to the front of l.
func (l *noteList) prepend(front *noteList) {
	switch {
	case front.last == nil:
	case l.last == nil:
		l.last = front.last
	default:
		l.last.next, front.last.next = front.last.next, l.last.next
	}
	front.last = nil
}

// Notes yields the notes before an instruction or a label.
func (v *Value) Notes() iter.Seq[*Note] {
	return func(yield func(*Note) bool) {
		for n := v.notes.last; n != nil; {
			n = n.next
			if !n.dropped && !yield(n) || n == v.notes.last {
				return
			}
		}
	}
}

// HasNotes reports whether any note may come before an instruction or a label.
func (v *Value) HasNotes() bool { return v.notes.last != nil }

// HasDebugRecords reports whether any of the function's notes may be debug info.
func (f *Func) HasDebugRecords() bool { return f.hasRecords }

// copyNote returns a deep copy of a note, in f's memory and in no list.
func (f *Func) copyNote(of *Note) *Note {
	n := f.mem.notes.New()
	*n = *of
	if len(of.args) > 0 {
		f.SetArgs(n, of.args)
	}
	f.hasRecords = f.hasRecords || n.Kind != ""
	return n
}

// lastRecords shortens a run of notes with no instruction among them, for a copy: of the values given to
// one variable only the last is ever seen. Records cost nothing in a pass's budget, so without
// this, nested unrolling or inlining of code that folds away would multiply them without end.
func lastRecords(run []*Note) []*Note {
	const (
		short   = 4    // a run that is not worth a map
		longest = 1024 // of what is left, the earlier records go
	)
	if len(run) <= short {
		return run
	}
	type place struct{ variable, expression, loc *Metadata }
	seen, first := map[place]bool{}, len(run)
	for _, n := range slices.Backward(run) {
		if n.Kind == "value" && n.NumArgs() == usualArgs {
			at := place{n.Arg(1).Node, n.Arg(2).Node, n.Loc}
			if seen[at] {
				continue
			}
			seen[at] = true
		}
		first--
		run[first] = n
	}
	return run[max(first, len(run)-longest):]
}

// DropNote deletes a note.
func (f *Func) DropNote(n *Note) {
	n.dropped = true
	f.Edits.All++
}

// addNote puts a note just before an instruction, or after it if that must be first in its block.
func (f *Func) addNote(n *Note, before *Value) {
	if before.Op == OpPhi {
		before = before.Block.FirstNonPhi()
	}
	if before.Op.IsPad() {
		before = before.next
	}
	if before != nil {
		before.notes.push(n)
		f.Edits.All++
	}
}

// UseDebugRecords has each call of llvm.dbg.* written as a debug record. One in a form that no record has is dropped.
func (f *Func) UseDebugRecords() {
	operands := map[string]int{"value": 3, "declare": 3, "assign": 6, "label": 1}
	for v := range f.Instructions() {
		for n := range v.Notes() {
			if n.Site == nil {
				continue
			}
			n.Site, n.Span, n.Open = nil, token.Span{}, false
			n.dropped = n.NumArgs() != operands[n.Kind] || n.Loc == nil
			f.Edits.All++
		}
	}
}
