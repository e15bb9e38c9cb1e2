// Package starter writes the project that "luagfx init" starts.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/luagfx/luagfx/annotations"
)

//go:embed all:project
var files embed.FS

// annotationsFolder is the library that the project's .luarc.json names.
const annotationsFolder = ".luagfx"

// Write adds the files that dir lacks, and leaves the others as they are. It tells report of each.
func Write(dir string, report io.Writer) error {
	if dir == "" {
		return errors.New(`the folder's name is empty; "." is the current one`)
	}
	project, err := fs.Sub(files, "project")
	if err != nil {
		return err
	}
	if err := copyMissing(dir, project, report); err != nil {
		return err
	}
	return copyMissing(filepath.Join(dir, annotationsFolder), annotations.Files, report)
}

func copyMissing(dir string, source fs.FS, report io.Writer) error {
	entries, err := fs.ReadDir(source, ".")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, entry := range entries {
		contents, err := fs.ReadFile(source, entry.Name())
		if err != nil {
			return err
		}
		path := filepath.Join(dir, entry.Name())
		switch err := create(path, contents); {
		case err == nil:
			fmt.Fprintln(report, "wrote", path)
		case errors.Is(err, fs.ErrExist):
			fmt.Fprintln(report, "kept ", path, "(already exists)")
		default:
			return err
		}
	}
	return nil
}

// create leaves no half-written file, which a second try would keep.
func create(path string, contents []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(contents)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
