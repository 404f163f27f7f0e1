package htmlreport

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// renaming pairs numbered names of the left text with those of the right, one to one.
type renaming struct {
	toRight, toLeft map[string]string
}

// guessRenaming pairs the names of the lines that match but for their numbers. Parameters and
// labels come first: where they stand says what they are, so a use that disagrees is the change.
func guessRenaming(left, right []line) renaming {
	r := renaming{toRight: map[string]string{}, toLeft: map[string]string{}}
	r.pair(parameters(left), parameters(right))
	matches := matchShapes(left, right)
	for _, match := range matches {
		if match[0].isLabel {
			r.pair(match[0].names, match[1].names)
		}
	}
	for _, match := range matches {
		r.pair(match[0].names, match[1].names)
	}
	return r
}

// parameters returns the numbered values in the header of an IR function.
func parameters(lines []line) []string {
	header := slices.IndexFunc(lines, func(l line) bool { return strings.HasPrefix(l.shape, "define ") })
	if header < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(lines[header].names), func(name string) bool { return name[0] != '%' })
}

// matchShapes aligns the texts without their numbers, and returns the pairs of lines that match.
func matchShapes(left, right []line) (matches [][2]line) {
	shapes := func(lines []line) (shapes []string) {
		for _, l := range lines {
			shapes = append(shapes, l.shape)
		}
		return shapes
	}
	end := lcs.Diff{Start: len(left)}
	i, j := 0, 0
	for _, d := range append(differences(shapes(left), shapes(right)), end) {
		for ; i < d.Start; i, j = i+1, j+1 {
			matches = append(matches, [2]line{left[i], right[j]})
		}
		i, j = d.End, d.ReplEnd
	}
	return matches
}

// pair pairs two lists of names in order. If one pair contradicts an earlier one, the lines they
// come from are not the same code, and it pairs none.
func (r renaming) pair(left, right []string) {
	if len(left) != len(right) {
		return
	}
	var added []string
	for i, name := range left {
		switch {
		case r.toRight[name] == right[i]:
		case r.toRight[name] == "" && r.toLeft[right[i]] == "":
			r.toRight[name], r.toLeft[right[i]] = right[i], name
			added = append(added, name)
		default:
			for _, name := range added {
				delete(r.toLeft, r.toRight[name])
				delete(r.toRight, name)
			}
			return
		}
	}
}

// keys returns a string for each line. Those of a left and a right line are equal if the renaming
// turns the one into the other. A left name without a partner becomes "", which no right name is.
func (r renaming) keys(left, right []line) (leftKeys, rightKeys []string) {
	for _, l := range left {
		key := []string{l.shape}
		for _, name := range l.names {
			key = append(key, r.toRight[name])
		}
		leftKeys = append(leftKeys, strings.Join(key, "\n"))
	}
	for _, l := range right {
		rightKeys = append(rightKeys, strings.Join(append([]string{l.shape}, l.names...), "\n"))
	}
	return leftKeys, rightKeys
}
