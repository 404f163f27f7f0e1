package graft

import (
	"errors"
	"fmt"
	"strings"

	"github.com/llopt/llopt/llirext/token"
)

// maxShown bounds the characters of an instruction or a definition that an error shows.
const maxShown = 200

// Locate restates an error about the text of a module for the module's author, who never saw that text.
// In place of a line, each [*token.Error] names its function and shows its instruction. Other errors, and nil, stay.
func Locate(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var located []error
		for _, each := range joined.Unwrap() {
			located = append(located, Locate(each))
		}
		return errors.Join(located...)
	}
	fault, ok := errors.AsType[*token.Error](err)
	if !ok || fault.Line == 0 {
		return err
	}
	message := placeOf(fault.Source()) + ": " + strings.TrimSuffix(fault.Message, token.FragmentHint)
	return &token.Error{File: fault.File, Message: withoutLentNames(message), Unknown: fault.Unknown}
}

// placeOf describes the line at an offset, in a text that is laid out as llir prints it.
func placeOf(source string, lineStart int) string {
	statement := statementAt(source, lineStart)
	name := definedName(statement)
	if header := functionAbove(source[:lineStart]); header != "" {
		name = definedName(header)
	}
	at := fmt.Sprintf("at '%.*s'", maxShown, statement)
	if name == "" {
		return at
	}
	return "in " + name + ", " + at
}

// functionAbove returns the header of the function in whose body a text ends, or "".
func functionAbove(text string) string {
	for text != "" {
		start := strings.LastIndexByte(text[:len(text)-1], '\n') + 1
		switch line := text[start:]; {
		case strings.HasPrefix(line, "define "):
			return line
		case strings.HasPrefix(line, "}"):
			return ""
		}
		text = text[:start]
	}
	return ""
}

// statementAt returns, as one line, the instruction or definition that has the line at an offset.
func statementAt(source string, lineStart int) string {
	for lineStart > 0 && continues(source[lineStart:]) {
		lineStart = strings.LastIndexByte(source[:lineStart-1], '\n') + 1
	}
	var lines []string
	for line := range strings.Lines(source[lineStart:]) {
		if len(lines) > 0 && !continues(line) {
			break
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, " ")
}

// continues reports whether a text starts with a further line of a switch, an invoke or a landingpad.
func continues(text string) bool {
	return strings.HasPrefix(text, "\t\t") || strings.HasPrefix(text, "\t]")
}
