// Package picture saves and compares rendered frames.
package picture

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Save writes a PNG file. It appears whole or not at all, and a failure leaves an existing file
// as it was.
func Save(path string, picture image.Image) error {
	if err := save(path, picture); err != nil {
		if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
			err = pathError.Err // it names the temporary file
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func save(path string, picture image.Image) error {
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
	if err := errors.Join(png.Encode(buffered, picture), buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Load reads a PNG file.
func Load(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return png.Decode(file)
}
