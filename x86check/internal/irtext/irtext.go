// Package irtext prepares the text of a module for llc.
//
// It makes two changes, and neither moves a line. Every function is given one CPU, because a
// "target-cpu" attribute overrides llc's -mcpu. And every unusual symbol is given a plain
// name, because llc prints a name like "1a" or "a@b" in a way that no assembler reads back.
package irtext

import (
	"encoding/hex"
	"iter"
	"strconv"
	"strings"

	lexer "github.com/llopt/llopt/llirext/token"
)

// The function attributes that name a CPU.
const (
	TargetCPU = `"target-cpu"`
	TuneCPU   = `"tune-cpu"`
)

// A disguised name is its bytes in hexadecimal, between these two.
const (
	disguiseStart = "__llopt_"
	disguiseEnd   = "_"
)

// Prepare returns module with plain symbols, and with cpu and tune as the value of every
// [TargetCPU] and [TuneCPU] attribute.
func Prepare(module, cpu, tune string) string {
	var out strings.Builder
	out.Grow(len(module))
	copied := 0
	for t := range tokens(module) {
		var with string
		switch {
		case t.key == TargetCPU:
			with = strconv.Quote(cpu)
		case t.key == TuneCPU:
			with = strconv.Quote(tune)
		case !isPlain(module[t.start:t.end]):
			with = disguiseStart + hex.EncodeToString([]byte(lexer.Unquote(module[t.start:t.end]))) + disguiseEnd
		default:
			continue
		}
		out.WriteString(module[copied:t.start])
		out.WriteString(with)
		copied = t.end
	}
	out.WriteString(module[copied:])
	return out.String()
}

// Name returns the name in the module of a symbol that llc printed in LLVM's syntax, without its @.
func Name(symbol string) string {
	if name, rest, ok := undisguise(symbol); ok && rest == "" {
		return name
	}
	return lexer.Unquote(symbol)
}

// Reveal puts the true names, quoted, back into assembly or a message made from a prepared module.
func Reveal(text string) string {
	var out strings.Builder
	for {
		at := strings.Index(text, disguiseStart)
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		if name, rest, ok := undisguise(text[at:]); ok {
			out.WriteString(strconv.Quote(name))
			text = rest
		} else {
			out.WriteString(disguiseStart)
			text = text[at+len(disguiseStart):]
		}
	}
}

func undisguise(text string) (name, rest string, ok bool) {
	text, starts := strings.CutPrefix(text, disguiseStart)
	digits, rest, ends := strings.Cut(text, disguiseEnd)
	raw, err := hex.DecodeString(digits)
	return string(raw), rest, starts && ends && err == nil
}

// Usual returns the value that an attribute, [TargetCPU] or [TuneCPU], has most often in
// module, or "" if there is none.
func Usual(module, attribute string) string {
	counts, usual := map[string]int{}, ""
	for t := range tokens(module) {
		if t.key == attribute {
			value := lexer.Unquote(module[t.start:t.end])
			if counts[value]++; counts[value] > counts[usual] {
				usual = value
			}
		}
	}
	return usual
}

// token is the value of a CPU attribute, or if key is empty the name of a global or comdat.
type token struct {
	start, end int
	key        string
}

func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for at := 0; at < len(text); {
			t := token{}
			switch c := text[at]; {
			case c == ';':
				at = after(text, at, '\n')
			case c == '"':
				end := wordEnd(text, at)
				if key := text[at:end]; key == TargetCPU || key == TuneCPU {
					if rest, ok := strings.CutPrefix(strings.TrimLeft(text[end:], " "), "="); ok {
						t = token{start: len(text) - len(strings.TrimLeft(rest, " ")), key: key}
					}
				}
				at = end
			case c == '@' || c == '$':
				at++
				t.start = at
			case c == '%' || isNameByte(c):
				// A $ inside another word starts no comdat.
				for at++; at < len(text) && isNameByte(text[at]); at++ {
				}
			default:
				at++
			}
			if t.start == 0 {
				continue
			}
			t.end = wordEnd(text, t.start)
			at = t.end
			isLabel := strings.HasPrefix(text[at:], ":")
			if t.end > t.start && !isLabel && !yield(t) {
				return
			}
		}
	}
}

// wordEnd returns the end of the string or bare name that starts at start.
func wordEnd(text string, start int) int {
	if strings.HasPrefix(text[start:], `"`) {
		return after(text, start+1, '"')
	}
	for start < len(text) && isNameByte(text[start]) {
		start++
	}
	return start
}

// after returns the position behind the next c, or the end of text.
func after(text string, from int, c byte) int {
	if n := strings.IndexByte(text[from:], c); n >= 0 {
		return from + n + 1
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '.' || c == '$' || c == '-'
}

// isPlain reports whether a name, as written in a module, is safe in assembly.
func isPlain(written string) bool {
	if isDigit(written[0]) {
		return true // @0 has no name, and llc makes one up.
	}
	name := lexer.Unquote(written)
	if name == "" || strings.HasPrefix(name, "llvm.") {
		return true // Such a name, or the lack of one, means something to llc.
	}
	if isDigit(name[0]) || name[0] == '$' || name == "." ||
		strings.HasPrefix(name, ".L") || strings.Contains(name, disguiseStart) {
		return false
	}
	for i := range len(name) {
		if !isNameByte(name[i]) || name[i] == '-' {
			return false
		}
	}
	return true
}
