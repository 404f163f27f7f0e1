package batch

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

// source is an input file, or a folder that could not be listed.
type source struct {
	path string
	name string // its path under an output folder
	err  error
}

// find returns the files in paths, and the .ll files under the folders in paths.
func find(here workDir, paths []string, outDir string) []source {
	var sources []source
	for _, path := range paths {
		if IsFolder(path) {
			sources = append(sources, walk(path, outDir)...)
		} else {
			sources = append(sources, source{path: path, name: here.nameOf(path)})
		}
	}
	return sources
}

// walk does not follow links to folders, which may loop. It leaves out the output folder,
// which holds the results of earlier runs, and pipes and devices, which may never end.
func walk(root, outDir string) []source {
	var sources []source
	// The final separator makes WalkDir enter a root that is itself a link.
	root = joinable(root) + string(filepath.Separator)
	// The callback records each error, and returns none.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			sources = append(sources, source{path: path, err: cli.FileError("read", path, err)})
		case entry.IsDir():
			if outDir != "" && path != root && sameFile(path, outDir) {
				return filepath.SkipDir
			}
		case strings.EqualFold(filepath.Ext(path), ".ll") && !isSpecial(path):
			name, err := filepath.Rel(root, path)
			sources = append(sources, source{path, name, err})
		}
		return nil
	})
	return sources
}
