package llvmtest

import (
	"testing"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/ssa"
)

// Func reads the first function that a text defines. It needs no LLVM.
func Func(t testing.TB, text string) *ssa.Func {
	t.Helper()
	m, err := llirext.Parse("in.ll", []byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	f, err := m.NewReader(nil).Read(m.Funcs[0])
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return f
}
