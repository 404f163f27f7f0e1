package llirext

import (
	"fmt"
	"strings"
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
	// MaxIntBits is the width of the widest integer type, which is also LLVM's.
	MaxIntBits = 1 << 23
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
