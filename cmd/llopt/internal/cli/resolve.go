package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Resolve returns the path that a write to path would land on, free of symbolic links. Unlike
// [filepath.EvalSymlinks], it accepts a path, or a link to one, that does not exist yet.
// The result is absolute if path is.
func Resolve(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		dir, name := filepath.Split(path)
		if dir != "" {
			resolved, err := resolveDir(dir)
			if err != nil {
				return "", err
			}
			dir = resolved
		}
		path = filepath.Join(dir, name)
		link, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			return path, nil
		}
		// Not Join, which would cancel a ".." in link against a symbolic link before it.
		path = link
		if dir != "" && !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

// FoldCase returns a path as it must be compared with others. On macOS and Windows, names that
// differ only in case are usually one file.
func FoldCase(path string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// resolveDir is [Resolve] for the first result of [filepath.Split].
func resolveDir(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrNotExist) && dir != filepath.VolumeName(dir) {
		return Resolve(dir[:len(dir)-1])
	}
	return resolved, err
}

// isDescriptor reports whether a resolved path names an open file, as /dev/stdout does.
// Replacing the file behind it would lose what `-o /dev/stdout >> log` means to append to.
func isDescriptor(path string) bool {
	dir := filepath.Dir(path)
	inProc, _ := filepath.Match("/proc/*/fd", dir)
	return inProc || dir == "/dev/fd"
}
