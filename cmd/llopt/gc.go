package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast counts as live heap, and so puts off every collection by its size. It is never
// touched, and takes no memory itself.
var ballast []byte //nolint:unused // Being reachable is its use.

// paceGC spares a small heap its many collections, which free little, since a module's index
// lives until the module is written. Most runs end before the first. After that a high GOGC
// would multiply the peak for large files, so ballast takes over, which only adds to it.
func paceGC() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	usual := debug.SetGCPercent(1600) // the first collection comes at 64 MB
	runtime.AddCleanup(new([32]byte), func(percent int) {
		ballast = make([]byte, 24<<20)
		debug.SetGCPercent(percent)
	}, usual)
}
