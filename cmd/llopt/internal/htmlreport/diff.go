package htmlreport

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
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
	left, right := keys(before), keys(after)
	c.addEdits(left, right, lcs.Diff{End: len(left), ReplEnd: len(right)})
	return c
}

// addEdits compares a range of lines on each side. One search gives up after some fifty
// differences and returns the rest as one, so each result is searched again.
func (c *comparison) addEdits(left, right []string, in lcs.Diff) {
	for _, d := range lcs.DiffLines(left[in.Start:in.End], right[in.ReplStart:in.ReplEnd]) {
		d = lcs.Diff{Start: in.Start + d.Start, End: in.Start + d.End, ReplStart: in.ReplStart + d.ReplStart, ReplEnd: in.ReplStart + d.ReplEnd}
		if d == in {
			c.Edits = append(c.Edits, [4]int{d.Start, d.End, d.ReplStart, d.ReplEnd})
		} else {
			c.addEdits(left, right, d)
		}
	}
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
