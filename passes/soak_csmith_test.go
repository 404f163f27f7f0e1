package passes_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/llopt/llopt/internal/llvmtest"
)

var (
	soakCsmith = flag.Int("soak.csmith", 0, "how many csmith programs to run")
	soakCache  = flag.String("soak.cache", "", "a folder that keeps the compiled csmith programs from run to run")
)

// csmithProgram is a random C program in two forms, and what it prints.
type csmithProgram struct {
	Raw, SSA, Prints string
}

func TestSoakCsmith(t *testing.T) {
	if *soakCsmith == 0 {
		t.Skip("needs -soak.csmith")
	}
	opt, lli := llvmtest.Tool(t, "opt-22"), llvmtest.Tool(t, "lli-22")
	soakBatches(t, *soakCsmith, 1, func(t *testing.T, seed uint64, _ int) {
		program := cachedCsmith(t, seed)
		right := map[string]bool{program.Raw: true, program.SSA: true}
		try := func(in, pipeline string) *soakFault {
			out, err := soakOptimize(t.Context(), pipeline, in, 1)
			if err != nil || right[out] {
				return soakFaultIn(in, out, err)
			}
			bitcode, err := llvmtest.Exec(t.Context(), opt, out, "-passes=verify")
			if err != nil {
				return soakFaultIn(in, out, err)
			}
			got, err := runCsmith(t.Context(), lli, bitcode, soakHang)
			if err == nil && got != program.Prints {
				err = fmt.Errorf("prints %q, not %q", got, program.Prints)
			}
			right[out] = err == nil
			return soakFaultIn(in, out, err)
		}
		for _, form := range []struct {
			name, module string
			pipelines    []string
		}{
			{"raw", program.Raw, soakPipelines(seed, append([]string{soakRandom}, soakWhole...)...)},
			{"SSA", program.SSA, soakPipelines(seed, soakEach, soakRandom)},
		} {
			for _, pipeline := range form.pipelines {
				if fault := try(form.module, pipeline); fault != nil {
					fault.report(t, fmt.Sprintf("%s on the %s form of seed %d", pipeline, form.name, seed))
				}
			}
		}
	})
}

func runCsmith(ctx context.Context, lli, module string, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return llvmtest.JIT(ctx, lli, module)
}

// cachedCsmith builds a program only if the cache does not have it whole.
func cachedCsmith(t *testing.T, seed uint64) csmithProgram {
	if *soakCache == "" {
		return buildCsmith(t, seed)
	}
	var program csmithProgram
	path := filepath.Join(*soakCache, fmt.Sprintf("%d.json", seed))
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &program) == nil {
		return program
	}
	program = buildCsmith(t, seed)
	data, err := json.Marshal(program)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(*soakCache, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return program
}

// buildCsmith makes the program of a seed. Some of csmith's programs never
// end; a distant seed then stands in, so that a run has as many as it asked for.
func buildCsmith(t *testing.T, seed uint64) csmithProgram {
	const (
		distant  = 100_000_000
		attempts = 12
		inlined  = "function(sroa,simplifycfg),cgscc(inline),function(sroa,simplifycfg),globaldce"
	)
	lli := llvmtest.Tool(t, "lli-22")
	var failure error
	for attempt := range uint64(attempts) {
		// Few functions and small arrays make a program about a third of the usual cost.
		csmith := exec.CommandContext(t.Context(), llvmtest.Tool(t, "csmith"), "--seed", fmt.Sprint(seed+attempt*distant),
			"--no-argc", "--max-funcs", "4", "--max-array-dim", "2", "--max-array-len-per-dim", "5")
		csmith.Dir = t.TempDir() // it leaves a file behind
		source, err := csmith.Output()
		if err != nil {
			t.Fatalf("csmith: %v", err)
		}
		raw := llvmtest.Run(t, "clang-22", string(source),
			"-w", "-O2", "-Xclang", "-disable-llvm-passes", "-I/usr/include/csmith", "-S", "-emit-llvm", "-xc", "-", "-o", "-")
		var prints string
		if prints, failure = runCsmith(t.Context(), lli, raw, time.Second); failure == nil {
			return csmithProgram{Raw: raw, SSA: llvmtest.Run(t, "opt-22", raw, "-S", "-passes="+inlined), Prints: prints}
		}
	}
	t.Fatalf("none of %d programs ran to its end: %v", attempts, failure)
	return csmithProgram{}
}
