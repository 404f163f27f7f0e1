//go:build !unix

package tool

import "os/exec"

// killDescendantsToo leaves the default, which kills the program alone. On Windows, Ctrl-C
// reaches every process of the console by itself.
func killDescendantsToo(*exec.Cmd) {}
