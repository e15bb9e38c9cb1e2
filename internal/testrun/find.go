package testrun

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Find lists the test files that paths name, each once. A file is taken whatever its name; a
// folder gives the *_test.lua at any depth, apart from those whose name or folder is hidden.
func Find(paths ...string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	add := func(file string) {
		if file = filepath.Clean(file); !seen[file] {
			seen[file], files = true, append(files, file)
		}
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			add(path)
			continue
		}
		root := path + string(filepath.Separator) // so that a link to a folder is followed
		err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || file == root {
				return err
			}
			switch hidden := strings.HasPrefix(entry.Name(), "."); {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir() && strings.HasSuffix(file, "_test.lua"):
				add(file)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
