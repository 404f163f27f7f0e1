package main

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/llopt/llopt/cmd/llopt/internal/cli"
	"github.com/llopt/llopt/passes"
)

func TestModuleToStdout(t *testing.T) {
	f := newFolder(t, files{"in.ll": before, "-odd.ll": before})
	for _, line := range []string{
		"in.ll",
		"-S -passes=gvn,gvn-hoist in.ll -o -",
		"in.ll --passes default --S --o=-",
		"-passes=newgvn -j2 in.ll",
		"-passes=gvn<no-pre;no-coerce> -j 1 --verify-each in.ll",
		"-- -odd.ll",
	} {
		f.llopt(strings.Fields(line)...).succeeds().prints(after)
	}
	f.pipe(before).succeeds().prints(after)
	f.pipe(before, "-").succeeds().prints(after)
	f.pipe("").succeeds().prints("")
	f.llopt("-passes=verify", "in.ll").succeeds().prints(before)
	f.holds(files{"in.ll": before, "-odd.ll": before})
}

func TestModuleToFile(t *testing.T) {
	f := newFolder(t, files{"in.ll": before, "self.ll": before, "old.ll": before + before})
	f.llopt("in.ll", "-o", "out.ll").succeeds().prints("")
	f.llopt("-o", "old.ll", "in.ll").succeeds().prints("")
	f.llopt("self.ll", "-o", "./self.ll").succeeds().prints("")
	f.pipe(before, "-o=piped.ll").succeeds().prints("")
	f.llopt("in.ll", "-o", os.DevNull).succeeds().prints("")
	f.llopt("in.ll", "-disable-output").succeeds().prints("")
	f.llopt("in.ll", "-disable-output", "-o", "never.ll").exits(0).complains("-o is ignored")
	f.holds(files{"in.ll": before, "out.ll": after, "old.ll": after, "self.ll": after, "piped.ll": after})
}

