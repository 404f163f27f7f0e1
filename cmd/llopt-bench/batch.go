package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

func (b *bench) batch(ctx context.Context) error {
	fragments, err := b.fragmentFiles(ctx)
	if err != nil {
		return err
	}
	t := newCostTable("")
	for _, g := range append([]group{{"small", fragments}}, b.groups...) {
		if err := b.wholeFolder(ctx, t, g); err != nil {
			return err
		}
	}
	fmt.Printf("\n%sThe peak of opt is that of one process, of which two run at once.\n", t)
	return nil
}

// wholeFolder copies a group's files into one folder, and has each optimizer do them all.
func (b *bench) wholeFolder(ctx context.Context, t *table, g group) error {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return err
	}
	src, outs := filepath.Join(dir, "src"), []string{filepath.Join(dir, "llopt"), filepath.Join(dir, "peer")}
	for _, folder := range append(outs, src) {
		if err := os.Mkdir(folder, 0o777); err != nil {
			return err
		}
	}
	names, count, size := "", 0, 0
	for _, file := range g.files {
		if release(b.peer[0], file) != b.peer[0] {
			continue // xargs runs one release of opt
		}
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(src, filepath.Base(file)), text, 0o666); err != nil {
			return err
		}
		names += filepath.Base(file) + "\n"
		count++
		size += len(text)
	}
	title := fmt.Sprintf("%s: %s files, %.0f MB", g.name, withCommas(count), float64(size)/1e6)
	peerOnOneFile := b.peer.argv(filepath.Join(src, "{}"), filepath.Join(outs[1], "{}"))
	ours := job{argv: slices.Concat(b.llopt, []string{"--out-dir", outs[0], src, "-j", "2"})}
	theirs := job{argv: slices.Concat([]string{"xargs", "-P2", "-I{}"}, peerOnOneFile), stdin: names}
	if _, _, err := b.timeBoth(ctx, t, title, ours, theirs); err != nil {
		return err
	}
	for _, out := range outs {
		if written, err := os.ReadDir(out); err != nil || len(written) != count {
			return fmt.Errorf("%s wrote %d files of %d: %v", filepath.Base(out), len(written), count, err)
		}
	}
	return os.RemoveAll(dir)
}
