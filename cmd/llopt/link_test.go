package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// caller calls, on line 3, the function of the module "before".
const caller = `declare i32 @twice(ptr)
define i32 @main(i32 %count, ptr %p) {
  %r = call i32 @twice(ptr %p)
  ret i32 %r
}
`

var twoModules = files{"src/a.ll": caller, "src/lib/b.ll": before, "src/notes.txt": "no module"}

func TestLink(t *testing.T) {
	f := newFolder(t, twoModules)
	main := strings.TrimPrefix(caller, "declare i32 @twice(ptr)\n")
	linked := "\n" + main + "\n" + before
	f.llopt("link", "src").succeeds().prints(linked)
	f.llopt("link", "src/lib/b.ll", "src").succeeds().prints("\n" + before + "\n" + main) // in order, and once each
	f.pipe(caller, "link", "-", "src/lib").succeeds().prints(linked)
	f.pipe("src/lib/b.ll\n", "link", "src/a.ll", "--files-from", "-").succeeds().prints(linked)
	f.llopt("link", "-S", "-j", "1", "src", "-o", "all.ll").succeeds().prints("")
	f.holds(twoModules.with(files{"all.ll": linked}))
}

func TestLinkWarns(t *testing.T) {
	f := newFolder(t, files{"a.ll": `target triple = "x86_64-pc-linux-gnu"`, "b.ll": "\ntarget triple = \"x86_64-apple-macosx\""})
	f.llopt("link", "a.ll", "b.ll").exits(0).complains("b.ll:2: this module is for x86_64-apple-macosx", "a.ll:1").
		prints("target triple = \"x86_64-pc-linux-gnu\"\n")
}

// Both commands name the place, and leave the output as it was.
func TestLinkingFails(t *testing.T) {
	content := twoModules.with(files{
		"out.ll": "; earlier", "again.ll": "\n" + before, "broken.ll": broken, "empty/notes.txt": "",
		"x86.ll": `target triple = "x86_64-pc-linux-gnu"`, "arm.ll": `target triple = "aarch64-linux-gnu"`,
	})
	f := newFolder(t, content)
	for _, command := range []string{"link", "--whole-program"} {
		for args, want := range map[string]string{
			"src again.ll -o out.ll":      "again.ll:2:1: @twice is defined here, and also at " + filepath.FromSlash("src/lib/b.ll") + ":1",
			"src broken.ll -o out.ll":     "broken.ll:2:19: ",
			"src x86.ll arm.ll -o new.ll": "arm.ll:1:1: this module is for aarch64-linux-gnu, and cannot be linked",
			"src missing.ll -o out.ll":    "cannot read missing.ll",
			"empty -o out.ll":             "found no .ll files",
			"src -o src/a.ll":             "the output would replace the input",
		} {
			f.llopt(strings.Fields(command + " " + args)...).exits(1).prints("").complains(want)
		}
	}
	f.holds(content)
}

func TestLinkingUsage(t *testing.T) {
	f := newFolder(t, twoModules)
	for args, want := range map[string]string{
		"link":                             "name the .ll files or the folders",
		"link src -O2":                     "unknown flag -O2",
		"link src -o all.bc":               "not bitcode",
		"--whole-program src --in-place":   "cannot be used with --in-place",
		"--whole-program src --out-dir to": "cannot be used with --out-dir",
		"-O2 src/a.ll --export main":       "--export needs --whole-program",
	} {
		f.llopt(strings.Fields(args)...).exits(2).prints("").complains(want)
	}
	contains(t, f.llopt("link", "--help").succeeds().stdout, "llopt link [flags]", "--files-from")
	f.holds(twoModules)
}

func TestWholeProgram(t *testing.T) {
	f := newFolder(t, twoModules)
	got := f.llopt("--whole-program", "-O2", "src").succeeds().stdout
	contains(t, got, "define i32 @main(", " = mul i32 ")
	lacks(t, got, "@twice")

	explained := f.llopt("--whole-program", "-O2", "src", "--explain", "-o", "all.ll").succeeds().stdout
	contains(t, explained, filepath.FromSlash("src/a.ll")+":3: call removed: @twice is inlined", filepath.FromSlash("src/lib/b.ll")+":3: load removed")
	f.holds(twoModules.with(files{"all.ll": got}))
}

func TestExports(t *testing.T) {
	library := files{"a.ll": named(before, "lib_a"), "b.ll": named(before, "lib_b"), "c.ll": named(before, "helper")}
	f := newFolder(t, library)
	got := f.llopt("--whole-program", "-O2", "--export", "lib_*", ".").succeeds().stdout
	contains(t, got, "define i32 @lib_a(", "define i32 @lib_b(")
	lacks(t, got, "@helper")

	got = f.llopt("--whole-program", "-O2", "-internalize-public-api-list=helper,absent", ".").succeeds().stdout
	contains(t, got, "define i32 @helper(")
	lacks(t, got, "@lib_")

	f.llopt("--whole-program", "-O2", ".", "-o", "all.ll").exits(1).complains("there is no main", "--export")
	f.llopt("--whole-program", "-O2", "--export", "lib_a", "--export", "lib_c", ".", "-o", "all.ll").exits(1).complains("--export lib_c: no such")
	f.holds(library)
}

func TestOptnoneRuntime(t *testing.T) {
	f := newFolder(t, files{"a.ll": caller, "runtime.ll": "\n" + strings.Replace(before, "{", "noinline optnone {", 1)})
	kept := f.llopt("--whole-program", "-O2", ".").exits(0).complains("runtime.ll:2: @twice is optnone", "--ignore-optnone")
	contains(t, kept.stdout, "@twice(ptr %p)")
	lacks(t, f.llopt("--whole-program", "-O2", "--ignore-optnone", ".").succeeds().stdout, "@twice")
}
