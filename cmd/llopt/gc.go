package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// paceGC spares a small heap its many collections, which free little: a module's index lives until the module
// is written, and so do the bodies that may be inlined. That saves up to a third of the CPU time on files of a few
// megabytes. After the first collection the pace is nearer the usual, or the peak for large files would multiply.
func paceGC(crossesFunctions bool) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const percentPerMB = 25 // at the usual 100%, the first collection comes at 4 MB
	firstMB, later := 64, 100
	if crossesFunctions {
		firstMB, later = 112, 250
	}
	debug.SetGCPercent(firstMB * percentPerMB)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, later)
}
