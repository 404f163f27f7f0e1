package downgrade_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/internal/downgrade"
	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/token"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// reprint downgrades a module and takes it through llir's parser and printer, which must log nothing.
func reprint(t *testing.T, src string) string {
	t.Helper()
	text, err := downgrade.Text("in.ll", []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	m, err := asm.ParseString("", text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	text = m.String()
	if logged.Len() > 0 {
		t.Errorf("llir logs %.200s", &logged)
	}
	return text
}

// verifyInBoth demands that the oldest release and a new one accept a module.
func verifyInBoth(t *testing.T, module string) {
	t.Helper()
	llvmtest.Verify14(t, module)
	llvmtest.Verify(t, module)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestProgramPrintsTheSame(t *testing.T) {
	if runtime.GOARCH != "amd64" || runtime.GOOS != "linux" {
		t.Skip("the program is for x86-64 Linux")
	}
	for _, path := range []string{"testdata/program.ll", "testdata/math.ll"} {
		t.Run(path, func(t *testing.T) { printsTheSame(t, read(t, path)) })
	}
}

func printsTheSame(t *testing.T, src string) {
	want, err := llvmtest.JIT(t.Context(), llvmtest.Tool(t, "lli-22"), src)
	if err != nil {
		t.Fatal(err)
	}
	downgraded := reprint(t, src)
	verifyInBoth(t, downgraded)
	// llc 14 would put its own layout in place of the module's.
	old := strings.Replace(downgraded, "-i128:128", "", 1)
	got, err := llvmtest.JIT(t.Context(), llvmtest.Tool(t, "lli-14"), old)
	if err != nil || got != want {
		t.Errorf("%v\n%s", err, udiff.Unified("LLVM 22", "LLVM 14", want, got))
	}
}

func TestForms(t *testing.T) {
	src := read(t, "testdata/forms.ll")
	got := reprint(t, src)
	verifyInBoth(t, got)
	contains(t, got, "{ uwtable readonly argmemonly \"frame-pointer\"=\"all\" }", "@resolver() readnone",
		"0:\n\t%a = alloca i32, addrspace(5)\n\t%b = alloca i64, addrspace(5)\n")
}

func TestAttributesOfAFunction(t *testing.T) {
	for written, want := range map[string]string{
		"memory(read) memory(none)":                "readonly",
		"memory(argmem: read) writeonly":           "nounwind",
		"readonly writeonly":                       "readnone",
		"memory(argmem: read) #0":                  "readonly",
		"argmemonly inaccessiblemem_or_argmemonly": "argmemonly",
		`allockind("alloc,uninitialized") "alloc-family"="own" "alloc-variant-zeroed"="zeroed"`: "nounwind",
	} {
		got := reprint(t, "declare ptr @f() "+written+" nounwind\n"+
			`declare ptr @zeroed() allockind("alloc,zeroed") "alloc-family"="own"`+"\nattributes #0 = { memory(read) }\n")
		contains(t, got, "@f() "+want)
		verifyInBoth(t, got)
	}
}

func TestNewerIntrinsicInAModuleWithoutPointers(t *testing.T) {
	got := reprint(t, `source_filename = "a.c"
declare { fp128, fp128 } @llvm.modf.f128(fp128)
define { fp128, fp128 } @f(fp128 %x) {
  %r = call { fp128, fp128 } @llvm.modf.f128(fp128 %x)
  ret { fp128, fp128 } %r
}`)
	contains(t, got, `source_filename = "a.c"`, "call fp128 @modff128(fp128 %x, fp128* ")
	if strings.Contains(got, "llvm.modf") {
		t.Errorf("got\n%s", got)
	}
	verifyInBoth(t, got)
}

func TestHalfGoesThroughFloat(t *testing.T) {
	got := reprint(t, `define { half, i16 } @f(half %x) {
  %r = call { half, i16 } @llvm.frexp.f16.i16(half %x)
  ret { half, i16 } %r
}`)
	contains(t, got, "fpext half %x to float", "call float @frexpf(", "to half", "to i16")
	verifyInBoth(t, got)
}

func TestParsedTypesAreTrue(t *testing.T) {
	m, err := downgrade.Parse("in.ll", []byte(`define void @f(<vscale x 2 x i8> %v) {
  %slot = alloca i32, addrspace(5)
  %pair = cmpxchg weak ptr addrspace(5) %slot, i32 0, i32 1 acq_rel acquire
  %lanes = icmp eq <vscale x 2 x i8> %v, %v
  ret void
}`))
	if err != nil {
		t.Fatal(err)
	}
	insts := m.Funcs[0].Blocks[0].Insts
	got := fmt.Sprint(insts[0], "; ", insts[1], "; ", insts[2], "; ", insts[1].(*ir.InstCmpXchg).Weak)
	if want := "i32 addrspace(5)* %slot; { i32, i1 } %pair; <vscale x 2 x i1> %lanes; true"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestDebugInfo(t *testing.T) {
	src := read(t, "testdata/debug.ll")
	// opt drops debug info that it finds wrong, so what it prints shows that it was right.
	kept := llvmtest.Run(t, "opt-14", reprint(t, src), "-S")
	contains(t, kept, "@llvm.dbg.value(metadata !DIArgList(i32 %x, i32 %y)", "line: 41", `name: "sum"`, "value: i8* @text")

	dropped := reprint(t, strings.Replace(src, `!DIBasicType(name: "int",`, `!DIFixedPointType(kind: Binary, factor: -4,`, 1))
	llvmtest.Verify14(t, dropped)
	if strings.Contains(dropped, "!DI") || strings.Contains(dropped, "dbg") || !strings.Contains(dropped, "llvm.loop.mustprogress") {
		t.Errorf("got\n%s", dropped)
	}
}

func TestFloatsKeepTheirBits(t *testing.T) {
	llvmtest.SkipIfShort(t)
	random := rand.New(rand.NewPCG(1, 2))
	// Runs of equal bits make the zeros, infinities, NaNs and subnormal numbers.
	word := func() uint64 {
		mask := ^uint64(0) << random.IntN(64) >> random.IntN(3)
		return [...]uint64{random.Uint64(), random.Uint64() & mask, random.Uint64() | mask, random.Uint64() &^ mask, mask}[random.IntN(5)]
	}
	var src strings.Builder
	for i := range 1500 {
		single := word() &^ (1<<29 - 1)
		if e := single >> 52 & 0x7FF; e != 0x7FF && (e < 1023-126 || e > 1023+127) {
			single = single&^(0x7FF<<52) | (1023-126+e%254)<<52
		}
		fmt.Fprintf(&src, "@g%d = global { half, half, float, float, double, double, x86_fp80, fp128, ppc_fp128 } "+
			"{ half 0xH%04X, half %d.5, float 0x%016X, float %d.25, double 0x%016X, double %d.1, x86_fp80 0xK%04X%016X, fp128 0xL%016X%016X, ppc_fp128 0xM%016X%016X }\n",
			i, word()>>48, i%1000, single, i*1000, word(), i, word()>>48, word(), word(), word(), word(), word())
	}
	object := func(module string) string {
		return llvmtest.Run(t, "llc-14", module, "-mtriple=x86_64", "-filetype=obj")
	}
	if object(reprint(t, src.String())) != object(src.String()) {
		t.Error("llc makes other bytes of the reprinted constants")
	}
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"%r = fadd bfloat 0xR0000, 0xR0000":                             "the type bfloat",
		"%r = atomicrmw fmax ptr %p, float 0.0 seq_cst":                 "atomicrmw fmax",
		"%r = atomicrmw add ptr %p, i32 0 seq_cst, align 1":             "a misaligned atomicrmw",
		"%r = load { i8, i128 }, ptr %p":                                "llc 14 lays out otherwise",
		"%r = call { float, float } @llvm.sincospi.f32(float 0.0)":      "@llvm.sincospi.f32",
		"%r = call float @llvm.ldexp.f32.i64(float 0.0, i64 1)":         "an exponent of type i64",
		"call void @llvm.memset.inline.p0.i8(ptr %p, i8 0, i8 1, i1 0)": "@llvm.memset.inline",
		"call preserve_nonecc void %p()":                                "preserve_nonecc",
		`call void %p() [ "kcfi"(i32 1) ]`:                              "kcfi",
		`call void asm unwind "", ""()`:                                 "assembly that may unwind",
		"call void %p() fn_ret_thunk_extern":                            "fn_ret_thunk_extern",
		"store ptr ptrauth (ptr @f, i32 0), ptr %p":                     "a signed pointer",
		"frobnicate i32 1":                                              "unknown word",
	} {
		_, err := downgrade.Text("in.ll", []byte("target datalayout = \"e-i128:128\"\ndefine void @f(ptr %p) {\n  "+line+"\n  ret void\n}\n"))
		if err == nil || !strings.HasPrefix(err.Error(), "in.ll:3:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q on line 3", line, err, want)
		}
	}
}

// TestEveryInputOfThePasses demands a module that LLVM 14 and 22 accept, or a refusal with its line.
func TestEveryInputOfThePasses(t *testing.T) {
	llvmtest.SkipIfShort(t)
	paths, err := filepath.Glob("../../testdata/ll/*/*.ll")
	if err != nil {
		t.Fatal(err)
	}
	refused := 0
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			src := read(t, path)
			_, err := downgrade.Text(path, []byte(src))
			if fault, ok := errors.AsType[*token.Error](err); ok && fault.Line > 0 && strings.HasPrefix(fault.Message, "cannot downgrade") {
				refused++
				return
			}
			got := reprint(t, src)
			llvmtest.Verify14(t, got)
			// Constant expressions that LLVM has removed stay as they are.
			if err := llvmtest.Check(t, "opt-22", got); err != nil && llvmtest.Check(t, "opt-22", src) == nil {
				t.Error(err)
			}
		})
	}
	if refused*5 >= len(paths) {
		t.Errorf("%d of %d are refused", refused, len(paths))
	}
}
