package cli

import (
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

// Chooses reports whether a pattern matches a function's name.
func (s Selector) Chooses(function string) bool {
	chosen := false
	for _, p := range s {
		if p.regexp.MatchString(function) {
			p.matched.Store(true)
			chosen = true
		}
	}
	return chosen
}

// Unmatched returns an error if a pattern of a flag has chosen nothing so far. The flag chooses what, such as a function.
func (s Selector) Unmatched(flag, what string) error {
	for _, p := range s {
		if !p.matched.Load() {
			return fmt.Errorf("%s %s: no such %s is defined (give the name as in the .ll file; * matches any text)", flag, Printable(p.text), what)
		}
	}
	return nil
}
