// Package token splits LLVM assembly into tokens, and reports faults with their place.
//
// A [Lexer] reports a fault by panicking with an [*Error], so that a parser reads like its
// grammar. Whoever starts a parse defers [Catch].
package token

import (
	"strings"
	"unicode/utf8"
)

// Kind is the class of a token. Punctuation is its own byte.
type Kind uint8

// The kinds of token.
const (
	EOF     Kind = iota
	Word         // add, i32, nounwind
	Label        // entry:
	Local        // %x
	Global       // @x
	Comdat       // $x
	Meta         // !dbg, !DILocation
	MetaID       // !12
	Group        // #0
	Record       // #dbg_value
	Summary      // ^0
	Int
	Float
	String
	Dots
)

// Span is a stretch of a file.
type Span struct{ Start, End int32 }

const (
	classSpace = 1 << iota
	classDigit
	classWord // may be part of a keyword
	className // may be part of a name or label
	classHex
	classStop    // SkipBody must look at it
	classBracket // SkipBrackets must look at it too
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
	mark("\";/!@{}", classStop)
	mark("()[]<>", classBracket)
	return c
}()

// Lexer walks the tokens of a text. Start it with [Lexer.MoveTo].
type Lexer struct {
	// File places the faults, and Src is the text, which is usually File's.
	File *File
	Src  string
	// Known tells a misplaced keyword, which is an error, from one that a later LLVM may have. It may be nil.
	Known func(word string) bool
	// Kind and Span are the current token's, and PrevEnd is where the one before it ended.
	Kind Kind
	Span
	PrevEnd int32
	// Commented is set when a comment lies between the previous token and this one.
	Commented bool
}

// Lexer returns a lexer of the file's text.
func (f *File) Lexer() Lexer { return Lexer{File: f, Src: f.Text} }

// MoveTo makes the first token from an offset on the current one.
func (l *Lexer) MoveTo(offset int32) {
	l.End = offset
	l.Next()
}

// Text returns the current token.
func (l *Lexer) Text() string { return l.Src[l.Start:l.End] }

// Failf reports a fault at an offset.
func (l *Lexer) Failf(offset int32, format string, args ...any) {
	panic(l.File.Errorf(int(offset), format, args...))
}

// IsSpace reports whether a byte is white space.
func IsSpace(c byte) bool { return classes[c]&classSpace != 0 }

// IsDigit reports whether a byte is a decimal digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsNameByte reports whether a byte may be part of a name that is not quoted.
func IsNameByte(c byte) bool { return classes[c]&className != 0 }

// DigitsEnd returns the end of the run of digits that starts at i.
func DigitsEnd(src string, i int) int { return run(src, i, classDigit) }

// run returns the end of the run of bytes of a class that starts at i.
func run(src string, i int, class uint8) int {
	for i < len(src) && classes[src[i]]&class != 0 {
		i++
	}
	return i
}

// ByteAt returns a byte of the text, or 0 past its end.
func (l *Lexer) ByteAt(i int) byte {
	if i < len(l.Src) {
		return l.Src[i]
	}
	return 0
}

// CommentEnd returns the end of the comment that starts at i, or i if none does.
func (l *Lexer) CommentEnd(i int) int {
	switch {
	case l.ByteAt(i) == ';':
		line := l.Src[i:]
		if n := strings.IndexByte(line, '\n'); n >= 0 {
			line = line[:n]
		}
		if n := strings.IndexByte(line, '\r'); n >= 0 {
			return i + n
		}
		return i + len(line)
	case l.ByteAt(i) == '/' && l.ByteAt(i+1) == '*':
		n := strings.Index(l.Src[i+2:], "*/")
		if n < 0 {
			l.Failf(int32(i), "this comment is not closed")
		}
		return i + n + 4
	}
	return i
}

// stringEnd returns the end of the string whose opening quote is at i.
func (l *Lexer) stringEnd(i int) int {
	n := strings.IndexByte(l.Src[i+1:], '"')
	if n < 0 {
		l.Failf(int32(i), "this string is not closed; is the file truncated?")
	}
	return i + n + 2
}

