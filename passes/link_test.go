package passes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/link"
	"github.com/llopt/llopt/passes"
)

// boxes is what a front end on llir writes, and boxRuntime what a newer compiler makes of its runtime.
const (
	boxes = `%box = type { i64, i32 }
declare void @box_set(%box*, i32)
declare i32 @box_get(%box*)
define i32 @main() {
  %b = alloca %box
  call void @box_set(%box* %b, i32 42)
  %v = call i32 @box_get(%box* %b)
  %status = sub i32 %v, 42
  ret i32 %status
}
`
	boxRuntime = `; the runtime
define void @box_set(ptr captures(none) %b, i32 %v) {
  %field = getelementptr inbounds nuw i8, ptr %b, i64 8
  store i32 %v, ptr %field
  ret void
}
define i32 @box_get(ptr %b) {
  %field = getelementptr inbounds nuw i8, ptr %b, i64 8
  %v = load i32, ptr %field
  ret i32 %v
}
define linkonce_odr void @box_free(ptr %b) {
  ret void
}
`
)

func boxProgram(runtime string) []link.Input {
	return []link.Input{{Name: "main.ll", Text: []byte(boxes)}, {Name: "runtime.ll", Text: []byte(runtime)}}
}

func atO2(t *testing.T, opts passes.Options) passes.Options {
	t.Helper()
	var err error
	if opts.Pipeline, err = passes.ParsePipeline("default<O2>"); err != nil {
		t.Fatal(err)
	}
	return opts
}

