package irgen

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

// Runtime is the module that programs are linked with. To run one by hand:
//
//	lli-22 -O0 -jit-kind=mcjit -extra-module=programs.ll runtime.ll
//
//go:embed runtime.ll
var Runtime string

// runtimeDeclarations is what programs know of the runtime.
var runtimeDeclarations = func() string {
	var text strings.Builder
	for _, match := range regexp.MustCompile(`(?m)^define (\w+ @(\w+).*) \{`).FindAllStringSubmatch(Runtime, -1) {
		if match[2] != "main" {
			text.WriteString("declare " + match[1] + "\n")
		}
	}
	return text.String()
}()

// Machine runs modules made by [Programs], before or after they are optimized. It is
// safe for concurrent use.
type Machine struct {
	opt, lli, runtime string
}

// NewMachine returns a machine that lasts as long as the test.
func NewMachine(t testing.TB) *Machine {
	t.Helper()
	llvmtest.SkipIfShort(t)
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("generated programs are for x86-64 Linux")
	}
	m := &Machine{llvmtest.Tool(t, "opt-22"), llvmtest.Tool(t, "lli-22"), filepath.Join(t.TempDir(), "runtime.ll")}
	if err := os.WriteFile(m.runtime, []byte(layout+triple+Runtime), 0o666); err != nil {
		t.Fatal(err)
	}
	return m
}

// Passes of opt to run a module through. It is verified first in any case.
const (
	// Verify changes nothing.
	Verify = "verify"
	// Exploit lets LLVM act on flags, attributes and metadata, which exposes false ones.
	Exploit = "default<O2>"
)

// comdat matches what gives a function a section of its own, through which lli cannot unwind.
var comdat = regexp.MustCompile(`(?m)^(define .*) comdat\b(\(.*?\))?`)

// Run puts a module through passes of opt, and runs it. The output has a line for each
// program: its seed and its checksum.
func (m *Machine) Run(ctx context.Context, module, passes string) (string, error) {
	if passes == Exploit {
		// LLVM 22 sinks and deletes stores through a noalias parameter across a nounwind call, though it may longjmp.
		module = strings.ReplaceAll(module, " nounwind", ` "may-longjmp"`)
	}
	// With memset at hand, LLVM 22 merges stores into one across a call that throws.
	bitcode, err := llvmtest.Exec(ctx, m.opt, comdat.ReplaceAllString(module, "$1"), "-passes="+passes, "-disable-builtin=memset")
	if err != nil {
		return "", err
	}
	// A function of no bytes would hide the unwind table of the next.
	return llvmtest.JIT(ctx, m.lli, bitcode, "-trap-unreachable", "-extra-module=-", m.runtime)
}
