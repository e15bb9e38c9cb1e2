// Package bundle makes and opens built programs: the command, with a project's folder appended as a
// zip archive.
package bundle

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// mark starts the archive's comment, and the program's name follows. Only a command that can run a
// bundle has these bytes in it.
const mark = "luagfx program, format 1: "

// NoticesName is the file in the archive that has the licence notices.
const NoticesName = "luagfx-licenses.txt"

// Bundle is an open archive.
type Bundle struct {
	*zip.ReadCloser
	// Name names the program's save folder.
	Name string
}

// Open returns nil unless the executable has a project appended.
func Open(executable string) *Bundle {
	archive, err := zip.OpenReader(executable)
	if err != nil {
		return nil
	}
	name, marked := strings.CutPrefix(archive.Comment, mark)
	if !marked {
		archive.Close()
		return nil
	}
	return &Bundle{archive, name}
}

// Write writes the runtime and then the project. Nothing but their names and contents decides the bytes.
func Write(w io.Writer, runtime *Runtime, project *Project, notices string) error {
	if _, err := w.Write(runtime.contents); err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	archive.SetOffset(int64(len(runtime.contents)))
	for _, entry := range project.Entries {
		if err := addEntry(archive, entry); err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return errors.Join(add(archive, NoticesName, 0o644, strings.NewReader(notices)), archive.SetComment(mark+project.Name), archive.Close())
}

func addEntry(archive *zip.Writer, entry Entry) error {
	if entry.IsFolder() {
		return add(archive, entry.Name, fs.ModeDir|0o755, strings.NewReader(""))
	}
	file, err := os.Open(entry.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return add(archive, entry.Name, 0o644, file)
}

var compressedAlready = []string{".png", ".jpg", ".jpeg", ".webp", ".gif", ".zip", ".gz"}

func add(archive *zip.Writer, name string, mode fs.FileMode, contents io.Reader) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, time.January, 2, 0, 0, 0, 0, time.UTC)}
	if slices.Contains(compressedAlready, strings.ToLower(path.Ext(name))) {
		header.Method = zip.Store
	}
	header.SetMode(mode)
	w, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(w, contents)
	}
	return err
}