// Next moves on to the following token.
func (l *Lexer) Next() {
	src, i := l.Src, int(l.End)
	l.PrevEnd, l.Commented = l.End, false
	for {
		i = run(src, i, classSpace)
		if i == len(src) {
			l.Kind, l.Span = EOF, Span{Start: int32(i), End: int32(i)}
			return
		}
		if c := src[i]; c != ';' && (c != '/' || l.ByteAt(i+1) != '*') {
			break
		}
		i, l.Commented = l.CommentEnd(i), true
	}
	c, end := src[i], i+1
	k := Kind(c)
	switch c {
	case ',', '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', ':':
	case '%':
		k, end = Local, l.NameEnd(i)
	case '@':
		k, end = Global, l.NameEnd(i)
	case '!':
		end = run(src, end, classDigit)
		if end > i+1 {
			k = MetaID
			break
		}
		for end = run(src, end, className); l.ByteAt(end) == '\\'; {
			end = run(src, end+1, className)
		}
		if end > i+1 {
			k = Meta
		}
	case '#':
		k, end = Group, run(src, end, classDigit)
		if end == i+1 {
			k, end = Record, run(src, end, classWord)
		}
	case '^':
		k, end = Summary, run(src, end, classDigit)
	case '"':
		k, end = String, l.stringEnd(i)
		if l.ByteAt(end) == ':' {
			k, end = Label, end+1
		}
	default:
		k, end = l.bare(i)
	}
	l.Kind, l.Span = k, Span{Start: int32(i), End: int32(end)}
}

// NameEnd returns the end of the name whose sigil is at i.
func (l *Lexer) NameEnd(i int) int {
	if end := run(l.Src, i+1, classDigit); end > i+1 {
		return end
	}
	if l.ByteAt(i+1) == '"' {
		return l.stringEnd(i + 1)
	}
	end := run(l.Src, i+1, className)
	if end == i+1 {
		l.Failf(int32(i), "expected a name after %c", l.Src[i])
	}
	return end
}

// bare reads a token that has no sigil: a keyword, a label or a number.
func (l *Lexer) bare(i int) (Kind, int) {
	src := l.Src
	word := run(src, i, classWord)
	if end := run(src, word, className); end > i && l.ByteAt(end) == ':' {
		return Label, end + 1
	}
	switch c := src[i]; {
	case classes[c]&classDigit != 0 || c == '-' || c == '+':
		return l.number(i)
	case word > i:
		if c == 'f' && strings.HasPrefix(src[i:], "f0x") {
			return Float, word
		}
		return Word, word
	case c == '$':
		return Comdat, l.NameEnd(i)
	case strings.HasPrefix(src[i:], "..."):
		return Dots, i + 3
	case c == '/':
		l.Failf(int32(i), "unexpected '/'%s", NotIRHint)
	}
	if r, size := utf8.DecodeRuneInString(src[i:]); size > 1 {
		l.Failf(int32(i), "unexpected character %#U; outside strings and comments, only ASCII may stand", r)
	}
	l.Failf(int32(i), "unexpected byte %q", src[i:i+1])
	return EOF, i
}

// NotIRHint ends the message about text that looks like a programming language.
const NotIRHint = "; if this is source code, compile it with clang -S -emit-llvm first"

func (l *Lexer) number(start int) (Kind, int) {
	src, i := l.Src, start
	if src[i] == '-' || src[i] == '+' {
		i++
	}
	end := run(src, i, classDigit)
	exponent := func(marks string) {
		if strings.IndexByte(marks, l.ByteAt(end)) < 0 {
			return
		}
		digits := end + 1
		if c := l.ByteAt(digits); c == '+' || c == '-' {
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
			if l.ByteAt(end) == '(' {
				end = min(run(src, end+1, classWord)+1, len(src))
			}
		default:
			l.Failf(int32(start), "expected a number after %c", src[start])
		}
	case l.ByteAt(end) == 'x' && src[i:end] == "0":
		end++
		if strings.IndexByte("KLMHR", l.ByteAt(end)) >= 0 {
			end++
		}
		end = run(src, end, classHex)
		if l.ByteAt(end) == '.' {
			end = run(src, end+1, classHex)
		}
		exponent("pP")
	case l.ByteAt(end) == '.':
		end = run(src, end+1, classDigit)
		exponent("eE")
	default:
		return Int, end
	}
	return Float, end
}
