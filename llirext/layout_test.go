package llirext_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/llvmtest"
)

// TestSizesAreLLVMs has opt fold the address of a second array element, and of a field that follows a byte.
func TestSizesAreLLVMs(t *testing.T) {
	types := strings.Split(`i1|i7|i24|i48|i64|i65|i128|i200|half|bfloat|float|double|x86_fp80|fp128|ptr|ptr addrspace(1)|<3 x i8>|<5 x i1>|`+
		`<3 x float>|<2 x ptr>|<8 x i64>|[3 x i24]|{}|{ i8, i64, i8 }|<{ i8, i32 }>|{ i8, <{ i16, i8 }>, [0 x i64] }|[2 x { i32, i8 }]`, "|")
	for _, layout := range []string{
		"",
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
