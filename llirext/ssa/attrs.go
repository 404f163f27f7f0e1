package ssa

import (
	"strconv"
	"strings"
)

// Attr is a set of the attributes that matter to an optimizer.
type Attr uint64

// Attributes of parameters and results. There is room for 16, since a [Use] holds them in a uint16.
const (
	AttrNoUndef Attr = 1 << iota
	AttrNonNull
	AttrNoAlias
	// AttrKeepsNoAccess is nocapture, or a captures() without provenance: the callee may learn the
	// address, but nothing can reach the memory through it after the call.
	AttrKeepsNoAccess
	// AttrNoCapture is nocapture or captures(none): the callee does not even learn the address.
	AttrNoCapture
	AttrNoRead
	AttrNoWrite
	AttrByVal
	AttrReturned
	// AttrPinned marks an operand that must stay the value that it is: immarg, swifterror, inalloca and kin.
	AttrPinned
	// AttrDereferenceable is dereferenceable or dereferenceable_or_null.
	AttrDereferenceable
	AttrStructRet
	AttrWritable
	AttrDeadOnUnwind
	// AttrDeadOnReturn lets the callee leave anything in the memory.
	AttrDeadOnReturn
	// AttrAllocPtr marks the pointer that a function such as free or realloc releases.
	AttrAllocPtr
)

// Attributes of functions and calls.
const (
	AttrNoUnwind Attr = 1 << (16 + iota)
	AttrWillReturn
	AttrNoReturn
	AttrMustProgress
	AttrNoRecurse
	AttrSpeculatable
	AttrConvergent
	AttrNoMerge
	AttrNoDuplicate
	AttrReturnsTwice
	AttrStrictFP
	AttrNoFree
	AttrNoSync
	AttrNoBuiltin
	// AttrBuiltin marks a call that may be taken for the library's function, whatever its callee says.
	AttrBuiltin
	AttrOptNone
	// AttrOptSize is optsize or minsize.
	AttrOptSize
	AttrMinSize
	AttrNoInline
	AttrAlwaysInline
	AttrInlineHint
	AttrCold
	AttrNaked
	AttrNullIsValid
	AttrCoroutine
	// AttrSanitized functions must not load more than they did, since a sanitizer would report it.
	AttrSanitized
	// AttrAllocFresh and AttrAllocZeroed say what the memory from an allocator holds.
	AttrAllocFresh
	AttrAllocZeroed
	// AttrFrees marks a function that does nothing but free its AttrAllocPtr.
	AttrFrees
	// AttrFlushesDenormals marks a function whose floating point may not be IEEE's for tiny values.
	AttrFlushesDenormals
	AttrNoJumpTables
	AttrNoTailCalls
	AttrNoImplicitFloat
	// AttrNoIPA hides a body from its callers, and them from it, except for inlining.
	AttrNoIPA
	// AttrUnknown stands for an attribute that llopt does not know.
	AttrUnknown
)

// Attrs sums up the attributes of a function, a parameter or a result.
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
		"readnone":                      {AttrNoRead | AttrNoWrite, AnyMem, true},
		"readonly":                      {AttrNoWrite, Writes, true},
		"writeonly":                     {AttrNoRead, Reads, true},
		"argmemonly":                    {0, ^ArgMem, true},
		"inaccessiblememonly":           {0, ^InaccessibleMem, true},
		"inaccessiblemem_or_argmemonly": {0, ^(ArgMem | InaccessibleMem), true},
	}
	enter := func(promise bool, table map[Attr]string) {
		for set, words := range table {
			for word := range strings.FieldsSeq(words) {
				kinds[word] = attrKind{set: set, promise: promise}
			}
		}
	}
	enter(true, map[Attr]string{
		AttrNoUndef: "noundef", AttrNonNull: "nonnull", AttrNoAlias: "noalias", AttrReturned: "returned",
		AttrKeepsNoAccess | AttrNoCapture: "nocapture", AttrNoUnwind: "nounwind", AttrWillReturn: "willreturn",
		AttrNoFree: "nofree", AttrNoSync: "nosync", AttrDereferenceable: "dereferenceable dereferenceable_or_null",
		AttrWritable: "writable", AttrDeadOnUnwind: "dead_on_unwind",
		AttrDeadOnReturn: "dead_on_return",
		0:                "align captures initializes memory nofpclass nofreeobj range",
	})
	enter(false, map[Attr]string{
		AttrByVal: "byval", AttrStructRet: "sret", AttrPinned: "immarg swifterror inalloca preallocated",
		AttrSpeculatable: "speculatable", AttrConvergent: "convergent", AttrNoMerge: "nomerge", AttrNoDuplicate: "noduplicate",
		AttrReturnsTwice: "returns_twice", AttrStrictFP: "strictfp", AttrNoBuiltin: "nobuiltin", AttrBuiltin: "builtin",
		AttrOptNone: "optnone", AttrOptSize: "optsize", AttrOptSize | AttrMinSize: "minsize", AttrNaked: "naked",
		AttrNoInline: "noinline", AttrAlwaysInline: "alwaysinline", AttrInlineHint: "inlinehint", AttrCold: "cold",
		AttrNoReturn: "noreturn", AttrMustProgress: "mustprogress", AttrNoRecurse: "norecurse",
		AttrNullIsValid: "null_pointer_is_valid", AttrCoroutine: "presplitcoroutine", AttrFlushesDenormals: "denormal_fpenv",
		AttrNoImplicitFloat: "noimplicitfloat", AttrNoIPA: "noipa", AttrAllocPtr: "allocptr",
		AttrSanitized: "sanitize_address sanitize_hwaddress sanitize_memtag sanitize_thread sanitize_memory",
		0: `alignstack allocalign allockind allocsize byref coro_elide_safe
			coro_only_destroy_when_complete disable_sanitizer_instrumentation elementtype flatten fn_ret_thunk_extern
			hot hybrid_patchable inreg jumptable nest nocallback nocf_check
			nocreateundeforpoison nodivergencesource noext nonlazybind nooutline
			noprofile noredzone nosanitize_bounds nosanitize_coverage optdebug optforfuzzing
			prefalign safestack sanitize_alloc_token sanitize_numerical_stability sanitize_realtime
			sanitize_realtime_blocking sanitize_realtime_unsafe sanitize_type shadowcallstack signext skipprofile
			speculative_load_hardening ssp sspreq sspstrong swiftasync swiftself uwtable vscale_range zeroext`,
	})
	return kinds
}()

