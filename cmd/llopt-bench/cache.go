package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func cacheFolder(chosen string) (string, error) {
	if chosen == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; name a folder with -cache", err)
		}
		chosen = filepath.Join(user, "llopt-bench")
	}
	if err := os.MkdirAll(chosen, 0o777); err != nil {
		return "", err
	}
	return filepath.Abs(chosen)
}

// cached returns a folder that build has filled. The inputs are all that its contents
// depend on. A build that is cut short leaves nothing that a later run would trust.
func (b *bench) cached(name string, inputs []string, build func(dir string) error) (string, error) {
	hash := sha256.New()
	for _, input := range inputs {
		_, _ = fmt.Fprint(hash, len(input), ":", input) // a hash takes every write
	}
	dir := filepath.Join(b.cache, fmt.Sprintf("%s-%.8x", name, hash.Sum(nil)))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	partial, err := os.MkdirTemp(b.cache, "partial-")
	if err != nil {
		return "", err
	}
	if err = build(partial); err == nil {
		err = os.Rename(partial, dir)
	}
	if _, missing := os.Stat(dir); missing == nil {
		err = nil // by this run, or by another at the same time
	}
	return dir, errors.Join(err, os.RemoveAll(partial))
}
