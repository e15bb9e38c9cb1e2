package mesh

import (
	"fmt"
	"slices"
	"strings"
)

// A flaw is a kind of damage that costs a model only the pieces that have it.
type flaw uint8

const (
	notFinite flaw = iota
	strayIndex
	fewCorners
	strayUV
	strayNormal
	flawCount
)

var flawNames = [flawCount]string{
	notFinite:   "triangles, lines or points with a position that is not finite",
	strayIndex:  "faces, lines or points with a vertex that does not exist",
	fewCorners:  "faces or lines with too few corners",
	strayUV:     "texture coordinates that do not exist",
	strayNormal: "normals that do not exist",
}

// flaws counts what a load has left out.
type flaws struct {
	counts [flawCount]int
	// first is the error that the earliest flaw amounts to, if nothing else is left.
	first *Error
}

// add counts one piece. describe is called only for the first.
func (f *flaws) add(kind flaw, describe func() *Error) {
	f.counts[kind]++
	if f.first == nil {
		f.first = describe()
	}
}

// note keeps an error as the first, unless that of an earlier line is known.
func (f *flaws) note(err *Error) {
	if f.first == nil || err.Line > 0 && err.Line < f.first.Line {
		f.first = err
	}
}

// reportFlaws gives one warning for all flaws, and one for all that was not read.
// A file in which most indices are stray is no model with a flaw, but the wrong
// or a cut file, and is refused.
func (l *loader) reportFlaws() error {
	kept := l.model.Triangles + l.model.Lines + l.model.Points
	if l.flaws.first != nil && (kept == 0 || l.flaws.counts[strayIndex] > kept) {
		return l.flaws.first
	}
	var counted []string
	for kind, count := range l.flaws.counts {
		if count > 0 {
			counted = append(counted, fmt.Sprintf("%s (%d)", flawNames[kind], count))
		}
	}
	if first := l.flaws.first; counted != nil && first.Line > 0 {
		l.warn("left out: %s; see line %d", strings.Join(counted, ", "), first.Line)
	} else if counted != nil {
		l.warn("left out: %s", strings.Join(counted, ", "))
	}
	if l.unread != nil {
		l.warn("not read: %s", strings.Join(l.unread, ", "))
	}
	return nil
}

// skip notes something in the file that the model does not keep.
func (l *loader) skip(format string, args ...any) {
	const most = 20
	if len(l.unread) > most {
		return
	}
	if what := fmt.Sprintf(format, args...); len(l.unread) == most && !slices.Contains(l.unread, what) {
		l.unread = append(l.unread, "and more")
	} else if !slices.Contains(l.unread, what) {
		l.unread = append(l.unread, what)
	}
}

func (l *loader) warn(format string, args ...any) {
	if len(l.model.Warnings) > maxWarnings {
		return
	}
	warning := l.name + ": " + fmt.Sprintf(format, args...)
	if slices.Contains(l.model.Warnings, warning) {
		return
	}
	if len(l.model.Warnings) == maxWarnings {
		warning = l.name + ": further warnings are left out"
	}
	l.model.Warnings = append(l.model.Warnings, warning)
}
