package ssa

import (
	"slices"
	"sync"

	"github.com/llopt/llopt/llirext/token"
)

// GlobalKind is the class of a [Global].
type GlobalKind uint8

// The kinds of global.
const (
	GlobalFunction GlobalKind = iota
	GlobalVariable
	// GlobalAlias is another name for storage that some other global owns. An ifunc counts as one.
	GlobalAlias
)

// Linkage says who else sees a global, and what the linker does with several of one name.
type Linkage uint8

// The linkages.
const (
	LinkageExternal Linkage = iota
	LinkagePrivate
	LinkageInternal
	LinkageAvailableExternally
	LinkageLinkOnce
	LinkageLinkOnceODR
	LinkageWeak
	LinkageWeakODR
	LinkageCommon
	LinkageAppending
	LinkageExternWeak
)

var linkageNames = [...]string{
	LinkageExternal: "external", LinkagePrivate: "private", LinkageInternal: "internal",
	LinkageAvailableExternally: "available_externally", LinkageLinkOnce: "linkonce", LinkageLinkOnceODR: "linkonce_odr",
	LinkageWeak: "weak", LinkageWeakODR: "weak_odr", LinkageCommon: "common", LinkageAppending: "appending",
	LinkageExternWeak: "extern_weak",
}

func (l Linkage) String() string { return linkageNames[l] }

// LinkageNamed returns the linkage that a keyword names.
func LinkageNamed(word string) (Linkage, bool) {
	i := slices.Index(linkageNames[:], word)
	return Linkage(max(i, 0)), i >= 0
}

// IsLocal reports whether no other module can name the global.
func (l Linkage) IsLocal() bool { return l == LinkagePrivate || l == LinkageInternal }

// IsDiscardable reports whether a definition may be deleted when its module does not use it.
func (l Linkage) IsDiscardable() bool {
	return l.IsLocal() || l == LinkageLinkOnce || l == LinkageLinkOnceODR || l == LinkageAvailableExternally
}

// IsInterposable reports whether the linker may take a definition that means something else.
func (l Linkage) IsInterposable() bool {
	return l == LinkageWeak || l == LinkageLinkOnce || l == LinkageCommon || l == LinkageAppending || l == LinkageExternWeak
}

// Global is a function, a global variable or an alias, as the input has it.
type Global struct {
	// Name is unescaped and has no @. Numbered is set if it is a number, as in @0.
	Name     string
	Numbered bool
	Kind     GlobalKind
	// Index is its place in [Module.Globals], or -1 for an intrinsic, a table or a function that the file lacks.
	Index int32
	// Type is that of the variable's contents, or the function's type.
	Type      *Type
	AddrSpace uint32
	Linkage   Linkage
	// Constant marks a variable that is never written.
	Constant bool
	// Replaceable is set if the linker or loader may substitute a different definition,
	// and MayBeNull if its address may be null.
	Replaceable, MayBeNull bool
	// Mergeable is set if the address is insignificant, so that it may equal another global's.
	Mergeable   bool
	ThreadLocal bool
	// Defined is set if the module has the body or the initializer.
	Defined bool
	// Restated is set once the fields of the header say something other than its text.
	Restated bool
	// ZeroInitializer is set if the initializer is zeroinitializer.
	ZeroInitializer bool
	// Implicit marks an intrinsic that is called without a declaration. Its Type says nothing.
	Implicit  bool
	Intrinsic Intrinsic
	// Unexposed numbers, from 1, the variables whose address is never stored, returned or handed to a function. So no
	// pointer that a function receives can point to one. Confined is set if only main, and what it calls by name, accesses it.
	Unexposed int32
	Confined  bool
	// Align is the stated alignment, or 0.
	Align  int64
	Comdat *Comdat
	Properties
	// Prototype is that of a function.
	Prototype
	Attachments *Attachments
	// Params has the name of each parameter of a function, with its %. One that is not written is empty.
	Params []token.Span

	// Span is all of its text, and Body the braces of a function, the initializer of a variable or what an alias stands for.
	Span, Body token.Span

	library  *libraryRow // of a declared function that the library has
	initOnce sync.Once
	init     *Const
}

