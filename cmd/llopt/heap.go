package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/llopt/llopt/cmd/llopt/internal/batch"
	"github.com/llopt/llopt/passes"
)

const (
	// Below leastForHugePages bytes of heap, asking for huge pages costs more than it saves.
	leastForHugePages, mostInHugePages = 16 << 20, 256 << 20
	// Go's first collection comes at smallestHeap bytes, times its percentage over 100.
	smallestHeap = 4 << 20
)

// prepareHeap suits Go's heap to a run, unless the user has set it up.
//
// Early collections free little, since a module's index lives until the module is written, and so do the bodies
// that may be inlined. Putting the first one off saves up to a third of the CPU time on files of a few
// megabytes. After it the usual pace returns, or the peak for large files would multiply.
func prepareHeap(jobs []batch.Job, pipeline *passes.Pipeline) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	heapPerByte, firstCollection := int64(8), 64<<20
	if pipeline != nil && pipeline.CrossesFunctions() {
		heapPerByte, firstCollection = 32, 112<<20
	}
	usual := debug.SetGCPercent(-1)
	if expected := heapPerByte * inputBytes(jobs); expected >= leastForHugePages {
		preferHugePages(min(expected, mostInHugePages))
	}
	debug.SetGCPercent(100 * (firstCollection / smallestHeap))
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// inputBytes adds up the sizes of the inputs that are files.
func inputBytes(jobs []batch.Job) (total int64) {
	for _, job := range jobs {
		if info, err := os.Stat(job.Input); err == nil {
			total += info.Size()
		}
	}
	return total
}
