// Package complete provides shell completion. The script for each shell only passes the
// command line to the program and shows the answer, so it never goes out of date.
package complete

import (
	"flag"
	"strings"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
)

// Request is the first argument with which the scripts call the program.
const Request = "__complete"

// Choice is a word that may be offered.
type Choice struct {
	Word, Help string
	// Rare words are offered only when no other word fits.
	Rare bool
}

// Grammar is what a command line may hold besides files.
type Grammar struct {
	Flags *flag.FlagSet
	// Values has, by a flag's name, the items of its comma-separated value.
	Values map[string][]Choice
	// Commands may be the first word.
	Commands []Choice
}

// Answer returns the completions of the last of the words, a line each: the whole word, a tab
// and its help. When there is none, the scripts complete file names.
func (g Grammar) Answer(words []string) string {
	if len(words) == 0 {
		return ""
	}
	word := strings.NewReplacer(`\`, "", `'`, "", `"`, "").Replace(words[len(words)-1])
	if len(words) > 1 && g.wantsValue(words[len(words)-2]) {
		return g.value(words[len(words)-2], word, 0)
	}
	name, _, hasValue := strings.Cut(word, "=")
	switch {
	case !strings.HasPrefix(word, "-"):
		// With nothing typed, a file is far likelier than a command.
		if len(words) == 1 && word != "" {
			return offer("", word, g.Commands)
		}
		return ""
	case hasValue:
		return g.value(name, word, len(name)+1)
	}
	var choices []Choice
	g.Flags.VisitAll(func(f *flag.Flag) {
		_, help := flag.UnquoteUsage(f)
		spelling := cli.Spell(f.Name)
		if word != "-" && !strings.HasPrefix(word, "--") {
			spelling = "-" + f.Name
		}
		choices = append(choices, Choice{Word: spelling, Help: help})
	})
	return offer("", word, choices)
}

// wantsValue reports whether word is a flag whose value is the next word.
func (g Grammar) wantsValue(word string) bool {
	f := g.Flags.Lookup(strings.TrimLeft(word, "-"))
	if f == nil || !strings.HasPrefix(word, "-") {
		return false
	}
	value, _ := flag.UnquoteUsage(f)
	return value != ""
}

// value completes the last item of a flag's value, which is word[start:].
func (g Grammar) value(name, word string, start int) string {
	start = max(start, strings.LastIndex(word, ",")+1)
	return offer(word[:start], word[start:], g.Values[strings.TrimLeft(name, "-")])
}

// offer lists the choices that begin with typed, each after head.
func offer(head, typed string, choices []Choice) string {
	var common, rare strings.Builder
	for _, choice := range choices {
		list := &common
		if choice.Rare {
			list = &rare
		}
		if strings.HasPrefix(choice.Word, typed) {
			list.WriteString(head + choice.Word + "\t" + choice.Help + "\n")
		}
	}
	if common.Len() > 0 {
		return common.String()
	}
	return rare.String()
}