// IsAttribute reports whether a keyword is an attribute that llopt knows.
func IsAttribute(word string) bool {
	_, known := attrKinds[word]
	return known
}

// Attribute is one attribute.
type Attribute struct {
	// Name is a keyword, or a string with its quotes.
	Name string
	// Value is what its brackets hold, the number after align, or a string's value with its quotes. It may be empty.
	Value string
	// Type is that of byval, sret and their kin, in place of a Value.
	Type *Type
}

// IsString reports whether the attribute is a "key" or a "key"="value".
func (a Attribute) IsString() bool { return a.Name[0] == '"' }

// IsPromise reports whether a call or function stays right without the attribute.
func (a Attribute) IsPromise() bool { return attrKinds[a.Name].promise }

// Set returns what the attribute amounts to.
func (a Attribute) Set() Attr { return a.meaning().Set }

// String spells the attribute as it stands outside a group.
func (a Attribute) String() string {
	switch {
	case a.Type != nil:
		return a.Name + "(" + a.Type.String() + ")"
	case a.Value == "":
		return a.Name
	case a.IsString():
		return a.Name + "=" + a.Value
	case a.Name == "align":
		return "align " + a.Value
	}
	return a.Name + "(" + a.Value + ")"
}

func (a Attribute) number(limit uint64) int64 {
	n, _ := strconv.ParseUint(a.Value, 10, 64) // what is no number promises nothing
	return int64(min(n, limit))
}

func (a Attribute) meaning() Attrs {
	if a.IsString() {
		return Attrs{Set: stringMeaning(a.Name, a.Value)}
	}
	kind, known := attrKinds[a.Name]
	if !known {
		return Attrs{Set: AttrUnknown}
	}
	m := Attrs{Set: kind.set, ruledOut: kind.ruledOut}
	switch a.Name {
	case "align":
		m.Align = a.number(1 << 32)
	case "dereferenceable":
		m.Dereferenceable = a.number(MaxSize)
	case "memory":
		m.ruledOut = ^memoryMeaning(a.Value)
	case "captures":
		m.Set = capturesMeaning(a.Value)
	case "allockind":
		m.Set = allocatorMeaning(a.Value)
	}
	return m
}

func stringMeaning(key, value string) Attr {
	switch {
	case strings.HasPrefix(key, `"denormal-fp-math`) && value != `"ieee,ieee"` && value != `"ieee"`:
		return AttrFlushesDenormals
	case key == `"null-pointer-is-valid"` && value == `"true"`:
		return AttrNullIsValid
	case key == `"coroutine.presplit"`:
		return AttrCoroutine
	case key == `"no-jump-tables"` && value == `"true"`:
		return AttrNoJumpTables
	case key == `"disable-tail-calls"` && value == `"true"`:
		return AttrNoTailCalls
	case strings.HasPrefix(key, `"no-builtin`):
		return AttrNoBuiltin
	}
	return 0
}

func allocatorMeaning(kinds string) Attr {
	switch {
	case strings.Contains(kinds, "realloc"):
		return 0
	case strings.Contains(kinds, "uninitialized"):
		return AttrAllocFresh
	case strings.Contains(kinds, "zeroed"):
		return AttrAllocZeroed
	case strings.Contains(kinds, "free"):
		return AttrFrees
	}
	return 0
}

// splitItem parts an item of memory() or captures(), such as "argmem: read". where may be empty.
func splitItem(item string) (where, what string) {
	if before, after, found := strings.Cut(item, ":"); found {
		return strings.TrimSpace(before), strings.TrimSpace(after)
	}
	return "", strings.TrimSpace(item)
}

func capturesMeaning(items string) Attr {
	a := AttrKeepsNoAccess | AttrNoCapture
	for item := range strings.SplitSeq(items, ",") {
		switch _, what := splitItem(item); { // capturing in the result is capturing
		case what == "none":
		case strings.HasPrefix(what, "address"):
			a &^= AttrNoCapture
		default:
			return 0
		}
	}
	return a
}
