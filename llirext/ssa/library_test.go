package ssa_test

import (
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
)

// callOf returns the first instruction of a function, which calls the one that is declared.
func callOf(t *testing.T, declaration, call string) *ssa.Value {
	t.Helper()
	return llvmtest.Func(t, "declare "+declaration+"\ndefine void @f(ptr %p) {\ncall "+call+"\nret void\n}").Entry().First()
}

func TestLibraryGoesByNameAndType(t *testing.T) {
	for _, c := range []struct {
		declaration, call string
		want              ssa.Library
		allocates, frees  bool
	}{
		{"i64 @strlen(ptr)", "i64 @strlen(ptr %p)", ssa.LibraryStrLen, false, false},
		{"i64 @strlen(ptr)", "i64 @strlen(ptr %p) nobuiltin", ssa.NotLibrary, false, false},
		{"i64 @strlen(ptr)", "i32 @strlen(ptr %p)", ssa.NotLibrary, false, false},
		{"i64 @strlen(i64)", "i64 @strlen(i64 0)", ssa.NotLibrary, false, false},
		{"i64 @strlen(ptr, ...)", "i64 (ptr, ...) @strlen(ptr %p)", ssa.NotLibrary, false, false},
		{"ptr @malloc(i64)", "ptr @malloc(i64 1)", ssa.LibraryMalloc, true, false},
		{"ptr @realloc(ptr, i64)", "ptr @realloc(ptr %p, i64 1)", ssa.LibraryOther, false, false},
		{"void @free(ptr)", "void @free(ptr %p)", ssa.LibraryFree, false, true},
		{"void @free(ptr) nobuiltin", "void @free(ptr %p)", ssa.NotLibrary, false, false},
		{"ptr @_Znwm(i64)", "ptr @_Znwm(i64 1)", ssa.LibraryNew, false, false},
		{"ptr @_Znwm(i64) nobuiltin", "ptr @_Znwm(i64 1) builtin", ssa.LibraryNew, true, false},
	} {
		v := callOf(t, c.declaration, c.call)
		if v.Call.Library != c.want || v.Allocates() != c.allocates || v.Freed() != nil != c.frees {
			t.Errorf("%s as %s: it is %d, allocates: %v, frees: %v", c.declaration, c.call, v.Call.Library, v.Allocates(), v.Freed() != nil)
		}
	}
}

func TestLibraryPrototypes(t *testing.T) {
	const ends, all = ssa.AttrNoUnwind | ssa.AttrWillReturn, ssa.Ref | ssa.Mod
	for _, c := range []struct {
		declaration, call string
		attrs, first      ssa.Attr // of the function, and of its first parameter
		others            ssa.ModRef
	}{
		{"i64 @strlen(ptr)", "i64 @strlen(ptr %p)", ends | ssa.AttrNoFree, ssa.AttrNoCapture | ssa.AttrNoWrite, 0},
		{"ptr @strchr(ptr, i32)", "ptr @strchr(ptr %p, i32 0)", ends | ssa.AttrNoFree, ssa.AttrNoWrite, 0},
		{"ptr @strcpy(ptr, ptr)", "ptr @strcpy(ptr %p, ptr %p)", ends | ssa.AttrNoFree, ssa.AttrNoRead, 0},
		{"void @free(ptr)", "void @free(ptr %p)", ends, ssa.AttrNoCapture, 0},
		{"i32 @printf(ptr, ...)", "i32 (ptr, ...) @printf(ptr %p)", ssa.AttrNoUnwind | ssa.AttrNoFree, ssa.AttrNoCapture | ssa.AttrNoWrite, all},
	} {
		p := callOf(t, c.declaration, c.call).Call.Callee.LibraryPrototype()
		attrs := p.Attrs.Set & (ends | ssa.AttrNoFree)
		first := p.Written.Param(0).Summary().Set & (ssa.AttrNoCapture | ssa.AttrNoRead | ssa.AttrNoWrite)
		if others := p.Attrs.Memory().On(ssa.OtherMem); attrs != c.attrs || first != c.first || others != c.others {
			t.Errorf("%s: it has %#x, its first parameter %#x, and it may do %v to other memory", c.declaration, attrs, first, others)
		}
	}
}
