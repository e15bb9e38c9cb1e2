package luagfx

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
)

func (e *Engine) reading(path string) {
	if onFile := e.config.Stdlib.OnFile; onFile != nil {
		onFile(path, false)
	}
}

// readAsset reads a file for app.read.
func (e *Engine) readAsset(name string) (contents []byte, err error) {
	switch {
	case e.folder.files != nil:
		name = path.Join(e.folder.path, name)
		contents, err = e.readRegular(e.folder.files, name)
	case !e.config.allowsFiles():
		err = fs.ErrPermission
	default:
		if !filepath.IsAbs(name) {
			name = filepath.Join(e.folder.path, name)
		}
		e.reading(name)
		contents, err = e.readRegular(machineFiles{}, name)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return contents, nil
}

// machineFiles takes any of the system's paths, which os.DirFS does not.
type machineFiles struct{}

func (machineFiles) Open(name string) (fs.File, error)     { return os.Open(name) }
func (machineFiles) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// readRegular refuses devices and pipes, whose size cannot be checked against the memory limit.
// It looks before it opens, since opening a pipe waits for a writer.
func (e *Engine) readRegular(files fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	e.state.CheckMemory(int(min(info.Size(), math.MaxInt)))
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	contents := make([]byte, info.Size())
	_, err = io.ReadFull(file, contents)
	return contents, err
}
