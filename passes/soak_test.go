package passes_test

// The soak tests look for miscompiles in generated input. As they stand they are a short
// seeded run. Flags make them long, and turn on the ones that need more than LLVM:
//
//	go test ./passes -timeout 0 -run SoakPrograms -soak.programs 20000 -soak.seed 1000
//	go test ./passes -timeout 0 -run SoakKernels  -soak.kernels 20000
//	go test ./passes -timeout 0 -run SoakCsmith   -soak.csmith 2000 -soak.cache DIR
//	go test ./passes -timeout 0 -run SoakStress   -soak.stress 1000
//	go test ./passes -timeout 0 -run SoakAlive    -soak.functions 3000 -soak.alive alive-tv
//
// Go's own -failfast stops at the first fault, and -parallel limits the cores used.

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes"
)

var (
	soakSeed     = flag.Uint64("soak.seed", 1, "the first seed of every generator")
	soakOnly     = flag.String("soak.passes", "", "the pipelines to try, separated by spaces, in place of each test's own; "+soakEach+" is every pass alone, and "+soakRandom+" a random order")
	soakFailures = flag.String("soak.failures", "", "the folder for failing inputs (default: the system's temporary folder)")
)

// soakHang is how long a step may take before it is taken to be stuck.
const soakHang = 2 * time.Minute

// In a list of pipelines, two words stand for several.
const (
	soakEach   = "each"   // every pass alone
	soakRandom = "random" // passes in an order that the seed picks
)

var (
	// soakWhole is the pipelines that the manual recommends.
	soakWhole = []string{"default", "mem2reg,default", "default<O2>", "default<Os>"}
	soakAll   = slices.Concat(soakWhole, []string{soakEach, soakRandom, soakRandom})
)

// transformations lists every pass that changes code.
func transformations() (names []string) {
	for _, pass := range passes.Catalog() {
		isOther := pass.IsAlias || pass.Name == "verify" || pass.Name == "newgvn" || strings.HasPrefix(pass.Name, "print<") || strings.HasPrefix(pass.Name, "default")
		if !isOther {
			names = append(names, pass.Name)
		}
	}
	return names
}

// soakPipelines returns the pipelines that a test should try on a seed.
func soakPipelines(seed uint64, usual ...string) (pipelines []string) {
	if *soakOnly != "" {
		usual = strings.Fields(*soakOnly)
	}
	transforms := append([]string{"gvn-hoist<always-split>"}, transformations()...)
	dice := rand.New(rand.NewPCG(seed, 0))
	for _, pipeline := range usual {
		switch pipeline {
		case soakEach:
			pipelines = append(pipelines, transforms...)
		case soakRandom:
			order := make([]string, 4+dice.IntN(20))
			for i := range order {
				order[i] = transforms[dice.IntN(len(transforms))]
			}
			pipelines = append(pipelines, strings.Join(order, ","))
		default:
			pipelines = append(pipelines, pipeline)
		}
	}
	return pipelines
}

// soakOptimize runs a pipeline with every internal check on. The input is valid, so a
// warning is a fault too.
func soakOptimize(ctx context.Context, pipeline, module string, workers int) (string, error) {
	parsed, err := passes.ParsePipeline(pipeline)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, soakHang)
	defer cancel()
	result, err := passes.Optimize(ctx, []byte(module), passes.Options{
		Name: "in.ll", Pipeline: parsed, Pool: passes.NewPool(workers), VerifyEach: true,
		Export: isNamedByRuntime,
	})
	if err != nil {
		return "", err
	}
	if len(result.Warnings) > 0 {
		return "", fmt.Errorf("warning on valid input: %+v", result.Warnings[0])
	}
	return string(result.Text()), nil
}

// isNamedByRuntime chooses what the pass internalize must leave visible: all but the programs, of which one stands for a module's entry.
func isNamedByRuntime(name string) bool {
	seed, isProgram := strings.CutPrefix(name, "f")
	return !isProgram || strings.Trim(seed, "0123456789") != "" || strings.HasSuffix(seed, "1")
}

// soakFault is something that went wrong, with the files that show it.
type soakFault struct {
	err   error
	files map[string]string
}

// soakFaultIn blames the step from one module to another, if err is not nil.
func soakFaultIn(in, out string, err error) *soakFault {
	if err == nil {
		return nil
	}
	return &soakFault{err, map[string]string{"in.ll": in, "out.ll": out}}
}

// report fails the test, and keeps the fault's files in a folder that outlives it.
func (f *soakFault) report(t *testing.T, what string) {
	t.Helper()
	t.Errorf("%s: %.2000s", what, f.err)
	if *soakFailures != "" {
		if err := os.MkdirAll(*soakFailures, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp(*soakFailures, "llopt-soak-")
	if err != nil {
		t.Fatal(err)
	}
	f.files["fault.txt"] = fmt.Sprintf("%s: %v\n", what, f.err)
	for name, text := range f.files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("the input is kept as %s", filepath.Join(dir, "in.ll"))
}

// soakBatches shares count seeds out among parallel subtests, size seeds to each.
func soakBatches(t *testing.T, count, size int, test func(t *testing.T, first uint64, count int)) {
	llvmtest.SkipIfShort(t)
	for done := 0; done < count; done += size {
		first := *soakSeed + uint64(done)
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			test(t, first, min(size, count-done))
		})
	}
}

// soakPin tries a range of seeds as one module. If that fails, it halves the range until
// one seed is left, and reports the smallest failure that it saw.
func soakPin(t *testing.T, what string, first uint64, count int, try func(first uint64, count int) *soakFault) {
	t.Helper()
	fault := try(first, count)
	if fault == nil {
		return
	}
	for count > 1 {
		half := count / 2
		if f := try(first, half); f != nil {
			fault, count = f, half
		} else if f := try(first+uint64(half), count-half); f != nil {
			fault, first, count = f, first+uint64(half), count-half
		} else {
			fault.report(t, fmt.Sprintf("%s, the %d seeds from %d together", what, count, first))
			return
		}
	}
	fault.report(t, fmt.Sprintf("%s, seed %d", what, first))
}
