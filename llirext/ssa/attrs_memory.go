package ssa

import (
	"slices"
	"strings"
)

// ModRef is a set of ways to access memory.
type ModRef uint8

// The ways to access memory.
const (
	Ref ModRef = 1 << iota
	Mod
)

// Effects says how a function may access each kind of memory.
type Effects uint8

// The kinds of memory that [Effects] tells apart.
const (
	ArgMem Effects = 3 << (2 * iota)
	InaccessibleMem
	ErrnoMem
	OtherMem

	// AnyMem is reading and writing all memory.
	AnyMem = ArgMem | InaccessibleMem | ErrnoMem | OtherMem

	// Reads is reading all memory, and Writes is writing it.
	Reads  Effects = 0x55
	Writes Effects = 0xAA
)

// On returns the accesses to some kinds of memory.
func (e Effects) On(kinds Effects) ModRef {
	e &= kinds
	e |= e >> 4
	return ModRef(e|e>>2) & (Ref | Mod)
}

// Everywhere returns the effects of accessing all memory in some ways.
func (how ModRef) Everywhere() Effects { return Effects(how) * Reads }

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

// WithArgMemMerged returns the attributes of a function or a call without telling the memory of its arguments from other memory.
// It is for when a pointer becomes an argument, or stops being one.
func (s *AttrSet) WithArgMemMerged(release int) *AttrSet {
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

// memoryMeaning reads what the brackets of memory(...) hold.
func memoryMeaning(items string) Effects {
	var rest, listed, e Effects
	for item := range strings.SplitSeq(items, ",") {
		where, what := splitItem(item)
		access := AnyMem
		switch what {
		case "none":
			access = 0
		case "read":
			access = Reads
		case "write":
			access = Writes
		}
		switch {
		case where == "":
			rest = access
		case where == "argmem":
			e, listed = e|access&ArgMem, listed|ArgMem
		case where == "errnomem":
			e, listed = e|access&ErrnoMem, listed|ErrnoMem
		case where == "inaccessiblemem" || strings.HasPrefix(where, "target_mem"):
			e |= access & InaccessibleMem // target memory is folded in, so the default applies too
		default:
			e |= access
		}
	}
	return e | rest&^listed
}
