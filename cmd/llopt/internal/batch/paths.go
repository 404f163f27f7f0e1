package batch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

// IsFolder reports whether an input is a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != cli.Stdio && err == nil && info.IsDir()
}

// isSpecial reports whether path leads to something other than a regular file. A path that leads
// nowhere is not special: its job will fail, and say why.
func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Type() == fs.ModeNamedPipe
}

// isInput reports whether output is the regular file that input is read from.
func isInput(output, input string) bool {
	if output == cli.Stdio || isSpecial(output) {
		return false
	}
	if input != cli.Stdio {
		return sameFile(input, output)
	}
	in, errIn := os.Stdin.Stat()
	out, errOut := os.Stat(output)
	return errIn == nil && errOut == nil && os.SameFile(in, out)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// resolve leaves a path that cannot be resolved as it is: its job will fail, and say why.
func resolve(path string) string {
	if resolved, err := cli.Resolve(path); err == nil {
		return resolved
	}
	return path
}

// joinable returns a path of dir that names can be joined to. Joining cleans a path, and
// link/.. is another folder once it is cleaned.
func joinable(dir string) string {
	if strings.Contains(dir, "..") {
		return resolve(dir)
	}
	return filepath.Clean(dir)
}

// workDir is the working directory, free of symbolic links.
type workDir string

func currentDir() workDir {
	dir, _ := os.Getwd() // Without one, relative paths fail on their own.
	return workDir(resolve(dir))
}

func (here workDir) absolute(path string) string {
	path = resolve(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(string(here), path)
}

// identity is the same for all the paths through which a write would reach one file.
type identity string

func (here workDir) identify(path string) identity {
	return identity(cli.FoldCase(here.absolute(path)))
}

// nameOf returns the path, under an output folder, of a file that was itself named: its path
// from here, or its base name if it lies elsewhere. That does not depend on the other inputs,
// so a batch can be split between processes.
func (here workDir) nameOf(path string) string {
	if filepath.IsLocal(path) {
		return path
	}
	dir, name := filepath.Split(path)
	if dir, err := filepath.Rel(string(here), here.absolute(dir)); err == nil && filepath.IsLocal(dir) {
		return filepath.Join(dir, name)
	}
	return name
}
