package passes_test

// A case in testdata/ll says what its pipeline must achieve by counting the lines of the output that match a pattern:
//
//	; EXPECT @f /= load / == 1        lines of the function @f
//	; EXPECT @f:entry /sdiv/ == 0     lines of one of its blocks, which has none if it is gone
//	; EXPECT module /!range/ >= 1     lines of the whole module

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// expectation is an EXPECT line.
type expectation struct {
	// function is empty for the whole module, and block for the whole function.
	function, block string
	pattern         *regexp.Regexp
	relation        string
	count           int
}

var (
	// expectStart is lax, so that a line that is nearly right is an error and not a comment.
	expectStart = regexp.MustCompile(`^;+\s*EXPECT`)
	expectLine  = regexp.MustCompile(`^; EXPECT (?:module|(@[^\s:]+)(?::(\S+))?) /(.*)/ (==|<=|>=) (\d+)$`)
	// blockNumber matches the label of a block that has no name, and so need not be written.
	blockNumber = regexp.MustCompile(`^\d+$`)
)

// checkExpectations returns an error for each EXPECT line of the input that is malformed or does not hold.
// The output is laid out as LLVM prints it.
func checkExpectations(input, output string) error {
	var errs []error
	for line := range strings.Lines(input) {
		line = strings.TrimSpace(line)
		if !expectStart.MatchString(line) {
			continue
		}
		e, err := parseExpectation(line, input)
		if err == nil {
			err = e.check(output)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", line, err))
		}
	}
	return errors.Join(errs...)
}

func parseExpectation(line, input string) (*expectation, error) {
	parts := expectLine.FindStringSubmatch(line)
	if parts == nil {
		return nil, errors.New("not of the form ; EXPECT scope /pattern/ relation count")
	}
	pattern, err := regexp.Compile(parts[3])
	if err != nil {
		return nil, err
	}
	count, err := strconv.Atoi(parts[5])
	if err != nil {
		return nil, err
	}
	e := &expectation{function: parts[1], block: parts[2], pattern: pattern, relation: parts[4], count: count}
	if e.relation == ">=" && e.count == 0 {
		return nil, errors.New("holds of any output")
	}
	// A misspelt label would pass for a block that is gone.
	if e.block != "" && !blockNumber.MatchString(e.block) && !hasLabel(input, e.block) {
		return nil, fmt.Errorf("the input has no block %s", e.block)
	}
	return e, nil
}

func hasLabel(module, label string) bool {
	return regexp.MustCompile(`(?m)(^|[^\w.])` + regexp.QuoteMeta(label) + `:`).MatchString(module)
}

func (e *expectation) check(output string) error {
	lines, err := e.scope(output)
	if err != nil {
		return err
	}
	found := 0
	for _, line := range lines {
		if e.pattern.MatchString(line) {
			found++
		}
	}
	tooFew := found < e.count && e.relation != "<="
	tooMany := found > e.count && e.relation != ">="
	if tooFew || tooMany {
		return fmt.Errorf("found %d", found)
	}
	return nil
}

// scope returns the lines that are counted. Those of a function are the indented ones: not its header or its labels.
func (e *expectation) scope(output string) ([]string, error) {
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if e.function == "" {
		return lines, nil
	}
	header := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "define ") && strings.Contains(line, e.function+"(")
	})
	if header < 0 {
		return nil, fmt.Errorf("the output does not define %s", e.function)
	}
	var counted []string
	block := ""
	for _, line := range lines[header+1:] {
		switch {
		case line == "}":
			return counted, nil
		case !strings.HasPrefix(line, " "):
			block, _, _ = strings.Cut(line, ":")
		case e.block == "" || e.block == block:
			counted = append(counted, line)
		}
	}
	return nil, fmt.Errorf("%s has no end", e.function)
}

func TestExpectations(t *testing.T) {
	const input = "define i32 @f(ptr %p) {\nentry:\ngone:\nlast:\n}\n"
	const output = `@load = global i32 0

define i32 @f(ptr %load) {
entry:
  %a = load i32, ptr %load
  br label %last

last:                                             ; preds = %entry
  %b = load i32, ptr %load
  ret i32 %b
}

define i32 @g() {
  %c = load i32, ptr @load
  ret i32 %c
}
`
	for line, complaint := range map[string]string{
		"; EXPECT @f /load/ == 2":          "",
		"  ; EXPECT @f /load/ <= 2\r":      "",
		"; EXPECT @f /load/ >= 2":          "",
		"; EXPECT @f:last /load/ == 1":     "",
		"; EXPECT @f:gone /./ == 0":        "",
		"; EXPECT module /load/ == 5":      "",
		"; EXPECT @f /load/ == 1":          "found 2",
		"; EXPECT @f /load/ == 3":          "found 2",
		"; EXPECT @f /load/ <= 1":          "found 2",
		"; EXPECT @f /load/ >= 3":          "found 2",
		"; EXPECT @f /load/ >= 0":          "any output",
		"; EXPECT @h /load/ == 0":          "does not define @h",
		"; EXPECT @f:misspelt /load/ == 0": "no block misspelt",
		"; EXPECT @f /(/ == 0":             "missing closing )",
		"; EXPECT @f /load/ < 3":           "not of the form",
		"; EXPECT f /load/ == 2":           "not of the form",
		";EXPECT @f /load/ == 2":           "not of the form",
	} {
		err := checkExpectations(line+"\n"+input, output)
		switch {
		case complaint == "" && err != nil:
			t.Errorf("%q should hold: %v", line, err)
		case complaint != "" && (err == nil || !strings.Contains(err.Error(), complaint)):
			t.Errorf("%q: got %v, want an error with %q", line, err, complaint)
		}
	}
}
