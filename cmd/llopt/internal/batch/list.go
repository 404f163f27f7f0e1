package batch

import (
	"io"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

// maxList is the size of a list of some ten million paths.
const maxList = 1 << 30

// ReadList returns the paths in the file at path, or in stdin if path is [cli.Stdio]. They are
// one a line, or each ends in a NUL, as find -print0 writes them.
func ReadList(path string, stdin io.Reader) ([]string, error) {
	data, err := cli.ReadInput(path, stdin, maxList)
	if err != nil {
		return nil, err
	}
	data, err = cli.Decode(data)
	if err != nil {
		return nil, cli.FileError("read", cli.InputName(path), err)
	}
	text, separators := string(data), "\r\n"
	if strings.Contains(text, "\x00") {
		separators = "\x00"
	}
	paths := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	for i, path := range paths {
		if path == cli.Stdio {
			paths[i] = "./" + path
		}
	}
	return paths, nil
}
