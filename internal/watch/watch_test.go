package watch_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/internal/watch"
)

func write(path string) error { return os.WriteFile(path, []byte("x"), 0o600) }

func start(t *testing.T, read ...string) (*watch.Watcher, <-chan string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, err := range []error{
		os.Mkdir("lib", 0o700), write("a.lua"), write("lib/b.lua"), os.Symlink("lib/b.lua", "link.lua"), os.Symlink("lib", "linked"),
	} {
		require.NoError(t, err)
	}
	changed := make(chan string, 1)
	w, err := watch.New(func(path string) { changed <- filepath.Base(path) })
	require.NoError(t, err)
	t.Cleanup(w.Close)
	for _, path := range read {
		require.NoError(t, w.Note(path, false))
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
		read, want string
		save       func() []error
	}{
		"in place":          {"a.lua", "a.lua", func() []error { return []error{write("a.lua")} }},
		"by rename":         {"a.lua", "a.lua", func() []error { return []error{write("a.tmp"), os.Rename("a.tmp", "a.lua")} }},
		"with a backup":     {"a.lua", "a.lua", func() []error { return []error{os.Rename("a.lua", "a.lua~"), write("a.lua")} }},
		"touch":             {"a.lua", "a.lua", func() []error { return []error{os.Chtimes("a.lua", time.Time{}, time.Unix(9, 0))} }},
		"removed":           {"a.lua", "a.lua", func() []error { return []error{os.Remove("a.lua")} }},
		"file for a folder": {"a.lua/init.lua", "a.lua", func() []error { return []error{write("a.lua")} }},
		"created":           {"lib/c.lua", "c.lua", func() []error { return []error{write("lib/c.lua")} }},
		"in a new folder":   {"new/deep/c.lua", "new", func() []error { return []error{os.MkdirAll("new/deep", 0o700)} }},
		"folder moved":      {"lib/b.lua", "lib", func() []error { return []error{os.Rename("lib", "old")} }},
		"behind a link":     {"link.lua", "b.lua", func() []error { return []error{write("lib/b.lua")} }},
		"link replaced":     {"link.lua", "link.lua", func() []error { return []error{os.Rename("a.lua", "link.lua")} }},
		"in linked folder":  {"linked/b.lua", "b.lua", func() []error { return []error{write("lib/b.lua")} }},
	} {
		t.Run(name, func(t *testing.T) {
			_, changed := start(t, test.read)
			for _, err := range test.save() {
				require.NoError(t, err)
			}
			assert.Equal(t, test.want, await(t, changed))
		})
	}
}

// The first change that matters is the one reported, so a last one proves that the rest did not.
func TestWhatIsNoChange(t *testing.T) {
	w, changed := start(t, "a.lua", "save.txt", "last.lua", "lib", os.DevNull)
	require.NoError(t, w.Note("./save.txt", true))
	for _, err := range []error{write("save.txt"), write(".a.lua.swp"), os.Chmod("a.lua", 0o644), write("lib/new"), write("last.lua")} {
		require.NoError(t, err)
	}
	assert.Equal(t, "last.lua", await(t, changed))
}
