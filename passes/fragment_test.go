package passes_test

import (
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
)

const fragment = `define linkonce_odr i32 @f(ptr %p) #0 comdat personality ptr @routine !dbg !7 {
    #dbg_value(ptr %p, !8, !DIExpression(), !9)
  %a = load i32, ptr %p, !tbaa !1, !dbg !9
  %same = load i32, ptr %p, !range !2
  call void @llvm.dbg.value(metadata ptr %p, metadata !8, metadata !DIExpression()), !dbg !9
  %r = call i32 (ptr, ...) @print(ptr @.str, i32 %same) #3
  %other = load i32, ptr %p
  %far = load i32, ptr addrspace(1) @far
  %m = call i32 @llvm.smax.i32(i32 %other, i32 %far)
  ret i32 %m
}
!1 = !{!4, !4, i64 0}
!2 = !{i32 0, i32 9}
`

func TestFragmentIsCompleted(t *testing.T) {
	if _, err := runList(t, "default", fragment, passes.Options{}); err == nil || !strings.Contains(err.Error(), "--allow-incomplete-ir") {
		t.Errorf("got %v, want the flag named", err)
	}
	result, err := runList(t, "verify,default", fragment, passes.Options{AllowIncomplete: true, Explain: true})
	if err != nil {
		t.Fatal(err)
	}
	text := string(result.Text())
	for _, want := range []string{"%other = load", "declare i32 @print(ptr, ...)", "@.str = external global", "!2 = !{", "(ptr @.str, i32 %a)\n"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	if remarks := result.Remarks; len(remarks) < 2 || remarks[1].Line != 4 {
		t.Errorf("got %v, want the load of line 4 removed", remarks)
	}
	llvmtest.Verify(t, text)
}

func TestTypedFragmentIsCompletedForLLVM14(t *testing.T) {
	const typed = "define i8 @f() {\r\n  call void @g(i32* @v)\r\n  %x = load i8, i8* getelementptr ([2 x i8], [2 x i8]* @s, i64 0, i64 1)\r\n  ret i8 %x\r\n}\r\n"
	result, err := runList(t, "verify,default<O2>", typed, passes.Options{AllowIncomplete: true})
	if err != nil || !result.Changed {
		t.Fatalf("got %v, %+v", err, result)
	}
	llvmtest.Verify14(t, string(result.Text()))
}

func TestFragmentsBecomeValid(t *testing.T) {
	const loadBoth = "define i32 @f() {\n%a = load i32, ptr @0\n%b = load i32, ptr @1\n%s = add i32 %a, %b\nret i32 %s\n}\n"
	for _, c := range []struct{ fragment, want string }{
		{"@a = alias void (), ptr @missing\ndefine void @f() {\ncall void @a()\nret void\n}\n", "declare void @a()\ndefine"},
		{"@b = internal alias i8, ptr @a\n@a = alias i16, ptr @missing\n@p = global ptr @b\n", "@b = external global i8\n@a = external global i16\n"},
		{"declare void @g()\n@a = alias void (), ptr @g\n@p = global ptr @a\n", "declare void @a()"},
		{"@i = ifunc i32 (i8), ptr @resolver\n@p = global ptr @i\n", "declare i32 @i(i8)"},
		{"@1 = private constant i32 7\n" + loadBoth, "load i32, ptr @unnamed.0\n"},
		{"@unnamed.0 = global i8 0\n@1 = global i32 7\n" + loadBoth, "load i32, ptr @unnamed.0_\n"},
		{"define void @1() {\ncall void @0()\nret void\n}\n", "declare void @unnamed.0()"},
		{"define void @f() {\ncall fastcc void @g()\nret void\n}\n", "declare fastcc void @g()"},
		{"define ptr @f() {\n%p = call ptr @llvm.threadlocal.address.p0(ptr @t)\nret ptr %p\n}\n", "@t = external thread_local global"},
		{"@p = global [2 x ptr] [ptr dso_local_equivalent @g, ptr no_cfi @h]\n", "declare void @g()"},
	} {
		for _, list := range []string{"default", "verify,default<O2>"} {
			result, err := runList(t, list, c.fragment, passes.Options{AllowIncomplete: true})
			if err != nil {
				t.Errorf("%s: %v for\n%s", list, err, c.fragment)
				continue
			}
			text := string(result.Text())
			if list == "default" && !strings.Contains(text, c.want) {
				t.Errorf("no %q in\n%s", c.want, text)
			}
			llvmtest.Verify(t, text)
		}
	}
}

func TestTypedFragmentHasNoGapInItsNumbers(t *testing.T) {
	const typed = "@3 = global i32* @1\n@7 = global i32** @3\n"
	result, err := runList(t, "verify", typed, passes.Options{AllowIncomplete: true})
	if err != nil {
		t.Fatal(err)
	}
	const want = "@0 = global i32* @unnamed.1\n@1 = global i32** @0\n\n@unnamed.1 = external global i32\n"
	if got := string(result.Text()); got != want {
		t.Errorf("got\n%s", got)
	}
	llvmtest.Verify14(t, want)
}

func TestFragmentsThatNoDeclarationMends(t *testing.T) {
	for text, want := range map[string]string{
		"@p = global ptr @v\n@a = alias i8, ptr @v\n":                 "in.ll:2:1: @a shares its memory with @v",
		"@v = global i8 0\n@p = global ptr blockaddress(@g, %exit)\n": "in.ll:2:17: blockaddress needs a function that is defined here",
	} {
		if _, err := runList(t, "default", text, passes.Options{AllowIncomplete: true}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDumpIsCalledADump(t *testing.T) {
	const dump = "; *** IR Dump After SROAPass on f ***\ndefine void @f() {\n  call void @g()\n  ret void\n}\n"
	for text, want := range map[string]string{
		dump: "-print-module-scope",
		strings.Replace(dump, "ret void", "ret void, !dbg !4", 1): "-print-module-scope",
		dump + dump: "keep one of its 2 dumps",
	} {
		_, err := runList(t, "default", text, passes.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "truncated") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := runList(t, "default", dump, passes.Options{AllowIncomplete: true}); err != nil {
		t.Error(err)
	}
}

func TestNewAttributeGroupAvoidsAnUndefinedOne(t *testing.T) {
	const text = "declare void @g() #1\ndefine void @f() #0 {\n  call void @g()\n  ret void\n}\nattributes #0 = { noinline optnone nounwind }\n"
	result, err := runList(t, "default", text, passes.Options{IgnoreOptnone: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := string(result.Text()); strings.Contains(got, "attributes #1") || !strings.Contains(got, "= { nounwind }") {
		t.Errorf("got\n%s", got)
	}
}
