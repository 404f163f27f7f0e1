package llirext

import "strings"

// A note is a stretch of text between instructions that no pass sees: comments, a debug
// record or a call to llvm.dbg.*. That is why debug info cannot change what is optimized.
// A note keeps its place when the instruction after it is deleted or moved.
type note struct {
	span
	next    *note
	open    bool // it ends inside a line comment
	dropped bool
	// A note that a pass made says that variable now has value.
	variable *DebugVariable
	value    *Value
}

type notes struct{ first, last *note }

// concat returns the notes of a followed by those of b.
func concat(a, b notes) notes {
	if a.first == nil {
		return b
	}
	if b.first != nil {
		a.last.next, a.last = b.first, b.last
	}
	return a
}

// weakUse is a value named by metadata. It follows a replacement and keeps nothing alive.
type weakUse struct {
	span
	value *Value
}

// DebugVariable is a source variable that debug info places in a stack slot.
type DebugVariable struct {
	// Slot is the address that the declaration names.
	Slot *Value

	declaration *note
	weak        int
	rest        span // the declaration's text after the address
	isCall      bool
}

// addNote claims the text from the cursor to end.
func (r *Reader) addNote(end int32) *note {
	n := r.noteSlab.New()
	n.span, r.cursor = span{r.cursor, end}, end
	r.pending = concat(r.pending, notes{n, n})
	return n
}

// metadataOperand reads a node, a !DIArgList or a typed value.
func (r *Reader) metadataOperand() {
	switch {
	case r.kind == tokMeta && r.text() == "!DIArgList":
		r.descend()
		r.next()
		r.expect('(')
		r.list(')', r.metadataOperand)
		r.depth--
	case r.kind == tokMetaID || r.kind == tokMeta || r.kind == '!':
		r.skipNode(nil)
	default:
		if t := r.typ(); r.kind != tokLocal {
			r.constant(t)
			return
		}
		r.weak = append(r.weak, weakUse{span: r.span})
		r.next()
	}
}

func (r *Reader) debugRecord() {
	word := r.text()
	if !strings.HasPrefix(word, "#dbg_") {
		r.expected("an instruction")
	}
	r.next()
	r.debugNote(word == "#dbg_declare", false)
}

func (r *Reader) debugCall() {
	r.debugNote(r.take(tokGlobal, "") == "@llvm.dbg.declare", true)
}

// debugNote reads the operands, and whatever follows them, of a debug record or call.
func (r *Reader) debugNote(declares, isCall bool) {
	weak, rest := len(r.weak), int32(0)
	r.expect('(')
	r.list(')', func() {
		if isCall {
			r.expectWord("metadata")
		}
		if r.metadataOperand(); rest == 0 {
			rest = r.prevEnd
		}
	})
	if isCall {
		r.attributes(new(Attrs), onCall)
		if r.kind == '[' {
			r.failAt(r.start, "a call to llvm.dbg.* cannot have operand bundles")
		}
		r.attachmentList()
	}
	end := r.prevEnd
	n := r.addNote(r.trailingComment())
	if n.open = n.end != end; declares && len(r.weak) == weak+1 && r.weak[weak].end == rest {
		r.f.variables = append(r.f.variables, &DebugVariable{declaration: n, weak: weak, rest: span{rest, end}, isCall: isCall})
	}
}

func (r *Reader) resolveWeakUses() {
	for i := range r.weak {
		w := &r.weak[i]
		if w.value = r.local(nameOf(r.src[w.start+1 : w.end])); w.value == nil {
			r.failAt(w.start, "use of undefined value %s", r.src[w.start:w.end])
		}
	}
	for _, variable := range r.f.variables {
		variable.Slot = r.weak[variable.weak].value
	}
	r.f.weak = r.weak
}

// HideFromDebugInfo makes the debug records that name v say that its value is not known,
// for when v no longer runs on every path to them.
func (f *Func) HideFromDebugInfo(v *Value) { v.state |= hidden }

// DebugVariables returns the variables that are declared to live in memory.
func (f *Func) DebugVariables() []*DebugVariable { return f.variables }

// Undeclare deletes a variable's declaration, for when its slot is promoted. It reports
// whether [Func.Describe] can follow the variable instead. If not, a debugger shows it as optimized out.
func (f *Func) Undeclare(variable *DebugVariable) bool {
	variable.declaration.dropped = true
	f.Edits.All++
	if variable.isCall && f.Module.globals[name{text: "llvm.dbg.value"}] == nil {
		return false // LLVM 14 would need a declaration, and none may be added
	}
	// An expression that computes on the address means something else when applied to a value.
	_, expression, found := strings.Cut(f.Module.src[variable.rest.start:variable.rest.end], "!DIExpression(")
	return found && (strings.HasPrefix(expression, ")") || strings.HasPrefix(expression, "DW_OP_LLVM_fragment") ||
		strings.HasPrefix(expression, "DW_OP_deref)"))
}

// Describe records that a variable has a value from just before an instruction on.
func (f *Func) Describe(variable *DebugVariable, value, before *Value) {
	if before.Op.IsPad() {
		if before = before.next; before == nil {
			return
		}
	}
	n := f.r.noteSlab.New()
	n.variable, n.value = variable, value
	before.notes = concat(before.notes, notes{n, n})
	f.Edits.All++
}
