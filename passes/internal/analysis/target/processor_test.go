package target_test

import (
	"fmt"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

type machine struct{ arch, layout, cpu, features string }

// compile returns the target of a function that starts with some instructions, and the first of them.
func (m machine) compile(t *testing.T, lines string) (*target.Target, *ssa.Value) {
	t.Helper()
	f := llvmtest.Func(t, fmt.Sprintf(`target triple = "%s-unknown-linux"
target datalayout = "%s"
declare void @callee(i32, i32)
declare void @llvm.assume(i1)
define void @f(ptr %%p, i32 %%x) "target-cpu"="%s" "target-features"="%s" {
%s
ret void
}`, m.arch, m.layout, m.cpu, m.features, lines))
	described := target.Of(f)
	return &described, f.Entry().First()
}

func TestWidthsOfRegisters(t *testing.T) {
	for m, want := range map[machine][2]int64{ // of integers and of vectors
		{"x86_64", "n8:16:32:64", "x86-64", ""}:        {64, 128},
		{"x86_64", "", "", "+avx2"}:                    {64, 256},
		{"x86_64", "", "skylake", ""}:                  {64, 256},
		{"x86_64", "", "skylake-avx512", ""}:           {64, 512},
		{"x86_64", "", "x86-64-v4", "-avx512f"}:        {64, 256},
		{"x86_64", "", "znver4", "-avx"}:               {64, 128},
		{"x86_64", "", "haswell", "+soft-float,-sse"}:  {64, 0},
		{"i686", "p:32:32-n8:16:32", "i686", ""}:       {32, 0},
		{"i686", "p:32:32-n8:16:32", "i686", "-avx"}:   {32, 0},
		{"i386", "p:32:32-n8:16:32", "", "+sse,+sse2"}: {32, 128},
		{"arm64", "n32:64", "", ""}:                    {64, 128},
		{"aarch64", "n32:64", "", "-neon"}:             {64, 0},
		{"wasm32", "p:32:32-n32:64", "", ""}:           {64, 0},
		{"wasm32", "p:32:32-n32:64", "", "+simd128"}:   {64, 128},
		{"avr", "p:16:8-n8", "", "+avx"}:               {8, 0},
	} {
		described, _ := m.compile(t, "")
		if got := [2]int64{described.RegisterBits, described.VectorBits()}; got != want {
			t.Errorf("%v: got %v, want %v", m, got, want)
		}
	}
}

func TestWhoRunsWhoseCode(t *testing.T) {
	x86 := func(cpu, features string) machine { return machine{"x86_64", "", cpu, features} }
	arm64 := func(cpu, features string) machine { return machine{"aarch64", "", cpu, features} }
	for _, c := range []struct {
		caller, callee    machine
		runs, passesAlike bool
	}{
		{x86("", ""), x86("x86-64", "+sse2,+cmov"), true, true},
		{x86("", "+avx"), x86("", ""), true, false},
		{x86("", ""), x86("", "+avx"), false, false},
		{x86("", ""), x86("", "+popcnt"), false, true},
		{x86("", "-sse2"), x86("", ""), false, false},
		{x86("haswell", ""), x86("znver2", ""), false, true},
		{arm64("", ""), arm64("generic", "+fp-armv8,+neon,+outline-atomics,+v8a,-fmv"), true, false},
		{arm64("generic", "+neon,+v8a,-fmv"), arm64("", ""), true, false},
		{arm64("", ""), arm64("generic", "+neon,+lse"), false, false},
		{arm64("", "-neon"), arm64("generic", "+neon"), false, false},
		{machine{"arm", "", "", "+thumb-mode"}, machine{"arm", "", "", ""}, false, false},
	} {
		caller, _ := c.caller.compile(t, "")
		callee, _ := c.callee.compile(t, "")
		if runs, alike := caller.Runs(callee), caller.PassesVectorsLike(callee); runs != c.runs || alike != c.passesAlike {
			t.Errorf("%v and %v: it runs the code: %v; it passes vectors alike: %v", c.caller, c.callee, runs, alike)
		}
	}
}

func TestMayNarrow(t *testing.T) {
	described, _ := machine{arch: "aarch64", layout: "n32:64"}.compile(t, "")
	for widths, want := range map[[2]int64]bool{{64, 32}: true, {32, 8}: true, {32, 1}: true, {64, 33}: false, {65, 33}: true} {
		if got := described.MayNarrow(&ssa.Type{Bits: widths[0]}, &ssa.Type{Bits: widths[1]}); got != want {
			t.Errorf("from i%d to i%d: got %v", widths[0], widths[1], got)
		}
	}
}

func TestSizes(t *testing.T) {
	for lines, want := range map[string]int{
		"add i32 %x, 1":                     1,
		"add i64 1, 1":                      2,
		"freeze i32 %x":                     0,
		"getelementptr i8, ptr %p, i32 4":   0,
		"call void @llvm.assume(i1 true)":   0,
		"call void @callee(i32 %x, i32 %x)": 8,
		"%a = getelementptr i8, ptr %p, i32 %x  load i8, ptr %a":      0,
		"%a = getelementptr i8, ptr %p, i32 %x  icmp eq ptr %a, null": 1,
	} {
		if described, v := (machine{arch: "i686", layout: "p:32:32-n8:16:32"}).compile(t, lines); described.Size(v) != want {
			t.Errorf("%s: got %d, want %d", lines, described.Size(v), want)
		}
	}
}
