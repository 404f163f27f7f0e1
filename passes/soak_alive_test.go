package passes_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/passes/internal/irgen"
)

var (
	soakAlive     = flag.String("soak.alive", "", "the path of Alive2's alive-tv")
	soakFunctions = flag.Int("soak.functions", 200, "how many generated functions to give to Alive2")
	soakSolve     = flag.Duration("soak.solve", time.Second, "how long Alive2 may take over one query")
)

// aliveVerdict is what became of one function under one pipeline.
type aliveVerdict string

const (
	aliveNothingNew aliveVerdict = "unchanged, or as another pipeline left it"
	aliveProved     aliveVerdict = "proved right"
	aliveUndecided  aliveVerdict = "beyond Alive2"
	aliveWrong      aliveVerdict = "wrong"
)

// Running a program cannot tell poison from a value. Alive2 can.
func TestSoakAlive(t *testing.T) {
	if *soakAlive == "" {
		t.Skip("needs -soak.alive")
	}
	if _, err := exec.LookPath(*soakAlive); err != nil {
		t.Fatal(err)
	}
	var mu sync.Mutex
	tally := map[aliveVerdict]int{}
	t.Cleanup(func() {
		t.Logf("%d functions: %v", *soakFunctions, tally)
		if tally[aliveUndecided] > tally[aliveProved] {
			t.Error("Alive2 decided too little for this run to mean much")
		}
	})
	soakBatches(t, *soakFunctions, 1, func(t *testing.T, seed uint64, _ int) {
		in := irgen.Functions(seed, 1, irgen.Options{})
		seen := map[string]bool{in: true}
		for _, pipeline := range soakPipelines(seed, soakAll...) {
			verdict := aliveWrong
			out, err := soakOptimize(t.Context(), pipeline, in, 1)
			if err == nil && seen[out] {
				verdict = aliveNothingNew
			} else if err == nil {
				seen[out] = true
				verdict, err = aliveJudge(t, in, out)
			}
			if fault := soakFaultIn(in, out, err); fault != nil {
				fault.report(t, fmt.Sprintf("%s, seed %d", pipeline, seed))
			}
			mu.Lock()
			tally[verdict]++
			mu.Unlock()
		}
	})
}

// aliveJudge asks whether the one function in out refines the one in in.
func aliveJudge(t *testing.T, in, out string) (aliveVerdict, error) {
	if err := llvmtest.Check(t, "opt-22", out); err != nil {
		return aliveWrong, err
	}
	// Generated loops pass their header at most five times.
	args := []string{fmt.Sprint("--smt-to=", soakSolve.Milliseconds()), "--src-unroll=5", "--tgt-unroll=5"}
	for _, module := range []string{in, out} {
		path := filepath.Join(t.TempDir(), "f.ll")
		if err := os.WriteFile(path, []byte(module), 0o666); err != nil {
			t.Fatal(err)
		}
		args = append(args, path)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20**soakSolve)
	defer cancel()
	said, err := llvmtest.Exec(ctx, *soakAlive, "", args...)
	switch {
	case strings.Contains(said, "Transformation doesn't verify"):
		_, counterexample, _ := strings.Cut(said, "Transformation doesn't verify!")
		return aliveWrong, errors.New("a counterexample from Alive2:" + counterexample)
	case strings.Contains(said, " 1 correct transformations"):
		return aliveProved, nil
	}
	_, why, _ := strings.Cut(fmt.Sprintln(said, err), "ERROR: ")
	why, _, _ = strings.Cut(why, "\n")
	t.Logf("undecided: %s", cmp.Or(why, fmt.Sprint(err)))
	return aliveUndecided, nil
}
