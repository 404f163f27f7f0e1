package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
)

// Selector is the --function or the --export flags. The files of a batch share it.
type Selector []*pattern

type pattern struct {
	text    string
	regexp  *regexp.Regexp
	matched atomic.Bool
}

// Add takes a name with or without its @ and quotes. Only * is special, since mangled names
// hold ? and brackets.
func (s *Selector) Add(text string) error {
	name := strings.TrimPrefix(text, "@")
	if len(name) > 2 && name[0] == '"' && name[len(name)-1] == '"' {
		name = name[1 : len(name)-1]
	}
	if name == "" {
		return errors.New("the name is empty")
	}
	compiled, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*") + `$`)
	if err != nil {
		return err
	}
	*s = append(*s, &pattern{text: text, regexp: compiled})
	return nil
}

// Chooses reports whether a pattern matches a name.
func (s Selector) Chooses(name string) bool {
	chosen := false
	for _, p := range s {
		if p.regexp.MatchString(name) {
			p.matched.Store(true)
			chosen = true
		}
	}
	return chosen
}

// Unmatched returns an error if a name given to --function or to --export has chosen nothing so far.
func Unmatched(functions, exports Selector) error {
	return cmp.Or(functions.unmatched("--function", "function"), exports.unmatched("--export", "external symbol"))
}

func (s Selector) unmatched(flag, what string) error {
	for _, p := range s {
		if !p.matched.Load() {
			return fmt.Errorf("%s %s: no such %s is defined (give the name as in the .ll file; * matches any text)", flag, Printable(p.text), what)
		}
	}
	return nil
}
