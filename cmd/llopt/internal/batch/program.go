package batch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

// Members returns the files of one program: those in paths and the .ll files under the folders in paths, in order and once each.
// It fails if the output, which may be empty, would replace a file of such a folder.
func Members(paths []string, output string) (files []string, err error) {
	jobs, err := Plan(paths, Destination{})
	if err != nil {
		return nil, err
	}
	for _, job := range jobs {
		switch {
		case job.Err != nil:
			return nil, job.Err
		case output != "" && isInput(output, job.Input) && !slices.Contains(paths, job.Input):
			return nil, fmt.Errorf("the output would replace the input %s: write it outside the folders that are linked", cli.Printable(job.Input))
		}
		files = append(files, job.Input)
	}
	if len(files) == 0 {
		return nil, errors.New("found no .ll files")
	}
	return files, nil
}
