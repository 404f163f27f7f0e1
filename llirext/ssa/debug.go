package ssa

import (
	"slices"
	"strconv"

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
			if n.Kind != "declare" || !n.isUsual() {
				continue
			}
			if slot := n.value[0].Current().Value; slot != nil {
				variables = append(variables, &DebugVariable{slot, n, n.expression})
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
	if g := m.Lookup(token.Name{Text: name}); g != nil {
		return len(g.Type.Fields) == usualArgs // an old form has an offset too
	}
	return f.MayDeclare && m.Declare(name, m.Types.Function(m.Types.Void, slices.Repeat([]*Type{m.Types.Metadata}, usualArgs), false)) != nil
}

// Describe records that a variable has a value from just before an instruction on.
func (f *Func) Describe(variable *DebugVariable, value, before *Value) {
	f.record("value", variable, value, before)
}

// Declare records that a variable lives at an address, and returns it as it is declared there.
func (f *Func) Declare(variable *DebugVariable, slot, before *Value) *DebugVariable {
	return &DebugVariable{slot, f.record("declare", variable, slot, before), variable.expression}
}

func (f *Func) record(kind string, variable *DebugVariable, value, before *Value) *Note {
	n := f.copyNote(variable.declaration)
	n.Kind, n.Span, n.Open, n.dropped = kind, token.Span{}, false, false
	n.value[0], n.expression = WeakUse{Value: value}, variable.expression
	f.addNote(n, before)
	return n
}

// DropDeclaration deletes a variable's declaration, for when its slot is split.
func (f *Func) DropDeclaration(variable *DebugVariable) { f.DropNote(variable.declaration) }

// Fragment returns the part of a variable that some bytes of its slot hold, to be declared in a slot of their own.
// It returns nil if they hold none of it, or if debug info cannot say which.
func (f *Func) Fragment(variable *DebugVariable, offset, size int64) *DebugVariable {
	e := f.Module.Node(variable.expression)
	if e == nil {
		return nil
	}
	if e.Len() == 1 && e.Operand(0).Text == "DW_OP_deref" { // the slot holds its address
		if offset != 0 || size != f.Module.Types.Pointer(f.Module.Types.I8, 0).Size {
			return nil
		}
		return variable
	}
	whole := f.variableBits(variable)
	first, bits, next := int64(0), whole, 0
	if e.Operand(next).Text == "DW_OP_plus_uconst" {
		offset -= debugNumber(e.Operand(next + 1))
		next += 2
	}
	if e.Operand(next).Text == "DW_OP_LLVM_fragment" {
		first, bits = debugNumber(e.Operand(next+1)), debugNumber(e.Operand(next+2))
		next += 3
	}
	held := min(8*size, bits-8*offset)
	if next != e.Len() || offset < 0 || held <= 0 || held < 8*size && f.Module.Layout.BigEndian {
		return nil
	}
	part := &Node{Kind: "DIExpression"}
	if held != whole { // LLVM rejects a fragment that is all of its variable
		part.Operands = []NodeOperand{
			{Text: "DW_OP_LLVM_fragment"}, {Text: strconv.FormatInt(first+8*offset, 10)}, {Text: strconv.FormatInt(held, 10)},
		}
	}
	return &DebugVariable{variable.Slot, variable.declaration, NewMetadata(part)}
}

// variableBits returns the size of a variable's type, or 0 if it has none.
func (f *Func) variableBits(variable *DebugVariable) int64 {
	const mostTypedefs = 64
	t := f.Module.Node(variable.declaration.variable).Field("type").Ref
	for i := 0; t != nil && i < mostTypedefs; i++ {
		node := f.Module.Node(t)
		if bits := debugNumber(node.Field("size")); bits > 0 || node == nil || node.Kind != "DIDerivedType" {
			return bits
		}
		t = node.Field("baseType").Ref
	}
	return 0
}

func debugNumber(operand NodeOperand) int64 {
	n, _ := strconv.ParseUint(operand.Text, 10, 56) // what is no number is 0
	return int64(n)
}
