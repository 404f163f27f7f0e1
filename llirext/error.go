package llirext

import (
	"errors"
	"fmt"
	"sort"
	"strings"
	"unicode"
)

// Error is a fault in the input, with its place.
type Error struct {
	File string
	// Line and Column count from 1, the column in bytes. Both are 0 when the fault has no place.
	Line, Column int
	Message      string
	// Unknown marks a word that llopt does not know. The text may be valid in a later LLVM.
	Unknown bool

	text string // the line
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Excerpt returns the source line and, on a second line, a caret under the column.
// A long line is cut to the part around the column. It is empty when there is no place.
func (e *Error) Excerpt() string {
	if e.Line == 0 {
		return ""
	}
	const reach = 100
	at := min(e.Column-1, len(e.text))
	before, after := e.text[:at], e.text[at:]
	if len(before) > reach {
		before = "..." + before[len(before)-reach:]
	}
	if len(after) > reach {
		after = after[:reach] + "..."
	}
	printable := func(r rune) rune {
		if r != '\t' && !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}
	blank := func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}
	return strings.Map(printable, before+after) + "\n" + strings.Map(blank, before) + "^"
}

// Line returns the line, counted from 1, of an offset in the module's source.
func (m *Module) Line(offset int) int {
	m.linesOnce.Do(func() {
		m.lines = []int32{0}
		for at := 0; ; {
			n := strings.IndexByte(m.src[at:], '\n')
			if n < 0 {
				return
			}
			at += n + 1
			m.lines = append(m.lines, int32(at))
		}
	})
	return sort.Search(len(m.lines), func(i int) bool { return int(m.lines[i]) > offset })
}

// Errorf returns an error placed at an offset in the module's source.
func (m *Module) Errorf(offset int, format string, args ...any) *Error {
	line := m.Line(offset)
	start := int(m.lines[line-1])
	text, _, _ := strings.Cut(m.src[start:], "\n")
	return &Error{
		File: m.Name, Line: line, Column: offset - start + 1,
		Message: fmt.Sprintf(format, args...), text: strings.TrimSuffix(text, "\r"),
	}
}

// catch turns the *Error with which the parser unwinds into a returned error.
func catch(err *error) {
	r := recover()
	if r == nil {
		return
	}
	var fault *Error
	if e, ok := r.(error); !ok || !errors.As(e, &fault) {
		panic(r)
	}
	*err = fault
}
