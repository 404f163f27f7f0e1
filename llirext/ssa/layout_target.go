package ssa

import (
	"slices"
	"strings"
)

// A module with no datalayout is read with LLVM's default layout by some tools and with its
// target's by others, llc among them. These are the candidates. A size, offset or alignment
// counts as known only if they all agree on it.

// NumCandidates is how many layouts a module may be compiled with. Where there are fewer, the last repeats.
const NumCandidates = 3

// PerLayout is a number of bytes under each candidate layout.
type PerLayout [NumCandidates]int64

// Agreed returns the number that all candidates give, or -1.
func (p PerLayout) Agreed() int64 {
	if p[0] != p[1] || p[0] != p[2] {
		return -1
	}
	return p[0]
}

const (
	layout64  = "i64:64-i128:128"
	layoutX86 = layout64 + "-p270:32:32-p271:32:32"
	layout32  = "p:32:32-i64:64"
	layoutGPU = "i64:64-v24:32-v48:64-v96:128-v192:256"
)

// targetLayouts has what decides sizes and offsets on each architecture, by a prefix of its name.
// The first match counts. Where systems or ABIs differ, it has the tightest and the loosest:
// what those two agree on holds for any between them.
var targetLayouts = []struct{ prefixes, layouts string }{
	{"aarch64_32 arm64_32", layoutX86 + "-p:32:32"},
	{"aarch64_be", "E-" + layoutX86},
	{"x86_64 amd64 aarch64 arm64 unknown", layoutX86},
	{"i386 i486 i586 i686", "p:32:32-f64:32-f80:32 " + layoutX86 + "-p:32:32"},
	{"armeb thumbeb", "E-p:32:32-f64:32-v64:32-v128:32 E-v128:64-" + layout32},
	{"arm thumb", "p:32:32-f64:32-v64:32-v128:32 " + layout32},
	{"riscv32be", "E-" + layout32},
	{"riscv64be sparcv9 sparc64 bpfeb", "E-" + layout64},
	{"riscv64 loongarch64 bpf powerpc64le ppc64le", layout64},
	{"mips64el", layout64 + " " + layout32},
	{"mips64", "E-" + layout64 + " E-" + layout32},
	{"riscv32 loongarch32 mipsel powerpcle xtensa hexagon", layout32},
	{"powerpc64 ppc64", "E-i64:64-f64:32 E-" + layout64},
	{"powerpc ppc", "E-f64:32-" + layout32 + " E-" + layout32},
	{"mips lanai", "E-" + layout32},
	{"sparcel", "f128:64-i128:128-" + layout32},
	{"sparc", "E-f128:64-i128:128-" + layout32},
	{"s390x systemz", "E-i64:64-f128:64-v128:64"},
	{"wasm32", "f128:64-p10:8:8-p20:8:8-ni:1:10:20-" + layout32 + " i128:128-" + layout32},
	{"wasm64", "f128:64-p10:8:8-p20:8:8-ni:1:10:20-i64:64 " + layout64},
	{"nvptx64", "i256:256-p6:32:32-" + layout64 + " p3:32:32-p4:32:32-p5:32:32-p7:32:32-" + layout64},
	{"nvptx", "i256:256-i128:128-" + layout32},
	{"amdgcn", layoutGPU + "-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32"},
	{"spirv32 r600", "p:32:32-" + layoutGPU},
	{"spirv spir64", layoutGPU},
	{"dxil", "i1:32-v48:16-v96:32-v192:64-" + layout32 + " v32:16-v64:16-v128:32-v256:64-i1:32-" + layout32},
	{"avr msp430", layoutTight},
}

// layoutTight aligns nothing. With layoutLoose it stands for an architecture that is not listed.
const (
	layoutTight = "p:16:8-i16:8-i32:8-i64:8-f16:8-f32:8-f64:8-f80:8-f128:8-v16:8-v32:8-v64:8-v128:8-v256:8-v512:8"
	layoutLoose = "E-p:32:32-i1:32-i64:64-i128:128-i256:256-a:32"
)

func layoutsOf(triple string) []string {
	if triple == "" {
		return []string{layoutX86} // which is AArch64's too
	}
	for _, target := range targetLayouts {
		for prefix := range strings.FieldsSeq(target.prefixes) {
			if !strings.HasPrefix(triple, prefix) {
				continue
			}
			layouts := strings.Fields(target.layouts)
			if len(layouts) == 1 && (strings.HasSuffix(triple, "x32") || strings.HasSuffix(triple, "ilp32")) {
				layouts = append(layouts, layouts[0]+"-p:32:32")
			}
			return layouts
		}
	}
	return []string{layoutTight, layoutLoose}
}

// AllowForTarget adds the layouts of a triple to the default one, before any type is measured.
func (l *Layout) AllowForTarget(triple string) {
	layouts := layoutsOf(triple)
	for i := 1; i < NumCandidates; i++ {
		target, _ := ParseLayout(layouts[min(i, len(layouts))-1]) // those of the table are well formed
		l.candidates[i] = target
		l.BigEndian = l.BigEndian || target.BigEndian
		for space := range target.nonIntegral {
			l.nonIntegral[space] = true
		}
	}
	l.ByteOrderUnknown = l.BigEndian
}

// Sizes returns [Type.Size] under each candidate layout.
func (t *Type) Sizes() PerLayout { return t.sizes }

// Strides returns [Type.Stride] under each candidate layout.
func (t *Type) Strides() PerLayout { return t.strides }

// MaxAlign returns the most alignment that a load or store may claim. That is more than
// [Value.Align] if it states none and the candidate layouts differ.
func (v *Value) MaxAlign() int64 {
	if v.StatesAlign() {
		return v.Align()
	}
	return v.AccessType().MaxAlign()
}

// MaxAlign returns the alignment that suits the type under every candidate layout.
func (t *Type) MaxAlign() int64 { return slices.Max(t.aligns[:]) }
