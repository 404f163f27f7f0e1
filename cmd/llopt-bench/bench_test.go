package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

func TestCountInstructions(t *testing.T) {
	loads, instructions := countInstructions(`@load = global i32 0
define i32 @f(ptr %p) {
  %"a load" = load i32, ptr %p
  switch i32 0, label %next [
    i32 1, label %next
  ]
next:
  %load = phi i32 [ 0, %0 ], [ 0, %0 ]
    #dbg_value(i32 0, !1, !DIExpression(), !2)
  br label %last
last:
  br i1 true, label %last, label %last
}
`)
	if loads != 1 || instructions != 3 {
		t.Errorf("got %d loads in %d instructions, want 1 in 3", loads, instructions)
	}
}

func TestSectionsKeepTheirOrder(t *testing.T) {
	c, err := parseFlags([]string{"speed", "right"}, io.Discard)
	if err != nil || len(c.sections) != 2 || c.sections[0].name != "right" {
		t.Errorf("got %v, %v", c.sections, err)
	}
	var said strings.Builder
	if _, err := parseFlags([]string{"sped"}, &said); err == nil || !strings.Contains(said.String(), "speed") {
		t.Errorf("a mistyped section gives %v and says %q", err, &said)
	}
}

func TestMissingPackagesAreNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	err := checkInstalled([]program{{needs: requirement{filepath.Join(t.TempDir(), "lib.h"), "libabsent-dev"}}})
	if err == nil || !strings.Contains(err.Error(), " llvm-22") || !strings.HasSuffix(err.Error(), " libabsent-dev") {
		t.Errorf("got %v", err)
	}
}

func TestCacheKeepsOnlyFinishedBuilds(t *testing.T) {
	b, builds := &bench{cache: t.TempDir()}, 0
	for _, step := range []struct {
		input  string
		result error
		builds int
	}{{"a", io.EOF, 1}, {"a", nil, 2}, {"a", nil, 2}, {"b", nil, 3}} {
		_, err := b.cached("part", []string{step.input}, func(string) error { builds++; return step.result })
		if !errors.Is(err, step.result) || builds != step.builds {
			t.Fatalf("%+v: got %v after %d builds", step, err, builds)
		}
	}
}

func TestAWrongOptimizerIsCaught(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the corpus is linked as on Debian")
	}
	llvmtest.Tool(t, "llc-22")
	llvmtest.Tool(t, "clang-22")
	b, file := &bench{scratch: t.TempDir()}, filepath.Join(t.TempDir(), "hello.ssa.ll")
	const hello = "declare i32 @putchar(i32)\ndefine i32 @main() {\n  call i32 @putchar(i32 104)\n  ret i32 0\n}\n"
	if err := errors.Join(os.WriteFile(file, []byte(hello), 0o666), b.record(t.Context(), file, runTimeout)); err != nil {
		t.Fatal(err)
	}
	for script, want := range map[string]string{
		`cp "$2" "$4"`:                  "",
		`sed s/104/105/ "$2" >"$4"`:     `prints "i", not "h"`,
		`cp "$2" "$4"; echo unsure >&2`: "warns",
	} {
		b.llopt = optimizer{"sh", "-c", script, "sh"}
		if err := b.printsTheSame(t.Context(), file); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}

func TestLevelComparesRightProgramsOnly(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("links as on Debian, and runs callgrind")
	}
	for _, tool := range []string{"llc-22", "clang-22", "valgrind"} {
		llvmtest.Tool(t, tool)
	}
	b, stem := &bench{scratch: t.TempDir(), cache: t.TempDir(), runs: 1}, filepath.Join(t.TempDir(), "hello.")
	const hello = "declare i32 @putchar(i32)\ndefine i32 @main() {\n  call i32 @putchar(i32 104)\n  ret i32 0\n}\n"
	slower := strings.Replace(hello, "  ret", "  fence seq_cst\n  ret", 1)
	err := errors.Join(os.WriteFile(stem+"raw.ll", []byte(slower), 0o666), os.WriteFile(stem+"O2.ll", []byte(hello), 0o666),
		os.WriteFile(stem+"out", []byte("h"), 0o666))
	if err != nil {
		t.Fatal(err)
	}
	b.lloptO2 = optimizer{"sh", "-c", `cp "$2" "$4"`, "sh"}
	row, err := b.executedAndBytes(t.Context(), stem+"raw.ll")
	if err != nil || row[0][0] != row[0][1]+1 || row[1][0] <= row[1][1] {
		t.Errorf("got %v, %v, want one instruction more on llopt's side", row, err)
	}
	b.lloptO2 = optimizer{"sh", "-c", `sed s/104/105/ "$2" >"$4"`, "sh"}
	sides, err := b.compileBoth(t.Context(), stem+"raw.ll")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := b.timePrograms(t.Context(), sides); err == nil || !strings.Contains(err.Error(), `after-llopt prints "i"`) {
		t.Errorf("got %v", err)
	}
}
