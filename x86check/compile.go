package x86check

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/x86check/internal/asm"
	"github.com/llopt/llopt/x86check/internal/irtext"
	"github.com/llopt/llopt/x86check/internal/tool"
)

// version is one compiled form of the module, with the chosen functions only.
type version struct {
	name  string
	funcs []compiled // in the module's order
	code  map[string]*Code
}

// compiled is a function's assembly, and the figures that are being gathered for it.
type compiled struct {
	name string
	asm  *asm.Func
	code *Code
}

func (v *version) names() []string {
	names := make([]string, len(v.funcs))
	for i, fn := range v.funcs {
		names[i] = fn.name
	}
	return names
}

func (v *version) total() Figures {
	var sum Figures
	for _, fn := range v.funcs {
		sum.add(fn.code.Figures, 1)
	}
	return sum.rounded()
}

// build makes a version, compiles it and sizes its functions. That is share of the work.
func (s *session) build(ctx context.Context, from source, share float64) (*version, error) {
	name, module, err := from(ctx)
	if err != nil {
		return nil, err
	}
	if t, err := targetOf(name, module); err != nil {
		return nil, err
	} else if !t.comparable(s.target) {
		return nil, fmt.Errorf("%s is for %s, but %s is for %s: both sides need one target", s.input.Name, s.target, name, t)
	}
	s.meter.advance(share * 0.1)

	text, err := s.llc(ctx, name, module)
	if err != nil {
		return nil, err
	}
	s.meter.advance(share * 0.8)

	file, err := asm.Parse(text, s.weighted())
	if err != nil {
		return nil, fmt.Errorf("cannot read what %s made of %s: %w", s.llvm.LLC.Name(), name, err)
	}
	if err := file.Assemble(ctx, s.llvm.MC, string(s.target)); err != nil {
		return nil, restate(err, "assembly of "+name)
	}
	s.meter.advance(share * 0.1)

	ir := make(map[string]string, len(module.Funcs))
	for _, fn := range module.Funcs {
		ir[fn.Name] = module.Text(fn)
	}
	v := &version{name: name, code: map[string]*Code{}}
	for _, fn := range file.Funcs {
		if name := irtext.Name(fn.Symbol); s.chosen(name) {
			v.code[name] = &Code{
				Figures: Figures{Bytes: fn.CodeBytes + fn.TableBytes},
				IR:      ir[name], Assembly: irtext.Reveal(strings.Join(fn.Listing, "\n")),
			}
			v.funcs = append(v.funcs, compiled{name, fn, v.code[name]})
		}
	}
	return v, nil
}

// codeFlags returns the flags of llc that the user's options choose.
func (s *session) codeFlags() []string {
	flags := []string{"-O" + s.opts.OptLevel}
	if s.opts.PIC {
		flags = append(flags, "-relocation-model=pic")
	}
	if s.opts.AsWritten {
		flags = append(flags, "-disable-machine-cse", "-disable-machine-sink", "-enable-tail-merge=0", "-disable-cgp")
	}
	return flags
}

// llc returns the assembly of a module.
func (s *session) llc(ctx context.Context, name string, module *llirext.Module) (string, error) {
	// With a section each, a function's size does not depend on where its neighbours end.
	args := append(s.codeFlags(), "-mtriple="+string(s.target), "-mcpu="+s.model.CPU, "-function-sections")
	if s.weighted() {
		args = append(args, "-basic-block-address-map", "-pgo-analysis-map=bb-freq")
	}
	text := irtext.Prepare(module.Source(), s.model.CPU, s.tune)
	out, err := s.llvm.LLC.Run(ctx, text, args...)
	if tool.Said(err, "only supported in -opaque-pointers mode") { // LLVM 14, given a ptr
		out, err = s.llvm.LLC.Run(ctx, text, append(args, "-opaque-pointers")...)
	}
	if tool.Said(err, "<stdin>:") && !tool.Said(err, "module is broken") && !tool.Said(err, "cannot be verified") {
		return "", fmt.Errorf("LLVM %s cannot read %s: %w\n%s", s.llvm.Version, name, restate(err, name), s.releaseAdvice())
	}
	return string(out.Stdout), restate(err, name)
}

// releaseAdvice says which release to try on a file that llc cannot parse.
func (s *session) releaseAdvice() string {
	_, ident, _ := strings.Cut(s.module.Source(), "clang version ")
	var writer int
	if _, err := fmt.Sscanf(ident, "%d.", &writer); err != nil || writer == s.llvm.Major {
		return "if the file is valid, this release may be too old for it: install the LLVM that wrote it, " +
			"and name its bin folder with --llvm-bin"
	}
	age := "old"
	if writer < s.llvm.Major {
		age = "new"
	}
	return fmt.Sprintf("this release may be too %s: the file comes from clang %d, so install LLVM %[2]d "+
		"(Debian, Ubuntu: apt install llvm-%[2]d) and name its bin folder with --llvm-bin", age, writer)
}

// restate words a tool's failure with the names that the user knows. Other errors pass through.
func restate(err error, input string) error {
	if exit, ok := errors.AsType[*tool.ExitError](err); ok {
		restated := *exit // The sides that it cancels get the same error.
		restated.Stderr = strings.ReplaceAll(irtext.Reveal(exit.Stderr), "<stdin>", input)
		return &restated
	}
	return err
}
