package passes_test

import (
	"errors"
	"flag"
	"fmt"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes/internal/irgen"
)

var (
	soakPrograms = flag.Int("soak.programs", 200, "how many generated programs to run")
	soakExploit  = flag.Bool("soak.exploit", false, "put each output through opt -O2 before it runs, which exposes false flags and metadata")
)

// soakBatch is how many programs share a module, and so the cost of starting LLVM.
const soakBatch = 100

func TestSoakPrograms(t *testing.T) {
	machine, after := irgen.NewMachine(t), irgen.Verify
	if *soakExploit {
		after = irgen.Exploit
	}
	soakBatches(t, *soakPrograms, soakBatch, func(t *testing.T, first uint64, count int) {
		type batch struct {
			module string
			oracle *irgen.Oracle
		}
		opts := irgen.Options{NoLayout: first/soakBatch%4 == 1}
		load := func(first uint64, count int) batch {
			module := irgen.Programs(first, count, opts)
			oracle, err := machine.Learn(t.Context(), module)
			if err != nil {
				t.Fatalf("the %d programs from seed %d fail before they are optimized: %v", count, first, err)
			}
			return batch{module, oracle}
		}
		whole := load(first, count)
		for _, pipeline := range soakPipelines(first, soakAll...) {
			soakPin(t, pipeline, first, count, func(from uint64, n int) *soakFault {
				b := whole
				if n < count {
					b = load(from, n)
				}
				out, err := soakOptimize(t.Context(), pipeline, b.module, 1)
				if err == nil {
					err = b.oracle.Check(t.Context(), out, after)
				}
				fault := soakFaultIn(b.module, out, err)
				if fault != nil {
					fault.err = fmt.Errorf("%w\nto run it: lli-22 -O0 -jit-kind=mcjit -extra-module=in.ll runtime.ll", err)
					fault.files["runtime.ll"] = irgen.Runtime
				}
				return fault
			})
		}
	})
}

// soakGenerator is irgen.Programs or irgen.Functions.
type soakGenerator func(first uint64, count int, opts irgen.Options) string

// soakProperty checks something of every pipeline, on programs and on stand-alone functions.
func soakProperty(t *testing.T, check func(t *testing.T, pipeline string, generate func(irgen.Options) string) *soakFault) {
	soakBatches(t, *soakPrograms, soakBatch, func(t *testing.T, first uint64, count int) {
		for kind, generate := range map[string]soakGenerator{"programs": irgen.Programs, "functions": irgen.Functions} {
			for _, pipeline := range soakPipelines(first, append([]string{"gvn-hoist<always-split>"}, soakWhole...)...) {
				soakPin(t, pipeline+" on "+kind, first, count, func(first uint64, count int) *soakFault {
					return check(t, pipeline, func(opts irgen.Options) string { return generate(first, count, opts) })
				})
			}
		}
	})
}

// One worker reuses its scratch memory for every function, and many race for them.
func TestSoakAnyPoolSize(t *testing.T) {
	soakProperty(t, func(t *testing.T, pipeline string, generate func(irgen.Options) string) *soakFault {
		in := generate(irgen.Options{})
		want, err := soakOptimize(t.Context(), pipeline, in, 1)
		if err != nil {
			return soakFaultIn(in, want, err)
		}
		for _, workers := range []int{2, 16} {
			got, err := soakOptimize(t.Context(), pipeline, in, workers)
			if err == nil && got != want {
				err = fmt.Errorf("%d workers write other text than one does", workers)
			}
			if fault := soakFaultIn(in, got, err); fault != nil {
				fault.files["one-worker.ll"] = want
				return fault
			}
		}
		return nil
	})
}

func TestSoakDebugInfoChangesNothing(t *testing.T) {
	soakProperty(t, func(t *testing.T, pipeline string, generate func(irgen.Options) string) *soakFault {
		plain, in := generate(irgen.Options{}), generate(irgen.Options{Debug: true})
		want, err := soakOptimize(t.Context(), pipeline, plain, 1)
		if err != nil {
			return soakFaultIn(plain, want, err)
		}
		got, err := soakOptimize(t.Context(), pipeline, in, 1)
		if err == nil {
			err = soakSameCode(t, want, got)
		}
		fault := soakFaultIn(in, got, err)
		if fault != nil {
			fault.files["no-debug-info.ll"] = want
		}
		return fault
	})
}

// soakSameCode checks that two modules are valid, and differ only in their debug info.
func soakSameCode(t *testing.T, plain, described string) error {
	opt := llvmtest.Tool(t, "opt-22")
	// Left to itself, opt would drop invalid debug info and succeed.
	if _, err := llvmtest.Exec(t.Context(), opt, described, "-disable-upgrade-debug-info", "-passes=verify", "-disable-output"); err != nil {
		return err
	}
	var stripped [2]string
	for i, module := range []string{plain, described} {
		var err error
		stripped[i], err = llvmtest.Exec(t.Context(), opt, module, "-S", "-strip-debug", "-strip-named-metadata")
		if err != nil {
			return err
		}
	}
	if stripped[0] != stripped[1] {
		return errors.New("debug info changes the code:\n" + udiff.Unified("without", "with", stripped[0], stripped[1]))
	}
	return nil
}
