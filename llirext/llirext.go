package llirext

import (
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
	"github.com/llopt/llopt/llirext/token"
)

// The types that a query needs.
type (
	// Module is the index of a .ll file. It is safe for concurrent use.
	Module = text.Module
	// Reader reads the functions of a module. It and they belong to one goroutine.
	Reader = text.Reader
	// Global is a function, a global variable or an alias.
	Global = ssa.Global
	// Func is a function that has been read.
	Func = ssa.Func
	// Block is a basic block.
	Block = ssa.Block
	// Value is an instruction, a parameter, a constant or a label.
	Value = ssa.Value
	// Error is a fault in the input, with its file, line and column.
	Error = token.Error
)

// Parse indexes a module, which then shares src's memory. An error is an [*Error]. See [text.Parse].
func Parse(name string, src []byte) (*Module, error) { return text.Parse(name, src) }
