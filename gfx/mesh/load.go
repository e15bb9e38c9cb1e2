package mesh

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/luagfx/luagfx/layout"
)

// Options adjust a load. The zero value suits most.
type Options struct {
	// Format overrides what the name and the contents suggest.
	Format Format
	// Root is the folder outside which no buffer, material or texture is read.
	// For Load it must hold the file, and defaults to the file's folder. For
	// Decode references start from it, and without it none is followed.
	Root string
	// MaxBytes bounds the size of the files together, and that of the buffers
	// made from them. Zero means DefaultMaxBytes.
	MaxBytes int
	// CheckMemory, if set, may refuse a load before it takes the given number of
	// bytes in all. It runs on the calling goroutine.
	CheckMemory func(bytes int) error
	// Context, if set, ends the load soon after it is done, with its cause.
	Context context.Context
	// OneCore leaves the other cores alone, as a load in the background should.
	OneCore bool
	// Progress, if set, is told now and then what fraction of the work is done.
	// It runs on the calling goroutine.
	Progress func(fraction float64)
	// Reading, if set, is told of each file before it is read, or found missing.
	// It runs on the calling goroutine.
	Reading func(path string)
}

// Load reads the mesh file at path, and the files that it refers to.
func Load(path string, options Options) (*Model, error) {
	model, err := loadFile(path, options)
	if err != nil {
		return nil, inFile(path, withoutPath(err))
	}
	return model, nil
}

// LoadFS is Load for a file in files, such as an embedded one. Options.Root names
// a folder in files too.
func LoadFS(files fs.FS, name string, options Options) (*Model, error) {
	model, err := loadFromFS(files, name, options)
	if err != nil {
		return nil, inFile(name, withoutPath(err))
	}
	return model, nil
}

func loadFromFS(files fs.FS, name string, options Options) (*Model, error) {
	root := path.Clean(cmp.Or(options.Root, path.Dir(name)))
	within, isUnder := strings.CutPrefix(name, root+"/")
	if !isUnder && root != "." {
		return nil, errNotUnderRoot(root)
	}
	files, err := fs.Sub(files, root)
	if err != nil {
		return nil, err
	}
	size, err := regularSize(fs.Stat(files, within))
	if err != nil {
		return nil, err
	}
	file, err := files.Open(within)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return newLoader(name, options, folder{files: files, start: path.Dir(within)}).load(source{stream: file, size: size})
}

// Decode reads a mesh from data, which the model may keep slices of. The name
// stands for it in errors, and its extension suggests the format.
func Decode(name string, data []byte, options Options) (*Model, error) {
	l := newLoader(name, options, folder{rootPath: options.Root, start: "."})
	model, err := l.load(source{ReaderAt: bytes.NewReader(data), size: len(data), inMemory: data})
	if err != nil {
		return nil, inFile(name, err)
	}
	return model, nil
}

func loadFile(path string, options Options) (*Model, error) {
	if options.Reading != nil {
		options.Reading(path)
	}
	// Opening a named pipe would wait for ever, so look first.
	size, err := regularSize(os.Stat(path))
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	references, err := folderWithin(options.Root, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	return newLoader(path, options, references).load(source{ReaderAt: file, size: size})
}

func regularSize(info fs.FileInfo, err error) (int, error) {
	switch {
	case err != nil:
		return 0, err
	case info.IsDir():
		return 0, errors.New("is a folder, not a file")
	case !info.Mode().IsRegular():
		return 0, errors.New("is not a regular file")
	}
	return int(info.Size()), nil
}

// withoutPath drops the operation and path that package os puts before a cause.
func withoutPath(err error) error {
	if pathError, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has its context already
		return pathError.Err
	}
	return err
}

// A source is the main file.
type source struct {
	io.ReaderAt
	size     int
	inMemory []byte
	// stream stands in for ReaderAt in a file that can only be read through.
	stream io.Reader
}

// start returns the first size bytes of the main file, or all if there are fewer.
func (l *loader) start(input source, size int) ([]byte, error) {
	size = min(size, input.size)
	if input.inMemory != nil {
		return input.inMemory[:size:size], nil
	}
	return l.readAll(io.NewSectionReader(input, 0, int64(size)), size)
}

