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

// targetOf returns the target of a module, or the one that is chosen for it. It must be x86.
func targetOf(name string, module *llirext.Module, chosen string) (target, error) {
	if chosen != "" && target(chosen).bits() == 0 {
		return "", fmt.Errorf("the triple %s is not for x86, and only x86 code can be measured", chosen)
	}
	stated := module.Triple
	if strings.Trim(strings.ReplaceAll(stated, "unknown", ""), "-") == "" { // as llvmlite writes it
		stated = ""
	}
	t := target(cmp.Or(chosen, stated, defaultTarget))
	if t.bits() == 0 {
		return "", fmt.Errorf("%s is for %s, and only x86 code can be measured; "+
			"make the file again for x86, as with clang --target=x86_64-linux-gnu, or if it has nothing of its target give --mtriple=%s",
			name, t, defaultTarget)
	}
	return t, nil
}

// bits returns 32 or 64, or 0 if the architecture is not x86.
func (t target) bits() int {
	arch, _, _ := strings.Cut(string(t), "-")
	switch arch {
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

// symbolOf returns the symbol that a label of the assembly stands for.
func (t target) symbolOf(label string) string {
	if t.format() == "Mach-O" || t.format() == "COFF" && t.bits() == 32 {
		return strings.TrimPrefix(label, "_")
	}
	return label
}

// comparable reports whether a module for t can be measured as one for u.
func (t target) comparable(u target) bool { return t.bits() == u.bits() && t.format() == u.format() }
