package graft

import (
	"fmt"
	"strings"

	"github.com/llir/llvm/ir"
)

// named is a global, a parameter, a block, or an instruction that may have a result.
type named interface {
	Ident() string
	Name() string
	SetName(name string)
	IsUnnamed() bool
	ID() int64
	SetID(id int64)
}

// globals returns the variables, aliases, ifuncs and functions of m.
func globals(m *ir.Module) []named {
	var all []named
	all = appendNamed(all, m.Globals)
	all = appendNamed(all, m.Aliases)
	all = appendNamed(all, m.IFuncs)
	return appendNamed(all, m.Funcs)
}

func appendNamed[T named](all []named, more []T) []named {
	for _, v := range more {
		all = append(all, v)
	}
	return all
}

// locals returns the parameters, blocks and instructions of f.
func locals(f *ir.Func) []named {
	all := appendNamed(appendNamed(nil, f.Params), f.Blocks)
	for _, b := range f.Blocks {
		for _, inst := range b.Insts {
			if v, ok := inst.(named); ok {
				all = append(all, v)
			}
		}
		if v, ok := b.Term.(named); ok {
			all = append(all, v)
		}
	}
	return all
}

// values returns the globals and locals of m.
func values(m *ir.Module) []named {
	all := globals(m)
	for _, f := range m.Funcs {
		all = append(all, locals(f)...)
	}
	return all
}

// lentPrefix starts the names that unnamed values have while they are text. A number would not
// do to find one again, since it changes when an earlier value is deleted.
const lentPrefix = "llopt.unnamed."

func hasLentName(v named) bool { return strings.Contains(v.Name(), lentPrefix) }

// lendNames names each unnamed value after its number.
func lendNames(values []named) {
	for _, v := range values {
		if v.IsUnnamed() {
			v.SetName(fmt.Sprint(lentPrefix, v.ID()))
		}
	}
}

// withoutLentNames spells the values in a message by their numbers, as llir does.
func withoutLentNames(message string) string { return strings.ReplaceAll(message, lentPrefix, "") }
