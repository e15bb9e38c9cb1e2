// Package wholefile writes files that appear whole or not at all.
package wholefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write makes a file of what contents writes. A failure leaves an existing file as it was.
func Write(path string, contents func(io.Writer) error) error {
	return explain(path, write(path, 0o666, contents))
}

// WriteExecutable is [Write] for a program.
func WriteExecutable(path string, contents func(io.Writer) error) error {
	return explain(path, write(path, 0o777, contents))
}

func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && filepath.Ext(pathError.Path) == ".tmp" {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func write(path string, mode fs.FileMode, contents func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	existing, err := os.Stat(path)
	if err == nil && !existing.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), fmt.Sprintf(".%x.tmp", rand.Uint64())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if existing != nil && mode&0o100 == 0 {
		_ = file.Chmod(existing.Mode().Perm()) // some file systems have no permissions to keep
	}
	buffered := bufio.NewWriter(file)
	if err := errors.Join(contents(buffered), buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
