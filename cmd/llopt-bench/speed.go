package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cost is what one run took, by the indexes below.
type cost [3]float64

const (
	wallMillis = iota
	cpuMillis
	peakMegabytes
)

// job is a command to time.
type job struct {
	argv  []string
	stdin string
}

func (b *bench) speed(ctx context.Context) error {
	for _, g := range b.groups {
		if err := b.fileByFile(ctx, g, b.llopt, b.peer); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) small(ctx context.Context) error {
	files, err := b.csmithFiles(ctx)
	if err != nil {
		return err
	}
	return b.fileByFile(ctx, group{"csmith", files}, b.llopt, b.peer)
}

func (b *bench) fileByFile(ctx context.Context, g group, ours, theirs optimizer) error {
	t, out := newCostTable(g.name), filepath.Join(b.scratch, "out.ll")
	var ratios [len(cost{})][]float64
	for _, file := range g.files {
		llopt, peer, err := b.timeBoth(ctx, t, filepath.Base(file), job{argv: ours.argv(file, out)}, job{argv: theirs.argv(file, out)})
		if err != nil {
			return err
		}
		for i := range ratios {
			ratios[i] = append(ratios[i], peer[i]/llopt[i])
		}
	}
	t.summarize(ratios[:])
	fmt.Printf("\n%s", t)
	return nil
}

func newCostTable(title string) *table {
	t := newTable(title)
	for _, name := range []string{"wall ms", "CPU ms", "peak MB"} {
		t.add(name+": llopt", "opt", "ratio")
	}
	return t
}

// timeBoth times llopt's job and the peer's by turns, so that a busy moment hits both, and adds a row with
// their medians to the table.
func (b *bench) timeBoth(ctx context.Context, t *table, title string, ours, theirs job) (llopt, peer cost, err error) {
	var samples [2][len(cost{})][]float64
	for range b.runs {
		for side, j := range [...]job{ours, theirs} {
			took, err := b.time(ctx, j)
			if err != nil {
				return llopt, peer, err
			}
			for i, figure := range took {
				samples[side][i] = append(samples[side][i], figure)
			}
		}
	}
	t.row(title)
	for i := range llopt {
		llopt[i], peer[i] = median(samples[0][i]), median(samples[1][i])
		t.add(fmt.Sprintf("%.0f", llopt[i]), fmt.Sprintf("%.0f", peer[i]), ratio(peer[i], llopt[i]))
	}
	return llopt, peer, nil
}

// time runs a job under GNU time. Linux counts the memory of the process that starts a
// child towards the child's peak, so something small must stand between.
func (b *bench) time(ctx context.Context, j job) (cost, error) {
	report := filepath.Join(b.scratch, "peak")
	cmd := command(ctx, append([]string{gnuTime, "-f%M", "-o" + report}, j.argv...)...)
	cmd.Stdin = strings.NewReader(j.stdin)
	start := time.Now()
	if err := finishSilently(cmd); err != nil {
		return cost{}, err
	}
	wall, cpu := time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	text, err := os.ReadFile(report)
	if err != nil {
		return cost{}, err
	}
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	return cost{wallMillis: wall.Seconds() * 1000, cpuMillis: cpu.Seconds() * 1000, peakMegabytes: kilobytes / 1024}, err
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r)
	}
	return math.Exp(sum / float64(len(ratios)))
}
