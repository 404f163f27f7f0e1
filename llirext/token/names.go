package token

import (
	"fmt"
	"strconv"
	"strings"
)

// Name identifies a global, a type or a local. %"7" and %7 are different names, while
// %"\61b" and %ab are the same.
type Name struct {
	Text     string // unescaped; for a number, its digits without leading zeros
	Numbered bool
}

// NameOf reads a name as it is spelled after its sigil.
func NameOf(spelling string) Name {
	if spelling[0] == '"' {
		return Name{Text: Unquote(spelling)}
	}
	if run(spelling, 0, classDigit) < len(spelling) {
		return Name{Text: spelling}
	}
	for len(spelling) > 1 && spelling[0] == '0' {
		spelling = spelling[1:]
	}
	return Name{spelling, true}
}

// Unquote returns the bytes that a string or a name stands for, with or without its quotes.
func Unquote(written string) string {
	s := strings.TrimSuffix(strings.TrimPrefix(written, `"`), `"`)
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case c != '\\':
		case i+1 < len(s) && s[i+1] == '\\':
			i++
		case i+2 < len(s) && classes[s[i+1]]&classes[s[i+2]]&classHex != 0:
			n, _ := strconv.ParseUint(s[i+1:i+3], 16, 8) // two hex digits always fit
			c, i = byte(n), i+2
		}
		out = append(out, c)
	}
	return string(out)
}

// Decimal returns the value of a run of digits, or -1 if it is not one or does not fit 32 bits.
func Decimal(digits string) int64 {
	n := int64(0)
	for i := range len(digits) {
		d := digits[i] - '0'
		n = n*10 + int64(d)
		if d > 9 || n >= 1<<32 {
			return -1
		}
	}
	if digits == "" {
		return -1
	}
	return n
}

// String spells the name, without a sigil, in quotes if it needs them.
func (n Name) String() string {
	if n.Numbered || n.Text != "" && !IsDigit(n.Text[0]) && run(n.Text, 0, className) == len(n.Text) {
		return n.Text
	}
	return Quote(n.Text)
}

// Quote spells some bytes as a string.
func Quote(text string) string {
	out := []byte{'"'}
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = fmt.Appendf(out, `\%02X`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
