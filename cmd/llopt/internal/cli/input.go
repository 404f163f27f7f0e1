package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// InputName is what messages call the input at path.
func InputName(path string) string {
	if path == Stdio {
		return "<stdin>"
	}
	return path
}

// ReadInput returns the contents of the file at path, or of stdin if path is [Stdio].
// It refuses more than limit bytes: a file before reading it, a stream on passing the limit.
func ReadInput(path string, stdin io.Reader, limit int64) ([]byte, error) {
	text, err := readInput(path, stdin, limit)
	if err != nil {
		return nil, FileError("read", InputName(path), err)
	}
	return text, nil
}

func readInput(path string, in io.Reader, limit int64) (text []byte, err error) {
	if path != Stdio {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // It was only read.
		in = file
	}
	size := knownSize(in)
	switch in = io.LimitReader(in, limit+1); {
	case size > limit:
	case size > 0:
		// One allocation, with the room that ReadFrom needs to see the end.
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(in)
		text = buffer.Bytes()
	default:
		text, err = io.ReadAll(in)
	}
	if max(size, int64(len(text))) > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d bytes", limit)
	}
	return text, err
}

// knownSize returns the size of a regular file, and 0 for a stream.
func knownSize(in io.Reader) int64 {
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}
