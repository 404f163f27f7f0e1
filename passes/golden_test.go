package passes_test

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/llopt/llopt/llirext/llvmtest"
	"github.com/llopt/llopt/passes"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata/ll")

// golden is a .ll file in testdata/ll. The .want file beside it is its expected output.
// A line "; PASSES: list" chooses its pipeline, and "; LLVM: 14" the release that judges it.
type golden struct{ path, text string }

func goldens(t testing.TB) []golden {
	t.Helper()
	paths, err := filepath.Glob("../testdata/ll/*/*.ll")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no inputs in testdata/ll: %v", err)
	}
	all := make([]golden, len(paths))
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[i] = golden{path, string(text)}
	}
	return all
}

func (g golden) name() string {
	return filepath.Base(filepath.Dir(g.path)) + "/" + filepath.Base(g.path)
}

func (g golden) setting(key string) string {
	if found := regexp.MustCompile(`(?m)^; ` + key + `: (\S+)`).FindStringSubmatch(g.text); found != nil {
		return found[1]
	}
	return ""
}

func (g golden) optimized(t *testing.T) string {
	t.Helper()
	return string(optimize(t, g.text, cmp.Or(g.setting("PASSES"), "default")).Text())
}

// optimize runs a pipeline with all of llopt's own checks, and allows no warning.
func optimize(t testing.TB, text, spec string) *passes.Result {
	t.Helper()
	pipeline, err := passes.ParsePipeline(spec)
	if err != nil {
		t.Fatal(err)
	}
	result, err := passes.Optimize(t.Context(), []byte(text), passes.Options{Pipeline: pipeline, VerifyEach: true, Explain: true})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Warnings) > 0 {
		t.Fatalf("warnings: %v", result.Warnings)
	}
	return result
}

func TestGolden(t *testing.T) {
	for _, g := range goldens(t) {
		t.Run(g.name(), func(t *testing.T) {
			got, wantPath := g.optimized(t), strings.TrimSuffix(g.path, ".ll")+".want"
			if *update {
				if err := os.WriteFile(wantPath, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(wantPath)
			if err != nil {
				t.Fatal(err)
			}
			if got != string(want) {
				t.Errorf("the output differs; go test ./passes -run Golden -update accepts it:\n%s", udiff.Unified("want", "got", string(want), got))
			}
			if same := optimize(t, g.text, "verify"); same.Changed || string(same.Text()) != g.text {
				t.Error("verify changed the text")
			}
		})
	}
}

// TestGoldenByLLVM keeps -update honest: LLVM accepts each output, and a program still exits with 0.
func TestGoldenByLLVM(t *testing.T) {
	llvmtest.SkipIfShort(t)
	for _, g := range goldens(t) {
		release := cmp.Or(g.setting("LLVM"), "22")
		if release == "23" { // Debian does not have it
			continue
		}
		t.Run(g.name(), func(t *testing.T) {
			t.Parallel()
			got := g.optimized(t)
			if err := llvmtest.Check(t, "opt-"+release, got); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(g.text, "@main(") {
				llvmtest.Run(t, "lli-"+release, got, "-O0")
			}
		})
	}
}

func TestLoadThroughACopyIsCoercion(t *testing.T) {
	for pipeline, loads := range map[string]int{"load-coerce": 0, "gvn": 0, "gvn<no-coerce>": 1} {
		got := string(optimize(t, `define i32 @f(ptr %to, ptr %from, i32 %x) {
  store i32 %x, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  %v = load i32, ptr %to
  ret i32 %v
}
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)`, pipeline).Text())
		if strings.Count(got, "= load") != loads {
			t.Errorf("%s: want %d loads in:\n%s", pipeline, loads, got)
		}
	}
}

func TestLoadCoerceChangesOnlyLoadsThatNeedIt(t *testing.T) {
	got := string(optimize(t, `define i32 @f(ptr %p, i64 %x) {
  %unused = add i64 %x, 0
  store i64 %x, ptr %p
  %same = load i64, ptr %p
  %part = load i32, ptr %p
  call void @use(i64 %same)
  ret i32 %part
}
declare void @use(i64)`, "load-coerce").Text())
	for text, count := range map[string]int{"%unused =": 1, "load i64": 1, "load i32": 0, "trunc i64 %": 1} {
		if strings.Count(got, text) != count {
			t.Errorf("want %q %d times in:\n%s", text, count, got)
		}
	}
}
