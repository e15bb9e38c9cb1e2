// Package luals writes the description of a Lua module in the notation of the Lua language server.
package luals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// Extras is what a [lua.Module] does not say.
type Extras struct {
	// Notice is a comment for the top of the file.
	Notice string
	// Values are the fields that are not functions.
	Values []lua.Param
	// Factory is set if require gives a function, which returns the module's table.
	Factory bool
}

// Annotations returns a definition file. A module without a name holds globals.
func Annotations(m *lua.Module, extras Extras) string {
	var t Text
	t.Line("---@meta %s\n-- %s", cmp.Or(m.Name, "_"), extras.Notice)
	owner := ""
	if m.Name != "" {
		t.Line("\n--- %s\n---@class %s", m.Doc, m.Name)
		annotateFields(&t, extras.Values)
		t.Line("local %s = {}", Identifier(m))
		owner = Identifier(m) + "."
	}
	annotateFuncs(&t, owner, m.Funcs)
	for _, class := range m.Classes {
		annotateClass(&t, class)
	}
	if extras.Factory {
		t.Line("\n---@param cobject? any\n---@return %s\nlocal function open(cobject) end\n\nreturn open", m.Name)
	} else if m.Name != "" {
		t.Line("\nreturn %s", Identifier(m))
	}
	return t.String()
}

func annotateClass(t *Text, class *lua.ClassDoc) {
	t.Line("")
	if class.Doc != "" {
		t.Line("--- %s", class.Doc)
	}
	t.Line("---@class %s", class.Name)
	annotateFields(t, class.Fields)
	for _, name := range []string{"add", "sub", "mul", "div", "unm", "len"} {
		if operator, ok := Metamethod(class, "__"+name); ok && len(operator.Results) > 0 {
			if len(operator.Params) == 2 {
				name += "(" + operator.Params[1].Type + ")"
			}
			t.Line("---@operator %s: %s", name, operator.Results[0].Type)
		}
	}
	if call, ok := Metamethod(class, "__call"); ok {
		for _, form := range Forms(call) {
			t.Line("---@overload fun(%s)%s", TypedList(form.Params), Prefixed(": ", TypedList(form.Results)))
		}
	}
	if methods := NamedMethods(class); len(methods) > 0 {
		t.Line("local %s = {}", class.Name)
		annotateFuncs(t, class.Name+":", methods)
	}
}

func annotateFields(t *Text, fields []lua.Param) {
	for _, field := range fields {
		name, typ := MoveOptionalMark(field)
		t.Line("---@field %s %s%s", name, typ, Prefixed(" # ", field.Doc))
	}
}

// annotateFuncs defines a function once for each form, since an @overload cannot have a description.
func annotateFuncs(t *Text, owner string, funcs []lua.Func) {
	for _, f := range funcs {
		for _, form := range Forms(f) {
			t.Line("\n--- %s", form.Doc)
			names := make([]string, len(form.Params))
			for i, param := range form.Params {
				name, typ := MoveOptionalMark(param)
				t.Line("---@param %s %s%s", name, typ, Prefixed(" # ", param.Doc))
				names[i] = param.Name
			}
			for _, result := range form.Results {
				t.Line("---@return %s%s%s", result.Type, Prefixed(" ", result.Name), Prefixed(" # ", result.Doc))
			}
			t.Line("function %s%s(%s) end", owner, f.Name, strings.Join(names, ", "))
		}
	}
}

// Prefixed puts a prefix before s, unless that is empty.
func Prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

// Identifier is the name of the variable that holds the module.
func Identifier(m *lua.Module) string { return m.Name[strings.LastIndexByte(m.Name, '.')+1:] }

// Forms returns every form of a call.
func Forms(f lua.Func) []lua.Signature {
	return append([]lua.Signature{{Doc: f.Doc, Params: f.Params, Results: f.Results}}, f.Overloads...)
}

// NamedMethods leaves out the metamethods.
func NamedMethods(class *lua.ClassDoc) []lua.Func {
	return slices.DeleteFunc(slices.Clone(class.Methods), func(f lua.Func) bool { return strings.HasPrefix(f.Name, "__") })
}

// Metamethod finds one by its name.
func Metamethod(class *lua.ClassDoc, name string) (lua.Func, bool) {
	if i := slices.IndexFunc(class.Methods, func(f lua.Func) bool { return f.Name == name }); i >= 0 {
		return class.Methods[i], true
	}
	return lua.Func{}, false
}

// MoveOptionalMark returns a name and a type, with the "?" of an optional one on the name.
func MoveOptionalMark(p lua.Param) (name, typ string) {
	typ, optional := strings.CutSuffix(p.Type, "?")
	if !optional || p.Name == "" || p.Name == "..." || strings.HasPrefix(typ, "fun(") {
		return p.Name, p.Type
	}
	if strings.HasPrefix(typ, "(") && strings.HasSuffix(typ, ")") {
		typ = typ[1 : len(typ)-1]
	}
	return p.Name + "?", typ
}

// TypedList writes parameters or results as in "name: type, name?: type".
func TypedList(params []lua.Param) string {
	parts := make([]string, len(params))
	for i, p := range params {
		name, typ := MoveOptionalMark(p)
		if parts[i] = typ; name != "" {
			parts[i] = name + ": " + typ
		}
	}
	return strings.Join(parts, ", ")
}

// Text is built line by line.
type Text struct{ strings.Builder }

// Line adds one, without trailing blanks.
func (t *Text) Line(format string, args ...any) {
	t.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}
