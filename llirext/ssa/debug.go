package ssa

import (
	"slices"

	"github.com/llopt/llopt/llirext/token"
)

// DebugVariable is a source variable, or a part of one, that debug info places in memory.
type DebugVariable struct {
	// Slot is the address that the declaration names.
	Slot *Value

	declaration *Note
	expression  *Metadata
}

// HideFromDebugInfo makes the debug records that name v say that its value is not known,
// for when v no longer runs on every path to them.
func (f *Func) HideFromDebugInfo(v *Value) { v.state |= hidden }

// DebugVariables returns the variables that are declared to live in memory.
func (f *Func) DebugVariables() (variables []*DebugVariable) {
	if !f.hasRecords {
		return nil
	}
	for v := range f.Instructions() {
		for n := range v.Notes() {
			if n.Kind != "declare" || len(n.Args) != 3 || len(n.Args[0].Values) != 1 || n.Args[0].IsList {
				continue
			}
			if slot := n.Args[0].Values[0].Current().Value; slot != nil {
				variables = append(variables, &DebugVariable{slot, n, n.Args[2].Node})
			}
		}
	}
	return variables
}

// Undeclare deletes a variable's declaration, for when its slot is promoted. It reports
// whether [Func.Describe] can follow the variable instead. If not, a debugger shows it as optimized out.
func (f *Func) Undeclare(variable *DebugVariable) bool {
	f.DropNote(variable.declaration)
	if variable.declaration.Site != nil && !f.declareDebugValue() {
		return false
	}
	// An expression that computes on the address means something else when applied to a value.
	e := f.Module.Node(variable.expression)
	first := e.Operand(0).Text
	return e != nil && (e.Len() == 0 || first == "DW_OP_LLVM_fragment" || first == "DW_OP_deref" && e.Len() == 1)
}

// declareDebugValue reports whether llvm.dbg.value is declared, as LLVM 14 demands, after adding it if that is allowed.
func (f *Func) declareDebugValue() bool {
	const name = "llvm.dbg.value"
	m := f.Module
	if m.Lookup(token.Name{Text: name}) != nil {
		return true
	}
	return f.MayDeclare && m.Declare(name, m.Types.Function(m.Types.Void, slices.Repeat([]*Type{m.Types.Metadata}, 3), false)) != nil
}

// Describe records that a variable has a value from just before an instruction on.
func (f *Func) Describe(variable *DebugVariable, value, before *Value) {
	f.record("value", variable, value, before)
}

// Declare records that a variable lives at an address.
func (f *Func) Declare(variable *DebugVariable, slot, before *Value) {
	f.record("declare", variable, slot, before)
}

func (f *Func) record(kind string, variable *DebugVariable, value, before *Value) {
	n := f.copyNote(variable.declaration)
	n.Kind, n.Span, n.Open, n.dropped = kind, token.Span{}, false, false
	n.Args[0].Values[0], n.Args[2].Node = WeakUse{Value: value}, variable.expression
	f.addNote(n, before)
}
