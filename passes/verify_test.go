package passes_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/passes"
)

func runList(t *testing.T, list, text string, opts passes.Options) (*passes.Result, error) {
	t.Helper()
	pipeline, err := passes.ParsePipeline(list)
	if err != nil {
		t.Fatal(err)
	}
	opts.Name, opts.Pipeline = "in.ll", pipeline
	return passes.Optimize(t.Context(), []byte(text), opts)
}

// unused is a function that nothing calls, whose instructions nothing needs. Its first line is line 2.
func unused(lines ...string) string {
	return "define internal void @f(i32 %x, ptr %p) {\n" + strings.Join(lines, "\n") + "\nret void\n}\n"
}

// mistake is an invalid module, with the line of its fault and a part of the message.
type mistake struct {
	text  string
	line  int
	cause string
}

const tbaaInt = `!1 = !{!"int", !2, i64 0}` + "\n" + `!2 = !{!"root"}` + "\n"

var mistakes = []mistake{
	{`@s = private constant [3 x i8] c"hello"`, 1, "5 bytes is not a constant of type [3 x i8]"},
	{"@s = private global { i32, i8 } { i32 1, i32 2 }", 1, "expected an element of type i8, found i32"},
	{"@s = private global [2 x i8] [i8 1]", 1, "too few"},
	{"@g = global i8 0\n@s = private global i32 ptrtoint (ptr @g to i64)", 2, "has type i64, but is used here as i32"},
	{"@g = addrspace(1) global i8 0\n@s = private global ptr @g", 2, "has type ptr addrspace(1)"},
	{"@g = global {i8} zeroinitializer\n@s = private global ptr getelementptr ({i8}, ptr @g, i64 0, i64 0)", 2, "must be an i32, not i64"},
	{"@s = private global i8 fadd (i8 1, i8 2)", 1, "cannot have operands of type i8"},
	{"declare void @g(ptr initializes((0, 4), (8)))", 1, "list of ranges"},
	{"@s = global x86_fp80 1.0", 1, "hexadecimal"},
	{"@s = private global i8 0, align 3", 1, "power of two"},
	{"@s = common global i8 1", 1, "starts as zero"},
	{"@s = private hidden global i8 1", 1, "cannot be hidden"},
	{"@s = private global i8 1, comdat($c)", 1, "undefined comdat $c"},
	{"@g = external global i8\n@a = private alias i8, ptr @g", 2, "defined here"},
	{"@llvm.used = global [0 x ptr] []", 1, "appending linkage"},
	{"declare internal void @g()", 1, "not internal"},
	{"define common void @g() { ret void }", 1, "only a variable"},
	{"define internal linkonce_odr void @g() { ret void }", 1, "one linkage"},
	{"declare void @g(void)", 1, "cannot have type void"},
	{"declare void @g(void*)", 1, "nothing can point to void"},
	{"declare void @g(i32 nonnull)", 1, "nonnull applies to a pointer, not to i32"},
	{"declare void @g(ptr noreturn)", 1, "not an attribute of a parameter"},
	{"declare void @g(ptr byval)", 1, "byval takes a type"},
	{"declare void @g(i8 zeroext signext)", 1, "exclude each other"},
	{"declare i32 @g(ptr sret(i8))", 1, "returns void, not i32"},
	{"declare void @g() nonnull", 1, "not an attribute of a function"},
	{"declare void @g(i32 range(i8 0, 5))", 1, "expected a range of i32"},
	{"define internal void @g() optnone { ret void }", 1, "optnone needs noinline"},
	{"define void @llvm.mine() { ret void }", 1, "cannot be defined"},
	{unused("%q = getelementptr {i8, i8}, ptr %p, i32 0, i8 1"), 2, "must be an i32, not i8"},
	{unused("%q = getelementptr {i8, i8}, ptr %p, i32 0, i32 %x"), 2, "must be a constant"},
	{unused("%y = fadd float 0.1, 1.0"), 2, "the nearest is 0x3FB99999A0000000"},
	{unused("%y = select fast i1 true, i32 %x, i32 0"), 2, "floating-point result"},
	{unused("%y = add nsw nsw i32 %x, 1"), 2, "expected a type"},
	{unused("%y = load atomic i32, ptr %p release, align 4"), 2, "cannot be release"},
	{unused("%y = load atomic i32, ptr %p unordered"), 2, "needs an alignment"},
	{unused("%y = atomicrmw fadd ptr %p, i32 1 seq_cst"), 2, "cannot have type i32"},
	{unused("fence monotonic"), 2, "not monotonic"},
	{unused("%y = alloca %T") + "%T = type opaque", 2, "%T has none"},
	{unused("%y = addrspacecast ptr %p to ptr"), 2, "addrspacecast cannot"},
	{unused("%y = shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>"), 2, "lane 4"},
	{unused("call void %x()"), 2, "expected a pointer to call"},
	{unused("call void (i32) %p(i32 1, i32 2)"), 2, "their number is 2"},
	{unused("call void %p(ptr signext %p)"), 2, "applies to an integer"},
	{unused(`call void asm "", "r"()`), 2, "constraints are for 1 arguments"},
	{unused("musttail call void %p()"), 2, "its function's type"},
	{unused("invoke void %p() to label %a unwind label %b", "b: landingpad i8 cleanup", "br label %a", "a:"), 3, "needs a personality"},
	{unused("%y = call i32 @llvm.smax.i32(i32 1)") + "declare i32 @llvm.smax.i32(i32, i32)", 2, "called here as i32 (i32)"},
	{unused("%y = call i32 @llvm.smax.i32(i32 1, i8 1)") + "declare i32 @llvm.smax.i32(i32, i8)", 2, "is I(I, I)"},
	{unused("%b = trunc i32 %x to i1", "%y = call i32 @llvm.abs.i32(i32 1, i1 %b)"), 3, "must be a literal"},
	{unused("call void @llvm.lifetime.start.p0(ptr %p)"), 2, "takes an alloca"},
	{unused("%y = ptrtoint ptr @llvm.trap to i64") + "declare void @llvm.trap()", 2, "can only be called"},
	{unused("%y = load i32, ptr %p, !range !{i8 0, i8 5}"), 2, "constant of type i32"},
	{unused("%y = load i32, ptr %p, !range !{i32 5, i32 9, i32 0, i32 2}"), 2, "ascend"},
	{unused("%y = load i32, ptr %p, !nonnull !{}"), 2, "load of a pointer"},
	{unused("%y = load ptr, ptr %p, !align !{i64 3}"), 2, "power of two"},
	{unused("%y = load i32, ptr %p, !noalias !{!{}}"), 2, "list of scopes"},
	{unused("%y = load i32, ptr %p, !tbaa !{!1, !1}") + tbaaInt, 2, "i64 offset"},
	{unused("%y = load i32, ptr %p, !tbaa !{!1, !1, i64 4}") + tbaaInt, 2, "4 bytes into"},
	{unused("%y = load i32, ptr %p, !tbaa !{!2, !1, i64 0}") + tbaaInt, 2, "does not lead"},
	{unused(`br i1 true, label %a, label %a, !prof !{!"branch_weights", i32 1}`, "a:"), 2, "expected 2 branch weights, found 1"},
	{unused("#dbg_value(i32 %x, !{}, !{})"), 2, "takes 4 operands"},
	{unused("#dbg_value(i64 %x, !{}, !{}, !{})"), 2, "has type i32, but is used here as i64"},
	{"!0 = !{i32}", 1, "expected a value"},
	{"!0 = !DILocation(line: 1)", 1, "needs the field 'scope'"},
	{`!0 = !DIFile(filename: 1, directory: "")`, 1, "takes a string, found '1'"},
	{`!0 = !DIBasicType(name: "a" size: 8)`, 1, "takes a string"},
	{`!0 = !DIBasicType(nme: "a")`, 1, "unknown word 'nme'"},
	{"!llvm.module.flags = !{!0}\n!0 = !{i32 1, i32 2}", 2, "a module flag is"},
	{"@g = global i32 0\n" + `target datalayout = "e"`, 2, "'target' must come before"},
	{"%T = type {}\n" + `target triple = "x86_64"`, 2, "'target' must come before"},
	{"!0 = !{}\n" + `source_filename = "a.c"`, 2, "'source_filename' must come before"},
	{unused("%y = ptrtoaddr ptr %p to i33"), 2, "expected i64, found i33"},
	{`target datalayout = "p:64:64:64:32"` + "\n" + unused("%y = ptrtoaddr ptr %p to i64"), 3, "expected i32, found i64"},
	{"@g = global i8 0\n@s = private global i32 ptrtoaddr (ptr @g to i32)", 2, "expected i64, found i32"},
	{"declare void @g(i8 range(i8 0, 256))", 1, "bounds that fit it"},
	{"declare void @g(i8 range(i8 -129, 0))", 1, "bounds that fit it"},
	{"declare void @g(i8 range(i8 -1, 255))", 1, "two different bounds"},
	{"declare void @g(ptr initializes((0, 4), (4, 8)))", 1, "ascend and do not touch"},
	{"declare void @g(ptr initializes((4, 0)))", 1, "ascend and do not touch"},
	{"declare void @g(float nofpclass(1024))", 1, "or their mask"},
	{"declare void @g(float nofpclass(big))", 1, "classes such as"},
	{"declare void @g(ptr captures(none, address))", 1, "captures takes"},
	{"declare void @g() memory(argmem: read, none)", 1, "memory takes"},
	{"declare void @g() memory(heap: read)", 1, "memory takes"},
	{"declare void @g() vscale_range(4, 2)", 1, "vscale_range takes"},
	{"declare void @g(i32) allocsize(0, 0)", 1, "two different ones"},
	{`declare void @g() allockind("free,zeroed")`, 1, "allockind takes"},
	{`declare void @g() allockind("aligned")`, 1, "allockind takes"},
	{"declare void @g(<2 x i32> signext)", 1, "signext applies to an integer, not to <2 x i32>"},
	{"declare void @g(<2 x ptr> nonnull)", 1, "nonnull applies to a pointer, not to <2 x ptr>"},
	{"declare void @g(i32 nest)", 1, "nest applies to a pointer"},
	{"declare void @g(ptr readonly writeonly)", 1, "exclude each other"},
	{"declare void @g(ptr writable readonly)", 1, "exclude each other"},
	{"declare void @g(ptr byval(i8) inreg)", 1, "exclude each other"},
	{"declare void @g() optsize optdebug", 1, "exclude each other"},
	{"declare void @g(ptr writable) memory(read)", 1, "may write through its arguments"},
	{"declare void @g(ptr swiftself, ptr swiftself)", 1, "only one parameter can be swiftself"},
	{"declare void @g(ptr inalloca(i8), i8)", 1, "on the last parameter"},
	{"declare void @g(ptr elementtype(i8))", 1, "only an intrinsic"},
	{"declare void @g() jumptable", 1, "needs unnamed_addr"},
	{"@s = external hidden dllimport global i8", 1, "cannot be hidden"},
	{"@llvm.used = appending global [1 x ptr] poison", 1, "cannot be [1 x ptr] poison"},
	{"@llvm.used = appending global [1 x ptr] zeroinitializer", 1, "one or more globals"},
	{"@g = global i8 0\n@llvm.compiler.used = appending global [2 x ptr] [ptr @g, ptr undef]", 2, "undef is none"},
	{"@g = global i8 0\n@llvm.used = appending global [1 x ptr] [ptr getelementptr (i8, ptr @g, i64 1)]", 2, "is none"},
	{"@0 = global i8 0\n@llvm.used = appending global [1 x ptr] [ptr @0]", 2, "that have a name"},
	{"@g = global ptr @llvm.used\n@llvm.used = appending global [1 x ptr] [ptr @g]", 1, "no constant may name"},
	{"@llvm.global_ctors = appending global [1 x {i32, ptr}] zeroinitializer", 1, "{ i32, ptr, ptr }"},
	{"@a = alias i8, ptr @b\n@b = alias i8, ptr @a", 1, "leads back to itself"},
	{"@g = global i8 0\n@a = weak alias i8, ptr @g\n@b = alias i8, ptr @a", 3, "the linker may replace"},
	{"@g = available_externally global i8 0\n@a = alias i8, ptr @g", 2, "defined here"},
	{"@g = global i8 0\n@a = ifunc void (), ptr @g", 2, "the resolver of an ifunc"},
	{"declare void @g()\n@s = global ptr blockaddress(@g, %b)", 2, "a function that is defined here"},
	{`target datalayout = "e-i64:63"`, 1, "data layout"},
}

