package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// oldestRelease is the first whose llvm-mca prints the JSON that package mca reads.
const oldestRelease = 14

// install tells the user where the programs come from.
const install = "install LLVM (Debian, Ubuntu: apt install llvm-22; macOS: brew install llvm), " +
	"and put its bin folder on PATH or name it with --llvm-bin"

// LLVM is the programs of one release.
type LLVM struct {
	Version string // such as 22.1.8
	Major   int

	LLC, MC, MCA Program
}

// candidate is an llc. Its siblings are expected to carry the same suffix.
type candidate struct {
	dir, suffix string
	major       int
}

// Find returns the newest release that has llc, llvm-mc and llvm-mca side by side in dir, or
// if dir is empty in a folder of PATH. Their names may end in a version, as in llc-22.
func Find(ctx context.Context, dir string, timeout time.Duration) (*LLVM, error) {
	dirs, where := filepath.SplitList(os.Getenv("PATH")), "on PATH"
	if dir != "" {
		abs, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		dirs, where = []string{abs}, "in "+dir
	}

	candidates := scan(dirs)
	if len(candidates) == 0 {
		return nil, fmt.Errorf("there is no llc %s\n%s", where, install)
	}
	if len(candidates) > 1 {
		sortNewestFirst(ctx, candidates, timeout)
	}

	var faults []error
	for _, c := range candidates {
		llvm, err := c.load(ctx, timeout)
		if err == nil {
			return llvm, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		faults = append(faults, err)
	}
	return nil, fmt.Errorf("there is no usable LLVM %s:\n%w\n%s", where, errors.Join(faults...), install)
}

func sortNewestFirst(ctx context.Context, candidates []candidate, timeout time.Duration) {
	for i, c := range candidates {
		if c.suffix == "" {
			// Only running it tells how old a plain llc is. If it fails, load says so.
			_, candidates[i].major, _ = version(ctx, Program{Path: filepath.Join(c.dir, "llc"), Timeout: timeout})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.major, a.major) })
}

// Release is an LLVM that is installed, and the folder by which [Find] chooses it.
type Release struct {
	Major int
	Dir   string
}

// Installed returns the usable releases on PATH that have a folder of their own, newest first.
func Installed(ctx context.Context, timeout time.Duration) []Release {
	candidates := scan(filepath.SplitList(os.Getenv("PATH")))
	sortNewestFirst(ctx, candidates, timeout)
	var releases []Release
	for _, c := range candidates {
		llc, err := filepath.EvalSymlinks(filepath.Join(c.dir, "llc"+c.suffix))
		if err != nil || slices.ContainsFunc(releases, func(r Release) bool { return r.Major == c.major }) {
			continue
		}
		llvm, err := Find(ctx, filepath.Dir(llc), timeout)
		if err == nil && llvm.Major == c.major {
			releases = append(releases, Release{c.major, filepath.Dir(llc)})
		}
	}
	return releases
}

// scan lists the files in dirs that are named llc, with or without a version.
func scan(dirs []string) []candidate {
	var found []candidate
	seen := map[string]bool{}
	for _, dir := range dirs {
		// Like os/exec, never run a program that PATH finds relative to the current folder.
		real, err := filepath.EvalSymlinks(dir)
		if err != nil || !filepath.IsAbs(dir) || seen[real] {
			continue
		}
		seen[real] = true
		entries, _ := os.ReadDir(dir) // A folder that cannot be read has nothing to offer.
		for _, entry := range entries {
			suffix, ok := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".exe"), "llc")
			if !ok {
				continue
			}
			// Debian has llc-22, MacPorts llc-mp-22 and FreeBSD llc22.
			major, err := strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(suffix, "-mp"), "-"))
			if err == nil || suffix == "" {
				found = append(found, candidate{dir, suffix, major})
			}
		}
	}
	return found
}

// load checks that all three programs are there, and of one release.
func (c candidate) load(ctx context.Context, timeout time.Duration) (*LLVM, error) {
	var llvm LLVM
	programs := []struct {
		name    string
		program *Program
		version string
		major   int
		err     error
	}{{name: "llc", program: &llvm.LLC}, {name: "llvm-mca", program: &llvm.MCA}, {name: "llvm-mc", program: &llvm.MC}}
	var asking sync.WaitGroup
	for i := range programs {
		p := &programs[i]
		name := filepath.Join(c.dir, p.name+c.suffix)
		path, err := exec.LookPath(name)
		if err != nil {
			p.err = fmt.Errorf("%s is missing or not executable", name)
			continue
		}
		*p.program = Program{Path: path, Timeout: timeout}
		asking.Go(func() { p.version, p.major, p.err = version(ctx, *p.program) })
	}
	asking.Wait()

	llvm.Version, llvm.Major = programs[0].version, programs[0].major
	for _, p := range programs {
		switch {
		case p.err != nil:
			return nil, p.err
		case p.major < oldestRelease:
			return nil, fmt.Errorf("%s is LLVM %s, and %d is the oldest that works", p.program.Path, p.version, oldestRelease)
		case p.major != llvm.Major:
			return nil, fmt.Errorf("%s is LLVM %s, but the llc beside it is %s", p.program.Path, p.version, llvm.Version)
		}
	}
	return &llvm, nil
}

func version(ctx context.Context, p Program) (full string, major int, err error) {
	out, err := p.Run(ctx, "", "--version")
	if err != nil {
		return "", 0, err
	}
	_, rest, _ := strings.Cut(string(out), "LLVM version ")
	if _, err := fmt.Sscanf(rest, "%d.", &major); err != nil {
		return "", 0, fmt.Errorf("%s --version names no LLVM release", p.Path)
	}
	return strings.Fields(rest)[0], major, nil
}
