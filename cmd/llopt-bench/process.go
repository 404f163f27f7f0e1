package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

func command(ctx context.Context, argv ...string) *exec.Cmd {
	return exec.CommandContext(ctx, argv[0], argv[1:]...)
}

// finish runs a command to its end. An error has the command and what it complained of.
func finish(cmd *exec.Cmd) (stdout, stderr string, err error) {
	var out, complaints strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &complaints
	if err := cmd.Run(); err != nil {
		return "", "", fmt.Errorf("%s: %w\n%.1000s", cmd, err, complaints.String())
	}
	return out.String(), complaints.String(), nil
}

// finishSilently also takes a warning for a failure: an optimizer that warns has skipped work.
func finishSilently(cmd *exec.Cmd) error {
	_, stderr, err := finish(cmd)
	if stderr != "" {
		return fmt.Errorf("%s warns:\n%.1000s", cmd, stderr)
	}
	return err
}

func output(ctx context.Context, argv ...string) (string, error) {
	stdout, _, err := finish(command(ctx, argv...))
	return stdout, err
}

// script runs commands until one fails.
func script(ctx context.Context, commands ...[]string) error {
	for _, argv := range commands {
		if _, err := output(ctx, argv...); err != nil {
			return err
		}
	}
	return nil
}

// each maps work over the items on every CPU. It is not for what is timed.
func each[T, R any](ctx context.Context, items []T, work func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		tasks.Go(func() (err error) {
			results[i], err = work(ctx, item)
			return err
		})
	}
	return results, tasks.Wait()
}

// optimizer is a command that takes opt's "-S IN -o OUT".
type optimizer []string

func (o optimizer) argv(in, out string) []string {
	return slices.Concat([]string{release(o[0], in)}, o[1:], []string{"-S", in, "-o", out})
}

// release returns the LLVM 14 twin of an LLVM 22 program if the file has typed pointers,
// since LLVM 22 does not read every such file.
func release(program, file string) string {
	if name, ok := strings.CutSuffix(program, "-22"); ok && strings.Contains(filepath.Base(file), ".llvm14.") {
		return name + "-14"
	}
	return program
}

// optimize writes the optimized file, under its own name, to a new scratch folder.
func (b *bench) optimize(ctx context.Context, o optimizer, file string) (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	out := filepath.Join(dir, filepath.Base(file))
	return out, finishSilently(command(ctx, o.argv(file, out)...))
}
