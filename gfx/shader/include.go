package shader

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// This file follows #include. Files are pasted into one text, and a table leads each of its lines back:
// drivers disagree on what #line does with the number of a source.

const maxIncludes, maxIncludeDepth = 4096, 32

// File is a shader's file, and the way to those that it includes.
type File struct {
	// Path may be empty. It is where the paths of includes start, and names the file in messages.
	Path string
	Data []byte
	// Read returns the contents of an included file. Without it, #include is an error.
	Read func(path string) ([]byte, error)
}

// Text is a shader with its includes pasted in.
type Text struct {
	Bytes []byte
	runs  []run // none if nothing was included
}

// run is the lines from first on, which come from one file, from its line on.
type run struct {
	first int
	path  string
	line  int
}

// Expand reads the files that live #include lines name.
func (f File) Expand() (Text, error) {
	if len(f.Data) > MaxSize || containerStage(f.Data) != 0 {
		return Text{Bytes: f.Data}, nil
	}
	source, err := decodeText(f.Data)
	if err != nil || !strings.Contains(source, "include") {
		return Text{Bytes: f.Data}, nil //nolint:nilerr // Parse reports it
	}
	lines := scan(source)
	x := &includer{read: f.Read, macros: newPreprocessor("", lines), once: map[string]bool{}, line: 1}
	if err := x.paste(f.Path, source, lines, 0); err != nil {
		return Text{}, fmt.Errorf("shader: %w", err)
	}
	if x.count == 0 {
		x.runs = nil
	}
	return Text{x.text, x.runs}, nil
}

type includer struct {
	read   func(string) ([]byte, error)
	macros *preprocessor // sees only directives, to know which are live
	once   map[string]bool
	count  int

	text []byte
	line int // the number of the next
	runs []run
}

func (x *includer) write(text string) {
	x.text, x.line = append(x.text, text...), x.line+strings.Count(text, "\n")
}

func (x *includer) paste(name, source string, lines []line, depth int) error {
	x.runs = append(x.runs, run{x.line, name, 1})
	copied, number := 0, 1
	for _, l := range lines {
		directive, branch := l.directive(), x.macros.branches[len(x.macros.branches)-1]
		once := directive == "pragma" && l.word(2) == "once"
		// Editors and other compilers want these lines, and a device would refuse them.
		dropped := once || directive == "version" && depth > 0 || directive == "extension" && strings.Contains(l.word(2), "_include")
		if directive != "include" && !dropped {
			if directive != "" {
				x.macros.follow(l)
			}
			continue
		}
		start, end := l.tokens[0].offset, l.tokens[len(l.tokens)-1].end()
		x.write(source[copied:start])
		number += strings.Count(source[copied:start], "\n")
		at := number
		// Comments on the line go too, so that none is open where a file is pasted.
		x.write(strings.Repeat("\n", strings.Count(source[start:l.end], "\n")))
		copied, number = l.end, number+strings.Count(source[start:l.end], "\n")
		if once && branch.live && !branch.unsure {
			x.once[path.Clean(name)] = true
		}
		if directive != "include" || !branch.live {
			continue
		}
		err := x.include(name, strings.TrimSpace(source[l.tokens[1].end():end]), depth)
		if _, placed := errors.AsType[*lineError](err); err != nil && !placed {
			err = &lineError{name, at, err}
		}
		if err != nil {
			return err
		}
		x.runs = append(x.runs, run{x.line, name, number})
	}
	x.write(source[copied:])
	return nil
}

func (x *includer) include(from, operand string, depth int) error {
	if len(operand) < 3 || !slices.Contains([]string{`""`, "<>"}, operand[:1]+operand[len(operand)-1:]) {
		return fmt.Errorf(`expected #include "file", got %.40q`, operand)
	}
	name := slashes(operand[1 : len(operand)-1])
	if !path.IsAbs(name) && !strings.Contains(name, ":/") {
		name = path.Join(path.Dir(slashes(from)), name)
	}
	switch x.count++; {
	case x.once[name]:
		return nil
	case x.read == nil:
		return fmt.Errorf("cannot include %.80q: this shader was given no files", name)
	case depth == maxIncludeDepth:
		return fmt.Errorf("includes nest more than %d deep; if %s includes itself, give it #pragma once", maxIncludeDepth, name)
	case x.count > maxIncludes:
		return fmt.Errorf("there are more than %d includes", maxIncludes)
	}
	data, err := x.read(name)
	if err != nil {
		return err
	}
	if len(x.text)+len(data) > MaxSize {
		return fmt.Errorf("with %s the shader has more than the limit of %d bytes", name, MaxSize)
	}
	source, err := decodeText(data)
	if err != nil || strings.Contains(source, "\x00") {
		return fmt.Errorf("%s is not text", name)
	}
	if len(x.text) > 0 && x.text[len(x.text)-1] != '\n' {
		x.write("\n")
	}
	source += "\n\n" // a last line may lack its end, or end in a backslash
	return x.paste(name, source, scan(source), depth+1)
}

func slashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// Origin returns the file and line from which a line of [Shader.Source] comes. The path is empty
// if the shader includes nothing, or for a first file that has none.
func (s *Shader) Origin(line int) (file string, number int) { return origin(s.runs, line) }

func origin(runs []run, line int) (file string, number int) {
	for i := len(runs) - 1; i >= 0; i-- {
		if r := runs[i]; r.first <= line {
			return r.path, r.line + line - r.first
		}
	}
	return "", line
}
