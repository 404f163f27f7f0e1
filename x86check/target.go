package x86check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext"
)

// target is a triple for x86.
type target string

// defaultTarget stands in for a missing triple, where llc would take the host's.
const defaultTarget = "x86_64-unknown-linux-gnu"

// targetOf returns the target of a module, which must be x86.
func targetOf(name string, module *llirext.Module) (target, error) {
	t := target(cmp.Or(module.Triple, defaultTarget))
	if t.bits() == 0 {
		return "", fmt.Errorf("%s is for %s, and only x86 code can be measured; "+
			"make the file again for x86, as with clang --target=x86_64-linux-gnu", name, t)
	}
	return t, nil
}

// bits returns 32 or 64, or 0 if the architecture is not x86.
func (t target) bits() int {
	switch arch, _, _ := strings.Cut(string(t), "-"); arch {
	case "x86_64", "x86_64h", "amd64":
		return 64
	case "i386", "i486", "i586", "i686":
		return 32
	}
	return 0
}

// format returns the target's object file format.
func (t target) format() string {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(string(t), "-"+word) })
	}
	switch {
	case has("elf"):
		return "ELF"
	case has("darwin", "macos", "ios", "tvos", "watchos", "xros", "driverkit", "macho"):
		return "Mach-O"
	case has("windows", "win32", "mingw", "cygwin", "uefi", "coff"):
		return "COFF"
	}
	return "ELF"
}

// comparable reports whether a module for t can be measured as one for u.
func (t target) comparable(u target) bool { return t.bits() == u.bits() && t.format() == u.format() }
