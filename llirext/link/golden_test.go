package link_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/llirext/link"
	"github.com/llopt/llopt/llirext/ssa"
	"github.com/llopt/llopt/llirext/text"
)

var update = flag.Bool("update", false, "record the results of the golden cases")

// golden is an archive in testdata: some modules, and then the file "want" with the result or the errors.
// Its comment may say "LLVM: 14", if that release is the judge; "DIFFERS:", with what llvm-link does instead;
// and "NOT FOR LLIR:", with the reason.
type golden struct {
	*txtar.Archive
	path, release, want string
	inputs              []link.Input
}

func eachGolden(t *testing.T, test func(*testing.T, golden)) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			c := golden{Archive: archive, path: path, release: "22"}
			if c.says("LLVM: 14") {
				c.release = "14"
			}
			for _, file := range archive.Files {
				if file.Name == "want" {
					c.want = string(file.Data)
				} else {
					c.inputs = append(c.inputs, link.Input{Name: file.Name, Text: file.Data})
				}
			}
			test(t, c)
		})
	}
}

func (c golden) says(words string) bool { return strings.Contains(string(c.Comment), words) }

func (c golden) isRefused() bool { return strings.HasPrefix(filepath.Base(c.path), "refuse-") }

// outcome spells the errors, or else the module with its warnings as comments.
func outcome(linked *link.Result, err error) string {
	if err != nil {
		return err.Error() + "\n"
	}
	var warnings strings.Builder
	for _, w := range linked.Warnings {
		fmt.Fprintf(&warnings, "; warning: %v\n", w)
	}
	return warnings.String() + linked.Text
}

func TestGolden(t *testing.T) {
	eachGolden(t, func(t *testing.T, c golden) {
		linked, err := link.Texts(t.Context(), c.inputs, link.Options{})
		got := outcome(linked, err)
		if (err != nil) != c.isRefused() {
			t.Fatalf("the result is\n%s", got)
		}
		if !*update {
			same(t, got, c.want)
			return
		}
		c.Files = append(c.Files[:len(c.inputs)], txtar.File{Name: "want", Data: []byte(got)})
		if err := os.WriteFile(c.path, txtar.Format(c.Archive), 0o666); err != nil {
			t.Fatal(err)
		}
	})
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s", diff.Diff("want", []byte(want), "got", []byte(got)))
	}
}

// LLVM accepts each recorded module, a program exits with 0, and llvm-link gives the same symbols and flags or refuses too.
func TestGoldenAgainstLLVM(t *testing.T) {
	llvmtest.SkipIfShort(t)
	eachGolden(t, func(t *testing.T, c golden) {
		if !c.isRefused() {
			llvmtest.Run(t, "opt-"+c.release, c.want, "-passes=verify", "-disable-output")
		}
		if !c.isRefused() && strings.Contains(c.want, "@main(") {
			llvmtest.Run(t, "lli-"+c.release, c.want)
		}
		if c.says("DIFFERS:") {
			return
		}
		dir, args := t.TempDir(), []string{"-S"}
		for _, input := range c.inputs {
			path := filepath.Join(dir, input.Name)
			if err := os.WriteFile(path, input.Text, 0o666); err != nil {
				t.Fatal(err)
			}
			args = append(args, path)
		}
		theirs, err := llvmtest.Exec(t.Context(), llvmtest.Tool(t, "llvm-link-"+c.release), "", args...)
		switch {
		case (err != nil) != c.isRefused():
			t.Errorf("llvm-link disagrees on whether these link: %v", err)
		case err == nil:
			same(t, summary(t, llvmtest.Run(t, "opt-"+c.release, c.want, "-S")), summary(t, theirs))
		}
	})
}

// summary lists what two linkers must agree on, for a module that LLVM printed: the external symbols, and the flags that are numbers.
func summary(t *testing.T, module string) string {
	t.Helper()
	m, err := text.Parse("printed", []byte(module))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, g := range m.Globals {
		if !g.Linkage.IsLocal() && g.Intrinsic == ssa.NotIntrinsic {
			lines = append(lines, fmt.Sprintln(g.Ident(), g.Linkage, g.Visibility, g.Storage, g.Unnamed, g.Defined, g.Constant, g.Align, g.Type.Len))
		}
	}
	for line := range strings.Lines(module) {
		if _, flag, found := strings.Cut(line, " = !{i32 "); found && strings.Contains(flag, `", i32 `) {
			lines = append(lines, flag)
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// Neither the number of workers nor how the inputs are encoded shows in the result.
func TestGoldenFromWindows(t *testing.T) {
	eachGolden(t, func(t *testing.T, c golden) {
		for i, input := range c.inputs {
			c.inputs[i].Text = []byte("\uFEFF" + strings.ReplaceAll(string(input.Text), "\n", "\r\n"))
		}
		same(t, outcome(link.Texts(t.Context(), c.inputs, link.Options{Workers: 1})), c.want)
	})
}
