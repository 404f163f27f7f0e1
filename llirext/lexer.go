package llirext

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A token kind. Punctuation is its own byte.
type kind uint8

const (
	tokEOF     kind = iota
	tokWord         // add, i32, nounwind
	tokLabel        // entry:
	tokLocal        // %x
	tokGlobal       // @x
	tokComdat       // $x
	tokMeta         // !dbg, !DILocation
	tokMetaID       // !12
	tokGroup        // #0
	tokRecord       // #dbg_value
	tokSummary      // ^0
	tokInt
	tokFloat
	tokString
	tokDots
)

// span is a stretch of the source.
type span struct{ start, end int32 }

const (
	classSpace = 1 << iota
	classDigit
	classWord // may be part of a keyword
	className // may be part of a name or label
	classHex
	classStop    // skipBody must look at it
	classBracket // skipBrackets must look at it too
)

var classes = func() (c [256]uint8) {
	mark := func(chars string, class uint8) {
		for i := range len(chars) {
			c[chars[i]] |= class
		}
	}
	mark(" \t\r\n\x00", classSpace)
	mark("0123456789", classDigit|classWord|className|classHex)
	mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", classWord|className)
	mark("-$.", className)
	mark("abcdefABCDEF", classHex)
	mark("\";/!{}", classStop)
	mark("@()[]<>", classBracket)
	return c
}()

// lexer walks the tokens of a module's text. It reports a fault by panicking with an *Error.
type lexer struct {
	m   *Module
	src string
	// The current token, and where the one before it ended.
	kind kind
	span
	prevEnd int32
	// commented is set when a comment lies between the previous token and this one.
	commented bool
}

func (l *lexer) seek(offset int32) {
	l.end = offset
	l.next()
}

func (l *lexer) text() string { return l.src[l.start:l.end] }

func (l *lexer) failAt(offset int32, format string, args ...any) {
	panic(l.m.Errorf(int(offset), format, args...))
}

// run returns the end of the run of bytes of a class that starts at i.
func run(src string, i int, class uint8) int {
	for i < len(src) && classes[src[i]]&class != 0 {
		i++
	}
	return i
}