func (m mistake) check(t *testing.T) {
	t.Helper()
	_, err := runList(t, "verify", m.text, passes.Options{})
	fault, ok := errors.AsType[*llirext.Error](err)
	if !ok || fault.Line != m.line || !strings.Contains(fault.Message, m.cause) {
		t.Errorf("got %v, want line %d and %q for\n%s", err, m.line, m.cause, m.text)
	}
}

func TestVerifyNamesEachMistake(t *testing.T) {
	for _, m := range mistakes {
		m.check(t)
	}
}

func TestVerifyAcceptsWhatIsNearlyAMistake(t *testing.T) {
	const text = `source_filename = "a.c"
target triple = "i386-linux"
@g = addrspace(1) global [2 x i8] zeroinitializer
@a = alias i8, ptr addrspace(1) @g
@b = weak alias i8, ptr addrspace(1) @a
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @b to ptr)]
declare void @ranges(i8 range(i8 -128, 255), <2 x i8> range(i8 0, 0), ptr initializes((-4, 0), (1, 8)))
declare void @lanes(<2 x ptr> align 4, <2 x float> nofpclass(nan pzero), float nofpclass(1023))
declare ptr @grow(ptr writable captures(none, ret: address)) memory(read, argmem: write) allockind("realloc,aligned") vscale_range(2, 0)
define i32 @address(ptr %p) {
  %a = ptrtoaddr ptr %p to i32
  ret i32 %a
}
`
	if _, err := runList(t, "verify", text, passes.Options{}); err != nil {
		t.Error(err)
	}
	llvmtest.Verify(t, text)
}

