package passes_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/token"
	"github.com/llopt/llopt/passes"
)

func inBody(lines ...string) string {
	return "define i32 @f(i32 %x, ptr %p) {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func TestBadInputNamesCauseAndPlace(t *testing.T) {
	deep := token.MaxNesting + 1
	for _, c := range []struct{ name, text, place, cause string }{
		{"bitcode", "BC\xC0\xDE\x35\x14", "", "llvm-dis"},
		{"object file", "\x7FELF\x02\x01", "", "ELF"},
		{"C source", "#include <stdio.h>\nint main() {}\n", ":1:1", "clang -S -emit-llvm"},
		{"C comment", "// hello\n", ":1:1", "clang -S -emit-llvm"},
		{"UTF-16 without a mark", "d\x00e\x00f\x00", ":1:1", "UTF-16"},
		{"cut in a body", "define void @f() {\n  ret vo", ":1:18", "truncated"},
		{"cut in a string", "@s = constant [2 x i8] c\"a", ":1:25", "truncated"},
		{"cut in a header", "declare void @f(i32", ":1:20", "truncated"},
		{"cut before an initializer", "@g = global i32", ":1:16", "truncated"},
		{"cut before the metadata", inBody("  ret i32 0, !dbg !7"), ":2:19", "undefined metadata !7"},
		{"undefined value", inBody("  ret i32 %y"), ":2:11", "undefined value %y"},
		{"undefined label", inBody("  br label %next"), ":2:12", "undefined label %next"},
		{"undefined type", inBody("  %s = alloca %T", "  ret i32 0"), ":2:15", "undefined type %T"},
		{"undefined type at the top", "@g = external global %T\n", ":1:22", "undefined type %T"},
		{"undefined global", inBody("  %v = load i32, ptr @g", "  ret i32 %v"), ":2:22", "undefined global @g"},
		{"undefined global in an initializer", "@g = global [1 x ptr] [ptr @h]\n", ":1:28", "undefined global @h"},
		{"wrong type", inBody("  %y = add i64 %x, 1", "  ret i32 0"), ":2:16", "has type i32, but is used here as i64"},
		{"wrong type, used first", inBody("  br label %b", "a: ret i32 %y", "b: %y = add i8 1, 1", "  br label %a"), ":3:12", "has type i8"},
		{"wrong operation", inBody("  %y = fadd i32 %x, %x", "  ret i32 0"), ":2:3", "fadd cannot have operands"},
		{"wrong cast", inBody("  %y = trunc i32 %x to i64", "  ret i32 0"), ":2:3", "trunc cannot"},
		{"wrong result", inBody("  ret i64 0"), ":2:7", "returns i32, not i64"},
		{"wrong constant", inBody("  ret i32 null"), ":2:11", "not a constant of type i32"},
		{"wrong field", inBody("  %q = getelementptr {i8}, ptr %p, i32 0, i32 1", "  ret i32 0"), ":2:47", "has no field 1"},
		{"not dominated", inBody("  %y = add i32 %z, 1", "  %z = add i32 %x, 1", "  ret i32 %y"), ":2:16", "does not dominate"},
		{"uses itself", inBody("  %y = add i32 %y, 1", "  ret i32 %y"), ":2:16", "does not dominate"},
		{"defined twice", inBody("  %x = add i32 1, 1", "  ret i32 0"), ":2:3", "defined twice"},
		{"numbered backwards", inBody("  %5 = add i32 1, 1", "  %4 = add i32 1, 1", "  ret i32 0"), ":3:3", "%6 or higher"},
		{"no terminator", inBody("a: %y = add i32 1, 1", "b: ret i32 0"), ":3:1", "without a terminator"},
		{"branch to the entry", inBody("a: br label %a"), ":2:4", "entry block"},
		{"phi lacks an edge", inBody("a: br i1 true, label %b, label %b", "b: %y = phi i32 [0, %a]", "  ret i32 %y"), ":3:4", "1 value, but its block has 2"},
		{"phi from elsewhere", inBody("a: br label %b", "b: %y = phi i32 [0, %b]", "  ret i32 %y"), ":3:21", "no such edge"},
		{"phi not first", inBody("a: br label %b", "b: %z = add i32 1, 1", "  %y = phi i32 [0, %a]", "  ret i32 %y"), ":4:3", "top of its block"},
		{"case repeated", inBody("  switch i32 %x, label %a [i32 1, label %a i32 1, label %a]", "a: ret i32 0"), ":2:48", "different constants"},
		{"no-break space", inBody("  ret\u00A0i32 0"), ":2:6", "U+00A0"},
		{"missing comma", inBody("  %y = add i32 %x 1", "  ret i32 0"), ":2:19", "expected ','"},
		{"type contains itself", "%A = type { %B }\n%B = type { [2 x %A] }\n", ":1:1", "contains itself"},
		{"bad data layout", `target datalayout = "e-p:x"`, ":1:21", "data layout"},
		{"integer too wide", "@g = external global i8388609\n", ":1:22", "8388608 bits"},
		{"types too deep", "@g = external global " + strings.Repeat("[1 x ", deep) + "i8" + strings.Repeat("]", deep), ":1:", "limit of 1000"},
		{"pointers too deep", "@g = external global i8" + strings.Repeat("*", 2*deep), ":1:", "limit of 1000"},
		{"named types too deep", chainOfTypes(deep), ":", "limit of 1000"},
		{"constants too deep", inBody("  ret i32 " + strings.Repeat("add (i32 ", deep) + "1" + strings.Repeat(", i32 1)", deep)), ":2:", "limit of 1000"},
		{"metadata too deep", "!0 = " + strings.Repeat("!{", deep) + strings.Repeat("}", deep), ":1:", "limit of 1000"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := passes.Optimize(t.Context(), []byte(c.text), passes.Options{Name: "in.ll"})
			var fault *llirext.Error
			if !errors.As(err, &fault) {
				t.Fatalf("got %v, want an *llirext.Error", err)
			}
			if !strings.HasPrefix(err.Error(), "in.ll"+c.place) || !strings.Contains(fault.Message, c.cause) {
				t.Errorf("got %q, want in.ll%s and %q", err, c.place, c.cause)
			}
		})
	}
}

