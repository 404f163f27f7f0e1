package x86check_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check"
)

func TestSwitchSplitSavesBytesButNoTime(t *testing.T) {
	llvmtest.SkipIfShort(t)
	report, err := x86check.Optimize(t.Context(), read(t, "switch.ll"), passes.Options{},
		x86check.Options{LLVMBin: binOf(t, "22"), CPU: "skylake", Flat: true})
	if err != nil {
		t.Fatal(err)
	}
	before, after := report.Total.Before, report.Total.After
	if after.Bytes >= before.Bytes || math.Abs(after.Cycles/before.Cycles-1) > 0.1 {
		t.Errorf("want fewer bytes and about the same cycles:\n%+v\n%+v", before, after)
	}
	if after.FlatCycles > 0.6*before.FlatCycles || !slices.Contains(report.Notes, x86check.FlatMeaning) {
		t.Errorf("flat cycles go from %v to %v, with the notes %q", before.FlatCycles, after.FlatCycles, report.Notes)
	}
}

func TestBlocksAreWeightedByTheirProfile(t *testing.T) {
	module := file(`define i32 @f(i1 %c, i32 %x, i32 %y) {
  br i1 %c, label %rare, label %usual, !prof !0
rare:
  %q = sdiv i32 %x, %y
  ret i32 %q
usual:
  ret i32 %x
}
!0 = !{!"branch_weights", i32 1, i32 9}`)
	eachRelease(t, func(t *testing.T, release, bin string) {
		report := compare(t, module, module, x86check.Options{LLVMBin: bin})
		if release == "14" {
			if report.Frequencies != x86check.Estimated || !strings.Contains(strings.Join(report.Notes, " "), "weights are ignored") {
				t.Errorf("%s, with the notes %q", report.Frequencies, report.Notes)
			}
			return
		}
		want := []float64{1, 0.9, 0.1}
		code, sum := report.Functions[0].Before, 0.0
		if len(code.Blocks) != len(want) {
			t.Fatalf("blocks: %+v", code.Blocks)
		}
		for i, block := range code.Blocks {
			sum += want[i] * block.Cycles
			if math.Abs(block.Frequency-want[i]) > 1e-6 {
				t.Errorf("%s has the frequency %v, want %v", block.Label, block.Frequency, want[i])
			}
		}
		if code.Blocks[2].Cycles < 20 || math.Abs(code.Cycles-sum) > 0.01 {
			t.Errorf("%v cycles, want %v, from %+v", code.Cycles, sum, code.Blocks)
		}
		if report.Frequencies != x86check.Profiled {
			t.Error(report.Setup())
		}
	})
}

func TestForwardingAStoreSavesALoadAndCycles(t *testing.T) {
	const form = "define i32 @f(ptr %%p, i32 %%x) {\n  store i32 %%x, ptr %%p\n  %s\n  %%r = mul i32 %%v, %%v\n  ret i32 %%r\n}"
	eachRelease(t, func(t *testing.T, _, bin string) {
		total := compare(t, file(fmt.Sprintf(form, "%v = load volatile i32, ptr %p")), file(fmt.Sprintf(form, "%v = add i32 %x, 0")),
			x86check.Options{LLVMBin: bin}).Total
		if b, a := total.Before, total.After; b.Loads != 1 || a.Loads != 0 || b.Stores != 1 || a.Stores != 1 || b.Instructions != 4 || a.Cycles >= b.Cycles {
			t.Errorf("%+v", total)
		}
	})
}

func TestACallDoesNotCostAHundredCycles(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := file(calls("f", 1), declareG)
	eachRelease(t, func(t *testing.T, _, bin string) {
		if cycles := compare(t, module, module, x86check.Options{LLVMBin: bin}).Total.Before.Cycles; cycles < 1 || cycles > 30 {
			t.Errorf("%v cycles", cycles)
		}
	})
}

