package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// recipe is this file, so that the cache is rebuilt when the way to build it changes.
//
//go:embed corpus.go
var recipe string

// group is programs that are summed up together. Each has these files:
//
//	NAME.raw.ll     from the front end, with its allocas
//	NAME.ssa.ll     inlined and in SSA form, which is where GVN sits in a pipeline
//	NAME.debug.ll   the same with debug info
//	NAME.O2.ll      after -O2
//	NAME.llvm14.ll  with typed pointers, for C only
//	NAME.out        what it prints
type group struct {
	name  string
	files []string
}

const toSSA = "-passes=function(sroa,simplifycfg),cgscc(inline),function(sroa,simplifycfg),globaldce"

// form returns the group's files of one form, such as "ssa".
func (g group) form(name string) []string {
	return slices.DeleteFunc(slices.Clone(g.files), func(file string) bool { return !strings.HasSuffix(file, "."+name+".ll") })
}

// expectedOutput returns the path of what the program in a file prints.
func expectedOutput(file string) string {
	name, _, _ := strings.Cut(filepath.Base(file), ".")
	return filepath.Join(filepath.Dir(file), name+".out")
}

func (b *bench) corpus(ctx context.Context, chosen []program) ([]group, error) {
	files, err := each(ctx, chosen, b.programFiles)
	groups := []group{{name: "corpus"}, {name: "held out"}}
	for i, p := range chosen {
		g := &groups[0]
		if p.heldOut {
			g = &groups[1]
		}
		g.files = append(g.files, files[i]...)
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.files) == 0 }), err
}

// modules returns the .ll files of a part of the corpus, which it builds if need be.
func (b *bench) modules(ctx context.Context, name, compiler string, sources []string, build func(dir string) error) ([]string, error) {
	version, err := output(ctx, compiler, "--version")
	if err != nil {
		return nil, err
	}
	inputs := []string{recipe, version}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, string(text))
	}
	dir, err := b.cached(name, inputs, func(dir string) error {
		fmt.Fprintf(os.Stderr, "building %s in %s\n", name, b.cache)
		return build(dir)
	})
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	var files []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".ll" {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files, err
}

// frontEnd compiles for optimization, but runs no pass.
func frontEnd(compiler, source, out string, flags ...string) []string {
	argv := []string{compiler, "-w", "-O2", "-fPIE", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"}
	if compiler == "rustc" {
		argv = []string{compiler, "--edition=2021", "--emit=llvm-ir", "-Copt-level=2", "-Ccodegen-units=1", "-Cprefer-dynamic", "-Cno-prepopulate-passes"}
	}
	return slices.Concat(argv, flags, []string{source, "-o", out})
}

func (b *bench) driver(p program) string {
	return filepath.Join(b.root, "testdata", "programs", p.driver)
}

func (b *bench) programFiles(ctx context.Context, p program) ([]string, error) {
	source := b.driver(p)
	compiler, sources := "clang-22", []string{source, p.needs.path}
	if filepath.Ext(source) == ".rs" {
		compiler, sources = "rustc", sources[:1]
	}
	return b.modules(ctx, p.name(), compiler, sources, func(dir string) error {
		form := func(name string) string { return filepath.Join(dir, p.name()+"."+name+".ll") }
		steps := [][]string{
			frontEnd(compiler, source, form("raw")),
			{"opt-22", "-S", toSSA, form("raw"), "-o", form("ssa")},
			{"opt-22", "-S", "-O2", form("raw"), "-o", form("O2")},
			frontEnd(compiler, source, form("debug"), "-g"),
			{"opt-22", "-S", toSSA, form("debug"), "-o", form("debug")},
		}
		if filepath.Ext(source) == ".c" {
			steps = append(steps, frontEnd("clang-14", source, form("llvm14")),
				[]string{"opt-14", "-S", toSSA, form("llvm14"), "-o", form("llvm14")})
		}
		if err := script(ctx, steps...); err != nil {
			return err
		}
		return b.record(ctx, form("raw"), runTimeout)
	})
}

// record keeps what a program prints.
func (b *bench) record(ctx context.Context, file string, limit time.Duration) error {
	prints, err := b.execute(ctx, file, "-O0", limit)
	if err != nil {
		return err
	}
	return os.WriteFile(expectedOutput(file), []byte(prints), 0o666)
}

// csmithFiles returns the first of csmith's programs that end.
func (b *bench) csmithFiles(ctx context.Context) ([]string, error) {
	const count = 20
	return b.modules(ctx, "csmith", "clang-22", nil, func(dir string) error {
		for seed, made := 1, 0; made < count; seed++ {
			source, file := filepath.Join(b.scratch, "csmith.c"), filepath.Join(dir, fmt.Sprintf("%02d.ll", seed))
			csmith := command(ctx, "csmith", "--seed", fmt.Sprint(seed), "--output", source)
			csmith.Dir = b.scratch // it leaves a file behind
			if _, _, err := finish(csmith); err != nil {
				return err
			}
			err := script(ctx, frontEnd("clang-22", source, file, "-I"+csmithHeaders), []string{"opt-22", "-S", "-passes=sroa", file, "-o", file})
			if err != nil {
				return err
			}
			switch err = b.record(ctx, file, time.Second); {
			case errors.Is(err, errEndless):
				err = os.Remove(file)
			case err == nil:
				made++
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// fragmentFiles returns 2,000 different small modules of real code: two of the programs,
// one C and one C++, each cut into a thousand.
func (b *bench) fragmentFiles(ctx context.Context) ([]string, error) {
	const cuts = 1000
	chosen, err := choosePrograms("duktape,json")
	if err != nil {
		return nil, err
	}
	var wholes []string
	for _, p := range chosen {
		if err := checkInstalled([]program{p}); err != nil {
			return nil, err
		}
		files, err := b.programFiles(ctx, p)
		if err != nil {
			return nil, err
		}
		wholes = append(wholes, group{files: files}.form("raw")...)
	}
	return b.modules(ctx, "fragments", "opt-22", wholes, func(dir string) error {
		_, err := each(ctx, wholes, func(ctx context.Context, whole string) (struct{}, error) {
			prefix := filepath.Join(dir, strings.TrimSuffix(filepath.Base(whole), "raw.ll"))
			steps := [][]string{{"llvm-split-22", "-round-robin", fmt.Sprint("-j=", cuts), "-o", prefix, whole}}
			for i := range cuts {
				piece := fmt.Sprint(prefix, i)
				steps = append(steps, []string{"opt-22", "-S", "-passes=function(sroa),strip-dead-prototypes", piece, "-o", piece + ".ll"})
			}
			err := script(ctx, steps...)
			for i := range cuts {
				err = cmp.Or(err, os.Remove(fmt.Sprint(prefix, i)))
			}
			return struct{}{}, err
		})
		return err
	})
}
