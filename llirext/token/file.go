package token

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on input. Past them, a module is refused.
const (
	// MaxSource is the size of the largest module, in bytes.
	MaxSource = 1 << 30
	// MaxNesting bounds how deep types, constants and brackets may nest.
	MaxNesting = 1000
)

// notAssembly lists the files that people pass by mistake, by their first bytes.
var notAssembly = []struct{ magic, what string }{
	{"BC\xC0\xDE", "LLVM bitcode; convert it with llvm-dis"},
	{"\xDE\xC0\x17\x0B", "LLVM bitcode; convert it with llvm-dis"},
	{"\x7FELF", "an ELF object file or executable"},
	{"\xCF\xFA\xED\xFE", "a Mach-O object file or executable"},
	{"\xCE\xFA\xED\xFE", "a Mach-O object file or executable"},
	{"\x64\x86", "a COFF object file"},
	{"MZ\x90", "a Windows executable"},
	{"\x00asm", "a WebAssembly module"},
	{"!<arch>\n", "an archive of object files"},
	{"\x1F\x8B", "compressed with gzip"},
}

// decode returns the text of a file as UTF-8 without a byte-order mark. Bytes that are
// not UTF-8 are kept. The result may share raw's memory.
func decode(name string, raw []byte) (string, error) {
	if len(raw) > MaxSource {
		return "", &Error{File: name, Message: fmt.Sprintf("the file is larger than the limit of %d bytes", MaxSource)}
	}
	text := unsafe.String(unsafe.SliceData(raw), len(raw))
	for _, kind := range notAssembly {
		if strings.HasPrefix(text, kind.magic) {
			return "", &Error{File: name, Message: "not LLVM assembly (.ll): the file is " + kind.what}
		}
	}
	if text == "" || text[0] < 0xEF { // no byte-order mark, so no copy
		return text, nil
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return "", &Error{File: name, Message: "cannot decode the text: " + err.Error()}
	}
	return text, nil
}

// File is the text of a module. It is safe for concurrent use.
type File struct {
	// Name labels the file in errors.
	Name string
	// Text is UTF-8 without a byte-order mark.
	Text string
	// Origins, in order, say where the text was copied from, if it was linked from other files.
	Origins []Origin

	linesOnce sync.Once
	lines     []int32 // where each starts
}

// Origin says that the lines from an offset on are those of another file, from the offset At on.
type Origin struct {
	Offset, At int32
	File       *File
}

// NewFile decodes UTF-8 or, with a byte-order mark, UTF-16. The file may share raw's memory. An error is an [*Error].
func NewFile(name string, raw []byte) (*File, error) {
	text, err := decode(name, raw)
	if err != nil {
		return nil, err
	}
	return &File{Name: name, Text: text}, nil
}

// Newline returns how the file's first line ends.
func (f *File) Newline() string {
	if n := strings.IndexByte(f.Text, '\n'); n > 0 && f.Text[n-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Place returns the file that an offset was first written in, and its line there, counted from 1.
func (f *File) Place(offset int) (name string, line int) {
	after := sort.Search(len(f.Origins), func(i int) bool { return int(f.Origins[i].Offset) > offset })
	if after == 0 {
		return f.Name, f.ownLine(offset)
	}
	origin := f.Origins[after-1]
	name, line = origin.File.Place(int(origin.At))
	return name, line + f.ownLine(offset) - f.ownLine(int(origin.Offset))
}

// Line returns the line of [File.Place].
func (f *File) Line(offset int) int {
	_, line := f.Place(offset)
	return line
}

func (f *File) ownLine(offset int) int {
	f.linesOnce.Do(func() {
		f.lines = []int32{0}
		for at := 0; ; {
			n := strings.IndexByte(f.Text[at:], '\n')
			if n < 0 {
				return
			}
			at += n + 1
			f.lines = append(f.lines, int32(at))
		}
	})
	return sort.Search(len(f.lines), func(i int) bool { return int(f.lines[i]) > offset })
}

// Errorf returns an error placed at an offset.
func (f *File) Errorf(offset int, format string, args ...any) *Error {
	name, line := f.Place(offset)
	start := int(f.lines[f.ownLine(offset)-1])
	return &Error{
		File: name, Line: line, Column: offset - start + 1,
		Message: fmt.Sprintf(format, args...), source: f.Text, lineStart: start,
	}
}