// A loader holds what the readers of all formats share during one load.
type loader struct {
	name    string
	options Options
	folder  folder
	model   Model
	flaws   flaws
	// unread names what the file has and the model does not keep.
	unread  []string
	layouts map[vertexFormat]*layout.Vertex
	// bytesRead and bytesMade count against the limits.
	bytesRead, bytesMade int
	// reported is the number of bytes parsed at the last report of progress.
	reported int
}

func newLoader(name string, options Options, references folder) *loader {
	options.MaxBytes = cmp.Or(options.MaxBytes, DefaultMaxBytes)
	return &loader{name: name, options: options, folder: references, layouts: map[vertexFormat]*layout.Vertex{}}
}

func (l *loader) load(input source) (_ *Model, err error) {
	defer catchStop(&err)
	defer l.folder.close()
	if input.size == 0 {
		return nil, errors.New("the file is empty")
	}
	if err := l.admit(input.size); err != nil {
		return nil, err
	}
	if input.stream != nil {
		if input.inMemory, err = l.readAll(input.stream, input.size); err != nil {
			return nil, err
		}
		input.ReaderAt = bytes.NewReader(input.inMemory)
	}
	head, err := l.start(input, headSize)
	if err != nil {
		return nil, err
	}
	if l.options.Format != "" {
		l.model.Format, err = ParseFormat(string(l.options.Format))
	} else {
		l.model.Format, err = detectFormat(l.name, head, input.size)
	}
	if err != nil {
		return nil, err
	}
	if err := l.read(input, head); err != nil {
		return nil, err
	}
	return l.finish()
}

// finish completes a model that has all its parts.
func (l *loader) finish() (*Model, error) {
	if err := l.measure(); err != nil {
		return nil, err
	}
	if err := l.reportFlaws(); err != nil {
		return nil, err
	}
	if len(l.model.Parts) == 0 {
		return nil, errors.New("the file has no triangles, lines or points to show")
	}
	if l.model.Nodes == nil {
		l.addNodesOfParts()
	}
	l.model.dropUnusedBlocks()
	if l.options.Progress != nil {
		l.options.Progress(1)
	}
	model := l.model // a copy, so that the result does not keep the loader's caches
	return &model, nil
}

func (l *loader) read(input source, head []byte) error {
	// OBJ text is several times the size of its model, so it is streamed.
	if l.model.Format == OBJ {
		return l.readOBJ(input, head)
	}
	data, err := l.start(input, input.size)
	if err != nil {
		return err
	}
	l.mayShare(data)
	switch l.model.Format {
	case GLTF:
		return l.readGLTF(data)
	case PLY:
		return l.readPLY(data)
	case STL:
		return l.readSTL(data)
	default:
		return l.readBGFX(data)
	}
}

// admit accounts for a file that is about to be read.
func (l *loader) admit(size int) error {
	if size > l.options.MaxBytes-l.bytesRead {
		return overLimit("bytes of files", l.options.MaxBytes)
	}
	l.bytesRead += size
	return l.checkMemory()
}

// reserve accounts for count elements of size bytes that are about to be made.
func (l *loader) reserve(count, size int) error {
	if count > 3*maxElements {
		return overLimit("vertices or triangles in a part", maxElements)
	}
	l.bytesMade += count * size
	if limit := min(l.options.MaxBytes, freeExpansion+maxExpansion*l.bytesRead); l.bytesMade > limit {
		return overLimit(fmt.Sprintf("bytes for a model made from %d bytes", l.bytesRead), limit)
	}
	return l.checkMemory()
}

func (l *loader) checkMemory() error {
	l.poll()
	if l.options.CheckMemory == nil {
		return nil
	}
	return l.options.CheckMemory(l.bytesRead + l.bytesMade)
}

// parsed reports progress through the main file. It is cheap enough to call for
// each record.
func (l *loader) parsed(done, total int) {
	const (
		interval     = 1 << 20
		parsingShare = 0.9 // the rest is for normals and bounds
	)
	if done-l.reported < interval {
		return
	}
	l.reported = done
	if l.poll(); l.options.Progress != nil {
		l.options.Progress(parsingShare * min(1, float64(done)/float64(total)))
	}
}
