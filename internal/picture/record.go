package picture

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
)

// A Recording stores the frames of a run. It encodes them in the background, and holds only a few at a time.
type Recording interface {
	// Add takes a frame over, which appeared at a time in seconds. It returns an earlier frame's failure.
	Add(frame *image.NRGBA, time float64) error
	// Close finishes the files.
	Close() error
}

var errNoFrames = errors.New("there is no picture: the script never called bgfx.frame")

// IsAnimation reports whether a recording's path names a GIF file, and not a folder.
func IsAnimation(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gif") }

// Record starts a GIF file, which replaces an existing one when it is complete, or a folder of
// numbered PNG files, which replace those of an earlier recording from its first frame on.
func Record(path string) Recording {
	if IsAnimation(path) {
		return newAnimation(path)
	}
	return &numberedFrames{folder: path, turns: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

type numberedFrames struct {
	folder  string
	count   int
	turns   chan struct{}
	writers sync.WaitGroup

	lock    sync.Mutex
	failure error
}

const frameFormat = "frame-%06d.png"

var frameName = regexp.MustCompile(`^frame-\d{6,}\.png$`)

func (n *numberedFrames) Add(frame *image.NRGBA, _ float64) error {
	if n.count++; n.count == 1 {
		if err := n.note(n.prepareFolder()); err != nil {
			return err
		}
	}
	path := filepath.Join(n.folder, fmt.Sprintf(frameFormat, n.count))
	n.turns <- struct{}{}
	n.writers.Go(func() {
		_ = n.note(Save(path, frame))
		<-n.turns
	})
	return n.note(nil)
}

// prepareFolder removes an earlier recording, whose last frames would pass for the end of a shorter one.
func (n *numberedFrames) prepareFolder() error {
	if err := os.MkdirAll(n.folder, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(n.folder)
	for _, entry := range entries {
		if frameName.MatchString(entry.Name()) {
			err = cmp.Or(err, os.Remove(filepath.Join(n.folder, entry.Name())))
		}
	}
	return err
}

// note returns the first failure.
func (n *numberedFrames) note(err error) error {
	n.lock.Lock()
	defer n.lock.Unlock()
	n.failure = cmp.Or(n.failure, err)
	return n.failure
}

func (n *numberedFrames) Close() error {
	n.writers.Wait()
	if n.count == 0 {
		return fmt.Errorf("cannot write %s: %w", n.folder, errNoFrames)
	}
	return n.failure
}
