package bundle

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// Project is what goes into a bundle, and what stays out.
type Project struct {
	Name string
	// Entries are in the order of their names.
	Entries []Entry
	// LeftOut has a name and a reason in each element.
	LeftOut [][2]string

	root     string // with links resolved
	unwanted []fs.FileInfo
}

// Entry is a file, or a folder, whose name ends in a slash.
type Entry struct {
	Name string
	Size int64
	path string
}

// IsFolder reports whether the entry is one.
func (e Entry) IsFolder() bool { return strings.HasSuffix(e.Name, "/") }

// Gather lists a project's folder. The unwanted paths stay out, under any name.
func Gather(folder string, unwanted ...string) (*Project, error) {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	p := &Project{Name: filepath.Base(absolute)}
	if p.root, err = filepath.EvalSymlinks(absolute); err != nil {
		return nil, err
	}
	if info, err := os.Stat(filepath.Join(p.root, "main.lua")); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a folder with a main.lua", folder)
	}
	for _, path := range unwanted {
		if info, err := os.Stat(path); err == nil {
			p.unwanted = append(p.unwanted, info)
		}
	}
	return p, p.addFolder("", []string{p.root})
}

// maxEntries ends the walk of links that lead to the same folders over and over.
const maxEntries = 1 << 20

// addFolder adds the last of the open folders, whose names start with prefix.
func (p *Project) addFolder(prefix string, open []string) error {
	folder := open[len(open)-1]
	children, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	isTest := func(child fs.DirEntry) bool { return strings.HasSuffix(child.Name(), "_test.lua") }
	for _, child := range children {
		name := prefix + child.Name()
		switch {
		case strings.HasPrefix(child.Name(), "."):
			p.leaveOut(name, "hidden")
		case isTest(child):
			p.leaveOut(name, "a test")
		case child.Name() == "golden" && (prefix == "" || slices.ContainsFunc(children, isTest)):
			p.leaveOut(name, "golden images")
		case name == NoticesName:
			p.leaveOut(name, "the name is taken")
		default:
			if err := p.add(name, filepath.Join(folder, child.Name()), open); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Project) add(name, link string, open []string) error {
	path, err := filepath.EvalSymlinks(link)
	if err != nil {
		return fmt.Errorf("%s is a link that leads nowhere", name)
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	switch inside, err := filepath.Rel(p.root, path); {
	case err != nil || !filepath.IsLocal(inside):
		return fmt.Errorf("%s is a link that leads outside the folder, to %s; copy that in", name, path)
	case slices.Contains(open, path):
		return fmt.Errorf("%s is a link to a folder that holds it", name)
	case !utf8.ValidString(name) || strings.Contains(name, `\`):
		return fmt.Errorf("%q cannot be a name on every system: it must be UTF-8, with no backslash", name)
	case len(p.Entries) == maxEntries:
		return fmt.Errorf("there are more than %d files", maxEntries)
	case info.IsDir():
		p.Entries = append(p.Entries, Entry{Name: name + "/"})
		return p.addFolder(name+"/", append(open, path))
	case !info.Mode().IsRegular():
		p.leaveOut(name, "not a regular file")
	case slices.ContainsFunc(p.unwanted, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) || isBundle(path):
		p.leaveOut(name, "luagfx, or a built program")
	default:
		p.Entries = append(p.Entries, Entry{name, info.Size(), path})
	}
	return nil
}

func (p *Project) leaveOut(name, reason string) {
	p.LeftOut = append(p.LeftOut, [2]string{name, reason})
}

func isBundle(path string) bool {
	found := Open(path)
	if found != nil {
		found.Close()
	}
	return found != nil
}

// CheckOutput refuses to replace a file that is not a built program: a slip such as "-o main.lua" would lose it.
func CheckOutput(path string) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isBundle(path)) {
		return fmt.Errorf("%s exists, and is not a built program; remove it, or choose another name", path)
	}
	return nil
}
