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
	"slices"
	"strings"
	"sync"

	"github.com/natefinch/atomic"
)

// WriteOutput writes content to the file at path, or to stdout if path is [Stdio].
//
// A file appears whole or not at all, even if the process is killed. One that exists keeps its
// mode, or is left alone if it is read-only. A symbolic link is followed. Devices and pipes are
// written directly.
func WriteOutput(path string, stdout io.Writer, content io.WriterTo) error {
	if path != Stdio {
		return writeFile(path, content, nil)
	}
	if err := writeBuffered(stdout, content); err != nil {
		return FileError("write", "<stdout>", err)
	}
	return nil
}

// Overwrite is [WriteOutput] for an input, which held the text read. If it holds another by now,
// it is left alone. The new text reaches the disk before the old is given up, so a power cut
// loses nothing.
func Overwrite(path string, read []byte, content io.WriterTo) error {
	return writeFile(path, content, func(temp *os.File) error {
		if err := temp.Sync(); err != nil {
			return err
		}
		return checkUnedited(path, read)
	})
}

// otherFormats are what compilers write besides LLVM assembly, each with the command that makes it of llopt's output.
var otherFormats = []struct{ extensions, what, command string }{
	{".bc", "bitcode", "llvm-as"},
	{".o .obj", "an object file", "llc -filetype=obj"},
	{".s .asm .ptx", "a target's assembly", "llc"},
	{".so .dylib .dll", "a shared library", "clang -shared -x ir -"},
	{".exe .wasm", "a program", "clang -x ir -"},
}

// RefuseOtherFormat returns an error if an output's name says that it holds something other than LLVM assembly.
func RefuseOtherFormat(path string) error {
	extension := strings.ToLower(filepath.Ext(path))
	for _, format := range otherFormats {
		if slices.Contains(strings.Fields(format.extensions), extension) {
			return fmt.Errorf("llopt writes LLVM text, not %s: name a .ll file, or use '-o - | %s -o %s'", format.what, format.command, Printable(path))
		}
	}
	return nil
}

// writeFile calls lastCheck, unless it is nil, when all that is left to do is the renaming.
func writeFile(path string, content io.WriterTo, lastCheck func(temp *os.File) error) error {
	target, err := Resolve(path)
	if err != nil {
		return FileError("write", path, err)
	}
	old, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = replace(target, nil, content, lastCheck)
	case err != nil:
	case !old.Mode().IsRegular() || isDescriptor(target):
		err = writeThrough(target, content)
	case isReadOnly(target, old):
		err = errors.New("it is read-only")
	default:
		err = replace(target, old, content, lastCheck)
	}
	if err != nil {
		return FileError("write", path, err)
	}
	return nil
}

// temporaries is held for reading while a temporary file exists.
var temporaries sync.RWMutex

// StopWriting waits until there is no temporary file, and blocks whatever would make another.
// It is for a process that is about to end.
func StopWriting() { temporaries.Lock() }

// replace writes a temporary file beside target, and renames it over old, which may be nil.
//
// No library's WriteFile serves: atomic's makes a new file private whatever the umask, and
// renameio's does not build on Windows. Both always wait for the disk, lose the owner, and have
// no place for lastCheck.
func replace(target string, old fs.FileInfo, content io.WriterTo, lastCheck func(temp *os.File) error) error {
	temporaries.RLock()
	defer temporaries.RUnlock()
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
	if err == nil && lastCheck != nil {
		err = lastCheck(temp)
	}
	err = cmp.Or(err, temp.Close())
	if err == nil {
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
