package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"
)

// The tests of this package drive the built binary, as a user does.

// binary is the llopt under test.
var binary string

func TestMain(m *testing.M) {
	// Link the whole command into the test, so that a change to it voids cached results.
	runtime.KeepAlive(main)

	dir, err := os.MkdirTemp("", "llopt-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // Nothing depends on it.
	binary = filepath.Join(dir, "llopt")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if out, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-buildvcs=false", "-o", binary).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// before is a module with a redundant load on line 3, and after is what llopt makes of it.
const (
	before = `define i32 @twice(ptr %p) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %sum = mul i32 %a, %b
  ret i32 %sum
}
`
	after = `define i32 @twice(ptr %p) {
  %a = load i32, ptr %p
  %sum = mul i32 %a, %a
  ret i32 %sum
}
`
	// broken lacks a comma on line 2.
	broken = `define i32 @f(i32 %a, i32 %b) {
  %c = add i32 %a %b
  ret i32 %c
}
`
)

// named gives a module's function another name, so that outputs can be told apart.
func named(module, name string) string { return strings.ReplaceAll(module, "@twice", "@"+name) }

// files holds the text of files by their slash-separated paths.
type files map[string]string

// numbered returns count distinct copies of a module under dir.
func numbered(dir, module string, count int) files {
	set := files{}
	for i := range count {
		set[fmt.Sprintf("%s/%04d.ll", dir, i)] = named(module, fmt.Sprint("f", i))
	}
	return set
}

// with returns the union of two sets of files.
func (f files) with(more files) files {
	union := files{}
	maps.Copy(union, f)
	maps.Copy(union, more)
	return union
}

// folder is a temporary working directory.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T, content files) folder {
	t.Helper()
	f := folder{t, t.TempDir()}
	f.write(content)
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) write(content files) {
	f.t.Helper()
	for name, text := range content {
		f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
		f.must(os.WriteFile(f.path(name), []byte(text), 0o666))
	}
}

func (f folder) stat(name string) fs.FileInfo {
	f.t.Helper()
	info, err := os.Stat(f.path(name))
	f.must(err)
	return info
}

// contents returns every regular file, and every link as "-> target".
func (f folder) contents() files {
	f.t.Helper()
	found := files{}
	f.must(fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Type().IsRegular():
			var text []byte
			text, err = os.ReadFile(f.path(name))
			found[name] = string(text)
		case entry.Type() == fs.ModeSymlink:
			var target string
			target, err = os.Readlink(f.path(name))
			found[name] = "-> " + target
		}
		return err
	}))
	return found
}

// holds checks the whole tree, so a stray or temporary file is a failure too.
func (f folder) holds(want files) {
	f.t.Helper()
	got := f.contents()
	for name := range want.with(got) {
		wantText, wanted := want[name]
		gotText, exists := got[name]
		if wanted != exists || wantText != gotText {
			f.t.Errorf("%s: exists %t, want %t; holds %.300q, want %.300q", name, exists, wanted, gotText, wantText)
		}
	}
}

// command prepares a program to run in the folder, with llopt first on its PATH. The deadline
// only turns a hang into a failure.
func (f folder) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(f.t.Context(), 3*time.Minute)
	f.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = f.dir
	cmd.Env = append(cmd.Environ(),
		"PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"),
		"HOME="+f.t.TempDir(),
		"GORACE=atexit_sleep_ms=0")
	return cmd
}

func (f folder) llopt(args ...string) outcome {
	f.t.Helper()
	return f.run(f.command(binary, args...))
}

func (f folder) pipe(stdin string, args ...string) outcome {
	f.t.Helper()
	cmd := f.command(binary, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return f.run(cmd)
}

func (f folder) run(cmd *exec.Cmd) outcome {
	f.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			f.t.Fatal(err)
		}
	}
	return outcome{f.t, cmd.String(), cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// outcome is how a command ended.
type outcome struct {
	t              *testing.T
	command        string
	status         int
	stdout, stderr string
}

func (o outcome) exits(status int) outcome {
	o.t.Helper()
	if o.status != status || strings.Contains(o.stderr, "goroutine ") {
		o.t.Fatalf("%s: exit status %d, want %d\n%s", o.command, o.status, status, o.stderr)
	}
	return o
}

// prints checks all of standard output.
func (o outcome) prints(stdout string) outcome {
	o.t.Helper()
	if o.stdout != stdout {
		o.t.Errorf("%s printed\n%s\nwant\n%s", o.command, o.stdout, stdout)
	}
	return o
}

// succeeds checks for exit status 0 and an empty standard error.
func (o outcome) succeeds() outcome {
	o.t.Helper()
	o.exits(0)
	if o.stderr != "" {
		o.t.Errorf("%s is not silent:\n%s", o.command, o.stderr)
	}
	return o
}

// complains checks that standard error has each of the parts.
func (o outcome) complains(parts ...string) outcome {
	o.t.Helper()
	contains(o.t, o.stderr, parts...)
	return o
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in\n%s", part, text)
		}
	}
}
