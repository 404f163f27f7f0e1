// Package moduleflag names the parts of a member of !llvm.module.flags, which is !{i32 behaviour, !"name", value}.
package moduleflag

import "github.com/llopt/llopt/llirext/ssa"

// ListName is that of the named metadata that lists the flags.
const ListName = "llvm.module.flags"

// The operands of a flag, and how many there are.
const (
	BehaviourOperand = iota
	NameOperand
	ValueOperand
	NumOperands
)

// Behaviour says how the values that several modules give one flag are merged.
type Behaviour int64

// The behaviours, by the LangRef's names and numbers.
const (
	Error Behaviour = iota + 1
	Warning
	Require
	Override
	Append
	AppendUnique
	Max
	Min
)

// BehaviourOf returns what a flag states, which may not be valid.
func BehaviourOf(flag *ssa.Node) Behaviour {
	number, _ := flag.Int(BehaviourOperand)
	return Behaviour(number)
}

// IsValid reports whether b is one of the behaviours.
func (b Behaviour) IsValid() bool { return b >= Error && b <= Min }

// TakesNode reports whether the flag's value must be a node.
func (b Behaviour) TakesNode() bool { return b == Require || b == Append || b == AppendUnique }

// TakesInteger reports whether the flag's value must be an integer.
func (b Behaviour) TakesInteger() bool { return b == Max || b == Min }
