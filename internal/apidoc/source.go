package apidoc

import (
	"fmt"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// parseSource describes a module that is written in Lua, from its annotations. Public are the
// functions "name.f" and the classes "name.C" whose comments start in the first column.
func parseSource(name, source string) (*lua.Module, error) {
	m := &lua.Module{Name: name}
	var pending comment
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, "\r\n")
		if rest, ok := strings.CutPrefix(line, "---"); ok {
			pending.add(strings.TrimSpace(rest))
			continue
		}
		definition, isPublic := strings.CutPrefix(line, "function "+name+".")
		switch {
		case isPublic:
			function, params, _ := strings.Cut(definition, "(")
			params, _, _ = strings.Cut(params, ")")
			if len(strings.Fields(params)) != len(pending.Params) {
				return nil, fmt.Errorf("%s.%s needs a @param for each of its parameters", name, function)
			}
			m.Funcs = append(m.Funcs, lua.Func{Name: function, Doc: pending.Doc, Params: pending.Params, Results: pending.Results})
		case pending.class == name:
			m.Doc = pending.Doc
		case strings.HasPrefix(pending.class, name+"."):
			m.Classes = append(m.Classes, &lua.ClassDoc{Name: pending.class, Doc: pending.Doc, Fields: pending.fields})
		}
		pending = comment{}
	}
	return m, nil
}

// comment is a run of lines that start with three dashes.
type comment struct {
	lua.Signature
	class  string
	fields []lua.Param
}

func (c *comment) add(line string) {
	switch tag, rest, _ := strings.Cut(line, " "); {
	case tag == "@class":
		c.class = rest
	case tag == "@field":
		c.fields = append(c.fields, parseNamed(rest))
	case tag == "@param":
		c.Params = append(c.Params, parseNamed(rest))
	case tag == "@return":
		c.Results = append(c.Results, parseResults(rest)...)
	case !strings.HasPrefix(tag, "@"):
		c.Doc = strings.TrimSpace(c.Doc + " " + line)
	}
}

// parseNamed reads "name[?] type [description]".
func parseNamed(text string) lua.Param {
	name, rest, _ := strings.Cut(text, " ")
	typ, doc := cutType(rest)
	name, optional := strings.CutSuffix(name, "?")
	if optional {
		typ = "(" + typ + ")?"
	}
	return lua.Param{Name: name, Type: typ, Doc: doc}
}

// parseResults reads "type [name [description]]", or "type name, type name".
func parseResults(text string) []lua.Param {
	typ, rest := cutType(text)
	name, rest, _ := strings.Cut(rest, " ")
	if name, more := strings.CutSuffix(name, ","); more {
		return append([]lua.Param{{Name: name, Type: typ}}, parseResults(rest)...)
	}
	return []lua.Param{{Name: name, Type: typ, Doc: rest}}
}

// cutType splits at the first blank that is outside all brackets and does not follow a colon.
func cutType(text string) (typ, rest string) {
	depth := 0
	for i, character := range text {
		switch {
		case strings.ContainsRune("({<", character):
			depth++
		case strings.ContainsRune(")}>", character):
			depth--
		case character == ' ' && depth == 0 && !strings.HasSuffix(text[:i], ":"):
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
