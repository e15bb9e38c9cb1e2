package watch_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/internal/watch"
)

func write(path string) error {
	old, _ := os.ReadFile(path)
	return os.WriteFile(path, append(old, 'x'), 0o600)
}

func retarget(link, target string) error {
	return errors.Join(os.Symlink(target, "new.tmp"), os.Rename("new.tmp", link))
}

func start(t *testing.T, read ...string) (*watch.Watcher, <-chan string) {
	t.Helper()
	folder := t.TempDir()
	t.Chdir(folder)
	for _, err := range []error{
		os.MkdirAll("lib/deep", 0o700), os.MkdirAll("next/deep", 0o700), write("a.lua"), write("lib/b.lua"), write("next/b.lua"),
		write("lib/deep/c.lua"), write("next/deep/c.lua"), os.Link("a.lua", "hard.lua"),
		os.Symlink("lib/b.lua", "link.lua"), os.Symlink("link.lua", "twice.lua"), os.Symlink("lib", "linked"),
		os.Symlink("lib/deep", "inner"), os.Symlink("lib/later.lua", "dangling.lua"),
	} {
		require.NoError(t, err)
	}
	changed := make(chan string, 1)
	w := watch.New(folder, func(path string) bool { changed <- filepath.Base(path); return false })
	t.Cleanup(w.Close)
	for _, path := range read {
		w.Note(path, false)
	}
	return w, changed
}

func await(t *testing.T, changed <-chan string) string {
	t.Helper()
	select {
	case name := <-changed:
		return name
	case <-time.After(10 * time.Second):
		return "nothing"
	}
}

func TestEveryWayOfSaving(t *testing.T) {
	for name, test := range map[string]struct {
		read string
		save func() error
	}{
		"in place":               {"a.lua", func() error { return write("a.lua") }},
		"by rename":              {"a.lua", func() error { return errors.Join(write("a.tmp"), os.Rename("a.tmp", "a.lua")) }},
		"with a backup":          {"a.lua", func() error { return errors.Join(os.Rename("a.lua", "a.lua~"), write("a.lua")) }},
		"touch":                  {"a.lua", func() error { return os.Chtimes("a.lua", time.Time{}, time.Unix(9, 0)) }},
		"removed":                {"a.lua", func() error { return os.Remove("a.lua") }},
		"created":                {"lib/c.lua", func() error { return write("lib/c.lua") }},
		"in a new folder":        {"new/deep/c.lua", func() error { return errors.Join(os.MkdirAll("new/deep", 0o700), write("new/deep/c.lua")) }},
		"folder moved":           {"lib/b.lua", func() error { return os.Rename("lib", "old") }},
		"parent replaced":        {"lib/deep/c.lua", func() error { return errors.Join(os.Rename("lib", "old"), os.Rename("next", "lib")) }},
		"behind a link":          {"link.lua", func() error { return write("lib/b.lua") }},
		"behind a hard link":     {"hard.lua", func() error { return write("a.lua") }},
		"behind a dangling link": {"dangling.lua", func() error { return write("lib/later.lua") }},
		"link replaced":          {"link.lua", func() error { return os.Rename("a.lua", "link.lua") }},
		"second link retargeted": {"twice.lua", func() error { return retarget("link.lua", "next/b.lua") }},
		"in a linked folder":     {"linked/b.lua", func() error { return write("lib/b.lua") }},
		"above a linked folder":  {"inner/../b.lua", func() error { return write("lib/b.lua") }},
		"folder link retargeted": {"linked/deep/c.lua", func() error { return retarget("linked", "next") }},
	} {
		t.Run(name, func(t *testing.T) {
			_, changed := start(t, test.read)
			if _, err := os.Readlink("link.lua"); err != nil && strings.Contains(name, "link") {
				t.Skip("Wine only pretends to make symbolic links")
			}
			require.NoError(t, test.save())
			assert.Equal(t, filepath.Base(test.read), await(t, changed))
		})
	}
}

// Of several changes, the first by time and then by name is reported, so a last one proves that the rest were none.
func TestWhatIsNoChange(t *testing.T) {
	w, changed := start(t, "a.lua", "save.txt", "link.lua", "z.lua", "lib", os.DevNull)
	w.Note("./save.txt", true)
	w.Note("lib/b.lua", true)
	require.NoError(t, errors.Join(write("save.txt"), write("lib/b.lua"), write(".a.lua.swp"), os.Chmod("a.lua", 0o644), write("lib/new"), write("z.lua")))
	assert.Equal(t, "z.lua", await(t, changed))
}
