package x86check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/x86check"
)

// binOf returns the folder that holds one release of LLVM, and no other.
func binOf(t *testing.T, release string) string {
	t.Helper()
	llc, err := filepath.EvalSymlinks(llvmtest.Tool(t, "llc-"+release))
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Dir(llc)
}

func eachRelease(t *testing.T, test func(t *testing.T, release, bin string)) {
	releases := []string{"22", "14"}
	if testing.Short() {
		releases = releases[:1]
	}
	for _, release := range releases {
		t.Run("LLVM"+release, func(t *testing.T) {
			t.Parallel()
			test(t, release, binOf(t, release))
		})
	}
}

func read(t *testing.T, name string) x86check.File {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return x86check.File{Name: name, Text: text}
}

func file(text ...string) x86check.File {
	return x86check.File{Name: "in.ll", Text: []byte(strings.Join(text, "\n"))}
}

func named(f x86check.File, name string) x86check.File {
	f.Name = name
	return f
}

func function(t *testing.T, report *x86check.Report, name string) x86check.Function {
	t.Helper()
	for _, fn := range report.Functions {
		if fn.Name == name {
			return fn
		}
	}
	t.Fatalf("the report lacks @%s", name)
	return x86check.Function{}
}

// opt returns what opt-22 makes of a module.
func opt(t *testing.T, f x86check.File, flags ...string) x86check.File {
	t.Helper()
	return x86check.File{Name: "opt.ll", Text: []byte(llvmtest.Run(t, "opt-22", string(f.Text), append(flags, "-S")...))}
}

// clang returns the IR of C or C++ before any optimization.
func clang(t *testing.T, language, source string) x86check.File {
	t.Helper()
	return file(llvmtest.Run(t, "clang-22", source, "-x", language, "-w", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "-"))
}

func withTriple(f x86check.File, triple string) x86check.File {
	rest := regexp.MustCompile(`target triple = .*`).ReplaceAll(f.Text, nil)
	f.Text = fmt.Appendf(nil, "target triple = %q\n%s", triple, rest)
	return f
}

func compare(t *testing.T, before, after x86check.File, opts x86check.Options) *x86check.Report {
	t.Helper()
	report, err := x86check.Compare(t.Context(), before, after, opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// calls returns a function whose cost rises with n.
func calls(name string, n int) string {
	return fmt.Sprintf("define void @%s() {\n%s  ret void\n}", name, strings.Repeat("  call void @g()\n", n))
}

const declareG = "declare void @g()"

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}
