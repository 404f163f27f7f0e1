package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/llopt/llopt/internal/llvmtest"
)

func TestOutDirKeepsTheTree(t *testing.T) {
	content := files{
		"src/a.ll": named(before, "a"), "src/deep/er/a.ll": named(before, "b"), "src/done.ll": after,
		"src/notes.txt": "not IR", "src/dir.ll/x y.ll": named(before, "c"),
		"more.ll": named(before, "d"), "lib/a.ll": named(before, "e"), "lib/abs.ll": named(before, "f"),
	}
	f := newFolder(t, content)
	elsewhere := newFolder(t, files{"far/away.ll": named(before, "g")})
	f.llopt("--out-dir", "out/", "src/", "more.ll", "-j", "8", "lib/a.ll", f.path("lib/abs.ll"), elsewhere.path("far/away.ll")).succeeds().prints("")
	f.holds(content.with(files{
		"out/a.ll": named(after, "a"), "out/deep/er/a.ll": named(after, "b"), "out/done.ll": after,
		"out/dir.ll/x y.ll": named(after, "c"), "out/more.ll": named(after, "d"), "out/lib/a.ll": named(after, "e"),
		"out/lib/abs.ll": named(after, "f"), "out/away.ll": named(after, "g"),
	}))
}

func TestInPlaceSkipsUnchangedFiles(t *testing.T) {
	f := newFolder(t, files{"src/a.ll": before, "src/done.ll": after})
	past := time.Unix(1e9, 0)
	f.must(os.Chtimes(f.path("src/done.ll"), past, past))
	f.llopt("--in-place", "src").succeeds().prints("")
	f.holds(files{"src/a.ll": after, "src/done.ll": after})
	if !f.stat("src/done.ll").ModTime().Equal(past) {
		t.Error("a file that did not change was written")
	}
}

func TestBadFileDoesNotStopTheRest(t *testing.T) {
	content := files{"src/a.ll": before, "src/b.ll": broken, "src/c.ll": before}
	f := newFolder(t, content)
	f.llopt("--out-dir", "out", "missing.ll", "src").exits(1).complains("missing.ll", "b.ll:2:")
	content = content.with(files{"out/a.ll": after, "out/c.ll": after})
	f.holds(content)
	f.llopt("--in-place", "missing.ll", "src").exits(1).complains("missing.ll", "b.ll:2:")
	f.holds(content.with(files{"src/a.ll": after, "src/c.ll": after}))
}

func TestFilesFrom(t *testing.T) {
	content := files{"a.ll": before, "dir/b é.ll": before, "extra.ll": before, "unlisted.ll": before}
	want := content.with(files{"out/a.ll": after, "out/dir/b é.ll": after, "out/extra.ll": after})
	for name, list := range map[string]string{
		"lines":      "a.ll\n\n./dir/b é.ll",
		"Notepad":    "\uFEFFa.ll\r\ndir/b é.ll\r\n",
		"PowerShell": powerShell("a.ll\r\ndir/b é.ll\r\n"),
		"print0":     "a.ll\x00dir/b é.ll\x00",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, content)
			f.pipe(list, "--files-from", "-", "extra.ll", "--out-dir", "out").succeeds()
			f.holds(want)
			f = newFolder(t, content.with(files{"list": list}))
			f.llopt("--files-from=list", "extra.ll", "--out-dir", "out").succeeds()
			f.holds(want.with(files{"list": list}))
		})
	}
	newFolder(t, nil).llopt("--files-from", "list", "--in-place").exits(1).complains("cannot read list")
}

func TestEmptyBatchSaysSo(t *testing.T) {
	f := newFolder(t, files{"src/a.bc": ""})
	f.llopt("--in-place", "src").exits(0).complains("no .ll files")
	f.pipe("", "--in-place", "--files-from", "-").exits(0).complains("no .ll files")
}

