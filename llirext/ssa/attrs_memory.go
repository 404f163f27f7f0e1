package ssa

import (
	"slices"
	"strings"
)

// sharedMem is the memory that every release has one word for.
const sharedMem = OtherMem | ErrnoMem

// WithEffects returns the attributes of a function or a call with other effects on memory, as far as a release can say them.
func (s *AttrSet) WithEffects(e Effects, release int) *AttrSet {
	words := oldWords(e)
	if release >= ReleaseMemory && e != AnyMem {
		words = []Attribute{{Name: "memory", Value: spellEffects(e)}}
	}
	return s.Without(func(a Attribute) bool { return slices.Contains(memoryWords, a.Name) }).With(words...)
}

// Blurred returns the attributes of a function or a call without telling the memory of its arguments from other memory.
// It is for when a pointer becomes an argument, or stops being one.
func (s *AttrSet) Blurred(release int) *AttrSet {
	summary := s.Summary()
	before := summary.Memory()
	after := before | before.On(ArgMem|OtherMem).Everywhere()&(ArgMem|sharedMem)
	if after == before {
		return s
	}
	return s.WithEffects(after, release)
}

var memoryWords = []string{"memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"}

func spellEffects(e Effects) string {
	names := [...]string{0: "none", Ref: "read", Mod: "write", Ref | Mod: "readwrite"}
	var parts []string
	rest := e.On(sharedMem)
	if rest != 0 || e == 0 {
		parts = append(parts, names[rest])
	}
	if how := e.On(ArgMem); how != rest {
		parts = append(parts, "argmem: "+names[how])
	}
	if how := e.On(InaccessibleMem); how != rest {
		parts = append(parts, "inaccessiblemem: "+names[how])
	}
	return strings.Join(parts, ", ")
}

// oldWords says as much of some effects as LLVM 15 and older can.
func oldWords(e Effects) (words []Attribute) {
	switch {
	case e == 0:
		return []Attribute{{Name: "readnone"}}
	case e&^ArgMem == 0:
		words = append(words, Attribute{Name: "argmemonly"})
	case e&^InaccessibleMem == 0:
		words = append(words, Attribute{Name: "inaccessiblememonly"})
	case e&sharedMem == 0:
		words = append(words, Attribute{Name: "inaccessiblemem_or_argmemonly"})
	}
	switch e.On(AnyMem) {
	case Ref:
		words = append(words, Attribute{Name: "readonly"})
	case Mod:
		words = append(words, Attribute{Name: "writeonly"})
	}
	return words
}
