package mesh

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

var (
	urlPattern      = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+:)?//`)
	absolutePattern = regexp.MustCompile(`^([A-Za-z]:)?/`)

	errURL     = errors.New("it is a URL, and only local files are read")
	errNoRoot  = errors.New("a mesh in memory has no folder; name one with the root option")
	errOutside = errors.New("it lies outside the model's folder; name a wider one with the root option")
)

// A folder is where a model's references lead. On the machine, every access goes
// through an os.Root, so neither ".." nor a symbolic link can leave it.
type folder struct {
	rootPath string
	// start is the main file's folder within the root, with forward slashes.
	start string
	files fs.FS
	// root is nil until it is needed, and if the files were given.
	root *os.Root
	// listings maps a folder, then a loosely spelled name, to the real name.
	listings map[string]map[string]string
	contents map[string][]byte
	images   map[string]*Image
}

// folderWithin returns the folder for a file in directory under root.
func folderWithin(root, directory string) (folder, error) {
	if root == "" {
		return folder{rootPath: directory, start: "."}, nil
	}
	realRoot, err := realPath(root)
	if err != nil {
		return folder{}, fmt.Errorf("root folder: %w", err)
	}
	realDirectory, err := realPath(directory)
	if err != nil {
		return folder{}, err
	}
	start, err := filepath.Rel(realRoot, realDirectory)
	if err != nil || !filepath.IsLocal(start) {
		return folder{}, errNotUnderRoot(root)
	}
	return folder{rootPath: realRoot, start: filepath.ToSlash(start)}, nil
}

func errNotUnderRoot(root string) error {
	return fmt.Errorf("the file is not under the root folder %q", root)
}

func realPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func (f *folder) close() {
	if f.root != nil {
		f.root.Close()
	}
}

// locate returns the path within the root of what a file in the folder from
// calls reference.
func (f *folder) locate(from, reference string) (string, error) {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if urlPattern.MatchString(reference) {
		return "", errURL
	}
	if err := f.open(); err != nil {
		return "", err
	}
	if absolutePattern.MatchString(reference) {
		return f.locateMoved(from, reference)
	}
	name := path.Join(from, reference)
	if name == ".." || strings.HasPrefix(name, "../") {
		return "", errOutside
	}
	return f.respell(name), nil
}

// locateMoved handles a path on the author's machine. The file usually came
// along with the model, so the last few names of the path are tried from there.
func (f *folder) locateMoved(from, reference string) (string, error) {
	const maxNames = 4
	names := strings.Split(path.Clean(reference), "/")
	for first := max(1, len(names)-maxNames); first < len(names); first++ {
		name := f.respell(path.Join(from, path.Join(names[first:]...)))
		if _, err := fs.Stat(f.files, name); err == nil {
			return name, nil
		}
	}
	return "", errors.New("it is an absolute path, and the model's folder has no file of that name")
}

func (f *folder) open() (err error) {
	if f.contents != nil {
		return nil
	}
	if f.files == nil {
		if f.rootPath == "" {
			return errNoRoot
		}
		if f.root, err = os.OpenRoot(f.rootPath); err != nil {
			return err
		}
		f.files = rootFiles{f.root}
	}
	f.listings, f.contents = map[string]map[string]string{}, map[string][]byte{}
	return nil
}

// rootFiles takes names in any encoding, which os.Root's own fs.FS does not.
type rootFiles struct{ *os.Root }

func (r rootFiles) Open(name string) (fs.File, error) { return r.Root.Open(name) }

// respell returns name as the disk spells it. Models made on Windows and macOS
// rely on file systems that ignore case and the composition of accents.
func (f *folder) respell(name string) string {
	if _, err := fs.Stat(f.files, name); err == nil {
		return name
	}
	found := "."
	for wanted := range strings.SplitSeq(name, "/") {
		actual, ok := f.listing(found)[looseSpelling(wanted)]
		if !ok {
			return name
		}
		found = path.Join(found, actual)
	}
	return found
}

func (f *folder) listing(directory string) map[string]string {
	names, ok := f.listings[directory]
	if ok {
		return names
	}
	names = map[string]string{}
	f.listings[directory] = names
	if info, err := fs.Stat(f.files, directory); err == nil && info.IsDir() {
		entries, _ := fs.ReadDir(f.files, directory) // what cannot be listed is reported as missing
		for _, entry := range entries {
			names[looseSpelling(entry.Name())] = entry.Name()
		}
	}
	return names
}

// looseSpelling also undoes the percent-encoding that converters carry over from glTF.
func looseSpelling(name string) string {
	return strings.ToLower(norm.NFC.String(readableName(fileOfURI(name))))
}

// readableName returns a name as UTF-8. Windows programs write their own code
// page, most often 1252.
func readableName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.Windows1252.NewDecoder().String(name) // every byte decodes
	}
	return name
}

// readReference returns the contents of the file that a file in the folder from
// refers to, and its path within the root. Each file is read once.
func (l *loader) readReference(from, reference string) (data []byte, name string, err error) {
	l.poll()
	if name, err = l.folder.locate(from, reference); err != nil {
		return nil, "", err
	}
	if data, ok := l.folder.contents[name]; ok {
		return data, name, nil
	}
	if l.options.Reading != nil && l.folder.root != nil {
		l.options.Reading(filepath.Join(l.folder.rootPath, name))
	}
	size, err := regularSize(fs.Stat(l.folder.files, name))
	if err != nil {
		return nil, "", withoutPath(err)
	}
	if err := l.admit(size); err != nil {
		return nil, "", err
	}
	file, err := l.folder.files.Open(name)
	if err != nil {
		return nil, "", withoutPath(err)
	}
	defer file.Close()
	if data, err = l.readAll(file, size); err != nil {
		return nil, "", withoutPath(err)
	}
	l.folder.contents[name] = l.mayShare(data)
	return data, name, nil
}

// readImage returns a referenced image, or warns and returns nil.
func (l *loader) readImage(from, reference string) *Image {
	data, name, err := l.readReference(from, reference)
	if err != nil {
		l.warn("texture %q is left out: %v", readableName(reference), err)
		return nil
	}
	if l.folder.images == nil {
		l.folder.images = map[string]*Image{}
	}
	if l.folder.images[name] == nil {
		l.folder.images[name] = &Image{Name: readableName(name), Data: data}
	}
	return l.folder.images[name]
}
