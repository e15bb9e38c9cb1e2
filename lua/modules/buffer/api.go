package buffer

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// TypeName is the name of a buffer's type, in errors and annotations.
const TypeName = "MemoryBuffer"

// object is the Go side of a buffer's userdata, inside the same allocation.
type object struct {
	membuf.Buffer
	// anchored is nil unless the buffer has an anchor with a life of its own.
	anchored *anchored
	// accesses counts buf[i] until a view serves it.
	accesses int32
	// shared marks a job's stand-in for a buffer that it shares with its caller.
	shared bool
}

var class = lua.NewClass[object](TypeName)

// Docs returns the documentation of the buffer class, for a module's Classes.
func Docs() *lua.ClassDoc { return class.Docs() }

type params = []lua.Param

var (
	layoutParam      = lua.Param{Name: "layout", Type: "string", Doc: `the encoding of one record, such as "fffd"`}
	listParam        = lua.Param{Name: "list", Type: "number[]", Doc: "the values, record after record"}
	firstParam       = lua.Param{Name: "first", Type: "integer?", Doc: "the first record to take, from 1"}
	countParam       = lua.Param{Name: "count", Type: "integer?", Doc: "how many records; by default the rest"}
	positionParam    = lua.Param{Name: "pos", Type: "integer", Doc: "a byte, from 1; negative counts from the end"}
	optPositionParam = lua.Param{Name: "pos", Type: "integer?", Doc: "a byte, from 1 (the default); negative counts from the end"}
	sizeParam        = lua.Param{Name: "size", Type: "integer", Doc: "in bytes"}
	optSizeParam     = lua.Param{Name: "size", Type: "integer?", Doc: "in bytes; by default the rest"}
	pointerParam     = lua.Param{Name: "pointer", Type: "lightuserdata"}

	bufferResult = params{{Type: TypeName}}
	nextResult   = params{{Name: "next", Type: "integer", Doc: "the position after the bytes written"}}
)

var otherForms = []lua.Signature{
	{Doc: "Makes a buffer of zeroed bytes.", Params: params{sizeParam}, Results: bufferResult},
	{
		Doc:    "Makes a view of a buffer, or a read-only view of a string. Nothing is copied.",
		Params: params{{Name: "source", Type: TypeName + "|string"}, optPositionParam, optSizeParam}, Results: bufferResult,
	},
	{Doc: "Copies the bytes at a pointer.", Params: params{pointerParam, sizeParam}, Results: bufferResult},
	{
		Doc:    "Makes a view of the bytes at a pointer, and keeps the anchor alive for them.",
		Params: params{pointerParam, sizeParam, {Name: "anchor", Type: "any"}}, Results: bufferResult,
	},
	{
		Doc:    "Copies from what a function returns: a pointer, buffer or string, its length, and an optional closer.",
		Params: params{{Name: "producer", Type: "function"}, optPositionParam, optSizeParam}, Results: bufferResult,
	},
}

// Funcs are the functions that the bgfx module includes. They need no renderer.
var Funcs = []lua.Func{
	{
		Name: "memory_buffer", Fn: memoryBuffer, Doc: "Packs a list of numbers into a new buffer.",
		Params: params{layoutParam, listParam, firstParam, countParam}, Results: bufferResult, Overloads: otherForms,
	},
	{
		Name: "memory_texture", Fn: memoryTexture, Doc: "Packs a list of 32-bit pixels into a new buffer.",
		Params: params{listParam, firstParam, countParam}, Results: bufferResult,
		Overloads: append([]lua.Signature{{
			Doc:    "Packs a list of numbers into a new buffer.",
			Params: params{layoutParam, listParam, firstParam, countParam}, Results: bufferResult,
		}}, otherForms...),
	},
	{
		Name: "buffer_stats", Fn: bufferStats, Doc: "Counts buffers, their bytes and their handoffs.",
		Results: params{{Type: "{ live: integer, bytes: integer, retained: integer, in_flight: integer, " +
			"handoffs: integer, releases: integer, resurrections: integer, moves: integer }"}},
	},
}

func init() {
	class.Define(lua.Spec[object]{
		Doc:        "A fixed number of bytes, which the renderer takes uncopied. #buf is its length, and tostring(buf) its bytes.",
		Fields:     params{{Name: "[integer]", Type: "any", Doc: "a byte as an integer, from 1; assigning a string copies it in"}},
		UserValues: 1,
		Finalize:   finalize,
		Holds:      (*object).Share,
		GetInt:     getByte,
		SetInt:     setByte,
		View:       byteView,
		Index:      index,
		NewIndex:   newIndex,
		Methods:    methods(),

		OutlivesFinalize: true, // while it is in flight
	})
}

func methods() []lua.Method[object] {
	return []lua.Method[object]{
		{
			Name: "view", Fn: view, Doc: "Returns a view of each field of the records, indexed by record from 1.",
			Params: params{layoutParam, optPositionParam, countParam}, Results: params{{Name: "...", Type: "View"}},
		},
		{
			Name: "read", Fn: read, Doc: "Returns the values of one record.",
			Params: params{layoutParam, optPositionParam}, Results: params{{Name: "...", Type: "number"}},
		},
		{
			Name: "write", Fn: write, Doc: "Stores one record.",
			Params: params{layoutParam, positionParam, {Name: "...", Type: "number"}}, Results: nextResult,
		},
		{
			Name: "to_table", Fn: toTable, Doc: "Returns the values of records, as one flat list.",
			Params: params{layoutParam, optPositionParam, countParam}, Results: params{{Type: "number[]"}},
		},
		{
			Name: "from_table", Fn: fromTable, Doc: "Stores records from a list.",
			Params: params{layoutParam, positionParam, listParam, firstParam, countParam}, Results: nextResult,
		},
		{
			Name: "fill", Fn: fill, Doc: "Repeats a byte, or a pattern of bytes, over a range.",
			Params: params{{Name: "value", Type: "integer|string|" + TypeName}, optPositionParam, optSizeParam},
		},
		{
			Name: "copy", Fn: copyFrom, Doc: "Copies bytes in. The source may overlap the target.",
			Params: params{
				positionParam, {Name: "source", Type: TypeName + "|string"},
				{Name: "source_pos", Type: "integer?", Doc: "the first byte to take"}, optSizeParam,
			},
			Results: nextResult,
		},
		{
			Name: "slice", Fn: slice, Doc: "Returns a view of the same bytes.",
			Params: params{positionParam, optSizeParam}, Results: bufferResult,
		},
		{
			Name: "pointer", Fn: pointerAt, Doc: "Returns a pointer, which keeps nothing alive.",
			Params: params{optPositionParam}, Results: params{{Type: pointerParam.Type}},
		},
		{
			Name: "refs", Fn: refs, Doc: "Counts the handoffs of the buffer's storage that are not yet released.",
			Results: params{{Type: "integer"}},
		},
		{Name: "valid", Fn: valid, Doc: "Tells whether the buffer can still be used.", Results: params{{Type: "boolean"}}},
		{Name: "close", Fn: closeBuffer, Doc: "Lets go early. The bytes are freed once the renderer has let go too."},
		{Name: "__close", Fn: closeBuffer},
		{Name: "__len", Fn: length, Results: params{{Type: "integer"}}},
		{Name: "__tostring", Fn: toString, Results: params{{Type: "string"}}},
	}
}