func optimizeProgram(t *testing.T, inputs []link.Input, opts passes.Options) *passes.Result {
	t.Helper()
	result, err := passes.OptimizeProgram(t.Context(), inputs, atO2(t, opts))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestOptimizeProgram(t *testing.T) {
	got := string(optimizeProgram(t, boxProgram(boxRuntime), passes.Options{}).Text())
	if strings.Contains(got, "@box") || !strings.Contains(got, "ret i32 0") {
		t.Errorf("got\n%s", got)
	}
	llvmtest.Verify(t, got)
}

func TestOptimizeProgramExports(t *testing.T) {
	export := func(name string) bool { return name == "box_get" || name == "box_free" }
	got := string(optimizeProgram(t, boxProgram(boxRuntime), passes.Options{Export: export}).Text())
	if strings.Contains(got, "@box_set") || !strings.Contains(got, "define i32 @box_get") || !strings.Contains(got, "define weak_odr void @box_free") {
		t.Errorf("got\n%s", got)
	}
	llvmtest.Verify(t, got)
}

func TestOptimizeProgramDowngrades(t *testing.T) {
	export := func(string) bool { return true }
	llvmtest.Verify14(t, string(optimizeProgram(t, boxProgram(boxRuntime), passes.Options{Export: export, Downgrade: true}).Text()))
}

func places(remarks []passes.Remark) (all []string) {
	for _, r := range remarks {
		all = append(all, fmt.Sprint(r.File, ":", r.Line))
	}
	return all
}

func TestOptimizeProgramPlacesRemarks(t *testing.T) {
	got := places(optimizeProgram(t, boxProgram(boxRuntime), passes.Options{Explain: true}).Remarks)
	if !slices.Contains(got, "main.ll:6") || !slices.Contains(got, "main.ll:7") {
		t.Errorf("want remarks on both calls, got %v", got)
	}
}

// There is the linker's warning, and one for all optnone functions of an input.
func TestOptimizeProgramWarns(t *testing.T) {
	inputs := boxProgram("target triple = \"x86_64-apple-macosx\"\n" + strings.ReplaceAll(boxRuntime, ") {", ") noinline optnone {"))
	inputs = slices.Insert(inputs, 0, link.Input{Name: "target.ll", Text: []byte(`target triple = "x86_64-pc-linux-gnu"`)})
	if got := places(optimizeProgram(t, inputs, passes.Options{}).Warnings); !slices.Equal(got, []string{"runtime.ll:1", "runtime.ll:3"}) {
		t.Errorf("got warnings at %v", got)
	}
	result := optimizeProgram(t, inputs, passes.Options{IgnoreOptnone: true})
	if len(result.Warnings) != 1 || strings.Contains(string(result.Text()), "@box") {
		t.Errorf("under IgnoreOptnone, got %v and\n%s", result.Warnings, result.Text())
	}
}

func TestOptimizeProgramWarnsOnceOfAnUnknownWord(t *testing.T) {
	inputs := boxProgram(strings.Replace(boxRuntime, "store i32", "frobnicate i32", 1))
	if got := places(optimizeProgram(t, inputs, passes.Options{}).Warnings); !slices.Equal(got, []string{"runtime.ll:4"}) {
		t.Errorf("got warnings at %v", got)
	}
}

func TestOptimizeProgramRefuses(t *testing.T) {
	for want, inputs := range map[string][]link.Input{
		"runtime.ll:9:":              boxProgram(strings.Replace(boxRuntime, "load i32,", "load i32", 1)),
		"also at main.ll:4":          boxProgram(boxes),
		"so nothing would be left":   boxProgram(boxRuntime)[1:],
		"there is no module to link": nil,
	} {
		if _, err := passes.OptimizeProgram(t.Context(), inputs, atO2(t, passes.Options{})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func parseLLIR(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := asm.ParseString("", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// The runtime's functions take an i8*, so the front end calls them through a cast.
func TestLinkIntoAndOptimizeInPlace(t *testing.T) {
	m := parseLLIR(t, boxes)
	main := m.Funcs[2]
	if _, err := link.Into(t.Context(), m, boxProgram(boxRuntime)[1]); err != nil {
		t.Fatal(err)
	}
	if _, err := passes.OptimizeInPlace(t.Context(), m, atO2(t, passes.Options{WholeProgram: true})); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(m.Funcs, []*ir.Func{main}) || main.Blocks[0].Term.LLString() != "ret i32 0" {
		t.Errorf("got\n%s", m)
	}
	llvmtest.Verify14(t, m.String())
}

// -O2 changes a signature, merges two functions and specializes a third.
func TestOptimizeInPlaceReshapesFunctions(t *testing.T) {
	m := parseLLIR(t, `
@seed = global i32 3
define internal i32 @scaled(i64 %unused, i32* %p, i32 %by) noinline {
  %v = load i32, i32* %p
  %r = mul i32 %v, %by
  ret i32 %r
}
define internal i32 @one(i32 %n) unnamed_addr noinline {
  %r = mul i32 %n, %n
  ret i32 %r
}
define internal i32 @other(i32 %n) unnamed_addr noinline {
  %r = mul i32 %n, %n
  ret i32 %r
}
define internal i32 @up(i32 %n) {
  %r = add i32 %n, 1
  ret i32 %r
}
define internal i32 @down(i32 %n) {
  %r = sub i32 %n, 1
  ret i32 %r
}
define internal i32 @walk(i32 (i32)* %f, i32 %n) {
entry:
  %isLeaf = icmp slt i32 %n, 2
  br i1 %isLeaf, label %leaf, label %inner
leaf:
  ret i32 1
inner:
  %a = sub i32 %n, 1
  %b = sub i32 %n, 2
  %left = call i32 @walk(i32 (i32)* %f, i32 %a)
  %right = call i32 @walk(i32 (i32)* %f, i32 %b)
  %sum = add i32 %left, %right
  %r = call i32 %f(i32 %sum)
  ret i32 %r
}
define i32 @main() {
  %slot = alloca i32
  %n = load volatile i32, i32* @seed
  store i32 %n, i32* %slot
  %a = call i32 @scaled(i64 0, i32* %slot, i32 %n)
  %b = call i32 @one(i32 %a)
  %c = call i32 @other(i32 %b)
  %d = call i32 @walk(i32 (i32)* @up, i32 %n)
  %e = call i32 @walk(i32 (i32)* @down, i32 %n)
  %de = add i32 %d, %e
  %all = add i32 %c, %de
  %wrong = icmp ne i32 %all, 6567
  %status = zext i1 %wrong to i32
  ret i32 %status
}`)
	own := slices.Clone(m.Funcs)
	scaled, one, other, by := own[0], own[1], own[2], own[0].Params[2]
	if _, err := passes.OptimizeInPlace(t.Context(), m, atO2(t, passes.Options{})); err != nil {
		t.Fatal(err)
	}
	if m.Funcs[0] != scaled || scaled.Sig.String() != "i32 (i32, i32)" || scaled.Params[1] != by {
		t.Errorf("@scaled has not its new signature in\n%s", m)
	}
	if slices.Contains(m.Funcs, one) == slices.Contains(m.Funcs, other) {
		t.Errorf("want one of the twins in\n%s", m)
	}
	if !slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return !slices.Contains(own, f) && strings.HasPrefix(f.Name(), "walk.") }) {
		t.Errorf("want a copy of @walk in\n%s", m)
	}
	llvmtest.Run(t, "lli-14", m.String())
}
