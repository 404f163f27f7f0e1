// Package tool finds LLVM's programs and runs them.
//
// Text goes in and out through pipes, so there is no temporary file to leave behind.
package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Program is an executable, and the time that one run of it may take.
type Program struct {
	Path    string
	Timeout time.Duration
}

// Output is what a program printed.
type Output struct {
	Stdout []byte
	Stderr string
}

// ExitError reports a program that failed, in its own words.
type ExitError struct {
	Program, Status, Stderr string
}

// maxErrorLines keeps an error that a tool repeats for each function from filling the screen.
const maxErrorLines = 20

func (e *ExitError) Error() string {
	// What follows this request is a stack trace of LLVM itself.
	said, _, _ := strings.Cut(e.Stderr, "PLEASE submit a bug report")
	lines := strings.Split(strings.TrimSpace(said), "\n")
	if more := len(lines) - maxErrorLines; more > 0 {
		lines = append(lines[:maxErrorLines], fmt.Sprintf("(%d more lines)", more))
	}
	return strings.TrimSpace(fmt.Sprintf("%s failed (%s)\n%s", e.Program, e.Status, strings.Join(lines, "\n")))
}

// Said reports whether err is a program's failure that mentions some words.
func Said(err error, words string) bool {
	exit, ok := errors.AsType[*ExitError](err)
	return ok && strings.Contains(exit.Stderr, words)
}

// Name returns the program's name without its folder.
func (p Program) Name() string { return filepath.Base(p.Path) }

// Run pipes input through the program. When ctx ends or the time is up, it kills the program
// and waits for it. A failure of the program itself is an [*ExitError].
func (p Program) Run(ctx context.Context, input string, args ...string) (Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout,
		fmt.Errorf("%s was stopped after %v; --timeout allows it more", p.Name(), p.Timeout))
	defer cancel()

	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.Path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	cmd.WaitDelay = 5 * time.Second // A descendant that outlives it may hold the pipes open.
	killDescendantsToo(cmd)

	err := cmd.Run()
	if err == nil {
		return Output{stdout.Bytes(), stderr.String()}, nil
	}
	if ctx.Err() != nil {
		return Output{}, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return Output{}, &ExitError{p.Name(), exit.String(), stderr.String()}
	}
	return Output{}, fmt.Errorf("cannot run %s: %w", p.Name(), err)
}
