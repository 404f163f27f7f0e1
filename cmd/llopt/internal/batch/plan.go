// Package batch turns the paths on a command line into jobs that cannot harm each other, and
// runs them in parallel with their results in order. It knows nothing of what is in the files.
package batch

import (
	"fmt"
	"path/filepath"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

// Job is one input, and where its module goes.
type Job struct {
	Input string
	// Output is empty if nothing is to be written.
	Output string
	// InPlace is set if Output is the file that Input is.
	InPlace bool
	// Err is set if the input is already known to be unusable.
	Err error
}

// Destination says where modules go. At most one field is set.
type Destination struct {
	File    string // for one input only
	Dir     string
	InPlace bool
}

// Plan returns a job for each file in paths and each .ll file under the folders in paths,
// in order and once each. It fails if, under an output folder, one module would replace another
// or an input.
func Plan(paths []string, to Destination) ([]Job, error) {
	if to.File != "" {
		return []Job{{Input: paths[0], Output: to.File, InPlace: isInput(to.File, paths[0])}}, nil
	}
	here := currentDir()
	sources := find(here, paths, to.Dir)
	if to.Dir != "" {
		return planFolder(here, sources, joinable(to.Dir))
	}
	var jobs []Job
	seen := map[identity]string{}
	for _, source := range sources {
		id := here.identify(source.path)
		if first, ok := seen[id]; ok && (first == source.path || sameFile(first, source.path)) {
			continue
		}
		seen[id] = source.path
		job := Job{Input: source.path, Err: source.err}
		if to.InPlace {
			job.Output, job.InPlace = source.path, true
			if job.Err == nil && isSpecial(source.path) {
				job.Err = fmt.Errorf("cannot replace %s: it is not a regular file", cli.Printable(source.path))
			}
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// planFolder sends each source to its name under dir.
func planFolder(here workDir, sources []source, dir string) ([]Job, error) {
	inputs := make(map[identity]string, len(sources))
	for _, source := range sources {
		inputs[here.identify(source.path)] = source.path
	}
	var jobs []Job
	writers := make(map[identity]string, len(sources))
	for _, source := range sources {
		if source.err != nil {
			jobs = append(jobs, Job{Input: source.path, Err: source.err})
			continue
		}
		output := filepath.Join(dir, source.name)
		id := here.identify(output)
		if input, ok := inputs[id]; ok {
			return nil, fmt.Errorf("the output for %s would replace the input %s: choose another --out-dir, or use --in-place",
				cli.Printable(source.path), cli.Printable(input))
		}
		first, ok := writers[id]
		switch {
		case isPipe(output): // Opening it would wait for a reader.
			jobs = append(jobs, Job{Input: source.path, Err: fmt.Errorf("cannot write %s: it is a pipe", cli.Printable(output))})
		case !ok:
			writers[id] = source.path
			jobs = append(jobs, Job{Input: source.path, Output: output})
		case first != source.path && !sameFile(first, source.path):
			return nil, fmt.Errorf("%s and %s would both be written to %s: name a folder that holds both, or run them apart",
				cli.Printable(first), cli.Printable(source.path), cli.Printable(output))
		}
	}
	return jobs, nil
}
