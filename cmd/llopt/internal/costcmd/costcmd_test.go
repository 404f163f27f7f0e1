package costcmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/x86check"
)

// reload has a load that llopt removes and llc does not.
const reload = `define i32 @reload(ptr %p, i1 %c) {
entry:
  %a = load i32, ptr %p
  br i1 %c, label %again, label %out
again:
  %b = load i32, ptr %p
  %d = sub i32 %a, %b
  ret i32 %d
out:
  ret i32 0
}
`

// hostile is a function's name as a module writes it, and as it is.
const hostileWritten, hostile = `"</script>\1B[2J\0A\22$(x)"`, "</script>\x1b[2J\n\"$(x)"

// calls returns a function whose cost rises with n.
func calls(name string, n int) string {
	return fmt.Sprintf("define void @%s() {\n%s  ret void\n}\n", name, strings.Repeat("  call void @g()\n", n))
}

// workspace enters an empty folder and writes the tests' modules there.
func workspace(t *testing.T) {
	t.Helper()
	llvmtest.Tool(t, "llc-22")
	t.Chdir(t.TempDir())
	t.Setenv("COLUMNS", "")
	const declare = "declare void @g()\n"
	writeFiles(t, map[string]string{
		"in.ll": reload,
		"a.ll":  calls("same", 1) + calls("shrinks", 9) + calls(hostileWritten, 20) + declare,
		"b.ll":  calls("same", 1) + calls("shrinks", 1) + calls(hostileWritten, 21) + declare,
	})
}

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// cost runs the command with reload on its standard input.
func cost(t *testing.T, status int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	got := Run(t.Context(), args, strings.NewReader(reload), &out, &errs)
	if got != status || status == cli.ExitOK && errs.Len() > 0 && !slices.Contains(args, "-o=-") {
		t.Fatalf("%q: status %d, want %d\n%s", args, got, status, &errs)
	}
	return out.String(), errs.String()
}

func costJSON(t *testing.T, args ...string) (report x86check.Report) {
	t.Helper()
	out, _ := cost(t, cli.ExitOK, append(args, "--json")...)
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// wantInOrder checks that text has the parts, one after another.
func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found {
			t.Errorf("%q is missing or out of place in:\n%s", part, text)
			return
		}
	}
}

func TestTable(t *testing.T) {
	workspace(t)
	out, _ := cost(t, cli.ExitOK, "a.ll", "--llc-level=3", "b.ll", "--mcpu=skylake", "--html", "report.html")
	wantInOrder(t, out, "a.ll -> b.ll\nLLVM ", "CPU skylake, llc -O3",
		"\nshrinks ", " 8 ", " -40 ", "-83.3%", `</script>\x1b[2J\n"$(x)`, " 108 ", " +5 ", "+4.9%", "(total)", " -35 ",
		"Not shown: 1 of the functions", "1 regressed, 1 improved, 1 unchanged")
	if strings.Contains(out, "same") || strings.Contains(out, "flat") {
		t.Errorf("the table shows what was not asked for:\n%s", out)
	}
	wantInOrder(t, readFile(t, "report.html"), "<!doctype html>", `"name":"\u003c/script\u003e`, `"name":"same"`)

	out, _ = cost(t, cli.ExitOK, "a.ll", "b.ll", "--flat", "--against", `opt-22 '-passes=function(gvn<no-pre>)'`)
	wantInOrder(t, out, "flat cycles", "against", "the bytes after opt-22 -passes=function(gvn<no-pre>)", x86check.FlatMeaning)
}

func TestJSONAndFunction(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	if all := costJSON(t, "a.ll", "b.ll").Functions; len(all) != 3 || all[2].Name != "same" || len(all[2].After.Blocks) != 1 {
		t.Errorf("%+v", all)
	}
	one := costJSON(t, "a.ll", "b.ll", "--function", hostile)
	if len(one.Functions) != 1 || one.Functions[0].Name != hostile || one.Total.After.Bytes != 108 {
		t.Errorf("%+v", one)
	}
	_, errs := cost(t, cli.ExitFailure, "a.ll", "b.ll", "--function", "same", "--function", "absent")
	wantInOrder(t, errs, "--function absent: no such function")
}

func TestFailOnRegression(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	out, errs := cost(t, cli.ExitFailure, "a.ll", "b.ll", "--fail-on-regression")
	wantInOrder(t, out, "(total)")
	wantInOrder(t, errs, "bytes grew by more than 0% in </script>\\x1b")
	cost(t, cli.ExitFailure, "a.ll", "b.ll", "--fail-on-regression=4.5")
	cost(t, cli.ExitOK, "a.ll", "b.ll", "--fail-on-regression=5%")
	cost(t, cli.ExitOK, "--fail-on-regression", "a.ll", "a.ll")
	_, errs = cost(t, cli.ExitFailure, "b.ll", "a.ll", "--fail-on-regression=5", "--metric", "cycles")
	wantInOrder(t, errs, "cycles grew", "shrinks and the total")
}

