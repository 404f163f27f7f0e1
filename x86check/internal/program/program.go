// Package program links assembly that counts what it executes into a program, and runs it.
package program

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/llopt/llopt/x86check/internal/asm"
	"github.com/llopt/llopt/x86check/internal/tool"
)

// runtimeSource maps a file over the counters, so that they outlast a crash and follow a fork.
//
//go:embed runtime.c.txt
var runtimeSource string

// support defines what runtime.c.txt needs, and calls it before any other constructor.
// It takes the size of the counters, in whole pages, and the bytes of the file's path.
const support = `
	.globl __llopt_counters, __llopt_size, __llopt_path
	.hidden __llopt_counters, __llopt_size, __llopt_path
	.section .bss.llopt,"aw",@nobits
	.p2align 12
__llopt_counters:
	.zero %[1]d
	.section .rodata.llopt,"a",@progbits
	.p2align 3
__llopt_size:
	.quad %[1]d
__llopt_path:
	.byte %[2]s 0
	.section .init_array.00000,"aw",@init_array
	.p2align 3
	.quad __llopt_start
`

const pageSize = 1 << 12

// Setup says how programs are made and run.
type Setup struct {
	MC     tool.Program
	Triple string
	PIC    bool
	// Link is given to cc after the program's object, and Args to the program.
	Link, Args []string
	Timeout    time.Duration
}

// Run links a file that has a main with cc, runs it on some input, and reads the counts into the
// file's blocks. A program that fails or crashes is no error. It leaves no file behind.
func (s Setup) Run(ctx context.Context, file *asm.File, input io.Reader) (*Outcome, error) {
	dir, err := os.MkdirTemp("", "llopt-run-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // Nothing more can be done about it.
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, err
	}

	executable, counters := filepath.Join(dir, "program"), filepath.Join(dir, "counters")
	text, size := file.Counting("__llopt_counters")
	size = (size/pageSize + 1) * pageSize
	var path strings.Builder
	for _, c := range []byte(counters) {
		fmt.Fprintf(&path, "%d,", c)
	}
	object, err := asm.Object(ctx, s.MC, s.Triple, text+fmt.Sprintf(support, size, &path))
	if err != nil {
		return nil, err
	}
	if err := s.link(ctx, object, executable); err != nil {
		return nil, err
	}

	outcome, err := s.execute(ctx, executable, input)
	if err != nil {
		return nil, err
	}
	counts, err := os.ReadFile(counters)
	if err != nil || len(counts) != size {
		return nil, fmt.Errorf("the program did not start (%s)\n%s", outcome.Status, outcome.stderr.head)
	}
	file.ReadCounts(counts)
	return outcome, nil
}

func (s Setup) link(ctx context.Context, object []byte, executable string) error {
	objectPath, runtimePath := executable+".o", executable+"-runtime.c"
	if err := errors.Join(os.WriteFile(objectPath, object, 0o600), os.WriteFile(runtimePath, []byte(runtimeSource), 0o600)); err != nil {
		return err
	}
	args := []string{"-o", executable, objectPath, runtimePath}
	if !s.PIC {
		args = append(args, "-no-pie")
	}
	// If cc is killed, its own temporary files go with the program's.
	cc := tool.Program{Path: "cc", Timeout: s.Timeout, Env: []string{"TMPDIR=" + filepath.Dir(executable)}}
	_, err := cc.Run(ctx, "", slices.Concat(args, s.Link, []string{"-lm"})...)
	if exit, ok := errors.AsType[*tool.ExitError](err); ok {
		exit.Stderr = strings.ReplaceAll(exit.Stderr, filepath.Dir(executable)+string(filepath.Separator), "")
	}
	return err
}

func (s Setup) execute(ctx context.Context, executable string, input io.Reader) (*Outcome, error) {
	// Unlike the copy that os/exec would make, nothing waits for this one: input may never end.
	stdin, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close() //nolint:errcheck // It ends the copy.
	go func() {
		_, _ = io.Copy(feed, input) // The program need not read it all.
		_ = feed.Close()
	}()

	outcome := &Outcome{Status: "exit status 0", Succeeded: true}
	err = tool.Program{Path: executable, Timeout: s.Timeout}.Exec(ctx, s.Args, func(cmd *exec.Cmd) {
		cmd.Args[0] = "program" // Its folder differs from run to run, and it may print its name.
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &outcome.stdout, &outcome.stderr
	})
	if exit, ok := errors.AsType[*tool.ExitError](err); ok {
		outcome.Status, outcome.Succeeded = exit.Status, false
		return outcome, nil
	}
	return outcome, err
}
