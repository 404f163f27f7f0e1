package htmlreport

import (
	"strings"
)

// line is a line of code, taken apart into the names that LLVM hands out in order and the rest.
type line struct {
	// shape is the text with the kind of each numbered name in its place.
	shape string
	names []string
	// isLabel is set if the line is nothing but the definition of its one name.
	isLabel bool
}

// language tells which words of a text are numbered names.
type language struct {
	// numbered returns the kind of name that a word is, or "" if it is none.
	numbered func(word string) (kind string)
	// normalize drops from a line what says nothing, and spells a label as its uses do.
	normalize func(text string) string
}

const digits = "0123456789"

var (
	llvmIR = language{
		numbered: func(word string) string {
			if strings.ContainsAny(word[:1], "%!#") && consistsOf(word[1:], digits) {
				return word[:1]
			}
			return ""
		},
		normalize: func(text string) string {
			text, _, _ = strings.Cut(text, "; preds =")
			if label, _, ok := strings.Cut(text, ":"); ok && consistsOf(label, digits) {
				text = "%" + text
			}
			return strings.TrimRight(text, " ")
		},
	}
	assembly = language{
		numbered: func(word string) string {
			word = strings.TrimPrefix(word, ".")           // Mach-O and 32-bit COFF write no dot.
			word = strings.Replace(word, "%bb.", "LBB", 1) // a block that nothing jumps to
			for _, kind := range []string{"LBB", "LJTI", "LCPI", "Ltmp"} {
				if number, ok := strings.CutPrefix(word, kind); ok && consistsOf(number, digits+"_") {
					return kind
				}
			}
			return ""
		},
		normalize: func(text string) string { return text },
	}
)

func consistsOf(text, set string) bool { return text != "" && strings.Trim(text, set) == "" }

func (lang language) lines(text string) []line {
	if text == "" {
		return nil
	}
	var lines []line
	for text := range strings.SplitSeq(text, "\n") {
		lines = append(lines, lang.line(lang.normalize(text)))
	}
	return lines
}

func (lang language) line(text string) line {
	var l line
	var shape strings.Builder
	for rest := text; rest != ""; {
		word := firstWord(rest)
		rest = rest[len(word):]
		if kind := lang.numbered(word); kind != "" {
			l.names = append(l.names, word)
			word = "\n" + kind // No line holds a newline, so no other text has this shape.
		}
		shape.WriteString(word)
	}
	l.shape = shape.String()
	l.isLabel = len(l.names) == 1 && text == l.names[0]+":"
	return l
}

// firstWord returns the quoted string, the name or else the byte that text starts with.
func firstWord(text string) string {
	if text[0] == '"' {
		if length := strings.IndexByte(text[1:], '"'); length >= 0 {
			return text[:length+2]
		}
	}
	end := 0
	for end < len(text) && isInName(text[end]) {
		end++
	}
	return text[:max(end, 1)]
}

func isInName(c byte) bool {
	isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	return isLetter || strings.IndexByte(digits+"_.%!#", c) >= 0
}
