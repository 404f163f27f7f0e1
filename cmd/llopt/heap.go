package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// prepareHeap spares a small heap its many collections, which free little: a module's index lives until the module
// is written, and so do the bodies that may be inlined. That saves up to a third of the CPU time on files of a few
// megabytes. After the first collection the pace is nearer the usual, or the peak for large files would multiply.
func prepareHeap(inputs []string, crossesFunctions bool) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const percentPerMB = 25 // at the usual 100%, the first collection comes at 4 MB
	firstMB, later := 64, 100
	if crossesFunctions {
		firstMB, later = 112, 250
	}
	debug.SetGCPercent(firstMB * percentPerMB)
	if isLarge(inputs) {
		useHugePages(firstMB << 20)
	}
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, later)
}

// isLarge reports whether some files are enough work to repay the millisecond that huge pages take to set up.
func isLarge(files []string) bool {
	const enough = 256 << 10
	size := int64(0)
	for _, file := range files {
		if info, err := os.Stat(file); err == nil { // a file that cannot be read is reported later
			size += info.Size()
		}
		if size >= enough {
			return true
		}
	}
	return false
}
