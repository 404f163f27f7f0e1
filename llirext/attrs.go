package llirext

import (
	"strings"
)

// Attr is a set of the attributes that matter to an optimizer.
type Attr uint64

// Attributes of parameters and results.
const (
	NoUndef Attr = 1 << iota
	NonNull
	NoAlias
	// KeepsNoAccess is nocapture, or a captures() without provenance: the callee may learn the
	// address, but nothing can reach the memory through it after the call.
	KeepsNoAccess
	NoRead
	NoWrite
	ByVal
	Returned
	// Pinned marks an operand that must stay the value that it is: immarg, swifterror, inalloca and kin.
	Pinned
)

// Attributes of functions and calls.
const (
	NoUnwind Attr = 1 << (16 + iota)
	WillReturn
	Speculatable
	Convergent
	NoMerge
	NoDuplicate
	ReturnsTwice
	StrictFP
	NoFree
	NoSync
	NoBuiltin
	OptNone
	OptSize
	Naked
	NullIsValid
	Coroutine
	// Sanitized functions must not load more than they did, since a sanitizer would report it.
	Sanitized
	// AllocFresh and AllocZeroed say what the memory from an allocator holds.
	AllocFresh
	AllocZeroed
	// FlushesDenormals marks a function whose floating point may not be IEEE's for tiny values.
	FlushesDenormals
	NoJumpTables
	NoImplicitFloat
	// UnknownAttr stands for an attribute that llopt does not know.
	UnknownAttr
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

	reads  Effects = 0x55
	writes Effects = 0xAA
)

// On returns the accesses to some kinds of memory.
func (e Effects) On(kinds Effects) ModRef {
	e &= kinds
	e |= e >> 4
	return ModRef(e|e>>2) & (Ref | Mod)
}

// Attrs is the attributes of a function, a parameter or a result.
type Attrs struct {
	Set Attr
	// Dereferenceable is how many bytes may be loaded from a pointer, and Align its alignment or 0.
	Dereferenceable, Align int64
	// ruledOut is the complement of the memory effects, so that the zero value promises nothing.
	ruledOut Effects
}

// Has reports whether any of the attributes is present.
func (a *Attrs) Has(some Attr) bool { return a.Set&some != 0 }

// Memory returns what a function with these attributes may access.
func (a *Attrs) Memory() Effects { return ^a.ruledOut }

func (a *Attrs) add(b Attrs) {
	a.Set |= b.Set
	a.ruledOut |= b.ruledOut
	a.Dereferenceable, a.Align = max(a.Dereferenceable, b.Dereferenceable), max(a.Align, b.Align)
}

// attrKind is one attribute keyword.
type attrKind struct {
	set      Attr
	ruledOut Effects
	// promise marks an attribute that a call stays right without, so a merge may drop it.
	promise bool
}

var attrKinds = func() map[string]attrKind {
	kinds := map[string]attrKind{
		"noundef": {set: NoUndef, promise: true}, "nonnull": {set: NonNull, promise: true},
		"noalias": {set: NoAlias, promise: true}, "returned": {set: Returned, promise: true},
		"nocapture": {set: KeepsNoAccess, promise: true},
		"readnone":  {NoRead | NoWrite, AnyMem, true}, "readonly": {NoWrite, writes, true}, "writeonly": {NoRead, reads, true},
		"argmemonly": {0, ^ArgMem, true}, "inaccessiblememonly": {0, ^InaccessibleMem, true},
		"inaccessiblemem_or_argmemonly": {0, ^(ArgMem | InaccessibleMem), true},
		"nounwind":                      {set: NoUnwind, promise: true}, "willreturn": {set: WillReturn, promise: true},
		"nofree": {set: NoFree, promise: true}, "nosync": {set: NoSync, promise: true},
	}
	for set, words := range map[Attr]string{
		ByVal: "byval", Pinned: "immarg swifterror inalloca preallocated", Speculatable: "speculatable",
		Convergent: "convergent", NoMerge: "nomerge", NoDuplicate: "noduplicate", ReturnsTwice: "returns_twice",
		StrictFP: "strictfp", NoBuiltin: "nobuiltin", OptNone: "optnone", OptSize: "optsize minsize", Naked: "naked",
		NoImplicitFloat: "noimplicitfloat",
		NullIsValid:     "null_pointer_is_valid", Coroutine: "presplitcoroutine", FlushesDenormals: "denormal_fpenv",
		Sanitized: "sanitize_address sanitize_hwaddress sanitize_memtag sanitize_thread sanitize_memory",
		0: `alignstack allocalign allockind allocptr allocsize alwaysinline builtin byref cold coro_elide_safe
			coro_only_destroy_when_complete disable_sanitizer_instrumentation elementtype flatten fn_ret_thunk_extern
			hot hybrid_patchable inlinehint inreg jumptable mustprogress nest nocallback nocf_check
			nocreateundeforpoison nodivergencesource noext noinline noipa nonlazybind nooutline
			noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage optdebug optforfuzzing
			prefalign safestack sanitize_alloc_token sanitize_numerical_stability sanitize_realtime
			sanitize_realtime_blocking sanitize_realtime_unsafe sanitize_type shadowcallstack signext skipprofile
			speculative_load_hardening sret ssp sspreq sspstrong swiftasync swiftself uwtable vscale_range zeroext`,
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = attrKind{set: set}
		}
	}
	for word := range strings.FieldsSeq(`align captures dead_on_return dead_on_unwind dereferenceable
		dereferenceable_or_null initializes memory nofpclass nofreeobj range writable`) {
		kinds[word] = attrKind{promise: true}
	}
	return kinds
}()

