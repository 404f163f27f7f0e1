package llirext

import (
	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/internal/downgrade"
)

// ParseLLIR turns the text of LLVM 14 to 23 into a module of llir's, read by llir's own parser.
// Pointers are typed, and promises that LLVM 14 cannot spell are dropped. What else cannot be said
// is an [*Error] with its line. docs/downgrade.md has the rules.
func ParseLLIR(name string, src []byte) (*ir.Module, error) { return downgrade.Parse(name, src) }
