package main

import (
	"os"
	"sync/atomic"
)

// ballast counts as live heap, and so puts off every collection by its size. It is never
// touched, and takes no memory itself.
var ballast []byte //nolint:unused // Being reachable is its use.

var bytesRead atomic.Int64

// paceGC is told the size of each input. It spares a small heap its many collections, which
// free little, since a module's index lives until the module is written. A higher GOGC would
// too, but it multiplies the peak for large files, where ballast only adds to it.
func paceGC(size int) {
	// Taking on ballast costs a collection, and less text than this needs none.
	const threshold = 128 << 10
	total := bytesRead.Add(int64(size))
	if total >= threshold && total-int64(size) < threshold && os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 24<<20)
	}
}