// isConvention reports whether a word names a calling convention.
func isConvention(word string) bool {
	if strings.HasSuffix(word, "cc") || strings.HasPrefix(word, "cc") && decimal(word[2:]) >= 0 {
		return true
	}
	for _, prefix := range [...]string{"amdgpu_", "aarch64_", "spir_", "ptx_"} {
		if strings.HasPrefix(word, prefix) {
			return true
		}
	}
	return false
}

// attrSite is one attribute of a call as it is written.
type attrSite struct {
	span
	// place is the operand that it is on, or onResult or onCall.
	place   int
	promise bool
	attrs   Attrs
}

const (
	onResult = -1
	onCall   = -2
)

// attributes reads a run of attributes into a.
func (p *parser) attributes(a *Attrs, place int) {
	for {
		var one Attrs
		start, promise := p.start, false
		switch p.kind {
		case tokWord:
			known, ok := attrKinds[p.text()]
			if !ok {
				return
			}
			one, promise = p.keywordAttribute(known), known.promise
		case tokString:
			one = p.stringAttribute()
		case tokGroup:
			if place != onCall || p.types.layout == nil { // the index resolves groups when it has seen them all
				return
			}
			one = p.m.groups[decimal(p.text()[1:])].Attrs
			p.next()
		default:
			return
		}
		a.add(one)
		if p.attrLog != nil {
			*p.attrLog = append(*p.attrLog, attrSite{span{start, p.prevEnd}, place, promise, one})
		}
	}
}

func (p *parser) keywordAttribute(known attrKind) Attrs {
	a := Attrs{Set: known.set, ruledOut: known.ruledOut}
	word := p.text()
	p.next()
	switch {
	case p.accept('='): // align=16, in a group
		p.count()
	case word == "align":
		parens := p.accept('(')
		if a.Align = int64(min(p.count(), 1<<32)); parens {
			p.expect(')')
		}
	case p.kind != '(':
	case word == "dereferenceable":
		p.next()
		a.Dereferenceable = int64(min(p.count(), maxSize))
		p.expect(')')
	case word == "memory":
		a.ruledOut = ^p.memoryEffects()
	case word == "captures":
		a.Set = p.captures()
	case word == "allockind":
		start := p.start
		p.skipBrackets(nil)
		switch kinds := p.src[start:p.prevEnd]; {
		case strings.Contains(kinds, "realloc"):
		case strings.Contains(kinds, "uninitialized"):
			a.Set = AllocFresh
		case strings.Contains(kinds, "zeroed"):
			a.Set = AllocZeroed
		}
	default:
		p.skipBrackets(nil)
	}
	return a
}

func (p *parser) stringAttribute() (a Attrs) {
	key, value := p.take(tokString, ""), ""
	if p.accept('=') {
		value = p.take(tokString, "the attribute's value")
	}
	switch {
	case strings.HasPrefix(key, `"denormal-fp-math`) && value != `"ieee,ieee"` && value != `"ieee"`:
		a.Set = FlushesDenormals
	case key == `"null-pointer-is-valid"` && value == `"true"`:
		a.Set = NullIsValid
	case key == `"coroutine.presplit"`:
		a.Set = Coroutine
	case key == `"no-jump-tables"` && value == `"true"`:
		a.Set = NoJumpTables
	case strings.HasPrefix(key, `"no-builtin`):
		a.Set = NoBuiltin
	}
	return a
}

// location reads the optional "argmem:" or "ret:" before an item of memory() or captures().
func (p *parser) location() string {
	switch {
	case p.kind == tokLabel:
		return strings.TrimSuffix(p.take(tokLabel, ""), ":")
	case p.kind == tokWord && p.followedBy(':'):
		defer p.next()
		return p.take(tokWord, "")
	}
	return ""
}

func (p *parser) memoryEffects() Effects {
	var rest, listed, e Effects
	p.next()
	p.list(')', func() {
		where := p.location()
		var access Effects
		switch p.text() {
		case "none":
		case "read":
			access = reads
		case "write":
			access = writes
		case "readwrite":
			access = AnyMem
		default:
			p.expected("none, read, write or readwrite")
		}
		p.next()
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
	})
	return e | rest&^listed
}

func (p *parser) captures() Attr {
	a := KeepsNoAccess
	p.next()
	p.list(')', func() {
		p.location() // capturing in the result is capturing
		if component := p.take(tokWord, "what is captured"); component != "none" && !strings.HasPrefix(component, "address") {
			a = 0
		}
	})
	return a
}
