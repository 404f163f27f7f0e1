// Package target says what a function's processor has, and what an instruction costs there.
//
// It goes by the module's triple and data layout, and by the function's "target-cpu" and "target-features".
package target

import (
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext/ssa"
)

// Arch is a family of processors.
type Arch uint8

// The families that llopt tells apart.
const (
	OtherArch Arch = iota
	X86
	X86_64
	AArch64
	WebAssembly
	BPF
)

// Target is what one function is compiled for.
type Target struct {
	Arch Arch
	*ssa.Processor
	// RegisterBits is the width of the widest integer that the processor computes in.
	RegisterBits int64
	native       []int64
}

var usualWidths = []int64{8, 16, 32, 64}

// Of returns the target of a function.
func Of(f *ssa.Func) Target {
	t := Target{Arch: archOf(f.Module.Triple), Processor: f.Written.Func.Processor(), native: f.Module.Layout.NativeInts()}
	if t.native == nil {
		t.native = usualWidths
	}
	t.RegisterBits = slices.Max(t.native)
	return t
}

func archOf(triple string) Arch {
	switch name, _, _ := strings.Cut(triple, "-"); name {
	case "x86_64", "x86_64h", "amd64":
		return X86_64
	case "i386", "i486", "i586", "i686":
		return X86
	case "aarch64", "aarch64_be", "arm64", "arm64e":
		return AArch64
	case "wasm32", "wasm64":
		return WebAssembly
	case "bpf", "bpfel", "bpfeb":
		return BPF
	}
	return OtherArch
}

// IsNative reports whether the processor computes in integers of a width.
func (t *Target) IsNative(bits int64) bool { return slices.Contains(t.native, bits) }

// MayNarrow reports whether work may move from one integer type to a narrower one. Any processor loads, stores
// and extends the usual widths cheaply, whether or not it computes in them.
func (t *Target) MayNarrow(from, to *ssa.Type) bool {
	isCheap := func(bits int64) bool {
		return bits == 1 || t.IsNative(bits) || bits < t.RegisterBits && slices.Contains(usualWidths, bits)
	}
	return isCheap(to.Bits) || !isCheap(from.Bits)
}

// The x86 processors, by the start of their names, whose vector registers have more than 128 bits.
const (
	cpusOf256 = "x86-64-v3 sandybridge ivybridge haswell broadwell skylake core-avx corei7-avx alderlake raptorlake meteorlake arrowlake lunarlake " +
		"pantherlake sierraforest gracemont btver2 bdver znver"
	cpusOf512 = "x86-64-v4 skylake-avx512 skx cascadelake cooperlake cannonlake icelake rocketlake tigerlake sapphirerapids emeraldrapids " +
		"graniterapids diamondrapids znver4 znver5"
)

func (t *Target) isAmong(cpus string) bool {
	if t.CPU == "" || t.CPU == "x86-64" { // the usual case
		return false
	}
	for start := range strings.FieldsSeq(cpus) {
		if strings.HasPrefix(t.CPU, start) {
			return true
		}
	}
	return false
}

func (t *Target) hasAny(start string) bool {
	return slices.ContainsFunc(t.Features, func(feature string) bool { return strings.HasPrefix(feature, start) })
}

// VectorBits returns the width of the vector registers, or 0 if there are none that llopt knows of.
func (t *Target) VectorBits() int64 {
	switch t.Arch {
	case X86, X86_64:
		return t.x86VectorBits()
	case AArch64:
		if !t.Has("-neon") && !t.Has("-fp-armv8") {
			return 128
		}
	case WebAssembly:
		if t.Has("+simd128") {
			return 128
		}
	}
	return 0
}

func (t *Target) x86VectorBits() int64 {
	switch {
	case t.Has("-sse") || t.Has("-sse2") || t.Has("+soft-float"):
		return 0
	case t.Has("-avx") && t.Has("+sse2"):
	case t.Has("-avx"):
		return 0
	case (t.hasAny("+avx512") || t.isAmong(cpusOf512)) && !t.Has("-avx512f") && !t.Has("-avx2"):
		return 512
	case t.hasAny("+avx") || t.Has("+fma") || t.isAmong(cpusOf256) || t.isAmong(cpusOf512):
		return 256
	case !t.Has("+sse2"):
		return 0
	}
	return 128
}

// PassesVectorsLike reports whether calls pass wide vectors in the same registers on both targets.
func (t *Target) PassesVectorsLike(other *Target) bool {
	if t.Arch == X86 || t.Arch == X86_64 {
		return t.VectorBits() == other.VectorBits()
	}
	return t.isSpelledLike(other)
}
