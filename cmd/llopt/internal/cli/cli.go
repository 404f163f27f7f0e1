// Package cli is what llopt's commands share: flags, input and output files, progress,
// error messages and exit statuses.
package cli

// The exit statuses.
const (
	ExitOK      = 0 // done
	ExitFailure = 1 // an input or a tool failed
	ExitUsage   = 2 // wrong usage
)

// Stdio is the file name that stands for standard input or output.
const Stdio = "-"
