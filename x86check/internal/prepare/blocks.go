package prepare

import (
	"maps"
	"slices"

	"github.com/llopt/llopt/llirext/token"
)

// blockPrefix starts the name that a numbered block is given.
const blockPrefix = "llopt.block."

// NameBlocks gives the numbered blocks a name, because llc says which block a piece of assembly
// comes from only if that has one. An unreachable block keeps each number, so that no other changes:
//
//	7:    becomes    7: unreachable llopt.block.7:
//
// It leaves alone an entry, a number that is also a type's, and a number in any blockaddress.
func NameBlocks(module string) string {
	labels := []map[string]bool{{}} // the numbers to rename, before the first function and in each
	taken := map[string]bool{}
	inAddress := false
	for w := range windows(module) {
		switch {
		case w.text == "define":
			labels = append(labels, map[string]bool{})
		case w.Kind == token.Label && w.previous != "{" && isNumber(w.text[:len(w.text)-1]):
			labels[len(labels)-1][w.text[:len(w.text)-1]] = true
		case w.text == "type" && w.previous == "=":
			taken[w.beforePrevious] = true
		case w.text == "blockaddress":
			inAddress = true
		case inAddress && w.Kind == token.Local:
			taken[w.text] = true
			inAddress = false
		}
	}
	for _, numbers := range labels {
		maps.DeleteFunc(numbers, func(number string, _ bool) bool { return taken["%"+number] })
	}
	if !slices.ContainsFunc(labels, func(numbers map[string]bool) bool { return len(numbers) > 0 }) {
		return module
	}

	e := editor{text: module}
	for w := range windows(module) {
		switch {
		case w.text == "define":
			labels = labels[1:]
		case w.Kind == token.Label && labels[0][w.text[:len(w.text)-1]]:
			e.replace(w.Span, w.text+" unreachable "+blockPrefix+w.text)
		case w.Kind == token.Local && labels[0][w.text[1:]]:
			e.replace(w.Span, "%"+blockPrefix+w.text[1:])
		}
	}
	return e.result()
}
