package ssa

import (
	"slices"
	"strings"
	"sync/atomic"
)

// AttrSet is the attributes of one place: a function, a call, a parameter, an argument or a
// result. It never changes, and nil is the empty set.
type AttrSet struct {
	list     []Attribute
	summary  Attrs
	spelling string
	written  bool
	// Verified is for package verify, which notes there where the set was last found to fit.
	Verified atomic.Uint64
}

// NewAttrSet returns the set of some attributes, which it takes over.
func NewAttrSet(list ...Attribute) *AttrSet {
	if len(list) == 0 {
		return nil
	}
	s := &AttrSet{list: list}
	for _, a := range list {
		s.summary.add(a.meaning())
	}
	for _, a := range list {
		if a.Name == "memory" { // where several attributes speak of memory, LLVM heeds only one
			s.summary.ruledOut &= a.meaning().ruledOut
		}
	}
	return s
}

// WrittenAttrSet is [NewAttrSet] for a set that the module spells in some way, such as by a group.
func WrittenAttrSet(spelling string, list []Attribute) *AttrSet {
	s := NewAttrSet(list...)
	if s == nil {
		s = new(AttrSet)
	}
	s.spelling, s.written = spelling, true
	return s
}

// List returns the attributes. The caller must not change them.
func (s *AttrSet) List() []Attribute {
	if s == nil {
		return nil
	}
	return s.list
}

// Summary returns what the attributes amount to.
func (s *AttrSet) Summary() Attrs {
	if s == nil {
		return Attrs{}
	}
	return s.summary
}

// Has reports whether any of some attributes is present.
func (s *AttrSet) Has(some Attr) bool { return s != nil && s.summary.Has(some) }

// Find returns the attribute of a name.
func (s *AttrSet) Find(name string) (Attribute, bool) {
	for _, a := range s.List() {
		if a.Name == name {
			return a, true
		}
	}
	return Attribute{}, false
}

// Contains reports whether the set has an attribute with that very value.
func (s *AttrSet) Contains(a Attribute) bool { return slices.Contains(s.List(), a) }

// With returns the set with some attributes added, each in place of any of its name.
func (s *AttrSet) With(added ...Attribute) *AttrSet {
	if !slices.ContainsFunc(added, func(a Attribute) bool { return !s.Contains(a) }) {
		return s
	}
	kept := s.Without(func(old Attribute) bool {
		return slices.ContainsFunc(added, func(a Attribute) bool { return a.Name == old.Name })
	}).List()
	firstString := slices.IndexFunc(kept, Attribute.IsString)
	if firstString < 0 {
		firstString = len(kept)
	}
	return NewAttrSet(slices.Concat(kept[:firstString], added, kept[firstString:])...)
}

// Without returns the set without the attributes for which drop holds. That is s itself if there are none.
func (s *AttrSet) Without(drop func(Attribute) bool) *AttrSet {
	if !slices.ContainsFunc(s.List(), drop) {
		return s
	}
	return NewAttrSet(slices.DeleteFunc(slices.Clone(s.list), drop)...)
}

// IsWritten reports whether the set is one of the input's, as opposed to one that a pass made.
func (s *AttrSet) IsWritten() bool { return s == nil || s.written }

// String spells the set as the input does, or else attribute by attribute.
func (s *AttrSet) String() string {
	if s != nil && s.written {
		return s.spelling
	}
	words := make([]string, len(s.List()))
	for i, a := range s.List() {
		words[i] = a.String()
	}
	return strings.Join(words, " ")
}

// AttrList is all the attributes of a function's header or of a call.
type AttrList struct {
	Func, Result *AttrSet
	// Params has a set for each parameter or argument. The slice is shared: copy it to change it.
	Params []*AttrSet
}

// Param returns the attributes of a parameter or argument, counted from 0.
func (l *AttrList) Param(i int) *AttrSet {
	if i >= len(l.Params) {
		return nil
	}
	return l.Params[i]
}

// WithParam returns the list with other attributes for one parameter or argument.
func (l AttrList) WithParam(i int, set *AttrSet) AttrList {
	if l.Param(i) != set {
		params := make([]*AttrSet, max(len(l.Params), i+1))
		copy(params, l.Params)
		params[i] = set
		l.Params = params
	}
	return l
}

// Equal reports whether two lists have the very same sets.
func (l *AttrList) Equal(other *AttrList) bool {
	return l.Func == other.Func && l.Result == other.Result && slices.Equal(l.Params, other.Params)
}
