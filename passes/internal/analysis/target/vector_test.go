package target_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/passes/internal/analysis/target"
)

func unitOf(t *testing.T, triple, attributes, body string) (target.Vectors, *ssa.Func) {
	t.Helper()
	f := llvmtest.Func(t, fmt.Sprintf("target triple = %q\n", triple)+strings.Replace(body, "{", attributes+" {", 1))
	processor := target.Of(f)
	return processor.VectorsOf(f), f
}

func TestVectorsOfFunctions(t *testing.T) {
	for _, c := range []struct {
		triple, attributes string
		bits               int64
	}{
		{"x86_64", ``, 128},
		{"x86_64", `noimplicitfloat`, 0},
		{"x86_64", `"use-soft-float"="true"`, 0},
		{"x86_64", `"target-features"="-sse,-sse2"`, 0},
		{"x86_64", `"target-cpu"="x86-64-v3"`, 256},
		{"x86_64", `"target-cpu"="x86-64-v3" "prefer-vector-width"="128"`, 128},
		{"x86_64", `"target-cpu"="x86-64-v4"`, 256},
		{"x86_64", `"target-cpu"="x86-64-v4" "prefer-vector-width"="512"`, 512},
		{"x86_64", `"target-cpu"="znver4"`, 512},
		{"i686", ``, 0},
		{"aarch64", ``, 128},
		{"wasm32", ``, 0},
		{"wasm32", `"target-features"="+simd128"`, 128},
		{"", ``, 0},
	} {
		if unit, _ := unitOf(t, c.triple, c.attributes, "define void @f() {\n ret void\n}"); unit.Bits != c.bits {
			t.Errorf("%s %s: got %d bits, want %d", c.triple, c.attributes, unit.Bits, c.bits)
		}
	}
}

// operations has instructions on the type T, with K for the constant 7, and the elements that each is tried on.
var operations = []struct{ text, elements string }{
	{"add T %x, %y", "i8 i16 i32 i64"},
	{"mul T %x, %y", "i8 i16 i32 i64"},
	{"lshr T %x, K", "i8 i16 i32 i64"},
	{"ashr T %x, K", "i16 i32 i64"},
	{"udiv T %x, K", "i16 i32"},
	{"sdiv T %x, K", "i16 i32"},
	{"fmul T %x, %y", "float double"},
	{"call T @llvm.smax(T %x, T %y)", "i8 i16 i32 i64"},
	{"call T @llvm.umin(T %x, T %y)", "i8 i16 i32 i64"},
	{"call T @llvm.usub.sat(T %x, T %y)", "i8 i16 i32"},
	{"call T @llvm.ctpop(T %x)", "i8 i32"},
	{"call T @llvm.fmuladd(T %x, T %y, T %x)", "float double"},
	{"call T @llvm.maxnum(T %x, T %y)", "float"},
}

// The table is within a factor of two, and one more, of the micro-operations that llvm-mca counts in llc's code.
func TestVectorCostsAreNearThoseOfLLVM(t *testing.T) {
	llvmtest.SkipIfShort(t)
	function := func(name int, text, typ, seven string) string {
		body := fmt.Sprintf("define T @f%d(T %%x, T %%y) {\n  %%r = %s\n  ret T %%r\n}\n", name, text)
		return strings.NewReplacer("T", typ, "K", seven).Replace(body)
	}
	for _, cpu := range []string{"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"} {
		var module strings.Builder
		var names []string
		var costs []int
		for _, operation := range operations {
			for element := range strings.FieldsSeq(operation.elements) {
				unit, f := unitOf(t, "x86_64", `"target-cpu"="`+cpu+`"`, function(0, operation.text, element, "7"))
				v := f.Entry().First()
				shape := target.Shape{Bits: v.Type.Bits, Lanes: unit.Bits / v.Type.Bits}
				module.WriteString(function(len(costs), operation.text, fmt.Sprintf("<%d x %s>", shape.Lanes, element), "splat ("+element+" 7)"))
				names, costs = append(names, operation.text+" on "+element), append(costs, unit.Operation(v, shape))
			}
		}
		counted := microOperations(t, cpu, module.String())
		if len(counted) != len(costs) {
			t.Fatalf("llvm-mca saw %d functions, want %d", len(counted), len(costs))
		}
		for i, cost := range costs {
			if cost > 2*counted[i]+1 || counted[i] > 2*cost+1 {
				t.Errorf("%s, %s: the table says %d, and llvm-mca %d", cpu, names[i], cost, counted[i])
			}
		}
	}
}

// microOperations counts those of each function. It leaves out moves, which a loop makes once or not at all.
func microOperations(t *testing.T, cpu, module string) (counts []int) {
	t.Helper()
	assembly := llvmtest.Run(t, "llc-22", module, "-mtriple=x86_64", "-mcpu="+cpu)
	assembly = regexp.MustCompile(`(?m)^f\d+:.*`).ReplaceAllString(assembly, "# LLVM-MCA-BEGIN")
	assembly = regexp.MustCompile(`(?m)^\sretq`).ReplaceAllString(assembly, "# LLVM-MCA-END")
	assembly = regexp.MustCompile(`(?m)^\s(v?mov[ad][pq]|v?p?broadcast).*`).ReplaceAllString(assembly, "")
	report := llvmtest.Run(t, "llvm-mca-22", assembly, "-mtriple=x86_64", "-mcpu=znver4", "-iterations=1")
	for _, found := range regexp.MustCompile(`Total uOps: +(\d+)`).FindAllStringSubmatch(report, -1) {
		count, _ := strconv.Atoi(found[1])
		counts = append(counts, count)
	}
	return counts
}
