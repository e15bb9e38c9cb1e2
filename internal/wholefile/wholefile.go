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
	if err := write(path, contents); err != nil {
		if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
			err = pathError.Err // it names the temporary file
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, contents func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	existing, err := os.Stat(path)
	if err == nil && !existing.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), fmt.Sprintf(".%x.tmp", rand.Uint64())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if existing != nil {
		_ = file.Chmod(existing.Mode().Perm()) // some file systems have no permissions to keep
	}
	buffered := bufio.NewWriter(file)
	if err := errors.Join(contents(buffered), buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
