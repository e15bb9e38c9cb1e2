package mesh

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
}

// start returns the first size bytes, or all if there are fewer.
func (s source) start(size int) ([]byte, error) {
	size = min(size, s.size)
	if s.inMemory != nil {
		return s.inMemory[:size:size], nil
	}
	data := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(s, 0, int64(size)), data)
	return data, err
}

// A loader holds what the readers of all formats share during one load.
type loader struct {
	name    string
	options Options
	folder  folder
	model   Model
	// bytesRead and bytesMade count against the limits.
	bytesRead, bytesMade int
	// reported is the number of bytes parsed at the last report of progress.
	reported int
}

func newLoader(name string, options Options, references folder) *loader {
	options.MaxBytes = cmp.Or(options.MaxBytes, DefaultMaxBytes)
	return &loader{name: name, options: options, folder: references}
}

func (l *loader) load(input source) (*Model, error) {
	defer l.folder.close()
	if input.size == 0 {
		return nil, errors.New("the file is empty")
	}
	if err := l.admit(input.size); err != nil {
		return nil, err
	}
	head, err := input.start(headSize)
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
	if len(l.model.Parts) == 0 {
		return nil, errors.New("the file has no triangles, lines or points to show")
	}
	if err := l.model.measure(); err != nil {
		return nil, err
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
	data, err := input.start(input.size)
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
	if l.options.CheckMemory == nil {
		return nil
	}
	return l.options.CheckMemory(l.bytesRead + l.bytesMade)
}

func (l *loader) addPart(part Part) error {
	if part.IndexCount() == 0 {
		return nil
	}
	if len(l.model.Parts) == MaxParts {
		return overLimit("parts", MaxParts)
	}
	l.model.Parts = append(l.model.Parts, part)
	const partSize = 128 // near enough
	return l.reserve(1, partSize)
}

func (l *loader) warn(format string, args ...any) {
	if len(l.model.Warnings) > maxWarnings {
		return
	}
	warning := l.name + ": " + fmt.Sprintf(format, args...)
	if slices.Contains(l.model.Warnings, warning) {
		return
	}
	if len(l.model.Warnings) == maxWarnings {
		warning = l.name + ": further warnings are left out"
	}
	l.model.Warnings = append(l.model.Warnings, warning)
}

// parsed reports progress through the main file. It is cheap enough to call for
// each record.
func (l *loader) parsed(done, total int) {
	const (
		interval     = 1 << 20
		parsingShare = 0.9 // the rest is for normals and bounds
	)
	if l.options.Progress != nil && done-l.reported >= interval {
		l.reported = done
		l.options.Progress(parsingShare * min(1, float64(done)/float64(total)))
	}
}
