// Package hotswap puts edited shader and texture files into a running renderer.
//
// A [Set] hears of every file that a program reads, and of the shaders and textures that it
// makes. It finds their files by comparing bytes, so it does not matter how a file was read. A file can be
// swapped if each read of it became a shader or texture; the program may have used any other read
// for something that only a fresh start would redo.
//
// Any goroutine may call Read and Changed. The rest belongs to the renderer's.
package hotswap

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/membuf"
)

// maxRecent is how many files may be read between a file and the use of its bytes.
const maxRecent = 256

// maxFiles bounds the memory for a program that tries one name after another. From there on nothing is swapped.
const maxFiles = 1 << 18

// Set is the files of one program. A nil Set makes resources and remembers nothing.
type Set struct {
	report func(path string, err error)

	mu     sync.Mutex
	unused map[string]int // by absolute path: the reads that became nothing here
	recent []string
	assets map[gfx.Handle]*asset
	// due says that a file has changed since the last Apply. tidyAt is the number of assets at which dead ones are dropped.
	due    bool
	tidyAt int
}

// asset is a shader or a texture, and its files.
type asset struct {
	path     string // empty for a shader whose own text has no file
	includes []string
	shader   shader.File
	options  gfx.LoadOptions
	// pinned says that swapping it would not do: its bytes came from two files, or went into another shader too.
	pinned bool
	// edited is a file that has changed since the resource last took its contents.
	edited string
}

// New returns a set that reports each swap, with an error if the old contents stay.
func New(report func(path string, err error)) *Set {
	return &Set{report: report, unused: map[string]int{}, assets: map[gfx.Handle]*asset{}}
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // with no working directory it is empty, and matches nothing
	return path
}

// Read notes that the program is about to read a file of the machine.
func (s *Set) Read(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path = absolute(path)
	s.recent = slices.DeleteFunc(s.recent, func(other string) bool { return other == path })
	if len(s.recent) == maxRecent {
		s.recent = slices.Delete(s.recent, 0, 1)
	}
	s.recent = append(s.recent, path)
	if len(s.unused) < maxFiles || s.unused[path] > 0 {
		s.unused[path]++
	}
}

// claim uses up a read of the latest file that holds the bytes, and returns its path, or "".
func (s *Set) claim(data []byte) (found string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, path := range slices.Backward(s.recent) {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
			continue
		}
		if contents, err := os.ReadFile(path); err == nil && bytes.Equal(contents, data) && (found == "" || s.unused[path] > 0) {
			if found = path; s.unused[path] > 0 {
				break
			}
		}
	}
	s.use(found)
	return found
}

func (s *Set) use(path string) {
	if s.unused[path]--; s.unused[path] <= 0 {
		delete(s.unused, path)
	}
}

// following returns the file with a Read that adds to the asset's includes, missing ones too.
func (s *Set) following(a *asset, file shader.File) shader.File {
	if read := file.Read; read != nil {
		file.Read = func(name string) ([]byte, error) {
			data, err := read(name)
			s.mu.Lock()
			defer s.mu.Unlock()
			if last := len(s.recent) - 1; last >= 0 && filepath.Base(s.recent[last]) == filepath.Base(name) {
				if s.use(s.recent[last]); !slices.Contains(a.includes, s.recent[last]) {
					a.includes = append(a.includes, s.recent[last])
				}
			}
			return data, err
		}
	}
	return file
}

// LoadShader is [gfx.Renderer.LoadShader]. The file's Read must lead to a call of [Set.Read].
func (s *Set) LoadShader(r *gfx.Renderer, file shader.File) (gfx.Shader, error) {
	if s == nil {
		return r.LoadShader(file)
	}
	file.Data = slices.Clone(file.Data)
	a := &asset{path: s.claim(file.Data), shader: file}
	h, err := r.LoadShader(s.following(a, file))
	if err == nil {
		s.add(r, h.Handle(), a)
	}
	return h, err
}

// NoteTexture follows a texture that [gfx.Renderer.LoadTexture] has made of data.
func (s *Set) NoteTexture(r *gfx.Renderer, h gfx.Texture, data []byte, options gfx.LoadOptions) {
	if s != nil {
		s.add(r, h.Handle(), &asset{path: s.claim(data), options: options, pinned: options.Flags.IsTarget()})
	}
}

