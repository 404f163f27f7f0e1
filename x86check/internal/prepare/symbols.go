package prepare

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/llopt/llopt/llirext/token"
)

// A name that is not plain is encoded: its bytes in hexadecimal, between these two.
const (
	encodedPrefix = "__llopt_"
	encodedSuffix = "_"
)

// plainName matches what every assembler reads as one name.
var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_.][A-Za-z0-9_.$]*$`) })

// isPlain reports whether a symbol, as written in a module but without its sigil, is safe in assembly.
func isPlain(written string) bool {
	if isNumber(written) {
		return true // @0 has no name, and llc makes one up.
	}
	name := token.Unquote(written)
	if name == "" || strings.HasPrefix(name, "llvm.") {
		return true // Such a name, or the lack of one, means something to llc.
	}
	return plainName().MatchString(name) && name != "." && !strings.HasPrefix(name, ".L") && !strings.Contains(name, encodedPrefix)
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func encode(written string) string {
	return encodedPrefix + hex.EncodeToString([]byte(token.Unquote(written))) + encodedSuffix
}

// Name returns the name in the module of a symbol that llc printed in LLVM's syntax, without its @.
func Name(symbol string) string {
	if name, rest, ok := decode(symbol); ok && rest == "" {
		return name
	}
	return token.Unquote(symbol)
}

// Reveal puts the true names, quoted, back into assembly or a message made from a prepared module.
func Reveal(text string) string {
	var out strings.Builder
	for {
		at := strings.Index(text, encodedPrefix)
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		if name, rest, ok := decode(text[at:]); ok {
			out.WriteString(strconv.Quote(name))
			text = rest
		} else {
			out.WriteString(encodedPrefix)
			text = text[at+len(encodedPrefix):]
		}
	}
}

func decode(text string) (name, rest string, ok bool) {
	text, starts := strings.CutPrefix(text, encodedPrefix)
	digits, rest, ends := strings.Cut(text, encodedSuffix)
	raw, err := hex.DecodeString(digits)
	return string(raw), rest, starts && ends && err == nil
}
