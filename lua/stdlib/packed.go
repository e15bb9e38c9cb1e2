package stdlib

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"github.com/luagfx/luagfx/lua"
)

// handle is an open file, of the machine or of [Options.Files].
type handle interface {
	io.ReadWriteSeeker
	io.Closer
}

// openPath is how scripts open files. One of [Options.Files] cannot be opened for writing, since
// what is written would never be read.
func openPath(L *lua.State, name string, flags int) (handle, error) {
	noteFile(L, name, flags != os.O_RDONLY)
	if files := hostKey.Get(L).files; files != nil {
		inside := path.Clean(filepath.ToSlash(name))
		switch info, err := fs.Stat(files, inside); {
		case err != nil || !info.Mode().IsRegular():
		case flags != os.O_RDONLY:
			return nil, syscall.EROFS
		default:
			return readPacked(L, files, inside, int(info.Size()))
		}
	}
	switch {
	case hostKey.Get(L).confined && flags == os.O_RDONLY:
		return nil, syscall.ENOENT
	case hostKey.Get(L).confined:
		return nil, syscall.EROFS
	}
	return os.OpenFile(name, flags, 0o666)
}

// packedFile is read whole, since a compressed file cannot seek.
type packedFile struct {
	*bytes.Reader
	L *lua.State
}

func readPacked(L *lua.State, files fs.FS, name string, size int) (handle, error) {
	L.CheckMemory(size)
	contents, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	L.Charge(len(contents))
	return packedFile{bytes.NewReader(contents), L.Main()}, nil
}

func (packedFile) Write([]byte) (int, error) { return 0, syscall.EBADF }

func (f packedFile) Close() error {
	f.L.Refund(int(f.Size()))
	return nil
}