func (s *Set) add(r *gfx.Renderer, h gfx.Handle, a *asset) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a.path == "" && h.Kind() == gfx.KindShader {
		for _, other := range s.assets {
			other.pinned = other.pinned || other.path != "" && other.shader.Path == "" && quotes(a.shader.Data, other.shader.Data)
		}
	}
	if same := s.assets[h]; same != nil && (same.pinned || same.path != a.path) {
		a.pinned, a.includes = true, append(a.includes, same.path)
	}
	if a.path == "" && len(a.includes) == 0 {
		return
	}
	if len(s.assets) >= s.tidyAt {
		s.tidy(r)
	}
	s.assets[h] = a
}

// quotes reports whether a text has the longest line of another, as it does if a program made it from that.
func quotes(text, other []byte) bool {
	var longest []byte
	for line := range bytes.Lines(other) {
		if len(line) > len(longest) {
			longest = line
		}
	}
	return longest != nil && bytes.Contains(text, longest)
}

func (s *Set) tidy(r *gfx.Renderer) {
	maps.DeleteFunc(s.assets, func(h gfx.Handle, _ *asset) bool { return !r.Exists(h) })
	s.tidyAt = 2*len(s.assets) + 64
}

// Changed reports whether the next Apply will try to swap a file that has changed. If not, the program must start again.
func (s *Set) Changed(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	path = absolute(path)
	var users []*asset
	for _, a := range s.assets {
		if a.path == path || slices.Contains(a.includes, path) {
			users = append(users, a)
		}
	}
	if len(users) == 0 || s.unused[path] > 0 || len(s.unused) == maxFiles || slices.ContainsFunc(users, func(a *asset) bool { return a.pinned }) {
		return false
	}
	for _, a := range users {
		a.edited, s.due = path, true
	}
	return true
}

// Apply swaps what has changed. Call it when a frame has ended. What fails is tried again after each later
// change, since the other shader of its program may be what has to follow.
func (s *Set) Apply(r *gfx.Renderer) {
	if s == nil {
		return
	}
	edits := s.takeEdits(r)
	shaders, errs := map[gfx.Shader]shader.File{}, map[gfx.Handle]error{}
	for h, edit := range edits {
		file, err := edit.shader, error(nil)
		if edit.path != "" {
			file.Data, err = os.ReadFile(edit.path)
		}
		switch {
		case err != nil:
			errs[h] = err
		case h.Kind() == gfx.KindTexture:
			errs[h] = r.ReplaceTexture(gfx.Texture(h), membuf.Static(file.Data), edit.options)
		default:
			shaders[gfx.Shader(h)] = s.following(edit.asset, file)
		}
	}
	if len(shaders) > 0 && r.ReplaceShaders(shaders) != nil { // one that is broken must not hold the others up
		for h, file := range shaders {
			errs[h.Handle()] = r.ReplaceShaders(map[gfx.Shader]shader.File{h: file})
		}
	}
	s.finish(edits, errs)
}

// edit is an asset that is being swapped because of a file.
type edit struct {
	*asset
	cause string
}

func (s *Set) takeEdits(r *gfx.Renderer) map[gfx.Handle]edit {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.due {
		return nil
	}
	s.due = false
	s.tidy(r)
	edits := map[gfx.Handle]edit{}
	for h, a := range s.assets {
		if a.edited != "" {
			edits[h], a.edited = edit{a, a.edited}, ""
		}
	}
	return edits
}

// finish reports each file once, and keeps the failures for the next time.
func (s *Set) finish(edits map[gfx.Handle]edit, errs map[gfx.Handle]error) {
	if len(edits) == 0 {
		return
	}
	outcomes := map[string]error{}
	s.mu.Lock()
	for h, edit := range edits {
		if errs[h] != nil {
			edit.edited = edit.cause
		}
		if outcomes[edit.cause] == nil {
			outcomes[edit.cause] = errs[h]
		}
	}
	s.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(outcomes)) {
		s.report(path, outcomes[path])
	}
}

// Clear forgets all resources, once their renderer has shut down.
func (s *Set) Clear() {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		clear(s.assets)
	}
}
