package passes_test

import (
	"strings"
	"testing"

	"github.com/llir/llvm/asm"

	"github.com/llopt/llopt/passes"
)

const (
	untargeted = `define i64 @offset() {
  %p = getelementptr { i8, i8* }, { i8, i8* }* null, i32 0, i32 1
  %n = ptrtoint i8** %p to i64
  ret i64 %n
}

define void @own() "target-cpu"="k8" align 16 {
  ret void
}

declare void @elsewhere()
`
	linux       = "x86_64-unknown-linux-gnu"
	linuxLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
	linuxLines  = `target datalayout = "` + linuxLayout + "\"\ntarget triple = \"" + linux + "\"\n"
)

func forTarget(t *testing.T, src, passList string, opts passes.Options) *passes.Result {
	t.Helper()
	result, err := runList(t, passList, src, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTargetIsStatedOnce(t *testing.T) {
	const global, wide = "@g = global i8 0\n", "@g = global i128 0\n"
	const recent = "declare void @f(ptr writable)\n"
	const features = ` "target-features"="+avx2,-fma"`
	attributed := strings.NewReplacer("@offset()", `@offset() "target-cpu"="haswell"`+features, `"k8"`, `"k8"`+features).Replace(untargeted)
	for _, c := range []struct{ name, src, want string }{
		{"functions", untargeted, linuxLines + attributed},
		{"empty", "", linuxLines},
		{"after the file's name", "source_filename = \"a\" ; b\n" + global, "source_filename = \"a\" ; b\n" + linuxLines + global},
		{"empty strings", "target datalayout = \"\"\ntarget triple = \"\"\n", linuxLines},
		{"own layout", "target datalayout = \"e\"\ntarget triple = \"arm\"\n", "target datalayout = \"e\"\ntarget triple = \"" + linux + "\"\n"},
		{"i128 of any release", wide, "target triple = \"" + linux + "\"\n" + wide},
		{"i128 of a recent one", wide + recent, strings.Replace(linuxLines, "-f80", "-i128:128-f80", 1) + wide + recent},
	} {
		opts := passes.Options{Triple: "x86_64-linux-gnu", CPU: "haswell", Features: "avx2,,-fma"}
		result := forTarget(t, c.src, "verify", opts)
		if got := string(result.Text()); got != c.want || !result.Changed {
			t.Errorf("%s: changed is %v, with\n%s\nwant\n%s", c.name, result.Changed, got, c.want)
		}
		if forTarget(t, c.want, "verify", opts).Changed {
			t.Errorf("%s: a second run changes it", c.name)
		}
	}
}

func TestPassesSeeTheTarget(t *testing.T) {
	const src = `define i8 @f(i8* %p) {
  %q = bitcast i8* %p to i8**
  %a = getelementptr i8*, i8** %q, i32 1
  %b = bitcast i8** %a to i8*
  store i8 7, i8* %b
  %c = getelementptr i8, i8* %p, i32 4
  %x = load i8, i8* %c
  ret i8 %x
}
`
	for triple, forwards := range map[string]bool{"i686-linux-gnu": true, "wasm32-wasi": true, "arm64-apple-macosx": false} {
		for _, downgrade := range []bool{false, true} {
			got := string(forTarget(t, src, "default<O2>", passes.Options{Triple: triple, CPU: "generic", Downgrade: downgrade}).Text())
			if strings.Contains(got, "ret i8 7") != forwards || strings.Count(got, `"target-cpu"="generic"`) != 1 {
				t.Errorf("for %s:\n%s", triple, got)
			}
		}
	}
}

func TestTargetInPlace(t *testing.T) {
	m, err := asm.ParseString("", untargeted)
	if err != nil {
		t.Fatal(err)
	}
	own, term := m.Funcs[1], m.Funcs[1].Blocks[0].Term
	if _, err := passes.OptimizeInPlace(t.Context(), m, passes.Options{Triple: linux, Features: "+avx2"}); err != nil {
		t.Fatal(err)
	}
	if m.TargetTriple != linux || m.DataLayout != linuxLayout || !strings.Contains(own.LLString(), "+avx2") || own.Blocks[0].Term != term {
		t.Errorf("got\n%s", m)
	}
}

func TestTargetErrors(t *testing.T) {
	for want, opts := range map[string]passes.Options{
		`the triple "a\"b" has`: {Triple: `a"b`},
		`the CPU "a\\b" has`:    {CPU: `a\b`},
		`the feature " b" has`:  {Features: "a, b"},
		"cannot be 'native'":    {CPU: "native"},
		"<input>:1:28: ":        {Triple: linux, CPU: "haswell"},
	} {
		_, err := passes.Optimize(t.Context(), []byte("define i8 @f() #0 { ret i8 %x }\n"), opts)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
