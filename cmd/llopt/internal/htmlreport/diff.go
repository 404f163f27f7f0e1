package htmlreport

import (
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

// compare finds the lines that differ once the numbered names of before are renamed, one to one,
// to those of after. One deleted instruction or block shifts all the numbers that follow, which
// is no difference worth marking. Two operands that trade places are one.
//
// It aligns the texts without their numbers, guesses the renaming from the lines that match, and
// compares again under that renaming. A poor guess marks more lines, and hides none.
func compare(before, after string, lang language) comparison {
	c := comparison{Before: before, Edits: [][4]int{}}
	if before == after {
		return c
	}
	c.After = &after
	left, right := lang.lines(before), lang.lines(after)
	leftKeys, rightKeys := guessRenaming(left, right).keys(left, right)
	for _, d := range differences(leftKeys, rightKeys) {
		c.Edits = append(c.Edits, [4]int{d.Start, d.End, d.ReplStart, d.ReplEnd})
	}
	return c
}

// differences returns the ranges in which two lists differ, in order. One search gives up after
// some fifty differences and returns the rest as one, so each result is searched again.
func differences(left, right []string) []lcs.Diff {
	var found []lcs.Diff
	var search func(in lcs.Diff)
	search = func(in lcs.Diff) {
		for _, d := range lcs.DiffLines(left[in.Start:in.End], right[in.ReplStart:in.ReplEnd]) {
			d = lcs.Diff{Start: in.Start + d.Start, End: in.Start + d.End, ReplStart: in.ReplStart + d.ReplStart, ReplEnd: in.ReplStart + d.ReplEnd}
			if d == in {
				found = append(found, d)
			} else {
				search(d)
			}
		}
	}
	search(lcs.Diff{End: len(left), ReplEnd: len(right)})
	return found
}
