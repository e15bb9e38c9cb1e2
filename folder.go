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
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// scriptFolder is where the latest script came from. As an fs.FS it serves require with the
// modules that package.path cannot.
type scriptFolder struct {
	files fs.FS // nil for the machine's own
	path  string
	// reading is told of the paths opened on the machine.
	reading func(path string)
}

// onModulePath reports whether package.path can name the folder, which it has no way to quote.
func (f *scriptFolder) onModulePath() bool {
	return f.files == nil && !strings.ContainsAny(f.path, ";?")
}

func (f *scriptFolder) Open(name string) (fs.File, error) {
	switch {
	case f.onModulePath():
		return nil, fs.ErrNotExist
	case f.files == nil:
		f.reading(filepath.Join(f.path, name))
		return os.DirFS(f.path).Open(name)
	}
	return f.files.Open(path.Join(f.path, name))
}

// addFolderToModulePath puts the folder first, unless the user has chosen an order with LUA_PATH.
func (e *Engine) addFolderToModulePath() {
	library, ok := e.state.Loaded().GetString("package").AsTable()
	if !ok || !e.folder.onModulePath() {
		return
	}
	current, _ := library.GetString("path").AsString()
	templates := strings.FieldsFunc(current, func(c rune) bool { return c == ';' })
	at := 0
	if os.Getenv("LUA_PATH_5_4")+os.Getenv("LUA_PATH") != "" {
		at = len(templates)
	}
	for _, name := range []string{filepath.Join("?", "init.lua"), "?.lua"} {
		if template := e.folder.path + string(filepath.Separator) + name; !slices.Contains(templates, template) {
			templates = slices.Insert(templates, at, template)
		}
	}
	library.SetString(e.state, "path", lua.String(strings.Join(templates, ";")))
}

func (e *Engine) reading(path string) {
	if onFile := e.config.Stdlib.OnFile; onFile != nil {
		onFile(path, false)
	}
}

// readAsset reads a file for app.read. It reaches the machine's files only if io can too.
func (e *Engine) readAsset(name string) ([]byte, error) {
	var (
		file fs.File
		err  error
	)
	switch libraries := e.config.Stdlib.Libraries; {
	case e.folder.files != nil:
		name = path.Join(e.folder.path, name)
		file, err = e.folder.files.Open(name)
	case libraries != 0 && libraries&stdlib.IO == 0:
		err = fs.ErrPermission
	default:
		if !filepath.IsAbs(name) {
			name = filepath.Join(e.folder.path, name)
		}
		e.reading(name)
		file, err = os.Open(name)
	}
	var contents []byte
	if err == nil {
		defer file.Close()
		contents, err = e.readRegular(file)
	}
	if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
		err = pathError.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return contents, nil
}

// readRegular refuses devices and pipes, whose size cannot be checked against the memory limit first.
func (e *Engine) readRegular(file fs.File) ([]byte, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	e.state.CheckMemory(int(min(info.Size(), math.MaxInt)))
	contents := make([]byte, info.Size())
	_, err = io.ReadFull(file, contents)
	return contents, err
}
