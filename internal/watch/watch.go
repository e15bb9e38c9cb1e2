// Package watch tells when one of the files that a script has read changes.
//
// It watches folders, not files, since many editors save by putting a new file in place of the
// old. A Watcher serves one run of a script, so that it knows only of what that run read.
package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quiet is how long files must stay as they are to count as saved. A save is several steps.
const quiet = 50 * time.Millisecond

// Watcher watches files until the first change.
type Watcher struct {
	events *fsnotify.Watcher
	done   chan struct{}
	noted  map[use]bool // spares a script that opens one file in every frame the system calls

	mu      sync.Mutex
	files   map[string]file // by real path
	folders map[string]bool
}

type use struct {
	path   string
	writes bool
}

type file struct {
	modified time.Time
	// own is set once the script writes the file. Reloading for that would never end.
	own bool
}

// New returns a watcher that calls changed once at most, on a goroutine of its own.
func New(changed func(path string)) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{events: events, done: make(chan struct{}), noted: map[use]bool{}, files: map[string]file{}, folders: map[string]bool{}}
	go w.listen(changed)
	return w, nil
}

// Note starts to watch a file, which need not exist, or stops for good if the script writes it.
// Call it before the file is opened, so that no change is missed, and from one goroutine.
func (w *Watcher) Note(path string, writes bool) error {
	const maxNoted = 1 << 16
	if w.noted[use{path, writes}] {
		return nil
	}
	if len(w.noted) < maxNoted {
		w.noted[use{path, writes}] = true
	}
	entry := file{own: writes}
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return nil
		}
		entry.modified = info.ModTime()
	}
	err := w.add(path, entry)
	// Saving may replace a link, or change the file behind it.
	if target, linkErr := filepath.EvalSymlinks(path); linkErr == nil {
		err = errors.Join(err, w.add(target, entry))
	}
	if err != nil {
		return fmt.Errorf("cannot watch %s: %w", path, err)
	}
	return nil
}

func (w *Watcher) add(path string, entry file) error {
	folder, name, err := nearestFolder(path)
	if err != nil {
		return err
	}
	path = filepath.Join(folder, name)
	w.mu.Lock()
	if _, known := w.files[path]; !known || entry.own {
		w.files[path] = entry
	}
	isNew := !entry.own && !w.folders[folder]
	if isNew {
		w.folders[folder] = true
	}
	w.mu.Unlock()
	if !isNew {
		return nil
	}
	return w.events.Add(folder)
}

// nearestFolder returns the real path of the innermost folder on a path that exists, and the
// next name on the path. If that is a missing folder, it is the first thing to wait for.
func nearestFolder(path string) (folder, name string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", "", err
	}
	for {
		parent := filepath.Dir(path)
		if info, err := os.Stat(parent); err == nil && info.IsDir() || parent == path {
			folder, err = filepath.EvalSymlinks(parent)
			return folder, filepath.Base(path), err
		}
		path = parent
	}
}

func (w *Watcher) listen(changed func(path string)) {
	defer close(w.done)
	var (
		first    string
		settled  <-chan time.Time
		deadline time.Time
	)
	touch := func(path string) {
		if first == "" {
			first, deadline = path, time.Now().Add(20*quiet) // a file that is always changing counts too
		}
		settled = time.After(min(quiet, time.Until(deadline)))
	}
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if w.matters(event) {
				touch(event.Name)
			}
		case err := <-w.events.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				touch("some file")
			}
		case <-settled:
			changed(first)
			return
		}
	}
}

func (w *Watcher) matters(event fsnotify.Event) bool {
	path := filepath.Clean(event.Name)
	w.mu.Lock()
	entry, known := w.files[path]
	isFolder := w.folders[path]
	w.mu.Unlock()
	switch {
	case isFolder:
		return event.Has(fsnotify.Remove | fsnotify.Rename)
	case !known || entry.own:
		return false
	case event.Op == fsnotify.Chmod: // touch, but also indexers and backups
		info, err := os.Stat(path)
		return err != nil || !info.ModTime().Equal(entry.modified)
	}
	return true
}

// Close stops the watcher. Once it returns, changed is not called.
func (w *Watcher) Close() {
	w.events.Close()
	<-w.done
}
