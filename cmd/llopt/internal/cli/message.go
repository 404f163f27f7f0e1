package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printf writes a message whose loss nobody could be told of, such as one to standard error.
// Results are not messages: write those with [WriteOutput], or check the error.
func Printf(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(w, format, args...)
}

// sourceError is an error that names its input, and may quote a line of it.
type sourceError interface {
	error
	Excerpt() string
}

// Errors returns those that were joined into err, or else err alone.
func Errors(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	return []error{err}
}

// PrintError reports err in one write. An error in the text of a module is printed as compilers
// do, with its source line and a caret; any other follows the program's name.
func PrintError(stderr io.Writer, err error) {
	var report strings.Builder
	for _, each := range Errors(err) {
		text := "llopt: " + each.Error()
		if source, ok := errors.AsType[sourceError](each); ok {
			text = each.Error() + "\n" + source.Excerpt()
		}
		report.WriteString(escape(strings.TrimRight(text, "\n"), "\n\t") + "\n")
	}
	Printf(stderr, "%s", report.String())
}

// UsageError reports wrong usage of a command, such as "llopt cost", and returns [ExitUsage].
func UsageError(stderr io.Writer, command string, err error) int {
	PrintError(stderr, fmt.Errorf("%w\nrun '%s --help' for usage", err, command))
	return ExitUsage
}

// LineMessage returns a warning or a remark on a line of a file, ready to print.
func LineMessage(file string, line int, message string) string {
	return Printable(fmt.Sprintf("%s:%d: %s", file, line, message)) + "\n"
}

// Printable escapes the control characters and stray bytes in a name from the user's files,
// so that it cannot break a line or a table, or drive a terminal.
func Printable(name string) string { return escape(name, "") }

// escape writes the control characters of text, but for those in keep, as Go would.
func escape(text, keep string) string {
	var out strings.Builder
	out.Grow(len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		if r == utf8.RuneError && size == 1 || unicode.IsControl(r) && !strings.ContainsRune(keep, r) {
			char = strings.Trim(strconv.Quote(char), `"`)
		}
		out.WriteString(char)
		text = text[size:]
	}
	return out.String()
}

// FileError words a failure to do something, such as "read", to the file that the user knows
// as name. It leaves out the system call, and the name of any temporary file.
func FileError(verb, name string, err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	} else if link, ok := errors.AsType[*os.LinkError](err); ok {
		err = link.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, Printable(name), err)
}
