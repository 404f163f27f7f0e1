package link_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/link"
)

// inputs names some texts a.ll, b.ll and so on.
func inputs(texts ...string) (all []link.Input) {
	for i, text := range texts {
		all = append(all, link.Input{Name: fmt.Sprintf("%c.ll", 'a'+i), Text: []byte(text)})
	}
	return all
}

func linked(t testing.TB, opts link.Options, all []link.Input) *link.Result {
	t.Helper()
	result, err := link.Texts(t.Context(), all, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestKeep(t *testing.T) {
	keep := func(name string) bool { return name == "a b" }
	got := linked(t, link.Options{Keep: keep}, inputs("@\"a\\20b\" = linkonce_odr global i8 0\n@other = linkonce_odr global i8 0"))
	same(t, got.Text, "@\"a b\" = linkonce_odr global i8 0\n")
}

// In a whole program the call of an alias names the function, unless the outside may replace either.
func TestCallOfAnAlias(t *testing.T) {
	const caller = "declare void @alias()\ndefine void @caller() {\n  call void @alias()\n  ret void\n}"
	for _, c := range []struct {
		isWhole                  bool
		linkage, exported, calls string
	}{
		{false, "", "", "@alias"},
		{true, "weak", "", "@body"},
		{true, "weak", "alias", "@alias"},
		{true, "weak", "body", "@alias"},
		{true, "weak_odr", "alias", "@body"},
		{true, "", "alias", "@body"},
	} {
		runtime := fmt.Sprintf("@alias = %s alias void (), ptr @body\ndefine %[1]s void @body() {\n  ret void\n}", c.linkage)
		opts := link.Options{WholeProgram: c.isWhole, Keep: func(name string) bool { return name == c.exported }}
		if got := linked(t, opts, inputs(caller, runtime)).Text; !strings.Contains(got, "call void "+c.calls+"()") {
			t.Errorf("%+v: got\n%s", c, got)
		}
	}
}

// A line keeps its place through each rewrite of its module.
func TestPlaces(t *testing.T) {
	const old = `; a comment
%T = type { i8 }
@unused = internal global i8 0
declare void @llvm.dbg.value(metadata, metadata, metadata)
define i8 @old(i8* %p) !dbg !3 {
  call void @llvm.dbg.value(metadata i8* %p, metadata !4, metadata !DIExpression()), !dbg !5
  ; another comment

  %first = load i8, i8* %p
  %second = load i8, i8* %p
  ret i8 %second
  uselistorder i8* %p, { 1, 0 }
}
@last = global i8 0
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "old", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "p", scope: !3)
!5 = !DILocation(line: 1, scope: !3)`
	const recent = "define void @new() {\n  #dbg_value(i8 0, !0, !DIExpression(), !0)\n  unreachable\n}\n!0 = !{}"
	got := linked(t, link.Options{}, inputs(recent, old))
	for part, want := range map[string]string{
		"unreachable": "a.ll:3", "%T =": "b.ll:2", "@old": "b.ll:5", "%second =": "b.ll:10", "@last": "b.ll:14", "!DILocation": "b.ll:20",
	} {
		if name, line := got.Place(strings.Index(got.Text, part)); fmt.Sprint(name, ":", line) != want {
			t.Errorf("%s is placed at %s:%d, want %s", part, name, line, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := link.Texts(t.Context(), nil, link.Options{}); err == nil {
		t.Error("linked nothing")
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := link.Texts(cancelled, chain(2), link.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v once cancelled", err)
	}
	_, err := link.Texts(t.Context(), append(chain(100), chain(100)...), link.Options{})
	if err == nil || strings.Count(err.Error(), "is defined here") != 20 {
		t.Errorf("want the first 20 clashes, got %v", err)
	}
}

// chain returns modules that each call the next. All have the same local names, inline function, struct, constructor and flags.
func chain(count int) []link.Input {
	const module = `%%pair = type { i32, i32 }
%%own = type { [%[1]d x i8] }
$inline = comdat any
@.str = private constant %%own zeroinitializer
@state = internal global %%pair zeroinitializer
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @init, ptr null }]
declare i32 @f%[2]d(ptr)
define internal void @init() #0 {
  store i32 1, ptr @state, !note !2
  ret void
}
define linkonce_odr i32 @inline(i32 %%a, i32 %%b) #0 comdat {
  %%sum = add i32 %%a, %%b
  ret i32 %%sum
}
define i32 @f%[1]d(ptr %%p) #0 {
  %%own = load i32, ptr @state, !note !2
  %%rest = call i32 @f%[2]d(ptr @.str)
  %%sum = call i32 @inline(i32 %%own, i32 %%rest)
  ret i32 %%sum
}
attributes #0 = { nounwind }
!llvm.module.flags = !{!0}
!llvm.ident = !{!1}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{!"front end"}
!2 = distinct !{!1}
`
	all := make([]link.Input, count)
	for i := range all {
		all[i] = link.Input{Name: fmt.Sprint(i, ".ll"), Text: fmt.Appendf(nil, module, i, i+1)}
	}
	return all
}

// Each module adds 1, from a local of its own that its own constructor has set.
func TestManyModules(t *testing.T) {
	ends := inputs(`
declare i32 @f0(ptr)
define i32 @f100(ptr %p) {
  ret i32 -100
}
define i32 @main() {
  %status = call i32 @f0(ptr null)
  ret i32 %status
}`)
	all := append(chain(100), ends...)
	got := linked(t, link.Options{Workers: 8}, all).Text
	same(t, got, linked(t, link.Options{Workers: 1}, all).Text)
	llvmtest.Run(t, "lli-22", got)
}

// The bytes per second should not fall with the number of modules.
func BenchmarkTexts(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			all, size := chain(count), 0
			for _, input := range all {
				size += len(input.Text)
			}
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				linked(b, link.Options{}, all)
			}
		})
	}
}