func chainOfTypes(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%%t%d = type { %%t%d }\n", i, i+1)
	}
	return text.String() + fmt.Sprintf("%%t%d = type {}\n", n)
}

func TestInputPastTheLimitIsRefused(t *testing.T) {
	_, err := passes.Optimize(t.Context(), make([]byte, passes.MaxInput+1), passes.Options{})
	if err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestFirstFaultInTheFileIsReported(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "define i32 @f%d() {\n%s  ret i32 %%missing\n}\n", i, strings.Repeat("  add i32 1, 1\n", i/2990*2000))
	}
	_, err := passes.Optimize(t.Context(), []byte(text.String()), passes.Options{Name: "in.ll", Pool: passes.NewPool(4)})
	if err == nil || !strings.HasPrefix(err.Error(), "in.ll:2:") {
		t.Errorf("got %v, want the fault at line 2", err)
	}
}

const (
	redundant = "@s = constant [2 x i8] c\"é\"\n\ndefine i32 @f(i32 %x) { ; é\n  %a = add i32 %x, 1\n  %b = add i32 %x, 1\n  %c = mul i32 %a, %b\n  ret i32 %c\n}\n"
	reduced   = "@s = constant [2 x i8] c\"é\"\n\ndefine i32 @f(i32 %x) { ; é\n  %a = add i32 %x, 1\n  %c = mul i32 %a, %a\n  ret i32 %c\n}\n"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(redundant)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	crlf, latin1 := strings.NewReplacer("\n", "\r\n").Replace, strings.NewReplacer("é", "\xE9\xFF").Replace
	for name, c := range map[string]struct{ in, want string }{
		"empty":                  {"", ""},
		"CRLF":                   {crlf(redundant), crlf(reduced)},
		"UTF-8 mark":             {"\uFEFF" + redundant, reduced},
		"UTF-16LE":               {utf16(unicode.LittleEndian), reduced},
		"UTF-16BE":               {utf16(unicode.BigEndian), reduced},
		"not UTF-8":              {latin1(redundant), latin1(reduced)},
		"not UTF-8 after a mark": {"\uFEFF" + latin1(redundant), latin1(reduced)},
	} {
		if got := string(optimize(t, c.in, "default").Text()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUnknownWordCopiesItsFunction(t *testing.T) {
	for _, odd := range []string{
		"define i32 @g(i32 %x) {\n  %a = add i32 %x, 0\n  %b = twirl i32 %a\n  ret i32 %b\n}\n",
		"define i32 @g(i32 %x) {\n  %a = add i32 %x, 0\n  %b = add twirl i32 %a, 1\n  ret i32 %b\n}\n",
		"define i32 @g(i32 %x)\n\ntwirl(3) {\n  %a = add i32 %x, 0\n  ret i32 %a\n}\n",
	} {
		result, err := passes.Optimize(t.Context(), []byte(odd+redundant), passes.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := string(result.Text()); got != odd+reduced {
			t.Errorf("got:\n%s", got)
		}
		if w := result.Warnings; len(w) != 1 || w[0].Line != 3 || w[0].Function != "g" || !strings.Contains(w[0].Message, "twirl") {
			t.Errorf("got warnings %v", w)
		}
		strict, _ := passes.ParsePipeline("verify")
		if _, err := passes.Optimize(t.Context(), []byte(odd), passes.Options{Pipeline: strict}); err == nil {
			t.Error("verify accepted an unknown word")
		}
	}
}

func TestUnknownAttributeOfACalleePromisesNothing(t *testing.T) {
	text := "declare i32 @g() nounwind willreturn memory(none) twirl\n" + inBody("  %a = call i32 @g()", "  %b = call i32 @g()", "  ret i32 %b")
	if result := optimize(t, text, "default"); result.Changed {
		t.Errorf("got:\n%s", result.Text())
	}
}

func TestCancelledContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := passes.Optimize(ctx, []byte(redundant), passes.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentCallsShareAPool(t *testing.T) {
	pool := passes.NewPool(3)
	var calls sync.WaitGroup
	for _, g := range goldens(t) {
		want := optimize(t, g.text, "default").Text()
		calls.Go(func() {
			result, err := passes.Optimize(t.Context(), []byte(g.text), passes.Options{Pool: pool})
			if err != nil || string(result.Text()) != string(want) {
				t.Errorf("%s: a shared pool gives another result, or %v", g.name(), err)
			}
		})
	}
	calls.Wait()
}
