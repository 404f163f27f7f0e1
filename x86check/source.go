package x86check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check/internal/tool"
)

// optimizedName is what a report calls llopt's version.
const optimizedName = "llopt's output"

// source makes a version of the module. Sources run beside the compilation of the input.
type source func(context.Context) (name string, module *llirext.Module, err error)

// given is the source of a version that exists already.
func given(file File) source {
	return func(context.Context) (string, *llirext.Module, error) {
		module, err := llirext.Parse(file.Name, file.Text)
		return file.Name, module, err
	}
}

// optimized is the source of llopt's version, with only some functions optimized unless only is nil.
func (s *session) optimized(how passes.Options, only func(function string) bool) source {
	how.Name, how.Only = s.input.Name, only
	s.pipeline, s.wholeProgram = cmp.Or(s.opts.PipelineName, "custom"), how.WholeProgram
	if how.Pipeline == nil {
		s.pipeline = "default"
	}
	if how.Pool == nil {
		how.Pool = passes.NewPool(s.opts.Workers)
	}
	return func(ctx context.Context) (_ string, _ *llirext.Module, err error) {
		if s.modules != nil { // Linked anew, so that its messages name the files that the user has.
			s.optimization, err = passes.OptimizeProgram(ctx, s.modules, how)
		} else {
			s.optimization, err = passes.Optimize(ctx, s.input.Text, how)
		}
		if err != nil {
			return "", nil, err
		}
		return given(File{optimizedName, s.optimization.Text()})(ctx)
	}
}

// piped is the source of the version that another optimizer prints.
func (s *session) piped(command []string) source {
	args := command[1:]
	if !slices.Contains(args, "-S") { // Before LLVM 15, opt refuses a repeated flag.
		args = append(slices.Clip(args), "-S")
	}
	return func(ctx context.Context) (string, *llirext.Module, error) {
		out, err := tool.Program{Path: command[0], Timeout: s.opts.Timeout}.Run(ctx, s.module.Source(), args...)
		if err != nil {
			return "", nil, restate(err, s.input.Name)
		}
		name := strings.Join(command, " ")
		if len(out) == 0 {
			return "", nil, fmt.Errorf("%s printed nothing; it must write the module to its standard output", name)
		}
		return given(File{name, out})(ctx)
	}
}
