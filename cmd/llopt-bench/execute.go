package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// runTimeout is how long a program of the corpus may run.
const runTimeout = time.Minute

var errEndless = errors.New("the program does not end")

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
