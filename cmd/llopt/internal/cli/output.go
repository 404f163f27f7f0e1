package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"

	"github.com/natefinch/atomic"
)

// WriteOutput writes content to the file at path, or to stdout if path is [Stdio].
//
// A file appears whole or not at all, even if the process is killed. One that exists keeps its
// mode, and a symbolic link is followed. Devices and pipes are written directly.
func WriteOutput(path string, stdout io.Writer, content io.WriterTo) error {
	if path != Stdio {
		return writeFile(path, content, false)
	}
	if err := writeBuffered(stdout, content); err != nil {
		return FileError("write", "<stdout>", err)
	}
	return nil
}

// Overwrite is [WriteOutput] for a file that cannot be made again, such as an input. It waits
// for the new text to reach the disk before giving up the old, so a power cut loses nothing.
func Overwrite(path string, content io.WriterTo) error {
	return writeFile(path, content, true)
}

func writeFile(path string, content io.WriterTo, durable bool) error {
	target, err := Resolve(path)
	if err != nil {
		return FileError("write", path, err)
	}
	old, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = replace(target, nil, content, durable)
	case err != nil:
	case old.Mode().IsRegular() && !isDescriptor(target):
		err = replace(target, old, content, durable)
	default:
		err = writeThrough(target, content)
	}
	if err != nil {
		return FileError("write", path, err)
	}
	return nil
}

// replace writes a temporary file beside target, and renames it over old, which may be nil.
// atomic.WriteFile would do so too, but it always waits for the disk, and it makes a new file
// private, whatever the umask.
func replace(target string, old fs.FileInfo, content io.WriterTo, durable bool) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	// Not a .ll name: a later batch must not pick up what a killed one left.
	name := filepath.Join(filepath.Dir(target), fmt.Sprintf(".llopt-%016x.tmp", rand.Uint64()))
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = writeBuffered(temp, content)
	if err == nil && old != nil {
		keepOwner(temp, old)
		err = temp.Chmod(old.Mode())
	}
	if err == nil && durable {
		err = temp.Sync()
	}
	if err = cmp.Or(err, temp.Close()); err == nil {
		err = atomic.ReplaceFile(name, target)
	}
	if err != nil {
		_ = os.Remove(name) // The first failure is the one to report.
	}
	return err
}

// writeThrough writes to what cannot be replaced: a device, a pipe or an open descriptor.
func writeThrough(target string, content io.WriterTo) error {
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return cmp.Or(writeBuffered(file, content), file.Close())
}

var buffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

func writeBuffered(w io.Writer, content io.WriterTo) error {
	buffer := buffers.Get().(*bufio.Writer)
	defer buffers.Put(buffer)
	buffer.Reset(w)
	if _, err := content.WriteTo(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
