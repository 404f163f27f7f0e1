package target

import (
	"slices"
	"strings"
)

// This file compares the features of two targets.

// baseline is what every processor of a family has, and what llc uses unasked. Front ends name these on some functions only.
var baseline = [...][]string{
	X86_64:  {"+sse", "+sse2", "+x87", "+cx8", "+fxsr", "+mmx", "+cmov"},
	AArch64: {"+v8a", "+neon", "+fp-armv8"},
}

// Has reports whether a function names a feature, with its sign, or has it as every processor of its family does.
func (t *Target) Has(feature string) bool {
	return slices.Contains(t.Features, feature) || int(t.Arch) < len(baseline) && slices.Contains(baseline[t.Arch], feature)
}

// isPreference reports whether a feature only says how to compile, and nothing about the processor.
func isPreference(feature string) bool { return feature[1:] == "fmv" || feature == "+outline-atomics" }

// Runs reports whether code for another target may become part of a function for this one.
func (t *Target) Runs(other *Target) bool {
	isLacking := func(feature string) bool { return feature[0] != '-' && !t.Has(feature) && !isPreference(feature) }
	isForbidden := func(feature string) bool { return feature[0] == '-' && !other.Has(feature) && !isPreference(feature) }
	isAnyCPU := other.CPU == "" || other.CPU == "x86-64" || other.CPU == "generic"
	return (isAnyCPU || other.CPU == t.CPU) && t.Has("+thumb-mode") == other.Has("+thumb-mode") &&
		!slices.ContainsFunc(other.Features, isLacking) && !slices.ContainsFunc(t.Features, isForbidden)
}

// IsLike reports whether each of two targets runs the other's code.
func (t *Target) IsLike(other *Target) bool {
	return t.isSpelledLike(other) || t.Runs(other) && other.Runs(t)
}

func (t *Target) isSpelledLike(other *Target) bool {
	return t.CPU == other.CPU && slices.Equal(t.Features, other.Features)
}

// IsUnstated reports whether a function leaves the choice of a processor to llc.
func (t *Target) IsUnstated() bool { return t.CPU == "" && len(t.Features) == 0 }

// What clang 14 to 22 name, when asked for nothing, on WebAssembly and on Apple's desktops.
var (
	genericWasm = strings.Fields(`+bulk-memory +bulk-memory-opt +call-indirect-overlong +multivalue +mutable-globals
		+nontrapping-fptoint +reference-types +sign-ext`)
	appleM1 = strings.Fields(`+aes +altnzcv +ccdp +ccidx +ccpp +complxnum +crc +crypto +dit +dotprod +flagm +fp-armv8 +fp16fml
		+fptoint +fullfp16 +jsconv +lse +neon +pauth +perfmon +predres +ras +rcpc +rdm +sb +sha2 +sha3 +specrestrict +ssbs
		+v8.1a +v8.2a +v8.3a +v8.4a +v8.5a +v8a +zcm +zcz`)
)

// IsClangsDefault reports whether a function names only what clang gives every function of a triple, where that is more than llc
// is sure to have. Nobody chose those features, so portable code loses little without them.
func (t *Target) IsClangsDefault() bool {
	namesOnly := func(usual []string) bool {
		return !slices.ContainsFunc(t.Features, func(feature string) bool { return !slices.Contains(usual, feature) })
	}
	return t.Arch == WebAssembly && t.CPU == "generic" && namesOnly(genericWasm) ||
		t.Arch == AArch64 && t.CPU == "apple-m1" && namesOnly(appleM1)
}
