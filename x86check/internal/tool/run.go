// Package tool finds LLVM's programs and runs them.
//
// Text goes in and out through pipes, so they leave no temporary file behind.
package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Program is an executable, and the time that one run of it may take.
type Program struct {
	Path    string
	Timeout time.Duration
	// Env is added to its environment.
	Env []string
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
	more := len(lines) - maxErrorLines
	if more > 0 {
		lines = append(lines[:maxErrorLines], fmt.Sprintf("(%d more lines)", more))
	}
	return strings.TrimSpace(fmt.Sprintf("%s failed (%s)\n%s", e.Program, e.Status, strings.Join(lines, "\n")))
}

// Said reports whether err is a program's failure that mentions one of some phrases.
func Said(err error, phrases ...string) bool {
	exit, ok := errors.AsType[*ExitError](err)
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(exit.Stderr, phrase) })
}

// Name returns the program's name without its folder.
func (p Program) Name() string { return filepath.Base(p.Path) }

// Run pipes input through the program, and returns its standard output. When ctx ends or the time is up,
// it kills the program and waits for it. A failure of the program itself is an [*ExitError].
func (p Program) Run(ctx context.Context, input string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	err := p.Exec(ctx, args, func(cmd *exec.Cmd) {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	})
	if exit, ok := errors.AsType[*ExitError](err); ok {
		exit.Stderr = stderr.String()
	}
	if err != nil {
		return nil, err
	}
	return stdout.Bytes(), nil
}

// pipeGrace is how long a program's pipes may stay open after it has ended, as when a descendant outlives it.
const pipeGrace = 5 * time.Second

// Exec is [Program.Run] for a caller that connects the streams itself.
func (p Program) Exec(ctx context.Context, args []string, connect func(*exec.Cmd)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout,
		fmt.Errorf("%s was stopped after %v; --timeout allows it more", p.Name(), p.Timeout))
	defer cancel()

	cmd := exec.CommandContext(ctx, p.Path, args...)
	cmd.Env = append(cmd.Environ(), p.Env...)
	cmd.WaitDelay = pipeGrace
	killDescendantsToo(cmd)
	connect(cmd)

	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		_ = cmd.Cancel() // The program itself has succeeded, and this ends what it left behind.
		return nil
	}
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &ExitError{Program: p.Name(), Status: exit.String()}
	}
	return fmt.Errorf("cannot run %s: %w", p.Name(), err)
}
