package cli

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
)

// isReadOnly reports whether nobody is meant to write a file, or this user may not. Renaming over
// it would succeed all the same, since that asks only the folder.
func isReadOnly(path string, info fs.FileInfo) bool {
	if info.Mode().Perm()&0o222 == 0 {
		return true
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	_ = file.Close() // Nothing was written.
	return false
}

var errEdited = errors.New("it changed while llopt ran, and is left as it is")

// checkUnedited returns an error unless the file at path still holds the text read. It compares
// the text itself, since an edit may keep both the size and the time.
func checkUnedited(path string, read []byte) error {
	before, err := os.Stat(path)
	if err != nil || !before.Mode().IsRegular() || before.Size() != int64(len(read)) {
		return errEdited
	}
	now, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, read) {
		return errEdited
	}
	// Comparing a large file takes long enough for a save.
	after, err := os.Stat(path)
	if err != nil || !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		return errEdited
	}
	return nil
}
