package ssa_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
)

// TestSizesAreLLVMs has opt fold the address of a second array element, and of a field that follows a byte.
func TestSizesAreLLVMs(t *testing.T) {
	types := strings.Split(`i1|i7|i24|i48|i64|i65|i128|i200|half|bfloat|float|double|x86_fp80|fp128|ptr|ptr addrspace(1)|<3 x i8>|<5 x i1>|`+
		`<3 x float>|<2 x ptr>|<8 x i64>|[3 x i24]|{}|{ i8, i64, i8 }|<{ i8, i32 }>|{ i8, <{ i16, i8 }>, [0 x i64] }|[2 x { i32, i8 }]`, "|")
	for _, layout := range []string{
		"e",
		"e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128",
		"e-m:e-p:32:32-f64:32:64-f80:32-n8:16:32-S128",
		"E-p:16:8-p1:64:64:64:32-i16:8-i32:16-i64:16-v128:64-v24:32-a:32",
	} {
		text := fmt.Sprintf("target datalayout = %q\n", layout)
		for i, typ := range types {
			text += fmt.Sprintf("define ptr @s%d(ptr %%p, %s %%x) {\n %%q = getelementptr %[2]s, ptr %%p, i32 1\n %%r = getelementptr i8, ptr %%q, i32 1\n ret ptr %%r\n}\n", i, typ)
			text += fmt.Sprintf("define ptr @a%d(ptr %%p) {\n %%q = getelementptr { i8, %s }, ptr %%p, i32 0, i32 1\n ret ptr %%q\n}\n", i, typ)
		}
		folded := regexp.MustCompile(`getelementptr[a-z ]* i8, ptr %p, i\d+ (\d+)`).FindAllStringSubmatch(llvmtest.Run(t, "opt-22", text, "-S", "-passes=instcombine"), -1)
		m, err := llirext.Parse("", []byte(text))
		if err != nil || len(folded) != 2*len(types) {
			t.Fatalf("%v, %d offsets", err, len(folded))
		}
		for i := range types {
			typ := m.Funcs[2*i].Type.Fields[1]
			if got, want := fmt.Sprint(typ.Stride+1, typ.Align), folded[2*i][1]+" "+folded[2*i+1][1]; got != want {
				t.Errorf("%q: %s has stride+1 and alignment %s, want %s", layout, typ, got, want)
			}
		}
	}
}

// Without a datalayout, a measure is known only if it is right both by default and on the target.
func TestMeasuresWithoutALayoutHoldOnTheTarget(t *testing.T) {
	var declarations string
	for i, typ := range strings.Split(`i1|i16|i32|i64|i96|i128|float|double|x86_fp80|fp128|ptr|ptr addrspace(3)|ptr addrspace(270)|`+
		`<3 x i16>|<2 x i32>|<3 x float>|<4 x i32>|<2 x ptr>|{ i64, i64 }|{ i64, i32 }|[2 x { i32, i64 }]`, "|") {
		declarations += fmt.Sprintf("define void @f%d(%s, { i8, %[2]s }, { i32, %[2]s }, { i64, %[2]s }) {\n ret void\n}\n", i, typ)
	}
	parse := func(header string) *llirext.Module {
		m, err := llirext.Parse("", []byte(header+"\n"+declarations))
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	for triple := range strings.FieldsSeq(`x86_64-linux-gnu aarch64-linux-gnu aarch64_be-linux arm64_32-apple-watchos i686-linux-gnu
		i686-pc-windows-msvc i686-apple-darwin armv7-linux-gnueabihf armv7-apple-ios armeb-linux-gnueabi riscv32 riscv64 wasm32 wasm64
		wasm32-unknown-emscripten powerpc-linux powerpc64-ibm-aix powerpc64le-linux s390x-linux mips-linux mips64el-linux sparc sparcv9
		nvptx nvptx64 amdgcn avr msp430 bpfel hexagon m68k ve xcore spirv64 dxil`) {
		header := fmt.Sprintf("target triple = %q", triple)
		bare := parse(header)
		stated := regexp.MustCompile(`target datalayout.*`).FindString(llvmtest.Run(t, "opt-22", header, "-S"))
		for _, actual := range []*llirext.Module{parse(stated), parse(`target datalayout = "e"`)} {
			if !bare.Layout.ByteOrderUnknown && bare.Layout.BigEndian != actual.Layout.BigEndian {
				t.Errorf("%s: wrong byte order", triple)
			}
			for i, g := range bare.Funcs {
				for j, got := range g.Type.Fields {
					want := actual.Funcs[i].Type.Fields[j]
					if got.Size >= 0 && (got.Size != want.Size || !slices.Equal(got.Offsets, want.Offsets)) ||
						got.Stride >= 0 && got.Stride != want.Stride || got.Align > want.Align {
						t.Errorf("%s: %s has size %d, stride %d, alignment %d; it may be %d, %d, %d",
							triple, got, got.Size, got.Stride, got.Align, want.Size, want.Stride, want.Align)
					}
				}
			}
		}
	}
}
