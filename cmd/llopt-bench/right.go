package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// patience is how long a program of the corpus may run.
const patience = time.Minute

var errEndless = errors.New("the program does not end")

func (b *bench) right(ctx context.Context) error {
	small, err := b.csmithFiles(ctx)
	if err != nil {
		return err
	}
	for _, g := range append(slices.Clone(b.groups), group{"csmith", small}) {
		// One wrong program does not stop the others from being tried.
		faults, _ := each(ctx, g.files, func(ctx context.Context, file string) (error, error) {
			if err := b.printsTheSame(ctx, file); err != nil {
				return fmt.Errorf("%s: %w", file, err), nil
			}
			return nil, nil
		})
		if err := errors.Join(faults...); err != nil {
			return err
		}
		fmt.Printf("%s: all %d files\n", g.name, len(g.files))
	}
	return nil
}

func (b *bench) printsTheSame(ctx context.Context, file string) error {
	want, err := os.ReadFile(expectedOutput(file))
	if err != nil {
		return err
	}
	optimized, err := b.optimize(ctx, b.llopt, file)
	if err != nil {
		return err
	}
	// At -O1 LLVM acts on flags and metadata, which exposes any that are false.
	for _, level := range []string{"-O0", "-O1"} {
		got, err := b.execute(ctx, optimized, level, patience)
		if err != nil {
			return err
		}
		if got != string(want) {
			return fmt.Errorf("after llopt and opt %s it prints %.200q, not %.200q", level, got, want)
		}
	}
	return nil
}

// execute verifies, compiles, links and runs a whole program, and returns what it prints.
func (b *bench) execute(ctx context.Context, file, level string, limit time.Duration) (string, error) {
	libraries, err := librariesOf(ctx, file)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }() // or else with the rest of the scratch folder
	binary := filepath.Join(dir, "program")
	err = script(ctx,
		[]string{release("opt-22", file), level, file, "-o", binary + ".bc"},
		[]string{release("llc-22", file), "-O0", "-relocation-model=pic", "-filetype=obj", binary + ".bc", "-o", binary + ".o"},
		append([]string{"clang-22", binary + ".o", "-o", binary}, libraries...))
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errEndless)
	defer cancel()
	prints, err := output(ctx, binary)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return prints, err
}

func librariesOf(ctx context.Context, file string) ([]string, error) {
	libraries := []string{"-lm", "-lstdc++"}
	text, err := os.ReadFile(file)
	if err != nil || !bytes.Contains(text, []byte("rustc version")) {
		return libraries, err
	}
	dir, err := output(ctx, "rustc", "--print", "target-libdir")
	if err != nil {
		return nil, err
	}
	dir = strings.TrimSpace(dir)
	std, err := filepath.Glob(filepath.Join(dir, "libstd-*.so"))
	return slices.Concat(libraries, std, []string{"-Wl,-rpath," + dir}), err
}
