package apidoc

import (
	"strings"

	"github.com/luagfx/luagfx/lua"
)

// annotations returns the module as a definition file of the Lua language server.
func (m module) annotations() string {
	var t text
	t.line("---@meta %s", m.Name)
	t.line(`-- Generated from luagfx's own tables. To renew a copy, delete it and run "luagfx init ." in the project.`)
	t.line("\n--- %s\n---@class %s", m.Doc, m.Name)
	annotateFields(&t, m.values)
	t.line("local %s = {}", m.identifier())
	annotateFuncs(&t, m.identifier()+".", m.Funcs)
	for _, class := range m.Classes {
		annotateClass(&t, class)
	}
	if m.factory {
		t.line("\n---@param cobject? any\n---@return %s\nlocal function open(cobject) end\n\nreturn open", m.Name)
	} else {
		t.line("\nreturn %s", m.identifier())
	}
	return t.String()
}

func annotateClass(t *text, class *lua.ClassDoc) {
	t.line("")
	if class.Doc != "" {
		t.line("--- %s", class.Doc)
	}
	t.line("---@class %s", class.Name)
	annotateFields(t, class.Fields)
	for _, name := range []string{"add", "sub", "mul", "div", "unm", "len"} {
		if operator, ok := metamethod(class, "__"+name); ok && len(operator.Results) > 0 {
			if len(operator.Params) == 2 {
				name += "(" + operator.Params[1].Type + ")"
			}
			t.line("---@operator %s: %s", name, operator.Results[0].Type)
		}
	}
	if call, ok := metamethod(class, "__call"); ok {
		for _, form := range forms(call) {
			t.line("---@overload fun(%s)%s", typedList(form.Params), prefixed(": ", typedList(form.Results)))
		}
	}
	if methods := namedMethods(class); len(methods) > 0 {
		t.line("local %s = {}", class.Name)
		annotateFuncs(t, class.Name+":", methods)
	}
}

func annotateFields(t *text, fields []lua.Param) {
	for _, field := range fields {
		name, typ := moveOptionalMark(field)
		t.line("---@field %s %s%s", name, typ, prefixed(" # ", field.Doc))
	}
}

// annotateFuncs defines a function once for each form, since an @overload cannot have a description.
func annotateFuncs(t *text, owner string, funcs []lua.Func) {
	for _, f := range funcs {
		for _, form := range forms(f) {
			t.line("\n--- %s", form.Doc)
			names := make([]string, len(form.Params))
			for i, param := range form.Params {
				name, typ := moveOptionalMark(param)
				t.line("---@param %s %s%s", name, typ, prefixed(" # ", param.Doc))
				names[i] = param.Name
			}
			for _, result := range form.Results {
				t.line("---@return %s%s%s", result.Type, prefixed(" ", result.Name), prefixed(" # ", result.Doc))
			}
			t.line("function %s%s(%s) end", owner, f.Name, strings.Join(names, ", "))
		}
	}
}

// prefixed puts a prefix before s, unless that is empty.
func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}
