package link_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/link"
)

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := asm.ParseString("", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func into(t *testing.T, m *ir.Module, runtime string) {
	t.Helper()
	if warnings, err := link.Into(t.Context(), m, link.Input{Name: "runtime.ll", Text: []byte(runtime)}); err != nil || warnings != nil {
		t.Fatal(warnings, err)
	}
}

// succeeds checks that LLVM 14 accepts what llir prints, and that it exits with 0.
func succeeds(t *testing.T, m *ir.Module) {
	t.Helper()
	llvmtest.Verify14(t, m.String())
	llvmtest.Run(t, "lli-14", m.String())
}

func TestIntoKeepsPointers(t *testing.T) {
	m := ir.NewModule()
	seven := m.NewGlobalDef("", constant.NewInt(types.I32, 7))
	seven.Linkage = enum.LinkagePrivate
	bias := m.NewGlobal("bias", types.I32)
	bias.Linkage = enum.LinkageExternal
	unused := m.NewFunc("unused", types.Void)
	param := ir.NewParam("sum", types.I32) // the runtime has an instruction of this name
	adjust := m.NewFunc("adjust", types.I32, param)
	entry := m.NewFunc("main", types.I32).NewBlock("")
	call := entry.NewCall(adjust, entry.NewLoad(types.I32, seven))
	entry.NewRet(call)

	into(t, m, `
@0 = private constant i32 -3
@bias = global i32 -4
define i32 @adjust(i32 %n) {
  %a = load i32, ptr @0
  %b = load i32, ptr @bias
  %sum = add i32 %a, %b
  %r = add i32 %sum, %n
  ret i32 %r
}`)
	if !slices.Contains(m.Funcs, unused) || m.Globals[0] != seven || entry.Insts[1] != call || call.Callee != adjust {
		t.Errorf("the front end's own nodes are gone from\n%s", m)
	}
	if bias.Init == nil || len(adjust.Blocks) != 1 || adjust.Blocks[0].Insts[3].(*ir.InstAdd).Y != param {
		t.Errorf("the declarations did not become the definitions in\n%s", m)
	}
	// It can be edited as one that was built.
	entry.Insts = slices.Insert(entry.Insts, 0, ir.Instruction(ir.NewAlloca(types.I32)))
	succeeds(t, m)
}

// A downgraded runtime has i8* where the front end has a type of its own.
func TestIntoRetypesADeclaration(t *testing.T) {
	m := parse(t, `
%object = type { i32 }
@zero = global %object zeroinitializer
declare i32 @tag(%object* %o)
define i32 @main() {
  %r = call i32 @tag(%object* @zero)
  ret i32 %r
}`)
	tag := m.Funcs[0]
	into(t, m, `
define i32 @tag(ptr %o) {
  %tag = load i32, ptr %o
  ret i32 %tag
}`)
	if m.Funcs[0] != tag || !tag.Sig.Params[0].Equal(types.I8Ptr) || !tag.Params[0].Typ.Equal(types.I8Ptr) {
		t.Errorf("got\n%s", m)
	}
	succeeds(t, m)
}

func TestIntoRenamesTheLocal(t *testing.T) {
	m := parse(t, `
@count = internal global i32 1
declare i32 @runtime()
define internal i32 @helper() {
  %n = load i32, i32* @count
  ret i32 %n
}
define i32 @main() {
  %a = call i32 @helper()
  %b = call i32 @runtime()
  %r = add i32 %a, %b
  ret i32 %r
}`)
	count, helper := m.Globals[0], m.Funcs[1]
	into(t, m, `
@count = global i32 -1
define i32 @helper() {
  %n = load i32, ptr @count
  ret i32 %n
}
define i32 @runtime() {
  %n = call i32 @helper()
  ret i32 %n
}`)
	if count.Name() != "count.1" || helper.Name() != "helper.1" || helper.Blocks[0].Insts[0].(*ir.InstLoad).Src != count {
		t.Errorf("%s and %s are not the front end's own in\n%s", count.Ident(), helper.Ident(), m)
	}
	succeeds(t, m)
}

// llir and llopt quote some names in different ways.
func TestIntoWithOddNames(t *testing.T) {
	for _, name := range []string{"a b", `a\b`, `a"b`, "größe", "$x", "-", "a\x01", "main::f(@)"} {
		m := ir.NewModule()
		own := m.NewGlobalDef(name+"own", constant.NewInt(types.I32, 0))
		f := m.NewFunc(name, types.I32)
		entry := m.NewFunc("main", types.I32).NewBlock("")
		entry.NewRet(entry.NewAdd(entry.NewCall(f), entry.NewLoad(types.I32, own)))
		into(t, m, "define i32 "+f.Ident()+"() { ret i32 0 } ; on one line")
		if len(m.Funcs) != 2 || m.Funcs[0] != f || len(f.Blocks) != 1 || len(m.Globals) != 1 || m.Globals[0] != own {
			t.Errorf("%q: got\n%s", name, m)
		}
	}
}

// The first module of each golden case takes the others, or refuses them, and a program still runs.
func TestIntoGolden(t *testing.T) {
	llvmtest.SkipIfShort(t)
	eachGolden(t, func(t *testing.T, c golden) {
		if c.says("NOT FOR LLIR:") {
			return
		}
		m, err := llirext.ParseLLIR(c.inputs[0].Name, c.inputs[0].Text)
		if err != nil {
			t.Fatal(err)
		}
		before := m.String()
		_, err = link.Into(t.Context(), m, c.inputs[1:]...)
		switch {
		case (err != nil) != c.isRefused():
			t.Fatalf("got %v, and\n%s", err, m)
		case err != nil:
			same(t, m.String(), before)
		case strings.Contains(c.want, "@main("):
			succeeds(t, m)
		default:
			llvmtest.Verify14(t, m.String())
		}
	})
}

func TestIntoTakesTheWholeModule(t *testing.T) {
	m := parse(t, `
module asm "own"
$v = comdat any
@v = weak global i8 0, comdat
@text = constant [12 x i8] c"or disjoint "
@start = global [12 x i8]* @text
@llvm.used = appending global [1 x i8*] [i8* @v]`)
	into(t, m, `
target triple = "x86_64-pc-linux-gnu"
module asm "theirs"
$v = comdat largest
@v = weak global i16 0, comdat
@w = internal global i8 0
@llvm.used = appending global [1 x ptr] [ptr @w]
!llvm.ident = !{!0}
!0 = !{!"runtime"}`)
	for _, part := range []string{
		"x86_64-pc-linux-gnu", "\"own\"\nmodule asm \"theirs\"", "comdat largest", "@v = weak global i16", "global [12 x i8]* @text", "[2 x i8*]", `!{!"runtime"}`,
	} {
		if !strings.Contains(m.String(), part) {
			t.Errorf("no %q in\n%s", part, m)
		}
	}
	llvmtest.Verify14(t, m.String())
}

func TestIntoFailsWithoutAChange(t *testing.T) {
	build := func() *ir.Module {
		m := ir.NewModule()
		m.NewFunc("f", types.Void).NewBlock("").NewRet(nil)
		return m
	}
	for runtime, want := range map[string]string{
		"\n\ndefine void @f() {\n  ret void\n}": "@f is defined here, and also at <module>:1",
		"\n\ndefine void @g() {\n  ret i32\n}":  "runtime.ll:4:7: ",
	} {
		m := build()
		_, err := link.Into(t.Context(), m, link.Input{Name: "runtime.ll", Text: []byte(runtime)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if !reflect.DeepEqual(m, build()) {
			t.Errorf("the module changed to\n%s", m)
		}
	}
}
