package luagfx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"

	"github.com/luagfx/luagfx/internal/savefolder"
)

func (e *Engine) reading(path string) {
	if onFile := e.config.Stdlib.OnFile; onFile != nil {
		onFile(path, false)
	}
}

// SaveFolder returns the folder in which the latest script's files.save writes. It need not exist.
func (e *Engine) SaveFolder() (string, error) {
	if e.config.Stdlib.Confined {
		return "", fmt.Errorf("this script has no save folder: %w", fs.ErrPermission)
	}
	return savefolder.Path(e.config.SaveRoot, cmp.Or(e.folder.identity, e.config.Name, e.folder.program))
}

// scriptFiles is what the modules files and image know of the engine.
type scriptFiles struct{ *Engine }

func (e scriptFiles) Identify(name string) { e.folder.identity = name }

func (e scriptFiles) Writing(path string) error {
	if !e.config.allowsFiles() {
		return &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
	}
	if onFile := e.config.Stdlib.OnFile; onFile != nil {
		onFile(path, true)
	}
	return nil
}

// Locate looks among a packed script's own files, then in the working directory, then beside the script.
func (e scriptFiles) Locate(name string) (fs.FS, string, error) {
	relative := !filepath.IsAbs(name)
	if inside := path.Join(e.folder.path, filepath.ToSlash(name)); e.folder.files != nil && relative {
		if _, err := fs.Stat(e.folder.files, inside); err == nil {
			return e.folder.files, inside, nil
		}
	}
	if !e.config.allowsFiles() {
		return nil, name, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	exists := func(name string) bool {
		e.reading(name)
		_, err := os.Stat(name)
		return err == nil
	}
	if beside := filepath.Join(e.folder.path, name); !exists(name) && e.folder.files == nil && relative && exists(beside) {
		name = beside
	}
	return machineFiles{}, name, nil
}

func (e scriptFiles) Read(name string) (contents []byte, err error) {
	files, name, err := e.Locate(name)
	if err == nil {
		contents, err = e.readRegular(files, name)
	}
	return contents, cannotRead(name, err)
}

// readAsset reads a file for app.read.
func (e *Engine) readAsset(name string) (contents []byte, err error) {
	switch {
	case e.folder.files != nil && !filepath.IsAbs(name):
		name = path.Join(e.folder.path, filepath.ToSlash(name))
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
	return contents, cannotRead(name, err)
}

func cannotRead(name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	return nil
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