// powerShell encodes text as PowerShell's > does.
func powerShell(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func TestEncodings(t *testing.T) {
	f := newFolder(t, nil)
	f.pipe("\uFEFF" + before).succeeds().prints(after)
	f.pipe(powerShell(before)).succeeds().prints(after)
	f.pipe(powerShell(before), "--diff").succeeds().prints(f.pipe(before, "--diff").succeeds().stdout)
	f.pipe("; caf\xe9\n" + before).succeeds().prints("; caf\xe9\n" + after)
}

func TestSyntaxError(t *testing.T) {
	content := files{"bad.ll": broken, "out.ll": "precious"}
	f := newFolder(t, content)
	got := f.llopt("bad.ll", "-o", "out.ll").exits(1).prints("")
	if !regexp.MustCompile(`^bad\.ll:2:\d+: .+\n  %c = add i32 %a %b\n +\^\n$`).MatchString(got.stderr) {
		t.Errorf("want the place, the line and a caret, got\n%s", got.stderr)
	}
	f.pipe(broken).exits(1).prints("").complains("<stdin>:2:")
	f.holds(content)
}

func TestUnusableFiles(t *testing.T) {
	content := files{"in.ll": before, "code.bc": "BC\xc0\xde\x35\x14\x00\x00", "main.c": "int main(void) { return 0; }\n", "dir/x": ""}
	f := newFolder(t, content)
	f.llopt("missing.ll", "-o", "out.ll").exits(1).complains("cannot read missing.ll: ")
	f.llopt("code.bc", "-o", "out.ll").exits(1).complains("code.bc", "bitcode")
	f.llopt("main.c", "-o", "out.ll").exits(1).complains("main.c")
	f.llopt("in.ll", "-o", "dir").exits(1).complains("cannot write dir: ")
	lacks(t, f.llopt("in.ll", "-o", "nowhere/out.ll").exits(1).complains("cannot write nowhere/out.ll: ").stderr, ".tmp")
	f.holds(content)
}

func TestInputPastTheLimit(t *testing.T) {
	f := newFolder(t, files{"huge.ll": ""})
	f.must(os.Truncate(f.path("huge.ll"), passes.MaxInput+1))
	f.llopt("huge.ll").exits(1).prints("").complains("huge.ll", "larger than the limit")
}

func TestUnknownWord(t *testing.T) {
	strange := "define void @strange() {\n  frobnicate i32 1\n  ret void\n}\n"
	f := newFolder(t, files{"in.ll": before + strange})
	f.llopt("in.ll").exits(0).prints(after+strange).complains("in.ll:8: ", "frobnicate")
	f.llopt("-passes=verify", "in.ll").exits(1).prints("").complains("in.ll:8:")
}

func TestOptnone(t *testing.T) {
	mark := strings.NewReplacer(") {", ") noinline optnone {").Replace
	f := newFolder(t, files{"O0/a.ll": mark(before), "O0/b.ll": mark(before), "mixed.ll": mark(before) + named(before, "g")})
	for _, got := range []outcome{
		f.llopt("O0/a.ll").prints(mark(before)),
		f.llopt("O0", "--out-dir", "out").complains("and 1 more"),
	} {
		got.exits(0).complains("a.ll", "optnone", "clang -O2 -Xclang -disable-llvm-passes", "--ignore-optnone")
		if strings.Count(got.stderr, "\n") != 1 {
			t.Errorf("want one line, got\n%s", got.stderr)
		}
	}
	f.llopt("O0/a.ll").complains("and run llopt -O2")
	for _, choice := range []string{"-O2", "-Os", "-passes=mem2reg,default"} {
		f.llopt(choice, "O0/a.ll").exits(0).complains("-disable-llvm-passes, or pass --ignore-optnone")
	}
	f.llopt("mixed.ll").succeeds().prints(mark(before) + named(after, "g"))
	f.llopt("--ignore-optnone", "O0/a.ll").succeeds().prints(after)
}

func TestFrontEndPipeline(t *testing.T) {
	const slots = "define i32 @id(i32 %x) {\n  %slot = alloca i32\n  store i32 %x, ptr %slot\n  %y = load i32, ptr %slot\n  ret i32 %y\n}\n"
	newFolder(t, nil).pipe(slots, "-passes=mem2reg,default").succeeds().prints("define i32 @id(i32 %x) {\n  ret i32 %x\n}\n")
}

func TestPassesAsFlags(t *testing.T) {
	f := newFolder(t, files{"in.ll": before})
	f.llopt("-mem2reg", "in.ll", "--early-cse", "-verify", "-S").succeeds().prints(after)
	f.llopt("-mem2reg", "in.ll").succeeds().prints(before)
	f.llopt("-verify", "-O2", "in.ll").succeeds().prints(f.llopt("-O2", "in.ll").stdout)
}

func TestVerifyShowsEveryFault(t *testing.T) {
	f := newFolder(t, files{"in.ll": broken + strings.Replace(broken, "@f", "@g", 1)})
	f.llopt("-verify", "in.ll").exits(1).prints("").complains("in.ll:2:19: expected ','", "^\nin.ll:6:19: expected ','")
	contains(t, f.llopt("-verify", "--json", "-disable-output", "in.ll").exits(1).stdout, `"error":{"line":2,`, `"errors":[{"line":2,`, `{"line":6,`)
}

func TestFragment(t *testing.T) {
	const fragment = "define void @f() {\n  call void @g()\n  ret void\n}\n"
	f := newFolder(t, nil)
	f.pipe(fragment).exits(1).complains("undefined global @g", "--allow-incomplete-ir")
	f.pipe(fragment, "--allow-incomplete-ir").succeeds().prints(fragment + "\ndeclare void @g()\n")
}

func TestWrongUsage(t *testing.T) {
	content := files{"a.ll": before, "b.ll": before, "src/c.ll": before}
	f := newFolder(t, content)
	for line, complaint := range map[string][]string{
		"a.ll --inplace":                {"unknown flag --inplace", "--in-place", "--out-dir"},
		"a.ll -passes=gnv":              {"gnv", "gvn-hoist", "mem2reg"},
		"a.ll -passes=gvn<nopre>":       {"nopre", "no-pre"},
		"a.ll -bdce":                    {"no pass bdce", "try instcombine"},
		"a.ll -gvn -passes=dce":         {"together"},
		"a.ll -gvn=false":               {"takes no value"},
		"--completion csh":              {"csh", "bash, fish, zsh"},
		"a.ll -o":                       {"needs an argument"},
		"a.ll -o=":                      {"empty"},
		"a.ll --out-dir=":               {"empty"},
		"a.ll --function=":              {"empty"},
		"a.ll -o out/":                  {"--out-dir"},
		"a.ll -o a.bc":                  {"text, not bitcode", "llvm-as"},
		"a.ll -S -o A.BC":               {"text, not bitcode"},
		"a.ll -O2 -o a.o":               {"not an object file", "llc -filetype=obj -o a.o"},
		"a.ll -o a.OBJ":                 {"not an object file"},
		"a.ll -S -o a.s":                {"not a target's assembly", "| llc -o a.s"},
		"a.ll -o a.so":                  {"not a shared library"},
		"a.ll -o a.exe":                 {"not a program"},
		"a.ll -j -1":                    {"negative"},
		"a.ll -j many":                  {"many"},
		"a.ll b.ll":                     {"--out-dir", "--in-place"},
		"a.ll b.ll -o c.ll":             {"--out-dir"},
		"src":                           {"--out-dir"},
		"a.ll --in-place --out-dir out": {"together"},
		"a.ll --in-place -o c.ll":       {"together"},
		"a.ll --in-place --check":       {"writes no module"},
		"a.ll --diff -o a.ll":           {"writes no module"},
		"a.ll --diff --json":            {"together"},
		"--in-place":                    {"standard input"},
		"- --out-dir out":               {"standard input"},
		"a.ll - --check":                {"standard input"},
	} {
		f.llopt(strings.Fields(line)...).exits(2).prints("").complains(complaint...).complains("llopt --help")
	}
	f.holds(content)
}

func TestHelpAndManualNameEveryFlagAndPass(t *testing.T) {
	f := newFolder(t, nil)
	help := f.llopt("--help").succeeds().stdout
	f.llopt("in.ll", "-h").succeeds().prints(help)
	manual, err := os.ReadFile("../../docs/command.md")
	f.must(err)
	for _, text := range []string{help, string(manual)} {
		new(config).flags().VisitAll(func(flag *flag.Flag) { contains(t, text, cli.Spell(flag.Name)) })
		for _, pass := range passes.Catalog() {
			contains(t, text, pass.Name)
			contains(t, text, pass.Options...)
		}
	}
}

func TestVersion(t *testing.T) {
	if got := newFolder(t, nil).llopt("-version").succeeds().stdout; !regexp.MustCompile(`^llopt \S+ go\S+ \w+/\w+\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}

func TestCostIsReached(t *testing.T) {
	f := newFolder(t, nil)
	contains(t, f.llopt("cost", "--help").succeeds().stdout, "llopt cost", "llvm-mca")
	f.llopt("cost", "--no-such-flag").exits(2).complains("llopt cost --help")
	f.llopt("cost", "-Os", "a.ll", "b.ll").exits(2).complains("-Os does not apply")
}
