package x86check

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/llopt/llopt/x86check/internal/program"
	"github.com/llopt/llopt/x86check/internal/tool"
)

// Run says how to run a module that has a main, so that its blocks are counted and not guessed.
// The versions run one after another, in the current folder and environment.
type Run struct {
	Args []string
	// Stdin is read once, as far as a version asks, and each version gets the same bytes. A read
	// that blocks may outlast the comparison. Nil stands for no input.
	Stdin io.Reader
	// Link is given to the system's cc after the module's code, such as "-lstdc++". It always gets -lm.
	Link []string
	// IgnoreOutput lets the versions print different things, as a program that prints a time does.
	// They must still end alike.
	IgnoreOutput bool
}

// checkRunnable refuses a target whose programs cannot run here.
func (s *session) checkRunnable() error {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return fmt.Errorf("--run works on x86-64 Linux only, not on %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	if s.target.bits() != 64 || s.target.format() != "ELF" {
		return fmt.Errorf("--run needs a module for x86-64 Linux, but %s is measured as %s", s.input.Name, s.target)
	}
	return nil
}

// run runs each version, and counts its blocks.
func (s *session) run(ctx context.Context, versions []*version) error {
	setup := program.Setup{
		MC: s.llvm.MC, Triple: string(s.target), PIC: s.opts.PIC,
		Link: s.opts.Run.Link, Args: s.opts.Run.Args, Timeout: s.opts.Timeout,
	}
	for _, v := range versions {
		if v.byName["main"] == nil && len(setup.Link) == 0 {
			return fmt.Errorf("%s has no main, so there is nothing to run; --link can name an object that has one%s", v.name, s.programAdvice())
		}
	}
	for _, v := range versions {
		var err error
		v.outcome, err = setup.Run(ctx, v.file, s.stdin.Reader())
		if err != nil {
			return fmt.Errorf("cannot run %s: %w%s", v.name, restate(err, v.name), s.linkAdvice(err))
		}
	}
	return nil
}

// programAdvice returns a line for the user who may have given only a part of a program.
func (s *session) programAdvice() string {
	if s.modules != nil {
		return ""
	}
	return "\n--whole-program takes several files or a folder as one program"
}

// linkAdvice returns a line that says what to try after a failure of the linker, if err is one.
func (s *session) linkAdvice(err error) string {
	switch {
	case tool.Said(err, "reference to `main'", "symbol: main"):
		return "\n--run needs a module with a main, or --link with the object that has it" + s.programAdvice()
	case tool.Said(err, "rust_eh_personality", "core::", "_ZN4core", "_RNv"):
		return "\nRust needs its library: --link \"$(echo \"$(rustc --print target-libdir)\"/libstd-*.so)\", " +
			"on a module from rustc -Cprefer-dynamic"
	case tool.Said(err, "__gxx_personality", "__cxa_", "std::", "operator new", "operator delete"):
		return "\nC++ needs its library: --link -lstdc++"
	case tool.Said(err, "undefined"):
		return "\nname the libraries or objects that define these with --link" + s.programAdvice()
	case tool.Said(err, "-fPIE", "-fPIC"):
		return "\n--pic compiles position-independent code"
	}
	return ""
}

// compareOutcomes records how the versions behaved in their runs.
func (r *Report) compareOutcomes(versions []*version, ignoreOutput bool) {
	r.Difference, r.endsDiffer = difference(versions, ignoreOutput), difference(versions, true) != ""
	if r.Difference != "" {
		return
	}
	if difference(versions, false) != "" {
		r.notef("The sides printed different output, which was ignored.")
	}
	if outcome := versions[0].outcome; !outcome.Succeeded {
		r.notef("Each side ended with %s.", outcome.Status)
	}
}

// difference says how the other versions behaved unlike the first, or is empty.
func difference(versions []*version, ignoreOutput bool) string {
	var found []string
	for _, v := range versions[1:] {
		if text := versions[0].outcome.Difference(v.outcome, ignoreOutput); text != "" {
			found = append(found, fmt.Sprintf("%s and %s behave differently: %s", versions[0].name, v.name, text))
		}
	}
	return strings.Join(found, ". ")
}
