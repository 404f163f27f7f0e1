package x86check

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/x86check/internal/prepare"
	"github.com/llopt/llopt/x86check/internal/tool"
)

// explain names the module on which llc failed, and says what to try next.
func (s *session) explain(ctx context.Context, err error, name string, module *llirext.Module) error {
	_, exited := errors.AsType[*tool.ExitError](err)
	verb := "compile"
	var advice []string
	switch {
	case !exited, tool.Said(err, "module is broken", "cannot be verified", "Broken module"):
		// It was stopped, or the module is invalid for any release and CPU.
	case tool.Said(err, "<stdin>:") && !tool.Said(err, "PLEASE submit"):
		verb, advice = "read", s.releaseAdvice(ctx, module)
	case strings.Contains(module.Source(), "@llvm.coro.suspend"):
		advice = []string{"llc needs coroutines lowered: run opt -O0 on the file first"}
	default:
		advice = append(s.releaseAdvice(ctx, module), fmt.Sprintf("if the code needs target features that the CPU %q lacks, "+
			"name a CPU that has them, as with --mcpu=x86-64-v4", s.model.CPU))
	}
	if name == optimizedName {
		// A fault of the input would have been reported in place of this one.
		advice = append(advice, fmt.Sprintf("%s itself compiles, so this may be a fault of llopt", s.input.Name))
	}
	return errors.Join(fmt.Errorf("LLVM %s cannot %s %s: %w", s.llvm.Version, verb, name, restate(err, name)), lines(advice))
}

// lines returns an error with a line for each text, or nil if there is none.
func lines(texts []string) error {
	if len(texts) == 0 {
		return nil
	}
	return errors.New(strings.Join(texts, "\n"))
}

// releaseAdvice says which other releases to try on a module.
func (s *session) releaseAdvice(ctx context.Context, module *llirext.Module) []string {
	_, ident, _ := strings.Cut(module.Source(), "clang version ")
	var writer int
	_, _ = fmt.Sscanf(ident, "%d.", &writer) // It stays 0 for another front end.

	var advice, others []string
	for _, release := range tool.Installed(ctx, s.opts.Timeout) {
		if release.Major == s.llvm.Major {
			continue
		}
		if release.Major == writer {
			return []string{fmt.Sprintf("the file comes from clang %d, and that release is installed: try --llvm-bin %s", writer, release.Dir)}
		}
		others = append(others, fmt.Sprintf("--llvm-bin %s (LLVM %d)", release.Dir, release.Major))
	}
	if len(others) > 0 {
		advice = append(advice, "another release that is installed may do: try "+strings.Join(others, " or "))
	}
	switch {
	case writer != 0 && writer != s.llvm.Major:
		advice = append(advice, fmt.Sprintf("the file comes from clang %d: install LLVM %[1]d "+
			"(Debian, Ubuntu: apt install llvm-%[1]d) and name its bin folder with --llvm-bin", writer))
	case len(others) == 0:
		advice = append(advice, "if the file is valid, this release may be too old or too new for it: "+
			"install the LLVM that wrote it, and name its bin folder with --llvm-bin")
	}
	return advice
}

// restate words a tool's failure with the names that the user knows. Other errors pass through.
func restate(err error, input string) error {
	if exit, ok := errors.AsType[*tool.ExitError](err); ok {
		restated := *exit
		restated.Stderr = strings.ReplaceAll(prepare.Reveal(exit.Stderr), "<stdin>", input)
		return &restated
	}
	return err
}
