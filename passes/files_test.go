package passes_test

import (
	"flag"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/llopt/llopt/passes"
)

// BenchmarkFiles runs -O2 on the files that follow -args, with as few collections as the command has.
func BenchmarkFiles(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(1500))
	pipeline, err := passes.ParsePipeline("default<O2>")
	if err != nil {
		b.Fatal(err)
	}
	for _, path := range flag.Args() {
		src, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(path), func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				scaleOptimize(b, src, passes.Options{Pipeline: pipeline, Pool: passes.NewPool(1)})
			}
		})
	}
}
