package llirext

import (
	"strconv"
	"strings"
)

// name identifies a global, a type or a local. %"7" and %7 are different names, while
// %"\61b" and %ab are the same.
type name struct {
	text     string // unescaped; for a number, its digits without leading zeros
	numbered bool
}

// nameOf reads a name as it is spelled after its sigil.
func nameOf(spelling string) name {
	if spelling[0] == '"' {
		return name{text: Unquote(spelling)}
	}
	if run(spelling, 0, classDigit) < len(spelling) {
		return name{text: spelling}
	}
	for len(spelling) > 1 && spelling[0] == '0' {
		spelling = spelling[1:]
	}
	return name{spelling, true}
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

// decimal returns the value of a run of digits, or -1 if it is not one or does not fit 32 bits.
func decimal(digits string) int64 {
	n := int64(0)
	for i := range len(digits) {
		d := digits[i] - '0'
		if n = n*10 + int64(d); d > 9 || n >= 1<<32 {
			return -1
		}
	}
	if digits == "" {
		return -1
	}
	return n
}

// numberTable maps the numbers of a file to entries. Numbers are almost always dense,
// but a file may use any, so those past a bound go to a map.
type numberTable[T comparable] struct {
	dense  []T
	sparse map[int64]T
	bound  int64
}

func (t *numberTable[T]) get(n int64) T {
	if uint64(n) < uint64(len(t.dense)) {
		return t.dense[n]
	}
	return t.sparse[n]
}

func (t *numberTable[T]) set(n int64, entry T) {
	if n < 0 || n >= t.bound {
		if t.sparse == nil {
			t.sparse = map[int64]T{}
		}
		t.sparse[n] = entry
		return
	}
	if more := int(n) + 1 - len(t.dense); more > 0 {
		t.dense = append(t.dense, make([]T, more)...)
	}
	t.dense[n] = entry
}

func (t *numberTable[T]) reset(bound int64) {
	t.dense, t.sparse, t.bound = t.dense[:0], nil, bound
}

// plainWords are the keywords that no other table holds.
var plainWords = wordSet(`to from within unwind caller x vscale addrspace true false null none undef poison
	zeroinitializer tail musttail notail volatile atomic weak syncscope cleanup catch filter asm define declare
	attributes global constant type target source_filename c splat blockaddress`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// knownWord tells a misplaced keyword, which is an error, from one that llopt has never met.
func knownWord(word string) bool {
	_, attribute := attrKinds[word]
	return attribute || plainWords[word] || opByName[word] != 0 || flagNamed(word) != 0 ||
		isTypeWord(word) || isConvention(word) || linkageWords[word]
}
