package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// paceGC spares a small heap its many collections, which free little, since a module's index
// lives until the module is written. That saves up to a third of the CPU time on files of a few
// megabytes. After the first collection the usual pace returns, or the peak for large files would multiply.
func paceGC() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	usual := debug.SetGCPercent(1600) // the first collection comes at 64 MB
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
