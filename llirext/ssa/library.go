package ssa

import (
	"slices"
	"strings"
	"sync"
)

// Library is a function of the C or C++ library that llopt knows by name.
type Library uint8

// The library's functions. LibraryOther is any whose attributes are all that a pass needs.
const (
	NotLibrary Library = iota
	LibraryOther
	LibraryStrLen
	LibraryStrCmp
	LibraryStrNCmp
	// LibraryMemCmp is memcmp or bcmp.
	LibraryMemCmp
	LibraryStrCpy
	LibraryMemCpy
	LibraryMemMove
	LibraryMemSet
	LibraryMalloc
	LibraryCalloc
	// LibraryNew is C++'s operator new, and LibraryFree is free or operator delete.
	LibraryNew
	LibraryFree
	LibraryAbs
	LibraryIsDigit
	LibrarySqrt
	LibraryPow
	// LibraryElementary is sin, exp, log or their kin.
	LibraryElementary
)

// libraryRow is what the standard says about some functions.
type libraryRow struct {
	id    Library
	names string
	// signature has a letter for the result and then for each parameter: v is void, i an integer, f a float or a double,
	// p any pointer, and n a fresh one. r is a pointer that is only read, w one that is only written and m one that may
	// be both, none of which is kept. R and W may come back as the result. A final * stands for further arguments.
	signature string
	// memory is as in memory(...). With anyMemory it still does not unwind, and with replaceable it may do anything.
	memory string
}

const (
	anyMemory      = ""
	replaceable    = "replaceable"
	readsArguments = "argmem: read"
	usesArguments  = "argmem: readwrite"
	usesHeap       = "inaccessiblemem: readwrite, errnomem: write"
)

// libraryTable is the one table of the library.
var libraryTable = [...]libraryRow{
	{LibraryStrLen, "strlen", "ir", readsArguments},
	{LibraryOther, "strnlen", "iri", readsArguments},
	{LibraryStrCmp, "strcmp", "irr", readsArguments},
	{LibraryOther, "strspn strcspn", "irr", readsArguments},
	{LibraryStrNCmp, "strncmp", "irri", readsArguments},
	{LibraryMemCmp, "memcmp bcmp", "irri", readsArguments},
	{LibraryOther, "strchr strrchr", "pRi", readsArguments},
	{LibraryOther, "memchr memrchr", "pRii", readsArguments},
	{LibraryOther, "strstr strpbrk", "pRr", readsArguments},
	{LibraryStrCpy, "strcpy", "pWr", usesArguments},
	{LibraryOther, "stpcpy", "pWr", usesArguments},
	{LibraryOther, "strncpy", "pWri", usesArguments},
	{LibraryMemCpy, "memcpy", "pWri", usesArguments},
	{LibraryMemCpy, "memcpy", "vWri", usesArguments},
	{LibraryMemMove, "memmove", "pWri", usesArguments},
	{LibraryMemSet, "memset", "pWii", usesArguments},
	{LibraryMemSet, "memset", "vWii", usesArguments},
	{LibraryMalloc, "malloc", "ni", usesHeap},
	{LibraryCalloc, "calloc", "nii", usesHeap},
	{LibraryOther, "realloc", "nmi", usesArguments + ", " + usesHeap},
	{LibraryOther, "strdup", "nr", readsArguments + ", " + usesHeap},
	{LibraryFree, "free", "vm", usesArguments + ", " + usesHeap},
	{LibraryNew, "_Znwm _Znwj _Znam _Znaj", "pi", replaceable},
	{LibraryFree, "_ZdlPv _ZdaPv", "vp", replaceable},
	{LibraryFree, "_ZdlPvm _ZdlPvj _ZdaPvm _ZdaPvj", "vpi", replaceable},
	{LibraryOther, "puts", "ir", anyMemory},
	{LibraryOther, "printf", "ir*", anyMemory},
	{LibraryOther, "fprintf", "imr*", anyMemory},
	{LibraryOther, "sprintf", "iwr*", anyMemory},
	{LibraryOther, "snprintf", "iwir*", anyMemory},
	{LibraryOther, "fputs", "irm", anyMemory},
	{LibraryOther, "fwrite", "iriim", anyMemory},
	{LibraryAbs, "abs labs llabs", "ii", "none"},
	{LibraryIsDigit, "isdigit", "ii", anyMemory},
	{LibrarySqrt, "sqrt sqrtf", "ff", anyMemory},
	{LibraryPow, "pow powf", "fff", anyMemory},
	{LibraryElementary, "sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10", "ff", anyMemory},
	{LibraryElementary, "sinf cosf tanf asinf acosf atanf sinhf coshf tanhf expf exp2f logf log2f log10f", "ff", anyMemory},
}

