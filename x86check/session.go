package x86check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check/internal/irtext"
	"github.com/llopt/llopt/x86check/internal/mca"
	"github.com/llopt/llopt/x86check/internal/tool"
)

// genericCPU is llc's default.
const genericCPU = "generic"

// firstWeightedRelease is the first known to write block frequencies into its address map.
const firstWeightedRelease = 19

// session is one input, and the one release, target and CPU that measure every version of it.
type session struct {
	opts   Options
	input  File
	module *llirext.Module
	target target
	llvm   *tool.LLVM
	model  *mca.Model
	tune   string
	meter  meter

	// cpuNote is set if the input's CPU could not be used.
	cpuNote string
	// before and against are measured once, however many versions are compared with them.
	before, against *version
	// optimization is the result of llopt's latest run, if any.
	optimization *passes.Result
}

func open(ctx context.Context, input File, opts Options) (s *session, err error) {
	opts.OptLevel, opts.Timeout = cmp.Or(opts.OptLevel, "2"), cmp.Or(opts.Timeout, DefaultTimeout)
	if opts.Metric, err = ParseMetric(string(cmp.Or(opts.Metric, Bytes))); err != nil {
		return nil, err
	}
	s = &session{opts: opts, input: input, meter: meter{report: opts.Progress, span: 100}}
	if s.module, err = llirext.Parse(input.Name, input.Text); err != nil {
		return nil, err
	}
	if s.target, err = targetOf(input.Name, s.module); err != nil {
		return nil, err
	}
	if s.llvm, err = tool.Find(ctx, opts.LLVMBin, opts.Timeout); err != nil {
		return nil, err
	}
	return s, s.chooseCPU(ctx)
}

// chooseCPU takes the user's CPU, or else the input's, so that the code is what plain llc makes.
func (s *session) chooseCPU(ctx context.Context) (err error) {
	cpu, tune := s.opts.CPU, ""
	if cpu == "" {
		cpu = cmp.Or(irtext.Usual(s.module.Source(), irtext.TargetCPU), genericCPU)
		tune = irtext.Usual(s.module.Source(), irtext.TuneCPU)
	}
	s.model, err = mca.Open(ctx, s.llvm, string(s.target), cpu)
	if errors.Is(err, mca.ErrNoModel) && s.opts.CPU == "" {
		s.cpuNote = fmt.Sprintf("This release has no model of the input's CPU, %q, so %s is used.", cpu, genericCPU)
		tune = ""
		s.model, err = mca.Open(ctx, s.llvm, string(s.target), genericCPU)
	}
	if err != nil {
		return err
	}
	s.tune = cmp.Or(tune, s.model.CPU)
	return nil
}

// weighted reports whether llc can give block frequencies. Asked for them outside ELF, it crashes.
func (s *session) weighted() bool {
	return s.llvm.Major >= firstWeightedRelease && s.target.format() == "ELF"
}

// chosen reports whether the user wants a function measured.
func (s *session) chosen(function string) bool {
	return s.opts.Only == nil || s.opts.Only(function)
}

// compare measures the version that source makes against the input. All versions are made and
// compiled at once, and then simulated together, since most of their blocks are the same.
func (s *session) compare(ctx context.Context, after source) (*Report, error) {
	sources := []source{after}
	if s.before == nil {
		sources = append(sources, func(context.Context) (string, *llirext.Module, error) { return s.input.Name, s.module, nil })
		if len(s.opts.Against) > 0 {
			sources = append(sources, s.piped(s.opts.Against))
		}
	}
	versions := make([]*version, len(sources))
	group, groupCtx := errgroup.WithContext(ctx)
	for i, source := range sources {
		group.Go(func() (err error) {
			versions[i], err = s.build(groupCtx, source, compileShare/float64(len(sources)))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := s.simulate(ctx, versions); err != nil {
		return nil, err
	}
	if len(versions) > 1 {
		s.before = versions[1]
	}
	if len(versions) > 2 {
		s.against = versions[2]
	}
	return s.report(versions[0]), nil
}

func (s *session) report(after *version) *Report {
	r := &Report{
		LLVM: s.llvm.Version, Triple: string(s.target), CPU: s.model.CPU, LLCFlags: s.codeFlags(),
		Weighted: s.weighted(), Flat: s.opts.Flat, Metric: s.opts.Metric,
	}
	r.fill(s.before, after, s.against)

	note := func(applies bool, text string) {
		if applies {
			r.Notes = append(r.Notes, text)
		}
	}
	note(s.cpuNote != "", s.cpuNote)
	note(!r.Weighted, fmt.Sprintf("Unweighted: every block counts once, however often it runs. "+
		"Block frequencies need LLVM %d or newer and an ELF target.", firstWeightedRelease))
	note(r.Flat, FlatMeaning)
	note(r.Total.Before.Unmodelled+r.Total.After.Unmodelled > 0,
		fmt.Sprintf("llvm-mca left out instructions that it cannot model on this CPU: %d before, %d after.",
			r.Total.Before.Unmodelled, r.Total.After.Unmodelled))
	if result := s.optimization; result != nil {
		r.Warnings = result.Warnings
		note(result.Optnone > 0, fmt.Sprintf("Functions marked optnone were not optimized: %d of %d.", result.Optnone, result.Functions))
	}
	return r
}
