// Package savefolder says where a program keeps what it saves.
package savefolder

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Path returns the folder of the program with that name, which need not exist. It lies in root, or
// else in the platform's place for a user's data.
func Path(root, name string) (string, error) {
	if root == "" {
		data, err := userData()
		if err != nil {
			return "", fmt.Errorf("there is no place for a save folder: %w", err)
		}
		root = filepath.Join(data, "luagfx")
	}
	return filepath.Abs(filepath.Join(root, Portable(name)))
}

func userData() (string, error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return data, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// Portable returns name without what some system forbids in the name of a folder.
func Portable(name string) string {
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	return cmp.Or(strings.Trim(name, ". "), "unnamed")
}

// NameOf returns the name that a script's program has by default: that of the folder for a
// main.lua, and otherwise the script's own.
func NameOf(script string) string {
	if name := filepath.Base(script); name != "main.lua" {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return filepath.Base(filepath.Dir(script))
}