func TestLLVMRefusesTheMistakesToo(t *testing.T) {
	if testing.Short() {
		t.Skip("starts opt for each")
	}
	for _, m := range mistakes {
		if llvmtest.Check(t, "opt-22", m.text) == nil {
			t.Errorf("opt accepts\n%s", m.text)
		}
	}
}

func TestOptimizingHidesNoMistake(t *testing.T) {
	for _, m := range mistakes {
		for _, list := range []string{"default", "default<O2>"} {
			result, err := runList(t, list, m.text, passes.Options{})
			if err != nil {
				continue
			}
			if _, err := runList(t, "verify", string(result.Text()), passes.Options{}); err == nil {
				t.Errorf("%s makes a valid module of\n%s", list, m.text)
			}
		}
	}
}

const withDebugInfo = `define void @f(i32 %x) !dbg !3 {
  #dbg_value(i32 %x, !5, !DIExpression(), !6)
  call void @g(), !dbg !6
  ret void
}
define void @g() !dbg !4 { ret void }
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(name: "g", spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocalVariable(name: "x", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
`

func TestVerifyChecksDebugInfo(t *testing.T) {
	if _, err := runList(t, "verify", withDebugInfo, passes.Options{}); err != nil {
		t.Fatal(err)
	}
	change := func(old, to string) string { return strings.Replace(withDebugInfo, old, to, 1) }
	for _, m := range []mistake{
		{change("!dbg !3", "!dbg !2"), 1, "must be a !DISubprogram, found a !DIFile"},
		{change("!5, !DIE", "!6, !DIE"), 2, "must be a !DILocalVariable"},
		{change("!DIExpression()", "!DIExpression(-1)"), 2, "unsigned numbers"},
		{change(`"x", scope: !3`, `"x", scope: !4`), 2, `the variable "x" is in the subprogram "g"`},
		{change("1, scope: !3", "1, scope: !4"), 2, `in the subprogram "g", not in that of @f`},
		{change(", !dbg !6", ""), 3, "needs a !dbg location"},
		{change("file: !2", "file: !0"), 10, "must be a !DIFile, found a tuple"},
		{change("!llvm.dbg.cu = !{!1}", ""), 10, "listed in !llvm.dbg.cu"},
	} {
		m.check(t)
	}
}

