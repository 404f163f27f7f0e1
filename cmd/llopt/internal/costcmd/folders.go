package costcmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/x86check"
)

// measured is a file of a folder, and the failure that left it out, if any.
type measured struct {
	x86check.Part
	err error
}

// measureFolders measures each .ll file under one folder, or each pair with the same path under
// two. A file that fails is reported, and stops no other.
func (c *config) measureFolders(ctx context.Context, stderr io.Writer) (report *x86check.Report, failed int, err error) {
	sides, err := c.listFolders()
	if err != nil {
		return nil, 0, err
	}
	var names []batch.Job
	for _, name := range slices.Sorted(maps.Keys(sides)) {
		names = append(names, batch.Job{Input: name})
	}
	workers := cmp.Or(c.measure.Workers, runtime.GOMAXPROCS(0))
	inFlight := max(min(workers/2, len(names)), 1) // Each compiles two sides at once.
	if c.running {
		inFlight = 1 // The programs may write the same files.
	}
	c.measure.Workers = workers / inFlight

	bar := cli.NewProgress(stderr, "measuring", len(names))
	defer bar.Close()
	var parts []x86check.Part
	work := func(name batch.Job) measured { return c.measurePair(ctx, name.Input, sides[name.Input]) }
	batch.Run(ctx, names, inFlight, work, func(m measured) {
		bar.Step()
		switch {
		case m.err != nil && ctx.Err() == nil:
			cli.PrintError(bar.Above(stderr), m.err)
			failed++
		case m.Report != nil:
			printWarnings(bar.Above(stderr), m.Report)
		}
		if m.err != nil {
			m.Reason = m.err.Error()
		}
		parts = append(parts, m.Part)
	})
	if ctx.Err() != nil {
		return nil, 0, context.Cause(ctx)
	}
	if !slices.ContainsFunc(parts, func(p x86check.Part) bool { return p.Report != nil }) {
		return nil, 0, c.nothingMeasured(failed)
	}
	after := "llopt's output"
	if len(c.inputs) == 2 {
		after = c.inputs[1]
	}
	return x86check.Merge(c.inputs[0], after, parts), failed, nil
}

func (c *config) nothingMeasured(failed int) error {
	switch {
	case failed > 0:
		return fmt.Errorf("no file under %s could be measured", c.inputs[0])
	case len(c.inputs) == 2:
		return fmt.Errorf("no .ll file has the same path under %s and %s", c.inputs[0], c.inputs[1])
	}
	return fmt.Errorf("there is no .ll file under %s", c.inputs[0])
}

// listFolders returns the files by their path under the folders: for each, the job of every
// folder, which is empty where that lacks the file.
func (c *config) listFolders() (map[string][]batch.Job, error) {
	sides := map[string][]batch.Job{}
	for side, folder := range c.inputs {
		jobs, err := batch.Plan([]string{folder}, batch.Destination{})
		if err != nil {
			return nil, err
		}
		root, err := cli.Resolve(folder)
		if err != nil {
			return nil, err
		}
		if !strings.Contains(folder, "..") { // as package batch spells the files' paths
			root = folder
		}
		for _, job := range jobs {
			name, err := filepath.Rel(root, job.Input)
			if err != nil {
				return nil, err
			}
			if sides[name] == nil {
				sides[name] = make([]batch.Job, len(c.inputs))
			}
			sides[name][side] = job
		}
	}
	return sides, nil
}

func (c *config) measurePair(ctx context.Context, name string, sides []batch.Job) measured {
	m := measured{Part: x86check.Part{Name: name}}
	var paths []string
	for side, job := range sides {
		if job.Err != nil {
			m.Omitted, m.err = "failed", job.Err
			return m
		}
		if job.Input == "" {
			m.Omitted = "only in " + c.inputs[1-side]
		}
		paths = append(paths, job.Input)
	}
	if m.Omitted != "" {
		return m
	}
	_, m.Report, m.err = c.measureFiles(ctx, paths, nil, c.measure)
	if m.err != nil {
		m.Omitted = "failed"
		if !strings.Contains(m.err.Error(), name) {
			m.err = fmt.Errorf("%s: %w", paths[0], m.err)
		}
		return m
	}
	if c.html == "" {
		dropTexts(m.Report)
	}
	return m
}

// dropTexts frees what only the page shows, so that no module is held until the folder is done.
func dropTexts(r *x86check.Report) {
	for _, fn := range r.Functions {
		for _, code := range []*x86check.Code{fn.Before, fn.After, fn.Against} {
			if code != nil {
				code.IR, code.Assembly = "", ""
			}
		}
	}
}
