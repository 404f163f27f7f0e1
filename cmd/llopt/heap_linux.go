package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for the first bytes of the heap to come in pages of 2 MB. A run touches most of its
// memory once, so page faults otherwise take a fifth of its time. Go has no setting for this, but
// it reuses freed memory first, and the kernel's advice stays with the addresses.
func preferHugePages(bytes int64) {
	_ = unix.Madvise(make([]byte, bytes), unix.MADV_HUGEPAGE) // a kernel may refuse, which costs only speed
	runtime.GC()
}
