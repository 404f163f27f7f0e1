package htmlreport

import (
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
)

// comparison is two texts, and the lines in which they differ.
type comparison struct {
	Before string `json:"before"`
	// After is left out if it is the same as Before.
	After *string `json:"after,omitempty"`
	// Edits holds half-open ranges of lines: from and to in Before, then from and to in After.
	Edits [][4]int `json:"edits"`
}

// serialPrefixes come before the numbers that LLVM hands out in order. One deleted instruction or
// block shifts all that follow, which is no difference worth marking.
var serialPrefixes = []string{"%", "!", "#", "%bb.", "LBB", "LJTI", "LCPI", "Ltmp"}

func compare(before, after string) comparison {
	c := comparison{Before: before, Edits: [][4]int{}}
	if before == after {
		return c
	}
	c.After = &after
	for _, op := range difflib.NewMatcher(keys(before), keys(after)).GetOpCodes() {
		if op.Tag != 'e' {
			c.Edits = append(c.Edits, [4]int{op.I1, op.I2, op.J1, op.J2})
		}
	}
	return c
}

// keys returns the lines of text as they are compared.
func keys(text string) []string {
	if text == "" {
		return nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line, _, _ = strings.Cut(line, "; preds =")
		lines[i] = withoutSerials(strings.TrimRight(line, " "))
	}
	return lines
}

func withoutSerials(line string) string {
	var key strings.Builder
	for {
		start := strings.IndexAny(line, "0123456789")
		if start < 0 {
			return key.String() + line
		}
		lead, rest := line[:start], strings.TrimLeft(line[start:], "0123456789_")
		isLabel := lead == ""
		if isLabel || slices.ContainsFunc(serialPrefixes, func(prefix string) bool { return strings.HasSuffix(lead, prefix) }) {
			key.WriteString(lead)
		} else {
			key.WriteString(strings.TrimSuffix(line, rest))
		}
		line = rest
	}
}
