package passes_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/llopt/llopt/internal/llvmtest"
)

var soakStress = flag.Int("soak.stress", 0, "how many llvm-stress modules to optimize and verify")

// The modules of llvm-stress cannot be run, but have types and casts that no front end writes.
func TestSoakStress(t *testing.T) {
	if *soakStress == 0 {
		t.Skip("needs -soak.stress")
	}
	soakBatches(t, *soakStress, 1, func(t *testing.T, seed uint64, _ int) {
		in := llvmtest.Run(t, "llvm-stress-22", "", fmt.Sprint("-seed=", seed), fmt.Sprint("-size=", 50<<(seed%5)))
		if err := llvmtest.Check(t, "opt-22", in); err != nil {
			t.Skipf("llvm-stress wrote an invalid module: %v", err)
		}
		valid := map[string]bool{in: true}
		for _, pipeline := range soakPipelines(seed, soakAll...) {
			out, err := soakOptimize(t.Context(), pipeline, in, 1)
			if err == nil && !valid[out] {
				err = llvmtest.Check(t, "opt-22", out)
				valid[out] = err == nil
			}
			if fault := soakFaultIn(in, out, err); fault != nil {
				fault.report(t, fmt.Sprintf("%s, seed %d", pipeline, seed))
			}
		}
	})
}
