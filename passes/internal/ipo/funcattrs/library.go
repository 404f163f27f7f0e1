package funcattrs

import (
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// libraryFunction is what the C standard says about some functions.
type libraryFunction struct {
	// signature has a letter for the result and then for each parameter: v is void, i an integer, p any pointer,
	// and n a fresh one. r is a pointer that is only read, w one that is only written and m one that may be both,
	// none of which is kept. R and W may come back as the result. A final * stands for further arguments.
	signature string
	// memory is as in memory(...), or empty for anything.
	memory string
	names  string
	// allocates is as in allockind(...).
	allocates string
}

const (
	readsArguments = "argmem: read"
	usesArguments  = "argmem: readwrite"
	usesHeap       = "inaccessiblemem: readwrite, errnomem: write"
)

var library = []libraryFunction{
	{"ir", readsArguments, "strlen", ""},
	{"iri", readsArguments, "strnlen", ""},
	{"irr", readsArguments, "strcmp strspn strcspn", ""},
	{"irri", readsArguments, "strncmp memcmp bcmp", ""},
	{"pRi", readsArguments, "strchr strrchr", ""},
	{"pRii", readsArguments, "memchr memrchr", ""},
	{"pRr", readsArguments, "strstr strpbrk", ""},
	{"pWr", usesArguments, "strcpy stpcpy", ""},
	{"pWri", usesArguments, "strncpy memcpy memmove", ""},
	{"pWii", usesArguments, "memset", ""},
	{"ni", usesHeap, "malloc", `"alloc,uninitialized"`},
	{"nii", usesHeap, "calloc", `"alloc,zeroed"`},
	{"nmi", usesArguments + ", " + usesHeap, "realloc", ""},
	{"nr", readsArguments + ", " + usesHeap, "strdup", ""},
	{"vm", usesArguments + ", " + usesHeap, "free", ""},
	{"ir", "", "puts", ""},
	{"ir*", "", "printf", ""},
	{"imr*", "", "fprintf", ""},
	{"iwr*", "", "sprintf", ""},
	{"iwir*", "", "snprintf", ""},
	{"irm", "", "fputs", ""},
	{"iriim", "", "fwrite", ""},
}

var libraryByName = func() map[string]*libraryFunction {
	byName := map[string]*libraryFunction{}
	for i := range library {
		for name := range strings.FieldsSeq(library[i].names) {
			byName[name] = &library[i]
		}
	}
	return byName
}()

// LibraryPrototypes returns what is known about the functions of the C library that a module declares. It holds in
// any function that is not marked "no-builtins".
func LibraryPrototypes(m *ssa.Module) map[*ssa.Global]*ssa.Prototype {
	known := map[*ssa.Global]*ssa.Prototype{}
	for name, fn := range libraryByName {
		g := m.Find(name)
		if g != nil && g.Kind == ssa.GlobalFunction && !g.Defined && !g.Attrs.Has(ssa.AttrNoBuiltin) && fn.fits(g.Type) {
			prototype := ssa.NewPrototype(fn.attributes(g.Written))
			known[g] = &prototype
		}
	}
	return known
}

func (fn *libraryFunction) fits(t *ssa.Type) bool {
	letters, variadic := strings.CutSuffix(fn.signature, "*")
	if variadic != t.Variadic || len(letters) != 1+len(t.Fields) {
		return false
	}
	for i, part := range append([]*ssa.Type{t.Elem}, t.Fields...) {
		want := ssa.PointerType
		switch letters[i] {
		case 'v':
			want = ssa.VoidType
		case 'i':
			want = ssa.IntType
		}
		if part.Kind != want {
			return false
		}
	}
	return true
}

// attributes adds to those of a declaration. They are never written, so they need not suit the module's release.
func (fn *libraryFunction) attributes(list ssa.AttrList) ssa.AttrList {
	word := func(name string) ssa.Attribute { return ssa.Attribute{Name: name} }
	list.Func = list.Func.With(word("nounwind"))
	if fn.memory != "" {
		list.Func = list.Func.With(word("willreturn"), ssa.Attribute{Name: "memory", Value: fn.memory})
	}
	if fn.memory == readsArguments || fn.memory == usesArguments {
		list.Func = list.Func.With(word("nosync"))
	}
	if !strings.HasPrefix(fn.signature[1:], "m") || fn.memory == "" {
		list.Func = list.Func.With(word("nofree"))
	}
	if fn.allocates != "" {
		list.Func = list.Func.With(ssa.Attribute{Name: "allockind", Value: fn.allocates})
	}
	if fn.signature[0] == 'n' {
		list.Result = list.Result.With(word("noalias"))
	}
	for i, letter := range fn.signature[1:] {
		words := map[rune]string{'r': "nocapture readonly", 'w': "nocapture writeonly", 'm': "nocapture", 'R': "readonly", 'W': "writeonly"}
		for name := range strings.FieldsSeq(words[letter]) {
			list = list.WithParam(i, list.Param(i).With(word(name)))
		}
	}
	return list
}
