//go:build unix

package tool

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// fakeRelease writes programs that only know their version.
func fakeRelease(t *testing.T, dir, version string, names ...string) {
	t.Helper()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\necho 'LLVM version "+version+"'\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFindTakesTheNewestWholeRelease(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	t.Setenv("PATH", first+":"+second)
	check := func(dir, want string) {
		t.Helper()
		llvm, err := Find(t.Context(), dir, time.Minute)
		got := ""
		if err != nil {
			got = err.Error()
		} else {
			got = llvm.Version + " " + llvm.MCA.Name()
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}

	check("", "there is no llc on PATH\ninstall LLVM")
	fakeRelease(t, first, "9.0.1", "llc-9", "llvm-mc-9", "llvm-mca-9")
	check("", "14 is the oldest")
	fakeRelease(t, first, "30.0.0", "llc-30", "llc-wrapper")
	check("", "llvm-mca-30 is missing")
	fakeRelease(t, first, "15.0.0", "llc", "llvm-mc")
	fakeRelease(t, first, "16.0.0", "llvm-mca")
	check("", "but the llc beside it is 15.0.0")
	fakeRelease(t, first, "15.0.0", "llvm-mca")
	check("", "15.0.0 llvm-mca")
	fakeRelease(t, second, "19.1.0", "llc19", "llvm-mc19", "llvm-mca19")
	check("", "19.1.0 llvm-mca19")
	fakeRelease(t, second, "23.0.0git", "llc", "llvm-mc", "llvm-mca")
	check("", "23.0.0git llvm-mca")
	check(first, "15.0.0 llvm-mca")
}

func TestRunPassesOnTheToolsError(t *testing.T) {
	_, err := Program{Path: "sh", Timeout: time.Minute}.Run(t.Context(), "its own words\nPLEASE submit a bug report\n#0 trace", "-c", "cat >&2; exit 3")
	if want := "sh failed (exit status 3)\nits own words"; err == nil || err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestRunStopsAToolThatHangs(t *testing.T) {
	_, err := Program{Path: "sleep", Timeout: 10 * time.Millisecond}.Run(t.Context(), "", "600")
	if err == nil || !strings.Contains(err.Error(), "sleep was stopped after 10ms") {
		t.Error(err)
	}
}

func TestCancelEndsDescendants(t *testing.T) {
	// The grandchild holds a named pipe open for as long as it lives.
	fifo := filepath.Join(t.TempDir(), "alive")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() {
		_, err := Program{Path: "sh", Timeout: time.Hour}.Run(ctx, "", "-c", `(sleep 30; echo survived) >"$0" & wait`, fifo)
		done <- err
	}()
	pipe, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	cancel()
	said, err := io.ReadAll(pipe)
	if err := errors.Join(err, pipe.Close()); err != nil || len(said) > 0 {
		t.Errorf("the grandchild said %q: %v", said, err)
	}
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
