//go:build !linux

package main

// preferHugePages has nothing to ask of other systems than Linux.
func preferHugePages(int64) {}