func TestClashesAreRefusedBeforeAnyWrite(t *testing.T) {
	content := files{"x/a.ll": named(before, "x"), "x/0.ll": before, "y/a.ll": named(before, "y"), "y/y/a.ll": before}
	f := newFolder(t, content)
	f.llopt("--out-dir", "out", "x", "y").exits(2).complains(filepath.Join("x", "a.ll"), filepath.Join("y", "a.ll"), "both")
	f.llopt("--out-dir", "x", "x").exits(2).complains("would replace the input", "--in-place")
	f.llopt("--out-dir", ".", "y").exits(2).complains("would replace the input")
	f.llopt("--out-dir", f.path("y"), "x", "y/a.ll").exits(2).complains("would replace the input")
	f.holds(content)
}

func TestOutDirInsideTheInput(t *testing.T) {
	f := newFolder(t, files{"src/a.ll": before})
	for range 2 {
		f.llopt("--out-dir", "src/out", "src").succeeds()
		f.holds(files{"src/a.ll": before, "src/out/a.ll": after})
	}
}

func TestFileNamedTwiceIsDoneOnce(t *testing.T) {
	f := newFolder(t, files{"a.ll": before})
	for _, destination := range []string{"--out-dir=out", "--in-place"} {
		if got := records(f.llopt("--json", destination, "a.ll", "./a.ll", f.path("a.ll")).succeeds()); len(got) != 1 {
			t.Errorf("%s: got %+v, want one file", destination, got)
		}
	}
	f.holds(files{"a.ll": after, "out/a.ll": after})
}

func TestSameBytesForAnyWorkerCount(t *testing.T) {
	// The first file is the last to finish.
	var large strings.Builder
	for _, module := range numbered("", before, 2000) {
		large.WriteString(module)
	}
	f := newFolder(t, numbered("src", before, 200).with(files{"src/0000.ll": large.String()}))
	one := f.llopt("--diff", "--explain", "-j1", "src").succeeds()
	contains(t, one.stdout, "0000.ll", "0199.ll")
	if f.llopt("--diff", "--explain", "-j16", "src").succeeds().stdout != one.stdout {
		t.Error("-j16 printed other bytes than -j1")
	}
}

func TestGNUParallel(t *testing.T) {
	content := numbered("src", before, 20)
	f := newFolder(t, content)
	cmd := f.command(llvmtest.Tool(t, "parallel"), "-j2", "-X", "llopt", "-j1", "--out-dir", "out")
	cmd.Stdin = strings.NewReader(lines(content))
	f.run(cmd).exits(0)
	content = content.with(numbered("out/src", after, 20))
	f.holds(content)

	// The manual's line for other machines, with ":", which is this one without ssh.
	cmd = f.command(llvmtest.Tool(t, "parallel"), "--sshlogin", ":", "--transferfile", "{}", "--return", "remote/{}", "--cleanup",
		"llopt", "-j1", "--out-dir", "remote", "{}")
	cmd.Stdin = strings.NewReader(lines(numbered("src", before, 20)))
	f.run(cmd).exits(0)
	f.holds(content.with(numbered("remote/src", after, 20)))
}

func lines(set files) string {
	var list strings.Builder
	for name := range set {
		list.WriteString(name + "\n")
	}
	return list.String()
}

func TestNinja(t *testing.T) {
	ninja := llvmtest.Tool(t, "ninja")
	f := newFolder(t, files{"src/a.ll": before, "src/b.ll": broken, "build.ninja": `rule llopt
  command = llopt -j1 $in -o $out

build out/a.ll: llopt src/a.ll
build out/b.ll: llopt src/b.ll
`})
	contains(t, f.run(f.command(ninja, "-k0")).exits(1).stdout, "src/b.ll:2:")
	if _, exists := f.contents()["out/b.ll"]; exists {
		t.Error("a failed step left an output")
	}
	f.write(files{"src/b.ll": named(before, "b")})
	contains(t, f.run(f.command(ninja)).succeeds().stdout, "[1/1]")
	contains(t, f.run(f.command(ninja)).succeeds().stdout, "no work to do")
	if got := f.contents(); got["out/a.ll"] != after || got["out/b.ll"] != named(after, "b") {
		t.Errorf("built %q and %q", got["out/a.ll"], got["out/b.ll"])
	}
}