var libraryByName = sync.OnceValue(func() map[string][]*libraryRow {
	byName := map[string][]*libraryRow{}
	for i := range libraryTable {
		for name := range strings.FieldsSeq(libraryTable[i].names) {
			byName[name] = append(byName[name], &libraryTable[i])
		}
	}
	return byName
})

// libraryRowOf returns the row that fits the name and the type of a function, or nil.
func libraryRowOf(g *Global) *libraryRow {
	for _, row := range libraryByName()[g.Name] {
		if row.fits(g.Type) {
			return row
		}
	}
	return nil
}

func (row *libraryRow) fits(t *Type) bool {
	letters, variadic := strings.CutSuffix(row.signature, "*")
	if variadic != t.Variadic || len(letters) != 1+len(t.Fields) {
		return false
	}
	for i, part := range append([]*Type{t.Elem}, t.Fields...) {
		fits := part.Kind == PointerType
		switch letters[i] {
		case 'v':
			fits = part.Kind == VoidType
		case 'i':
			fits = part.IsInt()
		case 'f':
			fits = part.IsFloat()
		}
		if !fits {
			return false
		}
	}
	return true
}

// allocates returns what the name of an allocator says about the memory that it returns. Before LLVM 15 nothing else does.
func (id Library) allocates() Attr {
	switch id {
	case LibraryMalloc:
		return AttrAllocFresh
	case LibraryCalloc:
		return AttrAllocZeroed
	}
	return 0
}

// LibraryPrototype returns what is known about a declared function if it is the library's, or else nil. Its attributes are never
// written, so they need not suit the module's release.
func (g *Global) LibraryPrototype() *Prototype {
	row, list := g.library, g.Written
	if row == nil || row.memory == replaceable || g.Attrs.Has(AttrNoBuiltin) {
		return nil
	}
	words := "nounwind"
	if row.memory != anyMemory {
		words += " willreturn"
		if _, stated := list.Func.Find("memory"); !stated {
			list.Func = list.Func.With(Attribute{Name: "memory", Value: row.memory})
		}
	}
	if usesOnlyArguments := row.memory != anyMemory && !strings.Contains(row.memory, usesHeap); usesOnlyArguments {
		words += " nosync"
	}
	if frees := row.signature[1] == 'm' && row.memory != anyMemory; !frees {
		words += " nofree"
	}
	list.Func = list.Func.withWords(words)
	if row.signature[0] == 'n' {
		list.Result = list.Result.withWords("noalias")
	}
	byLetter := map[rune]string{'r': "nocapture readonly", 'w': "nocapture writeonly", 'm': "nocapture", 'R': "readonly", 'W': "writeonly"}
	for i, letter := range row.signature[1:] {
		list = list.WithParam(i, list.Param(i).withWords(byLetter[letter]))
	}
	prototype := NewPrototype(list)
	return &prototype
}

func (s *AttrSet) withWords(words string) *AttrSet {
	for word := range strings.FieldsSeq(words) {
		s = s.With(Attribute{Name: word})
	}
	return s
}

// MayCallMemoryFunctions reports whether a pass may make f call memset, memcpy or memmove. It may not if f could be their own definition.
func (f *Func) MayCallMemoryFunctions() bool {
	isMemoryFunction := func(row *libraryRow) bool {
		return row.id == LibraryMemSet || row.id == LibraryMemCpy || row.id == LibraryMemMove
	}
	return !f.Attrs.Has(AttrNoBuiltin) && !slices.ContainsFunc(libraryByName()[f.Name], isMemoryFunction)
}

// Freed returns the pointer that v frees, if it is a call that does only that, or else nil.
func (v *Value) Freed() *Value {
	c := v.Call
	if c == nil || c.NumArgs == 0 || v.Type.Kind != VoidType {
		return nil
	}
	if c.Library == LibraryFree || c.isBuiltin && c.Attrs.Has(AttrFrees) && v.ops[1].Attrs()&AttrAllocPtr != 0 {
		return v.Operand(1)
	}
	return nil
}

// Allocates reports whether v is a call that only returns new memory, and that need not run if the memory is not needed.
func (v *Value) Allocates() bool {
	c := v.Call
	if c == nil || !c.isBuiltin || v.Type.Kind != PointerType {
		return false
	}
	isNewExpression := c.Library == LibraryNew && c.Attrs.Has(AttrBuiltin)
	return isNewExpression || c.Library.allocates() != 0 || c.Attrs.Has(AttrAllocFresh|AttrAllocZeroed)
}
