// Package llvmtest lets tests use LLVM's own programs as an oracle.
//
// A test that asks for a program that is not installed is skipped, so that the suite
// runs anywhere. When the environment has CI=true it fails instead, so that no check
// goes missing unnoticed.
package llvmtest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Tool returns the path of a program such as "opt-22".
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Missing ends a test that cannot run without something that is not installed.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed, and CI must run every test", what)
	}
	t.Skipf("%s is not installed", what)
}

// SkipIfShort skips a test that keeps LLVM busy for seconds, under go test -short.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("LLVM takes too long for -short")
	}
}

// Exec runs the program at path with input on its standard input, and returns what it
// printed, even if it failed. The error holds the program's standard error. Unlike the
// helpers that take a test, it may be called from any goroutine.
func Exec(ctx context.Context, path, input string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s %s: %w\n%s", filepath.Base(path), strings.Join(args, " "), err, &stderr)
	}
	return stdout.String(), nil
}

// JIT is [Exec] for lli, with nothing optimized. lli's default engine ignores -O0: it takes
// four times as long, and may move a division above a call that does not return.
func JIT(ctx context.Context, lli, module string, args ...string) (string, error) {
	return Exec(ctx, lli, module, append([]string{"-O0", "-jit-kind=mcjit"}, args...)...)
}

// Run pipes input through the named program and returns what it printed. The test
// ends if the program fails.
func Run(t testing.TB, name, input string, args ...string) string {
	t.Helper()
	out, err := Exec(t.Context(), Tool(t, name), input, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// Check returns the objection of the named release of opt, such as "opt-14", to a
// module, or nil if it accepts it.
func Check(t testing.TB, opt, module string) error {
	t.Helper()
	_, err := Exec(t.Context(), Tool(t, opt), module, "-passes=verify", "-disable-output")
	return err
}

// Verify fails the test unless LLVM 22 accepts the module.
func Verify(t testing.TB, module string) {
	t.Helper()
	if err := Check(t, "opt-22", module); err != nil {
		t.Error(err)
	}
}

// Verify14 fails the test unless LLVM 14 accepts the module, which has typed pointers.
func Verify14(t testing.TB, module string) {
	t.Helper()
	if err := Check(t, "opt-14", module); err != nil {
		t.Error(err)
	}
}