func TestOptimizesOneFile(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	if r := costJSON(t, "-"); r.Before != "<stdin>" || r.Total.Before.Loads != 2 || r.Total.After.Loads >= 2 {
		t.Errorf("%+v", r)
	}
	if r := costJSON(t, "in.ll", "-passes=verify"); r.Functions[0].Status != x86check.Unchanged {
		t.Errorf("%+v", r)
	}
}

// rawCall is a front end's raw output: the default passes keep its call, and a level inlines it.
const rawCall = `define internal i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}
define i32 @f(i32 %x) {
  %y = call i32 @twice(i32 %x)
  ret i32 %y
}
`

func TestLevelsAreLLOpts(t *testing.T) {
	llvmtest.SkipIfShort(t)
	workspace(t)
	writeFiles(t, map[string]string{"raw.ll": rawCall})
	for level, inlines := range map[string]bool{"O0": false, "O2": true, "Oz": true} {
		r := costJSON(t, "raw.ll", "-"+level, "-j1")
		removed := slices.ContainsFunc(r.Functions, func(fn x86check.Function) bool { return fn.Status == x86check.Removed })
		if r.Pipeline != "default<"+level+">" || r.LLCFlags[0] != "-O2" || removed != inlines {
			t.Errorf("-%s: %+v", level, r)
		}
	}
	out, _ := cost(t, cli.ExitOK, "raw.ll")
	wantInOrder(t, out, "Pipeline default; LLVM")
}

func TestKeepWinsWritesTheModule(t *testing.T) {
	workspace(t)
	module, table := cost(t, cli.ExitOK, "in.ll", "--keep-wins", "-o=-")
	wantInOrder(t, table, "\nreload ", "Kept 1 of the 1")
	llvmtest.Verify(t, module)

	cost(t, cli.ExitOK, "in.ll", "--keep-wins", "-o", "./in.ll")
	if got := readFile(t, "in.ll"); got != module || got == reload {
		t.Errorf("in.ll is now:\n%s", got)
	}
}

func TestFailures(t *testing.T) {
	workspace(t)
	_, errs := cost(t, cli.ExitFailure, "absent.ll")
	wantInOrder(t, errs, "cannot read absent.ll")
	_, errs = cost(t, cli.ExitFailure, "a.ll", "b.ll", "--timeout=1ns")
	wantInOrder(t, errs, "was stopped after 1ns")
	t.Setenv("PATH", t.TempDir())
	_, errs = cost(t, cli.ExitFailure, "in.ll", "--keep-wins", "-o", "out.ll")
	wantInOrder(t, errs, "no llc on PATH", "install LLVM")
	if _, err := os.Stat("out.ll"); err == nil {
		t.Error("a failed run wrote its output")
	}
}

func TestInterruptedRunIsSilent(t *testing.T) {
	workspace(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out bytes.Buffer
	if status := Run(ctx, []string{"a.ll", "b.ll"}, nil, &out, &out); status != cli.ExitFailure || out.Len() > 0 {
		t.Errorf("status %d: %s", status, &out)
	}
}

func TestWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"":                                       "name one .ll file",
		"a b c":                                  "not 3\n--whole-program",
		"- -":                                    "only one file",
		"a b --keep-wins -o c":                   "cannot be mixed safely",
		"a b -passes=gvn":                        "compared as they are",
		"a --keep-wins":                          "go together",
		"a -o b":                                 "go together",
		"a -passes=nonesuch":                     "nonesuch",
		"a --llc-level 4":                        "levels are",
		"a -O 2":                                 "--llc-level",
		"a b -O2":                                "--llc-level",
		"a -O2 -passes=gvn":                      "cannot be used together",
		"a -O2 --keep-wins -o b":                 "works across functions",
		"a -j -1":                                "negative",
		"a --export f":                           "needs --whole-program",
		"a --whole-program --keep-wins -o b":     "cannot be used with --whole-program",
		". --whole-program --html b.ll":          "overwrite",
		"a --metric executed":                    "needs --run",
		"a --ignore-output":                      "is for --run",
		"a --metric joules":                      "bytes, cycles or executed",
		"a --fail-on-regression=-1":              "percentage",
		"a --fail-on-regression=NaN":             "percentage",
		"a --timeout 0":                          "more than zero",
		"a --html ./a":                           "overwrite",
		"a --keep-wins -o b --html b":            "overwrite",
		"a --html -":                             "needs a file",
		"a --mcpu=":                              "empty",
		"a --against=":                           "empty",
		"a --against=opt|cat":                    "no shell",
		"a --against='opt":                       "against",
		"a --keep-wins -o b -passes=default<O2>": "works across functions",
		"a --link m":                             "is for --run",
		". a":                                    "two files or two folders",
		". --keep-wins -o b":                     "not a folder",
		". --html b.ll":                          "overwrite",
		"--run -- a":                             "name one .ll file",
		"a --nonesuch":                           "unknown flag",
	} {
		_, errs := cost(t, cli.ExitUsage, strings.Fields(args)...)
		wantInOrder(t, errs, want, "llopt cost --help")
	}
}

func TestHelpListsEveryFlag(t *testing.T) {
	for _, spelling := range []string{"-h", "--help"} {
		out, _ := cost(t, cli.ExitOK, spelling)
		wantInOrder(t, out, cli.FlagNames(Flags())...)
	}
}
