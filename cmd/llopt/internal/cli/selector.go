package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
)

// Selector is the --function flags. The files of a batch share it.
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

// Unmatched returns an error if a pattern has chosen no function so far.
func (s Selector) Unmatched() error {
	for _, p := range s {
		if !p.matched.Load() {
			return fmt.Errorf("--function %s: no such function is defined (give the name as in the .ll file; * matches any text)", Printable(p.text))
		}
	}
	return nil
}
