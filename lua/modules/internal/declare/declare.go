// Package declare writes the rows of a module's table from one-line signatures, such as
//
//	lookat(eye: vec, at: vec, up?: vec) -> Matrix
//
// Types are those of the Lua language server, or the shorthands of this package.
package declare

import (
	"strings"

	"github.com/luagfx/luagfx/lua"
)

const mathOperand = "MathValue|MathRef|table"

// shorthands stand for the unions that many parameters share.
var shorthands = map[string]lua.Param{
	"vec":        {Type: mathOperand + "|lightuserdata", Doc: "a vector"},
	"mat":        {Type: mathOperand + "|lightuserdata", Doc: "a matrix"},
	"quat":       {Type: mathOperand, Doc: "a quaternion"},
	"math":       {Type: mathOperand},
	"lanes":      {Type: mathOperand + "|number", Doc: "a vector, or a number for all four components"},
	"box":        {Type: mathOperand, Doc: "a box"},
	"array":      {Type: mathOperand + "|string", Doc: "an array value, a list, or a string of float32"},
	"data":       {Type: "MemoryBuffer|string"},
	"Pointer":    {Type: "lightuserdata", Doc: "a pointer"},
	"Vector":     {Type: "MathValue", Doc: "a vector"},
	"Matrix":     {Type: "MathValue", Doc: "a matrix"},
	"Quaternion": {Type: "MathValue", Doc: "a quaternion"},
	"Box":        {Type: "MathValue", Doc: "a box"},
	"Array":      {Type: "MathValue", Doc: "an array"},
}

// Func describes a function.
func Func(signature string, fn lua.Function, doc string, overloads ...lua.Signature) lua.Func {
	name, _, _ := strings.Cut(signature, "(")
	form := Form(signature[len(name):], doc)
	return lua.Func{Name: name, Fn: fn, Doc: doc, Params: form.Params, Results: form.Results, Overloads: overloads}
}

// Method describes a method. The signature leaves the object out.
func Method[T any](signature string, fn func(*lua.State, *T, lua.Args) lua.Value, doc string, overloads ...lua.Signature) lua.Method[T] {
	f := Func(signature, nil, doc)
	return lua.Method[T]{Name: f.Name, Fn: fn, Doc: doc, Params: f.Params, Results: f.Results, Overloads: overloads}
}

// Form describes a further form of a call. The signature has no name.
func Form(signature, doc string) lua.Signature {
	params, results, _ := strings.Cut(signature, " -> ")
	return lua.Signature{Doc: doc, Params: parseList(params[1 : len(params)-1]), Results: parseList(results)}
}

// parseList splits at the commas that are outside all brackets.
func parseList(text string) []lua.Param {
	if text == "" {
		return nil
	}
	var list []lua.Param
	depth, start := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{', '<':
			depth++
		case ')', '}', '>':
			depth--
		case ',':
			if depth == 0 {
				list = append(list, parseParam(text[start:i]))
				start = i + len(", ")
			}
		}
	}
	return append(list, parseParam(text[start:]))
}

func parseParam(text string) lua.Param {
	name, typ, named := strings.Cut(text, ": ")
	if !named || strings.ContainsAny(name, "{(") {
		name, typ = "", text
	}
	param, short := shorthands[typ]
	if !short {
		param.Type = typ
	}
	var optional bool
	if param.Name, optional = strings.CutSuffix(name, "?"); optional {
		if strings.Contains(param.Type, "|") {
			param.Type = "(" + param.Type + ")"
		}
		param.Type += "?"
	}
	return param
}
