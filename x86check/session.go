package x86check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/llopt/llopt/llirext"
	"github.com/llopt/llopt/llirext/link"
	"github.com/llopt/llopt/passes"
	"github.com/llopt/llopt/x86check/internal/mca"
	"github.com/llopt/llopt/x86check/internal/prepare"
	"github.com/llopt/llopt/x86check/internal/program"
	"github.com/llopt/llopt/x86check/internal/tool"
)

// genericCPU is llc's default.
const genericCPU = "generic"

// firstProfileRelease is the first known to write block frequencies into its address map.
const firstProfileRelease = 19

// session is one input, and the one release, target and CPU that measure every version of it.
type session struct {
	opts     Options
	input    File
	module   *llirext.Module
	target   target
	llvm     *tool.LLVM
	model    *mca.Model
	tune     string
	progress progress
	stdin    *program.Input

	// modules is what the input was linked from, under [OptimizeProgram].
	modules []link.Input
	// cpuNote is set if the input's CPU could not be used.
	cpuNote string
	// before and against are measured once, however many versions are compared with them.
	before  *version
	against []*version // one or none
	// optimization is the result of llopt's latest run, if any.
	optimization *passes.Result
	// pipeline and wholeProgram say how that run was made.
	pipeline     string
	wholeProgram bool
}

func open(ctx context.Context, input File, opts Options) (s *session, err error) {
	opts.OptLevel, opts.Timeout = cmp.Or(opts.OptLevel, "2"), cmp.Or(opts.Timeout, DefaultTimeout)
	if opts.Workers < 1 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	opts.Metric, err = ParseMetric(string(cmp.Or(opts.Metric, Bytes)))
	if err != nil {
		return nil, err
	}
	if opts.Metric == Executed && opts.Run == nil {
		return nil, errors.New("the metric executed is counted in a run, so it needs Options.Run")
	}
	s = &session{opts: opts, input: input, progress: progress{report: opts.Progress, span: 100}}
	s.module, err = llirext.Parse(input.Name, input.Text)
	if err != nil {
		return nil, err
	}
	s.target, err = targetOf(input.Name, s.module, opts.Triple)
	if err != nil {
		return nil, err
	}
	if opts.Run != nil {
		s.stdin = program.NewInput(opts.Run.Stdin)
		if err := s.checkRunnable(); err != nil {
			return nil, err
		}
	}
	s.llvm, err = tool.Find(ctx, opts.LLVMBin, opts.Timeout)
	if err != nil {
		return nil, err
	}
	return s, s.chooseCPU(ctx)
}

// chooseCPU takes the user's CPU, or else the input's, so that the code is what plain llc makes.
func (s *session) chooseCPU(ctx context.Context) (err error) {
	cpu, tune := s.opts.CPU, ""
	if cpu == "" {
		cpu, tune = prepare.UsualCPU(s.module.Source())
		cpu = cmp.Or(cpu, genericCPU)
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
	s.model.Workers = s.opts.Workers
	s.tune = cmp.Or(tune, s.model.CPU)
	return nil
}

// readsProfiles reports whether llc can give block frequencies. Asked for them outside ELF, it crashes.
func (s *session) readsProfiles() bool {
	return s.llvm.Major >= firstProfileRelease && s.target.format() == "ELF"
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
		input := func(context.Context) (string, *llirext.Module, error) { return s.input.Name, s.module, nil }
		sources = []source{input, after}
		if len(s.opts.Against) > 0 {
			sources = append(sources, s.piped(s.opts.Against))
		}
	}
	built, err := s.buildAll(ctx, sources)
	if err != nil {
		return nil, err
	}
	if s.opts.Run != nil {
		if err := s.run(ctx, built); err != nil {
			return nil, err
		}
	}
	if err := s.simulate(ctx, built); err != nil {
		return nil, err
	}
	if s.before == nil {
		s.before, s.against, built = built[0], built[2:], built[1:2]
	}
	return s.report(slices.Concat([]*version{s.before}, built, s.against)), nil
}

// buildAll builds versions side by side. A failure stops only the later ones, and the first in
// their order is returned: a fault of the input is not laid to what was made from it.
func (s *session) buildAll(ctx context.Context, sources []source) ([]*version, error) {
	versions, errs := make([]*version, len(sources)), make([]error, len(sources))
	var group errgroup.Group
	group.SetLimit(s.opts.Workers)
	for i, source := range sources {
		later, stopLater := context.WithCancel(ctx)
		defer stopLater()
		own := ctx
		group.Go(func() error {
			versions[i], errs[i] = s.build(own, source, compileShare/float64(len(sources)))
			if errs[i] != nil {
				stopLater()
			}
			return nil
		})
		ctx = later
	}
	_ = group.Wait() // The errors are in errs, in order.
	return versions, cmp.Or(errs...)
}

// report compares the versions before, after and perhaps against.
func (s *session) report(versions []*version) *Report {
	r := &Report{
		LLVM: s.llvm.Version, Triple: string(s.target), CPU: s.model.CPU, LLCFlags: s.codeFlags(),
		Weighted: true, Frequencies: Estimated, Flat: s.opts.Flat, Metric: s.opts.Metric,
		Pipeline: s.pipeline, WholeProgram: s.wholeProgram,
	}
	if s.cpuNote != "" {
		r.Notes = append(r.Notes, s.cpuNote)
	}
	var weights [][]weighed
	if s.opts.Run != nil {
		r.Frequencies = Counted
		r.compareOutcomes(versions, s.opts.Run.IgnoreOutput)
		for _, v := range versions {
			weights = append(weights, v.weighRun())
		}
	} else {
		r.chooseFrequencies(versions, s.readsProfiles())
		weights = estimateAll(versions, r.Frequencies == Profiled)
	}
	r.fill(versions, weights, s.opts.Only != nil)

	if r.Flat {
		r.Notes = append(r.Notes, FlatMeaning)
	}
	if before, after := r.Total.Before.Unmodelled, r.Total.After.Unmodelled; before+after > 0 {
		r.notef("llvm-mca left out instructions that it cannot model on this CPU: %d before, %d after.", before, after)
	}
	if result := s.optimization; result != nil {
		r.Warnings = result.Warnings
		if result.Optnone > 0 {
			r.notef("Functions marked optnone were not optimized: %d of %d.", result.Optnone, result.Functions)
		}
	}
	return r
}

// chooseFrequencies takes the branch weights if every version has a profile and llc can read it.
func (r *Report) chooseFrequencies(versions []*version, readsProfiles bool) {
	profiled := 0
	for _, v := range versions {
		if v.facts.Profiled {
			profiled++
		}
	}
	switch {
	case profiled == 0:
	case profiled < len(versions):
		r.notef("Branch weights are ignored, since only one side has them.")
	case !readsProfiles:
		r.notef("Branch weights are ignored: they need LLVM %d or newer and an ELF target.", firstProfileRelease)
	default:
		r.Frequencies = Profiled
	}
}
