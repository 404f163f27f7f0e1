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
	// Huge pages take a millisecond to set up, which so many bytes of input repay.
	firstMB, later, largeInput := 64, 100, int64(2<<20)
	if crossesFunctions {
		firstMB, later, largeInput = 112, 250, 256<<10
	}
	debug.SetGCPercent(firstMB * percentPerMB)
	if haveSize(inputs, largeInput) {
		useHugePages(firstMB << 20)
	}
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, later)
}

// haveSize reports whether some files together have enough bytes.
func haveSize(files []string, enough int64) bool {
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
