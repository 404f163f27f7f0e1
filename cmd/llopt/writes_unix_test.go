//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// nobody is a user without privileges.
const nobody = 65534

func (f folder) sh(script string) outcome {
	f.t.Helper()
	return f.run(f.command("sh", "-c", script))
}

func (f folder) link(name, target string) {
	f.t.Helper()
	f.must(os.Symlink(target, f.path(name)))
}

func TestModeIsKept(t *testing.T) {
	f := newFolder(t, files{"a.ll": before, "b.ll": before, "old.ll": ""})
	want := map[string]fs.FileMode{"a.ll": 0o604, "b.ll": 0o777, "old.ll": 0o600}
	for name, mode := range want {
		f.must(os.Chmod(f.path(name), mode))
	}
	f.sh("umask 027 && llopt a.ll -o new.ll && llopt a.ll -o old.ll && llopt --in-place a.ll b.ll").succeeds()
	f.holds(files{"a.ll": after, "b.ll": after, "old.ll": after, "new.ll": after})
	want["new.ll"] = 0o640
	for name, mode := range want {
		if got := f.stat(name).Mode(); got != mode {
			t.Errorf("%s has mode %v, want %v", name, got, mode)
		}
	}
}

func TestOwnerIsKept(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can give a file away")
	}
	f := newFolder(t, files{"a.ll": before})
	f.must(os.Chown(f.path("a.ll"), nobody, nobody))
	f.llopt("--in-place", "a.ll").succeeds()
	f.holds(files{"a.ll": after})
	if stat := f.stat("a.ll").Sys().(*syscall.Stat_t); stat.Uid != nobody || stat.Gid != nobody {
		t.Errorf("the owner is %d:%d", stat.Uid, stat.Gid)
	}
}

func TestSymlinks(t *testing.T) {
	f := newFolder(t, files{"real/a.ll": before, "real/sub/b.ll": before, "src/c.ll": before})
	f.link("src/a.ll", "../real/a.ll")
	f.link("src/again.ll", "c.ll")
	f.link("src/loop", ".")
	f.link("root", "src")
	f.link("sub", "real/sub")
	f.link("dangling.ll", "sub/../new.ll")
	f.link("self.ll", "self.ll")
	content := f.contents()

	f.llopt("src/c.ll", "-o", "self.ll").exits(1).complains("cannot write self.ll", "symbolic links")
	f.llopt("--out-dir", "root", "src").exits(2).complains("would replace the input")
	f.llopt("--check", "sub/..").exits(1).prints("real/a.ll\nreal/sub/b.ll\n")
	f.llopt("src/c.ll", "-o", "dangling.ll").succeeds()
	if got := records(f.llopt("--in-place", "--json", "root", "real/a.ll").succeeds()); len(got) != 2 {
		t.Errorf("got %+v, want each of two files once", got)
	}
	f.holds(content.with(files{"real/a.ll": after, "src/c.ll": after, "real/new.ll": after}))
}

func TestPipesAndDevices(t *testing.T) {
	f := newFolder(t, files{"in.ll": before, "log": "first\n"})
	f.must(syscall.Mkfifo(f.path("fifo.ll"), 0o666))
	f.sh("cat fifo.ll & llopt in.ll -o fifo.ll && wait").succeeds().prints(after)
	f.sh("cat in.ll >fifo.ll & llopt fifo.ll").succeeds().prints(after)
	f.sh("llopt <in.ll -o /dev/stdout | cat").succeeds().prints(after)
	f.sh("llopt in.ll -o /dev/stdout >>log").succeeds()
	f.llopt("--in-place", "fifo.ll").exits(1).complains("not a regular file")
	f.llopt("--check", ".").exits(1).prints("in.ll\n")
	f.holds(files{"in.ll": before, "log": "first\n" + after})
}

func TestFoldersYieldOnlyRegularFiles(t *testing.T) {
	f := newFolder(t, files{"src/a.ll": before, "piped/keep": ""})
	f.must(syscall.Mkfifo(f.path("fifo"), 0o666))
	f.must(syscall.Mkfifo(f.path("piped/a.ll"), 0o666))
	f.link("src/fifo.ll", "../fifo")
	f.link("src/device.ll", "/dev/zero")
	f.link("src/folder.ll", "../piped")
	content := f.contents()
	f.llopt("--check", "src").exits(1).prints("src/a.ll\n")
	f.llopt("--out-dir", "piped", "src").exits(1).complains("cannot write piped/a.ll: it is a pipe")
	f.llopt("--out-dir", "out", "src").succeeds()
	f.llopt("--in-place", "src").succeeds()
	f.holds(content.with(files{"src/a.ll": after, "out/a.ll": after}))

	f.link("src/dangling.ll", "gone")
	f.llopt("--check", "src").exits(1).complains("cannot read src/dangling.ll")
}

