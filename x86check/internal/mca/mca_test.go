package mca

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/x86check/internal/tool"
)

func TestSimulate(t *testing.T) {
	pieces := [][]string{
		{"addl\t%eax, %ebx"},
		{},
		{"bogus\t%eax"}, // Its region vanishes, which must not shift the others.
		{"bogus\t%eax", "imull\t%eax, %ebx"},
		{"movl\t%eax, (%rdi)"},
		{"movl\t(%rsi), %ebx"},
		{"movl\t%eax, (%rdi)", "movl\t(%rsi), %ebx"},
	}
	known := len(pieces)
	// Enough different pieces for two batches, each with as many loads as its index says.
	for i := range batchSize / 2 {
		pieces = append(pieces, []string{fmt.Sprintf("movl\t$%d, %%eax", i), "nop", []string{"nop", "movl\t(%rsi), %ebx"}[i%2]})
	}

	for _, release := range []string{"22", "14"} {
		llc, err := filepath.EvalSymlinks(llvmtest.Tool(t, "llc-"+release))
		if err != nil {
			t.Fatal(err)
		}
		llvm, err := tool.Find(t.Context(), filepath.Dir(llc), time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		model, err := Open(t.Context(), llvm, "x86_64-unknown-linux-gnu", "skylake")
		if err != nil {
			t.Fatal(err)
		}
		costs, err := model.Simulate(t.Context(), pieces, 1, func(float64) {})
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []Cost{
			{Cycles: 1, Uops: 1, Throughput: 0.25}, {}, {Unmodelled: 1}, {Cycles: 3, Uops: 1, Throughput: 1, Unmodelled: 1},
		} {
			if costs[i] != want {
				t.Errorf("LLVM %s, %q: got %+v, want %+v", release, pieces[i], costs[i], want)
			}
		}
		if store, load, both := costs[4], costs[5], costs[6]; store.Stores != 1 || both.Cycles <= load.Cycles {
			t.Errorf("LLVM %s: the load does not wait for the store: %+v", release, costs[4:known])
		}
		for i, cost := range costs[known:] {
			if cost.Loads != i%2 || cost.Unmodelled > 0 {
				t.Fatalf("LLVM %s, %q: %+v", release, pieces[known+i], cost)
			}
		}
	}
}