func TestVerifyHoldsTypedPointersToLLVM14(t *testing.T) {
	const typed = "@g = global i32 0\ndeclare i32 @h(i8*)\ndefine void @f(i32* %%p) {\n%s\nret void\n}\n"
	for line, cause := range map[string]string{
		"%v = load i8, i8* %p":                   "%p has type i32*, but is used here as i8*",
		"%v = load i8, i32* %p":                  "expected a pointer to i8, found i32*",
		"store i8 0, i8* @g":                     "@g has type i32*, but is used here as i8*",
		"%q = getelementptr i8, i32* %p, i64 1":  "expected a pointer to i8",
		"%v = call i32 @h(i32* %p)":              "@h has type i32 (i8*), but is called here as i32 (i32*)",
		"call void no_cfi @h(i8* null)":          "no_cfi @h has type i32 (i8*), but",
		"call void @h(i8* null)":                 "called here as void (i8*)",
		"%q = select i1 true, i32* %p, i8* null": "expected a value of type i32*",
	} {
		text := fmt.Sprintf(typed, line)
		mistake{text, 4, cause}.check(t)
		if _, err := runList(t, "default", text, passes.Options{}); err != nil {
			t.Errorf("LLVM 22 reads %q, but a plain run says %v", line, err)
		}
		result, err := runList(t, "verify", "; ModuleID = 'm'\n"+text, passes.Options{})
		if err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0].Message, cause) {
			t.Errorf("%q in a module that LLVM printed: got %v and %+v, want a warning", line, err, result)
		}
		result, err = runList(t, "verify", text+"declare void @later() memory(none)\n", passes.Options{})
		if err != nil || len(result.Warnings) != 0 {
			t.Errorf("%q in a module for LLVM 16: got %v and %+v", line, err, result)
		}
	}
}