// Properties are the parts of a global's header that passes hardly look at. Each string is spelled as in LLVM, or empty.
type Properties struct {
	// Preemption is dso_local or dso_preemptable, Storage dllimport or dllexport, and Unnamed unnamed_addr or local_unnamed_addr.
	Preemption, Visibility, Storage, Unnamed string
	// ThreadModel is thread_local, with its model if that is given.
	ThreadModel string
	// Convention is a function's calling convention.
	Convention string
	// Section, Partition and GC have their quotes.
	Section, Partition, GC        string
	Personality, Prefix, Prologue *Const
	// Clauses are what else follows a variable, such as no_sanitize_address.
	Clauses []string
	// HasAddrSpace is set if the address space is written.
	HasAddrSpace                   bool
	IsIFunc, ExternallyInitialized bool
}

// Prototype is what a caller may rely on about a function.
type Prototype struct {
	// Written is the attributes of the header.
	Written AttrList
	// Attrs and Result sum up those of the function, with what its name implies, and those of its result.
	Attrs, Result Attrs
	// Variables is nil unless it is known which of the unexposed variables the function accesses.
	Variables *Variables
}

// NewPrototype returns the prototype of a function that has some attributes.
func NewPrototype(written AttrList) Prototype {
	p := Prototype{Written: written, Attrs: written.Func.Summary(), Result: written.Result.Summary()}
	if written.Result.Has(AttrUnknown) || slices.ContainsFunc(written.Params, func(s *AttrSet) bool { return s.Has(AttrUnknown) }) {
		p.Attrs.Set |= AttrUnknown
	}
	return p
}

// With returns the prototype of the same function with other attributes.
func (p *Prototype) With(written AttrList) Prototype {
	changed := NewPrototype(written)
	changed.Variables = p.Variables
	return changed
}

// returningTwice are the functions that do so whatever their declarations say. The intrinsic never has the attribute, and
// front ends often leave it off the others, which does no harm as long as every unknown call may write every variable.
var returningTwice = []string{
	"llvm.eh.sjlj.setjmp", "setjmp", "_setjmp", "_setjmp3", "_setjmpex", "sigsetjmp", "__sigsetjmp", "savectx", "getcontext", "vfork",
}

// Describe gives a function its attributes while the module is being read.
func (g *Global) Describe(written AttrList) {
	g.Prototype = NewPrototype(written)
	if g.Defined {
		return
	}
	g.Intrinsic = intrinsicNamed(g.Name)
	g.Intrinsic.imply(&g.Attrs)
	if slices.Contains(returningTwice, g.Name) {
		g.Attrs.Set |= AttrReturnsTwice
	}
	if g.Intrinsic == NotIntrinsic {
		g.library = libraryRowOf(g)
	}
}

// SetLinkage gives a global another linkage. Nothing may be reading the global meanwhile.
func (g *Global) SetLinkage(linkage Linkage) {
	g.Linkage, g.Replaceable, g.Restated = linkage, linkage.IsInterposable() || g.ExternallyInitialized, true
	if linkage.IsLocal() {
		g.Preemption, g.Visibility, g.Storage = "", "", ""
	}
}

// IsExact reports whether the module's definition is the very one that will run. Another module's copy of a
// linkonce_odr function means the same, but may have been optimized less, and so may do more. noipa asks to be taken for such a one.
func (g *Global) IsExact() bool {
	return g.Defined && !g.Replaceable && !g.Attrs.Has(AttrNoIPA) && (g.Linkage == LinkageExternal || g.Linkage.IsLocal())
}

// IsAlias reports whether the global is an alias proper. An ifunc has the same Kind, and is none.
func (g *Global) IsAlias() bool { return g.Kind == GlobalAlias && !g.IsIFunc }

// IsConstructorList reports whether the global is llvm.global_ctors or llvm.global_dtors.
func (g *Global) IsConstructorList() bool {
	return g.Name == "llvm.global_ctors" || g.Name == "llvm.global_dtors"
}

// Ident spells the global's name, with its @.
func (g *Global) Ident() string { return "@" + token.Name{Text: g.Name, Numbered: g.Numbered}.String() }

// Offset returns where the global starts in the module's source.
func (g *Global) Offset() int { return int(g.Span.Start) }

// TextSize returns the length of the global's text.
func (g *Global) TextSize() int { return int(g.Span.End - g.Span.Start) }

// Subprogram returns the debug info of a function, or nil.
func (g *Global) Subprogram() *Metadata { return g.Attachments.Find(MDDebug) }
