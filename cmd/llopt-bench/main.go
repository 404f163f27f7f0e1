// Llopt-bench measures llopt on real programs: its default pipeline beside `opt-22 -passes=gvn,gvn-hoist`,
// and in the sections that start with O2, `llopt -O2` beside `opt-22 -O2`.
//
// It builds llopt from this checkout, and compiles the drivers in testdata/programs, with
// the libraries from Debian that they include, into a corpus that is kept in a cache.
// Every ratio that it prints is above 1 where llopt is ahead.
//
//	go run ./cmd/llopt-bench [flags] [section ...]
//
// The held-out programs are reported apart. Tuning is done on the others, so they show
// whether a gain holds on code that it was not made for.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// bench is what the sections share.
type bench struct {
	// root is the checkout, cache the folder that outlives a run, and scratch the one that does not.
	root, cache, scratch string
	llopt, peer, lloptO2 optimizer
	runs                 int
	groups               []group
}

type section struct {
	name, about string
	run         func(*bench, context.Context) error
}

// sections has right first: the figures of an optimizer that is wrong mean nothing.
var sections = []section{
	{"right", "every optimized program prints what it did before", (*bench).right},
	{"removed", "loads and instructions removed", (*bench).removed},
	{"code", "x86 code and table bytes saved after llc -O2", (*bench).code},
	{"speed", "wall time, CPU time and peak memory, one large file at a time", (*bench).speed},
	{"small", "the same for small csmith files", (*bench).small},
	{"batch", "one llopt against xargs -P2 opt-22, on 2,000 small files and on the large ones", (*bench).batch},
	{"O2-code", "-O2 beside opt's on the raw files: instructions executed and code bytes after llc -O2", (*bench).levelCode},
	{"O2-time", "the wall time of those programs, each run for at least a tenth of a second", (*bench).levelTime},
	{"O2-speed", "wall time, CPU time and peak memory of -O2 itself", (*bench).levelSpeed},
}

type config struct {
	cache, llopt, passes, programs string
	runs                           int
	sections                       []section
}

func main() {
	c, err := parseFlags(os.Args[1:], os.Stderr)
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err = run(ctx, c)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// parseFlags reports a mistake to stderr itself.
func parseFlags(args []string, stderr io.Writer) (config, error) {
	var c config
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&c.cache, "cache", "", "the `folder` that keeps the corpus (default: llopt-bench in the user's cache folder)")
	flags.StringVar(&c.llopt, "llopt", "", "measure this `binary`, and do not build one")
	flags.StringVar(&c.passes, "passes", "", "llopt's `pipeline`, in place of its default one and of -O2")
	flags.StringVar(&c.programs, "programs", "", "only these programs, as `duktape,toml`")
	flags.IntVar(&c.runs, "runs", 3, "how many timings to take the median of")
	flags.Usage = func() {
		text := "usage: bench [flags] [section ...]\n\nSections, all of them unless some are named:\n"
		for _, s := range sections {
			text += fmt.Sprintf("  %-8s %s\n", s.name, s.about)
		}
		_, _ = fmt.Fprint(stderr, text, "\nFlags:\n")
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil {
		return c, err
	}
	refuse := func(err error) (config, error) {
		_, _ = fmt.Fprintln(stderr, err)
		flags.Usage()
		return c, err
	}
	if c.runs < 1 {
		return refuse(errors.New("-runs must be at least 1"))
	}
	for _, name := range flags.Args() {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			return refuse(fmt.Errorf("no section is named %q", name))
		}
	}
	c.sections = slices.DeleteFunc(slices.Clone(sections), func(s section) bool {
		return flags.NArg() > 0 && !slices.Contains(flags.Args(), s.name)
	})
	return c, nil
}

func run(ctx context.Context, c config) (err error) {
	chosen, err := choosePrograms(c.programs)
	if err != nil {
		return err
	}
	if err := checkInstalled(chosen); err != nil {
		return err
	}
	b := &bench{runs: c.runs, peer: optimizer{"opt-22", "-passes=gvn,gvn-hoist"}}
	if b.root, err = output(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/llopt/llopt"); err != nil {
		return fmt.Errorf("run bench inside the checkout: %w", err)
	}
	b.root = strings.TrimSpace(b.root)
	if b.cache, err = cacheFolder(c.cache); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "llopt-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()

	if b.llopt, err = b.buildLlopt(ctx, c); err != nil {
		return err
	}
	b.lloptO2 = b.llopt
	if c.passes == "" {
		b.lloptO2 = optimizer{b.llopt[0], "-O2"}
	}
	if b.groups, err = b.corpus(ctx, chosen); err != nil {
		return err
	}
	fmt.Printf("llopt beside %s, or -O2 beside its -O2, on %d CPUs (%s/%s). Above 1x, llopt is ahead.\n",
		strings.Join(b.peer, " "), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	for _, s := range c.sections {
		fmt.Printf("\n== %s: %s\n", s.name, s.about)
		if err := s.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// buildLlopt builds the binary as a release is built, unless one was given.
func (b *bench) buildLlopt(ctx context.Context, c config) (optimizer, error) {
	llopt := optimizer{c.llopt}
	if c.passes != "" {
		llopt = append(llopt, "-passes="+c.passes)
	}
	if c.llopt != "" {
		return llopt, nil
	}
	llopt[0] = filepath.Join(b.scratch, "llopt")
	build := command(ctx, "go", "build", "-trimpath", "-o", llopt[0], "./cmd/llopt")
	build.Dir, build.Env = b.root, append(os.Environ(), "CGO_ENABLED=0")
	_, _, err := finish(build)
	return llopt, err
}
