// Package words has sets of keywords that cost a run nothing unless it asks them.
package words

import (
	"strings"
	"sync"
)

// Set is a set of words. It is safe for concurrent use.
type Set struct {
	list    string
	once    sync.Once
	members map[string]bool
}

// Of returns the set of the words in a text, which white space separates.
func Of(list string) *Set { return &Set{list: list} }

// Has reports whether a word is in the set. A nil set is empty.
func (s *Set) Has(word string) bool {
	if s == nil {
		return false
	}
	s.once.Do(func() {
		s.members = map[string]bool{}
		for member := range strings.FieldsSeq(s.list) {
			s.members[member] = true
		}
	})
	return s.members[word]
}
