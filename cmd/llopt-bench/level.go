package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// This file sets llopt -O2 beside opt -O2, on what the front ends write.

// leastRunning is how long a program is run, again and again if it is short, for one timing.
const leastRunning = 100 * time.Millisecond

// callgrindSlowdown stretches the timeout of a program that may run under callgrind.
const callgrindSlowdown = 10

// compiled is a program after one optimizer and llc -O2.
type compiled struct {
	object, binary string
	// prints is what it must print.
	prints string
}

// compileBoth returns a raw file's program after llopt, and after opt.
func (b *bench) compileBoth(ctx context.Context, raw string) (sides [2]compiled, err error) {
	prints, err := os.ReadFile(expectedOutput(raw))
	if err != nil {
		return sides, err
	}
	ours, err := b.optimize(ctx, b.lloptO2, raw)
	if err != nil {
		return sides, err
	}
	libraries, err := librariesOf(ctx, raw)
	if err != nil {
		return sides, err
	}
	theirs := strings.TrimSuffix(raw, "raw.ll") + "O2.ll"
	for side, file := range []string{ours, theirs} {
		c := compiled{binary: filepath.Join(filepath.Dir(ours), []string{"after-llopt", "after-opt"}[side]), prints: string(prints)}
		c.object, err = b.object(ctx, file, "-relocation-model=pic")
		if err != nil {
			return sides, err
		}
		// Symbols are bound before main, so that the loader's work is not counted.
		if err := script(ctx, append([]string{"clang-22", c.object, "-Wl,-z,now", "-o", c.binary}, libraries...)); err != nil {
			return sides, err
		}
		sides[side] = c
	}
	return sides, nil
}

// run runs the program once, under another if one is given, and checks what it prints.
func (c compiled) run(ctx context.Context, under ...string) error {
	ctx, cancel := context.WithTimeout(ctx, callgrindSlowdown*runTimeout)
	defer cancel()
	got, err := output(ctx, append(under, c.binary)...)
	if err == nil && got != c.prints {
		return fmt.Errorf("%s prints %.200q, not %.200q", filepath.Base(c.binary), got, c.prints)
	}
	return err
}

var callgrindTotal = regexp.MustCompile(`(?m)^totals: (\d+)`)

// executed counts the instructions from main on, those of libraries included.
func (c compiled) executed(ctx context.Context) (int, error) {
	counts := c.binary + ".counts"
	if err := c.run(ctx, "valgrind", "-q", "--tool=callgrind", "--toggle-collect=main", "--callgrind-out-file="+counts); err != nil {
		return 0, err
	}
	text, err := os.ReadFile(counts)
	if err != nil {
		return 0, err
	}
	total := callgrindTotal.FindSubmatch(text)
	if total == nil {
		return 0, fmt.Errorf("callgrind gives no total for %s", c.binary)
	}
	return strconv.Atoi(string(total[1]))
}

// millisPerRun returns the mean wall time of as many runs as take leastRunning together.
func (c compiled) millisPerRun(ctx context.Context) (float64, error) {
	start, runs := time.Now(), 0.0
	for ; time.Since(start) < leastRunning; runs++ {
		if err := c.run(ctx); err != nil {
			return 0, err
		}
	}
	return time.Since(start).Seconds() * 1000 / runs, nil
}

// pair is one figure, of which less is better, for llopt and for opt.
type pair [2]float64

func (b *bench) levelCode(ctx context.Context) error {
	for _, g := range b.groups {
		files := g.form("raw")
		rows, err := each(ctx, files, b.executedAndBytes)
		if err != nil {
			return err
		}
		fmt.Printf("\n%s", comparison(g.name, []string{"executed", "code bytes"}, files, rows, func(x float64) string { return withCommas(int(x)) }))
	}
	return nil
}

func (b *bench) executedAndBytes(ctx context.Context, raw string) ([]pair, error) {
	sides, err := b.compileBoth(ctx, raw)
	if err != nil {
		return nil, err
	}
	var executed, bytes pair
	for side, c := range sides {
		count, err := c.executed(ctx)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", raw, err)
		}
		size, err := sectionBytes(c.object, ".text")
		if err != nil {
			return nil, err
		}
		executed[side], bytes[side] = float64(count), float64(size)
	}
	return []pair{executed, bytes}, nil
}

func (b *bench) levelTime(ctx context.Context) error {
	for _, g := range b.groups {
		files := g.form("raw")
		built, err := each(ctx, files, b.compileBoth)
		if err != nil {
			return err
		}
		rows := make([][]pair, len(files))
		for i, sides := range built {
			took, err := b.timePrograms(ctx, sides)
			if err != nil {
				return fmt.Errorf("%s: %w", files[i], err)
			}
			rows[i] = []pair{took}
		}
		fmt.Printf("\n%s", comparison(g.name, []string{"wall ms"}, files, rows, func(x float64) string { return fmt.Sprintf("%.1f", x) }))
	}
	return nil
}

// timePrograms times the two by turns, so that a busy moment hits both, and returns the medians.
func (b *bench) timePrograms(ctx context.Context, sides [2]compiled) (pair, error) {
	var samples [2][]float64
	for range b.runs {
		for side, c := range sides {
			took, err := c.millisPerRun(ctx)
			if err != nil {
				return pair{}, err
			}
			samples[side] = append(samples[side], took)
		}
	}
	return pair{median(samples[0]), median(samples[1])}, nil
}

func (b *bench) levelSpeed(ctx context.Context) error {
	for _, g := range b.groups {
		if err := b.fileByFile(ctx, group{g.name, g.form("raw")}, b.lloptO2, optimizer{"opt-22", "-O2"}); err != nil {
			return err
		}
	}
	return nil
}

// comparison is the table of some figures for each file, with opt's over llopt's.
func comparison(title string, figures, files []string, rows [][]pair, format func(float64) string) *table {
	t, ratios := newTable(title), make([][]float64, len(figures))
	for _, name := range figures {
		t.add(name+": llopt", "opt", "ratio")
	}
	for i, row := range rows {
		t.row(filepath.Base(files[i]))
		for j, p := range row {
			t.add(format(p[0]), format(p[1]), ratio(p[1], p[0]))
			ratios[j] = append(ratios[j], p[1]/p[0])
		}
	}
	t.summarize(ratios)
	return t
}
