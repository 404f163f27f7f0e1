package ssa

import (
	"slices"
	"strconv"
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
	// low and high are the ends of a range attribute, which are equal if there is none that fits 64 bits.
	low, high int64
	processor atomic.Pointer[Processor]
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
		if a.Name == "range" {
			s.low, s.high = parseRange(a.Value)
		}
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

// parseRange reads a text such as "i8 0, 3".
func parseRange(text string) (low, high int64) {
	_, limits, _ := strings.Cut(text, " ")
	from, to, _ := strings.Cut(limits, ",")
	low, errLow := strconv.ParseInt(strings.TrimSpace(from), 10, 64)
	high, errHigh := strconv.ParseInt(strings.TrimSpace(to), 10, 64)
	if errLow != nil || errHigh != nil {
		return 0, 0
	}
	return low, high
}

// Range returns the numbers that a range attribute allows: from low up to but not including high, which may wrap round.
func (s *AttrSet) Range() (low, high int64, stated bool) {
	if s == nil {
		return 0, 0, false
	}
	return s.low, s.high, s.low != s.high
}

// Processor is what a function is compiled for.
type Processor struct {
	// CPU has no quotes, and may be empty.
	CPU string
	// Features each start with + or -.
	Features []string
}

var anyProcessor Processor

// Processor returns what the attributes of a function say about that. The caller must not change it.
func (s *AttrSet) Processor() *Processor {
	if s == nil {
		return &anyProcessor
	}
	if s.processor.Load() == nil {
		cpu, _ := s.Find(`"target-cpu"`)
		features, _ := s.Find(`"target-features"`)
		isSeparator := func(r rune) bool { return r == ',' || r == '"' }
		s.processor.Store(&Processor{strings.Trim(cpu.Value, `"`), strings.FieldsFunc(features.Value, isSeparator)})
	}
	return s.processor.Load()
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