func TestAWrappedCalleeHasTheTypeOfItsFunction(t *testing.T) {
	const text = "declare void @g(i8*)\ndefine void @f() {\ncall void no_cfi @g(i8* null)\ncall void dso_local_equivalent @g(i8* null)\nret void\n}\n"
	if _, err := runList(t, "verify", text, passes.Options{}); err != nil {
		t.Error(err)
	}
}

func TestVerifyWarnsOfAWrongCallInATextWithoutPointers(t *testing.T) {
	const text = "declare void @g(i32)\ndefine void @f() {\ncall void @g(i64 5)\nret void\n}\n"
	result, err := runList(t, "verify", text, passes.Options{})
	if err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0].Message, "called here as void (i64)") {
		t.Errorf("got %v and %+v", err, result)
	}
	if result, err := runList(t, "verify", "; ModuleID = 'a.c'\n"+text, passes.Options{}); err != nil || len(result.Warnings) > 0 {
		t.Errorf("as LLVM printed it: got %v and %+v", err, result)
	}
}

func TestVerifyReportsEveryFaultyGlobal(t *testing.T) {
	const text = "define i8 @a() { ret i32 0 }\n@g = global i8 null\ndefine void @ok() { ret void }\n!0 = !{i8}\ndefine i8 @b() { ret i8 %y }\n"
	for _, list := range []string{"verify", "default<O2>,verify"} {
		_, err := runList(t, list, text, passes.Options{})
		var places []string
		for line := range strings.Lines(fmt.Sprint(err)) {
			places = append(places, line[:len("in.ll:1")])
		}
		if got := strings.Join(places, " "); got != "in.ll:1 in.ll:2 in.ll:4 in.ll:5" {
			t.Errorf("%s: got\n%v", list, err)
		}
	}
}
