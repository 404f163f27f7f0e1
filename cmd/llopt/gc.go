package main

import (
	"os"
	"runtime/debug"
)

func tuneGC() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
}
