//go:build !unix

package cli

import (
	"io/fs"
	"os"
)

// keepOwner does nothing where a new file takes its permissions from its folder.
func keepOwner(*os.File, fs.FileInfo) {}
