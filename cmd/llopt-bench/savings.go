package main

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// metric counts things in a module, of which fewer is better.
type metric struct {
	counts  []string
	measure func(ctx context.Context, file string) ([]int, error)
}

func (b *bench) removed(ctx context.Context) error {
	return b.savings(ctx, metric{[]string{"loads", "instructions"}, func(ctx context.Context, file string) ([]int, error) {
		// LLVM prints all three modules, so that layout cannot change the count.
		text, err := output(ctx, "opt-22", "-S", file)
		loads, instructions := countInstructions(text)
		return []int{loads, instructions}, err
	}})
}

func (b *bench) code(ctx context.Context) error {
	return b.savings(ctx, metric{[]string{"bytes"}, func(ctx context.Context, file string) ([]int, error) {
		size, err := b.codeBytes(ctx, file)
		return []int{size}, err
	}})
}

// saving is one count in the input, and how much less of it each optimizer leaves.
type saving struct{ before, llopt, peer int }

// savings prints what each optimizer takes off a metric, on the files in SSA form.
func (b *bench) savings(ctx context.Context, m metric) error {
	for _, group := range b.groups {
		files := group.form("ssa")
		rows, err := each(ctx, files, func(ctx context.Context, file string) ([]saving, error) { return b.saved(ctx, m, file) })
		if err != nil {
			return err
		}
		t, totals := newTable(group.name), make([]saving, len(m.counts))
		for _, name := range m.counts {
			t.add(name, "llopt", "opt", "ratio")
		}
		line := func(name string, row []saving) {
			t.row(name)
			for _, s := range row {
				t.add(withCommas(s.before), withCommas(s.llopt), withCommas(s.peer), ratio(float64(s.llopt), float64(s.peer)))
			}
		}
		for i, row := range rows {
			line(filepath.Base(files[i]), row)
			for j, s := range row {
				totals[j] = saving{totals[j].before + s.before, totals[j].llopt + s.llopt, totals[j].peer + s.peer}
			}
		}
		line("total", totals)
		fmt.Printf("\n%s", t)
	}
	return nil
}

func (b *bench) saved(ctx context.Context, m metric, file string) ([]saving, error) {
	before, err := m.measure(ctx, file)
	if err != nil {
		return nil, err
	}
	var after [2][]int
	for side, o := range []optimizer{b.llopt, b.peer} {
		optimized, err := b.optimize(ctx, o, file)
		if err != nil {
			return nil, err
		}
		if after[side], err = m.measure(ctx, optimized); err != nil {
			return nil, err
		}
	}
	row := make([]saving, len(before))
	for i, n := range before {
		row[i] = saving{n, n - after[0][i], n - after[1][i]}
	}
	return row, nil
}

var opcode = regexp.MustCompile(`^  (?:%(?:"[^"]*"|\S+) = )?(br label|[a-z]\w*)`)

// countInstructions counts in a module as LLVM prints it. Phis and plain jumps are left
// out, since they cost nothing once the blocks are laid out.
func countInstructions(module string) (loads, instructions int) {
	for line := range strings.Lines(module) {
		match := opcode.FindStringSubmatch(line)
		if match == nil || match[1] == "phi" || match[1] == "br label" {
			continue
		}
		instructions++
		if match[1] == "load" {
			loads++
		}
	}
	return loads, instructions
}

// codeBytes returns the size of a module's code and constants, jump tables among them.
func (b *bench) codeBytes(ctx context.Context, file string) (int, error) {
	object, err := b.object(ctx, file)
	if err != nil {
		return 0, err
	}
	return sectionBytes(object, ".text", ".rodata")
}

// object returns the path of what llc -O2 makes of a module.
// Compiling is slow, and only llopt's output changes from run to run, so objects are cached.
func (b *bench) object(ctx context.Context, file string, flags ...string) (string, error) {
	version, err := output(ctx, "llc-22", "--version")
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	const name = "module.o"
	dir, err := b.cached("object", append([]string{version, string(text)}, flags...), func(dir string) error {
		return script(ctx, append([]string{"llc-22", "-O2", "-filetype=obj", file, "-o", filepath.Join(dir, name)}, flags...))
	})
	return filepath.Join(dir, name), err
}

// sectionBytes adds up the sections of an object whose names start in one of some ways.
func sectionBytes(path string, prefixes ...string) (size int, err error) {
	object, err := elf.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, object.Close()) }()
	for _, section := range object.Sections {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(section.Name, prefix) }) {
			size += int(section.Size)
		}
	}
	return size, nil
}
