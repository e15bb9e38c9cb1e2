// Package watch tells when one of the files that a script has read changes.
//
// It asks again and again what each path leads to. The system's notifications follow files and
// folders, not paths, so they miss a replaced parent folder, a retargeted link, and a write from
// another machine. A Watcher serves one run of a script, so that it knows only of what that run read.
package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// quiet is the time between two looks. Files must stay as they are for that long to count as
	// saved, since a save is several steps.
	quiet = 50 * time.Millisecond
	// patience is after how many looks a file that is always changing counts too.
	patience = 20
	// maxFiles bounds the memory for a script that tries one name after another.
	maxFiles = 1 << 18
)

// Watcher watches files until a change that its user cannot take in.
type Watcher struct {
	folder        string
	stop, stopped chan struct{}

	mu    sync.Mutex
	files map[string]*file
}

type file struct {
	// seen is nil while the path leads to no regular file.
	seen fs.FileInfo
	// own is set once the script writes the file. Reloading for that would never end.
	own bool
}

// New returns a watcher that calls changed, on a goroutine of its own, for each file that was saved, until that
// returns false. Relative paths start at whatever the path folder leads to.
func New(folder string, changed func(path string) (goOn bool)) *Watcher {
	w := &Watcher{folder: folder, stop: make(chan struct{}), stopped: make(chan struct{}), files: map[string]*file{}}
	go w.poll(changed)
	return w
}

// Note starts to watch a file, which need not exist, or stops for good if the script writes it.
// Call it before the file is opened, so that no change is missed.
func (w *Watcher) Note(path string, writes bool) {
	if strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/sys/") { // their times mean nothing
		return
	}
	if !filepath.IsAbs(path) {
		path = w.folder + string(filepath.Separator) + path // not cleaned: ".." may follow a link
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if known := w.files[path]; known != nil {
		known.own = known.own || writes
	} else if len(w.files) < maxFiles {
		w.files[path] = &file{seen: look(path), own: writes}
	}
}

func look(path string) fs.FileInfo {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return info
	}
	return nil
}

func same(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (w *Watcher) poll(changed func(path string) bool) {
	defer close(w.stopped)
	var saved []string
	for pause, looks := quiet, 0; ; {
		select {
		case <-w.stop:
			return
		case <-time.After(pause):
		}
		start := time.Now()
		changing := w.sweep()
		pause = min(max(quiet, 20*time.Since(start)), time.Second) // many files, or a slow disk
		if saved = append(saved, changing...); len(changing) > 0 && looks < patience {
			looks++
			continue
		}
		slices.Sort(saved)
		for _, path := range slices.Compact(saved) {
			if !changed(path) {
				return
			}
		}
		saved, looks = nil, 0
	}
}

// sweep looks at every file, and returns those that have changed since the last look.
func (w *Watcher) sweep() (changed []string) {
	w.mu.Lock()
	files := maps.Clone(w.files)
	w.mu.Unlock()
	for path, f := range files {
		if now := look(path); !same(f.seen, now) {
			if f.seen = now; !w.isOwn(path) {
				changed = append(changed, filepath.Clean(path))
			}
		}
	}
	return changed
}

// isOwn reports whether the script has written the file, under this name or another. It then stops the watch.
func (w *Watcher) isOwn(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	f := w.files[path]
	for name, other := range w.files {
		if f.own {
			break
		}
		f.own = other.own && (filepath.Clean(name) == filepath.Clean(path) || f.seen != nil && os.SameFile(f.seen, look(name)))
	}
	return f.own
}

// Close stops the watcher. Once it returns, changed is not called.
func (w *Watcher) Close() {
	close(w.stop)
	<-w.stopped
}
