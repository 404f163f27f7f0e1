//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")

// The guide's blocks that name a file are written to it, and those of a console are run.
func TestFrontEndGuide(t *testing.T) {
	llvmtest.SkipIfShort(t)
	llvmtest.Tool(t, "llc-22")
	llvmtest.Tool(t, "clang-22")
	llvmtest.Tool(t, "cc")
	f := newFolder(t, nil)
	guide, err := os.ReadFile("../../docs/front-ends.md")
	f.must(err)
	checkout, err := filepath.Abs("../..")
	f.must(err)
	f.write(files{"go.work": fmt.Sprintf("go 1.26.0\nuse %q\n", checkout)})
	commands := 0
	for _, block := range fencedBlock.FindAllStringSubmatch(string(guide), -1) {
		language, name, text := block[1], block[2], block[3]
		if language != "console" {
			f.write(files{name: text})
			continue
		}
		for _, step := range strings.Split("\n"+strings.TrimSuffix(text, "\n"), "\n$ ")[1:] {
			line, want, _ := strings.Cut(step, "\n")
			shell := exec.CommandContext(t.Context(), "sh", "-c", line)
			shell.Dir, shell.Env = f.dir, append(os.Environ(), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
			got, err := shell.CombinedOutput()
			if err != nil || strings.TrimSuffix(string(got), "\n") != want {
				t.Fatalf("%s: %v, and printed\n%s\nwant\n%s", line, err, got, want)
			}
			commands++
		}
	}
	if want := strings.Count(string(guide), "\n$ "); commands != want || want == 0 {
		t.Errorf("ran %d commands of %d", commands, want)
	}
}
