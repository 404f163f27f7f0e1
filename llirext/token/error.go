package token

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// FragmentHint ends the message about a name that a whole module would define.
const FragmentHint = "; if this is a fragment of a module, use --allow-incomplete-ir"

// Error is a fault in the input, with its place.
type Error struct {
	File string
	// Line and Column count from 1, the column in bytes. Both are 0 when the fault has no place.
	Line, Column int
	Message      string
	// Unknown marks a word that llopt does not know. The text may be valid in a later LLVM.
	Unknown bool

	// source is the whole text, and lineStart the offset of the line in it.
	source    string
	lineStart int
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Source returns the text that holds the fault, and where its line starts. The text is empty when there is no place.
func (e *Error) Source() (text string, lineStart int) { return e.source, e.lineStart }

// Excerpt returns the source line and, on a second line, a caret under the column.
// A long line is cut to the part around the column. It is empty when there is no place.
func (e *Error) Excerpt() string {
	if e.Line == 0 {
		return ""
	}
	const reach = 100
	line, _, _ := strings.Cut(e.source[e.lineStart:], "\n")
	line = strings.TrimSuffix(line, "\r")
	at := min(e.Column-1, len(line))
	before, after := line[:at], line[at:]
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

// Catch turns the *Error with which the parser unwinds into a returned error.
func Catch(err *error) {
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
