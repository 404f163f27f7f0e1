package passes_test

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata/ll")

// unpackagedRelease is the one that Debian does not have. Only their EXPECT lines judge its cases.
const unpackagedRelease = "23"

var definesMain = regexp.MustCompile(`(?m)^define .*@main\(`)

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

func (g golden) pipeline() string { return cmp.Or(g.setting("PASSES"), "default") }

func (g golden) release() string { return cmp.Or(g.setting("LLVM"), "22") }

func (g golden) optimized(t *testing.T) string {
	t.Helper()
	return string(optimize(t, g.text, g.pipeline()).Text())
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

// runs reports whether the case is a program.
func (g golden) runs() bool { return definesMain.MatchString(g.text) }

// printed returns an output as LLVM prints it, and ends the test if LLVM refuses it.
func (g golden) printed(t *testing.T, output string) string {
	t.Helper()
	if g.release() == unpackagedRelease {
		return output
	}
	return llvmtest.Run(t, "opt-"+g.release(), output, "-S", "-passes=verify")
}

// judge ends the test unless LLVM accepts the output, the EXPECT lines hold of it, and a program
// exits with 0 and prints the same before and after.
func (g golden) judge(t *testing.T, output string) {
	t.Helper()
	printed := g.printed(t, output)
	if err := checkExpectations(g.text, printed); err != nil {
		t.Fatalf("%v\nin:\n%s", err, printed)
	}
	if !g.runs() {
		return
	}
	before := llvmtest.Run(t, "lli-"+g.release(), g.text, "-O0")
	after := llvmtest.Run(t, "lli-"+g.release(), output, "-O0")
	if before != after {
		t.Fatalf("the program prints something else:\n%s", udiff.Unified("before", "after", before, after))
	}
}

// record makes an output the expected one, if it is right.
func (g golden) record(t *testing.T, output string) {
	t.Helper()
	defer func() {
		if t.Skipped() {
			t.Error("-update needs LLVM to judge the new output")
		}
	}()
	g.judge(t, output)
	if err := os.WriteFile(g.wantPath(), []byte(output), 0o644); err != nil {
		t.Fatal(err)
	}
}

func (g golden) wantPath() string { return strings.TrimSuffix(g.path, ".ll") + ".want" }

func TestGolden(t *testing.T) {
	for _, g := range goldens(t) {
		t.Run(g.name(), func(t *testing.T) {
			got := g.optimized(t)
			want, err := os.ReadFile(g.wantPath())
			switch {
			case err == nil && got == string(want):
			case *update:
				g.record(t, got)
			case err != nil:
				t.Fatal(err)
			default:
				t.Errorf("the output differs; go test ./passes -run Golden -update accepts it:\n%s", udiff.Unified("want", "got", string(want), got))
			}
			if same := optimize(t, g.text, "verify"); same.Changed || string(same.Text()) != g.text {
				t.Error("verify changed the text")
			}
		})
	}
}

func TestGoldenByLLVM(t *testing.T) {
	llvmtest.SkipIfShort(t)
	for _, g := range goldens(t) {
		t.Run(g.name(), func(t *testing.T) {
			t.Parallel()
			g.judge(t, g.optimized(t))
		})
	}
}

// A recorded output shows only that nothing changed. A program shows that the change is right.
func TestEveryPassHasAGoldenProgram(t *testing.T) {
	llvmtest.SkipIfShort(t)
	all := goldens(t)
	for _, pass := range transformations() {
		t.Run(pass, func(t *testing.T) {
			t.Parallel()
			if !slices.ContainsFunc(all, func(g golden) bool { return g.runs() && g.needs(t, pass) }) {
				t.Error("no case in testdata/ll has a @main, this pass in its PASSES line, and an EXPECT line that fails without it")
			}
		})
	}
}

// needs reports whether the case names a pass, and fails an EXPECT line without it.
func (g golden) needs(t *testing.T, pass string) bool {
	t.Helper()
	steps, named := strings.Split(g.pipeline(), ","), false
	for i, step := range steps {
		if passOf(step) == pass {
			steps[i], named = "verify", true
		}
	}
	if !named {
		return false
	}
	output := string(optimize(t, g.text, strings.Join(steps, ",")).Text())
	return checkExpectations(g.text, g.printed(t, output)) != nil
}

// passOf returns the pass that a step names. inline<late> is one of its own, and gvn<no-pre> is gvn with an option.
func passOf(step string) string {
	if slices.Contains(transformations(), step) {
		return step
	}
	name, _, _ := strings.Cut(step, "<")
	return name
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
