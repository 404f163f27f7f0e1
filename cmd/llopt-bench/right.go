package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
)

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
		got, err := b.execute(ctx, optimized, level, runTimeout)
		if err != nil {
			return err
		}
		if got != string(want) {
			return fmt.Errorf("after llopt and opt %s it prints %.200q, not %.200q", level, got, want)
		}
	}
	return nil
}
