package ssa

import (
	"slices"
	"strings"
)

// system is a class of operating systems that lay data out, and name symbols, alike.
type system uint8

const (
	otherSystem system = iota
	elf
	darwin
	msvc
	mingw
	emscripten
)

// systems has them by the start of their names.
var systems = []struct {
	prefixes string
	system   system
}{
	{"linux freebsd netbsd openbsd dragonfly fuchsia none unknown wasi", elf},
	{"darwin macos ios", darwin},
	{"windows win32", msvc},
	{"emscripten", emscripten},
}

func systemNamed(name string) system {
	for _, row := range systems {
		for prefix := range strings.FieldsSeq(row.prefixes) {
			if strings.HasPrefix(name, prefix) {
				return row.system
			}
		}
	}
	return otherSystem
}

// NormalTriple spells out the usual short forms of a triple. LLVM does that for a flag, and not for the triple of a module.
func NormalTriple(triple string) string {
	triple = strings.NewReplacer("-mingw32", "-windows-gnu", "-cygwin", "-windows-cygnus").Replace(triple)
	parts := strings.Split(triple, "-")
	if len(parts) > 1 && parts[1] != "unknown" && systemNamed(parts[1]) != otherSystem {
		hasSystem := len(parts) > 2 && systemNamed(parts[2]) != otherSystem
		if !hasSystem {
			parts = slices.Insert(parts, 1, "unknown")
		}
	}
	return strings.Join(parts, "-")
}

// systemOf returns the system of a normal triple. One that names another ABI or object format is not known.
func systemOf(triple string) system {
	parts := append(strings.Split(triple, "-"), "unknown", "unknown", "")
	system, environment := systemNamed(parts[2]), parts[3]
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(triple, suffix) }
	switch {
	case slices.ContainsFunc([]string{"x32", "ilp32", "macho", "coff"}, hasSuffix), system != elf && hasSuffix("elf"):
		return otherSystem
	case system == msvc && environment == "gnu":
		return mingw
	case system == msvc && (environment == "cygnus" || environment == "itanium"):
		return otherSystem
	}
	return system
}

// The releases that began to align an i128 to 16 bytes.
const releaseWideX86, releaseWideWasm = 18, 20

const (
	x86Spaces = "-p270:32:32-p271:32:32-p272:64:64"
	x86Rest64 = x86Spaces + "-i64:64*-f80:128-n8:16:32:64-S128"
	armRest   = "-i64:64-i128:128-n32:64-S128"
	wasmStart = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64*"
)

// fullLayouts are the data layouts of LLVM 14, which every later release reads. From the release wideSince on,
// the alignment of i128 stands in place of the star.
var fullLayouts = []struct {
	archs     string
	wideSince int
	bySystem  map[system]string
}{
	{"x86_64 x86_64h amd64", releaseWideX86, map[system]string{
		elf: "e-m:e" + x86Rest64, darwin: "e-m:o" + x86Rest64, msvc: "e-m:w" + x86Rest64, mingw: "e-m:w" + x86Rest64,
	}},
	{"i386 i486 i586 i686", releaseWideX86, map[system]string{
		elf:   "e-m:e-p:32:32" + x86Spaces + "*-f64:32:64-f80:32-n8:16:32-S128",
		msvc:  "e-m:x-p:32:32" + x86Spaces + "-i64:64*-f80:128-n8:16:32-a:0:32-S32",
		mingw: "e-m:x-p:32:32" + x86Spaces + "-i64:64*-f80:32-n8:16:32-a:0:32-S32",
	}},
	{"aarch64 arm64 arm64e", OldestRelease, map[system]string{
		elf: "e-m:e-i8:8:32-i16:16:32" + armRest, darwin: "e-m:o" + armRest,
		msvc: "e-m:w-p:64:64-i32:32" + armRest, mingw: "e-m:w-p:64:64-i32:32" + armRest,
	}},
	{"wasm32", releaseWideWasm, map[system]string{
		elf: wasmStart + "-n32:64-S128-ni:1:10:20", emscripten: wasmStart + "-f128:64-n32:64-S128-ni:1:10:20",
	}},
}

// LayoutFor returns the data layout of a normal triple in a release, or "" if llopt does not know it.
// wideMayChange is set if a later release aligns the integers of more than 64 bits otherwise.
func LayoutFor(triple string, release int) (layout string, wideMayChange bool) {
	arch, _, _ := strings.Cut(triple, "-")
	for _, row := range fullLayouts {
		if !slices.Contains(strings.Fields(row.archs), arch) {
			continue
		}
		layout = row.bySystem[systemOf(triple)]
		if release < row.wideSince {
			return strings.Replace(layout, "*", "", 1), true
		}
		return strings.Replace(layout, "*", "-i128:128", 1), false
	}
	return "", false
}