func TestReadOnlyFilesAreLeftAlone(t *testing.T) {
	content := files{"src/a.ll": before, "src/b.ll": before, "src/done.ll": after, "out/b.ll": "precious"}
	f := newFolder(t, content)
	for _, name := range []string{"src/a.ll", "src/done.ll", "out/b.ll"} {
		f.must(os.Chmod(f.path(name), 0o444))
	}
	f.llopt("src/a.ll", "-o", "src/a.ll").exits(1).complains("cannot write src/a.ll: it is read-only")
	f.llopt("src/b.ll", "-o", "out/b.ll").exits(1).complains("cannot write out/b.ll: it is read-only")
	f.llopt("--out-dir", "out", "src").exits(1).complains("cannot write out/b.ll: it is read-only")
	lacks(t, f.llopt("--in-place", "src").exits(1).complains("cannot write src/a.ll: it is read-only").stderr, "done.ll")
	f.holds(content.with(files{"src/b.ll": after, "out/a.ll": after, "out/done.ll": after}))
}

func TestFileOfAnotherUserIsLeftAlone(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can be two users")
	}
	f := newFolder(t, files{"a.ll": before})
	f.must(os.Chmod(f.path("a.ll"), 0o644))
	cmd := f.unprivileged("--in-place", "a.ll")
	f.must(os.Chmod(f.dir, 0o777))
	f.run(cmd).exits(1).complains("cannot write a.ll: it is read-only")
	f.holds(files{"a.ll": before})
}

// unprivileged prepares llopt to run as a user other than root, who can read and write anything.
func (f folder) unprivileged(args ...string) *exec.Cmd {
	cmd := f.command(binary, args...)
	if os.Getuid() == 0 {
		for _, dir := range []string{filepath.Dir(binary), filepath.Dir(f.dir), f.dir} {
			f.must(os.Chmod(dir, 0o755))
		}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func TestRedirectedInputIsAnInput(t *testing.T) {
	f := newFolder(t, files{"done.ll": after})
	original := f.stat("done.ll")
	f.sh("llopt -o done.ll <done.ll").succeeds()
	if !os.SameFile(original, f.stat("done.ll")) {
		t.Error("an input that did not change was written")
	}
}

func TestFailedWriteLosesNothing(t *testing.T) {
	large := strings.Repeat("; padding\n", 20_000) + before
	content := files{"large.ll": large, "small.ll": before, "old.ll": "precious"}
	f := newFolder(t, content)
	// The limit on a file's size stops the write midway, as a full disk does.
	f.sh("ulimit -f 64 && llopt large.ll -o old.ll").exits(1).complains("cannot write old.ll: file too large")
	f.sh("ulimit -f 64 && llopt large.ll -o new.ll").exits(1).complains("cannot write new.ll: file too large")
	f.sh("ulimit -f 64 && llopt --in-place large.ll small.ll").exits(1).complains("cannot write large.ll: file too large")
	f.holds(content.with(files{"small.ll": after}))
}

func TestFullStdoutFails(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	f := newFolder(t, files{"in.ll": before})
	for _, args := range []string{"in.ll", "--diff in.ll", "--json -disable-output in.ll", "--stats -disable-output in.ll", "--help"} {
		f.sh("llopt "+args+" >/dev/full").exits(1).complains("cannot write", "no space left")
	}
}

func TestUnreadableInputs(t *testing.T) {
	f := newFolder(t, files{"src/a.ll": before, "src/secret.ll": before, "src/shut/b.ll": before})
	for _, name := range []string{"src/secret.ll", "src/shut"} {
		f.must(os.Chmod(f.path(name), 0))
		t.Cleanup(func() { f.must(os.Chmod(f.path(name), 0o700)) })
	}
	cmd := f.unprivileged("--check", "src")
	f.run(cmd).exits(1).prints("src/a.ll\n").complains("cannot read src/secret.ll: permission denied", "cannot read src/shut: permission denied")
}

func TestNamesStayText(t *testing.T) {
	const name, shown = "a\x1b[2J\n\t.ll", `a\x1b[2J\n\t.ll`
	f := newFolder(t, files{name: before, "bad\x1b.ll": broken})
	got := f.llopt("--check", "--explain", "--stats", ".").exits(1).complains(`bad\x1b.ll:2:`)
	contains(t, got.stdout, shown+":3: ", "\n"+shown+"\n", "\n"+shown+"  gvn")
	lacks(t, got.stdout+got.stderr, "\x1b")
	if got := records(f.llopt("--json", "--in-place", name).succeeds()); got[0].File != name {
		t.Errorf("JSON names the file %q", got[0].File)
	}
}
