package passes_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes/internal/irgen"
)

var (
	soakKernels = flag.Int("soak.kernels", 300, "how many generated kernels to vectorize and run")
	soakCPUs    = flag.String("soak.cpus", "x86-64 x86-64-v3", "the levels of x86-64 to vectorize kernels for, separated by spaces; those that the host lacks are left out")
)

// soakVectorizers gives the vectorizers the kernels as they were written, which the rest of -O2 would tidy.
const soakVectorizers = "sroa,loop-vectorize,slp-vectorizer"

func TestSoakKernels(t *testing.T) {
	lli, cpus := llvmtest.Tool(t, "lli-22"), hostLevels(t, strings.Fields(*soakCPUs))
	soakBatches(t, *soakKernels, soakBatch, func(t *testing.T, first uint64, count int) {
		// With AVX, LLVM 22's fast selector folds a float's load into a blend, which reads 16 bytes.
		run := func(module string) (string, error) { return llvmtest.JIT(t.Context(), lli, module, "-fast-isel=false") }
		want, err := run(irgen.Kernels(first, count, "x86-64"))
		if err != nil {
			t.Fatalf("the %d kernels from seed %d fail before they are optimized: %v", count, first, err)
		}
		lines := slices.Collect(strings.Lines(want))
		for _, cpu := range cpus {
			for _, pipeline := range soakPipelines(first, soakVectorizers, "default<O2>") {
				soakPin(t, pipeline+" for "+cpu, first, count, func(from uint64, n int) *soakFault {
					in := irgen.Kernels(from, n, cpu)
					out, err := soakOptimize(t.Context(), pipeline, in, 1)
					if err != nil {
						return soakFaultIn(in, out, err)
					}
					if n == soakBatch && *soakOnly == "" {
						checkVectorized(t, pipeline+" for "+cpu, out)
					}
					got, err := run(out)
					if want := strings.Join(lines[from-first:][:n], ""); err == nil && got != want {
						err = fmt.Errorf("prints %q, not %q", got, want)
					}
					return soakFaultIn(in, out, err)
				})
			}
		}
	})
}

// hostLevels returns those of some levels of x86-64 that the host can run.
func hostLevels(t *testing.T, levels []string) []string {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("generated kernels are for x86-64 Linux")
	}
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		t.Fatal(err)
	}
	needs := map[string]string{"x86-64": "sse2", "x86-64-v2": "sse4_2", "x86-64-v3": "avx2", "x86-64-v4": "avx512vl"}
	return slices.DeleteFunc(levels, func(level string) bool {
		if needs[level] == "" {
			t.Fatalf("%s is no level of x86-64", level)
		}
		return !slices.Contains(strings.Fields(string(info)), needs[level])
	})
}

var (
	kernelDefinition = regexp.MustCompile(`(?ms)^define [^@]*@(loop|nest|straight)\d+\(.*?^}`)
	anyVector        = regexp.MustCompile(`<\d+ x `)
)

// checkVectorized fails the test if so few kernels have vectors that running them would show little.
func checkVectorized(t *testing.T, what, module string) {
	t.Helper()
	const leastPercent = 25
	all, vectorized := map[string]int{}, map[string]int{}
	kernels, total := kernelDefinition.FindAllStringSubmatch(module, -1), 0
	for _, match := range kernels {
		if all[match[1]]++; anyVector.MatchString(match[0]) {
			vectorized[match[1]]++
			total++
		}
	}
	t.Logf("%s: vectorized %v of %v", what, vectorized, all)
	if total == 0 || 100*total < leastPercent*len(kernels) {
		t.Errorf("%s: only %d of %d kernels are vectorized", what, total, len(kernels))
	}
}
