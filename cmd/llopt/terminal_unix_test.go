//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/llopt/llopt/internal/llvmtest"
)

// terminal is a program running on a pseudo-terminal.
type terminal struct {
	folder
	cmd    *exec.Cmd
	tty    *os.File
	unread []byte
}

func (f folder) onTerminal(cmd *exec.Cmd) *terminal {
	f.t.Helper()
	cmd.Env = append(cmd.Env, "TERM=xterm")
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	f.must(err)
	f.t.Cleanup(func() {
		_ = tty.Close()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return &terminal{folder: f, cmd: cmd, tty: tty}
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	_, err := term.tty.WriteString(keys)
	term.must(err)
}

// until returns what is shown up to the next appearance of text.
func (term *terminal) until(text string) string {
	term.t.Helper()
	for {
		if shown, rest, ok := bytes.Cut(term.unread, []byte(text)); ok {
			term.unread = rest
			return string(shown)
		}
		chunk := make([]byte, 4096)
		n, err := term.tty.Read(chunk)
		if err != nil {
			term.t.Fatalf("no %q in %q: %v", text, term.unread, err)
		}
		term.unread = append(term.unread, chunk[:n]...)
	}
}

func TestProgressAndSummaryOnATerminal(t *testing.T) {
	f := newFolder(t, files{"a.ll": before, "bad.ll": broken, "done.ll": after})
	f.sh("mkfifo slow.ll").succeeds()
	term := f.onTerminal(f.command(binary, "--out-dir", "out", "a.ll", "bad.ll", "done.ll", "slow.ll"))
	term.until("bad.ll:2:")
	term.until("3/4")
	f.write(files{"slow.ll": before})
	term.until("4 files in ")
	term.until(": 2 changed, 1 unchanged, 1 failed")
}

func TestCostFitsTheTerminal(t *testing.T) {
	llvmtest.Tool(t, "llc-22")
	f := newFolder(t, files{"in.ll": "define void @f() {\n  ret void\n}\n"})
	cmd := f.command("sh", "-c", `unset COLUMNS; stty cols 50; "$0" cost in.ll 2>log`, binary)
	for line := range strings.SplitSeq(f.onTerminal(cmd).until("same."), "\r\n") {
		if len(line) > 50 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestReportsSurviveTheBar(t *testing.T) {
	f := newFolder(t, numbered("src", before, 50))
	shown := f.onTerminal(f.command(binary, "--check", "src")).until("50 would change")
	for name := range numbered("src", before, 50) {
		contains(t, shown, name)
	}
}

func TestNoArgumentsOnATerminal(t *testing.T) {
	f := newFolder(t, nil)
	f.onTerminal(f.command(binary)).until("llopt --help")
}

// typed has command lines with a Tab to come, and the last word that each then has.
var typed = map[string]string{
	"llopt --in-p":                   "--in-place",
	"llopt -disa":                    "-disable-output",
	"llopt -passes=gvn,mem2":         "-passes=gvn,mem2reg",
	"llopt --passes gvn-h":           "gvn-hoist",
	"llopt -passes=print\\<dom":      "-passes=print<domtree>",
	"llopt -passes=gvn\\<no-c":       "-passes=gvn<no-coerce>",
	"llopt --completion z":           "zsh",
	"llopt cos":                      "cost",
	"llopt cost --llc":               "--llc-level",
	"llopt cost --metric ex":         "executed",
	"llopt -o out.ll inp":            "input.ll",
	"llopt --files-from=inp":         "--files-from=input.ll",
	"llopt input.ll --function f -S": "-S",
}

func TestCompletionInBashAndZsh(t *testing.T) {
	for shell, setup := range map[string]struct {
		args []string
		init string
	}{
		"bash": {[]string{"--norc", "-i"}, "set -o emacs"},
		"zsh":  {[]string{"-f", "-i"}, "bindkey -e; autoload compinit; compinit -u -D"},
	} {
		t.Run(shell, func(t *testing.T) {
			f := newFolder(t, files{"input.ll": ""})
			term := f.onTerminal(f.command(llvmtest.Tool(t, shell), setup.args...))
			term.press(setup.init + `; eval "$(llopt --completion ` + shell + `)"; PS1=rea''dy; last() { printf '%s%s<%s>>\n' wo rd "${@: -1}"; }` + "\n")
			for line, want := range typed {
				term.until("ready")
				term.press(line + "\t\x01last \n") // Ctrl-A goes to the start of the line.
				term.until("word<")
				if got := term.until(">>\r\n"); got != want {
					t.Errorf("%s: completed to %q, want %q", line, got, want)
				}
			}
		})
	}
}

func TestCompletionInFish(t *testing.T) {
	f := newFolder(t, files{"input.ll": ""})
	for line, want := range typed {
		offered := f.run(f.command(llvmtest.Tool(t, "fish"), "--no-config", "-c", "llopt --completion fish | source; complete -C $argv[1]", line)).exits(0).stdout
		if got, _, _ := strings.Cut(strings.TrimSpace(offered), "\t"); got != want {
			t.Errorf("%s: offered %q, want %q", line, offered, want)
		}
	}
}