func (l *lexer) at(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

// commentEnd returns the end of the comment that starts at i, or i if none does.
func (l *lexer) commentEnd(i int) int {
	switch {
	case l.at(i) == ';':
		line := l.src[i:]
		if n := strings.IndexByte(line, '\n'); n >= 0 {
			line = line[:n]
		}
		if n := strings.IndexByte(line, '\r'); n >= 0 {
			return i + n
		}
		return i + len(line)
	case l.at(i) == '/' && l.at(i+1) == '*':
		n := strings.Index(l.src[i+2:], "*/")
		if n < 0 {
			l.failAt(int32(i), "this comment is not closed")
		}
		return i + n + 4
	}
	return i
}

// stringEnd returns the end of the string whose opening quote is at i.
func (l *lexer) stringEnd(i int) int {
	n := strings.IndexByte(l.src[i+1:], '"')
	if n < 0 {
		l.failAt(int32(i), "this string is not closed; is the file truncated?")
	}
	return i + n + 2
}

func (l *lexer) next() {
	src, i := l.src, int(l.end)
	l.prevEnd, l.commented = l.end, false
	for {
		if i = run(src, i, classSpace); i == len(src) {
			l.kind, l.span = tokEOF, span{int32(i), int32(i)}
			return
		}
		if c := src[i]; c != ';' && (c != '/' || l.at(i+1) != '*') {
			break
		}
		i, l.commented = l.commentEnd(i), true
	}
	c, end := src[i], i+1
	k := kind(c)
	switch c {
	case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', ':':
	case '%':
		k, end = tokLocal, l.nameEnd(i)
	case '@':
		k, end = tokGlobal, l.nameEnd(i)
	case '!':
		if end = run(src, end, classDigit); end > i+1 {
			k = tokMetaID
			break
		}
		for end = run(src, end, className); l.at(end) == '\\'; {
			end = run(src, end+1, className)
		}
		if end > i+1 {
			k = tokMeta
		}
	case '#':
		if k, end = tokGroup, run(src, end, classDigit); end == i+1 {
			k, end = tokRecord, run(src, end, classWord)
		}
	case '^':
		k, end = tokSummary, run(src, end, classDigit)
	case '"':
		if k, end = tokString, l.stringEnd(i); l.at(end) == ':' {
			k, end = tokLabel, end+1
		}
	default:
		k, end = l.bare(i)
	}
	l.kind, l.span = k, span{int32(i), int32(end)}
}

// nameEnd returns the end of the name whose sigil is at i.
func (l *lexer) nameEnd(i int) int {
	if end := run(l.src, i+1, classDigit); end > i+1 {
		return end
	}
	if l.at(i+1) == '"' {
		return l.stringEnd(i + 1)
	}
	end := run(l.src, i+1, className)
	if end == i+1 {
		l.failAt(int32(i), "expected a name after %c", l.src[i])
	}
	return end
}

// bare reads a token that has no sigil: a keyword, a label or a number.
func (l *lexer) bare(i int) (kind, int) {
	src := l.src
	word := run(src, i, classWord)
	if end := run(src, word, className); end > i && l.at(end) == ':' {
		return tokLabel, end + 1
	}
	switch c := src[i]; {
	case classes[c]&classDigit != 0 || c == '-' || c == '+':
		return l.number(i)
	case word > i:
		if c == 'f' && strings.HasPrefix(src[i:], "f0x") {
			return tokFloat, word
		}
		return tokWord, word
	case c == '$':
		return tokComdat, l.nameEnd(i)
	case strings.HasPrefix(src[i:], "..."):
		return tokDots, i + 3
	case c == '/':
		l.failAt(int32(i), "unexpected '/'%s", notIRHint)
	}
	if r, size := utf8.DecodeRuneInString(src[i:]); size > 1 {
		l.failAt(int32(i), "unexpected character %#U; outside strings and comments, only ASCII may stand", r)
	}
	l.failAt(int32(i), "unexpected byte %q", src[i:i+1])
	return tokEOF, i
}

const notIRHint = "; if this is source code, compile it with clang -S -emit-llvm first"

func (l *lexer) number(start int) (kind, int) {
	src, i := l.src, start
	if src[i] == '-' || src[i] == '+' {
		i++
	}
	end := run(src, i, classDigit)
	exponent := func(marks string) {
		if strings.IndexByte(marks, l.at(end)) < 0 {
			return
		}
		digits := end + 1
		if c := l.at(digits); c == '+' || c == '-' {
			digits++
		}
		if after := run(src, digits, classDigit); after > digits {
			end = after
		}
	}
	switch {
	case end == i: // +inf, -qnan, +snan(0x1)
		end = run(src, i, classWord)
		switch src[i:end] {
		case "inf", "qnan":
		case "nan", "snan":
			if l.at(end) == '(' {
				end = min(run(src, end+1, classWord)+1, len(src))
			}
		default:
			l.failAt(int32(start), "expected a number after %c", src[start])
		}
	case l.at(end) == 'x' && src[i:end] == "0":
		if end++; strings.IndexByte("KLMHR", l.at(end)) >= 0 {
			end++
		}
		if end = run(src, end, classHex); l.at(end) == '.' {
			end = run(src, end+1, classHex)
		}
		exponent("pP")
	case l.at(end) == '.':
		end = run(src, end+1, classDigit)
		exponent("eE")
	default:
		return tokInt, end
	}
	return tokFloat, end
}

// skipBrackets moves past the bracket that is the current token and all that it holds.
// It works on bytes, which is several times as fast as reading tokens. If refer is not
// nil, it is told where each !N and @name inside starts.
func (l *lexer) skipBrackets(refer func(offset int)) { l.skip(classStop|classBracket, refer) }

// skipBody is skipBrackets for a function's body. It counts braces alone, which leaves a
// stray bracket for the reader to report where it stands.
func (l *lexer) skipBody(refer func(offset int)) { l.skip(classStop, refer) }

func (l *lexer) skip(stops uint8, refer func(offset int)) {
	src, depth := l.src, 0
	for i := int(l.start); i < len(src); i++ {
		c := src[i]
		if classes[c]&stops == 0 {
			continue
		}
		switch c {
		case '"':
			i = l.stringEnd(i) - 1
		case ';', '/':
			i = max(i, l.commentEnd(i)-1)
		case '!', '@':
			if refer != nil {
				refer(i)
			}
		case '(', '[', '{', '<':
			if depth++; depth > MaxNesting {
				l.failAt(int32(i), "brackets nest deeper than the limit of %d", MaxNesting)
			}
		default:
			if depth--; depth == 0 {
				l.seek(int32(i + 1))
				return
			}
		}
	}
	l.failAt(l.start, "this '%c' is not closed; is the file truncated?", l.kind)
}

// followedBy reports whether the token after the current one is of a kind.
func (l *lexer) followedBy(k kind) bool {
	ahead := *l
	ahead.next()
	return ahead.kind == k
}

func (l *lexer) is(word string) bool { return l.kind == tokWord && l.text() == word }

func (l *lexer) accept(k kind) bool {
	if l.kind != k {
		return false
	}
	l.next()
	return true
}

func (l *lexer) acceptWord(word string) bool {
	if !l.is(word) {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(k kind) {
	if l.kind != k {
		l.expected("'" + string(rune(k)) + "'")
	}
	l.next()
}

func (l *lexer) expectWord(word string) {
	if !l.acceptWord(word) {
		l.expected("'" + word + "'")
	}
}

// take returns the text of the current token, which must be of a kind, and moves on.
func (l *lexer) take(k kind, what string) string {
	if l.kind != k {
		l.expected(what)
	}
	text := l.text()
	l.next()
	return text
}

// count reads an unsigned decimal number.
func (l *lexer) count() uint64 {
	at := l.start
	n, err := strconv.ParseUint(l.take(tokInt, "a number"), 10, 64)
	if err != nil {
		l.failAt(at, "this number is out of range")
	}
	return n
}

// expected fails on the current token.
func (l *lexer) expected(what string) {
	if l.kind == tokEOF {
		l.failAt(l.prevEnd, "expected %s, but the file ends; is it truncated?", what)
	}
	text := l.text()
	if l.kind == tokWord && !knownWord(text) {
		err := l.m.Errorf(int(l.start), "unknown word '%.60s' where %s is expected", text, what)
		err.Unknown = true
		panic(err)
	}
	l.failAt(l.start, "expected %s, found '%.60s'", what, text)
}
