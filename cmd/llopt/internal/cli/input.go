package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

func readInput(path string, in io.Reader, limit int64) ([]byte, error) {
	if path != Stdio {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // It was only read.
		in = file
	}
	// A regular file fits the first chunk, and is never copied. A stream's chunks are joined only
	// once it has ended within the limit, where io.ReadAll would double the memory of a refusal.
	const firstChunk, largestChunk = 16 << 10, 4 << 20
	var chunks [][]byte
	known, total := knownSize(in), int64(0)
	for size := cmp.Or(known, firstChunk) + 1; max(known, total) <= limit; size = min(total+firstChunk, largestChunk) {
		chunk := make([]byte, size)
		n, err := io.ReadFull(in, chunk)
		chunks, total = append(chunks, chunk[:n]), total+int64(n)
		switch {
		case err == nil || total > limit:
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, err
		case len(chunks) == 1:
			return chunks[0], nil
		default:
			return bytes.Join(chunks, nil), nil
		}
	}
	return nil, fmt.Errorf("it is larger than the limit of %d bytes", limit)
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

// Decode returns text as UTF-8, going by its byte-order mark, which it drops.
func Decode(text []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return decoded, err
}
