package text_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/text"
)

var modules = flag.String("modules", "../../testdata/ll/syntax", "folders, separated by commas, whose .ll files TestPrintNeedsNoSource prints")

func printAll(t *testing.T, src string) string {
	t.Helper()
	m, err := text.Parse("in.ll", []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	var changes text.Changes
	reader := m.NewReader(nil)
	for _, g := range m.Funcs {
		f, err := reader.Read(g)
		if err != nil {
			t.Fatal(err)
		}
		changes.Edits = append(changes.Edits, text.Print(f))
		f.Release()
	}
	return strings.Join(m.Assemble(changes), "")
}

// predsComment follows the order of the use lists, which is no part of a module.
var predsComment = regexp.MustCompile(`; preds = .*`)

// TestPrintNeedsNoSource prints every function from the IR alone, and has each LLVM that reads the input compare.
func TestPrintNeedsNoSource(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs opt four times for each file")
	}
	for folder := range strings.SplitSeq(*modules, ",") {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && filepath.Ext(path) == ".ll" {
				t.Run(path, func(t *testing.T) { comparePrinted(t, path) })
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func comparePrinted(t *testing.T, path string) {
	t.Parallel()
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, opt := range []string{"opt-14", "opt-22"} {
		want, err := llvmtest.Exec(t.Context(), llvmtest.Tool(t, opt), string(src), "-S")
		if err != nil {
			continue
		}
		got := llvmtest.Run(t, opt, printAll(t, string(src)), "-S")
		want, got = predsComment.ReplaceAllString(want, ""), predsComment.ReplaceAllString(got, "")
		if got != want {
			t.Errorf("%s reads another module:\n%.2000s", opt, udiff.Unified("input", "printed", want, got))
		}
	}
}

func TestOldDebugCallsAreRead(t *testing.T) {
	const call = "call void @llvm.dbg.value(metadata i32 %x, i64 0, metadata !0, metadata !DIExpression()), !dbg !0"
	got := printAll(t, "define void @f(i32 %x) {\n"+call+"\nret void\n}\ndeclare void @llvm.dbg.value(metadata, i64, metadata, metadata)\n!0 = !{}")
	if !strings.Contains(got, call) {
		t.Errorf("got\n%s", got)
	}
}
