//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/llopt/llopt/internal/llvmtest"
)

// stopMidWrite starts cmd and returns once it is suspended with a temporary file in dir that
// is not yet renamed, and with the file first already replaced.
func stopMidWrite(f folder, cmd *exec.Cmd, dir, first string) {
	f.t.Helper()
	original := f.stat(first)
	f.must(cmd.Start())
	writing := func() bool {
		temporaries, err := filepath.Glob(filepath.Join(f.path(dir), ".*.tmp"))
		f.must(err)
		return len(temporaries) > 0
	}
	for {
		f.must(cmd.Process.Signal(syscall.SIGSTOP))
		var status syscall.WaitStatus
		_, err := syscall.Wait4(cmd.Process.Pid, &status, syscall.WUNTRACED, nil)
		f.must(err)
		if status.Exited() || status.Signaled() {
			f.t.Fatal("the batch ended without being seen to write")
		}
		if writing() && !os.SameFile(original, f.stat(first)) {
			return
		}
		f.must(cmd.Process.Signal(syscall.SIGCONT))
		time.Sleep(100 * time.Microsecond)
	}
}

func TestSignalInTheMiddleOfInPlace(t *testing.T) {
	const count = 60
	padding := strings.Repeat("; padding\n", 10_000)
	old, optimized := numbered("src", padding+before, count), numbered("src", padding+after, count)
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sig.String(), func(t *testing.T) {
			if signal.Ignored(sig) {
				t.Skip("the signal is ignored, as under nohup")
			}
			f := newFolder(t, old)
			cmd := f.command(binary, "--in-place", "-j2", "src")
			stopMidWrite(f, cmd, "src", "src/0000.ll")
			f.must(cmd.Process.Signal(sig))
			_ = cmd.Process.Signal(syscall.SIGCONT) // It may be dead already.
			if err := cmd.Wait(); err == nil || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != sig {
				t.Fatalf("llopt ended with %v, not of the signal", err)
			}

			got, remaining := f.contents(), 0
			for name := range old {
				if got[name] == old[name] {
					remaining++
				} else if got[name] != optimized[name] {
					t.Errorf("%s is neither the old text nor the new", name)
				}
				delete(got, name)
			}
			if remaining == 0 || remaining == count {
				t.Errorf("%d of %d files remain: the signal did not come in the middle", remaining, count)
			}
			if sig != syscall.SIGKILL && len(got) > 0 {
				t.Errorf("%d temporary files were left", len(got))
			}
			// Running it again finishes the job, whatever the kill left behind.
			f.llopt("--in-place", "src").succeeds()
			f.holds(optimized.with(got))
		})
	}
}

func TestClosedReportDoesNotStopABatch(t *testing.T) {
	f := newFolder(t, numbered("src", before, 200))
	reader, writer, err := os.Pipe()
	f.must(err)
	f.must(reader.Close())
	cmd := f.command(binary, "--in-place", "--explain", "-j1", "src")
	cmd.Stdout = writer
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("llopt ended with %v, want status 1", err)
	}
	f.must(writer.Close())
	f.holds(numbered("src", after, 200))
}

// wrapLLC fills the folder bin with LLVM's tools, and an llc that runs a script before it compiles.
func (f folder) wrapLLC(script string) {
	f.t.Helper()
	llc := llvmtest.Tool(f.t, "llc-22")
	f.write(files{"bin/llc": "#!/bin/sh\ncase $* in *-version*) ;; *) " + script + " ;; esac\nexec '" + llc + "' \"$@\"\n"})
	f.must(os.Chmod(f.path("bin/llc"), 0o755))
	for _, name := range []string{"llvm-mc", "llvm-mca"} {
		f.link("bin/"+name, llvmtest.Tool(f.t, name+"-22"))
	}
}

func TestSignalStopsTheToolsOfCost(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGTERM} {
		t.Run(sig.String(), func(t *testing.T) {
			if signal.Ignored(sig) {
				t.Skip("the signal is ignored, as under nohup")
			}
			f := newFolder(t, files{"in.ll": before, "pids": ""})
			f.wrapLLC("echo $$ >>pids; exec sleep 60")
			cmd := f.command(binary, "cost", "--llvm-bin", "bin", "in.ll")
			f.must(cmd.Start())
			for f.stat("pids").Size() == 0 {
				f.must(cmd.Process.Signal(syscall.Signal(0)))
				time.Sleep(time.Millisecond)
			}
			f.must(cmd.Process.Signal(sig))
			if err := cmd.Wait(); err == nil {
				t.Error("llopt succeeded")
			}
			for pid := range strings.FieldsSeq(f.contents()["pids"]) {
				id, err := strconv.Atoi(pid)
				f.must(err)
				if err := syscall.Kill(id, 0); err == nil {
					t.Errorf("llc is still running as process %d", id)
				}
			}
		})
	}
}

func TestCostKeepsAnEditSavedMeanwhile(t *testing.T) {
	f := newFolder(t, files{"in.ll": before})
	f.wrapLLC("echo '; edited' >in.ll")
	f.llopt("cost", "--keep-wins", "in.ll", "-o", "in.bc").exits(2).complains("not bitcode")
	f.llopt("cost", "--llvm-bin", "bin", "--keep-wins", "in.ll", "-o", "in.ll").exits(1).complains("in.ll: it changed while llopt ran")
	if got := f.contents()["in.ll"]; got != "; edited\n" {
		t.Errorf("in.ll holds %q", got)
	}
}