func TestOrderAndRegressions(t *testing.T) {
	before := file(calls("same", 1), calls("less", 3), calls("least", 9), calls("more", 20), calls("most", 1), calls("gone", 1), declareG)
	after := file(calls("new", 30), calls("same", 1), calls("less", 2), calls("least", 1), calls("more", 21), calls("most", 5), declareG)
	var percents []int
	report := compare(t, before, after, x86check.Options{LLVMBin: binOf(t, "22"), Progress: func(p int) { percents = append(percents, p) }})

	var order []string
	for _, fn := range report.Functions {
		order = append(order, fn.Name+" "+string(fn.Status))
	}
	const want = "most regressed, more regressed, least improved, less improved, new added, gone removed, same unchanged"
	if got := strings.Join(order, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for _, c := range []struct {
		percent   float64
		functions int
		total     bool
	}{{0, 2, true}, {10, 1, true}, {100, 1, false}, {300, 0, false}} {
		if functions, total := report.Regressions(c.percent); len(functions) != c.functions || total != c.total {
			t.Errorf("beyond %v%%: %d functions, total %t", c.percent, len(functions), total)
		}
	}
	if !slices.IsSorted(percents) || len(percents) < 3 || percents[len(percents)-1] != 100 {
		t.Errorf("progress: %v", percents)
	}
}

func TestOneCPUForBothSides(t *testing.T) {
	llvmtest.SkipIfShort(t)
	// Only a CPU with BMI has andn.
	with := func(cpu string) x86check.File {
		return file("define i32 @f(i32 %a, i32 %b) #0 {\n  %n = xor i32 %a, -1\n  %r = and i32 %n, %b\n  ret i32 %r\n}",
			`attributes #0 = { "target-cpu"="`+cpu+`" }`)
	}
	eachRelease(t, func(t *testing.T, _, bin string) {
		for _, c := range []struct{ before, after, flag, want string }{
			{"haswell", "x86-64", "", "haswell"},
			{"x86-64", "haswell", "", "x86-64"},
			{"x86-64", "x86-64", "haswell", "haswell"},
			{"haswell", "haswell", "x86-64", "x86-64"},
			{"a-later-cpu", "haswell", "", "generic"},
		} {
			report := compare(t, with(c.before), with(c.after), x86check.Options{LLVMBin: bin, CPU: c.flag})
			fn := report.Functions[0]
			if report.CPU != c.want || fn.Status != x86check.Unchanged || strings.Contains(fn.After.Assembly, "andn") != (c.want == "haswell") {
				t.Errorf("%+v: CPU %s, %s:\n%s", c, report.CPU, fn.Status, fn.After.Assembly)
			}
		}
		for _, cpu := range []string{"nonesuch", "i386", "help"} {
			_, err := x86check.Compare(t.Context(), with("x86-64"), with("x86-64"), x86check.Options{LLVMBin: bin, CPU: cpu})
			wantError(t, err, "no model of the CPU", cpu)
		}
	})
}

func TestAsWrittenShowsWhatLLCWouldMerge(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := file(`define i32 @f(i1 %c, i32 %a, i32 %b, ptr %p) {
  %x = mul i32 %a, %b
  store i32 %x, ptr %p
  br i1 %c, label %again, label %out
again:
  %y = mul i32 %a, %b
  ret i32 %y
out:
  ret i32 0
}`)
	eachRelease(t, func(t *testing.T, _, bin string) {
		for asWritten, want := range map[bool]int{false: 1, true: 2} {
			text := compare(t, module, module, x86check.Options{LLVMBin: bin, AsWritten: asWritten}).Functions[0].Before.Assembly
			if strings.Count(text, "imul") != want {
				t.Errorf("as written: %t\n%s", asWritten, text)
			}
		}
	})
}

func TestInstructionWithoutAModel(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := file(`define <16 x i32> @f(<16 x i32> %a, <16 x i32> %b) "target-features"="+avx512f" {`,
		"  %r = add <16 x i32> %a, %b\n  ret <16 x i32> %r\n}")
	report := compare(t, module, module, x86check.Options{LLVMBin: binOf(t, "22"), CPU: "btver2"})
	if report.Total.After.Unmodelled != 1 || !strings.Contains(strings.Join(report.Notes, " "), "left out") {
		t.Errorf("%+v, with the notes %q", report.Total.After, report.Notes)
	}
	_, err := x86check.Compare(t.Context(), module, module, x86check.Options{LLVMBin: binOf(t, "14"), CPU: "btver2"})
	wantError(t, err, "vpaddd", "--mcpu")
}

func TestAnyNameIsMeasured(t *testing.T) {
	names := map[string]string{
		`"a\22b\5Cc\0A# LLVM-MCA-END"`: "a\"b\\c\n# LLVM-MCA-END", `"x@y"`: "x@y", `"1a"`: "1a", `$d`: "$d", `a-b`: "a-b",
		`"\01\C3\A9 \FF"`: "\x01é \xff", `".LBB0_1"`: ".LBB0_1", `"$(rm x); -o y"`: "$(rm x); -o y", `__llopt_41_`: "__llopt_41_",
		`"?f@@YAXXZ"`: "?f@@YAXXZ", `_ZN1a1bEv`: "_ZN1a1bEv",
	}
	var text []string
	for written := range names {
		text = append(text, fmt.Sprintf("$%s = comdat any\ndefine void @%[1]s() comdat {\n  call void @%[1]s()\n  ret void\n}", written))
	}
	eachRelease(t, func(t *testing.T, _, bin string) {
		report := compare(t, file(text...), file(text...), x86check.Options{LLVMBin: bin})
		for written, name := range names {
			i := slices.IndexFunc(report.Functions, func(fn x86check.Function) bool { return fn.Name == name })
			if i < 0 {
				t.Errorf("%q is missing", name)
				continue
			}
			// A push, a call, a pop and a return.
			if fn := report.Functions[i]; fn.After.Bytes != 8 || fn.After.Unmodelled > 0 || !strings.Contains(fn.After.IR, written) {
				t.Errorf("%q: %+v", name, fn.After)
			} else if (fn.Demangled == "a::b()") != (name == "_ZN1a1bEv") {
				t.Errorf("%q is demangled as %q", name, fn.Demangled)
			}
		}
	})
}

func TestAgainstAndOnly(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := file("define i32 @f(i32 %x) {\n  %p = alloca i32\n  store i32 %x, ptr %p\n  %v = load i32, ptr %p\n  ret i32 %v\n}",
		calls("other", 1), declareG)
	report := compare(t, module, module, x86check.Options{
		LLVMBin: binOf(t, "22"), Against: []string{llvmtest.Tool(t, "opt-22"), "-passes=mem2reg"},
		Only: func(name string) bool { return name == "f" },
	})
	if len(report.Functions) != 1 {
		t.Fatalf("%+v", report.Functions)
	}
	if fn := report.Functions[0]; fn.Status != x86check.Changed || fn.After.Stores != 1 || fn.Against.Stores != 0 || *report.Total.Against != fn.Against.Figures {
		t.Errorf("%s: %+v, against %+v", fn.Status, fn.After, fn.Against)
	}
}

// avx512 is a module that llc can compile only for a CPU with AVX-512.
const avx512 = `define <16 x float> @f(<16 x float> %a) {
  %r = call <16 x float> @llvm.x86.avx512.rcp14.ps.512(<16 x float> %a, <16 x float> %a, i16 -1)
  ret <16 x float> %r
}
declare <16 x float> @llvm.x86.avx512.rcp14.ps.512(<16 x float>, <16 x float>, i16)`

func TestTriple(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := file(calls("f", 1), declareG)
	for _, c := range []struct{ stated, chosen, want string }{
		{"unknown-unknown-unknown", "", "x86_64-unknown-linux-gnu"},
		{"aarch64-linux-gnu", "i686-linux-gnu", "i686-linux-gnu"},
	} {
		if got := compare(t, withTriple(module, c.stated), module, x86check.Options{Triple: c.chosen, LLVMBin: binOf(t, "22")}).Triple; got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestAPrefixIsNoInstruction(t *testing.T) {
	llvmtest.SkipIfShort(t)
	module := file("@t = external thread_local global i32\ndefine i32 @f() {\n  %v = load i32, ptr @t\n  ret i32 %v\n}")
	eachRelease(t, func(t *testing.T, _, bin string) {
		// A push, a lea, a call, a load, a pop and a return.
		code := compare(t, module, module, x86check.Options{LLVMBin: bin, PIC: true}).Functions[0].Before
		if code.Instructions != 6 || code.Unmodelled != 0 || !strings.Contains(code.Assembly, "rex64") {
			t.Errorf("%+v\n%s", code.Figures, code.Assembly)
		}
	})
}

func TestErrors(t *testing.T) {
	llvmtest.SkipIfShort(t)
	good, opt := file(calls("f", 1), declareG), llvmtest.Tool(t, "opt-22")
	recent := file("define i64 @f(i32 %x) {\n  %r = zext nneg i32 %x to i64\n  ret i64 %r\n}")
	signed := file(string(recent.Text), `!llvm.ident = !{!0}`, `!0 = !{!"clang version 22.1.8"}`)
	for _, c := range []struct {
		name          string
		before, after x86check.File
		opts          x86check.Options
		want          []string
	}{
		{"not x86", withTriple(good, "aarch64-linux-gnu"), good, x86check.Options{}, []string{"in.ll is for aarch64-linux-gnu", "only x86"}},
		{"two targets", good, withTriple(good, "i686-linux-gnu"), x86check.Options{}, []string{"one target"}},
		{"too old", recent, recent, x86check.Options{LLVMBin: binOf(t, "14")}, []string{"LLVM 14", "cannot read in.ll", "in.ll:2:", "--llvm-bin " + binOf(t, "22")}},
		{"too old for clang", signed, signed, x86check.Options{LLVMBin: binOf(t, "14")}, []string{"comes from clang 22", "--llvm-bin " + binOf(t, "22")}},
		{"invalid", good, file("define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}"), x86check.Options{}, []string{"does not dominate"}},
		{"no instruction", good, file(avx512), x86check.Options{}, []string{"cannot compile in.ll", "--mcpu", "--llvm-bin " + binOf(t, "14")}},
		{"only the second side", named(good, "a.ll"), named(file(avx512), "b.ll"), x86check.Options{}, []string{"cannot compile b.ll"}},
		{"both sides", named(file(avx512), "a.ll"), named(file("nonsense"), "b.ll"), x86check.Options{}, []string{"cannot compile a.ll"}},
		{"triple", good, good, x86check.Options{Triple: "riscv64"}, []string{"riscv64 is not for x86"}},
		{"no tools", good, good, x86check.Options{LLVMBin: t.TempDir()}, []string{"no llc in", "install"}},
		{"metric", good, good, x86check.Options{Metric: "joules"}, []string{"joules", "bytes, cycles or executed"}},
		{"peer fails", good, good, x86check.Options{Against: []string{opt, "-passes=nonesuch"}}, []string{"opt-22 failed", "nonesuch"}},
		{"peer is silent", good, good, x86check.Options{Against: []string{opt, "-disable-output"}}, []string{"printed nothing"}},
		{"peer is missing", good, good, x86check.Options{Against: []string{"no-such-optimizer"}}, []string{"cannot run no-such-optimizer"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := x86check.Compare(t.Context(), c.before, c.after, c.opts)
			wantError(t, err, c.want...)
		})
	}
}
