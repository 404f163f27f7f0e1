package link

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// chooseTarget takes the first triple and the first data layout that are stated.
func (l *linker) chooseTarget() {
	var tripleAt, layoutAt place
	for _, u := range l.units {
		switch at := u.lineOf("target triple"); {
		case u.Triple == "":
		case l.triple == "":
			l.triple, tripleAt = u.Triple, at
		case architectureOf(u.Triple) != architectureOf(l.triple):
			l.failf(at, "this module is for %s, and cannot be linked with one for %s at %s", u.Triple, l.triple, tripleAt)
			return
		case systemOf(u.Triple) != systemOf(l.triple):
			l.warnf(at, "this module is for %s; the result is for %s, as at %s", u.Triple, l.triple, tripleAt)
		}
		switch at := u.lineOf("target datalayout"); {
		case u.DataLayout == "" || extends(l.layout, u.DataLayout):
		case l.layout == "" || extends(u.DataLayout, l.layout):
			l.layout, layoutAt = u.DataLayout, at
		default:
			l.warnf(at, "this data layout differs from that at %s, which the result has", layoutAt)
		}
	}
}

// lineOf returns where a line of the preamble is.
func (u *unit) lineOf(start string) place {
	preamble := u.Source()
	if len(u.Globals) > 0 {
		preamble = preamble[:u.Globals[0].Offset()]
	}
	return place{u, max(strings.Index(preamble, start), 0)}
}

// architectureOf returns the first part of a triple, the same for all the names and versions of one instruction set.
func architectureOf(triple string) string {
	name, _, _ := strings.Cut(triple, "-")
	switch {
	case name == "amd64" || name == "x86_64h":
		return "x86_64"
	case name == "i486" || name == "i586" || name == "i686":
		return "i386"
	case strings.HasPrefix(name, "ppc"):
		return "powerpc" + strings.TrimPrefix(strings.TrimPrefix(name, "ppc"), "32")
	case name == "arm64" || name == "arm64e":
		return "aarch64"
	case name != "arm64_32" && (strings.HasPrefix(name, "arm") || strings.HasPrefix(name, "thumb")):
		if strings.Contains(name, "eb") {
			return "armeb"
		}
		return "arm"
	}
	return name
}

// systemOf returns what follows the vendor in a triple, without versions. Front ends for one system differ in those two.
func systemOf(triple string) string {
	parts := strings.Split(ssa.NormalTriple(triple), "-")
	parts = parts[min(2, len(parts)):]
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, "0123456789.")
	}
	return strings.Join(parts, "-")
}

// laterSpecs are the parts that releases after 14 added to the data layouts of existing targets. LLVM adds them when it reads a module.
var laterSpecs = []string{"i128:128", "Fn32", "p270:32:32", "p271:32:32", "p272:64:64"}

// extends reports whether one data layout is another, or what a later release makes of it.
func extends(newer, older string) bool {
	specs := strings.Split(older, "-")
	isAdded := func(spec string) bool { return slices.Contains(laterSpecs, spec) && !slices.Contains(specs, spec) }
	return slices.Equal(slices.DeleteFunc(strings.Split(newer, "-"), isAdded), specs)
}
