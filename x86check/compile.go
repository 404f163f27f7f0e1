package x86check

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/llopt/llopt/x86check/internal/asm"
	"github.com/llopt/llopt/x86check/internal/facts"
	"github.com/llopt/llopt/x86check/internal/prepare"
	"github.com/llopt/llopt/x86check/internal/tool"
)

// build makes a version, compiles it and sizes its functions. It advances the progress by share.
func (s *session) build(ctx context.Context, from source, share float64) (*version, error) {
	name, module, err := from(ctx)
	if err != nil {
		return nil, err
	}
	t, err := targetOf(name, module, s.opts.Triple)
	if err != nil {
		return nil, err
	}
	if !t.comparable(s.target) {
		return nil, fmt.Errorf("%s is for %s, but %s is for %s: both sides need one target, which --mtriple can give them",
			s.input.Name, s.target, name, t)
	}
	s.progress.advance(share * sourceShare)

	plain := module.Source()
	if s.opts.Run != nil {
		plain = prepare.DefineAlwaysInline(module)
	}
	plain = prepare.Module(plain, s.model.CPU, s.tune)
	named := prepare.NameBlocks(plain)
	var known *facts.Module
	var reading errgroup.Group
	reading.Go(func() (err error) {
		known, err = facts.Read(ctx, named)
		return err
	})
	text, err := s.llc(ctx, named)
	if tool.Said(err, "<stdin>") && named != plain {
		_, plainErr := s.llc(ctx, plain) // for a message that quotes the file as it is
		err = cmp.Or(plainErr, err)
	}
	readErr := reading.Wait()
	if err != nil {
		return nil, s.explain(ctx, err, name, module)
	}
	if readErr != nil {
		return nil, fmt.Errorf("cannot find the loops of %s: %w", name, readErr)
	}
	s.progress.advance(share * llcShare)

	file, err := asm.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read what %s made of %s: %w", s.llvm.LLC.Name(), name, err)
	}
	v := s.newVersion(name, module, file, known)
	if strings.TrimSpace(text) == "" || len(file.Funcs) == 0 && len(module.Funcs) > len(v.availableExternally) {
		return nil, fmt.Errorf("%s printed no code for %s; check that %s is LLVM's llc, or choose another with --llvm-bin",
			s.llvm.LLC.Name(), name, s.llvm.LLC.Path)
	}
	if err := file.Assemble(ctx, s.llvm.MC, string(s.target)); err != nil {
		return nil, fmt.Errorf("cannot assemble the code of %s: %w", name, restate(err, "assembly of "+name))
	}
	s.progress.advance(share * assemblerShare)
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

// llc returns the assembly of a prepared module.
func (s *session) llc(ctx context.Context, text string) (string, error) {
	// With a section each, a function's size does not depend on where its neighbours end.
	args := append(s.codeFlags(), "-mtriple="+string(s.target), "-mcpu="+s.model.CPU, "-function-sections")
	if s.opts.Run == nil && s.readsProfiles() && strings.Contains(text, `"branch_weights"`) {
		args = append(args, "-basic-block-address-map", "-pgo-analysis-map=bb-freq")
	}
	out, err := s.llvm.LLC.Run(ctx, text, args...)
	if tool.Said(err, "only supported in -opaque-pointers mode") { // LLVM 14, given a ptr
		out, err = s.llvm.LLC.Run(ctx, text, append(args, "-opaque-pointers")...)
	}
	return string(out), err
}
